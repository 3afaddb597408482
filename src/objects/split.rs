//! Splits a periodic pattern into the finest parts that evolve the same on their own, which is how
//! Catagolue counts objects.
//!
//! Cells that are neighbours under the rule, or that share a child, form an *atom*. Atoms depend on each other in just one
//! way: together they may keep a cell dead which some of them alone would bear.

use rustc_hash::FxHashSet;

use super::cell_list::{Cell, for_each_neighbourhood};
use super::list_rule::ListRule;
use super::long_range;
use super::object::{Catalogue, Object, Orbit};
use super::obstacle::{Obstacle, Result};
use super::pose::Pose;
use super::union_find::Partition;
use crate::rule::Parity;
use crate::rule::table::{CENTRE, Table};

/// A dead cell that must stay dead, and the bits that each atom gives its neighbourhood.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Restraint {
    shares: Vec<(usize, usize)>,
    table: Table,
}

impl Restraint {
    /// If some part alone would bear the cell: that part, and the others, of which it needs one.
    fn breach(&self, parts: &mut Partition) -> Option<(usize, Vec<usize>)> {
        let owners: Vec<usize> = self.shares.iter().map(|&(atom, _)| parts.find(atom)).collect();
        let bits_of = |part: usize| {
            owners.iter().zip(&self.shares).filter(|&(&owner, _)| owner == part).map(|(_, share)| share.1).sum()
        };
        let culprit = *owners.iter().find(|&&part| self.table.get(bits_of(part)))?;
        let mut others: Vec<usize> = owners.into_iter().filter(|&owner| owner != culprit).collect();
        others.sort_unstable();
        others.dedup();
        Some((culprit, others))
    }
}

/// The atoms of an orbit, and what holds them together.
struct Atoms {
    /// The atom of each cell of each phase. Atoms are numbered by their first cell in phase 0.
    atoms: Vec<Vec<usize>>,
    restraints: Vec<Restraint>,
}

/// The objects that an object consists of.
pub(crate) fn split(lists: &ListRule, catalogue: &mut Catalogue, whole: &Object) -> Result<Vec<Object>> {
    if lists.has_long_range() {
        return long_range::split(lists, catalogue, whole);
    }
    let Atoms { atoms, restraints } = Atoms::of(lists, &whole.orbit)?;
    let (atoms, period) = (&atoms[0], whole.orbit.period());
    let mut parts = Partition::new(atoms.len());
    while join_where_forced(&mut parts, &restraints) > 0 {}
    // What is left to choose falls into independent puzzles.
    let mut puzzles = parts.clone();
    restraints.iter().for_each(|restraint| puzzles.join(restraint.shares.iter().map(|share| share.0)));
    let breached = restraints.iter().filter(|restraint| restraint.breach(&mut parts).is_some());
    let unsolved: FxHashSet<usize> = breached.map(|restraint| puzzles.find(restraint.shares[0].0)).collect();
    let (open, settled): (Vec<_>, Vec<_>) =
        atoms.iter().copied().zip(whole.at(0)).partition(|&(atom, _)| unsolved.contains(&puzzles.find(atom)));

    let mut recognise = |cells: &[Cell]| catalogue.recognise(lists, cells, period)?.ok_or(Obstacle::TooLarge);
    let mut groups = parts.groups(settled);
    for puzzle in puzzles.groups(open) {
        let puzzle = if puzzle.len() == atoms.len() { whole.clone() } else { recognise(&puzzle)? };
        groups.extend(solve(lists, &puzzle)?);
    }
    if groups.len() == 1 {
        return Ok(vec![whole.clone()]);
    }
    groups.iter().map(|cells| recognise(cells)).collect()
}

/// Divides an object that leaves a choice. Several ways may give the most parts, so it is solved in a
/// standard phase and orientation, and the one found is the same however the object came.
fn solve(lists: &ListRule, puzzle: &Object) -> Result<Vec<Vec<Cell>>> {
    let Pose { time, orientation } = puzzle.orbit.standard_pose(lists)?;
    let (period, posed) = (puzzle.orbit.period(), |cell| orientation.apply(cell));
    let standard = puzzle.mapped(posed, -time).orbit;
    let lists = &ListRule { parity: Parity::Even, ..lists.clone() };
    let Atoms { atoms, restraints } = Atoms::of(lists, &standard)?;
    let mut best = (usize::MAX, Partition::new(atoms[0].len()));
    fewest_joins(lists, best.1.clone(), &restraints, 0, &mut best)?;
    // The puzzle's own first phase comes round again within the standard period.
    let again = if time == 0 { 0 } else { period };
    let (cells, atoms) = (&standard.phases[(again - time) as usize], &atoms[(again - time) as usize]);
    let atom_of = |cell| atoms[cells.partition_point(|&other| other < posed(cell))];
    Ok(best.1.groups(puzzle.at(again).map(atom_of).zip(puzzle.at(0))))
}

impl Atoms {
    fn of(lists: &ListRule, orbit: &Orbit) -> Result<Self> {
        // The cells of all phases are numbered in a row. The last phase's children are phase 0's cells.
        let firsts: Vec<usize> =
            orbit.phases.iter().scan(0, |sum, phase| Some(std::mem::replace(sum, *sum + phase.len()))).collect();
        let (mut cells, neighbours) = (Partition::new(orbit.weight()), lists.compiled.neighbours());
        for (time, phase) in orbit.phases.iter().enumerate() {
            lists.control.check()?;
            let (table, mut children) = (lists.table(time as i64), firsts[(time + 1) % firsts.len()]..);
            for_each_neighbourhood(phase, |around| {
                let child = lists.next_cell(table, around).and_then(|_| children.next());
                if child.is_some() || around.bits & CENTRE != 0 {
                    let members = around.members().filter(|&member| around.bit(member) & neighbours != 0);
                    cells.join(members.map(|member| firsts[time] + member).chain(child));
                }
            });
        }
        // Every cell descends from one of phase 0, so each set's least member is there.
        let phases = orbit.phases.iter().zip(firsts);
        let atoms: Vec<Vec<usize>> =
            phases.map(|(phase, first)| (first..first + phase.len()).map(|cell| cells.find(cell)).collect()).collect();
        let (mut restraints, mut shares) = (FxHashSet::default(), Vec::new());
        for (time, phase) in orbit.phases.iter().enumerate() {
            lists.control.check()?;
            for_each_neighbourhood(phase, |around| {
                around.shares(|member| atoms[time][member], &mut shares);
                shares.retain(|&(_, bits)| bits & neighbours != 0);
                if shares.len() > 1 {
                    restraints.insert(Restraint { table: *lists.table(time as i64), shares: shares.clone() });
                }
            });
        }
        // The order decides between equal ways to split, so it must not be a hash table's.
        let mut restraints = Vec::from_iter(restraints);
        restraints.sort_unstable();
        Ok(Self { atoms, restraints })
    }
}

/// Joins each part to the one other that can restrain it, and returns the number of joins.
fn join_where_forced(parts: &mut Partition, restraints: &[Restraint]) -> usize {
    let mut joins = 0;
    for restraint in restraints {
        if let Some((culprit, others)) = restraint.breach(parts).filter(|(_, others)| others.len() == 1) {
            parts.join([culprit, others[0]]);
            joins += 1;
        }
    }
    joins
}

/// Tries each way to mend each breach, and keeps the one with the fewest joins, so the most parts.
fn fewest_joins(
    lists: &ListRule,
    mut parts: Partition,
    restraints: &[Restraint],
    mut joins: usize,
    best: &mut (usize, Partition),
) -> Result<()> {
    /// A puzzle that needs more choices than this would never be searched in full.
    const MAX_JOINS: usize = 256;
    lists.control.check()?;
    while let forced @ 1.. = join_where_forced(&mut parts, restraints) {
        joins += forced;
    }
    match restraints.iter().find_map(|restraint| restraint.breach(&mut parts)) {
        None if joins < best.0 => *best = (joins, parts),
        Some(_) if joins >= MAX_JOINS => return Err(Obstacle::TooLarge),
        Some((culprit, others)) if joins + 1 < best.0 => {
            for other in others {
                let mut joined = parts.clone();
                joined.join([culprit, other]);
                fewest_joins(lists, joined, restraints, joins + 1, best)?;
            }
        }
        _ => {}
    }
    Ok(())
}

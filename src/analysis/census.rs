//! Splits a periodic pattern into the finest parts that evolve the same on their own, which is how
//! Catagolue counts objects.
//!
//! Cells that touch, or that share a child, form an *atom*. Atoms depend on each other in just one
//! way: together they may keep a cell dead which some of them alone would bear.

use rustc_hash::FxHashSet;

use super::cells::{Cell, for_each_neighbourhood};
use super::lab::Lab;
use super::object::{Object, Orbit};
use super::partition::Partition;
use crate::error::Stop;
use crate::rule::table::{CENTRE, Table};

/// A dead cell that must stay dead, and the bits that each atom gives its neighbourhood.
#[derive(PartialEq, Eq, Hash)]
struct Restraint {
    table: Table,
    shares: Vec<(usize, usize)>,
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

/// The objects that an object consists of.
pub(super) fn split(lab: &mut Lab<'_>, whole: &Object) -> Result<Vec<Object>, Stop> {
    let (atom_of, atoms, restraints) = atoms(lab, &whole.orbit)?;
    let mut parts = Partition::new(atoms);
    while join_where_forced(&mut parts, &restraints.iter().collect::<Vec<_>>()) > 0 {}
    // What is left to choose falls into independent puzzles.
    let mut puzzles = Partition::new(atoms);
    (0..atoms).for_each(|atom| puzzles.join([atom, parts.find(atom)]));
    restraints.iter().for_each(|restraint| puzzles.join(restraint.shares.iter().map(|share| share.0)));
    for puzzle in puzzles.groups(restraints.iter().map(|restraint| (restraint.shares[0].0, restraint))) {
        if puzzle.iter().any(|restraint| restraint.breach(&mut parts).is_some()) {
            let mut best = (usize::MAX, parts.clone());
            fewest_joins(lab, parts, &puzzle, 0, &mut best)?;
            parts = best.1;
        }
    }
    let groups = parts.groups(atom_of.into_iter().zip(whole.at(0)));
    if groups.len() == 1 {
        return Ok(vec![whole.clone()]);
    }
    let recognise =
        |cells: Vec<Cell>| lab.catalogue.recognise(&lab.physics, &cells, whole.orbit.period())?.ok_or(Stop::Memory);
    groups.into_iter().map(recognise).collect()
}

/// The atom of each cell of phase 0, the number of atoms, and the restraints between them.
fn atoms(lab: &Lab<'_>, orbit: &Orbit) -> Result<(Vec<usize>, usize, Vec<Restraint>), Stop> {
    // The cells of all phases are numbered in a row. The last phase's children are phase 0's cells.
    let firsts: Vec<usize> =
        orbit.phases.iter().scan(0, |sum, phase| Some(std::mem::replace(sum, *sum + phase.len()))).collect();
    let mut cells = Partition::new(orbit.weight());
    for (time, phase) in orbit.phases.iter().enumerate() {
        lab.physics.control.check()?;
        let (table, mut children) = (lab.physics.table(time as i64), firsts[(time + 1) % firsts.len()]..);
        for_each_neighbourhood(phase, |around| {
            let child = table.get(around.bits).then(|| children.next()).flatten();
            if child.is_some() || around.bits & CENTRE != 0 {
                cells.join(around.members().map(|member| firsts[time] + member).chain(child));
            }
        });
    }
    // Every cell descends from one of phase 0, so each set's least member is there.
    let atom_of: Vec<usize> = (0..orbit.phases[0].len()).map(|cell| cells.find(cell)).collect();
    let (mut restraints, mut shares) = (FxHashSet::default(), Vec::new());
    for (time, phase) in orbit.phases.iter().enumerate() {
        lab.physics.control.check()?;
        for_each_neighbourhood(phase, |around| {
            around.shares(|member| cells.find(firsts[time] + member), &mut shares);
            if shares.len() > 1 {
                restraints.insert(Restraint { table: *lab.physics.table(time as i64), shares: shares.clone() });
            }
        });
    }
    Ok((atom_of, orbit.phases[0].len(), restraints.into_iter().collect()))
}

/// Joins each part to the one other that can restrain it, and returns the number of joins.
fn join_where_forced(parts: &mut Partition, restraints: &[&Restraint]) -> usize {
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
    lab: &Lab<'_>,
    mut parts: Partition,
    restraints: &[&Restraint],
    mut joins: usize,
    best: &mut (usize, Partition),
) -> Result<(), Stop> {
    /// A puzzle that needs more choices than this would never be searched in full.
    const MAX_JOINS: usize = 256;
    lab.physics.control.check()?;
    while let forced @ 1.. = join_where_forced(&mut parts, restraints) {
        joins += forced;
    }
    match restraints.iter().find_map(|restraint| restraint.breach(&mut parts)) {
        None if joins < best.0 => *best = (joins, parts),
        Some(_) if joins >= MAX_JOINS => return Err(Stop::Memory),
        Some((culprit, others)) if joins + 1 < best.0 => {
            for other in others {
                let mut joined = parts.clone();
                joined.join([culprit, other]);
                fewest_joins(lab, joined, restraints, joins + 1, best)?;
            }
        }
        _ => {}
    }
    Ok(())
}

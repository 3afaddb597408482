//! Sends a third glider into each collision of two, on every lane and at every time, and keeps what makes a product.
//!
//! The first two are those that meet first. The third is run from the generation in which it first comes near what they
//! have become. That goes on until they have settled, and then for [`AFTERMATH`] more, which covers every phase of what they leave.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use rustc_hash::FxHashSet;

use super::{Product, pairs, runner};
use crate::base::{Control, Result};
use crate::objects::{Catalogue, Cell, ListRule, Object, cells_at, sorted};
use crate::rule::{Parity, Rule};
use crate::study::runner::{Fate, MEMORY, SoupRunner};

const AFTERMATH: i64 = 32;
/// The third may come near this many generations before the others meet, since three can cause a birth that no two do.
const HEAD_START: i64 = 8;
/// Two gliders that have not settled by this time are followed no further.
const LONGEST_REACTION: i64 = 2048;

/// A collision of two by its place in their list, a pose of the third by its place in theirs, and a shift of that.
type Trial = (usize, usize, Cell);

/// The glider, if it works in the rule.
pub(super) fn glider(lists: &ListRule) -> Result<Option<Object>> {
    let cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(Cell::new);
    Ok(Catalogue::default().recognise(lists, &cells, 4)?.filter(|object| object.orbit.is_glider()))
}

/// What each thread makes for itself. It is the same on all.
struct Gliders {
    pairs: Vec<Vec<Object>>,
    poses: Vec<Object>,
}

impl Gliders {
    fn new(lists: &ListRule) -> Result<Self> {
        let Some(glider) = glider(lists)? else { return Ok(Self { pairs: Vec::new(), poses: Vec::new() }) };
        Ok(Self { pairs: pairs::all(lists, &glider, &glider)?, poses: pairs::poses(lists, &glider) })
    }
}

/// The sets of three gliders that may make a product. Some are the same collision, and some do otherwise when they come from afar.
pub(super) fn search(rule: &Rule, lists: &ListRule, product: &Product, threads: usize) -> Result<Vec<Vec<Object>>> {
    let (control, next) = (&lists.control, &AtomicUsize::new(0));
    let mut trials = thread::scope(|scope| {
        let work = move || search_some(rule, product, next, control);
        let helpers =
            Vec::from_iter((1..threads).filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok()));
        let own = work();
        let others =
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        others.chain([own]).collect::<Result<Vec<_>>>()
    })?
    .concat();
    trials.sort_unstable();
    let Gliders { pairs, poses } = Gliders::new(lists)?;
    Ok(trials
        .into_iter()
        .map(|(pair, pose, shift)| [&pairs[pair][..], &[poses[pose].shifted(shift)]].concat())
        .collect())
}

/// Takes one collision and pose after another, until there are no more.
fn search_some(rule: &Rule, product: &Product, next: &AtomicUsize, control: &Control) -> Result<Vec<Trial>> {
    let lists = &ListRule { control: control.muted(), ..ListRule::new(rule, Parity::Even, MEMORY) };
    let (Gliders { pairs, poses }, runner, mut found) = (Gliders::new(lists)?, &mut runner(rule, control), Vec::new());
    let tasks = pairs.len() * poses.len();
    for task in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&task| task < tasks) {
        control.report_fraction(task as f64 / tasks as f64);
        let (pair, pose) = (task / poses.len(), task % poses.len());
        let shifts = shifts_that_make(product, &pairs[pair], &poses[pose], lists, runner)?;
        found.extend(shifts.into_iter().map(|shift| (pair, pose, shift)));
    }
    Ok(found)
}

fn shifts_that_make(
    product: &Product,
    pair: &[Object],
    third: &Object,
    lists: &ListRule,
    runner: &mut SoupRunner,
) -> Result<Vec<Cell>> {
    let (mut cells, near) = (cells_at(pair, -HEAD_START), 2 * lists.compiled.radius);
    let lifespan = match runner.fate(&cells)? {
        Fate::Settles { by, .. } => runner.lifespan(&cells, by, 0)?.map_or(by as i64, |lifespan| lifespan as i64),
        _ => LONGEST_REACTION,
    };
    let (mut tried, mut found) = (FxHashSet::default(), Vec::new());
    for time in -HEAD_START..lifespan.min(LONGEST_REACTION) - HEAD_START + AFTERMATH {
        let across = sorted(cells.iter().flat_map(|&cell| (-near..=near).map(move |x| cell + Cell::new((x, 0)))));
        let surroundings =
            sorted(across.iter().flat_map(|&cell| (-near..=near).map(move |y| cell + Cell::new((0, y)))));
        let shifts = surroundings.iter().flat_map(|&place| third.at(time).map(move |cell| place.offset_from(cell)));
        for shift in shifts.filter(|&shift| tried.insert(shift)) {
            if product.may_come_of(&sorted(third.shifted(shift).at(time).chain(cells.iter().copied())), runner)? {
                found.push(shift);
            }
        }
        cells = lists.step(&cells, time)?;
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Resources;
    use crate::pattern::Pattern;

    /// The whole search takes too long for a test, so this sends the third glider into the quickest collisions only.
    #[test]
    fn a_third_glider_makes_what_two_cannot() {
        let (rule, control) = (Rule::default(), Control::new());
        let ship =
            Pattern::from_cells([(0, 0), (1, 0), (0, 1), (2, 1), (1, 2), (2, 2)], rule.clone(), Resources::default())
                .unwrap();
        assert_eq!(ship.glider_syntheses(2).unwrap(), []);
        let (lists, _) = ship.as_one_object("the ship").unwrap();
        let (Gliders { pairs, poses }, product) = (Gliders::new(&lists).unwrap(), Product::of(&ship).unwrap());
        let (runner, mut found) = (&mut runner(&rule, &control), Vec::new());
        for pair in &pairs {
            if !found.is_empty() || !matches!(runner.fate(&cells_at(pair, 0)).unwrap(), Fate::Settles { by: ..24, .. })
            {
                continue;
            }
            for third in &poses {
                let shifts = shifts_that_make(&product, pair, third, &lists, runner).unwrap();
                found.extend(shifts.into_iter().map(|shift| [&pair[..], &[third.shifted(shift)]].concat()));
            }
        }
        let best = &ship.identified(&lists, found, Some(&product)).unwrap()[0].analysis;
        assert_eq!((best.name, best.synthesis.clone().unwrap().gliders), (Some("ship"), Some(3.into())));
    }
}

//! Identifies a small pattern that soon settles, in the census's grid. That takes a tenth of the time of the general
//! searches, and gives the same answer.

use std::cell::RefCell;

use num_integer::Integer;

use super::identify::{Analysis, Kind};
use super::runner::{MEMORY, Settled, SoupRunner};
use crate::base::{Control, Natural};
use crate::objects::{Catalogue, Counts, Listed, Motion, cells_at, corners, named, offset};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// The most cells, the longest side of their box, and the most generations.
const MOST_CELLS: u32 = 1024;
const WIDEST: i64 = 1024;
const LONGEST: u64 = 8192;
/// The longest period of the whole.
const MAX_PERIOD: i64 = 1024;

thread_local! {
    /// It is kept from one pattern to the next, with all the objects that it has met.
    static RUNNER: RefCell<Option<(Rule, SoupRunner)>> = const { RefCell::new(None) };
}

/// There is no answer if the pattern is not of that kind, or the memory limit leaves no room for a grid.
pub(super) fn identify(pattern: &Pattern, control: &Control) -> Option<Analysis> {
    let rule = pattern.rule();
    let suits_grid = !rule.has_many_states() && rule.larger().is_none() && !rule.has_b0();
    if !suits_grid || pattern.space.resources().memory() < 2 * MEMORY || pattern.population().0 > MOST_CELLS.into() {
        return None;
    }
    let Listed { lists, origin, cells } = pattern.clone().with_control(control.muted()).listed().ok()?;
    if cells.is_empty() || corners(&cells).1.axes().iter().any(|&side| side >= WIDEST) {
        return None;
    }
    let Settled { lifespan, objects } = RUNNER.with_borrow_mut(|kept| {
        kept.take_if(|(kept, _)| !kept.runs_like(rule));
        let (_, runner) = kept.get_or_insert_with(|| (rule.clone(), SoupRunner::new(rule, LONGEST, 1, control)));
        runner.settle(&cells, control)
    })?;
    let mut counts = Counts::new();
    objects.iter().for_each(|(_, apgcode)| *counts.entry((apgcode.to_string(), None)).or_default() += 1);
    let (census, objects) = (named(rule, counts), Vec::from_iter(objects.iter().map(|(object, _)| object)));
    let last = cells_at(objects.iter().copied(), lifespan);
    let (lifespan, population) = (lifespan.unsigned_abs().into(), last.len().into());
    if objects.iter().any(|object| object.velocity() != objects[0].velocity()) {
        let (lifespan, final_population) = (Some(Natural(lifespan)), Some(Natural(population)));
        let kind = Kind::Stabilizes;
        return Some(Analysis {
            kind,
            proved: true,
            lifespan,
            final_population,
            census: Some(census),
            ..Analysis::default()
        });
    }
    if last.is_empty() {
        return Some(Analysis::of_recurrence(lifespan, population, None));
    }
    let period = objects.iter().fold(1, |all: i64, object| all.lcm(&object.orbit.period()).min(MAX_PERIOD));
    let whole = Catalogue::default().recognise(&lists, &last, period).ok()??;
    let (origin, orbit) = (origin.plus(&offset(whole.origin)), &*whole.orbit);
    let mut analysis =
        Analysis::of_recurrence(lifespan, population, Some(Motion::of_cells(orbit.period(), orbit.shift)));
    analysis.add_infobox((rule, &lists, &origin), Ok(orbit), Ok(orbit));
    analysis.add_census(Ok(census));
    Some(analysis).filter(|analysis| analysis.omitted.is_empty())
}

//! The objects of a pattern that recurs on a torus, where they may lie across the edges or go round and round.

use num_traits::ToPrimitive;

use super::cycle::{Cycle, Return};
use super::subject::Subject;
use crate::base::Offset;
use crate::objects::{Cell, Object, Obstacle, Result, sorted};
use crate::tree::State;

/// The generations over which cells are traced, in one try after another. Objects may have periods twice as long.
const WINDOWS: [i64; 3] = [16, 64, 256];
/// An object may reach this far from its first cell.
const REACH: i64 = 48;
/// The generations between two looks for a recurrence.
const STAGE: u8 = 240;

/// Objects that each run the same on the plane, and together are the pattern in every phase. The lists' parity is the state's.
pub(super) fn objects(subject: &mut Subject<'_>, state: &State, period: i64) -> Result<Vec<Object>> {
    let (width, height) = subject.rule.torus().filter(|_| subject.rule.has_objects()).ok_or(Obstacle::NotApplicable)?;
    let wrap = |cell: Cell| Cell { x: cell.x.rem_euclid(width), y: cell.y.rem_euclid(height), ..cell };
    let cells = Vec::from_iter(subject.cells(state)?.into_iter().map(wrap));
    'trying: for window in WINDOWS {
        let margin = REACH + subject.rule.radius() * window;
        let turns = |side: i64| (-margin / side - 1..=margin / side + 1).map(move |turn| turn * side);
        let is_near =
            |cell: &Cell| (-margin..width + margin).contains(&cell.x) && (-margin..height + margin).contains(&cell.y);
        let shifts = turns(width).flat_map(|x| turns(height).map(move |y| Cell::new((x, y))));
        let copies = shifts.flat_map(|shift| cells.iter().map(move |&cell| cell + shift)).filter(is_near);
        let unfolded = sorted(copies.take(subject.lists.max_cells + 1));
        if unfolded.len().max(cells.len().saturating_mul(period as usize) / 16) > subject.lists.max_cells {
            return Err(Obstacle::TooLarge);
        }
        let mut objects = Vec::new();
        for cluster in crate::objects::clusters(&subject.lists, unfolded, window)? {
            if wrap(cluster[0]) == cluster[0] {
                let Some(object) = subject.catalogue.recognise(&subject.lists, &cluster, 2 * window)? else {
                    continue 'trying;
                };
                objects.push(object);
            }
        }
        let mut later = subject.advance(state, window.unsigned_abs())?;
        for time in 0..=period {
            let mut expected = Vec::from_iter(objects.iter().flat_map(|object| object.at(time)).map(wrap));
            expected.sort_unstable();
            if expected != sorted(subject.cells(&later)?.into_iter().map(wrap)) {
                continue 'trying;
            }
            later = subject.advance(&later, 1u8)?;
        }
        return Ok(objects);
    }
    Err(Obstacle::NotApplicable)
}

/// The time from which a pattern recurs, and its objects, if that is seen by generation `budget`. The search is Brent's.
pub(crate) fn settle(subject: &mut Subject<'_>, budget: i64) -> Result<(u64, Vec<Object>)> {
    let (mut landmark, mut state) = (subject.start.clone(), subject.start.clone());
    for stage in 1..=budget.unsigned_abs().div_ceil(STAGE.into()) {
        state = subject.advance(&state, STAGE)?;
        if state.tree == landmark.tree {
            let period = &state.generation - &landmark.generation;
            let Cycle { found, onset, .. } =
                Cycle::of_return(subject, Return { state: landmark, period, shift: Offset::default() });
            let period = found.period.to_i64().ok_or(Obstacle::TooLarge)?;
            return Ok((subject.time(&onset?).unsigned_abs(), objects(subject, &state, period)?));
        }
        if stage.is_power_of_two() {
            landmark = state.clone();
        }
    }
    Err(Obstacle::Unproved)
}

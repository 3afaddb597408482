//! The evidence for a puffer whose output is no set of separate objects. It stands if no web is proved in time.
//!
//! Leave out the spaceships, and take the cells that change over one period. For a puffer that set
//! is the same in every period, moved on. Seeing it do so a few times is no proof.

use num_integer::Integer;

use super::propose::Scene;
use super::{Growth, multiples};
use crate::objects::{Cell, Motion, Result, differing, shifted, sorted, translation};
use crate::study::identify::subject::Subject;

/// The periods over which the change must repeat.
pub(in crate::study::identify) const PERIODS_SEEN: i64 = 3;

/// A puffer that is not proved.
pub(in crate::study::identify) struct Conjecture {
    pub motion: Motion,
    pub growth: Growth,
    /// The time at which it was examined.
    pub time: i64,
}

fn without_spaceships(scene: &Scene) -> Vec<Cell> {
    let resting = scene.objects.iter().filter(|object| !object.is_moving());
    sorted(resting.flat_map(|object| object.at(0)).chain(scene.core.iter().copied()))
}

fn spaceships(scene: &Scene) -> usize {
    scene.objects.iter().filter(|object| object.is_moving()).count()
}

pub(super) fn conjecture(
    subject: &mut Subject<'_>,
    scene: &Scene,
    lag: i64,
    growth: Growth,
) -> Result<Option<Conjecture>> {
    let first = without_spaceships(scene);
    for period in multiples(lag) {
        let (mut before, mut changes) = (first.clone(), Vec::<Vec<Cell>>::new());
        for lap in 1..=PERIODS_SEEN {
            let later = scene.later(subject, lap * period)?;
            // More spaceships could be this engine's or another's, and leaving them out would hide which.
            if spaceships(&later) != spaceships(scene) {
                return Ok(None);
            }
            let after = without_spaceships(&later);
            changes.push(differing(&before, &after).collect());
            before = after;
            if translation(&changes[0], &changes[lap as usize - 1]).is_none() {
                break;
            }
        }
        let mut shifts = changes.windows(2).map(|pair| translation(&pair[0], &pair[1]));
        let Some(shift) = shifts.next().flatten().filter(|&shift| shift != Cell::default()) else { continue };
        if shifts.all(|next| next == Some(shift)) {
            // What one period brings is the engine and its latest output. Both may repeat sooner.
            let latest: Vec<Cell> =
                changes[0].iter().copied().filter(|cell| first.binary_search(cell).is_err()).collect();
            let (whole, divisor) = (period, period.gcd(&shift.x).gcd(&shift.y));
            for parts in (1..=divisor).rev().filter(|parts| divisor % parts == 0) {
                let (period, shift) = (period / parts, Cell::new((shift.x / parts, shift.y / parts)));
                let then = scene.cells_after(subject, whole + period)?;
                let repeats = subject.lists.can_recur_after(period)
                    && subject.lists.allows_shift(shift)
                    && shifted(&latest, shift).all(|cell| then.binary_search(&cell).is_ok());
                if repeats || parts == 1 {
                    let motion = Motion::of_cells(period, shift);
                    return Ok(Some(Conjecture { motion, growth, time: scene.time }));
                }
            }
        }
    }
    Ok(None)
}

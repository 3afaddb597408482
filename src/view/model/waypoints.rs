//! Patterns that runs have passed through, so that going back need not run from the start again.
//!
//! They are close together near the generation on show, and ever further apart away from it.

use std::sync::{Arc, Weak};

use num_bigint::BigUint;

use super::footprint::Footprints;
use crate::base::fractions::distance;
use crate::base::{Natural, ratio};
use crate::pattern::Pattern;

const MOST_WAYPOINTS: usize = 32;
/// A run to an earlier generation stops short of it by up to 2 to each of these powers, for the steps back that may follow.
const STOPS: [u32; 4] = [20, 15, 10, 5];

struct Waypoint {
    /// The start from which it was reached. It is of no use once the history has lost that.
    start: Weak<Pattern>,
    pattern: Pattern,
}

impl Waypoint {
    fn is_from(&self, start: &Arc<Pattern>) -> bool {
        self.start.as_ptr() == Arc::as_ptr(start)
    }

    fn generation(&self) -> &BigUint {
        &self.pattern.state.generation
    }
}

#[derive(Default)]
pub(crate) struct Waypoints(Vec<Waypoint>);

/// The generations at which to stop on the way back to `target`, which is the last.
pub(super) fn stops(from: &Natural, target: &Natural) -> Vec<Natural> {
    let distance = &target.0 - &from.0;
    let mut stops =
        Vec::from_iter(STOPS.into_iter().chain([0]).map(|log2| Natural(&from.0 + (&distance >> log2 << log2))));
    stops.dedup();
    stops
}

impl Waypoints {
    /// The latest that comes from a start, and is not after a generation.
    pub fn before(&self, start: &Arc<Pattern>, generation: &Natural) -> Option<&Pattern> {
        let usable = self.0.iter().filter(|point| point.is_from(start) && *point.generation() <= generation.0);
        usable.max_by_key(|point| point.generation()).map(|point| &point.pattern)
    }

    pub fn add(&mut self, start: &Arc<Pattern>, pattern: &Pattern) {
        let now = &pattern.state.generation;
        self.0.retain(|point| point.start.strong_count() > 0 && !(point.is_from(start) && point.generation() == now));
        self.0.push(Waypoint { start: Arc::downgrade(start), pattern: pattern.clone() });
        // Those of other starts come first, and are the first to go.
        self.0.sort_by_cached_key(|point| point.is_from(start).then(|| point.generation().clone()));
        if self.0.len() > MOST_WAYPOINTS {
            let place = if self.0[0].is_from(start) { self.least_missed(now) } else { 0 };
            self.0.remove(place);
        }
    }

    /// The place of the one that leaves the smallest gap, for its distance from `now`.
    fn least_missed(&self, now: &BigUint) -> usize {
        let cost = |place: usize| {
            let gap = self.0[place + 1].generation() - self.0[place - 1].generation();
            ratio(&gap, &(&gap + distance(now.clone(), self.0[place].generation().clone())))
        };
        (1..self.0.len() - 1).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(0)
    }

    /// Drops those that do not fit in `bytes`, from the furthest from `now`. It tells whether there were any.
    pub fn trim(&mut self, counted: &mut Footprints, mut bytes: u64, now: &Natural) -> bool {
        let before = self.0.len();
        self.0.sort_by_cached_key(|point| distance(now.0.clone(), point.generation().clone()));
        self.0.retain(|point| {
            bytes = bytes.saturating_sub(counted.add(&point.pattern));
            bytes > 0
        });
        self.0.len() < before
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::server::tests::later;

    #[test]
    fn the_way_back_from_a_long_run_is_short_for_its_distance() {
        let (start, mut waypoints) = (Arc::new(Pattern::builtin("glider").unwrap()), Waypoints::default());
        (0..=1000u64).for_each(|generation| waypoints.add(&start, &later(&start, generation)));
        assert_eq!(waypoints.0.len(), MOST_WAYPOINTS);
        for back in 1..=1000u64 {
            let found = waypoints.before(&start, &(1000 - back).into()).unwrap().generation();
            assert!(found >= 1000u64.saturating_sub(2 * back).into(), "{back} back starts at {found}");
        }
        assert!(waypoints.before(&Arc::new(Pattern::clone(&start)), &1000u64.into()).is_none());
    }
}

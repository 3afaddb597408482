//! An object's phase and orientation, beside those in which it has its standard form.

use super::cell_list::{Cell, sorted};
use super::list_rule::ListRule;
use super::object::Orbit;
use super::obstacle::{Obstacle, Result};
use super::orientation::Orientation;
use crate::rule::Parity;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub time: i64,
    pub orientation: Orientation,
}

impl Orbit {
    /// The least `key` of its cells in any pose, and that pose. Where the background alternates, only
    /// the phases on a dead one count.
    pub fn least_pose<K: Ord>(&self, lists: &ListRule, mut key: impl FnMut(Vec<Cell>) -> K) -> Result<(K, Pose)> {
        let mut least: Option<(K, Pose)> = None;
        for (phase, time) in self.phases.iter().zip(0..) {
            if lists.compiled.strobes && lists.parity.after(time as u64) == Parity::Odd {
                continue;
            }
            for &orientation in lists.orientations.iter() {
                lists.control.check()?;
                let key = key(phase.iter().map(|&cell| orientation.apply(cell)).collect());
                if least.as_ref().is_none_or(|(least, _)| key < *least) {
                    least = Some((key, Pose { time, orientation }));
                }
            }
        }
        least.ok_or(Obstacle::NotApplicable)
    }

    /// A pose in which it has the same cells, up to a shift, whatever pose it is in now.
    pub fn standard_pose(&self, lists: &ListRule) -> Result<Pose> {
        let from_first = |cells| {
            let cells = sorted(cells);
            Vec::from_iter(cells.iter().map(|&cell| cell - cells[0]))
        };
        Ok(self.least_pose(lists, from_first)?.1)
    }
}

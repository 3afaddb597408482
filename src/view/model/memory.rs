//! Keeps the history and the waypoints from crowding out the work.

use super::Model;
use super::footprint::Footprints;
use crate::base::{Error, Result};
use crate::pattern::save::interval::Schedule;

/// The history may hold the engine's memory over this, and so may the waypoints.
const USUAL_SHARE: u64 = 4;
/// The same for the history, when a job has run out of memory. No waypoint is then kept.
const LEAST_SHARE: u64 = 16;

impl Model {
    /// Does some work. If that runs out of memory, and anything can be dropped, it tries once more.
    pub(super) fn within_memory<T>(&mut self, work: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match work(self) {
            Err(Error::OutOfMemory) if self.trim(self.memory() / LEAST_SHARE, 0) => work(self),
            outcome => outcome,
        }
    }

    pub(super) fn trim_if_due(&mut self) {
        if self.trimming.is_due() {
            let (mut schedule, share) = (Schedule::new(None), self.memory() / USUAL_SHARE);
            schedule.time(|| self.trim(share, share));
            self.trimming = schedule;
        }
    }

    fn memory(&self) -> u64 {
        self.opener.workspace.resources().memory()
    }

    /// Tells whether anything was dropped.
    fn trim(&mut self, history_bytes: u64, waypoint_bytes: u64) -> bool {
        let mut counted = Footprints::default();
        let has_lost_steps = self.history.trim(&mut counted, history_bytes);
        if has_lost_steps {
            self.shared.announce(|status| {
                status.note_history(&self.history);
                status.notify("The oldest steps of Undo were dropped, to stay within the memory limit.", false);
            });
        }
        let now = self.generation();
        self.waypoints.trim(&mut counted, waypoint_bytes, &now) || has_lost_steps
    }
}

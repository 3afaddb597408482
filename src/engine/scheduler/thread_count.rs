//! When a jump has one thread, and when it has all.
//!
//! Helpers take milliseconds to repay their start. And threads slow each other, by sharing lines of the cache, so they
//! gain only if they are seldom idle. Otherwise a second thread only takes the page faults, which can be a third of the
//! time, and helpers are tried again after ever longer waits.

use std::time::Duration;

use crate::engine::stage::{Measurement, Threads};

/// The time between two reviews.
const INTERVAL: Duration = Duration::from_millis(3);
/// The nodes in a mean batch below which helpers would have nothing to take.
const WIDE: u64 = 4;
/// Helpers are stopped once all the threads have been idle for more than this share of some intervals.
const MOST_IDLE: f64 = 0.28;
/// The wait after that doubles each time, up to this many intervals.
const LONGEST_WAIT: u32 = 128;

#[derive(Default)]
pub(super) struct ThreadCount {
    pub now: Threads,
    /// The jump at the last review.
    reviewed: Measurement,
    /// The recent share of their time that threads were idle, unless they have just been started.
    idle_share: Option<f64>,
    /// The intervals before helpers may be tried again, and how many that was at first.
    wait: u32,
    last_wait: u32,
}

impl ThreadCount {
    /// The threads that the jump should change to, if any.
    pub fn review(&mut self, measured: Measurement) -> Option<Threads> {
        let elapsed = Some(measured.elapsed - self.reviewed.elapsed).filter(|&elapsed| elapsed >= INTERVAL)?;
        let (before, work) = (std::mem::replace(&mut self.reviewed, measured).work, measured.work);
        let wants_all = if self.now == Threads::All {
            self.are_busy((work.idle - before.idle).div_duration_f64(elapsed))
        } else {
            self.wait = self.wait.saturating_sub(1);
            self.wait == 0 && work.computed - before.computed >= WIDE * (work.batches - before.batches)
        };
        let now = if wants_all { Threads::All } else { Threads::OneWithPrefault };
        (std::mem::replace(&mut self.now, now) != now).then_some(now)
    }

    /// Hears of another interval on all threads, and tells whether they should go on.
    fn are_busy(&mut self, idle_share: f64) -> bool {
        let recent = self.idle_share.unwrap_or(MOST_IDLE * 0.75);
        self.idle_share = Some(recent + (idle_share - recent) / 4.0).filter(|&share| share <= MOST_IDLE);
        if self.idle_share.is_some() {
            self.last_wait = self.last_wait.saturating_sub(1);
        } else {
            self.last_wait = (2 * self.last_wait + 4).min(LONGEST_WAIT);
            self.wait = self.last_wait;
        }
        self.idle_share.is_some()
    }

    /// The next jump is likely to be like the one that has just ended.
    pub fn finish(&mut self, measured: Measurement) {
        self.reviewed = Measurement::default();
        if measured.elapsed < INTERVAL {
            self.now = Threads::One;
        }
    }
}

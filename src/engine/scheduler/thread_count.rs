//! When a jump has one thread, and when it has all.
//!
//! Helpers take milliseconds to repay their start. And where few nodes are ready at once, they take
//! no more work than they cause, by sharing lines of the cache. Then a second thread only takes the
//! page faults, which can be a third of the time.

use crate::engine::stage::{Tally, Threads};

/// The nodes between two reviews of one thread, which take a few milliseconds, and between two of all threads.
const NODES_ON_ONE: u64 = 10_000;
const NODES_ON_ALL: u64 = 100_000;
/// The nodes in a mean batch above which helpers are started, and below which they are stopped.
const WIDE: u64 = 4;
const NARROW: u64 = 3;

#[derive(Default)]
pub(super) struct ThreadCount {
    pub now: Threads,
    /// The jump's work at the last review.
    reviewed: Tally,
}

impl ThreadCount {
    /// The threads that the jump should change to, if any.
    pub fn review(&mut self, work: Tally) -> Option<Threads> {
        let (nodes, batches) = (work.computed - self.reviewed.computed, work.batches - self.reviewed.batches);
        let (enough, width) = if self.now == Threads::All { (NODES_ON_ALL, NARROW) } else { (NODES_ON_ONE, WIDE) };
        if nodes < enough {
            return None;
        }
        let now = if nodes >= width * batches { Threads::All } else { Threads::OneWithPrefault };
        (std::mem::replace(self, Self { now, reviewed: work }).now != now).then_some(now)
    }

    /// The next jump is likely to be like the one that has just done this work.
    pub fn finish(&mut self, work: Tally) {
        *self = Self {
            now: if work.computed >= NODES_ON_ONE { self.now } else { Threads::One },
            reviewed: Tally::default(),
        };
    }
}

//! When a long run is next saved.

use std::time::{Duration, Instant};

/// By default, saves are this far apart at least, and this many times as far as one takes.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const INTERVAL_PER_SAVE: u32 = 20;

#[derive(Debug)]
pub(crate) struct Schedule {
    interval: Option<Duration>,
    due: Instant,
}

impl Schedule {
    /// With no interval, saves take under 5% of the run.
    pub fn new(interval: Option<Duration>) -> Self {
        Self { interval, due: later(interval.unwrap_or(SHORTEST_INTERVAL)) }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Does a save, and sets the time of the next.
    pub fn time<T>(&mut self, save: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let outcome = save();
        self.due = later(self.interval.unwrap_or(SHORTEST_INTERVAL.max(INTERVAL_PER_SAVE * started.elapsed())));
        outcome
    }
}

fn later(interval: Duration) -> Instant {
    /// Long enough to mean never, and short enough for any clock.
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);
    Instant::now() + interval.min(CENTURY)
}

//! Watches a pattern for signs that it has settled, which are no proof.

/// How many cells changed in a stride, at even intervals. Oscillators and ships of any period make that periodic.
#[derive(Default)]
pub(super) struct PeriodCheck {
    activities: Vec<usize>,
    /// The times that a periodic activity led to no proof.
    pub failures: u32,
    pub not_before: i64,
}

impl PeriodCheck {
    /// Adds the latest activity. If the last few are one sequence three times over, it tells the length of that.
    pub fn period_with(&mut self, activity: usize, time: i64) -> Option<usize> {
        self.activities.push(activity);
        let latest_first = || self.activities.iter().rev();
        let repeats = |&lag: &usize| latest_first().zip(latest_first().skip(lag)).take(2 * lag).all(|(a, b)| a == b);
        (1..=self.activities.len() / 3).take_while(|_| time >= self.not_before).find(repeats)
    }

    pub fn wait_until(&mut self, time: i64) {
        (self.failures, self.not_before) = (self.failures + 1, time);
    }
}

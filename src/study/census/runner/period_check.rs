//! Watches a pattern for signs that it has settled, or never will. Neither is a proof.

/// How many cells changed in a stride, at even intervals. Oscillators and ships of any period make that periodic.
#[derive(Default)]
pub(super) struct PeriodCheck {
    activities: Vec<usize>,
    /// The times that a periodic activity led to no proof.
    pub failures: u32,
    not_before: i64,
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

/// The last three populations, with their times. Each time is at least twice the one before.
#[derive(Default)]
pub(super) struct Growth([(i64, i64); 3]);

impl Growth {
    /// No proof is sought of more cells than this, or of a fifth as many that grow much faster than time.
    const MOST_CELLS: i64 = 250_000;

    pub fn is_due(&self, time: i64) -> bool {
        time >= 2 * self.0[2].0
    }

    pub fn add(&mut self, time: i64, population: i64) {
        self.0 = [self.0[1], self.0[2], (time, population)];
    }

    pub fn is_too_large(&self) -> bool {
        self.0[2].1 > Self::MOST_CELLS
    }

    /// Whether it is large, and has lately grown half as fast again as time.
    pub fn is_explosive(&self) -> bool {
        let [_, (then, before), (now, population)] = self.0.map(|(time, cells)| (i128::from(time), i128::from(cells)));
        population > i128::from(Self::MOST_CELLS / 5) && 2 * population * then >= 3 * before * now
    }

    /// Whether the last two intervals gained cells at rates that are within an eighth of each other.
    pub fn is_steady(&self) -> bool {
        let [a, b, c] = self.0.map(|(time, cells)| (i128::from(time), i128::from(cells)));
        let (earlier, later) = ((b.1 - a.1) * (c.0 - b.0), (c.1 - b.1) * (b.0 - a.0));
        earlier > 0 && 8 * (later - earlier).abs() <= earlier
    }
}

//! Watches a pattern for signs that it grows for ever. Steady growth proposes a period for a proof. Any other growth
//! is only judged, since no proof of it is sought.

/// How a pattern seems to grow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trend {
    Replicator,
    Explosive,
    Quadratic,
}

impl Trend {
    /// Catagolue's name for it.
    pub fn apgcode(self) -> &'static str {
        match self {
            Self::Replicator => "zz_REPLICATOR",
            Self::Explosive => "zz_EXPLOSIVE",
            Self::Quadratic => "zz_QUADRATIC",
        }
    }

    /// That of a large population at three times, each about twice the last, if it has lately outgrown the time.
    pub fn of([first, earlier, latest]: [Sample; 3]) -> Option<Self> {
        let percent_of_linear = |earlier: Sample, later: Sample| {
            let linear = i128::from(earlier.population) * i128::from(later.time);
            100 * i128::from(later.population) * i128::from(earlier.time) / linear.max(1)
        };
        match [percent_of_linear(first, earlier), percent_of_linear(earlier, latest)] {
            [190..=210, 190..=210] => Some(Self::Quadratic),
            [_, 125..=i128::MAX] => Some(Self::Explosive),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    pub time: i64,
    pub population: i64,
    /// The cells that are new since the last stride.
    pub activity: usize,
}

/// Samples start at this time, by which most soups have ended, or once so many windows are busy.
const FIRST_TIME: i64 = 1920;
const FIRST_WINDOWS: usize = 64;
/// Nothing is said to explode with fewer busy windows than this, for each copy of a soup.
const EXPLOSIVE_WINDOWS: usize = 250;
/// A replicator's activity *collapses*: from over this much for each copy, it falls to a third by the next sample.
const COLLAPSING_ACTIVITY: usize = 400;
/// The samples in a row for which a gain must repeat.
const REPEATS: usize = 6;

pub(super) struct GrowthCheck {
    /// How many ordinary soups the pattern is worth.
    copies: usize,
    samples: Vec<Sample>,
    /// The times that steady growth led to no proof.
    pub failures: u32,
    not_before: i64,
}

impl GrowthCheck {
    pub fn new(copies: usize) -> Self {
        Self { copies, samples: Vec::new(), failures: 0, not_before: 0 }
    }

    pub fn wants_sample(&self, time: i64, busy_windows: usize) -> bool {
        time >= FIRST_TIME || busy_windows >= FIRST_WINDOWS || !self.samples.is_empty()
    }

    pub fn add(&mut self, sample: Sample) {
        self.samples.push(sample);
    }

    pub fn wait_until(&mut self, time: i64) {
        (self.failures, self.not_before) = (self.failures + 1, time);
    }

    /// The least time in which the population has lately gained the same twice over.
    pub fn steady_lag(&self) -> Option<i64> {
        let last = self.samples.len().checked_sub(1).filter(|&last| self.samples[last].time >= self.not_before)?;
        let gain = |end: usize, lag: usize| self.samples[end].population - self.samples[end - lag].population;
        let repeats = |&lag: &usize| (0..REPEATS).all(|back| gain(last - back, lag) == gain(last - back - lag, lag));
        let lag = (1..=self.samples.len().saturating_sub(REPEATS) / 2).find(repeats)?;
        (gain(last, lag) > 0).then(|| self.samples[last].time - self.samples[last - lag].time)
    }

    /// Whether the population has risen in each of the last two spans of some samples.
    pub fn has_risen_for(&self, samples: usize) -> bool {
        let mut latest_first = self.samples.iter().rev().step_by(samples).map(|sample| sample.population);
        matches!([(); 3].map(|()| latest_first.next()), [Some(a), Some(b), Some(c)] if a > b && b > c)
    }

    /// The samples of the last doubling of the time but some.
    fn doubling(&self, back: u32) -> &[Sample] {
        let now = self.samples.last().map_or(0, |latest| latest.time);
        let [start, end] =
            [back + 1, back].map(|back| self.samples.partition_point(|sample| sample.time <= now >> back));
        &self.samples[start..end]
    }

    fn collapses(&self, samples: &[Sample]) -> usize {
        let is_collapse = |pair: &&[Sample]| {
            pair[0].activity > COLLAPSING_ACTIVITY * self.copies && pair[0].activity > 3 * pair[1].activity
        };
        samples.windows(2).filter(is_collapse).count()
    }

    pub fn trend(&self, busy_windows: usize) -> Option<Trend> {
        let (earlier, later) = (self.doubling(1), self.doubling(0));
        let peak = |samples: &[Sample]| samples.iter().map(|sample| sample.activity).max().unwrap_or(0);
        match (self.collapses(earlier), self.collapses(later)) {
            (1.., 2..) => (2 * peak(later) > 3 * peak(earlier)).then_some(Trend::Replicator),
            (_, 0) if busy_windows >= EXPLOSIVE_WINDOWS * self.copies => {
                Trend::of([self.doubling(2).last().copied().unwrap_or_default(), *earlier.last()?, *later.last()?])
            }
            _ => None,
        }
    }
}

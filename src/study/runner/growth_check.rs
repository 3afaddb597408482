//! Watches a pattern for signs that it grows for ever. Steady growth proposes a period for a proof. Any other growth
//! is only judged, since no proof of it is sought.

use rustc_hash::FxHashSet;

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

    /// Whether an apgcode names one, and so stands for no proof.
    #[cfg(feature = "report")]
    pub fn is_named_by(apgcode: &str) -> bool {
        [Self::Replicator, Self::Explosive, Self::Quadratic].map(Self::apgcode).contains(&apgcode)
    }

    /// That of a large population, if it has outgrown the time since an `earlier` sample of about half the time. `recent`
    /// are at least three that end with the latest.
    pub fn of(earlier: Sample, recent: &[Sample]) -> Option<Self> {
        let [first, .., latest] = *recent else { return None };
        let linear = i128::from(earlier.population) * i128::from(latest.time);
        let percent_of_linear = 100 * i128::from(latest.population) * i128::from(earlier.time) / linear.max(1);
        let root = |sample: &Sample| (sample.population as f64).sqrt();
        let slope = (root(&latest) - root(&first)) / (latest.time - first.time) as f64;
        let is_on_parabola = |sample: &Sample| {
            ((root(&first) + slope * (sample.time - first.time) as f64) / root(sample) - 1.0).abs() < 0.005
        };
        match percent_of_linear {
            160.. if recent.iter().all(is_on_parabola) => Some(Self::Quadratic),
            125.. => Some(Self::Explosive),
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
    /// The width and the height of the grid's bounds, added up.
    pub span: i64,
}

/// Samples start at this time, by which most soups have ended, or once so many windows are busy.
const FIRST_TIME: i64 = 1920;
const FIRST_WINDOWS: usize = 64;
/// Nothing is said to explode with fewer busy windows than this, for each copy of a soup.
const EXPLOSIVE_WINDOWS: usize = 200;
/// A replicator's activity *collapses*: from over this much for each copy, it falls to a third by the next sample.
const COLLAPSING_ACTIVITY: usize = 400;
/// A fall of this many cells for each copy is enough, if the population also keeps to a few values.
const COLLAPSING_POPULATION: i64 = 100;
/// The fewest in a doubling of the time, for swings to be judged.
const FEWEST_SAMPLES: usize = 24;
/// The samples in a row for which a gain must repeat.
const REPEATS: usize = 6;

pub(super) struct GrowthCheck {
    /// How many ordinary soups the pattern is worth.
    copies: usize,
    samples: Vec<Sample>,
    /// The times that steady growth has been seen, and is not proved.
    pub failures: u32,
    pub not_before: i64,
    /// If not, steady growth ends the run.
    pub seeks_proof: bool,
}

impl GrowthCheck {
    pub fn new(copies: usize) -> Self {
        Self { copies, samples: Vec::new(), failures: 0, not_before: 0, seeks_proof: true }
    }

    pub fn wants_sample(&self, time: i64, busy_windows: usize) -> bool {
        time >= FIRST_TIME || busy_windows >= FIRST_WINDOWS || !self.samples.is_empty()
    }

    pub fn add(&mut self, sample: Sample) {
        self.samples.push(sample);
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

    /// The greatest fall of the population from one of some samples to the next.
    fn greatest_fall(samples: &[Sample]) -> i64 {
        samples.windows(2).map(|pair| pair[0].population - pair[1].population).max().unwrap_or(0)
    }

    /// Whether it falls by over some cells in each third of them.
    fn swings(samples: &[Sample], cells: i64) -> bool {
        samples.len() >= FEWEST_SAMPLES
            && samples.chunks(samples.len().div_ceil(3)).all(|third| Self::greatest_fall(third) > cells)
    }

    /// Whether it gains ever faster, as that of an engine does not, however late that began.
    fn accelerates(samples: &[Sample]) -> bool {
        let gain = |span: usize, back: usize| {
            let end = samples.len() - 1 - back * span;
            samples[end].population - samples[end - span].population
        };
        let outgains = |span: usize, percent: i64| span > 0 && 100 * gain(span, 0) > percent * gain(span, 1);
        outgains(samples.len().saturating_sub(1) / 2, 115) && outgains(samples.len().saturating_sub(1) / 4, 105)
    }

    /// Whether its swings widen on top of a rise, as where a replicator leaves debris. An engine's stay the same.
    fn is_dirty_replicator(&self) -> bool {
        let (oldest, later) = (self.doubling(2), self.doubling(0));
        let least = |samples: &[Sample]| samples.iter().map(|sample| sample.population).min();
        least(later).zip(least(oldest)).is_some_and(|(later, oldest)| later > 2 * oldest)
            && 4 * Self::greatest_fall(later) > 5 * Self::greatest_fall(oldest)
    }

    /// A pattern that has been steady is not judged. One that is `leaving` the grid is judged on less.
    pub fn trend(&self, busy_windows: usize, leaving: bool) -> Option<Trend> {
        let (earlier, later) = (self.doubling(1), self.doubling(0));
        let (before, now) = (*earlier.last()?, *later.last().filter(|_| self.failures == 0)?);
        let peak = |samples: &[Sample]| samples.iter().map(|sample| sample.activity).max().unwrap_or(0);
        let (spreads, intensifies) = (2 * now.span > 3 * before.span, 2 * peak(later) > 3 * peak(earlier));
        let fall = COLLAPSING_POPULATION * self.copies as i64;
        // Chaos swings too, but never among few values, nor by much of its whole population.
        let has_few_values =
            || 3 * FxHashSet::from_iter(later.iter().map(|sample| sample.population)).len() <= 2 * later.len();
        let most = |samples: &[Sample]| samples.iter().map(|sample| sample.population).max().unwrap_or(0);
        let multiplies = spreads && intensifies && most(later) > most(earlier) + fall / 2;
        let is_busy = busy_windows << u8::from(leaving) >= EXPLOSIVE_WINDOWS * self.copies;
        match (self.collapses(earlier), self.collapses(later)) {
            (1.., 2..) if spreads && intensifies => Some(Trend::Replicator),
            _ if multiplies && Self::swings(later, fall) && has_few_values() => Some(Trend::Replicator),
            _ if spreads && Self::swings(later, (2 * fall).max(now.population / 16)) => {
                (leaving && self.is_dirty_replicator()).then_some(Trend::Replicator)
            }
            (_, 0) if is_busy && Self::accelerates(later) => {
                Trend::of(before, later).or((leaving && intensifies).then_some(Trend::Explosive))
            }
            _ => None,
        }
    }
}

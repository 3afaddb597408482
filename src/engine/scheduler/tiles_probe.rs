//! Chooses between jumps and tiles.
//!
//! Jumps go first, and their work is reviewed at intervals that double. They go on while memoizing pays.
//! If most of their work is base cases, or they are too short to reuse much, tiles have a probe, and take
//! over if they are faster. Tiles cannot tell when a pattern has begun to repeat itself, so they hand back
//! after a while, and jumps then get longer than they had the last time.

use std::time::Duration;

use super::speed::Speed;
use crate::engine::stage::{Measurement, Verdict};

/// The first interval. Whatever takes less than this never meets tiles.
const FIRST_REVIEW: Duration = Duration::from_millis(4);
/// Reviews cost nothing while memoizing pays, so then they are no further apart than this.
const LONGEST_IDLE_REVIEW: Duration = Duration::from_secs(1);
/// After tiles have lost a probe, the interval is this many times as long.
const BACKOFF: u32 = 8;
/// In pure chaos, seven in eight of the nodes computed are base cases with a new answer. Engineered
/// patterns have up to 0.57, while all their squares are new. Above this share, memoizing does not pay.
const CHAOTIC_SHARE: f64 = 0.65;
/// Where tiles have just proved faster, chaos has not ended until the share is below this. In a settling
/// soup HashLife is as fast from about 0.5, but then takes twice the memory.
const CALM_SHARE: f64 = 0.32;
/// Jumps of up to this many generations spend more on finding their way down a tree than on anything else.
const SHORT_JUMP: f64 = 64.0;
/// Tiles are loaded only when jumps have computed this many nodes for each, so that loading costs
/// little beside the time spent already.
const NODES_PER_TILE: u64 = 2;
/// A jump that has done this share of its work is left to finish.
const WELL_UNDER_WAY: f64 = 0.25;
/// A jump understates its progress, so tiles must be this many times as fast.
const MARGIN: f64 = 1.25;
/// In intervals: the length of a probe, and the time for which tiles then run.
const PROBE_LENGTH: f64 = 1.0 / 8.0;
const TIME_ON_TILES: f64 = 16.0;
/// They run only for the shorter time if they would take longer than the hopeless one to end the run.
const SHORTER_TIME_ON_TILES: f64 = 3.0;
const HOPELESS_TIME: f64 = 256.0;

#[derive(Clone, Copy)]
enum Phase {
    Jumps,
    /// Tiles are to be loaded.
    ProbeDue,
    /// Each has the speed of tiles since their first lap, which is cold.
    Probe(Speed),
    Tiles(Speed),
}

/// The work of jumps since the last review.
#[derive(Default)]
struct Unreviewed {
    elapsed: Duration,
    computed: u64,
    new_leaves: u64,
}

pub(super) struct TilesProbe {
    phase: Phase,
    /// The time between reviews.
    interval: Duration,
    /// The share of new leaves above which tiles are probed.
    threshold: f64,
    /// The recent speed of jumps, and the nodes that they have computed since tiles last ran.
    speed: Speed,
    computed: u64,
    unreviewed: Unreviewed,
    /// As much of the present jump as has been counted.
    counted: Measurement,
}

impl TilesProbe {
    pub fn new() -> Self {
        Self {
            phase: Phase::Jumps,
            interval: FIRST_REVIEW,
            threshold: CHAOTIC_SHARE,
            speed: Speed::default(),
            computed: 0,
            unreviewed: Unreviewed::default(),
            counted: Measurement::default(),
        }
    }

    /// If tiles are to make the next stage, the most that may be loaded for it.
    pub fn most_tiles(&self) -> Option<usize> {
        (!matches!(self.phase, Phase::Jumps)).then_some((self.computed / NODES_PER_TILE) as usize)
    }

    /// Tells whether a jump of some generations should go on.
    pub fn review_jump(&mut self, measured: Measurement, generations: f64) -> bool {
        self.count(measured, generations);
        if measured.done < WELL_UNDER_WAY {
            self.review(false);
        }
        self.most_tiles().is_none()
    }

    /// A jump that was not finished has made no `generations`.
    pub fn finish_jump(&mut self, measured: Measurement, generations: Option<f64>) {
        self.count(measured, generations.unwrap_or(0.0));
        self.counted = Measurement::default();
        if let Some(generations) = generations {
            self.review(generations <= SHORT_JUMP);
        }
    }

    fn count(&mut self, measured: Measurement, generations: f64) {
        let before = std::mem::replace(&mut self.counted, measured);
        self.speed.blend(Speed::between(before, measured, generations), self.interval);
        self.computed += measured.work.computed - before.work.computed;
        self.unreviewed.elapsed += measured.elapsed - before.elapsed;
        self.unreviewed.computed += measured.work.computed - before.work.computed;
        self.unreviewed.new_leaves += measured.work.new_leaves - before.work.new_leaves;
    }

    fn review(&mut self, jumps_are_short: bool) {
        if self.most_tiles().is_some() || self.unreviewed.elapsed < self.interval {
            return;
        }
        let Unreviewed { computed, new_leaves, .. } = std::mem::take(&mut self.unreviewed);
        if jumps_are_short || new_leaves as f64 > self.threshold * computed as f64 {
            self.phase = Phase::ProbeDue;
        } else {
            self.threshold = CHAOTIC_SHARE;
            self.interval = (2 * self.interval).min(LONGEST_IDLE_REVIEW.max(self.interval));
        }
    }

    /// Tiles could not take the stage: there would be too many, or those loaded hold another state.
    pub fn declined(&mut self) {
        self.return_to_jumps(self.threshold, self.interval * 3 / 2);
    }

    fn return_to_jumps(&mut self, threshold: f64, interval: Duration) {
        (self.phase, self.threshold, self.interval) = (Phase::Jumps, threshold, interval);
        self.unreviewed = Unreviewed::default();
    }

    /// Hears of some more generations on tiles, which have `remaining` to go.
    pub fn review_tiles(&mut self, lap: Speed, remaining: f64) -> Verdict {
        let interval = self.interval.as_secs_f64();
        self.computed = 0;
        self.phase = match self.phase {
            Phase::Jumps => return Verdict::EndSoon,
            Phase::ProbeDue => Phase::Probe(Speed::default()),
            Phase::Probe(speed) if (speed + lap).seconds < interval * PROBE_LENGTH => Phase::Probe(speed + lap),
            Phase::Probe(speed) if MARGIN * (speed + lap).seconds_for(1.0) > self.speed.seconds_for(1.0) => {
                self.return_to_jumps(CHAOTIC_SHARE, BACKOFF * self.interval);
                return Verdict::Abandon;
            }
            Phase::Probe(speed) | Phase::Tiles(speed) => Phase::Tiles(speed + lap),
        };
        let Phase::Tiles(speed) = self.phase else { return Verdict::GoOn };
        let to_go = speed.seconds_for(remaining);
        let length = if to_go > interval * HOPELESS_TIME { SHORTER_TIME_ON_TILES } else { TIME_ON_TILES };
        // Jumps would start cold, and could not make that up in the time that is left.
        let is_nearly_done = remaining > 0.0 && to_go < interval * TIME_ON_TILES;
        if speed.seconds < interval * length || is_nearly_done {
            return Verdict::GoOn;
        }
        self.speed = Speed::default();
        self.return_to_jumps(CALM_SHARE, self.interval * 3 / 2);
        Verdict::EndSoon
    }
}

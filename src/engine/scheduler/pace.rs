//! Divides a long run into stages, so that stopping it does not lose it all.
//!
//! One jump is the cheapest way to any generation, so that is tried first. If it looks set to last
//! long, it is abandoned for stages that grow while they are quick. Little is lost by that, since
//! the stages find the RESULTs that the jump left. Results never depend on the stages.

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use crate::base::control::Control;

/// No jump is judged before it has had this long.
const GRACE: Duration = Duration::from_millis(200);
const SHORTEST_TARGET: Duration = Duration::from_secs(1);
const LONGEST_TARGET: Duration = Duration::from_secs(30);
/// A shorter stage than 2^this costs nearly as much, so only a lack of memory calls for one.
const MIN_LOG2: u64 = 4;
/// The longest first stage.
const FIRST_LOG2: u64 = 8;
/// Stages that must fit in memory before a longer one is tried again.
const PROBATION: u32 = 16;
/// An abandoned stage is followed by one at least 2^this times shorter.
const RETREAT_LOG2: u64 = 2;
/// Stages grow at most 2^this times at once.
const LONGEST_LEAP_LOG2: u64 = 4;
/// A stage that was sized by experience may take this many times as long as it should.
const TOLERANCE: u32 = 4;
/// Past 2 to this power generations, a stage's cost follows its number of bits, so that is what grows and shrinks.
pub(crate) const DEEP_LOG2: u64 = 128;
/// A run is given up once it has grown into its memory limit this many times at such lengths. Its tree is then too
/// deep to fit, and shorter stages would never end.
const MOST_DEEP_SHORTAGES: u32 = 3;

#[derive(Clone, Copy)]
enum Stride {
    /// The run is still being tried as one jump.
    Whole,
    /// That has been given up, for stages of 2 to this power.
    Stages { log2: u64 },
}

pub(crate) struct Pace {
    started: Instant,
    stride: Stride,
    /// An abandoned stage got about 2 to this power generations on.
    explored: u64,
    last_stage: Duration,
    /// Stages to go before growth resumes.
    probation: u32,
    /// The time that the next stage has had already, before it was interrupted.
    carried: Duration,
    /// Whether the last stage was a deep one that finished, and how often the next has then been short of memory.
    follows_deep_stage: bool,
    deep_shortages: u32,
}

/// Judges one stage as it runs.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    started: Instant,
    allowed: Duration,
}

impl Patience {
    pub fn lasts(&self, done: f64) -> bool {
        let elapsed = self.started.elapsed();
        // A cold start overstates the time to come.
        let leeway = if elapsed < 3 * GRACE { 5.0 } else { 1.0 };
        elapsed < GRACE
            || self.allowed == Duration::MAX
            || elapsed.as_secs_f64() <= self.allowed.as_secs_f64() * done * leeway
    }
}

impl Pace {
    pub fn new() -> Self {
        Self {
            started: Instant::now(),
            stride: Stride::Whole,
            explored: 0,
            last_stage: Duration::ZERO,
            probation: 0,
            carried: Duration::ZERO,
            follows_deep_stage: false,
            deep_shortages: 0,
        }
    }

    pub fn next_stage(&self, done: &BigUint, remaining: &BigUint) -> BigUint {
        // An abandoned jump's RESULTs start at multiples of their length, and so must a stage that is to find them.
        let aligned = done.trailing_zeros().filter(|_| done.bits() <= self.explored.min(64));
        let Stride::Stages { log2 } = self.stride else { return remaining.clone() };
        let log2 = aligned.map_or(log2, |aligned| aligned.min(log2));
        if log2 < remaining.bits() { BigUint::from(1u8) << log2 } else { remaining.clone() }
    }

    /// Whether the run has shown that it will last some seconds.
    pub fn is_long(&self) -> bool {
        matches!(self.stride, Stride::Stages { .. })
    }

    /// How long a stage should last: a stop then loses a modest share of the run.
    pub fn target(&self) -> Duration {
        (self.started.elapsed() / 4).clamp(SHORTEST_TARGET, LONGEST_TARGET)
    }

    pub fn begin(&self, stage: &BigUint, control: &Control) -> Patience {
        let started = Instant::now() - self.carried;
        let allowed = match self.stride {
            _ if stage.bits() <= MIN_LOG2 + 1 => Duration::MAX,
            Stride::Whole => (3 * SHORTEST_TARGET).min(control.time_left().unwrap_or(Duration::MAX)),
            Stride::Stages { .. } => {
                return Patience {
                    started: started + TOLERANCE * self.target().max(self.last_stage),
                    allowed: TOLERANCE * self.target(),
                };
            }
        };
        Patience { started, allowed }
    }

    /// The stage is to be taken up again, unless another has [moved](Self::moved_on) the run on.
    pub fn interrupted(&mut self, took: Duration) {
        self.carried += took;
    }

    pub fn moved_on(&mut self) {
        self.carried = Duration::ZERO;
    }

    pub fn finished(&mut self, took: Duration) {
        let (took, target) = (took + std::mem::take(&mut self.carried), self.target());
        let previous = std::mem::replace(&mut self.last_stage, took);
        self.probation = self.probation.saturating_sub(1);
        self.follows_deep_stage = matches!(self.stride, Stride::Stages { log2 } if log2 >= DEEP_LOG2);
        let (Stride::Stages { log2 }, 0) = (&mut self.stride, self.probation) else { return };
        let (is_trivial, is_speeding_up) = (took < target / 1000, took < previous.mul_f64(0.75));
        if *log2 >= DEEP_LOG2 {
            *log2 += *log2 / 4;
        } else if took < target {
            // Past what an abandoned jump left behind, a stage may cost far more than the last.
            let is_on_known_ground = *log2 + LONGEST_LEAP_LOG2 <= self.explored;
            let longest_leap = if is_on_known_ground { LONGEST_LEAP_LOG2 } else { 1 + u64::from(is_trivial) };
            let doublings_to_spare = (target.as_secs_f64() / took.as_secs_f64()).log2() as u64;
            *log2 += (doublings_to_spare / 2).clamp(1, longest_leap);
        } else if is_speeding_up || *log2 < MIN_LOG2 {
            *log2 += 1;
        }
    }

    /// What was `done` of a stage is only an estimate, so the first stages after it are short.
    pub fn abandoned(&mut self, stage: &BigUint, done: f64) {
        self.moved_on();
        self.explored = ((crate::base::num::log2(stage) + done.log2().min(-1.0)) as u64).max(MIN_LOG2);
        let longest = match self.stride {
            Stride::Whole => FIRST_LOG2,
            Stride::Stages { log2 } if log2 >= DEEP_LOG2 => log2 - log2 / 8,
            Stride::Stages { log2 } => log2.saturating_sub(RETREAT_LOG2).max(MIN_LOG2),
        };
        self.stride = Stride::Stages { log2: longest.min(self.explored) };
    }

    /// Halves the stage or more, unless it is a single generation already or shorter stages are hopeless.
    pub fn crowded(&mut self, stage: &BigUint) -> Option<()> {
        self.moved_on();
        self.deep_shortages += u32::from(std::mem::take(&mut self.follows_deep_stage));
        let log2 = stage.bits().checked_sub(2).filter(|_| self.deep_shortages < MOST_DEEP_SHORTAGES)?;
        let is_second_in_a_row = self.probation == PROBATION;
        self.stride = Stride::Stages { log2: if is_second_in_a_row { log2 / 2 } else { log2 } };
        self.probation = PROBATION;
        Some(())
    }
}

//! Divides a long run into stages, so that stopping it does not lose it all.
//!
//! One jump is the cheapest way to any generation, so that is tried first. If it looks set to last
//! long, it is abandoned for stages that grow while they are quick. Little is lost by that, since
//! the stages find the RESULTs that the jump left.

use std::time::Duration;

use num_bigint::BigUint;

use crate::base::log2;
use crate::engine::stage::{DEEP_LOG2, Measurement};

/// No jump is abandoned before it has had this long.
const GRACE: Duration = Duration::from_millis(200);
const SHORTEST_TARGET: Duration = Duration::from_secs(1);
const LONGEST_TARGET: Duration = Duration::from_secs(30);
/// A stage of under 2^this generations costs nearly as much as a longer one, so only a lack of memory calls for one.
const MIN_LOG2: u64 = 4;
/// The first stage has at most 2^this generations.
const FIRST_LOG2: u64 = 8;
/// After a lack of memory, this many stages must fit before a longer one is tried.
const STAGES_BEFORE_GROWTH: u32 = 16;
/// An abandoned stage is followed by one at least 2^this times shorter.
const RETREAT_LOG2: u64 = 2;
/// Stages grow at most 2^this times at once.
const LONGEST_LEAP_LOG2: u64 = 4;
/// A stage that was sized by experience may take this many times as long as it should.
const TOLERANCE: u32 = 4;
/// A run is given up once deep stages have grown into its memory limit this many times. Its tree is then too
/// deep to fit, and shorter stages would never end.
const MOST_DEEP_SHORTAGES: u32 = 3;

#[derive(Default)]
pub(super) struct StageLength {
    /// The time of all the run's stages.
    pub spent: Duration,
    /// Stages have 2^this generations. There is none while the run is being tried as one jump.
    log2: Option<u64>,
    /// An abandoned stage got about 2^this generations on.
    explored: u64,
    last_stage: Duration,
    stages_before_growth: u32,
    /// The time that the next stage has had already, before probes of flat methods interrupted it.
    carried: Duration,
    /// Whether the last stage was a deep one that finished, and how often the next has then been short of memory.
    follows_deep_stage: bool,
    deep_shortages: u32,
}

/// The time that one jump may look set to take.
pub(in crate::engine) struct TimeLimit {
    carried: Duration,
    /// It is not judged on this much of its time.
    free: Duration,
    allowed: Duration,
}

impl TimeLimit {
    pub fn allows(&self, measured: Measurement) -> bool {
        let elapsed = (self.carried + measured.elapsed).saturating_sub(self.free);
        // A cold start overstates the time to come.
        let leeway = if elapsed < 3 * GRACE { 5.0 } else { 1.0 };
        elapsed < GRACE
            || self.allowed == Duration::MAX
            || elapsed.as_secs_f64() <= self.allowed.as_secs_f64() * measured.done * leeway
    }
}

impl StageLength {
    pub fn next(&self, done: &BigUint, remaining: &BigUint) -> BigUint {
        // An abandoned jump's RESULTs start at multiples of their length, and so must a stage that is to find them.
        let aligned = done.trailing_zeros().filter(|_| done.bits() <= self.explored.min(64));
        let log2 = self.log2.map(|log2| aligned.map_or(log2, |aligned| aligned.min(log2)));
        log2.filter(|&log2| log2 < remaining.bits())
            .map_or_else(|| remaining.clone(), |log2| BigUint::from(1u8) << log2)
    }

    /// Whether the run has shown that it will last some seconds.
    pub fn is_divided(&self) -> bool {
        self.log2.is_some()
    }

    /// How long a stage should last: a stop then loses a modest share of the run.
    pub fn target(&self) -> Duration {
        (self.spent / 4).clamp(SHORTEST_TARGET, LONGEST_TARGET)
    }

    pub fn limit(&self, stage: &BigUint, time_left: Option<Duration>) -> TimeLimit {
        let (free, allowed) = match self.log2 {
            _ if stage.bits() <= MIN_LOG2 + 1 => (Duration::ZERO, Duration::MAX),
            None => (Duration::ZERO, (3 * SHORTEST_TARGET).min(time_left.unwrap_or(Duration::MAX))),
            Some(_) => (TOLERANCE * self.target().max(self.last_stage), TOLERANCE * self.target()),
        };
        TimeLimit { carried: self.carried, free, allowed }
    }

    /// The same stage will be taken up again, unless a flat method moves the run on.
    pub fn interrupted(&mut self, took: Duration) {
        self.carried += took;
    }

    pub fn forget_interruptions(&mut self) {
        self.carried = Duration::ZERO;
    }

    pub fn finished(&mut self, took: Duration) {
        let (took, target) = (took + std::mem::take(&mut self.carried), self.target());
        let previous = std::mem::replace(&mut self.last_stage, took);
        self.stages_before_growth = self.stages_before_growth.saturating_sub(1);
        self.follows_deep_stage = self.log2 >= Some(DEEP_LOG2);
        let (Some(log2), 0) = (&mut self.log2, self.stages_before_growth) else { return };
        let (is_trivial, is_speeding_up) = (took < target / 1000, took < previous.mul_f64(0.75));
        if *log2 >= DEEP_LOG2 {
            *log2 += *log2 / 4;
        } else if took < target {
            // Past the RESULTs that an abandoned jump left, a stage may cost far more than the last.
            let is_explored = *log2 + LONGEST_LEAP_LOG2 <= self.explored;
            let longest_leap = if is_explored { LONGEST_LEAP_LOG2 } else { 1 + u64::from(is_trivial) };
            let doublings_to_spare = (target.as_secs_f64() / took.as_secs_f64()).log2() as u64;
            *log2 += (doublings_to_spare / 2).clamp(1, longest_leap);
        } else if is_speeding_up || *log2 < MIN_LOG2 {
            *log2 += 1;
        }
    }

    /// What was `done` of a stage is only an estimate, so the first stages after it are short.
    pub fn abandoned(&mut self, stage: &BigUint, done: f64) {
        self.forget_interruptions();
        self.explored = ((log2(stage) + done.log2().min(-1.0)) as u64).max(MIN_LOG2);
        let longest = match self.log2 {
            None => FIRST_LOG2,
            Some(log2 @ DEEP_LOG2..) => log2 - log2 / 8,
            Some(log2) => log2.saturating_sub(RETREAT_LOG2).max(MIN_LOG2),
        };
        self.log2 = Some(longest.min(self.explored));
    }

    /// Halves the stage or more, unless it is a single generation already or shorter stages are hopeless.
    pub fn lacked_room(&mut self, stage: &BigUint) -> Option<()> {
        self.forget_interruptions();
        self.deep_shortages += u32::from(std::mem::take(&mut self.follows_deep_stage));
        let log2 = stage.bits().checked_sub(2).filter(|_| self.deep_shortages < MOST_DEEP_SHORTAGES)?;
        let is_second_in_a_row = self.stages_before_growth == STAGES_BEFORE_GROWTH;
        self.log2 = Some(if is_second_in_a_row { log2 / 2 } else { log2 });
        self.stages_before_growth = STAGES_BEFORE_GROWTH;
        Some(())
    }
}

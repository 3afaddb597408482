//! Chooses between jumps and the flat methods.
//!
//! Jumps go first, and are reviewed at intervals that double. Flat methods then have a probe each, unless they could not
//! end the run soon, and the fastest has a turn if it beats the jumps. It cannot tell when a pattern has begun to repeat
//! itself, so it hands back after a while, and jumps then get longer than they had the last time.

use std::time::Duration;

use super::jump_log::JumpLog;
use super::speed::Speed;
use crate::engine::flat::blocks::CYCLE;
use crate::engine::stage::{Measurement, MethodKind, Verdict};

/// The first interval. Whatever takes less than this never meets a flat method.
const FIRST_REVIEW: Duration = Duration::from_millis(4);
/// Reviews that lead to no probe are no further apart than this. After it, a flat method need only be faster.
const LONG: Duration = Duration::from_secs(1);
/// In pure chaos, seven in eight of the nodes computed are base cases with a new answer. Engineered
/// patterns have up to 0.57, while all their squares are new. Above this share, memoizing does not pay.
const CHAOTIC_SHARE: f64 = 0.65;
/// Where a flat method has just proved faster, chaos has not ended until the share is below this. In a settling
/// soup HashLife is as fast from about 0.5, but then takes twice the memory.
const SETTLED_SHARE: f64 = 0.32;
/// Below this share nearly every square has been seen before, so the pattern is likely to repeat itself.
const CALM_SHARE: f64 = 0.2;
/// Jumps of up to this many generations spend more on finding their way down a tree than on anything else.
const SHORT_JUMP: f64 = 64.0;
/// A jump that has done this share of its work is left to finish.
const WELL_UNDER_WAY: f64 = 0.4;
/// A jump understates its progress, so a flat method must be this many times as fast.
const MARGIN: f64 = 1.25;
/// No flat method is faster.
const TOP_SPEED: Speed = Speed { generations: 3e7, seconds: 1.0 };
/// No flat method could go on to any purpose from a longer head start.
const LONGEST_HEAD_START: f64 = 1e10;
/// A probe should have this many laps.
const FEWEST_LAPS: u32 = 4;

// The times below are in intervals.
/// A probe ends after the first once it has had those laps, and after the second in any case.
const PROBE_LENGTH: f64 = 1.0 / 12.0;
const LONGEST_PROBE: f64 = 1.0 / 2.0;
/// The most that loading a board for a probe may take.
const LOADING: f64 = 1.0 / 8.0;
/// The most that a flat method may look set to need, however fast it is.
const LARGEST_STAKE: f64 = 24.0;
/// In chaos a turn is this long, and otherwise twice the stake.
const TURN_IN_CHAOS: f64 = 16.0;
/// A flat method has only the shortest turn if it would take longer than the hopeless time to end the run.
const SHORTEST_TURN: f64 = 3.0;
const HOPELESS: f64 = 256.0;

/// About the seconds that it takes to load a tile, and to step it until most of its cells sleep.
fn loading_time(method: MethodKind) -> f64 {
    match method {
        MethodKind::Changes => 20e-6,
        MethodKind::Blocks | MethodKind::Sums => 2e-6,
        _ => 0.7e-6,
    }
}

/// A probe's laps after the first, which loads the board. Cold caches, new threads and other programs can only slow a
/// lap, so the best says most.
#[derive(Clone, Copy, Default)]
struct Laps {
    seconds: f64,
    count: u32,
    best: Speed,
}

#[derive(Clone, Copy)]
enum Phase {
    Jumps,
    Probe(MethodKind, Option<Laps>),
    Turn { method: MethodKind, seconds: f64, speed: Speed },
}

pub(super) struct FlatProbe {
    /// Those that suit the rule, with tiles last.
    methods: Vec<MethodKind>,
    /// Those whose probes are still to come, from the last.
    unprobed: Vec<MethodKind>,
    phase: Phase,
    /// The time between reviews.
    interval: Duration,
    /// Unless there is chaos, there is no probe before the interval is this long.
    first_probe: Duration,
    jumps: JumpLog,
    /// Whether the last review found that memoizing does not pay, and whether it found few new leaves.
    is_chaos: bool,
    is_calm: bool,
    /// The fastest in the latest probes, and whether it has just had a turn.
    fastest: Option<(MethodKind, Speed)>,
    had_turn: bool,
}

impl FlatProbe {
    /// The faster HashLife's base case is than a lookup, the less a board can gain on it, and the later that is probed.
    pub fn new(methods: Vec<MethodKind>, kernel_speed: f64) -> Self {
        Self {
            first_probe: FIRST_REVIEW.mul_f64(kernel_speed * kernel_speed),
            is_calm: true,
            methods,
            unprobed: Vec::new(),
            phase: Phase::Jumps,
            interval: FIRST_REVIEW,
            jumps: JumpLog::default(),
            is_chaos: false,
            fastest: None,
            had_turn: false,
        }
    }

    /// The method of the next stage, if that is flat.
    pub fn method(&self) -> Option<MethodKind> {
        match self.phase {
            Phase::Jumps => None,
            Phase::Probe(method, _) | Phase::Turn { method, .. } => Some(method),
        }
    }

    /// The most tiles that may be loaded for that method.
    pub fn most_tiles(&self, method: MethodKind) -> usize {
        let is_likely = matches!(self.phase, Phase::Turn { .. }) || (self.is_chaos && self.unprobed.is_empty());
        (self.intervals(if is_likely { 1.0 } else { LOADING }) / loading_time(method)) as usize
    }

    /// Whether a turn that was won on an earlier run is of no use to one with so many generations to go.
    pub fn is_out_of_reach(&self, remaining: f64) -> bool {
        matches!(self.phase, Phase::Turn { speed, .. } if !self.is_within_reach(speed.doubled(), remaining))
    }

    fn intervals(&self, count: f64) -> f64 {
        count * self.interval.as_secs_f64()
    }

    /// The seconds that are worth staking on a flat method of some speed, while jumps may be about to get far quicker. A
    /// small advantage is often gone once they have warmed up, and costs little to wait on. The cube did best on Golly's patterns.
    fn stake(&self, speed: Speed) -> f64 {
        let trust = if self.is_calm { 1.0 / 3.0 } else { 1.0 };
        self.intervals((trust * self.jumps.advantage_of(speed).powi(3)).min(LARGEST_STAKE))
    }

    /// Whether a flat method of some speed should be given a run with this many generations to go.
    fn is_within_reach(&self, speed: Speed, remaining: f64) -> bool {
        speed.times(self.jumps.speed) > MARGIN
            && (self.is_chaos || self.interval >= LONG || speed.seconds_for(remaining) <= self.stake(speed))
    }

    /// The generations that a jump which was given up for a probe has surely made, as a power of two.
    pub fn head_start(&self, measured: Measurement, generations: f64) -> u64 {
        let made = Some(measured.done * generations).filter(|made| (CYCLE as f64..LONGEST_HEAD_START).contains(made));
        made.map_or(0, |made| 1 << (made as u64).ilog2())
    }

    /// Tells whether a jump of some generations should go on. The run has `remaining` from its start.
    pub fn review_jump(&mut self, measured: Measurement, generations: f64, remaining: f64) -> bool {
        if self.method().is_some() {
            return true;
        }
        self.jumps.count(measured, generations, self.interval);
        if measured.done < WELL_UNDER_WAY {
            self.review(false, remaining);
        }
        self.method().is_none()
    }

    /// A jump that was not finished has made no `generations`. If it ends a run, the next may well be like that.
    pub fn finish_jump(&mut self, measured: Measurement, generations: Option<f64>, remaining: f64) {
        if let Some(generations) = generations.filter(|_| self.method().is_none()) {
            self.jumps.count(measured, generations, self.interval);
            self.review(generations <= SHORT_JUMP, remaining);
        }
        self.jumps.end_jump();
    }

    fn review(&mut self, jumps_are_short: bool, remaining: f64) {
        if self.jumps.elapsed < self.interval || self.methods.is_empty() {
            return;
        }
        let had_turn = std::mem::take(&mut self.had_turn);
        let threshold = if had_turn && self.is_chaos { SETTLED_SHARE } else { CHAOTIC_SHARE };
        // A review can come late, and a turn should be long beside the time that jumps really take.
        self.interval = self.interval.max(self.jumps.elapsed.min(LONG));
        let (rules_out_blocks, share) = (self.jumps.rules_out_blocks(), self.jumps.review());
        self.is_chaos = share > threshold || jumps_are_short;
        self.is_calm = share <= CALM_SHARE && !self.is_chaos;
        // The older a probe, the less it says.
        self.fastest = self.fastest.map(|(method, speed)| (method, speed.doubled()));
        let expected = self.fastest.filter(|_| !self.is_chaos).map_or(TOP_SPEED, |(_, speed)| speed);
        let is_early = !self.is_chaos && !had_turn && self.interval < self.first_probe;
        if is_early || !self.is_within_reach(expected, remaining) {
            self.interval = (2 * self.interval).min(LONG.max(self.interval));
            return;
        }
        // Tiles are for chaos. The last to win goes last, so that it need not be loaded twice.
        let winner = self.fastest.take().map(|(method, _)| method);
        self.unprobed = self.methods[..if self.is_calm && !had_turn { 1 } else { self.methods.len() }].to_vec();
        self.unprobed.retain(|&method| method != MethodKind::Blocks || !rules_out_blocks);
        self.unprobed.reverse();
        self.unprobed.sort_by_key(|&method| Some(method) != winner);
        self.after_probe(remaining);
    }

    /// The method cannot take its stage: it would have too many tiles, or too much to do in them.
    pub fn decline(&mut self, remaining: f64) {
        match self.phase {
            Phase::Probe(..) => self.after_probe(remaining),
            _ => self.return_to_jumps(1.5),
        }
    }

    /// Goes on to the next probe, or after the last to whatever is fastest.
    fn after_probe(&mut self, remaining: f64) {
        match (self.unprobed.pop(), self.fastest) {
            (Some(method), _) => self.phase = Phase::Probe(method, None),
            (_, Some((method, speed))) if self.is_within_reach(speed, remaining) => {
                self.phase = Phase::Turn { method, seconds: 0.0, speed };
            }
            (_, Some((_, speed))) if speed.times(self.jumps.speed) <= MARGIN => self.return_to_jumps(4.0),
            _ => self.return_to_jumps(2.0),
        }
    }

    /// Gives them an interval that is some times as long as the last: the more, the less likely another probe is to pay.
    fn return_to_jumps(&mut self, factor: f64) {
        (self.phase, self.interval) = (Phase::Jumps, self.interval.mul_f64(factor));
    }

    /// Tells whether a flat stage that has spent this long on its head start should go on.
    pub fn review_head_start(&mut self, elapsed: Duration) -> Verdict {
        if elapsed.as_secs_f64() <= self.intervals(2.0 * LOADING) || matches!(self.phase, Phase::Turn { .. }) {
            return Verdict::GoOn;
        }
        // In chaos the RESULTs may have been shed, and the probe is made again with no head start.
        if !self.is_chaos {
            self.return_to_jumps(2.0);
        }
        Verdict::Abandon
    }

    /// Hears of some more generations on a board, which has `remaining` to go.
    pub fn review_lap(&mut self, lap: Speed, remaining: f64) -> Verdict {
        match &mut self.phase {
            Phase::Jumps => Verdict::EndSoon,
            Phase::Probe(_, laps @ None) => {
                *laps = Some(Laps::default());
                Verdict::GoOn
            }
            Phase::Probe(method, Some(laps)) => {
                let best = if laps.best.times(lap) > 1.0 { laps.best } else { lap };
                *laps = Laps { seconds: laps.seconds + lap.seconds, count: laps.count + 1, best };
                let (method, laps) = (*method, *laps);
                self.review_probe(method, laps, remaining)
            }
            Phase::Turn { method, seconds, speed } => {
                speed.blend(lap, self.interval);
                *seconds += lap.seconds;
                let (fastest, seconds) = ((*method, *speed), *seconds);
                self.review_turn(fastest, seconds, remaining)
            }
        }
    }

    fn review_probe(&mut self, method: MethodKind, laps: Laps, remaining: f64) -> Verdict {
        let is_hopeless = laps.count >= 2 && !self.is_within_reach(laps.best.doubled(), remaining);
        let length = if laps.count < FEWEST_LAPS { LONGEST_PROBE } else { PROBE_LENGTH };
        if laps.seconds < self.intervals(length) && !is_hopeless {
            return Verdict::GoOn;
        }
        if self.fastest.is_none_or(|(_, fastest)| laps.best.times(fastest) > 1.0) {
            self.fastest = Some((method, laps.best));
        }
        self.after_probe(remaining);
        if self.method() == Some(method) { Verdict::GoOn } else { Verdict::Abandon }
    }

    fn review_turn(&mut self, (method, speed): (MethodKind, Speed), seconds: f64, remaining: f64) -> Verdict {
        let to_go = speed.seconds_for(remaining);
        let turn = match () {
            () if to_go > self.intervals(HOPELESS) => self.intervals(SHORTEST_TURN),
            () if self.is_chaos => self.intervals(TURN_IN_CHAOS),
            () => (2.0 * self.stake(speed)).max(self.intervals(SHORTEST_TURN)),
        };
        // Jumps would start cold, and could not make that up in the time that is left.
        if seconds < turn || (remaining > 0.0 && to_go < turn) {
            return Verdict::GoOn;
        }
        (self.jumps, self.fastest, self.had_turn) = (JumpLog::default(), Some((method, speed)), true);
        self.return_to_jumps(if self.is_chaos { 1.5 } else { 3.0 });
        Verdict::EndSoon
    }
}

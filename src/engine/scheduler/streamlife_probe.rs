//! Chooses between HashLife and StreamLife for each jump.
//!
//! One of the two is in use. Each time that the time spent has grown fourfold, the other has a probe. That
//! is abandoned early unless it shows promise, so a method that is of no use costs a few hundredths of the
//! run. The probed method takes over as soon as one of its stages beats the recent speed of the one in use.

use std::ops::RangeInclusive;
use std::time::Duration;

use num_bigint::BigUint;

use super::speed::Speed;
use crate::engine::stage::MethodKind::{self, HashLife, StreamLife};
use crate::engine::stage::{Measurement, Setback, Tally, roughly};

/// No probe comes before this, unless the run has shown that it will be long.
const FIRST_PROBE: Duration = Duration::from_secs(1);
/// The factor by which the time spent grows between probes.
const PROBE_SPACING: u32 = 4;
/// A probe is first judged after the time spent so far over this, or after the shortest probe.
const FIRST_LOOK: u32 = 32;
const SHORTEST_PROBE: Duration = Duration::from_millis(20);
/// Probes of StreamLife that find streams may take this share of the whole run in all, since they have to warm up.
const WARM_UP: f64 = 1.0 / 32.0;
/// StreamLife takes more memory, and later stages tend to be quicker anyway, so it must be this many times as fast.
const MARGIN: f64 = 1.5;
/// It finds no crossing until it has split something into layers, which can take this many nodes.
const SPLITTING_WORK: u64 = 30_000;
/// It has found streams if it runs fewer than this many pairs together for each crossing.
const MINGLED_PER_CROSSING: u64 = 128;
/// The bits in the length of a stage on which it can gain. A shorter one is over before its squares
/// are split, and a longer one is mostly spent on squares too large to flow.
const USEFUL_BITS: RangeInclusive<u64> = 10..=48;

/// Whether some work of StreamLife has met streams that pass each other. `None` if it is too early to say.
fn found_streams(work: Tally) -> Option<bool> {
    let found = work.crossings * MINGLED_PER_CROSSING > work.mingled;
    (found || work.computed >= SPLITTING_WORK).then_some(found)
}

/// What a probe has had so far.
#[derive(Clone, Copy, Debug, Default)]
struct Probe {
    spent: Duration,
    stages: u32,
    work: Tally,
}

/// One jump's method, and how it is judged if it is part of a probe.
pub(in crate::engine) struct JumpCriteria {
    pub method: MethodKind,
    generations: f64,
    /// The parts of the probe that came before it.
    probe: Option<Probe>,
    first_look: Duration,
    /// The time after which a probe must show speed.
    warm_up: Duration,
    seconds_to_beat: f64,
    has_lost: bool,
}

impl JumpCriteria {
    pub fn is_promising(&mut self, Measurement { elapsed, done, mut work }: Measurement) -> bool {
        let Some(probe) = self.probe.filter(|probe| probe.spent + elapsed >= self.first_look) else { return true };
        work += probe.work;
        let judged = elapsed.saturating_sub(self.warm_up.saturating_sub(probe.spent).max(self.first_look));
        self.has_lost = judged.as_secs_f64() > self.seconds_to_beat * done
            || (self.method == StreamLife && found_streams(work) == Some(false));
        !self.has_lost
    }
}

pub(super) struct StreamLifeProbe {
    is_forced: bool,
    /// While it does, StreamLife is not probed against.
    expects_streams: bool,
    in_use: MethodKind,
    /// The recent speed of the method in use.
    speed: Speed,
    probe: Option<Probe>,
    /// The time of all jumps, and that time when the last probe ended.
    spent: Duration,
    last_probe: Duration,
    /// The time of the probes that lost.
    lost: Duration,
}

impl StreamLifeProbe {
    pub fn new(forced: Option<MethodKind>) -> Self {
        Self {
            is_forced: forced.is_some(),
            expects_streams: false,
            in_use: forced.unwrap_or(HashLife),
            speed: Speed::default(),
            probe: None,
            spent: Duration::ZERO,
            last_probe: Duration::ZERO,
            lost: Duration::ZERO,
        }
    }

    /// Whether StreamLife is in use or is being probed.
    pub fn is_in_use(&self) -> bool {
        self.in_use == StreamLife || self.probe.is_some()
    }

    pub fn expect_streams(&mut self, expects: bool) {
        if expects && !self.expects_streams && !self.is_forced {
            self.settle_on(StreamLife);
        }
        self.expects_streams = expects;
    }

    pub fn plan(&self, stage: &BigUint, remaining: &BigUint, run_is_long: bool) -> JumpCriteria {
        let is_due = self.spent >= PROBE_SPACING * self.last_probe && (run_is_long || self.spent >= FIRST_PROBE);
        let (method, probe) = if self.is_forced {
            (self.in_use, None)
        } else if !USEFUL_BITS.contains(&stage.bits()) {
            (HashLife, None)
        } else if (self.probe.is_some() || is_due) && !(self.expects_streams && self.in_use == StreamLife) {
            (if self.in_use == HashLife { StreamLife } else { HashLife }, Some(self.probe.unwrap_or_default()))
        } else {
            (self.in_use, None)
        };
        let generations = roughly(stage);
        let first_look = (self.spent / FIRST_LOOK).max(SHORTEST_PROBE);
        let mut warm_up = first_look;
        let mut seconds_to_beat = self.speed.seconds_for(generations);
        if method == StreamLife {
            let whole_run = self.spent.as_secs_f64() + self.speed.seconds_for(roughly(remaining));
            // The time to come is only a guess, so it cannot stretch a probe past the next one.
            let seconds = (WARM_UP * whole_run).min((PROBE_SPACING * self.spent).as_secs_f64());
            warm_up = Duration::from_secs_f64(seconds).saturating_sub(self.lost).max(first_look);
            seconds_to_beat /= MARGIN;
        }
        JumpCriteria { method, generations, probe, first_look, warm_up, seconds_to_beat, has_lost: false }
    }

    /// Learns from a jump. Tells whether that gave way to a change of method, and should be tried again as it is.
    pub fn finish(&mut self, criteria: &JumpCriteria, measured: Measurement, setback: Option<Setback>) -> bool {
        let (is_finished, lacked_room) = (setback.is_none(), setback == Some(Setback::TooLarge));
        let speed = Speed::between(Measurement::default(), measured, criteria.generations);
        self.spent += measured.elapsed;
        if criteria.method == self.in_use {
            self.speed.blend(speed, FIRST_PROBE.max(self.spent / 8));
        }
        let Some(mut probe) = criteria.probe else {
            // Stages that lack room are shortened until they go to HashLife, and then StreamLife's memory is needed.
            let must_go = match criteria.method {
                _ if self.is_forced => false,
                StreamLife => is_finished && found_streams(measured.work) == Some(false),
                _ => lacked_room && self.is_in_use(),
            };
            if must_go {
                self.settle_on(HashLife);
            }
            return must_go && !is_finished;
        };
        probe.spent += measured.elapsed;
        probe.stages += u32::from(is_finished);
        probe.work += measured.work;
        self.probe = Some(probe);
        let gave_way = criteria.has_lost || lacked_room;
        let is_apt = criteria.method == HashLife || found_streams(probe.work) == Some(true);
        if is_finished && is_apt && speed.seconds < criteria.seconds_to_beat {
            self.speed = speed;
            self.settle_on(criteria.method);
        } else if gave_way || (probe.stages >= 2 && probe.spent >= criteria.warm_up) {
            self.lost += probe.spent;
            self.settle_on(self.in_use);
        }
        gave_way
    }

    fn settle_on(&mut self, method: MethodKind) {
        (self.in_use, self.probe, self.last_probe) = (method, None, self.spent);
    }
}

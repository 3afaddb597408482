//! Chooses between plain steps and layers, by trying the other now and then. Results never depend on the choice.
//!
//! One method is the favourite. Each time that the time spent has grown fourfold, the other has a
//! trial. That is called off after a glimpse unless it shows promise, so a method that is of no use
//! costs a few hundredths of the run. A trial that goes on does real stages, and the challenger
//! becomes the favourite as soon as one of them beats the favourite's recent speed.

use std::ops::RangeInclusive;
use std::time::Duration;

use num_bigint::BigUint;

use crate::base::error::Stop;
use crate::engine::hashlife::jump::Setback;
use crate::engine::hashlife::worker::Tally;
use crate::engine::method::{Method, Speed, roughly};

/// No trial comes before this, unless the run has shown that it will be long.
const FIRST_TRIAL: Duration = Duration::from_secs(1);
/// The factor by which the time spent grows between trials.
const TRIAL_SPACING: u32 = 4;
/// A glimpse lasts this fraction of the time spent so far.
const GLIMPSE: u32 = 32;
const SHORTEST_GLIMPSE: Duration = Duration::from_millis(20);
/// Trials of layers that find streams may take this share of the whole run in all, since they have to warm up.
const WARM_UP: f64 = 1.0 / 32.0;
/// Layers take more memory, and later stages tend to be quicker anyway, so they must be this many times as fast.
const MARGIN: f64 = 1.5;
/// Layers find no crossing until they have split something, which can take this many nodes.
const SPLITTING_WORK: u64 = 30_000;
/// Layers have found streams if they have a crossing for every this many pairs that they run together.
const MINGLED_PER_CROSSING: u64 = 128;
/// The bits in the length of a stage on which layers can gain. A shorter one is over before its squares
/// are split, and a longer one is mostly spent on squares too large to flow.
const LAYERED_BITS: RangeInclusive<u64> = 10..=48;

/// The method that is tried against one.
fn rival(method: Method) -> Method {
    if method == Method::Plain { Method::Layers } else { Method::Plain }
}

/// Whether some work in layers has met streams that pass each other. `None` if it is too early to say.
fn found_streams(work: Tally) -> Option<bool> {
    let found = work.crossings * MINGLED_PER_CROSSING > work.mingled;
    (found || work.computed >= SPLITTING_WORK).then_some(found)
}

/// What the challenger has had so far.
#[derive(Clone, Copy, Debug, Default)]
struct Trial {
    spent: Duration,
    stages: u32,
    work: Tally,
}

/// One stage's method, and the terms on which it has it.
pub(crate) struct Turn {
    pub method: Method,
    generations: f64,
    /// If the stage is part of a trial, the parts before it.
    trial: Option<Trial>,
    glimpse: Duration,
    /// The time after which a trial must show speed.
    allowance: Duration,
    /// The seconds that the challenger has to beat.
    par: f64,
    /// The share of the stage that is done.
    done: f64,
    called_off: bool,
}

impl Turn {
    /// Whether the stage should go on, when a share of it is `done`.
    pub fn is_promising(&mut self, elapsed: Duration, done: f64, mut work: Tally) -> bool {
        self.done = done;
        let Some(trial) = self.trial.filter(|trial| trial.spent + elapsed >= self.glimpse) else { return true };
        work += trial.work;
        let judged = elapsed.saturating_sub(self.allowance.saturating_sub(trial.spent).max(self.glimpse));
        self.called_off = judged.as_secs_f64() > self.par * done
            || (self.method == Method::Layers && found_streams(work) == Some(false));
        !self.called_off
    }
}

pub(crate) struct Choice {
    is_forced: bool,
    /// While it does, layers have no rival.
    expects_streams: bool,
    favourite: Method,
    /// The favourite's.
    speed: Speed,
    trial: Option<Trial>,
    /// The time spent in all, and when the last trial ended.
    spent: Duration,
    last_trial: Duration,
    /// The time spent on trials that were lost.
    lost: Duration,
}

impl Choice {
    pub fn new(forced: Option<Method>) -> Self {
        Self {
            is_forced: forced.is_some(),
            expects_streams: false,
            favourite: forced.unwrap_or(Method::Plain),
            speed: Speed::default(),
            trial: None,
            spent: Duration::ZERO,
            last_trial: Duration::ZERO,
            lost: Duration::ZERO,
        }
    }

    /// Whether what layers have learned is worth its memory.
    pub fn has_use_for_layers(&self) -> bool {
        self.favourite == Method::Layers || self.trial.is_some()
    }

    /// Runs that are short, one after another, never give layers the time to warm up. So a caller that has seen
    /// streams may say so. Layers still go if they find none, or lack room.
    pub fn expect_streams(&mut self, expects: bool) {
        if expects && !self.expects_streams && !self.is_forced {
            self.settle_on(Method::Layers);
        }
        self.expects_streams = expects;
    }

    /// The terms of a stage, in a run that has `remaining` generations to go.
    pub fn begin(&self, stage: &BigUint, remaining: &BigUint, run_is_long: bool) -> Turn {
        let is_due = self.spent >= TRIAL_SPACING * self.last_trial && (run_is_long || self.spent >= FIRST_TRIAL);
        let (method, trial) = if self.is_forced {
            (self.favourite, None)
        } else if !LAYERED_BITS.contains(&stage.bits()) {
            (Method::Plain, None)
        } else if self.expects_streams && self.favourite == Method::Layers {
            (Method::Layers, None)
        } else if self.trial.is_some() || is_due {
            (rival(self.favourite), Some(self.trial.unwrap_or_default()))
        } else {
            (self.favourite, None)
        };
        let (generations, glimpse) = (roughly(stage), (self.spent / GLIMPSE).max(SHORTEST_GLIMPSE));
        let (mut allowance, mut par) = (glimpse, self.speed.seconds_for(generations));
        if method == Method::Layers {
            let whole_run = self.spent.as_secs_f64() + self.speed.seconds_for(roughly(remaining));
            // The time to come is only a guess, so it cannot stretch a trial past the next one.
            let warm_up = (WARM_UP * whole_run).min((TRIAL_SPACING * self.spent).as_secs_f64());
            (allowance, par) = (Duration::from_secs_f64(warm_up).saturating_sub(self.lost).max(glimpse), par / MARGIN);
        }
        Turn { method, generations, trial, glimpse, allowance, par, done: 0.0, called_off: false }
    }

    /// Learns from a stage. Tells whether it gave way to a change of method, and should be tried again as it is.
    pub fn end(&mut self, turn: &Turn, took: Duration, work: Tally, setback: Option<Setback>) -> bool {
        let finished = setback.is_none();
        let stage = Speed {
            generations: turn.generations * if finished { 1.0 } else { turn.done },
            seconds: took.as_secs_f64(),
        };
        self.spent += took;
        if turn.method == self.favourite {
            self.speed.blend(stage, FIRST_TRIAL.max(self.spent / 8));
        }
        if self.is_forced {
            return false;
        }
        let lacked_room = matches!(setback, Some(Setback::Crowded | Setback::Stop(Stop::Memory)));
        let Some(mut trial) = turn.trial else {
            // Stages that lack room are shortened until they are plain, and then the layers' memory is needed.
            let layers_must_go = match turn.method {
                Method::Layers => finished && found_streams(work) == Some(false),
                _ => lacked_room && self.has_use_for_layers(),
            };
            if layers_must_go {
                self.settle_on(Method::Plain);
            }
            return layers_must_go && !finished;
        };
        (trial.spent, trial.stages) = (trial.spent + took, trial.stages + u32::from(finished));
        trial.work += work;
        self.trial = Some(trial);
        let (gave_way, is_apt) =
            (turn.called_off || lacked_room, turn.method == Method::Plain || found_streams(trial.work) == Some(true));
        if finished && is_apt && stage.seconds < turn.par {
            self.speed = stage;
            self.settle_on(turn.method);
        } else if gave_way || (trial.stages >= 2 && trial.spent >= turn.allowance) {
            self.lost += trial.spent;
            self.settle_on(self.favourite);
        }
        gave_way
    }

    fn settle_on(&mut self, favourite: Method) {
        (self.favourite, self.trial, self.last_trial) = (favourite, None, self.spent);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STAGE: u32 = 1 << 16;
    const STREAMS: Tally = Tally { crossings: 1000, ..NO_STREAMS };
    const NO_STREAMS: Tally = Tally {
        lookups: 0,
        computed: SPLITTING_WORK,
        batches: 0,
        kernel_runs: 0,
        new_leaves: 0,
        mingled: 10_000,
        crossings: 0,
        flows: 0,
    };

    /// Runs stages on a pretended clock, given the milliseconds that each method takes for one.
    /// Returns each method's share of the time.
    fn simulate(choice: &mut Choice, stages: u32, milliseconds: [u64; 2], work: Tally) -> [f64; 2] {
        let mut spent = [Duration::ZERO; 2];
        for stage in 0..stages {
            loop {
                let mut turn = choice.begin(&STAGE.into(), &(STAGE * (stages - stage)).into(), false);
                let whole = Duration::from_millis(milliseconds[turn.method as usize]);
                let cut =
                    (1..1000).find(|&part| !turn.is_promising(whole * part / 1000, f64::from(part) / 1000.0, work));
                let took = whole * cut.unwrap_or(1000) / 1000;
                spent[turn.method as usize] += took;
                if !choice.end(&turn, took, work, cut.map(|_| Setback::Overdue)) {
                    break;
                }
            }
        }
        spent.map(|time| time.div_duration_f64(spent[0] + spent[1]))
    }

    #[test]
    fn a_short_run_never_tries_layers() {
        assert_eq!(simulate(&mut Choice::new(None), 10, [100, 1], STREAMS), [1.0, 0.0]);
    }

    #[test]
    fn a_slower_method_gets_a_small_share_of_the_time() {
        for (milliseconds, work, slower) in [
            ([500, 800], NO_STREAMS, Method::Layers),
            ([500, 5000], NO_STREAMS, Method::Layers),
            ([500, 2000], STREAMS, Method::Layers),
            ([1000, 100], STREAMS, Method::Plain),
        ] {
            let mut choice = Choice::new(None);
            let share = simulate(&mut choice, 1000, milliseconds, work)[slower as usize];
            assert_eq!(choice.favourite, rival(slower));
            assert!((0.001..0.07).contains(&share), "{milliseconds:?}: {share}");
        }
    }

    #[test]
    fn layers_that_find_streams_must_still_be_faster() {
        let mut choice = Choice::new(None);
        simulate(&mut choice, 1000, [500, 800], STREAMS);
        assert!(choice.favourite == Method::Plain && choice.spent < Duration::from_secs(550));
    }

    #[test]
    fn the_choice_follows_a_pattern_that_changes() {
        let mut choice = Choice::new(None);
        simulate(&mut choice, 10, [500, 800], NO_STREAMS);
        simulate(&mut choice, 40, [1000, 100], STREAMS);
        assert_eq!(choice.favourite, Method::Layers);
        simulate(&mut choice, 1, [500, 800], NO_STREAMS);
        assert!(!choice.has_use_for_layers());
    }

    #[test]
    fn streams_that_are_expected_need_no_trial_but_must_be_found() {
        let mut choice = Choice::new(None);
        choice.expect_streams(true);
        assert_eq!(simulate(&mut choice, 100, [1000, 100], STREAMS), [0.0, 1.0]);
        simulate(&mut choice, 1, [500, 800], NO_STREAMS);
        choice.expect_streams(true);
        assert!(!choice.has_use_for_layers());
    }

    #[test]
    fn layers_give_up_their_memory_before_a_run_fails() {
        let mut choice = Choice::new(None);
        simulate(&mut choice, 5, [1000, 100], STREAMS);
        let mut crowd = || {
            let turn = choice.begin(&1u8.into(), &STAGE.into(), true);
            choice.end(&turn, Duration::ZERO, STREAMS, Some(Setback::Crowded))
        };
        assert_eq!([crowd(), crowd()], [true, false]);
        assert!(!choice.has_use_for_layers());
    }
}

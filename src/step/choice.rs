//! Chooses each stage's method, by trying the other now and then. Results never depend on the choice.
//!
//! One method is the favourite. Each time that the time spent has grown fourfold, the other has a
//! trial. That is called off after a glimpse unless it shows promise, so a method that is of no use
//! costs a few hundredths of the run. A trial that goes on does real stages, and the challenger
//! becomes the favourite as soon as one of them beats the favourite's recent speed.

use std::ops::RangeInclusive;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::jump::Setback;
use super::worker::Tally;
use crate::error::Stop;

/// No trial comes before this, unless the run has shown that it will be long.
const FIRST_TRIAL: Duration = Duration::from_secs(1);
/// The factor by which the time spent grows between trials. It is squared at most for a far slower method.
const TRIAL_SPACING: f64 = 4.0;
/// A glimpse lasts this fraction of the time spent so far.
const GLIMPSE: u32 = 32;
const SHORTEST_GLIMPSE: Duration = Duration::from_millis(20);
/// A challenger loses once it has had two stages, the first being cold, and this many glimpses.
const GLIMPSES_TO_WIN: u32 = 8;
/// Layers find no crossing until they have split something, which can take this many nodes.
const SPLITTING_WORK: u64 = 30_000;
/// Layers have found streams if they have a crossing for every so many pairs that they run together.
const MINGLED_PER_CROSSING: u64 = 128;
/// The bits in the length of a stage on which layers can gain. A shorter one is over before its squares
/// are split, and a longer one is mostly spent on squares too large to flow.
const LAYERED_BITS: RangeInclusive<u64> = 10..=48;

/// A way to make a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// See [`recursion`](super::recursion).
    Plain,
    /// See [`layers`](super::layers).
    Layers,
}

impl Method {
    const ALL: [Self; 2] = [Self::Plain, Self::Layers];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Layers => "layers",
        }
    }

    pub(super) fn from_environment() -> Option<Self> {
        let wanted = std::env::var("HASHLIFE_METHOD").ok()?;
        Self::ALL.into_iter().find(|method| method.name() == wanted)
    }

    fn other(self) -> Self {
        if self == Self::Plain { Self::Layers } else { Self::Plain }
    }
}

/// Whether some work in layers has met streams that pass each other. `None` if it is too early to say.
fn found_streams(work: Tally) -> Option<bool> {
    let found = work.crossings * MINGLED_PER_CROSSING > work.mingled;
    (found || work.computed >= SPLITTING_WORK).then_some(found)
}

/// Generations over seconds, with older stages counting for less.
#[derive(Clone, Copy, Debug, Default)]
struct Speed {
    generations: f64,
    seconds: f64,
}

impl Speed {
    /// What came before fades by a factor of e in each `memory`.
    fn add(&mut self, stage: Self, memory: Duration) {
        let weight = (-stage.seconds / memory.as_secs_f64()).exp();
        self.generations = weight * self.generations + stage.generations;
        self.seconds = weight * self.seconds + stage.seconds;
    }

    /// Infinite until some generations have been done.
    fn seconds_for(self, generations: f64) -> f64 {
        if self.generations > 0.0 { generations * self.seconds / self.generations } else { f64::INFINITY }
    }
}

/// What the challenger has had so far.
#[derive(Clone, Copy, Debug, Default)]
struct Trial {
    spent: Duration,
    stages: u32,
    work: Tally,
}

/// One stage's method, and the terms on which it has it.
pub(super) struct Turn {
    pub method: Method,
    generations: f64,
    /// If the stage is part of a trial, the parts before it.
    trial: Option<Trial>,
    glimpse: Duration,
    /// The seconds that the favourite would take.
    par: f64,
    called_off: bool,
}

impl Turn {
    /// Whether the stage should go on, when a share of it is `done`.
    pub fn is_promising(&mut self, elapsed: Duration, done: f64, mut work: Tally) -> bool {
        let Some(trial) = self.trial.filter(|trial| trial.spent + elapsed >= self.glimpse) else { return true };
        work += trial.work;
        self.called_off = match self.method {
            // Layers start cold, and may take a while to repay that, so they are judged by what they find.
            Method::Layers => found_streams(work) == Some(false),
            Method::Plain => elapsed.saturating_sub(self.glimpse).as_secs_f64() > self.par * done,
        };
        !self.called_off
    }
}

/// What is known of one method.
#[derive(Clone, Copy, Debug, Default)]
struct Account {
    spent: Duration,
    has_finished_a_stage: bool,
    /// As the favourite, now or when it last was.
    speed: Speed,
}

pub(super) struct Choice {
    is_forced: bool,
    favourite: Method,
    trial: Option<Trial>,
    /// The time spent when the last trial ended.
    last_trial: Duration,
    accounts: [Account; Method::ALL.len()],
}

impl Choice {
    pub fn new(forced: Option<Method>) -> Self {
        Self {
            is_forced: forced.is_some(),
            favourite: forced.unwrap_or(Method::Plain),
            trial: None,
            last_trial: Duration::ZERO,
            accounts: Default::default(),
        }
    }

    /// The methods that have finished a stage, and the time spent on each.
    pub fn used(&self) -> impl Iterator<Item = (Method, Duration)> {
        let accounts = Method::ALL.into_iter().zip(self.accounts);
        accounts.filter(|(_, account)| account.has_finished_a_stage).map(|(method, account)| (method, account.spent))
    }

    /// Whether what layers have learned is worth its memory.
    pub fn has_use_for_layers(&self) -> bool {
        self.favourite == Method::Layers || self.trial.is_some()
    }

    fn spent(&self) -> Duration {
        self.accounts.iter().map(|account| account.spent).sum()
    }

    fn seconds_for(&self, method: Method, generations: f64) -> f64 {
        self.accounts[method as usize].speed.seconds_for(generations)
    }

    fn is_trial_due(&self, run_is_long: bool) -> bool {
        let slowness = self.seconds_for(self.favourite.other(), 1.0) / self.seconds_for(self.favourite, 1.0);
        let respite = if slowness.is_finite() { slowness.clamp(1.0, TRIAL_SPACING) } else { 1.0 };
        self.spent() >= self.last_trial.mul_f64(TRIAL_SPACING * respite) && (run_is_long || self.spent() >= FIRST_TRIAL)
    }

    pub fn begin(&self, stage: &BigUint, run_is_long: bool) -> Turn {
        let (method, trial) = if self.is_forced {
            (self.favourite, None)
        } else if !LAYERED_BITS.contains(&stage.bits()) {
            (Method::Plain, None)
        } else if self.trial.is_some() || self.is_trial_due(run_is_long) {
            (self.favourite.other(), Some(self.trial.unwrap_or_default()))
        } else {
            (self.favourite, None)
        };
        let generations = stage.to_f64().unwrap_or(f64::INFINITY);
        let (glimpse, par) =
            ((self.spent() / GLIMPSE).max(SHORTEST_GLIMPSE), self.seconds_for(self.favourite, generations));
        Turn { method, generations, trial, glimpse, par, called_off: false }
    }

    /// Learns from a stage. Tells whether it gave way to a change of method, and should be tried again as it is.
    pub fn end(&mut self, turn: &Turn, took: Duration, work: Tally, setback: Option<Setback>) -> bool {
        let (finished, memory) = (setback.is_none(), FIRST_TRIAL.max(self.spent() / 8));
        let stage = Speed { generations: if finished { turn.generations } else { 0.0 }, seconds: took.as_secs_f64() };
        let account = &mut self.accounts[turn.method as usize];
        account.spent += took;
        account.has_finished_a_stage |= finished;
        if turn.method == self.favourite && stage.generations.is_finite() {
            account.speed.add(stage, memory);
        }
        if self.is_forced {
            return false;
        }
        let lacked_room = matches!(setback, Some(Setback::Crowded | Setback::Stop(Stop::Memory)));
        let Some(mut trial) = turn.trial else {
            // Stages that lack room are shortened until they are plain, and then the layers' memory is needed.
            let layers_must_go = match turn.method {
                Method::Layers => finished && found_streams(work) == Some(false),
                Method::Plain => lacked_room && self.has_use_for_layers(),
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
            account.speed = stage;
            self.settle_on(turn.method);
        } else if gave_way || (trial.stages >= 2 && trial.spent >= GLIMPSES_TO_WIN * turn.glimpse) {
            self.settle_on(self.favourite);
        }
        gave_way
    }

    fn settle_on(&mut self, favourite: Method) {
        (self.favourite, self.trial, self.last_trial) = (favourite, None, self.spent());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STAGE: u32 = 1 << 16;
    const STREAMS: Tally = Tally { crossings: 1000, ..NO_STREAMS };
    const NO_STREAMS: Tally =
        Tally { lookups: 0, computed: SPLITTING_WORK, kernel_runs: 0, mingled: 10_000, crossings: 0, flows: 0 };

    /// Runs stages on a pretended clock, given the milliseconds that each method takes for one.
    fn simulate(choice: &mut Choice, stages: u32, milliseconds: [u64; 2], work: Tally) {
        for _ in 0..stages {
            loop {
                let mut turn = choice.begin(&STAGE.into(), false);
                let whole = Duration::from_millis(milliseconds[turn.method as usize]);
                let cut =
                    (1..1000).find(|&part| !turn.is_promising(whole * part / 1000, f64::from(part) / 1000.0, work));
                let took = whole * cut.unwrap_or(1000) / 1000;
                if !choice.end(&turn, took, work, cut.map(|_| Setback::Overdue)) {
                    break;
                }
            }
        }
    }

    fn share(choice: &Choice, method: Method) -> f64 {
        choice.accounts[method as usize].spent.div_duration_f64(choice.spent())
    }

    #[test]
    fn a_short_run_never_tries_layers() {
        let mut choice = Choice::new(None);
        simulate(&mut choice, 10, [100, 1], STREAMS);
        assert_eq!(share(&choice, Method::Layers), 0.0);
    }

    #[test]
    fn a_slower_method_gets_a_small_share_of_the_time() {
        for (milliseconds, work, slower) in [
            ([500, 800], NO_STREAMS, Method::Layers),
            ([500, 5000], NO_STREAMS, Method::Layers),
            ([1000, 100], STREAMS, Method::Plain),
        ] {
            let mut choice = Choice::new(None);
            simulate(&mut choice, 1000, milliseconds, work);
            assert_eq!(choice.favourite, slower.other());
            assert!((0.001..0.06).contains(&share(&choice, slower)), "{milliseconds:?}: {}", share(&choice, slower));
        }
    }

    #[test]
    fn layers_that_find_streams_must_still_be_faster() {
        let mut choice = Choice::new(None);
        simulate(&mut choice, 1000, [500, 800], STREAMS);
        assert!(choice.favourite == Method::Plain && choice.spent() < Duration::from_secs(550));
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
    fn layers_give_up_their_memory_before_a_run_fails() {
        let mut choice = Choice::new(None);
        simulate(&mut choice, 5, [1000, 100], STREAMS);
        let mut crowd = || {
            let turn = choice.begin(&1u8.into(), true);
            choice.end(&turn, Duration::ZERO, STREAMS, Some(Setback::Crowded))
        };
        assert_eq!([crowd(), crowd()], [true, false]);
        assert!(!choice.has_use_for_layers());
    }
}

//! Guns, rakes and puffers: an engine that becomes its own translate plus some output, every period.
//!
//! Steady growth, or a recurrence in the starting box, proposes a period. [`propose`] proposes the
//! parts, and [`proof`] accepts them. Where the output is no set of separate objects, [`wake`] gives
//! a conjecture.

mod onset;
mod proof;
mod propose;
mod wake;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::analysis::{Fraction, Kind};
use super::formula::{MOST_PHASES, PopulationFormula};
use super::subject::{Subject, later_time};
use crate::base::primes;
use crate::objects::{Cell, MAX_TIME, Motion, Object, Obstacle, Result};
use crate::tree::{State, Tree};
use proof::{Strides, Verdict};
use propose::{Parts, Scene};
pub(super) use wake::{Conjecture, PERIODS_SEEN};

/// The population may repeat this many times in one period of the mechanism.
const MAX_MULTIPLE: i64 = 12;

/// The most cells of an engine that is proved again, for the times between its periods.
const SMALL: usize = 2048;

/// Cells, and the generations in which they are gained.
type Growth = (i128, i128);

/// An engine that is proved, with its least period.
pub(crate) struct Emitter {
    pub period: i64,
    pub shift: Cell,
    /// What was proved, for a multiple of that period.
    pub parts: Parts,
}

impl Emitter {
    pub fn kind(&self) -> Kind {
        match self.shift == Cell::default() {
            true => Kind::Gun,
            false if self.parts.batch.iter().all(Object::is_moving) => Kind::Rake,
            false => Kind::Puffer,
        }
    }

    /// Its output in some periods, and how many those are.
    pub fn batch(&self) -> (&[Object], u64) {
        (&self.parts.batch, (self.parts.period / self.period).unsigned_abs())
    }

    /// The mean of the cells gained in a generation, and the same for each remainder of the time. The copies of an object
    /// are a batch apart in age, and so between them show every phase of one remainder.
    pub fn growth(&self) -> (Fraction, Vec<Fraction>) {
        let Parts { batch, period: batch_time, time: start, .. } = &self.parts;
        let classes = |object: &Object| object.orbit.period().gcd(batch_time);
        let common = batch.iter().fold(1, |common: i128, object| common.lcm(&object.orbit.period().into()));
        let gain = |time: i64| -> i128 {
            let of_object = |object: &Object| {
                let phases = object.orbit.phases.iter().skip((time - start).rem_euclid(classes(object)) as usize);
                let cells: usize = phases.step_by(classes(object) as usize).map(Vec::len).sum();
                cells as i128 * i128::from(classes(object)) * (common / i128::from(object.orbit.period()))
            };
            batch.iter().map(of_object).sum()
        };
        let gains = Vec::from_iter((0..batch.iter().map(classes).fold(1, |all, classes| all.lcm(&classes))).map(gain));
        let generations = common * i128::from(*batch_time);
        let mean = Fraction::new((gains.iter().sum(), generations * gains.len() as i128));
        (mean, gains.into_iter().map(|gain| Fraction::new((gain, generations))).collect())
    }

    /// Wherever the model is right, the population is the sum of those of its parts.
    pub(super) fn formula(&self, subject: &mut Subject<'_>) -> Result<PopulationFormula> {
        let Parts { time, period, engine, batch, debris, .. } = &self.parts;
        let periods = batch.iter().chain(debris).map(|object| object.orbit.period()).chain([*period]);
        let period = periods.fold(BigUint::from(1u8), |all, period| all.lcm(&period.unsigned_abs().into()));
        let (state, is_small) = (subject.advance_to(&subject.start.clone(), *time)?, engine.len() <= SMALL);
        match is_small
            && period <= MOST_PHASES.into()
            && proof::holds_at_every_time(subject, state.clone(), &self.parts)?
        {
            true => PopulationFormula::in_every_phase(subject, &state, &period, 1),
            false => PopulationFormula::in_one_phase(subject, &state, &period, 1),
        }
    }

    pub fn motion(&self) -> Motion {
        Motion::of_cells(self.period, self.shift)
    }
}

/// A hint of an emitter's period.
#[derive(Clone, Copy)]
struct Lead {
    /// The generations after which the population's gain, or what lies in the first box, repeats.
    lag: i64,
    /// The gain, if that is what showed it.
    growth: Option<Growth>,
}

/// Looks for an emitter at later and later times, and with longer and longer periods.
pub(crate) struct EmitterSearch {
    /// The state of the last time that was done with.
    state: State,
    next_time: i64,
    /// What the next attempt will try to prove, at the same time. With none it looks for one. If either fails, the
    /// time doubles.
    lead: Option<Lead>,
    /// The generations that are watched in a row.
    samples: i64,
    most_samples: i64,
    failed_proofs: u32,
    /// The latest answer that could not be proved, while the pattern still bears it out.
    pub(super) conjecture: Option<Conjecture>,
    /// The period with which the population was last seen to grow.
    pub rhythm: Option<i64>,
}

impl EmitterSearch {
    const FIRST_TIME: i64 = 256;
    const FIRST_SAMPLES: i64 = 128;
    /// After this many failures, a lead no longer gets more than its share of the time.
    const HOPEFUL_PROOFS: u32 = 4;

    pub fn new(start: &State) -> Self {
        Self {
            state: start.clone(),
            next_time: Self::FIRST_TIME,
            lead: None,
            samples: Self::FIRST_SAMPLES,
            most_samples: i64::MAX,
            failed_proofs: 0,
            conjecture: None,
            rhythm: None,
        }
    }

    pub fn next_time(&self) -> i64 {
        self.next_time
    }

    pub fn with_most_samples(self, most_samples: i64) -> Self {
        Self { most_samples, ..self }
    }

    /// Goes on to the next time, with no attempt at this one.
    pub fn pass(&mut self) {
        self.watch_longer();
        (self.next_time, self.lead) = (later_time(self.next_time, 0), None);
    }

    fn watch_longer(&mut self) {
        self.samples = (2 * self.samples).min(self.next_time / 4).min(self.most_samples).max(self.samples);
    }

    pub fn is_over(&self) -> bool {
        self.next_time > MAX_TIME
    }

    /// Whether the next attempt is a proof, of the first few periods that have been proposed.
    pub fn is_promising(&self) -> bool {
        self.lead.is_some() && self.failed_proofs < Self::HOPEFUL_PROOFS
    }

    /// The generations over which cells are traced to divide them into objects. It bounds the periods of
    /// those, and each cell costs that many steps. So it goes 16, 64, 256, and then doubles only slowly.
    fn window(&self) -> i64 {
        const SHORTEST: i64 = 16;
        const LONGEST: i64 = 1 << 16;
        const FAILURES_PER_DOUBLING: u32 = 4;
        match self.failed_proofs {
            early @ ..2 => SHORTEST * 4i64.pow(early),
            late => (16 * SHORTEST).saturating_mul(2i64.saturating_pow(late / FAILURES_PER_DOUBLING)).min(LONGEST),
        }
    }

    pub fn attempt(&mut self, subject: &mut Subject<'_>) -> Result<Option<Emitter>> {
        let state = subject.advance_to(&self.state, self.next_time)?;
        self.attempt_on(subject, state)
    }

    /// The same, given the pattern at the next time.
    pub fn attempt_on(&mut self, subject: &mut Subject<'_>, state: State) -> Result<Option<Emitter>> {
        let population = subject.population(&state);
        if population > subject.lists.max_cells.into() {
            return Err(Obstacle::TooLarge);
        }
        let has_grown = population > subject.population(&self.state);
        let (wait, conjecture) = match self.lead {
            None if has_grown => {
                self.lead = self.watch(subject, &state)?;
                if self.lead.is_some() {
                    return Ok(None);
                }
                (0, None)
            }
            None => {
                self.rhythm = None;
                (0, None)
            }
            Some(Lead { lag, growth }) => {
                let scene = Scene::new(subject, &state, self.window())?;
                let outcome = match (prove_some_multiple(subject, &scene, lag, Strides::Any)?, growth) {
                    (Verdict::Proved(emitter), _) => return Ok(Some(emitter)),
                    (Verdict::Wait(generations), _) => (generations, None),
                    (Verdict::Unproved, Some(growth)) => (0, wake::conjecture(subject, &scene, lag, growth)?),
                    (Verdict::Unproved, None) => (0, None),
                };
                self.failed_proofs += 1;
                outcome
            }
        };
        // Growth with no rhythm may have one too long for the samples.
        if has_grown && self.rhythm.is_none() {
            self.watch_longer();
        }
        (self.state, self.conjecture, self.lead) = (state, conjecture, None);
        self.next_time = later_time(self.next_time, wait);
        Ok(None)
    }

    fn watch(&mut self, subject: &mut Subject<'_>, state: &State) -> Result<Option<Lead>> {
        let steady = steady_growth(subject, state, self.samples)?;
        self.rhythm = steady.map(|(lag, _)| lag);
        Ok(match steady {
            Some((lag, growth)) => Some(Lead { lag, growth: Some(growth) }),
            None => period_in_place(subject, state, self.samples)?.map(|lag| Lead { lag, growth: None }),
        })
    }
}

/// Proves a small pattern that is an engine already, in every generation. Its population repeats its gain after `lag`.
pub(crate) fn prove_alone(subject: &mut Subject<'_>, lag: i64) -> Result<Emitter> {
    const WINDOWS: [i64; 3] = [16, 64, 256];
    for window in WINDOWS {
        let scene = Scene::new(subject, &subject.start.clone(), window)?;
        if let Verdict::Proved(emitter) = prove_some_multiple(subject, &scene, lag, Strides::OneGeneration)? {
            return Ok(emitter);
        }
    }
    Err(Obstacle::Unproved)
}

/// Proves a pattern that is soon one engine, while it is still small.
pub(super) fn prove_small(subject: &mut Subject<'_>) -> Result<Option<Emitter>> {
    const LATEST: i64 = 2048;
    let mut search = EmitterSearch::new(&subject.start);
    while search.next_time <= LATEST && subject.population(&search.state) <= SMALL.into() {
        if let Some(emitter) = search.attempt(subject)? {
            return Ok(Some(emitter));
        }
    }
    Ok(None)
}

fn prove_some_multiple(subject: &mut Subject<'_>, scene: &Scene, lag: i64, strides: Strides) -> Result<Verdict> {
    let Some(mut parts) = multiples(lag).find_map(|period| scene.divide(subject, period).transpose()).transpose()?
    else {
        return Ok(Verdict::Unproved);
    };
    // The output's own periods may have lengthened the lag, and a shorter period is cheaper to prove.
    for prime in primes::factors(&parts.period.unsigned_abs().into()).unwrap_or_default() {
        while parts.period % (2 * prime as i64) == 0 {
            let Some(shorter) = scene.divide(subject, parts.period / prime as i64)? else { break };
            parts = shorter;
        }
    }
    proof::prove(subject, scene, &parts, strides)
}

/// The periods to try. They are even, as the times of all lists of cells are, and are reduced later.
fn multiples(lag: i64) -> impl Iterator<Item = i64> {
    (1..=MAX_MULTIPLE).map(move |times| times * lag * (1 + lag % 2))
}

/// The period of what lies in the pattern's first bounding box, which is where a gun stays. Baby
/// steps and giant steps find it far sooner than the population shows it.
fn period_in_place(subject: &mut Subject<'_>, state: &State, steps: i64) -> Result<Option<i64>> {
    /// The population shows shorter periods at once, and here they are likely to be debris.
    const SHORTEST: i64 = 32;
    let Some(home) = subject.start.tree.bounds(subject.store) else { return Ok(None) };
    let (mut state, mut seen) = (state.clone(), Vec::<(Tree, i64)>::new());
    for taken in 1..=2 * steps {
        let (at_home, time) = (state.tree.cropped(subject.store, &home)?, subject.time(&state));
        if let Some((_, earlier)) = seen.iter().rfind(|(tree, _)| *tree == at_home) {
            return Ok(Some(time - earlier).filter(|&period| period >= SHORTEST));
        }
        seen.push((at_home, time));
        state = subject.advance(&state, if taken < steps { 1 } else { steps.unsigned_abs() })?;
    }
    Ok(None)
}

/// The least lag over which the population's gain repeats and is positive on average, with that
/// average as cells and generations.
fn steady_growth(subject: &mut Subject<'_>, state: &State, samples: i64) -> Result<Option<(i64, Growth)>> {
    let (mut state, mut populations) = (state.clone(), Vec::new());
    for _ in 0..samples {
        populations.push(subject.population(&state).to_i128().unwrap_or(0));
        state = subject.advance(&state, 1u8)?;
    }
    let gain = |time: usize, lag: usize| populations[time + lag] - populations[time];
    let repeats = |&lag: &usize| (0..populations.len() - 2 * lag).all(|time| gain(time, lag) == gain(time + lag, lag));
    let growth = |lag: usize| (lag as i64, ((0..lag).map(|time| gain(time, lag)).sum(), (lag * lag) as i128));
    Ok((1..=populations.len() / 3).find(repeats).map(growth).filter(|&(_, (cells, _))| cells > 0))
}

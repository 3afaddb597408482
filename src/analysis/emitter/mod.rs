//! Guns, rakes and puffers: an engine that becomes its own translate plus some output, every period.
//!
//! Steady growth in the population proposes a period, [`divide`] proposes the parts, and [`proof`]
//! accepts them. Where the output is no set of separate objects, [`wake`] gives an answer that is
//! marked as not proved.

mod divide;
mod proof;
mod wake;

use num_traits::ToPrimitive;

use super::cells::Cell;
use super::lab::{Lab, MAX_TIME};
use super::object::Object;
use crate::error::Stop;
use crate::num::primes;
use crate::step::State;
use divide::Scene;
use proof::Verdict;
pub(super) use wake::PERIODS_SEEN;

/// The population may repeat this many times in one period of the mechanism.
const MAX_MULTIPLE: i64 = 12;

/// Cells, and the generations in which they are gained.
type Growth = (i128, i128);

pub(super) struct Emitter {
    pub period: i64,
    pub shift: Cell,
    /// What `batch_periods` periods leave. Empty if the answer is not proved.
    pub batch: Vec<Object>,
    pub batch_periods: i64,
    pub growth: Growth,
    /// The time at which it was examined.
    pub time: i64,
}

/// Looks for an emitter at later and later times, and with longer and longer periods.
pub(super) struct Seeker {
    state: State,
    next_time: i64,
    samples: i64,
    round: u32,
    /// Steady growth that has been found at `next_time`, and is yet to be followed up.
    lead: Option<(i64, Growth)>,
    /// The latest answer that could not be proved, while the pattern still bears it out.
    pub conjecture: Option<Emitter>,
    /// The period with which the population was last seen to grow.
    pub rhythm: Option<i64>,
}

impl Seeker {
    pub fn new(start: &State) -> Self {
        Self {
            state: start.clone(),
            next_time: 256,
            samples: 128,
            round: 0,
            lead: None,
            conjecture: None,
            rhythm: None,
        }
    }

    pub fn is_over(&self) -> bool {
        self.next_time > MAX_TIME
    }

    /// Whether the next attempt is a proof, of the first few periods that the population has suggested.
    pub fn is_promising(&self) -> bool {
        self.lead.is_some() && self.round < 3
    }

    /// Looks for steady growth, or follows up what the last attempt found.
    pub fn attempt(&mut self, lab: &mut Lab<'_>) -> Result<Option<Emitter>, Stop> {
        let state = lab.advance_to(&self.state, self.next_time)?;
        let population = lab.population(&state);
        if population > lab.physics.max_cells.into() {
            return Err(Stop::Memory);
        }
        let (mut wait, mut conjecture) = (0, None);
        if let Some((lag, growth)) = self.lead {
            let scene = Scene::new(lab, &state, 16 << (self.round / 2).min(8))?;
            match prove_some_multiple(lab, &scene, lag)? {
                Verdict::Proved(emitter) => return Ok(Some(emitter)),
                Verdict::Wait(generations) => wait = generations,
                Verdict::Unproved => conjecture = wake::conjecture(lab, &scene, lag, growth)?,
            }
            self.round += 1;
        } else if population > lab.population(&self.state) {
            self.lead = steady_growth(lab, &state, self.samples)?;
            if let Some((lag, _)) = self.lead {
                self.rhythm = Some(lag);
                return Ok(None);
            }
            self.samples = (2 * self.samples).min(self.next_time / 4).max(self.samples);
        }
        (self.state, self.conjecture, self.rhythm) = (state, conjecture, self.lead.take().map(|(lag, _)| lag));
        self.next_time += self.next_time.max(wait + wait % 2);
        Ok(None)
    }
}

fn prove_some_multiple(lab: &mut Lab<'_>, scene: &Scene, lag: i64) -> Result<Verdict, Stop> {
    let Some(mut parts) = multiples(lag).find_map(|period| scene.divide(lab, period).transpose()).transpose()? else {
        return Ok(Verdict::Unproved);
    };
    // The output's own periods may have lengthened the lag, and a shorter period is cheaper to prove.
    for prime in primes::factors(&parts.period.unsigned_abs().into()).unwrap_or_default() {
        while parts.period % (2 * prime as i64) == 0 {
            let Some(shorter) = scene.divide(lab, parts.period / prime as i64)? else { break };
            parts = shorter;
        }
    }
    proof::prove(lab, scene, &parts)
}

/// The periods to try. They are even, as the times of all lists of cells are, and are reduced later.
fn multiples(lag: i64) -> impl Iterator<Item = i64> {
    (1..=MAX_MULTIPLE).map(move |times| times * lag * (1 + lag % 2))
}

/// The least lag over which the population's gain repeats and is positive on average, with that
/// average as cells and generations.
fn steady_growth(lab: &mut Lab<'_>, state: &State, samples: i64) -> Result<Option<(i64, Growth)>, Stop> {
    let (mut state, mut populations) = (state.clone(), Vec::new());
    for _ in 0..samples {
        populations.push(lab.population(&state).to_i128().unwrap_or(0));
        state = lab.advance(&state, 1u8)?;
    }
    let gain = |time: usize, lag: usize| populations[time + lag] - populations[time];
    let repeats = |&lag: &usize| (0..populations.len() - 2 * lag).all(|time| gain(time, lag) == gain(time + lag, lag));
    let growth = |lag: usize| (lag as i64, ((0..lag).map(|time| gain(time, lag)).sum(), (lag * lag) as i128));
    Ok((1..=populations.len() / 3).find(repeats).map(growth).filter(|&(_, (cells, _))| cells > 0))
}

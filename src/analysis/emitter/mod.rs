//! Guns, rakes and puffers: an engine that becomes its own translate plus some output, every period.
//!
//! Steady growth, or a recurrence in the starting box, proposes a period. [`divide`] proposes the
//! parts, and [`proof`] accepts them. Where the output is no set of separate objects, [`wake`] gives
//! an answer that is marked as not proved.

mod divide;
mod proof;
mod wake;

use num_traits::ToPrimitive;

use super::cells::Cell;
use super::lab::{Lab, MAX_TIME};
use super::object::Object;
use crate::error::Stop;
use crate::num::primes;
use crate::tree::{State, Tree};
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
    /// A lag that has been found at `next_time` and is yet to be followed up, with the growth over it
    /// if that is what showed it.
    lead: Option<(i64, Option<Growth>)>,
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

    /// Whether the next attempt is a proof, of the first few periods that have been proposed.
    pub fn is_promising(&self) -> bool {
        self.lead.is_some() && self.round < 4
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
            let scene = Scene::new(lab, &state, 16 << (2 * self.round).min(4 + self.round / 4).min(12))?;
            match prove_some_multiple(lab, &scene, lag)? {
                Verdict::Proved(emitter) => return Ok(Some(emitter)),
                Verdict::Wait(generations) => wait = generations,
                Verdict::Unproved => {
                    conjecture = growth.map_or(Ok(None), |growth| wake::conjecture(lab, &scene, lag, growth))?
                }
            }
            self.round += 1;
        } else if population > lab.population(&self.state) {
            let steady = steady_growth(lab, &state, self.samples)?;
            self.rhythm = steady.map(|(lag, _)| lag);
            self.lead = match steady {
                Some((lag, growth)) => Some((lag, Some(growth))),
                None => period_in_place(lab, &state, self.samples)?.map(|period| (period, None)),
            };
            if self.lead.is_some() {
                return Ok(None);
            }
        } else {
            self.rhythm = None;
        }
        if self.rhythm.is_none() && population > lab.population(&self.state) {
            self.samples = (2 * self.samples).min(self.next_time / 4).max(self.samples);
        }
        (self.state, self.conjecture, self.lead) = (state, conjecture, None);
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

/// The period of what lies in the pattern's first bounding box, which is where a gun stays. Baby
/// steps and giant steps find it far sooner than the population shows it.
fn period_in_place(lab: &mut Lab<'_>, state: &State, steps: i64) -> Result<Option<i64>, Stop> {
    /// The population shows shorter periods at once, and here they are likely to be debris.
    const SHORTEST: i64 = 32;
    let Some(home) = lab.start.tree.bounds(lab.store) else { return Ok(None) };
    let (mut state, mut seen) = (state.clone(), Vec::<(Tree, i64)>::new());
    for taken in 1..=2 * steps {
        let (at_home, time) = (state.tree.cropped(lab.store, &home)?, lab.time(&state));
        if let Some((_, earlier)) = seen.iter().rfind(|(tree, _)| *tree == at_home) {
            return Ok(Some(time - earlier).filter(|&period| period >= SHORTEST));
        }
        seen.push((at_home, time));
        state = lab.advance(&state, if taken < steps { 1 } else { steps.unsigned_abs() })?;
    }
    Ok(None)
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

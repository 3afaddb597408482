//! Runs the strategies by turns, until one proves something or time runs out.
//!
//! Each gets its share of the time, so none can starve the one that would succeed. Which one wins
//! may vary from run to run. The answer does not, since each goes on to the least period.

use std::time::{Duration, Instant};

use super::analysis::TrendKind;
use super::ash::AshSearch;
use super::cycle::Return;
use super::emitter::{Conjecture, Emitter, EmitterSearch};
use super::growth_survey::Survey;
use super::linear_growth::{self, ProvedGrowth};
use super::quadratic_growth::{self, ProvedAreas};
use super::recurrence::{BabyGiantSteps, Sightings, SparseSamples};
use super::subject::Subject;
use crate::base::Control;
use crate::objects::{Ash, Obstacle, Result};

/// The least time that one turn is given.
const SHORTEST_TURN: Duration = Duration::from_millis(100);
/// Methuselahs and guns are mostly below this population, and above it recurrence is likelier.
const SMALL: u32 = 20_000;

pub(super) enum Finding {
    Return(Return),
    Ash(Ash),
    Emitter(Emitter),
    Web(ProvedGrowth),
    Areas(ProvedAreas),
    /// It becomes periodic parts that fly apart, which were too large or too slow to be listed as objects.
    Scattered,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    Recurrence,
    SparseRecurrence,
    Ash,
    Emitter,
    /// The survey, and the proof of a web or of filled areas at each of its rounds.
    Growth,
}

struct Account {
    strategy: Strategy,
    spent: Duration,
}

pub(super) struct Search {
    sightings: Sightings,
    pub steps: BabyGiantSteps,
    pub sparse: SparseSamples,
    ash: AshSearch,
    pub emitters: EmitterSearch,
    pub survey: Survey,
    /// Whether a proof is to be tried where the survey stands.
    is_proof_due: bool,
    /// Whether another try could succeed.
    may_prove_growth: bool,
    /// Whether it ends once the survey has said all that will be said. A caller to whom only a proof is of use clears it.
    pub may_give_up: bool,
    pub short_of_memory: bool,
    /// Whether the pattern became too large, or too far spread, to be divided into objects.
    pub outgrew_objects: bool,
}

impl Search {
    pub fn new(subject: &Subject<'_>, sightings: Sightings) -> Self {
        let start = &subject.start;
        let (steps, sparse, ash, emitters) =
            (BabyGiantSteps::new(start), SparseSamples::new(start), AshSearch::new(start), EmitterSearch::new(start));
        Self {
            sightings,
            steps,
            sparse,
            ash,
            emitters,
            survey: Survey::new(subject),
            is_proof_due: false,
            may_prove_growth: subject.rule.has_objects(),
            may_give_up: true,
            short_of_memory: false,
            outgrew_objects: false,
        }
    }

    /// Whether the far future has been seen to grow in a way that none of the proofs allows.
    pub fn is_hopeless(&self) -> bool {
        self.survey.is_over() && !self.is_proof_due && self.survey.kind().is_some_and(|kind| kind != TrendKind::Linear)
    }

    /// An emitter that was not proved, unless the far future belies it.
    pub fn conjecture(&self) -> Option<&Conjecture> {
        self.emitters.conjecture.as_ref().filter(|_| self.survey.kind().is_none_or(|kind| kind == TrendKind::Linear))
    }

    fn strategies(subject: &Subject<'_>) -> Vec<Strategy> {
        let mut strategies = vec![Strategy::Recurrence, Strategy::SparseRecurrence];
        // Objects that never meet are a matter of the unbounded plane.
        if subject.rule.grid().is_none() && subject.rule.has_objects() {
            strategies.extend([Strategy::Ash, Strategy::Emitter]);
        }
        let has_room = subject.rule.grid().is_none_or(|grid| grid.width == 0 || grid.height == 0);
        strategies.extend(has_room.then_some(Strategy::Growth));
        strategies
    }

    /// A strategy's part of the time. What has been seen so far favours the one that suits it.
    fn share(&self, strategy: Strategy, is_small: bool) -> u32 {
        match (strategy, is_small) {
            (Strategy::Growth, _) if self.survey.kind().is_some() => 512,
            (Strategy::Growth, _) if self.survey.is_growing() => 48,
            (Strategy::SparseRecurrence, _) if self.sparse.is_promising() && !self.survey.is_growing() => 128,
            (Strategy::Growth, _) if self.survey.is_rising() => 16,
            (Strategy::Growth, false) if self.survey.keeps_setting_records() => 32,
            (Strategy::Ash, true) if self.survey.is_level() => 12,
            (Strategy::Emitter, _) if self.survey.is_level() => 1,
            (Strategy::Recurrence | Strategy::Growth, true) => 2,
            (Strategy::Ash | Strategy::Emitter, true) | (Strategy::Growth, false) => 4,
            (Strategy::Recurrence | Strategy::SparseRecurrence, false) => 8,
            _ => 1,
        }
    }

    /// `control` has a deadline.
    pub fn run(&mut self, subject: &mut Subject<'_>, control: &Control) -> Option<Finding> {
        let (started, budget) = (Instant::now(), control.time_left()?);
        let is_small = subject.population(&subject.start) < SMALL.into();
        let open = |strategy| Account { strategy, spent: Duration::ZERO };
        let mut accounts = Vec::from_iter(Self::strategies(subject).into_iter().map(open));
        let mut last_resort = None;
        while control.check().is_ok() && !(self.may_give_up && self.is_hopeless()) {
            let owed = |account: &Account| account.spent / self.share(account.strategy, is_small);
            let next = accounts.iter_mut().enumerate().min_by_key(|(_, account)| owed(account));
            let Some((place, account)) = next else { break };
            // A turn that is cut short leaves its RESULTs behind, and the next is longer.
            let promising = match account.strategy {
                Strategy::Emitter => self.emitters.is_promising() && self.survey.kind().is_none(),
                Strategy::Growth => self.is_proof_due,
                _ => false,
            };
            let length = if promising { budget / 2 } else { SHORTEST_TURN }.max(4 * account.spent);
            let (turn, clock) = (control.with_timeout(length), Instant::now());
            let outcome = subject.under(&turn, |subject| self.take_turn(subject, account.strategy));
            account.spent += clock.elapsed();
            let is_over = match account.strategy {
                Strategy::Recurrence => false,
                Strategy::SparseRecurrence => self.sparse.is_over(subject),
                Strategy::Ash => self.ash.is_over(),
                Strategy::Emitter => self.emitters.is_over(),
                Strategy::Growth => self.survey.is_over() && !self.is_proof_due,
            };
            match outcome {
                // Only the search for ash can still succeed, and it would say more.
                Ok(Some(Finding::Scattered)) => {
                    last_resort = Some(Finding::Scattered);
                    accounts.retain(|account| account.strategy == Strategy::Ash);
                }
                Ok(Some(finding)) => return Some(finding),
                Err(obstacle) if obstacle.is_lasting() => match accounts.remove(place).strategy {
                    Strategy::Recurrence => self.short_of_memory = true,
                    Strategy::Ash | Strategy::Emitter => self.outgrew_objects = true,
                    Strategy::SparseRecurrence | Strategy::Growth => {}
                },
                _ if is_over => drop(accounts.remove(place)),
                _ => {}
            }
            control.report_fraction(started.elapsed().div_duration_f64(budget));
            control.report_generation(&self.sparse.state.generation);
        }
        last_resort
    }

    fn take_turn(&mut self, subject: &mut Subject<'_>, strategy: Strategy) -> Result<Option<Finding>> {
        Ok(match strategy {
            Strategy::Recurrence => self.steps.sample(subject, &mut self.sightings)?.map(Finding::Return),
            Strategy::SparseRecurrence => self.sparse.sample(subject, &mut self.sightings)?.map(Finding::Return),
            Strategy::Ash => self.ash.attempt(subject)?.map(Finding::Ash),
            Strategy::Emitter => self.emitters.attempt(subject)?.map(Finding::Emitter),
            Strategy::Growth => self.look_ahead(subject)?,
        })
    }

    fn look_ahead(&mut self, subject: &mut Subject<'_>) -> Result<Option<Finding>> {
        let Some((round, state)) = self.survey.fresh_round().filter(|_| self.is_proof_due) else {
            self.survey.advance(subject)?;
            let is_polynomial = matches!(self.survey.kind(), Some(TrendKind::Linear | TrendKind::Quadratic));
            let is_likely = is_polynomial || (self.survey.is_level() && self.survey.is_telling());
            self.is_proof_due = self.may_prove_growth && is_likely && self.survey.fresh_round().is_some();
            return Ok(None);
        };
        let outcome = match self.survey.is_level() {
            _ if self.survey.kind() == Some(TrendKind::Quadratic) => {
                quadratic_growth::attempt(subject, round, state).map(|areas| areas.map(Finding::Areas))
            }
            true => linear_growth::has_scattered(subject, round, state).map(|has| has.then_some(Finding::Scattered)),
            false => linear_growth::attempt(subject, round, state).map(|works| works.map(Finding::Web)),
        };
        match outcome {
            Err(obstacle) if !obstacle.is_lasting() => return Err(obstacle),
            // There will be more room at a later round.
            Ok(None) | Err(Obstacle::NotApplicable) => {}
            Err(_) => self.may_prove_growth = false,
            finding => return finding,
        }
        self.is_proof_due = false;
        Ok(None)
    }
}

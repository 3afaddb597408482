//! Runs the strategies by turns, until one proves something or time runs out.
//!
//! Each gets its share of the time, so none can starve the one that would succeed. Which one wins
//! may vary from run to run. The answer does not, since each goes on to the least period.

use std::time::{Duration, Instant};

use super::ash::{Ash, AshSearch};
use super::emitter::{Emitter, EmitterSearch};
use super::obstacle::Result;
use super::recurrence::{BabyGiantSteps, Return, Sightings, SparseSamples};
use super::subject::Subject;
use crate::control::Control;

/// The least time that one turn is given.
const SHORTEST_TURN: Duration = Duration::from_millis(100);
/// Methuselahs and guns are mostly below this population, and above it recurrence is likelier.
const SMALL: u32 = 20_000;

pub(super) enum Finding {
    Return(Return),
    Ash(Ash),
    Emitter(Emitter),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    Recurrence,
    SparseRecurrence,
    Ash,
    Emitter,
}

struct Account {
    strategy: Strategy,
    share: u32,
    spent: Duration,
}

pub(super) struct Search {
    sightings: Sightings,
    pub steps: BabyGiantSteps,
    pub sparse: SparseSamples,
    ash: AshSearch,
    pub emitters: EmitterSearch,
    pub short_of_memory: bool,
    /// Whether the pattern became too large, or too far spread, to be divided into objects.
    pub outgrew_objects: bool,
}

impl Search {
    pub fn new(subject: &Subject<'_>, sightings: Sightings) -> Self {
        let start = &subject.start;
        let (steps, sparse, ash, emitters) =
            (BabyGiantSteps::new(start), SparseSamples::new(start), AshSearch::new(start), EmitterSearch::new(start));
        Self { sightings, steps, sparse, ash, emitters, short_of_memory: false, outgrew_objects: false }
    }

    /// `control` has a deadline.
    pub fn run(&mut self, subject: &mut Subject<'_>, control: &Control) -> Option<Finding> {
        let (started, budget) = (Instant::now(), control.time_left()?);
        let shares = if subject.population(&subject.start) < SMALL.into() { [2, 1, 4, 4] } else { [8, 8, 1, 1] };
        let strategies = [Strategy::Recurrence, Strategy::SparseRecurrence, Strategy::Ash, Strategy::Emitter]
            .into_iter()
            .zip(shares);
        // Objects that never meet are a matter of the unbounded plane, and of lists of cells, which have no states.
        let strategies =
            strategies.take(if subject.rule.grid().is_some() || subject.rule.has_many_states() { 2 } else { 4 });
        let mut accounts: Vec<_> =
            strategies.map(|(strategy, share)| Account { strategy, share, spent: Duration::ZERO }).collect();
        while control.check().is_ok() {
            let (place, account) =
                accounts.iter_mut().enumerate().min_by_key(|(_, account)| account.spent / account.share)?;
            // A turn that is cut short leaves its RESULTs behind, and the next is longer.
            let promising = account.strategy == Strategy::Emitter && self.emitters.is_promising();
            let length = if promising { budget / 2 } else { SHORTEST_TURN }.max(4 * account.spent);
            let (turn, clock) = (control.with_timeout(length), Instant::now());
            let outcome = subject.under(&turn, |subject| self.take_turn(subject, account.strategy));
            account.spent += clock.elapsed();
            let is_over = match account.strategy {
                Strategy::Recurrence => false,
                Strategy::SparseRecurrence => self.sparse.is_over(subject),
                Strategy::Ash => self.ash.is_over(),
                Strategy::Emitter => self.emitters.is_over(),
            };
            match outcome {
                Ok(Some(finding)) => return Some(finding),
                Err(obstacle) if obstacle.is_lasting() => match accounts.remove(place).strategy {
                    Strategy::Recurrence => self.short_of_memory = true,
                    Strategy::Ash | Strategy::Emitter => self.outgrew_objects = true,
                    Strategy::SparseRecurrence => {}
                },
                _ if is_over => drop(accounts.remove(place)),
                _ => {}
            }
            control.report_fraction(started.elapsed().div_duration_f64(budget));
            control.report_generation(&self.sparse.state.generation);
        }
        None
    }

    fn take_turn(&mut self, subject: &mut Subject<'_>, strategy: Strategy) -> Result<Option<Finding>> {
        Ok(match strategy {
            Strategy::Recurrence => self.steps.sample(subject, &mut self.sightings)?.map(Finding::Return),
            Strategy::SparseRecurrence => self.sparse.sample(subject, &mut self.sightings)?.map(Finding::Return),
            Strategy::Ash => self.ash.attempt(subject)?.map(Finding::Ash),
            Strategy::Emitter => self.emitters.attempt(subject)?.map(Finding::Emitter),
        })
    }
}

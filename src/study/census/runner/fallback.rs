//! The general searches, on HashLife, taking turns by the generation that each has reached.

use num_traits::ToPrimitive;

use super::period_check::Growth;
use super::{Apgcode, Fate};
use crate::base::{Control, Error, Resources, Stop};
use crate::objects::{Ash, Catalogue, ListRule, Obstacle, Result, tally};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::study::identify::ash::AshSearch;
use crate::study::identify::emitter::EmitterSearch;
use crate::study::identify::subject::Subject;

/// The memory limit for one pattern. It is fixed, since it bounds what can be proved.
pub(crate) const MEMORY: u64 = 64 << 20;

/// Studies some cells. Only a stop is an error, and any other obstacle leaves no answer.
fn study<T>(
    rule: &Rule,
    cells: &[(i64, i64)],
    control: &Control,
    work: impl FnOnce(&mut Subject<'_>) -> Result<T>,
) -> Result<Option<T>, Stop> {
    let resources = Resources::default().with_memory(MEMORY).with_threads(1);
    let pattern =
        Pattern::from_cells(cells.iter().copied(), rule.clone(), resources).map_err(|_: Error| Stop::Memory)?;
    match Subject::with(&pattern, |subject| subject.under(control, work)) {
        Err(obstacle @ Obstacle::Stopped(stop)) if !obstacle.is_lasting() => Err(stop),
        outcome => Ok(outcome.ok()),
    }
}

/// A population is watched for at most this many generations in a row, or this share of the budget if that is more.
const SAMPLES: i64 = 4096;
const SAMPLES_PER_BUDGET: i64 = 256;

/// What becomes of some cells, if that is proved by generation `budget`.
pub(super) fn fate(rule: &Rule, cells: &[(i64, i64)], budget: i64, control: &Control) -> Result<Option<Fate>, Stop> {
    study(rule, cells, control, |subject| {
        let (mut state, mut growth) = (subject.start.clone(), Growth::default());
        let mut ash = AshSearch::new(&state);
        let mut emitters = EmitterSearch::new(&state).with_most_samples(SAMPLES.max(budget / SAMPLES_PER_BUDGET));
        while let time = ash.next_time().min(emitters.next_time())
            && time <= budget
        {
            state = subject.advance_to(&state, time)?;
            if growth.is_due(time) {
                growth.add(time, subject.population(&state).to_i64().unwrap_or(i64::MAX));
            }
            if growth.is_too_large() || growth.is_explosive() {
                return Err(Obstacle::TooLarge);
            } else if time == ash.next_time() {
                if let Some(ash) = ash.attempt_on(subject, state.clone())? {
                    return settled(&subject.lists, &mut subject.catalogue, &ash);
                }
            } else if !growth.is_steady() {
                emitters.pass();
            } else if let Some(emitter) = emitters.attempt_on(subject, state.clone())? {
                return Ok(Fate::Grows(emitter.kind(), emitter.motion()));
            }
        }
        Err(Obstacle::Unproved)
    })
}

pub(super) fn settled(lists: &ListRule, catalogue: &mut Catalogue, ash: &Ash) -> Result<Fate> {
    let counts = tally(lists, catalogue, &ash.objects, false)?.into_iter();
    let objects = counts.flat_map(|((apgcode, _), count)| std::iter::repeat_n(Apgcode::from(apgcode), count as usize));
    Ok(Fate::Settles { objects: objects.collect(), by: ash.time as u64 })
}

/// The lifespan of some cells that are known to be ash `by` a time.
pub(super) fn lifespan(rule: &Rule, cells: &[(i64, i64)], by: i64, control: &Control) -> Result<Option<u64>, Stop> {
    study(rule, cells, control, |subject| {
        let mut search = AshSearch::starting_at(&subject.start, by);
        while !search.is_over() {
            if let Some(ash) = search.attempt(subject)? {
                let onset = ash.onset(subject)?;
                return Ok(subject.time(&onset) as u64);
            }
        }
        Err(Obstacle::Unproved)
    })
}

//! The general searches, on HashLife, taking turns by the generation that each has reached.

use std::time::Duration;

use num_traits::ToPrimitive;

use super::growth_check::{Sample, Trend};
use super::{Apgcode, Fate};
use crate::base::{Control, Error, Resources, Stop};
use crate::objects::{Ash, Catalogue, Cell, ListRule, Object, Obstacle, Result, corners, tally};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::study::identify::ash::AshSearch;
use crate::study::identify::emitter::{Emitter, EmitterSearch};
use crate::study::identify::subject::Subject;
use crate::study::identify::{linear_growth, torus};

/// The memory limit for one pattern. It is fixed, since it bounds what can be proved.
pub(crate) const MEMORY: u64 = 64 << 20;
/// No proof is sought of more cells than this, or of a fifth as many that grow much faster than time.
const MOST_CELLS: i64 = 250_000;
/// A population is watched for at most this many generations in a row, or this share of the budget if that is more.
const SAMPLES: i64 = 4096;
const SAMPLES_PER_BUDGET: i64 = 256;
/// Growth with a rhythm is tried as a web once this many attempts at one engine have failed.
const ATTEMPTS_BEFORE_WEB: u32 = 4;
/// That looks far past the budget, and takes under a second unless chaos breaks out there.
const LONGEST_WEB_SEARCH: Duration = Duration::from_secs(30);
/// Catagolue's name for linear growth that has no code of its own.
const LINEAR: &str = "zz_LINEAR";

/// Studies some cells, which on a torus are centred. Only a stop is an error, and any other obstacle leaves no answer.
pub(super) fn study<T>(
    rule: &Rule,
    cells: &[Cell],
    control: &Control,
    work: impl FnOnce(&mut Subject<'_>) -> Result<T>,
) -> Result<Option<T>, Stop> {
    let resources = Resources::default().with_memory(MEMORY).with_threads(1);
    let (low, high) = corners(cells);
    let centred = |cell: &Cell| {
        let ((x, y), state) = cell.parts();
        (x - low.x - (high.x - low.x + 1) / 2, y - low.y - (high.y - low.y + 1) / 2, state)
    };
    let pattern = match Pattern::from_states(cells.iter().map(centred), rule.clone(), resources) {
        Err(Error::OutOfMemory) if cells.len() as i64 <= MOST_CELLS => return Err(Stop::Memory),
        Err(_) => return Ok(None),
        Ok(pattern) => pattern,
    };
    match Subject::with(&pattern, |subject| subject.under(control, work)) {
        Err(obstacle @ Obstacle::Stopped(stop)) if !obstacle.is_lasting() => Err(stop),
        outcome => Ok(outcome.ok()),
    }
}

/// Whether some cells have gained half as many again at three to four times some `time`, or are too many to tell. A replicator's
/// population swings, so one sample would not do.
pub(super) fn goes_on_growing(rule: &Rule, cells: &[Cell], time: i64, control: &Control) -> Result<bool, Stop> {
    let grows = study(rule, cells, control, |subject| {
        let mut state = subject.advance_to(&subject.start.clone(), time)?;
        let population = subject.population(&state);
        for eighths in 24..32 {
            state = subject.advance_to(&state, time * eighths / 8)?;
            if 2u8 * subject.population(&state) > 3u8 * &population {
                return Ok(true);
            }
        }
        Ok(false)
    })?;
    Ok(grows.unwrap_or(true))
}

/// Whether the intervals between three samples gained cells at rates that are within an eighth of each other.
fn is_steady(samples: [Sample; 3]) -> bool {
    let [a, b, c] = samples.map(|sample| (i128::from(sample.time), i128::from(sample.population)));
    let (earlier, later) = ((b.1 - a.1) * (c.0 - b.0), (c.1 - b.1) * (b.0 - a.0));
    earlier > 0 && 8 * (later - earlier).abs() <= earlier
}

/// What becomes of some cells, if that is found by generation `budget`.
pub(super) fn fate(rule: &Rule, cells: &[Cell], budget: i64, control: &Control) -> Result<Option<Fate>, Stop> {
    study(rule, cells, control, |subject| {
        if rule.grid().is_none() {
            return on_plane(subject, budget);
        }
        let (by, objects) = torus::settle(subject, budget)?;
        Ok(Fate::Settles { objects: apgcodes(&subject.lists, &mut subject.catalogue, &objects)?, by })
    })
}

fn on_plane(subject: &mut Subject<'_>, budget: i64) -> Result<Fate> {
    // Each sample is at least twice as late as the one before.
    let (mut state, mut samples, mut attempts) = (subject.start.clone(), [Sample::default(); 3], 0);
    let mut ash = AshSearch::new(&state);
    let mut emitters = EmitterSearch::new(&state).with_most_samples(SAMPLES.max(budget / SAMPLES_PER_BUDGET));
    while let time = ash.next_time().min(emitters.next_time())
        && time <= budget
    {
        state = subject.advance_to(&state, time)?;
        if time >= 2 * samples[2].time {
            let population = subject.population(&state).to_i64().unwrap_or(i64::MAX);
            samples = [samples[1], samples[2], Sample { time, population, ..Sample::default() }];
        }
        let latest = samples[2];
        if let Some(trend) = Trend::of(samples[1], &samples).filter(|_| latest.population > MOST_CELLS / 5) {
            return Ok(Fate::SeemsToGrow(trend));
        } else if latest.population > MOST_CELLS {
            return Err(Obstacle::TooLarge);
        } else if time == ash.next_time() {
            if let Some(ash) = ash.attempt_on(subject, state.clone())? {
                return settled(&subject.lists, &mut subject.catalogue, &ash);
            }
        } else if !is_steady(samples) {
            emitters.pass();
        } else if let Some(emitter) = emitters.attempt_on(subject, state.clone())? {
            return one_engine(subject, &emitter);
        } else {
            attempts += u32::from(emitters.rhythm.is_some());
            if attempts == ATTEMPTS_BEFORE_WEB
                && let Some(fate) = web(subject, time)?
            {
                return Ok(fate);
            }
        }
    }
    // A large ship can be slow to divide into objects, and plain to see whole.
    let cells = subject.cells(&state)?;
    let whole = subject.catalogue.recognise(&subject.lists, &cells, SAMPLES)?.ok_or(Obstacle::Unproved)?;
    let objects = apgcodes(&subject.lists, &mut subject.catalogue, &[whole])?;
    Ok(Fate::Settles { objects, by: subject.time(&state).unsigned_abs() })
}

fn one_engine(subject: &mut Subject<'_>, emitter: &Emitter) -> Result<Fate> {
    let (apgcode, bystanders) = emitter.apgcode_and_bystanders(subject)?;
    let mut objects =
        apgcodes(&subject.lists, &mut subject.catalogue, &[&bystanders[..], &emitter.parts.debris].concat())?;
    objects.push(apgcode.into());
    Ok(Fate::Grows { objects, kind: emitter.kind(), motion: emitter.motion() })
}

fn web(subject: &mut Subject<'_>, steady_from: i64) -> Result<Option<Fate>> {
    let guard = subject.lists.control.with_timeout(LONGEST_WEB_SEARCH);
    let Ok(growth) = subject.under(&guard, |subject| linear_growth::prove_alone(subject, steady_from)) else {
        return Ok(subject.lists.control.check().map(|()| None)?);
    };
    let onset = growth.web.onset(subject)?;
    let debris = growth.web.debris(subject, &onset)?;
    let mut objects = apgcodes(&subject.lists, &mut subject.catalogue, &debris)?;
    match growth.apgcode(subject, &debris)? {
        Some(apgcode) => objects.push(apgcode.into()),
        None => objects.extend(growth.engines.iter().map(|_| LINEAR.into())),
    }
    Ok(Some(Fate::Grows { objects, kind: growth.engines[0].kind, motion: growth.engines[0].motion.clone() }))
}

/// That of each of the finest parts of some objects.
fn apgcodes(lists: &ListRule, catalogue: &mut Catalogue, objects: &[Object]) -> Result<Vec<Apgcode>> {
    let counts = tally(lists, catalogue, objects, false)?.into_iter();
    Ok(counts.flat_map(|((apgcode, _), count)| std::iter::repeat_n(Apgcode::from(apgcode), count as usize)).collect())
}

pub(super) fn settled(lists: &ListRule, catalogue: &mut Catalogue, ash: &Ash) -> Result<Fate> {
    Ok(Fate::Settles { objects: apgcodes(lists, catalogue, &ash.objects)?, by: ash.time as u64 })
}

/// The lifespan of some cells that are known to be ash `by` a time.
pub(super) fn lifespan(rule: &Rule, cells: &[Cell], by: i64, control: &Control) -> Result<Option<u64>, Stop> {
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

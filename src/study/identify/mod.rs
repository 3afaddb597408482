//! Says what a pattern is. Heuristics propose, and only exact comparison accepts.
//!
//! [`strategies`] runs five kinds of proof by turns: that the whole pattern recurs ([`recurrence`]), that
//! it has become objects which never meet ([`ash`]), that one engine emits objects for ever
//! ([`emitter`]), that it grows along lines ([`linear_growth`]), and that it fills areas ([`quadratic_growth`]).
//! Beside them, [`growth_survey`] looks at the far future.

pub(crate) mod analysis;
pub(crate) mod ash;
mod cycle;
mod debris;
mod describe;
pub(crate) mod emitter;
mod formula;
pub(crate) mod growth_code;
mod growth_survey;
mod infobox;
mod lifespan;
pub(crate) mod linear_growth;
mod quadratic_growth;
mod recipe_period;
mod recurrence;
mod sketch;
mod strategies;
pub(crate) mod subject;
#[cfg(test)]
mod tests;
pub(crate) mod torus;

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use crate::base::digits::grouped;
use crate::base::{Control, Error, Result};
use crate::objects::Obstacle;
use crate::pattern::Pattern;
pub use analysis::{Analysis, Engine, Filling, Fraction, GrowthLaw, Kind, Searched, Synthesis, Trend, TrendKind};
use cycle::{Cycle, Return};
pub use formula::{Polynomial, PopulationFormula};
use recurrence::Sightings;
use strategies::{Finding, Search};
use subject::Subject;

/// The time for a search whose caller set no deadline.
const DEFAULT_BUDGET: Duration = Duration::from_secs(10);
/// Statistics may take this long, or twice as long as the search, or a tenth of the time that the caller has left.
const STATISTICS_BUDGET: Duration = Duration::from_secs(5);

/// What a pattern is, by the general searches. `expected` is a period to try first.
pub(super) fn search(pattern: &Pattern, expected: Option<&BigUint>, control: &Control) -> Analysis {
    Subject::with(pattern, |subject| match expected {
        Some(period) => identify_expecting(subject, period, control),
        None => identify(subject, Sightings::default(), control),
    })
}

fn identify_expecting(subject: &mut Subject<'_>, period: &BigUint, control: &Control) -> Analysis {
    let (started, start) = (Instant::now(), subject.start.clone());
    let later = subject.stepper.advance(subject.store, &start, period, control);
    let (reached, has_run) = (control.progress().generation().0.max(start.generation.clone()), later.is_ok());
    let least = subject.under(control, |subject| match subject.translation(&start, &later?)? {
        Some(shift) => Return { state: start.clone(), period: period.clone(), shift }.least(subject),
        None => Err(Obstacle::Unproved),
    });
    match least {
        Ok(found) => subject
            .under(&for_statistics(control, started), |subject| describe::recurrent(subject, &found, &start, None)),
        Err(Obstacle::Stopped(_)) => {
            let analysis = identify(subject, Sightings::default(), control);
            let (done, period) = (grouped(reached - &start.generation), grouped(period));
            let evidence = match has_run {
                true => format!("all {period} generations were run, but the least period was not reached"),
                false => format!("{done} of the {period} generations that were expected have been run"),
            };
            Analysis { evidence: (!analysis.proved).then_some(evidence), ..analysis }
        }
        Err(_) => identify(subject, Sightings::default(), control),
    }
}

pub(super) fn for_statistics(control: &Control, started: Instant) -> Control {
    control.with_timeout(STATISTICS_BUDGET.max(2 * started.elapsed()).max(control.time_left().unwrap_or_default() / 10))
}

/// Searches, completes what was found, and describes it. Each of the three has its own allowance of time.
fn identify(subject: &mut Subject<'_>, sightings: Sightings, control: &Control) -> Analysis {
    let (started, mut search) = (Instant::now(), Search::new(subject, sightings));
    let finding = search.run(subject, &budgeted(control));
    // An answer in hand is worth as long again to complete, unless the caller has set the deadline.
    let completing = &budgeted(control);
    let cycle = match finding {
        None => return describe::conjectured(subject, &search).unwrap_or_else(|| describe::unknown(subject, &search)),
        Some(Finding::Emitter(emitter)) => {
            let mut analysis = subject.under(completing, |subject| describe::emitter(subject, &emitter));
            let allowance = for_statistics(control, started);
            subject.under(&allowance, |subject| describe::add_history(subject, &mut analysis, &emitter));
            return analysis;
        }
        Some(Finding::Web(works)) => {
            let analysis = subject.under(&for_statistics(control, started), |subject| describe::web(subject, works));
            return describe::with_outlook(analysis, &search);
        }
        Some(Finding::Areas(areas)) => {
            return subject.under(&for_statistics(control, started), |subject| describe::areas(subject, areas));
        }
        Some(Finding::Scattered) => return describe::scattered(),
        Some(Finding::Return(found)) => subject.under(completing, |subject| Cycle::of_return(subject, found)),
        Some(Finding::Ash(ash)) => match subject.under(completing, |subject| Cycle::of_ash(subject, &ash)) {
            Some(cycle) => cycle,
            None => return subject.under(completing, |subject| describe::stabilized(subject, &ash)),
        },
    };
    let Cycle { found, onset: Ok(onset), parts } = cycle else {
        let period = cycle.found.period;
        let evidence = format!(
            "it comes to recur after {period} generations, but the least period and pre-period were not reached"
        );
        return Analysis { evidence: Some(evidence), ..describe::unknown(subject, &search) };
    };
    subject.under(&for_statistics(control, started), |subject| {
        describe::recurrent(subject, &found, &onset, parts.as_deref())
    })
}

/// The least period of a pattern that recurs from its present state, or none for one that is proved never to.
/// It fails if neither is proved by the deadline, or in the default time if there is none.
pub(crate) fn least_period(pattern: &Pattern, control: &Control) -> Result<Option<BigUint>> {
    Subject::with(pattern, |subject| {
        let mut search = Search::new(subject, Sightings::default());
        search.may_give_up = false;
        let Some(finding) = search.run(subject, &budgeted(&control.muted())) else {
            control.check()?;
            return Err(if search.short_of_memory { Error::OutOfMemory } else { Error::TimedOut });
        };
        let cycle = subject.under(control, |subject| match finding {
            Finding::Return(found) => Some(Cycle::of_return(subject, found)),
            Finding::Ash(ash) => Cycle::of_ash(subject, &ash),
            Finding::Emitter(_) | Finding::Web(_) | Finding::Areas(_) | Finding::Scattered => None,
        });
        let Some(Cycle { found, onset, .. }) = cycle else { return Ok(None) };
        match onset {
            Ok(onset) => Ok((onset.generation == pattern.state.generation).then_some(found.period)),
            Err(Obstacle::Stopped(stop)) => Err(stop.into()),
            Err(_) => Err(Error::too_large("the pattern comes to recur, but its least period is out of reach")),
        }
    })
}

fn budgeted(control: &Control) -> Control {
    control.with_timeout(control.time_left().unwrap_or(DEFAULT_BUDGET))
}

//! Says what a pattern is. Heuristics propose, and only exact comparison accepts.
//!
//! [`search`] runs three kinds of proof by turns: that the whole pattern recurs ([`recurrence`]), that
//! it has become objects which never meet ([`ash`]), and that it emits for ever ([`emitter`]).

mod ash;
mod cells;
mod census;
mod clusters;
mod describe;
mod emitter;
mod lab;
mod names;
mod object;
mod obstacle;
mod partition;
mod pose;
mod recurrence;
mod report;
mod search;
mod statistics;
#[cfg(test)]
mod tests;
mod track;

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use crate::control::Control;
use crate::error::{Error, Result};
use crate::num::Natural;
use crate::tree::State;
use crate::universe::Universe;
use lab::{Lab, MAX_TIME};
use object::Object;
use obstacle::Obstacle;
use recurrence::{Return, Sightings};
pub use report::{Analysis, Fraction, Kind, Motion, Objects, Searched};
use search::{Finding, Search};

/// The time for a search whose caller set no deadline.
const DEFAULT_BUDGET: Duration = Duration::from_secs(10);
/// Statistics may take this long, or twice as long as the search.
const STATISTICS_BUDGET: Duration = Duration::from_secs(5);

impl Universe {
    /// Finds out what the pattern is, and leaves it at its generation. See [`Analysis`].
    ///
    /// The search ends on [`Kind::Unknown`] when `control` stops it, or after ten seconds if that
    /// has no deadline.
    pub fn identify(&mut self, control: &Control) -> Result<Analysis> {
        self.check_reach(&MAX_TIME.unsigned_abs().into())?;
        Ok(Lab::with(&self.pattern, |lab| identify(lab, Sightings::default(), control)))
    }

    /// The same, but first tries whether the pattern recurs after `period`, which costs about as much
    /// as advancing that far. The analysis has the true period, whether or not that is the one claimed.
    ///
    /// ```
    /// use hashlife::{Control, Pattern, Universe};
    ///
    /// let mut pulsar = Universe::new(Pattern::builtin("pulsar").unwrap());
    /// let analysis = pulsar.identify_expecting(&6.into(), &Control::new())?;
    /// assert_eq!(analysis.motion.unwrap().period, 3.into());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn identify_expecting(&mut self, period: &Natural, control: &Control) -> Result<Analysis> {
        if period.0.bits() == 0 {
            return Err(Error::invalid("a period is at least 1"));
        }
        self.check_reach(period.max(&MAX_TIME.unsigned_abs().into()))?;
        Ok(Lab::with(&self.pattern, |lab| identify_expecting(lab, &period.0, control)))
    }
}

fn identify_expecting(lab: &mut Lab<'_>, period: &BigUint, control: &Control) -> Analysis {
    let (started, start) = (Instant::now(), lab.start.clone());
    let later = lab.advance_watched(&start, period, control);
    let least = lab.under(control, |lab| match lab.translation(&start, &later?)? {
        Some(shift) => Return { state: start.clone(), period: period.clone(), shift }.least(lab),
        None => Err(Obstacle::Unproved),
    });
    match least {
        Ok(found) => lab.under(&for_statistics(control, started), |lab| describe::recurrent(lab, &found, &start, None)),
        Err(_) => identify(lab, Sightings::default(), control),
    }
}

fn for_statistics(control: &Control, started: Instant) -> Control {
    control.with_timeout(STATISTICS_BUDGET.max(2 * started.elapsed()))
}

/// Searches, completes what was found, and describes it. Each of the three has its own allowance of time.
fn identify(lab: &mut Lab<'_>, sightings: Sightings, control: &Control) -> Analysis {
    let (started, mut search) = (Instant::now(), Search::new(lab, sightings));
    let finding = search.run(lab, &budgeted(control));
    // An answer in hand is worth as long again to complete, unless the caller has set the deadline.
    let completing = &budgeted(control);
    let cycle = match finding.or_else(|| search.seeker.conjecture.take().map(Finding::Emitter)) {
        None => return describe::unknown(lab, &search),
        Some(Finding::Emitter(emitter)) => return lab.under(completing, |lab| describe::emitter(lab, &emitter)),
        Some(Finding::Return(found)) => lab.under(completing, |lab| Cycle::of_return(lab, found)),
        Some(Finding::Ash(ash)) => match describe::common_return(&ash, &lab.start) {
            None => return lab.under(completing, |lab| describe::stabilized(lab, &ash)),
            Some(found) => {
                Cycle { found, onset: lab.under(completing, |lab| ash.onset(lab)), parts: Some(ash.objects) }
            }
        },
    };
    let Cycle { found, onset: Ok(onset), parts } = cycle else {
        let period = cycle.found.period;
        let evidence = format!(
            "it comes to recur after {period} generations, but the least period and pre-period were not reached"
        );
        return Analysis { evidence: Some(evidence), ..describe::unknown(lab, &search) };
    };
    lab.under(&for_statistics(control, started), |lab| describe::recurrent(lab, &found, &onset, parts.as_deref()))
}

fn budgeted(control: &Control) -> Control {
    control.with_timeout(control.time_left().unwrap_or(DEFAULT_BUDGET))
}

/// A recurrence of the whole pattern.
struct Cycle {
    /// Its period is the least if `onset` was reached.
    found: Return,
    /// The first state that recurs.
    onset: Result<State, Obstacle>,
    /// The separate objects that it consists of, if that is how it was found.
    parts: Option<Vec<Object>>,
}

impl Cycle {
    fn of_return(lab: &mut Lab<'_>, found: Return) -> Self {
        match found.clone().least(lab) {
            Ok(least) => Self { onset: least.onset(lab), found: least, parts: None },
            Err(obstacle) => Self { found, onset: Err(obstacle), parts: None },
        }
    }
}

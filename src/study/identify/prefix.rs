//! Checks an apgcode's prefix against what its cells do. A code names no rule, so it is often given under the wrong one.

use std::time::Duration;

use super::cycle::Return;
use super::subject::Subject;
use crate::base::control::Control;
use crate::base::error::{Result, quote};
use crate::objects::obstacle::Obstacle;
use crate::pattern::Pattern;
use crate::pattern::format::apgcode::Prefix;

/// A true code takes far less. One that claims a long period for chaos must not hold up its loading.
const TIME_ALLOWED: Duration = Duration::from_millis(500);

/// A note for a pattern that is not what its code says.
pub(crate) fn contradiction(code: &str, pattern: &Pattern, control: &Control) -> Result<Option<String>> {
    let (period, moves, what) = match Prefix::of(code) {
        Some(Prefix::StillLife { .. }) => (1, false, "a still life".to_owned()),
        Some(Prefix::Oscillator { period }) => (period, false, format!("an oscillator of period {period}")),
        Some(Prefix::Spaceship { period }) => (period, true, format!("a spaceship of period {period}")),
        None => return Ok(None),
    };
    let alone = pattern.copied_under(pattern.rule().of_live_cells().unbounded())?;
    let is_true = Subject::with(&alone, |subject| {
        subject.under(&control.with_timeout(TIME_ALLOWED), |subject| {
            let state = subject.start.clone();
            let later = subject.advance(&state, period)?;
            let shift = subject.translation(&state, &later)?.filter(|shift| period > 0 && shift.is_zero() != moves);
            let Some(shift) = shift else { return Ok(false) };
            Ok::<_, Obstacle>(Return { state, period: period.into(), shift }.least(subject)?.period == period.into())
        })
    });
    let (code, rule) = (quote(code), alone.rule());
    Ok(match is_true {
        Ok(true) => None,
        Ok(false) => Some(format!("the code {code} names {what}, which its cells are not under {rule}")),
        Err(_) => Some(format!("the code {code} names {what}, which its cells were not found to be under {rule}")),
    })
}

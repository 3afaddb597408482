//! Checks an apgcode's prefix against what its cells do. A code names no rule, so it is often given under the wrong one.

use std::time::Duration;

use super::apgcode_prefix::Prefix;
use crate::base::{Control, Offset, Result, primes, quote};
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;

/// A true code takes far less. One that claims a long period for chaos must not hold up its loading.
const TIME_ALLOWED: Duration = Duration::from_millis(500);

/// A note for a pattern that is not what its code says.
pub(super) fn contradiction(code: &str, pattern: &Pattern, control: &Control) -> Result<Option<String>> {
    let (period, moves, what) = match Prefix::of(code) {
        Some(Prefix::StillLife { .. }) => (1, false, "a still life".to_owned()),
        Some(Prefix::Oscillator { period }) => (period, false, format!("an oscillator of period {period}")),
        Some(Prefix::Spaceship { period }) => (period, true, format!("a spaceship of period {period}")),
        None => return Ok(None),
    };
    let alone = pattern.copied_under(pattern.rule().of_live_cells().unbounded())?;
    // A grid may number its triangles the other way round.
    let alone = alone.shifted(&i64::from(pattern.rule().is_odd_cell(&Offset::default())).into(), &0.into())?;
    let is_true = has_least_period(&alone, period, moves, &control.with_timeout(TIME_ALLOWED).muted());
    let (code, rule) = (quote(code), alone.rule());
    Ok(match is_true {
        Ok(true) => None,
        Ok(false) => Some(format!("the code {code} names {what}, which its cells are not under {rule}")),
        Err(_) => Some(format!("the code {code} names {what}, which its cells were not found to be under {rule}")),
    })
}

fn has_least_period(pattern: &Pattern, period: u64, moves: bool, control: &Control) -> Result<bool> {
    let shift_after = |generations: u64| -> Result<Option<Offset>> {
        let mut later = Universe::new(pattern.clone());
        later.advance_with(&generations.into(), control)?;
        let shift = pattern.edit(|store| Ok(pattern.state.tree.shift_onto(store, &later.pattern.state.tree)?))?;
        let is_in_phase = !pattern.rule().compiled().strobes || generations.is_multiple_of(2);
        Ok(shift
            .filter(|shift| is_in_phase && pattern.rule().allows_shift(shift))
            .or(pattern.is_empty().then(Offset::default)))
    };
    let recurs = period > 0 && shift_after(period)?.is_some_and(|shift| shift.is_zero() != moves);
    let primes = primes::factors(&period.max(1).into()).unwrap_or_default();
    primes.into_iter().try_fold(recurs, |is_least, prime| Ok(is_least && shift_after(period / prime)?.is_none()))
}

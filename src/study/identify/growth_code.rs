//! Catagolue's code for linear growth, such as `yl144_1_16_afb5…`, which Adam P. Goucher devised. It is made of
//! populations alone.

use md5::{Digest, Md5};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::subject::Subject;
use crate::objects::{Obstacle, Result};
use crate::tree::State;

const LONGEST_CYCLE: i64 = 1 << 15;

/// The code of a pattern whose gain in a `cycle` repeats every cycle from some state on. `excluded` gives the cells that
/// are no part of the engine or its output, by the time since that state.
pub(super) fn growth_code(
    subject: &mut Subject<'_>,
    state: &State,
    cycle: i64,
    excluded: impl Fn(i64) -> usize,
) -> Result<String> {
    if cycle > LONGEST_CYCLE {
        return Err(Obstacle::TooLarge);
    }
    let (mut state, first, mut populations) = (state.clone(), BigInt::from(subject.population(state)), Vec::new());
    for time in 0..2 * cycle {
        let gained = BigInt::from(subject.population(&state)) - &first - excluded(time);
        populations.push(gained.to_i64().ok_or(Obstacle::TooLarge)?);
        state = subject.advance(&state, 1u8)?;
    }
    of_populations(populations).ok_or(Obstacle::Unproved)
}

/// `populations` are those of two cycles.
fn of_populations(mut populations: Vec<i64>) -> Option<String> {
    let cycle = populations.len() / 2;
    (0..2 * cycle).for_each(|time| populations.push(2 * populations[time + cycle] - populations[time]));
    let gain = |time: usize, lag: usize| populations[time + lag] - populations[time];
    // Whether the gain in some time is the same a `lag` later.
    let repeats = |time: usize, lag: usize| (0..2 * cycle).all(|start| gain(start, time) == gain(start + lag, time));
    let period = (1..=cycle).find(|&period| repeats(period, period))?;
    let beat = (1..=period).find(|&beat| repeats(period, beat))?;
    // These wrap at 32 bits, as apgsearch's do.
    let moment =
        |power| (0..period).fold(0i32, |sum, time| sum.wrapping_add((gain(time, beat) as i32).wrapping_pow(power)));
    Some(format!("yl{period}_{beat}_{}_{}", moment(1), md5(&format!("{}#{}", moment(2), moment(3)))))
}

/// In hexadecimal.
pub(crate) fn md5(text: &str) -> String {
    format!("{:032x}", u128::from_be_bytes(Md5::digest(text).into()))
}

//! When a pattern that grows for ever has settled: the first generation at which it equals its final parts, run backwards.

use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use super::subject::Subject;
use crate::objects::Result;
use crate::tree::State;

/// Objects that pass each other may give off a spark and go on, which hides a match for up to 2 to this power generations.
const LONGEST_SPARK: u32 = 10;

/// The first state that `is_settled`. All do from some time on.
///
/// The time doubles until one is, and the last doubling is then halved. A match is lost again only while two parts
/// brush past each other, so the generations before the answer are probed for an earlier one.
pub(super) fn first_settled(
    subject: &mut Subject<'_>,
    mut is_settled: impl FnMut(&mut Subject<'_>, &State) -> Result<bool>,
) -> Result<State> {
    let start = subject.start.clone();
    if is_settled(subject, &start)? {
        return Ok(start);
    }
    let (mut before, mut after) = (start.clone(), subject.advance(&start, 1u8)?);
    while !is_settled(subject, &after)? {
        let later = subject.advance(&after, &after.generation - &start.generation)?;
        before = std::mem::replace(&mut after, later);
    }
    'bisecting: loop {
        let half = (&after.generation - &before.generation) / 2u8;
        if !half.is_zero() {
            let middle = subject.advance(&before, half)?;
            let end = if is_settled(subject, &middle)? { &mut after } else { &mut before };
            *end = middle;
            continue;
        }
        let age = &after.generation - &start.generation;
        for time in (1..=LONGEST_SPARK).filter_map(|power| age.checked_sub(&BigUint::from(1u32 << power))) {
            let earlier = subject.advance(&start, time)?;
            if is_settled(subject, &earlier)? {
                (before, after) = (start.clone(), earlier);
                continue 'bisecting;
            }
        }
        return Ok(after);
    }
}

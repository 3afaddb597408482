//! Simple fractions near a given one.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::Zero;

/// The convergents of a fraction's continued fraction, as numerators and denominators. Each is nearer than any
/// simpler fraction, and the last is the fraction itself.
pub(crate) fn convergents(numerator: &BigUint, denominator: &BigUint) -> impl Iterator<Item = [BigUint; 2]> + use<> {
    let mut rest = [numerator.clone(), denominator.clone()];
    let (mut before, mut last) = ([0u8, 1].map(BigUint::from), [1u8, 0].map(BigUint::from));
    std::iter::from_fn(move || {
        let (whole, remainder) = (!rest[1].is_zero()).then(|| rest[0].div_rem(&rest[1]))?;
        rest = [std::mem::take(&mut rest[1]), remainder];
        let next = [0, 1].map(|part| &whole * &last[part] + &before[part]);
        before = std::mem::replace(&mut last, next);
        Some(last.clone())
    })
}

/// How far apart two numbers are.
pub(crate) fn distance(a: BigUint, b: BigUint) -> BigUint {
    if a < b { b - a } else { a - b }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn those_of_pi_are_the_famous_ones() {
        let found = Vec::from_iter(convergents(&314_159_265u32.into(), &100_000_000u32.into()).take(4));
        assert_eq!(found, [[3u32, 1], [22, 7], [333, 106], [355, 113]].map(|parts| parts.map(BigUint::from)));
    }
}

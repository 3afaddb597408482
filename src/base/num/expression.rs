//! The grammar of numbers: sums and differences of products of powers of literals.
//! Every intermediate value is bounded before it is computed, so parsing is always quick.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use super::{MAX_LOG2, log2, within_limit};
use crate::base::error::{Error, Result, quote};

/// Room for the longest literal, with a separator after each digit.
const MAX_LENGTH: usize = MAX_LOG2 as usize;

enum Fault {
    Malformed,
    Tower,
    Negative,
    TooLarge,
}

impl Fault {
    fn about(self, text: &str) -> Error {
        let text = quote(text);
        match self {
            Self::Malformed => Error::invalid(format!(
                "{text} is not a whole number; write it like 1000, 1_000, 1,000,000, 1e6, 2^40, 2**40 or 3*2^50+1"
            )),
            Self::Tower => Error::invalid(format!("{text} stacks powers; work the exponent out")),
            Self::Negative => Error::invalid(format!("{text} is negative")),
            Self::TooLarge => Error::too_large(format!("{text} is past the limit of 2^{MAX_LOG2}")),
        }
    }
}

pub(super) fn natural(text: &str) -> Result<BigUint> {
    let unsigned = if text.trim_start().starts_with('-') { Err(Fault::Negative) } else { sum(text) };
    unsigned.and_then(|value| value.to_biguint().ok_or(Fault::Negative)).map_err(|fault| fault.about(text))
}

pub(super) fn integer(text: &str) -> Result<BigInt> {
    sum(text).map_err(|fault| fault.about(text))
}

fn sum(text: &str) -> Result<BigInt, Fault> {
    if text.len() > MAX_LENGTH {
        return Err(Fault::TooLarge);
    }
    let text = &text.trim().replace("**", "^")[..];
    let (mut negative, mut rest) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let mut total = BigInt::zero();
    loop {
        let end = rest.find(['+', '-']).unwrap_or(rest.len());
        let term = BigInt::from(product(&rest[..end])?);
        total += if negative { -term } else { term };
        if end == rest.len() {
            return if within_limit(total.magnitude()) { Ok(total) } else { Err(Fault::TooLarge) };
        }
        negative = rest[end..].starts_with('-');
        rest = &rest[end + 1..];
    }
}

fn product(text: &str) -> Result<BigUint, Fault> {
    text.split('*').try_fold(BigUint::one(), |product, factor| bounded(product * power(factor)?))
}

fn power(text: &str) -> Result<BigUint, Fault> {
    match text.split_once('^') {
        None => literal(text),
        Some((_, exponent)) if exponent.contains('^') => Err(Fault::Tower),
        // `1e3^2` could mean (1e3)^2 or 1e(3^2).
        Some((base, exponent)) => raise(&digits(base.trim())?, &literal(exponent)?),
    }
}

fn literal(text: &str) -> Result<BigUint, Fault> {
    match text.trim().split_once(['e', 'E']) {
        None => digits(text.trim()),
        Some((mantissa, exponent)) => bounded(digits(mantissa)? * raise(&10u8.into(), &digits(exponent)?)?),
    }
}

/// Digits, with underscores between any of them or commas between groups of three.
fn digits(text: &str) -> Result<BigUint, Fault> {
    let numeric = |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    let well_formed = match text.split_once(',') {
        None => text.split('_').all(numeric),
        Some((head, tail)) => {
            numeric(head)
                && head.len() <= 3
                && !head.starts_with('0')
                && tail.split(',').all(|group| numeric(group) && group.len() == 3)
        }
    };
    let value = well_formed.then(|| text.replace([',', '_'], "").parse().ok()).flatten();
    bounded(value.ok_or(Fault::Malformed)?)
}

fn raise(base: &BigUint, exponent: &BigUint) -> Result<BigUint, Fault> {
    let exponent = exponent.to_u32().ok_or(Fault::TooLarge)?;
    if log2(base) * f64::from(exponent) > (MAX_LOG2 + 1) as f64 {
        return Err(Fault::TooLarge);
    }
    bounded(base.pow(exponent))
}

fn bounded(value: BigUint) -> Result<BigUint, Fault> {
    if within_limit(&value) { Ok(value) } else { Err(Fault::TooLarge) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_documented_spelling_is_exact() {
        for (text, value) in [
            ("0", 0u128),
            ("1_000", 1000),
            ("1,000,000", 1_000_000),
            ("1e6", 1_000_000),
            ("3E2", 300),
            ("3*2^50", 3 << 50),
            ("3*2**50", 3 << 50),
            ("2^64 + 1", (1 << 64) + 1),
            ("2^128-1", u128::MAX),
            ("1-2+3", 2),
        ] {
            assert_eq!(natural(text).unwrap(), value.into(), "{text}");
        }
    }

    #[test]
    fn anything_else_is_refused() {
        for text in [
            "", "-5", "+5", "1.5", "1.5e3", "2^", "abc", "1,5", "0,500", "1__0", "1 000", "2^2^2", "1-2", "1e-3",
            "1e+3", "2***3", "2**2**2", "2* *3", "0x10",
        ] {
            assert!(matches!(natural(text), Err(Error::Invalid { .. })), "{text}");
        }
    }

    #[test]
    fn the_limit_is_inclusive() {
        assert!(natural("2^16384").is_ok());
        for text in ["2^16384+1", "2^16385", "9^999999999", "1e99999999999", "2^9000*2^9000"] {
            assert!(matches!(natural(text), Err(Error::TooLarge { .. })), "{text}");
        }
    }
}

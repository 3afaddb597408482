//! Prime factors, for proving that a period is the least.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

/// Trial division goes at most this far, to leave a part that fits 64 bits.
const TRIAL_LIMIT: u64 = 1 << 16;

/// The distinct primes that divide a positive `n`, rising, or `None` if it is too hard to factor.
pub(crate) fn factors(n: &BigUint) -> Option<Vec<u64>> {
    let mut rest = n.clone();
    let mut primes = Vec::new();
    for divisor in 2..TRIAL_LIMIT {
        if rest.bits() <= u64::BITS.into() {
            break;
        }
        while (&rest % divisor).is_zero() {
            primes.push(divisor);
            rest /= divisor;
        }
    }
    let small = machine_factor::factorize(rest.to_u64()?);
    primes.extend(small.factors[..small.len].iter().filter(|&&factor| factor > 1));
    primes.sort_unstable();
    primes.dedup();
    Some(primes)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn finds_small_and_large_primes() {
        assert!(factors(&1u8.into()).unwrap().is_empty());
        assert_eq!(factors(&565_248u32.into()).unwrap(), [2, 3, 23]);
        assert_eq!(factors(&(BigUint::from(1_000_003u64 * 998_244_353) << 200)).unwrap(), [2, 1_000_003, 998_244_353]);
        assert_eq!(factors(&(65_537u64 * 65_537).into()).unwrap(), [65_537]);
    }

    #[test]
    fn agrees_with_trial_division_on_small_numbers_and_their_products() {
        let by_trial = |n: u64| {
            let divisors = (1..=n.isqrt()).filter(|d| n.is_multiple_of(*d)).flat_map(|d| [d, n / d]);
            BTreeSet::from_iter(divisors.filter(|&d| d > 1 && (2..=d.isqrt()).all(|e| !d.is_multiple_of(e))))
        };
        let large = (1..300u64).map(|k| k.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32);
        for (a, b) in
            (1..5000).map(|n| (n, 1)).chain(large.clone().zip(large.clone().skip(1))).chain(large.map(|n| (n, n)))
        {
            assert_eq!(factors(&(a * b).into()).unwrap(), Vec::from_iter(&by_trial(a) | &by_trial(b)), "{a} * {b}");
        }
    }

    #[test]
    fn gives_up_on_a_huge_cofactor() {
        assert_eq!(factors(&((BigUint::from(1u8) << 127) - 1u8)), None);
    }
}

//! Prime factors, for proving that a period is the least.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

/// Trial division goes this far; what remains must then fit 64 bits.
const TRIAL_LIMIT: u64 = 1 << 16;

/// The distinct primes that divide a positive `n`, rising, or `None` if it is too hard to factor.
pub(crate) fn factors(n: &BigUint) -> Option<Vec<u64>> {
    let mut rest = n.clone();
    let mut primes = Vec::new();
    for divisor in 2..TRIAL_LIMIT {
        if rest < BigUint::from(divisor * divisor) {
            break;
        }
        while (&rest % divisor).is_zero() {
            primes.push(divisor);
            rest /= divisor;
        }
    }
    let mut unsplit = vec![rest.to_u64()?];
    while let Some(n) = unsplit.pop() {
        if is_prime(n) {
            primes.push(n);
        } else if n > 1 {
            let divisor = split(n);
            unsplit.extend([divisor, n / divisor]);
        }
    }
    primes.sort_unstable();
    primes.dedup();
    Some(primes)
}

fn multiply(a: u64, b: u64, modulus: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

/// Miller-Rabin, which these witnesses make exact below 2^64.
fn is_prime(n: u64) -> bool {
    const WITNESSES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if n <= 37 {
        return WITNESSES.contains(&n);
    }
    let twos = (n - 1).trailing_zeros();
    let odd = BigUint::from((n - 1) >> twos);
    WITNESSES.iter().all(|&witness| {
        let first = BigUint::from(witness).modpow(&odd, &n.into()).to_u64();
        let mut squares = std::iter::successors(first, |&x| Some(multiply(x, x, n))).take(twos as usize);
        first == Some(1) || squares.any(|x| x == n - 1)
    })
}

/// A proper divisor of a composite with no small factors, by Pollard's rho.
fn split(n: u64) -> u64 {
    let mut seed = 1;
    loop {
        let next = |x: u64| ((u128::from(multiply(x, x, n)) + seed) % u128::from(n)) as u64;
        let (mut slow, mut fast, mut divisor) = (2, 2, 1);
        while divisor == 1 {
            (slow, fast) = (next(slow), next(next(fast)));
            divisor = slow.abs_diff(fast).gcd(&n);
        }
        if divisor != n {
            return divisor;
        }
        seed += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_small_and_large_primes() {
        assert_eq!(factors(&1u8.into()).unwrap(), []);
        assert_eq!(factors(&565_248u32.into()).unwrap(), [2, 3, 23]);
        assert_eq!(factors(&(BigUint::from(1_000_003u64 * 998_244_353) << 200)).unwrap(), [2, 1_000_003, 998_244_353]);
        assert_eq!(factors(&(65_537u64 * 65_537).into()).unwrap(), [65_537]);
    }

    #[test]
    fn gives_up_on_a_huge_cofactor() {
        assert_eq!(factors(&((BigUint::from(1u8) << 127) - 1u8)), None);
    }
}

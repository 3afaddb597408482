//! Exact integers of any size. They wrap `num-bigint` so that it stays out of the public API.

pub(crate) mod digits;
mod expression;
pub(crate) mod fractions;
pub(crate) mod primes;

use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_traits::{CheckedSub, ToPrimitive, Zero};

use super::error::{Error, Result};

/// Generations and coordinates reach 2 to this power.
pub(crate) const MAX_LOG2: u64 = 16_384;

/// An exact natural number: a generation, a population or a length.
///
/// It parses from a literal (`1000`, `1_000`, `1,000,000`, `1e6`) or from sums, products and
/// powers of literals (`3*2^50`, `2^128-1`), up to 2^16384.
///
/// ```
/// use hashlife::Natural;
///
/// let n: Natural = "2^64+1".parse()?;
/// assert_eq!(n.to_string(), "18446744073709551617");
/// assert!("1.5".parse::<Natural>().is_err());
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Natural(pub(crate) BigUint);

/// An exact signed integer: a coordinate or a displacement. It parses as a [`Natural`] does,
/// and may start with a minus sign.
///
/// ```
/// let x: hashlife::Integer = "-2^10".parse()?;
/// assert_eq!(x.to_i64(), Some(-1024));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Integer(pub(crate) BigInt);

impl Natural {
    /// The value, if it fits.
    ///
    /// ```
    /// assert_eq!(hashlife::Natural::from(7).to_u64(), Some(7));
    /// ```
    pub fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    /// The difference, unless it would be negative.
    ///
    /// ```
    /// use hashlife::Natural;
    /// assert_eq!(Natural::from(7).checked_sub(&5.into()), Some(2.into()));
    /// assert_eq!(Natural::from(5).checked_sub(&7.into()), None);
    /// ```
    pub fn checked_sub(&self, other: &Self) -> Option<Self> {
        self.0.checked_sub(&other.0).map(Self)
    }

    /// The quotient rounded down, unless `divisor` is zero.
    ///
    /// ```
    /// use hashlife::Natural;
    /// assert_eq!(Natural::from(7).checked_div(&2.into()), Some(3.into()));
    /// ```
    pub fn checked_div(&self, divisor: &Self) -> Option<Self> {
        (!divisor.0.is_zero()).then(|| Self(&self.0 / &divisor.0))
    }

    /// The decimal logarithm, which is finite even where the value outgrows a double.
    /// Zero gives negative infinity.
    ///
    /// ```
    /// let n: hashlife::Natural = "1e400".parse()?;
    /// assert!((n.log10() - 400.0).abs() < 1e-9);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn log10(&self) -> f64 {
        log2(&self.0) * std::f64::consts::LOG10_2
    }
}

impl Integer {
    /// The value, if it fits.
    ///
    /// ```
    /// assert_eq!(hashlife::Integer::from(-7).to_i64(), Some(-7));
    /// ```
    pub fn to_i64(&self) -> Option<i64> {
        self.0.to_i64()
    }

    /// The value, unless it is negative.
    pub fn to_natural(&self) -> Option<Natural> {
        self.0.to_biguint().map(Natural)
    }

    /// The number whose two's complement has these bytes, the lowest first. As when it is parsed, its magnitude
    /// is at most 2^16384.
    ///
    /// ```
    /// use hashlife::Integer;
    ///
    /// assert_eq!(Integer::from_le_bytes(&[0, 255])?, (-256).into());
    /// assert_eq!(Integer::from(128).to_le_bytes(), [128, 0]);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn from_le_bytes(bytes: &[u8]) -> Result<Self> {
        let value = BigInt::from_signed_bytes_le(bytes);
        match within_limit(value.magnitude()) {
            true => Ok(Self(value)),
            false => Err(Error::too_large(format!("the number is past the limit of 2^{MAX_LOG2}"))),
        }
    }

    /// The bytes that [`from_le_bytes`](Self::from_le_bytes) takes.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.0.to_signed_bytes_le()
    }
}

/// A number of any size as a double, and the power of two by which that falls short.
fn leading(n: &BigUint) -> (f64, f64) {
    let dropped = n.bits().saturating_sub(64);
    ((n >> dropped).to_f64().unwrap_or(0.0), dropped as f64)
}

/// The binary logarithm of a number of any size.
pub(crate) fn log2(n: &BigUint) -> f64 {
    let (value, dropped) = leading(n);
    value.log2() + dropped
}

/// `part / whole` for numbers of any size, and zero if `whole` is.
pub(crate) fn ratio(part: &BigUint, whole: &BigUint) -> f64 {
    let (part, whole) = (leading(part), leading(whole));
    if whole.0 == 0.0 { 0.0 } else { part.0 / whole.0 * (part.1 - whole.1).exp2() }
}

/// Whether a magnitude is at most 2^[`MAX_LOG2`].
pub(crate) fn within_limit(n: &BigUint) -> bool {
    n.bits() <= MAX_LOG2 || (n.bits() == MAX_LOG2 + 1 && n.count_ones() == 1)
}

impl FromStr for Natural {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        expression::natural(text).map(Self)
    }
}

impl FromStr for Integer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        expression::integer(text).map(Self)
    }
}

impl From<u64> for Natural {
    fn from(value: u64) -> Self {
        Self(value.into())
    }
}

impl From<i64> for Integer {
    fn from(value: i64) -> Self {
        Self(value.into())
    }
}

impl From<Natural> for Integer {
    fn from(value: Natural) -> Self {
        Self(value.0.into())
    }
}

impl Neg for &Integer {
    type Output = Integer;

    fn neg(self) -> Integer {
        Integer(-&self.0)
    }
}

macro_rules! arithmetic {
    ($number:ident: $($operator:ident $method:ident),*) => {
        $(impl $operator for &$number {
            type Output = $number;

            fn $method(self, other: Self) -> $number {
                $number((&self.0).$method(&other.0))
            }
        })*

        impl fmt::Display for $number {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }

        impl fmt::Debug for $number {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }
    };
}

arithmetic!(Natural: Add add, Mul mul);
arithmetic!(Integer: Add add, Sub sub, Mul mul);

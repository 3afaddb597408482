//! Periods and speeds.

use num_bigint::BigUint;
use num_integer::Integer as _;
use num_traits::{One, Zero};

use super::cell_list::Cell;
use crate::base::{Integer, Natural, Offset};

/// A period, and how far something moves in that time.
///
/// ```
/// use hashlife::{Control, Pattern, Universe};
///
/// let ship = Universe::new(Pattern::builtin("lwss").unwrap()).identify(&Control::new())?;
/// let motion = ship.motion.unwrap();
/// assert_eq!((motion.period.to_u64(), motion.dx.to_i64()), (Some(4), Some(-2)));
/// assert_eq!(motion.speed().unwrap(), "c/2 orthogonal");
/// assert_eq!(motion.unreduced_speed().unwrap(), "2c/4 orthogonal");
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Motion {
    /// The least number of generations after which it repeats.
    pub period: Natural,
    /// The cells moved to the right in one period.
    pub dx: Integer,
    /// The cells moved down in one period.
    pub dy: Integer,
}

impl Motion {
    pub(crate) fn of_cells(period: i64, shift: Cell) -> Self {
        Self::new(period.unsigned_abs(), Offset::new(shift.x, shift.y))
    }

    pub(crate) fn new(period: impl Into<BigUint>, shift: Offset) -> Self {
        Self { period: Natural(period.into()), dx: Integer(shift.x), dy: Integer(shift.y) }
    }

    /// The speed in lowest terms, such as `c/4 diagonal` or `(2,1)c/6`, unless it stays in place.
    pub fn speed(&self) -> Option<String> {
        self.speed_over(&self.period.0.gcd(self.dx.0.magnitude()).gcd(self.dy.0.magnitude()))
    }

    /// The speed over the whole period, such as `2c/4 orthogonal`.
    pub fn unreduced_speed(&self) -> Option<String> {
        self.speed_over(&BigUint::one())
    }

    fn speed_over(&self, divisor: &BigUint) -> Option<String> {
        let (x, y, period) =
            (self.dx.0.magnitude() / divisor, self.dy.0.magnitude() / divisor, &self.period.0 / divisor);
        let (far, near) = if x < y { (y, x) } else { (x, y) };
        let per = if period.is_one() { String::new() } else { format!("/{period}") };
        let times = if far.is_one() { String::new() } else { far.to_string() };
        match near {
            _ if far.is_zero() => None,
            _ if near.is_zero() => Some(format!("{times}c{per} orthogonal")),
            _ if near == far => Some(format!("{times}c{per} diagonal")),
            _ => Some(format!("({far},{near})c{per}")),
        }
    }
}

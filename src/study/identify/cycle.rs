//! From any return of the whole pattern to its least period, and to the first state that recurs.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::One;

use super::subject::Subject;
use crate::base::{Offset, primes};
use crate::objects::{Ash, Cell, Object, Obstacle, Result};
use crate::tree::State;

/// The least divisor of a period that is one too, and is a multiple of `beat`.
pub(super) fn least_divisor(
    mut period: BigUint,
    beat: &BigUint,
    mut holds: impl FnMut(&BigUint) -> Result<bool>,
) -> Result<BigUint> {
    // The largest first, since each success makes the other trials shorter.
    for prime in primes::factors(&(&period / beat)).ok_or(Obstacle::CannotFactor)?.into_iter().rev() {
        while period.is_multiple_of(&(beat * prime)) && holds(&(&period / prime))? {
            period /= prime;
        }
    }
    Ok(period)
}

/// A proved return: `period` generations after `state`, the pattern is that state, shifted.
#[derive(Clone)]
pub(super) struct Return {
    pub state: State,
    pub period: BigUint,
    pub shift: Offset,
}

impl Return {
    /// Reduces the period to the least. That one divides this, and its shift divides this shift
    /// likewise, so it is enough to try dividing by each prime of their common divisor.
    pub fn least(self, subject: &mut Subject<'_>) -> Result<Self> {
        let Self { state, period, mut shift } = self;
        let beat = &period / period.gcd(shift.x.magnitude()).gcd(shift.y.magnitude());
        let period = least_divisor(period, &beat, |shorter| {
            let later = subject.advance(&state, shorter.clone())?;
            Ok(subject.translation(&state, &later)?.map(|found| shift = found).is_some())
        })?;
        Ok(Self { state, period, shift })
    }

    /// The first state that recurs. Once one does, all later ones do, so this doubles its step and then bisects.
    pub fn onset(&self, subject: &mut Subject<'_>) -> Result<State> {
        let known = subject.time(&self.state);
        let start = subject.start.clone();
        if known == 0 {
            return Ok(start);
        }
        let mut pair = (subject.advance(&start, self.period.clone())?, start);
        if subject.translation(&pair.1, &pair.0)?.is_some() {
            return Ok(pair.1);
        }
        // `pair` is always a state that does not recur, with the one a period later.
        let (mut step, mut growing) = (1u64, true);
        while step > 0 {
            let mut recurs = subject.time(&pair.1) + step as i64 >= known;
            if !recurs {
                let next = (subject.advance(&pair.0, step)?, subject.advance(&pair.1, step)?);
                recurs = subject.translation(&next.1, &next.0)?.is_some();
                pair = if recurs { pair } else { next };
            }
            growing &= !recurs;
            step = if growing { 2 * step } else { step / 2 };
        }
        subject.advance(&pair.1, 1u8)
    }
}

/// A shift of some period, scaled up to a multiple of that period.
fn scaled(shift: [i64; 2], period: i64, multiple: &BigUint) -> Offset {
    let [x, y] = shift.map(|distance| BigInt::from(multiple.clone()) * distance / period);
    Offset { x, y }
}

/// If all the objects keep one velocity, the whole recurs with the least common multiple of their
/// periods. It cannot do so sooner, since no object ever comes near where another has been.
fn common_return(ash: &Ash, state: &State) -> Option<Return> {
    let (shift, time) = ash.objects.first().map_or((Cell::default(), 1), Object::velocity);
    ash.objects.iter().all(|object| object.velocity() == (shift, time)).then(|| {
        let period = ash
            .objects
            .iter()
            .fold(BigUint::one(), |common, object| common.lcm(&object.orbit.period().unsigned_abs().into()));
        Return { state: state.clone(), shift: scaled(shift.axes(), time, &period), period }
    })
}

/// A recurrence of the whole pattern.
pub(super) struct Cycle {
    /// Its period is the least if `onset` was reached.
    pub found: Return,
    /// The first state that recurs.
    pub onset: Result<State>,
    /// The separate objects that it consists of, if that is how it was found.
    pub parts: Option<Vec<Object>>,
}

impl Cycle {
    /// Ash recurs as a whole if all its objects keep one velocity.
    pub fn of_ash(subject: &mut Subject<'_>, ash: &Ash) -> Option<Self> {
        let found = common_return(ash, &subject.start)?;
        Some(Self { found, onset: ash.onset(subject), parts: Some(ash.objects.clone()) })
    }

    pub fn of_return(subject: &mut Subject<'_>, found: Return) -> Self {
        match found.clone().least(subject) {
            Ok(least) => Self { onset: least.onset(subject), found: least, parts: None },
            Err(obstacle) => Self { found, onset: Err(obstacle), parts: None },
        }
    }
}

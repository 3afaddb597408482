//! The exact population of a pattern whose growth is proved: a polynomial in the time, for each remainder of that by a period.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer as _;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::analysis::Fraction;
use super::subject::Subject;
use crate::base::{Integer, Natural};
use crate::objects::Result;
use crate::tree::State;

/// With a longer period than this, only one remainder is listed.
pub(super) const MOST_PHASES: usize = 128;
/// A formula is checked back toward the start if the time and the population at which it is proved multiply to at most this.
const MOST_WORK: u32 = 1 << 20;

/// The population is `numerators[k]` times t^k, summed, over `denominator`. It displays as `t^2/4 + 17t/2 + 187`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Polynomial {
    /// The constant comes first.
    pub numerators: Vec<Integer>,
    /// It has no factor that all of those have.
    pub denominator: Natural,
}

/// The exact population at each time t from some time on.
///
/// ```
/// use hashlife::{Control, Pattern, Universe};
///
/// let formula = Universe::new(Pattern::builtin("gun").unwrap()).identify(&Control::new())?.population_formula.unwrap();
/// assert_eq!(formula.by_remainder[0].1.to_string(), "t/6 + 36");
/// assert_eq!(formula.at(&"2^40".parse()?), Some(183_251_938_004.into()));
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PopulationFormula {
    /// It is proved from this time on, and may hold sooner.
    pub from: Natural,
    /// Each remainder of the time by this has its own polynomial.
    pub period: Natural,
    /// All of those in order, or else just one. That is so if they are over 128, or the pattern is proved only at that remainder.
    pub by_remainder: Vec<(Natural, Polynomial)>,
}

impl Polynomial {
    /// That through some populations a period apart, of which the first is at `time`. It is Newton's form.
    fn through(populations: Vec<BigUint>, time: &BigUint, period: &BigUint) -> Self {
        let (mut differences, period) =
            (Vec::from_iter(populations.into_iter().map(BigInt::from)), BigInt::from(period.clone()));
        let (mut numerators, mut denominator, mut product) = (Vec::new(), BigInt::one(), vec![BigInt::one()]);
        for step in 0..differences.len() {
            let factor = if step == 0 { BigInt::one() } else { &period * step };
            numerators.push(BigInt::ZERO);
            numerators =
                numerators.iter().zip(&product).map(|(sum, term)| sum * &factor + term * &differences[0]).collect();
            denominator *= factor;
            differences = differences.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
            // The product gains the factor t - (time + step periods).
            let (root, zero) = (BigInt::from(time.clone()) + &period * step, [BigInt::ZERO]);
            product = zero
                .iter()
                .chain(&product)
                .zip(product.iter().chain(&zero))
                .map(|(lower, own)| lower - own * &root)
                .collect();
        }
        let divisor = numerators.iter().fold(denominator.clone(), |divisor, numerator| divisor.gcd(numerator));
        Self {
            numerators: numerators.into_iter().map(|numerator| Integer(numerator / &divisor)).collect(),
            denominator: Natural((denominator / divisor).into_parts().1),
        }
    }

    /// That of a state's own phase, and of some after it. The population must be a polynomial of this degree in each.
    fn from_state(
        subject: &mut Subject<'_>,
        state: State,
        period: &BigUint,
        degree: usize,
        phases: usize,
    ) -> Result<Vec<Self>> {
        let (mut states, mut polynomials) = (vec![state], Vec::new());
        for later in 0..degree {
            states.push(subject.advance(&states[later], period.clone())?);
        }
        for phase in 0..phases {
            for state in states.iter_mut().filter(|_| phase > 0) {
                *state = subject.advance(state, 1u8)?;
            }
            let populations = states.iter().map(|state| subject.population(state)).collect();
            polynomials.push(Self::through(populations, &(&states[0].generation - &subject.start.generation), period));
        }
        Ok(polynomials)
    }

    /// Those of the first few remainders by a period, given a state from which on all are proved.
    pub(super) fn in_phases(
        subject: &mut Subject<'_>,
        state: &State,
        period: &BigUint,
        degree: usize,
        phases: usize,
    ) -> Result<Vec<Self>> {
        let time = &state.generation - &subject.start.generation;
        let aligned = subject.advance(state, time.next_multiple_of(period) - time)?;
        Self::from_state(subject, aligned, period, degree, phases)
    }

    /// The size of that of a power of the time.
    pub(super) fn coefficient(&self, power: usize) -> Fraction {
        Fraction::of(self.numerators[power].0.magnitude().clone(), self.denominator.0.clone())
    }

    /// Each coefficient in lowest terms, such as `-17/2`, with the constant first.
    pub fn coefficients(&self) -> Vec<String> {
        let signed = |(power, numerator): (usize, &Integer)| {
            format!("{}{}", if numerator.0.is_negative() { "-" } else { "" }, self.coefficient(power))
        };
        self.numerators.iter().enumerate().map(signed).collect()
    }

    fn at(&self, time: &BigUint) -> BigInt {
        let time = BigInt::from(time.clone());
        self.numerators.iter().rfold(BigInt::ZERO, |sum, numerator| sum * &time + &numerator.0)
            / BigInt::from(self.denominator.0.clone())
    }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.numerators.iter().enumerate().rev().filter(|(_, numerator)| !numerator.0.is_zero());
        for (place, (power, numerator)) in terms.enumerate() {
            let sign = [["", "-"], [" + ", " - "]][place.min(1)][usize::from(numerator.0.is_negative())];
            write!(f, "{sign}{}", self.coefficient(power).times_power(power as u32))?;
        }
        Ok(())
    }
}

impl PopulationFormula {
    /// The population at a time, if the formula covers that.
    pub fn at(&self, time: &Natural) -> Option<Natural> {
        self.value(&time.0).filter(|_| *time >= self.from)?.to_biguint().map(Natural)
    }

    fn value(&self, time: &BigUint) -> Option<BigInt> {
        let remainder = time % &self.period.0;
        self.by_remainder.iter().find(|(own, _)| own.0 == remainder).map(|(_, polynomial)| polynomial.at(time))
    }

    /// That of a pattern which is proved at a state's own remainder, from there on.
    pub(super) fn in_one_phase(
        subject: &mut Subject<'_>,
        state: &State,
        period: &BigUint,
        degree: usize,
    ) -> Result<Self> {
        let (from, polynomial) = (
            &state.generation - &subject.start.generation,
            Polynomial::from_state(subject, state.clone(), period, degree, 1)?,
        );
        let by_remainder = polynomial.into_iter().map(|polynomial| (Natural(&from % period), polynomial)).collect();
        Ok(Self { from: Natural(from), period: Natural(period.clone()), by_remainder })
    }

    /// That of one which is proved at every time from a state on.
    pub(super) fn in_every_phase(
        subject: &mut Subject<'_>,
        state: &State,
        period: &BigUint,
        degree: usize,
    ) -> Result<Self> {
        let phases = period.to_usize().filter(|&phases| phases <= MOST_PHASES);
        let mut polynomials = Polynomial::in_phases(subject, state, period, degree, phases.unwrap_or(1))?;
        let repeats = |&lag: &usize| {
            polynomials.len().is_multiple_of(lag) && polynomials[lag..] == polynomials[..polynomials.len() - lag]
        };
        polynomials.truncate((1..=polynomials.len()).find(repeats).unwrap_or(1));
        let period = Natural(phases.map_or(period.clone(), |_| polynomials.len().into()));
        let from = Natural(&state.generation - &subject.start.generation);
        let mut formula = Self { from, period, by_remainder: (0..).map(Natural::from).zip(polynomials).collect() };
        if phases.is_some() && &formula.from.0 * subject.population(state) <= MOST_WORK.into() {
            let (mut present, proved) = (subject.start.clone(), std::mem::take(&mut formula.from));
            for time in 0..proved.to_u64().unwrap_or(0) {
                if formula.value(&time.into()) != Some(subject.population(&present).into()) {
                    formula.from = (time + 1).into();
                }
                present = subject.advance(&present, 1u8)?;
            }
        }
        Ok(formula)
    }
}

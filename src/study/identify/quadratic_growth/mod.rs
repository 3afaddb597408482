//! Breeders and spacefillers: any pattern that fills areas whose corners move at constant velocities.
//!
//! A [sketch](super::sketch) gives the corners and the edges, [`triangulate`] fills it in, and [`proof`] accepts it. What is left is
//! to find the least period and time for which that holds, and to say what [fills](filling) the areas.

mod filling;
mod proof;
#[cfg(test)]
mod tests;
mod triangulate;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::analysis::GrowthLaw;
use super::cycle::least_divisor;
use super::formula::{Polynomial, PopulationFormula};
use super::growth_survey::{Round, nearest_coefficient};
use super::sketch::{Squares, likely_period};
use super::subject::Subject;
use crate::objects::{Obstacle, Result};
use crate::tree::{State, Tree};
use proof::Triangulation;
use triangulate::triangulate;

/// The most phases in which the coefficient is measured.
const LONGEST_BEAT: usize = 1024;

/// A triangulation that [holds](Triangulation::holds), and whose population has a term in the square of the time.
#[derive(Clone)]
pub(super) struct ProvedAreas {
    triangulation: Triangulation,
    state: State,
    period: BigUint,
    /// The population where the period divides the time.
    polynomial: Polynomial,
}

/// Tries the proof on the pattern at the end of a round of the survey.
pub(super) fn attempt(subject: &mut Subject<'_>, round: &Round, state: &State) -> Result<Option<ProvedAreas>> {
    /// A short period is quicker to reduce, so one with only this to spare is tried first.
    const SPARE: u8 = 24;
    let squares = Squares::of(subject, state, round.exponent)?;
    let Some(mut sketch) = squares.joints(subject.store) else { return Ok(None) };
    squares.add_strands(subject, &mut sketch)?;
    let known = nearest_coefficient(round, 2).map_or(1u8.into(), |[_, denominator]| denominator);
    let (known, radius) = (known.lcm(&sketch.denominator.unsigned_abs().into()), subject.rule.radius());
    let triangulation = triangulate(sketch, radius);
    let Some(periods) = triangulation.periods_needed(radius) else { return Ok(None) };
    let longest = likely_period(&known, &((BigUint::from(1u8) << round.exponent) / periods));
    for period in [Some(known * SPARE), longest].into_iter().flatten() {
        if triangulation.holds(subject, state, &period)? {
            let polynomial = Polynomial::in_phases(subject, state, &period, 2, 1)?.remove(0);
            let is_quadratic = !polynomial.coefficient(2).numerator.0.is_zero();
            return Ok(is_quadratic.then(|| ProvedAreas { triangulation, state: state.clone(), period, polynomial }));
        }
    }
    Ok(None)
}

impl ProvedAreas {
    /// Moves the proof to the earliest power of two at which it holds. It holds at all later ones if it does at one.
    fn start_earlier(&mut self, subject: &mut Subject<'_>) -> Result<()> {
        let needed = self.triangulation.periods_needed(subject.rule.radius()).unwrap_or_default() * &self.period;
        let (mut low, mut high) =
            ((needed - 1u8).bits(), (&self.state.generation - &subject.start.generation).bits() - 1);
        // Most patterns have settled by the first time that check 4 allows.
        let mut exponent = low;
        while low < high {
            let state = subject.advance(&subject.start.clone(), BigUint::from(1u8) << exponent)?;
            match self.triangulation.holds(subject, &state, &self.period)? {
                true => (self.state, high) = (state, exponent),
                false => low = exponent + 1,
            }
            exponent = low.midpoint(high);
        }
        Ok(())
    }

    /// Finds the least period, and then each vertex's own.
    pub fn reduce(&mut self, subject: &mut Subject<'_>) -> Result<Vec<BigUint>> {
        self.start_earlier(subject)?;
        let Self { triangulation, state, .. } = &*self;
        let mut later = FxHashMap::<BigUint, Tree>::default();
        let mut repeats = |vertex: usize, period: &BigUint| -> Result<bool> {
            let Some(shift) = triangulation.shift_of(subject, vertex, period) else { return Ok(false) };
            if !later.contains_key(period) {
                later.insert(period.clone(), subject.advance(state, period.clone())?.tree);
            }
            triangulation.repeats_near(subject, vertex, state, &later[period], &shift)
        };
        let (sketch, vertices) = (&triangulation.sketch, (0..triangulation.sketch.len()).rev());
        let common = least_divisor(self.period.clone(), &sketch.denominator.unsigned_abs().into(), |period| {
            vertices.clone().try_fold(true, |all, vertex| Ok(all && repeats(vertex, period)?))
        })?;
        let own = (0..sketch.len())
            .map(|vertex| least_divisor(common.clone(), &sketch.beat(vertex), |period| repeats(vertex, period)));
        let own = own.collect::<Result<_>>()?;
        self.period = common;
        self.start_earlier(subject).map(|()| own)
    }

    /// The limit where the period divides the time.
    pub fn first_limit(&self) -> Option<GrowthLaw> {
        GrowthLaw::new(2, vec![self.polynomial.coefficient(2)])
    }

    /// With the limit for each phase. A triangle's density is the same after the period of each vertex, and so after their
    /// greatest common divisor.
    pub fn law(&self, subject: &mut Subject<'_>, periods: &[BigUint]) -> Result<GrowthLaw> {
        let of_triangle = |[a, b, c]: [usize; 3]| periods[a].gcd(&periods[b]).gcd(&periods[c]);
        let beat = self
            .filled_triangles(subject)?
            .into_iter()
            .map(of_triangle)
            .fold(BigUint::from(1u8), |all, beat| all.lcm(&beat));
        let beat = beat.to_usize().filter(|&beat| beat <= LONGEST_BEAT).ok_or(Obstacle::TooLarge)?;
        let polynomials = Polynomial::in_phases(subject, &self.state, &self.period, 2, beat)?;
        GrowthLaw::new(2, polynomials.iter().map(|polynomial| polynomial.coefficient(2)).collect())
            .ok_or(Obstacle::TooLarge)
    }

    pub fn formula(&self, subject: &mut Subject<'_>) -> Result<PopulationFormula> {
        PopulationFormula::in_every_phase(subject, &self.state, &self.period, 2)
    }
}

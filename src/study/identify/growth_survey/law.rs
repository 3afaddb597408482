//! The leading term of the population, where some simple fraction fits far too well for chance.

use num_bigint::BigUint;
use num_traits::Zero;

use super::{Round, Sample};
use crate::base::fractions::{convergents, distance};
use crate::base::{Natural, log2};
use crate::study::identify::analysis::{Fraction, GrowthLaw};

/// A number at random would be as near to as simple a fraction less than once in 2 to this power times.
const SURPRISE: f64 = 20.0;
/// The relative error must have fallen as the time to minus this power. That allows a term in the square root.
const DECAY: f64 = 0.4;
/// The same for the round before, when the start was less long past.
const EARLIER_DECAY: f64 = 0.25;
/// The longest beat that is tried. The samples of a round have every remainder by it more than once.
const BEAT: u8 = 4;

/// The base-2 logarithm of the greatest relative error of a coefficient.
fn error(samples: &[&Sample], degree: u32, [numerator, denominator]: &[BigUint; 2]) -> f64 {
    let of_sample = |Sample { time, population }: &&Sample| {
        let predicted = numerator * time.pow(degree);
        // A cell at least, or an exact fit would count for more than the samples can show.
        log2(&distance(population * denominator, predicted.clone()).max(denominator.clone())) - log2(&predicted)
    };
    samples.iter().map(of_sample).fold(f64::MIN, f64::max)
}

fn coefficient(samples: &[&Sample], degree: u32, surprise: f64) -> Option<[BigUint; 2]> {
    let last = samples.last()?;
    let is_surprising = |fraction: &[BigUint; 2]| {
        !fraction[0].is_zero() && error(samples, degree, fraction) + log2(&(&fraction[0] * &fraction[1])) < -surprise
    };
    convergents(&last.population, &last.time.pow(degree)).find(is_surprising)
}

fn in_phase(round: &Round, phase: u8) -> Vec<&Sample> {
    round.samples.iter().filter(|sample| &sample.time % BEAT == phase.into()).collect()
}

pub(super) fn law(earlier: &Round, latest: &Round) -> Option<GrowthLaw> {
    let limit = |degree: u32, phase: u8| {
        let fraction = coefficient(&in_phase(latest, phase), degree, SURPRISE)?;
        let holds = |round: &Round, decay: f64| {
            error(&in_phase(round, phase), degree, &fraction) < -decay * round.exponent as f64
        };
        let fits = holds(latest, DECAY) && holds(earlier, EARLIER_DECAY);
        let [numerator, denominator] = fraction.map(Natural);
        fits.then_some(Fraction { numerator, denominator })
    };
    (1..=2)
        .find_map(|degree| GrowthLaw::new(degree, (0..BEAT).map(|phase| limit(degree, phase)).collect::<Option<_>>()?))
}

/// A guess at the coefficient of a power of the time, in the phase of a round's last sample.
pub(in crate::study::identify) fn nearest_coefficient(round: &Round, degree: u32) -> Option<[BigUint; 2]> {
    coefficient(&[round.samples.last()?], degree, SURPRISE / 2.0)
}

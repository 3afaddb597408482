//! The mark of a sawtooth: between two peaks, of which the later is higher, the population falls to next to nothing.

use std::collections::VecDeque;

use num_bigint::BigUint;

use crate::base::log2;
use crate::objects::Result;
use crate::study::identify::subject::Subject;
use crate::tree::State;

/// The doublings of the time through which a valley is sought, and the samples in each.
pub(super) const DOUBLINGS: usize = 16;
const SAMPLES_PER_DOUBLING: u8 = 4;
/// The factor by which its floor must be lower than both peaks, and the times that the search for it narrows.
pub(super) const DEPTH: u32 = 256;
const HALVINGS: usize = 16;

#[derive(Clone)]
struct Point {
    state: State,
    population: BigUint,
}

fn point_after(subject: &mut Subject<'_>, state: &State, generations: BigUint) -> Result<Point> {
    let state = subject.advance(state, generations)?;
    Ok(Point { population: subject.population(&state), state })
}

/// `states` are at powers of two, up to 2 to the power of `exponent`.
pub(super) fn falls_back(subject: &mut Subject<'_>, states: &VecDeque<State>, exponent: u64) -> Result<bool> {
    let mut points = Vec::new();
    for (state, exponent) in states.iter().zip(exponent + 1 - states.len() as u64..) {
        for part in 0..SAMPLES_PER_DOUBLING {
            points.push(point_after(subject, state, (BigUint::from(part) << exponent) / SAMPLES_PER_DOUBLING)?);
        }
    }
    let peak = |points: &[Point]| points.iter().map(|point| point.population.clone()).max().unwrap_or_default();
    let is_valley = |&place: &usize| {
        let [before, here, after] = [place - 1, place, place + 1].map(|place| &points[place].population);
        here < before && here <= after && peak(&points[place..]) > peak(&points[..place])
    };
    let depth = |&place: &usize| log2(&peak(&points[..place])) - log2(&points[place].population);
    let valleys = (1..points.len() - 1).filter(is_valley);
    let Some(deepest) = valleys.max_by(|a, b| depth(a).total_cmp(&depth(b))) else { return Ok(false) };
    let floor = floor_of(subject, [deepest - 1, deepest, deepest + 1].map(|place| points[place].clone()))?;
    Ok(floor * DEPTH < peak(&points[..deepest]))
}

/// Whether the population leaps to many times its size within a moment, as when copies all replicate at once. That of a
/// sawtooth changes by a few cells a generation. `state` is at 2 to the power of `exponent`.
pub(super) fn leaps(subject: &mut Subject<'_>, state: &State, exponent: u64) -> Result<bool> {
    /// Ships that swell and shrink together change a population by less than this factor.
    const LEAP: u8 = 8;
    /// A share of the doubling, which no sawtooth is likely to have its valleys at.
    const OFFSET: [u32; 2] = [987, 1597];
    let start = point_after(subject, state, (BigUint::from(OFFSET[0]) << exponent) / OFFSET[1])?;
    let (mut least, mut most) = (start.population.clone(), start.population);
    // A replicator's population follows the digits of the time, of which these change up to two thirds.
    for digits in 0..2 * exponent / 3 {
        let Point { population, .. } =
            point_after(subject, &start.state, (BigUint::from(OFFSET[0]) << digits) / OFFSET[1])?;
        (least, most) = (least.min(population.clone()), most.max(population));
        if most > &least * LEAP {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The least population that is found between three points, of which the middle one is lowest.
fn floor_of(subject: &mut Subject<'_>, mut bracket: [Point; 3]) -> Result<BigUint> {
    for _ in 0..HALVINGS {
        let [first, middle, last] = bracket;
        let mut between =
            |a: &Point, b: &Point| point_after(subject, &a.state, (&b.state.generation - &a.state.generation) / 2u8);
        let (early, late) = (between(&first, &middle)?, between(&middle, &last)?);
        bracket = match () {
            () if early.population < middle.population && early.population <= late.population => [first, early, middle],
            () if late.population < middle.population => [middle, late, last],
            () => [early, middle, late],
        };
    }
    Ok(bracket[1].population.clone())
}

//! Any pattern that grows along lines: wickstretchers, several engines, and streams that cross, turn or are eaten.
//!
//! Seen from far away such a pattern is a *web*: *joints* that move at constant velocities, and straight *strands*
//! between them. [`propose`] sketches one, [`proof`] accepts it, [`periods`] finds each joint's least period, and
//! [`engines`] says which joints make the strands. All but the last work on trees, so cost follows the distinct
//! parts, and the proof can be made at a time when all that will ever meet has met.

mod contents;
mod engines;
mod onset;
mod periods;
mod proof;
mod propose;
mod wick;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::analysis::TrendKind;
use super::growth_survey::{Round, Survey, nearest_coefficient};
use super::sketch::{Sketch, likely_period};
use super::subject::Subject;
use crate::base::{Offset, Rect};
use crate::objects::{Obstacle, Result};
use crate::tree::State;
pub(super) use engines::ProvedGrowth;
pub(super) use onset::ProvedWeb;

/// A sketch, placed on the pattern at some time.
struct Web {
    sketch: Sketch,
    state: State,
    /// Where each joint is.
    places: Vec<Offset>,
    /// All of a joint that is not a strand lies within this of its place.
    reach: BigInt,
    /// No strand is wider than this, nor does light cross over a quarter of it in a period.
    width: BigInt,
}

/// The square that reaches so far from a cell.
fn around(middle: &Offset, reach: &BigInt) -> Rect {
    Rect::of_cell(middle).grown(reach)
}

impl Web {
    /// How much a strand lengthens, from its first joint toward its second, in a time that suits their velocities.
    fn pitch(&self, [from, to]: [usize; 2], generations: &BigUint) -> Offset {
        self.sketch.travel(to, generations).minus(&self.sketch.travel(from, generations))
    }

    fn middle(&self, [from, to]: [usize; 2]) -> Offset {
        let sum = self.places[from].plus(&self.places[to]);
        Offset::new(sum.x / 2, sum.y / 2)
    }

    /// The cells of a strand from `start` to `end`, counted from its middle along its [axis](Sketch::axis).
    fn stretch(&self, strand: [usize; 2], start: BigInt, end: BigInt) -> Rect {
        let half: BigInt = &self.width / 2;
        let rect = match self.sketch.axis(strand) {
            0 => Rect::from_edges(start, -&half, end, half),
            _ => Rect::from_edges(-&half, start, half, end),
        };
        rect.translated(&self.middle(strand))
    }

    /// A period to try. The velocities and the rate of growth give its large factors.
    fn likely_period(&self, rate_denominator: BigUint, radius: i64) -> Option<BigUint> {
        let known = rate_denominator.lcm(&self.sketch.denominator.unsigned_abs().into());
        likely_period(&known, &(self.width.magnitude() / (4 * radius.unsigned_abs())))
    }
}

/// Tries the proof on the pattern at the end of a round of the survey.
pub(super) fn attempt(subject: &mut Subject<'_>, round: &Round, state: &State) -> Result<Option<ProvedGrowth>> {
    let Some([_, rate_denominator]) = nearest_coefficient(round, 1) else { return Ok(None) };
    let web = propose::web_of(subject, state, round.exponent)?;
    let Some(web) = web.filter(|web| !web.sketch.strands.is_empty()) else { return Ok(None) };
    let Some(period) = web.likely_period(rate_denominator, subject.rule.radius()) else { return Ok(None) };
    if !proof::holds(subject, &web, &period)? {
        return Ok(None);
    }
    let periods = periods::of_joints(subject, &web, period)?;
    engines::works(subject, ProvedWeb { web, periods })
}

/// Surveys a pattern that has grown steadily since some time, and tries the proof, with no other strategy beside it and no clock.
pub(crate) fn prove_alone(subject: &mut Subject<'_>, steady_from: i64) -> Result<ProvedGrowth> {
    const DOUBLINGS: u32 = 64;
    let (mut survey, mut before) = (Survey::new(subject), BigUint::ZERO);
    for doublings in 0..DOUBLINGS {
        survey.advance(subject)?;
        let now = survey.state().map(|state| subject.population(state)).unwrap_or_default();
        // Anything but linear growth could take an age to survey.
        if doublings > steady_from.ilog2() + 1 && !(&before * 3u8..&before * 5u8).contains(&(&now * 2u8)) {
            break;
        }
        before = now;
        let Some((round, state)) = survey.fresh_round().filter(|_| survey.is_telling()) else { continue };
        match survey.kind() {
            Some(TrendKind::Linear) => match attempt(subject, round, state) {
                Ok(Some(growth)) => return Ok(growth),
                Ok(None) | Err(Obstacle::NotApplicable) => {}
                Err(obstacle) => return Err(obstacle),
            },
            _ => break,
        }
    }
    Err(Obstacle::Unproved)
}

/// Whether the pattern is by then proved to be a web with no strands: periodic parts that fly apart for ever.
pub(super) fn has_scattered(subject: &mut Subject<'_>, round: &Round, state: &State) -> Result<bool> {
    let web = propose::web_of(subject, state, round.exponent)?;
    let Some(web) = web.filter(|web| web.sketch.strands.is_empty()) else { return Ok(false) };
    let mut parts = 0;
    for place in &web.places {
        parts += usize::from(!state.tree.cropped(subject.store, &around(place, &web.reach))?.is_empty());
    }
    let Some(period) = web.likely_period(1u8.into(), subject.rule.radius()).filter(|_| parts > 1) else {
        return Ok(false);
    };
    proof::holds(subject, &web, &period)
}

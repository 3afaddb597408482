//! Which joints of a web are engines, and how fast it grows.
//!
//! An engine sends out more of some object than it takes in, or lengthens a wick. Where streams merely cross or
//! end, nothing is made.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::contents::{self, Contents};
use super::{Web, periods};
use crate::analysis::describe::{Tally, named};
use crate::analysis::obstacle::{Obstacle, Result};
use crate::analysis::report::{Engine, Fraction, GrowthLaw, Kind, Motion};
use crate::analysis::subject::Subject;
use crate::num::Natural;

/// What has been proved of a web.
pub(in crate::analysis) struct Works {
    /// The chief one is first.
    pub engines: Vec<Engine>,
    /// The mean of the cells gained in a generation, and the same for each remainder of the time.
    pub growth: Result<(Fraction, Vec<Fraction>)>,
}

/// A strand, as one of its joints sees it.
struct Arm<'a> {
    /// From that joint to the other.
    strand: [usize; 2],
    contents: &'a Contents,
    /// Of both joints.
    period: &'a BigUint,
}

/// What leaves a joint in one of its periods, less what arrives, by apgcode and motion.
fn flux(web: &Web, period: &BigUint, arms: &[Arm<'_>]) -> BTreeMap<(String, Option<Motion>), BigInt> {
    let mut flux = BTreeMap::<_, BigInt>::new();
    for &Arm { strand, contents, .. } in arms {
        let axis = web.sketch.axis(strand);
        let (own, outward) =
            (web.shift(strand[0], period), web.pitch(strand, &web.sketch.denominator.unsigned_abs().into()));
        for (sort @ (_, motion), &count) in &contents.objects {
            let Some(Motion { period: Natural(beat), dx, dy }) = motion else { continue };
            let (beat, gone) = (BigInt::from(beat.clone()), if axis == 0 { &dx.0 } else { &dy.0 });
            // In cells times `beat`, and away from the joint.
            let gained = (gone * BigInt::from(period.clone()) - own.along(axis) * &beat) * outward.along(axis).signum();
            *flux.entry(sort.clone()).or_default() += gained * count / (beat * contents.length);
        }
    }
    flux
}

/// The engine at a joint if there is one, and whether anything feeds it.
fn engine(subject: &mut Subject<'_>, web: &Web, period: &BigUint, arms: &[Arm<'_>]) -> Result<Option<(Engine, bool)>> {
    let wicks = || arms.iter().filter(|arm| arm.contents.has_wick);
    let stretching: i128 = wicks().map(|arm| web.sketch.recession(arm.strand)).sum();
    let flux = flux(web, period, arms);
    let is_fed = flux.values().any(Signed::is_negative);
    let made: Tally =
        flux.into_iter().filter_map(|(sort, count)| Some((sort, count.to_u64().filter(|&n| n > 0)?))).collect();
    let Some(arm) = arms.first().filter(|_| stretching > 0 || !made.is_empty()) else { return Ok(None) };
    let motion = Motion::new(period.clone(), web.shift(arm.strand[0], period));
    let leaves_debris = made.keys().any(|(_, motion)| motion.as_ref().and_then(Motion::speed).is_none());
    let kind = match motion.speed() {
        None => Kind::Gun,
        Some(_) if stretching > 0 || leaves_debris => Kind::Puffer,
        Some(_) => Kind::Rake,
    };
    let mut wick_period = None;
    let is_laid = |arm: &&Arm<'_>| web.sketch.recession(arm.strand) > 0 && web.sketch.stays_in_line(arm.strand);
    for arm in wicks().filter(is_laid).filter(|_| stretching > 0) {
        let period = periods::in_place(subject, web, arm.strand, arm.period)?;
        wick_period = Some(wick_period.map_or(period.clone(), |other| period.lcm(&other)));
    }
    // Objects beside a wick were not shown to be apart from it.
    let emits = wicks().next().is_none().then(|| named(subject, made));
    let (stretches_wick, wick_period) = (stretching > 0, wick_period.map(Natural));
    Ok(Some((Engine { kind, motion, emits, stretches_wick, wick_period }, is_fed)))
}

/// A strand's density is the same after the period of either joint, and so after their greatest common divisor.
fn growth(subject: &mut Subject<'_>, web: &Web, periods: &[BigUint]) -> Result<(Fraction, Vec<Fraction>)> {
    let lcm = |all: BigUint, period: BigUint| all.lcm(&period);
    let period = periods.iter().cloned().fold(1u8.into(), lcm);
    let phases = web.sketch.strands.iter().map(|&[from, to]| periods[from].gcd(&periods[to])).fold(1u8.into(), lcm);
    let phases = phases.to_usize().filter(|&phases| phases <= GrowthLaw::MOST_PHASES).ok_or(Obstacle::TooLarge)?;
    let (mut pair, mut gains) = ([web.state.clone(), subject.advance(&web.state, period.clone())?], Vec::new());
    for _ in 0..phases {
        gains.push(subject.population(&pair[1]) - subject.population(&pair[0]));
        pair = [subject.advance(&pair[0], 1u8)?, subject.advance(&pair[1], 1u8)?];
    }
    let first_phase = (&web.state.generation - &subject.start.generation) % phases;
    gains.rotate_right(first_phase.to_usize().unwrap_or_default());
    let mean = Fraction::of(gains.iter().sum(), &period * phases);
    Ok((mean, gains.into_iter().map(|gain| Fraction::of(gain, period.clone())).collect()))
}

/// `periods` are those of the joints.
pub(super) fn works(subject: &mut Subject<'_>, web: &Web, periods: &[BigUint]) -> Result<Option<Works>> {
    let mut strands = Vec::new();
    for &strand @ [from, to] in &web.sketch.strands {
        let period = periods[from].lcm(&periods[to]);
        let Some(contents) = contents::of(subject, web, strand, &period)? else { return Err(Obstacle::Unproved) };
        strands.push((strand, contents, period));
    }
    let mut engines = Vec::new();
    for (joint, period) in periods.iter().enumerate() {
        let touching = strands.iter().filter(|(strand, ..)| strand.contains(&joint));
        let arms =
            touching.map(|([from, to], contents, period)| Arm { strand: [joint, from + to - joint], contents, period });
        engines.extend(engine(subject, web, period, &Vec::from_iter(arms))?);
    }
    // The chief engine is one that nothing feeds, and a puffer before a rake before a gun.
    engines.sort_by_key(|(engine, is_fed)| (*is_fed, engine.kind != Kind::Puffer, engine.kind != Kind::Rake));
    let engines = Vec::from_iter(engines.into_iter().map(|(engine, _)| engine));
    Ok((!engines.is_empty()).then(|| Works { engines, growth: growth(subject, web, periods) }))
}

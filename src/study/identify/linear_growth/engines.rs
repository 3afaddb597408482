//! Which joints of a web are engines, and how fast it grows.
//!
//! An engine sends out more of some object than it takes in, or lengthens a wick. Where streams merely cross or
//! end, nothing is made.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::contents::{self, Contents};
use super::{ProvedWeb, Web};
use crate::base::Natural;
use crate::objects::{Counts, Motion, Object, Obstacle, Result, named};
use crate::study::identify::analysis::{Engine, Fraction, GrowthLaw, Kind};
use crate::study::identify::growth_code::growth_code;
use crate::study::identify::subject::Subject;

/// What has been proved of a web.
pub(crate) struct ProvedGrowth {
    /// The chief one is first.
    pub engines: Vec<Engine>,
    /// The mean of the cells gained in a generation, and the same for each remainder of the time.
    pub growth: Result<(Fraction, Vec<Fraction>)>,
    pub web: Box<ProvedWeb>,
}

impl ProvedGrowth {
    /// Catagolue's code, if there is one engine, and the population of the `debris` is constant so that it hides nothing.
    pub fn apgcode(&self, subject: &mut Subject<'_>, debris: &[Object]) -> Result<Option<String>> {
        let is_constant = |object: &Object| object.orbit.phases.iter().all(|phase| phase.len() == object.population(0));
        let cycle = self.web.period().to_i64().filter(|_| self.engines.len() == 1 && debris.iter().all(is_constant));
        match cycle.map(|cycle| growth_code(subject, &self.web.web.state, cycle, |_| 0)) {
            Some(Err(obstacle)) if obstacle.is_lasting() => Ok(None),
            outcome => outcome.transpose(),
        }
    }
}

/// A strand, as one of its joints sees it.
struct Arm<'a> {
    /// From that joint to the other.
    strand: [usize; 2],
    contents: &'a Contents,
}

/// What leaves a joint in one of its periods, less what arrives, by apgcode and motion.
fn flux(web: &Web, period: &BigUint, arms: &[Arm<'_>]) -> BTreeMap<(String, Option<Motion>), BigInt> {
    let mut flux = BTreeMap::<_, BigInt>::new();
    for &Arm { strand, contents } in arms {
        let axis = web.sketch.axis(strand);
        let (own, outward) =
            (web.sketch.travel(strand[0], period), web.pitch(strand, &web.sketch.denominator.unsigned_abs().into()));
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

/// The engine at a joint, if there is one.
fn engine(subject: &Subject<'_>, web: &Web, period: &BigUint, arms: &[Arm<'_>]) -> Option<Engine> {
    let wicks = || arms.iter().filter_map(|arm| Some((arm.contents.wick?, web.sketch.recession(arm.strand))));
    let stretches_wick = wicks().map(|(_, recession)| recession).sum::<i128>() > 0;
    let flux = flux(web, period, arms);
    let is_fed = flux.values().any(Signed::is_negative) || wicks().any(|(_, recession)| recession < 0);
    let made: Counts =
        flux.into_iter().filter_map(|(sort, count)| Some((sort, count.to_u64().filter(|&n| n > 0)?))).collect();
    let arm = arms.first().filter(|_| stretches_wick || !made.is_empty())?;
    let motion = Motion::new(period.clone(), web.sketch.travel(arm.strand[0], period));
    let leaves_debris = made.keys().any(|(_, motion)| motion.as_ref().and_then(Motion::speed).is_none());
    let kind = match motion.speed() {
        None => Kind::Gun,
        Some(_) if stretches_wick || leaves_debris => Kind::Puffer,
        Some(_) => Kind::Rake,
    };
    let mut laid = wicks().filter(|&(_, recession)| recession > 0).map(|(wick, _)| wick.period);
    let common = laid.try_fold(BigUint::from(1u8), |all, period| Some(all.lcm(&period?.unsigned_abs().into())));
    let emits = (!made.is_empty()).then(|| named(subject.rule, made));
    Some(Engine {
        kind,
        motion,
        emits,
        is_fed,
        stretches_wick,
        wick_period: common.filter(|_| stretches_wick).map(Natural),
    })
}

/// The chief engine is one that nothing feeds, a puffer before a rake before a gun, and then that of the longest period.
/// Ties are broken by what turning the pattern does not change.
fn rank(engine: &Engine) -> impl Ord + use<> {
    let Engine { kind, motion, emits, is_fed, stretches_wick, wick_period } = engine.clone();
    let mut made = Vec::from_iter(emits.into_iter().flatten().map(|objects| (objects.apgcode, objects.count)));
    made.sort();
    let kind = (kind != Kind::Puffer, kind != Kind::Rake);
    (is_fed, kind, Reverse(motion.period.clone()), motion.speed(), made, stretches_wick, wick_period)
}

/// A strand's density is the same after the period of either joint, and so after their greatest common divisor.
fn growth(subject: &mut Subject<'_>, proved: &ProvedWeb) -> Result<(Fraction, Vec<Fraction>)> {
    let lcm = |all: BigUint, period: BigUint| all.lcm(&period);
    let (ProvedWeb { web, periods }, period) = (proved, proved.period());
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

pub(super) fn works(subject: &mut Subject<'_>, proved: ProvedWeb) -> Result<Option<ProvedGrowth>> {
    let ProvedWeb { web, periods } = &proved;
    let mut strands = Vec::new();
    for &strand @ [from, to] in &web.sketch.strands {
        let contents = contents::of(subject, web, strand, [&periods[from], &periods[to]])?;
        strands.push((strand, contents.ok_or(Obstacle::Unproved)?));
    }
    let mut engines = Vec::new();
    for (joint, period) in periods.iter().enumerate() {
        let touching = strands.iter().filter(|(strand, _)| strand.contains(&joint));
        let arms = touching.map(|([from, to], contents)| Arm { strand: [joint, from + to - joint], contents });
        engines.extend(engine(subject, web, period, &Vec::from_iter(arms)));
    }
    engines.sort_by_cached_key(rank);
    let growth = (!engines.is_empty()).then(|| growth(subject, &proved));
    Ok(growth.map(|growth| ProvedGrowth { engines, growth, web: Box::new(proved) }))
}

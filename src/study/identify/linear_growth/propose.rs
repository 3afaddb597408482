//! Proposes the joints and the strands of a web. Only its measure of the gaps between them bears on the proof.
//!
//! Cut the pattern into squares whose side is the square root of the time. Those along a strand recur many times, and
//! those at a joint are rare. A rare square's place over the time is close to a simple fraction: the joint's velocity.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{FromPrimitive, ToPrimitive};

use super::{Web, around};
use crate::base::Offset;
use crate::base::fractions::{convergents, distance};
use crate::objects::Result;
use crate::study::identify::subject::Subject;
use crate::tree::{Level, State};

/// A square that occurs at most this many times is rare.
const RARE: u8 = 4;
const MOST_RARE_SQUARES: usize = 1 << 12;
const MOST_JOINTS: usize = 200;
const LARGEST_DENOMINATOR: i64 = 1 << 40;

/// A velocity, in cells for each `denominator` generations.
type Point = [i128; 2];

pub(super) struct Sketch {
    pub joints: Vec<Point>,
    pub denominator: i64,
    pub strands: Vec<[usize; 2]>,
}

fn between(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

fn dot(a: Point, b: Point) -> i128 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: Point, b: Point) -> i128 {
    a[0] * b[1] - a[1] * b[0]
}

fn length(a: Point) -> f64 {
    (dot(a, a) as f64).sqrt()
}

/// It is 0 just if the point is on the segment.
fn distance_to_segment(point: Point, [from, to]: [Point; 2]) -> f64 {
    let (along, past_start, past_end) = (between(from, to), between(from, point), between(to, point));
    match () {
        () if dot(past_start, along) <= 0 => length(past_start),
        () if dot(past_end, along) >= 0 => length(past_end),
        () => cross(along, past_start).abs() as f64 / length(along),
    }
}

/// Whether two segments cross at a point inside both.
fn do_cross(a: [Point; 2], b: [Point; 2]) -> bool {
    let parts = |[from, to]: [Point; 2], ends: [Point; 2]| {
        ends.map(|end| cross(between(from, to), between(from, end)).signum()).iter().product::<i128>() < 0
    };
    parts(a, b) && parts(b, a)
}

impl Sketch {
    pub fn len(&self) -> usize {
        self.joints.len()
    }

    /// How far a joint goes in some generations, rounded down.
    pub fn travel(&self, joint: usize, generations: &BigUint) -> Offset {
        let generations = BigInt::from(generations.clone());
        let [x, y] = self.joints[joint].map(|speed| (&generations * speed).div_floor(&self.denominator.into()));
        Offset { x, y }
    }

    /// The least time in which a joint goes a whole number of cells.
    pub fn beat(&self, joint: usize) -> BigUint {
        let ([x, y], denominator) = (self.joints[joint], i128::from(self.denominator));
        (denominator / x.gcd(&y).gcd(&denominator)).unsigned_abs().into()
    }

    /// 0 if a strand runs more across than down, and otherwise 1.
    pub fn axis(&self, strand: [usize; 2]) -> usize {
        let [from, to] = self.ends(strand);
        let [across, down] = between(from, to);
        usize::from(across.abs() < down.abs())
    }

    /// Whether a strand's first joint moves away from its second, toward it, or neither: 1, -1 or 0.
    pub fn recession(&self, strand: [usize; 2]) -> i128 {
        let [from, to] = self.ends(strand);
        dot(from, between(to, from)).signum()
    }

    /// Whether a strand stays on one line, and does not sweep sideways.
    pub fn stays_in_line(&self, strand: [usize; 2]) -> bool {
        let [from, to] = self.ends(strand);
        cross(from, to) == 0
    }

    fn ends(&self, strand: [usize; 2]) -> [Point; 2] {
        strand.map(|joint| self.joints[joint])
    }

    /// The least speed at which any two parts that do not touch draw apart, in cells a generation.
    fn gap(&self) -> f64 {
        let crosses = |a: &[usize; 2]| self.strands.iter().any(|b| do_cross(self.ends(*a), self.ends(*b)));
        let from_joint = |(joint, &point): (usize, &Point)| {
            let others = (0..joint).map(|other| [other; 2]);
            let apart = others.chain(self.strands.iter().copied().filter(|strand| !strand.contains(&joint)));
            apart.map(|part| distance_to_segment(point, self.ends(part))).fold(f64::MAX, f64::min)
        };
        let least = self.joints.iter().enumerate().map(from_joint).fold(f64::MAX, f64::min);
        if self.strands.iter().any(crosses) { 0.0 } else { least / self.denominator as f64 }
    }
}

/// The simplest speed that goes some distance in a time, give or take a margin, unless it could be chance.
fn speed(gone: &BigInt, time: &BigUint, margin: &BigUint) -> Option<[i64; 2]> {
    let is_near = |[cells, beat]: &[BigUint; 2]| distance(cells * time, beat * gone.magnitude()) <= beat * margin;
    let [cells, beat] = convergents(gone.magnitude(), time).find(is_near)?;
    let sign = if gone.sign() == Sign::Minus { -1 } else { 1 };
    (&beat * &beat * margin * 16u8 <= *time).then_some([sign * cells.to_i64()?, beat.to_i64()?])
}

/// The velocities of the rare squares, with no strands yet.
fn joints_of(subject: &mut Subject<'_>, state: &State, exponent: u64) -> Result<Option<Sketch>> {
    let (level, time) = (Level((exponent / 2) as u32), BigUint::from(1u8) << exponent);
    // A joint must not lie on the border of a square, as it would at a dyadic speed.
    let skew = Offset::new(level.side() / 3, level.side() / 3);
    let tree = state.tree.shifted(subject.store, &skew.minus(&subject.origin))?;
    let corners = tree.rare_squares(subject.store, level, RARE);
    let margin = level.side().magnitude() * 2u8;
    let speeds = |corner: &Offset| Some([speed(&corner.x, &time, &margin)?, speed(&corner.y, &time, &margin)?]);
    let velocities = Vec::from_iter(corners.iter().take(MOST_RARE_SQUARES).filter_map(speeds));
    let common = |common: i64, [_, beat]: &[i64; 2]| {
        (common / common.gcd(beat)).checked_mul(*beat).filter(|&common| common <= LARGEST_DENOMINATOR)
    };
    let Some(denominator) = velocities.as_flattened().iter().try_fold(1, common) else { return Ok(None) };
    let scaled = |[cells, beat]: [i64; 2]| i128::from(cells) * i128::from(denominator / beat);
    let mut joints = Vec::from_iter(velocities.into_iter().map(|velocity| velocity.map(scaled)));
    joints.sort_unstable();
    joints.dedup();
    let is_sparse = corners.len() <= MOST_RARE_SQUARES && joints.len() <= MOST_JOINTS;
    Ok(is_sparse.then_some(Sketch { joints, denominator, strands: Vec::new() }))
}

/// The web that a pattern seems to be, 2 to the power of `exponent` generations after the start.
pub(super) fn web_of(subject: &mut Subject<'_>, state: &State, exponent: u64) -> Result<Option<Web>> {
    /// A strand is looked for at these shares of the way, which no other is likely to cross.
    const PROBES: [(u8, u8); 2] = [(37, 101), (59, 103)];
    let Some(mut sketch) = joints_of(subject, state, exponent)? else { return Ok(None) };
    let (time, probe_level) = (BigUint::from(1u8) << exponent, Level((exponent / 2) as u32));
    let places = Vec::from_iter((0..sketch.len()).map(|joint| subject.origin.plus(&sketch.travel(joint, &time))));
    for strand @ [from, to] in (0..sketch.len()).flat_map(|to| (0..to).map(move |from| [from, to])) {
        subject.lists.control.check()?;
        let is_on_it = |&&point: &&Point| distance_to_segment(point, sketch.ends(strand)) == 0.0;
        let Offset { x, y } = places[to].minus(&places[from]);
        let has_cells = |&(part, whole): &(u8, u8)| {
            let probe = places[from].plus(&Offset::new(&x * part / whole, &y * part / whole));
            !state.tree.squares_in(subject.store, &around(&probe, &probe_level.side()), probe_level).1.is_empty()
        };
        if PROBES.iter().all(has_cells) && sketch.joints.iter().filter(is_on_it).count() == 2 {
            sketch.strands.push(strand);
        }
    }
    // The proof derives these two from the gap.
    let gap = sketch.gap().min(1.0);
    let reach = gap * (exponent as f64).exp2() / 32.0;
    let sizes = BigInt::from_f64(reach).zip(BigInt::from_f64(reach * gap / 16.0));
    Ok(sizes.map(|(reach, width)| Web { sketch, state: state.clone(), places, reach, width }))
}

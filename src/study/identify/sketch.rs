//! Proposes how a growing pattern looks from far away: *joints* at constant velocities, and straight *strands* between them.
//!
//! Cut the pattern into squares whose side is the square root of the time. Those in a filled area recur most often, those
//! along a strand or the edge of an area less, and those at a joint are rare. A rare square's place over the time is close to a
//! simple fraction: the joint's velocity.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::subject::Subject;
use crate::base::fractions::{convergents, distance};
use crate::base::{Offset, Rect};
use crate::objects::Result;
use crate::tree::store::Store;
use crate::tree::{Level, State, Tree};

/// A square that occurs at most this many times is rare.
const RARE: u8 = 4;
const MOST_RARE_SQUARES: usize = 1 << 12;
const MOST_JOINTS: usize = 200;
const LARGEST_DENOMINATOR: i64 = 1 << 40;

/// A velocity, in cells for each `denominator` generations.
pub(super) type Point = [i128; 2];

#[derive(Clone)]
pub(super) struct Sketch {
    pub joints: Vec<Point>,
    pub denominator: i64,
    pub strands: Vec<[usize; 2]>,
}

pub(super) fn between(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

pub(super) fn dot(a: Point, b: Point) -> i128 {
    a[0] * b[0] + a[1] * b[1]
}

pub(super) fn cross(a: Point, b: Point) -> i128 {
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
pub(super) fn do_cross(a: [Point; 2], b: [Point; 2]) -> bool {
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

    pub fn ends(&self, strand: [usize; 2]) -> [Point; 2] {
        strand.map(|joint| self.joints[joint])
    }

    /// Whether a third joint lies on the line between two.
    pub fn passes_joint(&self, pair: [usize; 2]) -> bool {
        self.joints.iter().filter(|&&point| distance_to_segment(point, self.ends(pair)) == 0.0).count() > 2
    }

    /// The least speed at which any two parts that do not touch draw apart, in cells a generation.
    pub fn gap(&self) -> f64 {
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

/// The pattern 2 to the power of `exponent` generations after the start, in squares whose side is the square root of that.
pub(super) struct Squares {
    /// The start is near its origin.
    tree: Tree,
    level: Level,
    time: BigUint,
}

impl Squares {
    pub fn of(subject: &mut Subject<'_>, state: &State, exponent: u64) -> Result<Self> {
        let (level, time) = (Level((exponent / 2) as u32), BigUint::from(1u8) << exponent);
        // A joint must not lie on the border of a square, as it would at a simple speed.
        let skew = Offset::new(level.side() * 37 / 101, level.side() * 37 / 101);
        Ok(Self { tree: state.tree.shifted(subject.store, &skew.minus(&subject.origin))?, level, time })
    }

    /// The velocities of the rare squares, with no strands yet.
    pub fn joints(&self, store: &Store) -> Option<Sketch> {
        let (corners, margin) = (self.tree.rare_squares(store, self.level, RARE), self.level.side().magnitude() * 2u8);
        let speeds =
            |corner: &Offset| Some([speed(&corner.x, &self.time, &margin)?, speed(&corner.y, &self.time, &margin)?]);
        let velocities = Vec::from_iter(corners.iter().take(MOST_RARE_SQUARES).filter_map(speeds));
        let common = |common: i64, [_, beat]: &[i64; 2]| {
            (common / common.gcd(beat)).checked_mul(*beat).filter(|&common| common <= LARGEST_DENOMINATOR)
        };
        let denominator = velocities.as_flattened().iter().try_fold(1, common)?;
        let scaled = |[cells, beat]: [i64; 2]| i128::from(cells) * i128::from(denominator / beat);
        let mut joints = Vec::from_iter(velocities.into_iter().map(|velocity| velocity.map(scaled)));
        joints.sort_unstable();
        joints.dedup();
        let is_sparse = corners.len() <= MOST_RARE_SQUARES && joints.len() <= MOST_JOINTS;
        is_sparse.then_some(Sketch { joints, denominator, strands: Vec::new() })
    }

    /// Adds a strand between each two joints whose line has squares that occur too seldom to fill an area.
    pub fn add_strands(&self, subject: &Subject<'_>, sketch: &mut Sketch) -> Result<()> {
        /// A strand is looked for at these shares of the way, which no other is likely to cross.
        const PROBES: [(u8, u8); 2] = [(37, 101), (59, 103)];
        /// The most times that one square is expected to occur along lines, for each square across the pattern.
        const LINES: u8 = 16;
        let counts = self.tree.occurrences::<BigUint>(subject.store, self.level);
        let most = (&self.time >> self.level.0) * LINES * subject.rule.radius().unsigned_abs();
        let places = Vec::from_iter((0..sketch.len()).map(|joint| sketch.travel(joint, &self.time)));
        for strand @ [from, to] in (0..sketch.len()).flat_map(|to| (0..to).map(move |from| [from, to])) {
            subject.lists.control.check()?;
            let Offset { x, y } = places[to].minus(&places[from]);
            let is_on_line = |&(part, whole): &(u8, u8)| {
                let probe = Rect::of_cell(&places[from].plus(&Offset::new(&x * part / whole, &y * part / whole)));
                let squares = self.tree.squares_in(subject.store, &probe.grown(&self.level.side()), self.level).1;
                squares.iter().any(|(_, square)| counts.get(square).is_none_or(|count| *count <= most))
            };
            if PROBES.iter().all(is_on_line) && !sketch.passes_joint(strand) {
                sketch.strands.push(strand);
            }
        }
        Ok(())
    }
}

/// A period to try, of at most `longest`. It is `known` times as many small numbers as there is room for, since its length
/// costs next to nothing.
pub(super) fn likely_period(known: &BigUint, longest: &BigUint) -> Option<BigUint> {
    const MOST_SMALL: u8 = 32;
    /// Engineered periods often have many factors of two.
    const MORE_TWOS: u64 = 12;
    let small = (2..=MOST_SMALL).scan(BigUint::from(1u8), |multiple, number| {
        *multiple = multiple.lcm(&number.into());
        Some(known * &*multiple)
    });
    let period = small.take_while(|period| period <= longest).last()?;
    let twos = ((longest / &period).bits() - 1).min(MORE_TWOS);
    Some(period << twos)
}

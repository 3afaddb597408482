//! The base cases of layers: telling how a square moves, and picking out the ships that go backward.
//!
//! Both compare a square with itself [`PERIOD`] generations earlier, so they see whatever moves at
//! c/2 along a row or column or at c/4 along a diagonal, in any rule that does not strobe.

use super::two_states::{Square, advance, centre, load};
use super::vector::Vector;
use super::{Logic, MAX_GENERATIONS, Plane, Routine, Scratch};
use crate::rule::Parity;
use crate::tree::store::Leaf;

/// The generations after which a ship must be its own translate.
const PERIOD: u32 = 4;

/// A line along which ships travel. Forward is from the first-named end to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    NorthSouth,
    WestEast,
    NorthwestSoutheast,
    NortheastSouthwest,
}

impl Axis {
    pub const ALL: [Self; 4] = [Self::NorthSouth, Self::WestEast, Self::NorthwestSoutheast, Self::NortheastSouthwest];

    /// How far a ship goes forward in a period.
    #[inline(always)]
    const fn forward(self) -> (i32, i32) {
        match self {
            Self::NorthSouth => (0, 2),
            Self::WestEast => (2, 0),
            Self::NorthwestSoutheast => (1, 1),
            Self::NortheastSouthwest => (-1, 1),
        }
    }
}

/// A set of the eight velocities: a bit for each axis forward, and then a bit for each backward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Velocities(pub u8);

impl Velocities {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u8::MAX);

    pub fn common(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn has_forward(self, axis: Axis) -> bool {
        self.0 >> axis as u8 & 1 != 0
    }

    pub fn has_backward(self, axis: Axis) -> bool {
        self.0 >> (4 + axis as u8) & 1 != 0
    }

    pub fn has_either(self, axis: Axis) -> bool {
        self.has_forward(axis) || self.has_backward(axis)
    }
}

/// A square that, but for a halo of [`PERIOD`] cells, is its own translate after that many generations.
pub(crate) struct Movement {
    /// There are several only where every cell is near the halo, or the square is like wallpaper.
    pub velocities: Velocities,
    /// By rows, the cells that are alive in some phase. In phase n, a halo of n cells is unknown and left out.
    pub swept: [u64; 64],
}

/// The cells that are still known after each number of generations.
const KNOWN: [Plane; PERIOD as usize + 1] = [inner(0), inner(1), inner(2), inner(3), inner(4)];

const fn inner(halo: usize) -> Plane {
    let (mut plane, mut y) = (Plane::EMPTY, halo);
    while y < 64 - halo {
        plane.0[y % 8][y / 8] = u64::MAX << (2 * halo) >> halo;
        y += 1;
    }
    plane
}

/// See [`Kernel::movement`](super::Kernel::movement).
pub(super) struct Observe<'a> {
    pub leaves: [&'a Leaf; 4],
}

impl Routine for Observe<'_> {
    type Output = Option<Movement>;

    #[inline(always)]
    fn run<V: Vector>(self, logic: &Logic, scratch: &mut Scratch) -> Option<Movement> {
        let before = load::<V>(self.leaves);
        let (mut after, mut swept) = (before, before);
        for known in &KNOWN[..PERIOD as usize] {
            for i in 0..8 {
                swept[i] = swept[i].or(after[i].and(V::from_array(known.0[i])));
            }
            after = advance(logic, after, 1, Parity::Even, scratch);
        }
        let velocities = Velocities(
            velocities_along(Axis::NorthSouth, &before, &after)
                | velocities_along(Axis::WestEast, &before, &after)
                | velocities_along(Axis::NorthwestSoutheast, &before, &after)
                | velocities_along(Axis::NortheastSouthwest, &before, &after),
        );
        if velocities == Velocities::NONE {
            return None;
        }
        let mut rows = [0; 64];
        for (i, vector) in swept.into_iter().enumerate() {
            for (lane, row) in vector.to_array().into_iter().enumerate() {
                rows[8 * lane + i] = row;
            }
        }
        Some(Movement { velocities, swept: rows })
    }
}

/// The bits of [`Velocities`] for one axis.
#[inline(always)]
fn velocities_along<V: Vector>(axis: Axis, before: &Square<V>, after: &Square<V>) -> u8 {
    let (dx, dy) = axis.forward();
    let (forward, backward) = (agree(&moved(before, dx, dy), after), agree(&moved(before, -dx, -dy), after));
    (u8::from(forward) | u8::from(backward) << 4) << axis as u8
}

/// Whether two squares are the same in every cell that is known after a period.
#[inline(always)]
fn agree<V: Vector>(a: &Square<V>, b: &Square<V>) -> bool {
    let mut differences = V::from_array([0; 8]);
    for (i, &known) in KNOWN[PERIOD as usize].0.iter().enumerate() {
        differences = differences.or(a[i].xor(b[i]).and(V::from_array(known)));
    }
    differences.any_lane() == 0
}

/// See [`Kernel::run_and_split`](super::Kernel::run_and_split).
///
/// The two parts add up to the true centre whatever is picked out, so the choice bears only on speed.
/// It depends on nothing outside a cell's light cone, so that overlapping squares choose alike.
pub(super) struct Split<'a> {
    pub leaves: [&'a Leaf; 4],
    pub generations: u32,
}

impl Routine for Split<'_> {
    type Output = [Leaf; 2];

    #[inline(always)]
    fn run<V: Vector>(self, logic: &Logic, scratch: &mut Scratch) -> [Leaf; 2] {
        let mut cells = load::<V>(self.leaves);
        if self.generations < MAX_GENERATIONS {
            // Too few to tell ships from the rest. The next full step picks them out again.
            return [centre(&advance(logic, cells, self.generations, Parity::Even, scratch)), Leaf::EMPTY];
        }
        let mut seen = [cells; 3];
        for (sighting, generations) in seen.iter_mut().zip([PERIOD, PERIOD, MAX_GENERATIONS - 2 * PERIOD]) {
            cells = advance(logic, cells, generations, Parity::Even, scratch);
            *sighting = cells;
        }
        let [before, after, _] = &seen;
        let orthogonal =
            union(&backward_ships(Axis::NorthSouth, before, after), &backward_ships(Axis::WestEast, before, after));
        let diagonal = union(
            &backward_ships(Axis::NorthwestSoutheast, before, after),
            &backward_ships(Axis::NortheastSouthwest, before, after),
        );
        let (ships, mut rest, mut backward) = (union(&orthogonal, &diagonal), cells, cells);
        for i in 0..8 {
            (rest[i], backward[i]) = (cells[i].and_not(ships[i]), cells[i].and(ships[i]));
        }
        [centre(&rest), centre(&backward)]
    }
}

/// The cells of `after` around which, to a distance of two, everything has moved backward since
/// `before`. They are placed where they will be two periods later.
#[inline(always)]
fn backward_ships<V: Vector>(axis: Axis, before: &Square<V>, after: &Square<V>) -> Square<V> {
    let (dx, dy) = axis.forward();
    let mut surprises = moved(before, -dx, -dy);
    for i in 0..8 {
        surprises[i] = surprises[i].xor(after[i]);
    }
    let mut ships = spread(&spread(&surprises));
    for i in 0..8 {
        ships[i] = after[i].and_not(ships[i]);
    }
    moved(&ships, -2 * dx, -2 * dy)
}

#[inline(always)]
fn union<V: Vector>(a: &Square<V>, b: &Square<V>) -> Square<V> {
    let mut both = *a;
    for i in 0..8 {
        both[i] = a[i].or(b[i]);
    }
    both
}

/// The cells and all their neighbours.
#[inline(always)]
fn spread<V: Vector>(cells: &Square<V>) -> Square<V> {
    let across = union(cells, &union(&moved(cells, -1, 0), &moved(cells, 1, 0)));
    union(&across, &union(&moved(&across, 0, -1), &moved(&across, 0, 1)))
}

/// The square moved by under eight cells each way. The rows that enter it mean nothing.
#[inline(always)]
fn moved<V: Vector>(cells: &Square<V>, dx: i32, dy: i32) -> Square<V> {
    let mut image = *cells;
    for (i, row) in (0..8).zip(&mut image) {
        *row = match i - dy {
            source @ ..0 => cells[(source + 8) as usize].previous_lanes(cells[(source + 8) as usize]),
            source @ 8.. => cells[(source - 8) as usize].next_lanes(cells[(source - 8) as usize]),
            source => cells[source as usize],
        };
        for _ in 0..dx.abs() {
            *row = if dx > 0 { row.west() } else { row.east() };
        }
    }
    image
}

//! Eight generations of a 48×48 square at one go: the base case of the census's soup grid.
//!
//! The square is the middle of a [`Plane`], whose halo is empty. The halo is filled from the eight squares
//! around, and goes wrong a ring a generation, so that after eight the middle is just what is still right.
//! With rows laid out as in [`two_states`](super::two_states), the halo above and below is the first and the last lane.

use super::two_states::{Square, advance};
use super::vector::Vector;
use super::{DirtyMask, Logic, Plane, Routine, Scratch};
use crate::rule::Parity;

/// The generations in a stride, and the width of the halo. It is even, so every stride starts on one parity.
pub(crate) const STRIDE: usize = 8;
/// The side of the middle of a plane.
pub(crate) const MIDDLE: usize = 64 - 2 * STRIDE;
/// A cell is compared with itself this many generations before. If it differs, the squares within as many cells are dirty.
pub(crate) const LAG: usize = 2;

const MIDDLE_COLUMNS: u64 = ((1 << MIDDLE) - 1) << STRIDE;
/// The columns of the middle whose changes reach the square to the west, and that to the east.
const WESTERN: u64 = ((1 << LAG) - 1) << STRIDE;
const EASTERN: u64 = WESTERN << (MIDDLE - LAG);
/// The lanes of the middle that lie in the halo of the square above, and of that below.
const NORTHERN: usize = 1;
const SOUTHERN: usize = 6;
const MIDDLE_MASK: [u64; 8] = {
    let mut mask = [MIDDLE_COLUMNS; 8];
    (mask[NORTHERN - 1], mask[SOUTHERN + 1]) = (0, 0);
    mask
};

/// Where some cells of a middle lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    /// A bit for each column that has one.
    pub columns: u64,
    /// The squares that have one in their middle, or within a [`LAG`] of it.
    pub dirty: DirtyMask,
}

/// What a stride leaves of a square. A cell has changed if it differs from [`LAG`] generations before, as no cell of a
/// still life or a blinker does.
pub(crate) struct Outcome {
    pub cells: Box<Plane>,
    pub changed: Plane,
}

/// Where a square had changed cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Changes {
    /// At any comparison but the last.
    pub meanwhile: DirtyMask,
    pub finally: Spread,
}

/// See [`Kernel::stride`](super::Kernel::stride). Life is compiled apart, so that it stays in registers.
pub(super) struct Stride<'a, const IS_LIFE: bool> {
    pub around: &'a [&'a Plane; 9],
    pub outcome: &'a mut Outcome,
}

impl<const IS_LIFE: bool> Routine for Stride<'_, IS_LIFE> {
    type Output = Changes;

    #[inline(always)]
    fn run<V: Vector>(self, logic: &Logic, scratch: &mut Scratch) -> Changes {
        let logic = if IS_LIFE { &Logic::Life } else { logic };
        let (mut before, mut meanwhile) = (with_halo::<V>(self.around), Gathered::new());
        let mut cells = advance(logic, before, LAG as u32, Parity::Even, scratch);
        for _ in 1..STRIDE / LAG {
            for i in 0..8 {
                meanwhile.add(i, cells[i].xor(before[i]));
            }
            (before, cells) = (cells, advance(logic, cells, LAG as u32, Parity::Even, scratch));
        }
        for i in 0..8 {
            self.outcome.cells.0[i] = cells[i].and(V::from_array(MIDDLE_MASK)).to_array();
            before[i] = before[i].xor(cells[i]);
        }
        Changes { meanwhile: meanwhile.spread().dirty, finally: store_middle(&before, &mut self.outcome.changed) }
    }
}

/// See [`Kernel::envelope`](super::Kernel::envelope).
pub(super) struct Envelope<'a> {
    pub around: &'a [&'a Plane; 9],
    pub generations: usize,
    pub target: &'a mut Plane,
}

impl Routine for Envelope<'_> {
    type Output = Spread;

    #[inline(always)]
    fn run<V: Vector>(self, logic: &Logic, scratch: &mut Scratch) -> Spread {
        let mut cells = with_halo::<V>(self.around);
        let mut envelope = cells;
        for generation in 0..self.generations as u64 - 1 {
            cells = advance(logic, cells, 1, Parity::Even.after(generation), scratch);
            for i in 0..8 {
                envelope[i] = envelope[i].or(cells[i]);
            }
        }
        store_middle(&envelope, self.target)
    }
}

#[inline(always)]
fn with_halo<V: Vector>(&[nw, n, ne, w, c, e, sw, s, se]: &[&Plane; 9]) -> Square<V> {
    let mut cells = [V::from_array([0; 8]); 8];
    for (i, rows) in cells.iter_mut().enumerate() {
        let (above, below) = (across::<V>([nw, n, ne], i).to_array(), across::<V>([sw, s, se], i).to_array());
        let [_, a, b, c, d, e, f, _] = across::<V>([w, c, e], i).to_array();
        *rows = V::from_array([above[SOUTHERN], a, b, c, d, e, f, below[NORTHERN]]);
    }
    cells
}

/// Vector `i` of the second of three squares in a row, with its halo filled on the left and the right.
#[inline(always)]
fn across<V: Vector>([west, centre, east]: [&Plane; 3], i: usize) -> V {
    let (west, east) = (V::from_array(west.0[i]), V::from_array(east.0[i]));
    V::from_array(centre.0[i]).or(west.shifted_down(MIDDLE as u32)).or(east.shifted_up(MIDDLE as u32))
}

#[inline(always)]
fn store_middle<V: Vector>(cells: &Square<V>, target: &mut Plane) -> Spread {
    let mut gathered = Gathered::new();
    for (i, (&rows, stored)) in cells.iter().zip(&mut target.0).enumerate() {
        *stored = rows.and(V::from_array(MIDDLE_MASK)).to_array();
        gathered.add(i, rows);
    }
    gathered.spread()
}

/// The unions of a square's first vectors, of its last, and of those between.
struct Gathered<V> {
    first: V,
    between: V,
    last: V,
}

impl<V: Vector> Gathered<V> {
    #[inline(always)]
    fn new() -> Self {
        let none = V::from_array([0; 8]);
        Self { first: none, between: none, last: none }
    }

    #[inline(always)]
    fn add(&mut self, i: usize, rows: V) {
        match i {
            ..LAG => self.first = self.first.or(rows),
            _ if i < 8 - LAG => self.between = self.between.or(rows),
            _ => self.last = self.last.or(rows),
        }
    }

    #[inline(always)]
    fn spread(&self) -> Spread {
        let columns = self.first.or(self.between).or(self.last).and(V::from_array(MIDDLE_MASK)).any_lane();
        let (top, bottom) = (self.first.to_array()[NORTHERN], self.last.to_array()[SOUTHERN]);
        let dirty =
            dirty_bits(top & MIDDLE_COLUMNS) | dirty_bits(columns) << 3 | dirty_bits(bottom & MIDDLE_COLUMNS) << 6;
        Spread { columns, dirty: DirtyMask(dirty) }
    }
}

/// Three bits, for the squares in a row that changes in some columns of the second make dirty.
#[inline(always)]
fn dirty_bits(columns: u64) -> u16 {
    u16::from(columns & WESTERN != 0) | u16::from(columns != 0) << 1 | u16::from(columns & EASTERN != 0) << 2
}

//! Eight generations of a 48×48 square at one go: the base case of a [`Dish`](crate::tiles::Dish).
//!
//! The square is the middle of a [`Plane`], whose rim is empty. The rim is filled from the eight squares
//! around, and goes wrong a ring a generation, so that after eight the middle is just what is still right.
//! With rows laid out as in [`square`](super::square), the rim above and below is the first and the last lane.

use super::square::{Square, advance};
use super::vector::Vector;
use super::{Logic, Plane, Routine, Scratch, Stir};
use crate::rule::Parity;

/// The generations in a stride, and the width of the rim. It is even, so every stride starts on one parity.
pub(crate) const STRIDE: usize = 8;
/// The side of the middle of a plane.
pub(crate) const MIDDLE: usize = 64 - 2 * STRIDE;

const MIDDLE_COLUMNS: u64 = ((1 << MIDDLE) - 1) << STRIDE;
/// The columns of the middle that lie in the rim of the square to the west, and of that to the east.
const WESTERN: u64 = ((1 << STRIDE) - 1) << STRIDE;
const EASTERN: u64 = WESTERN << (MIDDLE - STRIDE);
/// The lanes of the middle that lie in the rim of the square above, and of that below.
const NORTHERN: usize = 1;
const SOUTHERN: usize = 6;

/// Which cells of a stride are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trace {
    /// Those that differ at its end from its start.
    Changes,
    /// Those that are alive in any of its generations, the start included and the end not.
    Envelope,
}

/// Where the cells of a [`Trace`] lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    /// A bit for each column that has one.
    pub columns: u64,
    /// The squares that have one in their middle or their rim.
    pub stir: Stir,
}

/// See [`Kernel::stride`](super::Kernel::stride). Life is compiled apart, so that it stays in registers.
pub(super) struct Stride<'a, const IS_LIFE: bool> {
    pub around: [&'a Plane; 9],
    pub trace: Trace,
    pub target: &'a mut Plane,
}

impl<const IS_LIFE: bool> Routine for Stride<'_, IS_LIFE> {
    type Output = Spread;

    #[inline(always)]
    fn run<V: Vector>(self, logic: &Logic, scratch: &mut Scratch) -> Spread {
        let logic = if IS_LIFE { &Logic::Life } else { logic };
        let mut cells = self.with_rim::<V>();
        let mut traced = cells;
        match self.trace {
            Trace::Changes => {
                cells = advance(logic, cells, STRIDE as u32, Parity::Even, scratch);
                for i in 0..8 {
                    traced[i] = cells[i].xor(V::from_array(self.around[4].0[i]));
                }
            }
            Trace::Envelope => {
                for generation in 0..STRIDE as u64 - 1 {
                    cells = advance(logic, cells, 1, Parity::Even.after(generation), scratch);
                    for i in 0..8 {
                        traced[i] = traced[i].or(cells[i]);
                    }
                }
            }
        }
        store_middle(&traced, self.target)
    }
}

impl<const IS_LIFE: bool> Stride<'_, IS_LIFE> {
    #[inline(always)]
    fn with_rim<V: Vector>(&self) -> Square<V> {
        let [nw, n, ne, w, c, e, sw, s, se] = self.around;
        let mut cells = [V::from_array([0; 8]); 8];
        for (i, rows) in cells.iter_mut().enumerate() {
            let (above, below) = (across::<V>([nw, n, ne], i).to_array(), across::<V>([sw, s, se], i).to_array());
            let [_, a, b, c, d, e, f, _] = across::<V>([w, c, e], i).to_array();
            *rows = V::from_array([above[SOUTHERN], a, b, c, d, e, f, below[NORTHERN]]);
        }
        cells
    }
}

/// Vector `i` of the second of three squares in a row, with its rim filled on the left and the right.
#[inline(always)]
fn across<V: Vector>([west, centre, east]: [&Plane; 3], i: usize) -> V {
    let (west, east) = (V::from_array(west.0[i]), V::from_array(east.0[i]));
    V::from_array(centre.0[i]).or(west.shifted_down(MIDDLE as u32)).or(east.shifted_up(MIDDLE as u32))
}

#[inline(always)]
fn store_middle<V: Vector>(cells: &Square<V>, target: &mut Plane) -> Spread {
    let mut mask = [MIDDLE_COLUMNS; 8];
    (mask[NORTHERN - 1], mask[SOUTHERN + 1]) = (0, 0);
    let mut all = V::from_array([0; 8]);
    for (rows, stored) in cells.iter().zip(&mut target.0) {
        let middle = rows.and(V::from_array(mask));
        (*stored, all) = (middle.to_array(), all.or(middle));
    }
    let (columns, lanes) = (all.any_lane(), all.to_array());
    let stir = stirred(lanes[NORTHERN]) | stirred(columns) << 3 | stirred(lanes[SOUTHERN]) << 6;
    Spread { columns, stir: Stir(stir) }
}

/// Three bits, for the squares in a row that see any of some columns of the second.
#[inline(always)]
fn stirred(columns: u64) -> u16 {
    u16::from(columns & WESTERN != 0) | u16::from(columns != 0) << 1 | u16::from(columns & EASTERN != 0) << 2
}

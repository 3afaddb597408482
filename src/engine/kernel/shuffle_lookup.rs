//! Runs a rule straight from its table, with the vector unit's byte shuffles.
//!
//! That takes as long for any rule, and keeps nothing in memory, so it replaces a circuit of many
//! gates. A byte holds eight cells, and each of eight passes serves one cell of every byte. The cell's
//! three rows are each a number from 0 to 7. The upper two pick a byte of the table, and the lowest a
//! bit of that byte.

use super::two_states::{Columns, Square};
use super::vector::Vector;
use crate::rule::table::{Table, neighbour_bit};

/// Byte n has bit n.
const SINGLE_BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

/// A table, in the four parts that a shuffle can take. In each row's number, the western cell is the lowest bit.
#[derive(Clone, Debug)]
pub(super) struct Lookup([[u8; 16]; 4]);

impl Lookup {
    pub fn new(table: &Table) -> Self {
        let row = |number: usize, dy: i64| (0..3).map(|x| (number >> x & 1) * neighbour_bit(x - 1, dy)).sum::<usize>();
        let byte = |index: usize| {
            let upper = row(index % 8, -1) | row(index / 8, 0);
            (0..8).map(|lowest| u8::from(table.get(upper | row(lowest, 1))) << lowest).sum()
        };
        Self(std::array::from_fn(|part| std::array::from_fn(|place| byte(16 * part + place))))
    }

    /// One generation of a square.
    #[inline(always)]
    pub fn run<V: Vector>(&self, columns: &Columns<V>) -> Square<V> {
        let mut next = [V::from_array([0; 8]); 8];
        for cell in 0..8 {
            // The cell and its neighbours in the row must come from one byte.
            let (source, skipped) = if cell < 6 { (&columns.west, cell) } else { (&columns.east, cell - 2) };
            let mut rows = *source;
            for row in &mut rows {
                *row = row.shifted_down(skipped).and(V::from_bytes([7; 16]));
            }
            for i in 0..8 {
                next[i] = self.with_cell(next[i], cell, [rows[i], rows[i + 1], rows[i + 2]]);
            }
        }
        next
    }

    /// One generation of 64 squares, each in its own byte of every vector. A row is a byte of each half. The new cells
    /// fill a square of the given side, which is at most 14, in the top-left corner.
    #[inline(always)]
    pub fn run_bytes<V: Vector>(&self, [west, east]: &[[V; 16]; 2], next: &mut [[V; 16]; 2], side: usize) {
        let (mut middle, three) = ([V::from_array([0; 8]); 16], V::from_bytes([7; 16]));
        for y in 0..side + 2 {
            middle[y] = V::from_bytes([3; 16]).select(west[y].shifted_down(6), east[y].shifted_up(2));
            (next[0][y], next[1][y]) = (V::from_array([0; 8]), V::from_array([0; 8]));
        }
        for x in 0..side {
            // The cell and its neighbours in the row must come from one byte.
            let (source, skipped) = match x as u32 {
                x @ ..6 => (west, x),
                x @ ..12 => (&middle, x - 6),
                x => (east, x - 8),
            };
            let (mut above, mut level) =
                (source[0].shifted_down(skipped).and(three), source[1].shifted_down(skipped).and(three));
            for (row, below) in next[x / 8][..side].iter_mut().zip(&source[2..]) {
                let below = below.shifted_down(skipped).and(three);
                *row = self.with_cell(*row, x as u32 % 8, [above, level, below]);
                (above, level) = (level, below);
            }
        }
    }

    /// Adds to each byte the next state of one cell, from the numbers of its three rows.
    #[inline(always)]
    fn with_cell<V: Vector>(&self, bytes: V, cell: u32, [above, level, below]: [V; 3]) -> V {
        let (byte, bit) =
            (above.or(level.west().west().west()).looked_up(&self.0), V::from_bytes(SINGLE_BITS).shuffled(below));
        bytes.with_bit_where_bytes_meet(1 << cell, byte, bit)
    }
}

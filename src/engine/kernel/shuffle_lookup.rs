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
                let byte = self.byte_at(rows[i].or(rows[i + 1].west().west().west()));
                let bit = V::from_bytes(SINGLE_BITS).shuffled(rows[i + 2]);
                next[i] = next[i].with_bit_where_bytes_meet(1 << cell, byte, bit);
            }
        }
        next
    }

    /// For each byte, below 64, that byte of the table.
    #[inline(always)]
    fn byte_at<V: Vector>(&self, index: V) -> V {
        let mut parts = [index; 4];
        for (part, &bytes) in parts.iter_mut().zip(&self.0) {
            *part = V::from_bytes(bytes).shuffled(index);
        }
        index.select_bytes(5, index.select_bytes(4, parts[3], parts[2]), index.select_bytes(4, parts[1], parts[0]))
    }
}

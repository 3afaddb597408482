//! Groups of cells that share no neighbourhood with any other, found a row at a time.

use std::ops::Range;

use crate::engine::kernel::strips::{RUN, Strips};
use crate::objects::Cell;
use crate::tree::store::ones;

/// The farthest apart that two cells can be, and share a neighbourhood.
const NEAR: usize = 2;
/// An island is sought within a box of one run by this many rows, around its first cell.
const ROWS: usize = 56;
/// The columns of that box in which a cell may be near one outside.
const EDGE_COLUMNS: u64 = 0b11 | 0b11 << (RUN - NEAR);

/// A few cells, as a bit each. It is kept for its memory, and used for one island after another.
pub(crate) struct Island {
    /// The cell that bit 0 of the first row of the box stands for.
    left: i64,
    top: i64,
    rows: [u64; ROWS],
    /// The rows from the first that has a cell to the last.
    used: Range<usize>,
    /// Those rows in each plane in turn, from the first column that has a cell.
    shape: Vec<u64>,
    columns: Range<i64>,
}

impl Island {
    pub fn new() -> Self {
        Self { left: 0, top: 0, rows: [0; ROWS], used: 0..0, shape: Vec::new(), columns: 0..0 }
    }

    /// Finds the cells that can be reached from one by steps to near cells, unless they leave the box.
    pub(super) fn flood(&mut self, plane: &Strips, (x, y): (i64, i64)) -> Option<()> {
        let (left, top, rows) = (x - RUN as i64 / 2, y - ROWS as i64 / 2, &mut self.rows);
        // The box's cells are read as far as they are near the rows in use.
        let (mut used, mut read, mut live) = (ROWS / 2..ROWS / 2 + 1, ROWS / 2..ROWS / 2 + 1, [0; ROWS]);
        (*rows, live[used.start]) = ([0; ROWS], plane.run(left, y));
        rows[used.start] = Some(live[used.start] & 1 << (RUN / 2)).filter(|&cell| cell != 0)?;
        // Each row whose cells have grown claims what is near them, until none has.
        let mut grown = 1u64 << used.start;
        while grown != 0 {
            let row = grown.trailing_zeros() as usize;
            if rows[row] & EDGE_COLUMNS != 0 || !(NEAR..ROWS - NEAR).contains(&row) {
                return None;
            }
            (grown, used) = (grown & (grown - 1), used.start.min(row)..used.end.max(row + 1));
            let wanted = used.start - NEAR..used.end + NEAR;
            for unread in [wanted.start..read.start, read.end..wanted.end] {
                unread.for_each(|row| live[row] = plane.run(left, top + row as i64));
            }
            read = wanted;
            let near = widened(widened(rows[row]));
            for other in row - NEAR..row + NEAR + 1 {
                let claimed = near & live[other] & !rows[other];
                (rows[other], grown) = (rows[other] | claimed, grown | u64::from(claimed != 0) << other);
            }
        }
        (self.left, self.top, self.used) = (left, top, used);
        Some(())
    }

    pub(super) fn erase_from(&self, plane: &mut Strips) {
        self.used.clone().for_each(|row| plane.erase(self.left, self.top + row as i64, self.rows[row]));
    }

    /// Takes its [shape](Self::shape) from what some planes have at its cells.
    pub(super) fn fill_from(&mut self, planes: &[Strips]) {
        let all = self.rows[self.used.clone()].iter().fold(0, |all, row| all | row);
        let blank = all.trailing_zeros();
        self.columns = self.left + i64::from(blank)..self.left + i64::from(u64::BITS - all.leading_zeros());
        self.shape.clear();
        for plane in planes {
            let cells = |row: usize| (self.rows[row] & plane.run(self.left, self.top + row as i64)) >> blank;
            self.shape.extend(self.used.clone().map(cells));
        }
    }

    /// It is the same wherever the island lies.
    pub fn shape(&self) -> &[u64] {
        &self.shape
    }

    pub fn corner(&self) -> Cell {
        Cell::new((self.columns.start, self.top + self.used.start as i64))
    }

    /// Its columns and its rows.
    pub fn bounds(&self) -> [Range<i64>; 2] {
        [self.columns.clone(), self.top + self.used.start as i64..self.top + self.used.end as i64]
    }

    pub fn population(&self) -> u32 {
        self.shape[..self.used.len()].iter().map(|row| row.count_ones()).sum()
    }

    /// Its cells in reading order, measured from its corner.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let height = self.used.len();
        let age = move |x: usize, y: usize| {
            self.shape[y..]
                .iter()
                .step_by(height)
                .skip(1)
                .zip(0..)
                .map(|(row, bit)| ((row >> x & 1) << bit) as u8)
                .sum()
        };
        (0..height)
            .flat_map(move |y| ones(self.shape[y]).map(move |x| Cell { y: y as i64, x: x as i64, age: age(x, y) }))
    }
}

/// Some columns, and those next to them.
fn widened(columns: u64) -> u64 {
    columns | columns << 1 | columns >> 1
}

//! Groups of cells that share no neighbourhood with any other, found a row at a time.

use std::ops::Range;

use super::grid_cells::{GridCells, SIDE};
use crate::tree::store::ones;

/// The farthest apart that two cells can be, and share a neighbourhood.
const NEAR: usize = 2;
/// An island is sought within a window of one strip by this many rows, around its first cell.
const ROWS: usize = 56;
/// The columns of that window in which a cell may be near one outside.
const EDGE_COLUMNS: u64 = 0b11 | 0b11 << (SIDE as usize - NEAR);

/// A few cells, as a bit each.
pub(crate) struct Island {
    /// The cell that bit 0 of the first row stands for.
    left: i64,
    top: i64,
    rows: [u64; ROWS],
    /// The rows from the first that has a cell to the last.
    used: Range<usize>,
}

impl Island {
    /// The cells that can be reached from a live one by steps to near cells, unless they leave the window.
    pub(crate) fn around(grid_cells: &GridCells, x: i64, y: i64) -> Option<Self> {
        let (left, top) = (x - SIDE / 2, y - ROWS as i64 / 2);
        let (mut rows, mut used) = ([0; ROWS], ROWS / 2..ROWS / 2 + 1);
        // The window's live cells are read as far as they are near the rows in use.
        let (mut live, mut read) = ([0; ROWS], used.clone());
        live[used.start] = grid_cells.strip(left, y);
        rows[used.start] = Some(live[used.start] & 1 << (SIDE / 2)).filter(|&cell| cell != 0)?;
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
                unread.for_each(|row| live[row] = grid_cells.strip(left, top + row as i64));
            }
            read = wanted;
            let near = widened(widened(rows[row]));
            for other in row - NEAR..row + NEAR + 1 {
                let claimed = near & live[other] & !rows[other];
                (rows[other], grown) = (rows[other] | claimed, grown | u64::from(claimed != 0) << other);
            }
        }
        Some(Self { left, top, rows, used })
    }

    pub(super) fn erase_from(&self, grid_cells: &mut GridCells) {
        self.used.clone().for_each(|row| grid_cells.erase(self.left, self.top + row as i64, self.rows[row]));
    }

    /// Keeps only the cells that are alive in a grid.
    pub(super) fn restrict_to(&mut self, grid_cells: &GridCells) {
        self.used.clone().for_each(|row| self.rows[row] &= grid_cells.strip(self.left, self.top + row as i64));
    }

    /// Moves its bits as far down as they go, so that the [`shape`](Self::shape) is the same wherever it lies.
    pub(crate) fn align(&mut self) {
        let blank = self.columns().trailing_zeros() % u64::BITS;
        self.rows[self.used.clone()].iter_mut().for_each(|row| *row >>= blank);
        self.left += i64::from(blank);
    }

    fn columns(&self) -> u64 {
        self.shape().iter().fold(0, |all, row| all | row)
    }

    /// Its rows, measured from its [`corner`](Self::corner).
    pub fn shape(&self) -> &[u64] {
        &self.rows[self.used.clone()]
    }

    pub fn corner(&self) -> (i64, i64) {
        (self.left, self.top + self.used.start as i64)
    }

    /// Its columns and its rows.
    pub fn bounds(&self) -> [Range<i64>; 2] {
        let ((left, top), width) = (self.corner(), u64::BITS - self.columns().leading_zeros());
        [left..left + i64::from(width), top..top + self.used.len() as i64]
    }

    pub fn population(&self) -> usize {
        self.shape().iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Its cells in reading order, measured from its corner.
    pub fn cells(&self) -> impl Iterator<Item = (i64, i64)> {
        self.shape().iter().zip(0..).flat_map(|(&row, y)| ones(row).map(move |x| (x as i64, y)))
    }
}

/// Some columns, and those next to them.
fn widened(columns: u64) -> u64 {
    columns | columns << 1 | columns >> 1
}

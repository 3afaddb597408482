//! Rectangles of cells with a byte each, on which Larger than Life runs.

use crate::tree::store::Leaf;
use crate::tree::{add_plane_to_bytes, plane_of_bytes};

/// Cells are computed this many at a time, so a row is read and written up to this far past its end.
pub(super) const CHUNK: usize = 32;

/// A rectangle, whose right and bottom edges lie outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Area {
    pub fn square((left, top): (i64, i64), side: i64) -> Self {
        Self { left, top, right: left + side, bottom: top + side }
    }

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    pub fn width(self) -> usize {
        (self.right - self.left).max(0) as usize
    }

    pub fn height(self) -> usize {
        (self.bottom - self.top).max(0) as usize
    }

    pub fn cells(self) -> usize {
        self.width() * self.height()
    }

    /// With a margin across and down. An empty one stays empty.
    pub fn grown(self, (across, down): (i64, i64)) -> Self {
        let Self { left, top, right, bottom } = self;
        let grown = Self { left: left - across, top: top - down, right: right + across, bottom: bottom + down };
        if self.is_empty() { self } else { grown }
    }

    pub fn shifted(self, (dx, dy): (i64, i64)) -> Self {
        Self { left: self.left + dx, top: self.top + dy, right: self.right + dx, bottom: self.bottom + dy }
    }

    pub fn within(self, other: Self) -> Self {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        Self { left, top, right: self.right.min(other.right), bottom: self.bottom.min(other.bottom) }
    }

    /// The smallest that holds both.
    pub fn hull(self, other: Self) -> Self {
        let (left, top) = (self.left.min(other.left), self.top.min(other.top));
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) },
        }
    }

    /// The columns and rows of the squares that it overlaps, where squares of 2 to some power tile the plane.
    pub fn squares(self, log2: u32) -> impl Iterator<Item = (i64, i64)> {
        let along =
            move |start: i64, end: i64| start >> log2..if self.is_empty() { i64::MIN } else { ((end - 1) >> log2) + 1 };
        along(self.top, self.bottom).flat_map(move |row| along(self.left, self.right).map(move |column| (column, row)))
    }
}

/// The states of a rectangle's cells.
#[derive(Default)]
pub(crate) struct Patch {
    bounds: Area,
    pub(super) states: Vec<u8>,
    /// Every cell outside this is in state 0.
    pub(super) occupied: Area,
}

impl Patch {
    pub fn new(bounds: Area) -> Self {
        Self { bounds, states: vec![0; bounds.cells() + CHUNK], occupied: Area::default() }
    }

    pub fn bounds(&self) -> Area {
        self.bounds
    }

    pub fn occupied(&self) -> Area {
        self.occupied
    }

    #[inline]
    pub(super) fn place(&self, x: i64, y: i64) -> usize {
        (y - self.bounds.top) as usize * self.bounds.width() + (x - self.bounds.left) as usize
    }

    pub fn clear(&mut self) {
        let area = std::mem::take(&mut self.occupied);
        for y in area.top..area.bottom {
            let start = self.place(area.left, y);
            self.states[start..][..area.width()].fill(0);
        }
    }

    pub fn set(&mut self, (x, y): (i64, i64), state: u8) {
        let place = self.place(x, y);
        (self.states[place], self.occupied) = (state, self.occupied.hull(Area::square((x, y), 1)));
    }

    /// Those that are not in state 0, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = ((i64, i64), u8)> {
        let area = self.occupied;
        let row = move |y: i64| {
            let states = (area.left..).zip(&self.states[self.place(area.left, y)..][..area.width()]);
            states.filter(|&(_, &state)| state != 0).map(move |(x, &state)| ((x, y), state))
        };
        (area.top..area.bottom).flat_map(row)
    }

    /// Adds one bit to the states of the cells that a leaf has. Its top-left cell is given, and it lies within the bounds.
    pub fn add_plane(&mut self, (left, top): (i64, i64), bit: usize, leaf: &Leaf) {
        let (columns, rows) = (leaf.occupied_columns(), leaf.occupied_rows());
        let ends = |bits: u32| (i64::from(bits.trailing_zeros()), i64::from(u32::BITS - bits.leading_zeros()));
        let ((first_column, end_column), (first_row, end_row)) = (ends(columns), ends(rows));
        for y in first_row..end_row {
            let start = self.place(left, top + y);
            add_plane_to_bytes(leaf.row(y as usize), bit, &mut self.states[start..][..Leaf::SIDE]);
        }
        let own = Area { left: first_column, top: first_row, right: end_column, bottom: end_row };
        self.occupied = self.occupied.hull(own.shifted((left, top)));
    }

    /// The inverse of [`add_plane`](Self::add_plane).
    pub fn plane(&self, (left, top): (i64, i64), bit: usize) -> Leaf {
        let (mut leaf, area) = (Leaf::EMPTY, Area::square((left, top), Leaf::SIDE as i64).within(self.occupied));
        for y in (area.top..area.bottom).filter(|_| !area.is_empty()) {
            *leaf.row_mut((y - top) as usize) = plane_of_bytes(&self.states[self.place(left, y)..][..Leaf::SIDE], bit);
        }
        leaf
    }
}

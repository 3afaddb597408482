//! The cells of a [`SoupGrid`](super::soup_grid::SoupGrid): a fixed square of tiles, of which only those in use have memory.

use std::ops::Range;

use crate::engine::kernel::{MIDDLE, Plane, STRIDE};

/// The tiles along a side.
pub(super) const TILES: usize = 128;
/// The cells along a side of a tile.
pub(crate) const SIDE: i64 = MIDDLE as i64;

/// In a 3×3 block.
const EAST: usize = 5;

/// A tile's number, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TileIndex(u16);

impl TileIndex {
    pub fn new(column: i64, row: i64) -> Self {
        Self((row * TILES as i64 + column) as u16)
    }

    pub fn of_cell(x: i64, y: i64) -> Self {
        Self::new(tile_of(x), tile_of(y))
    }

    pub fn index(self) -> usize {
        usize::from(self.0) % (TILES * TILES)
    }

    /// Its column and row.
    pub fn axes(self) -> [i64; 2] {
        [(self.index() % TILES) as i64, (self.index() / TILES) as i64]
    }

    /// One of the 3×3 block around it, numbered in reading order.
    pub fn beside(self, which: usize) -> Self {
        const ROW: i16 = TILES as i16;
        const OFFSETS: [i16; 9] = [-ROW - 1, -ROW, -ROW + 1, -1, 0, 1, ROW - 1, ROW, ROW + 1];
        Self(self.0.wrapping_add_signed(OFFSETS[which]))
    }

    /// The cell that is at a column and row of its plane.
    pub fn cell(self, x: usize, y: usize) -> (i64, i64) {
        let [column, row] = self.axes();
        (column * SIDE + (x - STRIDE) as i64, row * SIDE + (y - STRIDE) as i64)
    }
}

/// A column or row of a grid, as one of its tile's plane.
fn in_plane(position: i64) -> usize {
    usize::from(position as u16) % MIDDLE + STRIDE
}

fn tile_of(position: i64) -> i64 {
    i64::from(position as u16 / MIDDLE as u16)
}

/// Cells lie at coordinates from 0 up, each in the middle of a plane.
pub(super) struct GridCells {
    planes: Box<[Option<Box<Plane>>; TILES * TILES]>,
    /// Those that have a plane.
    places: Vec<TileIndex>,
    /// Planes that were used before, with whatever they then held.
    #[expect(clippy::vec_box, reason = "they move in and out as pointers")]
    spare: Vec<Box<Plane>>,
}

impl GridCells {
    pub fn new() -> Self {
        Self { planes: Box::new([const { None }; _]), places: Vec::new(), spare: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.spare.extend(self.places.drain(..).filter_map(|place| self.planes[place.index()].take()));
    }

    pub fn places(&self) -> &[TileIndex] {
        &self.places
    }

    pub fn has(&self, place: TileIndex) -> bool {
        self.planes[place.index()].is_some()
    }

    #[inline]
    pub fn plane(&self, place: TileIndex) -> &Plane {
        self.planes[place.index()].as_deref().unwrap_or(&Plane::EMPTY)
    }

    #[inline]
    pub fn around(&self, place: TileIndex) -> [&Plane; 9] {
        [0, 1, 2, 3, 4, 5, 6, 7, 8].map(|which| self.plane(place.beside(which)))
    }

    /// Makes the plane if need be.
    #[inline]
    pub fn plane_mut(&mut self, place: TileIndex) -> &mut Box<Plane> {
        self.planes[place.index()].get_or_insert_with(|| {
            self.places.push(place);
            let mut plane = self.spare.pop().unwrap_or_else(|| Box::new(Plane::EMPTY));
            *plane = Plane::EMPTY;
            plane
        })
    }

    pub fn toggle(&mut self, x: i64, y: i64) {
        self.plane_mut(TileIndex::of_cell(x, y)).toggle(in_plane(x), in_plane(y));
    }

    /// The 48 cells of a row that start at a column, from the lowest bit up.
    #[inline]
    pub fn strip(&self, left: i64, y: i64) -> u64 {
        let (place, skipped) = (TileIndex::of_cell(left, y), in_plane(left));
        let (west, east) = (self.plane(place).row(in_plane(y)), self.plane(place.beside(EAST)).row(in_plane(y)));
        (west >> skipped | east << (MIDDLE + STRIDE - skipped) >> STRIDE) & ((1 << MIDDLE) - 1)
    }

    /// Kills the cells of a [strip](Self::strip).
    #[inline]
    pub fn erase(&mut self, left: i64, y: i64, cells: u64) {
        let (place, skipped) = (TileIndex::of_cell(left, y), in_plane(left));
        for (place, cells) in
            [(place, cells << skipped), (place.beside(EAST), cells >> (MIDDLE + STRIDE - skipped) << STRIDE)]
        {
            if let Some(plane) = &mut self.planes[place.index()] {
                *plane.row_mut(in_plane(y)) &= !cells;
            }
        }
    }

    /// Whether some columns and rows, which are not empty, have more than `cells` live cells.
    pub fn has_more_than(&self, mut cells: usize, columns: Range<i64>, rows: Range<i64>) -> bool {
        for (row, rows) in by_tile(rows) {
            for (column, columns) in
                by_tile(columns.clone()).filter(|&(column, _)| self.has(TileIndex::new(column, row)))
            {
                let (plane, wanted) =
                    (self.plane(TileIndex::new(column, row)), (1 << columns.end) - (1 << columns.start));
                for found in rows.clone().map(|y| plane.row(y) & wanted).filter(|&found| found != 0) {
                    let Some(fewer) = cells.checked_sub(found.count_ones() as usize) else { return true };
                    cells = fewer;
                }
            }
        }
        false
    }
}

/// The tiles that some columns or rows cross, each with its share of them in its plane.
fn by_tile(span: Range<i64>) -> impl Iterator<Item = (i64, Range<usize>)> {
    (tile_of(span.start)..tile_of(span.end - 1) + 1).map(move |tile| {
        let in_plane = |position: i64| (position - tile * SIDE).clamp(0, SIDE) as usize + STRIDE;
        (tile, in_plane(span.start)..in_plane(span.end))
    })
}

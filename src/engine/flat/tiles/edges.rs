//! Bounded grids on a board.
//!
//! A step leaves the cells outside the grid as they are. Where edges are joined, the ring of cells
//! just outside holds copies of those on the border, so each change there is made to its copies too.
//! That is the definition of the grid, and so it is right for any rule, symmetric or not.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{SIDE, TileBoard, TileCoords};
use crate::base::Stop;
use crate::engine::kernel::{DirtyMask, Plane};
use crate::rule::grid::{Grid, Image};
use crate::tree::ROW_OFFSET;
use crate::tree::store::Store;

/// A cell's x and y, counted from the top-left cell of tile (0, 0).
type Cell = (i64, i64);

/// Beyond every tile, and safe to add to.
const UNBOUNDED: Range<i64> = i64::MIN / 2..i64::MAX / 2;

/// How a tile meets the edge of the grid.
pub(super) struct Edge {
    pub inside: Plane,
    /// The cells inside that have copies outside.
    border: Plane,
}

/// The cells of a tile's border whose changes have not been made to their copies.
pub(super) type Changes = (TileCoords, Plane);

impl Edge {
    /// What a tile on a grid may cost beyond any other: its edge, and its changes in two growing lists.
    pub const BYTES: usize = size_of::<Self>() + 3 * size_of::<Changes>();

    /// Notes the cells of the border in which two planes of the tile differ, if there are any.
    pub fn list_changes(&self, place: TileCoords, before: &Plane, after: &Plane, changed: &mut Vec<Changes>) {
        let changes = before.combine(after, |before, after| before ^ after).combine(&self.border, |a, b| a & b);
        if DirtyMask::of(&changes) != DirtyMask(0) {
            changed.push((place, changes));
        }
    }
}

pub(super) struct Edges {
    grid: Grid,
    columns: Range<i64>,
    rows: Range<i64>,
    images: Vec<Image>,
    pub changed: Vec<Changes>,
}

impl Edges {
    pub fn new(grid: Grid) -> Self {
        let rows = grid.rows().map_or(UNBOUNDED, |rows| rows.start - ROW_OFFSET..rows.end - ROW_OFFSET);
        let (columns, images) = (grid.columns().unwrap_or(UNBOUNDED), grid.images(1).collect());
        Self { grid, columns, rows, images, changed: Vec::new() }
    }

    /// `None` for a tile that is clear of the border, on the inside.
    pub fn of_tile(&self, (column, row): TileCoords) -> Option<Box<Edge>> {
        let within = |cells: &Range<i64>, first: i64, border: i64| {
            let local = |cell: i64| (cell - first).clamp(0, SIDE) as usize;
            local(cells.start + border)..local(cells.end - border)
        };
        let less_border =
            |border| (within(&self.columns, SIDE * column, border), within(&self.rows, SIDE * row, border));
        let (whole, border) = (0..SIDE as usize, i64::from(!self.images.is_empty()));
        (less_border(border) != (whole.clone(), whole)).then(|| {
            let [inside, inner] = [0, border].map(less_border).map(|(columns, rows)| Plane::rectangle(columns, rows));
            Box::new(Edge { inside, border: inside.combine(&inner, |inside, inner| inside & !inner) })
        })
    }

    /// A tile's copies lie in at most four tiles of each image, and all lie in the ring.
    fn most_tiles_for_copies(&self) -> usize {
        let along = |size: i64| if size == 0 { usize::MAX / 8 } else { (size / SIDE) as usize + 3 };
        (4 * self.images.len() * self.changed.len()).min(2 * along(self.grid.width) + 2 * along(self.grid.height))
    }

    /// Replaces a list with the copies of a tile's changes.
    fn list_copies(&self, ((column, row), changes): &Changes, copies: &mut Vec<Cell>) {
        copies.clear();
        changes.for_each_cell(|x, y| copies.extend(self.copies((SIDE * column + x as i64, SIDE * row + y as i64))));
    }

    /// Where a cell of the border appears in the ring outside.
    fn copies(&self, (x, y): Cell) -> impl Iterator<Item = Cell> {
        let (left, top) = (
            if self.grid.width == 0 { 0 } else { self.columns.start },
            if self.grid.height == 0 { 0 } else { self.rows.start },
        );
        let is_near = |cells: &Range<i64>, cell: i64| (cells.start - 1..=cells.end).contains(&cell);
        let copies = self.images.iter().map(move |image| image.of_cell(&self.grid, x - left, y - top));
        copies
            .map(move |(x, y)| (x + left, y + top))
            .filter(move |&(x, y)| is_near(&self.columns, x) && is_near(&self.rows, y))
    }
}

impl TileBoard {
    /// Brings the ring outside the grid up to date. Until then, the present generation is right only inside.
    pub(super) fn copy_across_edges(&mut self, store: &mut Store) -> Result<(), Stop> {
        let Some(edges) = self.edges.as_ref().filter(|edges| !edges.changed.is_empty()) else { return Ok(()) };
        let (place, mut copies) = (|&(x, y): &Cell| (x.div_euclid(SIDE), y.div_euclid(SIDE)), Vec::new());
        // Memory is made sure of first, so that a failure leaves all the changes still to be copied.
        if !self.map.has_room_for(edges.most_tiles_for_copies()) {
            let mut unmade = FxHashSet::default();
            for changes in &edges.changed {
                edges.list_copies(changes, &mut copies);
                copies.dedup_by_key(|cell| place(cell));
                unmade.extend(copies.iter().map(place).filter(|&place| !self.map.has(place)));
            }
            self.reserve(store, unmade.len())?;
        }
        while let Some(edges) = &mut self.edges
            && let Some(changes) = edges.changed.pop()
        {
            edges.list_copies(&changes, &mut copies);
            for cell in &copies {
                let tile = self.tile_at(place(cell));
                let (x, y) = (cell.0.rem_euclid(SIDE) as usize, cell.1.rem_euclid(SIDE) as usize);
                self.present.planes[tile.index()].toggle(x, y);
                self.wake(tile, DirtyMask::of_cell(x, y));
            }
        }
        Ok(())
    }
}

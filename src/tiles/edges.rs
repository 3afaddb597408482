//! Bounded grids on a board.
//!
//! A step leaves the cells outside the grid as they are. Where edges are joined, the ring of cells
//! just outside holds copies of those on the border, so each change there is made to its copies too.
//! That is the definition of the grid, and so it is right for any rule, symmetric or not.

use std::ops::Range;

use super::{Board, Place, SIDE};
use crate::error::Stop;
use crate::kernel::{Plane, Stir};
use crate::rule::grid::{Grid, Image};
use crate::store::Store;
use crate::tree::ROW_OFFSET;

/// A cell's x and y, counted from the top-left cell of tile (0, 0).
pub(super) type Cell = (i64, i64);

/// Beyond every tile, and safe to add to.
const UNBOUNDED: Range<i64> = i64::MIN / 2..i64::MAX / 2;

/// How a tile meets the edge of the grid.
pub(super) struct Edge {
    pub inside: Plane,
    /// The cells inside that have copies outside.
    border: Plane,
}

impl Edge {
    /// Adds the cells of the border in which two planes of the tile differ.
    pub fn list_changes(&self, (column, row): Place, before: &Plane, after: &Plane, changed: &mut Vec<Cell>) {
        let changes = before.combine(after, |before, after| before ^ after).combine(&self.border, |a, b| a & b);
        changes.for_each_cell(|x, y| changed.push((SIDE * column + x as i64, SIDE * row + y as i64)));
    }
}

pub(super) struct Edges {
    grid: Grid,
    columns: Range<i64>,
    rows: Range<i64>,
    images: Vec<Image>,
    /// Cells of the border whose changes have not been made to their copies.
    pub changed: Vec<Cell>,
}

impl Edges {
    pub fn new(grid: Grid) -> Self {
        let rows = grid.rows().map_or(UNBOUNDED, |rows| rows.start - ROW_OFFSET..rows.end - ROW_OFFSET);
        let (columns, images) = (grid.columns().unwrap_or(UNBOUNDED), grid.images(1).collect());
        Self { grid, columns, rows, images, changed: Vec::new() }
    }

    /// `None` for a tile that is clear of the border, on the inside.
    pub fn of_tile(&self, (column, row): Place) -> Option<Box<Edge>> {
        let within = |cells: &Range<i64>, first: i64, rim: i64| {
            let local = |cell: i64| (cell - first).clamp(0, SIDE) as usize;
            local(cells.start + rim)..local(cells.end - rim)
        };
        let less_rim = |rim| (within(&self.columns, SIDE * column, rim), within(&self.rows, SIDE * row, rim));
        let (whole, rim) = (0..SIDE as usize, i64::from(!self.images.is_empty()));
        (less_rim(rim) != (whole.clone(), whole)).then(|| {
            let [inside, inner] = [0, rim].map(less_rim).map(|(columns, rows)| Plane::rectangle(columns, rows));
            Box::new(Edge { inside, border: inside.combine(&inner, |inside, inner| inside & !inner) })
        })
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

impl Board {
    /// Brings the ring outside the grid up to date. Until then, the present generation is right only inside.
    pub(super) fn copy_across_edges(&mut self, store: &mut Store) -> Result<(), Stop> {
        let Some(edges) = self.edges.as_ref().filter(|edges| !edges.changed.is_empty()) else { return Ok(()) };
        let mut copies = Vec::with_capacity(2 * edges.changed.len());
        edges.changed.iter().for_each(|&cell| copies.extend(edges.copies(cell)));
        let place = |&(x, y): &Cell| (x.div_euclid(SIDE), y.div_euclid(SIDE));
        // Memory is made sure of first, so that a failure leaves the changes still to be copied.
        if self.tiles.len() + copies.len() > self.capacity {
            let unmade: rustc_hash::FxHashSet<Place> =
                copies.iter().map(place).filter(|place| !self.by_place.contains_key(place)).collect();
            self.reserve(store, unmade.len())?;
        }
        for cell in &copies {
            let (tile, x, y) =
                (self.tile_at(place(cell)), cell.0.rem_euclid(SIDE) as usize, cell.1.rem_euclid(SIDE) as usize);
            self.present.planes[tile.index()].toggle(x, y);
            self.stir(tile, Stir::of_cell(x, y));
        }
        self.edges.iter_mut().for_each(|edges| edges.changed.clear());
        Ok(())
    }
}

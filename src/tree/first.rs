//! The first few cells of a tree, however far they lie.

use super::{Level, Tree};
use crate::error::Stop;
use crate::geometry::{Offset, Rect};
use crate::store::Store;
use crate::store::quadrant::{ALL, column, row};

impl Tree {
    /// Up to `limit` cells, a quadrant at a time. Within one row that is from left to right.
    pub fn some_cells(&self, store: &Store, limit: usize) -> Vec<Offset> {
        let (mut cells, mut squares) = (Vec::new(), vec![(self.node(), self.level, self.level.square().corner())]);
        while let Some((node, level, corner)) = squares.pop().filter(|_| cells.len() < limit) {
            if level == Level::LEAF {
                let leaf = store.occupied(node);
                let found = leaf.cells().take(limit - cells.len());
                cells.extend(found.map(|(x, y)| Offset::new(&corner.x + x, &corner.y + y)));
                continue;
            }
            let (children, half) = (store.children(node), level.below().side());
            for quadrant in ALL.into_iter().rev().filter(|&quadrant| !children[quadrant].is_empty()) {
                let corner = Offset::new(&corner.x + &half * column(quadrant), &corner.y + &half * row(quadrant));
                squares.push((children[quadrant], level.below(), corner));
            }
        }
        cells
    }

    /// Up to `limit` cells in reading order.
    pub fn first_cells(&self, store: &mut Store, limit: usize) -> Result<Vec<Offset>, Stop> {
        let (mut cells, mut rest) = (Vec::new(), self.clone());
        while let Some(bounds) = rest.bounds(store).filter(|_| cells.len() < limit) {
            store.check()?;
            let first_row = rest.cropped(store, &Rect { bottom: &bounds.top + 1, ..bounds })?;
            cells.extend(first_row.some_cells(store, limit - cells.len()));
            rest = rest.difference(store, &first_row)?;
        }
        Ok(cells)
    }
}

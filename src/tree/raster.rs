//! A tree as a grid of samples, for every picture and both viewers.
//!
//! A sample is a square of the tree, so no cell counts toward two. The cost follows the samples that have cells.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::store::quadrant::{ALL, column, row};
use super::store::{Leaf, NodeId, Store, ones};
use super::weights::{Weight, Weights};
use super::{Level, ROW_OFFSET, Tree, by_state, quarters};
use crate::base::{Offset, Rect};

/// The descent starts from squares that are 2 to this power samples across, which is more than most viewports.
const START_HEIGHT: u32 = 16;
/// A tile is a square of 2 to this power samples across.
pub(crate) const TILE_HEIGHT: u32 = 4;

/// A rectangle of samples.
#[derive(Clone, Debug)]
pub(crate) struct Viewport {
    /// Its top-left cell.
    pub corner: Offset,
    /// That of a sample.
    pub level: Level,
    pub columns: usize,
    pub rows: usize,
}

impl Viewport {
    /// The one whose first sample holds a cell.
    pub fn from_cell(cell: &Offset, level: Level, columns: usize, rows: usize) -> Self {
        let aligned = |coordinate: BigInt| coordinate >> level.0 << level.0;
        let corner = Offset::new(aligned(cell.x.clone()), aligned(&cell.y - ROW_OFFSET) + ROW_OFFSET);
        Self { corner, level, columns, rows }
    }

    pub fn cells(&self) -> Rect {
        let (Offset { x, y }, side) = (&self.corner, self.level.side());
        Rect::from_edges(x.clone(), y.clone(), x + &side * self.columns, y + &side * self.rows)
    }
}

/// Takes the samples that have cells, by their columns and rows.
pub(crate) trait SampleSink {
    fn put(&mut self, column: usize, row: usize, weight: Weight);

    /// It may copy a tile that it has had before, and then says so. Otherwise the tile's samples come next.
    fn copy_tile(&mut self, _tile: NodeId, _column: usize, _row: usize) -> bool {
        false
    }
}

struct Rasteriser<'a, S> {
    store: &'a Store,
    weights: &'a mut Weights,
    viewport: &'a Viewport,
    sink: &'a mut S,
}

impl<S: SampleSink> Rasteriser<'_, S> {
    fn holds(&self, x: i64, y: i64) -> bool {
        (x as u64) < self.viewport.columns as u64 && (y as u64) < self.viewport.rows as u64
    }

    /// The square's first sample is at column `x` and row `y`, which may be outside the viewport.
    fn descend(&mut self, node: NodeId, level: Level, x: i64, y: i64) {
        let height = level.0.saturating_sub(self.viewport.level.0);
        let (side, &Viewport { columns, rows, .. }) = (1i64 << height, self.viewport);
        if node.is_empty() || x >= columns as i64 || y >= rows as i64 || x + side <= 0 || y + side <= 0 {
            return;
        }
        if height == 0 {
            return self.sink.put(x as usize, y as usize, self.weights.of(self.store, node, level));
        }
        let is_whole_tile = height == TILE_HEIGHT && self.holds(x, y) && self.holds(x + side - 1, y + side - 1);
        if is_whole_tile && self.sink.copy_tile(node, x as usize, y as usize) {
            return;
        }
        if level > Level::LEAF {
            for (quadrant, child) in ALL.into_iter().zip(self.store.children(node)) {
                let [across, down] = [column(quadrant), row(quadrant)].map(|half| half as i64 * side / 2);
                self.descend(child, level.below(), x + across, y + down);
            }
        } else if node.is_leaf() {
            self.divide_leaf(self.store.leaf(node), &[], x, y);
        } else {
            self.divide_leaf(&self.store.occupied(node), &by_state(self.store, node), x, y);
        }
    }

    /// With no `states`, all the cells are in state 1.
    fn divide_leaf(&mut self, cells: &Leaf, states: &[(u8, Leaf)], left: i64, top: i64) {
        let level = self.viewport.level.0;
        let (side, block) = (1 << level, u32::MAX >> (Leaf::SIDE - (1 << level)));
        // The first column of each block.
        let firsts = u32::MAX / block;
        for y in (0..Leaf::SIDE).step_by(side) {
            let columns = (y..y + side).fold(0, |columns, y| columns | cells.row(y));
            for x in ones((0..side).fold(0, |occupied, shift| occupied | columns >> shift) & firsts) {
                let count = |leaf: &Leaf| (y..y + side).map(|y| (leaf.row(y) >> x & block).count_ones()).sum();
                let (column, row) = (left + (x >> level) as i64, top + (y >> level) as i64);
                if self.holds(column, row) {
                    self.sink.put(column as usize, row as usize, self.weights.of_part(cells, states, count));
                }
            }
        }
    }
}

impl Tree {
    pub fn rasterise(&self, store: &Store, weights: &mut Weights, viewport: &Viewport, sink: &mut impl SampleSink) {
        // The root straddles the origin, and so lines up with no sample. Its quarters do.
        let start = Level(viewport.level.0 + START_HEIGHT).min(self.level.below());
        let (level, squares) = self.squares_in(store, &viewport.cells(), start);
        let mut rasteriser = Rasteriser { store, weights, viewport, sink };
        for (corner, node) in squares {
            let Offset { x, y } = corner.minus(&viewport.corner);
            let [x, y] = [x, y].map(|cells| (cells >> viewport.level.0).to_i64().unwrap_or_default());
            rasteriser.descend(node, level, x, y);
        }
    }

    /// The corners and nodes of the squares that have cells and meet a view, with their level. That is the one
    /// wanted, or the root's if that is lower.
    pub fn squares_in(&self, store: &Store, view: &Rect, wanted: Level) -> (Level, Vec<(Offset, NodeId)>) {
        let (mut level, mut squares) = (self.level, vec![(self.level.square().corner(), self.node())]);
        while level > wanted {
            level = level.below();
            let (side, parents) = (level.side(), std::mem::take(&mut squares));
            let meets_view = |Offset { x, y }: &Offset| {
                *x < view.right && *y < view.bottom && x + &side > view.left && y + &side > view.top
            };
            for (corner, parent) in parents {
                squares.extend(quarters(store, &corner, parent, &side).filter(|(corner, _)| meets_view(corner)));
            }
        }
        (level, squares)
    }
}

//! A scene as a grid of samples.
//!
//! A sample is a square of the tree, so no cell counts toward two. The cost follows the samples that have cells.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use crate::base::geometry::{Offset, Rect};
use crate::tree::store::quadrant::{ALL, column, row};
use crate::tree::store::{Leaf, NodeId, Store, ones};
use crate::tree::{Level, ROW_OFFSET, by_state};
use crate::view::model::mirror::Scene;
use crate::view::model::weights::Weights;

/// The descent starts from squares that are 2 to this power samples across, which is more than any viewport.
const START_HEIGHT: u32 = 16;
/// A square of 2 to this power samples across is copied, if it has been painted before.
const TILE_HEIGHT: u32 = 4;
const TILE_SIDE: usize = 1 << TILE_HEIGHT;

/// A rectangle of samples.
#[derive(Clone, Debug)]
pub(super) struct Viewport {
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

    pub fn shows_cells(&self) -> bool {
        self.level == Level(0)
    }

    fn cells(&self) -> Rect {
        let (Offset { x, y }, side) = (&self.corner, self.level.side());
        Rect::from_edges(x.clone(), y.clone(), x + &side * self.columns, y + &side * self.rows)
    }
}

/// In reading order.
pub(super) struct Samples {
    /// A state that stands for each sample's cells, or 0 if it has none.
    pub states: Vec<u8>,
    /// The base-2 logarithm of their number, where there are any. It is empty if the samples are cells.
    pub bits: Vec<f32>,
    /// The greatest of those.
    pub most_bits: f32,
}

/// A column and a row, which may be outside the viewport.
type Spot = [i64; 2];

struct Painter<'a> {
    store: &'a Store,
    weights: &'a mut Weights,
    viewport: &'a Viewport,
    samples: Samples,
    /// The first sample of each tile that has been painted whole.
    tiles: FxHashMap<NodeId, usize>,
}

impl Painter<'_> {
    fn index(&self, [x, y]: Spot) -> Option<usize> {
        let Viewport { columns, rows, .. } = *self.viewport;
        ((x as u64) < columns as u64 && (y as u64) < rows as u64).then(|| y as usize * columns + x as usize)
    }

    fn put(&mut self, spot: Spot, state: u8, bits: f32) {
        let Some(index) = self.index(spot) else { return };
        self.samples.states[index] = state;
        if let Some(sample) = self.samples.bits.get_mut(index) {
            (*sample, self.samples.most_bits) = (bits, self.samples.most_bits.max(bits));
        }
    }

    fn paint(&mut self, node: NodeId, level: Level, spot @ [x, y]: Spot) {
        let height = level.0.saturating_sub(self.viewport.level.0);
        let (side, &Viewport { columns, rows, .. }) = (1i64 << height, self.viewport);
        if node.is_empty() || x >= columns as i64 || y >= rows as i64 || x + side <= 0 || y + side <= 0 {
            return;
        }
        if height == 0 {
            let weight = self.weights.of(self.store, node, level);
            return self.put(spot, weight.state, weight.bits);
        }
        if height == TILE_HEIGHT && self.copy_tile(node, spot) {
            return;
        }
        if level == Level::LEAF {
            return self.paint_leaf(node, spot);
        }
        for (quadrant, child) in ALL.into_iter().zip(self.store.children(node)) {
            let [across, down] = [column(quadrant), row(quadrant)].map(|half| half as i64 * side / 2);
            self.paint(child, level.below(), [x + across, y + down]);
        }
    }

    /// Copies an earlier tile of this node if it can. Otherwise the tile must be painted next.
    fn copy_tile(&mut self, node: NodeId, spot: Spot) -> bool {
        let last = self.index(spot.map(|start| start + TILE_SIDE as i64 - 1));
        let Some(target) = last.and(self.index(spot)) else { return false };
        let source = *self.tiles.entry(node).or_insert(target);
        if source != target {
            for line in (0..TILE_SIDE).map(|line| line * self.viewport.columns) {
                let samples = source + line..source + line + TILE_SIDE;
                self.samples.states.copy_within(samples.clone(), target + line);
                self.samples.bits.copy_within(samples, target + line);
            }
        }
        source != target
    }

    fn paint_leaf(&mut self, node: NodeId, spot: Spot) {
        match node.is_leaf() {
            true => self.paint_cells(self.store.leaf(node), &[], spot),
            false => self.paint_cells(&self.store.occupied(node), &by_state(self.store, node), spot),
        }
    }

    /// With no `states`, all the cells are in state 1.
    fn paint_cells(&mut self, cells: &Leaf, states: &[(u8, Leaf)], [left, top]: Spot) {
        let level = self.viewport.level.0;
        let (side, block) = (1 << level, u32::MAX >> (Leaf::SIDE - (1 << level)));
        // The first column of each block.
        let firsts = u32::MAX / block;
        for y in (0..Leaf::SIDE).step_by(side) {
            let columns = (y..y + side).fold(0, |columns, y| columns | cells.row(y));
            let occupied = (0..side).fold(0, |occupied, shift| occupied | columns >> shift) & firsts;
            for x in ones(occupied) {
                let count = |leaf: &Leaf| (y..y + side).map(|y| (leaf.row(y) >> x & block).count_ones()).sum::<u32>();
                // Of equals the lowest state wins, which is the most lively in most rules.
                let state = states.iter().max_by_key(|(state, leaf)| (count(leaf), !state)).map_or(1, |part| part.0);
                let bits = if side == 1 { 0.0 } else { (count(cells) as f32).log2() };
                self.put([left + (x >> level) as i64, top + (y >> level) as i64], state, bits);
            }
        }
    }
}

pub(super) fn paint(scene: &Scene, viewport: &Viewport) -> Samples {
    let (tree, count) = (&scene.pattern.state.tree, viewport.columns * viewport.rows);
    let bits = if viewport.shows_cells() { Vec::new() } else { vec![0.0; count] };
    let samples = Samples { states: vec![0; count], bits, most_bits: 0.0 };
    // The root straddles the origin, and so lines up with no sample. Its quarters do.
    let start = Level(viewport.level.0 + START_HEIGHT).min(tree.level().below());
    scene.with_weights(|store, weights| {
        let (level, squares) = tree.squares_in(store, &viewport.cells(), start);
        let mut painter = Painter { store, weights, viewport, samples, tiles: FxHashMap::default() };
        for (corner, node) in squares {
            let Offset { x, y } = corner.minus(&viewport.corner);
            painter.paint(node, level, [x, y].map(|cells| (cells >> viewport.level.0).to_i64().unwrap_or_default()));
        }
        painter.samples
    })
}

//! A scene as the page and the terminal draw it: a state and a count for each sample.

use rustc_hash::FxHashMap;

use super::display_copy::Scene;
use crate::tree::raster::{SampleSink, TILE_HEIGHT, Viewport};
use crate::tree::store::NodeId;
use crate::tree::weights::Weight;

/// In reading order.
pub(crate) struct Samples {
    /// A state that stands for each sample's cells, or 0 if it has none.
    pub states: Vec<u8>,
    /// The base-2 logarithm of their number, where there are any. It is empty if the samples are cells.
    pub bits: Vec<f32>,
    /// The greatest of those.
    pub most_bits: f32,
    columns: usize,
    /// The first sample of each tile that has been painted.
    tiles: FxHashMap<NodeId, usize>,
}

impl SampleSink for Samples {
    #[inline]
    fn put(&mut self, column: usize, row: usize, weight: Weight) {
        let index = row * self.columns + column;
        self.states[index] = weight.state;
        if let Some(bits) = self.bits.get_mut(index) {
            *bits = weight.bits();
            self.most_bits = self.most_bits.max(*bits);
        }
    }

    fn copy_tile(&mut self, tile: NodeId, column: usize, row: usize) -> bool {
        const SIDE: usize = 1 << TILE_HEIGHT;
        let target = row * self.columns + column;
        let source = *self.tiles.entry(tile).or_insert(target);
        for line in (0..SIDE).map(|line| line * self.columns).take_while(|_| source != target) {
            self.states.copy_within(source + line..source + line + SIDE, target + line);
            self.bits.copy_within(source + line..source + line + SIDE, target + line);
        }
        source != target
    }
}

pub(crate) fn paint(scene: &Scene, viewport: &Viewport) -> Samples {
    let (columns, count) = (viewport.columns, viewport.columns * viewport.rows);
    let bits = if viewport.level.0 == 0 { Vec::new() } else { vec![0.0; count] };
    let mut samples = Samples { states: vec![0; count], bits, most_bits: 0.0, columns, tiles: FxHashMap::default() };
    scene.with_weights(|store, weights| scene.pattern.state.tree.rasterise(store, weights, viewport, &mut samples));
    samples
}

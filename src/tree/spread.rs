//! A tree with its cells moved apart, each to a multiple of its coordinates.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::store::quadrant::{ALL, column, row};
use super::store::{Leaf, NodeId, Store};
use super::{Canvas, EMPTY, Level, ROW_OFFSET, Tree};
use crate::base::{Offset, Result};

/// A tree's distinct nodes, copied out of its store, where a collection would renumber them.
struct Outline {
    /// From the root down, each node's children as places in the level below. Place 0 is the empty square.
    branches: Vec<Vec<[usize; 4]>>,
    leaves: Vec<Leaf>,
}

impl Outline {
    fn of(tree: &Tree, store: &Store) -> Self {
        let (mut nodes, mut branches) = (vec![EMPTY, tree.node()], Vec::new());
        for _ in 0..tree.level.height() {
            let (mut below, mut places) = (Vec::new(), FxHashMap::<NodeId, usize>::default());
            let mut place_of = |child| {
                *places.entry(child).or_insert_with(|| {
                    below.push(child);
                    below.len() - 1
                })
            };
            branches.push(nodes.iter().map(|&node| store.children(node).map(&mut place_of)).collect());
            nodes = below;
        }
        Self { branches, leaves: nodes.into_iter().map(|leaf| store.occupied(leaf)).collect() }
    }
}

impl Tree {
    /// The pitch of a leaf's cells must fit 64 bits.
    pub const MAX_PITCH: u64 = 1 << 56;

    /// Each cell (x, y) moved to (`pitch` x, `pitch` y), in state 1.
    pub fn spread(&self, store: &mut Store, pitch: u64) -> Result<Self> {
        let Outline { branches, leaves } = Outline::of(self, store);
        // Each square is spread from where a root divides, so that pitches of a power of two line up with nodes.
        let corner = Offset::new(0, ROW_OFFSET);
        let mut spread = Vec::new();
        for leaf in &leaves {
            let cells = || leaf.cells().map(|(x, y)| (x as i64 * pitch as i64, y as i64 * pitch as i64));
            spread.push(store.retrying(|store| Canvas::of_cells(store, &corner, cells()))?);
        }
        for (nodes, level) in branches.iter().rev().zip(Level::LEAF.0..) {
            let (below, side) = (std::mem::take(&mut spread), BigInt::from(pitch) << level);
            for children in nodes {
                store.check()?;
                let mut whole = Self::empty(store);
                for quadrant in ALL {
                    let part = below[children[quadrant]]
                        .shifted(store, &Offset::new(&side * column(quadrant), &side * row(quadrant)))?;
                    whole = whole.union(store, &part)?;
                }
                spread.push(whole);
            }
        }
        let Offset { x, y } = self.level.square().corner();
        Ok(spread[1].shifted(store, &Offset::new(x * pitch, y * pitch).minus(&corner))?)
    }
}

//! How many cells each square has, remembered by node so that a frame or a count costs only what is new.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::tree::store::{NodeId, Store};
use crate::tree::{Level, Tree, by_state, with_stack};

/// Up to this level, a square's cells can be counted in 64 bits.
const COUNTED: Level = Level(31);

/// Of a square that is not empty.
#[derive(Clone, Copy)]
pub(crate) struct Weight {
    /// Above [`COUNTED`], it means nothing.
    cells: u64,
    /// The base-2 logarithm of its cells, at any level.
    pub bits: f32,
    /// The commonest state in its fullest quarter, and so on down to a leaf.
    pub state: u8,
}

impl Weight {
    fn of_cells(cells: u64, state: u8) -> Self {
        Self { cells, bits: (cells as f32).log2(), state }
    }

    fn of_leaf(store: &Store, leaf: NodeId) -> Self {
        if leaf.is_leaf() {
            return Self::of_cells(store.leaf(leaf).population().into(), 1);
        }
        let commonest = by_state(store, leaf).into_iter().max_by_key(|(_, cells)| cells.population());
        Self::of_cells(store.occupied(leaf).population().into(), commonest.map_or(1, |(state, _)| state))
    }

    fn joined(self, other: Self, level: Level) -> Self {
        let (heavier, lighter) = if self.bits >= other.bits { (self, other) } else { (other, self) };
        match level <= COUNTED {
            true => Self::of_cells(self.cells + other.cells, heavier.state),
            false => Self { bits: heavier.bits + (1.0 + (lighter.bits - heavier.bits).exp2()).log2(), ..heavier },
        }
    }
}

/// For the nodes of one store.
#[derive(Default)]
pub(crate) struct Weights {
    known: FxHashMap<NodeId, Weight>,
    /// The store's, when those were found.
    collections: u64,
}

impl Weights {
    /// It must be called each time that the store is locked.
    pub fn refresh(&mut self, store: &Store) {
        if std::mem::replace(&mut self.collections, store.collections()) != self.collections {
            self.known.clear();
        }
    }

    /// The node must not be empty.
    pub fn of(&mut self, store: &Store, node: NodeId, level: Level) -> Weight {
        if let Some(&weight) = self.known.get(&node) {
            return weight;
        }
        let weight = match level {
            Level::LEAF => Weight::of_leaf(store, node),
            _ => with_stack(level, || {
                let quarters = store.children(node).into_iter().filter(|child| !child.is_empty());
                let quarters = quarters.map(|child| self.of(store, child, level.below()));
                quarters.reduce(|all, next| all.joined(next, level)).unwrap_or(Weight::of_cells(0, 0))
            }),
        };
        self.known.insert(node, weight);
        weight
    }

    pub fn population(&mut self, store: &Store, tree: &Tree) -> BigUint {
        let level = tree.level().min(COUNTED);
        let squares = tree.occurrences::<BigUint>(store, level).into_iter().filter(|(node, _)| !node.is_empty());
        squares.map(|(node, count)| count * self.of(store, node, level).cells).sum()
    }
}

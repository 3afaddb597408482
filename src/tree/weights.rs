//! How many cells each square has, remembered by node so that a picture costs only what is new.

use rustc_hash::FxHashMap;

use super::store::{Leaf, NodeId, Store};
use super::{Level, by_state, with_stack};

/// The cells of a square that is not empty: `cells` times 2 to the power `doublings`, so that none overflows.
#[derive(Clone, Copy)]
pub(crate) struct Weight {
    cells: f32,
    doublings: i32,
    /// The commonest state in its fullest quarter, and so on down to a leaf.
    pub state: u8,
}

impl Weight {
    /// The base-2 logarithm of its cells.
    #[inline]
    #[cfg(feature = "view")]
    pub fn bits(self) -> f32 {
        self.cells.log2() + self.doublings as f32
    }

    /// The share that they are of a square. It is never zero, however large that is.
    #[inline]
    pub fn density(self, level: Level) -> f32 {
        self.in_units_of(2 * level.0 as i32).max(f32::MIN_POSITIVE)
    }

    #[inline]
    fn in_units_of(self, doublings: i32) -> f32 {
        let power_of_two = f64::from_bits((((self.doublings - doublings).max(-1023) + 1023) as u64) << 52);
        (f64::from(self.cells) * power_of_two) as f32
    }

    fn plus(self, other: Self) -> Self {
        const UNIT: i32 = 32;
        let doublings = self.doublings.max(other.doublings);
        let (ours, theirs) = (self.in_units_of(doublings), other.in_units_of(doublings));
        let sum =
            Self { cells: ours + theirs, doublings, state: if ours >= theirs { self.state } else { other.state } };
        let larger = Self { cells: sum.in_units_of(doublings + UNIT), doublings: doublings + UNIT, ..sum };
        if larger.cells >= 1.0 { larger } else { sum }
    }
}

/// For the nodes of one store, between two of its collections.
#[derive(Default)]
pub(crate) struct Weights {
    known: FxHashMap<NodeId, Weight>,
    /// What a cell in each state counts for. If it is empty, each counts for 1.
    of_states: Vec<f32>,
}

impl Weights {
    #[cfg(feature = "picture")]
    pub fn by_state(of_states: Vec<f32>) -> Self {
        Self { of_states, ..Self::default() }
    }

    /// The weight of the cells that `count` counts in a leaf. With no `states`, all are in state 1.
    #[inline]
    pub(super) fn of_part(&self, cells: &Leaf, states: &[(u8, Leaf)], count: impl Fn(&Leaf) -> u32) -> Weight {
        let weigh =
            |state: u8, cells: &Leaf| self.of_states.get(usize::from(state)).unwrap_or(&1.0) * count(cells) as f32;
        // Of equals the lowest state wins, which is the most lively in most rules.
        match states.iter().max_by_key(|(state, cells)| (count(cells), !state)) {
            None => Weight { cells: weigh(1, cells), doublings: 0, state: 1 },
            Some(&(state, _)) => {
                Weight { cells: states.iter().map(|(state, cells)| weigh(*state, cells)).sum(), doublings: 0, state }
            }
        }
    }

    /// The node must not be empty.
    pub(super) fn of(&mut self, store: &Store, node: NodeId, level: Level) -> Weight {
        if node.is_leaf() {
            return self.of_part(store.leaf(node), &[], Leaf::population);
        }
        if let Some(&weight) = self.known.get(&node) {
            return weight;
        }
        let weight = match level {
            Level::LEAF => self.of_part(&store.occupied(node), &by_state(store, node), Leaf::population),
            _ => with_stack(level, || {
                let quarters = store.children(node).into_iter().filter(|child| !child.is_empty());
                let quarters = quarters.map(|child| self.of(store, child, level.below()));
                quarters.reduce(Weight::plus).unwrap_or(Weight { cells: 0.0, doublings: 0, state: 0 })
            }),
        };
        self.known.insert(node, weight);
        weight
    }
}

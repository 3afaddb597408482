//! How the memory limit is shared between branches and leaves.

use super::node::{Branch, MAX_ITEMS};
use super::table::Record;
use crate::kernel::Leaf;
use crate::resources::Resources;

/// The share of the budget that a collection may fill with what it keeps by choice.
pub(super) const QUOTA: f64 = 0.35;

/// The bytes for nodes. The rest of the limit is for stacks, marks and the tables of a traversal.
pub(super) fn bytes(resources: Resources) -> u64 {
    resources.memory() - resources.memory() / 16
}

/// A number of each kind of node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub branches: usize,
    pub leaves: usize,
}

impl Counts {
    /// Small enough that a tiny job touches few pages.
    pub fn initial(budget: u64) -> Option<Self> {
        let sizes = (0..7).map(|halvings| Self { branches: 2048 >> halvings, leaves: 256 >> halvings });
        sizes.into_iter().find(|counts| counts.bytes() <= budget)
    }

    /// The most of each kind that fit alone.
    pub fn reach(budget: u64) -> Self {
        let most = |bytes: usize| (budget / bytes as u64).min(MAX_ITEMS as u64) as usize;
        Self { branches: most(Branch::BYTES), leaves: most(Leaf::BYTES) }
    }

    pub fn bytes(self) -> u64 {
        self.branches as u64 * Branch::BYTES as u64 + self.leaves as u64 * Leaf::BYTES as u64
    }

    /// The memory of these nodes, with indexes sized for `capacity`.
    pub fn bytes_in_use(self, capacity: Self) -> u64 {
        let unused = (capacity.branches - self.branches) * size_of::<Branch>()
            + (capacity.leaves - self.leaves) * size_of::<Leaf>();
        capacity.bytes() - unused as u64
    }

    /// The share of the budget that these take, or of the ids if that is greater.
    pub fn load(self, budget: u64) -> f64 {
        (self.bytes() as f64 / budget as f64).max(self.branches.max(self.leaves) as f64 / MAX_ITEMS as f64)
    }

    /// A capacity with room beyond these lengths in both tables, unless the budget is spent.
    pub fn next_capacity(self, capacity: Self, budget: u64) -> Option<Self> {
        // Unused positions cost only their slots, so a table grows fourfold while those are few
        // beside its items: a large index of branches is soon too sparse for the cache.
        let grown = |len: usize, capacity: usize, fourfold_below: usize| match capacity {
            _ if len < capacity - capacity / 4 => capacity,
            small if small < fourfold_below => 4 * small,
            large => 2 * large,
        };
        let wanted = Self {
            branches: grown(self.branches, capacity.branches, 1 << 21),
            leaves: grown(self.leaves, capacity.leaves, 1 << 24),
        };
        if wanted.load(budget) <= 1.0 {
            return Some(wanted);
        }
        // Share out all that there is, in the proportions in use. Neither table may be starved.
        let floor = |len: usize, other_bytes: usize, bytes: usize| len.max(other_bytes / bytes / 64);
        let weights = Self {
            branches: floor(self.branches, self.leaves * Leaf::BYTES, Branch::BYTES),
            leaves: floor(self.leaves, self.branches * Branch::BYTES, Leaf::BYTES),
        };
        let factor = 1.0 / weights.load(budget);
        let scaled = |count: usize| (count as f64 * factor) as usize;
        let shared = Self { branches: scaled(weights.branches), leaves: scaled(weights.leaves) };
        (factor >= 1.1 && shared.branches > self.branches && shared.leaves > self.leaves && shared != capacity)
            .then_some(shared)
    }
}

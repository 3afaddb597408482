//! How the memory limit is shared between branches and leaves.

use super::Leaf;
use super::node::{Branch, MAX_ITEMS, Record};
use super::streamlife_memos::PairTable;
use super::virtual_memory::HUGE_PAGE;
use crate::base::Resources;

/// The share of the budget that a collection may fill with what it keeps by choice.
pub(super) const QUOTA: f64 = 0.35;

/// A number of each kind of node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub branches: usize,
    pub leaves: usize,
}

impl Counts {
    /// Small enough that a tiny job touches few pages.
    pub const INITIAL: Self = Self { branches: 128, leaves: 16 };
}

/// The bytes for nodes, and what a node costs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    bytes: u64,
    /// The bytes of the pair table for each branch, if it is open.
    pair_table: usize,
}

impl Budget {
    /// A sixteenth of the limit is left for stacks, marks and the tables of a traversal, and up to as much again for
    /// the four tables' last huge pages, which the system fills.
    pub fn new(resources: Resources) -> Self {
        let sixteenth = resources.memory() / 16;
        Self { bytes: resources.memory() - sixteenth - sixteenth.min(4 * HUGE_PAGE as u64), pair_table: 0 }
    }

    pub fn with_pair_table(self) -> Self {
        Self { pair_table: PairTable::BYTES, ..self }
    }

    /// The budget with some bytes given to another use.
    pub fn less(self, bytes: u64) -> Self {
        Self { bytes: self.bytes.saturating_sub(bytes), ..self }
    }

    pub fn share_of(self, other: Self) -> f64 {
        self.bytes as f64 / other.bytes as f64
    }

    fn branch_bytes(self) -> usize {
        Branch::BYTES + self.pair_table
    }

    pub fn initial_capacity(self) -> Option<Counts> {
        let Counts { branches, leaves } = Counts::INITIAL;
        let mut sizes = (0..3).map(|halvings| Counts { branches: branches >> halvings, leaves: leaves >> halvings });
        sizes.find(|&counts| self.cost(counts) <= self.bytes)
    }

    /// The most of each kind that fit alone.
    pub fn reach(self) -> Counts {
        let most = |bytes: usize| (self.bytes / bytes as u64).min(MAX_ITEMS as u64) as usize;
        Counts { branches: most(Branch::BYTES), leaves: most(Leaf::BYTES) }
    }

    pub fn cost(self, counts: Counts) -> u64 {
        counts.branches as u64 * self.branch_bytes() as u64 + counts.leaves as u64 * Leaf::BYTES as u64
    }

    /// The memory of some nodes, with indexes sized for `capacity`.
    pub fn bytes_in_use(self, lengths: Counts, capacity: Counts) -> u64 {
        let unused = (capacity.branches - lengths.branches) * (size_of::<Branch>() + self.pair_table)
            + (capacity.leaves - lengths.leaves) * size_of::<Leaf>();
        self.cost(capacity) - unused as u64
    }

    /// The share of the budget that some nodes take, or of the ids if that is greater.
    pub fn load(self, counts: Counts) -> f64 {
        (self.cost(counts) as f64 / self.bytes as f64).max(counts.branches.max(counts.leaves) as f64 / MAX_ITEMS as f64)
    }

    /// A capacity with room beyond these lengths in both tables, unless the budget is spent.
    pub fn next_capacity(self, lengths: Counts, capacity: Counts) -> Option<Counts> {
        // Unused positions cost only their slots, so a table grows fourfold while those are few
        // beside its items: a large index of branches is soon too sparse for the cache.
        let grown = |len: usize, capacity: usize, fourfold_below: usize| match capacity {
            _ if len < capacity - capacity / 4 => capacity,
            small if small < fourfold_below => 4 * small,
            large => 2 * large,
        };
        let wanted = Counts {
            branches: grown(lengths.branches, capacity.branches, 1 << 19),
            leaves: grown(lengths.leaves, capacity.leaves, 1 << 24),
        };
        if self.load(wanted) <= 1.0 {
            return Some(wanted);
        }
        self.shared_out(lengths).filter(|&shared| shared != capacity)
    }

    /// All that there is, in the proportions in use, unless that leaves too little room to work in.
    pub fn shared_out(self, lengths: Counts) -> Option<Counts> {
        // Neither table may be starved.
        let floor = |len: usize, other_bytes: usize, bytes: usize| len.max(other_bytes / bytes / 64);
        let weights = Counts {
            branches: floor(lengths.branches, lengths.leaves * Leaf::BYTES, self.branch_bytes()),
            leaves: floor(lengths.leaves, lengths.branches * self.branch_bytes(), Leaf::BYTES),
        };
        let factor = 1.0 / self.load(weights);
        let scaled = |count: usize| (count as f64 * factor) as usize;
        let shared = Counts { branches: scaled(weights.branches), leaves: scaled(weights.leaves) };
        (factor >= 1.1 && shared.branches > lengths.branches && shared.leaves > lengths.leaves).then_some(shared)
    }
}

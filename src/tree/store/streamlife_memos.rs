//! Two more memos for each branch, which only layered steps need: its RESULT as a pair, and its flow.
//!
//! They lie beside the arena and are found by position, with no hashing. The pair table exists only
//! while layers are in use, so plain steps pay nothing for it. Zero means that nothing is known.
//!
//! ```text
//!  63 62 61                   32 31 30 29                   0
//! +--+--+-----------------------+--+--+-----------------------+
//! |  |R |    backward layer     |  |K |     forward layer     |   K: known; without it, 1 is a claim
//! +--+--+-----------------------+--+--+-----------------------+   R: reused since the last collection
//! ```
//!
//! K and R take the tag bit of an id, which no square has. A pair is one word, so a reader never
//! sees the layers of two different answers.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use super::node::{NodeId, TAG};
use super::virtual_memory::{Region, View};
use crate::base::Stop;

/// Two squares of one level, which stand for their union.
pub(crate) type Pair = [NodeId; 2];

const KNOWN: u64 = TAG as u64;
const REUSED: u64 = KNOWN << 32;
const CLAIMED: u64 = 1;

/// What is known of how a square moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flowing {
    Unknown,
    /// It does not move as one.
    No,
    /// It does, and this leaf holds the description.
    Yes(NodeId),
}

const NOT_FLOWING: u32 = 1;

pub(super) struct PairTable {
    pairs: Region<AtomicU64>,
    flows: Region<AtomicU32>,
}

impl PairTable {
    /// What it costs for one branch.
    pub const BYTES: usize = size_of::<AtomicU64>() + size_of::<AtomicU32>();

    /// For an arena that has `used` branches, room for `capacity`, and addresses for `reach`.
    pub fn new(used: usize, capacity: usize, reach: usize) -> Result<Self, Stop> {
        let mut pair_table = Self { pairs: Region::new(1)?, flows: Region::new(1)? };
        pair_table.fit(0, capacity, reach)?;
        pair_table.pairs.expect_sparse_use(used);
        pair_table.flows.expect_sparse_use(used);
        pair_table.view().set_pair(NodeId::EMPTY, [NodeId::EMPTY; 2]);
        pair_table.view().set_flowing(NodeId::EMPTY, Flowing::Yes(NodeId::EMPTY));
        Ok(pair_table)
    }

    pub fn view(&self) -> PairTableView<'_> {
        PairTableView { pairs: self.pairs.view(), flows: self.flows.view() }
    }

    /// Follows the arena as it grows or shrinks.
    pub fn fit(&mut self, used: usize, capacity: usize, reach: usize) -> Result<(), Stop> {
        self.pairs.fit(used, capacity, reach)?;
        self.flows.fit(used, capacity, reach)
    }

    /// Forgets all about some positions, so that new branches may take them.
    pub fn clear(&mut self, positions: std::ops::Range<usize>) {
        self.pairs.as_mut_slice()[positions.clone()].fill_with(AtomicU64::default);
        self.flows.as_mut_slice()[positions].fill_with(AtomicU32::default);
    }
}

/// Reads and writes the pair table while other threads do the same. The default has no entries.
#[derive(Clone, Copy, Default)]
pub(crate) struct PairTableView<'a> {
    pairs: View<'a, AtomicU64>,
    flows: View<'a, AtomicU32>,
}

#[inline(always)]
fn unpack(word: u64) -> Option<Pair> {
    (word & KNOWN != 0).then_some([NodeId(word as u32 & !TAG), NodeId((word >> 32) as u32 & !TAG)])
}

impl<'a> PairTableView<'a> {
    #[inline(always)]
    fn slot(self, node: NodeId) -> &'a AtomicU64 {
        self.pairs.get(node.branch_position())
    }

    #[inline(always)]
    pub fn pair(self, node: NodeId) -> Option<Pair> {
        unpack(self.slot(node).load(Ordering::Acquire))
    }

    #[inline(always)]
    pub fn set_pair(self, node: NodeId, [forward, backward]: Pair) {
        self.slot(node).store(KNOWN | u64::from(forward.0) | u64::from(backward.0) << 32, Ordering::Release);
    }

    pub(super) fn forget_pair(self, node: NodeId) {
        self.slot(node).store(0, Ordering::Release);
    }

    pub(super) fn release_claim(self, node: NodeId) {
        if self.pair(node).is_none() {
            self.forget_pair(node);
        }
    }

    pub(super) fn was_reused(self, node: NodeId) -> bool {
        self.slot(node).load(Ordering::Relaxed) & REUSED != 0
    }

    /// As [`Writer::look_up`](super::Writer::look_up), for pairs. Each layer has its own buffer of results.
    #[inline(always)]
    pub(super) fn look_up<'m>(
        self,
        nodes: &[NodeId],
        [forward, backward]: [&mut [NodeId]; 2],
        places: &'m mut [u32],
        claimed: &'m mut [NodeId],
        notes_reuse: bool,
    ) -> Misses<'m> {
        let (mut misses, mut claims) = (0, 0);
        for (place, ((&node, forward), backward)) in nodes.iter().zip(forward).zip(backward).enumerate() {
            let word = self.slot(node).load(Ordering::Acquire);
            [*forward, *backward] = unpack(word).unwrap_or_default();
            places[misses] = place as u32;
            misses += usize::from(word & KNOWN == 0);
            if notes_reuse && word & (KNOWN | REUSED) == KNOWN {
                self.slot(node).store(word | REUSED, Ordering::Release);
            }
        }
        for node in places[..misses].iter().map(|&place| nodes[place as usize]) {
            if self.slot(node).load(Ordering::Relaxed) == 0 {
                self.slot(node).store(CLAIMED, Ordering::Relaxed);
                claimed[claims] = node;
                claims += 1;
            }
        }
        Misses { places: &places[..misses], claimed: &claimed[..claims] }
    }

    #[inline(always)]
    pub fn flowing(self, node: NodeId) -> Flowing {
        match self.flows.get(node.branch_position()).load(Ordering::Acquire) {
            0 => Flowing::Unknown,
            NOT_FLOWING => Flowing::No,
            word => Flowing::Yes(NodeId(word & !TAG)),
        }
    }

    #[inline(always)]
    pub fn set_flowing(self, node: NodeId, flowing: Flowing) {
        let word = match flowing {
            Flowing::Unknown => 0,
            Flowing::No => NOT_FLOWING,
            Flowing::Yes(flow) => flow.0 | TAG,
        };
        self.flows.get(node.branch_position()).store(word, Ordering::Release);
    }

    #[inline(always)]
    pub fn prefetch_flowing(self, node: NodeId) {
        self.flows.prefetch(node.branch_position());
    }
}

/// What a batch of lookups left undone.
pub(crate) struct Misses<'m> {
    /// The places whose RESULT is not yet known.
    pub places: &'m [u32],
    /// The nodes that this thread has now undertaken to compute, each once.
    pub claimed: &'m [NodeId],
}

//! How many threads and how large a batch a jump can afford. Each level of the recursion holds a batch on each thread.

use crate::base::Resources;
use crate::tree::Level;

/// With less memory than this for each, threads spend their time stopping for collections.
const THREAD_MEMORY: u64 = 64 << 10;
/// Larger batches than this measured no faster.
const MAX_BATCH: u64 = 64;
/// Batches are what is in flight, so a thread has one node in a batch for this much of its memory.
const MEMORY_PER_BATCHED_NODE: u64 = 128 << 10;
#[cfg(test)]
pub(crate) const MEMORY_FOR_FULL_BATCHES: u64 = MAX_BATCH * MEMORY_PER_BATCHED_NODE;

/// This many levels fit in the part of the limit that is never given to nodes.
const FREE_LEVELS: u32 = 64;
/// Past this many more, threads spend their time searching each other's queues.
const MOST_SHARED_LEVELS: u64 = 2048;
/// What a level costs on the stack and in the allocator, and what each node of its batch adds, in flight too.
const LEVEL_BYTES: u64 = 1024;
const NODE_BYTES: u64 = 512;
/// Batches in the deep levels may take the memory limit over this.
const DEEP_BATCH_SHARE: u64 = 16;

/// The size of a jump's recursion.
#[derive(Clone, Copy)]
pub(super) struct Depth {
    resources: Resources,
    /// The levels whose memory must be set aside.
    deep_levels: u64,
}

impl Depth {
    pub fn new(root: Level, resources: Resources) -> Self {
        Self { resources, deep_levels: root.0.saturating_sub(FREE_LEVELS).into() }
    }

    pub fn most_threads(self) -> usize {
        let each = THREAD_MEMORY.max(DEEP_BATCH_SHARE * self.deep_levels * LEVEL_BYTES);
        let affordable = if self.deep_levels > MOST_SHARED_LEVELS { 1 } else { self.resources.memory() / each };
        self.resources.workers().min(affordable.max(1) as usize)
    }

    /// The most nodes that each of some threads computes at once.
    pub fn batch(self, threads: usize) -> usize {
        let per_node = MEMORY_PER_BATCHED_NODE.max(DEEP_BATCH_SHARE * self.deep_levels * NODE_BYTES);
        (self.resources.memory() / threads as u64 / per_node).clamp(1, MAX_BATCH) as usize
    }

    /// The memory to set aside.
    pub fn bytes(self) -> u64 {
        let threads = self.most_threads();
        threads as u64 * self.deep_levels * (LEVEL_BYTES + self.batch(threads) as u64 * NODE_BYTES)
    }
}

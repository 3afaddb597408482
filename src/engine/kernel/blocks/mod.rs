//! Runs a rule on *blocks* of 8×8 cells, at a cost that follows how much of that is new.
//!
//! Four blocks that share a corner give the block between them, [four generations](BLOCK_GENERATIONS) later. Such *fours*
//! recur far more often than squares of 64×64 do, so most are found in a [`cache`]. The [`misses`] are computed together.
//! HashLife's [base case](square) and the flat [method](crate::engine::flat::blocks) both work in this way.

mod balance;
mod cache;
mod misses;
mod square;

use super::{ExtraStates, Kernel, Nanoseconds, Scratch};
use crate::rule::Rule;
use crate::tree::store::BitBlock;
use balance::Balance;
use cache::Cache;
use misses::MissRunner;
pub(crate) use square::Steps;

pub(crate) const BLOCK_GENERATIONS: u32 = 4;

/// One bit plane of the blocks NW, NE, SW and SE. Under a rule of many states, each four's planes follow one another.
pub(crate) type Four = [BitBlock; 4];

/// One thread's means to advance fours.
#[repr(align(128))]
pub(crate) struct BlockRunner {
    planes: usize,
    cache: Cache,
    misses: MissRunner,
    balance: Balance,
    lists: square::Lists,
}

impl BlockRunner {
    /// It is of no use under a rule file.
    pub fn new(rule: &Rule) -> Self {
        let planes = rule.planes();
        let misses = MissRunner::new(rule.compiled(), ExtraStates::of(rule), planes);
        Self { planes, cache: Cache::new(planes), misses, balance: Balance::default(), lists: Default::default() }
    }

    /// The memory of its cache.
    pub fn bytes(&self) -> u64 {
        self.cache.bytes()
    }

    /// Sets the most memory that its cache may take.
    pub fn limit_to(&mut self, bytes: u64) {
        self.cache.limit_to(bytes);
    }

    /// Sets `later` to the block within each four, from a generation of even parity. Tells about how long that took.
    pub fn advance(
        &mut self,
        kernel: &Kernel,
        fours: &[Four],
        later: &mut [BitBlock],
        scratch: &mut Scratch,
    ) -> Nanoseconds {
        self.cache.advance(fours, later, |fours, later| self.misses.run(kernel, fours, later, scratch))
    }
}

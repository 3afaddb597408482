//! Runs a rule on *blocks* of 8×8 cells, at a cost that follows how much of that is new.
//!
//! Four blocks that share a corner give the block between them, [four generations](BLOCK_GENERATIONS) later. Such *fours*
//! recur far more often than squares of 64×64 do, so most are found in a [`cache`]. The [`misses`] are computed together.
//! HashLife's [base case](square) and the flat [method](crate::engine::flat::blocks) both work in this way.

mod cache;
mod misses;
mod square;

use super::{ExtraStates, Kernel, Nanoseconds, Scratch};
use crate::rule::Rule;
use crate::tree::store::BitBlock;
use cache::{Cache, Misses};
use misses::MissRunner;

pub(crate) const BLOCK_GENERATIONS: u32 = 4;

/// One bit plane of the blocks NW, NE, SW and SE. Under a rule of many states, each four's planes follow one another.
pub(crate) type Four = [BitBlock; 4];

/// What it takes to list a plane of a four, look it up and put the answer in its place.
const LOOKUP_COST: Nanoseconds = 8;

/// One thread's means to advance fours.
#[repr(align(128))]
pub(crate) struct BlockRunner {
    planes: usize,
    cache: Cache,
    misses: MissRunner,
    missed: Misses,
    computed: Vec<BitBlock>,
    squares: square::Squares,
}

impl BlockRunner {
    /// For a rule that is not tabulated.
    pub fn new(rule: &Rule) -> Self {
        Self {
            planes: rule.planes(),
            cache: Cache::new(rule.planes()),
            misses: MissRunner::new(rule.compiled(), ExtraStates::of(rule), rule.planes()),
            missed: Misses::default(),
            computed: Vec::new(),
            squares: square::Squares::default(),
        }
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
        self.cache.look_up(fours, later, &mut self.missed);
        let mut spent = LOOKUP_COST * fours.len() as u64;
        if !self.missed.fours.is_empty() {
            self.computed.resize(self.missed.fours.len(), 0);
            spent += self.misses.run(kernel, &self.missed.fours, &mut self.computed, scratch);
            self.cache.fill_in(&self.missed, &self.computed, later);
        }
        spent
    }
}

//! Flat methods, which go through every generation on a *board* of tiles, and skip what does not change.
//!
//! | Board | Unit of work | Rules | Suits |
//! |---|---|---|---|
//! | [`tiles`] | A tile, for one generation | Two states, on any grid | Dense chaos |
//! | [`blocks`] | 8×8 cells, for four generations | Any but a file of many states | Sparse activity |
//! | [`changes`] | A cell, for one generation | Files of many states | Turmites and other moving heads |
//! | [`sums`] | A box of cells, for one generation | Larger than Life | Whatever does not repeat |

pub(super) mod blocks;
pub(super) mod changes;
mod convert;
pub(super) mod sums;
mod threads;
mod tile_map;
pub(super) mod tiles;

use super::block_runners::BlockRunners;
use super::kernel::Kernel;
use crate::base::Stop;
use crate::rule::Rule;
use crate::tree::store::Store;
use crate::tree::{State, Tree};
pub(super) use convert::count;
pub(super) use threads::BoardThreads;

/// What a board works with.
pub(super) struct Tools<'a> {
    pub store: &'a mut Store,
    pub rule: &'a Rule,
    pub kernel: &'a Kernel,
    pub blocks: &'a mut BlockRunners,
    pub threads: &'a mut BoardThreads,
}

/// Hears about every hundred microseconds how many generations are done, and says after how many to stop.
pub(super) type Limit<'a> = &'a mut (dyn FnMut(u64) -> u64 + Send);

pub(super) trait Board: Default {
    /// The tiles that have been made, empty ones included.
    fn len(&self) -> usize;

    /// Replaces what is on the board with a state, whose tiles have been [counted](count).
    fn load(&mut self, tools: &mut Tools<'_>, state: &State, tiles: usize) -> Result<(), Stop>;

    /// Advances by up to `generations`, and returns how many it did. It stops early once it has no room, and its cells are then
    /// still right.
    fn advance(&mut self, tools: &mut Tools<'_>, generations: u64, limit: Limit<'_>) -> u64;

    /// The present generation.
    fn to_tree(&self, store: &mut Store) -> Result<Tree, Stop>;
}

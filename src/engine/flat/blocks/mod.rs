//! A board for sparse activity, which advances only the [blocks](crate::engine::kernel::BlockRunner) that can change.
//!
//! Each tile has two phases of 8×8 blocks. The *aligned* phase lines up with the tree, and the *staggered* one lies half
//! a block to the south-east, four generations later. A step makes one phase from the other. If a four is as it was
//! eight generations before, its answer is in place already, and it sleeps. So whatever has a period that divides 8
//! costs nothing.

mod step;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::threads::{self, SMALLEST_PIECE};
use super::tile_map::{MIDDLE, TileId, TileMap, beside, make_room};
use super::{Board, Limit, Tools, convert};
use crate::base::Stop;
use crate::engine::kernel::{BLOCK_GENERATIONS, BlockRunner, Kernel, Nanoseconds};
use crate::tree::store::{BitBlock, Leaf, Store, ones};
use crate::tree::{State, Tree};
use step::{Job, Piece, Step};

/// It advances by multiples of this.
pub(in crate::engine) const CYCLE: u64 = 2 * BLOCK_GENERATIONS as u64;
const ALIGNED: usize = 0;
const STAGGERED: usize = 1;
/// The caller has its say after about this much work.
const CHECK_INTERVAL: Nanoseconds = 50_000;

/// A bit for each block of a tile, in reading order.
type BlockSet = u64;
const FIRST_COLUMN: BlockSet = u64::from_le_bytes([1; 8]);
const LAST_COLUMN: BlockSet = FIRST_COLUMN << 7;

#[derive(Default)]
struct Phase {
    /// The blocks of each plane of each tile.
    blocks: Vec<AtomicU64>,
    /// For each tile, those that must be computed when the phase is next made.
    awake: Vec<BlockSet>,
    /// The first `listed` are the tiles that have any. There is room for all and one more, so that adding takes no branch.
    list: Vec<TileId>,
    listed: usize,
}

impl Phase {
    #[inline(always)]
    fn wake(&mut self, tile: TileId, blocks: BlockSet) {
        let awake = &mut self.awake[tile.index()];
        self.list[self.listed] = tile;
        self.listed += usize::from((*awake == 0) & (blocks != 0));
        *awake |= blocks;
    }
}

#[derive(Default)]
pub(in crate::engine) struct BlockBoard {
    map: TileMap<()>,
    planes: usize,
    phases: [Phase; 2],
    jobs: Vec<Job>,
    pieces: Vec<Piece>,
    /// About what the last step took.
    work: Nanoseconds,
    /// Whether there was no room for a tile that has blocks to compute.
    is_full: bool,
}

impl Board for BlockBoard {
    fn len(&self) -> usize {
        self.map.len()
    }

    /// The generation must have even parity.
    fn load(&mut self, Tools { store, rule, .. }: &mut Tools<'_>, state: &State, tiles: usize) -> Result<(), Stop> {
        (self.planes, self.phases, self.is_full) = (rule.planes(), Default::default(), false);
        self.map.clear();
        self.reserve(store, tiles)?;
        let mut grid = [0; 64];
        convert::for_each_tile(store, &state.tree, self.planes, |place, k, leaves| {
            let tile = self.map.tile_at(place, || ());
            self.fit_phases();
            self.phases[ALIGNED].wake(tile, Leaf::blocks_of_square(leaves, &mut grid));
            self.grid(tile, k).iter().zip(grid).for_each(|(slot, block)| slot.store(block, Relaxed));
        })?;
        // It is as if the board had been empty, and every cell had just changed. These cells do not follow from that
        // past, so they have been woken for the second step too.
        for tile in self.map.ids() {
            self.wake_readers::<ALIGNED>(store, (tile, self.phases[ALIGNED].awake[tile.index()]));
        }
        Ok(())
    }

    /// `generations` must be a multiple of [`CYCLE`].
    fn advance(&mut self, tools: &mut Tools<'_>, generations: u64, limit: Limit<'_>) -> u64 {
        let Tools { store, kernel, blocks, threads: pool, .. } = tools;
        let (mut done, mut end, mut unchecked) = (0, generations, 0);
        pool.share(store.resources().workers(), |threads, may_call| {
            let runners = blocks.for_threads(threads, store);
            while done < end && !self.is_full {
                if may_call && threads::are_worth_waking(self.work, (end - done) / CYCLE) {
                    return true;
                }
                self.step::<STAGGERED>(store, kernel, runners);
                if self.is_full {
                    break;
                }
                self.step::<ALIGNED>(store, kernel, runners);
                (done, unchecked) = (done + CYCLE, unchecked + 2 * self.work);
                if self.phases[STAGGERED].listed == 0 && !self.is_full {
                    done = generations;
                } else if unchecked >= CHECK_INTERVAL {
                    (end, unchecked) = (end.min(limit(done)), 0);
                }
            }
            false
        });
        done
    }

    fn to_tree(&self, store: &mut Store) -> Result<Tree, Stop> {
        self.map.to_tree(store, self.planes, |tile, k| {
            let grid = self.grid(tile, k).each_ref().map(|block| block.load(Relaxed));
            [0, 4, 32, 36].map(|first| Leaf::from_grid(&grid, first))
        })
    }
}

impl BlockBoard {
    /// One plane of a tile, in the aligned phase.
    fn grid(&self, tile: TileId, plane: usize) -> &[AtomicU64; 64] {
        &self.phases[ALIGNED].blocks.as_chunks().0[tile.index() * self.planes + plane]
    }

    fn tile_bytes(&self) -> usize {
        2 * self.planes * size_of::<[BitBlock; 64]>()
    }

    fn reserve(&mut self, store: &mut Store, more: usize) -> Result<(), Stop> {
        let capacity = self.map.reserve(store, more, self.planes, self.tile_bytes())?;
        self.phases.iter_mut().try_for_each(|phase| make_room(&mut phase.blocks, capacity * self.planes * 64))
    }

    /// Gives both phases the tiles that have just been made.
    fn fit_phases(&mut self) {
        let tiles = self.map.tiles.len();
        for phase in &mut self.phases {
            phase.blocks.resize_with(tiles * self.planes * 64, AtomicU64::default);
            phase.awake.resize(tiles, 0);
            phase.list.resize(tiles, TileId::VOID);
        }
    }

    /// Makes a phase from the other, on at most as many threads as there are runners.
    fn step<const PHASE: usize>(&mut self, store: &mut Store, kernel: &Kernel, runners: &mut [BlockRunner]) {
        let Phase { awake, list, listed, .. } = &mut self.phases[PHASE];
        self.jobs.clear();
        self.jobs.extend(
            list[..std::mem::take(listed)].iter().map(|&tile| (tile, std::mem::take(&mut awake[tile.index()]))),
        );
        let count = ((self.work / SMALLEST_PIECE) as usize).clamp(1, runners.len());
        if self.pieces.len() < count {
            self.pieces.resize_with(count, || Piece::new(self.planes));
        }
        let (from, to) = (&self.phases[1 - PHASE].blocks, &self.phases[PHASE].blocks);
        let step = Step::<PHASE> { kernel, planes: self.planes, tiles: &self.map.tiles, from, to };
        self.work = step.run(&mut self.jobs, &mut self.pieces[..count], runners);
        (0..self.jobs.len()).for_each(|job| self.wake_readers::<PHASE>(store, self.jobs[job]));
    }

    /// Wakes the blocks of the other phase that are made from some of this one.
    #[inline(always)]
    fn wake_readers<const PHASE: usize>(&mut self, store: &mut Store, (tile, changed): Job) {
        // An aligned block is read by the staggered one with its place, and by those to the west and north of that.
        let (within, beyond, sideways, vertically) = match PHASE {
            ALIGNED => {
                (changed | (changed & !FIRST_COLUMN) >> 1, (changed & FIRST_COLUMN) << 7, MIDDLE - 1, MIDDLE - 3)
            }
            _ => (changed | (changed & !LAST_COLUMN) << 1, (changed & LAST_COLUMN) >> 7, MIDDLE + 1, MIDDLE + 3),
        };
        let spread = |blocks: BlockSet| match PHASE {
            ALIGNED => (blocks | blocks >> 8, blocks << 56),
            _ => (blocks | blocks << 8, blocks >> 56),
        };
        let ((own, vertical), (side, corner), diagonally) =
            (spread(within), spread(beyond), sideways + vertically - MIDDLE);
        let wanted = u16::from(side != 0) << sideways
            | u16::from(vertical != 0) << vertically
            | u16::from(corner != 0) << diagonally;
        if let missing @ 1.. = wanted & self.map.tiles[tile.index()].missing.0
            && self.make_neighbours(store, tile, missing).is_err()
        {
            return self.is_full = true;
        }
        let (around, other) = (&self.map.tiles[tile.index()].around, &mut self.phases[1 - PHASE]);
        other.wake(tile, own);
        other.wake(around[sideways], side);
        other.wake(around[vertically], vertical);
        other.wake(around[diagonally], corner);
    }

    #[cold]
    fn make_neighbours(&mut self, store: &mut Store, tile: TileId, neighbours: u16) -> Result<(), Stop> {
        self.reserve(store, neighbours.count_ones() as usize)?;
        for which in ones(neighbours) {
            self.map.tile_at(beside(self.map.tiles[tile.index()].place, which), || ());
        }
        self.fit_phases();
        Ok(())
    }
}

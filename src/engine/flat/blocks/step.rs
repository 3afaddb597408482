//! Makes one phase of the blocks that are awake, in pieces that threads can share.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{BlockSet, STAGGERED};
use crate::engine::flat::tile_map::{MIDDLE, Tile, TileId};
use crate::engine::kernel::{BlockRunner, Four, Kernel, Nanoseconds, Scratch};
use crate::tree::store::{BitBlock, ones};

/// Fours are listed until there are this many, and then advanced together.
const BATCH: usize = 1024;

/// For each phase and each of its blocks, the four that it is made from. They are among 2×2 tiles, and each is its tile's
/// number there times 64, plus its place in that.
static SOURCES: [[[u8; 4]; 64]; 2] = [sources(7), sources(0)];

/// The first four starts in this column and row of the first tile.
const fn sources(start: usize) -> [[u8; 4]; 64] {
    let (mut sources, mut entry) = ([[0; 4]; 64], 0);
    while entry < 4 * 64 {
        let (place, quadrant) = (entry / 4, entry % 4);
        let (x, y) = (start + place % 8 + quadrant % 2, start + place / 8 + quadrant / 2);
        sources[place][quadrant] = ((y / 8 * 2 + x / 8) * 64 + y % 8 * 8 + x % 8) as u8;
        entry += 1;
    }
    sources
}

/// A tile, and some of its blocks: before a step those that are awake, and after it those that have changed.
pub(super) type Job = (TileId, BlockSet);

/// Where a four's answer goes: its place among all the blocks of a phase, and the place of its tile among the jobs.
#[derive(Clone, Copy, Default)]
struct Target {
    block: usize,
    job: usize,
}

/// One thread's lists.
#[repr(align(128))]
pub(super) struct Piece {
    fours: Vec<Four>,
    later: Vec<BitBlock>,
    targets: Vec<Target>,
    scratch: Scratch,
}

impl Piece {
    pub fn new(planes: usize) -> Self {
        let room = BATCH + 64 * planes;
        let (fours, targets) = (vec![Four::default(); room], vec![Target::default(); room]);
        Self { fours, later: vec![0; room], targets, scratch: Scratch::default() }
    }
}

/// All that threads share in one step. Each writes only the blocks of its own jobs, which no other reads.
pub(super) struct Step<'a, const PHASE: usize> {
    pub kernel: &'a Kernel,
    pub planes: usize,
    pub tiles: &'a [Tile<()>],
    pub from: &'a [AtomicU64],
    pub to: &'a [AtomicU64],
}

impl<const PHASE: usize> Step<'_, PHASE> {
    /// Does the jobs, and tells about how long that would take one thread. With more than one piece, it must be called within a pool.
    pub fn run(&self, jobs: &mut [Job], pieces: &mut [Piece], runners: &mut [BlockRunner]) -> Nanoseconds {
        let half = pieces.len() / 2;
        match self.planes {
            1 if half == 0 => return self.run_piece(1, jobs, &mut pieces[0], &mut runners[0]),
            planes if half == 0 => return self.run_piece(planes, jobs, &mut pieces[0], &mut runners[0]),
            _ => {}
        }
        let work = |(_, blocks): &Job| 2 + blocks.count_ones() as usize;
        let mut share = jobs.iter().map(work).sum::<usize>() * half / pieces.len();
        let middle = jobs.iter().map_while(|job| share.checked_sub(work(job)).map(|left| share = left)).count();
        let (jobs, pieces, runners) =
            (jobs.split_at_mut(middle), pieces.split_at_mut(half), runners.split_at_mut(half));
        let (ours, theirs) =
            rayon_core::join(|| self.run(jobs.0, pieces.0, runners.0), || self.run(jobs.1, pieces.1, runners.1));
        ours + theirs
    }

    #[inline(always)]
    fn run_piece(&self, planes: usize, jobs: &mut [Job], piece: &mut Piece, runner: &mut BlockRunner) -> Nanoseconds {
        let (mut job, mut spent) = (0, 0);
        while job < jobs.len() {
            let mut count = 0;
            while job < jobs.len() && count < BATCH {
                count = self.gather(planes, job, (jobs[job].0, std::mem::take(&mut jobs[job].1)), piece, count);
                job += 1;
            }
            spent += runner.advance(self.kernel, &piece.fours[..count], &mut piece.later[..count], &mut piece.scratch);
            for (&block, target) in piece.later[..count].iter().zip(&piece.targets) {
                let old = &self.to[target.block];
                jobs[target.job].1 |= u64::from(old.load(Relaxed) != block) << (target.block % 64);
                old.store(block, Relaxed);
            }
        }
        spent
    }

    /// Lists the fours of a job, after `count` others. Returns the new count.
    #[inline(always)]
    fn gather(&self, planes: usize, job: usize, (tile, awake): Job, piece: &mut Piece, mut count: usize) -> usize {
        let (around, corner) = (&self.tiles[tile.index()].around, if PHASE == STAGGERED { MIDDLE } else { 0 });
        let grids_of =
            |which: usize| &self.from.as_chunks::<64>().0[around[corner + which].index() * planes..][..planes];
        let (sources, fours, targets) =
            ([grids_of(0), grids_of(1), grids_of(3), grids_of(4)], &mut piece.fours[..], &mut piece.targets[..]);
        let block =
            |source: u8, plane: usize| sources[usize::from(source / 64)][plane][usize::from(source % 64)].load(Relaxed);
        for place in ones(awake) {
            let [nw, ne, sw, se] = SOURCES[PHASE][place % 64];
            for k in 0..planes {
                fours[count] = [block(nw, k), block(ne, k), block(sw, k), block(se, k)];
                targets[count] = Target { block: (tile.index() * planes + k) * 64 + place, job };
                count += 1;
            }
        }
        count
    }
}

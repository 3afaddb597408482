//! One generation of the tiles that are awake, in pieces that threads can share.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::edges::Changes;
use super::{Phase, Place, Tile, TileId, beside};
use crate::kernel::{Kernel, Plane, Scratch, Stir, ones};
use crate::rule::Parity;

/// The least work worth handing to another thread, in [steps of a tile in Life](Kernel::cost): about 6 µs.
const SMALLEST_PIECE: usize = 96;
/// The least work for which threads are woken: about a millisecond.
const WORTH_WAKING: u64 = 16_000;
/// A thread that falls behind should have a piece to give away.
const PIECES_PER_THREAD: usize = 2;

/// Threads for boards. They are started when first needed, and sleep between uses. They hold
/// no state that a panic could break.
#[derive(Default)]
pub(crate) struct Team(AssertUnwindSafe<Option<ThreadPool>>);

impl Team {
    /// `None` if the system refuses the threads.
    pub(super) fn pool(&mut self, threads: usize) -> Option<&ThreadPool> {
        if self.0.is_none() {
            *self.0 = ThreadPoolBuilder::new().num_threads(threads).build().ok();
        }
        self.0.as_ref()
    }
}

pub(super) fn is_worth_threads(kernel: &Kernel, busy: usize, generations: u64) -> bool {
    let work = busy * kernel.cost();
    work >= 2 * SMALLEST_PIECE && generations.saturating_mul(work as u64) >= WORTH_WAKING
}

/// What one thread needs for a run of tiles, and what it finds there.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Piece {
    /// Its first tile. The next piece's is its end.
    first: usize,
    scratch: Scratch,
    pub computed: usize,
    /// Tiles to wake that have not been made.
    pub wanted: Vec<Place>,
    /// Cells on the border of a grid that differ from two generations before.
    pub changed: Vec<Changes>,
}

/// Divides the tiles into runs with equal numbers awake, as many as suit the work and the threads.
pub(super) fn divide(pieces: &mut Vec<Piece>, awake: &[AtomicBool], kernel: &Kernel, threads: usize) {
    let places = || (0..awake.len()).filter(|&place| awake[place].load(Relaxed));
    let busy = if threads > 1 { places().count() } else { 0 };
    let count = 1 << (busy * kernel.cost() / SMALLEST_PIECE).clamp(1, PIECES_PER_THREAD * threads).ilog2();
    pieces.resize_with(count, Piece::default);
    for (piece, first) in pieces.iter_mut().zip(places().step_by((busy / count).max(1))).skip(1) {
        piece.first = first;
    }
}

/// Wakes the tiles around one that its changes have stirred.
#[inline]
pub(super) fn wake(tile: &Tile, stir: Stir, awake: &[AtomicBool], wanted: &mut Vec<Place>) {
    for which in ones(stir.0.into()) {
        match tile.around[which] {
            TileId::VOID => wanted.push(beside(tile.place, which)),
            other => awake[other.index()].store(true, Relaxed),
        }
    }
}

/// All that threads share in one generation.
pub(super) struct Sweep<'a> {
    pub kernel: &'a Kernel,
    pub parity: Parity,
    pub tiles: &'a [Tile],
    pub present: &'a Phase,
    /// The tiles to be computed in the step after this.
    pub woken: &'a [AtomicBool],
}

impl Sweep<'_> {
    /// Turns the planes of the generation before into those of the next. With more than one piece, it
    /// must be called within a pool.
    pub fn run(&self, planes: &mut [Plane], pieces: &mut [Piece]) {
        if let [piece] = pieces {
            return self.run_piece(planes, piece);
        }
        let (ours, theirs) = pieces.split_at_mut(pieces.len() / 2);
        let (our_planes, their_planes) = planes.split_at_mut(theirs[0].first - ours[0].first);
        rayon_core::join(|| self.run(our_planes, ours), || self.run(their_planes, theirs));
    }

    /// No predictor can tell which tiles are awake or what they will stir, so each has a pass of its
    /// own, and one tile's loads can overlap the last one's sums.
    fn run_piece(&self, planes: &mut [Plane], piece: &mut Piece) {
        const BLOCK: usize = 256;
        let (mut awake, mut stirs) = ([0u8; BLOCK], [Stir(0); BLOCK]);
        for (planes, first) in planes.chunks_mut(BLOCK).zip((piece.first..).step_by(BLOCK)) {
            let (tiles, flags) = (&self.tiles[first..][..planes.len()], &self.present.awake[first..][..planes.len()]);
            let mut count = 0;
            for (place, flag) in flags.iter().enumerate() {
                awake[count % BLOCK] = place as u8;
                count += usize::from(flag.load(Relaxed));
            }
            let places = || awake[..count].iter().map(|&place| usize::from(place));
            for (place, stir) in places().zip(&mut stirs) {
                flags[place].store(false, Relaxed);
                *stir = self.step(&tiles[place], &mut planes[place], piece);
            }
            for (place, &stir) in places().zip(&stirs) {
                wake(&tiles[place], stir, self.woken, &mut piece.wanted);
            }
            piece.computed += count;
        }
    }

    #[inline]
    fn step(&self, tile: &Tile, plane: &mut Plane, piece: &mut Piece) -> Stir {
        let mut around = [&Plane::EMPTY; 9];
        for (plane, other) in around.iter_mut().zip(tile.around) {
            *plane = &self.present.planes[other.index()];
        }
        let Some(edge) = &tile.edge else {
            return self.kernel.step_tile(&around, plane, self.parity, None, &mut piece.scratch);
        };
        let before = *plane;
        let stir = self.kernel.step_tile(&around, plane, self.parity, Some(&edge.inside), &mut piece.scratch);
        edge.list_changes(tile.place, &before, plane, &mut piece.changed);
        stir
    }
}

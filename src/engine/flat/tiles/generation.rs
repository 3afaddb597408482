//! One generation of the tiles that are awake, in pieces that threads can share.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Tile;
use super::edges::Changes;
use crate::engine::flat::threads::SMALLEST_PIECE;
use crate::engine::flat::tile_map::{MIDDLE, TileCoords, beside};
use crate::engine::kernel::{DirtyMask, Kernel, Nanoseconds, Plane, Scratch};
use crate::rule::Parity;
use crate::tree::store::ones;

/// What loading, storing and waking add to a tile's generation.
const TILE_COST: Nanoseconds = 25;
/// A thread that falls behind should have a piece to give away.
const PIECES_PER_THREAD: usize = 2;
/// Tiles are taken this many at a time, so that each can have a bit in a word.
const BLOCK: usize = 64;

/// What a generation of some tiles takes.
pub(super) fn cost_of(kernel: &Kernel, busy: usize) -> Nanoseconds {
    busy as u64 * (TILE_COST + kernel.generation_cost(1))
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
    pub wanted: Vec<TileCoords>,
    /// Cells on the border of a grid that differ from two generations before.
    pub changed: Vec<Changes>,
}

/// Divides the tiles into runs with equal numbers awake, as many as suit the work and the threads.
pub(super) fn divide(pieces: &mut Vec<Piece>, awake: &[AtomicBool], kernel: &Kernel, threads: usize) {
    let places = || (0..awake.len()).filter(|&place| awake[place].load(Relaxed));
    let busy = if threads > 1 { places().count() } else { 0 };
    let count = 1 << ((cost_of(kernel, busy) / SMALLEST_PIECE) as usize).clamp(1, PIECES_PER_THREAD * threads).ilog2();
    pieces.resize_with(count, Piece::default);
    for (piece, first) in pieces.iter_mut().zip(places().step_by((busy / count).max(1))).skip(1) {
        piece.first = first;
    }
}

/// Wakes the tiles around one that its changes have made dirty. There must be some changes.
#[inline]
pub(super) fn wake(tile: &Tile, dirty: DirtyMask, awake: &[AtomicBool], wanted: &mut Vec<TileCoords>) {
    let (made, missing) = (dirty.0 & !tile.missing.0, dirty.0 & tile.missing.0);
    // No predictor can tell which are dirty. So the tile itself, which always is, stands in for the rest.
    for (which, other) in tile.around.into_iter().enumerate() {
        let woken = select_unpredictable(made >> which & 1 != 0, other, tile.around[MIDDLE]);
        awake[woken.index()].store(true, Relaxed);
    }
    if missing != 0 {
        wanted.extend(ones(missing).map(|which| beside(tile.place, which)));
    }
}

/// Clears some flags, and returns a bit for each that was set.
#[inline]
fn take_flags(flags: &mut [AtomicBool]) -> u64 {
    /// Multiplying by this gathers the lowest bit of each byte in the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut bytes = [[0; 8]; BLOCK / 8];
    for (byte, flag) in bytes.as_flattened_mut().iter_mut().zip(flags) {
        *byte = std::mem::take(flag.get_mut()).into();
    }
    u64::from_le_bytes(bytes.map(|eight| (u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) as u8))
}

/// All that threads share in one generation.
pub(super) struct Sweep<'a> {
    pub kernel: &'a Kernel,
    pub parity: Parity,
    pub tiles: &'a [Tile],
    pub present: &'a [Plane],
    /// The tiles to be computed in the step after this.
    pub woken: &'a [AtomicBool],
}

impl Sweep<'_> {
    /// Turns the planes of the generation before into those of the next, for the tiles that are `awake`.
    /// With more than one piece, it must be called within a pool.
    pub fn run(&self, planes: &mut [Plane], awake: &mut [AtomicBool], pieces: &mut [Piece]) {
        if let [piece] = pieces {
            return self.run_piece(planes, awake, piece);
        }
        let (ours, theirs) = pieces.split_at_mut(pieces.len() / 2);
        let middle = theirs[0].first - ours[0].first;
        let ((our_planes, their_planes), (our_flags, their_flags)) =
            (planes.split_at_mut(middle), awake.split_at_mut(middle));
        rayon_core::join(|| self.run(our_planes, our_flags, ours), || self.run(their_planes, their_flags, theirs));
    }

    /// Waking has a pass of its own, so that one tile's loads can overlap the last one's sums.
    fn run_piece(&self, planes: &mut [Plane], awake: &mut [AtomicBool], piece: &mut Piece) {
        let mut dirty_tiles = [(0, DirtyMask(0)); BLOCK];
        let blocks = planes.chunks_mut(BLOCK).zip(awake.chunks_mut(BLOCK));
        for ((planes, flags), tiles) in blocks.zip(self.tiles[piece.first..].chunks(BLOCK)) {
            let (mut awake, mut dirty_count) = (take_flags(flags), 0);
            while awake != 0 {
                let place = awake.trailing_zeros() as usize;
                let dirty = self.step(&tiles[place], &mut planes[place], piece);
                dirty_tiles[dirty_count] = (place, dirty);
                (awake, dirty_count) = (awake & (awake - 1), dirty_count + usize::from(dirty != DirtyMask(0)));
                piece.computed += 1;
            }
            for &(place, dirty) in &dirty_tiles[..dirty_count] {
                wake(&tiles[place], dirty, self.woken, &mut piece.wanted);
            }
        }
    }

    #[inline]
    fn step(&self, tile: &Tile, plane: &mut Plane, piece: &mut Piece) -> DirtyMask {
        let mut around = [&Plane::EMPTY; 9];
        for (plane, other) in around.iter_mut().zip(tile.around) {
            *plane = &self.present[other.index()];
        }
        let Some(edge) = &tile.own else {
            return self.kernel.step_tile(&around, plane, self.parity, None, &mut piece.scratch);
        };
        let before = *plane;
        let dirty = self.kernel.step_tile(&around, plane, self.parity, Some(&edge.inside), &mut piece.scratch);
        edge.list_changes(tile.place, &before, plane, &mut piece.changed);
        dirty
    }
}

//! Flat stepping, for chaos: a board of 64×64 tiles that go one generation at a time, and sleep.
//!
//! Where nothing repeats, HashLife computes each cell four times, since its squares overlap, and then
//! hashes and keeps it in vain. A tile is computed once, and remembers only the generation before.
//!
//! Each tile has two planes, for the present generation and the one before, and a step overwrites
//! the older. If a tile and the ring of cells around it are as they were two generations ago, that
//! plane holds the answer already, and the tile sleeps. So still lifes and blinkers cost nothing. A
//! step notes where it changed the older plane, and wakes the tiles that have those cells or touch them.
//! Tiles that have never been woken are empty, and are not made.

mod convert;
mod edges;
mod generation;

use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;

use super::kernel::{DirtyMask, Kernel, Plane};
use crate::base::Stop;
use crate::rule::grid::Grid;
use crate::rule::{CompiledRule, Parity};
use crate::tree::store::{Purpose, Store};
pub(crate) use convert::count;
use edges::{Edge, Edges};
pub(crate) use generation::TileThreads;
use generation::{Piece, Sweep};

const SIDE: i64 = 64;
/// What a tile costs: its planes, its place in the tables, and its share of the tree that it will become.
const TILE_BYTES: usize = 2 * size_of::<Plane>() + 128 + 600;
/// The caller has its say after about this many tiles have been stepped.
const CHECK_INTERVAL: usize = 1024;
/// The generations after which the tiles are divided among the threads afresh.
const DIVISION_INTERVAL: u64 = 32;

/// A tile's column and row. Tiles line up with a tree's squares, and (0, 0) is south-east of its centre.
type TileCoords = (i64, i64);

/// A tile's position in the board's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct TileId(u32);

impl TileId {
    /// Stands for every tile that has not been made. It stays empty and asleep.
    const VOID: Self = Self(0);

    fn index(self) -> usize {
        self.0 as usize
    }
}

struct Tile {
    place: TileCoords,
    /// The 3×3 block around it, in reading order.
    around: [TileId; 9],
    /// Those of them that are void.
    missing: DirtyMask,
    /// Only if it meets the edge of a grid, or lies outside.
    edge: Option<Box<Edge>>,
}

/// A tile's own position in its 3×3 block.
const MIDDLE: usize = 4;

/// The place of one tile of a 3×3 block, numbered in reading order.
fn beside((column, row): TileCoords, which: usize) -> TileCoords {
    (column + which as i64 % 3 - 1, row + which as i64 / 3 - 1)
}

/// One generation of every tile.
#[derive(Default)]
struct Phase {
    planes: Vec<Plane>,
    /// The tiles that must be computed in the step from this generation.
    awake: Vec<AtomicBool>,
}

#[derive(Default)]
pub(crate) struct Board {
    tiles: Vec<Tile>,
    by_place: FxHashMap<TileCoords, TileId>,
    present: Phase,
    past: Phase,
    /// That of the present generation.
    parity: Parity,
    strobes: bool,
    edges: Option<Edges>,
    /// Tiles that have been woken and not yet made.
    wanted: Vec<TileCoords>,
    /// The tiles for which memory has been set aside.
    capacity: usize,
    /// The tiles computed in the last step.
    busy: usize,
    pieces: Vec<Piece>,
}

impl Board {
    /// Empties the board and keeps its memory.
    fn clear(&mut self, compiled: &CompiledRule, grid: Option<Grid>, parity: Parity) {
        self.tiles.clear();
        self.by_place.clear();
        self.wanted.clear();
        for phase in [&mut self.present, &mut self.past] {
            phase.planes.clear();
            phase.awake.clear();
        }
        (self.parity, self.strobes, self.edges) = (parity, compiled.strobes, grid.map(Edges::new));
        self.push(Tile { place: (0, 0), around: [TileId::VOID; 9], missing: DirtyMask(0), edge: None });
    }

    /// The tiles that have been made, empty ones included.
    pub fn len(&self) -> usize {
        self.tiles.len().saturating_sub(1)
    }

    fn push(&mut self, tile: Tile) {
        self.tiles.push(tile);
        for phase in [&mut self.present, &mut self.past] {
            phase.planes.push(Plane::EMPTY);
            phase.awake.push(AtomicBool::new(false));
        }
    }

    /// Makes sure of the memory for some more tiles, within the store's limit.
    fn reserve(&mut self, store: &mut Store, more: usize) -> Result<(), Stop> {
        let needed = self.tiles.len() + more;
        if needed <= self.capacity {
            return Ok(());
        }
        let each = TILE_BYTES + if self.edges.is_some() { Edge::BYTES } else { 0 };
        let mut choices = [2 * needed, needed + needed / 8].into_iter().filter(|&tiles| u32::try_from(tiles).is_ok());
        let capacity =
            choices.find(|tiles| store.set_aside(Purpose::Tiles, (tiles * each) as u64).is_ok()).ok_or(Stop::Memory)?;
        for phase in [&mut self.present, &mut self.past] {
            phase.planes.try_reserve_exact(capacity - phase.planes.len()).map_err(|_| Stop::Memory)?;
        }
        self.capacity = capacity;
        Ok(())
    }

    /// The tile at a place, which is made if need be.
    fn tile_at(&mut self, place: TileCoords) -> TileId {
        let unused = TileId(self.tiles.len() as u32);
        let tile = *self.by_place.entry(place).or_insert(unused);
        if tile == unused {
            let around =
                std::array::from_fn(|which| *self.by_place.get(&beside(place, which)).unwrap_or(&TileId::VOID));
            let missing = DirtyMask((0..9).map(|which| u16::from(around[which] == TileId::VOID) << which).sum());
            let edge = self.edges.as_ref().and_then(|edges| edges.of_tile(place));
            self.push(Tile { place, around, missing, edge });
            for (which, other) in around.into_iter().enumerate().filter(|&(_, other)| other != TileId::VOID) {
                let (other, opposite) = (&mut self.tiles[other.index()], 8 - which);
                other.around[opposite] = tile;
                other.missing.0 &= !(1 << opposite);
            }
        }
        tile
    }

    /// Wakes the tiles that see some changes in the present generation.
    fn wake(&mut self, tile: TileId, dirty: DirtyMask) {
        if dirty != DirtyMask(0) {
            generation::wake(&self.tiles[tile.index()], dirty, &self.present.awake, &mut self.wanted);
        }
    }

    /// Advances by up to `generations`, and returns how many it did. `limit` hears now and then how many
    /// are done, and says after how many to stop. It also stops when there is no memory for more tiles.
    pub fn advance(
        &mut self,
        store: &mut Store,
        kernel: &Kernel,
        tile_threads: &mut TileThreads,
        generations: u64,
        mut limit: impl FnMut(u64) -> u64 + Send,
    ) -> u64 {
        let threads = store.resources().workers();
        let (mut done, mut end) = (0, generations);
        // Returns early, with true, if it `may_call` for threads and the work left is worth them.
        let mut run = |board: &mut Self, threads: usize, may_call: bool| {
            let (mut steps, mut unchecked) = (0, 0);
            while done < end {
                if may_call && generation::is_worth_threads(kernel, board.busy, end - done) {
                    return true;
                }
                if board.make_wanted_tiles(store).is_err() {
                    break;
                }
                if steps % DIVISION_INTERVAL == 0 {
                    generation::divide(&mut board.pieces, &board.present.awake, kernel, threads);
                }
                board.step(kernel);
                (done, steps, unchecked) = (done + 1, steps + 1, unchecked + board.busy);
                if board.busy == 0 {
                    // Everything has period 1 or 2.
                    done += (end - done) & !1;
                } else if unchecked >= CHECK_INTERVAL {
                    (end, unchecked) = (end.min(limit(done)), 0);
                }
            }
            false
        };
        if run(self, 1, threads > 1) {
            match tile_threads.pool(threads) {
                Some(pool) => pool.install(|| run(self, threads, false)),
                None => run(self, 1, false),
            };
        }
        done
    }

    /// One generation. All the tiles that it needs have been made.
    fn step(&mut self, kernel: &Kernel) {
        let Self { parity, tiles, present, past, .. } = self;
        let sweep = Sweep { kernel, parity: *parity, tiles, present: &present.planes, woken: &past.awake };
        sweep.run(&mut past.planes, &mut present.awake, &mut self.pieces);
        std::mem::swap(&mut self.present, &mut self.past);
        (self.parity, self.busy) = (self.parity.after(self.strobes.into()), 0);
        for piece in &mut self.pieces {
            self.busy += std::mem::take(&mut piece.computed);
            self.wanted.append(&mut piece.wanted);
            if let Some(edges) = &mut self.edges {
                edges.changed.append(&mut piece.changed);
            }
        }
    }

    fn make_wanted_tiles(&mut self, store: &mut Store) -> Result<(), Stop> {
        self.copy_across_edges(store)?;
        self.wanted.sort_unstable();
        self.wanted.dedup();
        self.reserve(store, self.wanted.len())?;
        while let Some(place) = self.wanted.pop() {
            let tile = self.tile_at(place);
            *self.present.awake[tile.index()].get_mut() = true;
        }
        Ok(())
    }
}

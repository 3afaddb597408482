//! A board for chaos, whose tiles go one generation at a time, and sleep.
//!
//! Where nothing repeats, HashLife computes each cell four times, since its squares overlap, and then
//! hashes and keeps it in vain. A tile is computed once, and remembers only the generation before.
//!
//! Each tile has two planes, for the present generation and the one before, and a step overwrites
//! the older. If a tile and the ring of cells around it are as they were two generations ago, that
//! plane holds the answer already, and the tile sleeps. So still lifes and blinkers cost nothing. A
//! step notes where it changed the older plane, and wakes the tiles that have those cells or touch them.
//! Tiles that have never been woken are empty, and are not made.

mod edges;
mod generation;

use std::sync::atomic::AtomicBool;

use super::tile_map::{self, TileCoords, TileId, TileMap, make_room};
use super::{Board, Limit, Tools, convert, threads};
use crate::base::Stop;
use crate::engine::kernel::{DirtyMask, Kernel, Plane};
use crate::rule::Parity;
use crate::tree::store::Store;
use crate::tree::{State, Tree};
use edges::{Edge, Edges};
use generation::{Piece, Sweep};

const SIDE: i64 = 64;
const TILE_BYTES: usize = 2 * size_of::<Plane>();
/// The caller has its say after about this many tiles have been stepped.
const CHECK_INTERVAL: usize = 1024;
/// The generations after which the tiles are divided among the threads afresh.
const DIVISION_INTERVAL: u64 = 32;

/// It has an edge only if it meets that of a grid, or lies outside.
type Tile = tile_map::Tile<Option<Box<Edge>>>;

/// One generation of every tile.
#[derive(Default)]
struct Phase {
    planes: Vec<Plane>,
    /// The tiles that must be computed in the step from this generation.
    awake: Vec<AtomicBool>,
}

#[derive(Default)]
pub(in crate::engine) struct TileBoard {
    map: TileMap<Option<Box<Edge>>>,
    present: Phase,
    past: Phase,
    /// That of the present generation.
    parity: Parity,
    strobes: bool,
    edges: Option<Edges>,
    /// Tiles that have been woken and not yet made.
    wanted: Vec<TileCoords>,
    /// The tiles computed in the last step.
    busy: usize,
    pieces: Vec<Piece>,
}

impl Board for TileBoard {
    fn len(&self) -> usize {
        self.map.len()
    }

    fn load(&mut self, Tools { store, rule, .. }: &mut Tools<'_>, state: &State, tiles: usize) -> Result<(), Stop> {
        let compiled = rule.compiled();
        (self.parity, self.strobes) = (compiled.parity(&state.generation), compiled.strobes);
        self.edges = rule.grid().map(Edges::new);
        self.wanted.clear();
        self.map.clear();
        self.fit_phases(0);
        self.reserve(store, tiles)?;
        self.fit_phases(1);
        convert::for_each_tile(store, &state.tree, 1, |place, _, leaves| {
            let tile = self.tile_at(place);
            self.present.planes[tile.index()] = Plane::from_leaves(leaves);
        })?;
        // It is as if the board had been empty, and every cell had just changed. These cells do not
        // follow from that past, so their tiles cannot sleep through the second step either.
        for tile in self.map.ids() {
            let (plane, Tile { place, own: edge, .. }) =
                (&self.present.planes[tile.index()], &self.map.tiles[tile.index()]);
            if let Some((edge, edges)) = edge.as_ref().zip(self.edges.as_mut()) {
                edge.list_changes(*place, &Plane::EMPTY, plane, &mut edges.changed);
            }
            self.wake(tile, DirtyMask::of(plane));
            *self.past.awake[tile.index()].get_mut() = true;
        }
        self.busy = self.len();
        Ok(())
    }

    fn advance(
        &mut self,
        Tools { store, kernel, threads: pool, .. }: &mut Tools<'_>,
        generations: u64,
        limit: Limit<'_>,
    ) -> u64 {
        let (mut done, mut end) = (0, generations);
        pool.share(store.resources().workers(), |threads, may_call| {
            let (mut steps, mut unchecked) = (0, 0);
            while done < end {
                if may_call && threads::are_worth_waking(generation::cost_of(kernel, self.busy), end - done) {
                    return true;
                }
                if self.make_wanted_tiles(store).is_err() {
                    break;
                }
                if steps % DIVISION_INTERVAL == 0 {
                    generation::divide(&mut self.pieces, &self.present.awake, kernel, threads);
                }
                self.step(kernel);
                (done, steps, unchecked) = (done + 1, steps + 1, unchecked + self.busy);
                if self.busy == 0 {
                    // Everything has period 1 or 2.
                    done += (end - done) & !1;
                } else if unchecked >= CHECK_INTERVAL {
                    (end, unchecked) = (end.min(limit(done)), 0);
                }
            }
            false
        });
        done
    }

    fn to_tree(&self, store: &mut Store) -> Result<Tree, Stop> {
        self.map.to_tree(store, 1, |tile, _| {
            let plane = &self.present.planes[tile.index()];
            match &self.map.tiles[tile.index()].own {
                Some(edge) => plane.combine(&edge.inside, |cells, inside| cells & inside).leaves(),
                None => plane.leaves(),
            }
        })
    }
}

impl TileBoard {
    /// Gives both phases this many tiles, of which any new ones are empty and asleep.
    fn fit_phases(&mut self, tiles: usize) {
        for phase in [&mut self.present, &mut self.past] {
            phase.planes.resize(tiles, Plane::EMPTY);
            phase.awake.resize_with(tiles, AtomicBool::default);
        }
    }

    /// Makes sure of the memory for some more tiles.
    fn reserve(&mut self, store: &mut Store, more: usize) -> Result<(), Stop> {
        let capacity =
            self.map.reserve(store, more, 1, TILE_BYTES + if self.edges.is_some() { Edge::BYTES } else { 0 })?;
        [&mut self.present, &mut self.past].into_iter().try_for_each(|phase| make_room(&mut phase.planes, capacity))
    }

    /// The tile at a place, which is made if need be.
    fn tile_at(&mut self, place: TileCoords) -> TileId {
        let tile = self.map.tile_at(place, || self.edges.as_ref().and_then(|edges| edges.of_tile(place)));
        self.fit_phases(self.map.tiles.len());
        tile
    }

    /// Wakes the tiles that see some changes in the present generation.
    fn wake(&mut self, tile: TileId, dirty: DirtyMask) {
        if dirty != DirtyMask(0) {
            generation::wake(&self.map.tiles[tile.index()], dirty, &self.present.awake, &mut self.wanted);
        }
    }

    /// One generation. All the tiles that it needs have been made.
    fn step(&mut self, kernel: &Kernel) {
        let Self { parity, map, present, past, .. } = self;
        let sweep = Sweep { kernel, parity: *parity, tiles: &map.tiles, present: &present.planes, woken: &past.awake };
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

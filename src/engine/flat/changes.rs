//! A board for rule files, which looks up only the cells beside those that have just changed.
//!
//! A tile has a byte for each cell, and a halo with copies of the cells around it. So a cell's neighbours, and theirs,
//! are all in its own tile. A tile is made as soon as its halo has a cell.

use super::tile_map::{TileId, TileMap, beside, make_room};
use super::{Board, Limit, Tools, convert};
use crate::base::Stop;
use crate::engine::kernel::{ByRows, HashedCache};
use crate::rule::family::Family;
use crate::rule::place;
use crate::tree::store::{Leaf, Store};
use crate::tree::{State, Tree, plane_of_bytes};

const SIDE: usize = 64;
const HALO: usize = 2;
const STRIDE: usize = SIDE + 2 * HALO;
/// With room to read a word from the last cell.
const AREA: usize = STRIDE * STRIDE + 8;
/// With more than this many changes for each tile, and for a few more, the board is given up. HashLife is faster by then.
const CHANGES_PER_TILE: usize = 256;
const SPARE_TILES: usize = 32;
/// The caller has its say after about this many changes.
const CHECK_INTERVAL: usize = 8192;

/// A cell's place among those of all tiles, which may be in a halo, and in the low byte its next state.
#[derive(Clone, Copy, Default)]
struct Change(u64);

impl Change {
    #[inline(always)]
    fn new(cell: usize, state: u8) -> Self {
        Self((cell as u64) << 8 | u64::from(state))
    }

    #[inline(always)]
    fn cell(self) -> usize {
        (self.0 >> 8) as usize
    }

    #[inline(always)]
    fn state(self) -> u8 {
        self.0 as u8
    }
}

/// Whether each cell of a tile is in its halo or in another's.
static IS_SHARED: [bool; AREA] = {
    let (mut is_shared, mut offset) = ([true; AREA], 0);
    while offset < AREA {
        let (x, y) = (offset % STRIDE, offset / STRIDE);
        is_shared[offset] = x < 2 * HALO || x >= SIDE || y < 2 * HALO || y >= SIDE;
        offset += 1;
    }
    is_shared
};

#[derive(Default)]
pub(in crate::engine) struct ChangeBoard {
    map: TileMap<()>,
    planes: usize,
    cells: Vec<[u8; AREA]>,
    /// Those of the next generation, and room for more. One may be listed several times.
    changes: Vec<Change>,
    listed: usize,
    /// Whether those have been found since it was loaded.
    is_listed: bool,
    /// The cells that changed in the last generation, once each.
    changed: Vec<usize>,
    /// Whether there was no room for a tile, or for the next generation's changes.
    is_full: bool,
    cache: Option<HashedCache>,
}

fn offset_of(x: usize, y: usize) -> usize {
    (HALO + y) * STRIDE + HALO + x
}

/// The offsets of a tile's own cells.
fn inside() -> impl Iterator<Item = usize> {
    (0..SIDE * SIDE).map(|cell| offset_of(cell % SIDE, cell / SIDE))
}

/// The three rows of the neighbourhood that starts at a cell.
#[inline(always)]
fn rows_from(cells: &[u8], corner: usize) -> [u32; 3] {
    let around = &cells[corner..corner + 2 * STRIDE + 4];
    let row = |y: usize| u32::from_le_bytes(*around[y * STRIDE..].first_chunk().unwrap_or(&[0; 4]));
    [row(0), row(1), row(2)]
}

impl Board for ChangeBoard {
    fn len(&self) -> usize {
        self.map.len()
    }

    fn load(&mut self, Tools { store, rule, .. }: &mut Tools<'_>, state: &State, tiles: usize) -> Result<(), Stop> {
        (self.planes, self.is_listed, self.is_full) = (rule.planes(), false, false);
        self.map.clear();
        self.cells.clear();
        self.reserve(store, tiles)?;
        convert::for_each_tile(store, &state.tree, self.planes, |place, k, leaves| {
            let tile = self.map.tile_at(place, || ());
            self.cells.resize(self.map.tiles.len(), [0; AREA]);
            for (quadrant, leaf) in leaves.into_iter().enumerate() {
                let corner = offset_of(quadrant % 2 * Leaf::SIDE, quadrant / 2 * Leaf::SIDE);
                leaf.cells().for_each(|(x, y)| self.cells[tile.index()][corner + y * STRIDE + x] |= 1 << k);
            }
        })?;
        for tile in self.map.ids() {
            for offset in inside().filter(|&offset| IS_SHARED[offset]) {
                if let state @ 1.. = self.cells[tile.index()][offset] {
                    self.copy_to_halos(store, Change::new(tile.index() * AREA + offset, state));
                }
            }
        }
        Ok(())
    }

    fn advance(&mut self, tools: &mut Tools<'_>, generations: u64, limit: Limit<'_>) -> u64 {
        let Family::Tabulated(transitions) = tools.rule.family() else { return 0 };
        let cache = self.cache.take().unwrap_or_else(|| HashedCache::new(transitions));
        let outcome = match &cache {
            HashedCache::Cross(cache) => self.run::<5>(tools.store, cache.by_rows(transitions), generations, limit),
            HashedCache::Square(cache) => self.run::<9>(tools.store, cache.by_rows(transitions), generations, limit),
        };
        self.cache = Some(cache);
        outcome
    }

    fn to_tree(&self, store: &mut Store) -> Result<Tree, Stop> {
        self.map.to_tree(store, self.planes, |tile, k| {
            let row =
                |x: usize, y: usize| plane_of_bytes(&self.cells[tile.index()][offset_of(x, y)..][..Leaf::SIDE], k);
            [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(x, y)| Leaf::from_rows(|down| row(x * Leaf::SIDE, y * Leaf::SIDE + down)))
        })
    }
}

fn most_changes(map: &TileMap<()>) -> usize {
    CHANGES_PER_TILE * (map.len() + SPARE_TILES)
}

impl ChangeBoard {
    fn tile_bytes(&self) -> usize {
        AREA + 2 * CHANGES_PER_TILE * size_of::<Change>()
    }

    fn reserve(&mut self, store: &mut Store, more: usize) -> Result<(), Stop> {
        let others = SPARE_TILES + HashedCache::BYTES / self.tile_bytes();
        let capacity = self.map.reserve(store, more + others, self.planes, self.tile_bytes())?;
        make_room(&mut self.cells, capacity)
    }

    /// Looks up every cell.
    fn list_changes(&mut self, next_state: impl Fn([u32; 3]) -> u8) {
        self.changes.clear();
        for tile in self.map.ids() {
            let cells = &self.cells[tile.index()];
            for offset in inside() {
                let state = next_state(rows_from(cells, offset - STRIDE - 1));
                if state != cells[offset] {
                    self.changes.push(Change::new(tile.index() * AREA + offset, state));
                }
            }
            if self.changes.len() > most_changes(&self.map) {
                return self.is_full = true;
            }
        }
        (self.listed, self.is_listed) = (self.changes.len(), true);
    }

    /// For a rule that reads von Neumann's 5 places, or any of all 9.
    fn run<const PLACES: usize>(
        &mut self,
        store: &mut Store,
        next_state: impl Fn([u32; 3]) -> u8,
        generations: u64,
        limit: Limit<'_>,
    ) -> u64 {
        if !self.is_listed && !self.is_full {
            self.list_changes(&next_state);
        }
        let (mut done, mut end, mut unchecked) = (0, generations, 0);
        while done < end && !self.is_full {
            if self.listed == 0 {
                return generations;
            }
            self.make_changes(store);
            let most = self.changed.len() * PLACES;
            if self.changes.len() < most {
                if most > most_changes(&self.map) {
                    self.is_full = true;
                    return done + 1;
                }
                self.changes.resize(most, Change::default());
            }
            let (cells, changes, mut listed) = (self.cells.as_flattened(), &mut self.changes[..], 0);
            for &cell in &self.changed {
                let (around, room, mut found) =
                    (&cells[cell - 2 * STRIDE - 2..][..4 * STRIDE + 6], &mut changes[listed..][..PLACES], 0);
                // Every shape is its own image in a half turn, so the cells that have this one for a neighbour are its own.
                // A loop here would not be unrolled.
                macro_rules! look_up {
                    ($($place:expr),*) => {$(
                        let corner = $place / 3 * STRIDE + $place % 3;
                        let rows = rows_from(around, corner);
                        let state = next_state(rows);
                        room[found] = Change::new(cell + corner - STRIDE - 1, state);
                        found += usize::from(state != (rows[1] >> 8) as u8);
                    )*};
                }
                look_up!(place::N, place::W, place::C, place::E, place::S);
                if PLACES == 9 {
                    look_up!(place::NW, place::NE, place::SW, place::SE);
                }
                listed += found;
            }
            (self.listed, done, unchecked) = (listed, done + 1, unchecked + self.changed.len());
            if unchecked >= CHECK_INTERVAL {
                (end, unchecked) = (end.min(limit(done)), 0);
            }
        }
        done
    }

    #[inline(always)]
    fn make_changes(&mut self, store: &mut Store) {
        self.changed.clear();
        for place in 0..self.listed {
            let change = self.changes[place];
            if std::mem::replace(&mut self.cells.as_flattened_mut()[change.cell()], change.state()) != change.state() {
                let cell =
                    if IS_SHARED[change.cell() % AREA] { self.copy_to_halos(store, change) } else { change.cell() };
                self.changed.push(cell);
            }
        }
    }

    /// Makes a change in every tile that has the cell, and returns its place in the tile whose own it is. That one was
    /// made when a cell near it last changed, so the cells stay right even if there is no room for another.
    fn copy_to_halos(&mut self, store: &mut Store, change: Change) -> usize {
        // Along one axis, the tiles that have the cell, from 0 to 2, and its place in each.
        let holders = |place: usize| {
            let other = if place < 2 * HALO {
                Some((0, place + SIDE))
            } else {
                place.checked_sub(SIDE).map(|place| (2, place))
            };
            other.into_iter().chain([(1, place)])
        };
        let (tile, offset, mut own) = (TileId((change.cell() / AREA) as u32), change.cell() % AREA, change.cell());
        for (row, y) in holders(offset / STRIDE) {
            for (column, x) in holders(offset % STRIDE) {
                let Ok(holder) = self.neighbour(store, tile, 3 * row + column) else {
                    self.is_full = true;
                    continue;
                };
                self.cells[holder.index()][y * STRIDE + x] = change.state();
                if [x, y].iter().all(|place| (HALO..HALO + SIDE).contains(place)) {
                    own = holder.index() * AREA + y * STRIDE + x;
                }
            }
        }
        own
    }

    /// One of the 3×3 around a tile, which is made if need be.
    #[inline]
    fn neighbour(&mut self, store: &mut Store, tile: TileId, which: usize) -> Result<TileId, Stop> {
        if self.map.tiles[tile.index()].around[which] == TileId::VOID {
            self.reserve(store, 1)?;
            self.map.tile_at(beside(self.map.tiles[tile.index()].place, which), || ());
            self.cells.push([0; AREA]);
        }
        Ok(self.map.tiles[tile.index()].around[which])
    }
}

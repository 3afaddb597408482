//! Where a board's tiles are, which of them are neighbours, and the memory that is set aside for them.

use rustc_hash::FxHashMap;

use super::convert;
use crate::base::Stop;
use crate::engine::kernel::DirtyMask;
use crate::tree::Tree;
use crate::tree::store::{Leaf, Purpose, Store};

/// A tile's column and row. Tiles line up with a tree's squares, and (0, 0) is south-east of its centre.
pub(super) type TileCoords = (i64, i64);

/// A tile's own position in the 3×3 around it.
pub(super) const MIDDLE: usize = 4;

/// What a tile costs besides its cells: its place in the tables, and for each plane its share of the tree that it will become.
const TABLE_BYTES: usize = 192;
const TREE_BYTES: usize = 600;

/// A tile's position in the board's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TileId(pub u32);

impl TileId {
    /// Stands for every tile that has not been made. It stays empty and asleep.
    pub const VOID: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(super) struct Tile<T> {
    pub place: TileCoords,
    /// The 3×3 around it, in reading order.
    pub around: [TileId; 9],
    /// Those of them that are void.
    pub missing: DirtyMask,
    /// What its kind of board keeps with it.
    pub own: T,
}

/// The place of one tile of a 3×3, numbered in reading order.
pub(super) fn beside((column, row): TileCoords, which: usize) -> TileCoords {
    (column + which as i64 % 3 - 1, row + which as i64 / 3 - 1)
}

#[derive(Default)]
pub(super) struct TileMap<T> {
    pub tiles: Vec<Tile<T>>,
    by_place: FxHashMap<TileCoords, TileId>,
    /// The tiles for which memory has been set aside.
    capacity: usize,
}

impl<T: Default> TileMap<T> {
    /// Leaves only the void tile, and keeps its memory.
    pub fn clear(&mut self) {
        self.by_place.clear();
        self.tiles.clear();
        self.tiles.push(Tile { place: (0, 0), around: [TileId::VOID; 9], missing: DirtyMask(0), own: T::default() });
    }

    /// The tiles that have been made.
    pub fn len(&self) -> usize {
        self.by_place.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = TileId> + use<T> {
        (1..self.tiles.len() as u32).map(TileId)
    }

    /// The tree of the board. `leaves_of` gives one plane of a tile.
    pub fn to_tree(
        &self,
        store: &mut Store,
        planes: usize,
        leaves_of: impl Fn(TileId, usize) -> [Leaf; 4],
    ) -> Result<Tree, Stop> {
        let places = Vec::from_iter(self.tiles[1..].iter().map(|tile| tile.place));
        convert::to_tree(store, &places, planes, |number, plane| leaves_of(TileId(number as u32 + 1), plane))
    }

    pub fn has(&self, place: TileCoords) -> bool {
        self.by_place.contains_key(&place)
    }

    pub fn has_room_for(&self, more: usize) -> bool {
        self.tiles.len() + more <= self.capacity
    }

    /// Makes sure of the memory for some more tiles within the store's limit, and returns how many there is room for in all.
    pub fn reserve(&mut self, store: &mut Store, more: usize, planes: usize, cell_bytes: usize) -> Result<usize, Stop> {
        if !self.has_room_for(more) {
            let needed = self.tiles.len() + more;
            let mut choices =
                [2 * needed, needed + needed / 8].into_iter().filter(|&tiles| u32::try_from(tiles).is_ok());
            let own = |tiles: usize| (tiles * (cell_bytes + TABLE_BYTES)) as u64;
            let fits = |&tiles: &usize| {
                store.set_aside(Purpose::Tiles, own(tiles) + (tiles * planes * TREE_BYTES) as u64).is_ok()
            };
            self.capacity = choices.find(fits).ok_or(Stop::Memory)?;
            // The tree's share had only to be free.
            store.set_aside(Purpose::Tiles, own(self.capacity))?;
        }
        Ok(self.capacity)
    }

    /// The tile at a place, which is made if need be.
    pub fn tile_at(&mut self, place: TileCoords, own: impl FnOnce() -> T) -> TileId {
        let unused = TileId(self.tiles.len() as u32);
        let tile = *self.by_place.entry(place).or_insert(unused);
        if tile == unused {
            let around =
                std::array::from_fn(|which| *self.by_place.get(&beside(place, which)).unwrap_or(&TileId::VOID));
            let missing = DirtyMask((0..9).map(|which| u16::from(around[which] == TileId::VOID) << which).sum());
            self.tiles.push(Tile { place, around, missing, own: own() });
            for (which, other) in around.into_iter().enumerate().filter(|&(_, other)| other != TileId::VOID) {
                let (other, opposite) = (&mut self.tiles[other.index()], 8 - which);
                other.around[opposite] = tile;
                other.missing.0 &= !(1 << opposite);
            }
        }
        tile
    }
}

/// Gives a list room for this many items in all, and no more.
pub(super) fn make_room<T>(list: &mut Vec<T>, items: usize) -> Result<(), Stop> {
    list.try_reserve_exact(items.saturating_sub(list.len())).map_err(|_| Stop::Memory)
}

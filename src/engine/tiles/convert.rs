//! From a tree to a board, and back.

use super::{Board, TileCoords, TileId};
use crate::base::Stop;
use crate::engine::kernel::{DirtyMask, Plane};
use crate::rule::grid::Grid;
use crate::rule::{CompiledRule, Parity};
use crate::tree::store::{Full, NodeId, Store, Writer};
use crate::tree::{Level, Tree};

/// A larger tree's cells would not have 64-bit coordinates.
const HIGHEST: Level = Level(60);
/// Tiles line up with the squares of any root from this level up.
const LOWEST: Level = Level(Level::BASE.0 + 1);

/// The tiles along a square's side.
fn span(level: Level) -> i64 {
    1 << (level.0 - Level::BASE.0)
}

/// Visits the tiles of a square that are not empty, quadrant by quadrant, until `visit` says no more.
fn visit_tiles(
    store: &Store,
    (square, level): (NodeId, Level),
    (column, row): TileCoords,
    visit: &mut impl FnMut(TileCoords, NodeId) -> Option<()>,
) -> Option<()> {
    if square.is_empty() {
        return Some(());
    }
    if level == Level::BASE {
        return visit((column, row), square);
    }
    let half = span(level.below());
    (0..).zip(store.children(square)).try_for_each(|(quadrant, child)| {
        visit_tiles(store, (child, level.below()), (column + quadrant % 2 * half, row + quadrant / 2 * half), visit)
    })
}

/// About how many tiles a tree takes, unless that is over `limit` or it is too large for a board.
pub(crate) fn count(store: &Store, tree: &Tree, limit: usize) -> Option<usize> {
    let mut tiles = 0;
    let mut tally = |_, _| {
        tiles += 1;
        (tiles <= limit).then_some(())
    };
    visit_tiles(store, (tree.node(), Some(tree.level()).filter(|&level| level <= HIGHEST)?), (0, 0), &mut tally)?;
    Some(tiles)
}

/// Orders places as a tree does: by quadrant, and then within it.
fn tree_order((column, row): TileCoords, (other_column, other_row): TileCoords) -> std::cmp::Ordering {
    let highest_difference = |a: i64, b: i64| (a ^ b).leading_zeros();
    match highest_difference(column, other_column) < highest_difference(row, other_row) {
        true => column.cmp(&other_column),
        false => row.cmp(&other_row),
    }
}

impl Board {
    /// Replaces what is on the board with a tree that is at a generation of the given parity.
    pub fn load(
        &mut self,
        store: &mut Store,
        tree: &Tree,
        (compiled, grid): (&CompiledRule, Option<Grid>),
        parity: Parity,
    ) -> Result<(), Stop> {
        self.clear(compiled, grid, parity);
        let most = store.resources().memory() as usize / super::TILE_BYTES;
        // A root of the base level straddles four tiles.
        self.reserve(store, count(store, tree, most).ok_or(Stop::Memory)?.max(4))?;
        let level = tree.level().max(LOWEST);
        let root = store.retrying(|store| tree.padded(store, level))?;
        let corner = -span(level) / 2;
        visit_tiles(store, (root, level), (corner, corner), &mut |place, square| {
            let tile = self.tile_at(place);
            self.present.planes[tile.index()] = Plane::from_leaves(store.children(square).map(|leaf| store.leaf(leaf)));
            Some(())
        });
        // It is as if the board had been empty, and every cell had just changed. These cells do not
        // follow from that past, so their tiles cannot sleep through the second step either.
        for tile in (1..self.tiles.len() as u32).map(TileId) {
            let (plane, super::Tile { place, edge, .. }) =
                (&self.present.planes[tile.index()], &self.tiles[tile.index()]);
            if let Some((edge, edges)) = edge.as_ref().zip(self.edges.as_mut()) {
                edge.list_changes(*place, &Plane::EMPTY, plane, &mut edges.changed);
            }
            self.wake(tile, DirtyMask::of(plane));
            *self.past.awake[tile.index()].get_mut() = true;
        }
        self.busy = self.len();
        Ok(())
    }

    /// The present generation.
    pub fn to_tree(&self, store: &mut Store) -> Result<Tree, Stop> {
        let (root, level) = store.retrying(|store| {
            let mut squares = Vec::with_capacity(self.len());
            store.in_batches(|writer| self.intern_tiles(writer, &mut squares))?;
            squares.retain(|(_, square)| !square.is_empty());
            // Tiles are loaded in this order, so only those made since are out of place.
            squares.sort_by(|a, b| tree_order(a.0, b.0));
            let farthest = squares.iter().map(|&((column, row), _)| column.max(!column) | row.max(!row)).max();
            let level = Level(LOWEST.0 + i64::BITS - farthest.unwrap_or(0).leading_zeros());
            let corner = -span(level) / 2;
            Ok((assemble(store, &mut &squares[..], level, (corner, corner))?, level))
        })?;
        Tree::trimming(store, root, level)
    }

    /// Lists each tile's place and square, from the first that is not listed yet.
    fn intern_tiles(&self, writer: &mut Writer<'_>, squares: &mut Vec<(TileCoords, NodeId)>) -> Result<(), Full> {
        const BATCH: usize = 16;
        let first = 1 + squares.len();
        let (mut leaves, mut children, mut nodes) = (Vec::new(), [NodeId::EMPTY; 4 * BATCH], [NodeId::EMPTY; BATCH]);
        for (tiles, planes) in self.tiles[first..].chunks(BATCH).zip(self.present.planes[first..].chunks(BATCH)) {
            leaves.clear();
            leaves.extend(tiles.iter().zip(planes).map(|(tile, plane)| match &tile.edge {
                Some(edge) => plane.combine(&edge.inside, |cells, inside| cells & inside).leaves(),
                None => plane.leaves(),
            }));
            writer.intern_leaves(leaves.as_flattened(), &mut children)?;
            writer.join_all(&children.as_chunks().0[..tiles.len()], &mut nodes)?;
            squares.extend(tiles.iter().map(|tile| tile.place).zip(nodes));
        }
        Ok(())
    }
}

/// Takes the squares of the base level within a larger one from the front of a list in the tree's order.
fn assemble(
    store: &mut Store,
    squares: &mut &[(TileCoords, NodeId)],
    level: Level,
    (left, top): TileCoords,
) -> Result<NodeId, Stop> {
    let is_within = |first: i64, place: i64| (first..first + span(level)).contains(&place);
    match *squares {
        [((column, row), _), ..] if !is_within(left, *column) || !is_within(top, *row) => Ok(NodeId::EMPTY),
        [] => Ok(NodeId::EMPTY),
        [(_, square), rest @ ..] if level == Level::BASE => {
            *squares = rest;
            Ok(*square)
        }
        _ => {
            let (half, mut children) = (span(level.below()), [NodeId::EMPTY; 4]);
            for (quadrant, child) in (0..).zip(&mut children) {
                *child =
                    assemble(store, squares, level.below(), (left + quadrant % 2 * half, top + quadrant / 2 * half))?;
            }
            store.join(children)
        }
    }
}

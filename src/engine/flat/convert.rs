//! From a tree to a board, and back.

use super::tile_map::TileCoords;
use crate::base::Stop;
use crate::tree::store::{Full, Leaf, NodeId, Store, Writer};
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
pub(in crate::engine) fn count(store: &Store, tree: &Tree, limit: usize) -> Option<usize> {
    let mut tiles = 0;
    let mut tally = |_, _| {
        tiles += 1;
        (tiles <= limit).then_some(())
    };
    visit_tiles(store, (tree.node(), Some(tree.level()).filter(|&level| level <= HIGHEST)?), (0, 0), &mut tally)?;
    // A root of the base level straddles four tiles.
    Some(tiles.max(4))
}

/// Orders places as a tree does: by quadrant, and then within it.
fn tree_order((column, row): TileCoords, (other_column, other_row): TileCoords) -> std::cmp::Ordering {
    let highest_difference = |a: i64, b: i64| (a ^ b).leading_zeros();
    match highest_difference(column, other_column) < highest_difference(row, other_row) {
        true => column.cmp(&other_column),
        false => row.cmp(&other_row),
    }
}

/// Visits each tile of a tree that is not empty, with the four leaves of each of some planes.
pub(super) fn for_each_tile(
    store: &mut Store,
    tree: &Tree,
    planes: usize,
    mut visit: impl FnMut(TileCoords, usize, [&Leaf; 4]),
) -> Result<(), Stop> {
    let level = tree.level().max(LOWEST);
    let (root, corner) = (store.retrying(|store| tree.padded(store, level))?, -span(level) / 2);
    visit_tiles(store, (root, level), (corner, corner), &mut |place, square| {
        let stacks = store.children(square).map(|stack| store.planes(stack));
        (0..planes).for_each(|k| visit(place, k, stacks.each_ref().map(|stack| store.leaf(stack[k]))));
        Some(())
    });
    Ok(())
}

/// The tree of a board. `leaves_of` gives one plane of a tile, by its number among the `places`.
pub(super) fn to_tree(
    store: &mut Store,
    places: &[TileCoords],
    planes: usize,
    leaves_of: impl Fn(usize, usize) -> [Leaf; 4],
) -> Result<Tree, Stop> {
    let (root, level) = store.retrying(|store| {
        let mut squares = Vec::with_capacity(places.len());
        store.in_batches(|writer| intern_tiles(writer, places.len(), planes, &leaves_of, &mut squares))?;
        let mut squares = Vec::from_iter(places.iter().copied().zip(squares).filter(|(_, square)| !square.is_empty()));
        // Tiles are loaded in this order, so only those made since are out of place.
        squares.sort_by(|a, b| tree_order(a.0, b.0));
        let farthest = squares.iter().map(|&((column, row), _)| column.max(!column) | row.max(!row)).max();
        let level = Level(LOWEST.0 + i64::BITS - farthest.unwrap_or(0).leading_zeros());
        let corner = -span(level) / 2;
        Ok((assemble(store, &mut &squares[..], level, (corner, corner))?, level))
    })?;
    Tree::trimming(store, root, level)
}

/// Lists each tile's square, from the first that is not listed yet.
fn intern_tiles(
    writer: &mut Writer<'_>,
    tiles: usize,
    planes: usize,
    leaves_of: &impl Fn(usize, usize) -> [Leaf; 4],
    squares: &mut Vec<NodeId>,
) -> Result<(), Full> {
    const BATCH: usize = 16;
    let (mut leaves, mut interned, mut quads) = (Vec::new(), Vec::new(), Vec::new());
    let (mut children, mut nodes) = ([NodeId::EMPTY; 4 * BATCH], [NodeId::EMPTY; BATCH]);
    while squares.len() < tiles {
        let count = (tiles - squares.len()).min(BATCH);
        leaves.resize(4 * planes * count, Leaf::EMPTY);
        interned.resize(leaves.len(), NodeId::EMPTY);
        for (tile, leaves) in (squares.len()..).zip(leaves.chunks_mut(4 * planes)) {
            for k in 0..planes {
                leaves[k..].iter_mut().step_by(planes).zip(leaves_of(tile, k)).for_each(|(slot, leaf)| *slot = leaf);
            }
        }
        writer.intern_leaves(&leaves, &mut interned)?;
        let stacks = if planes == 1 {
            &interned[..]
        } else {
            writer.stack_all(&interned, planes, &mut quads, &mut children[..4 * count])?;
            &children[..4 * count]
        };
        writer.join_all(stacks.as_chunks().0, &mut nodes)?;
        squares.extend(&nodes[..count]);
    }
    Ok(())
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

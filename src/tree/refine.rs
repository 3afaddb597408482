//! A tree with [blocks](Block) for leaves, which is what a rule file's jump runs on, and the way back.

use rustc_hash::FxHashMap;

use super::store::quadrant::{column, row};
use super::store::{Block, Leaf, MAX_PLANES, NodeId, Store};
use super::{Level, Replacement, build, rebuilt};
use crate::base::Stop;

/// The lowest bit of each byte.
const LOWEST: u64 = u64::from_le_bytes([1; 8]);

/// Eight bits, each as a byte.
fn spread(bits: u8) -> u64 {
    /// Byte k has bit k.
    const DIAGONAL: u64 = 0x8040_2010_0804_0201;
    (((u64::from(bits) * LOWEST) & DIAGONAL) + 0x7f * LOWEST) >> 7 & LOWEST
}

/// The lowest bits of eight bytes.
fn gather(bytes: u64) -> u8 {
    /// Multiplying by this brings them all into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    ((bytes & LOWEST).wrapping_mul(GATHER) >> 56) as u8
}

/// One bit of each of 32 states, as a row of a leaf.
#[inline]
pub(crate) fn plane_of_bytes(states: &[u8], bit: usize) -> u32 {
    let eights = states.as_chunks().0.iter().map(|&eight| gather(u64::from_le_bytes(eight) >> bit));
    eights.rfold(0, |row, cells| row << 8 | u32::from(cells))
}

/// The inverse: adds one bit to each state whose cell a row has.
#[inline]
pub(crate) fn add_plane_to_bytes(row: u32, bit: usize, states: &mut [u8]) {
    for (eight, cells) in states.as_chunks_mut().0.iter_mut().zip(row.to_le_bytes()) {
        *eight = (u64::from_le_bytes(*eight) | spread(cells) << bit).to_le_bytes();
    }
}

/// Where a block starts in its leaf, given its quadrant and its place in that.
fn corner(quadrant: usize, part: usize) -> (usize, usize) {
    let along = |half: fn(usize) -> usize| Block::SIDE * (2 * half(quadrant) + half(part));
    (along(column), along(row))
}

/// The block of some planes that starts at a cell.
fn block_at(planes: &[Leaf], (left, top): (usize, usize)) -> Block {
    let states =
        |y: usize| planes.iter().zip(0..).map(move |(plane, k)| spread((plane.row(top + y) >> left) as u8) << k);
    Block(std::array::from_fn(|y| states(y).sum()))
}

fn refine_leaf(store: &mut Store, node: NodeId) -> Result<NodeId, Stop> {
    let stack = store.planes(node);
    let height = stack.iter().rposition(|plane| !plane.is_empty()).map_or(0, |top| top + 1);
    let planes = stack.map(|plane| *store.leaf(plane));
    build(store, Level::LEAF, |store, quadrant| {
        build(store, Level::LEAF.below(), |store, part| {
            store.intern_leaf(&block_at(&planes[..height], corner(quadrant, part)).to_leaf())
        })
    })
}

fn coarsen_leaf(store: &mut Store, node: NodeId) -> Result<NodeId, Stop> {
    let mut planes = [Leaf::EMPTY; MAX_PLANES];
    for (quadrant, blocks) in store.children(node).into_iter().enumerate() {
        for (part, block) in store.children(blocks).into_iter().enumerate().filter(|(_, block)| !block.is_empty()) {
            let ((left, top), Block(rows)) = (corner(quadrant, part), Block::of(store.leaf(block)));
            let bits = rows.iter().fold(0, |bits, row| bits | row);
            for (plane, k) in planes.iter_mut().zip(0..).filter(|(_, k)| bits >> k & LOWEST != 0) {
                rows.iter().zip(top..).for_each(|(row, y)| *plane.row_mut(y) |= u32::from(gather(row >> k)) << left);
            }
        }
    }
    store.intern_planes(&planes)
}

/// A square with each of its nodes at the level of the leaves replaced.
pub(super) fn with_leaves(
    store: &mut Store,
    square: NodeId,
    level: Level,
    replace: &impl Fn(&mut Store, NodeId) -> Result<NodeId, Stop>,
) -> Result<NodeId, Stop> {
    rebuilt(store, &mut FxHashMap::default(), square, level, &|store, node, level| match level {
        Level::LEAF => replace(store, node).map(Replacement::Node),
        _ => Ok(Replacement::Children(store.children(node))),
    })
}

/// The same cells, with blocks at [their level](Level::BLOCK).
pub(crate) fn refined(store: &mut Store, square: NodeId, level: Level) -> Result<NodeId, Stop> {
    with_leaves(store, square, level, &refine_leaf)
}

/// The inverse of [`refined`].
pub(crate) fn coarsened(store: &mut Store, square: NodeId, level: Level) -> Result<NodeId, Stop> {
    with_leaves(store, square, level, &coarsen_leaf)
}

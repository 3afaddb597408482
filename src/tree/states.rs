//! The states of a tree's cells. Its leaves are [stacks of planes](super::store::Stack), and most operations
//! either treat each plane alike, or look only at which cells are [occupied](Store::occupied).

use rustc_hash::FxHashMap;

use super::refine::with_leaves;
use super::store::{Leaf, NodeId, Stack, Store};
use super::{Level, Tree, build};
use crate::base::Stop;

/// Does the same to each plane of some leaves. It must take empty planes to an empty one.
#[inline]
pub(super) fn map_planes<const N: usize>(
    store: &mut Store,
    nodes: [NodeId; N],
    map: impl Fn([&Leaf; N]) -> Leaf,
) -> Result<NodeId, Stop> {
    if !nodes.iter().any(|node| node.is_branch()) {
        return store.intern_leaf(&map(nodes.map(|node| store.leaf(node))));
    }
    let (stacks, mut planes) = (nodes.map(|node| store.planes(node)), Stack::default());
    for (k, plane) in planes.iter_mut().enumerate().filter(|&(k, _)| stacks.iter().any(|stack| !stack[k].is_empty())) {
        *plane = store.intern_leaf(&map(stacks.each_ref().map(|stack| store.leaf(stack[k]))))?;
    }
    store.stack(planes)
}

/// The cells of a leaf that are in a mask, with their states.
#[inline]
pub(super) fn masked(store: &mut Store, node: NodeId, mask: &Leaf) -> Result<NodeId, Stop> {
    map_planes(store, [node], |[plane]| plane.combine(mask, |cells, mask| cells & mask))
}

/// A leaf with some cells all in one state.
pub(super) fn in_state(store: &mut Store, cells: &Leaf, state: u8) -> Result<NodeId, Stop> {
    let plane = store.intern_leaf(cells)?;
    store.stack(std::array::from_fn(|k| if state >> k & 1 != 0 { plane } else { NodeId::EMPTY }))
}

/// The cells of two leaves whose states differ.
pub(super) fn differing(store: &Store, a: NodeId, b: NodeId) -> Leaf {
    let changes = |(a, b)| store.leaf(a).combine(store.leaf(b), |a, b| a ^ b);
    let planes = store.planes(a).into_iter().zip(store.planes(b)).filter(|(a, b)| a != b);
    planes.map(changes).fold(Leaf::EMPTY, |all, more| all.combine(&more, |a, b| a | b))
}

/// The states of a leaf's cells, by column and row.
pub(crate) fn states_of(store: &Store, node: NodeId) -> impl Fn(usize, usize) -> u8 {
    let stack = store.planes(node);
    let height = stack.iter().rposition(|plane| !plane.is_empty()).map_or(0, |top| top + 1);
    let planes = stack.map(|plane| store.leaf(plane));
    move |x, y| planes[..height].iter().rev().fold(0, |state, plane| state << 1 | (plane.row(y) >> x & 1) as u8)
}

/// Each state that a leaf has, but for 0, with its cells.
pub(crate) fn by_state(store: &Store, node: NodeId) -> Vec<(u8, Leaf)> {
    let mut parts = vec![(0, store.occupied(node))];
    for (plane, k) in store.planes(node).into_iter().zip(0..).filter(|(plane, _)| !plane.is_empty()) {
        let (plane, whole) = (store.leaf(plane), std::mem::take(&mut parts));
        let sides = |(state, cells): &(u8, Leaf)| {
            [(*state, cells.combine(plane, |a, b| a & !b)), (state | 1 << k, cells.combine(plane, |a, b| a & b))]
        };
        parts.extend(whole.iter().flat_map(sides).filter(|(_, cells)| *cells != Leaf::EMPTY));
    }
    parts.retain(|&(state, _)| state != 0);
    parts
}

/// The square whose planes are some two-state squares of one level.
pub(crate) fn zipped(store: &mut Store, planes: Stack, level: Level) -> Result<NodeId, Stop> {
    fn zip(
        store: &mut Store,
        memo: &mut FxHashMap<Stack, NodeId>,
        planes: Stack,
        level: Level,
    ) -> Result<NodeId, Stop> {
        if level == Level::LEAF || planes[1..].iter().all(|plane| plane.is_empty()) {
            return store.stack(planes);
        }
        if let Some(&known) = memo.get(&planes) {
            return Ok(known);
        }
        let children = planes.map(|plane| store.children(plane));
        let zipped = build(store, level, |store, at| zip(store, memo, children.map(|quad| quad[at]), level.below()))?;
        memo.insert(planes, zipped);
        Ok(zipped)
    }
    zip(store, &mut FxHashMap::default(), planes, level)
}

impl Tree {
    fn with_leaves(
        &self,
        store: &mut Store,
        replace: impl Fn(&mut Store, NodeId) -> Result<NodeId, Stop>,
    ) -> Result<Self, Stop> {
        let node = store.retrying(|store| with_leaves(store, self.node(), self.level, &replace))?;
        Self::trimming(store, node, self.level)
    }

    /// The cells whose states are odd, in state 1.
    pub fn odd_cells(&self, store: &mut Store) -> Result<Self, Stop> {
        self.with_leaves(store, |store, node| Ok(store.planes(node)[0]))
    }

    /// Of a tree of two states, the cells whose x and y add up to an odd number, or those to an even one.
    pub fn checkered(&self, store: &mut Store, is_odd: bool) -> Result<Self, Stop> {
        let squares = Leaf::from_rows(|y| 0x5555_5555 << ((y + super::ROW_OFFSET as usize + usize::from(is_odd)) % 2));
        self.with_leaves(store, |store, node| store.intern_leaf(&store.leaf(node).combine(&squares, |a, b| a & b)))
    }

    /// All its cells, in one state.
    pub fn all_in(&self, store: &mut Store, state: u8) -> Result<Self, Stop> {
        self.with_leaves(store, |store, node| in_state(store, &store.occupied(node), state))
    }

    /// The cells that are in one state, as a tree of two states.
    pub fn cells_in(&self, store: &mut Store, state: u8) -> Result<Self, Stop> {
        self.with_leaves(store, |store, node| {
            let cells = by_state(store, node).into_iter().find(|&(found, _)| found == state);
            store.intern_leaf(&cells.map_or(Leaf::EMPTY, |(_, cells)| cells))
        })
    }
}

//! Patterns as quadtrees in a store: building, combining, matching and measuring them.
//!
//! A root is centred on the origin, and is the smallest such square that holds the pattern, so equal
//! patterns have equal roots.

mod builder;
mod convolve;
mod density;
mod exact_hash;
mod fingerprint;
pub(crate) mod first_cells;
mod flood_fill;
mod matching;
mod measure;
pub(crate) mod raster;
mod refine;
mod runs;
mod set_operations;
mod spread;
mod states;
pub(crate) mod store;
mod transform;
pub(crate) mod weights;

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use crate::base::{MAX_LOG2, Offset, Rect, Stop};
use crate::rule::CompiledRule;
use crate::rule::grid::Grid;
pub(crate) use builder::Canvas;
pub(crate) use fingerprint::{Fingerprint, Fingerprints};
pub(crate) use first_cells::first_cells;
pub(crate) use refine::{add_plane_to_bytes, coarsened, plane_of_bytes, refined};
pub(crate) use set_operations::SetOperation;
use states::by_state;
pub(crate) use states::{states_of, zipped};
use store::quadrant::{ALL, NE, NW, SE, SW, at, column, row};
use store::{Leaf, NodeId, Quad, Root, Store};

/// The row at which a root's southern half begins. It is not 0 because macrocell files split there,
/// and so they load and save with no shift.
pub(crate) const ROW_OFFSET: i64 = 1;

const EMPTY: NodeId = NodeId::EMPTY;

/// A square of this level has a side of 2 to this power.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Level(pub u32);

impl Level {
    /// That of the leaves of a [`refined`] tree.
    pub const BLOCK: Self = Self(3);
    pub const LEAF: Self = Self(5);
    /// Four leaves: the base case of the recursion, and the smallest root.
    pub const BASE: Self = Self(6);
    /// Room for the farthest position, and the longest run from it.
    pub const MAX: Self = Self(MAX_LOG2 as u32 + 16);

    pub fn below(self) -> Self {
        Self(self.0 - 1)
    }

    pub fn above(self) -> Self {
        Self(self.0 + 1)
    }

    /// The levels above the leaves.
    pub fn height(self) -> usize {
        (self.0 - Self::LEAF.0) as usize
    }

    pub fn side(self) -> BigInt {
        BigInt::from(1) << self.0
    }

    /// The cells of a root of this level.
    pub fn square(self) -> Rect {
        let half = self.below().side();
        Rect::from_edges(-&half, ROW_OFFSET - &half, half.clone(), ROW_OFFSET + half)
    }
}

/// Runs one level of a recursion, on a new stack if need be: trees can be thousands of levels deep.
#[inline(always)]
pub(crate) fn with_stack<T>(level: Level, recurse: impl FnOnce() -> T) -> T {
    #[cold]
    #[inline(never)]
    fn checked<T>(recurse: impl FnOnce() -> T) -> T {
        stacker::maybe_grow(256 << 10, 2 << 20, recurse)
    }
    if level.0.is_multiple_of(32) { checked(recurse) } else { recurse() }
}

/// The middle four of a node's sixteen grandchildren.
#[inline(always)]
pub(crate) fn centre([nw, ne, sw, se]: [Quad; 4]) -> Quad {
    [nw[SE], ne[SW], sw[NE], se[NW]]
}

/// The four of sixteen grandchildren whose north-western one is in this column and row, each from 0 to 2.
fn four_among(grandchildren: [Quad; 4], left: usize, top: usize) -> Quad {
    ALL.map(|quadrant| {
        let (x, y) = (left + column(quadrant), top + row(quadrant));
        grandchildren[at(x / 2, y / 2)][at(x % 2, y % 2)]
    })
}

/// The corners and nodes of a branch's children that have cells, given its own corner and their side.
pub(crate) fn quarters(
    store: &Store,
    corner: &Offset,
    node: NodeId,
    side: &BigInt,
) -> impl Iterator<Item = (Offset, NodeId)> {
    let occupied = store.children(node).into_iter().enumerate().filter(|(_, child)| !child.is_empty());
    occupied.map(move |(at, child)| (Offset::new(&corner.x + side * column(at), &corner.y + side * row(at)), child))
}

/// A set of cells, each with its [state](states). It means something only with the store that made it, where it outlives collections.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    root: Root,
    level: Level,
}

/// A tree at a generation.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub tree: Tree,
    pub generation: BigUint,
}

impl State {
    pub fn has_the_future_of(&self, other: &Self, rule: &CompiledRule) -> bool {
        self.tree == other.tree && rule.parity(&self.generation) == rule.parity(&other.generation)
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.node() == other.node()
    }
}

impl Tree {
    pub fn empty(store: &mut Store) -> Self {
        Self { root: store.root(EMPTY), level: Level::BASE }
    }

    /// The tree of a node centred on the origin, less its empty border.
    pub fn trimming(store: &mut Store, node: NodeId, level: Level) -> Result<Self, Stop> {
        if node.is_empty() {
            return Ok(Self::empty(store));
        }
        let untrimmed = store.root(node);
        store.retrying(|store| {
            let (mut children, mut level) = (store.children(untrimmed.node()), level);
            while level > Level::BASE {
                let grandchildren = children.map(|child| store.children(child));
                let occupied = |nodes: &[NodeId]| nodes.iter().filter(|node| !node.is_empty()).count();
                if occupied(grandchildren.as_flattened()) > occupied(&centre(grandchildren)) {
                    break;
                }
                (children, level) = (centre(grandchildren), level.below());
            }
            let node = store.join(children)?;
            Ok(Self { root: store.root(node), level })
        })
    }

    /// The root, until the next collection.
    pub fn node(&self) -> NodeId {
        self.root.node()
    }

    pub fn level(&self) -> Level {
        self.level
    }

    pub fn is_empty(&self) -> bool {
        self.node().is_empty()
    }

    /// A grid's cells, and on an unbounded axis all that this tree and a margin can reach.
    pub fn extent(&self, grid: &Grid, margin: &BigInt) -> Rect {
        let far = self.level.side() + margin;
        let ends = |span: Option<std::ops::Range<i64>>| {
            span.map_or((-&far, far.clone()), |span| (span.start.into(), span.end.into()))
        };
        let ((left, right), (top, bottom)) = (ends(grid.columns()), ends(grid.rows()));
        Rect { left, top, right, bottom }
    }

    /// The cells that are on a grid, or all if there is none.
    pub fn within(self, store: &mut Store, grid: Option<Grid>) -> Result<Self, Stop> {
        match grid {
            Some(grid) => self.cropped(store, &self.extent(&grid, &0.into())),
            None => Ok(self),
        }
    }

    /// The root with an empty border, up to a level at least its own.
    pub fn padded(&self, store: &mut Store, level: Level) -> Result<NodeId, Stop> {
        let [mut nw, mut ne, mut sw, mut se] = store.children(self.node());
        for _ in self.level.0..level.0 {
            nw = store.join([EMPTY, EMPTY, EMPTY, nw])?;
            ne = store.join([EMPTY, EMPTY, ne, EMPTY])?;
            sw = store.join([EMPTY, sw, EMPTY, EMPTY])?;
            se = store.join([se, EMPTY, EMPTY, EMPTY])?;
        }
        store.join([nw, ne, sw, se])
    }

    /// Whether a tree in another store has the same cells.
    pub fn equals(&self, store: &Store, other: &Self, other_store: &Store) -> bool {
        let (mut pairs, mut matched) = (vec![(self.node(), other.node())], FxHashMap::from_iter([(EMPTY, EMPTY)]));
        while let Some((ours, theirs)) = pairs.pop() {
            let same = match matched.insert(ours, theirs) {
                Some(earlier) => earlier == theirs,
                None if ours.is_tag() || theirs.is_tag() => ours == theirs,
                None if theirs.is_empty() || ours.is_leaf() != theirs.is_leaf() => false,
                None if ours.is_leaf() => store.leaf(ours) == other_store.leaf(theirs),
                None => {
                    pairs.extend(store.children(ours).into_iter().zip(other_store.children(theirs)));
                    true
                }
            };
            if !same {
                return false;
            }
        }
        true
    }

    /// The same cells in another store.
    pub fn copied(&self, from: &Store, to: &mut Store) -> Result<Self, Stop> {
        self.copied_after(&mut FxHashMap::default(), from, to)
    }

    /// The same, given the copies that earlier calls made. They are stale once either store has collected.
    pub fn copied_after(
        &self,
        copies: &mut FxHashMap<NodeId, NodeId>,
        from: &Store,
        to: &mut Store,
    ) -> Result<Self, Stop> {
        let node = rebuilt(to, copies, self.node(), self.level, &|to, node, _| {
            Ok(match node {
                _ if node.is_tag() => Replacement::Node(node),
                _ if node.is_leaf() => Replacement::Node(to.intern_leaf(from.leaf(node))?),
                _ => Replacement::Children(from.children(node)),
            })
        })?;
        Ok(Self { root: to.root(node), level: self.level })
    }
}

/// The squares in which every cell is alive, by their heights, up to a level.
fn full_squares(store: &mut Store, level: Level) -> Result<Vec<NodeId>, Stop> {
    let mut squares = vec![store.intern_leaf(&Leaf::from_rows(|_| u32::MAX))?];
    for below in 0..level.height() {
        squares.push(store.join([squares[below]; 4])?);
    }
    Ok(squares)
}

/// Joins the four children that `child` makes, in the order NW, NE, SW, SE.
fn build(
    store: &mut Store,
    level: Level,
    mut child: impl FnMut(&mut Store, usize) -> Result<NodeId, Stop>,
) -> Result<NodeId, Stop> {
    with_stack(level, || {
        let children = [child(store, NW)?, child(store, NE)?, child(store, SW)?, child(store, SE)?];
        store.join(children)
    })
}

/// What takes the place of a node in a square that is [`rebuilt`].
enum Replacement {
    Node(NodeId),
    /// The branch of these, once they have been rebuilt too.
    Children(Quad),
}

/// A square with each of its distinct nodes replaced once, from the top down. Empty ones stay empty.
fn rebuilt(
    store: &mut Store,
    memo: &mut FxHashMap<NodeId, NodeId>,
    node: NodeId,
    level: Level,
    replace: &impl Fn(&mut Store, NodeId, Level) -> Result<Replacement, Stop>,
) -> Result<NodeId, Stop> {
    if node.is_empty() {
        return Ok(EMPTY);
    }
    if let Some(&known) = memo.get(&node) {
        return Ok(known);
    }
    let new = match replace(store, node, level)? {
        Replacement::Node(new) => new,
        Replacement::Children(children) => {
            build(store, level, |store, at| rebuilt(store, memo, children[at], level.below(), replace))?
        }
    };
    memo.insert(node, new);
    Ok(new)
}

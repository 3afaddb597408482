//! Union, intersection and the differences of two trees.

use rustc_hash::FxHashMap;

use super::states::{differing, map_planes, masked};
use super::store::quadrant::{ALL, column, row};
use super::store::{NodeId, Store};
use super::{EMPTY, Level, Tree, build};
use crate::base::{Offset, Rect, Stop};

/// Which of the occupied cells of two trees to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOperation {
    /// A cell of both has its state in the second.
    Union,
    /// With their states in the first.
    Intersection,
    Difference,
    SymmetricDifference,
    /// The cells of the first that have another state in the second.
    Mismatch,
    /// Each bit of the states alone, so that adding a tree twice changes nothing, whatever came between.
    Xor,
}

impl SetOperation {
    fn of_rows(self, a: u32, b: u32) -> u32 {
        match self {
            Self::Union => a | b,
            Self::Intersection => a & b,
            Self::Difference | Self::Mismatch => a & !b,
            Self::SymmetricDifference | Self::Xor => a ^ b,
        }
    }

    fn of_leaves(self, store: &mut Store, a: NodeId, b: NodeId) -> Result<NodeId, Stop> {
        if !a.is_branch() && !b.is_branch() {
            return store.intern_leaf(&store.leaf(a).combine(store.leaf(b), |a, b| self.of_rows(a, b)));
        }
        let (in_a, in_b) = (store.occupied(a), store.occupied(b));
        let kept = in_a.combine(&in_b, |a, b| self.of_rows(a, b));
        match self {
            Self::Mismatch => masked(store, a, &differing(store, a, b)),
            Self::Xor => map_planes(store, [a, b], |[a, b]| a.combine(b, |a, b| a ^ b)),
            Self::Intersection | Self::Difference => masked(store, a, &kept),
            Self::Union | Self::SymmetricDifference => map_planes(store, [a, b], |[a, b]| {
                let uncovered = a.combine(&in_b, |a, b| a & !b);
                uncovered.combine(b, |a, b| a | b).combine(&kept, |cells, kept| cells & kept)
            }),
        }
    }

    /// The answer for two squares that are equal, or of which one is empty.
    fn shortcut(self, a: NodeId, b: NodeId) -> Option<NodeId> {
        let kept_if = |in_a, in_b, square| if self.of_rows(in_a, in_b) == 1 { square } else { EMPTY };
        if b.is_empty() {
            Some(kept_if(1, 0, a))
        } else if a.is_empty() {
            Some(kept_if(0, 1, b))
        } else {
            (a == b).then(|| kept_if(1, 1, a))
        }
    }
}

/// One operation on any number of pairs of squares. It must not outlive a collection.
pub(super) struct Merge {
    operation: SetOperation,
    memo: FxHashMap<(NodeId, NodeId), NodeId>,
}

impl Merge {
    pub fn new(operation: SetOperation) -> Self {
        Self { operation, memo: FxHashMap::default() }
    }

    /// The pairs that it remembers.
    pub fn len(&self) -> usize {
        self.memo.len()
    }

    pub fn of(&mut self, store: &mut Store, a: NodeId, b: NodeId, level: Level) -> Result<NodeId, Stop> {
        if let Some(plain) = self.operation.shortcut(a, b) {
            return Ok(plain);
        }
        if level == Level::LEAF {
            return self.operation.of_leaves(store, a, b);
        }
        if let Some(&known) = self.memo.get(&(a, b)) {
            return Ok(known);
        }
        let (ours, theirs) = (store.children(a), store.children(b));
        let merged =
            build(store, level, |store, quadrant| self.of(store, ours[quadrant], theirs[quadrant], level.below()))?;
        self.memo.insert((a, b), merged);
        store.fits_memos(self.memo.len())?;
        Ok(merged)
    }
}

impl Tree {
    pub fn combined(&self, store: &mut Store, operation: SetOperation, other: &Self) -> Result<Self, Stop> {
        let level = self.level.max(other.level);
        let node = store.retrying(|store| {
            let (ours, theirs) = (self.padded(store, level)?, other.padded(store, level)?);
            Merge::new(operation).of(store, ours, theirs, level)
        })?;
        Self::trimming(store, node, level)
    }

    /// The same under History. The live cells, which are the odd ones, combine as if there were no dead marks.
    pub fn combined_by_live_cells(
        &self,
        store: &mut Store,
        operation: SetOperation,
        other: &Self,
    ) -> Result<Self, Stop> {
        let live = |store: &mut Store, tree: &Self| {
            let odd = tree.odd_cells(store)?;
            tree.combined(store, SetOperation::Intersection, &odd)
        };
        let all = self.combined(store, operation, other)?;
        let odd = all.odd_cells(store)?;
        let marks = all.difference(store, &odd)?;
        let (ours, theirs) = (live(store, self)?, live(store, other)?);
        let live = ours.combined(store, operation, &theirs)?;
        marks.union(store, &live)
    }

    /// Whether two trees have the same cells in some region. `meets` tells whether a square may have a cell of that. They are taken to
    /// differ there if they do in such a square of the level `finest`, or of a leaf.
    pub fn agrees_with(
        &self,
        store: &mut Store,
        other: &Self,
        finest: Level,
        meets: impl Fn(&Rect) -> bool,
    ) -> Result<bool, Stop> {
        let level = self.level.max(other.level);
        let roots = store.retrying(|store| Ok::<_, Stop>([self.padded(store, level)?, other.padded(store, level)?]))?;
        let mut squares = vec![(level.square().corner(), level, roots)];
        while let Some((corner, level, [ours, theirs])) = squares.pop() {
            store.check()?;
            let side = level.side();
            if ours == theirs
                || !meets(&Rect::from_edges(corner.x.clone(), corner.y.clone(), &corner.x + &side, &corner.y + &side))
            {
                continue;
            }
            if level <= finest.max(Level::LEAF) {
                return Ok(false);
            }
            let (half, children) = (level.below().side(), [ours, theirs].map(|node| store.children(node)));
            let quarter = |at: usize| Offset::new(&corner.x + &half * column(at), &corner.y + &half * row(at));
            squares.extend(ALL.map(|at| (quarter(at), level.below(), children.map(|children| children[at]))));
        }
        Ok(true)
    }

    pub fn union(&self, store: &mut Store, other: &Self) -> Result<Self, Stop> {
        self.combined(store, SetOperation::Union, other)
    }

    pub fn difference(&self, store: &mut Store, other: &Self) -> Result<Self, Stop> {
        self.combined(store, SetOperation::Difference, other)
    }
}

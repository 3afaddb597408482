//! Union, intersection and the differences of two trees.

use rustc_hash::FxHashMap;

use super::{EMPTY, Level, Tree, build};
use crate::error::Stop;
use crate::store::{NodeId, Store};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOperation {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
}

impl SetOperation {
    fn of_rows(self, a: u32, b: u32) -> u32 {
        match self {
            Self::Union => a | b,
            Self::Intersection => a & b,
            Self::Difference => a & !b,
            Self::SymmetricDifference => a ^ b,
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
            return store.intern_leaf(&store.leaf(a).combine(store.leaf(b), |a, b| self.operation.of_rows(a, b)));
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

    pub fn union(&self, store: &mut Store, other: &Self) -> Result<Self, Stop> {
        self.combined(store, SetOperation::Union, other)
    }

    pub fn difference(&self, store: &mut Store, other: &Self) -> Result<Self, Stop> {
        self.combined(store, SetOperation::Difference, other)
    }
}

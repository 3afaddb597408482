//! Leaves of many states, as stacks of bit planes.
//!
//! Plane k is a [`Leaf`] with bit k of each cell's state. A stack of one plane is that leaf itself, so every
//! two-state tree is also a tree of states 0 and 1. A taller one is a branch, which a tag tells from any square:
//!
//! ```text
//! [plane 0, plane 1, the stack of the planes above, tag]
//! ```

use super::node::{NodeId, Quad, TAG};
use super::writer::{Full, Reader, Writer};
use super::{Leaf, Store};
use crate::base::Stop;

/// Enough for 256 states.
pub(crate) const MAX_PLANES: usize = 8;

/// The planes of a leaf, from the lowest.
pub(crate) type Stack = [NodeId; MAX_PLANES];

const EMPTY: NodeId = NodeId::EMPTY;

#[inline]
fn unstack(mut node: NodeId, children: impl Fn(NodeId) -> Quad) -> Stack {
    let mut planes = Stack::default();
    for [low, high] in planes.as_chunks_mut().0 {
        if !node.is_branch() {
            *low = node;
            break;
        }
        [*low, *high, node, _] = children(node);
    }
    planes
}

/// The branch that puts two planes under a stack, unless the lower is all that there is.
#[inline]
fn tier(low: NodeId, high: NodeId, above: NodeId) -> Option<Quad> {
    ([high, above] != [EMPTY; 2]).then_some([low, high, above, NodeId(TAG)])
}

impl Store {
    /// The planes of a node at the level of the leaves.
    #[inline]
    pub fn planes(&self, node: NodeId) -> Stack {
        unstack(node, |branch| self.children(branch))
    }

    /// The node with these planes.
    pub fn stack(&mut self, planes: Stack) -> Result<NodeId, Stop> {
        let mut pairs = planes.as_chunks().0.iter().rev();
        pairs.try_fold(EMPTY, |above, &[low, high]| tier(low, high, above).map_or(Ok(low), |quad| self.join(quad)))
    }

    /// The same for up to eight planes that need not be in the store.
    pub fn intern_planes(&mut self, leaves: &[Leaf]) -> Result<NodeId, Stop> {
        let mut planes = Stack::default();
        for (plane, leaf) in planes.iter_mut().zip(leaves) {
            *plane = self.intern_leaf(leaf)?;
        }
        self.stack(planes)
    }

    /// The cells of a node at the level of the leaves that are not in state 0.
    #[inline]
    pub fn occupied(&self, node: NodeId) -> Leaf {
        if !node.is_branch() {
            return *self.leaf(node);
        }
        let [low, high, above, _] = self.children(node);
        self.leaf(low).combine(self.leaf(high), |a, b| a | b).combine(&self.occupied(above), |a, b| a | b)
    }
}

impl Reader<'_> {
    #[inline]
    pub fn planes(self, node: NodeId) -> Stack {
        unstack(node, |branch| self.children(branch))
    }
}

impl Writer<'_> {
    /// Sets each of `nodes` to the stack of the next `height` planes.
    pub fn stack_all(
        &mut self,
        planes: &[NodeId],
        height: usize,
        quads: &mut Vec<Quad>,
        nodes: &mut [NodeId],
    ) -> Result<(), Full> {
        nodes.fill(EMPTY);
        for low in (0..height).step_by(2).rev() {
            let tier_of =
                |(planes, &above): (&[NodeId], _)| tier(planes[low], *planes.get(low + 1).unwrap_or(&EMPTY), above);
            quads.clear();
            quads.extend(planes.chunks(height).zip(&*nodes).map(tier_of).map(Option::unwrap_or_default));
            self.join_all(quads, nodes)?;
            for (node, planes) in nodes.iter_mut().zip(planes.chunks(height)).filter(|(node, _)| node.is_empty()) {
                *node = planes[low];
            }
        }
        Ok(())
    }
}

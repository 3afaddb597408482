//! The bottom of the recursion, where a square is four leaves. Only here do the families of rules differ.

use std::ops::Range;

use super::leaves::Leaves;
use super::plan::Span;
use super::task::Halt;
use super::worker::{Buffers, Worker};
use crate::engine::kernel::Plane;
use crate::tree::store::{Block, Leaf, MAX_PLANES, NodeId};

/// The columns and rows of a square that lie between the walls.
pub(super) type Inside = [Range<usize>; 2];

impl Worker<'_> {
    /// Computes and records the RESULT of each node.
    #[inline(never)]
    pub(super) fn run_kernel(&mut self, span: Span, nodes: &[NodeId]) -> Result<(), Halt> {
        self.in_frame(nodes.len(), |worker, Buffers { nine, spare, .. }| {
            let (store, squares) = (worker.store.reader(), &mut nine[..nodes.len()]);
            squares.iter_mut().zip(nodes).for_each(|(square, &node)| *square = worker.square_of(span, node));
            worker.tally.new_leaves += worker.advance_leaves(span, squares, None, spare.nodes)?;
            worker.tally.kernel_runs += nodes.len() as u64;
            nodes.iter().zip(&*spare.nodes).for_each(|(&node, &result)| store.set_result(node, result));
            Ok(())
        })
    }

    /// Finds the centre of each square, `span` later. Returns how many leaves were new.
    #[inline]
    pub(super) fn advance_leaves(
        &mut self,
        span: Span,
        squares: &[NodeId],
        inside: Option<&Inside>,
        centres: &mut [NodeId],
    ) -> Result<u64, Halt> {
        let (store, generations) = (self.store.reader(), self.plan.base_generations(self.base, span));
        let (kernel, parity) = (self.kernel, self.plan.parity);
        let mask = inside.cloned().map(|[columns, rows]| Plane::rectangle(columns, rows));
        match self.kind {
            Leaves::Bits => self.map_leaves(squares, centres, |worker, square| {
                kernel.run(store.leaves(square), generations, parity, mask.as_ref(), &mut worker.scratch)
            }),
            &Leaves::Stacks { height, extra_states } => {
                self.map_stacks(height, squares, centres, |worker, planes, centres| {
                    kernel.run_planes(extra_states, planes, generations, mask.as_ref(), centres, &mut worker.scratch);
                })
            }
            Leaves::Blocks(kernel) => self.map_leaves(squares, centres, |_, square| {
                kernel.run(store.leaves(square).map(Block::of), generations, inside).to_leaf()
            }),
        }
    }

    /// Finds the centre of each square as it is.
    pub(super) fn centre_leaves(&mut self, squares: &[NodeId], centres: &mut [NodeId]) -> Result<(), Halt> {
        let store = self.store.reader();
        if !matches!(self.kind, Leaves::Stacks { .. }) {
            squares.iter().for_each(|&square| store.prefetch_leaves(square));
        }
        match self.kind {
            Leaves::Bits => self.map_leaves(squares, centres, |_, square| Leaf::centre(store.leaves(square))),
            &Leaves::Stacks { height, .. } => self.map_stacks(height, squares, centres, |_, planes, centres| {
                centres.iter_mut().zip(planes).for_each(|(centre, &leaves)| *centre = Leaf::centre(leaves));
            }),
            Leaves::Blocks(_) => self
                .map_leaves(squares, centres, |_, square| Block::centre(store.leaves(square).map(Block::of)).to_leaf()),
        }
        .map(drop)
    }

    #[inline(always)]
    fn make_room_for_leaves(&mut self, count: usize) {
        if self.leaves.len() < count {
            self.leaves.resize(count, Leaf::EMPTY);
        }
    }

    /// Interns a leaf for each square, and returns how many were new.
    #[inline(always)]
    fn map_leaves(
        &mut self,
        squares: &[NodeId],
        nodes: &mut [NodeId],
        leaf_for: impl Fn(&mut Self, NodeId) -> Leaf,
    ) -> Result<u64, Halt> {
        let store = self.store.reader();
        self.make_room_for_leaves(squares.len());
        store.prefetch_leaves(squares[0]);
        for (place, &square) in squares.iter().enumerate() {
            store.prefetch_leaves(*squares.get(place + 1).unwrap_or(&square));
            self.leaves[place] = leaf_for(self, square);
        }
        Ok(self.store.intern_leaves(&self.leaves[..squares.len()], nodes)?)
    }

    /// The same for stacks. `fill` has the four leaves of each plane, and sets one for each.
    #[inline(never)]
    fn map_stacks(
        &mut self,
        height: usize,
        squares: &[NodeId],
        nodes: &mut [NodeId],
        fill: impl Fn(&mut Self, &[[&Leaf; 4]], &mut [Leaf]),
    ) -> Result<u64, Halt> {
        let (store, count) = (self.store.reader(), height * squares.len());
        self.make_room_for_leaves(count);
        let (mut leaves, mut planes) = (std::mem::take(&mut self.leaves), vec![NodeId::EMPTY; count]);
        for (&square, centres) in squares.iter().zip(leaves.chunks_mut(height)) {
            let stacks = store.children(square).map(|stack| store.planes(stack));
            let by_plane: [_; MAX_PLANES] =
                std::array::from_fn(|k| stacks.each_ref().map(|stack| store.leaf(stack[k])));
            fill(self, &by_plane[..height], centres);
        }
        self.leaves = leaves;
        let new = self.store.intern_leaves(&self.leaves[..count], &mut planes)?;
        self.store.stack_all(&planes, height, &mut self.quads, &mut nodes[..squares.len()])?;
        Ok(new)
    }
}

//! The bottom of the recursion, where a square is four leaves. Only here do the families of rules differ.

use std::ops::Range;

use super::leaves::Leaves;
use super::plan::Span;
use super::task::Halt;
use super::worker::{Buffers, Worker};
use crate::engine::kernel::{Plane, Steps};
use crate::tree::store::{Block, Leaf, NodeId};

/// The columns and rows of a square that lie between the walls.
pub(super) type Inside = [Range<usize>; 2];

impl Worker<'_> {
    /// Computes and records the RESULT of each node.
    #[inline(never)]
    pub(super) fn run_kernel(&mut self, span: Span, nodes: &[NodeId]) -> Result<(), Halt> {
        // One patch may take milliseconds, so each is recorded before the jump can be halted.
        if nodes.len() > 1 && matches!(self.kind, Leaves::Patches(_)) {
            return nodes.chunks(1).try_for_each(|node| self.run_kernel(span, node));
        }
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
        let generations = self.plan.base_generations(self.base, span);
        match self.kind {
            Leaves::Bytes(kernel) => self.map_leaves(squares, centres, |_, leaves, centres| {
                for (centre, leaves) in centres.iter_mut().zip(leaves) {
                    *centre = kernel.run(leaves.map(Block::of), generations, inside).to_leaf();
                }
            }),
            Leaves::Planes(_) => self.map_leaves(squares, centres, |worker, leaves, centres| {
                let Worker { kernel, blocks, scratch, tally, plan, .. } = worker;
                let mask = inside.cloned().map(|[columns, rows]| Plane::rectangle(columns, rows));
                let steps = Steps { generations, parity: plan.parity, inside: mask.as_ref() };
                tally.run_whole += blocks.advance_squares(kernel, steps, leaves, centres, scratch) as u64;
            }),
            Leaves::Patches(rule) => squares.iter().zip(centres).try_fold(0, |new, (&square, centre)| {
                let (node, is_new) = self.advance_patch(rule, square, generations, inside)?;
                *centre = node;
                Ok(new + u64::from(is_new))
            }),
        }
    }

    /// Finds the centre of each square as it is.
    pub(super) fn centre_leaves(&mut self, squares: &[NodeId], centres: &mut [NodeId]) -> Result<(), Halt> {
        let centre_of = |worker: &Self, leaves: [&Leaf; 4]| match worker.kind {
            Leaves::Bytes(_) => Block::centre(leaves.map(Block::of)).to_leaf(),
            _ => Leaf::centre(leaves),
        };
        self.map_leaves(squares, centres, |worker, leaves, centres| {
            centres.iter_mut().zip(leaves).for_each(|(centre, &leaves)| *centre = centre_of(worker, leaves));
        })
        .map(drop)
    }

    /// Interns a leaf or a stack for each square, and returns about how many were new. `fill` has the four leaves of
    /// each plane of each square, and sets one for each.
    #[inline(always)]
    fn map_leaves(
        &mut self,
        squares: &[NodeId],
        nodes: &mut [NodeId],
        fill: impl FnOnce(&mut Self, &[[&Leaf; 4]], &mut [Leaf]),
    ) -> Result<u64, Halt> {
        let (store, mut inputs, mut leaves) =
            (self.store.reader(), std::mem::take(&mut self.inputs), std::mem::take(&mut self.leaves));
        let height = self.kind.planes();
        inputs.clear();
        for &square in squares {
            if height == 1 {
                store.prefetch_leaves(square);
                inputs.push(store.leaves(square));
            } else {
                let stacks = store.children(square).map(|stack| store.planes(stack));
                inputs.extend((0..height).map(|k| stacks.each_ref().map(|stack| store.leaf(stack[k]))));
            }
        }
        let count = inputs.len();
        if leaves.len() < count {
            leaves.resize(count, Leaf::EMPTY);
        }
        fill(self, &inputs, &mut leaves[..count]);
        (self.inputs, self.leaves) = (inputs, leaves);
        if height == 1 {
            return Ok(self.store.intern_leaves(&self.leaves[..count], nodes)?);
        }
        let mut planes = vec![NodeId::EMPTY; count];
        let new = self.store.intern_leaves(&self.leaves[..count], &mut planes)?;
        self.store.stack_all(&planes, height, &mut self.quads, &mut nodes[..squares.len()])?;
        Ok(new / height as u64)
    }
}

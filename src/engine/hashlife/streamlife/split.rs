//! The foot of the recursion in [layers](crate::engine::hashlife::streamlife): a small pair is run as its union, and split anew.
//!
//! Only the last base case has to split, so the first half-step at each level is a plain one. Most
//! of the work is then at the cost of plain squares, and shares their RESULTs.

use super::halves;
use crate::engine::hashlife::plan::Span;
use crate::engine::hashlife::task::Halt;
use crate::engine::hashlife::worker::{Buffers, Worker};
use crate::tree::Level;
use crate::tree::store::{Leaf, NodeId};

impl Worker<'_> {
    /// Computes and records the RESULT of each node's pair, from the union of its layers.
    pub(super) fn advance_merged(&mut self, level: Level, span: Span, nodes: &[NodeId]) -> Result<(), Halt> {
        if level == Level::BASE {
            return self.run_and_split(span, nodes);
        }
        let n = nodes.len();
        self.in_frame(2 * n, |worker, Buffers { quads, nine, halfway, four, quarters, mut spare }| {
            let (first, second) = worker.plan.halves(level, span);
            let second_stretch = worker.progress.split(first, second);
            let (nine, halfway) = (&mut nine[..9 * n], &mut halfway[..9 * n]);
            let [squares, backward] = halves(&mut spare.nodes[..2 * n]);
            worker.unpack(nodes, [squares, backward]);
            worker.merge(level, squares, backward)?;

            worker.nine_squares(squares, quads, nine)?;
            worker.advance(level.below(), first, nine, halfway, &mut spare)?;
            worker.progress = second_stretch;

            let [four, none] = halves(four);
            worker.four_squares(halfway, quads, four)?;
            none.fill(NodeId::EMPTY);
            worker.advance_pairs(level.below(), second, [four, none], halves(quarters), &mut spare)?;

            let results = &mut spare.nodes[..2 * n];
            worker.store.join_all(quarters.as_chunks().0, results)?;
            worker.record(nodes, halves(results));
            Ok(())
        })
    }

    /// The base case. Each square is four leaves, and has been merged already.
    fn run_and_split(&mut self, span: Span, nodes: &[NodeId]) -> Result<(), Halt> {
        self.in_frame(nodes.len(), |worker, Buffers { spare, .. }| {
            let (store, n, generations) =
                (worker.store.reader(), nodes.len(), worker.plan.base_generations(Level::BASE, span));
            worker.leaves.resize(2 * n, Leaf::EMPTY);
            store.prefetch_leaves(worker.square_of(span, nodes[0]));
            for (place, &node) in nodes.iter().enumerate() {
                store.prefetch_leaves(worker.square_of(span, *nodes.get(place + 1).unwrap_or(&node)));
                let leaves = store.leaves(worker.square_of(span, node));
                [worker.leaves[place], worker.leaves[n + place]] =
                    worker.kernel.run_and_split(leaves, generations, &mut worker.scratch);
            }
            worker.tally.kernel_runs += n as u64;
            let results = &mut spare.nodes[..2 * n];
            worker.tally.new_leaves += worker.store.intern_leaves(&worker.leaves, results)?;
            worker.record(nodes, halves(results));
            Ok(())
        })
    }

    /// Adds to each square the cells of the corresponding one of `others`.
    fn merge(&mut self, level: Level, squares: &mut [NodeId], others: &[NodeId]) -> Result<(), Halt> {
        if others.iter().all(|other| other.is_empty()) {
            return Ok(());
        }
        self.in_frame(squares.len(), |worker, Buffers { four, quarters, spare, .. }| {
            let (store, mut count) = (worker.store.reader(), 0);
            for (place, (square, &other)) in (0..).zip(squares.iter_mut().zip(others)) {
                spare.places[count] = place;
                count += usize::from(!square.is_empty() && !other.is_empty());
                *square = if square.is_empty() { other } else { *square };
            }
            let overlaps = spare.places[..count].iter().map(|&place| [squares[place as usize], others[place as usize]]);
            if level == Level::LEAF {
                worker.leaves.clear();
                worker.leaves.extend(overlaps.map(|[a, b]| store.leaf(a).combine(store.leaf(b), |a, b| a | b)));
                worker.store.intern_leaves(&worker.leaves, spare.nodes)?;
            } else {
                let (ours, theirs) = (&mut four[..4 * count], &mut quarters[..4 * count]);
                for ((pair, ours), theirs) in overlaps.zip(ours.as_chunks_mut().0).zip(theirs.as_chunks_mut().0) {
                    [*ours, *theirs] = pair.map(|layer| store.children(layer));
                }
                worker.merge(level.below(), ours, theirs)?;
                worker.store.join_all(ours.as_chunks().0, spare.nodes)?;
            }
            for (&place, &merged) in spare.places[..count].iter().zip(&*spare.nodes) {
                squares[place as usize] = merged;
            }
            Ok(())
        })
    }
}

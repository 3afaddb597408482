//! The recursion in two layers, for streams of ships that pass each other.
//!
//! Where two long streams go opposite ways, each ship passes every other, and plain HashLife meets a
//! new square each time. Adam P. Goucher's StreamLife keeps the two directions apart. Here a square
//! is a [`Pair`], whose union is its cells: the second layer has the ships that go backward along an
//! axis, and the first has the rest. Pairs go through the nine squares and the four as plain squares
//! do, and a small pair is run as its union and [split](super::streamlife::split) again. That is exact for any split.
//!
//! # The shortcut
//!
//! If the layers [flow](super::streamlife::flow) in opposite directions and their lanes are apart, the answer is
//! the pair of their plain RESULTs. In the terms of that module:
//!
//! 1. Let X flow with v, and be run alone. After 4m generations, each cell p of I₄ₘ has the state that
//!    X had at p - mv. For if that holds for m, the state of p in I₄ₘ₊₄ four generations on depends only
//!    on cells of I₄ₘ. So it is that of p - mv in X after four generations. No velocity passes 2 cells a
//!    period, so p - mv is in I₄, where X flows: the state is that of X at p - (m + 1)v.
//! 2. Likewise, for n from 0 to 3, each cell p of I₄ₘ₊ₙ after 4m + n generations has the state of p - mv
//!    after n, which is in Iₙ and on the same lane. So at every time t, the live cells of Iₜ are all on
//!    X's lanes.
//! 3. Say that at time t the true cells of Iₜ are the union of the two layers, each run alone. A cell of
//!    Iₜ₊₁ has its neighbourhood in Iₜ. The lanes are apart, so by 2 that holds live cells of one layer
//!    at most. The cell gets the state that this layer gives it, and the other gives it none, since no
//!    compiled rule has B0. So the same holds at t + 1.
//!
//! The centre of a square is in Iₜ for as long as any RESULT looks ahead. Nothing here needs the rule
//! to be symmetric, but it must be the same in every generation and every place.

mod flow;
mod split;

use super::plan::Span;
use super::task::{Halt, Task};
use super::worker::{Buffers, Spare, Worker};
use crate::tree::Level;
use crate::tree::store::{Flowing, NodeId, Pair};

/// Pairs this small that cannot take the shortcut are [merged](super::streamlife::split), and run as plain squares.
/// A pair costs about three lookups for one, and in so small a square few ships pass each other.
const MERGED: Level = Level(10);

/// A batch of pairs, as one list for each layer.
type Lists<'a> = [&'a mut [NodeId]; 2];

pub(super) fn halves<T>(list: &mut [T]) -> [&mut [T]; 2] {
    let (forward, backward) = list.split_at_mut(list.len() / 2);
    [forward, backward]
}

impl Worker<'_> {
    /// Advances a root by the whole jump.
    pub(super) fn advance_layered_root(&mut self, level: Level, root: Pair) -> Result<Pair, Halt> {
        self.in_frame(1, |worker, Buffers { four, quarters, mut spare, .. }| {
            four[..2].copy_from_slice(&root);
            worker.advance_pairs(level, Span::Part, halves(&mut four[..2]), halves(&mut quarters[..2]), &mut spare)?;
            Ok([quarters[0], quarters[1]])
        })
    }

    /// Computes and records the RESULT of the pair that each node stands for.
    pub(super) fn compute_pairs(&mut self, level: Level, span: Span, nodes: &[NodeId]) -> Result<(), Halt> {
        if level < MERGED {
            return self.advance_merged(level, span, nodes);
        }
        self.in_frame(nodes.len(), |worker, Buffers { spare, .. }| {
            let sorted = &mut spare.nodes[..nodes.len()];
            let passing = worker.put_passing_first(level, nodes, sorted)?;
            let (passing, mingled) = sorted.split_at(passing);
            if !passing.is_empty() {
                worker.unwatched(|worker| worker.advance_apart(level, span, passing))?;
            }
            worker.tally.mingled += mingled.len() as u64;
            match level {
                _ if mingled.is_empty() => Ok(()),
                MERGED => worker.advance_merged(level, span, mingled),
                _ => worker.advance_together(level, span, mingled),
            }
        })
    }

    /// Copies `nodes` to `sorted`, first those whose layers provably never touch, and counts those.
    fn put_passing_first(&mut self, level: Level, nodes: &[NodeId], sorted: &mut [NodeId]) -> Result<usize, Halt> {
        let (store, pair_table) = (self.store.reader(), self.store.pair_table);
        for layer in nodes.iter().flat_map(|&node| self.pair_of(node)) {
            pair_table.prefetch_flowing(layer);
            store.prefetch(layer);
        }
        let (mut passing, mut mingled) = (0, nodes.len());
        for &node in nodes {
            if self.layers_pass(level, self.pair_of(node))? {
                sorted[passing] = node;
                passing += 1;
            } else {
                mingled -= 1;
                sorted[mingled] = node;
            }
        }
        sorted[mingled..].reverse();
        Ok(passing)
    }

    /// A forward layer alone costs no more than a plain square, so its flow is not worth finding.
    #[inline]
    fn layers_pass(&mut self, level: Level, [forward, backward]: Pair) -> Result<bool, Halt> {
        if backward.is_empty() || self.store.pair_table.flowing(backward) == Flowing::No {
            return Ok(false);
        }
        let Some(forward) = self.flow(level, forward)? else { return Ok(false) };
        Ok(self.flow(level, backward)?.is_some_and(|backward| forward.passes(backward)))
    }

    /// The shortcut: each layer takes a plain step, as if the other were not there.
    fn advance_apart(&mut self, level: Level, span: Span, nodes: &[NodeId]) -> Result<(), Halt> {
        self.in_frame(nodes.len(), |worker, Buffers { four, quarters, mut spare, .. }| {
            let (layers, results) = (&mut four[..2 * nodes.len()], &mut quarters[..2 * nodes.len()]);
            worker.unpack(nodes, halves(layers));
            worker.tally.crossings += layers[..nodes.len()].iter().filter(|forward| !forward.is_empty()).count() as u64;
            worker.advance(level, span, layers, results, &mut spare)?;
            worker.record(nodes, halves(results));
            Ok(())
        })
    }

    /// Gosper's algorithm, with each square made in both layers and advanced as a pair.
    fn advance_together(&mut self, level: Level, span: Span, nodes: &[NodeId]) -> Result<(), Halt> {
        self.in_frame(2 * nodes.len(), |worker, Buffers { quads, nine, halfway, four, quarters, mut spare }| {
            let (first, second) = worker.plan.halves(level, span);
            let second_stretch = worker.progress.split(first, second);

            let layers = &mut spare.nodes[..2 * nodes.len()];
            worker.unpack(nodes, halves(layers));
            for (squares, nine) in halves(layers).into_iter().zip(halves(nine)) {
                worker.nine_squares(squares, quads, nine)?;
            }
            worker.advance_pairs(level.below(), first, halves(nine), halves(halfway), &mut spare)?;
            worker.progress = second_stretch;

            for (halfway, four) in halves(halfway).into_iter().zip(halves(four)) {
                worker.four_squares(halfway, quads, four)?;
            }
            worker.advance_pairs(level.below(), second, halves(four), halves(quarters), &mut spare)?;

            let results = &mut spare.nodes[..2 * nodes.len()];
            worker.store.join_all(quarters.as_chunks().0, results)?;
            worker.record(nodes, halves(results));
            Ok(())
        })
    }

    /// Finds the centre of each pair, `span` later. A forward layer may be left as the pair's node.
    pub(super) fn advance_pairs(
        &mut self,
        level: Level,
        span: Span,
        [squares, backward]: Lists<'_>,
        [results, backward_results]: Lists<'_>,
        spare: &mut Spare<'_>,
    ) -> Result<(), Halt> {
        if span == Span::Zero {
            self.take_centres(level, squares, results)?;
            return self.take_centres(level, backward, backward_results);
        }
        if span == Span::Part || backward.iter().any(|layer| !layer.is_empty()) {
            self.make_pair_nodes(level, span, squares, backward, spare.nodes)?;
        }
        self.tally.lookups += squares.len() as u64;
        let (task, pair_table) = (Task::layered(level, span), self.store.pair_table);
        let misses = self.store.look_up_pairs(squares, [results, backward_results], spare.places, spare.nodes);
        if !misses.claimed.is_empty() {
            self.schedule(task, misses.claimed)?;
        }
        for place in misses.places.iter().map(|&place| place as usize) {
            let answer = || pair_table.pair(squares[place]);
            [results[place], backward_results[place]] = answer().map_or_else(|| self.wait_for(task, answer), Ok)?;
        }
        Ok(())
    }

    /// Replaces each forward layer with the node under which its pair's RESULT is memoized. That is a
    /// request which names both layers and the span, but a full step of one layer alone needs none.
    #[inline]
    fn make_pair_nodes(
        &mut self,
        level: Level,
        span: Span,
        forward: &mut [NodeId],
        backward: &[NodeId],
        requests: &mut [NodeId],
    ) -> Result<(), Halt> {
        let tag = self.plan.tag(level, span);
        self.quads.clear();
        self.quads.extend(forward.iter().zip(backward).map(|(&forward, &backward)| {
            let stands_alone = backward.is_empty() && (span == Span::Full || forward.is_empty());
            if stands_alone { [NodeId::EMPTY; 4] } else { [forward, backward, tag, NodeId::EMPTY] }
        }));
        self.store.join_all(&self.quads, requests)?;
        for (node, &request) in forward.iter_mut().zip(&*requests) {
            *node = if request.is_empty() { *node } else { request };
        }
        Ok(())
    }

    /// The inverse of [`make_pair_nodes`](Self::make_pair_nodes).
    #[inline(always)]
    pub(super) fn pair_of(&self, node: NodeId) -> Pair {
        let [forward, backward, tag, _] = self.store.reader().children(node);
        if tag.is_tag() { [forward, backward] } else { [node, NodeId::EMPTY] }
    }

    #[inline]
    pub(super) fn unpack(&self, nodes: &[NodeId], [forward, backward]: Lists<'_>) {
        for ((&node, forward), backward) in nodes.iter().zip(forward).zip(backward) {
            [*forward, *backward] = self.pair_of(node);
        }
    }

    #[inline]
    pub(super) fn record(&self, nodes: &[NodeId], [forward, backward]: Lists<'_>) {
        for ((&node, &forward), &backward) in nodes.iter().zip(&*forward).zip(&*backward) {
            self.store.pair_table.set_pair(node, [forward, backward]);
        }
    }
}

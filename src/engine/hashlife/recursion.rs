//! Gosper's algorithm, on a batch of nodes of one level at a time.
//!
//! A node's RESULT is its centre, a quarter of its side in generations later. Its sixteen
//! grandchildren form nine overlapping squares. Their RESULTs, half-way in time, form four squares,
//! and the RESULTs of those are the four quarters of the answer.
//!
//! ```text
//!  . . . .
//!  . . . .      nw n ne
//!  . . . .  ->   w c e   ->   NW NE   ->   RESULT
//!  . . . .      sw s se       SW SE
//! ```
//!
//! Taking nodes in batches changes nothing in that. It lets the cache misses of many lookups
//! overlap, and gives threads something to share.

use super::plan::Span;
use super::task::{Halt, Task};
use super::worker::{Buffers, Spare, Worker};
use crate::tree::store::quadrant::{NE, NW, SE, SW};
use crate::tree::store::{NodeId, Quad};
use crate::tree::{self, Level};

/// Where n, w, c, e, s, nw, ne, sw and se start, in quarters of their node's side.
pub(super) const NINE_CORNERS: [(u32, u32); 9] =
    [(1, 0), (0, 1), (1, 1), (2, 1), (1, 2), (0, 0), (2, 0), (0, 2), (2, 2)];

/// The squares n, w, c, e and s. The other four of the nine are the node's own children.
#[inline(always)]
pub(super) fn five_squares_between([nw, ne, sw, se]: [Quad; 4]) -> [Quad; 5] {
    [
        [nw[NE], ne[NW], nw[SE], ne[SW]],
        [nw[SW], nw[SE], sw[NW], sw[NE]],
        [nw[SE], ne[SW], sw[NE], se[NW]],
        [ne[SW], ne[SE], se[NW], se[NE]],
        [sw[NE], se[NW], sw[SE], se[SW]],
    ]
}

#[inline(always)]
fn four_squares_of([nw, ne, sw, se]: Quad, [n, w, c, e, s]: [NodeId; 5]) -> [Quad; 4] {
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}

impl Worker<'_> {
    /// Computes and records the RESULT of each node.
    #[inline]
    pub(super) fn compute(&mut self, level: Level, span: Span, nodes: &[NodeId]) -> Result<(), Halt> {
        if level == self.base {
            return self.run_kernel(span, nodes);
        }
        self.in_frame(nodes.len(), |worker, Buffers { quads, nine, halfway, four, quarters, mut spare }| {
            let (store, (first, second)) = (worker.store.reader(), worker.plan.halves(level, span));
            let second_stretch = worker.progress.split(first, second);
            let squares = &mut spare.nodes[..nodes.len()];
            squares.iter_mut().zip(nodes).for_each(|(square, &node)| *square = worker.square_of(span, node));

            worker.nine_squares(squares, quads, nine)?;
            worker.advance(level.below(), first, nine, halfway, &mut spare)?;
            worker.progress = second_stretch;

            worker.four_squares(halfway, quads, four)?;
            worker.advance(level.below(), second, four, quarters, &mut spare)?;

            worker.store.join_all(quarters.as_chunks().0, spare.nodes)?;
            nodes.iter().zip(&*spare.nodes).for_each(|(&node, &result)| store.set_result(node, result));
            Ok(())
        })
    }

    /// Makes the nine overlapping squares of each square. The batch's fives come before its corners.
    #[inline(always)]
    pub(super) fn nine_squares(
        &mut self,
        squares: &[NodeId],
        quads: &mut [Quad],
        nine: &mut [NodeId],
    ) -> Result<(), Halt> {
        let (store, quads) = (self.store.reader(), &mut quads[..5 * squares.len()]);
        squares.iter().for_each(|&square| store.prefetch_children(square));
        let (between, corners) = nine.split_at_mut(quads.len());
        for ((&square, five), corners) in squares.iter().zip(quads.as_chunks_mut().0).zip(corners.as_chunks_mut().0) {
            *corners = store.children(square);
            *five = five_squares_between(store.grandchildren(square));
        }
        Ok(self.store.join_all(quads, between)?)
    }

    /// Makes the four squares that each nine RESULTs form.
    #[inline(always)]
    pub(super) fn four_squares(
        &mut self,
        halfway: &[NodeId],
        quads: &mut [Quad],
        four: &mut [NodeId],
    ) -> Result<(), Halt> {
        let (quads, (between, corners)) = (&mut quads[..four.len()], halfway.split_at(halfway.len() - four.len()));
        let nines = corners.as_chunks().0.iter().zip(between.as_chunks().0);
        for ((&corners, &between), four) in nines.zip(quads.as_chunks_mut().0) {
            *four = four_squares_of(corners, between);
        }
        Ok(self.store.join_all(quads, four)?)
    }

    /// Finds the centre of each square, `span` later. A square may be left as its request.
    #[inline(always)]
    pub(crate) fn advance(
        &mut self,
        level: Level,
        span: Span,
        squares: &mut [NodeId],
        results: &mut [NodeId],
        spare: &mut Spare<'_>,
    ) -> Result<(), Halt> {
        match span {
            Span::Zero => return self.take_centres(level, squares, results),
            Span::Part => self.make_requests(level, squares)?,
            Span::Full => {}
        }
        self.tally.lookups += squares.len() as u64;
        let (task, store) = (Task::plain(level, span), self.store.reader());
        let misses = self.store.look_up(squares, results, spare.places, spare.nodes);
        if !misses.claimed.is_empty() {
            self.schedule(task, misses.claimed)?;
        }
        for &place in misses.places {
            let answer = || store.result(squares[place as usize]);
            results[place as usize] = answer().map_or_else(|| self.wait_for(task, answer), Ok)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn take_centres(
        &mut self,
        level: Level,
        squares: &[NodeId],
        centres: &mut [NodeId],
    ) -> Result<(), Halt> {
        if level == self.base.min(Level::BASE) {
            return self.centre_leaves(squares, centres);
        }
        let store = self.store.reader();
        self.quads.clear();
        self.quads.extend(squares.iter().map(|&square| tree::centre(store.grandchildren(square))));
        Ok(self.store.join_all(&self.quads, centres)?)
    }

    /// Replaces each square with the request whose RESULT slot memoizes its shorter step.
    #[inline(never)]
    fn make_requests(&mut self, level: Level, squares: &mut [NodeId]) -> Result<(), Halt> {
        const NONE: NodeId = NodeId::EMPTY;
        let tag = self.plan.tag(level, Span::Part);
        self.quads.clear();
        self.quads
            .extend(squares.iter().map(|&square| [square, if square.is_empty() { NONE } else { tag }, NONE, NONE]));
        Ok(self.store.join_all(&self.quads, squares)?)
    }

    /// The square that a node asks about: itself, unless it is a request.
    #[inline(always)]
    pub(super) fn square_of(&self, span: Span, node: NodeId) -> NodeId {
        if span == Span::Full { node } else { self.store.reader().children(node)[0] }
    }
}

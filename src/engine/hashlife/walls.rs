//! The recursion on a bounded plane, whose surroundings stay dead.
//!
//! A square wholly inside the walls evolves as it would anywhere, so it takes the ordinary recursion.
//! A square that crosses a wall takes this one, and is memoized together with its place.

use std::ops::Range;

use super::plan::Span;
use super::recursion::NINE_CORNERS;
use super::task::Halt;
use super::worker::{Buffers, Spare, Worker};
use crate::rule::grid::Grid;
use crate::tree::store::NodeId;
use crate::tree::{Level, ROW_OFFSET, with_stack};

/// Where a square lies along one axis.
#[derive(Clone, Debug)]
enum WallPosition {
    /// Between the walls, if there are any.
    Inside,
    /// Its first cell is at this many quarters of its side from the origin.
    Crossing { quarters: i64, walls: Range<i64> },
}

impl WallPosition {
    fn new(level: Level, quarters: i64, walls: Option<Range<i64>>) -> Self {
        match walls {
            Some(walls)
                if Self::cell(level, quarters) < walls.start.into()
                    || Self::cell(level, quarters + 4) > walls.end.into() =>
            {
                Self::Crossing { quarters, walls }
            }
            _ => Self::Inside,
        }
    }

    /// A coordinate, or one as far beyond the walls as matters.
    fn cell(level: Level, quarters: i64) -> i128 {
        i128::from(quarters) << (level.0 - 2).min(64)
    }

    /// The place of the square of half the size that starts `eighths` of the way along this one.
    fn inner(&self, level: Level, eighths: i64) -> Self {
        match self {
            Self::Inside => Self::Inside,
            Self::Crossing { quarters, walls } => Self::new(level.below(), 2 * quarters + eighths, Some(walls.clone())),
        }
    }

    /// Tells apart the places of one level at which a square can hold a cell: at most five cross
    /// the first wall, and at most five only the second, each five in a row.
    fn tag(&self, level: Level) -> NodeId {
        NodeId::tag(match self {
            Self::Inside => 16,
            Self::Crossing { quarters, walls } => {
                8 * u32::from(Self::cell(level, *quarters) < walls.start.into()) + quarters.rem_euclid(8) as u32
            }
        })
    }

    /// The cells of a base-level square that lie between the walls.
    fn open_cells(&self, base: Level) -> Range<usize> {
        let Self::Crossing { quarters, walls } = self else { return 0..1 << base.0 };
        let within = |wall: i64| (i128::from(wall) - Self::cell(base, *quarters)).clamp(0, 1 << base.0) as usize;
        within(walls.start)..within(walls.end)
    }
}

/// A square's place on both axes.
type WallPositions = [WallPosition; 2];

/// Where NW, NE, SW and SE start, in eighths of their node's side.
const FOUR_PLACES: [(i64, i64); 4] = [(1, 1), (3, 1), (1, 3), (3, 3)];

impl Worker<'_> {
    /// Advances a root that is centred on the origin, and has no cell outside the grid.
    pub(super) fn advance_walled(&mut self, level: Level, root: NodeId, grid: Grid) -> Result<NodeId, Halt> {
        let rows = grid.rows().map(|rows| rows.start - ROW_OFFSET..rows.end - ROW_OFFSET);
        let places = [grid.columns(), rows].map(|walls| WallPosition::new(level, -2, walls));
        self.in_frame(1, |worker, Buffers { four, quarters, .. }| {
            four[0] = root;
            worker.advance_placed(level, Span::Part, &mut four[..1], quarters, &[places]).map(|()| quarters[0])
        })
    }

    /// Finds the centre of each of at most nine squares, `span` later. A square may be left as its request.
    fn advance_placed(
        &mut self,
        level: Level,
        span: Span,
        squares: &mut [NodeId],
        results: &mut [NodeId],
        places: &[WallPositions],
    ) -> Result<(), Halt> {
        let (whole, each) = (self.progress, 1.0 / squares.len() as f64);
        let spare = &mut Spare { nodes: &mut [NodeId::EMPTY], places: &mut [0] };
        for (index, ((square, result), places @ [x, y])) in
            squares.chunks_mut(1).zip(results.chunks_mut(1)).zip(places).enumerate()
        {
            self.progress = whole.part(index as f64 * each, each);
            if span == Span::Zero
                || square[0].is_empty()
                || matches!(places, [WallPosition::Inside, WallPosition::Inside])
            {
                self.advance(level, span, square, result, spare)?;
                continue;
            }
            let cells = square[0];
            self.store.join_all(&[[cells, self.plan.tag(level, span), x.tag(level), y.tag(level)]], square)?;
            self.tally.lookups += 1;
            let known = self.store.reader().result(square[0]);
            result[0] =
                known.map_or_else(|| with_stack(level, || self.compute_placed(level, span, cells, places)), Ok)?;
            if known.is_none() {
                self.store.reader().set_result(square[0], result[0]);
                self.tally.computed += 1;
            }
        }
        Ok(())
    }

    fn compute_placed(
        &mut self,
        level: Level,
        span: Span,
        square: NodeId,
        [x, y]: &WallPositions,
    ) -> Result<NodeId, Halt> {
        self.in_frame(1, |worker, Buffers { quads, nine, halfway, four, quarters, spare }| {
            if level == worker.base {
                let inside = [x.open_cells(level), y.open_cells(level)];
                worker.tally.new_leaves += worker.advance_leaves(span, &[square], Some(&inside), spare.nodes)?;
                return Ok(spare.nodes[0]);
            }
            let at = |(across, down)| [x.inner(level, across), y.inner(level, down)];
            let (first, second) = worker.plan.halves(level, span);
            let second_stretch = worker.progress.split(first, second);

            worker.nine_squares(&[square], quads, nine)?;
            let places = NINE_CORNERS.map(|(across, down)| at((2 * i64::from(across), 2 * i64::from(down))));
            worker.advance_placed(level.below(), first, nine, halfway, &places)?;
            worker.progress = second_stretch;

            worker.four_squares(halfway, quads, four)?;
            worker.advance_placed(level.below(), second, four, quarters, &FOUR_PLACES.map(at))?;
            worker.store.join_all(quarters.as_chunks().0, spare.nodes)?;
            Ok(spare.nodes[0])
        })
    }
}

//! The connected part of a tree that holds some given cells. Cells touch at an edge or a corner.
//!
//! A square is flooded by flooding its quadrants, and passing on what reaches their borders until
//! nothing new does. Both steps are memoized, so a line of 10^18 cells takes a few hundred.

use rustc_hash::FxHashMap;

use super::set_operations::{Merge, SetOperation};
use super::states::masked;
use super::store::quadrant::{ALL, column, row};
use super::store::{Leaf, NodeId, Quad, Store};
use super::{EMPTY, Level, Tree, build, with_stack};
use crate::base::Stop;

/// Where one square lies from another of its level, in columns and rows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bearing(isize, isize);

impl Bearing {
    const SAME: Self = Self(0, 0);

    /// That of a quadrant of the second square from one of the first, if the two touch.
    fn between(self, from: usize, to: usize) -> Option<Self> {
        let step = |squares: isize, half: fn(usize) -> usize| 2 * squares + half(to) as isize - half(from) as isize;
        Some(Self(step(self.0, column), step(self.1, row))).filter(|Self(x, y)| x.abs() <= 1 && y.abs() <= 1)
    }
}

/// The cells of `to` that are on or next to cells of `from`.
fn touched_in_leaf(from: &Leaf, to: &Leaf, Bearing(east, south): Bearing) -> Leaf {
    const SIDE: isize = Leaf::SIDE as isize;
    let row = |y: isize| if (0..SIDE).contains(&y) { from.row(y as usize) } else { 0 };
    Leaf::from_rows(|y| {
        let across = y as isize + south * SIDE;
        let near = row(across - 1) | row(across) | row(across + 1);
        let reached = match east {
            0 => near << 1 | near | near >> 1,
            1 => near >> (SIDE - 1),
            _ => near << (SIDE - 1),
        };
        to.row(y) & reached
    })
}

struct Flood {
    union: Merge,
    difference: Merge,
    touched: FxHashMap<(NodeId, NodeId, Bearing), NodeId>,
    filled: FxHashMap<(NodeId, NodeId), NodeId>,
}

impl Flood {
    /// The cells of `to` that are next to cells of `from`, which is another square.
    fn touched(
        &mut self,
        store: &mut Store,
        from: NodeId,
        to: NodeId,
        bearing: Bearing,
        level: Level,
    ) -> Result<NodeId, Stop> {
        if from.is_empty() || to.is_empty() {
            return Ok(EMPTY);
        }
        if level == Level::LEAF {
            return masked(store, to, &touched_in_leaf(&store.occupied(from), &store.occupied(to), bearing));
        }
        if let Some(&known) = self.touched.get(&(from, to, bearing)) {
            return Ok(known);
        }
        let (sources, targets) = (store.children(from), store.children(to));
        let touched = build(store, level, |store, target| {
            self.touched_by_any(store, sources, (target, targets[target]), bearing, level)
        })?;
        self.touched.insert((from, to, bearing), touched);
        Ok(touched)
    }

    /// The cells of one quadrant of a square that are next to cells of the four `sources` of another.
    fn touched_by_any(
        &mut self,
        store: &mut Store,
        sources: Quad,
        (quadrant, target): (usize, NodeId),
        bearing: Bearing,
        level: Level,
    ) -> Result<NodeId, Stop> {
        let mut all = EMPTY;
        for source in ALL {
            if let Some(bearing) = bearing.between(source, quadrant).filter(|&bearing| bearing != Bearing::SAME) {
                let touched = self.touched(store, sources[source], target, bearing, level.below())?;
                all = self.union.of(store, all, touched, level.below())?;
            }
        }
        Ok(all)
    }

    /// The cells of a square that are joined, within it, to `seeds`, which are among them.
    fn fill(&mut self, store: &mut Store, square: NodeId, seeds: NodeId, level: Level) -> Result<NodeId, Stop> {
        if seeds.is_empty() || seeds == square {
            return Ok(seeds);
        }
        if let Some(&known) = self.filled.get(&(square, seeds)) {
            return Ok(known);
        }
        let filled = if level == Level::LEAF {
            let (cells, mut filled, mut before) = (store.occupied(square), store.occupied(seeds), Leaf::EMPTY);
            while filled != before {
                (before, filled) = (filled, touched_in_leaf(&filled, &cells, Bearing::SAME));
            }
            masked(store, square, &filled)?
        } else {
            with_stack(level, || self.fill_branch(store, store.children(square), store.children(seeds), level))?
        };
        self.filled.insert((square, seeds), filled);
        store.fits_memos(self.filled.len() + self.touched.len() + self.union.len() + self.difference.len())?;
        Ok(filled)
    }

    fn fill_branch(&mut self, store: &mut Store, squares: Quad, mut seeds: Quad, level: Level) -> Result<NodeId, Stop> {
        let (mut filled, below) = ([EMPTY; 4], level.below());
        while seeds != [EMPTY; 4] {
            let mut latest = [EMPTY; 4];
            for quadrant in ALL {
                latest[quadrant] = self.fill(store, squares[quadrant], seeds[quadrant], below)?;
                filled[quadrant] = self.union.of(store, filled[quadrant], latest[quadrant], below)?;
            }
            for quadrant in ALL {
                let touched =
                    self.touched_by_any(store, latest, (quadrant, squares[quadrant]), Bearing::SAME, level)?;
                seeds[quadrant] = self.difference.of(store, touched, filled[quadrant], below)?;
            }
        }
        store.join(filled)
    }
}

impl Tree {
    /// The cells that are joined to `seeds`, which are among them.
    pub fn flooded(&self, store: &mut Store, seeds: &Self) -> Result<Self, Stop> {
        let node = store.retrying(|store| {
            let seeds = seeds.padded(store, self.level)?;
            let (union, difference) = (Merge::new(SetOperation::Union), Merge::new(SetOperation::Difference));
            let mut flood = Flood { union, difference, touched: FxHashMap::default(), filled: FxHashMap::default() };
            flood.fill(store, self.node(), seeds, self.level)
        })?;
        Self::trimming(store, node, self.level)
    }
}

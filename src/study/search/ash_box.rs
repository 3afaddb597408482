//! Tells a pattern from the spaceships that have left it, in any rule and however many they are.
//!
//! The group of cells at each edge is run alone. If it is a ship, all its copies are removed at once,
//! and the new edges are tried.

use crate::base::{Rect, Result};
use crate::objects::Shape;
use crate::pattern::Pattern;
use crate::tree::store::Store;
use crate::tree::{SetOperation, Tree};

/// The longest period of a ship, and how far from a cell the rest of its ship is sought.
const LONGEST_PERIOD: u64 = 128;
const LARGEST_SHIP: u32 = 96;
/// The gaps that may part the pieces of one ship, the likeliest first.
const GAPS: [u32; 3] = [1, 3, 7];
/// The most kinds of ship, or of flotilla, that are removed.
const MAX_KINDS: usize = 32;

/// The cells around the first one in `edge`, across gaps of up to `gap` dead cells.
fn group_at(store: &mut Store, tree: &Tree, edge: &Rect, gap: u32) -> Result<Tree> {
    let cell = Rect::of_cell(&tree.cropped(store, edge)?.some_cell(store).unwrap_or_default());
    let nearby = tree.cropped(store, &cell.grown(&LARGEST_SHIP.into()))?;
    let (seed, brush) =
        (Tree::rectangle(store, &cell)?, Tree::rectangle(store, &Rect::from_edges(0, 0, gap + 1, gap + 1))?);
    let blot = nearby.convolved(store, &brush)?.flooded(store, &seed)?;
    Ok(nearby.combined(store, SetOperation::Intersection, &blot)?)
}

impl Pattern {
    /// The bounding box of all but the spaceships that lie outside the rest, such as the gliders that a
    /// methuselah or a gun has sent out. If there is nothing else, it is the box of those. It knows ships of
    /// period up to 128 and under about 100 cells across, and leaves out at most 32 kinds.
    ///
    /// ```
    /// use hashlife::{Pattern, Universe};
    ///
    /// let mut acorn = Universe::new(Pattern::builtin("acorn").unwrap());
    /// acorn.advance(&"2^100".parse()?)?;
    /// assert!(acorn.pattern().ash_box()?.unwrap().width() < 300.into());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn ash_box(&self) -> Result<Option<Rect>> {
        // Nothing escapes from a grid.
        if self.rule().grid().is_some() {
            return Ok(self.bounding_box());
        }
        let mut rest = self.clone();
        for _ in 0..MAX_KINDS {
            let Some(phases) = rest.outermost_ship()? else { break };
            rest = rest.built(|store, tree| {
                let mut rest = tree.difference(store, &phases[0].1)?;
                for shape in Shape::all(store, self.rule(), &phases)? {
                    let ships = shape.places(store, &rest)?.convolved(store, &shape.cells)?;
                    rest = rest.difference(store, &ships)?;
                }
                Ok(rest)
            })?;
        }
        Ok(rest.bounding_box().or_else(|| self.bounding_box()))
    }

    /// The phases of a ship that touches the bounding box.
    fn outermost_ship(&self) -> Result<Option<Vec<(u64, Tree)>>> {
        let Some(bounds) = self.bounding_box() else { return Ok(None) };
        let edges = [
            Rect { bottom: &bounds.top + 1, ..bounds.clone() },
            Rect { top: &bounds.bottom - 1, ..bounds.clone() },
            Rect { right: &bounds.left + 1, ..bounds.clone() },
            Rect { left: &bounds.right - 1, ..bounds.clone() },
        ];
        for (gap, edge) in GAPS.into_iter().flat_map(|gap| edges.iter().map(move |edge| (gap, edge))) {
            if let Some(phases) = self.built(|store, tree| group_at(store, tree, edge, gap))?.phases_as_ship()? {
                return Ok(Some(phases));
            }
        }
        Ok(None)
    }

    fn phases_as_ship(&self) -> Result<Option<Vec<(u64, Tree)>>> {
        let mut phases = Vec::new();
        for phase in self.phases(LONGEST_PERIOD + 1, self.background())? {
            let (phase, later) = phase?;
            let shift = self.edit(|store| Ok(self.state.tree.shift_onto(store, &later.state.tree)?))?;
            match shift.filter(|shift| phase > 0 && self.rule().allows_shift(shift)) {
                Some(shift) => return Ok((!shift.is_zero()).then_some(phases)),
                None => phases.push((phase, later.state.tree)),
            }
        }
        Ok(None)
    }
}

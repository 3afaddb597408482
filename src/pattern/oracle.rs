//! The oracle: a plain grid, one cell and one generation at a time.
//!
//! It shares the rule's definition with the engine, and nothing that steps. It is meant to be plainly
//! right, so it is not tuned.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Description, Pattern};
use crate::base::{Control, Error, Natural, Offset, Resources, Result};
use crate::rule::grid::{Edges, Topology};
use crate::rule::{Background, Rule};
use crate::tree::store::Store;
use crate::tree::{Canvas, State};

type Cell = (i64, i64);

/// The memory that one live cell takes during a step, with the cells around it.
const CELL_BYTES: u64 = 256;

/// A naive engine, against which [`Universe`](crate::Universe) can be checked.
///
/// ```
/// use hashlife::{Control, Oracle, Pattern};
///
/// let mut oracle = Oracle::new(&Pattern::builtin("diehard").unwrap())?;
/// oracle.advance(130, &Control::new())?;
/// assert_eq!(oracle.pattern()?.population(), 0.into());
/// # Ok::<(), hashlife::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Oracle {
    rule: Rule,
    /// The cells that differ from the background, measured from `origin`, and their states. A live
    /// background inverts those.
    pub(crate) cells: FxHashMap<Cell, u8>,
    background: u8,
    pub(crate) origin: Offset,
    generation: Natural,
    description: Arc<Description>,
    resources: Resources,
}

/// A cell and its neighbours, in reading order.
fn neighbourhood((x, y): Cell) -> [Cell; 9] {
    std::array::from_fn(|place| (x + place as i64 % 3 - 1, y + place as i64 / 3 - 1))
}

impl Oracle {
    /// Starts from a pattern, unless it has too many cells to hold one by one.
    pub fn new(pattern: &Pattern) -> Result<Self> {
        let (rule, resources) = (pattern.rule().clone(), pattern.space.resources());
        let mut origin = pattern.bounding_box().map(|bounds| bounds.corner()).unwrap_or_default();
        if let Some(grid) = rule.grid() {
            origin.x = grid.columns().map_or(origin.x, |columns| columns.start.into());
            origin.y = grid.rows().map_or(origin.y, |rows| rows.start.into());
        }
        let limit = resources.memory() / CELL_BYTES;
        let cells = pattern.state.tree.list(&pattern.store(), &origin, limit as usize, |cell, state| (cell, state));
        let cells = cells.ok_or_else(|| {
            Error::too_large(format!("the naive engine holds {limit} cells in this much memory, at most 2^60 apart"))
        })?;
        let (background, generation) = (u8::from(pattern.background() == Background::Live), pattern.generation());
        let description = pattern.description.clone();
        Ok(Self { rule, cells: cells.into_iter().collect(), background, origin, generation, description, resources })
    }

    /// Advances until done, or until `control` says to stop between two generations.
    pub fn advance(&mut self, generations: u64, control: &Control) -> Result<()> {
        for done in 1..=generations {
            if self.cells.len() as u64 * CELL_BYTES > self.resources.memory() {
                return Err(Error::OutOfMemory);
            }
            self.step(control)?;
            control.report_fraction(done as f64 / generations as f64);
            control.report_generation(&self.generation.0);
        }
        Ok(())
    }

    /// The pattern as it is now.
    pub fn pattern(&self) -> Result<Pattern> {
        let mut store = Store::new(self.resources)?;
        let tree = Canvas::of_states(&mut store, &self.origin, self.cells.clone())?;
        let pattern = Pattern::new(store, State { tree, generation: self.generation.0.clone() }, self.rule.clone())?;
        Ok(Pattern { description: self.description.clone(), ..pattern })
    }

    fn step(&mut self, control: &Control) -> Result<()> {
        control.check()?;
        let background = self.rule.next_state(&[self.background; 9]);
        let near = self.cells.keys().flat_map(|&cell| neighbourhood(cell));
        let candidates: FxHashSet<Cell> = near.filter_map(|cell| on_grid(&self.rule, cell)).collect();
        let mut cells = FxHashMap::default();
        for (count, &cell) in candidates.iter().enumerate() {
            let state = self.rule.next_state(&neighbourhood(cell).map(|cell| self.state(cell)));
            if state != background {
                cells.insert(cell, state ^ background);
            }
            if count % 65_536 == 65_535 {
                control.check()?;
            }
        }
        (self.cells, self.background) = (cells, background);
        self.generation.0 += 1u8;
        Ok(())
    }

    fn state(&self, cell: Cell) -> u8 {
        on_grid(&self.rule, cell).and_then(|cell| self.cells.get(&cell).copied()).unwrap_or(0) ^ self.background
    }
}

/// The cell of the grid that a position on it, or one step off it, stands for. The grid's
/// top-left cell is (0, 0).
pub(crate) fn on_grid(rule: &Rule, (x, y): Cell) -> Option<Cell> {
    let Some(grid) = rule.grid() else { return Some((x, y)) };
    let (w, h) = (grid.width, grid.height);
    // How many times an edge is crossed, with sign. A size of 0 has no edges.
    let laps = |n: i64, size: i64| n.checked_div_euclid(size).unwrap_or(0);
    let wrap = |n: i64, size: i64| n - laps(n, size) * size;
    let (off_side, off_end) = (laps(x, w) != 0, laps(y, h) != 0);
    let mirror = |n: i64, size: i64, crossed: bool, shifted: bool| {
        wrap(if crossed { size - 1 - n - i64::from(shifted) } else { n }, size)
    };
    Some(match grid.topology {
        _ if !off_side && !off_end => (x, y),
        Topology::Plane => return None,
        Topology::Torus { shift_x, shift_y } => (wrap(x + laps(y, h) * shift_x, w), wrap(y + laps(x, w) * shift_y, h)),
        Topology::Klein { twisted: Edges::TopAndBottom, shifted } => (mirror(x, w, off_end, shifted), wrap(y, h)),
        Topology::Klein { twisted: Edges::Sides, shifted } => (wrap(x, w), mirror(y, h, off_side, shifted)),
        Topology::Cross => (mirror(x, w, off_end, false), mirror(y, h, off_side, false)),
        Topology::Sphere if off_side && off_end => (x.clamp(0, w - 1), y.clamp(0, h - 1)),
        Topology::Sphere => (y.clamp(0, h - 1), x.clamp(0, w - 1)),
    })
}

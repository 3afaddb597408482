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
/// The same for each cell that is near a live one, of which a long range makes far more.
const CANDIDATE_BYTES: u64 = 28;
const CELLS_READ_PER_CHECK: i64 = 1 << 19;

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

/// The cells within some distance of one, on both axes.
fn around((x, y): Cell, radius: i64) -> impl Iterator<Item = Cell> {
    (y - radius..=y + radius).flat_map(move |y| (x - radius..=x + radius).map(move |x| (x, y)))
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
        // With a suffix, a rule is defined on the cells that differ from the background.
        let background = u8::from(pattern.background() == Background::Live && !rule.has_many_states());
        let generation = pattern.generation();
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
        let (radius, is_origin_odd) = (self.rule.radius(), self.rule.is_odd_cell(&self.origin));
        let cells_per_check = (CELLS_READ_PER_CHECK / (2 * radius + 1).pow(2)).max(1) as usize;
        let check = |count: usize| if count.is_multiple_of(cells_per_check) { control.check() } else { Ok(()) };
        control.check()?;
        let mut candidates = FxHashSet::default();
        for (count, &cell) in self.cells.keys().enumerate() {
            check(count)?;
            candidates.extend(around(cell, radius).filter_map(|cell| on_grid(&self.rule, cell)));
            if candidates.len() as u64 * CANDIDATE_BYTES > self.resources.memory() {
                return Err(Error::OutOfMemory);
            }
        }
        let (background, mut cells) = (self.rule.next_state(false, |_, _| self.background), FxHashMap::default());
        for (count, &(x, y)) in candidates.iter().enumerate() {
            check(count)?;
            let is_odd = is_origin_odd != ((x + y) % 2 != 0);
            let state = self.rule.next_state(is_odd, |dx, dy| self.state((x + dx, y + dy)));
            if state != background {
                cells.insert((x, y), state ^ background);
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

/// The cell of the grid that a position on it, or one step off it, stands for. On a plane or a plain torus it
/// may be any number of steps off. The grid's top-left cell is (0, 0).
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

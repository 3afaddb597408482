//! A rule as it runs on lists of cells.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::cell_list::{Cell, Neighbourhood, for_each_neighbourhood, translation};
use super::long_range;
use super::obstacle::Result;
use super::orientation::Orientation;
use crate::base::{Control, Offset};
use crate::engine::kernel::{Kernel, SumRule, SumScratch};
use crate::pattern::Pattern;
use crate::pattern::format::lifelib_states::layers_of;
use crate::rule::larger::LargerThanLife;
use crate::rule::table::Table;
use crate::rule::{CompiledRule, Parity, Rule, Tiling};

/// The rule as it applies to lists of cells, with time counted from a state of known parity.
#[derive(Clone)]
pub(crate) struct ListRule {
    pub compiled: CompiledRule,
    /// The rotations and reflections that preserve the rule.
    pub orientations: Rc<[Orientation]>,
    /// By age, the layers of an apgcode that have a cell.
    pub layers: Rc<[u16]>,
    pub parity: Parity,
    pub control: Control,
    /// The most cells to hold in one list, or in one object's phases.
    pub max_cells: usize,
    pub walls: Option<Walls>,
    /// Whether cells are triangles. The lists' cell (0, 0) is then an even one.
    pub is_triangular: bool,
    pub long_range: Option<Rc<LongRange>>,
}

/// What runs Larger than Life, which has no table.
pub(crate) struct LongRange {
    rule: Arc<LargerThanLife>,
    kernel: Kernel,
    scratch: RefCell<SumScratch>,
}

/// The edges of a strip, outside which cells stay dead.
#[derive(Clone)]
pub(crate) struct Walls {
    /// The axis that crosses them, and the places on it that lie between them.
    pub axis: usize,
    pub inside: Range<i64>,
}

impl ListRule {
    /// For lists that suit a memory limit, and work that nothing stops.
    pub fn new(rule: &Rule, parity: Parity, memory: u64) -> Self {
        /// Lists hold at most this many cells, and one for this many bytes of the memory limit.
        const MAX_CELLS: u64 = 4_000_000;
        const MEMORY_PER_CELL: u64 = 128;
        let max_cells = (memory / MEMORY_PER_CELL).min(MAX_CELLS) as usize;
        let compiled = rule.compiled();
        let long_range = |rule: &Arc<LargerThanLife>| LongRange {
            rule: rule.clone(),
            kernel: Kernel::new(&compiled),
            scratch: RefCell::default(),
        };
        Self {
            compiled,
            orientations: Orientation::all(rule).into(),
            layers: (1..rule.states()).map(|state| layers_of(state as u8, rule)).collect(),
            parity,
            control: Control::new(),
            max_cells,
            walls: None,
            is_triangular: rule.tiling() == Tiling::Triangular,
            long_range: rule.larger().map(long_range).map(Rc::new),
        }
    }

    /// The rule for lists of a pattern's cells, and the point from which those are to be measured.
    pub fn for_pattern(pattern: &Pattern) -> (Self, Offset) {
        let (rule, mut origin) =
            (pattern.rule(), pattern.bounding_box().map(|bounds| bounds.corner()).unwrap_or_default());
        origin.x -= u8::from(rule.is_odd_cell(&origin));
        (Self::new(rule, rule.compiled().parity(&pattern.state.generation), pattern.space.resources().memory()), origin)
    }

    pub fn has_long_range(&self) -> bool {
        self.long_range.is_some()
    }

    /// The table for the step that starts at a time.
    pub fn table(&self, time: i64) -> &Table {
        self.compiled.table(self.parity.after(time.unsigned_abs()))
    }

    /// Whether the background is the same after this many generations.
    pub fn can_recur_after(&self, time: i64) -> bool {
        !self.compiled.strobes || time % 2 == 0
    }

    /// Whether a cell can be alive.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.walls.as_ref().is_none_or(|walls| walls.inside.contains(&cell.axes()[walls.axis]))
    }

    /// The part of a shift that leaves the rule as it is, which is all of it unless there are walls or triangles.
    pub fn allowed_part(&self, shift: Cell) -> Cell {
        let even = |length: i64| length - (length & i64::from(self.is_triangular));
        match &self.walls {
            None => Cell { x: even(shift.x + shift.y) - shift.y, ..shift },
            Some(Walls { axis: 0, .. }) => Cell { x: 0, y: even(shift.y), ..shift },
            Some(_) => Cell { x: even(shift.x), y: 0, ..shift },
        }
    }

    pub fn allows_shift(&self, shift: Cell) -> bool {
        self.allowed_part(shift) == shift
    }

    /// How far some cells have moved, if they have come back after some generations.
    pub fn recurrence(&self, earlier: &[Cell], later: &[Cell], generations: i64) -> Option<Cell> {
        translation(earlier, later).filter(|&shift| self.can_recur_after(generations) && self.allows_shift(shift))
    }

    /// Some cells of one time, at a later one.
    pub fn advance(&self, cells: Vec<Cell>, mut times: Range<i64>) -> Result<Vec<Cell>> {
        times.try_fold(cells, |cells, time| self.step(&cells, time))
    }

    /// What the centre of a neighbourhood becomes under one of its tables, unless that is empty.
    #[inline(always)]
    pub fn next_cell(&self, table: &Table, around: &Neighbourhood<'_>) -> Option<Cell> {
        let age = match self.compiled.last_age {
            0 => table.get(around.bits).then_some(0)?,
            last_age => match around.live_bits_and_age() {
                (bits, None | Some(0)) if table.get(bits) => 0,
                (_, age) => age.filter(|&age| age < last_age)? + 1,
            },
        };
        self.is_open(around.centre).then_some(Cell { age, ..around.centre })
    }

    pub fn step(&self, cells: &[Cell], time: i64) -> Result<Vec<Cell>> {
        self.control.check()?;
        if let Some(LongRange { rule, kernel, scratch }) = self.long_range.as_deref() {
            let parity = if self.compiled.strobes { self.parity.after(time.unsigned_abs()) } else { Parity::Even };
            let rule = SumRule { sums: rule.running_sums(), parity, is_origin_odd: false };
            let mut next = long_range::step(kernel, rule, cells, &mut scratch.borrow_mut());
            next.retain(|&cell| self.is_open(cell));
            return Ok(next);
        }
        let (table, mut next) = (self.table(time), Vec::with_capacity(cells.len() + 8));
        for_each_neighbourhood(cells, |around| {
            if let Some(cell) = self.next_cell(table, around) {
                next.push(cell);
            }
        });
        Ok(next)
    }
}

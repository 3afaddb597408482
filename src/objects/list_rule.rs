//! A rule as it runs on lists of cells.

use std::ops::Range;
use std::rc::Rc;

use super::cell_list::{Cell, Neighbourhood, for_each_neighbourhood};
use super::obstacle::Result;
use super::orientation::Orientation;
use crate::base::Control;
use crate::rule::table::Table;
use crate::rule::{CompiledRule, Parity};

/// The rule as it applies to lists of cells, with time counted from a state of known parity.
#[derive(Clone)]
pub(crate) struct ListRule {
    pub compiled: CompiledRule,
    /// The rotations and reflections that preserve the rule.
    pub orientations: Rc<[Orientation]>,
    pub parity: Parity,
    pub control: Control,
    /// The most cells to hold in one list, or in one object's phases.
    pub max_cells: usize,
    pub walls: Option<Walls>,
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
    pub fn new(compiled: CompiledRule, parity: Parity, memory: u64) -> Self {
        /// Lists hold at most this many cells, and one for this many bytes of the memory limit.
        const MAX_CELLS: u64 = 4_000_000;
        const MEMORY_PER_CELL: u64 = 128;
        let max_cells = (memory / MEMORY_PER_CELL).min(MAX_CELLS) as usize;
        Self {
            compiled,
            orientations: Orientation::all(&compiled).into(),
            parity,
            control: Control::new(),
            max_cells,
            walls: None,
        }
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

    /// The part of a shift that leaves the rule as it is, which is all of it unless there are walls.
    pub fn along_walls(&self, shift: Cell) -> Cell {
        match &self.walls {
            None => shift,
            Some(Walls { axis: 0, .. }) => Cell { x: 0, ..shift },
            Some(_) => Cell { y: 0, ..shift },
        }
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
        let (table, mut next) = (self.table(time), Vec::with_capacity(cells.len() + 8));
        for_each_neighbourhood(cells, |around| {
            if let Some(cell) = self.next_cell(table, around) {
                next.push(cell);
            }
        });
        Ok(next)
    }
}

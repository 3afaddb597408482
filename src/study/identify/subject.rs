//! The pattern under study, and the means to run it and to look at it.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::{Control, Offset};
use crate::engine::Stepper;
use crate::objects::{Catalogue, Cell, ListRule, Obstacle, Orbit, Result};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::tree::store::Store;
use crate::tree::{Canvas, State};

/// When to try again: at twice the time, or after `wait` more generations if that is later. It stays even.
pub(super) fn later_time(time: i64, wait: i64) -> i64 {
    time + time.max(wait + wait % 2)
}

pub(crate) struct Subject<'a> {
    pub store: &'a mut Store,
    pub stepper: &'a mut Stepper,
    pub rule: &'a Rule,
    /// The state examined, at time 0. Lists of cells are taken only at even times, so that they share its parity.
    pub start: State,
    /// The point from which lists of cells are measured.
    pub origin: Offset,
    pub lists: ListRule,
    pub catalogue: Catalogue,
}

impl Subject<'_> {
    /// Studies a pattern, and meanwhile keeps waiting all that share its memory.
    pub fn with<T>(pattern: &Pattern, work: impl FnOnce(&mut Subject<'_>) -> T) -> T {
        let (rule, start) = (pattern.rule(), pattern.state.clone());
        let (lists, origin) = ListRule::for_pattern(pattern);
        pattern.space.run(|store, stepper| {
            let catalogue = Catalogue::default();
            let outcome = work(&mut Subject { store, stepper, rule, start, origin, lists, catalogue });
            stepper.expect_streams(false);
            outcome
        })
    }

    /// Does some work that stops when `control` says so.
    pub fn under<T>(&mut self, control: &Control, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.lists.control, control.muted());
        let obeyed = self.store.replace_control(Some(control.muted()));
        let outcome = work(self);
        self.store.replace_control(obeyed);
        self.lists.control = outer;
        outcome
    }

    pub fn advance(&mut self, state: &State, generations: impl Into<BigUint>) -> Result<State> {
        Ok(self.stepper.advance(self.store, state, &generations.into(), &self.lists.control)?)
    }

    /// The state at a later time.
    pub fn advance_to(&mut self, state: &State, time: i64) -> Result<State> {
        self.advance(state, (time - self.time(state)).unsigned_abs())
    }

    pub fn time(&self, state: &State) -> i64 {
        (&state.generation - &self.start.generation).to_i64().unwrap_or(i64::MAX)
    }

    pub fn population(&self, state: &State) -> BigUint {
        state.tree.population(self.store)
    }

    /// The cells as a list, unless there are too many or they lie too far apart.
    pub fn cells(&self, state: &State) -> Result<Vec<Cell>> {
        state.tree.list(self.store, &self.origin, self.lists.max_cells, Cell::in_state).ok_or(Obstacle::TooLarge)
    }

    /// The state with the cells of a list, at time 0.
    pub fn state_of(&mut self, cells: &[Cell]) -> crate::base::Result<State> {
        let cells = cells.iter().map(|cell| cell.parts());
        let tree = self.store.retrying(|store| Canvas::of_states(store, &self.origin, cells.clone()))?;
        Ok(State { tree, generation: self.start.generation.clone() })
    }

    /// All the phases from a state that recurs, unless they are too many to hold.
    pub fn orbit(&mut self, onset: &State, period: usize, shift: &Offset) -> Result<Orbit> {
        let max_cells = self.lists.max_cells;
        if self.population(onset) * period > max_cells.into() {
            return Err(Obstacle::TooLarge);
        }
        let (mut state, mut phases, mut weight) = (onset.clone(), Vec::new(), 0);
        while phases.len() < period {
            let cells = self.cells(&state)?;
            weight = Some(weight + cells.len()).filter(|&weight| weight <= max_cells).ok_or(Obstacle::TooLarge)?;
            phases.push(cells);
            state = self.advance(&state, 1u8)?;
        }
        let shift = shift.x.to_i64().zip(shift.y.to_i64()).ok_or(Obstacle::TooLarge)?;
        Ok(Orbit { phases, shift: Cell::new(shift) })
    }

    /// The shift that takes one state to the other, by exact comparison. On a grid, it lies along an
    /// unbounded axis.
    pub fn translation(&mut self, from: &State, to: &State) -> Result<Option<Offset>> {
        if from.tree.is_empty() {
            return Ok(to.tree.is_empty().then(Offset::default));
        }
        if self.lists.compiled.parity(&from.generation) != self.lists.compiled.parity(&to.generation) {
            return Ok(None);
        }
        let (width, height) = self.rule.grid().map_or((0, 0), |grid| (grid.width, grid.height));
        let is_allowed = |shift: &Offset| {
            (width == 0 || shift.x.bits() == 0) && (height == 0 || shift.y.bits() == 0) && self.rule.allows_shift(shift)
        };
        Ok(from.tree.shift_onto(self.store, &to.tree)?.filter(is_allowed))
    }
}

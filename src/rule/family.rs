//! The families of rules, and what each does to one cell.

use std::sync::Arc;

use super::larger::LargerThanLife;
use super::table::{self, Table};
use super::tabulated::Transitions;
use super::{Neighbourhood, place};
use crate::base::Symmetry;

/// The most states of any rule.
pub(crate) const MAX_STATES: usize = 256;

/// What a rule's states are, and how its [`Table`] of live cells bears on them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    TwoState,
    /// Only state 1 is alive. A cell that does not survive ages through the others, and then is dead.
    Generations {
        states: usize,
    },
    /// The [odd states](history) are alive.
    History(LiveRule),
    /// It has three states or more, and its table is not used.
    Tabulated(Arc<Transitions>),
    /// It reaches beyond the 3×3 block or has triangles for cells, and its table is not used.
    LargerThanLife(Arc<LargerThanLife>),
}

/// The two-state rule to which a suffix adds states. It has no B0: under such a rule, it is that of the inverted cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LiveRule {
    pub table: Table,
    /// The bits of the neighbours.
    pub ring: usize,
}

fn bits_of(cells: &Neighbourhood, test: impl Fn(u8) -> bool) -> usize {
    cells.iter().fold(0, |bits, &state| bits << 1 | usize::from(test(state)))
}

impl LiveRule {
    pub fn is_alive_next(&self, cells: &Neighbourhood, is_alive: impl Fn(u8) -> bool) -> bool {
        self.table.get(bits_of(cells, is_alive))
    }

    /// A bit for each state that a neighbour has.
    pub fn states_around(&self, cells: &Neighbourhood) -> u32 {
        let neighbours = cells.iter().enumerate().filter(|(place, _)| self.ring & 256 >> place != 0);
        neighbours.fold(0, |states, (_, state)| states | 1 << state)
    }

    pub fn is_preserved_by(&self, symmetry: Symmetry) -> bool {
        table::transform(self.ring, symmetry) == self.ring && self.table.is_preserved_by(symmetry)
    }
}

/// The states of a History rule, which Brice Due devised.
pub(crate) mod history {
    pub const DEAD: u8 = 0;
    pub const LIVE: u8 = 1;
    /// Dead, and once alive.
    pub const ENVELOPE: u8 = 2;
    pub const MARKED_LIVE: u8 = 3;
    pub const MARKED_DEAD: u8 = 4;
    /// Marked, and alive since the start.
    pub const START: u8 = 5;
    /// It never changes, and no neighbour of it survives.
    pub const BOUNDARY: u8 = 6;
    pub const STATES: usize = 7;
}

impl Family {
    pub fn states(&self) -> usize {
        match self {
            Self::TwoState => 2,
            Self::Generations { states } => *states,
            Self::History(_) => history::STATES,
            Self::LargerThanLife(rule) => rule.states,
            Self::Tabulated(transitions) => transitions.states,
        }
    }

    /// The definition of every rule. See [`Rule::next_state`](super::Rule::next_state).
    pub fn next_state(&self, table: &Table, is_odd: bool, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let cells: &Neighbourhood = &std::array::from_fn(|place| state_at(place as i64 % 3 - 1, place as i64 / 3 - 1));
        let (cell, is_alive_next) = (cells[place::C], table.get(bits_of(cells, |state| state == 1)));
        match self {
            Self::TwoState => is_alive_next.into(),
            Self::Generations { .. } if cell <= 1 && is_alive_next => 1,
            Self::Generations { .. } if cell == 0 => 0,
            Self::Generations { states } => ((usize::from(cell) + 1) % states) as u8,
            Self::History(live) => {
                use history::*;
                let is_killed = cell % 2 == 1 && live.states_around(cells) >> BOUNDARY & 1 != 0;
                match (cell, live.is_alive_next(cells, |state| state % 2 == 1) && !is_killed) {
                    (DEAD | ENVELOPE, true) => LIVE,
                    (MARKED_DEAD, true) => MARKED_LIVE,
                    (LIVE, false) => ENVELOPE,
                    (MARKED_LIVE | START, false) => MARKED_DEAD,
                    _ => cell,
                }
            }
            Self::Tabulated(transitions) => transitions.next_state(cells),
            Self::LargerThanLife(rule) => rule.next_state(is_odd, state_at),
        }
    }
}

//! The families of rules, and what each does to one cell.

use std::sync::Arc;

use super::table::{CENTRE, Table};
use super::tabulated::Transitions;
use super::{Neighbourhood, place};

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
    /// The [odd states](history) are alive. `ring` has the bits of the neighbours.
    History {
        ring: usize,
    },
    /// It has three states or more, and its table is not used.
    Tabulated(Arc<Transitions>),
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
            Self::History { .. } => history::STATES,
            Self::Tabulated(transitions) => transitions.states,
        }
    }

    /// The definition of every rule.
    pub fn next_state(&self, table: &Table, cells: &Neighbourhood) -> u8 {
        let those = |test: fn(u8) -> bool| cells.iter().fold(0, |bits, &state| bits << 1 | usize::from(test(state)));
        let cell = cells[place::C];
        match self {
            Self::TwoState => table.get(those(|state| state == 1)).into(),
            Self::Generations { .. } if cell <= 1 && table.get(those(|state| state == 1)) => 1,
            Self::Generations { .. } if cell == 0 => 0,
            Self::Generations { states } => ((usize::from(cell) + 1) % states) as u8,
            Self::History { ring } => {
                use history::*;
                let live = those(|state| state % 2 == 1);
                let is_killed = live & CENTRE != 0 && those(|state| state == BOUNDARY) & ring != 0;
                match (cell, table.get(live) && !is_killed) {
                    (DEAD | ENVELOPE, true) => LIVE,
                    (MARKED_DEAD, true) => MARKED_LIVE,
                    (LIVE, false) => ENVELOPE,
                    (MARKED_LIVE | START, false) => MARKED_DEAD,
                    _ => cell,
                }
            }
            Self::Tabulated(transitions) => transitions.next_state(cells),
        }
    }
}

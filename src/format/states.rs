//! What the states of a file's cells mean. That depends on its rule, on the caller's, and on whether state 6 turns up.

use crate::error::{Error, Result};
use crate::rule::family::history;
use crate::rule::{Annotation, Rule};

const SUPER_STATES: u32 = 26;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum States {
    #[default]
    Two,
    /// Every state but 0 is a colour of a live cell.
    Coloured,
    /// The odd states of so many are alive, and the rest dead.
    Flattened(u32),
    /// Those of History are read whole, and at the end flattened unless a boundary was met.
    Undecided { met_boundary: bool },
    /// So many are kept as they are.
    Kept(u32),
}

impl States {
    /// Those that a rule's name gives, for cells that will run under `running`.
    pub fn of(named: &Rule, running: &Rule) -> Self {
        let may_keep_history = running.annotation() == Some(Annotation::History) && !running.has_b0();
        match named.annotation() {
            _ if running.has_many_states() => Self::Kept(running.states() as u32),
            None => Self::Two,
            Some(Annotation::History) if may_keep_history => Self::Undecided { met_boundary: false },
            Some(Annotation::History) => Self::Flattened(history::STATES as u32),
            Some(Annotation::Super) => Self::Flattened(SUPER_STATES),
        }
    }

    /// The bits of a state as it is stored.
    pub fn planes(self) -> usize {
        match self {
            Self::Two | Self::Coloured | Self::Flattened(_) => 1,
            Self::Undecided { .. } => Self::Kept(history::STATES as u32).planes(),
            Self::Kept(count) => (count - 1).ilog2() as usize + 1,
        }
    }

    /// The state to store for one in the file.
    #[inline]
    pub fn stored(&mut self, state: u32) -> Result<u8> {
        let is_boundary = state == u32::from(history::BOUNDARY);
        let among = |count: u32| match state < count {
            true => Ok(state as u8),
            false => Err(Error::invalid(format!("a cell has state {state}, and the rule has {count} states"))),
        };
        match self {
            _ if state <= 1 => Ok(state as u8),
            Self::Two => Err(Error::invalid(format!(
                "a cell has state {state}, and the rule has two states; if this is LifeHistory, say so in the file's rule"
            ))),
            Self::Coloured => Ok(1),
            Self::Flattened(_) if is_boundary => Err(Error::invalid(
                "state 6 kills the cells beside it, so the live cells alone would run differently; \
                 remove it, or run it under a History rule without B0",
            )),
            Self::Flattened(count) => among(*count).map(|state| state % 2),
            Self::Undecided { met_boundary } => {
                *met_boundary |= is_boundary;
                among(history::STATES as u32)
            }
            Self::Kept(count) => among(*count),
        }
    }
}

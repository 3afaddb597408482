//! The states of a file's cells. They are stored as written, and checked at the end, since the rule may come last.

use crate::base::{Error, Result};
use crate::rule::family::MAX_STATES;

/// The line on which each state first occurs.
pub(super) struct StatesMet([Option<u64>; MAX_STATES]);

impl Default for StatesMet {
    fn default() -> Self {
        Self([None; MAX_STATES])
    }
}

impl StatesMet {
    /// Records a state, unless no rule has it.
    #[inline]
    pub fn add(&mut self, state: u64, line: u64) -> Result<u8> {
        let too_high =
            |_| Error::invalid(format!("a cell has state {state}, and no rule has over {MAX_STATES} states"));
        u8::try_from(state).map_err(too_high).inspect(|&state| _ = self.0[usize::from(state)].get_or_insert(line))
    }

    /// Takes back a state whose tag turned out to mean another.
    pub fn remove(&mut self, state: u8) {
        self.0[usize::from(state)] = None;
    }

    pub fn has_any_above_one(&self) -> bool {
        self.0[2..].iter().any(Option::is_some)
    }

    /// Refuses the first state that a rule of `count` states lacks.
    pub fn check_below(&self, count: usize) -> Result<()> {
        let past = self.0.iter().enumerate().skip(count).filter_map(|(state, line)| Some(((*line)?, state)));
        let Some((line, state)) = past.min() else { return Ok(()) };
        let cause = match count {
            2 => format!(
                "a cell has state {state}, and the rule has two states; if this is LifeHistory, say so in the file's rule"
            ),
            _ => format!("a cell has state {state}, and the rule has {count} states"),
        };
        Err(Error::invalid(cause).at_line(line))
    }
}

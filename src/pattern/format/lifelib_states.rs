//! The numbers that lifelib gives to states in its macrocell files and apgcodes, in which each bit is a layer of its own.

use crate::base::{Error, Result};
use crate::rule::Rule;
use crate::rule::family::{Family, history};

/// That of a state other than 0. In a rule file it is the state itself.
pub(crate) fn layers_of(state: u8, rule: &Rule) -> u16 {
    if state > 1 && rule.has_objects() { 2 | (rule.states() as u16 - 1 - u16::from(state)) << 2 } else { state.into() }
}

/// Golly's number for a state, which is ours.
pub(super) fn state_in_golly(state: u64, rule: &Rule) -> Result<u64> {
    let has_bit = |bit: u32| state >> bit & 1 != 0;
    let found = match *rule.family() {
        // A dying cell has bit 1, and above that the generations that it has left, less one.
        Family::Generations { .. } | Family::LargerThanLife(_) if state % 4 == 2 => {
            (rule.states() as u64 - 1).checked_sub(state / 4).filter(|&state| state > 1)
        }
        Family::Generations { .. } | Family::LargerThanLife(_) => Some(state).filter(|&state| state <= 1),
        // The bits say that a cell is alive, has been alive, has always been alive, and is marked.
        Family::History(_) => Some(u64::from(match (has_bit(0), has_bit(2) || has_bit(3)) {
            (false, false) if has_bit(1) => history::ENVELOPE,
            (false, false) => history::DEAD,
            (false, true) => history::MARKED_DEAD,
            (true, false) => history::LIVE,
            (true, true) if has_bit(2) => history::START,
            (true, true) => history::MARKED_LIVE,
        }))
        .filter(|_| state < 16),
        Family::TwoState | Family::Tabulated(_) => Some(state),
    };
    found.ok_or_else(|| Error::invalid(format!("lifelib has no state {state} under the rule {rule}")))
}

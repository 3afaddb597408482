//! The 21 states of an Investigator rule, which grew from Martin Grant's Extended Life.
//!
//! States 0 and 1 are those of the two-state rule. The others act on those, and either stay or take turns in pairs.

use crate::rule::family::LiveRule;
use crate::rule::{Neighbourhood, place};

pub const STATES: usize = 21;

/// A bit for each state.
const fn set(states: &[u8]) -> u32 {
    match states {
        [] => 0,
        [first, rest @ ..] => 1 << *first | set(rest),
    }
}

const ALWAYS_COUNTED: u32 = set(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);
const COUNTED_FOR_BIRTH: u32 = ALWAYS_COUNTED | set(&[17, 19]);
const COUNTED_FOR_SURVIVAL: u32 = ALWAYS_COUNTED | set(&[18, 20]);
/// No neighbour of these survives.
const KILLERS: u32 = set(&[2, 3, 6, 7, 14, 16]);
/// Every dead neighbour of these is born.
const EGGS: u32 = set(&[8, 9, 12, 13, 14]);
/// Beside these a birth needs a parent in state 1.
const CATALYSTS: u32 = set(&[15, 16]);

pub(super) fn next_state(rule: &LiveRule, cells: &Neighbourhood) -> u8 {
    let around = rule.states_around(cells);
    let is_alive_counting = |counted: u32| rule.is_alive_next(cells, |state| counted >> state & 1 != 0);
    let can_be_born = around & CATALYSTS == 0 || around & set(&[1]) != 0;
    match cells[place::C] {
        0 => (around & EGGS != 0 || (can_be_born && is_alive_counting(COUNTED_FOR_BIRTH))).into(),
        1 => (around & KILLERS == 0 && is_alive_counting(COUNTED_FOR_SURVIVAL)).into(),
        cell @ (6 | 10 | 12 | 19) => cell + 1,
        cell @ (7 | 11 | 13 | 20) => cell - 1,
        cell => cell,
    }
}

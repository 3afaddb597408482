//! The 26 states of a Super rule. The first seven are History's, and again the odd ones are alive.
//!
//! | States | Meaning |
//! |---|---|
//! | 7, 8 | A marked cell, alive and dead. What passes it leaves no trail. |
//! | 9, 10 and 11, 12 | Two more colours of live cell, each with its trail |
//! | 13, 15 … 25 | Colours that leave no trail |
//! | 14, 16 … 24 | Labels, which change when they are touched |

use crate::rule::family::LiveRule;
use crate::rule::family::history::{BOUNDARY, DEAD, ENVELOPE, LIVE, MARKED_DEAD, MARKED_LIVE, START};
use crate::rule::{Neighbourhood, place};

pub const STATES: usize = 26;

const NO_TRAIL_MARK_LIVE: u8 = 7;
const NO_TRAIL_MARK_DEAD: u8 = 8;
const SECOND_COLOUR: u8 = 9;
const THIRD_COLOUR: u8 = 11;
const FIRST_WITHOUT_TRAIL: u8 = 13;
const VANISHING_LABEL: u8 = 14;
const REMOVABLE_LABEL: u8 = 16;
const CYCLING_LABELS: [u8; 3] = [18, 20, 22];
const HIDDEN_LABEL: u8 = 24;

/// Sets of states have a bit for each.
const ALL_LIVE: u32 = 0xaaaa_aaaa;

pub(super) fn next_state(rule: &LiveRule, cells: &Neighbourhood) -> u8 {
    let (cell, around) = (cells[place::C], rule.states_around(cells));
    let touches = |state: u8| around >> state & 1 != 0;
    let (is_alive, stays_clear) = (cell % 2 == 1, !touches(BOUNDARY));
    let is_touched = around & ALL_LIVE != 0 || touches(VANISHING_LABEL);
    let [first_label, second_label, third_label] = CYCLING_LABELS;
    match (cell, rule.is_alive_next(cells, |state| state % 2 == 1)) {
        (NO_TRAIL_MARK_LIVE | NO_TRAIL_MARK_DEAD | FIRST_WITHOUT_TRAIL.., _) if !stays_clear => DEAD,
        (_, true) if is_alive && stays_clear => cell,
        (LIVE, _) => ENVELOPE,
        (MARKED_LIVE | START, _) => MARKED_DEAD,
        (NO_TRAIL_MARK_LIVE | SECOND_COLOUR | THIRD_COLOUR, _) => cell + 1,
        _ if is_alive => DEAD,
        (BOUNDARY, _) => BOUNDARY,
        (MARKED_DEAD | NO_TRAIL_MARK_DEAD, true) => cell - 1,
        (_, true) => inherited(around & ALL_LIVE),
        (VANISHING_LABEL, _) => DEAD,
        (REMOVABLE_LABEL, _) if is_touched => VANISHING_LABEL,
        (HIDDEN_LABEL, _) if is_touched || touches(first_label) => first_label,
        _ if cell == first_label && touches(third_label) => third_label,
        _ if (cell == second_label || cell == third_label) && touches(cell - 2) => cell - 2,
        _ => cell,
    }
}

/// The state of a cell that is born among a set of live states. A colour is passed on if there is no other, and if any
/// marked parent is of the kind that leaves it as it is.
fn inherited(parents: u32) -> u8 {
    let highest = parents.checked_ilog2().unwrap_or(0) as u8;
    let mark = if highest < FIRST_WITHOUT_TRAIL { NO_TRAIL_MARK_LIVE } else { MARKED_LIVE };
    let leave_trails = parents & !(1 << NO_TRAIL_MARK_LIVE) & ((1 << FIRST_WITHOUT_TRAIL) - 1);
    match () {
        () if highest >= SECOND_COLOUR && parents & !(1 << mark) == 1 << highest => highest,
        () if parents != 0 && leave_trails == 0 => FIRST_WITHOUT_TRAIL,
        () => LIVE,
    }
}

//! John von Neumann's rule of 29 states, and the two that add three states to it so that signals can cross.
//!
//! | States | Kind of cell |
//! |---|---|
//! | 0 | Ground |
//! | 1 to 8 | Sensitized: it is being built, into what the next few pulses spell |
//! | 9 to 16 | Ordinary arrows east, north, west and south; and the same four excited |
//! | 17 to 24 | Special arrows, likewise. Each kind of arrow destroys the other. |
//! | 25 to 28 | Confluent: an AND gate that takes two generations. 26 is about to send a pulse, 27 sends one, and 28 does both. |
//! | 29 to 31 | A crossing, with a pulse across, down, or both ways |
//!
//! Where a rule's description is silent, as on a cell that two arrows build at once, it does what Golly 5.1 was seen to do.

use crate::rule::{Neighbourhood, Rgb, place};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VonNeumann {
    JvN29,
    /// Renato Nobili's. A confluent cell is a crossing if it has two inputs at right angles and two outputs, and holds
    /// its pulse if it has no output.
    Nobili32,
    /// Tim Hutton's. A new arrow's direction is relative to that of the one that builds it, which then withdraws.
    Hutton32,
}

const GROUND: u8 = 0;
const FIRST_ARROW: u8 = 9;
const CONFLUENT: u8 = 25;
const PRIMED: u8 = 26;
const SENDING: u8 = 27;
const PRIMED_AND_SENDING: u8 = 28;
const CROSSING_ACROSS: u8 = 29;
const CROSSING_DOWN: u8 = 30;
const CROSSING_BOTH: u8 = 31;

/// What the ground and each sensitized state become with no pulse, and with one.
const BUILT: [[u8; 2]; 9] = [[0, 1], [2, 3], [4, 5], [6, 7], [8, 11], [12, 17], [18, 19], [20, 25], [9, 10]];
/// The last sensitized state that is not one pulse from its end.
const LAST_EARLY: u8 = 3;

/// Directions are counted in quarter turns to the left, from east.
const SIDES: [usize; 4] = [place::E, place::N, place::W, place::S];

#[derive(Clone, Copy)]
struct Arrow {
    direction: usize,
    is_excited: bool,
    is_special: bool,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        let number = state.checked_sub(FIRST_ARROW).filter(|_| state < CONFLUENT)?;
        Some(Self { direction: usize::from(number % 4), is_excited: number & 4 != 0, is_special: number & 8 != 0 })
    }

    fn state(self) -> u8 {
        FIRST_ARROW + (self.direction % 4) as u8 + 4 * u8::from(self.is_excited) + 8 * u8::from(self.is_special)
    }

    fn with(self, is_special: bool, is_excited: bool) -> u8 {
        Self { is_special, is_excited, ..self }.state()
    }
}

/// A cell's neighbours, by direction.
struct Around([u8; 4]);

impl Around {
    /// The arrow on one side, if it points at the cell.
    fn incoming(&self, side: usize) -> Option<Arrow> {
        Arrow::of(self.0[side]).filter(|arrow| arrow.direction == (side + 2) % 4)
    }

    /// The sides that have an ordinary arrow pointing at the cell.
    fn inputs(&self) -> impl Iterator<Item = usize> + Clone {
        (0..4).filter(|&side| self.incoming(side).is_some_and(|arrow| !arrow.is_special))
    }

    /// The number of arrows that do not point at it.
    fn outputs(&self) -> usize {
        (0..4).filter(|&side| Arrow::of(self.0[side]).is_some() && self.incoming(side).is_none()).count()
    }

    fn has_pulse_from(&self, side: usize, is_special: bool) -> bool {
        self.incoming(side).is_some_and(|arrow| arrow.is_excited && arrow.is_special == is_special)
    }

    fn has_pulse(&self, is_special: bool) -> bool {
        (0..4).any(|side| self.has_pulse_from(side, is_special))
    }

    /// Whether an arrow gets a pulse from one of its kind or from a confluent cell, on a side that it does not point at.
    fn feeds(&self, arrow: Arrow) -> bool {
        let is_sending = |side: usize| {
            [SENDING, PRIMED_AND_SENDING, CROSSING_BOTH, [CROSSING_ACROSS, CROSSING_DOWN][side % 2]]
                .contains(&self.0[side])
        };
        (0..4).any(|side| side != arrow.direction && (self.has_pulse_from(side, arrow.is_special) || is_sending(side)))
    }

    /// What an arrow becomes in von Neumann's rule.
    fn transmitted(&self, arrow: Arrow) -> u8 {
        if self.has_pulse(!arrow.is_special) { GROUND } else { arrow.with(arrow.is_special, self.feeds(arrow)) }
    }

    fn crossing(&self) -> u8 {
        let has_pulse_along = |axis: usize| self.has_pulse_from(axis, false) || self.has_pulse_from(axis + 2, false);
        match (has_pulse_along(0), has_pulse_along(1)) {
            (false, false) => CONFLUENT,
            (true, false) => CROSSING_ACROSS,
            (false, true) => CROSSING_DOWN,
            (true, true) => CROSSING_BOTH,
        }
    }

    /// What a cell that is being built becomes in Hutton's rule. Only an ordinary pulse counts as a 1.
    fn built_relatively(&self, cell: u8) -> u8 {
        const WITH_NO_BUILDER: [u8; 9] = [0, 2, 4, 6, 8, 7, 17, 15, 8];
        const PRECEDENCE: [usize; 4] = [2, 3, 0, 1];
        let builder = PRECEDENCE.into_iter().find_map(|side| self.incoming(side).filter(|arrow| arrow.is_excited));
        let Some(builder) = builder else { return WITH_NO_BUILDER[usize::from(cell)] };
        let built = BUILT[usize::from(cell)][usize::from(self.has_pulse(false))];
        match Arrow::of(built) {
            _ if built == GROUND => builder.with(false, false),
            // This one is the builder's state moved on by four, even where that builder is special.
            Some(Arrow { direction: 0, is_special: true, .. }) => builder.state() + 4,
            Some(arrow) => Arrow { direction: arrow.direction + builder.direction, ..arrow }.state(),
            None => built,
        }
    }

    /// What an ordinary arrow becomes in Hutton's rule. It withdraws as the cell ahead is finished.
    fn ordinary_builder(&self, arrow: Arrow) -> u8 {
        let (ahead, is_fed) = (self.0[arrow.direction], self.feeds(arrow));
        let built = BUILT.get(usize::from(ahead)).map(|built| built[usize::from(arrow.is_excited)]);
        let builds_ordinary = built.and_then(Arrow::of).is_some_and(|built| !built.is_special);
        let is_behind_special = Arrow::of(ahead).is_some_and(|ahead| ahead.is_special && !ahead.is_excited);
        match () {
            () if self.has_pulse(true) || (is_fed && (builds_ordinary || is_behind_special)) => GROUND,
            () if built == Some(CONFLUENT) => BUILT[usize::from(GROUND)][usize::from(is_fed)],
            () if !is_fed && arrow.is_excited && ahead <= LAST_EARLY => arrow.with(true, true),
            () => arrow.with(false, is_fed),
        }
    }

    /// What an excited special arrow becomes there. It stands for a 0 while an ordinary line builds the cell ahead.
    fn special_builder(&self, arrow: Arrow) -> u8 {
        let ahead = self.0[arrow.direction];
        if ahead == GROUND {
            return arrow.with(true, self.has_pulse(true));
        }
        let Some(&[built, _]) = BUILT.get(usize::from(ahead)).filter(|_| self.inputs().next().is_some()) else {
            return self.transmitted(arrow);
        };
        match (built < FIRST_ARROW, self.has_pulse(false)) {
            (true, has_pulse) => arrow.with(!has_pulse, true),
            (false, true) => GROUND,
            (false, false) => arrow.with(false, false),
        }
    }
}

impl VonNeumann {
    const ALL: [Self; 3] = [Self::JvN29, Self::Nobili32, Self::Hutton32];

    /// Its name, and then the one that it had in early releases of Golly.
    pub fn names(self) -> [&'static str; 2] {
        [["JvN29", "JvN-29"], ["Nobili32", "JvN-32"], ["Hutton32", "modJvN-32"]][self as usize]
    }

    pub fn named(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.names().iter().any(|name| name.eq_ignore_ascii_case(text)))
    }

    pub(super) fn states(self) -> usize {
        usize::from(if self == Self::JvN29 { PRIMED_AND_SENDING } else { CROSSING_BOTH }) + 1
    }

    pub(super) fn next_state(self, cells: &Neighbourhood) -> u8 {
        let (cell, around) = (cells[place::C], Around(SIDES.map(|side| cells[side])));
        match (Arrow::of(cell), self) {
            (Some(arrow), Self::Hutton32) if !arrow.is_special => around.ordinary_builder(arrow),
            (Some(arrow), Self::Hutton32) if arrow.is_excited => around.special_builder(arrow),
            (Some(arrow), _) => around.transmitted(arrow),
            _ if cell >= CONFLUENT => self.confluent(cell, &around),
            (None, Self::Hutton32) => around.built_relatively(cell),
            (None, _) => BUILT[usize::from(cell)][usize::from(around.has_pulse(false) || around.has_pulse(true))],
        }
    }

    fn confluent(self, cell: u8, around: &Around) -> u8 {
        let (inputs, outputs) = (around.inputs(), around.outputs());
        let is_fed = inputs.clone().next().is_some() && inputs.clone().all(|side| around.has_pulse_from(side, false));
        let is_crossing = match self {
            Self::JvN29 => false,
            Self::Nobili32 => outputs == 2 && inputs.clone().count() == 2 && inputs.sum::<usize>() % 2 == 1,
            Self::Hutton32 => {
                let incoming = (0..4).filter_map(|side| around.incoming(side)).count();
                cell >= CROSSING_ACROSS || (cell == CONFLUENT && outputs == 2 && incoming == 2)
            }
        };
        let holds = self == Self::Nobili32 && outputs == 0;
        match (cell, is_fed) {
            _ if around.has_pulse(true) => GROUND,
            _ if is_crossing => around.crossing(),
            (PRIMED | SENDING | PRIMED_AND_SENDING, false) if holds => cell,
            (PRIMED | PRIMED_AND_SENDING, false) => SENDING,
            (PRIMED | PRIMED_AND_SENDING, true) => PRIMED_AND_SENDING,
            (_, false) => CONFLUENT,
            (_, true) => PRIMED,
        }
    }

    /// Building is red, ordinary arrows are blue and green, special ones purple and pink, and confluent cells yellow.
    pub fn colour(state: u8) -> Rgb {
        let shade = |[red, green, blue]: Rgb, step: u8| [red, green + 14 * step, blue];
        match Arrow::of(state) {
            None if state < FIRST_ARROW => shade([255, 20, 20], state),
            Some(Arrow { direction, is_excited, is_special }) => {
                let by_kind = [[[80, 90, 255], [40, 205, 70]], [[170, 50, 200], [255, 130, 230]]];
                shade(by_kind[usize::from(is_special)][usize::from(is_excited)], direction as u8)
            }
            None if state == CONFLUENT => [190, 150, 40],
            None => shade([255, 170, 110], state - CONFLUENT),
        }
    }

    #[cfg(feature = "view")]
    pub fn state_name(state: u8) -> String {
        const PULSES: [&str; 8] = ["", " 0", " 1", " 00", " 01", " 10", " 11", " 000"];
        const OTHERS: [&str; 7] = [
            "Confluent",
            "Confluent, primed",
            "Confluent, sending",
            "Confluent, primed and sending",
            "Crossing, with a pulse across",
            "Crossing, with a pulse down",
            "Crossing, with both pulses",
        ];
        match Arrow::of(state) {
            None if state == GROUND => "Ground".to_owned(),
            None if state < FIRST_ARROW => format!("Sensitized{}", PULSES[usize::from(state - 1)]),
            Some(Arrow { direction, is_excited, is_special }) => {
                let kind = if is_special { "Special" } else { "Ordinary" };
                let way = ["east", "north", "west", "south"][direction];
                format!("{kind}, {way}{}", if is_excited { ", excited" } else { "" })
            }
            None => OTHERS[usize::from(state - CONFLUENT)].to_owned(),
        }
    }
}

//! A circuit's datasheet: what one input does to it, and how soon it can take another.
//!
//! [`setup`] tells the circuit from its input, [`response`] runs one input, and [`repeat_time`] proves what two do.

mod repeat_time;
mod response;
mod setup;

use num_bigint::BigInt;
use num_integer::Integer as _;

use super::identify::subject::Subject;
use crate::base::{Integer, Offset, Rect, Result};
use crate::objects::{Catalogue, Cell, Motion, Object, PlacedObject, corners, split};
use crate::pattern::Pattern;
use response::Response;
use setup::{Circuit, Input};

/// What [`Pattern::circuit`] proves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Datasheet {
    /// What goes in.
    pub inputs: Vec<Signal>,
    /// What comes out.
    pub outputs: Vec<Signal>,
    /// The objects that the circuit would have had with no input, and has not. It is restored if it has lost and gained none.
    pub lost: Vec<PlacedObject>,
    /// The still lifes and oscillators that it has instead.
    pub gained: Vec<PlacedObject>,
    /// The spacings at which it takes a second input, or why there are none.
    pub spacings: Result<Spacings, NoRepeat>,
}

impl Datasheet {
    /// Whether the circuit ends as it would have with no input.
    pub fn is_restored(&self) -> bool {
        self.lost.is_empty() && self.gained.is_empty()
    }
}

/// The generations between two inputs at which the second does what the first did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spacings {
    /// Only multiples of this count. It is 1 unless an oscillator takes part.
    pub period: u64,
    /// The least from which on all work.
    pub repeat_time: u64,
    /// Closer ones that also work, rising.
    pub overclocks: Vec<u64>,
}

/// Why a circuit has no repeat time. It displays as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoRepeat {
    /// The first input changes it.
    #[error("the circuit is not restored")]
    NotRestored,
    /// The input cannot have come from afar.
    #[error("a later input would hit the circuit on its way in")]
    InputBlocked,
    /// An output flies back into the next input, or a later output catches it up.
    #[error("a ship of the first signal meets one of the second at spacings however wide")]
    ShipsMeet,
    /// It may have one, but the proof is out of reach.
    #[error("too many spacings would have to be run to prove one")]
    Unproved,
}

/// What goes into a circuit, or comes out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Signal {
    /// A spaceship.
    #[non_exhaustive]
    Ship {
        /// Its name on Catagolue.
        apgcode: String,
        /// Its common name, if the rule is Life and it has one.
        name: Option<&'static str>,
        /// Its period and displacement.
        motion: Motion,
        /// x·dy - y·dx for its centre of mass, rounded down, where (dx, dy) is its direction in lowest terms.
        lane: Integer,
        /// The time at which that centre is nearest to the cell (0, 0), rounded down.
        timing: Integer,
        /// For a glider that comes out where one glider went in, whether their lanes differ in parity.
        changes_colour: Option<bool>,
    },
    /// Any other, such as a Herschel.
    #[non_exhaustive]
    Cells {
        /// The box around it.
        bounds: Rect,
        /// When it is there.
        time: u64,
    },
}

impl Pattern {
    /// The datasheet of a circuit: still lifes and oscillators, with one incoming ship or with any signal in the rectangle `input`.
    /// Of a stream of ships only the first is the input, and ships that are leaving are ignored. Times count from the pattern's generation.
    ///
    /// Five cells or more that die out unaided mark an output, as a ghost Herschel does. The first signal that has those cells,
    /// and at most one more, is taken away there.
    ///
    /// ```
    /// let eater: hashlife::Pattern = "bo$2bo$3o2$4b2o$4bobo$6bo$6b2o!".parse()?;
    /// let datasheet = eater.circuit(None)?;
    /// assert!(datasheet.is_restored() && datasheet.outputs.is_empty());
    /// assert_eq!(datasheet.spacings.unwrap().repeat_time, 14);
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn circuit(&self, input: Option<&Rect>) -> Result<Datasheet> {
        let pattern = self.as_studied()?;
        let (listed, control) = (pattern.listed()?, pattern.control());
        Subject::with(&pattern, |subject| {
            subject.under(&control, |subject| {
                let circuit = Circuit::of(subject, &listed.cells, input)?;
                let response = Response::of(subject, &circuit)?;
                let [lost, gained] = response.changes(subject, &circuit)?;
                let spacings = match lost.is_empty() && gained.is_empty() {
                    true => repeat_time::spacings(subject, &circuit, &response, &control)?,
                    false => Err(NoRepeat::NotRestored),
                };
                let (inputs, outputs) = signals(subject, &circuit, &response)?;
                Ok(Datasheet { inputs, outputs, lost, gained, spacings })
            })
        })
    }
}

/// The inputs and the outputs.
fn signals(subject: &Subject<'_>, circuit: &Circuit, response: &Response) -> Result<(Vec<Signal>, Vec<Signal>)> {
    let of_cells = |cells: &[Cell], time: i64| {
        let (low, high) = corners(cells);
        let bounds = Rect::from_edges(low.x, low.y, high.x + 1, high.y + 1).translated(&subject.origin);
        Signal::Cells { bounds, time: (circuit.start + time).unsigned_abs() }
    };
    let of_ships = |ships: &[Object], input_lane: Option<&BigInt>| {
        let mut signals = Vec::new();
        for ship in ships {
            for ship in split(&subject.lists, &mut Catalogue::default(), ship)? {
                let PlacedObject { apgcode, name, motion, .. } =
                    PlacedObject::of(&ship, 0, subject.rule, &subject.lists, &subject.origin)?;
                let (lane, timing) = lane_and_timing(&ship, &subject.origin);
                let changes_colour =
                    input_lane.filter(|_| ship.orbit.is_glider()).map(|input| (input - &lane).is_odd());
                let (lane, timing) = (Integer(lane), Integer(timing + circuit.start));
                signals.push((
                    (motion.clone(), lane.clone(), timing.clone()),
                    Signal::Ship { apgcode, name, motion, lane, timing, changes_colour },
                ));
            }
        }
        signals.sort_by(|a, b| a.0.cmp(&b.0));
        Result::<_>::Ok(Vec::from_iter(signals.into_iter().map(|(_, signal)| signal)))
    };
    let (inputs, input_lane) = match &circuit.input {
        Input::Cells(cells) => (vec![of_cells(cells, 0)], None),
        Input::Ships(ships) => {
            let is_one_glider = ships.len() == 1 && ships[0].orbit.is_glider();
            (of_ships(ships, None)?, is_one_glider.then(|| lane_and_timing(&ships[0], &subject.origin).0))
        }
    };
    let mut outputs = of_ships(&response.ships, input_lane.as_ref())?;
    outputs.extend(response.taken.iter().map(|(time, cells)| of_cells(cells, *time)));
    Ok((inputs, outputs))
}

/// See [`Signal::Ship`].
fn lane_and_timing(ship: &Object, origin: &Offset) -> (BigInt, BigInt) {
    let (period, shift, track) = (ship.orbit.period(), ship.orbit.shift, ship.track(0));
    // The centre of mass at time 0, times `scale`.
    let scale = BigInt::from(ship.orbit.weight()) * period;
    let (mut x, mut y) = (&origin.x * &scale, &origin.y * &scale);
    for [across, down] in (0..period).flat_map(|time| ship.at(time).map(move |cell| track.comoving(cell, time))) {
        (x, y) = (x + across, y + down);
    }
    let lane = (&x * shift.y - &y * shift.x).div_floor(&(&scale * shift.x.gcd(&shift.y)));
    let timing = (-(x * shift.x + y * shift.y) * period).div_floor(&(scale * (shift.x.pow(2) + shift.y.pow(2))));
    (lane, timing)
}

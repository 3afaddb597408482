//! Brian Silverman's WireWorld, in which electrons run along wires.

use super::{CaseList, Definition, Group, Shape, Transitions};
use crate::base::Result;
use crate::rule::Rgb;

pub const NAME: &str = "WireWorld";

const EMPTY: u8 = 0;
const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

#[cfg(feature = "view")]
pub const STATE_NAMES: [&str; 4] = ["Empty", "Electron head", "Electron tail", "Wire"];

/// The customary ones: grey, blue, white and orange.
pub const COLOURS: [Rgb; 4] = [[48, 48, 48], [0, 128, 255], [255, 255, 255], [255, 128, 0]];

/// A head becomes a tail, and a tail wire. Wire becomes a head if one or two of its neighbours are heads.
pub fn transitions() -> Result<Transitions> {
    let (states, shape) = (COLOURS.len(), Shape::Moore);
    let mut cases = CaseList::new(states, shape, Group::AnyOrder, u64::MAX);
    let [head, tail, wire] = [HEAD, TAIL, WIRE].map(|state| cases.set_of(&[state]));
    let (any, other) = (cases.set_of(&[EMPTY, HEAD, TAIL, WIRE]), cases.set_of(&[EMPTY, TAIL, WIRE]));
    cases.add(&[head, any, any, any, any, any, any, any, any], TAIL)?;
    cases.add(&[tail, any, any, any, any, any, any, any, any], WIRE)?;
    cases.add(&[wire, head, any, other, other, other, other, other, other], HEAD)?;
    Ok(Transitions::new(states, shape, Definition::Cases(cases.finish())))
}

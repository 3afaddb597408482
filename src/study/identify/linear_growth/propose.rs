//! Places a [sketch](crate::study::identify::sketch) on the pattern. Only its measure of the gaps between the parts bears on the proof.

use num_bigint::{BigInt, BigUint};
use num_traits::FromPrimitive;

use super::Web;
use crate::objects::Result;
use crate::study::identify::sketch::Squares;
use crate::study::identify::subject::Subject;
use crate::tree::State;

/// The web that a pattern seems to be, 2 to the power of `exponent` generations after the start.
pub(super) fn web_of(subject: &mut Subject<'_>, state: &State, exponent: u64) -> Result<Option<Web>> {
    let (squares, time) = (Squares::of(subject, state, exponent)?, BigUint::from(1u8) << exponent);
    let Some(mut sketch) = squares.joints(subject.store) else { return Ok(None) };
    squares.add_strands(subject, &mut sketch)?;
    let places = Vec::from_iter((0..sketch.len()).map(|joint| subject.origin.plus(&sketch.travel(joint, &time))));
    // The proof derives these two from the gap.
    let gap = sketch.gap().min(1.0);
    let reach = gap * (exponent as f64).exp2() / 32.0;
    let sizes = BigInt::from_f64(reach).zip(BigInt::from_f64(reach * gap / 16.0));
    Ok(sizes.map(|(reach, width)| Web { sketch, state: state.clone(), places, reach, width }))
}

//! The frames of a macrocell file. The last is read, with its own generation.

use num_bigint::BigUint;

use crate::base::{Error, MAX_LOG2, Natural, Result, quote, within_limit};
use crate::pattern::format::lines::{decode, tagged};

/// From `#FRAMES count start step`.
struct Schedule {
    count: BigUint,
    start: BigUint,
    step: BigUint,
}

/// From `#FRAME index node`.
pub(super) struct Frame {
    index: BigUint,
    pub node: u64,
    pub line: u64,
}

#[derive(Default)]
pub(super) struct Timeline {
    schedule: Option<Schedule>,
    last: Option<Frame>,
}

fn numbers<const N: usize>(text: &[u8], form: &str) -> Result<[BigUint; N]> {
    let numbers = decode(text).split_whitespace().map(|word| Some(word.parse::<Natural>().ok()?.0)).collect();
    Option::and_then(numbers, |numbers: Vec<_>| numbers.try_into().ok())
        .ok_or_else(|| Error::invalid(format!("{} is not like `{form}`", quote(text))))
}

impl Timeline {
    /// Reads a `#` line, and tells whether it was a timeline's.
    pub fn read(&mut self, text: &[u8], line: u64) -> Result<bool> {
        // In small letters, these are the first words of comments.
        if !text.starts_with(b"#FRAME") {
            return Ok(false);
        }
        if let Some(text) = tagged(text, "#FRAMES") {
            let [count, start, step] = numbers(text, "count start step")?;
            self.schedule = Some(Schedule { count, start, step });
        } else if let Some(text) = tagged(text, "#FRAME") {
            let [index, node] = numbers(text, "index node")?;
            if self.last.as_ref().is_none_or(|last| last.index <= index) {
                self.last = Some(Frame { index, node: node.try_into().unwrap_or(u64::MAX), line });
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The last frame and its generation, if the file has a timeline.
    pub fn finish(self) -> Result<Option<(Frame, BigUint)>> {
        match (self.schedule, self.last) {
            (None, None) => Ok(None),
            (None, Some(frame)) => {
                Err(Error::invalid("no #FRAMES line gives this frame a generation").at_line(frame.line))
            }
            (Some(Schedule { count, start, step }), Some(frame)) if &frame.index + 1u8 >= count => {
                let generation = start + &frame.index * step;
                let too_late = || Error::too_large(format!("the last frame is past the limit of 2^{MAX_LOG2}"));
                within_limit(&generation).then_some(Some((frame, generation))).ok_or_else(too_late)
            }
            (Some(schedule), None) if schedule.count.bits() == 0 => Ok(None),
            (Some(_), _) => Err(Error::invalid("the file was cut short: its timeline lacks the last frame")),
        }
    }
}

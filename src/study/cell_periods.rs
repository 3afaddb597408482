//! Each cell's period in an oscillator, for drawing.

use num_traits::ToPrimitive;

use super::identify::Kind;
use super::identify::subject::Subject;
use crate::base::{Error, Offset, Result};
use crate::objects::{Cell, Obstacle};
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;

impl Pattern {
    /// Each cell of the oscillator that it is or becomes, with its own least period, and the point from which those are measured.
    pub(crate) fn cell_periods(&self) -> Result<(Vec<(Cell, usize)>, Offset)> {
        let (pattern, control) = (self.as_studied()?, self.control());
        if pattern.rule().has_many_states() {
            return Err(Error::invalid(format!("a period map is for two states, and {} has more", pattern.rule())));
        }
        let analysis = Universe::new(pattern.clone()).identify(&control.muted())?;
        let (Kind::Oscillator | Kind::StillLife, Some(motion), Some(pre_period)) =
            (analysis.kind, analysis.motion, analysis.pre_period)
        else {
            control.check()?;
            return Err(Error::invalid(format!(
                "a period map is of an oscillator, and this pattern is not one: its kind is {}",
                analysis.kind.to_string().replace('_', " ")
            )));
        };
        let periods = Subject::with(&pattern, |subject| {
            subject.under(&control, |subject| {
                let onset = subject.advance(&subject.start.clone(), pre_period.0)?;
                let period = motion.period.0.to_usize().ok_or(Obstacle::TooLarge)?;
                Ok((subject.orbit(&onset, period, &Offset::default())?.cell_periods(), subject.origin.clone()))
            })
        });
        periods.map_err(|obstacle| match obstacle {
            Obstacle::Stopped(stop) => stop.into(),
            _ => Error::too_large("the oscillator has too many cells in all its phases for a period map"),
        })
    }
}

//! The phases of a periodic pattern.

use crate::base::{Error, Result};
use crate::pattern::universe::Universe;
use crate::pattern::{Pattern, other_background};
use crate::rule::Background;
use crate::study::identify;

/// The longest period whose phases are all tried.
const MAX_PERIOD: u64 = 100_000;

impl Pattern {
    /// Its least period, or none if it is proved not to recur from its present state.
    pub(super) fn period(&self) -> Result<Option<u64>> {
        let Some(period) = identify::least_period(self, &self.control())? else { return Ok(None) };
        let too_long = || Error::too_large(format!("a period of {period} is past the limit of {MAX_PERIOD} phases"));
        u64::try_from(&period).ok().filter(|&period| period <= MAX_PERIOD).map(Some).ok_or_else(too_long)
    }

    /// Its first `count` phases with their numbers, but for those on the other background.
    pub(super) fn phases(
        &self,
        count: u64,
        background: Background,
    ) -> Result<impl Iterator<Item = Result<(u64, Self)>>> {
        let alternates = self.rule().compiled().strobes;
        if self.background() != background && (count == 1 || !alternates) {
            return Err(other_background());
        }
        let (mut universe, control) = (Universe::new(self.clone()), self.control().muted());
        let phases = (0..count).map(move |phase| {
            if phase > 0 {
                universe.advance_with(&1.into(), &control)?;
            }
            Ok((universe.pattern.background() == background).then(|| (phase, universe.pattern.clone())))
        });
        Ok(phases.filter_map(Result::transpose))
    }
}

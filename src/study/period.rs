//! The way in to what `period` says: [`small_patterns`] first, and the [general searches](identify) for all else.

use std::time::Instant;

use num_bigint::BigUint;

use super::identify::{self, Analysis};
use super::small_patterns;
use crate::base::{Control, Error, Natural, Result};
use crate::objects::MAX_TIME;
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;

impl Universe {
    /// Finds out what the pattern is, and leaves it at its generation. See [`Analysis`], and for a History rule
    /// [`Pattern::as_studied`].
    ///
    /// The search ends on [`Kind::Unknown`](crate::Kind::Unknown) when `control` stops it, or after ten seconds if that
    /// has no deadline. It ends sooner on growth that no proof allows, and then has a [`Trend`](crate::Trend).
    pub fn identify(&mut self, control: &Control) -> Result<Analysis> {
        self.check_reach(&MAX_TIME.unsigned_abs().into())?;
        Ok(analyse(&self.pattern.as_studied()?, None, control))
    }

    /// The same, but first tries whether the pattern recurs after `period`, which costs about as much
    /// as advancing that far. The analysis has the true period, whether or not that is the one claimed.
    ///
    /// ```
    /// use hashlife::{Control, Pattern, Universe};
    ///
    /// let mut pulsar = Universe::new(Pattern::builtin("pulsar").unwrap());
    /// let analysis = pulsar.identify_expecting(&6.into(), &Control::new())?;
    /// assert_eq!(analysis.motion.unwrap().period, 3.into());
    /// # Ok::<(), hashlife::Error>(())
    /// ```
    pub fn identify_expecting(&mut self, period: &Natural, control: &Control) -> Result<Analysis> {
        if period.0.bits() == 0 {
            return Err(Error::invalid("a period is at least 1"));
        }
        self.check_reach(period.max(&MAX_TIME.unsigned_abs().into()))?;
        Ok(analyse(&self.pattern.as_studied()?, Some(&period.0), control))
    }
}

fn analyse(pattern: &Pattern, expected: Option<&BigUint>, control: &Control) -> Analysis {
    let started = Instant::now();
    let mut analysis =
        small_patterns::identify(pattern, control).unwrap_or_else(|| identify::search(pattern, expected, control));
    analysis.add_synthesis(&pattern.clone().with_control(identify::for_statistics(control, started).muted()));
    analysis
}

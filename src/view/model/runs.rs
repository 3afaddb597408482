//! Moving in time.

use std::sync::Arc;

use super::Model;
use super::action::Run;
use super::undo::Change;
use super::waypoints::stops;
use crate::base::{Control, Error, Natural, Result};
use crate::output::report::grouped;
use crate::pattern::Pattern;
use crate::pattern::universe::Universe;

impl Model {
    pub(super) fn target_of(&self, run: Run) -> Natural {
        let (document, now) = (&self.history.current, self.generation());
        match run {
            Run::Forward(step) => &now + &step.0,
            Run::Back(step) => now.checked_sub(&step.0).unwrap_or_default().max(document.first_generation()),
            Run::To(generation) => generation.0,
            Run::Rewind => document.last_start().unwrap_or(now),
        }
    }

    /// A run forward shows each of its stages. One that goes back shows only its end, since it starts in the past.
    pub(super) fn run_to(&mut self, target: &Natural, control: &Control) -> Result<()> {
        let (document, goes_back) = (&self.history.current, *target < self.generation());
        let start = document.start_for(target).cloned().ok_or_else(|| {
            let first = grouped(document.first_generation());
            Error::invalid(format!("the pattern starts at generation {first}, and nothing is known before that"))
        })?;
        let known =
            [Some(&*start), Some(&document.pattern).filter(|_| !goes_back), self.waypoints.before(&start, target)];
        let from = known.into_iter().flatten().max_by_key(|pattern| pattern.generation()).unwrap_or(&start).clone();
        let stops = if goes_back { stops(&from.generation(), target) } else { vec![target.clone()] };
        let mut universe = Universe::new(from);
        for stop in stops {
            let distance = stop.checked_sub(&universe.pattern.generation()).unwrap_or_default();
            universe.advance_in_stages(&distance, control, |pattern| self.pass(&start, pattern, !goes_back))?;
        }
        if self.generation() == *target { Ok(()) } else { self.record_run(&universe.pattern) }
    }

    fn pass(&mut self, start: &Arc<Pattern>, pattern: &Pattern, is_shown: bool) -> Result<()> {
        self.waypoints.add(start, pattern);
        self.trim_if_due();
        if is_shown { self.record_run(pattern) } else { Ok(()) }
    }

    fn record_run(&mut self, pattern: &Pattern) -> Result<()> {
        let document = self.history.current.reaching(pattern.clone());
        if document.has_the_edits_of(&self.history.current) {
            return self.record(document, Change::Run);
        }
        self.record(document, Change::Single)?;
        let message = "That is before your last change, which was left behind. Undo brings it back.";
        self.shared.announce(|status| status.notify(message, false));
        Ok(())
    }
}

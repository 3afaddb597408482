//! Runs the strategies by turns, until one proves something or time runs out.
//!
//! Each gets its share of the time, so none can starve the one that would succeed. Which one wins
//! may vary from run to run. The answer does not, since each goes on to the least period.

use std::time::{Duration, Instant};

use super::ash::{Ash, Settler};
use super::emitter::{Emitter, Seeker};
use super::lab::Lab;
use super::obstacle::Result;
use super::recurrence::{Gallop, Return, Sightings, Sweep};
use crate::control::Control;

/// The least time that one turn is given.
const SHORTEST_TURN: Duration = Duration::from_millis(100);
/// Methuselahs and guns are mostly below this population, and above it recurrence is likelier.
const SMALL: u32 = 20_000;

pub(super) enum Finding {
    Return(Return),
    Ash(Ash),
    Emitter(Emitter),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strategy {
    Sweep,
    Gallop,
    Settle,
    Emit,
}

struct Account {
    strategy: Strategy,
    share: u32,
    spent: Duration,
}

pub(super) struct Search {
    sightings: Sightings,
    pub sweep: Sweep,
    pub gallop: Gallop,
    settler: Settler,
    pub seeker: Seeker,
    pub short_of_memory: bool,
    /// Whether the pattern became too large, or too far spread, to be divided into objects.
    pub outgrew_objects: bool,
}

impl Search {
    pub fn new(lab: &Lab<'_>, sightings: Sightings) -> Self {
        let start = &lab.start;
        let (sweep, gallop, settler, seeker) =
            (Sweep::new(start), Gallop::new(start), Settler::new(start), Seeker::new(start));
        Self { sightings, sweep, gallop, settler, seeker, short_of_memory: false, outgrew_objects: false }
    }

    /// `control` has a deadline.
    pub fn run(&mut self, lab: &mut Lab<'_>, control: &Control) -> Option<Finding> {
        let (started, budget) = (Instant::now(), control.time_left()?);
        let shares = if lab.population(&lab.start) < SMALL.into() { [2, 1, 4, 4] } else { [8, 8, 1, 1] };
        let strategies = [Strategy::Sweep, Strategy::Gallop, Strategy::Settle, Strategy::Emit].into_iter().zip(shares);
        // Objects that never meet are a matter of the unbounded plane.
        let strategies = strategies.take(if lab.rule.grid().is_some() { 2 } else { 4 });
        let mut accounts: Vec<_> =
            strategies.map(|(strategy, share)| Account { strategy, share, spent: Duration::ZERO }).collect();
        while control.check().is_ok() {
            let (place, account) =
                accounts.iter_mut().enumerate().min_by_key(|(_, account)| account.spent / account.share)?;
            // A turn that is cut short leaves its RESULTs behind, and the next is longer.
            let promising = account.strategy == Strategy::Emit && self.seeker.is_promising();
            let length = if promising { budget / 2 } else { SHORTEST_TURN }.max(4 * account.spent);
            let (turn, clock) = (control.with_timeout(length), Instant::now());
            let outcome = lab.under(&turn, |lab| self.take_turn(lab, account.strategy));
            account.spent += clock.elapsed();
            let is_over = match account.strategy {
                Strategy::Sweep => false,
                Strategy::Gallop => self.gallop.is_over(lab),
                Strategy::Settle => self.settler.is_over(),
                Strategy::Emit => self.seeker.is_over(),
            };
            match outcome {
                Ok(Some(finding)) => return Some(finding),
                Err(obstacle) if obstacle.is_lasting() => match accounts.remove(place).strategy {
                    Strategy::Sweep => self.short_of_memory = true,
                    Strategy::Settle | Strategy::Emit => self.outgrew_objects = true,
                    Strategy::Gallop => {}
                },
                _ if is_over => drop(accounts.remove(place)),
                _ => {}
            }
            control.report_fraction(started.elapsed().div_duration_f64(budget));
            control.report_generation(&self.gallop.state.generation);
        }
        None
    }

    fn take_turn(&mut self, lab: &mut Lab<'_>, strategy: Strategy) -> Result<Option<Finding>> {
        Ok(match strategy {
            Strategy::Sweep => self.sweep.sample(lab, &mut self.sightings)?.map(Finding::Return),
            Strategy::Gallop => self.gallop.sample(lab, &mut self.sightings)?.map(Finding::Return),
            Strategy::Settle => self.settler.attempt(lab)?.map(Finding::Ash),
            Strategy::Emit => self.seeker.attempt(lab)?.map(Finding::Emitter),
        })
    }
}

//! Recurrence of the whole pattern. Fingerprints propose, and only exact comparison accepts.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::cycle::Return;
use super::recipe_period::Clock;
use super::subject::Subject;
use crate::base::Offset;
use crate::objects::{MAX_TIME, Obstacle, Result};
use crate::rule::Parity;
use crate::tree::{Fingerprint, Fingerprints, State};

/// At some 256 bytes each, sightings may take a sixteenth of the memory limit.
const MEMORY_PER_SIGHTING: u64 = 16 * 256;

/// All that translates have in common: the fingerprint, the box's size, and its place on bounded axes.
type ShapeKey = (Option<(Fingerprint, Offset, Offset)>, Parity);

/// The times at which the pattern has been seen, by what it looked like.
#[derive(Default)]
pub(super) struct Sightings {
    fingerprints: Fingerprints,
    times: FxHashMap<ShapeKey, Vec<i64>>,
}

impl Sightings {
    /// Sightings in which all states of one population and size look alike.
    #[cfg(test)]
    pub fn colliding() -> Self {
        Self { fingerprints: Fingerprints::with_bases(1, 1), times: FxHashMap::default() }
    }

    /// Records a state, unless it is a translate of one recorded before.
    pub fn record(&mut self, subject: &mut Subject<'_>, state: &State) -> Result<Option<Return>> {
        let looks = state.tree.bounds(subject.store).map(|bounds| {
            let (width, height) = subject.rule.grid().map_or((0, 0), |grid| (grid.width, grid.height));
            let place = Offset { x: &bounds.left * width.signum(), y: &bounds.top * height.signum() };
            (
                self.fingerprints.of(subject.store, &state.tree, &bounds),
                Offset::new(bounds.width().0, bounds.height().0),
                place,
            )
        });
        if self.times.len() as u64 > subject.store.resources().memory() / MEMORY_PER_SIGHTING {
            return Err(Obstacle::TooLarge);
        }
        let (time, times) = (
            subject.time(state),
            self.times.entry((looks, subject.lists.compiled.parity(&state.generation))).or_default(),
        );
        for &other_time in times.iter().filter(|&&other| other != time) {
            let other = if other_time < time {
                subject.advance_to(&subject.start.clone(), other_time)
            } else {
                subject.advance_to(state, other_time)
            }?;
            let (earlier, later) = if other_time < time { (&other, state) } else { (state, &other) };
            if let Some(shift) = subject.translation(earlier, later)? {
                return Ok(Some(Return { state: earlier.clone(), period: time.abs_diff(other_time).into(), shift }));
            }
        }
        times.push(time);
        Ok(None)
    }
}

/// Baby steps and giant steps. A round records m states in a row, then m more that are m apart, so
/// every difference up to m² occurs. The next round doubles m.
pub(super) struct BabyGiantSteps {
    state: State,
    stride: i64,
    /// States recorded in this round.
    recorded: i64,
    round_start: i64,
    /// The state at this time has no period up to this one.
    pub ruled_out: (i64, i64),
}

impl BabyGiantSteps {
    pub fn new(start: &State) -> Self {
        Self { state: start.clone(), stride: 4, recorded: 0, round_start: 0, ruled_out: (0, 0) }
    }

    pub fn sample(&mut self, subject: &mut Subject<'_>, sightings: &mut Sightings) -> Result<Option<Return>> {
        let step = if self.recorded < self.stride { self.recorded.min(1) } else { self.stride };
        let state = subject.advance(&self.state, step.unsigned_abs())?;
        let found = sightings.record(subject, &state)?;
        let covered = subject.time(&state) - self.round_start;
        if found.is_none() && covered > self.ruled_out.1 {
            self.ruled_out = (self.round_start, covered);
        }
        (self.state, self.recorded) = (state, self.recorded + 1);
        if self.recorded == 2 * self.stride {
            (self.stride, self.recorded, self.round_start) = (2 * self.stride, 1, subject.time(&self.state));
        }
        Ok(found)
    }
}

/// Samples a few times in each doubling of the time. That rules nothing out, but soon finds a late
/// recurrence, or a period with a large power of two in it, as engineered patterns tend to have.
/// It also samples at the first few multiples of each period that a [`Clock`] proposes.
pub(super) struct SparseSamples {
    pub state: State,
    clock: Clock,
    /// The multiples, each with whether it has been sampled.
    alarms: BTreeMap<i64, bool>,
}

impl SparseSamples {
    /// A pattern may need some laps to settle, or several to make up its period.
    const MULTIPLES: i64 = 4;
    const MOST_ALARMS: usize = 32;

    pub fn new(start: &State) -> Self {
        Self { state: start.clone(), clock: Clock::default(), alarms: BTreeMap::new() }
    }

    /// Whether the clock is likely to give the period, and has not yet failed to.
    pub fn is_promising(&self) -> bool {
        self.clock.is_promising && !self.alarms.values().any(|&has_rung| has_rung)
    }

    pub fn is_over(&self, subject: &Subject<'_>) -> bool {
        subject.time(&self.state) >= MAX_TIME
    }

    fn next_time(&self, time: u64) -> i64 {
        const SAMPLES_PER_DOUBLING: u64 = 8;
        const SHORTEST_STEP: u64 = 32;
        let doubled = (time + 1).next_power_of_two();
        let step = (doubled / (2 * SAMPLES_PER_DOUBLING)).max(SHORTEST_STEP);
        // A recipe runs many times as fast in long steps.
        (if self.is_promising() { doubled } else { time + step }) as i64
    }

    pub fn sample(&mut self, subject: &mut Subject<'_>, sightings: &mut Sightings) -> Result<Option<Return>> {
        if self.alarms.len() < Self::MOST_ALARMS
            && let Some(period) = self.clock.read(subject, &self.state)?
        {
            (1..=Self::MULTIPLES).for_each(|times| _ = self.alarms.entry(times * period).or_default());
        }
        subject.stepper.expect_streams(self.clock.is_promising);
        let time = subject.time(&self.state);
        let next_time = self.next_time(time.unsigned_abs());
        if let Some((&alarm, has_rung)) = self.alarms.range_mut(..next_time).find(|(_, has_rung)| !**has_rung) {
            let from = if alarm < time { subject.start.clone() } else { self.state.clone() };
            let state = subject.advance_to(&from, alarm)?;
            let found = sightings.record(subject, &state)?;
            *has_rung = true;
            return Ok(found);
        }
        let state = subject.advance_to(&self.state, next_time)?;
        let found = sightings.record(subject, &state)?;
        self.state = state;
        Ok(found)
    }
}

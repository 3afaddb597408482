//! Proves that a pattern has become separate periodic objects that never meet again, and finds when.

use super::subject::{Subject, later_time};
use crate::objects::{Ash, Cell, MAX_TIME, Meeting, Obstacle, Result, Separation, cells_at, differing, separate};
use crate::tree::State;

/// Looks for ash at later and later times, and for objects of longer and longer periods.
pub(crate) struct AshSearch {
    state: State,
    next_time: i64,
    round: u32,
}

impl AshSearch {
    const FIRST_TIME: i64 = 64;
    /// Cells are at first traced for this long to divide them into objects, whose periods may be twice as long.
    pub const FIRST_WINDOW: i64 = 32;
    /// Once in this many rounds the window doubles, and rarer periods get a look.
    const ROUNDS_PER_DOUBLING: u32 = 4;

    pub fn new(start: &State) -> Self {
        Self::starting_at(start, Self::FIRST_TIME)
    }

    /// One that first looks at an even time.
    pub fn starting_at(start: &State, time: i64) -> Self {
        Self { state: start.clone(), next_time: time.max(Self::FIRST_TIME), round: 1 }
    }

    pub fn next_time(&self) -> i64 {
        self.next_time
    }

    /// The pattern as it was last looked at.
    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn is_over(&self) -> bool {
        self.next_time > MAX_TIME
    }

    pub fn attempt(&mut self, subject: &mut Subject<'_>) -> Result<Option<Ash>> {
        let state = subject.advance_to(&self.state, self.next_time)?;
        self.attempt_on(subject, state)
    }

    /// The same, given the pattern at the next time.
    pub fn attempt_on(&mut self, subject: &mut Subject<'_>, state: State) -> Result<Option<Ash>> {
        /// A multiple of the periods of all common objects.
        const COMMON: u8 = 120;
        const SMALL_GAIN: u8 = 100;
        let before = subject.population(&std::mem::replace(&mut self.state, state));
        let (now, later) = (subject.population(&self.state), subject.advance(&self.state, COMMON)?);
        let is_plainly_growing = now >= before * 3u8 / 2u8 + SMALL_GAIN;
        let is_due = self.round.is_multiple_of(Self::ROUNDS_PER_DOUBLING) && !is_plainly_growing;
        let mut wait = 0;
        if is_due || subject.population(&later) == now {
            let (cells, window) =
                (subject.cells(&self.state)?, Self::FIRST_WINDOW << (self.round / Self::ROUNDS_PER_DOUBLING));
            match separate(&subject.lists, &mut subject.catalogue, cells, self.next_time, window)? {
                Separation::Ash(ash) => return Ok(Some(ash)),
                Separation::NotPeriodic => {}
                Separation::MeetWithin(generations) => wait = generations,
            }
        }
        (self.next_time, self.round) = (later_time(self.next_time, wait), self.round + 1);
        Ok(None)
    }
}

impl Ash {
    /// The objects at a time counted from the start, run backwards if need be.
    fn cells_at(&self, time: i64) -> Vec<Cell> {
        cells_at(&self.objects, time - self.time)
    }

    /// The first state that equals the objects, run backwards.
    pub fn onset(&self, subject: &mut Subject<'_>) -> Result<State> {
        let start = subject.start.clone();
        if self.mismatch(subject, &start).is_some_and(|cells| cells.is_empty()) {
            return Ok(start);
        }
        let end = subject.advance(&start, self.time.unsigned_abs().next_power_of_two())?;
        // `end` itself matches, unless it has too many cells to compare.
        self.first_match(subject, &start, &end, self.mismatch(subject, &end).as_deref())?.ok_or(Obstacle::TooLarge)
    }

    fn mismatch(&self, subject: &Subject<'_>, state: &State) -> Option<Vec<Cell>> {
        Some(differing(&subject.cells(state).ok()?, &self.cells_at(subject.time(state))).collect())
    }

    /// The first match after `before` and up to `last`, whose mismatch is given.
    ///
    /// A state that matches goes on matching, except in the light cone of two objects that come
    /// near each other. So a mismatch outside every such cone clears the whole interval.
    fn first_match(
        &self,
        subject: &mut Subject<'_>,
        before: &State,
        last: &State,
        mismatch: Option<&[Cell]>,
    ) -> Result<Option<State>> {
        let (from, to) = (subject.time(before) + 1, subject.time(last));
        if mismatch
            .is_some_and(|cells| !self.could_explain(cells, from - self.time, to - self.time, subject.rule.radius()))
        {
            return Ok(None);
        }
        if from == to {
            return Ok(mismatch.map(|_| last.clone()));
        }
        let middle = subject.advance_to(before, (from + to) / 2)?;
        match self.first_match(subject, before, &middle, self.mismatch(subject, &middle).as_deref())? {
            None => self.first_match(subject, &middle, last, mismatch),
            found => Ok(found),
        }
    }

    /// Whether meetings from time `from` on could have disturbed all of some cells by time `to`.
    fn could_explain(&self, cells: &[Cell], from: i64, to: i64, radius: i64) -> bool {
        let cone = |meeting: &Meeting| {
            let (first, last) = (*meeting.times.start().max(&from.into()), *meeting.times.end().min(&(to - 1).into()));
            (first <= last).then(|| {
                let reach = i128::from(radius) * (i128::from(to) - first);
                [0, 1].map(|axis| {
                    let [a, b] = meeting.pair.map(|place| self.tracks[place].sweep(axis, first as i64, last as i64));
                    a.start().max(b.start()) - reach..=a.end().min(b.end()) + reach
                })
            })
        };
        let cones: Vec<_> = self.meetings.iter().filter_map(cone).collect();
        cells.iter().all(|cell| {
            cones.iter().any(|[columns, rows]| columns.contains(&cell.x.into()) && rows.contains(&cell.y.into()))
        })
    }
}

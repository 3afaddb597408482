//! Proposes the period of a self-constructor, whose recipe is a clock. It proves nothing.
//!
//! An object of period p and shift s that is at x at time t keeps its *line*, p x - s t, until it hits something. A run
//! of lines with irregular gaps is a *bar* of the recipe, and can be known again. If the whole has period P and
//! displacement D, a bar comes back with its lines changed by p D - s P. Two velocities, of which one may be that of
//! the still lifes, are enough to solve for P. A recipe may go round several times in a period, so each lap
//! gives a proposal.

use std::hash::BuildHasher;
use std::rc::Rc;

use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::subject::Subject;
use crate::objects::{Cell, MAX_TIME, Obstacle, Orbit, Result};
use crate::tree::State;

/// By this time, shorter periods have had their chance.
const FIRST_READING: i64 = 1 << 12;
/// The next reading is later by the time over this.
const READING_STEP: i64 = 8;
/// The longest period of an object that is read.
const LONGEST_PERIOD: i64 = 4;
/// The lines in a bar, and the bars of ships that make a recipe.
const BAR: usize = 12;
const SHORTEST_RECIPE: usize = 128;
/// With a bar for every this many cells, a pattern is mostly recipe. A large gun's loops have fewer.
const CELLS_PER_BAR: usize = 32;
/// This many bars must agree on a change.
const QUORUM: u32 = 8;
/// A recipe is expected back before light has crossed the pattern this many times.
const MOST_CROSSINGS: i64 = 32;
/// What has grown this many times over is no spaceship.
const OUTGROWN: usize = 4;

type Line = [i128; 2];
/// A shift, and the period in which it is made.
type Velocity = (Cell, i64);
type Digest = u64;
/// At each velocity, how many bars have come back with each change of line.
type Votes = FxHashMap<Velocity, FxHashMap<Line, u32>>;

#[derive(Default)]
pub(super) struct Clock {
    /// Whether the pattern is mostly a recipe, which may be about to come back.
    pub is_promising: bool,
    next_reading: i64,
    /// The population at the first reading, if that found a recipe.
    population: Option<usize>,
    /// The first line of each bar, when it was first seen.
    bars: FxHashMap<Digest, Line>,
}

/// The phase with the least digest, so that an object has one line whatever phase it is met in.
fn key_phase(orbit: &Orbit) -> (Digest, usize) {
    let digest = |cells: &Vec<Cell>| FxBuildHasher.hash_one(Vec::from_iter(cells.iter().map(|&cell| cell - cells[0])));
    orbit.phases.iter().map(digest).zip(0..).min().unwrap_or_default()
}

/// The lines of the objects of each velocity and shape.
fn lines(subject: &mut Subject<'_>, cells: Vec<Cell>, time: i64) -> Result<FxHashMap<(Velocity, Digest), Vec<Line>>> {
    let (mut lines, mut keys) = (FxHashMap::<_, Vec<Line>>::default(), FxHashMap::default());
    for object in subject.catalogue.divide(&subject.lists, cells, LONGEST_PERIOD, LONGEST_PERIOD)?.0 {
        // The orbit is kept, so that no other takes its address.
        let orbit = &object.orbit;
        let (_, (shape, phase)) = *keys.entry(Rc::as_ptr(orbit)).or_insert_with(|| (orbit.clone(), key_phase(orbit)));
        let (place, time) = (object.origin + orbit.phases[phase][0], time + LONGEST_PERIOD + phase as i64);
        let along = |axis: usize| {
            i128::from(orbit.period()) * i128::from(place.axes()[axis])
                - i128::from(orbit.shift.axes()[axis]) * i128::from(time)
        };
        lines.entry(((orbit.shift, orbit.period()), shape)).or_default().push([0, 1].map(along));
    }
    Ok(lines)
}

fn change(from: Line, to: Line) -> Line {
    [to[0] - from[0], to[1] - from[1]]
}

/// The bars that occur just once, each with its first line.
fn unique_bars(shape: Digest, mut lines: Vec<Line>) -> impl Iterator<Item = (Digest, Line)> {
    lines.sort_unstable();
    let mut bars = FxHashMap::default();
    for bar in lines.windows(BAR) {
        let gaps: [Line; BAR] = std::array::from_fn(|place| change(bar[0], bar[place]));
        bars.entry(FxBuildHasher.hash_one((shape, gaps))).and_modify(|first| *first = None).or_insert(Some(bar[0]));
    }
    bars.into_iter().filter_map(|(bar, first)| Some((bar, first?)))
}

/// The period that two changes of line imply, if they agree on one.
fn solve([((shift_a, period_a), a), ((shift_b, period_b), b)]: [(Velocity, Line); 2]) -> Option<i64> {
    let (period_a, period_b) = (i128::from(period_a), i128::from(period_b));
    let [gains, rates] = [
        [0, 1].map(|axis| a[axis] * period_b - b[axis] * period_a),
        [0, 1].map(|axis| i128::from(shift_b.axes()[axis]) * period_a - i128::from(shift_a.axes()[axis]) * period_b),
    ];
    let period = (0..2).find_map(|axis| gains[axis].checked_div(rates[axis]))?;
    let is_whole = |axis: usize| (a[axis] + i128::from(shift_a.axes()[axis]) * period).is_multiple_of(&period_a);
    let fits = (0..2).all(|axis| gains[axis] == period * rates[axis] && is_whole(axis));
    i64::try_from(period).ok().filter(|period| fits && (1..=MAX_TIME).contains(period))
}

/// Of the changes with the most votes at each velocity, the pair that has most and fits a period.
fn proposal(votes: &Votes) -> Option<i64> {
    let winner = |(&velocity, votes): (&Velocity, &FxHashMap<Line, u32>)| {
        let (&change, &count) = votes.iter().max_by_key(|&(&change, &count)| (count, change))?;
        (count >= QUORUM).then_some((count, (velocity, change)))
    };
    let winners = Vec::from_iter(votes.iter().filter_map(winner));
    let pairs = winners.iter().flat_map(|a| winners.iter().map(move |b| (a, b)));
    pairs.filter_map(|(a, b)| Some((a.0.min(b.0), solve([a.1, b.1])?))).max().map(|(_, period)| period)
}

impl Clock {
    /// Reads a state at an even time, if a reading is due, and says what period that suggests.
    pub fn read(&mut self, subject: &mut Subject<'_>, state: &State) -> Result<Option<i64>> {
        let time = subject.time(state);
        if time < self.next_reading.max(FIRST_READING) {
            return Ok(None);
        }
        let votes = match self.count_votes(subject, state) {
            Ok(votes) => votes,
            Err(obstacle) if !obstacle.is_lasting() => return Err(obstacle),
            Err(_) => {
                *self = Self { next_reading: i64::MAX, ..Self::default() };
                return Ok(None);
            }
        };
        // A recipe takes longer to go round than light takes to cross the pattern.
        let bounds = subject.start.tree.bounds(subject.store);
        let crossing = bounds.and_then(|bounds| bounds.width().max(bounds.height()).0.to_i64());
        let crossing = crossing.unwrap_or(i64::MAX) / subject.rule.radius();
        self.next_reading = crossing.max(time + time / READING_STEP);
        self.is_promising &= time / MOST_CROSSINGS < crossing;
        Ok(proposal(&votes))
    }

    fn count_votes(&mut self, subject: &mut Subject<'_>, state: &State) -> Result<Votes> {
        if subject.rule.has_many_states() || subject.rule.grid().is_some() {
            return Err(Obstacle::NotApplicable);
        }
        let most_cells = self.population.map_or(subject.lists.max_cells, |first| OUTGROWN * first);
        let population = subject.population(state).to_usize().filter(|&cells| cells <= most_cells);
        let population = population.filter(|_| self.bars.len() <= most_cells).ok_or(Obstacle::TooLarge)?;
        let (mut votes, mut recipe) = (Votes::default(), 0);
        for ((velocity, shape), lines) in lines(subject, subject.cells(state)?, subject.time(state))? {
            for (bar, line) in unique_bars(shape, lines) {
                recipe += usize::from(velocity.0 != Cell::default());
                let first = *self.bars.entry(bar).or_insert(line);
                if first != line {
                    *votes.entry(velocity).or_default().entry(change(first, line)).or_default() += 1;
                }
            }
        }
        self.is_promising = recipe >= SHORTEST_RECIPE.max(population / CELLS_PER_BAR);
        self.population = self.population.or((recipe >= SHORTEST_RECIPE).then_some(population));
        self.population.and(Some(votes)).ok_or(Obstacle::NotApplicable)
    }
}

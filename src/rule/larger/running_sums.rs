//! Larger than Life as the engine runs it, so that a cell's cost does not grow with the area of its neighbourhood.
//!
//! A *running sum* along a step s makes a table with T(p) = c(p) + T(p - s), so that c(p) = T(p) - T(p - s). A count is
//! the sum of w(d) c(p + d) over the offsets d. It is therefore also the sum of (w(d) - w(d + s)) T(p + d), and those
//! differences are 0 wherever the weights are level along s. After a few such steps only the shape's corners are left, as
//! *taps* into the table. A square has four, which is Frank Crow's summed-area table. A diamond has eight, and a disc
//! about four for each unit of its range.
//!
//! As in [`CompiledRule`](crate::rule::CompiledRule), the cells are those that differ from the background.

use std::ops::RangeInclusive;

use super::{Counts, LargerThanLife, Neighbourhood};

type Step = (i64, i64);

const ACROSS: Step = (1, 0);
const DOWN: Step = (0, 1);
const DOWN_RIGHT: Step = (1, 1);
const DOWN_LEFT: Step = (-1, 1);

/// The lists of steps from which the cheapest is taken.
const CHOICES: [&[Step]; 11] = [
    &[],
    &[DOWN],
    &[ACROSS],
    &[ACROSS, DOWN],
    &[DOWN_RIGHT, DOWN_LEFT],
    &[ACROSS, DOWN, DOWN_RIGHT],
    &[ACROSS, DOWN_RIGHT, DOWN_LEFT],
    &[ACROSS, DOWN, DOWN_RIGHT, DOWN_LEFT],
    &[(0, 2)],
    &[(2, 0), (0, 2)],
    &[ACROSS, ACROSS, DOWN, DOWN],
];
/// No list goes further than this on either axis.
const PADDING: i64 = 4;

/// What each step costs, in taps. One along a row depends on the cell before, and only a first of those is made in vectors.
fn cost_of(steps: &[Step]) -> usize {
    let cost = |(place, &step): (usize, &Step)| match step {
        ACROSS if place == 0 => 6,
        (_, 0) => 24,
        _ => 3,
    };
    steps.iter().enumerate().map(cost).sum()
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tap {
    pub dx: i64,
    pub dy: i64,
    pub weight: i64,
}

#[derive(Debug)]
pub(crate) struct RunningSums {
    pub steps: &'static [Step],
    /// One list, or on a triangular grid one for even cells and one for odd.
    pub taps: Vec<Vec<Tap>>,
    /// What each state adds to a sum, unless that is 1 for state 1 alone. State 0 adds nothing.
    pub values: Option<Vec<i64>>,
    /// The sums that can occur.
    pub span: RangeInclusive<i64>,
    /// The sums that give a birth and those that give a survival, in even generations and in odd.
    pub outcomes: [[Counts; 2]; 2],
    /// See [`Neighbourhood::extent`].
    pub extent: (i64, i64),
    /// How far beyond the box of all cells one can be born, across and down. Most rules need many neighbours for that.
    pub birth_margin: (i64, i64),
    pub last_state: u8,
}

impl RunningSums {
    pub(super) fn new(rule: &LargerThanLife) -> Self {
        let (neighbourhood, typical) = (&rule.neighbourhood, rule.neighbourhood.typical());
        let taps_of = |neighbourhood: &Neighbourhood, steps: &[Step]| {
            let downs = if neighbourhood.is_triangular() { &[1, -1][..] } else { &[1] };
            Vec::from_iter(downs.iter().map(|&down| taps(neighbourhood, down, steps)))
        };
        let cost = |steps: &&[Step]| cost_of(steps) + taps_of(&typical, steps).iter().map(Vec::len).sum::<usize>();
        let steps = CHOICES.into_iter().min_by_key(cost).unwrap_or_default();

        let over_empty = |state: usize| rule.weight_of(state as u8) - rule.weight_of(0);
        let values = (rule.has_state_weights() && rule.states > 2).then(|| (0..rule.states).map(over_empty).collect());
        let bounds = Bounds::of(neighbourhood, values.as_deref().unwrap_or(&[0, 1]));
        // The outcomes where the background is in one state, and is next in another.
        let on = |background: u8, next: u8| {
            let factor = if values.is_some() { 1 } else { rule.weight_of(1 - background) - rule.weight_of(background) };
            let solve = |counts: &Counts| {
                let alive = counts.solved(rule.total_weight * rule.weight_of(background), factor, &bounds.span);
                if next == 0 { alive } else { alive.complement(&bounds.span) }
            };
            if background == 0 { [&rule.birth, &rule.survival] } else { [&rule.survival, &rule.birth] }.map(solve)
        };
        let outcomes = match (rule.has_b0(), rule.survives_when_full()) {
            (false, _) => [on(0, 0), on(0, 0)],
            (true, true) => [on(1, 1), on(1, 1)],
            (true, false) => [on(0, 1), on(1, 0)],
        };
        let births = outcomes.iter().filter_map(|[birth, _]| birth.intervals().first());
        let least_birth = births.map(|sums| *sums.start()).min().unwrap_or(i64::MAX);
        Self {
            steps,
            taps: taps_of(neighbourhood, steps),
            values,
            outcomes,
            extent: neighbourhood.extent(),
            birth_margin: (margin(&bounds.columns, least_birth), margin(&bounds.rows, least_birth)),
            span: bounds.span,
            last_state: (rule.states - 1) as u8,
        }
    }

    /// What one cell's generation costs, in taps.
    pub fn cost(&self) -> usize {
        cost_of(self.steps) + self.taps.iter().map(Vec::len).sum::<usize>()
    }
}

/// Those of a neighbourhood, which is upside down if `down` is -1.
fn taps(neighbourhood: &Neighbourhood, down: i64, steps: &[Step]) -> Vec<Tap> {
    let (across, up) = neighbourhood.extent();
    let (left, top) = (-across - PADDING, -up - PADDING);
    let width = 1 - 2 * left;
    let mut weights = vec![0i32; (width * (1 - 2 * top)) as usize];
    for ((dx, dy), weight) in neighbourhood.weights() {
        weights[((down * dy - top) * width + dx - left) as usize] = weight as i32;
    }
    for (dx, dy) in steps {
        let ahead = (dy * width + dx) as usize;
        (0..weights.len() - ahead).for_each(|place| weights[place] -= weights[place + ahead]);
    }
    let tap =
        |(place, weight): (i64, i32)| Tap { dx: left + place % width, dy: top + place / width, weight: weight.into() };
    (0..).zip(weights).filter(|&(_, weight)| weight != 0).map(tap).collect()
}

/// The least and the most that a neighbourhood can add up to, and the most for each of its columns and rows.
struct Bounds {
    span: RangeInclusive<i64>,
    columns: Vec<i64>,
    rows: Vec<i64>,
}

impl Bounds {
    fn of(neighbourhood: &Neighbourhood, values: &[i64]) -> Self {
        let (across, down) = neighbourhood.extent();
        let (lowest, highest) = values.iter().fold((0, 0), |(low, high), &value| (value.min(low), value.max(high)));
        let (mut least, mut columns, mut rows) = (0, vec![0; 2 * across as usize + 1], vec![0; 2 * down as usize + 1]);
        for ((dx, dy), weight) in neighbourhood.weights() {
            let (one, other) = (weight * lowest, weight * highest);
            least += one.min(other);
            columns[(across + dx) as usize] += one.max(other);
            rows[(down + dy) as usize] += one.max(other);
        }
        Self { span: least..=rows.iter().sum(), columns, rows }
    }
}

/// How far a dead cell may be from all others and still see a sum of `least`, given the most for each line of its neighbours.
fn margin(lines: &[i64], least: i64) -> i64 {
    let half = lines.len() / 2;
    let can_bear = |&distance: &usize| {
        [&lines[..=half - distance], &lines[half + distance..]].iter().any(|seen| seen.iter().sum::<i64>() >= least)
    };
    (1..=half).take_while(can_bear).count() as i64
}

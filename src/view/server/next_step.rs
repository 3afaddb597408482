//! For learners: each cell's live neighbours, and whether it is about to be born or to die.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use crate::base::{Integer, Offset};
use crate::objects::{Cell, ListRule};
use crate::pattern::Pattern;
use crate::pattern::oracle::on_grid;
use crate::rule::Background;
use crate::tree::raster::Viewport;
use crate::view::model::display_copy::Scene;
use crate::view::model::samples::paint;

// A cell's byte has its count in the bits below these, unless the rule is Larger than Life.
pub(super) const BORN: u8 = 16;
pub(super) const DIES: u8 = 32;
pub(super) const OFF_GRID: u8 = 64;
pub(super) const UNCOUNTED: u8 = 128;

/// One axis of a viewport, with its places counted from the grid's first cell.
struct Axis {
    /// The viewport's first place.
    first: i64,
    /// The grid's cells, if it has edges this way.
    length: Option<i64>,
}

impl Axis {
    fn new(first: &BigInt, grid: Option<Range<i64>>) -> Self {
        const FAR: i64 = i64::MAX / 2;
        let place = |grid: &Range<i64>| (first - grid.start).to_i64().map_or(FAR, |place| place.min(FAR));
        Self { first: grid.as_ref().map_or(0, place), length: grid.map(|grid| grid.end - grid.start) }
    }

    /// How far a sample is outside the grid.
    fn excess(&self, sample: usize) -> i64 {
        let place = self.first + sample as i64;
        self.length.map_or(0, |length| place.saturating_neg().max(place.saturating_sub(length - 1)).max(0))
    }
}

/// The states of the cells in view. Those just outside a grid are those of the cells that they stand for.
fn surroundings(scene: &Scene, viewport: &Viewport, [across, down]: &[Axis; 2]) -> Vec<u8> {
    let (pattern, mut states) = (&scene.pattern, paint(scene, viewport).states);
    for (index, state) in states.iter_mut().enumerate() {
        let (column, row) = (index % viewport.columns, index / viewport.columns);
        if (1..=pattern.rule().radius()).contains(&across.excess(column).max(down.excess(row))) {
            let home = on_grid(pattern.rule(), (across.first + column as i64, down.first + row as i64));
            let Offset { x: left, y: top } = &viewport.corner;
            let state_at = |(x, y)| pattern.state(&Integer(left + x - across.first), &Integer(top + y - down.first));
            *state = home.map_or(0, state_at);
        }
    }
    states
}

/// The cells that are next in state 1 under Larger than Life, where `states` are those of a viewport.
fn next_in_long_range(pattern: &Pattern, viewport: &Viewport, states: &[u8]) -> FxHashSet<(usize, usize)> {
    let (lists, _) = ListRule::for_pattern(pattern);
    let (columns, odd) = (viewport.columns, i64::from(pattern.rule().is_odd_cell(&viewport.corner)));
    let cell = |(index, &state): (usize, &u8)| {
        Cell::in_state(((index % columns) as i64 + odd, (index / columns) as i64), state)
    };
    let cells = Vec::from_iter(states.iter().enumerate().filter(|&(_, &state)| state != 0).map(cell));
    let next = lists.step(&cells, 0).unwrap_or_default();
    next.into_iter().filter(|cell| cell.age == 0).map(|cell| ((cell.x - odd) as usize, cell.y as usize)).collect()
}

/// A byte for each cell of a viewport whose samples are cells.
pub(crate) fn next_step(scene: &Scene, viewport: &Viewport) -> Vec<u8> {
    let (pattern, rule) = (&scene.pattern, scene.pattern.rule());
    let (margin, corner) = (rule.radius() as usize, viewport.corner.minus(&Offset::new(rule.radius(), rule.radius())));
    let axes = [
        Axis::new(&corner.x, rule.grid().and_then(|grid| grid.columns())),
        Axis::new(&corner.y, rule.grid().and_then(|grid| grid.rows())),
    ];
    let wider =
        Viewport { corner, columns: viewport.columns + 2 * margin, rows: viewport.rows + 2 * margin, ..*viewport };
    let states = surroundings(scene, &wider, &axes);
    let long_range = rule.larger().map(|_| next_in_long_range(pattern, &wider, &states));
    // A live background inverts the cells. With a suffix, a rule is defined on the inverted ones.
    let is_inverted = |later: u8| rule.background(&(&pattern.state.generation + later)) == Background::Live;
    let [is_inverted, is_next_inverted] = [0, 1].map(|later| is_inverted(later) && !rule.has_many_states());
    let of_cell = |column: usize, row: usize| {
        if axes[0].excess(column) > 0 || axes[1].excess(row) > 0 {
            return OFF_GRID;
        }
        let state_at = |dx: i64, dy: i64| {
            states[(row as i64 + dy) as usize * wider.columns + (column as i64 + dx) as usize] ^ u8::from(is_inverted)
        };
        let (count, is_alive_next) = match &long_range {
            Some(next) => (UNCOUNTED, next.contains(&(column, row)) != is_next_inverted),
            None => (rule.live_neighbours(state_at), rule.is_live(rule.next_state(false, state_at))),
        };
        match (rule.is_live(state_at(0, 0)), is_alive_next) {
            (false, true) => count | BORN,
            (true, false) => count | DIES,
            _ => count,
        }
    };
    let row = |row: usize| (0..viewport.columns).map(move |column| of_cell(column + margin, row + margin));
    (0..viewport.rows).flat_map(row).collect()
}

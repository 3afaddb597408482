//! For learners: each cell's live neighbours, and whether it is about to be born or to die.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::base::{Integer, Offset};
use crate::pattern::oracle::on_grid;
use crate::rule::{Background, Neighbourhood, place};
use crate::tree::raster::Viewport;
use crate::view::model::display_copy::Scene;
use crate::view::model::samples::paint;

// A cell's byte has its count in the bits below these.
pub(super) const BORN: u8 = 16;
pub(super) const DIES: u8 = 32;
pub(super) const OFF_GRID: u8 = 64;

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

/// The true states of the cells in view. Those just outside a grid are those of the cells that they stand for.
fn surroundings(scene: &Scene, viewport: &Viewport, [across, down]: &[Axis; 2]) -> Vec<u8> {
    let (pattern, mut states) = (&scene.pattern, paint(scene, viewport).states);
    for (index, state) in states.iter_mut().enumerate() {
        let (column, row) = (index % viewport.columns, index / viewport.columns);
        if across.excess(column).max(down.excess(row)) == 1 {
            let home = on_grid(pattern.rule(), (across.first + column as i64, down.first + row as i64));
            let Offset { x: left, y: top } = &viewport.corner;
            let state_at = |(x, y)| pattern.state(&Integer(left + x - across.first), &Integer(top + y - down.first));
            *state = home.map_or(0, state_at);
        }
        *state ^= u8::from(pattern.background() == Background::Live);
    }
    states
}

/// A byte for each cell of a viewport whose samples are cells.
pub(crate) fn next_step(scene: &Scene, viewport: &Viewport) -> Vec<u8> {
    let (rule, columns) = (scene.pattern.rule(), viewport.columns + 2);
    let corner = viewport.corner.minus(&Offset::new(1, 1));
    let axes = [
        Axis::new(&corner.x, rule.grid().and_then(|grid| grid.columns())),
        Axis::new(&corner.y, rule.grid().and_then(|grid| grid.rows())),
    ];
    let states = surroundings(scene, &Viewport { corner, columns, rows: viewport.rows + 2, ..*viewport }, &axes);
    let of_cell = |column: usize, row: usize| {
        if axes[0].excess(column + 1) > 0 || axes[1].excess(row + 1) > 0 {
            return OFF_GRID;
        }
        let cells: Neighbourhood =
            std::array::from_fn(|place| states[(row + place / 3) * columns + column + place % 3]);
        let fate = match (rule.is_live(cells[place::C]), rule.is_live(rule.next_state(&cells))) {
            (false, true) => BORN,
            (true, false) => DIES,
            _ => 0,
        };
        rule.live_neighbours(&cells) | fate
    };
    (0..viewport.rows).flat_map(|row| (0..viewport.columns).map(move |column| of_cell(column, row))).collect()
}

//! Larger than Life, which David Griffeath devised and Kellie Evans explored, and its general form, HROT.
//!
//! A cell counts the live cells in a neighbourhood of any range. Some counts give a birth, and some let it survive. With
//! more than two states, a cell that does not survive ages as under Generations.

mod counts;
mod neighbourhood;
mod running_sums;

use std::sync::OnceLock;

pub(crate) use counts::Counts;
pub(crate) use neighbourhood::{Neighbourhood, Shape};
pub(crate) use running_sums::{RunningSums, Tap};

#[derive(Debug)]
pub(crate) struct LargerThanLife {
    pub states: usize,
    pub neighbourhood: Neighbourhood,
    /// What a neighbour in each state counts for. Without them, state 1 counts for 1 and the others for nothing.
    state_weights: Option<Vec<u8>>,
    birth: Counts,
    survival: Counts,
    /// The sum of the neighbourhood's weights.
    total_weight: i64,
    running_sums: OnceLock<RunningSums>,
}

impl LargerThanLife {
    pub fn new(
        states: usize,
        neighbourhood: Neighbourhood,
        state_weights: Option<Vec<u8>>,
        [birth, survival]: [Counts; 2],
    ) -> Self {
        let total_weight = neighbourhood.weights().map(|(_, weight)| weight).sum();
        Self { states, neighbourhood, state_weights, birth, survival, total_weight, running_sums: OnceLock::new() }
    }

    pub fn has_state_weights(&self) -> bool {
        self.state_weights.is_some()
    }

    fn weight_of(&self, state: u8) -> i64 {
        self.state_weights.as_ref().map_or(i64::from(state == 1), |weights| weights[usize::from(state)].into())
    }

    /// The definition. `state_at` has the cell's neighbours by their offsets. On a triangular grid, an odd cell sees them
    /// upside down.
    pub fn next_state(&self, is_odd: bool, state_at: impl Fn(i64, i64) -> u8) -> u8 {
        let down = if is_odd && self.neighbourhood.is_triangular() { -1 } else { 1 };
        let weights = self.neighbourhood.weights();
        let count = weights.map(|((dx, dy), weight)| weight * self.weight_of(state_at(dx, down * dy))).sum();
        match state_at(0, 0) {
            0 => self.birth.contains(count).into(),
            1 if self.survival.contains(count) => 1,
            state => ((usize::from(state) + 1) % self.states) as u8,
        }
    }

    /// Whether a cell is born where all are dead.
    pub fn has_b0(&self) -> bool {
        self.birth.contains(self.total_weight * self.weight_of(0))
    }

    /// Whether a cell survives where all are alive.
    pub fn survives_when_full(&self) -> bool {
        self.survival.contains(self.total_weight * self.weight_of(1))
    }

    /// The rule as the engine runs it.
    pub fn running_sums(&self) -> &RunningSums {
        self.running_sums.get_or_init(|| RunningSums::new(self))
    }
}

impl PartialEq for LargerThanLife {
    fn eq(&self, other: &Self) -> bool {
        (self.states, &self.neighbourhood, &self.state_weights, &self.birth, &self.survival)
            == (other.states, &other.neighbourhood, &other.state_weights, &other.birth, &other.survival)
    }
}

impl Eq for LargerThanLife {}

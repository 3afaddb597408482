//! How jumps have lately done, for a flat method to be compared with.

use std::time::Duration;

use super::speed::Speed;
use crate::engine::stage::Measurement;

#[derive(Default)]
pub(super) struct JumpLog {
    pub speed: Speed,
    /// The speed at the last review, and how many times as long a generation had taken at the one before.
    reviewed_speed: Speed,
    gain: f64,
    /// Their work since the last review.
    pub elapsed: Duration,
    computed: u64,
    new_leaves: u64,
    run_whole: u64,
    /// As much of the present jump as has been counted.
    counted: Measurement,
}

impl JumpLog {
    /// Hears of a jump of some generations. Earlier speeds fade by a factor of e in each `memory`.
    pub fn count(&mut self, measured: Measurement, generations: f64, memory: Duration) {
        let before = std::mem::replace(&mut self.counted, measured);
        self.speed.blend(Speed::between(before, measured, generations), memory);
        self.elapsed += measured.elapsed - before.elapsed;
        self.computed += measured.work.computed - before.work.computed;
        self.new_leaves += measured.work.new_leaves - before.work.new_leaves;
        self.run_whole += measured.work.run_whole - before.work.run_whole;
    }

    /// Whether most of their work since the last review was on squares that blocks would have run more slowly.
    pub fn rules_out_blocks(&self) -> bool {
        2 * self.run_whole > self.computed
    }

    pub fn end_jump(&mut self) {
        self.counted = Measurement::default();
    }

    /// Starts a new interval, and returns the share of the last one's nodes that were base cases with a new answer.
    pub fn review(&mut self) -> f64 {
        let before = std::mem::replace(&mut self.reviewed_speed, self.speed);
        self.gain = if before.generations > 0.0 { self.speed.times(before) } else { 1.0 };
        let share = self.new_leaves as f64 / self.computed.max(1) as f64;
        (self.elapsed, self.computed, self.new_leaves, self.run_whole) = Default::default();
        share
    }

    /// How many times as fast a flat method is as the jumps would be, if they gained as much again as they just have.
    pub fn advantage_of(&self, flat: Speed) -> f64 {
        flat.times(self.speed) / self.gain.max(1.0)
    }
}

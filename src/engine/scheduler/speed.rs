//! A method's speed.

use std::ops::Add;
use std::time::Duration;

use crate::engine::stage::Measurement;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Speed {
    pub generations: f64,
    pub seconds: f64,
}

impl Add for Speed {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { generations: self.generations + other.generations, seconds: self.seconds + other.seconds }
    }
}

impl Speed {
    /// From one measurement to a later one, of a stage with some generations.
    pub fn between(from: Measurement, to: Measurement, generations: f64) -> Self {
        Self {
            generations: (to.done - from.done).max(0.0) * generations,
            seconds: (to.elapsed - from.elapsed).as_secs_f64(),
        }
    }

    /// Adds the latest work. What came before fades by a factor of e in each `memory`.
    pub fn blend(&mut self, latest: Self, memory: Duration) {
        let weight = (-latest.seconds / memory.as_secs_f64()).exp();
        *self = Self { generations: weight * self.generations, seconds: weight * self.seconds } + latest;
    }

    /// How many times as fast it is as another. That is not a number if neither has made a generation.
    pub fn times(self, other: Self) -> f64 {
        other.seconds_for(1.0) / self.seconds_for(1.0)
    }

    pub fn doubled(self) -> Self {
        Self { seconds: self.seconds / 2.0, ..self }
    }

    /// Infinite until some generations have been done.
    pub fn seconds_for(self, generations: f64) -> f64 {
        if self.generations > 0.0 { generations * self.seconds / self.generations } else { f64::INFINITY }
    }
}

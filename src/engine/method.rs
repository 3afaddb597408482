//! The ways to make a stage, and how their speeds are measured.

use std::time::Duration;

/// A way to make a stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// See [`recursion`](super::hashlife::recursion).
    Plain,
    /// See [`layers`](super::hashlife::streamlife).
    Layers,
    /// See [`tiles`](super::tiles).
    Tiles,
}

impl Method {
    const ALL: [Self; 3] = [Self::Plain, Self::Layers, Self::Tiles];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Layers => "layers",
            Self::Tiles => "tiles",
        }
    }

    pub(super) fn from_environment() -> Option<Self> {
        let wanted = std::env::var("HASHLIFE_METHOD").ok()?;
        Self::ALL.into_iter().find(|method| method.name() == wanted)
    }
}

/// By method, the time spent and whether any stage was finished.
#[derive(Default)]
pub(super) struct Timesheet([(Duration, bool); Method::ALL.len()]);

impl Timesheet {
    pub fn add(&mut self, method: Method, took: Duration, finished: bool) {
        let (spent, used) = &mut self.0[method as usize];
        (*spent, *used) = (*spent + took, *used || finished);
    }

    /// The methods that have finished a stage, and the time spent on each.
    pub fn used(&self) -> impl Iterator<Item = (Method, Duration)> {
        Method::ALL.into_iter().zip(self.0).filter_map(|(method, (spent, used))| used.then_some((method, spent)))
    }
}

/// A number of generations, or one that is as good as endless and can still be added to.
pub(super) fn roughly(generations: &num_bigint::BigUint) -> f64 {
    const ENDLESS: f64 = 1e200;
    num_traits::ToPrimitive::to_f64(generations).map_or(ENDLESS, |generations| generations.min(ENDLESS))
}

/// Generations over seconds, with older stages counting for less.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Speed {
    pub generations: f64,
    pub seconds: f64,
}

impl std::ops::Add for Speed {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { generations: self.generations + other.generations, seconds: self.seconds + other.seconds }
    }
}

impl Speed {
    /// What came before fades by a factor of e in each `memory`.
    pub fn blend(&mut self, stage: Self, memory: Duration) {
        let weight = (-stage.seconds / memory.as_secs_f64()).exp();
        *self = Self { generations: weight * self.generations, seconds: weight * self.seconds } + stage;
    }

    /// Infinite until some generations have been done.
    pub fn seconds_for(self, generations: f64) -> f64 {
        if self.generations > 0.0 { generations * self.seconds / self.generations } else { f64::INFINITY }
    }
}

//! Why a part of an analysis has no answer. None of these fails the whole: a search turns to
//! another strategy, and a report lists the key as omitted.

use crate::base::{Error, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// Time or memory ran out, or the work was cancelled.
    Stopped(Stop),
    /// There are more cells, phases or meetings than a list may hold, or they lie too far apart.
    TooLarge,
    /// The question has no meaning here, such as the apgcode of a pattern that needs its grid's edges.
    NotApplicable,
    /// It would rest on something that was not proved.
    Unproved,
    /// The period has a factor too large to split, so it is not known to be the least.
    CannotFactor,
}

pub(crate) type Result<T, E = Obstacle> = std::result::Result<T, E>;

impl From<Stop> for Obstacle {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// For work that has no other way to an answer.
impl From<Obstacle> for Error {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Stopped(stop) => stop.into(),
            _ => Self::too_large("the objects are too many, too large or too far apart to be followed"),
        }
    }
}

impl Obstacle {
    /// Whether a later try would meet it again, as it would not a deadline.
    pub fn is_lasting(self) -> bool {
        !matches!(self, Self::Stopped(Stop::Time | Stop::Cancel))
    }
}

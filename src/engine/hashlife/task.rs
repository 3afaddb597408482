//! What the recursion is asked to compute, and why it may unwind first.

use super::plan::Span;
use crate::base::Stop;
use crate::engine::stage::Threads;
use crate::tree::Level;
use crate::tree::store::Full;

/// Why the recursion unwinds early. RESULTs survive that, so running it again resumes the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// The store needs room.
    Full,
    /// The jump calls for another number of threads.
    ThreadsChanged(Threads),
    /// The scheduler has given the jump up.
    Abandoned,
    Stop(Stop),
    /// The jump is done, and helpers may go.
    Finished,
}

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// What is to be computed for each node of a list.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub level: Level,
    pub span: Span,
    /// Whether the nodes stand for pairs.
    pub layered: bool,
}

impl Task {
    pub fn plain(level: Level, span: Span) -> Self {
        Self { level, span, layered: false }
    }

    pub fn layered(level: Level, span: Span) -> Self {
        Self { level, span, layered: true }
    }

    /// A task needs only the answers of lower ranks: those a level down, and for a pair its layers'.
    #[inline]
    pub fn rank(self) -> u32 {
        2 * self.level.0 + u32::from(self.layered)
    }
}

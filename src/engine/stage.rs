//! What the scheduler and the methods tell each other about a stage, which is a part of a run made by one method.

use std::ops::AddAssign;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::Stop;

/// Past 2 to this power generations, a jump's cost follows its number of bits.
pub(super) const DEEP_LOG2: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MethodKind {
    HashLife,
    StreamLife,
    Tiles,
    Blocks,
    Changes,
    Sums,
}

impl MethodKind {
    pub const ALL: [Self; 6] = [Self::HashLife, Self::StreamLife, Self::Tiles, Self::Blocks, Self::Changes, Self::Sums];

    /// In `--stats` and `HASHLIFE_METHOD`.
    pub fn name(self) -> &'static str {
        ["plain", "layers", "tiles", "blocks", "changes", "sums"][self as usize]
    }

    /// Whether it runs on a [board](super::flat). The others jump.
    pub fn is_flat(self) -> bool {
        !matches!(self, Self::HashLife | Self::StreamLife)
    }
}

/// The threads of a jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Threads {
    #[default]
    One,
    /// One computes, and another takes its [page faults](crate::tree::store::Prefaulter) beforehand.
    OneWithPrefault,
    All,
}

/// What the scheduler asks of a method.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub method: MethodKind,
    /// A flat method may make fewer.
    pub generations: BigUint,
    /// A flat method leaves this many of them to HashLife, which has just been given up and has their RESULTs.
    pub head_start: u64,
    pub threads: Threads,
    /// The most tiles that may be loaded, unless they hold the state already.
    pub most_tiles: usize,
}

/// How far a stage has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Measurement {
    pub elapsed: Duration,
    /// The share of its generations. A jump can only estimate it.
    pub done: f64,
    pub work: Tally,
}

/// What the scheduler says to a stage that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    GoOn,
    /// For HashLife and StreamLife.
    UseThreads(Threads),
    /// For a flat method: stop at a round generation, and keep what has been done.
    EndSoon,
    Abandon,
}

/// Hears the share of a stage that is done, and its work so far.
pub(super) type Review<'a> = &'a mut (dyn FnMut(f64, Tally) -> Verdict + Send);

/// Why a stage was not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setback {
    Abandoned,
    /// It has too much in flight for the memory limit, or would take too many tiles.
    TooLarge,
    Stop(Stop),
}

impl From<Stop> for Setback {
    fn from(stop: Stop) -> Self {
        if stop == Stop::Memory { Self::TooLarge } else { Self::Stop(stop) }
    }
}

/// A number of generations, or one that is as good as endless and can still be added to.
pub(super) fn roughly(generations: &BigUint) -> f64 {
    const ENDLESS: f64 = 1e200;
    generations.to_f64().map_or(ENDLESS, |generations| generations.min(ENDLESS))
}

/// Counts of work done.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// RESULTs asked for.
    pub lookups: u64,
    /// RESULTs that were not known.
    pub computed: u64,
    /// The lists in which they were computed.
    pub batches: u64,
    pub kernel_runs: u64,
    /// Base cases for which blocks would have been slower.
    pub run_whole: u64,
    /// Base cases whose answer had not been seen before.
    pub new_leaves: u64,
    /// Pairs whose layers had to be run together.
    pub mingled: u64,
    /// Pairs of two streams that took the shortcut.
    pub crossings: u64,
    /// Squares found to flow.
    pub flows: u64,
    /// The time for which a thread had nothing to do, on average.
    pub idle: Duration,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.lookups += other.lookups;
        self.computed += other.computed;
        self.batches += other.batches;
        self.kernel_runs += other.kernel_runs;
        self.run_whole += other.run_whole;
        self.new_leaves += other.new_leaves;
        self.mingled += other.mingled;
        self.crossings += other.crossings;
        self.flows += other.flows;
        self.idle += other.idle;
    }
}

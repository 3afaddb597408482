//! One thread's state during a jump: its buffers, the nodes that it has in flight, and its checks.

use super::lanes::Band;
use super::leaves::Leaves;
use super::patches::Patches;
use super::plan::{Plan, Span};
use super::task::Halt;
use super::threads::ThreadPool;
use crate::engine::kernel::{BlockRunner, Kernel, Scratch};
use crate::engine::stage::Tally;
use crate::tree::Level;
use crate::tree::store::{Leaf, NodeId, Quad, Writer};

/// Nodes computed between two looks at the clock and at the other threads. A base case counts as several.
const POLL_INTERVAL: u64 = 768;
const BASE_CASE_WEIGHT: u64 = 3;

/// The stretch of the whole jump, from 0 to 1, that the current call stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct ProgressRange {
    pub start: f64,
    length: f64,
}

impl ProgressRange {
    pub const WHOLE: Self = Self { start: 0.0, length: 1.0 };

    /// Narrows this to the first half-step, and returns the second.
    #[inline]
    pub fn split(&mut self, first: Span, second: Span) -> Self {
        let whole = *self;
        *self = whole.part(
            0.0,
            if first == Span::Zero {
                0.0
            } else if second == Span::Part {
                0.7
            } else {
                0.5
            },
        );
        Self { start: whole.start + self.length, length: whole.length - self.length }
    }

    /// Stretches too short to matter become zero, since subnormal numbers are slow.
    #[inline]
    pub fn part(self, start: f64, length: f64) -> Self {
        Self {
            start: self.start + start * self.length,
            length: if self.length < 1e-30 { 0.0 } else { length * self.length },
        }
    }
}

/// The memory of one call of the recursion. It is on the heap since trees can be very deep.
#[derive(Default)]
struct CallFrame {
    quads: Vec<Quad>,
    /// It may hold ids left by earlier calls. Those are valid too, since a frame outlives no collection.
    ids: Vec<NodeId>,
    places: Vec<u32>,
}

/// A frame, divided for a batch. Each part has as many entries for each node as its name says.
pub(super) struct Buffers<'f> {
    /// Five.
    pub quads: &'f mut [Quad],
    pub nine: &'f mut [NodeId],
    /// Nine.
    pub halfway: &'f mut [NodeId],
    pub four: &'f mut [NodeId],
    pub quarters: &'f mut [NodeId],
    pub spare: Spare<'f>,
}

/// Room to list the misses among nine lookups for each node.
pub(super) struct Spare<'f> {
    pub nodes: &'f mut [NodeId],
    pub places: &'f mut [u32],
}

/// Hears of the leading thread's progress and work, and may halt the jump.
pub(super) type Monitor<'a> = &'a mut (dyn FnMut(f64, Tally) -> Result<(), Halt> + Send);

pub(super) struct Worker<'a> {
    pub store: Writer<'a>,
    pub kernel: &'a Kernel,
    pub kind: &'a Leaves,
    /// The level of the base case.
    pub base: Level,
    pub plan: &'a Plan,
    pub pool: &'a ThreadPool,
    /// This thread's place in the pool.
    pub number: usize,
    pub monitor: Option<Monitor<'a>>,
    pub progress: ProgressRange,
    pub tally: Tally,
    /// The recent work of one node, by rank.
    pub costs: [f32; 128],
    pub scratch: Scratch,
    pub blocks: &'a mut BlockRunner,
    pub patches: Patches,
    /// The base cases' leaves, and their answers.
    pub inputs: Vec<[&'a Leaf; 4]>,
    pub leaves: Vec<Leaf>,
    pub quads: Vec<Quad>,
    pub bands: Vec<Band>,
    /// The squares of every call that unwound, for the collector to keep.
    pub in_flight: Vec<NodeId>,
    #[expect(clippy::vec_box, reason = "a frame changes hands on every call, and a box is one word")]
    frames: Vec<Box<CallFrame>>,
    next_poll: u64,
    /// What base cases that cost far more than a node have added to the work done.
    extra_work: u64,
}

impl<'a> Worker<'a> {
    pub fn new(
        store: Writer<'a>,
        (kernel, kind, blocks): (&'a Kernel, &'a Leaves, &'a mut BlockRunner),
        plan: &'a Plan,
        pool: &'a ThreadPool,
        number: usize,
    ) -> Self {
        Self {
            store,
            kernel,
            kind,
            base: kind.base(),
            plan,
            pool,
            number,
            monitor: None,
            progress: ProgressRange::WHOLE,
            tally: Tally::default(),
            costs: std::array::from_fn(|rank| (rank as u32 / 2).saturating_sub(kind.base().below().0).pow(2) as f32),
            scratch: Scratch::default(),
            blocks,
            patches: Patches::default(),
            inputs: Vec::new(),
            leaves: Vec::new(),
            quads: Vec::new(),
            bands: Vec::new(),
            in_flight: Vec::new(),
            frames: Vec::new(),
            next_poll: POLL_INTERVAL,
            extra_work: 0,
        }
    }

    /// Works on a batch of `n` nodes. If that unwinds, all that it had in hand stays in flight.
    #[inline(always)]
    pub fn in_frame<T>(
        &mut self,
        n: usize,
        work: impl FnOnce(&mut Self, Buffers<'_>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        if self.work_done() >= self.next_poll {
            self.poll()?;
        }
        let mut frame = self.frames.pop().unwrap_or_default();
        if frame.quads.len() < 5 * n {
            frame.quads.resize(5 * n, Quad::default());
            frame.ids.resize(35 * n, NodeId::EMPTY);
            frame.places.resize(9 * n, 0);
        }
        let (held, nodes) = frame.ids[..35 * n].split_at_mut(26 * n);
        let (nines, fours) = held.split_at_mut(18 * n);
        let ((nine, halfway), (four, quarters)) = (nines.split_at_mut(9 * n), fours.split_at_mut(4 * n));
        let spare = Spare { nodes, places: &mut frame.places };
        let outcome = work(self, Buffers { quads: &mut frame.quads[..5 * n], nine, halfway, four, quarters, spare });
        if outcome.is_err() {
            self.in_flight.extend_from_slice(&frame.ids[..26 * n]);
        }
        self.frames.push(frame);
        outcome
    }

    /// Does work that counts for nothing in the jump's progress.
    #[inline]
    pub fn unwatched<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let progress = self.progress;
        self.progress = progress.part(0.0, 0.0);
        let outcome = work(self);
        self.progress = progress;
        outcome
    }

    /// Advances a root by the whole jump.
    pub fn advance_root(&mut self, level: Level, root: NodeId) -> Result<NodeId, Halt> {
        self.in_frame(1, |worker, Buffers { four, quarters, mut spare, .. }| {
            four[0] = root;
            worker.advance(level, Span::Part, &mut four[..1], quarters, &mut spare).map(|()| quarters[0])
        })
    }

    pub fn count_work(&mut self, nodes: u64) {
        self.extra_work += nodes;
    }

    fn work_done(&self) -> u64 {
        self.extra_work + self.tally.computed + self.tally.flows + BASE_CASE_WEIGHT * self.tally.kernel_runs
    }

    #[cold]
    pub fn poll(&mut self) -> Result<(), Halt> {
        self.next_poll = self.work_done() + POLL_INTERVAL;
        self.pool.check()?;
        self.monitor
            .as_mut()
            .map_or(Ok(()), |monitor| monitor(self.progress.start, Tally { idle: self.pool.idle_time(), ..self.tally }))
    }
}

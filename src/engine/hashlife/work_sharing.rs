//! A thread's part in the [pool](super::threads): offering nodes to others, and taking theirs.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::task::{Halt, Task};
use super::threads::Offer;
use super::worker::Worker;
use crate::tree::store::NodeId;
use crate::tree::with_stack;

/// A list is offered if computing it looks set to take this many nodes, or about 15 microseconds.
const WORTH_SHARING: f32 = 50.0;
/// A base case takes about as long as this many nodes more than any other.
const BASE_CASE_EXTRA: u64 = 3;
/// A waiting thread spins this many times between two looks at anything else, and this many in all before it sleeps.
const SPINS_PER_LOOK: u32 = 256;
const MOST_SPINS: u32 = 1 << 16;

impl Worker<'_> {
    /// Sees to it that each claimed node is computed, here or by another thread.
    pub(super) fn schedule(&mut self, task: Task, nodes: &[NodeId]) -> Result<(), Halt> {
        let pool = self.pool;
        let alone = pool.queues.len() == 1;
        if !alone && nodes.len() > 1 && nodes.len() as f32 * *self.cost(task) >= WORTH_SHARING {
            self.share(task, nodes)
        } else if nodes.len() <= pool.batch {
            self.run_batch(task, nodes)
        } else {
            let mut batches = (0..nodes.len()).step_by(pool.batch).map(|at| at..nodes.len().min(at + pool.batch));
            self.run_batches(task, nodes, || batches.next())
        }
    }

    #[inline(never)]
    fn share(&mut self, task: Task, nodes: &[NodeId]) -> Result<(), Halt> {
        let (pool, queue) = (self.pool, &self.pool.queues[self.number]);
        let mut offer = Some(Offer { task, nodes: nodes.to_vec(), left: 0..nodes.len() });
        let next_batch = || {
            let idle = pool.idle.threads.load(Relaxed);
            queue.edit(|offers| {
                offers.extend(offer.take());
                let left = &mut offers.last_mut()?.left;
                let batch = left.start..left.start + left.len().div_ceil(1 + idle).min(pool.batch);
                left.start = batch.end;
                if batch.is_empty() { offers.pop().and(None) } else { Some(batch) }
            })
        };
        self.run_batches(task, nodes, next_batch)
    }

    fn run_batches(
        &mut self,
        task: Task,
        nodes: &[NodeId],
        mut next_batch: impl FnMut() -> Option<Range<usize>>,
    ) -> Result<(), Halt> {
        let (whole, each) = (self.progress, 1.0 / nodes.len() as f64);
        while let Some(batch) = next_batch() {
            self.progress = whole.part(batch.start as f64 * each, batch.len() as f64 * each);
            self.run_batch(task, &nodes[batch])?;
        }
        Ok(())
    }

    #[inline]
    fn run_batch(&mut self, task: Task, nodes: &[NodeId]) -> Result<(), Halt> {
        let work = |worker: &Self| worker.tally.computed + BASE_CASE_EXTRA * worker.tally.kernel_runs;
        let before = work(self);
        let Task { level, span, layered } = task;
        with_stack(level, || {
            if layered { self.compute_pairs(level, span, nodes) } else { self.compute(level, span, nodes) }
        })?;
        self.tally.computed += nodes.len() as u64;
        self.tally.batches += 1;
        let observed = (work(self) - before) as f32 / nodes.len() as f32;
        let cost = self.cost(task);
        *cost += (observed - *cost) / 8.0;
        Ok(())
    }

    #[inline]
    fn cost(&mut self, task: Task) -> &mut f32 {
        &mut self.costs[(task.rank() as usize).min(self.costs.len() - 1)]
    }

    /// The RESULT of a node that another thread has claimed.
    #[cold]
    pub(super) fn wait_for<T>(&mut self, task: Task, answer: impl Fn() -> Option<T>) -> Result<T, Halt> {
        self.help_until(task.rank(), answer)
    }

    /// A helper's whole life.
    pub(super) fn help(&mut self) {
        if let Err(reason) = self.help_until::<()>(u32::MAX - 1, || None) {
            self.pool.halt(reason);
        }
    }

    /// Works on what others offer, up to a rank, until there is an answer.
    fn help_until<T>(&mut self, highest: u32, answer: impl Fn() -> Option<T>) -> Result<T, Halt> {
        loop {
            self.pool.idle.threads.fetch_add(1, Relaxed);
            let (mut rounds, mut counted) = (0u32, Instant::now());
            let outcome = loop {
                if let Some(outcome) = answer().map(Ok).or_else(|| self.take_offer(highest).map(Err)) {
                    break outcome;
                }
                rounds = rounds.saturating_add(1);
                if rounds.is_multiple_of(SPINS_PER_LOOK) || rounds >= MOST_SPINS {
                    self.count_idle_time(&mut counted);
                    self.rest(rounds)?;
                }
                std::hint::spin_loop();
            };
            self.count_idle_time(&mut counted);
            self.pool.idle.threads.fetch_sub(1, Relaxed);
            match outcome {
                Ok(answer) => return Ok(answer),
                Err(offer) => self.unwatched(|worker| worker.schedule(offer.task, &offer.nodes))?,
            }
        }
    }

    fn count_idle_time(&self, counted: &mut Instant) {
        let since = std::mem::replace(counted, Instant::now());
        self.pool.idle.nanoseconds.fetch_add((*counted - since).as_nanos() as u64, Relaxed);
    }

    fn take_offer(&self, highest: u32) -> Option<Offer> {
        let (before, after) = self.pool.queues.split_at(self.number);
        let mut others = after[1..].iter().chain(before).filter(|queue| queue.lowest.load(Relaxed) <= highest);
        others.find_map(|queue| {
            queue.edit(|offers| {
                let offer = offers.iter_mut().find(|offer| offer.task.rank() <= highest && !offer.left.is_empty())?;
                let (left, end) = (offer.left.len(), offer.left.end);
                offer.left.end -= if left > self.pool.batch { left / 2 } else { left };
                let nodes = offer.nodes[offer.left.end..end].to_vec();
                Some(Offer { task: offer.task, left: 0..nodes.len(), nodes })
            })
        })
    }

    /// Gives the core up: at first only to a thread that wants it, since most waits last microseconds.
    fn rest(&mut self, rounds: u32) -> Result<(), Halt> {
        self.poll()?;
        if self.store.prefaulter().commit_ahead() {
            return Ok(());
        }
        if rounds < MOST_SPINS {
            std::thread::yield_now()
        } else {
            std::thread::sleep(Duration::from_micros(50))
        }
        Ok(())
    }
}

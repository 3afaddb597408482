//! A thread's part in the [pool](super::threads): offering nodes to others, and taking theirs.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::task::{Halt, Task};
use super::threads::Offer;
use super::worker::Worker;
use crate::tree::store::NodeId;
use crate::tree::with_stack;

/// A list is offered if computing it looks set to take this many nodes, or about 100 microseconds.
const WORTH_SHARING: f32 = 300.0;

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
            let idle = pool.idle.0.load(Relaxed);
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
        let before = self.tally.computed;
        let Task { level, span, layered } = task;
        with_stack(level, || {
            if layered { self.compute_pairs(level, span, nodes) } else { self.compute(level, span, nodes) }
        })?;
        self.tally.computed += nodes.len() as u64;
        self.tally.batches += 1;
        let observed = (self.tally.computed - before) as f32 / nodes.len() as f32;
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
            self.pool.idle.0.fetch_add(1, Relaxed);
            let mut rounds = 0u32;
            let offer = loop {
                if let Some(answer) = answer() {
                    self.pool.idle.0.fetch_sub(1, Relaxed);
                    return Ok(answer);
                }
                if let Some(offer) = self.take_offer(highest) {
                    break offer;
                }
                rounds = rounds.saturating_add(1);
                self.rest(rounds)?;
            };
            self.pool.idle.0.fetch_sub(1, Relaxed);
            self.unwatched(|worker| worker.schedule(offer.task, &offer.nodes))?;
        }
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

    /// Spins at first, since most waits last microseconds, and later gives the core up.
    fn rest(&mut self, rounds: u32) -> Result<(), Halt> {
        if !rounds.is_multiple_of(64) && rounds < 1 << 16 {
            std::hint::spin_loop();
            return Ok(());
        }
        self.poll()?;
        if self.store.prefaulter().commit_ahead() {
            return Ok(());
        }
        if rounds < 1 << 16 {
            std::thread::yield_now()
        } else {
            std::thread::sleep(Duration::from_micros(50))
        }
        Ok(())
    }
}

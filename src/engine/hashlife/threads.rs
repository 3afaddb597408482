//! How threads share the recursion.
//!
//! A thread that has claimed a list of nodes worth the trouble offers it on its own queue, and works
//! through it from the front. A thread with nothing to do, or one that waits for a RESULT claimed by
//! another, takes from the back of the oldest offer that it may. There is no lock but each queue's,
//! and small lists never touch that.
//!
//! A thread that waits at some [rank](Task::rank) takes work only at that rank or below, and such work
//! waits only at lower ranks. So a chain of waits always descends, and cannot close.

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::worker::{Halt, Task, Worker};
use crate::tree::store::{NodeId, Prefaulter};
use crate::tree::with_stack;

/// A list is offered if computing it looks set to take this many nodes, or about 100 microseconds.
const WORTH_SHARING: f32 = 300.0;

struct Offer {
    task: Task,
    nodes: Vec<NodeId>,
    left: Range<usize>,
}

#[repr(align(128))]
struct Queue {
    /// From the oldest to the newest, so by falling rank.
    offers: Mutex<Vec<Offer>>,
    /// The lowest rank with nodes on offer. A hint that spares others the lock.
    lowest: AtomicU32,
}

impl Queue {
    fn edit<T>(&self, change: impl FnOnce(&mut Vec<Offer>) -> T) -> T {
        let mut offers: MutexGuard<'_, _> = self.offers.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = change(&mut offers);
        self.lowest.store(
            offers.iter().rfind(|offer| !offer.left.is_empty()).map_or(u32::MAX, |offer| offer.task.rank()),
            Relaxed,
        );
        outcome
    }
}

pub(crate) struct ThreadPool {
    queues: Vec<Queue>,
    /// The most nodes to compute at once.
    batch: usize,
    halt: OnceLock<Halt>,
    idle: Idle,
}

#[repr(align(128))]
struct Idle(AtomicUsize);

impl ThreadPool {
    pub fn new(threads: usize, batch: usize) -> Self {
        let queues = (0..threads).map(|_| Queue { offers: Mutex::default(), lowest: AtomicU32::new(u32::MAX) });
        Self { queues: queues.collect(), batch, halt: OnceLock::new(), idle: Idle(AtomicUsize::new(0)) }
    }

    /// Tells every thread to unwind. Returns the first reason given.
    pub fn halt(&self, reason: Halt) -> Halt {
        *self.halt.get_or_init(|| reason)
    }

    pub fn check(&self) -> Result<(), Halt> {
        self.halt.get().map_or(Ok(()), |&reason| Err(reason))
    }

    /// Does one thread's work. If that panics, the others halt, and do not wait for what it had claimed.
    pub fn attend<T>(&self, work: impl FnOnce() -> T) -> T {
        panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|cause| {
            self.halt(Halt::Finished);
            panic::resume_unwind(cause)
        })
    }

    /// The whole life of a thread that only readies memory. It should be unparked after the halt.
    pub fn prefault(&self, prefaulter: Prefaulter<'_>) {
        while self.check().is_ok() {
            if !prefaulter.commit_ahead() {
                std::thread::park_timeout(Duration::from_millis(2));
            }
        }
    }
}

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

#[cfg(test)]
impl ThreadPool {
    /// Leaves a node in a queue, for another thread to compute.
    pub fn post(&self, queue: usize, task: Task, node: NodeId) {
        self.queues[queue].edit(|offers| offers.push(Offer { task, nodes: vec![node], left: 0..1 }));
    }
}

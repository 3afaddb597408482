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
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::task::{Halt, Task};
use crate::tree::store::{NodeId, Prefaulter};

pub(super) struct Offer {
    pub task: Task,
    pub nodes: Vec<NodeId>,
    pub left: Range<usize>,
}

#[repr(align(128))]
pub(super) struct Queue {
    /// From the oldest to the newest, so by falling rank.
    offers: Mutex<Vec<Offer>>,
    /// The lowest rank with nodes on offer. A hint that spares others the lock.
    pub lowest: AtomicU32,
}

impl Queue {
    pub fn edit<T>(&self, change: impl FnOnce(&mut Vec<Offer>) -> T) -> T {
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
    pub queues: Vec<Queue>,
    /// The most nodes to compute at once.
    pub batch: usize,
    halt: OnceLock<Halt>,
    pub idle: Idle,
}

#[repr(align(128))]
#[derive(Default)]
pub(super) struct Idle {
    /// The threads that have nothing to do, and how long all have had that.
    pub threads: AtomicUsize,
    pub nanoseconds: AtomicU64,
}

impl ThreadPool {
    pub fn new(threads: usize, batch: usize) -> Self {
        let queues = (0..threads).map(|_| Queue { offers: Mutex::default(), lowest: AtomicU32::new(u32::MAX) });
        Self { queues: queues.collect(), batch, halt: OnceLock::new(), idle: Idle::default() }
    }

    /// The mean over its threads.
    pub fn idle_time(&self) -> Duration {
        Duration::from_nanos(self.idle.nanoseconds.load(Relaxed) / self.queues.len() as u64)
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

#[cfg(test)]
impl ThreadPool {
    /// Leaves a node in a queue, for another thread to compute.
    pub fn post(&self, queue: usize, task: Task, node: NodeId) {
        self.queues[queue].edit(|offers| offers.push(Offer { task, nodes: vec![node], left: 0..1 }));
    }
}

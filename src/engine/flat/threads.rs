//! The threads that share a board's steps, and when they are worth having.

use std::panic::AssertUnwindSafe;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::engine::kernel::Nanoseconds;

/// The least work worth handing to another thread, and the least for which threads are woken.
pub(super) const SMALLEST_PIECE: Nanoseconds = 6000;
const WORTH_WAKING: Nanoseconds = 1_000_000;

/// Whether some steps, each with this much work, call for threads.
pub(super) fn are_worth_waking(work: Nanoseconds, steps: u64) -> bool {
    work >= 2 * SMALLEST_PIECE && steps.saturating_mul(work) >= WORTH_WAKING
}

/// They are started when first needed, and sleep between uses. They hold no state that a panic could break.
#[derive(Default)]
pub(in crate::engine) struct BoardThreads {
    pool: AssertUnwindSafe<Option<ThreadPool>>,
    /// The process that started them.
    process: u32,
}

impl BoardThreads {
    /// Calls `work` with the number of threads that it has, which is 1 if the system refuses them.
    pub(super) fn run<T: Send>(&mut self, threads: usize, work: impl FnOnce(usize) -> T + Send) -> T {
        self.disown_if_forked();
        if self.pool.is_none() {
            (*self.pool, self.process) =
                (ThreadPoolBuilder::new().num_threads(threads).build().ok(), std::process::id());
        }
        match &*self.pool {
            Some(pool) => pool.install(|| work(threads)),
            None => work(1),
        }
    }

    /// The child of a fork has the pool but not its threads, and would wait for them for ever.
    fn disown_if_forked(&mut self) {
        std::mem::forget(self.pool.take_if(|_| self.process != std::process::id()));
    }
}

impl Drop for BoardThreads {
    fn drop(&mut self) {
        self.disown_if_forked();
    }
}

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
    /// Calls `work` with the number of threads that it has, and whether it may call for more. It starts with one, and
    /// calls by returning true. It is then called again, with all of them unless the system refuses those.
    pub(super) fn share(&mut self, threads: usize, mut work: impl FnMut(usize, bool) -> bool + Send) {
        if !work(1, threads > 1) {
            return;
        }
        self.disown_if_forked();
        if self.pool.is_none() {
            (*self.pool, self.process) =
                (ThreadPoolBuilder::new().num_threads(threads).build().ok(), std::process::id());
        }
        match &*self.pool {
            Some(pool) => pool.install(|| work(threads, false)),
            None => work(1, false),
        };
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

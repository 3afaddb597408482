//! How much of the machine a job may use.

mod system;

use std::sync::OnceLock;

pub(crate) use system::addresses_are_free;

/// The memory and threads that a pattern, and the universe made from it, may use.
///
/// The default is half of the memory that is free, and a thread for each core.
///
/// ```
/// let resources = hashlife::Resources::default().with_memory(64 << 20).with_threads(2);
/// assert_eq!((resources.memory(), resources.threads()), (64 << 20, 2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    memory: u64,
    threads: usize,
    cores: usize,
}

const MAX_THREADS: usize = 1024;

impl Default for Resources {
    fn default() -> Self {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self { memory: Self::available_memory() / 2, threads: cores.min(MAX_THREADS), cores }
    }
}

impl Resources {
    /// Sets the memory limit in bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Sets the most threads to use, from 1 to 1024. No more are started than there are cores.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MAX_THREADS), ..self }
    }

    /// The memory limit in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The most threads to use.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The bytes that were free when first asked: in the machine, in its control groups, and under the
    /// process's own limits.
    pub(crate) fn available_memory() -> u64 {
        static AVAILABLE: OnceLock<u64> = OnceLock::new();
        *AVAILABLE.get_or_init(system::available_memory)
    }

    /// The highest limit that is safe. Past what the system can give, a job would be killed and not told.
    pub fn most_memory() -> u64 {
        Self::available_memory() / 8 * 7
    }

    /// The most bytes that this process has held in memory, less the program's own code, if the system says.
    pub fn peak_memory_of_process() -> Option<u64> {
        system::peak_memory()
    }

    /// The threads to start. More than one for each core would only wait for each other.
    pub(crate) fn workers(&self) -> usize {
        self.threads.min(self.cores)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Resources {
        /// Starts this many threads, however few the cores.
        pub(crate) fn with_workers(self, workers: usize) -> Self {
            Self { cores: workers, ..self.with_threads(workers) }
        }
    }

    #[test]
    fn threads_beyond_the_cores_are_allowed_and_never_started() {
        let (usual, lavish) = (Resources::default(), Resources::default().with_threads(1000));
        assert_eq!((lavish.threads(), lavish.workers()), (1000, usual.threads()));
    }
}

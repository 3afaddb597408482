//! How much of the machine a job may use.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

/// The memory and threads that a pattern, and the universe made from it, may use.
///
/// The default is half of [`Resources::available_memory`] and a thread for each core.
///
/// ```
/// let resources = hashlife::Resources::default().with_memory(64 << 20).with_threads(2);
/// assert_eq!((resources.memory(), resources.threads()), (64 << 20, 2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    memory: u64,
    threads: usize,
}

const MAX_THREADS: usize = 1024;

impl Default for Resources {
    fn default() -> Self {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self { memory: Self::available_memory() / 2, threads: cores.min(MAX_THREADS) }
    }
}

impl Resources {
    /// Sets the memory limit in bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Sets the number of threads, from 1 to 1024. Results never depend on it.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, MAX_THREADS), ..self }
    }

    /// The memory limit in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The number of threads.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// The bytes that the machine had free when first asked, or its container's limit if lower.
    ///
    /// ```
    /// use hashlife::Resources;
    /// assert!(Resources::default().memory() < Resources::available_memory());
    /// ```
    pub fn available_memory() -> u64 {
        /// For systems that will not say.
        const ASSUMED: u64 = 2 << 30;
        static AVAILABLE: OnceLock<u64> = OnceLock::new();
        *AVAILABLE.get_or_init(|| {
            let mut system = sysinfo::System::new();
            system.refresh_memory();
            let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(ASSUMED);
            let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
            cgroup_limit(&groups, Path::new("/sys/fs/cgroup")).map_or(machine, |limit| limit.min(machine))
        })
    }
}

/// The tightest limit on the listed control groups and their ancestors. Batch schedulers set theirs
/// on a nested group, and containers on the root.
fn cgroup_limit(groups: &str, mount: &Path) -> Option<u64> {
    let limits = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (base, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group: &Path| fs::read_to_string(base.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    });
    limits.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_on_any_enclosing_group_counts() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in
            [("jobs/7/memory.max", "max\n"), ("jobs/memory.max", "4096\n"), ("memory/memory.limit_in_bytes", "512\n")]
        {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(cgroup_limit("0::/jobs/7\n", mount.path()), Some(4096));
        assert_eq!(cgroup_limit("4:cpu,memory:/docker/1\n0::/\n", mount.path()), Some(512));
        assert_eq!(cgroup_limit("0::/\n", mount.path()), None);
    }
}

//! The memory that the system will give: the least of the machine's, a control group's and a process's limit.

use std::fs;
use std::path::Path;

/// For systems that will not say.
const ASSUMED: u64 = 2 << 30;
/// A full control group can usually reclaim this much.
const LEAST: u64 = 16 << 20;
/// The addresses that the program and its stacks take. An eighth of the limit is left for tables too.
const PROGRAM_ADDRESSES: u64 = 32 << 20;

pub(super) fn available_memory() -> u64 {
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let addresses = address_limit().map(|limit| (limit - limit / 8).saturating_sub(PROGRAM_ADDRESSES));
    let limits = [cgroup_room(&groups, Path::new("/sys/fs/cgroup")), addresses];
    limits.into_iter().flatten().fold(machine_room(), u64::min).max(LEAST)
}

pub(super) fn peak_memory() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = |key: &str| {
        status.lines().find_map(|line| line.strip_prefix(key)?.trim().strip_suffix(" kB")?.parse::<u64>().ok())
    };
    Some(kibibytes("VmHWM:")?.checked_sub(kibibytes("RssFile:")?)? << 10)
}

fn machine_room() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    // On macOS, "available" includes the pages that other programs are using.
    let room = system.available_memory().min(system.total_memory().saturating_sub(system.used_memory()));
    if room > 0 { room } else { ASSUMED }
}

/// The lower of `ulimit -v` and `ulimit -d`, which both count memory that is mapped and never touched.
fn address_limit() -> Option<u64> {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
    }
    #[cfg(not(unix))]
    None
}

/// Whether addresses cost nothing until they are touched. On Windows they must be committed first,
/// and Linux commits them at once when it is set never to overcommit.
pub(crate) fn addresses_are_free() -> bool {
    let never_overcommits =
        || fs::read_to_string("/proc/sys/vm/overcommit_memory").is_ok_and(|mode| mode.trim() == "2");
    cfg!(unix) && address_limit().is_none() && !never_overcommits()
}

/// The names that one version of control groups has for its files and its counts.
struct Hierarchy {
    folder: &'static str,
    /// Past `memory.high` a group is throttled almost to a halt.
    limits: &'static [&'static str],
    usage: &'static str,
    /// Cached files count as usage, but are given up when memory is needed.
    caches: [&'static str; 2],
}

const VERSION_1: Hierarchy = Hierarchy {
    folder: "memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    caches: ["total_active_file", "total_inactive_file"],
};
const VERSION_2: Hierarchy = Hierarchy {
    folder: "",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    caches: ["active_file", "inactive_file"],
};

impl Hierarchy {
    fn room_in(&self, group: &Path) -> Option<u64> {
        let text = |file: &str| fs::read_to_string(group.join(file)).unwrap_or_default();
        let number = |text: &str| text.trim().parse::<u64>().ok();
        // The first version writes no limit as a number near 2^63.
        let limit = self.limits.iter().filter_map(|file| number(&text(file))).min().filter(|&limit| limit < 1 << 62)?;
        let counts = text("memory.stat");
        let counts = counts.lines().filter_map(|line| line.split_once(' '));
        let cached = counts.filter(|(name, _)| self.caches.contains(name)).filter_map(|(_, bytes)| number(bytes)).sum();
        Some(limit.saturating_sub(number(&text(self.usage)).unwrap_or(0).saturating_sub(cached)))
    }
}

/// The least room in the listed control groups and their ancestors. Batch schedulers set their limit
/// on a nested group, and containers on the root.
fn cgroup_room(groups: &str, mount: &Path) -> Option<u64> {
    let rooms = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let hierarchy = match controllers {
            "" => VERSION_2,
            _ if controllers.split(',').any(|name| name == "memory") => VERSION_1,
            _ => return None,
        };
        let ancestors = Path::new(group.trim_start_matches('/')).ancestors();
        ancestors.filter_map(|group| hierarchy.room_in(&mount.join(hierarchy.folder).join(group))).min()
    });
    rooms.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_enclosing_group_counts_with_what_it_uses() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("jobs/memory.max", "4096\n"),
            ("jobs/7/memory.max", "max\n"),
            ("jobs/8/memory.max", "4000\n"),
            ("jobs/8/memory.high", "3000\n"),
            ("jobs/8/memory.current", "2500\n"),
            ("jobs/8/memory.stat", "anon 1000\nfile 1500\nactive_file 200\ninactive_file 1300\n"),
            ("memory/memory.limit_in_bytes", "512\n"),
            ("memory/memory.usage_in_bytes", "112\n"),
            ("memory/memory.stat", "inactive_file 7\ntotal_inactive_file 100\n"),
        ] {
            let path = mount.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(cgroup_room("0::/jobs/7\n", mount.path()), Some(4096));
        assert_eq!(cgroup_room("0::/jobs/8\n", mount.path()), Some(2000));
        assert_eq!(cgroup_room("4:cpu,memory:/docker/1\n0::/\n", mount.path()), Some(500));
        assert_eq!(cgroup_room("0::/\n", mount.path()), None);
    }
}

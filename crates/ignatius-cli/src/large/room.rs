//! How much more memory this process can take: the machine's, within its control groups and `ulimit`.

use super::size::Size;
use std::fs;
use std::path::Path;
use sysinfo::{MemoryRefreshKind, System};

/// `None` if the system does not tell.
pub fn free() -> Option<Size> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let of_machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let of_groups = free_in_groups(Path::new("/sys/fs/cgroup"), &groups);
    let rooms = [of_machine, of_groups, free_address_space()];
    let least = rooms.into_iter().flatten().min()?;
    Some(Size(least.try_into().unwrap_or(usize::MAX)))
}

/// The least room in any of Linux's control groups that hold the process. `groups` lists them as
/// /proc/self/cgroup does. `sysinfo` reads only the topmost, and counts its cache of files as taken.
fn free_in_groups(root: &Path, groups: &str) -> Option<u64> {
    let rooms = groups.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        // Version 2 names no controllers, and has other names for its files.
        let (root, limits, usage, prefix): (_, &[&str], _, _) = match controllers {
            "" => (
                root.to_owned(),
                &["memory.max", "memory.high"],
                "memory.current",
                "",
            ),
            "memory" => (
                root.join("memory"),
                &["memory.limit_in_bytes"],
                "memory.usage_in_bytes",
                "total_",
            ),
            _ => return None,
        };
        let room_in = |group: &Path| {
            let read = |name: &str| fs::read_to_string(root.join(group).join(name)).ok();
            let number = |name: &str| read(name)?.trim().parse::<u64>().ok();
            let limit = limits.iter().filter_map(|name| number(name)).min()?;
            let stat = read("memory.stat").unwrap_or_default();
            let cached = ["active_file ", "inactive_file "]
                .map(|name| number_after(&stat, &format!("{prefix}{name}")).unwrap_or(0));
            let taken = number(usage)?.saturating_sub(cached.iter().sum());
            Some(limit.saturating_sub(taken))
        };
        let group = Path::new(group.trim_start_matches('/'));
        group.ancestors().filter_map(room_in).min()
    });
    rooms.min()
}

/// The first number on the line of `text` that starts with `name`.
fn number_after(text: &str, name: &str) -> Option<u64> {
    let rest = text.lines().find_map(|line| line.strip_prefix(name))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// What `ulimit -v` and `ulimit -d` leave, if either is set. Only Linux both enforces and lists them.
fn free_address_space() -> Option<u64> {
    let limits = fs::read_to_string("/proc/self/limits").ok()?;
    let left = |(limit, taken): (&str, &str)| {
        let limit = number_after(&limits, limit)?;
        let kilobytes = number_after(&fs::read_to_string("/proc/self/status").ok()?, taken)?;
        Some(limit.saturating_sub(kilobytes << 10))
    };
    let kinds = [
        ("Max address space", "VmSize:"),
        ("Max data size", "VmData:"),
    ];
    kinds.into_iter().filter_map(left).min()
}

/// glibc reserves 64 MB of addresses for each thread's heap. Where they are limited, all share one.
pub fn spare_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if free_address_space().is_some() {
        // SAFETY: it sets a number, under the allocator's own lock.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_counts_and_its_cache_is_free() {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("job/memory.max", "1000\n"),
            ("job/memory.current", "900\n"),
            (
                "job/memory.stat",
                "anon 300\ninactive_file 400\nactive_file 200\n",
            ),
            ("job/step/memory.max", "max\n"),
            ("job/step/memory.current", "100\n"),
            ("job/slow/memory.high", "500\n"),
            ("job/slow/memory.current", "100\n"),
            ("memory/memory.limit_in_bytes", "800\n"),
            ("memory/memory.usage_in_bytes", "700\n"),
            (
                "memory/memory.stat",
                "inactive_file 1\ntotal_inactive_file 50\n",
            ),
        ] {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        for (groups, free) in [
            ("0::/job/step\n", Some(700)),
            ("0::/job/slow\n", Some(400)),
            // A container sees its own group as the root.
            ("5:cpu:/job\n4:memory:/docker/1f\n0::/\n", Some(150)),
            ("0::/other\n", None),
            ("", None),
        ] {
            assert_eq!(free_in_groups(root.path(), groups), free, "{groups}");
        }
    }
}

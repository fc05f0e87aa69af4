//! Reads the memory of running processes from Linux's `/proc`.

use super::usage::Sample;
use std::fs;

/// Covers the pages of code that a child touches between its fork and its `exec`.
const FORK_SLACK: u64 = 2 << 20;

/// The most bytes that a child forked now can have before it becomes another program, or `None` if
/// this kernel does not tell all that we need.
pub fn inheritance() -> Option<u64> {
    fs::metadata("/proc/thread-self/children").ok()?;
    Some(bytes(&status(std::process::id())?, "RssAnon:")? + FORK_SLACK)
}

/// All the processes below us, which include the program's orphans, but for the `strangers` and
/// those below them.
pub fn samples(_program: u32, strangers: &[i32]) -> Vec<Sample> {
    let mut waiting = children(std::process::id());
    waiting.retain(|&id| !strangers.contains(&(id as i32)));
    let mut samples = Vec::new();
    while let Some(id) = waiting.pop() {
        samples.extend(sample(id));
        waiting.extend(children(id));
    }
    samples
}

/// A process may end at any moment, so a file that cannot be read is no error.
fn children(id: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{id}/task"));
    let mut children = Vec::new();
    for thread in threads.into_iter().flatten().flatten() {
        let list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(list.split_whitespace().flat_map(str::parse::<u32>));
    }
    children
}

fn sample(id: u32) -> Option<Sample> {
    let executable = || fs::read_link(format!("/proc/{id}/exe")).ok();
    Sample::take(executable, || {
        let status = status(id)?;
        Some((bytes(&status, "VmRSS:")?, bytes(&status, "VmHWM:")?))
    })
}

fn status(id: u32) -> Option<String> {
    // The process's name is in it, and may hold any bytes.
    let status = fs::read(format!("/proc/{id}/status")).ok()?;
    Some(String::from_utf8_lossy(&status).into_owned())
}

/// Reads a line such as `VmRSS:    1740 kB`.
fn bytes(status: &str, key: &str) -> Option<u64> {
    let value = status.lines().find_map(|line| line.strip_prefix(key))?;
    let kib: u64 = value.split_whitespace().next()?.parse().ok()?;
    Some(kib << 10)
}

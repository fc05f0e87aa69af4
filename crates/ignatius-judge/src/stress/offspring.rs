//! Sees to it that no process started by a tested program outlives its run, on Unix.
//!
//! The program gets a process group of its own, which is killed as a whole. On Linux we also adopt
//! its orphans, which catches those that left the group, and the kernel kills it if we are killed.

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct Warden {
    /// The signal that told us to stop, or 0.
    signal: Arc<AtomicUsize>,
    /// Children that we had from the start, such as the `tee` in a shell's `> >(tee log)`.
    inherited: Vec<libc::pid_t>,
}

impl Warden {
    pub fn new() -> io::Result<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        for number in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            // A signal that was ignored, as under `nohup`, stays ignored.
            // SAFETY: this installs no handler, and replaces none of ours.
            if unsafe { libc::signal(number, libc::SIG_IGN) } != libc::SIG_IGN {
                signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
            }
        }
        #[cfg(target_os = "linux")]
        // SAFETY: the call takes only integers.
        unsafe {
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
        }
        Ok(Self {
            signal,
            inherited: children(),
        })
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let prepare = || {
            // Shrinking a crash would otherwise dump core hundreds of times.
            let none = libc::rlimit {
                rlim_cur: 0,
                rlim_max: 0,
            };
            // SAFETY: the only pointer is to a live local.
            unsafe {
                libc::setrlimit(libc::RLIMIT_CORE, &none);
                #[cfg(target_os = "linux")]
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            }
            Ok(())
        };
        // SAFETY: `prepare` makes plain system calls, and neither allocates nor locks.
        unsafe { command.pre_exec(prepare) }
            .process_group(0)
            .spawn()
    }

    pub fn is_interrupted(&self) -> bool {
        self.signal.load(Ordering::SeqCst) != 0
    }

    /// Kills the program and all that it started. Then, if a signal has told us to stop, obeys it.
    pub fn kill_all(&self, child: &mut Child) {
        // SAFETY: the call takes only integers.
        unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
        if child.kill().is_ok() {
            let _ = child.wait();
        }
        // Each orphan that dies leaves its own children to us.
        while has_children() && self.kill_orphans() > 0 {}
        if self.is_interrupted() {
            let signal = self.signal.load(Ordering::SeqCst) as libc::c_int;
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }

    fn kill_orphans(&self) -> usize {
        let mut orphans = children();
        // SAFETY: the calls take only integers, and a null pointer where one is allowed.
        unsafe {
            orphans
                .retain(|&id| !self.inherited.contains(&id) && libc::kill(id, libc::SIGKILL) == 0);
            for &id in &orphans {
                libc::waitpid(id, std::ptr::null_mut(), 0);
            }
        }
        orphans.len()
    }
}

/// A cheap test that spares most runs the search through `/proc`.
fn has_children() -> bool {
    let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: all zeros is a valid `siginfo_t`, and the pointer to it is live for the call.
    unsafe { libc::waitid(libc::P_ALL, 0, &mut std::mem::zeroed(), flags) == 0 }
}

/// Our child processes; none where there is no Linux-style `/proc`.
fn children() -> Vec<libc::pid_t> {
    let me = std::process::id().to_string();
    let child = |entry: io::Result<std::fs::DirEntry>| {
        let entry = entry.ok()?;
        let id = entry.file_name().to_str()?.parse().ok()?;
        // The file reads `id (name) state parent ...`, and the name may hold anything.
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        let after_name = stat.rsplit(|&byte| byte == b')').next()?;
        let parent = after_name.split(|&byte| byte == b' ').nth(2)?;
        (parent == me.as_bytes()).then_some(id)
    };
    let entries = std::fs::read_dir("/proc").into_iter().flatten();
    entries.filter_map(child).collect()
}

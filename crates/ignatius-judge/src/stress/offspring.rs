//! Sees to it that no process started by a tested program outlives its run, on Unix.
//!
//! The program gets a process group of its own, which is killed as a whole. On Linux we also adopt
//! its orphans, which catches those that left the group, and the kernel kills it if we are killed.

use super::probe;
use super::usage::Remains;
use super::usage::Sample;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The bytes in a unit of `ru_maxrss`.
const MAXRSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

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

    /// Whether the program has ended. It is left for [`Self::kill_all`] to reap.
    pub fn has_ended(&self, child: &mut Child) -> io::Result<bool> {
        peek(libc::P_PID, child.id() as libc::id_t)
    }

    /// The memory of the program's processes, as they are now.
    pub fn samples(&self, child: &Child) -> Vec<Sample> {
        probe::samples(child.id(), &self.inherited)
    }

    /// Kills the program and all that it started. Then, if a signal has told us to stop, obeys it.
    pub fn kill_all(&self, mut child: Child) -> io::Result<Remains> {
        let id = child.id() as libc::pid_t;
        // SAFETY: the call takes only integers.
        unsafe { libc::killpg(id, libc::SIGKILL) };
        let remains = child.kill().and_then(|()| reap(id));
        let orphans_peak = self.kill_orphans();
        if self.is_interrupted() {
            let signal = self.signal.load(Ordering::SeqCst) as libc::c_int;
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        remains.map(|remains| Remains {
            peak_bytes: remains.peak_bytes.max(orphans_peak),
            ..remains
        })
    }

    /// Gives the peak memory of the largest.
    fn kill_orphans(&self) -> u64 {
        let mut peak = 0;
        // Each orphan that dies leaves its own children to us.
        while has_children() {
            let mut orphans = children();
            orphans.retain(|id| !self.inherited.contains(id));
            // SAFETY: the call takes only integers.
            orphans.retain(|&id| unsafe { libc::kill(id, libc::SIGKILL) } == 0);
            if orphans.is_empty() {
                break;
            }
            for remains in orphans.into_iter().flat_map(reap) {
                peak = peak.max(remains.peak_bytes);
            }
        }
        peak
    }
}

/// Waits for a child to end. Unlike [`Child::wait`], it also learns the peak memory.
fn reap(id: libc::pid_t) -> io::Result<Remains> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    if unsafe { libc::wait4(id, &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(Remains {
        status: ExitStatus::from_raw(status),
        peak_bytes: usage.ru_maxrss as u64 * MAXRSS_UNIT,
    })
}

/// Whether any of the chosen children has ended, without reaping it. It fails if there are none.
fn peek(kind: libc::idtype_t, id: libc::id_t) -> io::Result<bool> {
    let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: all zeros is a valid `siginfo_t`.
    let mut info: libc::siginfo_t = unsafe { std::mem::zeroed() };
    // SAFETY: the pointer is to a live local.
    if unsafe { libc::waitid(kind, id, &mut info, flags) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(info.si_signo != 0)
}

/// A cheap test that spares most runs the search through `/proc`.
fn has_children() -> bool {
    peek(libc::P_ALL, 0).is_ok()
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

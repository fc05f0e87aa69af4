//! Reads the memory of running processes from macOS's libproc.

use super::usage::Sample;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The most bytes that a child forked now can have before it becomes another program.
pub fn inheritance() -> Option<u64> {
    resident(std::process::id() as libc::pid_t)
}

/// The processes in the group that the program leads, where no stranger is.
pub fn samples(program: u32, _strangers: &[i32]) -> Vec<Sample> {
    let mut ids: [libc::pid_t; 1024] = [0; _];
    let size = size_of_val(&ids) as libc::c_int;
    // SAFETY: the buffer is live, and has `size` bytes.
    unsafe { libc::proc_listpgrppids(program as libc::pid_t, ids.as_mut_ptr().cast(), size) };
    // Parents come first, unless the ids have just wrapped round.
    ids.sort_unstable();
    let listed = ids.into_iter().filter(|&id| id != 0);
    listed.filter_map(sample).collect()
}

fn sample(id: libc::pid_t) -> Option<Sample> {
    // The system tells the true peak only once the process has ended.
    Sample::take(|| executable(id), || resident(id).map(|now| (now, now)))
}

fn resident(id: libc::pid_t) -> Option<u64> {
    // SAFETY: the struct holds only integers.
    let mut task: libc::proc_taskinfo = unsafe { std::mem::zeroed() };
    let size = size_of_val(&task) as libc::c_int;
    // SAFETY: the buffer is live, and has `size` bytes.
    let filled =
        unsafe { libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) };
    (filled == size).then_some(task.pti_resident_size)
}

fn executable(id: libc::pid_t) -> Option<PathBuf> {
    let mut path = [0_u8; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the buffer is live, and its length goes with it.
    let length = unsafe { libc::proc_pidpath(id, path.as_mut_ptr().cast(), path.len() as u32) };
    (length > 0).then(|| OsStr::from_bytes(&path[..length as usize]).into())
}

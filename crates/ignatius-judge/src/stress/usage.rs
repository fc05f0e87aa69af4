//! What the system tells of a process, while it runs and once it has ended.

use std::path::PathBuf;
use std::process::ExitStatus;

/// A running process, with its sizes in bytes.
pub struct Sample {
    pub executable: PathBuf,
    pub resident: u64,
    pub peak: u64,
}

/// What the system tells of a process that has ended.
pub struct Remains {
    pub status: ExitStatus,
    /// The peak resident memory, its own or that of a child that it waited for; 0 if unknown.
    pub peak_bytes: u64,
}

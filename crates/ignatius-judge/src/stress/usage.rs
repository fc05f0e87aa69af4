//! What the system tells of a process, while it runs and once it has ended.

use std::path::PathBuf;
use std::process::ExitStatus;

/// A running process, with its sizes in bytes.
pub struct Sample {
    pub executable: PathBuf,
    pub resident: u64,
    pub peak: u64,
}

#[cfg(any(target_os = "linux", target_os = "macos", test))]
impl Sample {
    /// Takes a sample from two readings, of which `sizes` gives the resident size and the peak.
    ///
    /// Gives `None` if the process ends meanwhile, or if an `exec` makes it another program, which
    /// would charge the memory of one to the other.
    pub fn take(
        mut executable: impl FnMut() -> Option<PathBuf>,
        sizes: impl FnOnce() -> Option<(u64, u64)>,
    ) -> Option<Self> {
        let before = executable()?;
        let (resident, peak) = sizes()?;
        (executable()? == before).then_some(Self {
            executable: before,
            resident,
            peak,
        })
    }
}

/// What the system tells of a process that has ended.
pub struct Remains {
    pub status: ExitStatus,
    /// The peak resident memory, its own or that of a child that it waited for; 0 if unknown.
    pub peak_bytes: u64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_across_an_exec_is_dropped() {
        let take = |names: [&str; 2]| {
            let mut names = names.into_iter().map(PathBuf::from);
            let sample = Sample::take(|| names.next(), || Some((3, 5)))?;
            Some((sample.executable, sample.resident, sample.peak))
        };
        assert_eq!(take(["cc", "cc"]), Some(("cc".into(), 3, 5)));
        assert_eq!(take(["cc", "a.out"]), None);
    }
}

//! Measures the peak resident memory of a run, and holds it to the limit.
//!
//! There are two sources. Samples of the running processes show which runtime is at work and catch
//! a runaway, but miss whatever follows the last one. The system's account of a finished process
//! misses nothing, but on Linux it starts from the size of the parent that forked it, which is us.

use super::probe;
use super::runtime::Runtime;
use super::usage::Sample;
use std::fmt;
use std::path::PathBuf;

/// A run goes on until its processes together are this far over the limit, so that the report can
/// give the true peak of a program that is merely too large.
const RUNAWAY_MARGIN: u64 = 256 << 20;

/// The peak resident memory of a run's largest process, or of all of them if they ran away.
#[derive(Clone, Default)]
pub struct Peak {
    pub bytes: u64,
    /// The executable of the largest process, if a sample caught the run over the limit.
    pub executable: Option<PathBuf>,
    pub runtime: Option<Runtime>,
}

impl Peak {
    /// The most that it may be under `limit`.
    pub fn allowed(&self, limit: u64) -> u64 {
        limit + (self.runtime).map_or(0, |runtime| runtime.allowance_mib << 20)
    }

    /// Such as `9.0 MiB of 64 MiB allowed (32 + 32 for Python)`.
    pub fn against(&self, limit: u64) -> String {
        let parts = self.runtime.map(|runtime| {
            let (allowance, name) = (runtime.allowance_mib, runtime.name);
            format!(" ({} + {allowance} for {name})", limit >> 20)
        });
        let (allowed, parts) = (self.allowed(limit) >> 20, parts.unwrap_or_default());
        format!("{self} of {allowed} MiB allowed{parts}")
    }
}

impl fmt::Display for Peak {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        // Rounded up, so that a peak over the limit never reads as equal to it.
        let tenths = (self.bytes * 10).div_ceil(1 << 20);
        write!(out, "{}.{} MiB", tenths / 10, tenths % 10)
    }
}

/// Watches one run.
pub struct Meter {
    limit: u64,
    /// The most that a child can have inherited from us.
    inherited: u64,
    /// Each executable and its peak so far, in the order in which they were first seen.
    programs: Vec<(PathBuf, u64)>,
    /// The memory of all the processes together when they ran away, or 0.
    runaway: u64,
}

impl Meter {
    /// Call it just before the program starts. Gives `None` if the system cannot measure memory.
    pub fn new(limit: u64) -> Option<Self> {
        Some(Self {
            limit,
            inherited: probe::inheritance()?,
            programs: Vec::new(),
            runaway: 0,
        })
    }

    /// Takes in the running processes, parents first, and says whether they must be stopped.
    pub fn has_run_away(&mut self, samples: &[Sample]) -> bool {
        for sample in samples {
            let mut programs = self.programs.iter_mut();
            match programs.find(|(executable, _)| *executable == sample.executable) {
                Some((_, peak)) => *peak = sample.peak.max(*peak),
                None => self.programs.push((sample.executable.clone(), sample.peak)),
            }
        }
        let together = samples.iter().map(|sample| sample.resident).sum();
        if together > self.sampled().allowed(self.limit) + RUNAWAY_MARGIN {
            self.runaway = together;
        }
        self.runaway > 0
    }

    /// The peak, given the system's account of the finished processes.
    pub fn finish(self, accounted: u64) -> Peak {
        let mut peak = self.sampled();
        // The account names nobody, and the samples may have missed the process that it tells of.
        if peak.bytes <= peak.allowed(self.limit) {
            peak.executable = None;
        }
        if accounted > self.inherited {
            peak.bytes = peak.bytes.max(accounted);
        }
        peak
    }

    fn sampled(&self) -> Peak {
        let programs = self.programs.iter().enumerate();
        let Some((place, (executable, bytes))) = programs.max_by_key(|(_, (_, bytes))| bytes)
        else {
            return Peak::default();
        };
        // A version manager may be larger than the interpreter that it starts, and shares its
        // allowance. A compiled program gets none from a script that came before it.
        let runtimes = self.programs[place..]
            .iter()
            .filter_map(|(path, _)| Runtime::of(path));
        Peak {
            bytes: self.runaway.max(*bytes),
            executable: Some(executable.clone()),
            runtime: runtimes.max_by_key(|runtime| runtime.allowance_mib),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A meter with a limit of 32 MiB that has seen these processes, and whether they ran away.
    fn meter(inherited_mib: u64, processes: &[(&str, u64)]) -> (Meter, bool) {
        let mut meter = Meter {
            limit: 32 << 20,
            inherited: inherited_mib << 20,
            programs: Vec::new(),
            runaway: 0,
        };
        let sample = |&(name, mib): &(&str, u64)| Sample {
            executable: name.into(),
            resident: mib << 20,
            peak: mib << 20,
        };
        let has_run_away = meter.has_run_away(&processes.iter().map(sample).collect::<Vec<_>>());
        (meter, has_run_away)
    }

    #[test]
    fn our_own_size_is_not_charged_to_the_program() {
        let peak = |accounted: u64| meter(50, &[("a.out", 3)]).0.finish(accounted << 20);
        assert_eq!((peak(49).bytes >> 20, peak(80).bytes >> 20), (3, 80));
    }

    #[test]
    fn only_a_program_that_was_seen_over_the_limit_is_named() {
        let named = |processes| meter(1, processes).0.finish(80 << 20).executable;
        assert_eq!(named(&[("cc", 70), ("a.out", 9)]), Some("cc".into()));
        assert_eq!(named(&[("cc", 2), ("a.out", 9)]), None);
    }

    #[test]
    fn the_allowance_goes_to_a_runtime_and_to_what_started_it() {
        let words = |processes| meter(1, processes).0.finish(0).against(32 << 20);
        assert_eq!(
            words(&[("bash", 4), ("python3", 9)]),
            "9.0 MiB of 64 MiB allowed (32 + 32 for Python)"
        );
        assert_eq!(
            words(&[("mise", 40), ("python3", 9)]),
            "40.0 MiB of 64 MiB allowed (32 + 32 for Python)"
        );
        assert_eq!(
            words(&[("node", 40), ("a.out", 80)]),
            "80.0 MiB of 32 MiB allowed"
        );
    }

    #[test]
    fn many_small_processes_can_run_away() {
        assert!(!meter(1, &[("a.out", 20); 2]).1);
        let (meter, has_run_away) = meter(1, &[("a.out", 20); 15]);
        assert!(has_run_away);
        assert_eq!(meter.finish(20 << 20).bytes, 300 << 20);
    }
}

//! Runs someone's solution on a test and gives a verdict.

mod endless;
mod failure;
mod memory;
#[cfg_attr(not(unix), path = "offspring_elsewhere.rs")]
mod offspring;
#[cfg_attr(target_os = "macos", path = "probe_macos.rs")]
#[cfg_attr(
    not(any(target_os = "linux", target_os = "macos")),
    path = "probe_elsewhere.rs"
)]
mod probe;
mod process;
mod report;
mod runtime;
mod shrink;
mod usage;

pub use failure::{Failure, Shrunk, Verdict};
pub use process::Limits;
pub use report::report;

use super::case::{Case, to_text};
use super::{advice, verdict};
use ignatius::maze::Checker;
use memory::Peak;
use process::{Ending, Run, Runner};
use std::ffi::OsString;
use std::time::{Duration, Instant};

pub struct Program {
    runner: Runner,
    limits: Limits,
    seen: Seen,
}

/// What the runs so far have shown.
#[derive(Default)]
struct Seen {
    input_read: bool,
    output: bool,
    passes: u64,
    /// The most time and memory that a passing run took.
    slowest: Duration,
    largest: Option<Peak>,
}

impl Seen {
    fn add_pass(&mut self, run: &Run) {
        self.passes += 1;
        self.slowest = self.slowest.max(run.time);
        let peaks = self.largest.take().into_iter().chain(run.memory.clone());
        self.largest = peaks.max_by_key(|peak| peak.bytes);
    }
}

impl Program {
    pub fn new(command: Vec<OsString>, limits: Limits) -> anyhow::Result<Self> {
        let runner = Runner::new(command)?;
        Ok(Self {
            runner,
            limits,
            seen: Seen::default(),
        })
    }

    pub fn test(&mut self, cases: &[Case]) -> anyhow::Result<Option<Failure>> {
        let failure = self.test_within(cases, self.limits)?;
        match failure.as_ref().map(|failure| &failure.verdict) {
            // On a busy machine, a short run may end before a sample has shown its runtime.
            Some(Verdict::TooMuchMemory { peak, .. }) if peak.runtime.is_none() => {
                self.test_within(cases, self.limits)
            }
            _ => Ok(failure),
        }
    }

    /// The most time and memory that the passing runs took, in words.
    pub fn usage(&self) -> String {
        report::usage(self.seen.slowest, self.seen.largest.as_ref(), self.limits)
    }

    /// Shrinks the input of a failure, keeping its kind, for about `patience` at most.
    pub fn shrink(
        &mut self,
        cases: Vec<Case>,
        mut failure: Failure,
        patience: Duration,
    ) -> anyhow::Result<Shrunk> {
        let (started, kind) = (Instant::now(), failure.verdict.name());
        let limits = failure.verdict.with_margin(self.limits);
        let mut is_unfinished = false;
        let cases = shrink::shrink(cases, |smaller| {
            is_unfinished = started.elapsed() > patience;
            if is_unfinished {
                return Ok(None);
            }
            let again = self.test_within(smaller, limits)?;
            let again = again.filter(|again| again.verdict.name() == kind);
            Ok(Some(again.map(|again| failure = again).is_some()))
        })?;
        Ok(Shrunk {
            input: to_text(&cases),
            failure,
            is_unfinished,
        })
    }

    /// The likely cause of a failure that is not about mazes at all.
    pub fn advice(&self, shrunk: &Shrunk) -> anyhow::Result<Option<String>> {
        // An output that ignores the input could be right for one input, but not for two.
        let ignores_input = !self.seen.input_read && self.seen.passes < 2;
        if let Some(advice) = advice::odd_command(&self.runner.command) {
            return Ok(Some(advice));
        }
        // One pass shows that the program does stop at the end of its input.
        let may_miss_the_end = self.seen.input_read && self.seen.passes == 0;
        let run = |input: &[u8]| self.runner.run(input, self.limits);
        let advice = match shrunk.failure.verdict {
            Verdict::Crash(_) if ignores_input && !self.seen.output => advice::CRASHES_EARLY,
            Verdict::WrongAnswer(_) | Verdict::Crash(_) if ignores_input => advice::IGNORES_INPUT,
            Verdict::WrongAnswer(_) if !self.seen.output => advice::PRINTS_NOTHING,
            _ if may_miss_the_end && endless::misses_the_end(shrunk, run)? => advice::NEVER_STOPS,
            _ => return Ok(None),
        };
        Ok(Some(advice.into()))
    }

    /// A verdict names the user's limits, though the run is held to `limits`.
    fn test_within(&mut self, cases: &[Case], limits: Limits) -> anyhow::Result<Option<Failure>> {
        let input = to_text(cases);
        let run = self.runner.run(&input, limits)?;
        self.seen.input_read |= run.has_read_input;
        self.seen.output |= !run.stdout.is_empty();
        let limit = self.limits.memory_bytes;
        let peak = run.memory.clone().unwrap_or_default();
        let is_too_large = peak.bytes > peak.allowed(limits.memory_bytes);
        let too_much_memory = Verdict::TooMuchMemory {
            peak,
            limit,
            was_stopped: !matches!(run.ending, Ending::Exit(_)),
        };
        let verdict = match run.ending {
            Ending::RanAway => too_much_memory,
            _ if is_too_large => too_much_memory,
            _ if runtime::is_java_heap_full(&run.stdout) => Verdict::FullHeap(limit),
            Ending::TooMuchOutput => Verdict::TooMuchOutput(self.limits.output_bytes),
            Ending::TimeOut => Verdict::TimeOut(self.limits.time),
            Ending::Exit(status) if !status.success() => Verdict::Crash(status),
            Ending::Exit(_) => {
                // A pass should hold on the strictest judge, so spacing counts here.
                let checker = Checker::new(&run.stdout[..]).with_exact_spacing(true);
                match verdict::judge(&input[..], "the test", checker)? {
                    Ok(_) => {
                        self.seen.add_pass(&run);
                        return Ok(None);
                    }
                    Err(rejection) => Verdict::WrongAnswer(rejection),
                }
            }
        };
        Ok(Some(Failure {
            verdict,
            stdout: run.stdout,
            stderr: run.stderr,
        }))
    }
}

//! Runs someone's solution on a test and gives a verdict.

#[cfg_attr(not(unix), path = "offspring_elsewhere.rs")]
mod offspring;
mod process;
mod report;
mod shrink;

pub use process::Limits;
pub use report::report;

use super::case::{Case, to_text};
use super::{advice, verdict};
use ignatius::maze::{Checker, Rejection};
use process::{Ending, Runner};
use std::ffi::OsString;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

/// A smaller input counts as a time-out only past this many limits. Shrinking stops at the edge of
/// whatever it tests for, and a run at the edge of the limit itself would pass the next time.
const TIME_MARGIN: u32 = 2;

pub enum Verdict {
    WrongAnswer(Rejection),
    Crash(ExitStatus),
    TimeOut(Duration),
    TooMuchOutput(u64),
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::WrongAnswer(_) => "wrong answer",
            Self::Crash(_) => "crash",
            Self::TimeOut(_) => "time-out",
            Self::TooMuchOutput(_) => "too much output",
        }
    }
}

pub struct Failure {
    pub verdict: Verdict,
    stdout: Vec<u8>,
    /// Only its end.
    stderr: Vec<u8>,
}

/// A failing input that has been made small.
pub struct Shrunk {
    pub input: Vec<u8>,
    pub failure: Failure,
    /// Whether shrinking ran out of time.
    pub is_unfinished: bool,
}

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
        self.test_within(cases, self.limits.time)
    }

    /// Shrinks the input of a failure, keeping its kind, for about `patience` at most.
    pub fn shrink(
        &mut self,
        cases: Vec<Case>,
        mut failure: Failure,
        patience: Duration,
    ) -> anyhow::Result<Shrunk> {
        let (started, kind) = (Instant::now(), failure.verdict.name());
        let is_time_out = matches!(failure.verdict, Verdict::TimeOut(_));
        let time = (self.limits.time).saturating_mul(if is_time_out { TIME_MARGIN } else { 1 });
        let mut is_unfinished = false;
        let cases = shrink::shrink(cases, |smaller| {
            is_unfinished = started.elapsed() > patience;
            if is_unfinished {
                return Ok(None);
            }
            let again = self.test_within(smaller, time)?;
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
    pub fn advice(&self, failure: &Failure) -> Option<String> {
        // An output that ignores the input could be right for one input, but not for two.
        let ignores_input = !self.seen.input_read && self.seen.passes < 2;
        advice::odd_command(&self.runner.command).or_else(|| match failure.verdict {
            Verdict::Crash(_) if ignores_input && !self.seen.output => {
                Some(advice::CRASHES_EARLY.into())
            }
            Verdict::WrongAnswer(_) | Verdict::Crash(_) if ignores_input => {
                Some(advice::IGNORES_INPUT.into())
            }
            Verdict::WrongAnswer(_) if !self.seen.output => Some(advice::PRINTS_NOTHING.into()),
            _ => None,
        })
    }

    fn test_within(&mut self, cases: &[Case], time: Duration) -> anyhow::Result<Option<Failure>> {
        let input = to_text(cases);
        let run = self.runner.run(
            &input,
            Limits {
                time,
                ..self.limits
            },
        )?;
        self.seen.input_read |= run.has_read_input;
        self.seen.output |= !run.stdout.is_empty();
        let verdict = match run.ending {
            Ending::TooMuchOutput => Verdict::TooMuchOutput(self.limits.output_bytes),
            Ending::TimeOut => Verdict::TimeOut(self.limits.time),
            Ending::Exit(status) if !status.success() => Verdict::Crash(status),
            Ending::Exit(_) => {
                // A pass should hold on the strictest judge, so spacing counts here.
                let checker = Checker::new(&run.stdout[..]).with_exact_spacing(true);
                match verdict::judge(&input[..], "the test", checker)? {
                    Ok(_) => {
                        self.seen.passes += 1;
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

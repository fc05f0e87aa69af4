//! Runs someone's solution on a test and gives a verdict.

#[cfg_attr(not(unix), path = "offspring_elsewhere.rs")]
mod offspring;
mod process;
mod report;
mod shrink;

pub use process::Limits;
pub use report::report;
pub use shrink::shrink;

use super::case::{Case, to_text};
use super::verdict;
use ignatius::maze::{Checker, Rejection};
use process::{Ending, Runner};
use std::ffi::OsString;
use std::process::ExitStatus;
use std::time::Duration;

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

pub struct Program {
    runner: Runner,
    limits: Limits,
}

impl Program {
    pub fn new(command: Vec<OsString>, limits: Limits) -> anyhow::Result<Self> {
        let runner = Runner::new(command)?;
        Ok(Self { runner, limits })
    }

    pub fn test(&self, cases: &[Case]) -> anyhow::Result<Option<Failure>> {
        let input = to_text(cases);
        let run = self.runner.run(&input, self.limits)?;
        let verdict = match run.ending {
            Ending::TooMuchOutput => Verdict::TooMuchOutput(self.limits.output_bytes),
            Ending::TimeOut => Verdict::TimeOut(self.limits.time),
            Ending::Exit(status) if !status.success() => Verdict::Crash(status),
            Ending::Exit(_) => {
                // A pass should hold on the strictest judge, so spacing counts here.
                let checker = Checker::new(&run.stdout[..]).with_exact_spacing(true);
                match verdict::judge(&input[..], "the test", checker)? {
                    Ok(_) => return Ok(None),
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

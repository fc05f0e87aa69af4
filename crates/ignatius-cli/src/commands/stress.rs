//! `ignatius stress`.

use crate::output;
use anyhow::Context;
use ignatius_judge::case::{Case, to_text};
use ignatius_judge::family::Dice;
use ignatius_judge::stress::{Failure, Limits, Program, report, shrink};
use ignatius_judge::suite;
use ignatius_judge::verdict::count_cases;
use indicatif::{ProgressBar, ProgressFinish};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// Find a small maze that breaks a solution to HDU 1026
///
/// Runs the program on a fixed suite and then on random mazes, with the input on its standard
/// input. The first failure is shrunk to a small legal input, and printed with the program's output
/// and the reason. The command is run directly, not by a shell. Exits with 1 if it finds a failure.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ignatius stress -- ./solution
  ignatius stress --save failing.txt -- python3 solution.py")]
pub struct Args {
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The number of random inputs, each of several mazes
    #[arg(long, value_name = "N", default_value_t = 200)]
    runs: u32,
    /// The seed of the random inputs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The time allowed for one run, by the wall clock
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    time_limit: Duration,
    /// The output allowed for one run, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 8, value_parser = clap::value_parser!(u16).range(2..))]
    output_limit: u16,
    /// The time after which shrinking stops
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    shrink_time: Duration,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds above 0")
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if let Some(path) = &args.save {
        // The solution's own source is the file that a slip would most likely hit.
        output::check(
            path,
            &args.command.iter().map(Path::new).collect::<Vec<_>>(),
        )?;
    }
    let limits = Limits {
        time: args.time_limit,
        output_bytes: u64::from(args.output_limit) << 20,
    };
    let program = Program::new(args.command.clone(), limits)?;

    let fixed = suite::fixed()?;
    let (fixed_count, runs) = (fixed.len(), args.runs);
    let mut dice = Dice::new(args.seed);
    let fixed = (fixed.into_iter()).map(|test| (format!("test `{}`", test.name), Ok(test.cases)));
    let random = (0..runs).map(|run| {
        let name = format!("random input {} of seed {}", run + 1, args.seed);
        (name, suite::random(run, runs, &mut dice))
    });

    let progress = ProgressBar::new(fixed_count as u64 + u64::from(runs))
        .with_finish(ProgressFinish::AndClear);
    let mut passed = 0;
    for (name, cases) in fixed.chain(random) {
        let cases = cases?;
        if let Some(failure) = program.test(&cases)? {
            drop(progress);
            let _ = writeln!(
                io::stderr(),
                "{} on {name}; shrinking",
                failure.verdict.name()
            );
            explain(&args, &program, cases, failure)?;
            return Ok(ExitCode::FAILURE);
        }
        passed += cases.len() as u64;
        progress.inc(1);
    }
    drop(progress);
    let passed = count_cases(passed);
    writeln!(
        io::stdout(),
        "passed: {passed} in {fixed_count} fixed and {runs} random inputs"
    )?;
    Ok(ExitCode::SUCCESS)
}

/// Shrinks a failure, keeping its kind, then prints and saves it.
fn explain(
    args: &Args,
    program: &Program,
    cases: Vec<Case>,
    mut failure: Failure,
) -> anyhow::Result<()> {
    let started = Instant::now();
    let shrunk = shrink(cases, |smaller| {
        if started.elapsed() > args.shrink_time {
            return Ok(None);
        }
        let kind = failure.verdict.name();
        let again = program.test(smaller)?;
        let again = again.filter(|again| again.verdict.name() == kind);
        Ok(Some(again.map(|again| failure = again).is_some()))
    })?;
    if started.elapsed() > args.shrink_time {
        let _ = writeln!(
            io::stderr(),
            "note: a longer --shrink-time may give a smaller input"
        );
    }
    let input = to_text(&shrunk);
    let printed = io::stdout().write_all(report(&input, &failure)?.as_bytes());
    if let Some(path) = &args.save {
        output::write(path, |out| Ok(out.write_all(&input)?))?;
    }
    match printed {
        // A reader that left early must not turn the failure into exit code 0.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write the report"),
    }
}

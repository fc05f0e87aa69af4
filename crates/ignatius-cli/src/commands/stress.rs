//! `ignatius stress`.

use crate::messages::{note, say};
use crate::output;
use anyhow::Context;
use ignatius_judge::case::Case;
use ignatius_judge::family::Dice;
use ignatius_judge::stress::{Failure, Limits, Program, report};
use ignatius_judge::suite;
use ignatius_judge::verdict::count_cases;
use indicatif::{ProgressBar, ProgressFinish};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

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
    /// The resident memory allowed for one run, in MiB; an interpreter or a JVM gets an allowance
    /// on top
    #[arg(long, value_name = "MIB", default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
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
    note_misplaced_option(&args.command);
    if let Some(path) = &args.save {
        // The solution's own source is the file that a slip would most likely hit.
        output::check(
            path,
            &args.command.iter().map(Path::new).collect::<Vec<_>>(),
        )?;
    }
    let limits = Limits {
        time: args.time_limit,
        memory_bytes: u64::from(args.memory_limit) << 20,
        output_bytes: u64::from(args.output_limit) << 20,
    };
    let mut program = Program::new(args.command.clone(), limits)?;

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
            say(format_args!(
                "{} on {name}; shrinking",
                failure.verdict.name()
            ));
            explain(&args, &mut program, cases, failure)?;
            return Ok(ExitCode::FAILURE);
        }
        passed += cases.len() as u64;
        progress.inc(1);
    }
    drop(progress);
    let passed = count_cases(passed);
    writeln!(
        io::stdout(),
        "passed: {passed} in {fixed_count} fixed and {runs} random inputs; {}",
        program.usage()
    )?;
    Ok(ExitCode::SUCCESS)
}

/// All that follows the program's name is the program's, even if it looks like ours.
fn note_misplaced_option(command: &[OsString]) {
    let ours = <Args as clap::Args>::augment_args(clap::Command::new("stress"));
    for word in command[1..].iter().map(|word| word.to_string_lossy()) {
        let flag = word
            .split('=')
            .next()
            .and_then(|flag| flag.strip_prefix("--"));
        if let Some(flag) = flag
            && (ours.get_arguments()).any(|option| option.get_long() == Some(flag))
        {
            let program = command[0].display();
            note(format_args!(
                "--{flag} goes to {program}, not to stress; to give it to stress, put it first: \
                 ignatius stress --{flag} ... -- {program}"
            ));
        }
    }
}

/// Shrinks a failure, then saves and prints it.
fn explain(
    args: &Args,
    program: &mut Program,
    cases: Vec<Case>,
    failure: Failure,
) -> anyhow::Result<()> {
    let shrunk = program.shrink(cases, failure, args.shrink_time)?;
    if shrunk.is_unfinished {
        note("a longer --shrink-time may give a smaller input");
    }
    // Neither output waits for the other, or is lost with it.
    let saved = (args.save.iter())
        .try_for_each(|path| output::write(path, |out| Ok(out.write_all(&shrunk.input)?)));
    let printed = io::stdout().write_all(report(&shrunk.input, &shrunk.failure)?.as_bytes());
    output::despite_closed_pipe(saved)?;
    output::despite_closed_pipe(printed.context("cannot write the report"))?;
    program.advice(&shrunk)?.into_iter().for_each(note);
    Ok(())
}

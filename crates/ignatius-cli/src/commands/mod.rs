//! A file a command.

mod check;
mod completions;
mod corridor;
mod field;
mod generate;
mod man;
mod matrix;
mod package;
mod route;
mod show;
mod solve;
mod stress;
mod validate;

use crate::messages::say;
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::process::ExitCode;

/// The exit code for bad input or usage.
pub const ERROR: u8 = 2;

/// Exact least-time routes through mazes, maps and rasters
#[derive(Parser)]
#[command(name = "ignatius", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Solve(solve::Args),
    Check(check::Args),
    Validate(validate::Args),
    Generate(generate::Args),
    Stress(stress::Args),
    Package(package::Args),
    Route(route::Args),
    Field(field::Args),
    Matrix(matrix::Args),
    Corridor(corridor::Args),
    Show(show::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    /// The exit code for a failure of our own. To a judge, [`ERROR`] would blame the contestant.
    pub fn error_code(&self) -> u8 {
        match self {
            Self::Check(_) => check::JUDGE_AT_FAULT,
            _ => ERROR,
        }
    }

    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Solve(args) => solve::run(args),
            Self::Check(args) => check::run(args),
            Self::Validate(args) => validate::run(args),
            Self::Generate(args) => generate::run(args),
            Self::Stress(args) => stress::run(args),
            Self::Package(args) => package::run(args),
            Self::Route(args) => route::run(args),
            Self::Field(args) => field::run(args),
            Self::Matrix(args) => matrix::run(args),
            Self::Corridor(args) => corridor::run(args),
            Self::Show(args) => show::run(args),
            Self::Completions(args) => completions::run(args, Cli::command()),
            Self::Man(args) => man::run(args, Cli::command()),
        }
    }
}

/// The process's arguments, with testlib's `-appes` spelt as an option of ours.
pub fn arguments() -> impl Iterator<Item = OsString> {
    std::env::args_os().map(|word| match word.to_str() {
        Some("-appes" | "-APPES") if is_check() => "--appes".into(),
        _ => word,
    })
}

/// Whether `check` is the first command named, though a misplaced option may come before it.
fn is_check() -> bool {
    let mut words = std::env::args_os().skip(1).flat_map(OsString::into_string);
    words.find(|word| Command::has_subcommand(word)).as_deref() == Some("check")
}

/// Reports arguments that did not parse, or prints the help or version that they asked for.
pub fn usage_error(error: &clap::Error) -> anyhow::Result<ExitCode> {
    if !error.use_stderr() {
        error.print()?;
        return Ok(ExitCode::SUCCESS);
    }
    if is_check() {
        return Ok(check::fail(error.to_string().trim_end()));
    }
    // In colour, clap would pass on an argument's escape sequences with its own.
    if arguments().any(|word| word.to_string_lossy().contains(char::is_control)) {
        say(error.to_string().trim_end());
        return Ok(ExitCode::from(ERROR));
    }
    error.exit()
}

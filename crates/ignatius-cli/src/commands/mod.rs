//! A file a command.

mod check;
mod completions;
mod field;
mod generate;
mod man;
mod package;
mod route;
mod show;
mod solve;
mod stress;
mod validate;

use clap::Subcommand;
use std::ffi::OsString;
use std::process::ExitCode;

/// The exit code for bad input or usage.
pub const ERROR: u8 = 2;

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
            Self::Show(args) => show::run(args),
            Self::Completions(args) => completions::run(args),
            Self::Man(args) => man::run(args),
        }
    }
}

/// Reports arguments that did not parse, or prints the help or version that they asked for.
pub fn usage_error(error: &clap::Error) -> anyhow::Result<ExitCode> {
    // `check` is the first command named, though a misplaced option may come before it.
    let mut words = std::env::args_os().skip(1).flat_map(OsString::into_string);
    let is_check = words.find(|word| Command::has_subcommand(word)).as_deref() == Some("check");
    if error.use_stderr() && is_check {
        return Ok(check::fail(error.to_string().trim_end()));
    }
    if error.use_stderr() {
        error.exit()
    }
    error.print()?;
    Ok(ExitCode::SUCCESS)
}

//! The `ignatius` command.

mod advice;
mod commands;
mod grid_args;
mod input;
#[cfg_attr(not(unix), path = "last_resort_elsewhere.rs")]
mod last_resort;
mod messages;
mod output;
mod overlay;
mod pool;
mod target;

use clap::Parser;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: last_resort::Allocator = last_resort::Allocator;

/// Exact least-time routes through mazes, maps and rasters
#[derive(Parser)]
#[command(name = "ignatius", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    last_resort::report_limits(commands::ERROR);
    let outcome = match Cli::try_parse_from(commands::arguments()) {
        Ok(Cli { command }) => {
            last_resort::report_limits(command.error_code());
            command.run()
        }
        Err(error) => commands::usage_error(&error),
    };
    match outcome {
        Ok(code) => code,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let error = name_standard_output(error);
            messages::say(format_args!("error: {error:#}"));
            ExitCode::from(commands::ERROR)
        }
    }
}

/// A file's name goes with each of its errors, so a lack of room with no name is standard output's.
fn name_standard_output(error: anyhow::Error) -> anyhow::Error {
    let cause = error.root_cause();
    let is_nameless = error
        .chain()
        .all(|link| link.to_string() == cause.to_string());
    match cause.downcast_ref().map(io::Error::kind) {
        Some(ErrorKind::StorageFull | ErrorKind::FileTooLarge | ErrorKind::QuotaExceeded)
            if is_nameless =>
        {
            error.context("cannot write to standard output")
        }
        _ => error,
    }
}

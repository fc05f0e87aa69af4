//! The `ignatius` command.

mod advice;
mod commands;
mod grid_args;
mod input;
#[cfg_attr(not(unix), path = "last_resort_elsewhere.rs")]
mod last_resort;
mod messages;
mod output;
mod pool;

use clap::Parser;
use std::io::{self, Write};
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
    let outcome = match Cli::try_parse() {
        Ok(Cli { command }) => {
            last_resort::report_out_of_memory(command.error_code());
            command.run()
        }
        Err(error) => commands::usage_error(&error),
    };
    match outcome {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let error = name_standard_output(error);
            // With stderr gone there is nowhere left to report to.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::from(commands::ERROR)
        }
    }
}

/// A file's name goes with each of its errors, so a full disk with no name is standard output's.
fn name_standard_output(error: anyhow::Error) -> anyhow::Error {
    let outermost = error
        .chain()
        .next()
        .and_then(|cause| cause.downcast_ref::<io::Error>());
    match outermost.map(io::Error::kind) {
        Some(io::ErrorKind::StorageFull) => error.context("cannot write to standard output"),
        _ => error,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

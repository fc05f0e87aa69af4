//! The `ignatius` command.

mod advice;
mod commands;
mod excess;
mod exhibit;
mod grid_args;
mod input;
mod large;
#[cfg_attr(not(unix), path = "last_resort_elsewhere.rs")]
mod last_resort;
mod messages;
mod output;
mod overlay;
mod pool;
mod scratch;
mod settings;
mod target;

use clap::{Arg, ArgAction, CommandFactory, FromArgMatches};
use commands::Cli;
use std::io::{self, ErrorKind};
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: last_resort::Allocator = last_resort::Allocator;

fn main() -> ExitCode {
    last_resort::report_limits(commands::ERROR);
    let parser = Cli::command().mut_subcommands(with_compact_help);
    let matches = parser.try_get_matches_from(commands::arguments());
    let outcome = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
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
            let error = advice::on_memory(name_standard_output(error));
            messages::say(format_args!("error: {error:#}"));
            ExitCode::from(commands::ERROR)
        }
    }
}

/// Gives `-h` and `--help` one page: the whole description, and each flag beside its text. The long
/// form of clap would take twice the lines to say the same.
fn with_compact_help(command: clap::Command) -> clap::Command {
    let Some(about) = command.get_long_about().or(command.get_about()) else {
        return command;
    };
    let template = "{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";
    let help = Arg::new("help").short('h').long("help").help("Print help");
    let (about, help) = (
        about.clone(),
        help.action(ArgAction::HelpShort).help_heading(None),
    );
    command
        .before_help(about)
        .help_template(template)
        .disable_help_flag(true)
        .arg(help)
}

/// A file's name goes with each of its errors, so a lack of room with no name is standard output's.
fn name_standard_output(error: anyhow::Error) -> anyhow::Error {
    let cause = error.root_cause();
    let text = cause.to_string();
    // A temporary file puts its name into the cause itself.
    let is_nameless =
        error.chain().all(|link| link.to_string() == text) && !output::names_file(&text);
    match cause.downcast_ref().map(io::Error::kind) {
        Some(ErrorKind::StorageFull | ErrorKind::FileTooLarge | ErrorKind::QuotaExceeded)
            if is_nameless =>
        {
            error.context("cannot write to standard output")
        }
        _ => error,
    }
}

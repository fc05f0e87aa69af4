//! `ignatius package`.

use crate::last_resort;
use crate::messages::say;
use ignatius_judge::package::{self, Spec};
use std::path::PathBuf;
use std::process::ExitCode;

/// Write the maze problem as a package for Kattis, DOMjudge or BAPCtools
///
/// The package has a statement, samples, tests, validators, and accepted and wrong submissions. The
/// judge does not need Ignatius. It needs a C++11 compiler for the validators, and Rust and Python 3
/// only to run the example submissions.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ignatius package princess --spec 2025-09")]
pub struct Args {
    /// A new or empty folder, whose name (a-z and 0-9) becomes the problem's short name
    dir: PathBuf,
    /// The version of the problem package format
    #[arg(long, value_enum, default_value_t = Spec::Legacy)]
    spec: Spec,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let files = package::files(args.spec)?;
    last_resort::uninterrupted(|| package::write(&args.dir, &files))?;

    let mut message = format!(
        "wrote {} files to {}; the judge needs a C++11 compiler for the validators",
        files.len(),
        args.dir.display()
    );
    let folder = args.dir.canonicalize()?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    if !name
        .bytes()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    {
        message += "\nnote: judges want a folder name made only of a-z and 0-9";
    }
    say(message);
    Ok(ExitCode::SUCCESS)
}

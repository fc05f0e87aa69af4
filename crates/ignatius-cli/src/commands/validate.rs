//! `ignatius validate`.

use super::check::TestName;
use crate::input::Input;
use crate::messages::say;
use anyhow::Context;
use ignatius_judge::strict;
use ignatius_judge::verdict::count_cases;
use std::io::BufReader;
use std::path::PathBuf;
use std::process::ExitCode;

/// Check that an input keeps to the statement of HDU 1026, byte for byte
///
/// There must be at least one case. Sides run from 2 to 100, the start is `.`, and the target is
/// not a trap. Every line ends in a line feed, and there are no other blanks but the header's space.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ignatius validate examples/maze.txt")]
pub struct Args {
    /// The mazes; none or `-` means standard input
    file: Option<PathBuf>,
    /// Whose exit codes to use
    #[arg(long, value_enum, default_value_t = Judge::Testlib)]
    judge: Judge,
    #[command(flatten)]
    _test: TestName,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Judge {
    /// 0 valid, 3 invalid
    Testlib,
    /// 42 valid, 43 invalid
    Kattis,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let input = Input::open(args.file.as_deref())?;
    let (valid, invalid) = match args.judge {
        Judge::Testlib => (0, 3),
        Judge::Kattis => (42, 43),
    };
    let verdict = strict::validate(BufReader::new(input.stream))
        .with_context(|| format!("cannot read {}", input.name))?;
    let (code, message) = match verdict {
        Ok(cases) => (valid, format!("ok {}", count_cases(cases))),
        Err(breach) => (invalid, format!("FAIL {breach}")),
    };
    say(message);
    Ok(ExitCode::from(code))
}

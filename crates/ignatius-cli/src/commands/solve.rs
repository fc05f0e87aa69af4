//! `ignatius solve`.

mod json;
mod pipeline;

use crate::input::Input;
use ignatius::maze;
use pipeline::Format;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

/// Solve mazes in the format of HDU 1026
///
/// A case is `N M`, then N rows of M cells: `.` is free, `X` is a trap, and `1` to `9` is a
/// monster that takes so many seconds to fight. The route runs from the top left to the bottom
/// right. Each case is answered as soon as it has been read, and answers come in order.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ignatius solve examples/maze.txt
  ignatius generate dungeon --cases 3 | ignatius solve --format json")]
pub struct Args {
    /// The mazes; none or `-` means standard input
    file: Option<PathBuf>,
    /// How to search; all methods print the same route
    #[arg(long, value_enum, default_value_t = Method::Auto)]
    method: Method,
    /// How to print the answers
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// How many cases to solve at once [default: the number of cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    /// The vector engine
    Auto,
    /// Textbook breadth-first search, queueing a monster's cell again for each hit point
    Bfs,
    /// Textbook priority queue, run from the target
    Heap,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let method = match args.method {
        Method::Auto => maze::Method::Auto,
        Method::Bfs => maze::Method::Bfs,
        Method::Heap => maze::Method::Heap,
    };
    let threads = args
        .threads
        .or_else(|| thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let input = Input::open(args.file.as_deref())?;
    pipeline::run(input, method, args.format, threads)?;
    Ok(ExitCode::SUCCESS)
}

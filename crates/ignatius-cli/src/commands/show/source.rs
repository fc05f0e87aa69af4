//! Reads the file: every case if it holds HDU mazes, and otherwise one grid as `route` would.

use crate::formats::messages::note;
use crate::formats::{Format, GridArgs, Map, extension_of, name_of};
use anyhow::{Context, Result, anyhow, ensure};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use ignatius::maze::{Maze, Reader};
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

/// What formats are told apart by.
const HEAD_BYTES: u64 = 1 << 16;

pub enum Loaded {
    /// At least one, and at least as many as `--case` counts.
    Mazes(Vec<Maze>),
    Map(Box<Map>),
}

/// What was given among the flags of [`GridArgs`]. It adds none of its own.
pub struct Given {
    pub case: Option<usize>,
    format: Option<Format>,
    max_cells: Option<u64>,
    /// Whether any other was, such as a rule. A maze is then a grid like any other.
    others: bool,
}

impl FromArgMatches for Given {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (case, format, max_cells) = ("case", "input_format", "max_cells");
        let flags = GridArgs::augment_args(Command::new("grid"));
        let mut others = (flags.get_arguments().map(|flag| flag.get_id().as_str()))
            .filter(|id| ![case, format, max_cells].contains(id));
        Ok(Self {
            case: matches.get_one(case).copied(),
            format: matches.get_one(format).copied(),
            max_cells: matches.get_one(max_cells).copied(),
            others: others.any(|id| matches.value_source(id) == Some(ValueSource::CommandLine)),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}

impl Args for Given {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

/// Opens `path`; `-` is standard input.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    ensure!(!path.is_dir(), "it is a folder, not a file");
    Ok(Box::new(File::open(path)?))
}

pub fn load(path: &Path, grid: &GridArgs, given: &Given) -> Result<Loaded> {
    if given.others || given.format.is_some_and(|format| format != Format::Maze) {
        return grid.load(path).map(Box::new).map(Loaded::Map);
    }
    let name = || name_of(path);
    let (mut rest, mut head) = (open(path).with_context(name)?, Vec::new());
    (rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head)).with_context(name)?;
    let format = match given.format {
        Some(format) => format,
        None => {
            Format::detect(&head, &extension_of(path), &Default::default()).with_context(name)?
        }
    };
    let whole = Cursor::new(head).chain(rest);
    if format == Format::Maze {
        read_mazes(whole, given)
            .map(Loaded::Mazes)
            .with_context(name)
    } else if path != Path::new("-") && path.is_file() {
        grid.load(path).map(Box::new).map(Loaded::Map)
    } else {
        load_stream(whole, grid)
            .map(Box::new)
            .map(Loaded::Map)
            .with_context(name)
    }
}

fn read_mazes(input: impl Read, given: &Given) -> Result<Vec<Maze>> {
    let mut reader = Reader::new(BufReader::new(input));
    let mazes = reader.by_ref().collect::<Result<Vec<_>, _>>()?;
    reader.notes().iter().for_each(note);
    let (wanted, count) = (given.case.unwrap_or(1), mazes.len());
    ensure!(
        wanted <= count,
        "there is no case {wanted}; the file has {count}"
    );
    for (case, maze) in (1..).zip(&mazes) {
        let cells = (maze.rows() * maze.cols()) as u64;
        ensure!(
            given.max_cells.is_none_or(|most| cells <= most),
            "case {case} has {cells} cells, more than --max-cells allows"
        );
    }
    Ok(mazes)
}

/// A pipe cannot be read twice, so it is loaded from a copy.
fn load_stream(mut input: impl Read, grid: &GridArgs) -> Result<Map> {
    let mut copy = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
    io::copy(&mut input, &mut copy)?;
    let prefix = format!("{}: ", name_of(copy.path()));
    (grid.load(copy.path())).map_err(|error| anyhow!(format!("{error:#}").replacen(&prefix, "", 1)))
}

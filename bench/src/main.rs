//! Times Ignatius against other solvers, and checks every answer. `run.py` makes the tables.

mod allocator;
mod export;
mod families;
mod land_cover;
mod map;
mod peers;
mod row;
mod scenarios;
mod sections;
#[path = "../../crates/ignatius/src/tests/worst.rs"]
mod worst;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser};
use clap::{Parser, ValueEnum};
use std::path::PathBuf;

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    /// Four-move routes between opposite corners
    Routes,
    /// Eight-move mean f64 fields from the centre
    Fields,
    /// The same under other moves and step costs; each kind counts as a solver
    Moves,
    /// Fields with turns, routes with the fewest turns, and routes on one floor of ten
    Planes,
    /// Short routes and small budgets with a reused solver, on a small grid and a large one
    Short,
    /// Moving AI scenarios
    Movingai,
    /// Prepared maps, on Moving AI scenarios and on random pairs
    Prepared,
    /// Edits of a live field, partial routes and steps in bulk, on Moving AI maps
    Games,
    /// Routes on a view and in slices, and `connected` after an edit
    Frames,
    /// Our routes and fields at 1,000 and 10,000 a side
    Scaling,
    /// A batch of routes on one thread and on two
    Batches,
    /// Grids built to hurt tile sweeps
    Worst,
    /// Times nothing: writes the families as .npy files, and lists their queries
    Export,
    /// The same for the Moving AI maps
    ExportMovingai,
}

/// Times Ignatius against other solvers, and checks every answer
#[derive(Parser)]
struct Options {
    section: Section,
    /// Only these families, worst cases or maps
    #[arg(short, long, value_delimiter = ',')]
    family: Vec<String>,
    /// Cells a side
    #[arg(short = 'n', long, value_delimiter = ',', value_parser = within(16, 20_000))]
    size: Vec<usize>,
    /// Only these solvers
    #[arg(short, long, value_delimiter = ',', value_parser = solvers())]
    solver: Vec<String>,
    /// Only this task, in a section that has several, as its rows name it
    #[arg(short, long)]
    task: Option<String>,
    /// Grids a row, each with its own seed and ends [default: 16, 4 or 1, by size]
    #[arg(long, value_parser = within(1, 1 << 20))]
    seeds: Option<usize>,
    /// Runs on each grid, of which the fastest counts [default: 3, or fewer if they are slow]
    #[arg(short, long, value_parser = within(1, 1 << 30))]
    repeats: Option<usize>,
    /// Queries in a batch, or scenarios taken from a map
    #[arg(short, long, default_value_t = 64, value_parser = within(1, 1 << 20))]
    queries: usize,
    /// The folder that holds movingai/ and rasters/ [default: $IGNATIUS_DATA]
    #[arg(long)]
    data: Option<PathBuf>,
    /// The folder that `export` writes to
    #[arg(long)]
    out: Option<PathBuf>,
    /// Print task, case, size, solver and seconds a query, parted by tabs
    #[arg(long)]
    tsv: bool,
}

fn solvers() -> PossibleValuesParser {
    PossibleValuesParser::new(row::SOLVERS.into_iter().chain(sections::KINDS))
}

fn within(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    (least..=most).into()
}

impl Options {
    /// Each chosen family at each chosen size.
    fn cases<'a>(&'a self, families: &[&'a str], sizes: &[usize]) -> Vec<(&'a str, usize)> {
        let chosen: Vec<&str> = self.family.iter().map(String::as_str).collect();
        let families = if chosen.is_empty() { families } else { &chosen };
        let sizes = if self.size.is_empty() {
            sizes
        } else {
            &self.size
        };
        let at = |&side| families.iter().map(move |&family| (family, side));
        sizes.iter().flat_map(at).collect()
    }

    fn seeds(&self, side: usize) -> std::ops::Range<u64> {
        0..self.seeds.unwrap_or(match side {
            ..=300 => 16,
            301..=2000 => 4,
            _ => 1,
        }) as u64
    }

    fn data_folder(&self, name: &str) -> Result<PathBuf> {
        let data = self.data.clone();
        let data = data.or_else(|| std::env::var_os("IGNATIUS_DATA").map(Into::into));
        Ok(data.context("give --data or set IGNATIUS_DATA")?.join(name))
    }

    fn wants_task(&self, task: &str) -> bool {
        self.task.as_deref().is_none_or(|chosen| chosen == task)
    }
}

fn main() -> Result<()> {
    let options = &Options::parse();
    match options.section {
        Section::Routes => sections::routes(options),
        Section::Fields => sections::fields(options),
        Section::Moves => sections::moves(options),
        Section::Planes => sections::planes(options),
        Section::Short => sections::short(options),
        Section::Movingai => sections::movingai(options),
        Section::Prepared => sections::prepared(options),
        Section::Games => sections::games(options),
        Section::Frames => sections::frames(options),
        Section::Scaling => sections::scaling(options),
        Section::Batches => sections::batches(options),
        Section::Worst => sections::worst(options),
        Section::Export => export::families(options),
        Section::ExportMovingai => export::movingai(options),
    }
}

//! `ignatius generate`.

use anyhow::{Context, ensure};
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use ignatius::Grid;
use ignatius_judge::family::{Dice, Family};
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// Write seeded mazes of a named family
///
/// The same arguments give the same bytes in every version and on every platform. With sides of up
/// to 100, the mazes keep to the statement of HDU 1026.
#[derive(clap::Args)]
#[command(override_usage = "ignatius generate [OPTIONS] <FAMILY>", after_help = families())]
pub struct Args {
    /// The kind of maze
    #[arg(hide_possible_values = true)]
    family: Option<Family>,
    /// The number of rows
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = side())]
    rows: usize,
    /// The number of columns
    #[arg(long, value_name = "M", default_value_t = 100, value_parser = side())]
    cols: usize,
    /// The number of mazes
    #[arg(long, value_name = "K", default_value_t = 1)]
    cases: u64,
    /// The seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
}

fn side() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(2..=Grid::MAX_SIDE as u64)
}

/// Each family with what it is, and an example.
fn families() -> String {
    let mut text = String::from("Families:\n");
    for family in Family::value_variants()
        .iter()
        .filter_map(Family::to_possible_value)
    {
        let about = family.get_help().expect("each family has a comment");
        text += &format!("  {:<13}{about}\n", family.get_name());
    }
    text + "\nExample:\n  ignatius generate dungeon --rows 20 --cols 60 --seed 7"
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let family =
        (args.family).with_context(|| format!("name a family of mazes\n\n{}", families()))?;
    let Args { rows, cols, .. } = args;
    ensure!(
        rows.checked_mul(cols)
            .is_some_and(|cells| cells <= Grid::MAX_CELLS),
        "a maze of {rows} x {cols} is larger than the limit of {} cells",
        Grid::MAX_CELLS
    );
    let mut dice = Dice::new(args.seed);
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for _ in 0..args.cases {
        let case = family.make(rows, cols, &mut dice)?;
        case.write(&mut out).context(CANNOT_WRITE)?;
    }
    out.flush().context(CANNOT_WRITE)?;
    Ok(ExitCode::SUCCESS)
}

const CANNOT_WRITE: &str = "cannot write the mazes";

//! `ignatius field`.

mod layers;
mod target;

use crate::advice::Reporter;
use crate::grid_args::GridArgs;
use crate::input;
use crate::messages::{self, warn};
use anyhow::{Context, Result, ensure};
use ignatius::{Cost, Direction, FieldOptions, Source};
use ignatius_formats::routes::At;
use ignatius_formats::{Map, Place, lists};
use layers::LayerArgs;
use std::path::PathBuf;
use std::process::ExitCode;

/// Write the least cost from some sources to every cell of a grid
///
/// It reads the same grids as `route`. Each output's extension sets its format: .npy, .csv, .asc
/// (ESRI ASCII) or .tif (GeoTIFF). The last two keep the input's georeferencing.
#[derive(clap::Args)]
#[command(override_usage = "ignatius field [OPTIONS] [GRID] --from <ROW,COL>... --output <FILE>")]
#[command(after_help = "\
Examples:
  ignatius field weights.csv --from 0,0 --budget 6 -o -
  ignatius field cost.tif --from-xy 500050,5100450 -o reach.tif
  ignatius field cover.tif --costs classes.csv --sources clinics.csv -o time.tif --nearest zone.tif")]
pub struct Args {
    /// The grid file; - is standard input [default: -, or none with --elevation]
    #[arg(value_name = "GRID")]
    path: Option<PathBuf>,

    /// Leave out the cells that cost more than this
    #[arg(long, value_name = "COST", allow_negative_numbers = true, value_parser = parse_budget)]
    budget: Option<Cost>,

    /// Measure travel towards the sources, not away from them
    #[arg(long)]
    towards: bool,

    #[command(flatten)]
    sources: SourceArgs,

    #[command(flatten)]
    layers: LayerArgs,

    #[command(flatten)]
    grid: GridArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sources")]
#[group(required = true, multiple = true)]
struct SourceArgs {
    /// A source, counted from 0,0 at the top left, and the cost that it starts at; may be repeated
    #[arg(long, value_name = "ROW,COL[,START]", allow_hyphen_values = true, value_parser = |text: &str| Place::parse(text, false))]
    from: Vec<(Place, Option<Cost>)>,

    /// A source in the map coordinates of a GeoTIFF or ESRI ASCII grid; may be repeated
    #[arg(long, value_name = "X,Y[,START]", allow_hyphen_values = true, value_parser = |text: &str| Place::parse(text, true))]
    from_xy: Vec<(Place, Option<Cost>)>,

    /// A table of sources, with the columns row,col or x,y, and perhaps start
    #[arg(long, value_name = "FILE")]
    sources: Option<PathBuf>,
}

fn parse_budget(text: &str) -> Result<Cost> {
    text.parse()
        .ok()
        .filter(|cost: &Cost| !cost.to_f64().is_nan())
        .context("expected a number")
}

impl SourceArgs {
    /// The sources in the order that `--nearest` numbers them.
    fn list(&self, map: &Map, towards: bool) -> Result<Vec<Source>> {
        let mut listed = Vec::new();
        for (flag, places) in [("--from", &self.from), ("--from-xy", &self.from_xy)] {
            for &(place, start) in places {
                listed.push((
                    map.locate(place, &mut Reporter::reading()).context(flag)?,
                    start,
                ));
            }
        }
        if let Some(path) = &self.sources {
            let read = |source| lists::read_sources(source, map, &mut Reporter::reading());
            listed.extend(input::read(path, read)?);
        }
        let mut walled = listed
            .iter()
            .filter(|(cell, _)| map.grid.get(cell).is_none());
        if let Some(&(first, _)) = walled.next() {
            let others = walled.count();
            let more = if others > 0 {
                format!(", like {others} more")
            } else {
                String::new()
            };
            let fault = format!("the source {} is on a wall{more}", At(first));
            ensure!(
                others + 1 < listed.len(),
                "{fault}, so no cell can be reached"
            );
            warn(format_args!("{fault}, and is passed over"));
        }
        let sources = listed.into_iter().map(|(cell, start)| {
            let start = start.unwrap_or(0.into());
            Source::new(
                cell,
                if towards {
                    start
                } else {
                    map.with_first_fight(cell, start)
                },
            )
        });
        Ok(sources.collect())
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let inputs = args
        .grid
        .inputs(args.path.as_deref(), args.sources.sources.as_deref())?;
    args.layers.check(&inputs)?;

    let map = args.grid.load(args.path.as_deref())?;
    args.layers.check_placement(&map)?;
    let sources = args.sources.list(&map, args.towards)?;
    let direction = if args.towards {
        Direction::Towards
    } else {
        Direction::From
    };
    let options = FieldOptions::new().with_direction(direction);
    let options = args
        .budget
        .map_or(options, |budget| options.with_budget(budget));
    let field = messages::watched_solver().field_with(&map.grid, &sources, options)?;
    args.layers.write(&map, &field, &sources)?;
    Ok(ExitCode::SUCCESS)
}

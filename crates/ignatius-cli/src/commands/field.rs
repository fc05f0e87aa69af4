//! `ignatius field`.

mod blocks;
mod layers;
mod sources;

use crate::grid_args::{GridArgs, HeadingArgs, PlacingArgs, parse_budget};
use crate::large::{self, MemoryArgs, Task};
use crate::{messages, overlay, pool};
use anyhow::{Result, bail};
use ignatius::{Cost, Direction, FieldOptions};
use ignatius_formats::Starts;
use layers::LayerArgs;
use sources::SourceArgs;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

/// Write the least cost from some sources to every cell of a grid
///
/// It reads the same grids as `route`. Each output's extension sets its format: .npy, .csv, .asc
/// (ESRI ASCII) or .tif (GeoTIFF). The last two keep the input's georeferencing. A stack of planes
/// is written as .npy or .tif.
#[derive(clap::Args)]
#[command(override_usage = "ignatius field [OPTIONS] [GRID] --from <ROW,COL>... --output <FILE>")]
#[command(after_help = "\
Examples:
  ignatius field weights.csv --from 0,0 --budget 6 -o -
  ignatius field cost.tif --from-xy 500050,5100450 -o reach.tif
  ignatius field cover.tif --costs classes.csv --sources clinics.csv -o time.tif --nearest zone.tif
  ignatius field cover.tif --costs speeds.csv --speed km/h --time-unit minutes --burn roads.shp=speed \\
      --sources clinics.gpkg --contours 30,60 --sum people.tif --summary access.csv
  ignatius field --elevation dem.tif --from-lonlat 7.96,46.58 --contours 3600,7200 -o hours.geojson")]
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
    facing: HeadingArgs,

    #[command(flatten)]
    memory: MemoryArgs,

    /// The most threads to run at once [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    sources: SourceArgs,

    /// The column or property of --sources whose value is added to every cost from its source
    #[arg(
        long,
        value_name = "NAME",
        requires = "sources",
        help_heading = "Sources"
    )]
    start_field: Option<String>,

    #[command(flatten)]
    placing: PlacingArgs,

    #[command(flatten)]
    layers: LayerArgs,

    #[command(flatten)]
    grid: GridArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let path = args.path.as_deref();
    let inputs = args.grid.inputs(
        path,
        [&args.sources.sources, &args.layers.sum]
            .into_iter()
            .filter_map(Option::as_deref),
    )?;
    let layers = args.layers.check(&inputs, args.budget)?;
    args.placing.layer.check(args.sources.sources.as_deref())?;
    args.facing.check(args.grid.turn_flag())?;
    if let Some(flag) = layers.direction.and(args.grid.turn_flag()) {
        bail!(
            "--direction cannot go with {flag}, since a cell's best step then depends on the heading"
        );
    }

    pool::limit(args.threads);
    let task = Task {
        is_traced: layers.are_traced(),
        obstacle: layers
            .targets()
            .find_map(|target| target.obstacle_to_blocks()),
    };
    let allowance = args.memory.allowance(&args.grid, path, task)?;
    let map = large::load_for(allowance, &args.grid, path, &args.sources.places())?;
    let placed = layers.place(&map, allowance.is_some())?;
    let starts = args.start_field.map_or(Starts::None, Starts::Field);
    let sources = args
        .sources
        .list(&map, &args.placing, starts, args.towards)?;
    let direction = if args.towards {
        Direction::Towards
    } else {
        Direction::From
    };
    let options = FieldOptions::new().with_direction(direction);
    let budget = layers.horizon().map(Cost::from).or(args.budget);
    let options = budget.map_or(options, |budget| options.with_budget(budget));
    let options = (args.facing.heading).map_or(options, |heading| options.with_heading(heading));
    if let Some(allowance) = allowance {
        blocks::run(allowance, &map, &sources, options, (&layers, &placed))?;
        return Ok(ExitCode::SUCCESS);
    }
    let field = messages::watched_solver().field_with(&map.grid, &sources.cells, options)?;
    let name = overlay::file_name(args.grid.main_path(path));
    layers.write(&map, &placed, &field, &sources, name.as_deref())?;
    Ok(ExitCode::SUCCESS)
}

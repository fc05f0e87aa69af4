//! `ignatius matrix`.

mod outputs;
mod picture;
mod search;

use crate::grid_args::{GridArgs, HeadingArgs, PlacingArgs, parse_budget};
use crate::large::{self, MemoryArgs, Task};
use crate::{overlay, pool};
use anyhow::{Result, bail};
use ignatius::Cost;
use outputs::OutputArgs;
use search::Matrix;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

/// Write the least cost between every two sites, or from each source to each goal, and their routes
///
/// It reads the same grids as `route`. The
/// table has the columns from,to,cost, and inf where there is no route.
#[derive(clap::Args)]
#[command(
    override_usage = "ignatius matrix [OPTIONS] [GRID] <--sites <FILE>|--sources <FILE> --goals <FILE>>"
)]
#[command(after_help = "\
Examples:
  ignatius matrix cost.tif --sites towns.csv --id-field name
  ignatius matrix cost.tif --sites cores.shp --tree --corridors 5% -o linkage.gpkg
  ignatius matrix cost.tif --sources villages.shp --goals markets.shp --budget 90000")]
pub struct Args {
    /// The grid file; - is standard input [default: -, or none with --elevation]
    #[arg(value_name = "GRID")]
    path: Option<PathBuf>,

    /// A table with the columns row,col or x,y or lon,lat; a .geojson, .shp, .zip or .gpkg; or a raster of ids
    /// on the same grid
    #[arg(long, value_name = "FILE", required_unless_present_any = ["sources", "goals"], conflicts_with_all = ["sources", "goals"])]
    sites: Option<PathBuf>,

    /// In place of --sites: where routes start
    #[arg(long, value_name = "FILE", requires = "goals")]
    sources: Option<PathBuf>,

    /// Where they end
    #[arg(
        long,
        value_name = "FILE",
        requires = "sources",
        conflicts_with = "tree"
    )]
    goals: Option<PathBuf>,

    /// Count a dearer route as none
    #[arg(long, value_name = "COST", allow_negative_numbers = true, value_parser = parse_budget)]
    budget: Option<Cost>,

    #[command(flatten)]
    memory: MemoryArgs,

    /// The most threads to run at once [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    facing: HeadingArgs,

    #[command(flatten)]
    placing: PlacingArgs,

    #[command(flatten)]
    outputs: OutputArgs,

    #[command(flatten)]
    grid: GridArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    pool::limit(args.threads);
    let (path, files) = (
        args.path.as_deref(),
        [&args.sites, &args.sources, &args.goals].map(Option::as_deref),
    );
    args.placing.layer.check(files.into_iter().flatten())?;
    let outputs = args
        .outputs
        .check(&args.grid.inputs(path, files.into_iter().flatten())?)?;
    args.facing.check(args.grid.turn_flag())?;
    if let Some(flag) = args
        .grid
        .turn_flag()
        .filter(|_| outputs.corridors.is_some())
    {
        bail!("--corridors cannot go with {flag}, since a cell's cost then depends on the heading");
    }

    let task = Task {
        is_traced: false,
        obstacle: outputs
            .obstacle_to_blocks(args.grid.is_any_angle())
            .map(String::from),
    };
    let allowance = args.memory.allowance(&args.grid, path, task)?;
    let map = &large::load_for(allowance, &args.grid, path, &[])?;
    let geojson = outputs.place(map)?;
    let read = |noun, file| args.placing.sites(map, noun, &[], file);
    let (sites, goals) = match files {
        [None, sources, goals] => (read("source", sources)?, Some(read("goal", goals)?)),
        [sites, ..] => (read("site", sites)?, None),
    };
    let matrix = Matrix::new(
        map,
        (sites, goals),
        (args.budget, args.facing.heading),
        allowance,
    )?;
    let name = overlay::file_name(args.grid.main_path(path));
    outputs.write(&matrix, &geojson, name.as_deref())?;
    large::note_reading(map);
    Ok(ExitCode::SUCCESS)
}

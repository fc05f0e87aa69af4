//! `ignatius route`.

mod answer;
mod batch;
mod choice;
mod preparing;

use crate::advice::Reporter;
use crate::exhibit::Exhibit;
use crate::grid_args::{EndArgs, GridArgs, StopArgs};
use crate::input::{self, extension_of, name_of};
use crate::large::{self, MemoryArgs, Task};
use crate::messages::{self, note};
use crate::target::{self, Target};
use crate::{output, overlay, pool};
use anyhow::{Context, Result, bail, ensure};
use choice::Choice;
use ignatius::{Cell, Moves};
use ignatius_draw::{Picture, Scene};
use ignatius_formats::routes::{Answer, RouteFormat, RouteWriter};
use ignatius_formats::{GeoJson, lists};
use preparing::Router;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Find the cheapest route across a map, table, picture or raster
///
/// The grid may be a text map, an HDU maze, a CSV or other table, a JSON or .npy array, a picture,
/// a Moving AI or ROS map, a GeoTIFF or an ESRI ASCII grid. A 3-D array or a TIFF stack is a volume, or floors.
/// A cell's value is its weight. Zero is free; negative, empty and nodata cells are walls. By default the
/// route runs from the top left to the bottom right, or from a text map's S to its E or G.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ignatius route weights.csv --from 0,0 --to 3,4 --moves 8
  ignatius route island.txt --costs island-costs.csv --format json
  ignatius route cost.tif --from-xy 500050,5100450 --to-xy 500950,5100050 -o path.geojson
  ignatius route arena.map --queries arena.map.scen

Exit codes: 0 done; 1 no route, or a cost differs from the one in --queries; 2 bad input")]
pub struct Args {
    /// The grid file; - is standard input [default: -, or none with --elevation]
    #[arg(value_name = "GRID")]
    path: Option<PathBuf>,

    /// Write to this file, not to standard output; .gpkg holds what .geojson does, and .png, .svg or .gif draws the route
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// How to write routes [default: by the output's extension, or text]
    #[arg(long)]
    format: Option<FormatFlag>,

    /// Write shapes in longitude and latitude, as web maps need
    #[arg(long)]
    wgs84: bool,

    /// A picture's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Give each route's length in text and JSON, as GeoJSON always does [default: with --moves 16
    /// or any, --elevation, or steps that are measured on the globe]
    #[arg(long, conflicts_with = "price")]
    length: bool,

    /// Leave out the routes' cells
    #[arg(long)]
    cost_only: bool,

    /// The most threads to run at once, for reading, queries or blocks [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    memory: MemoryArgs,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    ends: EndArgs,

    #[command(flatten)]
    stops: StopArgs,

    /// Find a route for each line of a Moving AI .scen file, or of a table of
    /// from_row,from_col,to_row,to_col
    #[arg(long, value_name = "FILE", conflicts_with_all = EndArgs::IDS, conflicts_with = "price", help_heading = "Routes from a file")]
    queries: Option<PathBuf>,

    /// Prepare the map for --queries [default: if that pays and changes no output]
    #[arg(long, requires = "queries", help_heading = "Routes from a file")]
    prepare: bool,

    /// Check and price your own route, given as a table of row,col or as JSON
    #[arg(long, value_name = "FILE", conflicts_with_all = EndArgs::IDS, help_heading = "Routes from a file")]
    price: Option<PathBuf>,

    #[command(flatten)]
    grid: GridArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatFlag {
    Text,
    Json,
    Csv,
    Geojson,
}

impl Args {
    /// Why this cannot be done in blocks, if so.
    fn obstacle_to_blocks(&self, picture: Option<Picture>) -> Option<&'static str> {
        if self.choice.minds_turns() {
            Some("--ties fewest-turns compares all the cheapest routes at once")
        } else if self.grid.is_any_angle() {
            Some("--moves any draws a route's line over all the grid")
        } else if self.prepare {
            Some("--prepare makes tables of all the grid")
        } else if self.price.is_some() {
            Some("--price looks up its route in all the grid")
        } else {
            picture.map(|_| "a picture shows all the grid")
        }
    }

    /// The format that the flag or the `output`'s extension asks for.
    fn format(&self, output: Option<&Path>) -> Result<RouteFormat> {
        let path = output.unwrap_or(Path::new(""));
        Ok(match (self.format, &*extension_of(path)) {
            (Some(FormatFlag::Text), _) | (None, "txt" | "") => RouteFormat::Text,
            (Some(FormatFlag::Json), _) | (None, "json" | "jsonl" | "ndjson") => RouteFormat::Json,
            (Some(FormatFlag::Csv), _) | (None, "csv") => RouteFormat::Csv,
            (Some(FormatFlag::Geojson), _) | (None, "geojson") => RouteFormat::Geojson,
            (None, _) => bail!(
                "{} is not .txt, .json, .csv, .geojson, .gpkg, .png, .svg or .gif; name the format with --format",
                path.display()
            ),
        })
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let output = args
        .output
        .as_deref()
        .filter(|&path| path != Path::new("-"));
    let list = args.queries.as_deref().or(args.price.as_deref());
    let inputs = args.grid.inputs(
        args.path.as_deref(),
        list.into_iter().chain(args.ends.files()?),
    )?;
    let by_name = output.filter(|_| args.format.is_none());
    let (picture, package) = (
        by_name.and_then(Picture::of),
        output.and_then(|path| Target::of_layer(path, "routes")),
    );
    ensure!(
        package.is_none() || args.format.is_none(),
        "a .gpkg is a format of its own, so leave out --format"
    );
    let format = match package {
        Some(_) => RouteFormat::Geojson,
        None => args.format(output.filter(|_| picture.is_none()))?,
    };
    ensure!(
        !args.wgs84 || format == RouteFormat::Geojson,
        "--wgs84 needs GeoJSON: pass --format geojson, or write a .geojson or .gpkg file"
    );
    let target = package.or(output.map(Target::table));
    target::check_names(target.as_slice(), &inputs)?;

    ensure!(
        picture.is_none() || args.queries.is_none(),
        "a picture shows one route over all the grid, so it cannot go with --queries"
    );
    args.choice.facing.check(args.grid.turn_flag())?;
    pool::limit(args.threads);
    let task = Task {
        is_traced: false,
        obstacle: args.obstacle_to_blocks(picture).map(String::from),
    };
    let allowance = (args.memory).allowance(&args.grid, args.path.as_deref(), task)?;
    let places = Vec::from_iter(
        args.ends
            .places()
            .into_iter()
            .chain(args.stops.0.iter().map(|stop| stop.1)),
    );
    let map = large::load_for(allowance, &args.grid, args.path.as_deref(), &places)?;
    picture.map_or(Ok(()), |picture| picture.check(&map.grid))?;
    ensure!(
        map.planes().is_none() || format != RouteFormat::Geojson,
        "GeoJSON cannot hold a stack of planes; write the route as text, JSON or CSV"
    );
    let cost_only = args.cost_only || args.queries.is_some() && format == RouteFormat::Text;
    let geojson = &GeoJson::new(&map, args.wgs84, &mut Reporter::writing()).context("--wgs84")?;
    let writer = RouteWriter {
        geojson,
        format,
        map: &map,
        cost_only,
        with_length: args.length
            || map.is_geodesic
            || map.has_elevation
            || matches!(map.grid.rules().moves(), Moves::Sixteen | Moves::Any),
    };
    let all_well = if let Some(path) = &args.queries {
        let queries = input::read(path, |source| {
            lists::read_queries(source, &map, &mut Reporter::reading())
        })?;
        let name = name_of(path);
        emit(target, &writer, |out| {
            batch::run(
                out,
                &writer,
                &queries,
                &name,
                // One query's blocks take all the threads, and all the memory.
                allowance.map_or(queries.len(), |_| 1),
                Router::new(&writer, args.prepare, args.choice, allowance)?,
            )
        })?
    } else {
        let mut solver = messages::watched_solver();
        let (starts, goals) = (args.ends.starts(&map)?, args.ends.goals(&map)?);
        let stop = |&(flag, place)| Ok(args.ends.locate(&map, flag, &[place])?[0]);
        let stops: Vec<Cell> = args.stops.0.iter().map(stop).collect::<Result<_>>()?;
        let answer = match &args.price {
            Some(path) => {
                let cells = input::read(path, |source| {
                    lists::read_route(source, &map, &mut Reporter::reading())
                })?;
                answer::price(&mut solver, &map, cells, args.choice)
                    .with_context(|| name_of(path))?
            }
            None if !stops.is_empty() => answer::find_via(
                &mut solver,
                allowance,
                &map,
                [&starts, &stops, &goals],
                args.choice,
            )?,
            None => match allowance {
                Some(allowance) => {
                    answer::find_in_blocks(allowance, &map, &starts, &goals, args.choice)
                }
                None => answer::find(&mut solver, &map, &starts, &goals, args.choice),
            }?,
        };
        drop(solver);
        output::despite_closed_pipe(match picture.zip(output) {
            Some((picture, path)) => {
                let mut exhibit = match args.price {
                    Some(_) => Exhibit::of_answer(&map, &[answer.from], vec![answer.to], &answer),
                    None => Exhibit::of_answer(&map, &starts, goals, &answer),
                };
                exhibit.heading = args.choice.facing.heading;
                exhibit.name_stops(&stops);
                let name = overlay::file_name(args.grid.main_path(args.path.as_deref()));
                draw(
                    exhibit,
                    overlay::title(args.title.as_deref(), "Route", name.as_deref()),
                    picture,
                    path,
                )
            }
            None => emit(target, &writer, |out| {
                Ok(out.write_all(&writer.render(1, &answer)?)?)
            }),
        })?;
        if let Answer {
            from,
            to,
            outcome: Err(reason),
            ..
        } = answer
            && (format != RouteFormat::Text || output.is_some())
        {
            note(format_args!(
                "no route from {} to {}: {reason}",
                map.address(from),
                map.address(to)
            ));
        }
        if answer.stops_short() && (format != RouteFormat::Text || output.is_some()) {
            note(format_args!(
                "the goal cannot be reached; the route ends at {}",
                map.address(answer.to)
            ));
        }
        answer.outcome.is_ok()
    };
    large::note_reading(&map);
    Ok(ExitCode::from(u8::from(!all_well)))
}

fn draw(exhibit: Exhibit, title: String, picture: Picture, path: &Path) -> Result<()> {
    let (grid, field) = (exhibit.grid.clone(), exhibit.field()?);
    let scene = Scene {
        title,
        ..exhibit.into_scene(&grid, &field)
    };
    output::write(path, |out| Ok(picture.write(&scene, out)?))
}

/// Writes what `body` gives, between the format's beginning and end, to a file or standard output.
fn emit<T>(
    target: Option<Target>,
    writer: &RouteWriter,
    body: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let fill = |out: &mut dyn Write| -> Result<T> {
        writer.begin(out, &mut Reporter::writing())?;
        let result = body(out)?;
        writer.end(out)?;
        out.flush()?;
        Ok(result)
    };
    let Some(target) = target else {
        return fill(&mut BufWriter::new(io::stdout()));
    };
    let mut result = None;
    let fill = |out: &mut dyn Write| fill(out).map(|done| result = Some(done));
    match target.layer {
        Some(_) => output::commit(target.stage_features(writer.geojson, fill)?),
        None => output::write(target.path, |out| fill(out)),
    }?;
    Ok(result.expect("the file was filled"))
}

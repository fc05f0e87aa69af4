//! `ignatius corridor`.

use crate::advice::Reporter;
use crate::grid_args::{GridArgs, PlacingArgs, parse_distance, parse_end, parse_lonlat};
use crate::messages::{note, warn, watched_solver};
use crate::pool::{self, Pool};
use crate::target::{self, Kind, StyleArgs, Target};
use crate::{output, overlay};
use anyhow::{Context, Result};
use ignatius::{Cell, Corridor, Cost};
use ignatius_draw::{Overlay, Regions, Scene, Subject, number};
use ignatius_formats::{Map, Place, Site, Surface};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

/// Write the cost of the cheapest route between two places by way of each cell
///
/// It reads the same grids as `route`.
#[derive(clap::Args)]
#[command(
    override_usage = "ignatius corridor [OPTIONS] [GRID] <--from..|--sources> <--to..|--goals> --output <FILE>"
)]
#[command(after_help = "\
Examples:
  ignatius corridor weights.csv --from 0,0 --to 3,4 -o -
  ignatius corridor cost.tif --sources west.geojson --goals east.geojson --within 5% -o corridor.tif

Exit codes: 0 done; 1 no route; 2 bad input")]
pub struct Args {
    /// The grid file; - is standard input [default: -, or none with --elevation]
    #[arg(value_name = "GRID")]
    path: Option<PathBuf>,

    /// The cost by way of each cell, as .npy, .csv, .asc or .tif; .png or .svg draws it, and - prints
    /// it as CSV
    #[arg(short, long, value_name = "FILE", help_heading = "Outputs")]
    output: PathBuf,

    /// Keep only the cells that add at most this to the cheapest route: a share such as 5%, or a cost
    #[arg(long, value_name = "EXCESS", value_parser = parse_excess)]
    within: Option<Excess>,

    /// The most threads to run at once [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    starts: StartArgs,

    #[command(flatten)]
    ends: GoalArgs,

    #[command(flatten)]
    placing: PlacingArgs,

    #[command(flatten)]
    style: StyleArgs,

    #[command(flatten)]
    grid: GridArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ends")]
#[group(required = true, multiple = true)]
struct StartArgs {
    /// A start, counted from 0,0 at the top left; each of these flags may be repeated
    #[arg(long, value_name = "[PLANE,]ROW,COL", allow_hyphen_values = true, value_parser = |text: &str| parse_end(Place::parse(text, false)?))]
    from: Vec<Place>,

    /// A start in map coordinates
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = |text: &str| parse_end(Place::parse(text, true)?))]
    from_xy: Vec<Place>,

    /// A start by its longitude and latitude on WGS 84
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true, value_parser = |text: &str| parse_end(parse_lonlat(text)?))]
    from_lonlat: Vec<Place>,

    /// Starts as a table, GeoJSON or a raster of ids
    #[arg(long, value_name = "FILE")]
    sources: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ends")]
#[group(required = true, multiple = true)]
struct GoalArgs {
    /// A goal
    #[arg(long, value_name = "[PLANE,]ROW,COL", allow_hyphen_values = true, value_parser = |text: &str| parse_end(Place::parse(text, false)?))]
    to: Vec<Place>,

    /// A goal in map coordinates
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = |text: &str| parse_end(Place::parse(text, true)?))]
    to_xy: Vec<Place>,

    /// A goal by its longitude and latitude
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true, value_parser = |text: &str| parse_end(parse_lonlat(text)?))]
    to_lonlat: Vec<Place>,

    /// Goals as a table, GeoJSON or a raster of ids
    #[arg(long, value_name = "FILE")]
    goals: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Excess {
    Percent(f64),
    Cost(f64),
}

fn parse_excess(text: &str) -> Result<Excess> {
    let excess = match text.strip_suffix('%') {
        Some(percent) => parse_distance(percent.trim()).map(Excess::Percent),
        None => parse_distance(text).map(Excess::Cost),
    };
    excess
        .ok()
        .context("expected a share such as 5%, or a cost, of zero or more")
}

impl Excess {
    fn limit(self, least: Cost) -> Cost {
        let excess = match self {
            Self::Percent(percent) => least.to_f64() * percent / 100.0,
            Self::Cost(cost) => cost,
        };
        match least.exact() {
            Some(least) => least.saturating_add(excess as i128).into(),
            None => (least.to_f64() + excess).into(),
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    pool::limit(args.threads);
    let (
        path,
        StartArgs {
            from,
            from_xy,
            from_lonlat,
            sources,
        },
    ) = (args.path.as_deref(), &args.starts);
    let GoalArgs {
        to,
        to_xy,
        to_lonlat,
        goals,
    } = &args.ends;
    let inputs = args.grid.inputs(
        path,
        [sources, goals].into_iter().filter_map(Option::as_deref),
    )?;
    let target = Target::new(&args.output, |kind| !matches!(kind, Kind::Geojson))?;
    target::check_names(&[target.path], &inputs)?;
    args.style.check(Some(target), &[target])?;

    let map = args.grid.load(path, &[&from[..], to].concat())?;
    target.check_placement(&map)?;
    let sites = |noun, names: [&str; 3], places: [&Vec<Place>; 3], file: &Option<PathBuf>| {
        let places = places.map(|places| Vec::from_iter(places.iter().map(|&place| (place, None))));
        let flags = [0, 1, 2].map(|flag| (names[flag], &*places[flag]));
        args.placing.sites(&map, noun, &flags, file.as_deref())
    };
    let starts = sites(
        "source",
        ["--from", "--from-xy", "--from-lonlat"],
        [from, from_xy, from_lonlat],
        sources,
    )?;
    let ends = sites(
        "goal",
        ["--to", "--to-xy", "--to-lonlat"],
        [to, to_xy, to_lonlat],
        goals,
    )?;
    let cells =
        |sites: &[Site]| Vec::from_iter(sites.iter().flat_map(|site| site.cells.iter().copied()));
    if let Some(remark) = ignatius_geo::defaults::shared_end(&cells(&starts), &cells(&ends)) {
        warn(format_args!(
            "{remark}; matrix --routes joins each of several places to each other"
        ));
    }
    let mut corridor = watched_solver().corridor(&map.grid, cells(&starts), cells(&ends))?;
    if let Some((excess, least)) = args.within.zip(corridor.least()) {
        corridor = corridor.with_limit(excess.limit(least));
    }

    output::commit(match target.kind {
        Kind::Numbers(format) => {
            let surface = Surface::corridor(&map, &corridor);
            Pool::for_cells(map.cells()).run(|| {
                target.stage_numbers(format, surface, &args.style, &mut Reporter::writing())
            })?
        }
        Kind::Picture(picture) => {
            let areas = overlay::areas(starts.iter().chain(&ends));
            let area_at = |cell: Cell| areas.get(&cell).copied();
            let mut scene = args.scene(&map, &corridor, &starts, &ends);
            scene.overlay.regions = (!areas.is_empty()).then_some(Regions {
                of: &area_at,
                are_filled: false,
            });
            target.stage_picture(picture, &scene)?
        }
        Kind::Geojson => unreachable!("the target was checked"),
    })?;
    if corridor.least().is_none() {
        note("no route joins a source to a goal, so no cell has a cost");
    }
    Ok(ExitCode::from(u8::from(corridor.least().is_none())))
}

impl Args {
    fn scene<'a>(
        &self,
        map: &'a Map,
        corridor: &'a Corridor,
        starts: &[Site],
        ends: &[Site],
    ) -> Scene<'a> {
        let ((starts, labels), (goals, goal_labels)) =
            (overlay::marks(starts), overlay::marks(ends));
        let name = overlay::file_name(self.grid.main_path(self.path.as_deref()));
        Scene {
            subject: Subject::Corridor,
            title: overlay::title(self.style.title.as_deref(), "Corridor", name.as_deref()),
            summary: match corridor.least() {
                Some(least) => format!("The cheapest route costs {}.", number(least, 7)),
                None => "There is no route.".to_owned(),
            },
            goals,
            overlay: Overlay {
                labels: [labels, goal_labels].concat(),
                ..overlay::of(map)
            },
            ..Scene::of_field(&map.grid, corridor, &starts)
        }
    }
}

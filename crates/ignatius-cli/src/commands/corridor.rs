//! `ignatius corridor`.

use crate::advice::Reporter;
use crate::excess::Excess;
use crate::grid_args::{GridArgs, PlacingArgs, Side, Sides};
use crate::large::{self, Allowance, MemoryArgs, Task};
use crate::messages::{note, warn, watched_solver};
use crate::output::{self, Draft, Staged, cannot_write};
use crate::overlay;
use crate::pool::{self, Pool};
use crate::target::{self, Kind, StyleArgs, Target};
use anyhow::{Context, Result, ensure};
use ignatius::{Cell, Corridor, Cost};
use ignatius_draw::{Overlay, Regions, Scene, Subject, number};
use ignatius_formats::large::{BlockWriter, Encoder};
use ignatius_formats::{CostRows, GeoJson, Map, Site, Surface};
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
#[command(mut_group("StartFlags", |group| group.required(true)))]
#[command(mut_group("GoalFlags", |group| group.required(true)))]
#[command(after_help = "\
Examples:
  ignatius corridor weights.csv --from 0,0 --to 3,4 -o -
  ignatius corridor cost.tif --sources west.geojson --goals east.geojson --within 5% -o corridor.tif

Exit codes: 0 done; 1 no route; 2 bad input")]
pub struct Args {
    /// The grid file; - is standard input [default: -, or none with --elevation]
    #[arg(value_name = "GRID")]
    path: Option<PathBuf>,

    /// The cost by way of each cell, as .npy, .csv, .asc or .tif; .geojson or .gpkg outlines it, .png or .svg draws it, and - prints
    /// it as CSV
    #[arg(short, long, value_name = "FILE", help_heading = "Outputs")]
    output: PathBuf,

    /// Keep only the cells that add at most this to the cheapest route: a share such as 5%, or a cost
    #[arg(long, value_name = "EXCESS", value_parser = Excess::parse)]
    within: Option<Excess>,

    /// Write shapes in longitude and latitude, as web maps need
    #[arg(long, help_heading = "Outputs")]
    wgs84: bool,

    #[command(flatten)]
    memory: MemoryArgs,

    /// The most threads to run at once [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    sides: Sides,

    #[command(flatten)]
    placing: PlacingArgs,

    #[command(flatten)]
    style: StyleArgs,

    #[command(flatten)]
    grid: GridArgs,
}

pub fn run(args: Args) -> Result<ExitCode> {
    pool::limit(args.threads);
    let (path, sides) = (args.path.as_deref(), &args.sides);
    args.placing.layer.check(sides.files())?;
    let target = Target::new(&args.output, "corridor", |_| true)?;
    target::check_names(&[target], &args.grid.inputs(path, sides.files())?)?;
    args.style.check(Some(target), &[target])?;
    ensure!(
        !args.wgs84 || target.has_features(),
        "--wgs84 needs -o to name a .geojson or a .gpkg"
    );
    ensure!(
        args.within.is_some() || !target.has_features(),
        "cannot write {}: it holds an outline, so it needs --within",
        target.path.display()
    );

    let task = Task {
        is_traced: false,
        obstacle: target.obstacle_to_blocks(),
    };
    let allowance = args.memory.allowance(&args.grid, path, task)?;
    let map = large::load_for(allowance, &args.grid, path, &sides.places())?;
    target.check_placement(&map)?;
    let geojson = GeoJson::new(&map, args.wgs84, &mut Reporter::writing()).context("--wgs84")?;
    let sites = |noun, Side { flags, file }| {
        let places =
            flags.map(|(_, places)| Vec::from_iter(places.iter().map(|&place| (place, None))));
        let flags = [0, 1, 2].map(|flag| (flags[flag].0, &*places[flag]));
        args.placing.sites(&map, noun, &flags, file)
    };
    let [starts, ends] = sides.both();
    let (starts, ends) = (sites("source", starts)?, sites("goal", ends)?);
    let cells = [&starts, &ends]
        .map(|sites| Vec::from_iter(sites.iter().flat_map(|site| site.cells.iter().copied())));
    if let Some(remark) = ignatius_geo::defaults::shared_end(&cells[0], &cells[1]) {
        warn(format_args!(
            "{remark}; matrix --routes joins each of several places to each other"
        ));
    }
    let (staged, least) = match allowance {
        Some(allowance) => {
            args.in_blocks(allowance, &map, [&cells[0], &cells[1]], (target, &geojson))?
        }
        None => {
            let mut corridor = watched_solver().corridor(&map.grid, &cells[0], &cells[1])?;
            let least = corridor.least();
            if let Some(least) = least {
                corridor = corridor.with_limit(args.limit(least));
            }
            (
                args.stage(&map, &corridor, [&starts, &ends], (target, &geojson))?,
                least,
            )
        }
    };
    output::commit(staged)?;
    if least.is_none() {
        note("no route joins a source to a goal, so no cell has a cost");
    }
    Ok(ExitCode::from(u8::from(least.is_none())))
}

impl Args {
    fn limit(&self, least: Cost) -> Cost {
        self.within
            .map_or(f64::INFINITY.into(), |excess| excess.limit(least))
    }

    fn stage(
        &self,
        map: &Map,
        corridor: &Corridor,
        [starts, ends]: [&[Site]; 2],
        (target, geojson): (Target, &GeoJson),
    ) -> Result<Vec<Staged>> {
        match target.kind {
            Kind::Numbers(format) => {
                let surface = Surface::corridor(map, corridor);
                Pool::for_cells(map.cells()).run(|| {
                    target.stage_numbers(format, surface, &self.style, &mut Reporter::writing())
                })
            }
            Kind::Picture(picture) => {
                let areas = overlay::areas(starts.iter().chain(ends));
                let area_at = |cell: Cell| areas.get(&cell).copied();
                let mut scene = self.scene(map, corridor, starts, ends);
                scene.overlay.regions = (!areas.is_empty()).then_some(Regions {
                    of: &area_at,
                    are_filled: false,
                });
                target.stage_picture(picture, &scene)
            }
            Kind::Features => self.stage_outline(corridor, corridor.least(), (target, geojson)),
        }
    }

    fn stage_outline(
        &self,
        corridor: &dyn CostRows,
        least: Option<Cost>,
        (target, geojson): (Target, &GeoJson),
    ) -> Result<Vec<Staged>> {
        let costs = least.map(|least| [least, self.limit(least)].map(Cost::to_f64));
        target.stage_features(geojson, |out| {
            Ok(geojson.write_corridor(out, corridor, costs, &mut Reporter::writing())?)
        })
    }

    /// Gives the least cost too.
    fn in_blocks(
        &self,
        allowance: Allowance,
        map: &Map,
        ends: [&[Cell]; 2],
        (target, geojson): (Target, &GeoJson),
    ) -> Result<(Vec<Staged>, Option<Cost>)> {
        /// The side of the pieces that the raster is written in.
        const SIDE: usize = 256;
        let (corridor, least) = allowance.corridor(map, ends, None, |least| self.limit(least))?;
        large::note_reading(map);
        if target.has_features() {
            return Ok((
                self.stage_outline(&corridor, least, (target, geojson))?,
                least,
            ));
        }
        let (plan, mut draft) = (map.plan(SIDE)?, Draft::new(target.path, true)?);
        let encoder = Encoder::new(
            map,
            &plan,
            self.style.costs_in_blocks(),
            target.block_format(),
            self.style.compress,
        );
        let mut write = || {
            let mut writer = BlockWriter::new(&mut draft.out, &encoder, &mut Reporter::writing())?;
            (0..plan.blocks())
                .try_for_each(|index| writer.write(&encoder.encode_rows(index, &corridor)?))?;
            writer.finish()
        };
        write().with_context(|| cannot_write(target.path))?;
        Ok((
            Vec::from_iter(output::despite_closed_pipe(draft.finish())?),
            least,
        ))
    }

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
                Some(least) => format!(
                    "The cheapest route costs {}.",
                    overlay::with_unit(number(least, 7), map.time_unit.map(|unit| unit.name()))
                ),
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

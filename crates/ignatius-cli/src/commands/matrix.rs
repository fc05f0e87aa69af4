//! `ignatius matrix`.

mod tree;

use crate::advice::Reporter;
use crate::grid_args::{GridArgs, HeadingArgs, PlacingArgs};
use crate::input::extension_of;
use crate::messages::{Progress, note};
use crate::output::{self, Staged};
use crate::overlay;
use crate::pool::{self, Pool};
use crate::target::{self, Kind, Target};
use anyhow::{Context, Result, ensure};
use ignatius::{Cell, Cost, Error, Route, RouteOptions, Sites, Solver};
use ignatius_draw::{Overlay, Picture, Regions, Scene, Subject, TimedWalk, count};
use ignatius_formats::{GeoJson, Map, MatrixWriter, NetworkWriter, Site};
use rayon::prelude::*;
use std::cell::RefCell;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Results wait in memory until their round ends. A longer round keeps the threads busier.
const ROUND_A_THREAD: usize = 64;
const ROUND_A_THREAD_WITH_ROUTES: usize = 4;

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::new(Solver::new());
}

/// Write the least cost between every two sites, and their routes
///
/// It reads the same grids as `route`. The
/// table has the columns from,to,cost, and inf where there is no route.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ignatius matrix cost.tif --sites towns.csv --id-field name
  ignatius matrix cost.tif --sites patches.tif -o costs.csv --routes network.geojson --tree")]
pub struct Args {
    /// The grid file; - is standard input [default: -, or none with --elevation]
    #[arg(value_name = "GRID")]
    path: Option<PathBuf>,

    /// A table with the columns row,col or x,y or lon,lat; GeoJSON; or a raster of ids on the same grid
    #[arg(long, value_name = "FILE")]
    sites: PathBuf,

    /// How many sites to search from at once [default: one a core]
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

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs")]
struct OutputArgs {
    /// Write the table to this .csv file, not to standard output
    #[arg(
        short,
        long,
        value_name = "FILE",
        default_value = "-",
        hide_default_value = true
    )]
    output: PathBuf,

    /// Write the route of each row as .geojson, or draw them all as .png or .svg
    #[arg(long, value_name = "FILE")]
    routes: Option<PathBuf>,

    /// Keep only the routes of a minimum spanning tree
    #[arg(long, requires = "routes")]
    tree: bool,

    /// Write GeoJSON in longitude and latitude, as web maps need
    #[arg(long)]
    wgs84: bool,

    /// A picture's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

/// Takes a route from one site to another, and its cost.
type RouteSink<'a> = &'a mut dyn FnMut(usize, usize, Cost, &Route) -> io::Result<()>;

struct Job<'a> {
    args: &'a Args,
    map: &'a Map,
    sites: &'a [Site],
    ids: &'a [String],
    pool: Pool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    pool::limit(args.threads);
    let (path, outputs) = (args.path.as_deref(), &args.outputs);
    let inputs = args.grid.inputs(path, [&*args.sites])?;
    ensure!(
        matches!(&*extension_of(&outputs.output), "csv" | "txt" | ""),
        "cannot write {}: the table is CSV, and --routes writes routes",
        outputs.output.display()
    );
    let routes = outputs
        .routes
        .as_deref()
        .map(|path| Target::new(path, |kind| !matches!(kind, Kind::Numbers(_))));
    let routes = routes.transpose()?;
    let names: Vec<&Path> = [&outputs.output]
        .into_iter()
        .chain(&outputs.routes)
        .map(|path| &**path)
        .collect();
    target::check_names(&names, &inputs)?;
    ensure!(
        !outputs.wgs84 || routes.is_some_and(|target| target.is_geojson()),
        "--wgs84 needs --routes to name a .geojson"
    );

    args.facing.check(args.grid.turn_flag())?;

    let map = &args.grid.load(path, &[])?;
    routes.map_or(Ok(()), |target| {
        target.check_planes(map, "route --queries writes routes among planes")
    })?;
    let geojson = GeoJson::new(map, outputs.wgs84, &mut Reporter::writing()).context("--wgs84")?;
    let sites = &args.placing.sites(map, "site", &[], Some(&args.sites))?;
    let ids = &Vec::from_iter(sites.iter().map(Site::label));
    let pool = Pool::new(sites.len());
    let job = Job {
        args: &args,
        map,
        sites,
        ids,
        pool,
    };

    let mut staged = Vec::new();
    let network = match routes.map(|target| (target, target.kind)) {
        None => job.solve(None)?,
        Some((target, Kind::Picture(picture))) => job.draw(target, picture)?,
        Some((target, _)) => target.stage(|out| {
            let mut writer = NetworkWriter::new(out, &geojson, ids, &mut Reporter::writing())?;
            staged = job.solve(Some(&mut |from, to, cost, route| {
                writer.write(from, to, cost, route)
            }))?;
            Ok(writer.finish()?)
        })?,
    };
    output::commit(staged.into_iter().chain(network))?;
    Ok(ExitCode::SUCCESS)
}

impl Job<'_> {
    /// Writes the table, which is returned if it is a file to commit, and hands over any routes.
    fn solve(&self, routes: Option<RouteSink>) -> Result<Vec<Staged>> {
        let path = &self.args.outputs.output;
        if path == "-" {
            return self.fill(&mut io::stdout(), routes).map(|()| Vec::new());
        }
        Ok(vec![output::stage(path, |out| self.fill(out, routes))?])
    }

    fn fill(&self, out: &mut dyn Write, mut routes: Option<RouteSink>) -> Result<()> {
        let sites = Sites::new(&self.map.grid, self.sites.iter().map(|site| &site.cells))?;
        let sites = self
            .args
            .facing
            .heading
            .into_iter()
            .fold(sites, Sites::with_heading);
        let is_tree = self.args.outputs.tree;
        let wants_routes = routes.is_some() && !is_tree;
        let search = |solver: &mut Solver, from: usize| match wants_routes {
            true => sites.routes_from(solver, from).map(|row| {
                (
                    row.iter().map(|found| Some(found.as_ref()?.0)).collect(),
                    row,
                )
            }),
            false => Ok((sites.costs_from(solver, from)?, Vec::new())),
        };
        let (mut table, mut kept, mut unrouted) =
            (MatrixWriter::new(out, self.ids)?, Vec::new(), 0);
        let round = if wants_routes {
            ROUND_A_THREAD_WITH_ROUTES
        } else {
            ROUND_A_THREAD
        };
        self.in_order(
            self.sites.len(),
            round,
            search,
            |from, (costs, found): (Vec<_>, _)| {
                let written = table.write_row(from, &costs).map_err(Into::into);
                match &mut routes {
                    // The routes are wanted even if the table's reader has left.
                    Some(sink) => {
                        output::despite_closed_pipe(written)?;
                        for (to, found) in found.iter().enumerate().filter(|&(to, _)| to != from) {
                            found
                                .iter()
                                .try_for_each(|(cost, route)| sink(from, to, *cost, route))?;
                        }
                    }
                    None => written?,
                }
                unrouted += (0..costs.len())
                    .filter(|&to| to != from && costs[to].is_none())
                    .count();
                if is_tree {
                    kept.push(
                        costs
                            .iter()
                            .map(|cost| cost.map_or(f64::INFINITY, Cost::to_f64))
                            .collect(),
                    );
                }
                Ok(())
            },
        )?;
        if unrouted > 0 {
            let pairs = self.sites.len() * (self.sites.len() - 1);
            note(format_args!("no route for {unrouted} of {pairs} pairs"));
        }
        routes
            .filter(|_| is_tree)
            .map_or(Ok(()), |sink| self.route_tree(&kept, sink))
    }

    fn route_tree(&self, costs: &[Vec<f64>], sink: RouteSink) -> Result<()> {
        let pairs = tree::spanning_pairs(costs);
        let search = |solver: &mut Solver, index: usize| {
            let (from, to) = pairs[index];
            let options = RouteOptions::new();
            solver.route_any_with(
                &self.map.grid,
                &self.sites[from].cells,
                &self.sites[to].cells,
                (self.args.facing.heading).map_or(options, |heading| options.with_heading(heading)),
            )
        };
        self.in_order(pairs.len(), ROUND_A_THREAD, search, |index, route| {
            let ((from, to), route) = (pairs[index], route.expect("the matrix has its cost"));
            // A float total depends on the order of its steps, and the table's is the one to show.
            let cost = route
                .cost()
                .exact()
                .map_or(costs[from][to].into(), Cost::from);
            Ok(sink(from, to, cost, &route)?)
        })
    }

    /// Runs `total` searches on all threads, `round` a thread at a time, and takes them in order.
    fn in_order<T: Send>(
        &self,
        total: usize,
        round: usize,
        search: impl Fn(&mut Solver, usize) -> Result<T, Error> + Sync,
        mut take: impl FnMut(usize, T) -> Result<()>,
    ) -> Result<()> {
        let (progress, done) = (Progress::new("Searching", total), AtomicUsize::new(0));
        let round = round * self.pool.threads();
        for first in (0..total).step_by(round) {
            let indices = (first..total.min(first + round))
                .into_par_iter()
                .with_max_len(1);
            let results = indices.map(|index| {
                let result = SOLVER.with_borrow_mut(|solver| search(solver, index));
                progress.set(done.fetch_add(1, Ordering::Relaxed) + 1);
                result
            });
            let results: Vec<T> = self.pool.run(|| results.collect::<Result<_, _>>())?;
            progress.suspend(|| {
                (first..)
                    .zip(results)
                    .try_for_each(|(index, result)| take(index, result))
            })?;
        }
        Ok(())
    }

    fn draw(&self, target: Target, picture: Picture) -> Result<Vec<Staged>> {
        let (mut routes, mut drawn) = (Vec::new(), std::collections::HashSet::new());
        let mut staged = self.solve(Some(&mut |from, to, _, route| {
            // One line stands for both ways.
            if drawn.insert((from.min(to), from.max(to))) {
                routes.push(TimedWalk::of_course(route));
            }
            Ok(())
        }))?;
        let (grid, args) = (&self.map.grid, self.args);
        let field = grid.field(self.sites.iter().flat_map(|site| &site.cells))?;
        let ((marks, labels), areas) = (overlay::marks(self.sites), overlay::areas(self.sites));
        let area_at = |cell: Cell| areas.get(&cell).copied();
        let regions = (!areas.is_empty()).then_some(Regions {
            of: &area_at,
            are_filled: false,
        });
        let name = overlay::file_name(args.grid.main_path(args.path.as_deref()));
        let subject = if args.outputs.tree {
            "Minimum spanning tree"
        } else {
            "Routes"
        };
        let scene = Scene {
            subject: Subject::Network,
            title: overlay::title(args.outputs.title.as_deref(), subject, name.as_deref()),
            summary: format!(
                "{} between {}",
                count(routes.len(), "route"),
                count(self.sites.len(), "site")
            ),
            shade: None,
            overlay: Overlay {
                routes,
                labels,
                regions,
                ..overlay::of(self.map)
            },
            ..Scene::of_field(grid, &field, &marks)
        };
        staged.extend(target.stage_picture(picture, &scene)?);
        Ok(staged)
    }
}

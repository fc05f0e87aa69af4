//! The outputs of `matrix`: the table, the routes and their corridors.

use super::picture;
use super::search::{Matrix, Pair, RouteSink};
use crate::advice::Reporter;
use crate::excess::Excess;
use crate::messages::note;
use crate::output::{self, Staged, cannot_write};
use crate::overlay;
use crate::target::{self, Kind, Target};
use anyhow::{Context, Result, ensure};
use ignatius::Cost;
use ignatius_draw::TimedWalk;
use ignatius_formats::{GeoJson, Map, MatrixWriter, NetworkPart, NetworkWriter, Site};
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs")]
pub struct OutputArgs {
    /// Write the table to this .csv file, not to standard output; a .gpkg takes the table and the routes
    #[arg(
        short,
        long,
        value_name = "FILE",
        default_value = "-",
        hide_default_value = true
    )]
    output: PathBuf,

    /// Write the route of each row as .geojson or .gpkg, or draw them all as .png or .svg
    #[arg(long, value_name = "FILE")]
    routes: Option<PathBuf>,

    /// Keep only the routes of a minimum spanning tree
    #[arg(long)]
    tree: bool,

    /// Add to the .gpkg the corridor round each route: the cells that add at most this to it, as a share
    /// such as 5%, or a cost
    #[arg(long, value_name = "EXCESS", value_parser = Excess::parse)]
    corridors: Option<Excess>,

    /// Write shapes in longitude and latitude, as web maps need
    #[arg(long)]
    wgs84: bool,

    /// A picture's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

/// The outputs, once their names are known to be good.
pub struct Outputs<'a> {
    args: &'a OutputArgs,
    table: Target<'a>,
    routes: Option<Target<'a>>,
    pub corridors: Option<(Target<'a>, Excess)>,
}

/// Takes the costs from one site to others.
type RowSink<'a> =
    &'a mut dyn FnMut(usize, &mut dyn Iterator<Item = (usize, Option<Cost>)>) -> io::Result<()>;

impl OutputArgs {
    /// Finds what is wrong with the outputs, before any work is done.
    pub fn check(&self, inputs: &[&Path]) -> Result<Outputs<'_>> {
        let package = Target::of_layer(&self.output, "costs");
        ensure!(
            package.is_some() || Target::may_be_csv(&self.output),
            "cannot write {}: the table is CSV or a layer of a .gpkg, and --routes writes routes",
            self.output.display()
        );
        let named = (self.routes.as_deref())
            .map(|path| Target::new(path, "routes", |kind| !matches!(kind, Kind::Numbers(_))));
        let routes = named
            .transpose()?
            .or(package.map(|table| table.beside("routes")));
        ensure!(
            !self.tree || routes.is_some(),
            "--tree needs --routes, or -o to name a .gpkg"
        );
        let corridors = self.corridors.map(|excess| {
            let package = routes.filter(|routes| routes.layer.is_some()).or(package);
            let package = package.context("--corridors needs -o or --routes to name a .gpkg")?;
            anyhow::Ok((package.beside("corridors"), excess))
        });
        let (table, corridors) = (
            package.unwrap_or(Target::table(&self.output)),
            corridors.transpose()?,
        );
        let shapes = Vec::from_iter(
            routes
                .into_iter()
                .chain(corridors.map(|(target, _)| target)),
        );
        target::check_names(&[&[table], &shapes[..]].concat(), inputs)?;
        ensure!(
            !self.wgs84 || shapes.iter().any(Target::has_features),
            "--wgs84 needs routes in a .geojson or a .gpkg"
        );
        Ok(Outputs {
            args: self,
            table,
            routes,
            corridors,
        })
    }
}

impl Outputs<'_> {
    /// Why they cannot be made in blocks, if so.
    pub fn obstacle_to_blocks(&self, is_any_angle: bool) -> Option<&'static str> {
        match self.routes?.kind {
            Kind::Picture(_) => Some("a picture shows all the grid"),
            _ => is_any_angle.then_some("--moves any draws a route's line over all the grid"),
        }
    }

    /// Fails unless the routes can say where `map` lies.
    pub fn place<'m>(&self, map: &'m Map) -> Result<GeoJson<'m>> {
        for target in self
            .routes
            .iter()
            .chain(self.table.layer.and(Some(&self.table)))
        {
            target.check_planes(map, "route --queries writes routes among planes")?;
        }
        GeoJson::new(map, self.args.wgs84, &mut Reporter::writing()).context("--wgs84")
    }

    /// Writes every output, or none. A picture is headed with the grid's `name`.
    pub fn write(&self, matrix: &Matrix, geojson: &GeoJson, name: Option<&str>) -> Result<()> {
        let (ids, mut staged) = (
            &Vec::from_iter(matrix.sites.iter().map(Site::label)),
            Vec::new(),
        );
        // One line in a picture, and one corridor, stands for both ways between two sites.
        let (mut seen, mut joined) = (HashSet::new(), Vec::new());
        let mut is_new = |pair @ [from, to]: Pair, cost| {
            let is_new = seen.insert([from.min(to), from.max(to)]);
            joined.extend(is_new.then_some((pair, cost)));
            is_new
        };
        let network = match self.routes.map(|target| (target, target.kind)) {
            None => self.solve(matrix, geojson, ids, None)?,
            Some((target, Kind::Picture(kind))) => {
                let mut lines = Vec::new();
                staged = self.solve(
                    matrix,
                    geojson,
                    ids,
                    Some(&mut |pair, cost, route| {
                        lines.extend(is_new(pair, cost).then(|| TimedWalk::of_course(route)));
                        Ok(())
                    }),
                )?;
                let subject = if self.args.tree {
                    "Minimum spanning tree"
                } else {
                    "Routes"
                };
                picture::stage(
                    target,
                    kind,
                    matrix,
                    lines,
                    overlay::title(self.args.title.as_deref(), subject, name),
                )?
            }
            Some((target, _)) => stage_part(target, NetworkPart::Routes, geojson, |out| {
                let mut writer = NetworkWriter::new(out, geojson, ids, &mut Reporter::writing())?;
                staged = self.solve(
                    matrix,
                    geojson,
                    ids,
                    Some(&mut |pair @ [from, to], cost, route| {
                        if self.corridors.is_some() {
                            is_new(pair, cost);
                        }
                        writer
                            .write(from, to, cost, route)
                            .with_context(|| cannot_write(target.path))
                    }),
                )?;
                Ok(writer.finish()?)
            })?,
        };
        staged.extend(network);
        if let Some((target, excess)) = self.corridors {
            let fill = |out: &mut dyn Write| {
                let mut writer = NetworkWriter::new(out, geojson, ids, &mut Vec::new())?;
                for (pair, least) in joined {
                    let costs = [least, excess.limit(least)].map(Cost::to_f64);
                    writer.write_corridor(pair, &*matrix.corridor(pair, least, excess)?, costs)?;
                }
                Ok(writer.finish()?)
            };
            staged.extend(stage_part(target, NetworkPart::Corridors, geojson, fill)?);
        }
        output::commit(staged)
    }

    /// Writes the table, which is returned if it is a file to commit, and hands over any routes.
    fn solve(
        &self,
        matrix: &Matrix,
        geojson: &GeoJson,
        ids: &[String],
        routes: Option<RouteSink>,
    ) -> Result<Vec<Staged>> {
        let Target { path, layer, .. } = self.table;
        if layer.is_some() {
            return stage_part(self.table, NetworkPart::Costs, geojson, |out| {
                let mut table = NetworkWriter::new(out, geojson, ids, &mut Vec::new())?;
                self.fill(
                    matrix,
                    &mut |from, mut costs| {
                        (&mut costs).try_for_each(|(to, cost)| table.write_cost(from, to, cost))
                    },
                    routes,
                )?;
                Ok(table.finish()?)
            });
        }
        let as_csv = |out: &mut dyn Write| {
            let mut table = MatrixWriter::new(out, ids)?;
            self.fill(
                matrix,
                &mut |from, costs| table.write_costs(from, costs),
                routes,
            )
        };
        match path == "-" {
            true => as_csv(&mut io::stdout()).map(|()| Vec::new()),
            false => Ok(vec![output::stage(path, |out| as_csv(out))?]),
        }
    }

    fn fill(&self, matrix: &Matrix, table: RowSink, routes: Option<RouteSink>) -> Result<()> {
        let (has_routes, mut kept, mut pairs, mut unrouted) = (routes.is_some(), Vec::new(), 0, 0);
        let take = |from: usize, costs: &[Option<Cost>]| {
            let others = || {
                matrix
                    .to
                    .clone()
                    .zip(costs.iter().copied())
                    .filter(|&(to, _)| to != from)
            };
            let written = table(from, &mut others()).map_err(anyhow::Error::from);
            let written = written.map_err(|error| error.context(cannot_write(self.table.path)));
            // The routes are wanted even if the table's reader has left.
            match has_routes {
                true => output::despite_closed_pipe(written).map(drop),
                false => written,
            }?;
            pairs += others().count();
            unrouted += others().filter(|(_, cost)| cost.is_none()).count();
            if self.args.tree {
                kept.push(
                    costs
                        .iter()
                        .map(|cost| cost.map_or(f64::INFINITY, Cost::to_f64))
                        .collect(),
                );
            }
            Ok(())
        };
        let (each, of_tree) = if self.args.tree {
            (None, routes)
        } else {
            (routes, None)
        };
        matrix.solve(take, each)?;
        if unrouted > 0 {
            note(format_args!("no route for {unrouted} of {pairs} pairs"));
        }
        of_tree.map_or(Ok(()), |sink| matrix.route_tree(&kept, sink))
    }
}

/// Stages the features that `fill` writes, which are this `part` of the network.
fn stage_part(
    target: Target,
    part: NetworkPart,
    geojson: &GeoJson,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<Vec<Staged>> {
    let mut staged = target.stage_features(geojson, fill)?;
    for layer in staged.iter_mut().filter_map(Staged::layer) {
        layer.part = Some(part);
    }
    Ok(staged)
}

//! The outputs of `field`: cost, nearest source, direction, and the sums of a raster.

use super::sources::Sources;
use crate::advice::Reporter;
use crate::grid_args::read_amounts;
use crate::input::name_of;
use crate::output::{self, Staged};
use crate::overlay;
use crate::pool::Pool;
use crate::target::{self, Kind, StyleArgs, Target};
use anyhow::{Context, Result, ensure};
use ignatius::{Cost, Field};
use ignatius_draw::{Overlay, Regions, Scene, count, number};
use ignatius_formats::{Amounts, FieldRows, GeoJson, Map, Summary, Surface, write_summary};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs")]
#[group(required = true, multiple = true)]
struct PathArgs {
    /// The cost at each cell; .png or .svg draws it, .geojson or .gpkg holds its --contours, and - prints it
    /// as CSV
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Each cell's nearest source: its id, or its number from 0 in the order of the flags above;
    /// .geojson, .gpkg, .png or .svg gives catchments
    #[arg(long, value_name = "FILE")]
    nearest: Option<PathBuf>,

    /// Each cell's step back to its nearest source: 0 at a source, 1 right, then clockwise to 8;
    /// knight's moves 9 to 16; a link 17
    #[arg(long, value_name = "FILE")]
    direction: Option<PathBuf>,

    /// A table of id,within,sum: the total of --sum in each source's catchment, within each of --contours
    /// and in all; - prints it
    #[arg(long, value_name = "FILE", requires = "sum")]
    summary: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Outputs")]
pub struct LayerArgs {
    #[command(flatten)]
    paths: PathArgs,

    /// A raster to add up for --summary, such as one of people, on any grid
    #[arg(long, value_name = "RASTER", requires = "summary")]
    pub sum: Option<PathBuf>,

    /// Costs to outline in -o's shapes or picture, and to sum within
    #[arg(long, value_name = "COST,...", value_delimiter = ',', allow_hyphen_values = true, value_parser = parse_contour)]
    contours: Vec<f64>,

    /// Write shapes in longitude and latitude, as web maps need
    #[arg(long)]
    wgs84: bool,

    #[command(flatten)]
    style: StyleArgs,
}

fn parse_contour(text: &str) -> Result<f64> {
    let cost = text
        .trim()
        .parse()
        .ok()
        .filter(|cost: &f64| cost.is_finite());
    cost.context("expected numbers, such as 3600,7200")
}

/// The outputs, once their names are known to be good.
pub struct Layers<'a> {
    args: &'a LayerArgs,
    pub costs: Option<Target<'a>>,
    pub nearest: Option<Target<'a>>,
    pub direction: Option<Target<'a>>,
    summary: Option<Target<'a>>,
    /// From the lowest.
    contours: Vec<f64>,
}

/// What the outputs need of the map.
pub struct Placed<'a> {
    geojson: GeoJson<'a>,
    amounts: Option<Amounts>,
}

impl LayerArgs {
    /// Finds what is wrong with the outputs, before any work is done.
    pub fn check(&self, inputs: &[&Path], budget: Option<Cost>) -> Result<Layers<'_>> {
        let PathArgs {
            output,
            nearest,
            direction,
            summary,
        } = &self.paths;
        let [costs, nearest] =
            [(output, "contours"), (nearest, "catchments")].map(|(path, layer)| {
                path.as_deref()
                    .map(|path| Target::new(path, layer, |_| true))
            });
        let direction = (direction.as_deref())
            .map(|path| Target::new(path, "", |kind| matches!(kind, Kind::Numbers(_))));
        if let Some(path) = summary {
            ensure!(
                Target::may_be_csv(path),
                "cannot write {}: the summary is CSV",
                path.display()
            );
        }
        let mut layers = Layers {
            args: self,
            costs: costs.transpose()?,
            nearest: nearest.transpose()?,
            direction: direction.transpose()?,
            summary: summary.as_deref().map(Target::table),
            contours: self.contours.clone(),
        };
        let targets: Vec<_> = layers.targets().collect();
        target::check_names(&[&targets[..], layers.summary.as_slice()].concat(), inputs)?;
        self.style.check(layers.costs, &targets)?;
        ensure!(
            !self.wgs84 || targets.iter().any(Target::has_features),
            "--wgs84 needs an output that is a .geojson or a .gpkg"
        );

        let budget = budget.map(Cost::to_f64).filter(|budget| budget.is_finite());
        match layers
            .costs
            .map(|target| (target.kind, target.path.display()))
        {
            Some((Kind::Features, path)) if self.contours.is_empty() => {
                layers.contours.push(budget.with_context(|| {
                    format!(
                        "cannot write {path}: it holds outlines, so it needs --contours or --budget"
                    )
                })?)
            }
            Some((Kind::Features | Kind::Picture(_), _)) => {}
            _ => ensure!(
                self.contours.is_empty() || summary.is_some(),
                "--contours needs --summary, or -o to name a .geojson, .gpkg, .png or .svg file"
            ),
        }
        layers.contours.sort_by(f64::total_cmp);
        layers.contours.dedup();
        if let Some((highest, budget)) = layers.contours.last().zip(budget) {
            ensure!(
                *highest <= budget,
                "the contour {highest} is beyond --budget {budget}"
            );
        }
        Ok(layers)
    }
}

impl Layers<'_> {
    pub fn style(&self) -> &StyleArgs {
        &self.args.style
    }

    /// All but the summary.
    pub fn targets(&self) -> impl Iterator<Item = Target<'_>> {
        [self.costs, self.nearest, self.direction]
            .into_iter()
            .flatten()
    }

    /// The cost beyond which no output has anything to show, if there is one.
    pub fn horizon(&self) -> Option<f64> {
        let is_alone =
            self.targets().count() == 1 && self.costs?.has_features() && self.summary.is_none();
        self.contours.last().copied().filter(|_| is_alone)
    }

    /// Fails unless every output can say where `map` lies.
    pub fn place<'m>(&self, map: &'m Map, is_in_blocks: bool) -> Result<Placed<'m>> {
        ensure!(
            self.direction.is_none() || !map.is_volume(),
            "--direction has no codes for the steps of a volume"
        );
        self.targets()
            .try_for_each(|target| target.check_placement(map))?;
        let amounts = (self.args.sum.as_deref()).map(|path| read_amounts(path, map, is_in_blocks));
        Ok(Placed {
            geojson: GeoJson::new(map, self.args.wgs84, &mut Reporter::writing())
                .context("--wgs84")?,
            amounts: amounts.transpose().context("--sum")?,
        })
    }

    /// Whether some output is made row by row, by [`Self::stage_by_rows`].
    pub fn go_by_rows(&self) -> bool {
        self.summary.is_some() || self.targets().any(|target| target.has_features())
    }

    /// The contours and the catchments that are shapes, and the summary.
    pub fn stage_by_rows(
        &self,
        placed: &Placed,
        field: &dyn FieldRows,
        sources: &Sources,
    ) -> Result<Vec<Staged>> {
        let (Placed { geojson, amounts }, mut staged) = (placed, Vec::new());
        if let Some(target) = self.costs.filter(Target::has_features) {
            staged.extend(target.stage_features(geojson, |out| {
                Ok(geojson.write_contours(out, field, &self.contours, &mut Reporter::writing())?)
            })?);
        }
        if let Some(target) = self.nearest.filter(Target::has_features) {
            let (ids, reporter) = (sources.labels()?, &mut Reporter::writing());
            staged.extend(target.stage_features(geojson, |out| {
                Ok(geojson.write_catchments(out, field, &sources.owners, &ids, reporter)?)
            })?);
        }
        if let (Some(target), Some(amounts), Some(path)) = (self.summary, amounts, &self.args.sum) {
            let (ids, empty) = (
                sources.labels()?,
                Summary::new(sources.sites.len(), &self.args.contours)?,
            );
            let summary = amounts.sum(field, &sources.owners, empty, &mut Reporter::reading());
            let summary = summary.with_context(|| name_of(path))?;
            staged.extend(target.stage(|out| Ok(write_summary(out, &summary, &ids)?))?);
        }
        Ok(staged)
    }

    /// Writes every output, or none. Pictures are headed with the grid's `name`.
    pub fn write(
        &self,
        map: &Map,
        placed: &Placed,
        field: &Field,
        sources: &Sources,
        name: Option<&str>,
    ) -> Result<()> {
        let style = &self.args.style;
        let site_at = |cell| Some(sources.owners[field.nearest_source(cell).ok()??]);
        let scene = |subject: &str, are_filled: bool| {
            let (marks, labels) = overlay::marks(&sources.sites);
            let mut scene = Scene::of_field(&map.grid, field, &marks);
            if sources.cells.len() > 1 {
                let (rows, cols) = (map.grid.rows(), map.grid.cols());
                scene.summary = format!(
                    "{rows} × {cols} cells, with {}",
                    count(sources.sites.len(), "source")
                );
            }
            let contours = if are_filled {
                Vec::new()
            } else {
                self.contours.clone()
            };
            if !contours.is_empty() {
                let costs: Vec<_> = contours.iter().map(|&cost| number(cost, 7)).collect();
                let costs =
                    overlay::with_unit(costs.join(", "), map.time_unit.map(|unit| unit.name()));
                scene.summary += &format!(". Contours at {costs}");
            }
            let regions = self.nearest.map(|_| Regions {
                of: &site_at,
                are_filled,
            });
            Scene {
                title: overlay::title(
                    style.title.as_deref(),
                    subject,
                    name.filter(|_| map.geo.is_some()),
                ),
                overlay: Overlay {
                    labels,
                    regions,
                    contours,
                    ..overlay::of(map)
                },
                ..scene
            }
        };
        // Outputs may be written at once, so only the last shows its progress.
        let last = self.targets().last().map(|target| target.path);
        let numbers = |target: Target, format, surface: Surface| {
            let mut reporter = Reporter::writing();
            reporter.shows_progress = Some(target.path) == last;
            target.stage_numbers(format, surface, style, &mut reporter)
        };
        let costs = || {
            staged_if_named(self.costs, |target| match target.kind {
                Kind::Numbers(format) => numbers(target, format, Surface::costs(map, field)),
                Kind::Picture(picture) => target.stage_picture(
                    picture,
                    &scene(
                        if map.time_unit.is_some() {
                            "Travel time"
                        } else {
                            "Cost field"
                        },
                        false,
                    ),
                ),
                Kind::Features => Ok(Vec::new()),
            })
        };
        let nearest = || {
            staged_if_named(self.nearest, |target| match target.kind {
                Kind::Numbers(format) => {
                    let ids = sources.whole_ids()?;
                    numbers(target, format, Surface::nearest(map, field, &ids))
                }
                Kind::Picture(picture) => target.stage_picture(picture, &scene("Catchments", true)),
                Kind::Features => Ok(Vec::new()),
            })
        };
        let steps = Surface::directions(map, field);
        let direction = || {
            staged_if_named(self.direction, |target| match target.kind {
                Kind::Numbers(format) => numbers(target, format, steps),
                _ => unreachable!("the target was checked"),
            })
        };
        let staged = Pool::for_cells(map.cells()).run(|| {
            let by_rows = || self.stage_by_rows(placed, field, sources);
            if self.are_traced() {
                // The field derives its nearest sources and directions on all the threads.
                steps.derive()?;
            }
            if !self.can_be_written_at_once() {
                return Ok([costs()?, nearest()?, direction()?, by_rows()?]);
            }
            let (costs, (nearest, direction)) =
                rayon::join(costs, || rayon::join(nearest, direction));
            anyhow::Ok([costs?, nearest?, direction?, by_rows()?])
        })?;
        output::commit(staged.into_iter().flatten())
    }

    /// Whether there are several outputs, and all are numbers in plain files. One reader may take
    /// several pipes in turn, and pictures and outlines take much memory.
    fn can_be_written_at_once(&self) -> bool {
        let is_plain = |it: Target| matches!(it.kind, Kind::Numbers(_)) && output::is_file(it.path);
        self.targets().count() > 1 && self.targets().all(is_plain)
    }

    /// Whether any output needs each cell's way back to its source.
    pub fn are_traced(&self) -> bool {
        self.nearest.or(self.direction).or(self.summary).is_some()
    }
}

fn staged_if_named(
    target: Option<Target>,
    stage: impl FnOnce(Target) -> Result<Vec<Staged>>,
) -> Result<Vec<Staged>> {
    target.map_or(Ok(Vec::new()), stage)
}

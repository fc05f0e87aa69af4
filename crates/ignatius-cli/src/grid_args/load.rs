//! From the files that the flags name to a map with all its rules.

use super::GridArgs;
use crate::advice::{Reporter, advise};
use crate::input::{self, name_of};
use crate::messages::{note, warn};
use crate::pool::Pool;
use anyhow::{Context, Result, ensure};
use ignatius::Walk;
use ignatius::maze::Maze;
use ignatius_formats::large::Scratch;
use ignatius_formats::{Error, Format, GridFile, Layer, Map, Options, lists};
use std::path::Path;
use std::sync::Arc;

/// What [`GridArgs::load_cases`] finds.
pub enum Loaded {
    /// At least one, and at least as many as `--case` counts.
    Mazes(Vec<Maze>),
    Map(Box<Map>),
}

/// Heights, the file that they are from, and how they count.
struct Elevation<'a> {
    layer: Layer,
    path: &'a Path,
    walk: Walk,
}

impl GridArgs {
    /// Reads the grid at `path`, which is standard input if it is `-`, or if it is missing and there
    /// is no elevation to go by. Notes go to standard error.
    pub fn load(&self, path: Option<&Path>) -> Result<Map> {
        self.load_map(path, false, None)
    }

    /// Like [`Self::load`], but leaves the cells in their files.
    pub fn load_large(&self, path: Option<&Path>, scratch: &Arc<Scratch>) -> Result<Map> {
        self.load_map(path, false, Some(scratch))
    }

    /// Like [`Self::load`], but measures on the globe where it can, unless the flags say otherwise.
    pub fn load_on_globe(&self, path: Option<&Path>) -> Result<Map> {
        self.load_map(path, true, None)
    }

    /// Like [`Self::load`], but gives every case of a file of mazes under their own rules.
    pub fn load_cases(&self, path: Option<&Path>) -> Result<Loaded> {
        if self.rules != Default::default() || self.terrain != Default::default() {
            return Ok(Loaded::Map(Box::new(self.load(path)?)));
        }
        let path = self.main_path(path);
        open(
            path,
            self.limited(self.options()?, false),
            &mut Reporter::reading(),
            |file, reporter| {
                Ok(match file.format() {
                    Format::Maze => Loaded::Mazes(file.read_mazes(reporter)?),
                    _ => Loaded::Map(Box::new(decoding(file.format(), || file.read(reporter))?)),
                })
            },
        )
    }

    /// The file of weights, or else that of heights.
    pub fn main_path<'a>(&'a self, path: Option<&'a Path>) -> &'a Path {
        path.or(self.terrain.elevation.as_deref())
            .unwrap_or(Path::new("-"))
    }

    fn limited(&self, mut options: Options, is_large: bool) -> Options {
        let usual = if is_large {
            u64::MAX
        } else {
            options.max_cells
        };
        options.max_cells = self.file.max_cells.unwrap_or(usual);
        options
    }

    fn load_map(
        &self,
        path: Option<&Path>,
        prefers_globe: bool,
        scratch: Option<&Arc<Scratch>>,
    ) -> Result<Map> {
        let reporter = &mut Reporter::deferring();
        let elevation = self.elevation(path.is_some(), scratch, reporter)?;
        let read = |path, reporter: &mut Reporter| {
            let options = self.limited(self.options()?, scratch.is_some());
            open(path, options, reporter, |file, reporter| match scratch {
                Some(scratch) => file.read_large(scratch, reporter),
                None => decoding(file.format(), || file.read(reporter)),
            })
        };
        let mut map = match (path, &elevation) {
            (_, None) => read(self.main_path(path), reporter)?,
            (Some(path), Some(heights)) => (heights.layer.align(read(path, reporter)?, reporter))
                .map_err(advise)
                .with_context(|| name_of(heights.path))?,
            (None, Some(Elevation { layer, walk, .. })) => {
                // Naismith's rule adds the weight, where the others multiply by it.
                layer.even_map(u8::from(!matches!(walk, Walk::Naismith { .. })), reporter)?
            }
        };
        let rules = self.rules.over(map.grid.rules())?;
        map.grid = map.grid.with_rules(rules);
        let mut map = self.measure(map, prefers_globe || elevation.is_some())?;
        if !map.is_geodesic && !self.rules.has_cell_size() {
            reporter.release();
        }
        map.grid.offsets()?;
        if let Some(elevation) = elevation {
            map = self.raise(map, elevation)?;
        }
        if let Some(path) = &self.rules.links {
            let links = input::read(path, |source| lists::read_links(source, &map, reporter))?;
            map = map.with_links(&links).with_context(|| name_of(path))?;
        }
        Ok(map)
    }

    /// With no grid of weights, the flags for reading one apply to the heights.
    fn elevation(
        &self,
        has_weights: bool,
        scratch: Option<&Arc<Scratch>>,
        reporter: &mut Reporter,
    ) -> Result<Option<Elevation<'_>>> {
        let Some(path) = self.terrain.elevation.as_deref() else {
            return Ok(None);
        };
        let walk = self.terrain.walk()?;
        let mut options = Options::default();
        if !has_weights {
            ensure!(
                self.weights.costs.is_none() && self.weights.threshold.is_none(),
                "--costs and --threshold need a grid of weights beside --elevation"
            );
            options = self.options()?;
        }
        let options = self.limited(options, scratch.is_some());
        let layer = open(path, options, reporter, |file, reporter| match scratch {
            Some(scratch) => file.read_large_layer(scratch, reporter),
            None => decoding(file.format(), || file.read_layer(reporter)),
        })?;
        Ok(Some(Elevation { layer, path, walk }))
    }

    /// Puts the map on the globe, if the flags ask for that or `by_default`.
    fn measure(&self, map: Map, by_default: bool) -> Result<Map> {
        if self.rules.has_cell_size() {
            if self.terrain.geodesic {
                warn("--cell-size overrides --geodesic");
            }
            Ok(map)
        } else if self.terrain.geodesic {
            map.with_geodesic().context("--geodesic")
        } else if by_default && map.is_on_globe() {
            let map = map
                .with_geodesic()
                .context("steps are measured on the globe unless --cell-size is given")?;
            note("steps are measured in metres on WGS 84");
            Ok(map)
        } else {
            Ok(map)
        }
    }

    fn raise(&self, map: Map, Elevation { layer, path, walk }: Elevation) -> Result<Map> {
        let units = match self.rules.has_cell_size() {
            true => Ok(()),
            false => layer.check_units(&map, &walk),
        };
        let raised = units.and_then(|()| layer.raise(map, walk, &mut Reporter::reading()));
        let mut map = raised
            .map_err(advise)
            .with_context(|| format!("--elevation {}", name_of(path)))?;
        if let Some(slope) = self.terrain.max_slope {
            map = map.with_max_slope(slope).context("--max-slope")?;
        }
        Ok(map)
    }
}

fn open<T>(
    path: &Path,
    options: Options,
    reporter: &mut Reporter,
    read: impl FnOnce(GridFile, &mut Reporter) -> Result<T, Error>,
) -> Result<T> {
    let read = input::read(path, |source| {
        read(GridFile::open(source, options, reporter)?, reporter)
    });
    reporter.end_progress();
    read
}

/// Runs `read` with threads at hand, if the format has a use for them.
fn decoding<T: Send>(format: Format, read: impl FnOnce() -> T + Send) -> T {
    match format {
        Format::Geotiff => Pool::new(0).run(read),
        _ => read(),
    }
}

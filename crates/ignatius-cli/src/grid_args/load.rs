//! From the files that the flags name to a map with all its rules.

use super::{GridArgs, burn};
use crate::advice::{Reporter, advise, advise_on};
use crate::input::{self, name_of};
use crate::messages::warn;
use crate::pool::Pool;
use crate::scratch::scratch;
use anyhow::{Context, Result, ensure};
use ignatius::maze::Maze;
use ignatius::{Census, Grid, Walk};
use ignatius_formats::large::{Extent, Scratch};
use ignatius_formats::{
    Amounts, Error, Format, GridFile, Layer, Map, Measuring, Options, Place, Source, Timing, lists,
};
use ignatius_geo::defaults;
use std::path::Path;
use std::sync::Arc;

/// What [`GridArgs::load_cases`] finds.
pub enum Loaded {
    /// At least one, and at least as many as `--case` counts.
    Mazes(Vec<Maze>),
    Map(Box<Map>),
}

/// What the headers of a map's files say of its size.
pub struct Footprint {
    pub cells: usize,
    /// The most bytes of a cell's weight and height.
    pub cell_bytes: usize,
    /// The bytes that a thread takes to decode a strip or a tile.
    pub decoding_bytes: usize,
    /// The most cells that are read whole.
    pub max_cells: usize,
    /// One of the files, if it cannot be read in parts.
    pub read_whole: Option<String>,
    /// Whether it has planes.
    pub is_stack: bool,
}

/// Heights, the file that they are from, and how they count.
struct Elevation<'a> {
    layer: Layer,
    path: &'a Path,
    walk: Walk,
}

impl GridArgs {
    /// Reads the grid at `path`, which is standard input if it is `-`, or if it is missing and there
    /// is no elevation to go by. Any symbols among `places` may be in a text map. Notes go to standard
    /// error.
    pub fn load(&self, path: Option<&Path>, places: &[Place]) -> Result<Map> {
        self.load_map(path, places, None)
    }

    /// Like [`Self::load`], but leaves the cells in their files.
    pub fn load_large(&self, path: Option<&Path>, scratch: &Arc<Scratch>) -> Result<Map> {
        self.load_map(path, &[], Some(scratch))
    }

    /// Like [`Self::load`], but gives every case of a file of mazes under their own rules.
    pub fn load_cases(&self, path: Option<&Path>, places: &[Place]) -> Result<Loaded> {
        if self.rules != Default::default()
            || self.terrain != Default::default()
            || self.weights.are_amended()
            || self.weights.speed.is_some()
        {
            return Ok(Loaded::Map(Box::new(self.load(path, places)?)));
        }
        let (path, reporter) = (self.main_path(path), &mut Reporter::reading());
        let loaded = open(
            path,
            self.grid_options(places, false)?,
            reporter,
            |file, reporter| {
                Ok(match file.format() {
                    Format::Maze => Loaded::Mazes(file.read_mazes(reporter)?),
                    format => Loaded::Map(Box::new(decoding(format, || {
                        file.read_unmeasured(reporter)
                    })?)),
                })
            },
        )?;
        match loaded {
            Loaded::Map(map) => Ok(Loaded::Map(Box::new(
                self.with_rules(*map, None, path, reporter)?,
            ))),
            mazes => Ok(mazes),
        }
    }

    /// It is `None` if no file can be read in parts, or if `--max-cells` refuses the map.
    pub fn footprint(&self, path: Option<&Path>) -> Option<Footprint> {
        let main = self.main_path(path);
        let heights = path.and(self.terrain.elevation.as_deref());
        let mut options = self.file.options();
        options.max_cells = self.file.max_cells.unwrap_or(options.max_cells);
        let max_cells = options.max_cells.min(Grid::MAX_CELLS as u64) as usize;
        let of_main = extent(main, options);
        let of_heights = heights.and_then(|path| extent(path, Options::default()));
        let cells = of_main.or(of_heights)?.cells;
        if self.file.max_cells.is_some_and(|most| cells as u64 > most) {
            return None;
        }
        let is_converted = self.weights.table().is_some() || self.weights.speed.is_some();
        let weight_bytes = match (path, &self.terrain.elevation) {
            _ if self.weights.are_amended() => size_of::<f64>(),
            (None, Some(_)) => 1,
            _ if is_converted => size_of::<f64>(),
            _ => of_main.map_or(size_of::<f64>(), |extent| extent.weight_bytes),
        };
        let height_bytes = (self.terrain.elevation.as_ref()).map_or(0, |_| size_of::<f64>());
        let extents = [of_main, of_heights].into_iter().flatten();
        Some(Footprint {
            cells,
            cell_bytes: weight_bytes + height_bytes,
            decoding_bytes: extents.map(|extent| extent.decoding_bytes).max()?,
            max_cells,
            is_stack: of_main.is_some_and(|extent| extent.is_stack),
            read_whole: match of_main {
                None => Some(name_of(main)),
                Some(_) => heights.filter(|_| of_heights.is_none()).map(name_of),
            },
        })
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

    fn grid_options(&self, places: &[Place], is_large: bool) -> Result<Options> {
        let mut options = self.limited(self.options()?, is_large);
        options
            .marks
            .extend(places.iter().filter_map(|place| match place {
                Place::Symbol(symbol) => Some(symbol),
                _ => None,
            }));
        Ok(options)
    }

    fn load_map(
        &self,
        path: Option<&Path>,
        places: &[Place],
        scratch: Option<&Arc<Scratch>>,
    ) -> Result<Map> {
        let reporter = &mut Reporter::reading();
        let mut elevation = self.elevation(path.is_some(), scratch, reporter)?;
        let walk = elevation.as_mut().map(|heights| &mut heights.walk);
        let timing = Timing::new(self.weights.speed, walk, self.weights.time_unit)
            .map_err(|refusal| advise_on(refusal.topic, refusal))?;
        let read = |path, reporter: &mut Reporter| {
            let mut options = self.grid_options(places, scratch.is_some())?;
            options.speed = timing.speed;
            options.weights_are_added = (elevation.as_ref())
                .is_some_and(|heights| matches!(heights.walk, Walk::Naismith { .. }));
            open(path, options, reporter, |file, reporter| match scratch {
                Some(scratch) => file.read_large(scratch, reporter),
                None => decoding(file.format(), || file.read_unmeasured(reporter)),
            })
        };
        let map = match (path, &elevation) {
            (_, None) => read(self.main_path(path), reporter)?,
            (Some(path), Some(heights)) => (heights.layer.align(read(path, reporter)?, reporter))
                .map_err(advise)
                .with_context(|| name_of(heights.path))?,
            (None, Some(Elevation { layer, walk, .. })) => {
                layer.even_map_unmeasured(defaults::even_weight(walk))?
            }
        };
        let map =
            burn::burn(map, &self.weights.burn, timing.speed, reporter)?.with_timing(timing)?;
        if scratch.is_none()
            && map.format != Format::Maze
            && !Census::of(&map.grid, usize::MAX).has_open()
        {
            warn("every cell is a wall, as negative weights and cells with no data are");
        }
        self.with_rules(map, elevation, self.main_path(path), reporter)
    }

    /// Gives the map that was read from `path` all that the flags say of its steps.
    fn with_rules(
        &self,
        mut map: Map,
        elevation: Option<Elevation>,
        path: &Path,
        reporter: &mut Reporter,
    ) -> Result<Map> {
        let rules = self.rules.over(&map)?;
        map.grid = map.grid.with_rules(rules);
        let mut asked = Measuring::default();
        (asked.cell_size, asked.geodesic) = (
            self.rules.has("cell_size").then_some(rules.cell_size()),
            self.terrain.geodesic(),
        );
        asked.in_metres = self.weights.speed.is_some()
            || elevation
                .as_ref()
                .is_some_and(|heights| heights.walk.gives_seconds());
        map = (map.measured(asked, reporter).map_err(advise)).with_context(|| name_of(path))?;
        map = self.rules.finish(map)?;
        map.grid.offsets()?;
        if let Some(Elevation { layer, path, walk }) = elevation {
            map = (layer.raise(map, walk, reporter).map_err(advise))
                .with_context(|| format!("--elevation {}", name_of(path)))?;
        }
        if let Some(radius) = self.rules.radius {
            map.grid = map.grid.for_radius(radius).context("--radius")?;
        }
        if let Some(slope) = self
            .terrain
            .max_slope(map.geo.is_some())
            .context("--max-slope")?
        {
            map = map.with_max_slope(slope).context("--max-slope")?;
        }
        if !self.rules.has("corners") {
            map.note_corner_gaps(reporter);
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
        let weights = &self.weights;
        let mut options = Options::default();
        options.is_stack = self.file.stack;
        if !has_weights {
            ensure!(
                weights.costs.is_none() && weights.threshold.is_none() && weights.speed.is_none(),
                "--costs, --speed and --threshold need a grid of weights beside --elevation"
            );
            options = self.options()?;
        }
        let named = self.terrain.walk(self.file.decimal())?;
        let walk = defaults::walk(named, has_weights, weights.speed.is_some())
            .map_err(|refusal| advise_on(refusal.topic, refusal))?;
        let options = self.limited(options, scratch.is_some());
        let mut layer = open(path, options, reporter, |file, reporter| match scratch {
            Some(scratch) => file.read_large_layer(scratch, reporter),
            None => decoding(file.format(), || file.read_layer(reporter)),
        })?;
        layer.keeps_voids = self.terrain.keep_voids;
        layer.metres_a_height = self.terrain.height_unit.or(layer.metres_a_height);
        Ok(Some(Elevation { layer, path, walk }))
    }
}

/// Opens a raster that is to be summed over `map`. It stays in its file if the map does, or if it is much larger.
pub fn read_amounts(path: &Path, map: &Map, is_in_blocks: bool) -> Result<Amounts> {
    let (mut options, reporter) = (Options::default(), &mut Reporter::reading());
    let is_large = |extent: Extent| is_in_blocks || extent.cells > (2 * map.cells()).max(1 << 24);
    let mut room = None;
    if extent(path, options.clone()).is_some_and(is_large) {
        (room, options.max_cells) = (Some(Arc::new(scratch()?)), u64::MAX);
    }
    open(path, options, reporter, |file, reporter| {
        let layer = match &room {
            Some(scratch) => file.read_large_layer(scratch, reporter),
            None => decoding(file.format(), || file.read_layer(reporter)),
        };
        Amounts::new(layer?, map, reporter)
    })
}

fn extent(path: &Path, options: Options) -> Option<Extent> {
    // What is read from a stream would be lost.
    if path == "-" || !path.is_file() {
        return None;
    }
    let file = GridFile::open(Source::open(path).ok()?, options, &mut Vec::new());
    file.ok()?.extent()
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
        Format::Geotiff | Format::Npy => Pool::new(usize::MAX).run(read),
        _ => read(),
    }
}

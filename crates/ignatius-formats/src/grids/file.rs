//! Hands a grid file to the reader of its format.

use crate::error::{Result, bail, ensure};
use crate::grids::picture::RosMap;
use crate::grids::{esri, geotiff, json, maze, movingai, npy, picture, table, text_map};
use crate::map::aligned_raster::Numbers;
use crate::map::large::{Large, Named};
use crate::raster::meaning::Meaning;
use crate::raster::reading::{Raster, Reading};
use crate::raster::scratch::Scratch;
use crate::raster::windows::Extent;
use crate::text::line_reader::Lines;
use crate::{ErrorKind, Format, Layer, Map, Observer, Options, Setting, Source};
use ignatius::maze::Maze;
use ignatius::{Census, Rulebook};
use ignatius_geo::{Measuring, defaults};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Reads the grid at `path` with the default [`Options`].
pub fn read(path: impl AsRef<Path>, observer: &mut dyn Observer) -> Result<Map> {
    GridFile::open(Source::open(path)?, Options::default(), observer)?.read(observer)
}

/// A grid file of a known format, not yet read.
#[derive(Debug)]
pub struct GridFile {
    source: Source,
    format: Format,
    options: Options,
    /// What its YAML file says, if it is the picture of a robot's map.
    ros: Option<RosMap>,
}

impl GridFile {
    /// Tells the format from the first bytes, and checks that `options` apply to it. The YAML file of a ROS map
    /// stands for its picture.
    pub fn open(mut source: Source, options: Options, observer: &mut dyn Observer) -> Result<Self> {
        let mut ros = None;
        if let Some((map, picture)) = RosMap::named_by(&source)? {
            ensure!(
                picture::is_png(picture.head()) || picture::is_image(picture.head()),
                ErrorKind::Unsupported => "its image is not a PNG, JPEG, BMP or Netpbm picture"
            );
            (ros, source) = (Some(map), picture);
        }
        let format = match options.format {
            Some(format) => format,
            None if options.describes_table() => Format::Csv,
            None => Format::detect(&source, &Reading::new(&options, observer))?,
        };
        let (band, case) = (options.band.unwrap_or(1), options.case.unwrap_or(1));
        ensure!(
            band == 1 || band > 1 && format == Format::Geotiff,
            ErrorKind::Misapplied(Setting::Band) =>
            "there is no band {band}; only a GeoTIFF has several, which count from 1"
        );
        ensure!(
            options.page.is_none() || format == Format::Geotiff,
            ErrorKind::Misapplied(Setting::Page) => "only a TIFF has pages"
        );
        ensure!(
            options.frame.is_none() || format == Format::Geotiff,
            ErrorKind::Misapplied(Setting::Frame) => "only a TIFF has frames"
        );
        ensure!(
            !options.is_stack || matches!(format, Format::Geotiff | Format::Npy),
            ErrorKind::Misapplied(Setting::Stack) => "only a TIFF or a .npy file can hold planes"
        );
        ensure!(
            case == 1 || case > 1 && format == Format::Maze,
            ErrorKind::Misapplied(Setting::Case) =>
            "there is no case {case}; only a file of HDU mazes has several, which count from 1"
        );
        ensure!(
            options.threshold.is_none() || matches!(format, Format::Png | Format::Image | Format::Geotiff),
            ErrorKind::Misapplied(Setting::Threshold) => "it is not a picture, so it takes no threshold"
        );
        ensure!(
            options.speed.is_none() || format != Format::Maze,
            ErrorKind::Misapplied(Setting::Speed) => "it is an HDU maze, whose cells are no speeds"
        );
        options.legend.check_walls(format)?;
        if let (None, Format::Png | Format::Image, Some(path)) = (&ros, format, source.path()) {
            ros = RosMap::beside(path)?;
        }
        Ok(Self {
            ros,
            source,
            format,
            options,
        })
    }

    /// The file that has the cells, which for a ROS map is its picture.
    pub fn path(&self) -> Option<&Path> {
        self.source.path()
    }

    /// The format that it will be read as.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Reads the grid, and gives it its format's rules: eight moves and the mean weight for GIS
    /// rasters and ROS maps, eight moves that cut no corner for Moving AI maps, six moves for a stack of planes, and otherwise the
    /// defaults. On a georeferenced grid no diagonal passes between two walls, and steps are
    /// [measured](Map::measured).
    ///
    /// A GeoTIFF or a .npy file is decoded on the threads of rayon's current pool.
    pub fn read(self, observer: &mut dyn Observer) -> Result<Map> {
        let mut asked = Measuring::default();
        asked.in_metres = self.options.speed.is_some();
        let mut map = self.read_unmeasured(observer)?.measured(asked, observer)?;
        map.note_corner_gaps(observer);
        Ok(map)
    }

    /// Like [`read`](Self::read), but all cells have size 1 until the map is [measured](Map::measured).
    pub fn read_unmeasured(self, observer: &mut dyn Observer) -> Result<Map> {
        let (format, options) = (self.format, &self.options);
        let reading = Reading::new(options, observer);
        if format == Format::Maze {
            return Ok(Map::new(maze::read(self.source, &reading)?, format));
        }
        let raster = read_raster(self.source, format, self.ros.as_ref(), &reading)?;
        let meaning = Meaning::of(&raster, format, options);
        let weights = raster.weights.timed(options.speed)?;
        let zeros = (weights.has_zero())
            .then(|| meaning.note_on_zeros(|| weights.are_all_free()))
            .flatten();
        let mut grid = weights.into_grid(raster.cols)?;
        if meaning.zeros_cost_one(|| Ok(Census::of(&grid, meaning.missing)))? {
            grid = grid.with_open_cells_at_one()?;
        } else if let Some(note) = zeros {
            observer.note(note);
        }
        let grid = match raster.planes {
            Some(planes) => grid
                .with_planes(planes)?
                .with_rules(Rulebook::for_planes().rules()),
            None if self.ros.is_some() => grid.with_rules(defaults::rules()),
            None => grid.with_rules(format.rules()),
        };
        let mut map = Map::new(grid, format);
        map.spacing = raster.spacing;
        map.is_told_in_xy = self.ros.is_some();
        (map.marks, map.unplaced, map.decimal) = (raster.marks, raster.unplaced, options.decimal);
        Ok(map.placed(raster.geo))
    }

    /// Reads the cells as plain numbers, which may be negative.
    pub fn read_layer(mut self, observer: &mut dyn Observer) -> Result<Layer> {
        self.options.legend.is_signed = true;
        let path = self.source.path().map(Path::to_owned);
        let raster = read_raster(
            self.source,
            self.format,
            self.ros.as_ref(),
            &Reading::new(&self.options, observer),
        )?;
        Ok(layer(raster.map(Numbers::Held), path, &self.options))
    }

    /// Like [`read_unmeasured`](Self::read_unmeasured), but leaves the cells in their file, to be read a
    /// [window](Map::window) at a time. What has to be decoded is kept in `scratch`.
    ///
    /// The source must be a GeoTIFF or a .npy file, and no stream.
    #[doc(hidden)]
    pub fn read_large(self, scratch: &Arc<Scratch>, observer: &mut dyn Observer) -> Result<Map> {
        let (format, options) = (self.format, self.options.clone());
        let raster = self.windows(scratch, observer)?;
        let meaning = Meaning::of(&raster, format, &options);
        let large = Large::of(raster.weights, meaning, options.speed, Arc::clone(scratch))?;
        let mut map = Map::of_large(large, format)?;
        (map.unplaced, map.decimal) = (raster.unplaced, options.decimal);
        Ok(map.placed(raster.geo))
    }

    /// Like [`read_layer`](Self::read_layer), for a [large](Self::read_large) map.
    #[doc(hidden)]
    pub fn read_large_layer(
        mut self,
        scratch: &Arc<Scratch>,
        observer: &mut dyn Observer,
    ) -> Result<Layer> {
        self.options.legend.is_signed = true;
        let path = self.source.path().map(Path::to_owned);
        let options = self.options.clone();
        let raster = self.windows(scratch, observer)?;
        let raster = raster.map(|named| Numbers::InFile(named, Arc::clone(scratch)));
        Ok(layer(raster, path, &options))
    }

    /// The size of what [`read_large`](Self::read_large) would give, even past [`Options::max_cells`].
    /// It is `None` if the file cannot be read in parts, or has a fault that reading it will name.
    #[doc(hidden)]
    pub fn extent(mut self) -> Option<Extent> {
        let max_cells = std::mem::replace(&mut self.options.max_cells, u64::MAX);
        let (path, mut notes) = (self.source.path()?, Vec::new());
        let reading = &Reading::new(&self.options, &mut notes);
        match self.format {
            Format::Geotiff => geotiff::extent(self.source, max_cells, reading).ok(),
            Format::Npy => npy::extent(&self.source, File::open(path).ok()?, reading).ok(),
            _ => None,
        }
    }

    fn windows(self, scratch: &Arc<Scratch>, observer: &mut dyn Observer) -> Result<Raster<Named>> {
        let Some(path) = self.source.path().map(Path::to_owned) else {
            bail!(ErrorKind::NoWindows => "only a GeoTIFF or a .npy file can be read in parts, and no stream");
        };
        let reading = &Reading::new(&self.options, observer);
        let raster = match self.format {
            Format::Geotiff => geotiff::read_large(self.source, scratch, reading),
            Format::Npy => npy::read_large(&self.source, File::open(&path)?, reading),
            _ => {
                bail!(ErrorKind::NoWindows => "only a GeoTIFF or a .npy file can be read in parts")
            }
        };
        Ok(raster?.map(|windows| (Arc::new(windows), path.display().to_string())))
    }

    /// Reads every case of a file of HDU mazes. There is at least one, and at least as many as
    /// [`Options::case`] counts.
    pub fn read_mazes(self, observer: &mut dyn Observer) -> Result<Vec<Maze>> {
        maze::read_all(self.source, &Reading::new(&self.options, observer))
    }
}

fn layer(raster: Raster<Numbers>, path: Option<PathBuf>, options: &Options) -> Layer {
    Layer {
        metres_a_height: raster.metres_a_value,
        keeps_voids: false,
        raster,
        path,
        decimal: options.decimal,
    }
}

fn read_raster(
    source: Source,
    format: Format,
    ros: Option<&RosMap>,
    reading: &Reading,
) -> Result<Raster> {
    match format {
        Format::Maze => bail!("it is a maze, not a raster of numbers"),
        Format::Text => text_map::read(Lines::new(source)?, reading),
        Format::Csv => table::read(Lines::new(source)?, reading),
        Format::Movingai => movingai::read(Lines::new(source)?, reading),
        Format::Asc => esri::read(source, reading),
        Format::Npy => npy::read(source, reading),
        Format::Json => json::read(Lines::new(source)?, reading),
        Format::Png | Format::Image => picture::read(source, format, ros, reading),
        Format::Geotiff => geotiff::read(source, reading),
    }
}

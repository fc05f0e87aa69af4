//! The flags that say how to read a grid file, and the loading that they steer.

use super::legend::{Legend, check_wall};
use super::lines::Lines;
use super::messages::note;
use super::rules::RuleArgs;
use super::source::{Source, extension_of, name_of};
use super::table::TableArgs;
use super::{Format, Map, Reading, esri, geotiff, maze, movingai, npy, png, table, text};
use anyhow::{Context, Result, ensure};
use clap::builder::RangedU64ValueParser;
use ignatius::maze::Maze;
use std::path::{Path, PathBuf};

/// The rules, and how to read the grid file. Flatten this last: it sets the heading in `--help`.
#[derive(clap::Args)]
pub struct GridArgs {
    #[command(flatten)]
    rules: RuleArgs,

    /// A value, symbol or #rrggbb colour that is a wall; may be repeated
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    wall: Vec<String>,

    /// A table of lines such as "41,8" or "~,wall" that gives values, symbols or colours a cost
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,

    #[command(flatten)]
    file: FileArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the grid")]
struct FileArgs {
    /// The grid file's format [default: detected]
    #[arg(long, value_name = "FORMAT")]
    input_format: Option<Format>,

    /// Which band of a GeoTIFF to read [default: 1]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=65535))]
    band: Option<usize>,

    /// Which case of a maze file to read [default: 1]
    #[arg(long, value_name = "K", value_parser = RangedU64ValueParser::<usize>::new().range(1..=u32::MAX.into()))]
    case: Option<usize>,

    #[command(flatten)]
    table: TableArgs,

    /// Refuse a grid of more cells than this
    #[arg(long, value_name = "N", default_value_t = 500_000_000)]
    max_cells: u64,
}

/// What [`GridArgs::load_cases`] finds.
pub enum Loaded {
    /// At least one, and at least as many as `--case` counts.
    Mazes(Vec<Maze>),
    Map(Box<Map>),
}

/// A grid file of a known format, not yet read.
struct Opened {
    source: Source,
    format: Format,
    reading: Reading,
}

impl GridArgs {
    /// Reads the grid at `path`; `-` is standard input. Notes go to standard error.
    pub fn load(&self, path: &Path) -> Result<Map> {
        self.load_opened(self.open(path)?, path)
    }

    /// Like [`Self::load`], but gives every case of a file of mazes under their own rules.
    pub fn load_cases(&self, path: &Path) -> Result<Loaded> {
        let opened = self.open(path)?;
        if opened.format != Format::Maze || self.rules != RuleArgs::default() {
            return Ok(Loaded::Map(Box::new(self.load_opened(opened, path)?)));
        }
        let mazes = maze::read_all(opened.source, self.case(), &opened.reading);
        Ok(Loaded::Mazes(mazes.with_context(|| name_of(path))?))
    }

    /// The case that `--case` picks, from 1.
    pub fn case(&self) -> Option<usize> {
        self.file.case
    }

    /// The files that loading `path` reads, and `other`, for [`crate::output::check`].
    pub fn inputs<'a>(&'a self, path: &'a Path, other: Option<&'a Path>) -> Result<Vec<&'a Path>> {
        let inputs: Vec<_> = [path]
            .into_iter()
            .chain(self.costs.as_deref())
            .chain(other)
            .collect();
        ensure!(
            inputs.iter().filter(|&&input| input == "-").count() <= 1,
            "only one input can be standard input; name a file for the other"
        );
        Ok(inputs)
    }

    fn open(&self, path: &Path) -> Result<Opened> {
        let legend = Legend::new(self.costs.as_deref(), &self.wall)?;
        self.identify(path, legend).with_context(|| name_of(path))
    }

    fn load_opened(&self, opened: Opened, path: &Path) -> Result<Map> {
        let mut map = opened.read(self.case()).with_context(|| name_of(path))?;
        let rules = self.rules.rules(map.format, map.geo.as_ref())?;
        map.grid = map.grid.with_rules(rules);
        Ok(map)
    }

    fn identify(&self, path: &Path, legend: Legend) -> Result<Opened> {
        let FileArgs {
            input_format,
            band,
            case,
            ref table,
            max_cells,
        } = self.file;
        let source = Source::open(path)?;
        let format = match input_format {
            Some(format) => format,
            None if *table != TableArgs::default() => Format::Csv,
            None => Format::detect(source.head(), &extension_of(path), &legend)?,
        };
        ensure!(
            band.unwrap_or(1) == 1 || format == Format::Geotiff,
            "--band needs a GeoTIFF, and this is not one"
        );
        ensure!(
            case.unwrap_or(1) == 1 || format == Format::Maze,
            "--case needs a file of HDU mazes, and this is not one"
        );
        for wall in &self.wall {
            check_wall(wall, format)?;
        }
        let reading = Reading {
            legend,
            table: table.clone(),
            band,
            max_cells,
        };
        Ok(Opened {
            source,
            format,
            reading,
        })
    }
}

impl Opened {
    fn read(self, case: Option<usize>) -> Result<Map> {
        let Self {
            source,
            format,
            reading,
        } = self;
        let raster = match format {
            Format::Maze => {
                return Ok(Map {
                    grid: maze::read(source, case, &reading)?,
                    format,
                    geo: None,
                });
            }
            Format::Text => text::read(Lines::new(source)?, &reading),
            Format::Csv => table::read(Lines::new(source)?, &reading),
            Format::Movingai => movingai::read(Lines::new(source)?, &reading),
            Format::Asc => esri::read(source, &reading),
            Format::Npy => npy::read(source, &reading),
            Format::Png => png::read(source, &reading),
            Format::Geotiff => geotiff::read(source, &reading),
        }?;
        if raster.weights.has_zero() && reading.legend.is_empty() {
            note("cells of weight 0 are free to cross; if they are walls, pass --wall 0");
        }
        Ok(Map {
            grid: raster.weights.into_grid(raster.cols)?,
            format,
            geo: raster.geo,
        })
    }
}

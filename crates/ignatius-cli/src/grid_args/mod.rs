//! The flags that say how to read a grid file, and the loading that they steer.
//!
//! A command flattens [`GridArgs`] into its arguments and calls [`GridArgs::load`] for a map.
//! [`EndArgs`] adds `--from` and `--to`.

mod burn;
mod ends;
mod heading;
mod layer;
mod load;
mod rules;
mod sides;
mod sites;
mod stops;
mod terrain;

pub use ends::EndArgs;
pub use heading::HeadingArgs;
pub use load::{Footprint, Loaded, read_amounts};
pub use sides::{Side, Sides};
pub use sites::{PlacingArgs, parse_budget, parse_distance, parse_lonlat};
pub use stops::StopArgs;

use crate::input;
use anyhow::{Result, ensure};
use burn::BurnFlag;
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use ignatius_formats::{Decimal, Delimiter, Format, Legend, Options, Speed, TimeUnit};
use rules::RuleArgs;
use std::path::{Path, PathBuf};
use terrain::TerrainArgs;

/// The rules, and how to read the grid file. Flatten this last: it sets the heading in `--help`.
#[derive(clap::Args)]
pub struct GridArgs {
    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    terrain: TerrainArgs,

    #[command(flatten)]
    weights: WeightArgs,

    #[command(flatten)]
    file: FileArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Weights and walls")]
struct WeightArgs {
    /// A value, symbol or #rrggbb colour that is a wall; may be repeated. In a grid of 0 and 1 the
    /// other then costs 1, and "none" says that 0 is free
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    wall: Vec<String>,

    /// A table of lines such as "41,8" or "~,wall" that gives values, symbols or colours a cost
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,

    /// The weights or their --costs are speeds, in km/h, mph, m/s or knots. Costs are then seconds
    #[arg(long, value_name = "UNIT", value_parser = Speed::parse)]
    speed: Option<Speed>,

    /// Count in minutes or hours what would be seconds: costs, budgets and contours
    #[arg(long, value_name = "UNIT", value_parser = TimeUnit::parse)]
    time_unit: Option<TimeUnit>,

    /// Lay the shapes of a .geojson, .shp, .zip or .gpkg over the weights, as a number, as "wall", or as
    /// the value in a column; repeat it for more, each over the last
    #[arg(long, value_name = "FILE=VALUE", value_parser = BurnFlag::parse)]
    burn: Vec<BurnFlag>,

    /// Make a picture's pixels that are darker than this level walls, and the rest 1
    #[arg(long, value_name = "LEVEL")]
    threshold: Option<u16>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the grid")]
struct FileArgs {
    /// The grid file's format [default: detected]
    #[arg(long, value_name = "FORMAT")]
    input_format: Option<FormatFlag>,

    /// Which band of a GeoTIFF, or channel of a TIFF stack, to read [default: 1]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=65535))]
    band: Option<usize>,

    /// Which frame of a TIFF stack with several times to read
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=u32::MAX.into()))]
    frame: Option<usize>,

    /// Read this page of a TIFF as a flat grid, counted from 1
    #[arg(long, value_name = "N", conflicts_with_all = ["frame", "stack"], value_parser = RangedU64ValueParser::<usize>::new().range(1..=u32::MAX.into()))]
    page: Option<usize>,

    /// Read a .npy or TIFF as a stack of planes, though it could hold channels, bands or frames
    #[arg(long)]
    stack: bool,

    /// Which case of a maze file to read [default: 1]
    #[arg(long, value_name = "K", value_parser = RangedU64ValueParser::<usize>::new().range(1..=u32::MAX.into()))]
    case: Option<usize>,

    /// Whether a table's first row names the columns [default: detected]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,

    /// Whether a table's first column names the rows [default: detected]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    index: Option<bool>,

    /// What separates a table's cells [default: detected]
    #[arg(long, value_name = "NAME")]
    delimiter: Option<DelimiterFlag>,

    /// The decimal mark of the tables [default: detected]
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalFlag>,

    /// Refuse a grid of more cells than this [default: 500000000; no limit in blocks]
    #[arg(long, value_name = "N")]
    max_cells: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatFlag {
    /// A character a cell
    Text,
    /// Cases of HDU 1026
    Maze,
    /// Numbers between commas, semicolons, tabs or spaces
    #[value(alias = "tsv")]
    Csv,
    /// A NumPy array
    Npy,
    /// A PNG picture
    Png,
    /// A JPEG, BMP or Netpbm picture
    #[value(aliases = ["jpeg", "jpg", "bmp", "pbm", "pgm", "ppm"])]
    Image,
    /// A JSON array of rows
    Json,
    /// A Moving AI .map
    Movingai,
    /// GeoTIFF or TIFF
    #[value(alias = "tif", alias = "tiff")]
    Geotiff,
    /// ESRI ASCII
    Asc,
}

#[derive(Clone, Copy, ValueEnum)]
enum DelimiterFlag {
    Tab,
    Semicolon,
    Comma,
    Pipe,
    Space,
}

#[derive(Clone, Copy, ValueEnum)]
enum DecimalFlag {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl WeightArgs {
    /// The file of `--costs`, unless that is `none`.
    fn table(&self) -> Option<&Path> {
        self.costs.as_deref().filter(|&path| path != "none")
    }

    /// Whether the weights are changed once they have been read.
    fn are_amended(&self) -> bool {
        !self.burn.is_empty() || self.time_unit.is_some()
    }

    fn has_no_walls(&self) -> bool {
        self.wall.iter().any(|wall| wall == "none")
    }
}

impl FileArgs {
    /// How to find the cells in the file, whatever they mean.
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.decimal = self.decimal();
        options.format = self.input_format.map(|flag| match flag {
            FormatFlag::Text => Format::Text,
            FormatFlag::Maze => Format::Maze,
            FormatFlag::Csv => Format::Csv,
            FormatFlag::Npy => Format::Npy,
            FormatFlag::Png => Format::Png,
            FormatFlag::Image => Format::Image,
            FormatFlag::Json => Format::Json,
            FormatFlag::Movingai => Format::Movingai,
            FormatFlag::Geotiff => Format::Geotiff,
            FormatFlag::Asc => Format::Asc,
        });
        options.delimiter = self.delimiter.map(|flag| match flag {
            DelimiterFlag::Tab => Delimiter::Tab,
            DelimiterFlag::Semicolon => Delimiter::Semicolon,
            DelimiterFlag::Comma => Delimiter::Comma,
            DelimiterFlag::Pipe => Delimiter::Pipe,
            DelimiterFlag::Space => Delimiter::Space,
        });
        (options.band, options.case) = (self.band, self.case);
        (options.frame, options.page, options.is_stack) = (self.frame, self.page, self.stack);
        (options.header, options.index) = (self.header, self.index);
        options
    }

    fn decimal(&self) -> Option<Decimal> {
        self.decimal.map(|flag| match flag {
            DecimalFlag::Point => Decimal::Point,
            DecimalFlag::Comma => Decimal::Comma,
        })
    }
}

impl GridArgs {
    /// The case that `--case` picks, from 1.
    pub fn case(&self) -> Option<usize> {
        self.file.case
    }

    /// The flag that makes turns count, if one was given.
    pub fn turn_flag(&self) -> Option<&'static str> {
        let flags = [("turn_cost", "--turn-cost"), ("max_turn", "--max-turn")];
        flags
            .into_iter()
            .find_map(|(setting, flag)| self.rules.has(setting).then_some(flag))
    }

    /// Why the grid cannot be solved in blocks under these flags, if so.
    pub fn obstacle_to_blocks(&self) -> Option<String> {
        let turns =
            |flag| format!("{flag} needs a cost for each heading, which blocks do not keep");
        let radius = |_| "--radius needs the whole grid".to_owned();
        self.turn_flag()
            .map(turns)
            .or(self.rules.radius.map(radius))
    }

    /// Whether routes are to be lines at any angle.
    pub fn is_any_angle(&self) -> bool {
        self.rules.are_at_any_angle()
    }

    /// The files that loading `path` reads, and `others`, for [`crate::output::check`].
    pub fn inputs<'a>(
        &'a self,
        path: Option<&'a Path>,
        others: impl IntoIterator<Item = &'a Path>,
    ) -> Result<Vec<&'a Path>> {
        let stdin = self.terrain.elevation.is_none().then_some(Path::new("-"));
        let files = [
            path.or(stdin),
            self.weights.table(),
            self.rules.links.as_deref(),
        ];
        let inputs: Vec<_> = (files.into_iter().flatten())
            .chain(self.terrain.inputs())
            .chain(self.weights.burn.iter().map(|burn| &*burn.path))
            .chain(others)
            .collect();
        ensure!(
            inputs.iter().filter(|&&input| input == "-").count() <= 1,
            "only one input can be standard input; name a file for the other"
        );
        Ok(inputs)
    }

    fn options(&self) -> Result<Options> {
        let (file, mut options) = (&self.file, self.file.options());
        let WeightArgs { speed, costs, .. } = &self.weights;
        options.speed = *speed;
        match self.weights.table() {
            Some(path) => {
                let read = |source| Legend::read_with(source, file.decimal(), *speed);
                options.legend = input::read(path, read)?;
            }
            None => options.takes_codes_for_costs = costs.is_some(),
        }
        if self.weights.has_no_walls() {
            options.legend.set_no_walls();
        }
        for wall in self.weights.wall.iter().filter(|&wall| wall != "none") {
            ensure!(
                wall == "," || !wall.contains(','),
                "--wall takes one value, not {wall:?}; repeat the flag for more, and write decimals with a point"
            );
            options.legend.add_wall(wall);
        }
        options.threshold = self.weights.threshold;
        Ok(options)
    }
}

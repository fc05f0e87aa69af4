//! Reads maps, tables, pictures and GIS rasters as [`ignatius`] grids, and writes routes and fields.
//!
//! ```
//! # use ignatius_formats::{Format, Map, Surface};
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("cost.tif");
//! # let ones = Map::new(ignatius::Grid::new(1, 3, vec![1_u8; 3])?, Format::Geotiff);
//! # let fives = ones.grid.field((0..3).map(|col| ignatius::Source::new((0, col), 5)))?;
//! # Surface::costs(&ones, &fives)
//! #     .write_geotiff(std::fs::File::create(&path)?, &mut Vec::new())?;
//! let mut notes = Vec::new();
//! let map = ignatius_formats::read(path, &mut notes)?; // "cost.tif"
//! for note in notes {
//!     eprintln!("{note}");
//! }
//!
//! // Nodata cells are walls, and the rules are those of a GIS, with the file's cell size.
//! let route = map.grid.route((0, 0), (0, 2))?.expect("no wall is in the way");
//! assert_eq!(route.cost(), 10.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`GridFile`] takes [`Options`], and a [`Source`] that need not be a file. Nothing here prints:
//! what a reader assumed or left out reaches an [`Observer`] as a [`Note`], and what it refused is
//! an [`Error`]. The kind of each tells which option would settle it.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod crs;
mod error;
mod grids;
mod in_order;
mod map;
mod note;
mod places;
mod raster;
mod slope_table;
mod source;
mod sqlite;
mod text;
mod write;

pub use crs::georeference::Georeference;
pub use error::{Error, ErrorKind, Setting};
pub use grids::file::{GridFile, read};
pub use ignatius_geo::units::Speed;
pub use ignatius_geo::{Measuring, Summary, TimeUnit, Timing, Topic};
pub use map::aligned_raster::Layer;
pub use map::planes::Address;
pub use map::{BurntLayer, Map};
pub use note::{Note, NoteKind, Observer};
pub use places::burn::{BurnValue, Burning};
pub use places::place::Place;
pub use places::site::{Placing, Site};
pub use places::table::Starts;
pub use raster::format::Format;
pub use raster::reading::Options;
pub use raster::value_costs::Legend;
pub use slope_table::{read_slopes, read_slopes_with};
pub use source::Source;
pub use text::decimal::Decimal;
pub use text::delimiter::Delimiter;
pub use write::cell_values::Surface;
pub use write::cost_rows::{CostRows, FieldRows};
pub use write::esri::PrjChange;
pub use write::geojson::GeoJson;
pub use write::geopackage::{GeoPackage, LayerDraft};
pub use write::matrix::{MatrixWriter, NetworkPart, NetworkWriter};
pub use write::summary::{Amounts, write_summary};

/// Reads files that list cells of a map: queries, links and routes to price.
pub mod lists {
    pub use crate::places::cell_lists::{read_links, read_queries, read_route};
    pub use crate::places::query::Query;
}

/// Writes routes as text, JSON, CSV and GeoJSON.
pub mod routes {
    pub use crate::places::place::At;
    pub use crate::write::routes::{Answer, RouteFormat, RouteWriter, TimedRoute};
}

/// Rasters that are larger than memory: read a window at a time, and written a block at a time.
///
/// [`GridFile::read_large`](crate::GridFile::read_large) gives a [`Map`](crate::Map) whose cells stay
/// in their file. Its [`plan`](crate::Map::plan) and its [`window`](crate::Map::window)s are what
/// [`ignatius::blocks`] takes, and a [`BlockWriter`](large::BlockWriter) takes the results.
///
/// It serves the command, and is no stable API.
#[doc(hidden)]
pub mod large {
    pub use crate::map::large::Needs;
    pub use crate::raster::scratch::Scratch;
    pub use crate::raster::windows::Extent;
    pub use crate::write::blocks::{BlockWriter, Contents, Encoder, Piece};
    pub use crate::write::spill::{Spill, SpiltCorridor};
}

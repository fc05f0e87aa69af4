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

mod codes;
mod crs;
mod detect;
mod error;
mod esri;
mod fields;
mod file;
mod foreign;
mod georeference;
mod geotiff;
mod json;
#[doc(hidden)]
pub mod large;
mod layer;
mod legend;
mod lines;
mod listing;
pub mod lists;
mod locator;
mod map;
mod matrix;
mod maze;
mod meaning;
mod measure;
mod movingai;
mod nodata;
mod notation;
mod note;
mod npy;
mod number;
mod picture;
mod reading;
mod remedy;
pub mod routes;
mod sample;
mod scenario;
mod side;
mod sites;
mod slopes;
mod source;
mod surface;
mod table;
mod text;
mod vector;
mod weights;

pub use detect::Format;
pub use error::{Error, ErrorKind, Setting};
pub use esri::PrjChange;
pub use fields::{Decimal, Delimiter};
pub use file::{GridFile, read};
pub use georeference::Georeference;
pub use ignatius_geo::units::Speed;
pub use ignatius_geo::{Measuring, Topic};
pub use layer::Layer;
pub use legend::Legend;
pub use listing::Starts;
pub use map::{Map, Place};
pub use matrix::{MatrixWriter, NetworkWriter};
pub use note::{Note, NoteKind, Observer};
pub use reading::Options;
pub use sites::{Placing, Site};
pub use slopes::{read_slopes, read_slopes_with};
pub use source::Source;
pub use surface::Surface;
pub use vector::GeoJson;

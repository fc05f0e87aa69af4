//! The kinds of grid file, and the rules that each brings.

use ignatius::{Corners, Moves, Rules};
use ignatius_geo::defaults;

/// A kind of grid file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A character a cell
    Text,
    /// Cases of HDU 1026
    Maze,
    /// Numbers between commas, semicolons, tabs or spaces
    Csv,
    /// A NumPy array
    Npy,
    /// A PNG picture
    Png,
    /// A JPEG, BMP or Netpbm picture
    Image,
    /// A JSON array of rows
    Json,
    /// A Moving AI .map
    Movingai,
    /// GeoTIFF or TIFF
    Geotiff,
    /// ESRI ASCII
    Asc,
}

impl Format {
    /// The rules that a file of this format brings.
    pub(crate) fn rules(self) -> Rules {
        match self {
            Self::Geotiff | Self::Asc => defaults::rules(),
            Self::Movingai => Rules::new()
                .with_moves(Moves::Eight)
                .with_corners(Corners::Forbid),
            _ => Rules::new(),
        }
    }
}

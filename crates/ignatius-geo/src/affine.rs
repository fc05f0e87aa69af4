//! Between a raster's rows and columns and its map coordinates.

use crate::remark::{Result, ensure};
use ignatius::Cell;

/// Map coordinates: x and y, or a longitude and a latitude.
pub type Point = [f64; 2];

/// Rows and columns from the raster's corner. The middle of the first cell is `[0.5, 0.5]`.
pub type Position = [f64; 2];

/// An affine map from positions to points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    /// The outer corner of cell 0,0.
    pub origin: Point,
    /// The move from one column to the next.
    pub across: Point,
    /// The move from one row to the next.
    pub down: Point,
}

impl Affine {
    /// For a grid with no place: unit cells, with the top left corner at 0,0 and y upwards. This is
    /// where QGIS shows a picture that has no georeferencing.
    pub const OF_PICTURE: Self = Self {
        origin: [0.0; 2],
        across: [1.0, 0.0],
        down: [0.0, -1.0],
    };

    /// From GDAL's six numbers.
    pub fn from_gdal([x, across_x, down_x, y, across_y, down_y]: [f64; 6]) -> Result<Self> {
        let affine = Self {
            origin: [x, y],
            across: [across_x, across_y],
            down: [down_x, down_y],
        };
        ensure!(
            x.is_finite() && y.is_finite() && affine.signed_area().is_normal(),
            Invalid,
            "its georeferencing is damaged: the cells have no size or no place"
        );
        Ok(affine)
    }

    /// A cell's area, which is negative for a raster that is north up.
    pub fn signed_area(&self) -> f64 {
        self.across[0] * self.down[1] - self.across[1] * self.down[0]
    }

    /// A cell's height and width in map units.
    pub fn cell_size(&self) -> (f64, f64) {
        let length = |[x, y]: Point| x.hypot(y);
        (length(self.down), length(self.across))
    }

    /// Whether x follows the column alone, and y the row.
    pub fn is_upright(&self) -> bool {
        self.across[1] == 0.0 && self.down[0] == 0.0
    }

    /// Whether columns run east and rows south.
    pub fn is_north_up(&self) -> bool {
        self.is_upright() && self.across[0] > 0.0 && self.down[1] < 0.0
    }

    /// Whether the cells are parallelograms, not rectangles.
    pub(crate) fn is_sheared(&self) -> bool {
        /// A cosine that is more than the rounding of a rotated raster's six numbers.
        const RIGHT_ANGLE: f64 = 1e-6;
        let dot = self.across[0] * self.down[0] + self.across[1] * self.down[1];
        dot.abs() > RIGHT_ANGLE * self.signed_area().abs()
    }

    /// The length in map units of a way of so many rows and columns.
    pub(crate) fn length(&self, [rows, cols]: Position) -> f64 {
        let [x, y] = [0, 1].map(|axis| cols * self.across[axis] + rows * self.down[axis]);
        x.hypot(y)
    }

    /// The map coordinates of a position.
    pub fn point(&self, [row, col]: Position) -> Point {
        [0, 1].map(|axis| self.origin[axis] + col * self.across[axis] + row * self.down[axis])
    }

    /// The map coordinates of a cell's centre.
    pub fn centre(&self, cell: Cell) -> Point {
        self.point([cell.row as f64 + 0.5, cell.col as f64 + 0.5])
    }

    /// The inverse of [`Self::point`].
    pub fn position(&self, [x, y]: Point) -> Position {
        let (dx, dy) = (x - self.origin[0], y - self.origin[1]);
        [
            (dy * self.across[0] - dx * self.across[1]) / self.signed_area(),
            (dx * self.down[1] - dy * self.down[0]) / self.signed_area(),
        ]
    }
}

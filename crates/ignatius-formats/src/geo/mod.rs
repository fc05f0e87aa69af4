//! Where a grid lies on the map.

mod arcinfo;
mod conversion;
mod crs;
#[cfg(test)]
mod crs_tests;
mod datum;
mod definition;
mod dialects;
mod distortion;
mod esri_codes;
mod globe;
mod key_projection;
mod keys;
mod names;
mod registry;
mod restate;
mod wkt;
mod wkt1;

pub use conversion::Conversion;
pub use crs::Crs;
pub use keys::GeoKeys;

use crate::error::{Result, ensure};
use ignatius::Cell;

/// An affine map from the grid to map coordinates, and the system that those are in.
#[derive(Clone, Debug)]
pub struct Georeference {
    /// The outer corner of cell 0,0.
    pub(crate) origin: [f64; 2],
    /// The move from one column to the next.
    pub(crate) across: [f64; 2],
    /// The move from one row to the next.
    pub(crate) down: [f64; 2],
    pub(crate) crs: Option<Crs>,
}

impl Georeference {
    pub(crate) fn new(
        origin: [f64; 2],
        across: [f64; 2],
        down: [f64; 2],
        crs: Option<Crs>,
    ) -> Result<Self> {
        let geo = Self {
            origin,
            across,
            down,
            crs,
        };
        ensure!(
            origin.iter().all(|value| value.is_finite()) && geo.signed_area().is_normal(),
            "its georeferencing is damaged: the cells have no size or no place"
        );
        Ok(geo)
    }

    /// For a grid with no place: unit cells, with the top left corner at 0,0 and y upwards. This
    /// is where QGIS shows a picture that has no georeferencing.
    pub(crate) fn of_picture() -> Self {
        Self {
            origin: [0.0; 2],
            across: [1.0, 0.0],
            down: [0.0, -1.0],
            crs: None,
        }
    }

    pub(crate) fn signed_area(&self) -> f64 {
        self.across[0] * self.down[1] - self.across[1] * self.down[0]
    }

    /// A cell's height and width in map units.
    pub fn cell_size(&self) -> (f64, f64) {
        (
            self.down[0].hypot(self.down[1]),
            self.across[0].hypot(self.across[1]),
        )
    }

    /// The EPSG code of the coordinate system, if it has one.
    pub fn epsg(&self) -> Option<u16> {
        self.crs.as_ref()?.epsg()
    }

    /// The coordinate system as well-known text, if it can be restated so.
    pub fn wkt(&self) -> Option<String> {
        self.crs.as_ref()?.wkt().filter(|wkt| wkt.contains('['))
    }

    /// Whether columns run east and rows south.
    pub fn is_north_up(&self) -> bool {
        self.across[0] > 0.0 && self.across[1] == 0.0 && self.down[0] == 0.0 && self.down[1] < 0.0
    }

    /// Whether the cells are parallelograms, not rectangles.
    pub(crate) fn is_sheared(&self) -> bool {
        let dot = self.across[0] * self.down[0] + self.across[1] * self.down[1];
        dot.abs() > 1e-6 * self.signed_area().abs()
    }

    /// The map coordinates of a point that is `row` and `col` cells from the origin.
    pub fn point(&self, row: f64, col: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.origin[axis] + col * self.across[axis] + row * self.down[axis])
    }

    /// The map coordinates of a cell's centre.
    pub fn centre(&self, cell: Cell) -> [f64; 2] {
        self.point(cell.row as f64 + 0.5, cell.col as f64 + 0.5)
    }

    /// How many rows and columns from the origin a point is.
    pub(crate) fn position(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (dx, dy) = (x - self.origin[0], y - self.origin[1]);
        [
            (dy * self.across[0] - dx * self.across[1]) / self.signed_area(),
            (dx * self.down[1] - dy * self.down[0]) / self.signed_area(),
        ]
    }

    /// The span of a grid of `rows` by `cols`, in words.
    pub(crate) fn extent(&self, rows: usize, cols: usize) -> String {
        let (height, width) = (rows as f64, cols as f64);
        let corners = [(0.0, 0.0), (0.0, width), (height, 0.0), (height, width)];
        let [across, up] = [0, 1].map(|axis| {
            let mut values = corners.map(|(row, col)| self.point(row, col)[axis]);
            values.sort_by(f64::total_cmp);
            format!("{} to {}", values[0], values[3])
        });
        format!("x {across} and y {up}")
    }
}

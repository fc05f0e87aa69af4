//! Where a grid lies on the map, as its file says.

use crate::crs::Crs;
use crate::error::Result;
use ignatius::Cell;
use ignatius_geo::{Affine, Frame, System};

/// An affine map from the grid to map coordinates, and the system that those are in.
#[derive(Clone, Debug)]
pub struct Georeference {
    pub(crate) affine: Affine,
    pub(crate) crs: Option<Crs>,
}

impl Georeference {
    /// From GDAL's six numbers.
    pub(crate) fn new(transform: [f64; 6], crs: Option<Crs>) -> Result<Self> {
        let affine = Affine::from_gdal(transform)?;
        Ok(Self { affine, crs })
    }

    /// For a grid with no place.
    pub(crate) fn of_picture() -> Self {
        Self {
            affine: Affine::OF_PICTURE,
            crs: None,
        }
    }

    pub(crate) fn frame(&self, rows: usize, cols: usize) -> Frame {
        Frame {
            rows,
            cols,
            affine: self.affine,
            system: self.crs.as_ref().map_or(System::Unnamed, Crs::system),
        }
    }

    /// A cell's height and width in map units.
    pub fn cell_size(&self) -> (f64, f64) {
        self.affine.cell_size()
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
        self.affine.is_north_up()
    }

    /// The map coordinates of a point that is `row` and `col` cells from the origin.
    pub fn point(&self, row: f64, col: f64) -> [f64; 2] {
        self.affine.point([row, col])
    }

    /// The map coordinates of a cell's centre.
    pub fn centre(&self, cell: Cell) -> [f64; 2] {
        self.affine.centre(cell)
    }
}

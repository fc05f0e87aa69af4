//! Writes a value for each cell, such as a field's costs, in any format of raster.

use crate::write::codes;
use crate::write::rows::{Rows, check_exact, round_costs};
use crate::write::{esri, geotiff, npy, tiff_stack};
use crate::{Map, Observer};
use ignatius::{Cell, Corridor, Cost, Field};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

/// A value for each cell of a map, which can be written in several formats.
///
/// Costs are written as 64-bit floats, and a format that would round an exact one fails. Only CSV
/// keeps every digit. Other values are integers, and -1 where a cell was not reached.
///
/// It is encoded on the threads of rayon's current pool, to the same bytes however many they are.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    map: &'a Map,
    values: Values<'a>,
    /// Whether to round costs to 32-bit floats.
    pub is_float32: bool,
    /// Whether a GeoTIFF is tiled and compressed.
    pub is_compressed: bool,
}

#[derive(Clone, Copy)]
enum Values<'a> {
    Costs(Costs<'a>),
    Nearest(&'a Field, &'a [i64]),
    Directions(&'a Field),
}

#[derive(Clone, Copy)]
enum Costs<'a> {
    Field(&'a Field),
    Corridor(&'a Corridor),
}

/// Evaluates `$write` with the surface's `$rows`, whichever their type.
macro_rules! with_rows {
    ($surface:expr, $observer:expr, $rows:ident => $write:expr) => {{
        let map = $surface.map;
        $surface.derive()?;
        macro_rules! filled {
            ($fill:expr) => {{
                let $rows = Rows {
                    map,
                    fill: &$fill,
                    observer: $observer,
                };
                $write
            }};
        }
        match $surface.values {
            Values::Costs(costs) if $surface.is_float32 => {
                filled!(|row, out: &mut [f32]| costs.copy_rounded(map, row, out))
            }
            Values::Costs(costs) => {
                filled!(|row, out: &mut [f64]| costs.copy_exactly(map, row, out))
            }
            Values::Nearest(field, ids) if ids.iter().all(|&id| i32::try_from(id).is_ok()) => {
                filled!(|row, out: &mut [i32]| {
                    codes::copy_nearest(field, |source| ids[source] as i32, row, out)
                        .map_err(io::Error::other)
                })
            }
            Values::Nearest(field, ids) => filled!(|row, out: &mut [i64]| {
                codes::copy_nearest(field, |source| ids[source], row, out).map_err(io::Error::other)
            }),
            Values::Directions(_) if map.is_volume() => Err(io::Error::other(
                "the steps of a volume have no direction codes",
            )),
            Values::Directions(field) => filled!(|row, out: &mut [i32]| {
                codes::copy_directions(map, field, row, out).map_err(io::Error::other)
            }),
        }
    }};
}

impl<'a> Surface<'a> {
    fn new(map: &'a Map, values: Values<'a>) -> Self {
        Self {
            map,
            values,
            is_float32: false,
            is_compressed: false,
        }
    }

    /// The costs of a field of `map`'s grid.
    pub fn costs(map: &'a Map, field: &'a Field) -> Self {
        Self::new(map, Values::Costs(Costs::Field(field)))
    }

    /// The costs of a corridor on `map`'s grid.
    pub fn corridor(map: &'a Map, corridor: &'a Corridor) -> Self {
        Self::new(map, Values::Costs(Costs::Corridor(corridor)))
    }

    /// The id of each cell's nearest source. `ids` has one for each of the field's sources. They
    /// are written in 32 bits if all of them fit.
    pub fn nearest(map: &'a Map, field: &'a Field, ids: &'a [i64]) -> Self {
        Self::new(map, Values::Nearest(field, ids))
    }

    /// The code of each cell's step towards its nearest source: 0 at a source, 1 to 8 clockwise
    /// from the right, 9 to 16 for knight's moves in the same order, and 17 for a link.
    pub fn directions(map: &'a Map, field: &'a Field) -> Self {
        Self::new(map, Values::Directions(field))
    }

    /// Has the field find its nearest sources and directions, if this holds either and they are not
    /// yet known. Writing begins with this. Call it before two such surfaces are written at once, or
    /// each will do that work.
    pub fn derive(&self) -> io::Result<()> {
        match self.values {
            Values::Costs(_) => Ok(()),
            Values::Nearest(field, _) | Values::Directions(field) => {
                (field.copy_nearest_row(0, &mut vec![0; field.cols()])).map_err(io::Error::other)
            }
        }
    }

    /// Writes a table with commas, in which a cost that was not reached is `inf`.
    pub fn write_csv(&self, mut out: impl Write, observer: &mut dyn Observer) -> io::Result<()> {
        self.map.check_flat("CSV")?;
        let (Values::Costs(costs), false) = (self.values, self.is_float32) else {
            return with_rows!(self, observer, rows => {
                rows.write_lines(&mut out, b',', |line, _, value| write!(line, "{value}"))
            });
        };
        // Costs are taken one by one, as a row of floats would round them.
        let rows = Rows::<f64> {
            map: self.map,
            fill: &|_, _| Ok(()),
            observer,
        };
        rows.write_lines(&mut out, b',', |line, cell, _| {
            write!(
                line,
                "{}",
                costs.at(cell).unwrap_or(Cost::from(f64::INFINITY))
            )
        })
    }

    /// Writes a NumPy array, in which a cost that was not reached is infinite.
    pub fn write_npy(&self, mut out: impl Write, observer: &mut dyn Observer) -> io::Result<()> {
        with_rows!(self, observer, rows => npy::write(&mut out, rows))
    }

    /// Writes a GeoTIFF with the map's placement and coordinate system. A stack is written as ImageJ
    /// does, with the size of its cells, and a cost that was not reached is infinite.
    pub fn write_geotiff(
        &self,
        out: impl Write + Seek,
        observer: &mut dyn Observer,
    ) -> io::Result<()> {
        with_rows!(self, observer, rows => match self.map.planes() {
            Some(_) => tiff_stack::write(out, rows, self.is_compressed),
            None => geotiff::write(out, rows, self.is_compressed),
        })
    }

    /// Writes an ESRI ASCII grid, which must be north up. [`Self::prj`] gives its coordinate system.
    pub fn write_asc(&self, mut out: impl Write, observer: &mut dyn Observer) -> io::Result<()> {
        self.map.check_flat("ESRI ASCII")?;
        with_rows!(self, observer, rows => esri::write(&mut out, rows))
    }

    /// The map that it lies on.
    pub fn map(&self) -> &'a Map {
        self.map
    }

    /// The path and the text of the .prj file to write beside the ESRI ASCII grid at `path`. It is
    /// `None` if there is no system to put in it, or if the file there says the same already.
    pub fn prj(&self, path: &Path, observer: &mut dyn Observer) -> Option<(PathBuf, String)> {
        let change = self.map.prj_change(path, observer)?;
        Some((change.path, change.text?))
    }
}

impl Costs<'_> {
    fn at(self, cell: Cell) -> Option<Cost> {
        match self {
            Self::Field(field) => field.cost(cell),
            Self::Corridor(corridor) => corridor.cost(cell),
        }
    }

    fn copy(self, row: usize, out: &mut [f64]) -> io::Result<()> {
        match self {
            Self::Field(field) => field.copy_row(row, out),
            Self::Corridor(corridor) => corridor.copy_row(row, out),
        }
        .map_err(io::Error::other)
    }

    /// A row as floats, unless that would round an exact cost.
    fn copy_exactly(self, map: &Map, row: usize, out: &mut [f64]) -> io::Result<()> {
        self.copy(row, out)?;
        check_exact(map.grid.stack(), (row, 0), out, |cell| self.at(cell))
    }

    fn copy_rounded(self, map: &Map, row: usize, out: &mut [f32]) -> io::Result<()> {
        let mut costs = vec![0.0; out.len()];
        self.copy(row, &mut costs)?;
        round_costs(map.grid.stack(), row, &costs, out)
    }
}

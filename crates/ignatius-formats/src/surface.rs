//! A value for each cell, written out a row at a time.

use crate::{Map, Observer, esri, geotiff, npy};
use ignatius::{Cell, Cost, Field};
use std::fmt::{Debug, Display};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use tiff_writer::TiffWriteSample;

/// The type of a surface's values.
pub trait Pixel: TiffWriteSample + Debug + Display + PartialEq {
    /// NumPy's name for the type.
    const DESCR: &str;
    /// The value of a cell that was not reached, and what .npy and CSV files hold for it.
    const UNREACHED: Self;
    /// What GIS formats hold for it.
    const NODATA: Self;

    fn push_le(self, bytes: &mut Vec<u8>);

    fn or_nodata(self) -> Self {
        if self == Self::UNREACHED {
            Self::NODATA
        } else {
            self
        }
    }
}

impl Pixel for f64 {
    const DESCR: &str = "<f8";
    const UNREACHED: Self = Self::INFINITY;
    // Not -9999, which a negative start value could make a real cost. GDAL reads an ASCII grid as
    // `f32`, so this fits that too.
    const NODATA: Self = f32::MIN as Self;

    fn push_le(self, bytes: &mut Vec<u8>) {
        bytes.extend(self.to_le_bytes());
    }
}

impl Pixel for i32 {
    const DESCR: &str = "<i4";
    const UNREACHED: Self = -1;
    const NODATA: Self = -1;

    fn push_le(self, bytes: &mut Vec<u8>) {
        bytes.extend(self.to_le_bytes());
    }
}

/// A value for each cell of a map, which can be written in several formats.
///
/// Costs are written as 64-bit floats, and a format that would round an exact one fails. Only CSV
/// keeps every digit.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    map: &'a Map,
    values: Values<'a>,
}

#[derive(Clone, Copy)]
enum Values<'a> {
    Costs(&'a Field),
    Codes(&'a dyn Fn(Cell) -> Result<Option<i32>, ignatius::Error>),
}

/// Evaluates `$write` with the surface's `$rows`, whichever their type.
macro_rules! with_rows {
    ($surface:expr, $observer:expr, $rows:ident => $write:expr) => {{
        let (map, observer) = ($surface.map, $observer);
        match $surface.values {
            Values::Costs(field) => {
                let fill = &|row, costs: &mut [f64]| copy_costs(field, row, costs);
                let $rows = Rows {
                    map,
                    fill,
                    observer,
                };
                $write
            }
            Values::Codes(code) => {
                let fill = &|row, codes: &mut [i32]| {
                    for (col, slot) in codes.iter_mut().enumerate() {
                        let code = code(Cell::new(row, col)).map_err(io::Error::other)?;
                        *slot = code.unwrap_or(i32::UNREACHED);
                    }
                    Ok(())
                };
                let $rows = Rows {
                    map,
                    fill,
                    observer,
                };
                $write
            }
        }
    }};
}

impl<'a> Surface<'a> {
    /// The costs of a field of `map`'s grid.
    pub fn costs(map: &'a Map, field: &'a Field) -> Self {
        Self {
            map,
            values: Values::Costs(field),
        }
    }

    /// A whole number for each cell, or `None` for one that was not reached, which is written as -1.
    pub fn codes(
        map: &'a Map,
        code: &'a dyn Fn(Cell) -> Result<Option<i32>, ignatius::Error>,
    ) -> Self {
        Self {
            map,
            values: Values::Codes(code),
        }
    }

    /// Writes a table with commas, in which a cost that was not reached is `inf`.
    pub fn write_csv(&self, mut out: impl Write, observer: &mut dyn Observer) -> io::Result<()> {
        let Values::Costs(field) = self.values else {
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
                field.cost(cell).unwrap_or(Cost::from(f64::INFINITY))
            )
        })
    }

    /// Writes a NumPy array, in which a cost that was not reached is infinite.
    pub fn write_npy(&self, mut out: impl Write, observer: &mut dyn Observer) -> io::Result<()> {
        with_rows!(self, observer, rows => npy::write(&mut out, rows))
    }

    /// Writes a GeoTIFF with the map's placement and coordinate system.
    pub fn write_geotiff(
        &self,
        out: impl Write + Seek,
        observer: &mut dyn Observer,
    ) -> io::Result<()> {
        with_rows!(self, observer, rows => geotiff::write(out, rows))
    }

    /// Writes an ESRI ASCII grid, which must be north up. [`Self::prj`] gives its coordinate system.
    pub fn write_asc(&self, mut out: impl Write, observer: &mut dyn Observer) -> io::Result<()> {
        with_rows!(self, observer, rows => esri::write(&mut out, rows))
    }

    /// The path and the text of the .prj file to write beside the ESRI ASCII grid at `path`. It is
    /// `None` if there is no system to put in it, or if the file there says the same already.
    pub fn prj(&self, path: &Path, observer: &mut dyn Observer) -> Option<(PathBuf, String)> {
        esri::prj_for(path, self.map.geo.as_ref(), observer)
    }
}

/// A row of costs as floats, unless that would round an exact one.
fn copy_costs(field: &Field, row: usize, costs: &mut [f64]) -> io::Result<()> {
    const EXACT: f64 = (1_u64 << 53) as f64;
    field.copy_row(row, costs).map_err(io::Error::other)?;
    for (col, &rounded) in costs.iter().enumerate() {
        if (EXACT..f64::INFINITY).contains(&rounded.abs())
            && field.cost((row, col)).is_none_or(|cost| cost != rounded)
        {
            return Err(io::Error::other(format!(
                "the cost at {row},{col} has more digits than a 64-bit float; a .csv file keeps them all"
            )));
        }
    }
    Ok(())
}

/// What a writer is given: values of one type, a row at a time.
pub struct Rows<'a, T> {
    pub map: &'a Map,
    fill: &'a dyn Fn(usize, &mut [T]) -> io::Result<()>,
    pub observer: &'a mut dyn Observer,
}

impl<T: Pixel> Rows<'_, T> {
    /// Rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.map.grid.rows(), self.map.grid.cols())
    }

    pub fn each_row(self, mut take: impl FnMut(usize, &[T]) -> io::Result<()>) -> io::Result<()> {
        let (rows, cols) = self.shape();
        let mut values = vec![T::UNREACHED; cols];
        for row in 0..rows {
            (self.fill)(row, &mut values)?;
            take(row, &values)?;
            self.observer.progress(row, Some(rows));
        }
        Ok(())
    }

    /// Writes a line of text for each row.
    pub fn write_lines(
        self,
        out: &mut dyn Write,
        separator: u8,
        write: impl Fn(&mut Vec<u8>, Cell, T) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut line = Vec::new();
        self.each_row(|row, values| {
            line.clear();
            for (col, &value) in values.iter().enumerate() {
                write(&mut line, Cell::new(row, col), value)?;
                line.push(if col + 1 < values.len() {
                    separator
                } else {
                    b'\n'
                });
            }
            out.write_all(&line)
        })
    }
}

//! What the writers of rasters are given: rows of values of one type.

use crate::write::codes;
use crate::{Map, Observer};
use ignatius::{Cell, Cost};
use std::fmt::{Debug, Display};
use std::io::{self, Write};
use tiff_writer::TiffWriteSample;

/// The type of a surface's values.
pub trait Pixel: TiffWriteSample + Debug + Display + PartialEq {
    /// NumPy's name for the type.
    const DESCR: &str;
    /// The value of a cell that was not reached, and what .npy and CSV files hold for it.
    const UNREACHED: Self;
    /// What GIS formats hold for it.
    const NODATA: Self;

    /// Appends the little-endian bytes of some values.
    fn extend_le(values: &[Self], bytes: &mut Vec<u8>);

    /// [`Self::NODATA`] as a header gives it.
    fn nodata_text() -> String {
        format!("{:?}", Self::NODATA)
    }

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

    fn extend_le(values: &[Self], bytes: &mut Vec<u8>) {
        bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }
}

impl Pixel for f32 {
    const DESCR: &str = "<f4";
    const UNREACHED: Self = Self::INFINITY;
    const NODATA: Self = Self::MIN;

    fn extend_le(values: &[Self], bytes: &mut Vec<u8>) {
        bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    // Readers parse it as an `f64`, and its shortest form would then be out of range.
    fn nodata_text() -> String {
        f64::nodata_text()
    }
}

macro_rules! integer_pixel {
    ($int:ty, $descr:literal) => {
        impl Pixel for $int {
            const DESCR: &str = $descr;
            const UNREACHED: Self = codes::UNREACHED as Self;
            const NODATA: Self = Self::UNREACHED;

            fn extend_le(values: &[Self], bytes: &mut Vec<u8>) {
                bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
            }
        }
    };
}
integer_pixel!(i32, "<i4");
integer_pixel!(i64, "<i8");

/// Fails if one of `floats`, the costs of `row` from column `first` on, has rounded an exact cost.
pub fn check_exact(
    (row, first): (usize, usize),
    floats: &[f64],
    cost_at: impl Fn(Cell) -> Option<Cost>,
) -> io::Result<()> {
    const EXACT: f64 = (1_u64 << 53) as f64;
    for (col, &rounded) in (first..).zip(floats) {
        if (EXACT..f64::INFINITY).contains(&rounded.abs())
            && cost_at(Cell::new(row, col)).is_none_or(|cost| cost != rounded)
        {
            return Err(io::Error::other(format!(
                "the cost at {row},{col} has more digits than a 64-bit float; a .csv file keeps them all"
            )));
        }
    }
    Ok(())
}

/// Rounds the costs of a row to 32-bit floats, unless one is beyond their range.
pub fn round_costs(row: usize, costs: &[f64], out: &mut [f32]) -> io::Result<()> {
    let mut is_lost = false;
    for (rounded, &cost) in out.iter_mut().zip(costs) {
        *rounded = cost as f32;
        is_lost |= cost.is_finite() & (rounded.abs() >= f32::MAX);
    }
    match is_lost {
        true => Err(io::Error::other(format!(
            "a cost in row {row} is too large for a 32-bit float"
        ))),
        false => Ok(()),
    }
}

/// What a writer is given: values of one type, a row at a time.
pub struct Rows<'a, T> {
    pub map: &'a Map,
    pub fill: &'a dyn Fn(usize, &mut [T]) -> io::Result<()>,
    pub observer: &'a mut dyn Observer,
}

impl<T: Pixel> Rows<'_, T> {
    /// Rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.map.rows(), self.map.cols())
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

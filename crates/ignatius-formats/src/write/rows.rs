//! What the writers of rasters are given: rows of values of one type.

use crate::in_order::in_order;
use crate::write::codes;
use crate::{Address, Map, Observer};
use bytemuck::Pod;
use ignatius::{Cell, Cost, Stack};
use std::fmt::{Debug, Display};
use std::io::{self, Write};
use tiff_writer::TiffWriteSample;

/// A thread takes whole rows of about so many bytes, which stay in the cache until they are written.
const STRIP_BYTES: usize = 1 << 18;

/// The type of a surface's values.
pub trait Pixel: TiffWriteSample + Pod + Debug + Display + PartialEq {
    /// NumPy's name for the type.
    const DESCR: &str;
    /// The value of a cell that was not reached, and what .npy and CSV files hold for it.
    const UNREACHED: Self;
    /// What GIS formats hold for it.
    const NODATA: Self;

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
}

impl Pixel for f32 {
    const DESCR: &str = "<f4";
    const UNREACHED: Self = Self::INFINITY;
    const NODATA: Self = Self::MIN;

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
        }
    };
}
integer_pixel!(i32, "<i4");
integer_pixel!(i64, "<i8");

/// The little-endian bytes of some values, in their own memory.
pub fn le_bytes<T: Pixel>(values: &mut [T]) -> &[u8] {
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(values);
    if cfg!(target_endian = "big") {
        bytes.chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
    bytes
}

/// Fails if one of `floats`, the costs of `row` from column `first` on, has rounded an exact cost.
pub fn check_exact(
    stack: Option<Stack>,
    (row, first): (usize, usize),
    floats: &[f64],
    cost_at: impl Fn(Cell) -> Option<Cost>,
) -> io::Result<()> {
    const EXACT: f64 = (1_u64 << 53) as f64;
    let is_large = |cost: f64| (cost.abs() >= EXACT) & (cost.abs() < f64::INFINITY);
    // Unlike `any`, a fold has no early end, and so runs in vectors.
    if !floats.iter().fold(false, |any, &cost| any | is_large(cost)) {
        return Ok(());
    }
    for (col, &rounded) in (first..).zip(floats) {
        if is_large(rounded) && cost_at(Cell::new(row, col)).is_none_or(|cost| cost != rounded) {
            return Err(io::Error::other(format!(
                "the cost at {} has more digits than a 64-bit float{}",
                Address {
                    stack,
                    cell: Cell::new(row, col)
                },
                if stack.is_none() {
                    "; a .csv file keeps them all"
                } else {
                    ""
                }
            )));
        }
    }
    Ok(())
}

/// Rounds the costs of a row to 32-bit floats, unless one is beyond their range.
pub fn round_costs(
    stack: Option<Stack>,
    row: usize,
    costs: &[f64],
    out: &mut [f32],
) -> io::Result<()> {
    let mut is_lost = false;
    for (rounded, &cost) in out.iter_mut().zip(costs) {
        *rounded = cost as f32;
        is_lost |= cost.is_finite() & (rounded.abs() >= f32::MAX);
    }
    let place = match stack.map(|stack| stack.place(Cell::new(row, 0))) {
        _ if !is_lost => return Ok(()),
        Some((plane, row, _)) => format!("row {row} of plane {plane}"),
        None => format!("row {row}"),
    };
    Err(io::Error::other(format!(
        "a cost in {place} is too large for a 32-bit float"
    )))
}

/// What a writer is given: values of one type, a row at a time and on any thread.
pub struct Rows<'a, T> {
    pub map: &'a Map,
    /// It is given a row of the map's grid.
    pub fill: &'a (dyn Fn(usize, &mut [T]) -> io::Result<()> + Sync),
    pub observer: &'a mut dyn Observer,
}

impl<T: Pixel> Rows<'_, T> {
    /// The rows of all the planes, and the columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.map.cells() / self.map.cols(), self.map.cols())
    }

    /// The rows in each strip but the last.
    pub fn strip_rows(&self) -> usize {
        let (rows, cols) = self.shape();
        (STRIP_BYTES / (cols * size_of::<T>())).clamp(1, rows)
    }

    /// Gives each strip's first row and values to `encode`, on any thread, and the results to `take`
    /// in order, with the strip's index.
    pub fn each_strip<Encoded: Send>(
        self,
        encode: impl Fn(usize, Vec<T>) -> io::Result<Encoded> + Sync,
        mut take: impl FnMut(usize, Encoded) -> io::Result<()>,
    ) -> io::Result<()> {
        let ((rows, cols), height, fill) = (self.shape(), self.strip_rows(), self.fill);
        let map = self.map;
        in_order(
            (0..rows).step_by(height),
            |top| {
                let mut values = bytemuck::zeroed_vec(height.min(rows - top) * cols);
                for (row, line) in (top..).zip(values.chunks_mut(cols)) {
                    fill(map.grid_row(row), line)?;
                }
                io::Result::Ok((top, encode(top, values)?))
            },
            |strip| {
                let (top, encoded) = strip?;
                self.observer.progress(top, Some(rows));
                take(top / height, encoded)
            },
        )
    }

    /// Writes a line of text for each row.
    pub fn write_lines(
        self,
        out: &mut dyn Write,
        separator: u8,
        write: impl Fn(&mut Vec<u8>, Cell, T) -> io::Result<()> + Sync,
    ) -> io::Result<()> {
        let (_, cols) = self.shape();
        let lines = |top: usize, values: Vec<T>| {
            let mut text = Vec::new();
            for (row, line) in (top..).zip(values.chunks(cols)) {
                for (col, &value) in line.iter().enumerate() {
                    write(&mut text, Cell::new(row, col), value)?;
                    text.push(if col + 1 < cols { separator } else { b'\n' });
                }
            }
            Ok(text)
        };
        self.each_strip(lines, |_, text| out.write_all(&text))
    }
}

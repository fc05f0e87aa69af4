//! Results that can be read a part of a row at a time, wherever they are kept.

use ignatius::{Corridor, Error, Field};
use std::io;

/// The nearest source of a cell that was not reached.
pub const NO_SOURCE: u32 = u32::MAX;
/// Looking up one cell takes about as long as copying so many.
pub const CELLS_A_LOOKUP: usize = 16;

/// A cost for each cell of a map.
pub trait CostRows: Sync {
    /// Writes those of a `row` from column `first` on, with infinity where there is none.
    fn costs(&self, row: usize, first: usize, out: &mut [f64]) -> io::Result<()>;
}

/// The costs of a field, and each cell's nearest source.
pub trait FieldRows: CostRows {
    /// Writes the sources' numbers as the costs are, with `u32::MAX` where there is none.
    fn sources(&self, row: usize, first: usize, out: &mut [u32]) -> io::Result<()>;
}

/// Writes a part of a row of so many `cols`, given ways to `copy` all of it and to `look_up` one column.
fn part_of_row<T: Copy + Default>(
    (cols, first): (usize, usize),
    out: &mut [T],
    copy: impl Fn(&mut [T]) -> Result<(), Error>,
    look_up: impl Fn(usize) -> Result<T, Error>,
) -> io::Result<()> {
    let written = if out.len() == cols {
        copy(out)
    } else if out.len() * CELLS_A_LOOKUP > cols {
        let mut whole = vec![T::default(); cols];
        copy(&mut whole).map(|()| out.copy_from_slice(&whole[first..][..out.len()]))
    } else {
        (first..)
            .zip(out)
            .try_for_each(|(col, out)| look_up(col).map(|value| *out = value))
    };
    written.map_err(io::Error::other)
}

impl CostRows for Field {
    fn costs(&self, row: usize, first: usize, out: &mut [f64]) -> io::Result<()> {
        let look_up = |col| {
            Ok(self
                .cost((row, col))
                .map_or(f64::INFINITY, |cost| cost.to_f64()))
        };
        part_of_row(
            (self.cols(), first),
            out,
            |out| self.copy_row(row, out),
            look_up,
        )
    }
}

impl FieldRows for Field {
    fn sources(&self, row: usize, first: usize, out: &mut [u32]) -> io::Result<()> {
        let look_up = |col| {
            Ok(self
                .nearest_source((row, col))?
                .map_or(NO_SOURCE, |source| source as u32))
        };
        part_of_row(
            (self.cols(), first),
            out,
            |out| self.copy_nearest_row(row, out),
            look_up,
        )
    }
}

impl CostRows for Corridor {
    fn costs(&self, row: usize, first: usize, out: &mut [f64]) -> io::Result<()> {
        let look_up = |col| {
            Ok(self
                .cost((row, col))
                .map_or(f64::INFINITY, |cost| cost.to_f64()))
        };
        part_of_row(
            (self.cols(), first),
            out,
            |out| self.copy_row(row, out),
            look_up,
        )
    }
}

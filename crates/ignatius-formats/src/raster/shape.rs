//! The rows and columns of a raster.

use crate::ErrorKind;
use crate::error::{Result, bail, ensure};

/// Lists row by row what is listed column by column.
pub fn transpose<T: Copy>(by_column: &[T], by_row: &mut [T], rows: usize) {
    const BLOCK: usize = 32;
    let cols = by_column.len() / rows;
    for left in (0..cols).step_by(BLOCK) {
        for row in 0..rows {
            for col in left..cols.min(left + BLOCK) {
                by_row[row * cols + col] = by_column[col * rows + row];
            }
        }
    }
}

/// Refuses a grid that is empty, or past the limit.
pub fn check_shape(rows: usize, cols: usize, max_cells: u64) -> Result<()> {
    ensure!(
        rows > 0 && cols > 0,
        "the grid is empty: {rows} rows by {cols} columns"
    );
    match rows.checked_mul(cols) {
        Some(cells) if cells as u64 <= max_cells => Ok(()),
        _ => bail!(
            ErrorKind::TooManyCells =>
            "{rows} rows by {cols} columns is past the limit of {max_cells} cells"
        ),
    }
}

//! What the readers of stacks of planes share.

use crate::error::{Result, ensure};
use crate::raster::reading::Reading;
use crate::{ErrorKind, NoteKind};
use ignatius::Stack;

/// Refuses a size that a header states, if no grid can have it or it is past the limit of cells.
pub fn check_size([planes, rows, cols]: [usize; 3], reading: &Reading) -> Result<()> {
    Stack::new(planes, rows, cols)?;
    let limit = reading.options.max_cells;
    ensure!(
        (planes * rows * cols) as u64 <= limit,
        ErrorKind::TooManyCells =>
        "{planes} planes of {rows} rows by {cols} columns is past the limit of {limit} cells"
    );
    Ok(())
}

/// Says which axis was taken for the planes.
pub fn note_size([planes, rows, cols]: [usize; 3], reading: &Reading) {
    let message = format_args!("reading {planes} planes of {rows} rows by {cols} columns");
    reading.note(NoteKind::Reading, message);
}

/// Fails for a stack.
pub fn refuse_windows(is_stack: bool) -> Result<()> {
    ensure!(
        !is_stack,
        ErrorKind::StackInWindows => "it is a stack of planes, and volumes and floors cannot be solved in blocks"
    );
    Ok(())
}

//! The cells that a large unit covers.

use super::cell::Shape;
use super::error::Error;
use super::memory;
use super::rules::Wrap;

/// A rectangle of cells that hangs from its top left one, on a grid of some shape.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    pub shape: Shape,
    pub height: usize,
    pub width: usize,
}

impl Footprint {
    /// Replaces each cell's value by that of all the cells that a unit there covers, as if the edges
    /// joined. `combine` must not mind seeing a cell twice, as a maximum does not.
    pub fn gather<T: Copy>(
        self,
        values: &mut [T],
        combine: impl Fn(T, T) -> T,
    ) -> Result<(), Error> {
        let Shape { rows, cols } = self.shape;
        let mut shifted = memory::collect(values.iter().copied())?;
        // Each pass doubles what a value covers, in runs that are first rows and then the whole grid.
        for (size, stride, run) in [
            (self.width.min(cols), 1, cols),
            (self.height.min(rows), cols, values.len()),
        ] {
            let mut covered = 1;
            while covered < size {
                let shift = covered.min(size - covered);
                shifted.copy_from_slice(values);
                for run in shifted.chunks_exact_mut(run) {
                    run.rotate_left(shift * stride);
                }
                for (value, &other) in values.iter_mut().zip(&shifted) {
                    *value = combine(*value, other);
                }
                covered += shift;
            }
        }
        Ok(())
    }

    /// The indices of the cells from which the unit would hang over an edge.
    pub fn overhanging(self, wrap: Wrap) -> impl Iterator<Item = usize> {
        let Shape { rows, cols } = self.shape;
        let fitting = |size: usize, side: usize, joins: bool| match joins {
            true => side,
            false => (side + 1).saturating_sub(size),
        };
        let (fitting_rows, fitting_cols) = (
            fitting(self.height, rows, wrap.joins_rows()),
            fitting(self.width, cols, wrap.joins_cols()),
        );
        let right =
            (0..fitting_rows).flat_map(move |row| row * cols + fitting_cols..(row + 1) * cols);
        right.chain(fitting_rows * cols..rows * cols)
    }
}

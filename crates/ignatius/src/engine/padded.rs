//! A value for every cell of the grid, with a wall around it, so that queues need no edge checks.

use super::level::{Level, on_level};
use crate::weights::{Stored, with_store};
use crate::{Cell, Error, Grid};
use std::hint::select_unpredictable;

/// One column of wall serves as both the left and the right side.
pub(super) struct Padded<T> {
    pub stride: usize,
    pub values: Vec<T>,
}

impl<T> Default for Padded<T> {
    fn default() -> Self {
        Self {
            stride: 0,
            values: Vec::new(),
        }
    }
}

impl<T: Copy> Padded<T> {
    /// Gives each wall `wall`, and each open cell `open` of its weight, if that is small and whole.
    pub fn fill(
        &mut self,
        level: Level,
        grid: &Grid,
        wall: T,
        open: impl Fn(u32) -> T,
    ) -> Result<(), Error> {
        let (cols, stride) = (grid.cols(), grid.cols() + 1);
        let len = (grid.rows() + 2) * stride + 1;
        self.stride = stride;
        self.values.clear();
        self.values.try_reserve_exact(len)?;
        self.values.resize(stride + 1, wall);
        let mut run = [wall; 256];
        for row in 0..grid.rows() {
            for start in (0..cols).step_by(run.len()) {
                let run = &mut run[..(cols - start).min(256)];
                on_level!(level, _simd => with_store!(grid.weights(), store => {
                    let is_wall = store.wall_test();
                    for (value, &weight) in run.iter_mut().zip(&store.values[row * cols + start..]) {
                        *value = select_unpredictable(is_wall(weight), wall, open(weight.to_small()));
                    }
                }));
                self.values.extend_from_slice(run);
            }
            self.values.push(wall);
        }
        self.values.resize(len, wall);
        Ok(())
    }

    #[inline(always)]
    pub fn place(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride + cell.col + 1
    }

    /// The values from the start of a row on.
    pub fn onward_from(&self, row: usize) -> &[T] {
        &self.values[self.place(Cell::new(row, 0))..]
    }
}

/// The places left of, below, right of and above a place.
#[inline(always)]
pub(super) fn neighbours(place: usize, stride: usize) -> [usize; 4] {
    [place - 1, place + stride, place + 1, place - stride]
}

//! The raw distances of a large field in one array, row by row, as its caller wants them.

use crate::model::{Cell, Shape};
use crate::simd::Lane;

#[derive(Clone)]
pub(crate) struct Flat {
    pub shape: Shape,
    pub values: Vec<f64>,
}

impl Flat {
    /// The distance of any cell. Those outside the grid are not reached.
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> f64 {
        match self.shape.contains(cell) {
            true => self.values[self.shape.index(cell)],
            false => f64::UNREACHED,
        }
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.shape.cols..][..self.shape.cols]
    }
}

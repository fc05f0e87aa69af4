//! Grids from `ndarray`'s arrays, and fields as them.

use crate::field::Field;
use crate::grid::Grid;
use crate::model::{Error, memory};
use crate::weights::Weight;
use ndarray::{Array2, ArrayView2};

/// Takes over the memory of an array in standard layout, and copies any other.
impl<W: Weight> TryFrom<Array2<W>> for Grid {
    type Error = Error;

    fn try_from(array: Array2<W>) -> Result<Self, Error> {
        if !array.is_standard_layout() {
            return array.view().try_into();
        }
        // An array that was sliced in place still owns what was cut off.
        let (rows, cols) = array.dim();
        let (mut weights, first) = array.into_raw_vec_and_offset();
        weights.drain(..first.unwrap_or(0));
        weights.truncate(rows * cols);
        Self::new(rows, cols, weights)
    }
}

/// Copies the weights, whatever their layout.
impl<W: Weight> TryFrom<ArrayView2<'_, W>> for Grid {
    type Error = Error;

    fn try_from(view: ArrayView2<'_, W>) -> Result<Self, Error> {
        let (rows, cols) = view.dim();
        if view.len() > Self::MAX_CELLS {
            return Err(Error::Size { rows, cols });
        }
        Self::new(rows, cols, memory::collect(view.iter().copied())?)
    }
}

impl Field {
    /// Every cell's cost, as [`copy_row`](Self::copy_row) gives it. It needs the feature `ndarray`.
    ///
    /// ```
    /// use ignatius::Grid;
    /// use ndarray::array;
    ///
    /// let field = Grid::try_from(array![[1, 2], [-1, 4]])?.field([(0, 0)])?;
    /// assert_eq!(field.to_array()?, array![[0.0, 2.0], [f64::INFINITY, 6.0]]);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn to_array(&self) -> Result<Array2<f64>, Error> {
        let mut costs = memory::filled(self.rows() * self.cols(), 0.0)?;
        for (row, out) in costs.chunks_exact_mut(self.cols()).enumerate() {
            self.copy_row(row, out)?;
        }
        Ok(Array2::from_shape_vec((self.rows(), self.cols()), costs).expect("one cost a cell"))
    }
}

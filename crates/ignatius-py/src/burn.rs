//! Shapes that are laid over a raster's weights.

use crate::advice::{refuse, worded};
use crate::frame::{Frame, GivenParts, parts_of};
use crate::meaning::Timing;
use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray2};
use pyo3::prelude::*;

/// The row, the first column and the end of each run in turn; and their weights.
type Runs<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<f64>>);

#[pyclass(module = "ignatius._native")]
pub struct Burn {
    burn: ignatius_geo::Burn,
    rows: usize,
}

#[pymethods]
impl Burn {
    #[new]
    fn new(frame: &Frame, timing: &Timing) -> Self {
        Self {
            burn: ignatius_geo::Burn::new(frame.0.clone(), timing.0.speed),
            rows: frame.0.rows,
        }
    }

    fn find_column(&self, names: Vec<String>, wanted: &str) -> PyResult<usize> {
        self.burn.find_column(&names, wanted).map_err(refuse)
    }

    /// Adds the shapes of one layer, each with its value, and gives any warning.
    fn add(&mut self, py: Python, shapes: Vec<(GivenParts, f64)>) -> PyResult<Option<String>> {
        for (parts, value) in &shapes {
            self.burn.add(&parts_of(parts)?, *value).map_err(refuse)?;
            py.check_signals()?;
        }
        Ok(self.burn.end_layer().as_ref().map(worded))
    }

    /// As arrays, which can be sent to Dask's workers. They are sorted by row.
    fn runs<'py>(&self, py: Python<'py>) -> Runs<'py> {
        let runs = || (0..self.rows).flat_map(|row| self.burn.runs(row).map(move |run| (row, run)));
        let cells =
            runs().flat_map(|(row, (cols, _))| [row, cols.start, cols.end].map(|line| line as i64));
        (
            PyArray1::from_iter(py, cells),
            PyArray1::from_iter(py, runs().map(|(_, (_, weight))| weight)),
        )
    }
}

/// Writes some [runs](Burn::runs) into the part of a raster that starts at the cell `corner`.
#[pyfunction]
pub fn burn_runs(
    mut weights: PyReadwriteArray2<f64>,
    corner: (usize, usize),
    runs: (PyReadonlyArray1<i64>, PyReadonlyArray1<f64>),
) -> PyResult<()> {
    let ((top, left), (cells, values)) = (corner, runs);
    let (rows, cols) = weights.as_array().dim();
    let (weights, cells) = (
        weights.as_slice_mut()?,
        cells.as_slice()?.as_chunks::<3>().0,
    );
    let first = cells.partition_point(|run| (run[0] as usize) < top);
    for (run, &value) in cells.iter().zip(values.as_slice()?).skip(first) {
        let [row, start, end] = run.map(|line| line as usize);
        if row >= top + rows {
            break;
        }
        let [start, end] = [start, end].map(|col| col.saturating_sub(left).min(cols));
        weights[(row - top) * cols..][start..end].fill(value);
    }
    Ok(())
}

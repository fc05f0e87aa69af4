//! A cost field, held until Python asks for its arrays.

use crate::convert::{Pair, Total, Totals, raise, write_cells};
use crate::grid::Grid;
use crate::history::Version;
use crate::route::Route;
use numpy::PyReadwriteArray2;
use pyo3::prelude::*;

#[pyclass(frozen, module = "ignatius._native")]
pub struct Field {
    pub field: ignatius::Field,
    pub found_on: Version,
    pub totals: Totals,
}

#[pymethods]
impl Field {
    /// The grid as it was when the field was found.
    fn grid(&self, py: Python) -> PyResult<Grid> {
        let grid = self.found_on.grid(py).map_err(raise)?;
        Ok(Grid::wrap(grid, self.totals, None))
    }

    fn cost(&self, cell: Pair) -> Option<Total> {
        self.field.cost(cell).map(|cost| self.totals.of(cost))
    }

    fn route(&self, py: Python, cell: Pair) -> PyResult<Option<Route>> {
        let route = py.detach(|| self.field.route(cell)).map_err(raise)?;
        Ok(Route::wrap(route, self.totals))
    }

    fn next_step(&self, cell: Pair) -> PyResult<Option<Pair>> {
        let next = self.field.next_step(cell).map_err(raise)?;
        Ok(next.map(|cell| (cell.row, cell.col)))
    }

    fn nearest_source(&self, cell: Pair) -> PyResult<Option<usize>> {
        self.field.nearest_source(cell).map_err(raise)
    }

    fn count_reached(&self, py: Python) -> usize {
        py.detach(|| self.field.reached().count())
    }

    fn write_reached(&self, py: Python, mut out: PyReadwriteArray2<i64>) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        py.detach(|| write_cells(self.field.reached().map(|(cell, _)| cell), out));
        Ok(())
    }

    /// Writes the rows from `top` on, as many as `out` has.
    fn write_costs(&self, py: Python, top: usize, mut out: PyReadwriteArray2<f64>) -> PyResult<()> {
        let mut rows = (top..).zip(out.as_slice_mut()?.chunks_mut(self.field.cols()));
        py.detach(|| rows.try_for_each(|(row, out)| self.field.copy_row(row, out)))
            .map_err(raise)
    }

    /// Writes the rows from `top` on, as many as `out` has, with -1 for no source.
    fn write_nearest_sources(
        &self,
        py: Python,
        top: usize,
        mut out: PyReadwriteArray2<i64>,
    ) -> PyResult<()> {
        let rows = (top..).zip(out.as_slice_mut()?.chunks_mut(self.field.cols()));
        py.detach(|| {
            for (row, out) in rows {
                for (col, out) in out.iter_mut().enumerate() {
                    let source = self.field.nearest_source((row, col))?;
                    *out = source.map_or(-1, |source| source as i64);
                }
            }
            Ok(())
        })
        .map_err(raise)
    }
}

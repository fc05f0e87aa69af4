//! A route's search in slices, which takes its grid as it is at each one.

use crate::convert::raise;
use crate::grid::Grid;
use crate::route::Route;
use crate::search::signal_monitor;
use crate::settings::Keywords;
use ignatius::RouteOptions;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

/// A second thread that uses it during a slice gets PyO3's error for a borrowed object.
#[pyclass(module = "ignatius._native")]
pub struct RouteSearch {
    grid: Py<Grid>,
    search: ignatius::RouteSearch,
}

#[pymethods]
impl RouteSearch {
    #[new]
    fn new(
        grid: Py<Grid>,
        starts: PyReadonlyArray2<i64>,
        goals: PyReadonlyArray2<i64>,
        options: Keywords<RouteOptions>,
    ) -> PyResult<Self> {
        let (py, layout) = (starts.py(), grid.get().layout);
        let (starts, goals) = (layout.cells(&starts)?, layout.cells(&goals)?);
        let (mut search, priced) = (ignatius::RouteSearch::new(), grid.get().priced(py)?);
        search.set_monitor(signal_monitor());
        py.detach(|| search.begin(&priced, starts, goals, options.0))
            .map_err(raise)?;
        Ok(Self { grid, search })
    }

    fn advance(&mut self, py: Python, work: u64) -> PyResult<bool> {
        let grid = self.grid.get().priced(py)?;
        py.detach(|| self.search.advance(&grid, work))
            .map_err(raise)
    }

    fn is_finished(&self) -> bool {
        self.search.is_finished()
    }

    fn route(&self) -> Option<Route> {
        let grid = self.grid.get();
        Route::wrap(self.search.route().cloned(), grid.totals, grid.layout)
    }

    fn work(&self) -> u64 {
        self.search.work()
    }

    fn restarts(&self) -> u64 {
        self.search.restarts()
    }
}

//! A prepared map that many Python threads may query at once. An edit waits for their queries.

use crate::convert::{self, Number, Total, Totals, raise};
use crate::grid::Grid;
use crate::layout::{Layout, Place};
use crate::links;
use crate::paired;
use crate::route::Route;
use crate::search::{Pool, lock, threads_up_to};
use crate::settings::Keywords;
use ignatius::{Cell, Error, RouteOptions, Solver};
use numpy::{PyReadonlyArray2, PyReadwriteArray1};
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

#[pyclass(frozen, module = "ignatius._native")]
pub struct PreparedMap {
    /// Locked only without the GIL, which a search that holds the lock may ask for.
    map: RwLock<ignatius::PreparedMap>,
    solvers: Pool,
    totals: Totals,
    layout: Layout,
    #[pyo3(get)]
    ceiling: Option<u64>,
}

impl PreparedMap {
    fn read(&self) -> RwLockReadGuard<'_, ignatius::PreparedMap> {
        self.map.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, ignatius::PreparedMap> {
        self.map.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Answers each start and goal in `ends`, on the map as it is when each is asked.
    fn each<T: Send + Sync>(
        &self,
        ends: &PyReadonlyArray2<i64>,
        threads: Option<usize>,
        answer: impl Fn(&ignatius::PreparedMap, &mut Solver, Cell, Cell) -> Result<T, Error> + Sync,
    ) -> PyResult<Vec<T>> {
        let (py, ends) = (ends.py(), self.layout.cells(ends)?);
        let threads = threads_up_to(threads);
        let answers = self
            .solvers
            .run_all(py, ends.len() / 2, threads, |solver, index| {
                answer(&self.read(), solver, ends[2 * index], ends[2 * index + 1])
            })?;
        convert::collect(answers).map_err(raise)
    }
}

/// Runs a job whose shares go to `progress`, if there is one. An exception from that cancels it.
fn with_progress<T: Send>(
    py: Python,
    solvers: &Pool,
    progress: Option<Py<PyAny>>,
    job: impl FnOnce(&mut Solver) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let Some(progress) = progress else {
        return solvers.run(py, job);
    };
    let (mut solver, raised) = (Solver::new(), Arc::new(Mutex::new(None)));
    let slot = Arc::clone(&raised);
    solver.set_monitor(move |share| {
        let report = |py: Python| {
            let outcome = py
                .check_signals()
                .and_then(|()| progress.call1(py, (share,)));
            outcome
                .map(drop)
                .map_err(|error| *lock(py, &slot) = Some(error))
        };
        match Python::try_attach(report) {
            Some(Ok(())) => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    });
    let outcome = py.detach(|| job(&mut solver));
    outcome.map_err(|error| lock(py, &raised).take().unwrap_or_else(|| raise(error)))
}

#[pymethods]
impl PreparedMap {
    #[new]
    fn new(py: Python, grid: &Grid, progress: Option<Py<PyAny>>) -> PyResult<Self> {
        let (weights, solvers) = (grid.priced(py)?, Pool::new());
        let map = with_progress(py, &solvers, progress, |solver| solver.prepare(&weights))?;
        Ok(Self {
            map: RwLock::new(map),
            solvers,
            totals: grid.totals,
            layout: grid.layout,
            ceiling: grid.ceiling(py),
        })
    }

    fn grid(&self, py: Python) -> Grid {
        Grid::wrap(
            py.detach(|| self.read().grid().clone()),
            self.totals,
            self.ceiling,
        )
    }

    fn get(&self, py: Python, cell: Place) -> PyResult<Option<Total>> {
        let cell = self.layout.cell(cell)?;
        let weight = py.detach(|| self.read().grid().class(cell));
        Ok(weight.map(|weight| self.totals.of(weight)))
    }

    fn set(&self, py: Python, cell: Place, weight: Number) -> PyResult<()> {
        let cell = self.layout.cell(cell)?;
        py.detach(|| self.write().set(cell, weight.0))
            .map_err(raise)
    }

    fn set_many(&self, cells: PyReadonlyArray2<i64>, weights: &Bound<PyAny>) -> PyResult<()> {
        let edits = paired::edits(self.layout, &cells, weights)?;
        cells
            .py()
            .detach(|| self.write().set_many(edits))
            .map_err(raise)
    }

    fn add_links(&self, py: Python, given: links::Given) -> PyResult<()> {
        let links = links::links(self.layout, given)?;
        py.detach(|| self.write().add_links(links)).map_err(raise)
    }

    fn remove_links(&self, py: Python, ends: PyReadonlyArray2<i64>) -> PyResult<usize> {
        let pairs = links::pairs(self.layout, &ends)?;
        py.detach(|| self.write().remove_links(pairs))
            .map_err(raise)
    }

    fn refresh(&self, py: Python) -> PyResult<()> {
        self.solvers.run(py, |solver| self.write().refresh(solver))
    }

    fn route(
        &self,
        py: Python,
        start: Place,
        goal: Place,
        options: Keywords<RouteOptions>,
    ) -> PyResult<Option<Route>> {
        let options = options.0;
        let (start, goal) = (self.layout.cell(start)?, self.layout.cell(goal)?);
        let route = self.solvers.run(py, |solver| {
            self.read().route_with(solver, start, goal, options)
        })?;
        Ok(Route::wrap(route, self.totals, self.layout))
    }

    fn cost(&self, py: Python, start: Place, goal: Place) -> PyResult<Option<Total>> {
        let (start, goal) = (self.layout.cell(start)?, self.layout.cell(goal)?);
        let cost = self
            .solvers
            .run(py, |solver| self.read().cost(solver, start, goal))?;
        Ok(cost.map(|cost| self.totals.of(cost)))
    }

    fn connected(&self, py: Python, start: Place, goal: Place) -> PyResult<bool> {
        let (start, goal) = (self.layout.cell(start)?, self.layout.cell(goal)?);
        self.solvers
            .run(py, |solver| self.read().connected(solver, start, goal))
    }

    fn routes(
        &self,
        ends: PyReadonlyArray2<i64>,
        threads: Option<usize>,
        options: Keywords<RouteOptions>,
    ) -> PyResult<Vec<Option<Route>>> {
        let options = options.0;
        self.each(&ends, threads, |map, solver, start, goal| {
            Ok(Route::wrap(
                map.route_with(solver, start, goal, options)?,
                self.totals,
                self.layout,
            ))
        })
    }

    fn write_costs(
        &self,
        ends: PyReadonlyArray2<i64>,
        threads: Option<usize>,
        mut out: PyReadwriteArray1<f64>,
    ) -> PyResult<()> {
        let costs = self.each(&ends, threads, |map, solver, start, goal| {
            Ok(map
                .cost(solver, start, goal)?
                .map_or(f64::INFINITY, |cost| cost.to_f64()))
        })?;
        out.as_slice_mut()?.copy_from_slice(&costs);
        Ok(())
    }
}

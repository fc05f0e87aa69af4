//! A grid that many Python threads may query and edit at once.

use crate::convert::{self, Number, Pair, Total, Totals, raise};
use crate::history::{History, Version};
use crate::meaning::MaskCensus;
use crate::route::Route;
use crate::rules::Rules;
use crate::search::{Pool, lock, threads_up_to};
use crate::settings::Keywords;
use crate::weights::{self, Copied};
use ignatius::{Census, Cost, RouteOptions};
use numpy::prelude::*;
use numpy::{Element, PyArray2, PyReadonlyArray2, PyReadwriteArray2, PyUntypedArray};
use pyo3::prelude::*;
use std::sync::{Arc, Mutex};

/// Grids up to this size share solvers that last as long as the process. A larger grid keeps its
/// own, so that their memory is freed with it.
const SHARES_SOLVERS: usize = 1 << 22;
static SHARED_SOLVERS: Pool = Pool::new();

#[pyclass(frozen, module = "ignatius._native")]
pub struct Grid {
    history: Mutex<History>,
    #[pyo3(get)]
    shape: Pair,
    own_solvers: Option<Pool>,
    pub totals: Totals,
    /// If the weights were narrowed, the least weight that no longer fits.
    #[pyo3(get)]
    pub ceiling: Option<u64>,
}

impl Grid {
    pub fn wrap(grid: ignatius::Grid, totals: Totals, ceiling: Option<u64>) -> Self {
        Self {
            shape: (grid.rows(), grid.cols()),
            own_solvers: (grid.rows() * grid.cols() > SHARES_SOLVERS).then(Pool::new),
            history: Mutex::new(History::new(Arc::new(grid))),
            totals,
            ceiling,
        }
    }

    /// A query works on the grid as it was when it began.
    pub fn snapshot(&self, py: Python) -> Arc<ignatius::Grid> {
        lock(py, &self.history).grid(py)
    }

    pub fn solvers(&self) -> &Pool {
        self.own_solvers.as_ref().unwrap_or(&SHARED_SOLVERS)
    }

    /// The [`Self::snapshot`], and a way back to it that holds no copy of the cells.
    pub fn snapshot_and_version(&self, py: Python) -> (Arc<ignatius::Grid>, Version) {
        let history = lock(py, &self.history);
        (history.grid(py), history.version(py))
    }

    /// Writes each open cell's weight to `out`, and whether each cell is a wall to `walls`.
    fn write<T: Element + Default>(
        &self,
        mut out: PyReadwriteArray2<T>,
        mut walls: PyReadwriteArray2<u8>,
        convert: impl Fn(Cost) -> T + Send,
    ) -> PyResult<()> {
        let py = out.py();
        let (grid, out, walls) = (
            self.snapshot(py),
            out.as_slice_mut()?,
            walls.as_slice_mut()?,
        );
        py.detach(move || {
            let cells =
                (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| (row, col)));
            for (cell, (out, wall)) in cells.zip(out.iter_mut().zip(walls)) {
                let weight = grid.get(cell);
                (*out, *wall) = (
                    weight.map_or_else(T::default, &convert),
                    weight.is_none().into(),
                );
            }
        });
        Ok(())
    }
}

#[pymethods]
impl Grid {
    /// With `narrow`, the weights are kept in the smallest type that holds them now.
    #[new]
    fn new<'py>(
        weights: &Bound<'py, PyUntypedArray>,
        mask: Option<PyReadonlyArray2<bool>>,
        walls: Vec<Bound<'py, PyAny>>,
        rules: Rules,
        narrow: bool,
    ) -> PyResult<Self> {
        let Copied { mut grid, ceiling } = weights::copy(weights, &walls, narrow)?;
        if let Some(mask) = mask {
            grid = grid.with_wall_mask(mask.as_slice()?).map_err(raise)?;
        }
        let totals = match weights.dtype().kind() {
            b'f' => Totals::Floats,
            _ => Totals::AsComputed,
        };
        Ok(Self::wrap(rules.apply(grid)?, totals, ceiling))
    }

    /// None if some weight is neither 0 nor 1. So many of the walls are cells that are `missing`.
    fn census(&self, py: Python, missing: usize) -> Option<MaskCensus> {
        let census = Census::of(&self.snapshot(py), missing);
        (!census.has_other).then_some((census.has_zero, census.has_one, census.has_given_wall))
    }

    fn with_open_cells_at_one(&self, py: Python) -> PyResult<Self> {
        let grid = ignatius::Grid::clone(&self.snapshot(py));
        let level = grid.with_open_cells_at_one().map_err(raise)?;
        Ok(Self::wrap(level, self.totals, self.ceiling))
    }

    fn has_corner_gaps(&self, py: Python) -> bool {
        self.snapshot(py).has_corner_gaps()
    }

    fn get(&self, py: Python, cell: Pair) -> Option<Total> {
        let weight = self.snapshot(py).get(cell)?;
        Some(self.totals.of(weight))
    }

    fn set(&self, py: Python, cell: Pair, weight: Number) -> PyResult<()> {
        let outcome = lock(py, &self.history).set(py, cell.into(), weight.0);
        outcome.map_err(raise)
    }

    fn set_many(&self, cells: PyReadonlyArray2<i64>, weights: &Bound<PyAny>) -> PyResult<()> {
        let (py, mut edits) = (cells.py(), convert::edits(&cells, weights)?);
        let mut history = lock(py, &self.history);
        edits
            .try_for_each(|(cell, weight)| history.set(py, cell, weight))
            .map_err(raise)
    }

    fn for_size(&self, py: Python, height: usize, width: usize) -> PyResult<Self> {
        let grid = self.snapshot(py);
        let large = py.detach(|| grid.for_size(height, width)).map_err(raise)?;
        Ok(Self::wrap(large, self.totals, self.ceiling))
    }

    fn line_of_sight(&self, py: Python, a: Pair, b: Pair) -> PyResult<bool> {
        self.snapshot(py).line_of_sight(a, b).map_err(raise)
    }

    fn smooth<'py>(
        &self,
        cells: PyReadonlyArray2<'py, i64>,
    ) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let py = cells.py();
        let (grid, cells) = (self.snapshot(py), convert::cells(&cells)?);
        let waypoints = py.detach(|| grid.smooth(&cells)).map_err(raise)?;
        convert::cell_array(py, waypoints.into_iter())
    }

    fn write_integers(
        &self,
        out: PyReadwriteArray2<u64>,
        walls: PyReadwriteArray2<u8>,
    ) -> PyResult<()> {
        self.write(out, walls, |weight| {
            weight.exact().expect("the weights are integers") as u64
        })
    }

    fn write_floats(
        &self,
        out: PyReadwriteArray2<f64>,
        walls: PyReadwriteArray2<u8>,
    ) -> PyResult<()> {
        self.write(out, walls, Cost::to_f64)
    }

    fn route(&self, py: Python, start: Pair, goal: Pair) -> PyResult<Option<Route>> {
        let grid = self.snapshot(py);
        let route = self
            .solvers()
            .run(py, |solver| solver.route(&grid, start, goal))?;
        Ok(Route::wrap(route, self.totals))
    }

    fn route_any(
        &self,
        py: Python,
        starts: PyReadonlyArray2<i64>,
        goals: PyReadonlyArray2<i64>,
        options: Keywords<RouteOptions>,
    ) -> PyResult<Option<Route>> {
        let (starts, goals) = (convert::cells(&starts)?, convert::cells(&goals)?);
        let grid = self.snapshot(py);
        let route = self.solvers().run(py, |solver| {
            solver.route_any_with(&grid, starts, goals, options.0)
        })?;
        Ok(Route::wrap(route, self.totals))
    }

    /// `ends` lists each start and then its goal.
    fn routes(
        &self,
        py: Python,
        ends: PyReadonlyArray2<i64>,
        threads: Option<usize>,
        options: Keywords<RouteOptions>,
    ) -> PyResult<Vec<Option<Route>>> {
        let options = options.0;
        let (grid, ends) = (self.snapshot(py), convert::cells(&ends)?);
        let threads = threads_up_to(threads);
        let routes = self
            .solvers()
            .run_all(py, ends.len() / 2, threads, |solver, index| {
                let (start, goal) = (ends[2 * index], ends[2 * index + 1]);
                solver.route_with(&grid, start, goal, options)
            })?;
        convert::collect(routes.map(|route| Route::wrap(route, self.totals))).map_err(raise)
    }

    fn cost_of(&self, py: Python, cells: PyReadonlyArray2<i64>) -> PyResult<Total> {
        let cost = self.snapshot(py).cost_of(&convert::cells(&cells)?);
        Ok(self.totals.of(cost.map_err(raise)?))
    }
}

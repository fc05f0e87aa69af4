//! A grid that many Python threads may query and edit at once.

use crate::convert::{self, Number, Total, Totals, raise};
use crate::history::{History, Version};
use crate::layout::{Layout, Place};
use crate::links;
use crate::meaning::MaskCensus;
use crate::paired;
use crate::route::Route;
use crate::rules::Rules;
use crate::search::{Pool, lock, threads_up_to};
use crate::settings::Keywords;
use crate::shared::between_forks;
use crate::signals::{CELL_UNITS, detach};
use crate::weights::{self, Copied};
use ignatius::{Census, Cost, CostTable, Error, RouteOptions, count_work};
use numpy::prelude::*;
use numpy::{
    Element, PyArray1, PyArray2, PyReadonlyArray2, PyReadonlyArrayDyn, PyReadwriteArrayDyn,
    PyUntypedArray,
};
use pyo3::prelude::*;
use std::sync::{Arc, Mutex};

/// Larger edits would keep Ctrl-C waiting, so they are made in parts of `PART`, each of about `PART_UNITS` of work.
const MOST_CELLS_AT_ONCE: usize = 1 << 19;
const MOST_LINKS_AT_ONCE: usize = 1 << 15;
const PART: usize = 1 << 12;
const PART_UNITS: u64 = 1_000_000;

/// Grids up to this size share solvers that last as long as the process. A larger grid keeps its
/// own, so that their memory is freed with it.
const SHARES_SOLVERS: usize = 1 << 22;
static SHARED_SOLVERS: Pool = Pool::new();

#[pyclass(frozen, module = "ignatius._native")]
pub struct Grid {
    /// Its views share it.
    history: Arc<Mutex<History>>,
    /// The table of a view. The history has only the classes.
    pub costs: Option<CostTable>,
    #[pyo3(get)]
    shape: Place,
    pub layout: Layout,
    own_solvers: Option<Arc<Pool>>,
    pub totals: Totals,
}

/// A grid of classes under a table, if there is one.
pub fn under(
    grid: Arc<ignatius::Grid>,
    costs: Option<&CostTable>,
) -> PyResult<Arc<ignatius::Grid>> {
    match costs {
        Some(costs) => Ok(Arc::new(grid.with_costs(costs).map_err(raise)?.to_grid())),
        None => Ok(grid),
    }
}

impl Grid {
    /// Makes a long edit on a copy, so that Ctrl-C can stop it and leave the grid as it was.
    fn edit_in_parts<T: Sync>(
        &self,
        py: Python,
        edits: &[T],
        edit: impl Fn(&mut ignatius::Grid, &[T]) -> Result<(), Error> + Sync,
    ) -> PyResult<()> {
        let before = self.snapshot(py);
        let mut copy = ignatius::Grid::clone(&before);
        detach(py, || {
            edits.chunks(PART).try_for_each(|part| {
                count_work(PART_UNITS)?;
                edit(&mut copy, part)
            })
        })?
        .map_err(raise)?;
        let mut history = lock(py, &self.history);
        if !Arc::ptr_eq(&before, &history.grid(py)) {
            // The copy lacks what a signal handler has edited meanwhile. Other threads wait for Python's lock.
            return history.change(py, |grid| edit(grid, edits)).map_err(raise);
        }
        history.change(py, |grid| *grid = copy);
        Ok(())
    }

    pub fn wrap(grid: ignatius::Grid, totals: Totals, ceiling: Option<u64>) -> Self {
        let layout = Layout(grid.stack());
        Self {
            shape: layout.shape(&grid),
            layout,
            own_solvers: (grid.rows() * grid.cols() > SHARES_SOLVERS)
                .then(|| Arc::new(Pool::new())),
            costs: grid.cost_table().cloned(),
            history: Arc::new(Mutex::new(History::new(
                Arc::new(grid.without_costs()),
                ceiling,
            ))),
            totals,
        }
    }

    /// The cells as they are now. Those of a view hold classes.
    pub fn snapshot(&self, py: Python) -> Arc<ignatius::Grid> {
        lock(py, &self.history).grid(py)
    }

    /// What a query works on: the grid as it was when it began, under a view's table.
    pub fn priced(&self, py: Python) -> PyResult<Arc<ignatius::Grid>> {
        under(self.snapshot(py), self.costs.as_ref())
    }

    pub fn solvers(&self) -> &Pool {
        self.own_solvers.as_deref().unwrap_or(&SHARED_SOLVERS)
    }

    /// The [priced](Self::priced) grid, and a way back to its cells that holds no copy of them.
    pub fn priced_and_version(&self, py: Python) -> PyResult<(Arc<ignatius::Grid>, Version)> {
        let history = lock(py, &self.history);
        Ok((
            under(history.grid(py), self.costs.as_ref())?,
            history.version(py),
        ))
    }

    /// Writes each open cell's weight to `out`, and whether each cell is a wall to `walls`.
    fn write<T: Element + Default>(
        &self,
        mut out: PyReadwriteArrayDyn<T>,
        mut walls: PyReadwriteArrayDyn<u8>,
        convert: impl Fn(Cost) -> T + Send,
    ) -> PyResult<()> {
        let py = out.py();
        let (grid, out, walls) = (
            self.snapshot(py),
            out.as_slice_mut()?,
            walls.as_slice_mut()?,
        );
        let rows = self.layout.rows(&grid);
        detach(py, move || {
            let cells = rows.flat_map(|row| (0..grid.cols()).map(move |col| (row, col)));
            for (cell, (out, wall)) in cells.zip(out.iter_mut().zip(walls)) {
                if cell.1 == 0 {
                    count_work(CELL_UNITS * grid.cols() as u64)?;
                }
                let weight = grid.get(cell);
                (*out, *wall) = (
                    weight.map_or_else(T::default, &convert),
                    weight.is_none().into(),
                );
            }
            Ok(())
        })?
        .map_err(raise)
    }
}

#[pymethods]
impl Grid {
    /// With `narrow`, the weights are kept in the smallest type that holds them now.
    #[new]
    fn new<'py>(
        weights: &Bound<'py, PyUntypedArray>,
        mask: Option<PyReadonlyArrayDyn<bool>>,
        walls: Vec<Bound<'py, PyAny>>,
        rules: Rules,
        narrow: bool,
    ) -> PyResult<Self> {
        let layout = Layout::of_shape(weights.shape())?;
        let Copied { mut grid, ceiling } = weights::copy(weights, &walls, narrow)?;
        if let Some(mask) = mask {
            grid = grid.with_wall_mask(mask.as_slice()?).map_err(raise)?;
        }
        if let Some(stack) = layout.0 {
            grid = grid.with_planes(stack.shape().0).map_err(raise)?;
        }
        let totals = match weights.dtype().kind() {
            b'f' => Totals::Floats,
            _ => Totals::AsComputed,
        };
        Ok(Self::wrap(rules.apply(grid)?, totals, ceiling))
    }

    /// If the weights were narrowed, the least weight that no longer fits.
    #[getter]
    pub fn ceiling(&self, py: Python) -> Option<u64> {
        lock(py, &self.history).ceiling
    }

    /// Takes another grid's cells in place of its own, for all its views too.
    fn take_cells(&self, py: Python, other: &Self) {
        let history = History::new(other.snapshot(py), other.ceiling(py));
        *lock(py, &self.history) = history;
    }

    /// A view. Its classes are checked by each query, and by `check_classes`.
    fn with_costs(&self, costs: Vec<(Number, Option<Number>)>) -> PyResult<Self> {
        let costs = costs
            .into_iter()
            .map(|(class, cost)| (class.0, cost.map(|cost| cost.0)));
        Ok(Self {
            history: Arc::clone(&self.history),
            costs: Some(CostTable::new(costs).map_err(raise)?),
            own_solvers: self.own_solvers.clone(),
            totals: Totals::AsComputed,
            ..*self
        })
    }

    fn check_classes(&self, py: Python) -> PyResult<()> {
        self.priced(py).map(drop)
    }

    fn costs(&self) -> Option<Vec<(usize, Option<Total>)>> {
        let entries = self.costs.as_ref()?.entries();
        Some(
            entries
                .map(|(class, cost)| (class, cost.map(|cost| Totals::AsComputed.of(cost))))
                .collect(),
        )
    }

    fn links(&self, py: Python) -> Vec<(Place, Place, Total)> {
        let place = |cell| self.layout.place(cell);
        let grid = self.snapshot(py);
        grid.links()
            .map(|(from, to, cost)| (place(from), place(to), Totals::AsComputed.of(cost)))
            .collect()
    }

    fn add_links(&self, py: Python, given: links::Given) -> PyResult<()> {
        let links = links::links(self.layout, given)?;
        if links.len() > MOST_LINKS_AT_ONCE {
            return self.edit_in_parts(py, &links, |grid, part| {
                grid.add_links(part.iter().copied())
            });
        }
        lock(py, &self.history)
            .change(py, |grid| grid.add_links(links))
            .map_err(raise)
    }

    fn remove_links(&self, py: Python, ends: PyReadonlyArray2<i64>) -> PyResult<usize> {
        let pairs = links::pairs(self.layout, &ends)?;
        lock(py, &self.history)
            .change(py, |grid| grid.remove_links(pairs))
            .map_err(raise)
    }

    fn paste(&self, py: Python, corner: Place, patch: &Self) -> PyResult<()> {
        let (corner, patch) = (self.layout.cell(corner)?, patch.snapshot(py));
        lock(py, &self.history)
            .change(py, |grid| grid.paste(corner, &patch))
            .map_err(raise)
    }

    fn connected(&self, py: Python, start: Place, goal: Place) -> PyResult<bool> {
        let (start, goal) = (self.layout.cell(start)?, self.layout.cell(goal)?);
        let grid = self.priced(py)?;
        self.solvers().run(py, |solver| {
            between_forks(|| solver.connected(&grid, start, goal))
        })
    }

    fn clearance<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let grid = self.priced(py)?;
        let distances = detach(py, || grid.clearance())?.map_err(raise)?;
        Ok(PyArray1::from_vec(py, distances))
    }

    fn for_radius(&self, py: Python, radius: f64) -> PyResult<Self> {
        let grid = self.priced(py)?;
        let round = detach(py, || grid.for_radius(radius))?.map_err(raise)?;
        Ok(Self::wrap(round, self.totals, self.ceiling(py)))
    }

    /// None if some weight is neither 0 nor 1. So many of the walls are cells that are `missing`.
    fn census(&self, py: Python, missing: usize) -> Option<MaskCensus> {
        let grid = self.snapshot(py);
        // Nor did the user give the walls between planes.
        let between = match self.shape {
            Place::InPlane(planes, rows, cols) => (grid.rows() - planes * rows) * cols,
            Place::Flat(..) => 0,
        };
        let census = Census::of(&grid, missing.saturating_add(between));
        (!census.has_other).then_some((census.has_zero, census.has_one, census.has_given_wall))
    }

    fn with_open_cells_at_one(&self, py: Python) -> PyResult<Self> {
        let grid = ignatius::Grid::clone(&self.snapshot(py));
        let level = grid.with_open_cells_at_one().map_err(raise)?;
        Ok(Self::wrap(level, self.totals, self.ceiling(py)))
    }

    fn has_corner_gaps(&self, py: Python) -> bool {
        self.snapshot(py).has_corner_gaps()
    }

    fn get(&self, py: Python, cell: Place) -> PyResult<Option<Total>> {
        let weight = self.snapshot(py).get(self.layout.cell(cell)?);
        Ok(weight.map(|weight| self.totals.of(weight)))
    }

    fn set(&self, py: Python, cell: Place, weight: Number) -> PyResult<()> {
        let outcome = lock(py, &self.history).set(py, self.layout.cell(cell)?, weight.0);
        outcome.map_err(raise)
    }

    fn set_many(&self, cells: PyReadonlyArray2<i64>, weights: &Bound<PyAny>) -> PyResult<()> {
        let (py, edits) = (cells.py(), paired::edits(self.layout, &cells, weights)?);
        if edits.len() > MOST_CELLS_AT_ONCE {
            return self
                .edit_in_parts(py, &edits, |grid, part| grid.set_many(part.iter().copied()));
        }
        let mut history = lock(py, &self.history);
        edits
            .into_iter()
            .try_for_each(|(cell, weight)| history.set(py, cell, weight))
            .map_err(raise)
    }

    fn for_size(&self, py: Python, height: usize, width: usize) -> PyResult<Self> {
        let grid = self.priced(py)?;
        let large = detach(py, || grid.for_size(height, width))?.map_err(raise)?;
        Ok(Self::wrap(large, self.totals, self.ceiling(py)))
    }

    fn line_of_sight(&self, py: Python, a: Place, b: Place) -> PyResult<bool> {
        let (a, b) = (self.layout.cell(a)?, self.layout.cell(b)?);
        self.priced(py)?.line_of_sight(a, b).map_err(raise)
    }

    fn smooth<'py>(
        &self,
        cells: PyReadonlyArray2<'py, i64>,
    ) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let py = cells.py();
        let (grid, cells) = (self.priced(py)?, self.layout.cells(&cells)?);
        let waypoints = detach(py, || grid.smooth(&cells))?.map_err(raise)?;
        self.layout.array(py, waypoints.into_iter())
    }

    fn write_integers(
        &self,
        out: PyReadwriteArrayDyn<u64>,
        walls: PyReadwriteArrayDyn<u8>,
    ) -> PyResult<()> {
        self.write(out, walls, |weight| {
            weight.exact().expect("the weights are integers") as u64
        })
    }

    fn write_floats(
        &self,
        out: PyReadwriteArrayDyn<f64>,
        walls: PyReadwriteArrayDyn<u8>,
    ) -> PyResult<()> {
        self.write(out, walls, Cost::to_f64)
    }

    fn route(&self, py: Python, start: Place, goal: Place) -> PyResult<Option<Route>> {
        let (start, goal) = (self.layout.cell(start)?, self.layout.cell(goal)?);
        let grid = self.priced(py)?;
        let route = self
            .solvers()
            .run(py, |solver| solver.route(&grid, start, goal))?;
        Ok(Route::wrap(route, self.totals, self.layout))
    }

    fn route_any(
        &self,
        py: Python,
        starts: PyReadonlyArray2<i64>,
        goals: PyReadonlyArray2<i64>,
        options: Keywords<RouteOptions>,
    ) -> PyResult<Option<Route>> {
        let (starts, goals) = (self.layout.cells(&starts)?, self.layout.cells(&goals)?);
        let grid = self.priced(py)?;
        let route = self.solvers().run(py, |solver| {
            solver.route_any_with(&grid, starts, goals, options.0)
        })?;
        Ok(Route::wrap(route, self.totals, self.layout))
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
        let (grid, ends) = (self.priced(py)?, self.layout.cells(&ends)?);
        let threads = threads_up_to(threads);
        let routes = self
            .solvers()
            .run_all(py, ends.len() / 2, threads, |solver, index| {
                let (start, goal) = (ends[2 * index], ends[2 * index + 1]);
                solver.route_with(&grid, start, goal, options)
            })?;
        convert::collect(routes.map(|route| Route::wrap(route, self.totals, self.layout)))
            .map_err(raise)
    }

    fn cost_of(
        &self,
        py: Python,
        cells: PyReadonlyArray2<i64>,
        heading: Option<(isize, isize)>,
    ) -> PyResult<Total> {
        let cost = self
            .priced(py)?
            .cost_of_facing(&self.layout.cells(&cells)?, heading);
        Ok(self.totals.of(cost.map_err(raise)?))
    }
}

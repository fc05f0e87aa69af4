//! A cost field, held until Python asks for its arrays.

use crate::convert::{self, Total, Totals, joined_edges, raise};
use crate::fixed::Fixed;
use crate::grid::{Grid, under};
use crate::history::Version;
use crate::layout::{Layout, Place, copy_steps_in_planes};
use crate::links;
use crate::paired;
use crate::route::Route;
use crate::search::threads_up_to;
use crate::settings::Keywords;
use ignatius::{CostTable, Error, FieldOptions, LiveField, Solver};
use numpy::{
    PyArray1, PyArray2, PyReadonlyArray2, PyReadonlyArrayDyn, PyReadwriteArray2, PyReadwriteArray3,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use std::iter::repeat_n;
use std::sync::{Arc, PoisonError, RwLock};

/// The cells as they were, and the table of a view.
pub struct FoundOn(Version, Option<CostTable>);

pub enum Kind {
    /// With the grid that it was found on.
    Fixed(Fixed, FoundOn),
    /// Whoever holds the lock never waits for the GIL, so one who has the GIL may wait for the lock.
    Live(Box<RwLock<LiveField>>),
}

#[pyclass(frozen, module = "ignatius._native")]
pub struct Field {
    pub kind: Kind,
    pub totals: Totals,
    layout: Layout,
    rows_wrap: bool,
}

impl Field {
    fn search(
        py: Python,
        grid: &Grid,
        threads: Option<usize>,
        search: impl FnOnce(&mut Solver, &ignatius::Grid) -> Result<ignatius::Field, Error> + Send,
    ) -> PyResult<Self> {
        let (snapshot, found_on) = grid.priced_and_version(py)?;
        let threads = threads_up_to(threads);
        let field = grid.solvers().run(py, |solver| {
            solver.set_threads(threads);
            search(solver, &snapshot)
        })?;
        Ok(Self {
            kind: Kind::Fixed(
                Fixed::new(field, threads),
                FoundOn(found_on, grid.costs.clone()),
            ),
            totals: grid.totals,
            layout: grid.layout,
            rows_wrap: joined_edges(snapshot.rules()).0,
        })
    }

    /// For a quick answer, which keeps the GIL.
    fn read<T>(
        &self,
        py: Python,
        read: impl FnOnce(&ignatius::Field) -> Result<T, Error>,
    ) -> PyResult<T> {
        match &self.kind {
            Kind::Fixed(fixed, _) => read(&*fixed.whole(py)?),
            Kind::Live(live) => read(&live.read().unwrap_or_else(PoisonError::into_inner)),
        }
        .map_err(raise)
    }

    fn read_detached<T: Send>(
        &self,
        py: Python,
        read: impl FnOnce(&ignatius::Field) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        match &self.kind {
            Kind::Fixed(fixed, _) => {
                let field = fixed.whole(py)?;
                py.detach(|| read(&field))
            }
            Kind::Live(live) => {
                py.detach(|| read(&live.read().unwrap_or_else(PoisonError::into_inner)))
            }
        }
        .map_err(raise)
    }

    fn live(&self) -> PyResult<&RwLock<LiveField>> {
        match &self.kind {
            Kind::Fixed(..) => Err(PyTypeError::new_err("only a live field has this")),
            Kind::Live(live) => Ok(live),
        }
    }

    fn edit<T: Send>(
        &self,
        py: Python,
        edit: impl FnOnce(&mut LiveField) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let live = self.live()?;
        py.detach(|| edit(&mut live.write().unwrap_or_else(PoisonError::into_inner)))
            .map_err(raise)
    }

    /// Writes a label for each cell's nearest source, or `none`, as [`Self::write_rows`] does.
    pub fn write_sources<T: Copy + Send + Sync>(
        &self,
        py: Python,
        rows: (usize, &mut [T]),
        none: T,
        label: impl Fn(u32) -> T + Sync,
    ) -> PyResult<()> {
        self.write_rows(py, rows, |field, row, out| {
            let mut sources = convert::collect(repeat_n(0, out.len()))?;
            field.copy_nearest_row(row, &mut sources)?;
            for (out, source) in out.iter_mut().zip(sources) {
                *out = if source == u32::MAX {
                    none
                } else {
                    label(source)
                };
            }
            Ok(())
        })
    }

    /// Writes the rows from `top` on, as many as `out` has.
    pub fn write_rows<T: Send>(
        &self,
        py: Python,
        (top, out): (usize, &mut [T]),
        write: impl Fn(&ignatius::Field, usize, &mut [T]) -> Result<(), Error> + Send + Sync,
    ) -> PyResult<()> {
        self.read_detached(py, |field| field.write_rows(top, out, write))
    }
}

#[pymethods]
impl Field {
    #[staticmethod]
    fn from_sources(
        grid: &Grid,
        sources: PyReadonlyArray2<i64>,
        start_values: Option<Bound<PyAny>>,
        options: Keywords<FieldOptions>,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let listed = paired::sources(grid.layout, &sources, start_values.as_ref())?;
        Self::search(sources.py(), grid, threads, |solver, grid| {
            solver.field_with(grid, listed, options.0)
        })
    }

    /// `starts` has the grid's shape, and is infinite where there is no source.
    #[staticmethod]
    fn from_starts(
        grid: &Grid,
        starts: PyReadonlyArrayDyn<f64>,
        options: Keywords<FieldOptions>,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        let (py, starts) = (starts.py(), starts.as_slice()?);
        Self::search(py, grid, threads, |solver, grid| {
            solver.field_from_starts(grid, starts, options.0)
        })
    }

    #[staticmethod]
    fn live_from_sources(
        grid: &Grid,
        sources: PyReadonlyArray2<i64>,
        start_values: Option<Bound<PyAny>>,
        options: Keywords<FieldOptions>,
    ) -> PyResult<Self> {
        let py = sources.py();
        let snapshot = grid.priced(py)?;
        let listed = paired::sources(grid.layout, &sources, start_values.as_ref())?;
        let live = py.detach(|| snapshot.live_field(listed, options.0));
        Ok(Self {
            kind: Kind::Live(Box::new(RwLock::new(live.map_err(raise)?))),
            totals: grid.totals,
            layout: grid.layout,
            rows_wrap: joined_edges(snapshot.rules()).0,
        })
    }

    /// The grid that the field is true of.
    fn grid(&self, py: Python) -> PyResult<Grid> {
        let grid = match &self.kind {
            Kind::Fixed(_, FoundOn(cells, costs)) => {
                let cells = Arc::new(cells.grid(py).map_err(raise)?);
                Arc::unwrap_or_clone(under(cells, costs.as_ref())?)
            }
            Kind::Live(live) => live
                .read()
                .unwrap_or_else(PoisonError::into_inner)
                .grid()
                .clone(),
        };
        Ok(Grid::wrap(grid, self.totals, None))
    }

    fn get(&self, cell: Place) -> PyResult<Option<Total>> {
        let cell = self.layout.cell(cell)?;
        let live = self.live()?.read().unwrap_or_else(PoisonError::into_inner);
        Ok(live.grid().class(cell).map(|weight| self.totals.of(weight)))
    }

    fn set_many(&self, cells: PyReadonlyArray2<i64>, weights: &Bound<PyAny>) -> PyResult<()> {
        let edits = paired::edits(self.layout, &cells, weights)?;
        self.edit(cells.py(), |live| live.set_many(edits))
    }

    fn add_links(&self, py: Python, given: links::Given) -> PyResult<()> {
        let links = links::links(self.layout, given)?;
        self.edit(py, |live| live.add_links(links))
    }

    fn remove_links(&self, py: Python, ends: PyReadonlyArray2<i64>) -> PyResult<usize> {
        let pairs = links::pairs(self.layout, &ends)?;
        self.edit(py, |live| live.remove_links(pairs))
    }

    fn set_sources(
        &self,
        sources: PyReadonlyArray2<i64>,
        start_values: Option<Bound<PyAny>>,
    ) -> PyResult<()> {
        let listed = paired::sources(self.layout, &sources, start_values.as_ref())?;
        self.edit(sources.py(), |live| live.set_sources(listed))
    }

    fn cost(&self, py: Python, cell: Place) -> PyResult<Option<Total>> {
        let cell = self.layout.cell(cell)?;
        let cost = self.read(py, |field| Ok(field.cost(cell)))?;
        Ok(cost.map(|cost| self.totals.of(cost)))
    }

    fn route(&self, py: Python, cell: Place) -> PyResult<Option<Route>> {
        let cell = self.layout.cell(cell)?;
        let route = self.read_detached(py, |field| field.route(cell))?;
        Ok(Route::wrap(route, self.totals, self.layout))
    }

    fn next_step(&self, py: Python, cell: Place) -> PyResult<Option<Place>> {
        let cell = self.layout.cell(cell)?;
        let next = self.read(py, |field| field.next_step(cell))?;
        Ok(next.map(|cell| self.layout.place(cell)))
    }

    /// The next step of each cell, or the cell itself if it has none.
    fn next_steps<'py>(
        &self,
        cells: PyReadonlyArray2<'py, i64>,
    ) -> PyResult<Bound<'py, PyArray2<i64>>> {
        let (py, mut cells) = (cells.py(), self.layout.cells(&cells)?);
        self.read_detached(py, |field| {
            for cell in &mut cells {
                *cell = field.next_step(*cell)?.unwrap_or(*cell);
            }
            Ok(())
        })?;
        self.layout.array(py, cells.into_iter())
    }

    fn nearest_source(&self, py: Python, cell: Place) -> PyResult<Option<usize>> {
        let cell = self.layout.cell(cell)?;
        self.read(py, |field| field.nearest_source(cell))
    }

    fn count_reached(&self, py: Python) -> PyResult<usize> {
        self.read_detached(py, |field| Ok(field.reached().count()))
    }

    fn write_reached(&self, py: Python, mut out: PyReadwriteArray2<i64>) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        self.read_detached(py, |field| {
            self.layout
                .write(field.reached().map(|(cell, _)| cell), out);
            Ok(())
        })
    }

    /// The costs, row by row, if the field can hand them over with no copy.
    fn lend_costs<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray1<f64>>>> {
        match &self.kind {
            Kind::Fixed(fixed, _) => fixed.lend_costs(py),
            Kind::Live(_) => Ok(None),
        }
    }

    fn write_costs(&self, py: Python, top: usize, mut out: PyReadwriteArray2<f64>) -> PyResult<()> {
        self.write_rows(py, (top, out.as_slice_mut()?), ignatius::Field::copy_row)
    }

    /// With zeros for no step.
    fn write_steps(&self, py: Python, top: usize, mut out: PyReadwriteArray3<i32>) -> PyResult<()> {
        let out = out.as_slice_mut()?;
        match self.layout.0 {
            None => self.write_rows(
                py,
                (top, out.as_chunks_mut().0),
                ignatius::Field::copy_steps_row,
            ),
            Some(stack) => self.write_rows(py, (top, out.as_chunks_mut().0), |field, row, out| {
                copy_steps_in_planes((stack, self.rows_wrap), field, row, out)
            }),
        }
    }

    /// With -1 for no source.
    fn write_nearest_sources(
        &self,
        py: Python,
        top: usize,
        mut out: PyReadwriteArray2<i64>,
    ) -> PyResult<()> {
        self.write_sources(py, (top, out.as_slice_mut()?), -1, i64::from)
    }
}

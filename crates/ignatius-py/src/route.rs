//! A route, held until Python asks for its arrays.

use crate::convert::{Total, Totals};
use crate::layout::Layout;

use numpy::{PyArray2, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::prelude::*;

#[pyclass(frozen, module = "ignatius._native")]
pub struct Route {
    route: ignatius::Route,
    totals: Totals,
    layout: Layout,
}

impl Route {
    pub fn wrap(route: Option<ignatius::Route>, totals: Totals, layout: Layout) -> Option<Self> {
        route.map(|route| Self {
            route,
            totals,
            layout,
        })
    }
}

#[pymethods]
impl Route {
    fn __len__(&self) -> usize {
        self.route.cells().len()
    }

    /// The numbers that name one cell.
    fn axes(&self) -> usize {
        self.layout.axes()
    }

    fn cost(&self) -> Total {
        self.totals.of(self.route.cost())
    }

    fn length(&self) -> f64 {
        self.route.length()
    }

    fn reached_goal(&self) -> bool {
        self.route.reached_goal()
    }

    fn goal_index(&self) -> Option<usize> {
        self.route.goal_index()
    }

    fn waypoints<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i64>>> {
        self.layout.array(py, self.route.waypoints())
    }

    fn points<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<f64>>>> {
        let points = self.route.points();
        points
            .map(|points| self.layout.points(py, points))
            .transpose()
    }

    fn write_cells(&self, mut out: PyReadwriteArray2<i64>) -> PyResult<()> {
        self.layout
            .write(self.route.cells().iter().copied(), out.as_slice_mut()?);
        Ok(())
    }

    fn write_exact_times(&self, mut out: PyReadwriteArray1<u64>) -> PyResult<()> {
        for (out, time) in out.as_slice_mut()?.iter_mut().zip(self.route.times()) {
            *out = time.exact().expect("the total is exact") as u64;
        }
        Ok(())
    }

    fn write_float_times(&self, mut out: PyReadwriteArray1<f64>) -> PyResult<()> {
        for (out, time) in out.as_slice_mut()?.iter_mut().zip(self.route.times()) {
            *out = time.to_f64();
        }
        Ok(())
    }
}

//! The totals of a raster over the catchments of a field.

use crate::advice::{after_callbacks, refuse, worded};
use crate::frame::{Frame, convert_by};
use crate::layout::Layout;
use ignatius::Cell;
use ignatius_geo::values::Scaling;
use ignatius_geo::{Point, Remark, Spread, Zone};
use numpy::{PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

/// Cells of the field, and an amount for each.
type Placed<'py> = (Bound<'py, PyArray2<i64>>, Bound<'py, PyArray1<f64>>);

#[pyclass(module = "ignatius._native")]
pub struct Summary {
    summary: ignatius_geo::Summary,
    spread: Spread,
    /// From the raster's system to the field's.
    there: Py<PyAny>,
    void: Option<Remark>,
}

#[pymethods]
impl Summary {
    /// The `frames` are the raster's and the field's. The two `converters` take arrays of points from the raster's system to the field's, and back.
    #[new]
    fn new(
        frames: (PyRef<Frame>, PyRef<Frame>),
        converters: (Bound<PyAny>, Bound<PyAny>),
        is_one_unnamed: bool,
        catchments: usize,
        contours: Vec<f64>,
    ) -> PyResult<Self> {
        let (raster, field) = frames;
        if is_one_unnamed {
            Spread::check_unnamed(&raster.0, &field.0).map_err(refuse)?;
        }
        let [there, back] = [&converters.0, &converters.1]
            .map(|function| |points: &mut [Point]| convert_by(function, points));
        let spread = Spread::new(raster.0.clone(), field.0.clone(), &there, &back);
        Ok(Self {
            spread: after_callbacks(raster.py(), spread)?,
            summary: ignatius_geo::Summary::new(catchments, &contours).map_err(refuse)?,
            there: converters.0.unbind(),
            void: None,
        })
    }

    /// How many parts each of the raster's cells is cut into.
    fn parts(&self) -> usize {
        self.spread.parts()
    }

    /// Places the amounts of a rectangle of the raster. Those that are outside the field are counted here.
    fn place<'py>(
        &mut self,
        corner: (usize, usize),
        amounts: PyReadonlyArray2<'py, f64>,
    ) -> PyResult<Placed<'py>> {
        let (py, mut cells, mut placed) = (amounts.py(), Vec::new(), Vec::new());
        let void = self.spread.rectangle(
            (corner.into(), amounts.as_array().ncols()),
            (amounts.as_slice()?, Scaling::NONE),
            &|points| convert_by(self.there.bind(py), points),
            |cell: Option<Cell>, amount| match cell {
                Some(cell) => {
                    cells.push(cell);
                    placed.push(amount);
                }
                None => self.summary.add(Zone::OUTSIDE, amount),
            },
        );
        self.void = self.void.take().or(after_callbacks(py, void)?);
        Ok((
            Layout::FLAT.array(py, cells.into_iter())?,
            PyArray1::from_vec(py, placed),
        ))
    }

    /// Counts amounts that were placed, given their cells' catchments and costs. A cost that is NaN is none.
    fn add(
        &mut self,
        catchments: PyReadonlyArray1<i64>,
        costs: PyReadonlyArray1<f64>,
        amounts: PyReadonlyArray1<f64>,
    ) -> PyResult<()> {
        let cells = catchments.as_slice()?.iter().zip(costs.as_slice()?);
        for ((&catchment, &cost), &amount) in cells.zip(amounts.as_slice()?) {
            let zone = match cost.is_finite() {
                true => self.summary.zone(catchment as usize, cost),
                false => Zone::UNREACHED,
            };
            self.summary.add(zone, amount);
        }
        Ok(())
    }

    fn rows(&self) -> Vec<(Option<usize>, f64, f64)> {
        self.summary.rows().collect()
    }

    /// What was not reached, and what is outside.
    fn rest(&self) -> [f64; 2] {
        [Zone::UNREACHED, Zone::OUTSIDE].map(|zone| self.summary.of(zone))
    }

    fn notes(&self) -> Vec<String> {
        self.void
            .iter()
            .chain(&self.summary.note())
            .map(worded)
            .collect()
    }
}

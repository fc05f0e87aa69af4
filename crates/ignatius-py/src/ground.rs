//! The lengths of a raster's steps, and its heights in the unit of those.

use crate::advice::{after_callbacks, refuse, worded};
use crate::frame::Frame;
use crate::rulebook::Rulebook;
use ignatius::Walk;
use ignatius_geo::values::Scaling;
use ignatius_geo::{Affine, Measuring, Remark, Topic, check_steepness};
use numpy::{PyReadonlyArray1, PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::prelude::*;

#[pyclass(frozen, subclass, module = "ignatius._native")]
pub struct Ground {
    pub ground: ignatius_geo::Ground,
    frame: Option<ignatius_geo::Frame>,
    walk: Walk,
    notes: Vec<Remark>,
}

impl Ground {
    pub fn affine(&self) -> Option<Affine> {
        self.frame.as_ref().map(|frame| frame.affine)
    }
}

#[pymethods]
impl Ground {
    /// The rulebook's cell size counts only if the user gave it.
    #[new]
    fn new(
        py: Python,
        frame: Option<&Frame>,
        rulebook: &Rulebook,
        has_cell_size: bool,
        geodesic: Option<bool>,
        in_metres: bool,
    ) -> PyResult<Self> {
        let moves = rulebook.0.own_offsets().unwrap_or_default();
        let cell_size = has_cell_size.then_some(rulebook.0.rules().cell_size());
        let walk = rulebook.0.walk().cloned().unwrap_or_default();
        let mut asked = Measuring::default();
        (asked.cell_size, asked.geodesic, asked.in_metres) = (cell_size, geodesic, in_metres);
        let (frame, mut notes) = (frame.map(|frame| frame.0.clone()), Vec::new());
        let ground = after_callbacks(
            py,
            ignatius_geo::Ground::new(frame.as_ref(), &moves, asked, &mut notes),
        )?;
        Ok(Self {
            ground,
            frame,
            walk,
            notes,
        })
    }

    fn cell_size(&self) -> (f64, f64) {
        self.ground.cell_size
    }

    /// Each with whether it is worth a warning, which the usual true lengths are not.
    fn notes(&self) -> Vec<(String, bool)> {
        let tell = |note: &Remark| (worded(note), note.topic != Topic::TrueLengths);
        self.notes.iter().map(tell).collect()
    }

    /// `sample` gives the heights of some rows, one after another.
    fn check_steepness(&self, sample: &Bound<PyAny>) -> PyResult<()> {
        let py = sample.py();
        let heights = || {
            let call = || {
                Ok(sample
                    .call0()?
                    .extract::<PyReadonlyArray1<f64>>()?
                    .as_slice()?
                    .to_vec())
            };
            call().map_err(|error: PyErr| {
                error.restore(py);
                Remark::invalid("the heights could not be read")
            })
        };
        after_callbacks(py, check_steepness(&self.ground, &self.walk, heights))
    }
}

#[derive(FromPyObject)]
enum Stored<'py> {
    F32(PyReadonlyArrayDyn<'py, f32>),
    F64(PyReadonlyArrayDyn<'py, f64>),
}

#[pyclass(frozen, subclass, module = "ignatius._native")]
pub struct Heights(ignatius_geo::Heights);

#[pymethods]
impl Heights {
    #[new]
    fn new(
        ground: &Ground,
        scaling: (f64, f64),
        metres_a_height: Option<f64>,
        keep_voids: bool,
    ) -> PyResult<Self> {
        let (scaling, place) = (
            Scaling::new(scaling.0, scaling.1).map_err(refuse)?,
            (ground.frame.as_ref(), &ground.ground),
        );
        let heights =
            ignatius_geo::Heights::new(scaling, metres_a_height, place, &ground.walk, keep_voids);
        heights.map(Self).map_err(refuse)
    }

    fn are_as_stored(&self) -> bool {
        self.0.are_as_stored()
    }

    /// A note, if some of the stored numbers mark cells with no height.
    fn void_note(&self, stored: Stored) -> PyResult<Option<String>> {
        let void = match stored {
            Stored::F32(stored) => self.0.first_void(stored.as_slice()?),
            Stored::F64(stored) => self.0.first_void(stored.as_slice()?),
        };
        Ok(void.map(|void| worded(&ignatius_geo::Heights::note(void))))
    }

    /// Turns stored numbers into heights, with NaN for a void.
    fn convert(&self, mut stored: PyReadwriteArrayDyn<f64>) -> PyResult<()> {
        (stored.as_slice_mut()?.iter_mut()).for_each(|number| *number = self.0.of(*number));
        Ok(())
    }
}

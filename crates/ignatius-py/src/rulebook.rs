//! The rules that keywords set, without those that have a value for each cell.

use crate::advice::refuse;
use crate::settings::{changed, dict_of, value_of};
use ignatius::settings::Settings;
use ignatius_geo::defaults;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};

#[pyclass(frozen, module = "ignatius._native")]
pub struct Rulebook(pub ignatius::Rulebook);

#[pymethods]
impl Rulebook {
    #[new]
    fn new(keywords: &Bound<PyDict>) -> PyResult<Self> {
        changed(ignatius::Rulebook::new(), keywords).map(Self)
    }

    /// With the defaults of a 3-D array.
    #[staticmethod]
    fn for_planes(keywords: &Bound<PyDict>) -> PyResult<Self> {
        changed(ignatius::Rulebook::for_planes(), keywords).map(Self)
    }

    /// With the defaults of a georeferenced raster. No keyword is None.
    #[staticmethod]
    fn of_raster(keywords: &Bound<PyDict>) -> PyResult<Self> {
        let book = changed(
            ignatius::Rulebook::new().with_rules(defaults::rules()),
            keywords,
        )?;
        if let Some(slope) = keywords.get_item("max_slope")? {
            defaults::check_slope(&value_of(&slope)?).map_err(refuse)?;
        }
        if keywords.contains("corners")? || book.own_offsets().is_some() {
            return Ok(Self(book));
        }
        let rules = book.rules();
        Ok(Self(book.with_rules(
            rules.with_corners(defaults::corners(rules.moves())),
        )))
    }

    fn changed(&self, keywords: &Bound<PyDict>) -> PyResult<Self> {
        changed(self.0.clone(), keywords).map(Self)
    }

    fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        dict_of(py, self.0.values())
    }

    /// For a rule that has no effect.
    fn warning(&self) -> Option<String> {
        self.0
            .idle_setting()
            .map(|(name, reason)| format!("{name} {reason}"))
    }

    /// No step within a plane is longer, whatever the moves.
    fn longest_step(&self) -> f64 {
        let (rules, has_own_moves) = (self.0.rules(), self.0.own_offsets().is_some());
        let (height, width) = rules.cell_size();
        if has_own_moves {
            f64::INFINITY
        } else {
            rules.diagonal().max(2.0 * (height + width))
        }
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyDict>,))> {
        Ok((py.get_type::<Self>(), (self.keywords(py)?,)))
    }
}

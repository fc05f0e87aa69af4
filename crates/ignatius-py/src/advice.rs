//! Words the refusals and notes of `ignatius_geo`, with the keywords that would settle them.

use ignatius_geo::{Remark, Topic};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

pub fn worded(remark: &Remark) -> String {
    let remedy = match remark.topic {
        Topic::TrueLengths | Topic::SeemsDegrees | Topic::Unmeasurable => {
            "geodesic=False counts in map units"
        }
        Topic::CellSize => "pass a cell_size in the heights' unit",
        Topic::CornerGaps => "corners='allow' lets them, as GRASS does",
        Topic::Walk => "pass walk='tobler-factor', or name another model",
        Topic::HeightUnit => "pass height_unit='ft' or height_unit='m'",
        Topic::Voids => "keep_voids=True takes them for heights",
        Topic::Classes => {
            "give them costs with costs={class: cost}, or pass costs={} if they are costs"
        }
        Topic::Speeds => "give their unit, as in speed='km/h'",
        Topic::Untimed => "leave out time_unit, or say that the weights are speeds with speed=",
        Topic::StartColumn => "start_field='start' adds it",
        Topic::UnknownDatum => "give places in the raster's own system, as with xy=",
        Topic::Invalid
        | Topic::OutOfMemory
        | Topic::Overridden
        | Topic::Column
        | Topic::Datum
        | Topic::Missed
        | Topic::Uncounted => {
            return remark.to_string();
        }
    };
    format!("{remark}; {remedy}")
}

pub fn refuse(remark: Remark) -> PyErr {
    match remark.topic {
        Topic::OutOfMemory => PyMemoryError::new_err(remark.to_string()),
        _ => PyValueError::new_err(worded(&remark)),
    }
}

/// The outcome of work that called back into Python, where an exception was left to be raised here.
pub fn after_callbacks<T>(py: Python, outcome: Result<T, Remark>) -> PyResult<T> {
    PyErr::take(py).map_or_else(|| outcome.map_err(refuse), Err)
}

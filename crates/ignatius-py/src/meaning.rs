//! What the numbers, units and column names of a user's data mean, as `ignatius_geo` decides it.

use crate::advice::{refuse, worded};
use crate::layout::Layout;
use crate::rulebook::Rulebook;
use ignatius::{Census, Walk};
use ignatius_geo::columns::{self, Axes};
use ignatius_geo::units::{self, Speed};
use ignatius_geo::{TimeUnit, defaults, values};
use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Of a grid with no weight but 0 and 1: whether it has a zero, a one, and a wall that was given.
pub type MaskCensus = (bool, bool, bool);

/// For a grid whose parts have these censuses, and whose `walls` are named or not.
#[pyfunction]
pub fn zeros_cost_one(parts: Vec<MaskCensus>, walls: Option<Vec<f64>>) -> PyResult<bool> {
    let census = |(has_zero, has_one, has_given_wall)| Census {
        has_zero,
        has_one,
        has_other: false,
        has_given_wall,
    };
    let whole = parts
        .into_iter()
        .map(census)
        .fold(Census::default(), Census::merged);
    whole.zeros_cost_one(walls.as_deref()).map_err(|error| {
        PyValueError::new_err(format!(
            "{error}; pass wall=1 or wall=0 for a mask whose open cells cost 1, or wall=[] if 0 is free"
        ))
    })
}

#[derive(FromPyObject)]
pub enum Floats<'py> {
    F32(PyReadonlyArray1<'py, f32>),
    F64(PyReadonlyArray1<'py, f64>),
}

#[pyfunction]
pub fn are_nodata<'py>(
    py: Python<'py>,
    numbers: Floats,
    nodata: f64,
) -> PyResult<Bound<'py, PyArray1<bool>>> {
    let found = match numbers {
        Floats::F32(numbers) => Vec::from_iter(
            numbers
                .as_slice()?
                .iter()
                .map(|&number| values::is_nodata_f32(number, nodata as f32)),
        ),
        Floats::F64(numbers) => Vec::from_iter(
            numbers
                .as_slice()?
                .iter()
                .map(|&number| values::is_nodata_f64(number, nodata)),
        ),
    };
    Ok(PyArray1::from_vec(py, found))
}

#[pyfunction]
pub fn apply_scale(mut stored: PyReadwriteArray1<f64>, scale: f64, offset: f64) -> PyResult<()> {
    let scaling = values::Scaling::new(scale, offset).map_err(refuse)?;
    (stored.as_slice_mut()?.iter_mut()).for_each(|number| *number = scaling.apply(*number));
    Ok(())
}

/// How a raster's numbers become weights in a unit of time.
#[pyclass(frozen, subclass, module = "ignatius._native")]
pub struct Timing(pub ignatius_geo::Timing, Option<Walk>);

#[pymethods]
impl Timing {
    /// `slopes` has the rules, if there is an elevation.
    #[new]
    fn new(speed: Option<&str>, slopes: Option<&Rulebook>, unit: Option<&str>) -> PyResult<Self> {
        let mut walk = slopes.map(|rulebook| rulebook.0.walk().cloned().unwrap_or_default());
        let mut timing = || {
            let (speed, unit) = (speed.map(Speed::parse), unit.map(TimeUnit::parse));
            ignatius_geo::Timing::new(speed.transpose()?, walk.as_mut(), unit.transpose()?)
        };
        Ok(Self(timing().map_err(refuse)?, walk))
    }

    /// The rules, with their walk in the unit of time.
    fn rules(&self, rulebook: &Rulebook) -> Rulebook {
        Rulebook(
            self.1
                .clone()
                .into_iter()
                .fold(rulebook.0.clone(), ignatius::Rulebook::with_walk),
        )
    }

    fn unit(&self) -> Option<&'static str> {
        self.0.unit.map(TimeUnit::name)
    }

    fn has_speeds(&self) -> bool {
        self.0.speed.is_some()
    }

    fn divisor(&self) -> Option<f64> {
        self.0.divisor
    }

    /// Turns any speeds into weights.
    fn apply_speed(&self, mut values: PyReadwriteArray1<f64>) -> PyResult<()> {
        if let Some(speed) = self.0.speed {
            (values.as_slice_mut()?.iter_mut()).for_each(|value| *value = speed.weight(*value));
        }
        Ok(())
    }
}

/// The refusal of a raster with this palette, if its values are classes.
#[pyfunction]
pub fn palette_refusal(colours: Vec<[u16; 3]>) -> Option<String> {
    values::check_palette(colours).err().as_ref().map(worded)
}

/// A unit that is not known gives None, unless it `is_required`.
#[pyfunction]
pub fn metres_in(unit: &str, is_required: bool) -> PyResult<Option<f64>> {
    match units::parse_length_unit(unit) {
        Err(refusal) if is_required => Err(refuse(refusal)),
        parsed => Ok(parsed.ok()),
    }
}

#[pyfunction]
pub fn is_in_degrees(name: &str, unit: Option<&str>) -> bool {
    units::is_in_degrees(name, unit)
}

/// Checks the walk on a raster. Gives whether it is in seconds, and the weight of even ground.
#[pyfunction]
pub fn check_walk(
    rulebook: &Rulebook,
    has_weights: bool,
    are_speeds: bool,
) -> PyResult<(bool, u8)> {
    let named = rulebook.0.walk().cloned();
    let walk = defaults::walk(named, has_weights, are_speeds).map_err(refuse)?;
    Ok((walk.gives_seconds(), defaults::even_weight(&walk)))
}

#[pyfunction]
pub fn corners_note() -> String {
    worded(&defaults::corners_note())
}

#[pyfunction]
pub fn shared_end_note(
    starts: PyReadonlyArray2<i64>,
    goals: PyReadonlyArray2<i64>,
) -> PyResult<Option<String>> {
    let (starts, goals) = (Layout::FLAT.cells(&starts)?, Layout::FLAT.cells(&goals)?);
    Ok(defaults::shared_end(&starts, &goals).as_ref().map(worded))
}

/// What a table's columns of places hold, and which they are.
#[pyfunction]
pub fn place_columns(names: Vec<String>) -> Option<(&'static str, [usize; 2])> {
    let (axes, [pair]) = columns::find_places(&names, [""])?;
    let kind = match axes {
        Axes::Cell => "cell",
        Axes::Point => "xy",
        Axes::LonLat => "lonlat",
    };
    Some((kind, pair))
}

#[pyfunction]
pub fn find_column(names: Vec<String>, wanted: &str) -> PyResult<usize> {
    columns::find(&names, wanted).map_err(refuse)
}

#[pyfunction]
pub fn name_column(names: Vec<String>) -> Option<usize> {
    columns::find_name(&names)
}

#[pyfunction]
pub fn unused_start_note(names: Vec<String>) -> Option<String> {
    columns::unused_start(&names).as_ref().map(worded)
}

//! Where a raster lies on the map, and the cells of places on it.

use crate::advice::{after_callbacks, refuse, worded};
use crate::convert::Pair;
use crate::layout::Layout;
use ignatius::{Cell, Ellipsoid};
use ignatius_geo::{Affine, DatumShift, Part, Point, Projection, Remark, System};
use numpy::{PyArray1, PyArray2, PyReadonlyArray2, prelude::*};
use pyo3::prelude::*;
use std::sync::Arc;

type Points<'py> = Bound<'py, PyArray2<f64>>;
type Cells<'py> = Bound<'py, PyArray2<i64>>;

/// The pairs in an array of shape (n, 2).
pub fn pairs<'a>(array: &'a PyReadonlyArray2<f64>) -> PyResult<&'a [Point]> {
    Ok(array.as_slice()?.as_chunks().0)
}

fn pair_array(py: Python<'_>, pairs: impl Iterator<Item = Point>) -> PyResult<Points<'_>> {
    let flat: Vec<f64> = pairs.flatten().collect();
    let count = flat.len() / 2;
    PyArray1::from_vec(py, flat).reshape([count, 2])
}

fn ellipsoid((radius, flattening): (f64, f64)) -> Ellipsoid {
    Ellipsoid { radius, flattening }
}

/// Python's `System`.
#[derive(FromPyObject)]
pub struct GivenSystem {
    ellipsoid: Option<(f64, f64)>,
    degrees_a_unit: Option<f64>,
    metres_a_unit: Option<f64>,
    projection: Option<Py<PyAny>>,
}

impl From<GivenSystem> for System {
    fn from(given: GivenSystem) -> Self {
        let metres_a_unit = given.metres_a_unit;
        match (given.ellipsoid.map(ellipsoid), given.degrees_a_unit) {
            (None, _) => Self::Local { metres_a_unit },
            (Some(ellipsoid), Some(degrees)) => Self::geographic(degrees, ellipsoid),
            (Some(ellipsoid), None) => Self::Projected {
                metres_a_unit,
                projection: (given.projection)
                    .map(|object| (Arc::new(Callback(object)) as _, ellipsoid)),
            },
        }
    }
}

/// A Python object with the methods of a [`Projection`], which take and return arrays.
struct Callback(Py<PyAny>);

impl Callback {
    fn convert(&self, method: &str, points: &mut [Point]) -> ignatius_geo::Result<()> {
        Python::attach(|py| match self.0.bind(py).getattr(method) {
            Ok(function) => convert_by(&function, points),
            Err(error) => Err(leave_pending(py, error)),
        })
    }
}

/// Calls a function that takes and returns an array of points.
pub fn convert_by(function: &Bound<PyAny>, points: &mut [Point]) -> ignatius_geo::Result<()> {
    let mut call = || {
        let converted = function.call1((pair_array(function.py(), points.iter().copied())?,))?;
        points.copy_from_slice(pairs(&converted.extract()?)?);
        Ok(())
    };
    call().map_err(|error| leave_pending(function.py(), error))
}

/// Leaves an exception for [`after_callbacks`] to raise.
fn leave_pending(py: Python, error: PyErr) -> Remark {
    error.restore(py);
    Remark::invalid("the projection failed")
}

/// The parts of a shape, each as GeoJSON's name for it and its rings.
pub type GivenParts<'py> = Vec<(String, Vec<PyReadonlyArray2<'py, f64>>)>;

pub fn parts_of(given: &GivenParts) -> PyResult<Vec<Part>> {
    let mut parts = Vec::new();
    for (kind, rings) in given {
        let rings = rings.iter().map(|ring| Ok(pairs(ring)?.to_vec()));
        let rings = rings.collect::<PyResult<Vec<_>>>()?;
        match kind.as_str() {
            "Point" => parts.extend(rings.into_iter().flatten().map(Part::Point)),
            "Polygon" => parts.push(Part::Polygon(rings)),
            _ => parts.extend(rings.into_iter().map(Part::Line)),
        }
    }
    Ok(parts)
}

impl Projection for Callback {
    fn unproject(&self, points: &mut [Point]) -> ignatius_geo::Result<()> {
        self.convert("unproject", points)
    }

    fn project(&self, points: &mut [Point]) -> ignatius_geo::Result<()> {
        self.convert("project", points)
    }
}

#[pyclass(frozen, subclass, module = "ignatius._native")]
pub struct Frame(pub ignatius_geo::Frame);

#[pymethods]
impl Frame {
    /// `transform` is GDAL's six numbers.
    #[new]
    fn new(shape: Pair, transform: [f64; 6], system: Option<GivenSystem>) -> PyResult<Self> {
        let (rows, cols) = shape;
        Ok(Self(ignatius_geo::Frame {
            rows,
            cols,
            affine: Affine::from_gdal(transform).map_err(refuse)?,
            system: system.map_or(System::Unnamed, Into::into),
        }))
    }

    fn is_in_degrees(&self) -> bool {
        self.0.degrees_a_unit().is_some()
    }

    fn bounds(&self) -> [f64; 4] {
        self.0.bounds()
    }

    fn extent(&self) -> String {
        self.0.extent()
    }

    /// The map coordinates of rows and columns, where the middle of the first cell is (0.5, 0.5).
    fn points<'py>(&self, positions: PyReadonlyArray2<'py, f64>) -> PyResult<Points<'py>> {
        let points = pairs(&positions)?.iter().map(|&at| self.0.affine.point(at));
        pair_array(positions.py(), points)
    }

    /// The positions of points, their cells, and whether each is on the raster.
    fn locate<'py>(
        &self,
        points: PyReadonlyArray2<'py, f64>,
    ) -> PyResult<(Points<'py>, Cells<'py>, Vec<bool>)> {
        let py = points.py();
        let positions = Vec::from_iter(pairs(&points)?.iter().copied().map(self.0.locator()));
        let cells = || positions.iter().map(|&at| self.0.cell_at(at));
        Ok((
            pair_array(py, positions.iter().copied())?,
            Layout::FLAT.array(py, cells().map(|cell| cell.unwrap_or(Cell::new(0, 0))))?,
            cells().map(|cell| cell.is_some()).collect(),
        ))
    }

    /// The cells of a shape, and the positions of its points.
    fn footprint<'py>(
        &self,
        py: Python<'py>,
        parts: GivenParts,
    ) -> PyResult<(Cells<'py>, Points<'py>)> {
        let shape = parts_of(&parts)?;
        let found = py.detach(|| self.0.footprint(&shape)).map_err(refuse)?;
        Ok((
            Layout::FLAT.array(py, found.cells.into_iter())?,
            pair_array(py, found.points.into_iter())?,
        ))
    }

    /// `convert` takes x and y from the other's system to this one's, or gives None.
    fn difference(&self, other: &Self, convert: &Bound<PyAny>) -> PyResult<Option<String>> {
        let py = convert.py();
        let convert = |[x, y]: Point| {
            let converted = convert.call1((x, y)).and_then(|point| point.extract());
            converted.map_err(|error| error.restore(py)).ok()?
        };
        after_callbacks(py, Ok(self.0.difference(&other.0, convert)))
    }

    fn is_same_coordinate(&self, error: f64, rounding: f64) -> bool {
        self.0.is_same_coordinate(error, rounding)
    }

    /// For places that were converted with PROJ's `accuracy`, which is negative if it is not stated.
    /// If PROJ knew of no shift at all, `unshifted` has the ellipsoids of the two systems.
    fn datum_note(
        &self,
        py: Python,
        accuracy: f64,
        unshifted: Vec<(f64, f64)>,
    ) -> PyResult<Option<String>> {
        let by_ellipsoid = unshifted
            .into_iter()
            .map(ellipsoid)
            .map(DatumShift::by_ellipsoid);
        let shift = match by_ellipsoid.reduce(|a, b| if a > b { a } else { b }) {
            Some(worst) => worst,
            None if accuracy == 0.0 => DatumShift::Exact,
            None if accuracy > 0.0 => DatumShift::Within(accuracy),
            None => DatumShift::Regional,
        };
        Ok(after_callbacks(py, shift.note(&self.0))?
            .as_ref()
            .map(worded))
    }
}

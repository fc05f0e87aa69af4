//! The cells of shapes, and the open cells nearest to places.

use crate::convert::{self, Pair, cell_array};
use crate::grid::Grid;
use ignatius::places::{Burner, Position, Snapper, cell_metres};
use numpy::{PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

fn positions<'a>(array: &'a PyReadonlyArray2<f64>) -> PyResult<&'a [Position]> {
    Ok(array.as_slice()?.as_chunks().0)
}

/// The cells of a polygon with these rings, or else of the line that is the first.
#[pyfunction]
pub fn burn<'py>(
    py: Python<'py>,
    shape: Pair,
    rings: Vec<PyReadonlyArray2<f64>>,
    is_polygon: bool,
) -> PyResult<Bound<'py, PyArray2<i64>>> {
    let rings = rings.iter().map(|ring| Ok(positions(ring)?.to_vec()));
    let (rings, mut burner) = (
        rings.collect::<PyResult<Vec<_>>>()?,
        Burner::new(shape.0, shape.1),
    );
    match is_polygon {
        true => burner.polygon(&rings),
        false => burner.line(&rings[0]),
    }
    cell_array(py, burner.finish().into_iter())
}

/// The open cell nearest to the `points`, or if there are none to the `cells`, as a list of one or none.
#[pyfunction]
pub fn snap<'py>(
    grid: &Grid,
    globe: Option<(PyReadonlyArray1<f64>, f64)>,
    points: PyReadonlyArray2<'py, f64>,
    cells: PyReadonlyArray2<i64>,
    reach: f64,
) -> PyResult<Bound<'py, PyArray2<i64>>> {
    let (py, cells) = (points.py(), convert::cells(&cells)?);
    let grid = grid.snapshot(py);
    let mut snapper = Snapper {
        rows: grid.rows(),
        cols: grid.cols(),
        rules: grid.rules(),
        cell_size: &|row| {
            let (latitudes, width) = globe.as_ref()?;
            let here = *latitudes.get(row)?;
            let beside = latitudes
                .get(row + 1)
                .or(latitudes.get(row.wrapping_sub(1)));
            cell_metres([here, beside.map_or(here + width, |&next| next)], *width)
        },
        is_open: &mut |cell| grid.get(cell).is_some(),
    };
    let nearest = snapper.nearest_open(positions(&points)?, &cells, reach);
    cell_array(py, nearest.into_iter().map(|(cell, _)| cell))
}

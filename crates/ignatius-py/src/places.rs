//! The cells of shapes, and the open cells nearest to places.

use crate::blocks::Plan;
use crate::convert::{self, Pair, cell_array};
use crate::grid::Grid;
use ignatius::Cell;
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

#[derive(FromPyObject)]
pub enum Ground<'py> {
    Whole(PyRef<'py, Grid>),
    /// With a function that gives the first cell and the walls of the chunk that has a cell.
    Chunked(PyRef<'py, Plan>, Bound<'py, PyAny>),
}

/// The walls of a chunked raster, of which it keeps the last chunk.
struct ChunkWalls<'py> {
    fetch: Bound<'py, PyAny>,
    last: Option<(Pair, PyReadonlyArray2<'py, bool>)>,
}

impl ChunkWalls<'_> {
    fn is_open(&mut self, Cell { row, col }: Cell) -> PyResult<bool> {
        loop {
            if let Some(((top, left), walls)) = &self.last
                && let Some(is_wall) = walls.get([row.wrapping_sub(*top), col.wrapping_sub(*left)])
            {
                return Ok(!is_wall);
            }
            self.last = Some(self.fetch.call1((row, col))?.extract()?);
        }
    }
}

/// The open cell nearest to the `points`, or if there are none to the `cells`: one cell, or none.
#[pyfunction]
pub fn snap<'py>(
    ground: Ground<'py>,
    globe: Option<(PyReadonlyArray1<f64>, f64)>,
    points: PyReadonlyArray2<'py, f64>,
    cells: PyReadonlyArray2<i64>,
    reach: f64,
) -> PyResult<Bound<'py, PyArray2<i64>>> {
    let (py, points, cells) = (points.py(), positions(&points)?, convert::cells(&cells)?);
    let cell_size = &|row: usize| {
        let (latitudes, width) = globe.as_ref()?;
        let here = *latitudes.get(row)?;
        let beside = latitudes
            .get(row + 1)
            .or(latitudes.get(row.wrapping_sub(1)));
        cell_metres([here, beside.map_or(here + width, |&next| next)], *width)
    };
    let search = |(rows, cols), rules, is_open: &mut dyn FnMut(Cell) -> bool| {
        let mut snapper = Snapper {
            rows,
            cols,
            rules,
            cell_size,
            is_open,
        };
        snapper.nearest_open(points, &cells, reach)
    };
    let nearest = match ground {
        Ground::Whole(grid) => {
            let grid = grid.snapshot(py);
            search((grid.rows(), grid.cols()), grid.rules(), &mut |cell| {
                grid.get(cell).is_some()
            })
        }
        Ground::Chunked(plan, fetch) => {
            let (mut walls, mut outcome) = (ChunkWalls { fetch, last: None }, Ok(false));
            // After a failure all cells count as open, which ends the search.
            let nearest = search(plan.shape, plan.rules(), &mut |cell| {
                if outcome.is_ok() {
                    outcome = walls.is_open(cell);
                }
                !matches!(outcome, Ok(false))
            });
            outcome?;
            nearest
        }
    };
    cell_array(py, nearest.into_iter().map(|(cell, _)| cell))
}

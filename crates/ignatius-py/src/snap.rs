//! The open cells nearest to places.

use crate::blocks::Plan;
use crate::convert::{Pair, raise};
use crate::frame::pairs;
use crate::grid::Grid;
use crate::ground::Ground;
use crate::layout::Layout;
use ignatius::{Cell, Snapper};
use numpy::{PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;

#[derive(FromPyObject)]
pub enum Walls<'py> {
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
    walls: Walls<'py>,
    ground: &Ground,
    points: PyReadonlyArray2<'py, f64>,
    cells: PyReadonlyArray2<i64>,
    reach: f64,
) -> PyResult<Bound<'py, PyArray2<i64>>> {
    let (py, points, cells) = (points.py(), pairs(&points)?, Layout::FLAT.cells(&cells)?);
    let search = |(rows, cols), rules, is_open: &mut dyn FnMut(Cell) -> bool| {
        let mut snapper = Snapper {
            rows,
            cols,
            rules,
            lengths: ground.ground.lengths.as_ref(),
            is_open,
        };
        snapper.nearest_open(points, &cells, reach)
    };
    let nearest = match walls {
        Walls::Whole(grid) => {
            let grid = grid.snapshot(py);
            search((grid.rows(), grid.cols()), grid.rules(), &mut |cell| {
                grid.get(cell).is_some()
            })
        }
        Walls::Chunked(plan, fetch) => {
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
    Layout::FLAT.array(
        py,
        nearest.map_err(raise)?.into_iter().map(|(cell, _)| cell),
    )
}

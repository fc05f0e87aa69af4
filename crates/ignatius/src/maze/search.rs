//! The maze's route: from each cell, the first of left, down, right and up that stays optimal.
//!
//! A maze's grid has the default rules, bytes up to 128, and 0 for a wall.

use super::diagonals::Diagonals;
use crate::grid::Grid;
use crate::model::{Cell, Error, memory};
use crate::query::Solver;
use crate::search::{Distances, Problem, Query};
use crate::simd::Level;
use crate::trace::Backtracker;
use std::cell::RefCell;

thread_local! {
    /// At most 130 KB.
    static DIAGONALS: RefCell<Diagonals> = RefCell::default();
}

pub(super) fn weights(grid: &Grid) -> &[u8] {
    grid.weights
        .cells()
        .as_bytes()
        .expect("a maze is made from bytes")
}

/// The steps from the top left to the bottom right, as moves 0 to 3.
pub(crate) fn steps_in_order(grid: &Grid, solver: &mut Solver) -> Result<Option<Vec<u8>>, Error> {
    let steps = DIAGONALS.with_borrow_mut(|diagonals| {
        diagonals.steps_in_order(Level::new(), weights(grid), grid.cols())
    })?;
    if steps.is_some() {
        return Ok(steps);
    }
    let query = from_target(grid)?;
    solver
        .search
        .solve(&Problem::new(&query, &grid.weights, None))?;
    walk(grid, &query, &solver.search.distances)
}

/// With one step length, a route and its reverse differ by the weights of their ends alone. So the
/// search runs from the target, and tracing it back walks forwards.
pub(crate) fn from_target(grid: &Grid) -> Result<Query, Error> {
    grid.route_query(
        &[(grid.rows() - 1, grid.cols() - 1).into()],
        &[Cell::new(0, 0)],
    )
}

pub(crate) fn walk(
    grid: &Grid,
    query: &Query,
    distances: &Distances,
) -> Result<Option<Vec<u8>>, Error> {
    let start = Cell::new(0, 0);
    if distances.get(start).is_none() {
        return Ok(None);
    }
    let path = Backtracker {
        distances,
        graph: grid.graph()?,
        query,
    }
    .in_order(start)?;
    memory::collect(path.steps.iter().map(|&step| step as u8)).map(Some)
}

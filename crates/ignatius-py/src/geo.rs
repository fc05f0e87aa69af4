//! What `ignatius.geo` asks of a grid beyond routes and fields.

use crate::convert::{self, Pair, joined_edges, raise};
use crate::field::Field;
use crate::grid::Grid;
use crate::ground::Ground;
use crate::route::Route;
use crate::search::{CORES, threads_up_to};
use ignatius::{Cost, Error, Sites};
use ignatius_geo::DirectionCodes;
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray2};
use pyo3::prelude::*;
use std::iter::repeat_n;

/// Whether the rows wrap, and whether the columns do, as a whole globe's do unasked.
#[pyfunction]
pub fn wraps(py: Python, grid: &Grid) -> (bool, bool) {
    joined_edges(grid.snapshot(py).rules())
}

#[pyfunction]
pub fn move_between(py: Python, grid: &Grid, start: Pair, end: Pair) -> Option<(isize, isize)> {
    grid.snapshot(py).move_between(start, end)
}

/// Writes the label of each cell's nearest source and the code of its next step, or NaN for both.
/// A field with turns has no `directions`.
#[pyfunction]
pub fn write_traces(
    grid: &Grid,
    ground: &Ground,
    field: &Field,
    labels: PyReadonlyArray1<f64>,
    mut nearest: PyReadwriteArray2<f64>,
    directions: Option<PyReadwriteArray2<f32>>,
) -> PyResult<()> {
    let (py, labels, nearest) = (labels.py(), labels.as_slice()?, nearest.as_slice_mut()?);
    field.write_sources(py, (0, nearest), f64::NAN, |source| labels[source as usize])?;
    let Some(mut directions) = directions else {
        return Ok(());
    };

    let codes = DirectionCodes::new(
        grid.snapshot(py).offsets().map_err(raise)?,
        ground.affine().as_ref(),
    );
    field.write_rows(py, (0, directions.as_slice_mut()?), |field, row, out| {
        let mut steps = convert::collect(repeat_n([0; 2], out.len()))?;
        field.copy_steps_row(row, &mut steps)?;
        let labels = &nearest[row * field.cols()..];
        for ((out, step), label) in out.iter_mut().zip(steps).zip(labels) {
            *out = code_of(&codes, step, *label);
        }
        Ok(())
    })
}

/// NaN for a cell that has neither a step nor the `label` of a source.
pub fn code_of(codes: &DirectionCodes, step: [i32; 2], label: f64) -> f32 {
    match step {
        [0, 0] if label.is_nan() => f32::NAN,
        _ => codes.of(step).into(),
    }
}

fn sites_on(py: Python, grid: &Grid, sites: &[PyReadonlyArray2<i64>]) -> PyResult<Sites> {
    let cells: PyResult<Vec<_>> = sites.iter().map(|site| grid.layout.cells(site)).collect();
    Sites::new(&grid.snapshot(py), cells?).map_err(raise)
}

/// Writes a row of costs for each site, with infinity for no route.
#[pyfunction]
pub fn write_matrix(
    py: Python,
    grid: &Grid,
    sites: Vec<PyReadonlyArray2<i64>>,
    mut out: PyReadwriteArray2<f64>,
) -> PyResult<()> {
    let (count, sites) = (sites.len(), sites_on(py, grid, &sites)?);
    let rows = grid.solvers().run_all(py, count, *CORES, |solver, from| {
        sites.costs_from(solver, from)
    })?;
    for (out, cost) in out.as_slice_mut()?.iter_mut().zip(rows.flatten()) {
        *out = cost.map_or(f64::INFINITY, Cost::to_f64);
    }
    Ok(())
}

/// The routes that there are from each site to its `goals`, with the numbers of their ends.
#[pyfunction]
pub fn site_routes(
    py: Python,
    grid: &Grid,
    sites: Vec<PyReadonlyArray2<i64>>,
    goals: Vec<Vec<usize>>,
) -> PyResult<Vec<(usize, usize, Route)>> {
    let sites = sites_on(py, grid, &sites)?;
    let rows = grid
        .solvers()
        .run_all(py, goals.len(), *CORES, |solver, from| {
            if goals[from].is_empty() {
                return Ok(Vec::new());
            }
            let mut routes = sites.routes_from(solver, from)?;
            let wanted = goals[from].iter().filter_map(|&to| {
                let (_, route) = routes.get_mut(to)?.take()?;
                Some((
                    from,
                    to,
                    Route::wrap(Some(route), grid.totals, grid.layout)?,
                ))
            });
            Ok(wanted.collect())
        })?;
    Ok(rows.flatten().collect())
}

/// Writes the corridor's costs, up to `share` of the least and `margin` above it, and infinity
/// elsewhere. Returns whether there is a route.
#[pyfunction]
pub fn write_corridor(
    grid: &Grid,
    sources: PyReadonlyArray2<i64>,
    goals: PyReadonlyArray2<i64>,
    share: f64,
    margin: f64,
    threads: Option<usize>,
    mut out: PyReadwriteArray2<f64>,
) -> PyResult<bool> {
    let py = sources.py();
    let (sources, goals) = (grid.layout.cells(&sources)?, grid.layout.cells(&goals)?);
    let (weights, out) = (grid.snapshot(py), out.as_slice_mut()?);
    grid.solvers().run(py, |solver| -> Result<bool, Error> {
        solver.set_threads(threads_up_to(threads));
        let corridor = solver.corridor(&weights, sources, goals)?;
        let least = corridor.least().map(Cost::to_f64);
        let corridor = corridor.with_limit(least.unwrap_or(0.0) * (1.0 + share) + margin);
        corridor.copy_rows(0, out)?;
        Ok(least.is_some())
    })
}

//! What `ignatius.geo` asks of a grid beyond routes and fields.

use crate::convert::{self, Pair, joined_edges, raise};
use crate::field::Field;
use crate::grid::Grid;
use crate::ground::Ground;
use crate::route::Route;
use crate::search::{CORES, threads_up_to};
use ignatius::{Cost, Direction, Error, RouteOptions, Sites};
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

/// The cheapest route from any start to any goal by way of each stop.
#[pyfunction]
pub fn route_via(
    py: Python,
    grid: &Grid,
    ends: [PyReadonlyArray2<i64>; 3],
    heading: Option<(isize, isize)>,
) -> PyResult<Option<Route>> {
    let [starts, stops, goals] = ends.each_ref().map(|cells| grid.layout.cells(cells));
    let (starts, stops, goals, weights) = (starts?, stops?, goals?, grid.snapshot(py));
    let options = heading
        .into_iter()
        .fold(RouteOptions::new(), RouteOptions::with_heading);
    let route = (grid.solvers()).run(py, |solver| {
        solver.route_via(&weights, starts, stops, goals, options)
    })?;
    Ok(Route::wrap(route, grid.totals, grid.layout))
}

/// Python's `Sets`.
#[derive(FromPyObject)]
pub struct Sets<'py> {
    starts: Vec<PyReadonlyArray2<'py, i64>>,
    goals: Vec<PyReadonlyArray2<'py, i64>>,
    budget: Option<f64>,
}

impl Sets<'_> {
    fn on(&self, py: Python, grid: &Grid) -> PyResult<Sites> {
        let [starts, goals] = [&self.starts, &self.goals].map(|sites| {
            sites
                .iter()
                .map(|site| grid.layout.cells(site))
                .collect::<PyResult<Vec<_>>>()
        });
        let (starts, goals) = (starts?, goals?);
        let sites =
            Sites::new(&grid.snapshot(py), starts).and_then(|sites| sites.with_goals(goals));
        Ok(self
            .budget
            .into_iter()
            .fold(sites.map_err(raise)?, Sites::with_budget))
    }

    /// How many searches there are in a direction, and the start and the goal at a place in one's results.
    fn searches(&self, direction: Direction) -> (usize, fn(usize, usize) -> Pair) {
        match direction {
            Direction::Towards => (self.goals.len(), |to, from| (from, to)),
            _ => (self.starts.len(), |from, to| (from, to)),
        }
    }
}

/// Writes a row of costs for each start, with infinity for no route.
#[pyfunction]
pub fn write_matrix(
    py: Python,
    grid: &Grid,
    sets: Sets,
    mut out: PyReadwriteArray2<f64>,
) -> PyResult<()> {
    let (sites, mut out) = (sets.on(py, grid)?, out.as_array_mut());
    let direction = sites.quicker_direction();
    let (count, pair) = sets.searches(direction);
    let lines = (grid.solvers()).run_all(py, count, *CORES, |solver, number| {
        sites.costs(solver, direction, number)
    })?;
    for (number, costs) in lines.enumerate() {
        for (other, cost) in costs.into_iter().enumerate() {
            out[pair(number, other)] = cost.map_or(f64::INFINITY, Cost::to_f64);
        }
    }
    Ok(())
}

/// The routes that there are between the pairs that are `wanted`, with the numbers of their ends.
#[pyfunction]
pub fn site_routes(
    py: Python,
    grid: &Grid,
    sets: Sets,
    wanted: PyReadonlyArray2<bool>,
) -> PyResult<Vec<(usize, usize, Route)>> {
    let (sites, wanted) = (sets.on(py, grid)?, wanted.as_array());
    let direction = sites.quicker_direction();
    let (count, pair) = sets.searches(direction);
    let lines = grid
        .solvers()
        .run_all(py, count, *CORES, |solver, number| {
            if !(0..wanted.len() / count).any(|other| wanted[pair(number, other)]) {
                return Ok(Vec::new());
            }
            let routes = sites
                .routes(solver, direction, number)?
                .into_iter()
                .enumerate();
            let kept = routes.filter_map(|(other, found)| {
                let (from, to) = Some(pair(number, other)).filter(|&pair| wanted[pair])?;
                Some((
                    from,
                    to,
                    Route::wrap(Some(found?.1), grid.totals, grid.layout)?,
                ))
            });
            Ok(kept.collect())
        })?;
    Ok(lines.flatten().collect())
}

/// The pairs of a minimum spanning tree of a matrix.
#[pyfunction]
pub fn spanning_pairs(costs: PyReadonlyArray2<f64>) -> Vec<Pair> {
    ignatius_geo::spanning_pairs(&Vec::from_iter(
        costs.as_array().rows().into_iter().map(|row| row.to_vec()),
    ))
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

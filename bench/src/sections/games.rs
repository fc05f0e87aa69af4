//! What a game does between routes, on a Moving AI map: edits of a live field, partial routes, and
//! every cell's next step.

use super::field::costs;
use crate::map::{Map, Model, Query};
use crate::row::{Row, timed};
use crate::{Options, scenarios};
use anyhow::{Context, Result, ensure};
use ignatius::{Cell, FieldOptions, Grid, RouteOptions, Solver};

const MODELS: [(&str, Model); 2] = [
    ("4 moves", Model::Four),
    ("8 moves", Model::Octile { cut_corners: false }),
];

pub fn run(options: &Options) -> Result<()> {
    for (name, map, queries) in scenarios::load(options)? {
        let longest = queries.last().context("no scenarios")?;
        for (moves, model) in MODELS {
            let (grid, case) = (map.clone().into_grid(model)?, format!("{name}, {moves}"));
            let row =
                |task, solvers| Row::new(options, task, (&case, map.rows.max(map.cols)), solvers);
            if options.wants_task("live") {
                let row = row("live", &["reused", "median-edit", "worst-edit"]);
                live(
                    row,
                    &grid,
                    longest,
                    &places(&grid, &map, longest, options.queries)?,
                )?;
            }
            if options.wants_task("steps") {
                steps(row("steps", &["reused", "steps"]), &grid, longest.from)?;
            }
            if options.wants_task("partial") {
                partial(row("partial", &["failed", "partial"]), &grid, longest)?;
            }
        }
    }
    Ok(())
}

/// Open cells anywhere; and as many on a long route, closer together towards its source, where an
/// edit changes most.
fn places(grid: &Grid, map: &Map, query: &Query, count: usize) -> Result<[Vec<Cell>; 2]> {
    let mut random = fastrand::Rng::with_seed(16);
    let anywhere =
        std::iter::repeat_with(|| Cell::new(random.usize(..map.rows), random.usize(..map.cols)));
    let route = grid.route(query.from, query.to)?.context("no route")?;
    let cells = route.cells();
    let on_route = (0..count)
        .map(|index| cells[(cells.len() as f64).powf(index as f64 / count as f64) as usize - 1]);
    Ok([
        anywhere
            .filter(|&cell| grid.get(cell).is_some())
            .take(count)
            .collect(),
        on_route.collect(),
    ])
}

/// Puts a wall on each place and takes it away. The median is of the places anywhere, and the worst of all.
fn live(mut row: Row, grid: &Grid, query: &Query, places: &[Vec<Cell>; 2]) -> Result<()> {
    let (mut solver, source) = (Solver::new(), [query.from]);
    let mut live = grid.live_field(source, FieldOptions::new())?;
    let (unedited, mut times) = (costs(&solver.field(grid, source)?)?, Vec::new());
    for &cell in places.iter().flatten() {
        let mut best = [f64::INFINITY; 2];
        for repeat in 0..3 {
            for (best, weight) in best.iter_mut().zip([-1, 1]) {
                let (seconds, outcome) = timed(|| live.set(cell, weight));
                outcome?;
                *best = best.min(seconds);
                if repeat == 0 && weight < 0 {
                    let new = solver.field(live.grid(), source)?;
                    ensure!(costs(&live)? == costs(&new)?, "wrong with a wall at {cell}");
                }
            }
        }
        ensure!(costs(&live)? == unedited, "wrong after a wall at {cell}");
        times.extend(best);
    }
    row.measure("reused", || Ok(timed(|| solver.field(grid, source)).0))?;
    let anywhere = &mut times[..2 * places[0].len()];
    anywhere.sort_by(f64::total_cmp);
    let median = anywhere[anywhere.len() / 2];
    row.measure("median-edit", || Ok(median))?;
    row.measure("worst-edit", || {
        Ok(times.iter().copied().fold(0.0, f64::max))
    })?;
    row.print_by_query()
}

fn steps(mut row: Row, grid: &Grid, source: Cell) -> Result<()> {
    let (mut solver, mut steps) = (Solver::new(), vec![[0; 2]; grid.rows() * grid.cols()]);
    solver.field(grid, [source])?;
    row.measure("reused", || Ok(timed(|| solver.field(grid, [source])).0))?;
    row.measure("steps", || {
        let field = solver.field(grid, [source])?;
        let mut rows = steps.chunks_mut(grid.cols()).enumerate();
        let (seconds, outcome) =
            timed(|| rows.try_for_each(|(row, out)| field.copy_steps_row(row, out)));
        outcome?;
        for (cell, cost) in field.reached().filter(|&(cell, _)| cell != source) {
            let [down, right] = steps[cell.row * grid.cols() + cell.col].map(|part| part as isize);
            let next = Cell::new(
                cell.row.wrapping_add_signed(down),
                cell.col.wrapping_add_signed(right),
            );
            let before = field.cost(next).context("a step leaves the field")?;
            let after = before.to_f64() + grid.cost_of(&[next, cell])?.to_f64();
            ensure!(
                next != cell && (after - cost.to_f64()).abs() < 1e-9,
                "a wrong step at {cell}"
            );
        }
        Ok(seconds)
    })?;
    row.print_by_query()
}

/// Walls the goal in.
fn partial(mut row: Row, grid: &Grid, &Query { from, to, .. }: &Query) -> Result<()> {
    let (mut grid, mut solver) = (grid.clone(), Solver::new());
    let gap = |cell: Cell| cell.row.abs_diff(to.row).pow(2) + cell.col.abs_diff(to.col).pow(2);
    let field = solver.field(&grid, [from])?;
    let ring = field
        .reached()
        .filter(|&(cell, _)| (9..36).contains(&gap(cell)));
    grid.set_many(ring.map(|(cell, _)| (cell, -1)))?;
    let field = solver.field(&grid, [from])?;
    let nearest = field
        .reached()
        .map(|(cell, cost)| (gap(cell), cost.to_f64()));
    let right = nearest
        .reduce(|a, b| if b < a { b } else { a })
        .context("the start is walled in")?;
    row.measure("failed", || {
        let (seconds, route) = timed(|| solver.route(&grid, from, to));
        ensure!(route?.is_none(), "the goal was reached");
        Ok(seconds)
    })?;
    row.measure("partial", || {
        let options = RouteOptions::new().with_partial(true);
        let (seconds, route) = timed(|| solver.route_with(&grid, from, to, options));
        let route = route?.context("no partial route")?;
        let (end, cost) = (
            route.cells()[route.cells().len() - 1],
            route.cost().to_f64(),
        );
        ensure!(
            gap(end) == right.0 && (cost - right.1).abs() < 1e-6,
            "it ends at {end} for {cost}"
        );
        Ok(seconds)
    })?;
    row.print_by_query()
}

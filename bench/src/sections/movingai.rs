//! Moving AI scenarios, with every solver keeping its map and its memory between queries.
//!
//! The `forbid` task is the published problem. `grid_pathfinding` always cuts corners, so it runs
//! in the `allow` task, whose answers come from the plain A*.

use crate::map::{Map, Model, Path, Query};
use crate::peers::astar::AStar;
use crate::peers::crates::{JumpPoints, astar_route};
use crate::row::{Row, SOLVERS, timed};
use crate::{Options, scenarios};
use anyhow::{Context, Result};
use ignatius::{Cell, Solver};

/// The share by which the plain A*'s whole step lengths can put its answer off.
const ASTAR_ERROR: f64 = 1e-6;
/// `grid_pathfinding` does not always find the shortest route. It may be this share too long.
const JUMP_ERROR: f64 = 0.05;

pub fn run(options: &Options) -> Result<()> {
    let maps = scenarios::load(options)?;
    for (task, cut_corners) in [("forbid", false), ("allow", true)] {
        for (name, map, queries) in maps.iter().filter(|_| options.wants_task(task)) {
            let row = Row::new(options, task, (name, map.rows.max(map.cols)), &SOLVERS);
            measure(row, map, cut_corners, queries.clone())?;
        }
    }
    Ok(())
}

fn measure(mut row: Row, map: &Map, cut_corners: bool, mut queries: Vec<Query>) -> Result<()> {
    let model = Model::Octile { cut_corners };
    let mut astar = AStar::new(map, model);
    if cut_corners {
        for query in &mut queries {
            let path = astar.route(query.from, query.to).context("no route")?;
            query.least = map.price(model, &path.cells)?;
            query.tolerance = query.least * ASTAR_ERROR;
        }
    }
    let (grid, mut solver) = (map.clone().into_grid(model)?, Solver::new());
    solver.route(&grid, queries[0].from, queries[0].to)?;

    let each = |slack: f64, solve: &mut dyn FnMut(Cell, Cell) -> Result<(f64, Option<Path>)>| {
        let mut total = 0.0;
        for query in &queries {
            let (seconds, path) = solve(query.from, query.to)?;
            let tolerance = query.tolerance + slack * query.least;
            Query {
                tolerance,
                ..*query
            }
            .check(map, model, path)?;
            total += seconds;
        }
        Ok(total / queries.len() as f64)
    };
    row.measure("reused", || {
        each(0.0, &mut |from, to| {
            let (seconds, route) = timed(|| solver.route(&grid, from, to));
            Ok((seconds, route?.map(Path::from)))
        })
    })?;
    if !cut_corners {
        row.measure("astar", || {
            each(0.0, &mut |from, to| Ok(timed(|| astar.route(from, to))))
        })?;
        row.measure("pathfinding", || {
            each(0.0, &mut |from, to| {
                Ok(timed(|| astar_route(map, model, from, to)))
            })
        })?;
    } else if row.wants("grid_pathfinding") {
        let jumps = JumpPoints::new(map, model);
        row.measure("grid_pathfinding", || {
            each(JUMP_ERROR, &mut |from, to| {
                Ok(timed(|| jumps.route(from, to)))
            })
        })?;
    }
    row.print_by_query()
}

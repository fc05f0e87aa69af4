//! A four-move route between opposite corners.

use crate::map::{Model, Path, Query, Weights};
use crate::peers::crates::{JumpPoints, dijkstra_route};
use crate::peers::dijkstra::{bucket_route, heap_route};
use crate::row::{Row, timed};
use crate::{Options, families};
use anyhow::{Context, Ok, Result};
use ignatius::Solver;

pub fn row(options: &Options, (family, side): (&str, usize), solvers: &[&str]) -> Result<()> {
    if !options.wants_task("route") {
        return Ok(());
    }
    let mut row = Row::new(options, "route", (family, side), solvers);
    for seed in options.seeds(side) {
        let map = families::generate(family, side, seed)?;
        let (from, to) = families::ends(side, seed);
        let least = bucket_route(&map, from, to).context("the corners are not joined")?;
        let query = Query::exact(from, to, least.cost);
        let checked = |(seconds, path)| {
            let verdict = query.check(&map, Model::Four, path);
            verdict.with_context(|| format!("seed {seed}"))?;
            Ok(seconds)
        };

        row.measure("ignatius", || {
            let owned = map.clone();
            let (making, grid) = timed(|| owned.into_grid(Model::Four));
            let grid = grid?;
            let (seconds, route) = timed(|| grid.route(from, to));
            checked((making + seconds, route?.map(Path::from)))
        })?;
        if row.wants("reused") {
            let (grid, mut solver) = (map.clone().into_grid(Model::Four)?, Solver::new());
            solver.route(&grid, to, from)?;
            row.measure("reused", || {
                let (seconds, route) = timed(|| solver.route(&grid, from, to));
                checked((seconds, route?.map(Path::from)))
            })?;
        }
        if let Weights::Bytes { .. } = map.weights {
            row.measure("buckets", || {
                checked(timed(|| bucket_route(&map, from, to)))
            })?;
        }
        row.measure("heap", || checked(timed(|| heap_route(&map, from, to))))?;
        row.measure("pathfinding", || {
            checked(timed(|| dijkstra_route(&map, from, to)))
        })?;
        if row.wants("grid_pathfinding") && map.has_walls_only() {
            let jumps = JumpPoints::new(&map, Model::Four);
            row.measure("grid_pathfinding", || {
                checked(timed(|| jumps.route(from, to)))
            })?;
        }
    }
    row.print_by_cell()
}

//! Prepared maps against a reused solver, and against `fast_paths`.
//!
//! A prepared map answers all of a row's queries in a shuffled order, so that the cache is no warmer
//! than in use. The solver, which is far slower, answers an even sample of them. Answers are checked
//! against the published lengths where there are any, and otherwise against the solver's.

use crate::allocator::weighed;
use crate::map::{Map, Model, Path, Query, Weights};
use crate::peers::hierarchy::{self, Hierarchy};
use crate::row::{Row, SOLVERS, timed};
use crate::{Options, families, land_cover, scenarios};
use anyhow::Result;
use fastrand::Rng;
use ignatius::{Cell, Grid, Solver};
use std::hint::black_box;

const FORBID: Model = Model::Octile { cut_corners: false };
const ALLOW: Model = Model::Octile { cut_corners: true };
const EDITS: usize = 100;
/// The side of the generated grids on which `fast_paths` runs. It prepares larger ones for minutes.
const PEER_SIDE: usize = 256;

/// A map and the routes asked of it.
struct Case {
    map: Map,
    model: Model,
    /// Sorted by length, if they are scenarios.
    ends: Vec<(Cell, Cell)>,
    /// The published answers.
    published: Vec<Query>,
    /// Cells that turn from open to wall, or back, after preparing.
    edits: Vec<Cell>,
}

pub fn run(options: &Options) -> Result<()> {
    let wants = |name: &str| {
        options.family.is_empty() || options.family.iter().any(|chosen| chosen == name)
    };
    let row = |task, name: &str, case: Case| {
        let size = case.map.rows.max(case.map.cols);
        measure(
            Row::new(options, task, (name, size), &SOLVERS),
            options,
            &case,
            task == "peer",
        )
    };
    let tasks = [
        ("forbid", FORBID),
        ("allow", ALLOW),
        ("four", Model::Four),
        ("edited", FORBID),
    ];
    if tasks.iter().any(|task| options.wants_task(task.0)) {
        let names = scenarios::names(options)?;
        for (task, model) in tasks.into_iter().filter(|task| options.wants_task(task.0)) {
            for name in names.iter().filter(|name| wants(name)) {
                row(
                    task,
                    name,
                    scenario_case(options, name, model, task == "edited")?,
                )?;
            }
        }
    }
    let generated = [
        ("pairs4", "digits", Model::Four),
        ("pairs4", "terrain", Model::Four),
        ("pairs4", "maze", Model::Four),
        ("pairs8", "digits", Model::Mean),
        ("pairs8", "terrain", Model::Mean),
        ("pairs8", "maze", ALLOW),
        ("peer", "maze", Model::Four),
        ("peer", "digits", Model::Four),
    ];
    for (task, family, model) in generated {
        if options.wants_task(task) && wants(family) {
            let side = options.size.first().copied().unwrap_or(1000);
            let side = if task == "peer" {
                side.min(PEER_SIDE)
            } else {
                side
            };
            row(
                task,
                family,
                pairs_case(options, families::generate(family, side, 0)?, model),
            )?;
        }
    }
    if options.wants_task("pairs8") && wants(land_cover::NAME) {
        row(
            "pairs8",
            land_cover::NAME,
            pairs_case(options, land_cover::load(options)?, Model::Mean),
        )?;
    }
    if options.wants_task("peer") && wants("arena2") {
        row(
            "peer",
            "arena2",
            scenario_case(options, "arena2", FORBID, false)?,
        )?;
    }
    Ok(())
}

/// All of a map's scenarios if their answers are published, and otherwise a larger sample.
fn scenario_case(options: &Options, name: &str, model: Model, is_edited: bool) -> Result<Case> {
    let (map, all) = scenarios::read_map(options, name)?;
    let is_published = model == FORBID && !is_edited;
    let queries = if is_published {
        all
    } else {
        scenarios::sample(&all, options.queries * if is_edited { 1 } else { 8 })
    };
    // Half of the edits are on the scenarios' ground, where they are most likely to matter.
    let rng = &mut Rng::with_seed(0);
    let edit = |count: usize| match count % 2 {
        0 => open_cell(&map, rng),
        _ => map.cell(rng.usize(..map.len())),
    };
    Ok(Case {
        ends: queries.iter().map(|query| (query.from, query.to)).collect(),
        published: if is_published { queries } else { Vec::new() },
        edits: (0..if is_edited { EDITS } else { 0 }).map(edit).collect(),
        map,
        model,
    })
}

fn pairs_case(options: &Options, map: Map, model: Model) -> Case {
    let rng = &mut Rng::with_seed(0);
    Case {
        ends: (0..options.queries)
            .map(|_| (open_cell(&map, rng), open_cell(&map, rng)))
            .collect(),
        published: Vec::new(),
        edits: Vec::new(),
        map,
        model,
    }
}

fn open_cell(map: &Map, rng: &mut Rng) -> Cell {
    loop {
        let index = rng.usize(..map.len());
        if map.weight(index).is_finite() {
            return map.cell(index);
        }
    }
}

/// The right answers of the queries that have a route, in order.
fn answers(case: &Case, grid: &Grid, solver: &mut Solver) -> Result<Vec<Query>> {
    let mut answers = case.published.clone();
    for &(from, to) in &case.ends[answers.len()..] {
        let route = solver.route(grid, from, to)?;
        answers.extend(route.map(|route| Query::exact(from, to, route.cost().to_f64())));
    }
    Ok(answers)
}

/// The seconds that each of some queries takes.
fn time_each<T>(queries: &[Query], mut answer: impl FnMut(Cell, Cell) -> T) -> Result<f64> {
    let ask_all = || {
        queries
            .iter()
            .for_each(|query| drop(black_box(answer(query.from, query.to))))
    };
    Ok(timed(ask_all).0 / queries.len() as f64)
}

fn measure(mut row: Row, options: &Options, case: &Case, with_peer: bool) -> Result<()> {
    let (mut map, model, solver) = (case.map.clone(), case.model, &mut Solver::new());
    let grid = map.clone().into_grid(model)?;
    let (bytes, (seconds, prepared)) = weighed(|| timed(|| grid.prepare()));
    let mut prepared = prepared?;
    for &cell in &case.edits {
        let index = map.index(cell);
        if let Weights::Bytes { values, .. } = &mut map.weights {
            values[index] ^= 1;
            prepared.set(cell, values[index])?;
        }
    }
    let grid = map.clone().into_grid(model)?;
    let mut queries = answers(case, &grid, solver)?;
    let sample = scenarios::sample(&queries, options.queries);
    Rng::with_seed(0).shuffle(&mut queries);
    for query in &queries {
        query.check(
            &map,
            model,
            prepared
                .route(solver, query.from, query.to)?
                .map(Path::from),
        )?;
    }

    row.measure("prepared", || {
        time_each(&queries, |from, to| prepared.route(solver, from, to))
    })?;
    row.measure("cost", || {
        time_each(&queries, |from, to| prepared.cost(solver, from, to))
    })?;
    row.measure("reused", || {
        time_each(&sample, |from, to| solver.route(&grid, from, to))
    })?;
    row.note("preparing", seconds);
    row.note("bytes", bytes[0] / map.len() as f64);
    row.note("peak-bytes", bytes[1] / map.len() as f64);
    if with_peer && row.wants("fast_paths") {
        let (seconds, mut peer) = timed(|| Hierarchy::new(&map, model));
        for query in &queries {
            let tolerance = query.tolerance + query.least * hierarchy::ERROR;
            Query {
                tolerance,
                ..*query
            }
            .check(&map, model, peer.route(query.from, query.to))?;
        }
        row.measure("fast_paths", || {
            time_each(&queries, |from, to| peer.route(from, to))
        })?;
        row.note("fast_paths-preparing", seconds);
    }
    row.print_by_query()
}

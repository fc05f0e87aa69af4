//! Short queries with a reused solver, whose cost should not depend on the size of the grid.
//!
//! The large grid repeats the small one, so both answer the very same queries. In the `near` row
//! they all fall in one copy. In the `spread` row each falls in a new copy, out of the cache.

use crate::map::{Map, Model, Path, Query, Weights};
use crate::peers::crates::reach;
use crate::row::{Row, timed};
use crate::{Options, families};
use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use ignatius::{Cell, FieldOptions, Solver};

/// The side of the small grid.
pub const BLOCK: usize = 128;
/// Queries start this far inside a copy, so that their answers do not leave it.
const MARGIN: usize = 44;
const STEPS: usize = 20;
/// Times that each query is asked in one run.
const ROUNDS: usize = 32;

pub struct Task {
    pub name: &'static str,
    model: Model,
    budget: Option<f64>,
}

pub const TASKS: [Task; 4] = [
    task("route-u8", Model::Four, None),
    task("route-f64", Model::Mean, None),
    task("budget-u8", Model::Four, Some(30.0)),
    task("budget-f64", Model::Mean, Some(30.0)),
];

const fn task(name: &'static str, model: Model, budget: Option<f64>) -> Task {
    Task {
        name,
        model,
        budget,
    }
}

/// A query on the small grid, and the cells within the budget, row by row.
struct Question {
    query: Query,
    within: Vec<(Cell, f64)>,
}

pub fn rows(options: &Options, (family, side): (&str, usize), task: &Task) -> Result<()> {
    ensure!(side >= BLOCK, "short queries need {BLOCK} cells a side");
    let block = families::generate(family, BLOCK, 0)?;
    let rng = &mut Rng::with_seed(0);
    let questions: Vec<Question> = std::iter::repeat_with(|| question(&block, task, rng))
        .flatten()
        .take(options.queries)
        .collect();
    let Weights::Bytes { values, wall } = &block.weights else {
        bail!("short queries need a family of whole weights");
    };
    let repeated = (0..side * side).map(|at| values[at / side % BLOCK * BLOCK + at % side % BLOCK]);
    let mut map = Map::of_bytes(side, repeated.collect(), *wall);
    if task.model == Model::Mean {
        map = map.to_floats();
    }
    let (grid, mut solver) = (map.clone().into_grid(task.model)?, Solver::new());

    for (place, copies) in [("near", 1), ("spread", side / BLOCK)] {
        let mut run = || {
            let mut total = 0.0;
            for question in (0..ROUNDS).flat_map(|_| &questions) {
                let (down, right) = (rng.usize(..copies) * BLOCK, rng.usize(..copies) * BLOCK);
                let shift = |cell: Cell| Cell::new(cell.row + down, cell.col + right);
                let (from, to) = (shift(question.query.from), shift(question.query.to));
                if let Some(budget) = task.budget {
                    let limit = FieldOptions::new().with_budget(budget);
                    let (seconds, reached) = timed(|| {
                        let field = solver.field_with(&grid, [from], limit);
                        field.map(|field| field.reached().collect::<Vec<_>>())
                    });
                    let found = reached?.into_iter().map(|(at, cost)| (at, cost.to_f64()));
                    let right = question.within.iter().map(|&(at, cost)| (shift(at), cost));
                    ensure!(found.eq(right), "wrong cells within {budget} of {from}");
                    total += seconds;
                } else {
                    let (seconds, route) = timed(|| solver.route(&grid, from, to));
                    let query = Query::exact(from, to, question.query.least);
                    query.check(&map, task.model, route?.map(Path::from))?;
                    total += seconds;
                }
            }
            Ok(total / (ROUNDS * questions.len()) as f64)
        };
        run().context("warming up")?;
        let mut row = Row::new(options, task.name, (place, side), &["reused"]);
        row.measure("reused", run)?;
        row.print_by_query()?;
    }
    Ok(())
}

/// Random ends that are `STEPS` moves apart on open ground; `None` if they are not joined.
fn question(block: &Map, task: &Task, rng: &mut Rng) -> Option<Question> {
    let inner = MARGIN..BLOCK - MARGIN;
    let from = Cell::new(rng.usize(inner.clone()), rng.usize(inner));
    let down = rng.usize(..=STEPS);
    let across = match task.model {
        Model::Four => STEPS - down,
        _ => STEPS,
    };
    let mut either_way = |at, by| if rng.bool() { at + by } else { at - by };
    let to = Cell::new(either_way(from.row, down), either_way(from.col, across));
    if block.weight(block.index(from)).is_infinite() {
        return None;
    }
    let nearest = || reach(block, task.model, from);
    let (_, least) = nearest().find(|&(cell, _)| cell == to)?;
    let mut within: Vec<_> = nearest()
        .take_while(|&(_, cost)| Some(cost) <= task.budget)
        .collect();
    within.sort_by_key(|&(cell, _)| cell);
    let query = Query::exact(from, to, least);
    Some(Question { query, within })
}

//! A batch of routes on one shared grid, with a solver for each thread.

use crate::map::{Model, Path, Query};
use crate::peers::dijkstra::bucket_route;
use crate::row::{Row, timed};
use crate::{Options, families};
use anyhow::Result;
use fastrand::Rng;
use ignatius::{Cell, Solver};
use std::sync::atomic::{AtomicUsize, Ordering};

pub fn row(options: &Options, (family, side): (&str, usize)) -> Result<()> {
    let map = families::generate(family, side, 0)?;
    let mut rng = Rng::with_seed(0);
    let queries: Vec<Query> = std::iter::repeat_with(|| {
        let [from, to] = [(); 2].map(|()| Cell::new(rng.usize(..side), rng.usize(..side)));
        let is_open = |cell| map.weight(map.index(cell)).is_finite();
        let path = (is_open(from) && is_open(to)).then(|| bucket_route(&map, from, to))??;
        Some(Query::exact(from, to, path.cost))
    })
    .flatten()
    .take(options.queries)
    .collect();
    let grid = map.clone().into_grid(Model::Four)?;
    grid.route(queries[0].from, queries[0].to)?;

    let solvers = ["two-threads", "one-thread"];
    let mut row = Row::new(options, "batch", (family, side), &solvers);
    for (solver, threads) in solvers.into_iter().zip([2, 1]) {
        row.measure(solver, || {
            let next = AtomicUsize::new(0);
            let work = || {
                let (mut solver, mut answers) = (Solver::new(), Vec::new());
                while let Some(query) = queries.get(next.fetch_add(1, Ordering::Relaxed)) {
                    answers.push((query, solver.route(&grid, query.from, query.to)));
                }
                answers
            };
            let (seconds, answers) = timed(|| {
                std::thread::scope(|scope| {
                    let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
                    let finished = workers.into_iter().map(|worker| worker.join());
                    finished
                        .flat_map(|answers| answers.expect("a worker panicked"))
                        .collect::<Vec<_>>()
                })
            });
            for (query, route) in answers {
                query.check(&map, Model::Four, route?.map(Path::from))?;
            }
            Ok(seconds / queries.len() as f64)
        })?;
    }
    row.print_by_query()
}

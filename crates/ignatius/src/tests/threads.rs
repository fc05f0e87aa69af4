//! Fields on several threads: against the oracle, and against one thread at sizes that take a crew.

use super::agreement::any_field;
use super::checks::{assert_common, rounds};
use super::runner::Runner;
use super::scenes::{self, Dice, KINDS};
use crate::search::Problem;
use crate::trace::Forest;
use crate::{Charge, Error, Field, FieldOptions, Grid, Moves, Rules, Solver, Source};
use fearless_simd::Level;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

#[test]
fn crews_agree_with_the_oracle_under_every_mix_of_rules_and_weights() {
    let (mut runners, seeds) = (Runner::crews(), rounds(120));
    let mut ran = vec![0; runners.len()];
    for seed in seeds.clone() {
        let dice = &mut Dice(seed << 20);
        let size = (dice.pick(&[9, 48, 65, 81]), dice.pick(&[15, 64, 66, 97]));
        let kind = dice.pick(&KINDS);
        let mut world = scenes::random_of_size(dice, kind, size);
        if seed % 2 == 0 {
            world = scenes::with_layers(dice, world);
        }
        any_field(&mut runners, dice, &world, kind, &format!("seed {seed}"));
        for (ran, runner) in ran.iter_mut().zip(&runners) {
            *ran += u64::from(runner.started);
        }
    }
    for &ran in &ran[1..] {
        assert_common(ran, seeds.end / 100);
    }
}

/// Rough ground with some walls and free cells.
fn large(rows: usize, cols: usize) -> Grid {
    let dice = &mut Dice(7);
    let weights = (0..rows * cols).map(|_| dice.below(40) as f32 * 0.3 - 0.6);
    let rules = Rules::new()
        .with_moves(Moves::Eight)
        .with_charge(Charge::Mean);
    Grid::new(rows, cols, weights.collect())
        .unwrap()
        .with_rules(rules)
}

fn on_threads(threads: usize) -> Solver {
    let mut solver = Solver::new();
    solver.set_threads(threads);
    solver
}

fn has_two_cores() -> bool {
    std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1)
}

fn everything(field: Field) -> (Vec<[i32; 2]>, Vec<u32>, Vec<f64>) {
    let cells = field.rows() * field.cols();
    let (mut steps, mut nearest) = (vec![[0; 2]; cells], vec![0; cells]);
    field
        .write_rows(0, &mut steps, Field::copy_steps_row)
        .unwrap();
    field
        .write_rows(0, &mut nearest, Field::copy_nearest_row)
        .unwrap();
    (steps, nearest, field.into_costs().unwrap())
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn threads_change_no_cost_step_or_source() {
    let grid = large(601, 999);
    let sources =
        Vec::from_iter((0..30).map(|index| Source::new((index * 20, index * 733 % 999), index)));
    for options in [FieldOptions::new(), FieldOptions::new().with_budget(250)] {
        let field = |threads| {
            on_threads(threads)
                .field_with(&grid, &sources, options)
                .unwrap()
        };
        let (alone, shared) = (field(1), field(usize::MAX));
        assert_eq!(
            shared.backtracker().distances.flat.is_some(),
            has_two_cores()
        );
        assert_eq!(
            shared.as_costs().is_some(),
            has_two_cores() && options.budget.is_none()
        );
        assert_eq!(shared.route((300, 500)), alone.route((300, 500)));
        let forest = |threads| Forest::of_seeds(Level::new(), threads, shared.backtracker());
        assert!(forest(1) == forest(7));
        assert!(everything(alone) == everything(shared));
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn a_corridor_is_the_same_on_threads() {
    let grid = large(600, 700);
    let costs = |threads| {
        let corridor =
            on_threads(threads).corridor(&grid, [(1, 1), (2, 2)], [(590, 690), (591, 691)]);
        let mut costs = vec![0.0; 600 * 700];
        corridor.unwrap().copy_rows(0, &mut costs).unwrap();
        costs
    };
    let alone = costs(1);
    assert!(alone.iter().filter(|cost| cost.is_finite()).count() > 300_000);
    assert!(alone == costs(2));
}

#[test]
fn a_small_budget_or_a_maze_gets_no_array() {
    let grid = large(800, 800);
    let near = on_threads(2).field_with(
        &grid,
        [(5, 5), (6, 6)],
        FieldOptions::new().with_budget(200),
    );
    assert!(near.unwrap().backtracker().distances.flat.is_none());

    let maze = scenes::maze(&mut Dice(1), (701, 701), 0, &[1]);
    let maze =
        scenes::grid(&maze, scenes::Kind::U8).with_rules(Rules::new().with_charge(Charge::Mean));
    let field = on_threads(2).field(&maze, [(0, 0)]).unwrap();
    assert!(field.backtracker().distances.flat.is_none());
    assert!(field.cost((700, 700)).is_some());
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn only_the_calling_thread_reports_progress_and_it_can_stop_the_crew() {
    let grid = large(1000, 1000);
    let query = grid
        .query(&[(500, 500).into(), (501, 501).into()], FieldOptions::new())
        .unwrap();
    let (shares, caller) = (
        Arc::new(Mutex::new(Vec::new())),
        std::thread::current().id(),
    );
    let (mut solver, seen) = (Solver::new(), Arc::clone(&shares));
    solver.set_monitor(move |share| {
        assert_eq!(std::thread::current().id(), caller);
        seen.lock().unwrap().push(share);
        if share > 0.5 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    let (problem, search) = (
        &Problem::new(&query, &grid.weights, None),
        &mut solver.search,
    );
    search.start(problem).unwrap();
    let crew = crate::search::Crew {
        threads: 4,
        after: 1000,
    };
    assert_eq!(
        search.run_with_crew(problem, crew, 1 << 40),
        Err(Error::Cancelled)
    );
    let shares = shares.lock().unwrap().clone();
    assert!(
        shares.is_sorted() && shares.last() > Some(&0.5),
        "{shares:?}"
    );

    solver.clear_monitor();
    let route = solver.route(&grid, (500, 500), (505, 505));
    assert_eq!(route, grid.route((500, 500), (505, 505)));
}

//! A view answers as the grid of its costs would.

use super::{Classed, START, least_cost};
use crate::tests::checks::{assert_common, check_field, check_route, rounds};
use crate::tests::runner::Runner;
use crate::tests::scenes::{self, Dice, Kind};
use crate::{CostTable, Error, Grid, RouteOptions, Solver};

#[test]
fn views_agree_on_every_engine_and_see_edits() {
    let runners = &mut Runner::all();
    let mut swept = 0;
    for seed in rounds(160) {
        let (dice, what) = (&mut Dice(seed * 31), &format!("seed {seed}"));
        let mut scene = Classed::new(dice);
        for round in 0..2 {
            let Classed {
                world, grid, table, ..
            } = &scene;
            let view = grid.with_costs(table).unwrap();
            assert!(std::ptr::eq(view.weights.cells(), grid.weights.cells()));
            let (from, to) = (dice.cell(world), dice.cell(world));
            check_route(runners, world, &view, &[from], &[to], what);
            swept += runners
                .iter()
                .filter(|runner| {
                    runner.started && runner.engine() == crate::search::Engine::Sweep16
                })
                .count();
            if round == 0 {
                let budget = least_cost(world, from, to).filter(|_| world.extras.heights.is_none());
                check_field(
                    runners,
                    world,
                    &view,
                    &[(from, START)],
                    (false, budget),
                    what,
                );
            }
            drop(view);
            for _ in 0..20 {
                let (cell, class) = scene.edit(dice);
                scene.grid.set(cell, class).unwrap();
            }
        }
    }
    assert_common(swept, 20);
}

#[test]
fn a_view_answers_as_the_grid_of_its_costs() {
    let mut solver = Solver::new();
    for seed in rounds(200) {
        let dice = &mut Dice(seed * 37);
        let mut scene = Classed::new(dice);
        for _ in 0..3 {
            let (cell, class) = scene.edit(dice);
            scene.grid.set(cell, class).unwrap();
            let plain = scenes::grid(
                &scene.world,
                if scene.world.integer_type {
                    Kind::U64
                } else {
                    Kind::F64
                },
            );
            let view = scene.grid.with_costs(&scene.table).unwrap();
            let (from, to) = (dice.cell(&scene.world), dice.cell(&scene.world));
            let has_open = scene.world.weights.iter().any(Option::is_some);
            let options = RouteOptions::new()
                .with_open_ends(has_open && dice.below(2) == 0)
                .with_partial(dice.below(2) == 0);
            let mut answers = |grid: &Grid| {
                let large = grid.for_size(2, 2).map(|large| large.route(from, to));
                let route = solver.route_with(grid, from, to, options);
                (
                    route,
                    large,
                    grid.clearance(),
                    grid.has_corner_gaps(),
                    grid.line_of_sight(from, to),
                )
            };
            assert_eq!(answers(&view), answers(&plain), "seed {seed}");
        }
    }
}

#[test]
fn a_class_that_the_table_lacks_is_refused() {
    let mut grid = Grid::new(1, 3, vec![1.0, 2.0, f64::NAN]).unwrap();
    let table = CostTable::new([(1, Some(1)), (2, None)]).unwrap();
    for stray in [3.0, 1.5, 65_535.0, 65_537.0] {
        assert!(
            grid.with_costs(&table)
                .unwrap()
                .to_grid()
                .set((0, 0), stray)
                .is_err()
        );
        grid.set((0, 0), stray).unwrap();
        assert!(
            matches!(grid.with_costs(&table), Err(Error::Value { value, .. }) if value == stray)
        );
        grid.set((0, 0), 1).unwrap();
    }
    for classes in [[1.0, 1.0], [0.0, 0.5], [0.0, -1.0], [0.0, 65_535.0]] {
        assert!(
            CostTable::new(classes.map(|class| (class, Some(1)))).is_err(),
            "{classes:?}"
        );
    }
}

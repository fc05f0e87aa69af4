//! How much work searches do, by the engines' own counters.

use super::agreement::{check_field, check_route};
use super::oracle::{Num, World};
use super::scenes::{self, Dice, Kind};
use super::worst;
use crate::engine::Method;
use crate::{FieldOptions, Solver};

#[test]
fn short_queries_do_the_same_work_on_any_size_of_grid() {
    let visits = |side: usize| {
        let world = scenes::plain(side, side, |row, col| {
            Some(1 + (row * 7 + col * 13) as u64 % 9)
        });
        let (grid, mut solver) = (scenes::grid(&world, Kind::U8), Solver::new());
        solver.route(&grid, (60, 60), (70, 70)).unwrap().unwrap();
        let route = solver.engine.work;
        solver
            .field_with(&grid, [(60, 60)], FieldOptions::new().with_budget(30))
            .unwrap();
        (
            route.tile_visits,
            solver.engine.work.tile_visits,
            route.expansions + solver.engine.work.expansions,
        )
    };
    assert_eq!(visits(128), visits(1024));
    assert!(matches!(visits(128), (1..40, 1..40, 0)));
}

#[test]
fn routes_head_for_their_goal() {
    let world = scenes::plain(512, 512, |row, col| ((row, col) != (200, 250)).then_some(3));
    let (grid, mut solver) = (scenes::grid(&world, Kind::U8), Solver::new());
    solver
        .route(&grid, (200, 100), (200, 400))
        .unwrap()
        .unwrap();
    assert!(
        (1..30).contains(&solver.engine.work.tile_visits),
        "{:?}",
        solver.engine.work
    );
}

#[test]
fn open_ground_stays_on_the_tiles() {
    let dice = &mut Dice(3);
    let mut world = scenes::plain(300, 300, |row, _| {
        (row == 0 || dice.below(5) > 0).then(|| dice.pick(&[1, 1, 1, 7]))
    });
    let mut solver = Solver::new();
    for (eight, charge, method) in [
        (false, "enter", Method::Narrow),
        (false, "leave", Method::Narrow),
        (true, "enter", Method::WideWhole),
        (true, "mean", Method::WideFloat),
    ] {
        (world.eight, world.charge, world.diagonal) = (eight, charge, Some(2.0));
        solver
            .field(&scenes::grid(&world, Kind::U8), [(0, 0)])
            .unwrap();
        assert_eq!(solver.engine.distances.method, method);
    }
}

/// The plain heap of the benchmark spends about 10 units on a cell of a four-move route in a
/// corridor, and 60 or more on a wide front; on an eight-move field, 20 and 100. A search must
/// either stay on the tiles for well under the larger figure, or leave them so soon that a queue,
/// which takes each cell once, does nearly all the work.
#[test]
fn grids_built_to_hurt_the_tiles_take_bounded_work() {
    const SIDE: usize = 400;
    for (name, pattern) in worst::CASES {
        let weights = worst::weights(pattern, SIDE);
        let world = scenes::plain(SIDE, SIDE, |row, col| {
            Some(weights[row * SIDE + col])
                .filter(|&w| w != worst::WALL)
                .map(u64::from)
        });
        let open = world.weights.iter().flatten().count() as u64;
        let solvers = &mut [Solver::new()];
        let check_work = |solver: &Solver, on_tiles: u64, wasted: u64| {
            let work = solver.engine.work;
            let allowed = if work.expansions == 0 {
                on_tiles
            } else {
                wasted
            };
            assert!(
                work.tile_units <= allowed * open,
                "{name}: {work:?} for {open} cells"
            );
            assert!(
                work.expansions <= open + 256,
                "{name}: {work:?} for {open} cells"
            );
        };
        check_route(
            solvers,
            &world,
            &scenes::grid(&world, Kind::U8),
            &[(0, 0)],
            &[(SIDE - 1, SIDE - 1)],
            name,
        );
        check_work(&solvers[0], 10, 3);

        let world = World {
            eight: true,
            charge: "mean",
            ..world
        };
        let source = [((0, 0), Num::Int(0))];
        check_field(
            solvers,
            &world,
            &scenes::grid(&world, Kind::U8),
            &source,
            (false, None),
            name,
        );
        check_work(&solvers[0], 40, 6);
    }
}

#[test]
fn short_queries_stay_short_on_strips_and_on_free_ground() {
    let mut solver = Solver::new();
    let strip = scenes::grid(&scenes::plain(3, 50_000, |_, _| Some(1)), Kind::U8);
    solver
        .field_with(&strip, [(1, 500)], FieldOptions::new().with_budget(3))
        .unwrap();
    assert_eq!(
        (
            solver.engine.work.tile_visits,
            solver.engine.work.expansions
        ),
        (1, 0)
    );
    let free = scenes::grid(&scenes::plain(300, 300, |_, _| Some(0)), Kind::U8);
    solver.route(&free, (5, 5), (9, 20)).unwrap().unwrap();
    assert_eq!(
        (
            solver.engine.work.tile_visits,
            solver.engine.work.expansions
        ),
        (0, 0)
    );
}

//! How much work searches do, by the engines' own counters.

use super::checks::{check_field, check_route};
use super::oracle::{Num, World};
use super::runner::Runner;
use super::scenes::{self, Dice, Kind};
use super::worst;
use crate::search::{Engine, Work};
use crate::{Cell, Charge, FieldOptions, Grid, Moves, Rules, Solver, Walk, Wrap};

fn digits(side: usize) -> Vec<u64> {
    (0..side * side)
        .map(|at| 1 + (at / side * 7 + at % side * 13) as u64 % 9)
        .collect()
}

/// A route's cost, and the tiles touched, tiles visited and cells expanded for it.
fn route_work(grid: &Grid, from: (usize, usize), to: (usize, usize)) -> (f64, [u64; 3]) {
    let mut solver = Solver::new();
    let cost = solver
        .route(grid, from, to)
        .unwrap()
        .unwrap()
        .cost()
        .to_f64();
    let Work {
        tile_visits,
        expansions,
        ..
    } = solver.search.work;
    (
        cost,
        [
            solver
                .search
                .distances
                .tiles
                .touched
                .len()
                .saturating_sub(1) as u64,
            tile_visits,
            expansions,
        ],
    )
}

#[test]
fn short_queries_do_the_same_work_on_any_size_of_grid() {
    let work = |side: usize| {
        let (grid, mut solver) = (Grid::new(side, side, digits(side)).unwrap(), Solver::new());
        solver
            .field_with(&grid, [(60, 60)], FieldOptions::new().with_budget(30))
            .unwrap();
        (
            route_work(&grid, (60, 60), (70, 70)).1,
            solver.search.work.tile_visits,
            solver.search.work.expansions,
        )
    };
    assert_eq!(work(128), work(1024));
    assert!(matches!(work(128), ([1..20, 1..40, 0], 1..40, 0)));
}

#[test]
fn one_far_huge_cell_leaves_a_short_route_short() {
    let mut weights = digits(1000);
    let (cost, _) = route_work(
        &Grid::new(1000, 1000, weights.clone()).unwrap(),
        (40, 40),
        (42, 43),
    );
    for huge in [1 << 23, 1 << 53, i64::MAX as u64, u64::MAX] {
        weights[999_999] = huge;
        let work = route_work(
            &Grid::new(1000, 1000, weights.clone()).unwrap(),
            (40, 40),
            (42, 43),
        );
        assert!(
            work.0 == cost && matches!(work.1, [1..=9, 1..=9, 0]),
            "{huge}: {work:?}"
        );
    }
    // Floats near overflow need the heap, which is as local.
    let mut floats: Vec<f64> = weights.iter().map(|&weight| weight as f64).collect();
    floats[999_999] = f64::MAX;
    let work = route_work(&Grid::new(1000, 1000, floats).unwrap(), (40, 40), (42, 43));
    assert!(
        work.0 == cost && matches!(work.1, [1..=9, 0, 1..200]),
        "{work:?}"
    );
}

#[test]
fn an_edit_that_is_taken_back_leaves_no_trace_in_the_work() {
    let mut grid = Grid::new(400, 400, vec![3.0; 160_000]).unwrap();
    grid.set_wall((200, 200)).unwrap();
    let work = |grid: &Grid| {
        (
            route_work(grid, (200, 100), (200, 300)),
            grid.weights.range(),
        )
    };
    let before = work(&grid);
    for weight in [0.0, 0.5, 1e300, -1.0] {
        grid.set((7, 390), weight).unwrap();
        assert!(
            weight < 0.0 || work(&grid) != before,
            "{weight} changed nothing"
        );
        let copy = grid.clone();
        grid.set((7, 390), 3).unwrap();
        assert_eq!(work(&grid), before, "after {weight}");
        assert!(
            weight < 0.0 || work(&copy) != before,
            "the copy lost {weight}"
        );
    }
}

#[test]
fn short_routes_on_free_ground_need_no_search() {
    for moves in [Moves::Four, Moves::Eight, Moves::Sixteen, Moves::HexOddR] {
        for charge in [Charge::Enter, Charge::Leave, Charge::Mean] {
            let rules = Rules::new().with_moves(moves).with_charge(charge);
            let mut grid = Grid::new(300, 300, vec![0u8; 90_000])
                .unwrap()
                .with_rules(rules);
            assert_eq!(
                route_work(&grid, (5, 5), (8, 7)),
                (0.0, [0; 3]),
                "{rules:?}"
            );
            (0..9).for_each(|row| grid.set_wall((row, 6)).unwrap());
            assert_eq!(
                route_work(&grid, (5, 5), (5, 7)),
                (0.0, [0; 3]),
                "round a wall, {rules:?}"
            );
            assert_eq!(
                grid.route((5, 5), (5, 7)),
                grid.field([(5, 5)]).unwrap().route((5, 7))
            );
        }
    }
}

#[test]
fn a_small_budget_stays_small_on_a_strip() {
    let (strip, mut solver) = (
        Grid::new(3, 50_000, vec![1u8; 150_000]).unwrap(),
        Solver::new(),
    );
    solver
        .field_with(&strip, [(1, 500)], FieldOptions::new().with_budget(3))
        .unwrap();
    assert_eq!(
        (
            solver.search.work.tile_visits,
            solver.search.work.expansions
        ),
        (1, 0)
    );
}

#[test]
fn every_engine_heads_for_its_goal_and_touches_little_else() {
    let world = scenes::plain(512, 512, |row, col| ((row, col) != (200, 250)).then_some(3));
    let grid = scenes::grid(&world, Kind::U8);
    for runner in &mut Runner::all() {
        runner
            .route(&grid, &[Cell::new(200, 100)], &[Cell::new(200, 400)], None)
            .unwrap()
            .unwrap();
        let (work, touched) = (runner.work(), runner.distances().tiles.touched.len());
        assert!(
            work.tile_visits < 30 && work.expansions < 2500 && touched < 70,
            "{runner}: {work:?} in {touched} tiles"
        );
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn a_queue_goes_on_from_the_distances_of_the_sweeps() {
    // Open ground, and beyond it one long staircase.
    let weight = |row: usize, col: usize| match worst::CASES[2].1(row.saturating_sub(100), col, 300)
    {
        weight if row >= 100 && weight == worst::WALL => None,
        _ => Some(1),
    };
    let mut world = scenes::plain(400, 300, |row, col| {
        weight(row, col).filter(|_| row != 99 || col == 0)
    });
    for (moves, charge, queue) in [
        ("four", "enter", Engine::Buckets),
        ("four", "mean", Engine::HeapFloat),
    ] {
        (world.moves, world.charge) = (moves, charge);
        let runners = &mut [Runner::free()];
        let source = [((0, 299), Num::Int(0))];
        check_field(
            runners,
            &world,
            &scenes::grid(&world, Kind::U8),
            &source,
            (false, None),
            charge,
        );
        let (work, open) = (
            runners[0].work(),
            world.weights.iter().flatten().count() as u64,
        );
        assert_eq!(runners[0].engine(), queue);
        assert!(
            work.swept >= 99 * 300 && work.swept + work.expansions < open + open / 20,
            "{work:?} for {open} cells"
        );
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn open_ground_stays_on_the_sweeps_under_every_rule() {
    const SIDE: usize = 300;
    let dice = &mut Dice(3);
    let world = scenes::plain(SIDE, SIDE, |row, _| {
        (row == 0 || dice.below(5) > 0).then(|| dice.pick(&[1, 1, 1, 7]))
    });
    let under = |rules: Rules| scenes::grid(&world, Kind::U8).with_rules(rules);
    let moving = |moves| Rules::new().with_moves(moves);
    let heights = || {
        (0..SIDE * SIDE)
            .map(|at| ((at / SIDE) as f64 / 9.0).sin() + ((at % SIDE) as f64 / 5.0).cos())
            .collect::<Vec<_>>()
    };
    let ledges: Vec<bool> = (0..SIDE * SIDE).map(|at| at % 7 == 0).collect();
    let leaps =
        [(2, 0), (0, 2), (-2, -1), (1, 1), (-1, 2), (1, -2)].map(|offset| (offset, Some(1.0)));
    let mut cases = vec![
        (under(Rules::new()), Engine::Sweep16),
        (
            under(Rules::new().with_charge(Charge::Leave)),
            Engine::Sweep16,
        ),
        (
            under(moving(Moves::Eight).with_diagonal(2.0).unwrap()),
            Engine::Sweep32,
        ),
        (
            under(moving(Moves::Eight).with_charge(Charge::Mean)),
            Engine::SweepFloat,
        ),
        (under(moving(Moves::Sixteen)), Engine::SweepFloat),
        (under(moving(Moves::HexEvenQ)), Engine::Sweep32),
        (under(Rules::new().with_wrap(Wrap::Both)), Engine::Sweep32),
        (
            under(Rules::new()).with_own_moves(leaps).unwrap(),
            Engine::Sweep32,
        ),
        (
            under(Rules::new()).with_blocked((-1, 0), &ledges).unwrap(),
            Engine::Sweep32,
        ),
        (
            under(Rules::new())
                .with_links([((0, 5), (0, 250), 3)])
                .unwrap(),
            Engine::Sweep32,
        ),
    ];
    for walk in [
        Walk::Tobler,
        Walk::NAISMITH,
        Walk::Surface,
        Walk::Table(vec![(-1.0, 0.5), (1.0, 3.0)]),
    ] {
        cases.push((
            under(moving(Moves::Sixteen))
                .with_elevation(heights(), walk)
                .unwrap(),
            Engine::SweepFloat,
        ));
    }
    #[cfg(feature = "geodesic")]
    cases.push((
        under(moving(Moves::Eight))
            .with_geodesic(&Vec::from_iter((0..SIDE).map(|row| row as f64 / 5.0)), 0.2)
            .unwrap(),
        Engine::SweepFloat,
    ));
    let mut solver = Solver::new();
    for (index, (grid, engine)) in cases.into_iter().enumerate() {
        assert!(
            solver.field(&grid, [(0, 0)]).unwrap().reached().count() > SIDE * SIDE / 2,
            "case {index}"
        );
        assert_eq!(solver.search.engine, engine, "case {index}");
    }
}

/// The plain heap of the benchmark spends about 10 units on a cell of a four-move route in a
/// corridor, and 60 or more on a wide front; on an eight-move field, 20 and 100. A search must
/// either stay on the sweeps for well under the larger figure, or leave them so soon that a queue,
/// which takes each cell about once, does nearly all the work.
#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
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
        let runners = &mut [Runner::free()];
        let check_work = |work: Work, on_tiles: u64, wasted: u64| {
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
                work.expansions <= 2 * open,
                "{name}: {work:?} for {open} cells"
            );
        };
        check_route(
            runners,
            &world,
            &scenes::grid(&world, Kind::U8),
            &[(0, 0)],
            &[(SIDE - 1, SIDE - 1)],
            name,
        );
        check_work(runners[0].work(), 10, 3);

        let world = World {
            moves: "eight",
            charge: "mean",
            ..world
        };
        let source = [((0, 0), Num::Int(0))];
        check_field(
            runners,
            &world,
            &scenes::grid(&world, Kind::U8),
            &source,
            (false, None),
            name,
        );
        check_work(runners[0].work(), 40, 6);
    }
}

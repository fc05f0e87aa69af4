//! Plain routes on even ground, which jump points answer, against the oracle.

use super::checks::{check_route, rounds};
use super::oracle::World;
use super::runner::Runner;
use super::scenes::{self, Dice, KINDS, Kind};
use crate::{Cell, Grid, RouteOptions, Solver};

fn open_ground(rows: usize, cols: usize, weight: u64) -> World {
    World {
        moves: "eight",
        ..scenes::plain(rows, cols, |_, _| Some(weight))
    }
}

/// Up to three patches a side, with long walls and any rule that leaves the ground even.
fn walled(dice: &mut Dice) -> World {
    let (rows, cols) = (1 + dice.below(140), 1 + dice.below(140));
    let mut world = open_ground(rows, cols, dice.pick(&[1, 7]));
    world.open_sides = dice.below(3);
    world.charge = dice.pick(&["enter", "leave", "mean"]);
    world.charge_start = dice.pick(&[false, true]);
    (world.height, world.width, world.diagonal) = dice.pick(&[
        (1.0, 1.0, None),
        (0.3, 0.7, None),
        (1.0, 1.0, Some(1.0)),
        (2.0, 2.0, Some(3.0)),
    ]);
    for _ in 0..dice.below(14) {
        let ((row, col), (down, right)) = (dice.cell(&world), dice.pick(&[(0, 1), (1, 0), (1, 1)]));
        for along in 0..dice.below(90) {
            let (row, col) = ((row + along * down) % rows, (col + along * right) % cols);
            world.weights[row * cols + col] = None;
        }
    }
    world
}

#[test]
fn routes_among_walls_are_cheapest_and_need_no_tiles() {
    let (runners, seeds) = (&mut [Runner::free()], rounds(150));
    let mut jumped = 0;
    for seed in seeds.clone() {
        let dice = &mut Dice(seed);
        let (world, what) = (walled(dice), format!("seed {seed}"));
        let grid = scenes::grid(&world, dice.pick(&KINDS[..4]));
        let (from, to) = (dice.cell(&world), dice.cell(&world));
        check_route(runners, &world, &grid, &[from], &[to], &what);
        jumped += u64::from(runners[0].work().tile_visits == 0);
    }
    assert!(jumped > seeds.end * 2 / 3, "{jumped}");
}

#[test]
fn a_budget_admits_the_route_that_costs_just_that_and_no_dearer_one() {
    let solver = &mut Solver::new();
    for seed in rounds(100) {
        let dice = &mut Dice(seed);
        let world = walled(dice);
        let grid = scenes::grid(&world, Kind::U8);
        let (from, to) = (dice.cell(&world), dice.cell(&world));
        let Some(route) = solver.route(&grid, from, to).unwrap() else {
            continue;
        };
        let mut within = |budget: f64, partial: bool| {
            let options = RouteOptions::new()
                .with_budget(budget)
                .with_partial(partial);
            solver.route_with(&grid, from, to, options).unwrap()
        };
        let cost = route.cost().to_f64();
        assert_eq!(within(cost, false), Some(route), "seed {seed}");
        if cost > 10.0 {
            assert_eq!(within(cost - 0.01, false), None, "seed {seed}");
            let short = within(cost - 0.01, true).unwrap();
            assert!(!short.reached_goal() && short.cost() < cost, "seed {seed}");
        }
    }
}

#[test]
fn noise_is_handed_to_the_sweeps() {
    let (dice, runners) = (&mut Dice(1), &mut [Runner::free()]);
    let mut world = open_ground(150, 150, 1);
    for _ in 0..6000 {
        world.weights[1 + dice.below(150 * 150 - 2)] = None;
    }
    let grid = scenes::grid(&world, Kind::U8);
    check_route(runners, &world, &grid, &[(0, 0)], &[(149, 149)], "noise");
    assert!(runners[0].work().tile_visits > 0);
}

#[test]
fn an_edit_reaches_the_wall_bits_of_its_own_grid_and_not_a_clones() {
    let passes = |grid: &Grid| {
        let route = grid.route((61, 0), (61, 129)).unwrap().unwrap();
        route.cells().contains(&Cell::new(61, 62))
    };
    let mut grid = scenes::grid(&open_ground(130, 130, 1), Kind::U8);
    assert!(passes(&grid));
    let clone = grid.clone();
    grid.set((61, 62), -1).unwrap();
    assert!(!passes(&grid) && passes(&clone));
    grid.set((61, 62), 1).unwrap();
    assert!(passes(&grid));
    grid.set((61, 62), 9).unwrap();
    assert!(!passes(&grid));
}

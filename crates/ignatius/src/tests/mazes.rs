//! The walk of the maze problem: from each cell, the first of left, down, right, up that is optimal.

use super::checks::rounds;
use super::oracle::{At, Num, World};
use super::runner::{Runner, levels};
use super::scenes::{self, Dice};
use crate::maze::diagonals::Diagonals;
use crate::maze::search::{from_target, steps_in_order, walk};
use crate::{Grid, Solver};

fn expected_steps(world: &World) -> Option<Vec<u8>> {
    let (mut here, target) = ((0, 0), (world.rows - 1, world.cols - 1));
    let remaining = world.field(&[(target, Num::Int(0))], true);
    let remaining = |(row, col): At| remaining[row * world.cols + col];
    remaining(here)?;
    let mut steps = Vec::new();
    while here != target {
        let (row, col) = here;
        let around = [
            (row, col.wrapping_sub(1)),
            (row + 1, col),
            (row, col + 1),
            (row.wrapping_sub(1), col),
        ];
        let total_by = |next| Some(world.step(here, next, true)?.add(remaining(next)?));
        let is_optimal = |&next: &At| total_by(next) == remaining(here);
        let step = around.iter().position(is_optimal).unwrap();
        steps.push(step as u8);
        here = around[step];
    }
    Some(steps)
}

fn bytes(world: &World) -> Vec<u8> {
    let byte = |weight: &Option<Num>| weight.map_or(0, |weight| weight.float() as u8);
    world.weights.iter().map(byte).collect()
}

/// Checks the diagonal sweeps at every level, and says whether they took the maze.
fn diagonals_solve(world: &World, diagonals: &mut Diagonals) -> bool {
    let (expected, weights) = (expected_steps(world), bytes(world));
    let mut answers = levels().into_iter().map(|level| {
        diagonals
            .steps_in_order(level, &weights, world.cols)
            .unwrap()
    });
    let steps = answers.next().unwrap();
    assert!(answers.all(|other| other == steps));
    assert!(
        steps.is_none() || steps == expected,
        "{} columns: {weights:?}",
        world.cols
    );
    steps.is_some()
}

/// Traps and monsters at the given percentages, with the two corners clear.
fn dungeon(dice: &mut Dice, (rows, cols): At, traps: usize, monsters: usize) -> World {
    scenes::plain(rows, cols, |row, col| match dice.below(100) {
        _ if row + col < 3 || row + col + 5 > rows + cols => Some(1),
        roll if roll < traps => None,
        roll if roll < traps + monsters => Some(2 + dice.below(9) as u64),
        _ => Some(1),
    })
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn every_engine_agrees_at_every_size_around_the_tile_edges() {
    let mut runners = Runner::all();
    let dice = &mut Dice(7);
    let sides = || (1..=4).chain(14..=18).chain(30..=34).chain(47..=49);
    for (rows, cols) in sides().flat_map(|rows| sides().map(move |cols| (rows, cols))) {
        let weights = [0, 1, 1, 1, 1, 1, 2, 10].map(|weight| Some(weight).filter(|&w| w > 0));
        let world = scenes::plain(rows, cols, |_, _| dice.pick(&weights));
        let expected = expected_steps(&world);
        let grid = Grid::new(rows, cols, bytes(&world)).unwrap().with_wall(0);
        assert_eq!(
            steps_in_order(&grid, &mut Solver::new()).unwrap(),
            expected,
            "{rows} x {cols}"
        );
        let query = from_target(&grid).unwrap();
        for runner in &mut runners {
            assert!(runner.search(&grid, &query, None).unwrap());
            assert_eq!(
                walk(&grid, &query, runner.distances()).unwrap(),
                expected,
                "{rows} x {cols}: {runner}"
            );
        }
    }
}

#[test]
fn diagonals_agree_at_any_size_and_density() {
    let (mut diagonals, mut solved) = (Diagonals::default(), 0);
    let seeds = rounds(600);
    for seed in seeds.clone() {
        let dice = &mut Dice(seed);
        let mut side = || match dice.below(3) {
            0 => dice.pick(&[1, 2, 3, 4, 5, 63, 64, 65, 100, 127, 128]),
            1 => 1 + dice.below(20),
            _ => 1 + dice.below(128),
        };
        let size = (side(), side());
        let (traps, monsters) = (dice.below(40), dice.below(100));
        let world = dungeon(dice, size, traps, monsters);
        solved += u64::from(diagonals_solve(&world, &mut diagonals));
    }
    assert!(solved > seeds.end / 2, "only {solved} were taken");
}

#[test]
fn diagonals_agree_on_excesses_around_a_byte() {
    let mut diagonals = Diagonals::default();
    for excess in 245..265 {
        // Every route crosses each diagonal, and these hold the excess between them.
        let weight = |sum: usize| 1 + (excess as u64).saturating_sub(9 * sum as u64).min(9);
        for wall in [None, Some(20)] {
            let world = scenes::plain(30, 30, |row, col| {
                (wall != Some(row) || col == 3).then(|| weight(row + col))
            });
            assert!(diagonals_solve(&world, &mut diagonals));
        }
    }
}

#[test]
fn diagonals_take_dungeons_and_leave_corridors_and_large_mazes() {
    let (dice, diagonals) = (&mut Dice(1), &mut Diagonals::default());
    for (traps, monsters) in [(0, 0), (20, 25), (0, 100), (25, 50)] {
        let world = dungeon(dice, (100, 100), traps, monsters);
        assert!(diagonals_solve(&world, diagonals), "{traps}, {monsters}");
    }
    assert!(!diagonals_solve(&scenes::snake(99, 100, 10), diagonals));
    assert!(!diagonals_solve(&dungeon(dice, (129, 5), 0, 0), diagonals));
    assert!(!diagonals_solve(&dungeon(dice, (5, 129), 0, 0), diagonals));
}

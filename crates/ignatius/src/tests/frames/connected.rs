//! `connected` is true just where there is a route.

use super::{Classed, START, edit_links};
use crate::tests::checks::{assert_common, rounds};
use crate::tests::scenes::Dice;
use crate::{Cell, Error, Grid, Moves, RouteOptions, Rules, Solver};

#[test]
fn connected_is_true_just_where_there_is_a_route() {
    let mut answers = [0; 2];
    for seed in rounds(250) {
        let dice = &mut Dice(seed * 43);
        let mut scene = Classed::new(dice);
        for round in 0..10 {
            // So many edits are more than the journal keeps.
            let edits = if round == 7 && seed % 16 == 0 {
                12_000
            } else {
                dice.pick(&[1, 1, 5, 90])
            };
            let shared = (round == 5).then(|| scene.grid.clone());
            for _ in 0..edits {
                let (cell, class) = scene.edit(dice);
                scene.grid.set(cell, class).unwrap();
            }
            if round % 4 == 3 {
                let (added, removed, _) = edit_links(dice, &mut scene.world);
                scene
                    .grid
                    .remove_links(removed)
                    .and(scene.grid.add_links(added))
                    .unwrap();
            }
            drop(shared);
            let (world, view) = (&scene.world, scene.grid.with_costs(&scene.table).unwrap());
            let from = dice.cell(world);
            let totals = world.field(&[(from, START)], false);
            for (index, total) in totals.iter().enumerate().skip(round).step_by(7) {
                let to = (index / world.cols, index % world.cols);
                assert_eq!(
                    view.connected(from, to),
                    Ok(total.is_some()),
                    "seed {seed}, round {round}, {from:?} to {to:?}"
                );
                answers[usize::from(total.is_some())] += 1;
            }
        }
    }
    assert_common(answers[0].min(answers[1]), 10_000);
}

/// Rough ground with walls under the rules that the flat oracle lacks, and the same with plain ones.
fn special_grids(dice: &mut Dice) -> Vec<Grid> {
    let mut grid = |planes: usize, walls: usize, moves| {
        let weights = (0..planes * 19 * 37).map(|_| {
            if dice.below(100) < walls {
                -1
            } else {
                1 + dice.below(9) as i8
            }
        });
        let grid = Grid::new(planes * 19, 37, weights.collect()).unwrap();
        let grid = if planes > 1 {
            grid.with_planes(planes).unwrap()
        } else {
            grid
        };
        grid.with_rules(Rules::new().with_moves(moves))
    };
    let mut floors = grid(3, 35, Moves::Four);
    let stack = floors.stack().unwrap();
    let stairs = |nth: usize| {
        (
            stack.cell(nth % 3, nth, nth).unwrap(),
            stack.cell((nth + 1) % 3, nth, nth).unwrap(),
            2,
        )
    };
    floors.add_links((0..19).map(stairs)).unwrap();
    vec![
        floors,
        grid(4, 65, Moves::Six),
        grid(3, 85, Moves::TwentySix),
        grid(1, 55, Moves::Any),
        grid(1, 30, Moves::Eight)
            .with_turn_cost(3.0)
            .unwrap()
            .with_max_turn(45.0)
            .unwrap(),
    ]
}

fn any_cell(dice: &mut Dice, grid: &Grid) -> Cell {
    let (row, col) = (dice.below(19), dice.below(37));
    grid.stack().map_or(Cell::new(row, col), |stack| {
        stack.cell(dice.below(stack.shape().0), row, col).unwrap()
    })
}

#[test]
fn volumes_floors_turns_and_any_angle_are_connected_and_sliced_alike() {
    let mut found = 0;
    for seed in rounds(6) {
        let dice = &mut Dice(seed);
        for mut grid in special_grids(dice) {
            for _ in 0..25 {
                grid.set(any_cell(dice, &grid), dice.pick(&[-1, 3]))
                    .unwrap();
                let (from, to) = (any_cell(dice, &grid), any_cell(dice, &grid));
                let route = grid.route(from, to).unwrap();
                assert_eq!(
                    grid.connected(from, to),
                    Ok(route.is_some()),
                    "{grid:?}, seed {seed}"
                );
                let mut search = grid.begin_route(from, to, RouteOptions::new()).unwrap();
                while !search.advance(&grid, 1).unwrap() {}
                assert_eq!(search.route(), route.as_ref(), "{grid:?}, seed {seed}");
                found += usize::from(route.is_some());
            }
        }
    }
    assert_common(found, 50);
}

#[test]
fn the_monitor_stops_the_passes_over_a_grid() {
    let mut grid = Grid::new(700, 700, vec![1u8; 490_000]).unwrap();
    let (mut stopped, mut solver) = (Solver::new(), Solver::new());
    stopped.set_monitor(|_| std::ops::ControlFlow::Break(()));
    let far = RouteOptions::new().with_within(1000);
    assert_eq!(
        stopped.route_with(&grid, (0, 0), (0, 0), far),
        Err(Error::Cancelled)
    );
    // First with no regions, and then with some that are far behind.
    for (weight, is_joined) in [(1, true), (-1, false)] {
        grid.paste((300, 0), &Grid::new(20, 700, vec![weight; 14_000]).unwrap())
            .unwrap();
        assert_eq!(
            stopped.connected(&grid, (0, 0), (699, 0)),
            Err(Error::Cancelled)
        );
        assert_eq!(solver.connected(&grid, (0, 0), (699, 0)), Ok(is_joined));
    }
}

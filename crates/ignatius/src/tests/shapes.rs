//! Line of sight, smoothing, waypoints and large units, against plain geometry.

use super::checks::{at, rounds};
use super::options::small_world;
use super::oracle::{At, World};
use super::scenes::{self, Dice, Kind, number};
use crate::{Cell, Grid, Moves, Rules};

/// A cell's centre on the plane, with a cell size of one.
fn centre(world: &World, (row, col): (isize, isize)) -> (f64, f64) {
    let (along, across) = world.centre((row, col));
    match world.is_hexagonal() {
        true => (along as f64 / 2.0, across as f64 * 0.75f64.sqrt()),
        false => (row as f64, col as f64),
    }
}

/// The mean weight under a line that is moved a hair to one side, by clipping it to every cell.
/// Cells that it crosses only for a hair's length count only if `grazes`.
fn mean_weight(world: &World, [a, b]: [At; 2], side: f64, grazes: bool) -> f64 {
    let signed = |(row, col): At| (row as isize, col as isize);
    let (from, to) = (centre(world, signed(a)), centre(world, signed(b)));
    let way = (to.0 - from.0, to.1 - from.1);
    let from = (from.0 - way.1 * side * 1e-9, from.1 + way.0 * side * 1e-9);
    let squared = |(x, y): (f64, f64)| (x - from.0).powi(2) + (y - from.1).powi(2);
    let mut mean = 0.0;
    for cell in (-1..=world.rows as isize)
        .flat_map(|row| (-1..=world.cols as isize).map(move |col| (row, col)))
    {
        let (here, mut enters, mut leaves) = (centre(world, cell), 0f64, 1f64);
        for (down, right) in (0..9)
            .filter(|&index| index != 4)
            .map(|index| (index / 3 - 1, index % 3 - 1))
        {
            let other = centre(world, (cell.0 + down, cell.1 + right));
            let rate = 2.0 * (way.0 * (other.0 - here.0) + way.1 * (other.1 - here.1));
            let room = squared(other) - squared(here);
            match rate {
                1e-9.. => leaves = leaves.min(room / rate),
                ..-1e-9 => enters = enters.max(room / rate),
                _ if room < 0.0 => leaves = -1.0,
                _ => {}
            }
        }
        if leaves - enters > if grazes { 0.0 } else { 1e-6 } {
            let weight = world.weight((cell.0 as usize, cell.1 as usize));
            mean += weight.map_or(f64::INFINITY, |weight| weight.float() * (leaves - enters));
        }
    }
    mean
}

fn flat_world(dice: &mut Dice) -> World {
    let (walls, most) = (dice.pick(&[3, 10, 25]), dice.pick(&[1, 1, 2, 9]));
    let (rows, cols) = (1 + dice.below(14), 1 + dice.below(14));
    let mut world = scenes::plain(rows, cols, |_, _| {
        (dice.below(100) >= walls).then(|| 1 + dice.below(most) as u64)
    });
    let layouts = ["odd-r", "even-r", "odd-q", "even-q", "axial"];
    let hexagons = dice.pick(&layouts);
    world.moves = dice.pick(&["four", "eight", "eight", "sixteen", hexagons, hexagons]);
    world.open_sides = if world.is_hexagonal() {
        0
    } else {
        dice.below(3)
    };
    world
}

#[test]
fn line_of_sight_is_symmetric_and_keeps_the_corner_rule() {
    for seed in rounds(300) {
        let dice = &mut Dice(seed * 89);
        let world = flat_world(dice);
        let grid = scenes::grid(&world, Kind::U8);
        for _ in 0..20 {
            let ends = [dice.cell(&world), dice.cell(&world)];
            let sees = grid.line_of_sight(ends[0], ends[1]).unwrap();
            assert_eq!(
                grid.line_of_sight(ends[1], ends[0]),
                Ok(sees),
                "seed {seed}"
            );
            let clear = |grazes| {
                [1.0, -1.0].map(|side| mean_weight(&world, ends, side, grazes).is_finite())
            };
            // With one side open, the line may pass one wall on its left and the next on its right.
            let (surely, perhaps) = match world.open_sides {
                _ if world.is_hexagonal() => {
                    let signed = |(row, col): At| world.centre((row as isize, col as isize));
                    let (a, b) = (signed(ends[0]), signed(ends[1]));
                    let along_edges = a.0 == b.0 || a.0.abs_diff(b.0) == 3 * a.1.abs_diff(b.1);
                    (clear(false).contains(&true), clear(false)[0] || along_edges)
                }
                0 => (clear(false)[0], clear(false)[0]),
                1 => (clear(true).contains(&true), clear(false)[0]),
                _ => (clear(true) == [true; 2], clear(true) == [true; 2]),
            };
            assert!(surely <= sees && sees <= perhaps, "seed {seed}: {ends:?}");
        }
    }
}

#[test]
fn one_open_side_is_needed_between_two_walls() {
    let mut world = scenes::plain(3, 3, |row, col| (row + col != 1).then_some(1));
    world.open_sides = 1;
    assert_eq!(
        scenes::grid(&world, Kind::U8).line_of_sight((0, 0), (2, 2)),
        Ok(false)
    );
    (world.moves, world.open_sides) = ("axial", 0);
    assert_eq!(
        scenes::grid(&world, Kind::U8).line_of_sight((0, 0), (1, 1)),
        Ok(false)
    );
}

#[test]
fn a_smoothed_route_is_in_sight_and_no_dearer() {
    let (mut before, mut after) = (0, 0);
    for seed in rounds(400) {
        let dice = &mut Dice(seed * 97);
        let world = flat_world(dice);
        let grid = scenes::grid(&world, Kind::U8);
        let Some(route) = grid.route(dice.cell(&world), dice.cell(&world)).unwrap() else {
            continue;
        };
        let (cells, taut) = (route.cells(), grid.smooth(route.cells()).unwrap());
        assert_eq!((taut.first(), taut.last()), (cells.first(), cells.last()));
        let price = |pair: &[Cell]| {
            let [a, b] = [pair[0], pair[1]]
                .map(|cell| centre(&world, (cell.row as isize, cell.col as isize)));
            let means = [1.0, -1.0]
                .map(|side| mean_weight(&world, [at(pair[0]), at(pair[1])], side, false));
            means[0].min(means[1]) * (a.0 - b.0).hypot(a.1 - b.1)
        };
        for pair in taut.windows(2) {
            assert_eq!(
                grid.line_of_sight(pair[0], pair[1]),
                Ok(true),
                "seed {seed}"
            );
            let [first, last] =
                [0, 1].map(|end| cells.iter().position(|&cell| cell == pair[end]).unwrap());
            let replaced: f64 = cells[first..=last].windows(2).map(price).sum();
            assert!(
                world.is_hexagonal() || price(pair) <= replaced + 1e-4,
                "seed {seed}"
            );
        }
        (before, after) = (before + route.waypoints().count(), after + taut.len());
    }
    assert!(after * 5 < before * 4, "{after} of {before}");
}

#[test]
fn any_route_can_be_smoothed_and_measured() {
    for seed in rounds(600) {
        let dice = &mut Dice(seed * 101);
        let (world, kind) = small_world(dice);
        let grid = scenes::grid(&world, kind);
        let Some(route) = grid.route(dice.cell(&world), dice.cell(&world)).unwrap() else {
            continue;
        };
        for waypoints in [
            route.waypoints().collect(),
            grid.smooth(route.cells()).unwrap(),
        ] {
            let mut cells = route.cells().iter();
            assert!(
                waypoints
                    .iter()
                    .all(|waypoint| cells.any(|cell| cell == waypoint)),
                "seed {seed}"
            );
            assert_eq!(
                (waypoints[0], cells.next()),
                (route.cells()[0], None),
                "seed {seed}"
            );
        }
        // Where every cell weighs one, a step costs its length.
        let mut level = scenes::plain(world.rows, world.cols, |_, _| Some(1));
        (level.moves, level.height, level.width, level.diagonal) =
            (world.moves, world.height, world.width, world.diagonal);
        (level.extras.own_moves, level.extras.globe) = (world.extras.own_moves, world.extras.globe);
        level.extras.is_warped = world.extras.is_warped;
        if world.extras.links.is_empty() && world.extras.wraps == (false, false) {
            let cells: Vec<At> = route.cells().iter().copied().map(at).collect();
            let length = level.times(&cells).unwrap().pop().unwrap().float();
            assert!(
                (route.length() - length).abs() <= 1e-12 * length,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn smoothing_crosses_no_blocked_move() {
    let fence: Vec<bool> = (0..25).map(|index| index % 5 == 1 && index < 20).collect();
    let grid = Grid::new(5, 5, vec![1u8; 25])
        .unwrap()
        .with_blocked((0, 1), &fence)
        .unwrap();
    let route = grid.route((0, 0), (0, 4)).unwrap().unwrap();
    assert!(
        grid.smooth(route.cells())
            .unwrap()
            .iter()
            .any(|cell| cell.row == 4)
    );
}

#[test]
fn hexagons_in_a_line_have_no_waypoint_between() {
    let rules = Rules::new().with_moves(Moves::HexOddR);
    let grid = Grid::new(7, 7, vec![1u8; 49]).unwrap().with_rules(rules);
    assert_eq!(
        grid.route((0, 0), (6, 3))
            .unwrap()
            .unwrap()
            .waypoints()
            .count(),
        2
    );
}

#[test]
fn a_large_unit_pays_the_dearest_cell_that_it_covers() {
    for seed in rounds(400) {
        let dice = &mut Dice(seed * 103);
        let (world, kind) = small_world(dice);
        let (height, width) = (dice.pick(&[1, 2, 3, 7]), dice.pick(&[2, 2, 5, 40]));
        let Ok(grid) = scenes::grid(&world, kind).for_size(height, width) else {
            assert!(world.is_hexagonal() && world.moves != "axial");
            continue;
        };
        let covered = |index: usize| {
            let (world, (top, left)) = (&world, (index / world.cols, index % world.cols));
            (0..height * width).map(move |part| {
                world.shifted(
                    (top, left),
                    ((part / width) as isize, (part % width) as isize),
                )
            })
        };
        let mut large = world.clone();
        for index in 0..world.weights.len() {
            let weights: Option<Vec<_>> = covered(index).map(|cell| world.weight(cell?)).collect();
            large.weights[index] =
                weights.and_then(|all| all.into_iter().reduce(|a, b| if b > a { b } else { a }));
            assert_eq!(
                grid.get((index / world.cols, index % world.cols))
                    .map(number),
                large.weights[index],
                "seed {seed}"
            );
            for (ours, theirs) in large.extras.blocked.iter_mut().zip(&world.extras.blocked) {
                ours.1[index] = covered(index)
                    .flatten()
                    .any(|(row, col)| theirs.1[row * world.cols + col]);
            }
        }
        let sources = [dice.cell(&world), dice.cell(&world), dice.cell(&world)];
        let (found, expected) = (
            grid.field(sources).unwrap(),
            scenes::grid(&large, kind).field(sources).unwrap(),
        );
        assert!(found.reached().eq(expected.reached()), "seed {seed}");
    }
}

#[test]
fn own_moves_along_the_compass_keep_their_own_lengths() {
    let moves = [((0, -1), 1.0), ((1, 0), 2.0), ((0, 1), 5.0), ((-1, 0), 3.0)];
    let grid = Grid::new(3, 3, vec![1u8; 9]).unwrap();
    let grid = grid
        .with_own_moves(moves.map(|(offset, length)| (offset, Some(length))))
        .unwrap();
    let length = |from, to| grid.route(from, to).unwrap().unwrap().length();
    assert_eq!(
        (length((0, 0), (2, 2)), length((2, 2), (0, 0))),
        (14.0, 8.0)
    );
}

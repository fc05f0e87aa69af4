//! Clearance, snapping and stopping within a distance, against a look at every pair of cells.

use super::checks::{assert_common, assert_near, at, rounds};
use super::oracle::{At, Num, World};
use super::scenes::{self, Dice, Kind, number};
use crate::{Cell, Grid, Moves, RouteOptions, Rules, Snapper, Solver};

/// Between centres, the short way round.
fn distance(world: &World, a: At, b: At) -> f64 {
    let rounds = |wraps: bool, size: usize| {
        (-1..=1).map(move |times| times * size as isize * isize::from(wraps))
    };
    let images = rounds(world.extras.wraps.0, world.rows)
        .flat_map(|down| rounds(world.extras.wraps.1, world.cols).map(move |right| (down, right)));
    let to_image = |(down, right): (isize, isize)| {
        let (a, b) = (
            (a.0 as isize, a.1 as isize),
            (b.0 as isize + down, b.1 as isize + right),
        );
        if !world.is_hexagonal() {
            return ((a.0 - b.0) as f64 * world.height).hypot((a.1 - b.1) as f64 * world.width);
        }
        let (a, b) = (world.centre(a), world.centre(b));
        ((a.0 - b.0) as f64 / 2.0).hypot((a.1 - b.1) as f64 * 0.75f64.sqrt()) * world.width
    };
    images.map(to_image).fold(f64::INFINITY, f64::min)
}

fn cells(world: &World) -> impl Iterator<Item = At> + Clone {
    (0..world.weights.len()).map(|index| (index / world.cols, index % world.cols))
}

/// Squares or hexagons whose edges may join, with few walls or many.
fn any_world(dice: &mut Dice) -> World {
    let (size, walls) = (
        (1 + dice.below(22), 1 + dice.below(22)),
        dice.pick(&[0, 2, 30, 90]),
    );
    let mut world = scenes::plain(size.0, size.1, |_, _| {
        (dice.below(100) >= walls).then(|| 1 + dice.below(9) as u64)
    });
    world.moves = dice.pick(&[
        "four", "eight", "eight", "odd-r", "even-r", "odd-q", "even-q", "axial",
    ]);
    (world.height, world.width) = dice.pick(&[(1.0, 1.0), (0.05, 0.05), (3.0, 4.0), (0.7, 0.3)]);
    if world.is_hexagonal() {
        world.height = world.width;
    }
    let mut wraps =
        |size: usize| size.is_multiple_of(2) && world.moves != "axial" && dice.below(2) == 0;
    world.extras.wraps = (wraps(size.0), wraps(size.1));
    world
}

#[test]
fn clearance_is_the_distance_to_the_nearest_wall() {
    for seed in rounds(200) {
        let dice = &mut Dice(seed);
        let world = any_world(dice);
        let grid = scenes::grid(&world, Kind::U8);
        let radius = world.width * dice.pick(&[0.0, 1.0, 1.5, 3.0]);
        let (clearance, round) = (grid.clearance().unwrap(), grid.for_radius(radius).unwrap());
        let walls = Vec::from_iter(cells(&world).filter(|&cell| world.weight(cell).is_none()));
        for (cell, found) in cells(&world).zip(clearance) {
            let least = walls
                .iter()
                .map(|&wall| distance(&world, cell, wall))
                .fold(f64::INFINITY, f64::min);
            assert!(
                found == least || (found - least).abs() < 1e-12,
                "seed {seed}, {cell:?}: {found} for {least}"
            );
            assert_eq!(
                round.get(cell),
                grid.get(cell).filter(|_| least > radius - 1e-12),
                "seed {seed}, {cell:?}"
            );
        }
    }
}

#[test]
fn distances_cross_the_planes_of_a_volume_and_no_floors() {
    let dice = &mut Dice(1);
    let weights = Vec::from_iter((0..4 * 5 * 6).map(|index| {
        if index < 90 && dice.below(9) == 0 {
            -1
        } else {
            1
        }
    }));
    let floors = Grid::new(20, 6, weights.clone())
        .unwrap()
        .with_planes(4)
        .unwrap();
    let volume = floors
        .clone()
        .with_rules(Rules::new().with_moves(Moves::Six))
        .with_depth(1.5)
        .unwrap();
    let place = |index: usize| {
        [
            (index / 30) as f64 * 1.5,
            (index / 6 % 5) as f64,
            (index % 6) as f64,
        ]
    };
    for (grid, is_volume) in [(&floors, false), (&volume, true)] {
        for (index, found) in grid.clearance().unwrap().into_iter().enumerate() {
            let walls = (0..weights.len())
                .filter(|&wall| weights[wall] < 0 && (is_volume || wall / 30 == index / 30));
            let squares = walls.map(|wall| {
                (0..3)
                    .map(|axis| (place(wall)[axis] - place(index)[axis]).powi(2))
                    .sum()
            });
            assert_eq!(
                found,
                squares.fold(f64::INFINITY, f64::min).sqrt(),
                "{index}"
            );
        }
        let stack = grid.stack().unwrap();
        let (from, above) = (stack.cell(3, 0, 0).unwrap(), stack.cell(2, 0, 0).unwrap());
        for reach in [1.5, f64::INFINITY] {
            let route = grid
                .route_with(from, above, RouteOptions::new().with_within(reach))
                .unwrap();
            assert_eq!(
                route.map(|route| route.cells().len()),
                is_volume.then_some(1)
            );
        }
    }
}

/// The first of the nearest open cells within `reach` of any of some.
fn nearest_open(world: &World, ends: &[At], reach: f64) -> Option<(At, f64)> {
    let to_ends = |cell| {
        ends.iter()
            .map(|&end| distance(world, cell, end))
            .fold(f64::INFINITY, f64::min)
    };
    let open = cells(world)
        .filter(|&cell| world.weight(cell).is_some())
        .map(|cell| (cell, to_ends(cell)));
    open.filter(|found| found.1 <= reach + 1e-12)
        .reduce(|a, b| if b.1 < a.1 - 1e-12 { b } else { a })
}

#[test]
fn routes_snap_their_ends_and_stop_within_a_distance() {
    let (solver, mut found) = (&mut Solver::new(), 0);
    for seed in rounds(500) {
        let (dice, what) = (&mut Dice(seed * 3), &format!("seed {seed}"));
        let mut world = any_world(dice);
        if world.height != world.width {
            // Equal distances must not differ by rounding, or the first of them is anyone's guess.
            (world.height, world.width) = (3.0, 4.0);
        }
        let (grid, from) = (scenes::grid(&world, Kind::U8), dice.cell(&world));
        let goals = Vec::from_iter((0..dice.pick(&[1, 3, 40])).map(|_| dice.cell(&world)));
        let [snap, within] =
            [(); 2].map(|()| dice.pick(&[0.0, 0.0, 1.0, 2.5, 5.0, 99.0]) * world.width);

        let area = Vec::from_iter(goals.iter().map(Cell::from));
        let (nearest, expected) = (
            grid.nearest_open(&area, snap).unwrap(),
            nearest_open(&world, &goals, snap),
        );
        assert_eq!(
            nearest.map(|found| at(found.0)),
            expected.map(|found| found.0),
            "{what}"
        );
        assert!(
            nearest
                .zip(expected)
                .is_none_or(|(a, b)| (a.1 - b.1).abs() < 1e-12),
            "{what}"
        );
        let (rows, cols, rules) = (world.rows, world.cols, grid.rules());
        let mut snapper = Snapper {
            rows,
            cols,
            rules,
            lengths: None,
            is_open: &mut |cell| grid.get(cell).is_some(),
        };
        assert_eq!(
            snapper.nearest_open(&[], &area, snap),
            Ok(nearest),
            "{what}"
        );
        let centres = Vec::from_iter(
            goals
                .iter()
                .map(|goal| [goal.0 as f64 + 0.5, goal.1 as f64 + 0.5]),
        );
        let from_points = snapper.nearest_open(&centres, &[], snap).unwrap();
        let rounded = |found: Option<(Cell, f64)>| found.map(|found| found.1 as f32);
        assert_eq!(rounded(from_points), rounded(nearest), "{what}");

        let snapped = |end: At| nearest_open(&world, &[end], snap).map_or(end, |found| found.0);
        let totals = world.field(&[(snapped(from), Num::Int(0))], false);
        let moved = Vec::from_iter(goals.iter().copied().map(snapped));
        let goal_of = |cell| {
            moved
                .iter()
                .position(|&goal| distance(&world, cell, goal) <= within + 1e-12)
        };
        let stops = cells(&world)
            .zip(totals)
            .filter_map(|(cell, total)| Some((total?, goal_of(cell)?, cell)));
        let best = stops.reduce(|a, b| if b < a { b } else { a });
        let mut options = RouteOptions::new().with_snap(snap);
        if within > 0.0 {
            options = options.with_within(within);
        }
        let route = solver
            .route_any_with(&grid, [from], &goals, options)
            .unwrap();
        assert_eq!(route.is_some(), best.is_some(), "{what}");
        if let Some((route, (total, goal, end))) = route.zip(best) {
            assert_near(number(route.cost()), total, 0.0, what);
            let ends = [route.cells()[0], route.cells()[route.cells().len() - 1]].map(at);
            assert_eq!(
                (ends, route.goal_index()),
                ([snapped(from), end], Some(goal)),
                "{what}"
            );
            found += 1;
        }
    }
    assert_common(found, 200);
}

#[test]
fn snapping_an_area_on_walls_reads_each_cell_a_few_times() {
    const SIDE: usize = 400;
    let area =
        Vec::from_iter((0..100 * 100).map(|index| Cell::new(150 + index / 100, 150 + index % 100)));
    let mut reads = 0;
    let is_open = &mut |cell: Cell| {
        reads += 1;
        cell.row == 0
    };
    let mut snapper = Snapper {
        rows: SIDE,
        cols: SIDE,
        rules: Rules::new(),
        lengths: None,
        is_open,
    };
    assert_eq!(
        snapper.nearest_open(&[], &area, 1e9),
        Ok(Some((Cell::new(0, 150), 150.0)))
    );
    assert!(reads < 5 * SIDE * SIDE, "{reads}");
}

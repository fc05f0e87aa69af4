//! Prepared maps against the oracle, under every rule and with edits between queries.

use super::checks::{assert_common, assert_near, check_legal, rounds};
use super::oracle::{At, Num, World};
use super::scenes::{self, Dice, KINDS, Kind, cost, number};
use crate::{Cell, Error, Grid, PreparedMap, RouteOptions, Solver};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

fn method(map: &PreparedMap) -> String {
    format!("{map:?}").split('"').nth(1).unwrap().to_owned()
}

/// Checks every kind of query from one cell to a few others.
fn check(map: &PreparedMap, solver: &mut Solver, world: &World, dice: &mut Dice, what: &str) {
    let from = dice.cell(world);
    let field = world.field(&[(from, Num::Int(0))], false);
    let (mut cells, mut waypoints) = (vec![Cell::new(9, 9)], vec![Cell::new(9, 9)]);
    for to in [from, dice.cell(world), dice.cell(world), dice.cell(world)] {
        let what = &format!("{what}, {from:?} to {to:?} by {}", method(map));
        let least = field[to.0 * world.cols + to.1];
        assert_eq!(
            map.connected(solver, from, to),
            Ok(least.is_some()),
            "{what}"
        );
        let (route, plain) = (map.route(solver, from, to), map.grid().route(from, to));
        if plain == Err(Error::Overflow) {
            assert_eq!(route, plain, "{what}");
            continue;
        }
        let (route, plain, found) = (route.unwrap(), plain.unwrap(), map.cost(solver, from, to));
        assert_eq!(
            map.cells_into(solver, from, to, &mut cells),
            found,
            "{what}"
        );
        assert_eq!(
            map.waypoints_into(solver, from, to, &mut waypoints),
            found,
            "{what}"
        );
        let (Some(route), Some(least)) = (&route, least) else {
            assert!(
                route.is_none() && least.is_none() && found == Ok(None),
                "{what}"
            );
            assert!(cells.is_empty() && waypoints.is_empty(), "{what}");
            continue;
        };
        check_legal(world, map.grid(), route, what);
        let scale = if world.extras.heights.is_some() {
            60.0
        } else {
            0.0
        };
        for found in [route.cost(), found.unwrap().unwrap()] {
            assert_near(number(found), least, scale, what);
            assert_eq!(
                found.exact().is_some(),
                plain.as_ref().unwrap().cost().exact().is_some()
            );
        }
        if ["landmarks", "plain search"].contains(&&*method(map)) {
            assert_eq!(Some(route), plain.as_ref(), "{what}");
        }
        assert_eq!(cells, route.cells(), "{what}");
        assert!(route.waypoints().eq(waypoints.iter().copied()), "{what}");
        if method(map) == "corner labels" && route.cells() == plain.as_ref().unwrap().cells() {
            assert_eq!(Some(route), plain.as_ref(), "{what}");
        }
    }
}

fn edit(map: &mut PreparedMap, world: &mut World, (row, col): At, weight: Option<Num>) {
    map.set((row, col), weight.map_or((-1).into(), cost))
        .unwrap();
    world.weights[row * world.cols + col] = map.grid().get((row, col)).map(number);
}

#[test]
fn every_rule_agrees_with_the_oracle_through_edits() {
    let (solver, mut methods) = (&mut Solver::new(), BTreeMap::new());
    for seed in rounds(400) {
        let dice = &mut Dice(seed);
        let kind = dice.pick(&KINDS);
        let size = (
            dice.pick(&[1, 9, 18, 33, 49]),
            dice.pick(&[2, 17, 31, 40, 66]),
        );
        let mut world = scenes::random_of_size(dice, kind, size);
        if dice.below(2) == 0 {
            let even = world.weights.iter().flatten().next().copied();
            world
                .weights
                .iter_mut()
                .for_each(|weight| *weight = weight.and(even));
        }
        if dice.below(3) == 0 {
            world = scenes::with_layers(dice, world);
        }
        let (before, what) = (world.weights.clone(), format!("seed {seed}"));
        let mut map = solver.prepare(&scenes::grid(&world, kind)).unwrap();
        let (first_method, mut edited) = (method(&map), Vec::new());
        for round in 0..5 {
            *methods.entry(method(&map)).or_insert(0) += 1;
            check(&map, solver, &world, dice, &what);
            for _ in 0..[1, 12][dice.below(2)] {
                let weight = match dice.below(1 + 4 * round) {
                    0..4 => None,
                    4..12 => before[dice.below(before.len())],
                    _ => Some(Num::Int(dice.below(4) as i128)),
                };
                edited.push(dice.cell(&world));
                edit(&mut map, &mut world, edited[edited.len() - 1], weight);
            }
        }
        if dice.below(2) == 0 {
            for (row, col) in edited {
                edit(&mut map, &mut world, (row, col), before[row * size.1 + col]);
            }
            assert_eq!(method(&map), first_method, "{what}");
        } else {
            map.refresh(solver).unwrap();
        }
        check(&map, solver, &world, dice, &what);
    }
    assert_common(methods.len(), 3);
    for &count in methods.values() {
        assert_common(count, rounds(400).end / 15);
    }
}

fn digits(side: usize) -> Grid {
    let dice = &mut Dice(1);
    scenes::grid(
        &scenes::plain(side, side, |_, _| Some(1 + dice.below(9) as u64)),
        Kind::U8,
    )
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn landmarks_spare_most_of_the_search_and_outlast_walls() {
    let (mut map, solver) = (digits(400).prepare().unwrap(), &mut Solver::new());
    map.set_wall((200, 200)).unwrap();
    map.set((100, 100), 200).unwrap();
    let steered = map.route(solver, (30, 50), (380, 330)).unwrap();
    let swept = solver.search.work.swept;
    assert_eq!(
        solver.route(map.grid(), (30, 50), (380, 330)).unwrap(),
        steered
    );
    assert!(3 * swept < solver.search.work.swept, "{swept}");
    map.set((100, 100), 0).unwrap();
    assert_eq!(method(&map), "plain search");
}

#[test]
fn open_ground_with_scattered_walls_gives_up_its_labels_early() {
    let (dice, solver) = (&mut Dice(3), &mut Solver::new());
    let mut world = scenes::plain(200, 200, |_, _| (dice.below(80) > 0).then_some(1));
    for (moves, expected) in [("four", "plain search"), ("eight", "jump points")] {
        world.moves = moves;
        let map = scenes::grid(&world, Kind::U8).prepare().unwrap();
        assert_eq!(method(&map), expected);
        check(&map, solver, &world, dice, moves);
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn landmarks_of_nearly_symmetric_ground_give_the_grids_routes() {
    let (dice, solver) = (&mut Dice(2), &mut Solver::new());
    for charge in ["enter", "leave"] {
        let world = World {
            charge,
            ..scenes::plain(40, 300, |_, _| Some(2 + dice.below(3) as u64))
        };
        let map = scenes::grid(&world, Kind::U8).prepare().unwrap();
        (0..10).for_each(|_| check(&map, solver, &world, dice, charge));
    }
}

#[test]
fn options_give_the_grids_costs() {
    let world = scenes::plain(20, 20, |row, col| {
        (col != 9 && (row != 5 || col > 6)).then_some(1)
    });
    let (map, solver) = (
        scenes::grid(&world, Kind::U8).prepare().unwrap(),
        &mut Solver::new(),
    );
    for choice in 0..8 {
        let options = RouteOptions {
            partial: choice & 1 > 0,
            open_ends: choice & 2 > 0,
            budget: (choice & 4 > 0).then_some(12.into()),
            ..RouteOptions::default()
        };
        for to in [(3, 3), (9, 0), (5, 0), (0, 15)] {
            let summary = |route: crate::Route| (route.cost(), route.reached_goal());
            let found = map.route_with(solver, (0, 0), to, options).unwrap();
            let plain = map.grid().route_with((0, 0), to, options).unwrap();
            assert_eq!(found.map(summary), plain.map(summary));
        }
    }
}

#[test]
fn more_components_than_a_byte_can_number_stay_apart() {
    let world = scenes::plain(40, 60, |row, col| {
        (row % 2 == 0 && col % 3 > 0).then_some(1)
    });
    let (map, solver) = (
        scenes::grid(&world, Kind::U8).prepare().unwrap(),
        &mut Solver::new(),
    );
    for to in (0..2400).map(|index| (index / 60, index % 60)) {
        assert_eq!(
            map.connected(solver, (0, 1), to),
            Ok(to == (0, 1) || to == (0, 2))
        );
    }
    assert!(matches!(
        map.connected(solver, (0, 1), (40, 0)),
        Err(Error::Outside { .. })
    ));
}

#[test]
fn preparing_reports_a_rising_share_and_can_be_cancelled_at_any_report() {
    let rooms = scenes::plain(200, 200, |row, col| {
        (row % 5 > 0 || col % 7 > 2).then_some(1)
    });
    for grid in [digits(100), scenes::grid(&rooms, Kind::U8)] {
        let (solver, shares) = (&mut Solver::new(), Arc::new(Mutex::new(Vec::new())));
        let seen = Arc::clone(&shares);
        solver.set_monitor(move |share| {
            seen.lock().unwrap().push(share);
            ControlFlow::Continue(())
        });
        let mut map = solver.prepare(&grid).unwrap();
        let shares = shares.lock().unwrap().clone();
        assert!(
            shares.len() > 10 && shares.is_sorted() && shares.ends_with(&[1.0]),
            "{shares:?}"
        );

        map.set_wall((1, 1)).unwrap();
        for mut left in [0, 1, shares.len() / 2] {
            solver.set_monitor(move |_| match left.checked_sub(1) {
                Some(fewer) => {
                    left = fewer;
                    ControlFlow::Continue(())
                }
                None => ControlFlow::Break(()),
            });
            assert_eq!(map.refresh(solver), Err(Error::Cancelled));
            assert!(solver.search.monitor.is_some());
        }
        let expected = map.grid().route((1, 0), (90, 95)).unwrap().unwrap().cost();
        assert_eq!(
            map.cost(&mut Solver::new(), (1, 0), (90, 95)),
            Ok(Some(expected))
        );
    }
}

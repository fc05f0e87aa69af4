//! Route options, open ends and fields from start values, against the oracle.

use super::checks::{agree, assert_common, at, check_legal, rounds};
use super::oracle::{At, Num, Shift, World};
use super::scenes::{self, Dice, KINDS, Kind, cost, number};
use crate::{Cell, Direction, FieldOptions, Route, RouteOptions, Solver, Source, Ties};
use std::collections::{HashMap, VecDeque};

pub fn small_world(dice: &mut Dice) -> (World, Kind) {
    let (kind, sides) = (dice.pick(&KINDS), [1, 2, 3, 7, 12, 17, 20, 35]);
    let size = (dice.pick(&sides), dice.pick(&sides));
    let world = scenes::random_of_size(dice, kind, size);
    match dice.below(2) {
        0 => (scenes::with_layers(dice, world), kind),
        _ => (world, kind),
    }
}

pub fn has_height(world: &World, (row, col): At) -> bool {
    let heights = world.extras.heights.as_ref();
    heights.is_none_or(|heights| !heights[row * world.cols + col].is_nan())
}

pub fn opened(world: &World, ends: impl Iterator<Item = At>) -> World {
    let weights = world.weights.iter().flatten().copied();
    let zero = if world.integer_type {
        Num::Int(0)
    } else {
        Num::Float(0.0)
    };
    let least = weights
        .reduce(|a, b| if b < a { b } else { a })
        .unwrap_or(zero);
    let mut world = world.clone();
    for end in ends {
        if has_height(&world, end) {
            world.weights[end.0 * world.cols + end.1].get_or_insert(least);
        }
    }
    world
}

/// The square of the straight line between two cells, in any unit.
fn gap(world: &World, from: At, to: At) -> f64 {
    if let Some((latitudes, width)) = &world.extras.globe {
        let place = |(row, col): At| {
            let (north, east) = (
                latitudes[row].to_radians(),
                (col as f64 * width).to_radians(),
            );
            let reduced = ((1.0 - 1.0 / 298.257_223_563) * north.tan()).atan();
            let up = (1.0 - 1.0 / 298.257_223_563) * reduced.sin();
            [reduced.cos() * east.cos(), reduced.cos() * east.sin(), up]
        };
        return (0..3)
            .map(|axis| (place(from)[axis] - place(to)[axis]).powi(2))
            .sum();
    }
    if world.extras.is_warped {
        // As if every cell had the shape of the goal's.
        let length = |by| super::oracle::warped_length((to.0 as isize, to.1 as isize), by).powi(2);
        let (down, right) = (from.0 as f64 - to.0 as f64, from.1 as f64 - to.1 as f64);
        let skew = (length((1, 1)) - length((1, -1))) / 2.0;
        return length((1, 0)) * down * down + length((0, 1)) * right * right + skew * down * right;
    }
    let turns = |wraps: bool, most: isize| if wraps { -most..=most } else { 0..=0 };
    let images = turns(world.extras.wraps.0, 1)
        .flat_map(|down| turns(world.extras.wraps.1, 40).map(move |right| (down, right)));
    let gaps = images.map(|(down, right)| {
        let from = (from.0 as isize, from.1 as isize);
        let to = (
            to.0 as isize + down * world.rows as isize,
            to.1 as isize + right * world.cols as isize,
        );
        let (x, y) = way(world, from, to);
        match world.is_hexagonal() {
            true => (x * x + 3 * y * y) as f64,
            false => (x as f64 * world.height).powi(2) + (y as f64 * world.width).powi(2),
        }
    });
    gaps.fold(f64::INFINITY, f64::min)
}

fn way(world: &World, from: Shift, to: Shift) -> Shift {
    let centre = |cell| {
        if world.is_hexagonal() {
            world.centre(cell)
        } else {
            cell
        }
    };
    (centre(to).0 - centre(from).0, centre(to).1 - centre(from).1)
}

/// The fewest straight legs from a source to a goal, by the steps that are `allowed`.
fn fewest_legs(
    world: &World,
    sources: &[At],
    goals: &[At],
    allowed: impl Fn(At, At, Num) -> bool,
) -> Option<usize> {
    let exact = world.is_exact();
    let mut queue: VecDeque<_> = sources.iter().map(|&source| (0, source, None)).collect();
    let mut done = HashMap::new();
    while let Some((legs, from, heading)) = queue.pop_front() {
        if goals.contains(&from) {
            return Some(legs);
        } else if done.insert((from, heading), legs).is_some() {
            continue;
        }
        let start = (from.0 as isize, from.1 as isize);
        for (shift, length) in world.moves_at(from) {
            let next = Some(way(world, start, (start.0 + shift.0, start.1 + shift.1)));
            match world.take(from, shift, length, exact) {
                Some((to, step)) if !allowed(from, to, step) => {}
                Some((to, _)) if next == heading => queue.push_front((legs, to, next)),
                Some((to, _)) => queue.push_back((legs + 1, to, next)),
                None => {}
            }
        }
        for &(start, to, step) in &world.extras.links {
            let step = if exact {
                Num::Int(step.float() as i128)
            } else {
                Num::Float(step.float())
            };
            if start == from && world.weight(to).is_some() && allowed(from, to, step) {
                queue.push_back((legs + 1, to, None));
            }
        }
    }
    None
}

fn check_turns(world: &World, totals: &[Option<Num>], ends: [&[At]; 2], route: &Route, what: &str) {
    let total = |(row, col): At| totals[row * world.cols + col].unwrap();
    let is_tight = |from, to, step: Num, tolerance: f64| match total(from).add(step) {
        Num::Float(sum) => sum <= total(to).float() * (1.0 + tolerance),
        sum => sum == total(to),
    };
    let cells: Vec<At> = route.cells().iter().copied().map(at).collect();
    let found = fewest_legs(
        world,
        &cells[..1],
        &cells[cells.len() - 1..],
        |from, to, step| {
            cells.windows(2).any(|pair| pair == [from, to]) && is_tight(from, to, step, 1e-10)
        },
    );
    let is_root = |&source: &At| {
        world
            .times(&[source])
            .is_some_and(|times| times[0] == total(source))
    };
    let sources: Vec<At> = ends[0].iter().copied().filter(is_root).collect();
    let fewest = fewest_legs(world, &sources, ends[1], |from, to, step| {
        is_tight(from, to, step, 0.0)
    });
    // On slopes the oracle rounds in its own way, so its ties are not ours.
    let is_comparable = world.extras.heights.is_none();
    assert!(
        found.is_some() && (found <= fewest || !is_comparable),
        "{what}: {found:?} legs for {fewest:?}"
    );
    assert!(!world.is_exact() || found == fewest, "{what}");
}

#[test]
fn routes_with_any_options_match_the_oracle() {
    let (mut solver, mut stopped_short) = (Solver::new(), 0);
    for seed in rounds(1500) {
        let (dice, what) = (&mut Dice(seed * 77), &format!("seed {seed}"));
        let (world, kind) = small_world(dice);
        let grid = scenes::grid(&world, kind);
        // The second query finds the solver's copy of the weights as the first left it.
        for _ in 0..2 {
            let mut ends = || {
                (0..dice.pick(&[1, 1, 1, 4]))
                    .map(|_| dice.cell(&world))
                    .collect::<Vec<_>>()
            };
            let (sources, goals) = (ends(), ends());
            let [partial, open_ends, has_budget, fewest] = [(); 4].map(|()| dice.below(2) == 0);
            let world = &opened(
                &world,
                sources.iter().chain(&goals).copied().filter(|_| open_ends),
            );
            let starts: Vec<_> = sources
                .iter()
                .map(|&source| (source, Num::Int(0)))
                .collect();
            let totals = world.field(&starts, false);
            let total = |(row, col): At| totals[row * world.cols + col];
            let mut options = RouteOptions::new()
                .with_partial(partial)
                .with_open_ends(open_ends)
                .with_ties(if fewest {
                    Ties::FewestTurns
                } else {
                    Ties::Straight
                });
            let cells = [goals[0], dice.cell(world)];
            let mut budget = total(dice.pick(&cells)).filter(|_| has_budget);
            if world.extras.heights.is_some() {
                budget = budget.map(|budget| Num::Float(budget.float() * 1.000_000_123 + 1e-9));
            }
            options = budget.map_or(options, |budget| options.with_budget(cost(budget)));

            let is_reached = |&cell: &At| {
                total(cell).is_some_and(|total| budget.is_none_or(|most| total <= most))
            };
            let mut best: Vec<At> = goals.iter().copied().filter(is_reached).collect();
            let reaches_goal = !best.is_empty();
            let route = solver
                .route_any_with(&grid, &sources, &goals, options)
                .unwrap();
            if partial && !reaches_goal {
                let all = (0..totals.len()).map(|index| (index / world.cols, index % world.cols));
                let to_goals = |cell| {
                    goals
                        .iter()
                        .map(|&goal| gap(world, cell, goal))
                        .fold(f64::MAX, f64::min)
                };
                let gaps: Vec<_> = all
                    .filter(is_reached)
                    .map(|cell| (cell, to_goals(cell)))
                    .collect();
                let least = gaps.iter().map(|gap| gap.1).fold(f64::MAX, f64::min);
                best = gaps
                    .iter()
                    .filter(|gap| gap.1 <= least * (1.0 + 1e-7))
                    .map(|gap| gap.0)
                    .collect();
                // Where the distances are rounded, so are their ties.
                if let Some(route) = route.as_ref().filter(|_| {
                    world.extras.globe.is_some() || world.extras.is_warped || world.height == 0.3
                }) {
                    best.retain(|&cell| Some(&cell.into()) == route.cells().last());
                }
                stopped_short += u64::from(route.is_some());
            }
            assert_eq!(route.is_some(), !best.is_empty(), "{what}");
            let Some(route) = route else { continue };
            let least = best
                .iter()
                .filter_map(|&cell| total(cell))
                .reduce(|a, b| if b < a { b } else { a })
                .unwrap();
            let end = at(*route.cells().last().unwrap());
            check_legal(world, &scenes::grid(world, kind), &route, what);
            assert!(
                sources.contains(&at(route.cells()[0])) && best.contains(&end),
                "{what}"
            );
            assert_eq!(route.reached_goal(), reaches_goal, "{what}");
            assert!(
                budget.is_none_or(|budget| route.cost() <= cost(budget)),
                "{what}"
            );
            match number(route.cost()) {
                Num::Float(found) => assert!(
                    (found - least.float()).abs() <= 1e-11 * found + 1e-10,
                    "{what}"
                ),
                found => assert_eq!(found, least, "{what}"),
            }
            if fewest {
                best.retain(|&cell| total(cell) == Some(least));
                check_turns(world, &totals, [&sources, &best], &route, what);
            } else if reaches_goal && !open_ends && budget.is_none() {
                assert_eq!(
                    Ok(Some(route)),
                    solver.route_any(&grid, &sources, &goals),
                    "{what}"
                );
            }
        }
    }
    assert_common(stopped_short, 100);
}

#[test]
fn a_field_from_start_values_is_that_of_the_listed_sources() {
    let mut solver = Solver::new();
    for seed in rounds(500) {
        let dice = &mut Dice(seed * 79);
        let (world, kind) = small_world(dice);
        let (grid, share, scale) = (
            scenes::grid(&world, kind),
            dice.pick(&[5, 90, 100]),
            dice.pick(&[1.0, -1.2, 1000.0, -0.3]),
        );
        let mut starts = vec![f64::INFINITY; world.weights.len()];
        let mut sources = Vec::new();
        for (index, start) in starts.iter_mut().enumerate() {
            if dice.below(100) < share {
                let cell = (index / world.cols, index % world.cols);
                *start = (cell.0 + cell.1 + dice.below(3)) as f64 * scale;
                sources.push((cell, Num::Float(*start)));
            }
        }
        let [towards, open_ends] = [(); 2].map(|()| dice.below(2) == 0);
        let options = FieldOptions::new()
            .with_direction(if towards {
                Direction::Towards
            } else {
                Direction::From
            })
            .with_open_ends(open_ends);
        let listed = sources
            .iter()
            .map(|&(cell, start)| Source::new(cell, cost(start)));
        let listed = solver.field_with(&grid, listed, options).unwrap();
        let field = solver.field_from_starts(&grid, &starts, options).unwrap();
        let world = opened(
            &world,
            sources.iter().map(|source| source.0).filter(|_| open_ends),
        );
        for (index, expected) in world.field(&sources, towards).into_iter().enumerate() {
            let cell = Cell::new(index / world.cols, index % world.cols);
            let found = field.cost(cell).map(number);
            assert_eq!(found, listed.cost(cell).map(number), "seed {seed}");
            assert_eq!(found.is_some(), expected.is_some(), "seed {seed}");
            let is_right = |(found, expected)| {
                world.extras.heights.is_some() || agree(&world, found, expected)
            };
            assert!(found.zip(expected).is_none_or(is_right), "seed {seed}");
            let source = field.nearest_source(cell).unwrap();
            let mut root = cell;
            while let Some(next) = field.next_step(root).unwrap().filter(|_| index % 16 == 0) {
                root = next;
            }
            assert!(
                index % 16 != 0 || source.is_none_or(|source| sources[source].0 == at(root)),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_prepared_map_takes_the_same_options() {
    let mut solver = Solver::new();
    for seed in rounds(60) {
        let dice = &mut Dice(seed * 109);
        let (kind, is_even) = (dice.pick(&KINDS), seed % 2 == 0);
        let mut world = scenes::random_of_size(dice, kind, (70, 66));
        if is_even {
            let first = world.weights.iter().flatten().next().copied();
            world
                .weights
                .iter_mut()
                .for_each(|weight| *weight = weight.and(first));
            (world.height, world.width, world.diagonal) = (1.0, 1.0, None);
        }
        let mut map = scenes::grid(&world, kind).prepare().unwrap();
        for round in 0..20 {
            if round > 15 {
                map.set_wall(dice.cell(&world)).unwrap();
            }
            let (from, to) = (dice.cell(&world), dice.cell(&world));
            let mut options = RouteOptions::new()
                .with_partial(dice.below(2) == 0)
                .with_open_ends(dice.below(2) == 0)
                .with_ties(dice.pick(&[Ties::Straight, Ties::FewestTurns]));
            let near = [to, dice.cell(&world)];
            if let Some(route) = map
                .grid()
                .route(from, dice.pick(&near))
                .unwrap()
                .filter(|_| round % 2 == 0)
            {
                options = options.with_budget(route.cost());
            }
            let found = map.route_with(&mut solver, from, to, options).unwrap();
            let expected = solver.route_with(map.grid(), from, to, options).unwrap();
            assert_eq!(found.is_some(), expected.is_some(), "seed {seed}");
            let Some((found, expected)) = found.zip(expected) else {
                continue;
            };
            let ending = |route: &Route| (route.cells().last().copied(), route.reached_goal());
            assert_eq!(ending(&found), ending(&expected), "seed {seed}");
            let error = (found.cost().to_f64() - expected.cost().to_f64()).abs();
            assert!(error <= 1e-12 * expected.cost().to_f64(), "seed {seed}");
            assert!(
                options.ties == Ties::Straight || found == expected,
                "seed {seed}"
            );
        }
    }
}

//! Every engine, at every CPU level, against the oracle.

use super::oracle::{At, Num, World};
use super::scenes::{self, Dice, KINDS, Kind, cost, number};
use super::{describe, solvers};
use crate::engine::{Engine, Method};
use crate::{Cell, Direction, Field, FieldOptions, Grid, Route, Solver, Source};

/// Set `IGNATIUS_ROUNDS` for a longer run.
pub fn rounds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("IGNATIUS_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

fn at(cell: Cell) -> At {
    (cell.row, cell.col)
}

/// Integers must be equal; floats may differ by the order of summation.
fn assert_near(found: Num, expected: Num, scale: f64, what: &str) {
    match (found, expected) {
        (Num::Int(_), Num::Int(_)) => assert_eq!(found, expected, "{what}"),
        _ => {
            let error = (found.float() - expected.float()).abs();
            assert!(
                error <= 1e-12 * (expected.float().abs() + scale),
                "{what}: {found:?} for {expected:?}"
            );
        }
    }
}

/// Checks that a route is legal, repeats no cell, and has the times that it claims.
fn check_legal(world: &World, grid: &Grid, route: &Route, what: &str) {
    let mut cells: Vec<At> = route.cells().iter().copied().map(at).collect();
    assert_eq!(
        Some(route.times().map(number).collect()),
        world.times(&cells),
        "{what}"
    );
    assert_eq!(
        grid.cost_of(route.cells()).map(number),
        Ok(number(route.cost())),
        "{what}"
    );
    cells.sort_unstable();
    assert!(
        cells.windows(2).all(|pair| pair[0] != pair[1]),
        "{what}: a cell repeats"
    );
}

pub fn check_route(
    solvers: &mut [Solver],
    world: &World,
    grid: &Grid,
    sources: &[At],
    goals: &[At],
    what: &str,
) {
    let starts: Vec<_> = sources
        .iter()
        .map(|&source| (source, Num::Int(0)))
        .collect();
    let totals = world.field(&starts, false);
    let least = goals
        .iter()
        .filter_map(|goal| totals[goal.0 * world.cols + goal.1])
        .reduce(|a, b| if b < a { b } else { a });
    let first = solvers[0].route_any(grid, sources, goals).unwrap();
    assert_eq!(first.is_some(), least.is_some(), "{what}");
    if let (Some(route), Some(least)) = (&first, least) {
        check_legal(world, grid, route, what);
        assert!(
            sources.contains(&at(route.cells()[0]))
                && goals.contains(&at(*route.cells().last().unwrap())),
            "{what}"
        );
        assert_near(number(route.cost()), least, 0.0, what);
    }
    for solver in &mut solvers[1..] {
        assert_eq!(
            solver.route_any(grid, sources, goals).unwrap(),
            first,
            "{what}: {}",
            describe(solver)
        );
    }
}

pub fn check_field(
    solvers: &mut [Solver],
    world: &World,
    grid: &Grid,
    starts: &[(At, Num)],
    (towards, budget): (bool, Option<Num>),
    what: &str,
) {
    let mut totals = world.field(starts, towards);
    let mut options = FieldOptions::new().with_direction(if towards {
        Direction::Towards
    } else {
        Direction::From
    });
    if let Some(budget) = budget {
        options = options.with_budget(cost(budget));
        totals
            .iter_mut()
            .for_each(|total| *total = total.filter(|&total| total <= budget));
    }
    let cell = |index: usize| Cell::new(index / world.cols, index % world.cols);
    let expected: Vec<_> = totals
        .iter()
        .enumerate()
        .filter_map(|(index, total)| Some((cell(index), (*total)?)))
        .collect();
    let floats: Vec<u64> = totals
        .iter()
        .map(|total| total.map_or(f64::INFINITY, Num::float).to_bits())
        .collect();
    let sources: Vec<_> = starts
        .iter()
        .map(|&(at, start)| Source::new(at, cost(start)))
        .collect();
    let probes: Vec<_> = expected
        .iter()
        .rev()
        .step_by(expected.len() / 5 + 1)
        .collect();

    let mut first = None;
    for solver in solvers {
        let what = format!("{what}: {}", describe(solver));
        let field = solver.field_with(grid, &sources, options).unwrap();
        let found: Vec<_> = field
            .reached()
            .map(|(cell, cost)| (cell, number(cost)))
            .collect();
        let wrong = found
            .iter()
            .zip(&expected)
            .find(|(found, expected)| found != expected);
        assert_eq!(
            (wrong, found.len()),
            (None, expected.len()),
            "{what}: from {starts:?}"
        );
        let mut row = vec![0.0; world.cols];
        for (index, floats) in floats.chunks(world.cols).enumerate() {
            field.copy_row(index, &mut row).unwrap();
            assert!(
                row.iter()
                    .map(|value| value.to_bits())
                    .eq(floats.iter().copied()),
                "{what}: row {index}"
            );
        }
        let answers: Vec<_> = probes
            .iter()
            .map(|&&(cell, _)| {
                (
                    field.route(cell),
                    field.next_step(cell),
                    field.nearest_source(cell),
                )
            })
            .collect();
        if first.is_none() {
            probes.iter().for_each(|&&probe| {
                check_tracing(world, grid, &field, starts, towards, probe, &what)
            });
        }
        assert_eq!(
            &answers,
            first.get_or_insert_with(|| answers.clone()),
            "{what}"
        );
    }
}

/// Both the route and the chain of next steps join a cell to its nearest source at its cost.
fn check_tracing(
    world: &World,
    grid: &Grid,
    field: &Field,
    starts: &[(At, Num)],
    towards: bool,
    (cell, total): (Cell, Num),
    what: &str,
) {
    let (source, start) = starts[field.nearest_source(cell).unwrap().unwrap()];
    let route = field.route(cell).unwrap().unwrap();
    check_legal(world, grid, &route, what);
    let mut ways = vec![route.cells().iter().copied().map(at).collect::<Vec<_>>()];
    let mut chain = vec![cell];
    while let Some(next) = field.next_step(chain[chain.len() - 1]).unwrap() {
        chain.push(next);
        assert!(
            chain.len() <= world.weights.len(),
            "{what}: the steps go in a circle"
        );
    }
    if !towards {
        chain.reverse();
    }
    ways.push(chain.into_iter().map(at).collect());
    for way in ways {
        let ends = if towards {
            (at(cell), source)
        } else {
            (source, at(cell))
        };
        assert_eq!((way[0], way[way.len() - 1]), ends, "{what}");
        let travel = *world.times(&way).expect(what).last().unwrap();
        assert_near(travel.add(start), total, start.float().abs(), what);
    }
}

#[test]
fn routes_agree_under_every_mix_of_rules_and_weights() {
    let mut solvers = solvers();
    let mut used = Vec::new();
    for seed in rounds(1500) {
        let dice = &mut Dice(seed);
        let kind = dice.pick(&KINDS);
        let world = scenes::random(dice, kind);
        let mut ends = || {
            (0..dice.pick(&[1, 1, 1, 2, 6]))
                .map(|_| dice.cell(&world))
                .collect::<Vec<_>>()
        };
        let (sources, goals) = (ends(), ends());
        check_route(
            &mut solvers,
            &world,
            &scenes::grid(&world, kind),
            &sources,
            &goals,
            &format!("seed {seed}"),
        );
        used.extend(solvers.iter().map(|solver| solver.engine.distances.method));
    }
    for method in Method::ALL {
        assert!(
            used.iter().filter(|&&used| used == method).count() as u64 > rounds(1500).end / 30,
            "{method:?} hardly ran"
        );
    }
}

#[test]
fn fields_agree_bit_for_bit_under_every_mix_of_rules_and_weights() {
    let mut solvers = solvers();
    for seed in rounds(900) {
        let dice = &mut Dice(seed << 32);
        let kind = dice.pick(&KINDS);
        let world = scenes::random(dice, kind);
        let (count, style) = (dice.pick(&[0, 1, 1, 1, 2, 5, 200]), dice.below(5));
        let starts: Vec<_> = (0..count)
            .map(|_| {
                let start = match style {
                    0 => Num::Int(dice.below(60) as i128 - 40),
                    1 => Num::Int(dice.below(200_000) as i128),
                    2 => Num::Float((1 + dice.below(50)) as f64 * -1.2),
                    _ => Num::Int(0),
                };
                (dice.cell(&world), start)
            })
            .collect();
        let towards = dice.below(2) == 0;
        // A budget that is some cell's very cost shows that budgets are inclusive.
        let totals = world.field(&starts, towards);
        let budget = totals[dice.below(totals.len())].filter(|_| dice.below(2) == 0);
        check_field(
            &mut solvers,
            &world,
            &scenes::grid(&world, kind),
            &starts,
            (towards, budget),
            &format!("seed {seed}"),
        );
    }
}

/// Only tiles away from the edge take ripples, and most random worlds have none.
#[test]
fn ripples_agree_under_every_mix_of_rules_and_weights() {
    let mut solvers = solvers();
    let is_wide = |solver: &Solver| {
        matches!(
            solver.engine.forced,
            Some(Method::WideWhole | Method::WideFloat)
        )
    };
    solvers.retain(is_wide);
    let (seeds, mut rippled) = (rounds(150), [0; 2]);
    for seed in seeds.clone() {
        let dice = &mut Dice(seed << 16);
        let (kind, size) = (dice.pick(&KINDS), (64 + dice.below(3), 80 + dice.below(3)));
        let world = scenes::random_of_size(dice, kind, size);
        let (grid, what) = (scenes::grid(&world, kind), format!("seed {seed}"));
        let (source, goal) = (dice.cell(&world), dice.cell(&world));
        check_route(&mut solvers, &world, &grid, &[source], &[goal], &what);
        let query = (dice.below(2) == 0, None);
        check_field(
            &mut solvers,
            &world,
            &grid,
            &[(source, Num::Int(0))],
            query,
            &what,
        );
        for (count, solver) in rippled.iter_mut().zip(&solvers) {
            let Engine {
                work,
                distances,
                forced,
                ..
            } = &solver.engine;
            *count += u64::from(work.rippled > 0 && Some(distances.method) == *forced);
        }
    }
    assert!(
        rippled.iter().all(|&count| count > seeds.end / 30),
        "{rippled:?}"
    );
}

#[test]
fn small_budgets_on_large_grids_agree() {
    let mut solvers = solvers();
    for seed in rounds(40) {
        let dice = &mut Dice(seed);
        let rules = scenes::random(dice, Kind::U8);
        let ground = scenes::plain(130, 120, |_, _| {
            dice.pick(&[None, Some(0), Some(1), Some(2), Some(2), Some(3), Some(5)])
        });
        let world = World {
            rows: ground.rows,
            cols: ground.cols,
            weights: ground.weights,
            ..rules
        };
        let starts = [
            (dice.cell(&world), Num::Int(0)),
            (dice.pick(&[(0, 0), (129, 119), (15, 16)]), Num::Int(1)),
        ];
        let budget = if world.is_exact() {
            Num::Int(9)
        } else {
            Num::Float(7.5)
        };
        let query = (dice.below(2) == 0, Some(budget));
        check_field(
            &mut solvers,
            &world,
            &scenes::grid(&world, Kind::U8),
            &starts,
            query,
            &format!("seed {seed}"),
        );
    }
}

#[test]
fn queries_agree_after_edits() {
    let mut solvers = solvers();
    for seed in rounds(60) {
        let dice = &mut Dice(seed);
        let kind = dice.pick(&KINDS);
        let mut world = scenes::random(dice, kind);
        let mut grid = scenes::grid(&world, kind);
        for round in 0..4 {
            let (from, to) = (dice.cell(&world), dice.cell(&world));
            check_route(
                &mut solvers,
                &world,
                &grid,
                &[from],
                &[to],
                &format!("seed {seed}, round {round}"),
            );
            for _ in 0..30 {
                let (cell, value) = (dice.cell(&world), dice.pick(&[-1, 0, 1, 200]));
                let weight = if world.integer_type {
                    Num::Int(value)
                } else {
                    Num::Float(value as f64 / 4.0)
                };
                grid.set(cell, cost(weight)).unwrap();
                world.weights[cell.0 * world.cols + cell.1] = (value >= 0).then_some(weight);
            }
        }
    }
}

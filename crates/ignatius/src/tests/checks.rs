//! Compares the answers of some runners with the oracle's, and with each other's.

use super::oracle::{At, Num, World};
use super::runner::{Runner, levels};
use super::scenes::{cost, number};
use crate::jumps::EvenGround;
use crate::search::LowerBound;
use crate::trace::{Descent, Forest};
use crate::{Cell, Direction, Field, FieldOptions, Grid, Route, Source};

/// The seeds of a property test. Without optimisation it gets a few of them. Set `IGNATIUS_ROUNDS`
/// for a longer run.
pub fn rounds(thorough: u64) -> std::ops::Range<u64> {
    let usual = if cfg!(unoptimised) {
        thorough.div_ceil(40)
    } else {
        thorough
    };
    0..std::env::var("IGNATIUS_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

/// Asserts that the rounds of a thorough run met a case more often than `floor`, so that it is tested.
#[track_caller]
pub fn assert_common<N: Ord + std::fmt::Display>(count: N, floor: N) {
    assert!(cfg!(unoptimised) || count > floor, "only {count} times");
}

pub fn at(cell: Cell) -> At {
    (cell.row, cell.col)
}

/// Integers must be equal; floats may differ by the order of summation.
pub fn assert_near(found: Num, expected: Num, scale: f64, what: &str) {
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

/// The oracle has its own exponential and order of operations for slopes. All else is to the bit.
pub fn agree(world: &World, found: Num, expected: Num) -> bool {
    let error = (found.float() - expected.float()).abs();
    found == expected
        || (world.extras.heights.is_some() && error <= 1e-12 * (expected.float().abs() + 60.0))
}

/// A heuristic that is admissible but far from consistent: a ragged share of the true cost.
struct Ragged {
    cols: usize,
    remaining: Vec<Option<Num>>,
}

impl LowerBound for Ragged {
    fn at(&self, cell: Cell) -> f64 {
        let share = [0.999, 0.999, 0.5, 0.0, 0.9][(cell.row * 7 + cell.col * cell.col) % 5];
        match self.remaining.get(cell.row * self.cols + cell.col) {
            Some(Some(remaining)) => remaining.float() * share,
            _ => f64::INFINITY,
        }
    }
}

/// Checks that a route is legal, repeats no cell, and has the times that it claims.
pub fn check_legal(world: &World, grid: &Grid, route: &Route, what: &str) {
    let mut cells: Vec<At> = route.cells().iter().copied().map(at).collect();
    for (found, expected) in route.times().zip(world.times(&cells).expect(what)) {
        assert!(
            agree(world, number(found), expected),
            "{what}: {found} for {expected:?}"
        );
    }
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
    runners: &mut [Runner],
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
    let cells = |ends: &[At]| ends.iter().map(Cell::from).collect::<Vec<_>>();
    let (from, to) = (&cells(sources), &cells(goals));
    let first = runners[0]
        .route(grid, from, to, None)
        .expect("the first runner takes any query")
        .unwrap();
    let check = |route: &Option<Route>| {
        assert_eq!(route.is_some(), least.is_some(), "{what}");
        if let (Some(route), Some(least)) = (route, least) {
            check_legal(world, grid, route, what);
            assert!(
                sources.contains(&at(route.cells()[0]))
                    && goals.contains(&at(*route.cells().last().unwrap())),
                "{what}"
            );
            assert_near(number(route.cost()), least, 0.0, what);
        }
    };
    check(&first);
    // Jump points may choose another of the equal routes than the tile engines all do.
    let may_have_jumped = world.moves == "eight" && EvenGround::of(grid).unwrap().is_some();
    let mut agreed = (!may_have_jumped).then_some(first);
    // A node-weighted search that pays on leaving runs as one that pays on entering.
    let charge = if grid.route_query(&[], &[]).unwrap().is_node_weighted {
        "enter"
    } else {
        world.charge
    };
    let bound = (runners.len() > 1).then(|| {
        let ends: Vec<_> = goals.iter().map(|&goal| (goal, Num::Int(0))).collect();
        let remaining = World {
            charge,
            charge_start: false,
            ..world.clone()
        }
        .field(&ends, true);
        Ragged {
            cols: world.cols,
            remaining,
        }
    });
    for runner in &mut runners[1..] {
        for bound in [bound.as_ref().map(|bound| bound as _), None] {
            if let Some(route) = runner.route(grid, from, to, bound) {
                let route = route.unwrap();
                let agreed = agreed.get_or_insert_with(|| {
                    check(&route);
                    route.clone()
                });
                assert_eq!(
                    &route,
                    agreed,
                    "{what}: {runner}, ragged {}",
                    bound.is_some()
                );
            }
        }
    }
}

pub fn check_field(
    runners: &mut [Runner],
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
    for runner in runners {
        let what = format!("{what}: {runner}");
        let Some(field) = runner.field(grid, &sources, options).map(Result::unwrap) else {
            continue;
        };
        let found: Vec<_> = field
            .reached()
            .map(|(cell, cost)| (cell, number(cost)))
            .collect();
        let wrong = found
            .iter()
            .zip(&expected)
            .find(|(found, expected)| found.0 != expected.0 || !agree(world, found.1, expected.1));
        assert_eq!(
            (wrong, found.len()),
            (None, expected.len()),
            "{what}: from {starts:?}"
        );
        let mut floats = vec![f64::INFINITY.to_bits(); totals.len()];
        for (cell, total) in &found {
            floats[cell.row * world.cols + cell.col] = total.float().to_bits();
        }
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
        let answers = (
            answers,
            floats,
            check_in_bulk(&field, first.is_none(), &what),
        );
        assert!(
            answers == *first.get_or_insert_with(|| answers.clone()),
            "{what}: differs from the first"
        );
    }
}

/// Returns every cell's step and source. If `is_thorough`, checks that they are those of the cell
/// alone, and that every CPU level finds them.
fn check_in_bulk(field: &Field, is_thorough: bool, what: &str) -> Vec<([i32; 2], u32)> {
    let (rows, cols) = (field.rows(), field.cols());
    let (mut steps, mut sources, mut all) = (vec![[0; 2]; cols], vec![0; cols], Vec::new());
    for row in 0..rows {
        field.copy_steps_row(row, &mut steps).unwrap();
        field.copy_nearest_row(row, &mut sources).unwrap();
        all.extend(steps.iter().copied().zip(sources.iter().copied()));
    }
    if !is_thorough {
        return all;
    }
    let backtracker = field.backtracker();
    for (index, &([down, right], source)) in all.iter().enumerate() {
        let cell = Cell::new(index / cols, index % cols);
        let next = backtracker
            .query
            .back()
            .shifted(cell, (down as isize, right as isize));
        assert_eq!(
            field.next_step(cell),
            Ok((next != cell).then_some(next)),
            "{what}: {cell}"
        );
        assert_eq!(
            field.nearest_source(cell),
            Ok((source != u32::MAX).then_some(source as usize)),
            "{what}: {cell}"
        );
        // Each of these is a search, so on a large grid the first rows must do.
        if next != cell
            && cell.row < 20
            && backtracker.descent(cell) == Descent::OnPlateau
            && let Some(step) = backtracker.step_off_plateau(cell, &mut 40).unwrap()
        {
            let alone = backtracker.query.back().after(cell, step);
            assert_eq!(alone, next, "{what}: {cell}");
        }
        let onward = field.nearest_source(next).unwrap();
        assert!(
            source == u32::MAX || onward.is_none_or(|onward| onward == source as usize),
            "{what}: {cell}"
        );
    }
    let forests: Vec<_> = levels()
        .into_iter()
        .map(|level| Forest::of_seeds(level, 1, backtracker).unwrap())
        .collect();
    assert!(forests.windows(2).all(|pair| pair[0] == pair[1]), "{what}");
    all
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

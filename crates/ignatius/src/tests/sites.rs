//! Matrices and corridors against the oracle.

use super::checks::{agree, rounds};
use super::oracle::{At, Num, World};
use super::scenes::{self, Dice, KINDS, number};
use crate::search::Search;
use crate::{Cell, Direction, Error, Grid, Moves, Rules, Sites, Solver, Wrap};

fn worlds(count: u64) -> impl Iterator<Item = (Dice, World, Grid)> {
    rounds(count).map(move |seed| {
        let mut dice = Dice(seed * 7919);
        let kind = dice.pick(&KINDS);
        let mut world = scenes::random(&mut dice, kind);
        if seed % 2 == 1 {
            world = scenes::with_layers(&mut dice, world);
        }
        let grid = scenes::grid(&world, kind);
        (dice, world, grid)
    })
}

fn site(dice: &mut Dice, world: &World) -> Vec<At> {
    let count = dice.pick(&[1, 1, 2, 7]);
    (0..count).map(|_| dice.cell(world)).collect()
}

fn field(world: &World, cells: &[At], towards: bool) -> Vec<Option<Num>> {
    let sources: Vec<_> = cells.iter().map(|&cell| (cell, Num::Int(0))).collect();
    world.field(&sources, towards)
}

fn least(world: &World, field: &[Option<Num>], site: &[At]) -> Option<Num> {
    let costs = site
        .iter()
        .filter_map(|(row, col)| field[row * world.cols + col]);
    costs.reduce(|a, b| if b < a { b } else { a })
}

#[track_caller]
fn assert_agree(world: &World, found: Option<Num>, expected: Option<Num>) {
    let is_right = match found.zip(expected) {
        Some((found, expected)) => agree(world, found, expected),
        None => found == expected,
    };
    assert!(is_right, "{found:?} for {expected:?} in {world:?}");
}

fn is_huge(total: Num) -> bool {
    match total {
        Num::Int(total) => total > u64::MAX.into(),
        Num::Float(total) => total >= f64::MAX,
    }
}

fn assert_matrix(solver: &mut Solver, world: &World, grid: &Grid, cells: &[Vec<At>]) {
    let sites = Sites::new(grid, cells.iter().cloned()).unwrap();
    for (from, start) in cells.iter().enumerate() {
        let field = field(world, start, false);
        let expected: Vec<_> = cells.iter().map(|to| least(world, &field, to)).collect();
        if expected.iter().flatten().copied().any(is_huge) {
            assert_eq!(sites.costs_from(solver, from), Err(Error::Overflow));
            continue;
        }
        let costs = sites.costs_from(solver, from).unwrap();
        assert_eq!(costs.len(), cells.len());
        for (cost, expected) in costs.iter().zip(expected) {
            assert_agree(world, cost.map(number), expected);
        }
        let routes = sites.routes_from(solver, from).unwrap();
        for ((routed, cost), goal) in routes.into_iter().zip(costs).zip(cells) {
            assert_eq!(routed.as_ref().map(|routed| routed.0), cost);
            let Some((cost, route)) = routed else {
                continue;
            };
            let path: Vec<At> = route.cells().iter().map(|at| (at.row, at.col)).collect();
            assert!(start.contains(&path[0]) && goal.contains(path.last().unwrap()));
            let walked = world.times(&path).unwrap().pop().unwrap().float();
            assert!((walked - cost.to_f64()).abs() <= 1e-12 * walked);
        }
    }
}

#[test]
fn a_matrix_holds_the_least_of_each_field_on_each_site() {
    let levels = super::runner::levels();
    let mut solvers: Vec<_> = (levels.into_iter())
        .map(|level| Solver {
            search: Search::new(level),
            ..Solver::new()
        })
        .collect();
    for (mut dice, world, grid) in worlds(300) {
        let cells: Vec<_> = (0..dice.pick(&[1, 2, 5]))
            .map(|_| site(&mut dice, &world))
            .collect();
        let turn = dice.below(solvers.len());
        assert_matrix(&mut solvers[turn], &world, &grid, &cells);
    }
}

#[test]
fn a_matrix_between_two_sets_is_the_same_from_either_and_keeps_its_budget() {
    let solver = &mut Solver::new();
    for (mut dice, world, grid) in worlds(150) {
        let [starts, goals] =
            [3, 2].map(|count| Vec::from_iter((0..count).map(|_| site(&mut dice, &world))));
        let row = |start: &Vec<At>| {
            let field = field(&world, start, false);
            Vec::from_iter(goals.iter().map(|goal| least(&world, &field, goal)))
        };
        let expected = Vec::from_iter(starts.iter().map(row));
        let costs = || expected.iter().flatten().flatten();
        if costs().any(|cost| cost.float() > 1e15) {
            continue;
        }
        let budget = costs()
            .next()
            .map_or(0.0, |cost| cost.float() * 1.001 + 0.001);
        let sites = Sites::new(&grid, starts.clone()).unwrap();
        let sites = sites.with_goals(goals.clone()).unwrap().with_budget(budget);
        assert_eq!(sites.quicker_direction(), Direction::Towards);
        for (from, to) in [(0, 0), (1, 1), (2, 0), (2, 1)] {
            let expected = expected[from][to].filter(|cost| cost.float() <= budget);
            let by_row = sites.costs_from(solver, from).unwrap()[to];
            assert_agree(&world, by_row.map(number), expected);
            let by_column = sites
                .routes(solver, Direction::Towards, to)
                .unwrap()
                .remove(from);
            assert_eq!(by_column.is_some(), expected.is_some());
            if let Some(((cost, route), expected)) = by_column.zip(expected) {
                let path: Vec<At> = route.cells().iter().map(|at| (at.row, at.col)).collect();
                assert!(
                    starts[from].contains(&path[0]) && goals[to].contains(path.last().unwrap())
                );
                for found in [
                    cost.to_f64(),
                    world.times(&path).unwrap().pop().unwrap().float(),
                ] {
                    assert!((found - expected.float()).abs() <= 1e-12 * found);
                }
            }
        }
    }
}

/// Corridors hand the search to the buckets, or for floats to the heap.
#[test]
fn queues_stop_at_the_last_site_and_not_before() {
    let world = scenes::snake(201, 200, 3);
    let cells = [(0, 0), (4, 9), (120, 50)].map(|cell| vec![cell]);
    for world in [
        world.clone(),
        World {
            charge: "mean",
            ..world
        },
    ] {
        let (grid, solver) = (scenes::grid(&world, KINDS[0]), &mut Solver::new());
        assert_matrix(solver, &world, &grid, &cells);
        let sites = Sites::new(&grid, cells.clone()).unwrap();
        sites.costs_from(solver, 0).unwrap();
        assert!(solver.search.distances.get(Cell::new(200, 100)).is_none());
    }
}

#[test]
fn sweeps_stop_at_the_last_site_that_is_not_all_wall() {
    let world = scenes::plain(300, 300, |row, col| (row + col > 0).then_some(1));
    let grid = scenes::grid(&world, KINDS[0]);
    let cells = [vec![(5, 5)], vec![(0, 0)], vec![(40, 9), (299, 0)]];
    let (sites, solver) = (Sites::new(&grid, cells).unwrap(), &mut Solver::new());
    let costs = sites.costs_from(solver, 0).unwrap();
    assert_eq!(costs, [Some(0.into()), None, Some(39.into())]);
    let distances = &solver.search.distances;
    assert!(
        distances
            .covered()
            .filter_map(|cell| distances.get(cell))
            .count()
            < 100 * 100
    );
    assert!(sites.costs_from(solver, 3).is_err());
}

#[test]
fn a_corridor_adds_the_way_there_to_the_way_on() {
    let solver = &mut Solver::new();
    for (mut dice, world, grid) in worlds(200) {
        let (sources, goals) = (site(&mut dice, &world), site(&mut dice, &world));
        let there = field(&world, &sources, false);
        let uncharged = World {
            charge_start: false,
            ..world.clone()
        };
        let on = field(&uncharged, &goals, true);
        let sums: Vec<_> = (there.iter().zip(&on))
            .map(|(&there, &on)| Some(there?.add(on?)))
            .collect();
        let found = solver.corridor(&grid, &sources, &goals);
        let all = [&there, &on, &sums].into_iter().flatten().flatten();
        if all.copied().any(is_huge) {
            assert_eq!(found.unwrap_err(), Error::Overflow);
            continue;
        }
        let corridor = found.unwrap();
        assert_agree(
            &world,
            corridor.least().map(number),
            least(&world, &there, &goals),
        );
        let mut row = vec![0.0; world.cols];
        for (at, expected) in sums.chunks(world.cols).enumerate() {
            corridor.copy_row(at, &mut row).unwrap();
            for (col, &sum) in expected.iter().enumerate() {
                let cost = corridor.cost((at, col)).map(number);
                assert_agree(&world, cost, sum);
                assert_eq!(row[col], cost.map_or(f64::INFINITY, Num::float));
            }
        }
        if let Some(route) = solver.route_any(&grid, &sources, &goals).unwrap() {
            let best = corridor.clone().with_limit(corridor.least().unwrap());
            assert!(route.cells().iter().all(|cell| best.cost(cell).is_some()));
        }
    }
}

#[test]
fn a_move_is_told_from_a_link() {
    let rules = Rules::new()
        .with_moves(Moves::HexOddR)
        .with_wrap(Wrap::Cols);
    let grid = Grid::new(4, 5, vec![1u8; 20]).unwrap().with_rules(rules);
    assert_eq!(grid.move_between((1, 4), (2, 0)), Some((1, 1)));
    assert_eq!(grid.move_between((0, 0), (1, 4)), Some((1, -1)));
    for (from, to) in [((0, 0), (1, 1)), ((0, 0), (3, 0)), ((0, 4), (0, 5))] {
        assert_eq!(grid.move_between(from, to), None);
    }
}

//! Moves at any angle: against plain fast marching by the same rule, and against the true cost.

use super::checks::rounds;
use super::oracle::{At, Num, Shift, Waiting, World};
use super::runner::Runner;
use super::scenes::{self, Dice, KINDS, Kind};
use crate::{
    Cell, Charge, Corners, Direction, Field, FieldOptions, Grid, Moves, Route, Rules, Solver,
    Source,
};
use std::collections::BinaryHeap;

/// The least of `a + share * (b - a) + weight * distance` over the base of a triangle, by golden section.
/// The distance follows from the three sides by Stewart's theorem.
fn across(a: f64, b: f64, weight: f64, [to_a, to_b, base]: [f64; 3]) -> f64 {
    let at = |share: f64| {
        let squared =
            (1.0 - share) * to_a * to_a + share * to_b * to_b - share * (1.0 - share) * base * base;
        share * (b - a) + weight * squared.sqrt()
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..45 {
        let part = (high - low) * 0.382;
        if at(low + part) < at(high - part) {
            high -= part;
        } else {
            low += part;
        }
    }
    a + at(low)
}

/// Fast marching, written from the rule's description. The world has eight moves and the mean charge.
pub fn march(world: &World, sources: &[(At, f64)], towards: bool) -> Vec<f64> {
    let ones = World {
        weights: vec![Some(Num::Float(1.0)); world.weights.len()],
        open_sides: 0,
        ..world.clone()
    };
    let (moves, index) = (world.moves_at((0, 0)), |(row, col): At| {
        row * world.cols + col
    });
    let take = |world: &World, from: At, shift: Shift| {
        let length = moves.iter().find(|known| known.0 == shift)?.1;
        world
            .take(from, shift, length, false)
            .map(|(to, cost)| (to, cost.float()))
    };
    let charge = |at: At| {
        if world.charge_start {
            world.weight(at).unwrap().float()
        } else {
            0.0
        }
    };
    let open = sources
        .iter()
        .filter(|source| world.weight(source.0).is_some());
    let mut heap = BinaryHeap::from_iter(open.map(|&(at, start)| {
        Waiting(
            Num::Float(start + if towards { 0.0 } else { charge(at) }),
            at,
        )
    }));
    let mut costs = vec![f64::INFINITY; world.weights.len()];
    while let Some(Waiting(cost, at)) = heap.pop() {
        if costs[index(at)].is_finite() {
            continue;
        }
        costs[index(at)] = cost.float();
        for &(from, to, link) in &world.extras.links {
            let (from, to) = if towards { (to, from) } else { (from, to) };
            if from == at && world.weight(to).is_some() {
                heap.push(Waiting(Num::Float(cost.float() + link.float()), to));
            }
        }
        for (cell, price) in moves.iter().filter_map(|known| take(world, at, known.0)) {
            let mut best = cost.float() + price;
            let triangles =
                [(1, 1), (1, -1), (-1, 1), (-1, -1)]
                    .into_iter()
                    .flat_map(|diagonal: Shift| {
                        [
                            ((diagonal.0, 0), diagonal, (0, diagonal.1)),
                            ((0, diagonal.1), diagonal, (diagonal.0, 0)),
                        ]
                    });
            for (side, diagonal, base) in triangles.filter(|_| costs[index(cell)].is_infinite()) {
                let (Some((a, _)), Some((b, _))) =
                    (take(world, cell, side), take(world, cell, diagonal))
                else {
                    continue;
                };
                let lengths = [side, diagonal, base]
                    .map(|shift| take(&ones, cell, shift).map_or(f64::NAN, |step| step.1));
                let is_triangle = lengths[1] < lengths[0] + lengths[2];
                if (a == at || b == at)
                    && (costs[index(a)] + costs[index(b)]).is_finite()
                    && is_triangle
                {
                    let [own, of_a, of_b] =
                        [cell, a, b].map(|at| world.weight(at).unwrap().float());
                    best = best.min(across(
                        costs[index(a)],
                        costs[index(b)],
                        (own + of_a.max(of_b)) / 2.0,
                        lengths,
                    ));
                }
            }
            heap.push(Waiting(Num::Float(best), cell));
        }
    }
    for (at, cost) in costs
        .iter_mut()
        .enumerate()
        .filter(|(_, cost)| towards && cost.is_finite())
    {
        *cost += charge((at / world.cols, at % world.cols));
    }
    costs
}

/// Any world that can have moves at any angle.
pub fn any_world(dice: &mut Dice, kind: Kind) -> World {
    let sides = [1, 3, 7, 15, 16, 17, 33, 36];
    let size = (dice.pick(&sides), dice.pick(&sides));
    let plain = World {
        moves: "eight",
        charge: "mean",
        diagonal: None,
        ..scenes::random_of_size(dice, kind, size)
    };
    let layered = scenes::with_layers(dice, plain.clone());
    if dice.below(2) == 0 {
        return plain;
    }
    let mut world = World {
        moves: "eight",
        open_sides: plain.open_sides,
        ..layered
    };
    let extras = &mut world.extras;
    (
        extras.own_moves,
        extras.blocked,
        extras.heights,
        extras.max_slope,
    ) = Default::default();
    world
}

pub fn at_any_angle(grid: Grid) -> Grid {
    let rules = grid.rules().with_moves(Moves::Any);
    grid.with_rules(rules)
}

pub fn is_close(found: f64, expected: f64, scale: f64) -> bool {
    found == expected || (found - expected).abs() <= 1e-12 * (expected.abs() + scale)
}

/// The line starts and ends at centres, has its route's cells, and costs what dense samples of it do.
fn check_line(world: &World, route: &Route, ends: [Cell; 2], what: &str) {
    let (points, cells) = (route.points().expect(what), route.cells());
    assert_eq!(
        [points[0], points[points.len() - 1]],
        ends.map(|end| [end.row as f64, end.col as f64]),
        "{what}"
    );
    assert_eq!([cells[0], cells[cells.len() - 1]], ends, "{what}");
    let places = Vec::from_iter(cells.iter().map(|cell| (cell.row, cell.col)));
    assert!(
        world.times(&places).is_some(),
        "{what}: the cells are no legal route"
    );
    assert!(route.times().is_sorted(), "{what}");
    // Writers and pictures pair each point with a visit to a cell.
    let mut visits = places.iter();
    for point in points {
        let place = (point[0].round() as usize, point[1].round() as usize);
        assert!(visits.any(|&visit| visit == place), "{what}: {point:?}");
    }
    let extras = &world.extras;
    if !extras.links.is_empty()
        || extras.wraps != (false, false)
        || extras.globe.is_some()
        || extras.is_warped
    {
        return;
    }
    let (mut price, mut error) = (
        if world.charge_start {
            world.weight(places[0]).unwrap().float()
        } else {
            0.0
        },
        0.0,
    );
    for pair in points.windows(2) {
        const SAMPLES: usize = 2000;
        let way = [0, 1].map(|axis| pair[1][axis] - pair[0][axis]);
        let (piece, mut before) = (
            (way[0] * world.height).hypot(way[1] * world.width) / SAMPLES as f64,
            0.0,
        );
        for sample in 0..SAMPLES {
            let [row, col] = [0, 1].map(|axis| {
                (pair[0][axis] + way[axis] * (sample as f64 + 0.499) / SAMPLES as f64).round()
                    as usize
            });
            let weight = world
                .weight((row, col))
                .expect("the line is in a wall")
                .float();
            assert!(places.contains(&(row, col)), "{what}");
            (price, error, before) = (
                price + weight * piece,
                error + (weight - before).abs() * piece,
                weight,
            );
        }
        // A corner may be cut between two samples.
        error += piece
            * places
                .iter()
                .map(|&at| world.weight(at).unwrap().float())
                .sum::<f64>();
    }
    // Under the rule `pay`, the tolls of corners come on top.
    let excess = route.cost().to_f64() - price;
    assert!(
        (if world.open_sides == 3 {
            -excess
        } else {
            excess.abs()
        }) <= error + 1e-9 * price,
        "{what}: {} for {price}",
        route.cost()
    );
}

fn check_traces(world: &World, field: &Field, sources: &[Source], towards: bool, what: &str) {
    let mut nearest = vec![0; world.weights.len()];
    field
        .write_rows(0, &mut nearest, Field::copy_nearest_row)
        .unwrap();
    for (cell, _) in field.reached().step_by(world.weights.len() / 4 + 1) {
        let source = sources[nearest[cell.row * world.cols + cell.col] as usize].cell();
        let chain = std::iter::successors(Some(cell), |&cell| field.next_step(cell).unwrap());
        assert_eq!(
            chain.take(world.weights.len() + 1).last(),
            Some(source),
            "{what}"
        );
        let ends = if towards {
            [cell, source]
        } else {
            [source, cell]
        };
        check_line(world, &field.route(cell).unwrap().unwrap(), ends, what);
    }
}

#[test]
fn fields_equal_fast_marching_at_every_level_and_on_any_threads() {
    let mut runners = Runner::all();
    runners.extend(Runner::crews());
    for seed in rounds(120) {
        let (dice, what) = (&mut Dice(seed << 12), &format!("seed {seed}"));
        let kind = dice.pick(&KINDS);
        let world = any_world(dice, kind);
        let starts = Vec::from_iter(
            (0..dice.pick(&[1, 1, 2, 12]))
                .map(|_| (dice.cell(&world), dice.pick(&[0.0, 0.0, -2.5, 30.0]))),
        );
        let sources = Vec::from_iter(starts.iter().map(|&(at, start)| Source::new(at, start)));
        let towards = dice.below(2) == 0;
        let mut options = FieldOptions::new().with_direction(if towards {
            Direction::Towards
        } else {
            Direction::From
        });
        let (eight, mut expected) = (scenes::grid(&world, kind), march(&world, &starts, towards));
        let by_eight = Solver::new()
            .field_with(&eight, &sources, options)
            .unwrap()
            .into_costs()
            .unwrap();
        if let Some(&budget) = expected.get(dice.below(3 * expected.len())) {
            let budget = budget + 1.234_567e-7 * (budget.abs() + 1.0);
            options = options.with_budget(budget);
            expected
                .iter_mut()
                .filter(|cost| **cost > budget)
                .for_each(|cost| *cost = f64::INFINITY);
        }
        let grid = at_any_angle(eight);
        for (number, runner) in runners.iter_mut().enumerate() {
            let Some(field) = runner.field(&grid, &sources, options).map(Result::unwrap) else {
                continue;
            };
            if number == 0 {
                check_traces(&world, &field, &sources, towards, what);
            }
            for (at, found) in field.into_costs().unwrap().into_iter().enumerate() {
                assert!(
                    is_close(found, expected[at], 30.0),
                    "{what}: {runner}: cell {at} has {found} for {}",
                    expected[at]
                );
                assert!(
                    found <= by_eight[at] || found.is_infinite(),
                    "{what}: {runner}"
                );
            }
        }
        let (from, to) = (starts[0].0, dice.cell(&world));
        let route = grid.route(from, to).unwrap();
        assert_eq!(
            route.is_some(),
            world.field(&[(from, Num::Int(0))], false)[to.0 * world.cols + to.1].is_some(),
            "{what}"
        );
        route.inspect(|route| check_line(&world, route, [from.into(), to.into()], what));
    }
}

fn ground(side: usize, cell_size: (f64, f64), weight: impl Fn(usize, usize) -> f64) -> Grid {
    let weights = (0..side * side)
        .map(|at| weight(at / side, at % side))
        .collect();
    let rules = Rules::new()
        .with_moves(Moves::Any)
        .with_cell_size(cell_size.0, cell_size.1);
    Grid::new(side, side, weights)
        .unwrap()
        .with_rules(rules.unwrap())
}

/// Where speed rises linearly with depth, rays are arcs of circles. Distances are in a cell's longer side.
#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn costs_are_near_the_true_ones() {
    for (height, rise, most) in [
        (1.0, 0.0, [0.004, 0.0013]),
        (1.0, 0.003, [0.005, 0.002]),
        (1.5, 0.0, [0.005, 0.002]),
        (2.0, 0.0, [0.006, 0.002]),
    ] {
        // Four quarters would be alike, but for the rise.
        let source = Cell::new(if rise == 0.0 { 0 } else { 402 }, 0);
        let speed = |row: usize| 1.0 + rise * row as f64;
        let field = ground(805, (height, 1.0), |row, _| 1.0 / speed(row))
            .field([source])
            .unwrap();
        let mut worst = [0f64; 2];
        for (cell, cost) in field.reached() {
            let apart = (cell.row.abs_diff(source.row) as f64 * height).hypot(cell.col as f64);
            let arc = || {
                (1.0 + (rise * apart).powi(2) / (2.0 * speed(cell.row) * speed(source.row))).acosh()
                    / rise
            };
            for (worst, cells) in worst.iter_mut().zip([100.0, 400.0]) {
                if (apart / height - cells).abs() < 0.5 {
                    *worst = worst
                        .max((cost.to_f64() / if rise == 0.0 { apart } else { arc() } - 1.0).abs());
                }
            }
        }
        assert!(
            worst[0] < most[0] && worst[1] < most[1] && worst[1] > 0.0,
            "{height}, {rise}: {worst:?}"
        );
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn a_route_is_straight_on_open_ground_and_bends_as_light_does() {
    let open = ground(300, (1.0, 2.0), |_, _| 3.0);
    for goal in [(299, 0), (290, 111), (7, 299), (298, 299)] {
        let route = open.route((5, 9), goal).unwrap().unwrap();
        assert_eq!(
            route.points().unwrap(),
            [[5.0, 9.0], [goal.0 as f64, goal.1 as f64]]
        );
        assert!(is_close(
            route.length(),
            (goal.0 as f64 - 5.0).hypot(2.0 * (goal.1 as f64 - 9.0)),
            0.0
        ));
        assert!(is_close(route.cost().to_f64(), 3.0 * route.length(), 0.0));
    }
    let shore = ground(200, (1.0, 1.0), |row, _| if row < 100 { 1.0 } else { 2.0 });
    let by_way_of = |col: f64| 99.5f64.hypot(col) + 2.0 * 99.5f64.hypot(199.0 - col);
    let least = (0..1990)
        .map(|tenths| by_way_of(f64::from(tenths) / 10.0))
        .fold(f64::INFINITY, f64::min);
    let route = shore.route((0, 0), (199, 199)).unwrap().unwrap();
    assert!(
        (0.999_999..1.001).contains(&(route.cost().to_f64() / least)),
        "{} for {least}",
        route.cost()
    );
    assert!(
        route
            .points()
            .unwrap()
            .iter()
            .flatten()
            .any(|at| at.fract() != 0.0)
    );
}

/// Steps that always took the nearer neighbour would carry a wedge of cells over the border.
#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn catchments_end_within_two_cells_of_the_true_border() {
    let sources = [(140usize, 130usize), (160, 185)];
    let field = ground(400, (1.0, 1.0), |_, _| 1.0).field(sources).unwrap();
    for (cell, _) in field.reached() {
        let [one, other] = sources.map(|(row, col)| {
            (cell.row.abs_diff(row).pow(2) + cell.col.abs_diff(col).pow(2)) as f64
        });
        let from_border = (one - other) / (2.0 * 20f64.hypot(55.0));
        let is_right = field.nearest_source(cell) == Ok(Some(usize::from(from_border > 0.0)));
        assert!(
            is_right || from_border.abs() <= 2.0,
            "{cell} is {from_border} from the border"
        );
    }
}

#[test]
fn nothing_leaks_between_walls_that_the_corners_close() {
    for corners in [Corners::Allow, Corners::OneOpen, Corners::Forbid] {
        let grid = ground(
            40,
            (1.0, 1.0),
            |row, col| if row + col == 39 { -1.0 } else { 1.0 },
        );
        let grid = grid.clone().with_rules(grid.rules().with_corners(corners));
        let leaks = grid
            .field([(3, 9)])
            .unwrap()
            .reached()
            .any(|(cell, _)| cell.row + cell.col > 39);
        assert_eq!(leaks, corners == Corners::Allow);
    }
}

#[test]
fn a_line_pays_for_a_diagonal_river_or_takes_the_bridge() {
    for river in [30.0, 1000.0] {
        let weight = |row, col| {
            if row + col == 39 && row < 36 {
                river
            } else {
                1.0
            }
        };
        let grid = ground(40, (1.0, 1.0), weight);
        let grid = grid
            .clone()
            .with_rules(grid.rules().with_corners(Corners::Pay));
        let least = grid
            .field([(8, 11)])
            .unwrap()
            .cost((27, 31))
            .unwrap()
            .to_f64();
        let route = grid.route((8, 11), (27, 31)).unwrap().unwrap();
        assert!(least > 45.0, "the straight line is 27.6 long");
        assert!(
            (route.cost().to_f64() / least - 1.0).abs() < 0.05,
            "{route:?} for {least}"
        );

        let steps = grid
            .clone()
            .with_rules(grid.rules().with_moves(Moves::Eight));
        let route = steps.route((8, 11), (27, 31)).unwrap().unwrap();
        let smooth = steps.smooth(route.cells()).unwrap();
        assert_eq!(smooth.iter().any(|cell| cell.row >= 35), river > 100.0);
    }
}

#[test]
fn what_the_rule_cannot_take_is_refused_by_name() {
    let grid = ground(4, (1.0, 1.0), |_, _| 1.0);
    let with = |rules: Rules| grid.clone().with_rules(rules).field([(0, 0)]).map(drop);
    let sheared = |cells: &[(isize, isize)], moves: &[(isize, isize)]| {
        let lengths = Vec::from_iter(
            moves
                .iter()
                .map(|&(down, right)| (down as f64).hypot(right as f64 + 1.2 * down as f64)),
        );
        Ok::<_, crate::Error>(vec![Some(lengths); cells.len()])
    };
    let sheared = crate::StepLengths::sampled(4, 4, &grid.offsets().unwrap(), sheared).unwrap();
    for (refused, words) in [
        (with(grid.rules().with_charge(Charge::Leave)), "mean"),
        (with(grid.rules().with_diagonal(1.0).unwrap()), "diagonal"),
        (
            grid.clone()
                .with_elevation(vec![0.0; 16], crate::Walk::Tobler)
                .map(drop),
            "slopes",
        ),
        (grid.clone().with_turn_cost(1.0).map(drop), "turn"),
        (
            grid.clone().with_blocked((0, 1), &[true; 16]).map(drop),
            "one-way",
        ),
        (
            grid.clone()
                .with_step_lengths(sheared)
                .unwrap()
                .field([(0, 0)])
                .map(drop),
            "shears",
        ),
        (grid.prepare().map(drop), "prepared"),
        (
            grid.live_field([(0, 0)], FieldOptions::new()).map(drop),
            "live",
        ),
        (
            ground(4, (1.0, 1.0), |_, _| 1e200)
                .field([(0, 0)])
                .map(drop),
            "greatest weight",
        ),
    ] {
        let message = refused.unwrap_err().to_string();
        assert!(
            message.contains("any angle") && message.contains(words),
            "{message}"
        );
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_line_is_saved() {
    let route = ground(9, (1.0, 1.0), |row, col| (1 + row * col) as f64)
        .route((8, 1), (2, 8))
        .unwrap()
        .unwrap();
    assert_eq!(
        serde_json::from_str::<Route>(&serde_json::to_string(&route).unwrap()).unwrap(),
        route
    );
    assert_eq!(
        postcard::from_bytes::<Route>(&postcard::to_allocvec(&route).unwrap()).unwrap(),
        route
    );
}

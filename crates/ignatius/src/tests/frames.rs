//! Views, links that come and go, `connected` and slices, against the oracle and under streams of edits.

use super::checks::{assert_common, assert_near, check_field, check_route, rounds};
use super::options::has_height;
use super::oracle::{At, Num, World};
use super::runner::Runner;
use super::scenes::{self, Dice, KINDS, Kind, cost, number};
use crate::{
    Cell, Cost, CostTable, Direction, Error, FieldOptions, Grid, Moves, Route, RouteOptions,
    RouteSearch, Rules, Solver, Ties,
};

const START: Num = Num::Int(0);

fn any_world(dice: &mut Dice) -> (World, Kind) {
    let kind = dice.pick(&KINDS);
    let world = scenes::random(dice, kind);
    match dice.below(2) {
        0 => (world, kind),
        _ => (scenes::with_layers(dice, world), kind),
    }
}

/// A world whose weights are the costs of a few classes.
struct Classed {
    world: World,
    grid: Grid,
    /// Each class with its cost. The last is a wall of the table's.
    classes: Vec<(usize, Option<Num>)>,
    table: CostTable,
}

impl Classed {
    fn new(dice: &mut Dice) -> Self {
        let (mut world, _) = any_world(dice);
        let kind = dice.pick(&[
            Kind::U8,
            Kind::U8,
            Kind::U16,
            Kind::I32,
            Kind::U64,
            Kind::F32,
        ]);
        let count = dice.pick(&[1, 3, 9, 100]);
        let spacing = if kind == Kind::U8 {
            dice.pick(&[1, 2])
        } else {
            dice.pick(&[1, 65_534 / count])
        };
        let one = if world.integer_type {
            Num::Int(1)
        } else {
            Num::Float(1.0)
        };
        let mut classes: Vec<_> = (0..count)
            .map(|nth| (nth * spacing, world.weight(dice.cell(&world)).or(Some(one))))
            .collect();
        classes.push((count * spacing, None));
        let mut stored = World {
            integer_type: true,
            ..world.clone()
        };
        for index in 0..world.weights.len() {
            let (class, weight) = match world.weights[index] {
                Some(_) => classes[dice.below(count)],
                // Half of the walls are the grid's own.
                None if index % 2 == 0 => continue,
                None => classes[count],
            };
            (stored.weights[index], world.weights[index]) = (Some(Num::Int(class as i128)), weight);
        }
        let table = CostTable::new(
            classes
                .iter()
                .map(|&(class, weight)| (class, weight.map(cost))),
        )
        .unwrap();
        Self {
            grid: scenes::grid(&stored, kind),
            world,
            classes,
            table,
        }
    }

    /// Makes an edit of the world, and returns it for a grid.
    fn edit(&mut self, dice: &mut Dice) -> (At, usize) {
        let cell = dice.cell(&self.world);
        let choices = [
            dice.pick(&self.classes),
            self.classes[self.classes.len() - 1],
        ];
        let (class, weight) = dice.pick(&choices);
        self.world.weights[cell.0 * self.world.cols + cell.1] =
            weight.filter(|_| has_height(&self.world, cell));
        (cell, class)
    }
}

/// Links to add, pairs to remove first, and how many links those have. The world has had the edit.
type LinkEdit = (Vec<(At, At, Cost)>, Vec<(At, At)>, usize);

fn edit_links(dice: &mut Dice, world: &mut World) -> LinkEdit {
    let links = &world.extras.links;
    let mut removed = vec![(dice.cell(world), dice.cell(world))];
    for _ in 0..dice.pick(&[0, 1, 3]).min(links.len()) {
        let (from, to, _) = dice.pick(links);
        removed.push((from, to));
    }
    let is_removed = |link: &(At, At, Num)| removed.contains(&(link.0, link.1));
    let count = links
        .iter()
        .filter(|link| is_removed(link) && link.0 != link.1)
        .count();
    world.extras.links.retain(|link| !is_removed(link));
    let mut added = Vec::new();
    for _ in 0..dice.pick(&[0, 0, 1, 2]) {
        let price = dice.pick(&[Num::Int(0), Num::Int(1), Num::Int(40), Num::Float(2.5)]);
        let ends = [(dice.cell(world), dice.cell(world)), dice.pick(&removed)];
        let (from, to) = dice.pick(&ends);
        world.extras.links.push((from, to, price));
        added.push((from, to, cost(price)));
    }
    (added, removed, count)
}

fn least_cost(world: &World, from: At, to: At) -> Option<Num> {
    world.field(&[(from, START)], false)[to.0 * world.cols + to.1]
}

#[test]
fn views_agree_on_every_engine_and_see_edits() {
    let runners = &mut Runner::all();
    let mut swept = 0;
    for seed in rounds(160) {
        let (dice, what) = (&mut Dice(seed * 31), &format!("seed {seed}"));
        let mut scene = Classed::new(dice);
        for round in 0..2 {
            let Classed {
                world, grid, table, ..
            } = &scene;
            let view = grid.with_costs(table).unwrap();
            assert!(std::ptr::eq(view.weights.cells(), grid.weights.cells()));
            let (from, to) = (dice.cell(world), dice.cell(world));
            check_route(runners, world, &view, &[from], &[to], what);
            swept += runners
                .iter()
                .filter(|runner| {
                    runner.started && runner.engine() == crate::search::Engine::Sweep16
                })
                .count();
            if round == 0 {
                let budget = least_cost(world, from, to).filter(|_| world.extras.heights.is_none());
                check_field(
                    runners,
                    world,
                    &view,
                    &[(from, START)],
                    (false, budget),
                    what,
                );
            }
            drop(view);
            for _ in 0..20 {
                let (cell, class) = scene.edit(dice);
                scene.grid.set(cell, class).unwrap();
            }
        }
    }
    assert_common(swept, 20);
}

#[test]
fn a_view_answers_as_the_grid_of_its_costs() {
    let mut solver = Solver::new();
    for seed in rounds(200) {
        let dice = &mut Dice(seed * 37);
        let mut scene = Classed::new(dice);
        for _ in 0..3 {
            let (cell, class) = scene.edit(dice);
            scene.grid.set(cell, class).unwrap();
            let plain = scenes::grid(
                &scene.world,
                if scene.world.integer_type {
                    Kind::U64
                } else {
                    Kind::F64
                },
            );
            let view = scene.grid.with_costs(&scene.table).unwrap();
            let (from, to) = (dice.cell(&scene.world), dice.cell(&scene.world));
            let has_open = scene.world.weights.iter().any(Option::is_some);
            let options = RouteOptions::new()
                .with_open_ends(has_open && dice.below(2) == 0)
                .with_partial(dice.below(2) == 0);
            let mut answers = |grid: &Grid| {
                let large = grid.for_size(2, 2).map(|large| large.route(from, to));
                let route = solver.route_with(grid, from, to, options);
                (
                    route,
                    large,
                    grid.clearance(),
                    grid.has_corner_gaps(),
                    grid.line_of_sight(from, to),
                )
            };
            assert_eq!(answers(&view), answers(&plain), "seed {seed}");
        }
    }
}

#[test]
fn a_class_that_the_table_lacks_is_refused() {
    let mut grid = Grid::new(1, 3, vec![1.0, 2.0, f64::NAN]).unwrap();
    let table = CostTable::new([(1, Some(1)), (2, None)]).unwrap();
    for stray in [3.0, 1.5, 65_535.0, 65_537.0] {
        assert!(
            grid.with_costs(&table)
                .unwrap()
                .to_grid()
                .set((0, 0), stray)
                .is_err()
        );
        grid.set((0, 0), stray).unwrap();
        assert!(
            matches!(grid.with_costs(&table), Err(Error::Value { value, .. }) if value == stray)
        );
        grid.set((0, 0), 1).unwrap();
    }
    for classes in [[1.0, 1.0], [0.0, 0.5], [0.0, -1.0], [0.0, 65_535.0]] {
        assert!(
            CostTable::new(classes.map(|class| (class, Some(1)))).is_err(),
            "{classes:?}"
        );
    }
}

#[test]
fn grids_live_fields_and_prepared_maps_follow_links_and_classes() {
    let (runners, solver) = (&mut Runner::all(), &mut Solver::new());
    for seed in rounds(120) {
        let dice = &mut Dice(seed * 41);
        let mut scene = Classed::new(dice);
        let (source, towards) = (dice.cell(&scene.world), dice.below(2) == 0);
        let direction = if towards {
            Direction::Towards
        } else {
            Direction::From
        };
        let options = FieldOptions::new()
            .with_direction(direction)
            .with_open_ends(seed % 5 == 0);
        let view = scene.grid.with_costs(&scene.table).unwrap().to_grid();
        let (mut live, mut map) = (
            view.live_field([source], options).unwrap(),
            view.prepare().unwrap(),
        );
        live.repairer.is_stubborn = seed % 4 != 0;
        for round in 0..12 {
            let what = &format!("seed {seed}, round {round}");
            let (added, removed, count) = edit_links(dice, &mut scene.world);
            let counts = [
                scene.grid.remove_links(removed.clone()),
                live.remove_links(removed.clone()),
                map.remove_links(removed),
            ];
            assert_eq!(counts.map(Result::unwrap), [count; 3], "{what}");
            scene.grid.add_links(added.clone()).unwrap();
            live.add_links(added.clone()).unwrap();
            map.add_links(added).unwrap();
            if round % 3 == 2 {
                let (cell, class) = scene.edit(dice);
                scene
                    .grid
                    .set(cell, class)
                    .and(live.set(cell, class))
                    .and(map.set(cell, class))
                    .unwrap();
            }

            let (world, view) = (&scene.world, scene.grid.with_costs(&scene.table).unwrap());
            // Compiled afresh, the links are in other slots.
            let new = view.to_grid().with_rules(view.rules());
            let field = solver.field_with(&new, [source], options).unwrap();
            assert!(live.reached().eq(field.reached()), "{what}");
            let (from, to) = (dice.cell(world), dice.cell(world));
            assert_eq!(
                (live.route(to), live.next_step(to)),
                (field.route(to), field.next_step(to)),
                "{what}"
            );
            let least = least_cost(world, from, to);
            assert_eq!(
                map.connected(solver, from, to),
                Ok(least.is_some()),
                "{what}"
            );
            let found = map
                .route(solver, from, to)
                .unwrap()
                .map(|route| number(route.cost()));
            assert_eq!(found.is_some(), least.is_some(), "{what}");
            found
                .zip(least)
                .inspect(|&(found, least)| assert_near(found, least, 60.0, what));
            if round == 11 {
                check_route(runners, world, &view, &[from], &[to], what);
            }
        }
    }
}

#[test]
fn refused_links_change_nothing() {
    let grid = Grid::new(1, 4, vec![1, -1, 1, i64::MAX]).unwrap();
    let mut live = grid.live_field([(0, 0)], FieldOptions::new()).unwrap();
    let good = ((0, 0), (0, 2), 1.0);
    assert!(live.add_links([good, ((0, 0), (0, 4), 1.0)]).is_err());
    assert!(live.add_links([good, ((0, 0), (0, 2), -1.0)]).is_err());
    assert_eq!(
        live.add_links([((0, 0), (0, 2), u64::MAX)]),
        Err(Error::Overflow)
    );
    assert_eq!(
        (live.grid().links().count(), live.reached().count()),
        (0, 1)
    );
}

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
fn every_engine_pauses_and_goes_on() {
    let runners = &mut Runner::sliced();
    for seed in rounds(150) {
        let (dice, what) = (&mut Dice(seed * 47), &format!("seed {seed}"));
        let (mut world, mut kind) = any_world(dice);
        if seed % 5 == 0 {
            (world, kind) = (
                scenes::maze(dice, (60, 70), seed as usize % 20, &[1, 1, 9]),
                Kind::U8,
            );
        }
        let (from, to) = ([(0, 0), dice.cell(&world)], [dice.cell(&world)]);
        check_route(
            runners,
            &world,
            &scenes::grid(&world, kind),
            &from,
            &to,
            what,
        );
    }
}

#[test]
fn a_sliced_search_gives_the_route_of_the_grid_as_it_is_at_the_end() {
    let (solver, search) = (&mut Solver::new(), &mut RouteSearch::new());
    let (mut restarted, mut undisturbed) = (0, 0);
    for seed in rounds(500) {
        let dice = &mut Dice(seed * 53);
        let mut scene = Classed::new(dice);
        let mut ends =
            || Vec::from_iter((0..dice.pick(&[1, 1, 3])).map(|_| dice.cell(&scene.world)));
        let (sources, goals) = (ends(), ends());
        let plain = RouteOptions::new();
        let options = dice.pick(&[
            plain,
            plain,
            plain.with_partial(true),
            plain.with_partial(true).with_budget(30),
            plain.with_open_ends(true),
            plain.with_ties(Ties::FewestTurns),
            plain.with_within(2).with_snap(3),
        ]);
        search
            .begin(
                &scene.grid.with_costs(&scene.table).unwrap(),
                &sources,
                &goals,
                options,
            )
            .unwrap();
        let (work, mut edits) = (dice.pick(&[1, 300, 5000]), dice.pick(&[0, 1, 6]));
        while !search
            .advance(&scene.grid.with_costs(&scene.table).unwrap(), work)
            .unwrap()
        {
            if edits > 0 {
                edits -= 1;
                let (cell, class) = scene.edit(dice);
                let changes = scene.grid.class(cell) != Some(class.into());
                scene.grid.set(cell, class).unwrap();
                if dice.below(8) == 0 {
                    scene.grid.add_links([(sources[0], cell, 1)]).unwrap();
                }
                let before = search.restarts();
                search
                    .advance(&scene.grid.with_costs(&scene.table).unwrap(), 0)
                    .unwrap();
                restarted += search.restarts() - before;
                undisturbed += u64::from(changes && search.restarts() == before);
            }
        }
        let view = scene.grid.with_costs(&scene.table).unwrap();
        let whole = solver
            .route_any_with(&view, &sources, &goals, options)
            .unwrap();
        assert_eq!(search.route(), whole.as_ref(), "seed {seed}");
        assert_eq!(
            search.route().map(Route::goal_index),
            whole.as_ref().map(Route::goal_index)
        );
    }
    assert_common(u64::min(restarted, undisturbed), 20);
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn a_sliced_search_gets_through_edits_in_every_slice() {
    let (search, mut slices, mut restarts) = (&mut RouteSearch::new(), 0, 0);
    for seed in rounds(1500) {
        let dice = &mut Dice(seed * 61);
        let weights = dice.pick(&[&[1, 1, 9][..], &[0, 1, 2], &[1, 700], &[1]]);
        let mut world = match dice.below(2) {
            0 => scenes::maze(dice, (81, 91), 300, weights),
            _ => scenes::plain(81, 91, |_, _| {
                (dice.below(5) > 0).then(|| dice.pick(weights))
            }),
        };
        (world.moves, world.open_sides) = (dice.pick(&["four", "four", "eight"]), dice.below(4));
        (world.charge, world.diagonal) = (
            dice.pick(&["enter", "leave", "mean"]),
            dice.pick(&[None, Some(2.0)]),
        );
        let has_links = dice.below(3) == 0;
        if has_links {
            world.extras.links.push(((0, 90), (80, 0), Num::Int(50)));
        }
        let (mut grid, from, to) = (scenes::grid(&world, Kind::U16), (0, 0), (80, 90));
        grid.set_many([(from, 1), (to, 1)]).unwrap();
        let options = RouteOptions::new().with_partial(seed % 4 == 0);
        search.begin(&grid, [from], [to], options).unwrap();
        let work = dice.pick(&[1500, 6000]);
        while !search.advance(&grid, work).unwrap() {
            slices += 1;
            for _ in 0..2 {
                let weight = if dice.below(3) == 0 {
                    -1
                } else {
                    dice.pick(weights) as i64
                };
                grid.set(dice.cell(&world), weight).unwrap();
            }
            if has_links && dice.below(4) == 0 {
                let old = grid.links().nth(dice.below(3)).map(|link| (link.0, link.1));
                grid.remove_links(old).unwrap();
                grid.add_links([(dice.cell(&world), dice.cell(&world), 50)])
                    .unwrap();
            }
            // One that starts again and again must be let through.
            if search.restarts() > 5 {
                search.advance(&grid, u64::MAX).unwrap();
            }
        }
        restarts += search.restarts();
        assert_eq!(
            search.route(),
            grid.route_with(from, to, options).unwrap().as_ref(),
            "seed {seed}"
        );
    }
    assert!(
        restarts * 10 < slices,
        "{restarts} restarts in {slices} slices"
    );
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn a_slice_overshoots_by_at_most_one_visit() {
    /// More than the dearest visit of a tile here, and far less than any of these searches.
    const VISIT: u64 = 12_000;
    let dice = &mut Dice(5);
    let rough = scenes::plain(300, 300, |_, _| Some(1 + dice.below(9) as u64));
    let rooms = scenes::plain(300, 300, |row, col| {
        (row % 20 != 9 && col % 20 != 9 || row % 20 + col % 20 == 9 + row / 20 % 7).then_some(1)
    });
    let maze = scenes::maze(dice, (301, 301), 0, &[1]);
    for world in [rough, rooms, maze] {
        for moves in ["four", "eight"] {
            let world = World {
                moves,
                open_sides: 2,
                ..world.clone()
            };
            let (grid, goal) = (scenes::grid(&world, Kind::U8), (298, 298));
            let mut search = grid.begin_route((0, 0), goal, RouteOptions::new()).unwrap();
            let mut slices = 0;
            while !search.is_finished() {
                let before = search.work();
                search.advance(&grid, 2000).unwrap();
                assert!(
                    search.work() - before <= 2000 + VISIT,
                    "{moves}: {}",
                    search.work() - before
                );
                slices += 1;
            }
            assert!(slices > 3, "{moves}: {slices}");
            assert_eq!(search.route(), grid.route((0, 0), goal).unwrap().as_ref());
        }
    }
}

#[test]
fn a_paste_is_an_edit_of_each_cell() {
    for seed in rounds(200) {
        let dice = &mut Dice(seed * 59);
        let ((world, kind), patch_kind) = (any_world(dice), dice.pick(&KINDS));
        let size = (1 + dice.below(world.rows), 1 + dice.below(world.cols));
        let corner = (
            dice.below(world.rows - size.0 + 2),
            dice.below(world.cols - size.1 + 1),
        );
        let patch = scenes::grid(&scenes::random_of_size(dice, patch_kind, size), patch_kind);
        let (mut pasted, mut edited) = (scenes::grid(&world, kind), scenes::grid(&world, kind));
        let (from, to) = (dice.cell(&world), dice.cell(&world));
        assert_eq!(
            pasted.connected(from, to),
            Ok(least_cost(&world, from, to).is_some())
        );
        let cells = (0..size.0 * size.1).map(|index| (index / size.1, index % size.1));
        let edits = cells.map(|(row, col)| {
            (
                (corner.0 + row, corner.1 + col),
                patch.held(Cell::new(row, col)),
            )
        });
        assert_eq!(
            pasted.paste(corner, &patch).is_ok(),
            edited.set_many(edits).is_ok(),
            "seed {seed}"
        );
        let weights = |grid: &Grid| {
            Vec::from_iter((0..world.weights.len()).map(|index| grid.weights.get(index)))
        };
        assert!(weights(&pasted) == weights(&edited), "seed {seed}");
        assert_eq!(
            pasted.route(from, to),
            edited.route(from, to),
            "seed {seed}"
        );
        assert_eq!(
            pasted.connected(from, to),
            edited.connected(from, to),
            "seed {seed}"
        );
    }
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

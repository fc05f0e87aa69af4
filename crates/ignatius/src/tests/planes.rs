//! Volumes, floors and turns against their oracle, on every engine that takes them.

use super::checks::{assert_common, assert_near, rounds};
use super::oracle::{Extras, Num, Shift, World};
use super::planes_oracle::{Building, Place, least};
use super::runner::Runner;
use super::scenes::{self, Dice, KINDS, Kind, cost, number};
use crate::search::Engine;
use crate::{Cell, Direction, Field, FieldOptions, Grid, Moves, RouteOptions, Solver, Source};
use std::collections::HashMap;

/// A building, and the same as a grid. One plane alone is a flat grid.
struct Scene {
    building: Building,
    grid: Grid,
    what: String,
}

fn any_place(dice: &mut Dice, building: &Building) -> Place {
    let (row, col) = dice.cell(&building.planes[0]);
    (dice.below(building.planes.len()), row, col)
}

/// Planes that are all like one world, with its cells turned round by a different number in each.
fn building_like(dice: &mut Dice, mut world: World, planes: usize, links: usize) -> Building {
    world.extras.links.clear();
    let cells = world.weights.len();
    let planes = (0..planes).map(|_| {
        let (mut world, by) = (world.clone(), dice.below(cells));
        world.weights.rotate_left(by);
        world
            .extras
            .heights
            .iter_mut()
            .for_each(|heights| heights.rotate_left(by));
        world
            .extras
            .blocked
            .iter_mut()
            .for_each(|(_, mask)| mask.rotate_left(by));
        world
    });
    let mut building = Building {
        planes: planes.collect(),
        volume: None,
        links: Vec::new(),
        turns: None,
    };
    for _ in 0..links {
        let cost = dice.pick(&[0, 1, 1, 7, 300]);
        let cost = if cells.is_multiple_of(3) {
            Num::Float(cost as f64 * 0.3)
        } else {
            Num::Int(cost)
        };
        let from = any_place(dice, &building);
        let stairs = (dice.below(building.planes.len()), from.1, from.2);
        let anywhere = any_place(dice, &building);
        building
            .links
            .push((from, dice.pick(&[stairs, stairs, anywhere]), cost));
    }
    building
}

impl Scene {
    fn new(building: Building, kind: Kind, is_stacked: bool, seed: u64) -> Self {
        let (planes, first) = (&building.planes, &building.planes[0]);
        let mask = |index: usize| {
            planes
                .iter()
                .flat_map(|plane| plane.extras.blocked[index].1.clone())
                .collect()
        };
        let heights = planes.iter().map(|plane| plane.extras.heights.clone());
        let extras = Extras {
            blocked: (first.extras.blocked.iter().enumerate())
                .map(|(index, known)| (known.0, mask(index)))
                .collect(),
            heights: heights
                .collect::<Option<Vec<_>>>()
                .map(|heights| heights.concat()),
            ..first.extras.clone()
        };
        let weights = planes
            .iter()
            .flat_map(|plane| plane.weights.clone())
            .collect();
        let all = World {
            rows: planes.len() * first.rows,
            weights,
            ..first.clone()
        };
        let mut grid = scenes::without_layers(&all, kind);
        if is_stacked {
            grid = grid.with_planes(planes.len()).unwrap();
        }
        if let Some((axes, depth)) = building.volume {
            let rules = grid
                .rules()
                .with_moves([Moves::Six, Moves::Eighteen, Moves::TwentySix][axes - 1]);
            grid = grid.with_rules(rules).with_depth(depth).unwrap();
        }
        grid = scenes::add_layers(grid, &extras, kind).unwrap();
        if let Some((right_angle, sharpest)) = building.turns {
            grid = grid
                .with_turn_cost(right_angle)
                .unwrap()
                .with_max_turn(sharpest)
                .unwrap();
        }
        let mut scene = Self {
            building,
            grid,
            what: format!("seed {seed}"),
        };
        let links = scene
            .building
            .links
            .iter()
            .map(|link| (scene.cell(link.0), scene.cell(link.1), cost(link.2)));
        scene.grid = scene.grid.clone().with_links(links).unwrap();
        scene
    }

    fn volume(dice: &mut Dice, seed: u64) -> Self {
        let (kind, sides) = (dice.pick(&KINDS), [1, 2, 5, 14, 15, 16, 17, 33]);
        let size = (dice.pick(&sides), dice.pick(&sides));
        let world = World {
            open_sides: 0,
            ..scenes::random_of_size(dice, kind, size)
        };
        // Some have more planes than a brick.
        let deep = if size.0 * size.1 < 300 {
            dice.pick(&[17, 34])
        } else {
            3
        };
        let (planes, links) = (dice.pick(&[1, 2, 5, deep, deep]), dice.pick(&[0, 0, 0, 3]));
        let depth = dice.pick(&[world.height, world.height, 3.0, 0.4]);
        let volume = Some((1 + dice.below(3), depth));
        Self::new(
            Building {
                volume,
                ..building_like(dice, world, planes, links)
            },
            kind,
            true,
            seed,
        )
    }

    fn flat_world(dice: &mut Dice, kind: Kind, is_wanted: impl Fn(&World) -> bool) -> World {
        loop {
            let sides = [1, 2, 7, 14, 15, 16, 18, 34];
            let size = (dice.pick(&sides), dice.pick(&sides));
            let mut world = scenes::random_of_size(dice, kind, size);
            if dice.below(3) > 0 {
                world = scenes::with_layers(dice, world);
            }
            if is_wanted(&world) {
                return world;
            }
        }
    }

    fn floors(dice: &mut Dice, seed: u64) -> Self {
        let kind = dice.pick(&KINDS);
        let world = Self::flat_world(dice, kind, |world| {
            world.extras.globe.is_none() && !world.extras.is_warped
        });
        let (planes, links) = (dice.pick(&[1, 2, 3, 4]), dice.pick(&[0, 4, 20, 20, 300]));
        Self::new(building_like(dice, world, planes, links), kind, true, seed)
    }

    fn turns(dice: &mut Dice, seed: u64) -> Self {
        let kind = dice.pick(&[Kind::U8, Kind::U16, Kind::I32, Kind::F32, Kind::F64]);
        let world = Self::flat_world(dice, kind, |world| world.moves != "own");
        let has_lengths = world.extras.globe.is_some() || world.extras.is_warped;
        let planes = if has_lengths {
            1
        } else {
            dice.pick(&[1, 1, 1, 2])
        };
        let links = dice.pick(&[0, 0, 2, 40]);
        let sharpest = dice.pick(&[180.0, 180.0, 0.0, 45.0, 60.0, 90.0, 100.0]);
        let turns = Some((dice.pick(&[0.0, 0.7, 6.0, 6.0, 600.0]), sharpest));
        Self::new(
            Building {
                turns,
                ..building_like(dice, world, planes, links)
            },
            kind,
            planes > 1,
            seed,
        )
    }

    fn cell(&self, (plane, row, col): Place) -> Cell {
        self.grid.stack().map_or(Cell::new(row, col), |stack| {
            stack.cell(plane, row, col).unwrap()
        })
    }

    fn place(&self, cell: Cell) -> Place {
        self.grid
            .stack()
            .map_or((0, cell.row, cell.col), |stack| stack.place(cell))
    }

    /// What the oracle makes of a route.
    fn price(&self, cells: &[Cell], facing: Option<Shift>) -> Num {
        let places = Vec::from_iter(cells.iter().map(|&cell| self.place(cell)));
        self.building.cost_of(&places, facing).expect(&self.what)
    }

    fn has_turns(&self) -> bool {
        self.grid.model().unwrap().turning.is_some()
    }

    /// A move that every cell has, if turns count and the dice say so.
    fn any_heading(&self, dice: &mut Dice) -> Option<Shift> {
        let heading = dice.pick(&[(0, 1), (0, -1), (1, 0), (-1, 0)]);
        (self.building.turns.is_some() && dice.below(2) == 0).then_some(heading)
    }

    fn check_costs(&self, field: &Field, expected: &HashMap<Place, Num>, what: &str) {
        let costs = field.clone().into_costs().unwrap();
        for (place, float) in self.building.places().zip(costs) {
            let (found, expected) = (
                field.cost(self.cell(place)).map(number),
                expected.get(&place).copied(),
            );
            assert_eq!(
                float,
                found.map_or(f64::INFINITY, Num::float),
                "{what}: {place:?}"
            );
            match found.zip(expected) {
                Some((found, expected)) if self.building.rounds_otherwise() => {
                    assert_near(found, expected, 60.0, what)
                }
                _ => assert_eq!(found, expected, "{what}: {place:?}"),
            }
        }
    }

    /// Returns the steps and the nearest sources of all places.
    fn check_traces(
        &self,
        field: &Field,
        starts: &[(Place, i128)],
        options: FieldOptions,
    ) -> Vec<([i32; 2], u32)> {
        let (what, count) = (&self.what, self.building.places().count());
        let (mut steps, mut nearest) = (vec![[0; 2]; count], vec![0; count]);
        assert_eq!(
            field
                .write_rows(0, &mut steps, Field::copy_steps_row)
                .is_err(),
            self.has_turns()
        );
        field
            .write_rows(0, &mut nearest, Field::copy_nearest_row)
            .unwrap();
        for (index, place) in self.building.places().enumerate().step_by(count / 12 + 1) {
            let cell = self.cell(place);
            let source = field.nearest_source(cell).unwrap();
            assert_eq!(
                source.map_or(u32::MAX, |source| source as u32),
                nearest[index],
                "{what}"
            );
            let Some((source, start)) = source.map(|source| starts[source]) else {
                continue;
            };
            let mut ways = vec![field.route(cell).unwrap().unwrap().cells().to_vec()];
            if !self.has_turns() {
                let mut chain = Vec::from_iter(
                    std::iter::successors(Some(cell), |&cell| field.next_step(cell).unwrap())
                        .take(count + 1),
                );
                let step = (steps[index][0] as isize, steps[index][1] as isize);
                let next = chain.get(1).copied().unwrap_or(cell);
                assert!(
                    [
                        cell.offset(step),
                        self.grid.graph().unwrap().table.shifted(cell, step)
                    ]
                    .contains(&next),
                    "{what}"
                );
                if options.direction == Direction::From {
                    chain.reverse();
                }
                ways.push(chain);
            }
            for way in ways {
                let ends = [way[0], way[way.len() - 1]];
                assert_eq!(
                    ends[usize::from(options.direction == Direction::Towards)],
                    self.cell(source),
                    "{what}"
                );
                let total = self.price(&way, options.heading).add(Num::Int(start));
                assert_near(total, number(field.cost(cell).unwrap()), 60.0, what);
            }
        }
        steps.into_iter().zip(nearest).collect()
    }

    fn check_field(&self, runners: &mut [Runner], dice: &mut Dice) {
        let count = dice.pick(&[1, 1, 2, 9]);
        let starts = Vec::from_iter(
            (0..count).map(|_| (any_place(dice, &self.building), dice.pick(&[0, 0, -3, 20]))),
        );
        let (heading, mut options) = (self.any_heading(dice), FieldOptions::new());
        let towards = heading.is_none() && dice.below(2) == 0;
        options.heading = heading;
        options.direction = if towards {
            Direction::Towards
        } else {
            Direction::From
        };
        let mut expected = self.building.field(&starts, towards, heading);
        if let Some(&budget) = expected
            .get(&any_place(dice, &self.building))
            .filter(|_| dice.below(3) == 0)
        {
            let beyond = Num::Float(budget.float() + 1.234_567e-7 * (budget.float().abs() + 1.0));
            let budget = if self.building.rounds_otherwise() {
                beyond
            } else {
                budget
            };
            options = options.with_budget(cost(budget));
            expected.retain(|_, total| cost(*total) <= cost(budget));
        }
        let sources = Vec::from_iter(
            starts
                .iter()
                .map(|&(place, start)| Source::new(self.cell(place), start)),
        );
        let mut first = None;
        for runner in runners {
            if let Some(field) = runner
                .field(&self.grid, &sources, options)
                .map(Result::unwrap)
            {
                let what = format!("{}: {runner}", self.what);
                self.check_costs(&field, &expected, &what);
                let traces = self.check_traces(&field, &starts, options);
                assert!(
                    traces == *first.get_or_insert_with(|| traces.clone()),
                    "{what}"
                );
            }
        }
    }

    fn check_route(&self, runners: &mut [Runner], dice: &mut Dice) {
        let mut ends =
            || Vec::from_iter((0..dice.pick(&[1, 1, 3])).map(|_| any_place(dice, &self.building)));
        let (sources, goals, what) = (ends(), ends(), &self.what);
        let starts = Vec::from_iter(sources.iter().map(|&place| (place, 0)));
        let [from, to] = [&sources, &goals]
            .map(|ends| Vec::from_iter(ends.iter().map(|&place| self.cell(place))));
        let heading = self.any_heading(dice);
        let totals = self.building.field(&starts, false, heading);
        let cheapest = least(goals.iter().filter_map(|goal| totals.get(goal).copied()));
        let options = RouteOptions {
            heading,
            ..RouteOptions::new()
        };
        let mut routes = vec![Solver::new().route_any_with(&self.grid, &from, &to, options)];
        if heading.is_none() {
            routes.extend(
                runners
                    .iter_mut()
                    .filter_map(|runner| runner.route(&self.grid, &from, &to, None)),
            );
        }
        for route in routes.into_iter().map(Result::unwrap) {
            assert_eq!(route.is_some(), cheapest.is_some(), "{what}");
            if let Some((route, cheapest)) = route.zip(cheapest) {
                let cells = route.cells();
                assert!(
                    from.contains(&cells[0]) && to.contains(&cells[cells.len() - 1]),
                    "{what}"
                );
                assert_near(number(route.cost()), cheapest, 0.0, what);
                assert_near(self.price(cells, heading), cheapest, 0.0, what);
                assert_eq!(
                    self.grid.cost_of_facing(cells, heading),
                    Ok(route.cost()),
                    "{what}"
                );
            }
        }
    }

    /// Edits a live field, and a prepared map if the grid can be one.
    fn check_edits(mut self, dice: &mut Dice) {
        let source = any_place(dice, &self.building);
        let mut live = self
            .grid
            .live_field([self.cell(source)], FieldOptions::new())
            .unwrap();
        let mut prepared = self.grid.prepare().ok();
        assert_eq!(prepared.is_none(), self.building.volume.is_some());
        for _ in 0..3 {
            for _ in 0..4 {
                let (place, value) = (
                    any_place(dice, &self.building),
                    dice.pick(&[-1, -1, 0, 1, 200]),
                );
                let cell = self.cell(place);
                let world = &mut self.building.planes[place.0];
                let (index, weight) = (
                    place.1 * world.cols + place.2,
                    if world.integer_type {
                        Num::Int(value)
                    } else {
                        Num::Float(value as f64)
                    },
                );
                let has_height = world
                    .extras
                    .heights
                    .as_ref()
                    .is_none_or(|heights| !heights[index].is_nan());
                world.weights[index] = (value >= 0 && has_height).then_some(weight);
                live.set(cell, value).unwrap();
                prepared
                    .iter_mut()
                    .for_each(|map| map.set(cell, value).unwrap());
            }
            let expected = self.building.field(&[(source, 0)], false, None);
            self.check_costs(&live, &expected, &self.what);
            let goal = any_place(dice, &self.building);
            if let Some(map) = &prepared {
                let found = map
                    .cost(&mut Solver::new(), self.cell(source), self.cell(goal))
                    .unwrap();
                assert_eq!(
                    found.is_some(),
                    expected.contains_key(&goal),
                    "{}",
                    self.what
                );
                found
                    .inspect(|&found| assert_near(number(found), expected[&goal], 0.0, &self.what));
            }
        }
    }
}

/// Checks fields and routes in many scenes, and that the runners which `must_run` had their share.
fn check_all(count: u64, make: fn(&mut Dice, u64) -> Scene, must_run: &[Engine]) {
    let (mut runners, mut crews) = (Runner::all(), Runner::crews());
    let mut ran = vec![0; runners.len()];
    for seed in rounds(count) {
        let dice = &mut Dice(seed << 24);
        let scene = make(dice, seed);
        scene.check_field(
            if seed % 3 == 0 {
                &mut crews
            } else {
                &mut runners
            },
            dice,
        );
        scene.check_route(&mut runners, dice);
        for (ran, runner) in ran.iter_mut().zip(&runners) {
            *ran += u64::from(runner.started && runner.sole_engine() == Some(runner.engine()));
        }
    }
    for (ran, runner) in ran.into_iter().zip(&runners) {
        let is_wanted = runner
            .sole_engine()
            .is_some_and(|engine| must_run.contains(&engine));
        assert!(
            ran > 0 || !is_wanted || cfg!(unoptimised),
            "{runner} never ran"
        );
    }
}

#[test]
fn volumes_agree() {
    check_all(
        100,
        Scene::volume,
        &[Engine::SweepFloat, Engine::HeapFloat, Engine::Heap128],
    );
}

#[test]
fn floors_agree_under_every_mix_of_flat_rules() {
    check_all(300, Scene::floors, &Engine::ALL);
}

#[test]
fn turns_agree_under_every_mix_of_flat_rules() {
    check_all(250, Scene::turns, &[Engine::SweepFloat]);
}

#[test]
fn a_route_by_way_of_stops_is_the_cheapest_and_pays_for_its_turns_there() {
    let mut routes = 0;
    for seed in rounds(150) {
        let dice = &mut Dice(seed << 24);
        let scene = Scene::turns(dice, seed);
        let places =
            Vec::from_iter((0..3 + dice.below(2)).map(|_| any_place(dice, &scene.building)));
        let (cells, facing) = (
            Vec::from_iter(places.iter().map(|&place| scene.cell(place))),
            scene.any_heading(dice),
        );
        let options = facing
            .into_iter()
            .fold(RouteOptions::new(), RouteOptions::with_heading);
        let [start, stops @ .., goal] = &cells[..] else {
            unreachable!()
        };
        let route = Solver::new()
            .route_via(&scene.grid, [start], stops, [goal], options)
            .unwrap();
        let expected = scene.building.by_way_of(&places, facing);
        assert_eq!(route.is_some(), expected.is_some(), "seed {seed}");
        if let Some((route, expected)) = route.zip(expected) {
            for found in [
                route.cost().to_f64(),
                scene.price(route.cells(), facing).float(),
            ] {
                assert!(
                    (found - expected.float()).abs() <= 1e-12 * found,
                    "seed {seed}"
                );
            }
            let mut onward = route.cells();
            for cell in &cells {
                onward = &onward[onward.iter().position(|passed| passed == cell).unwrap()..];
            }
            routes += 1;
        }
    }
    assert_common(routes, 20);
}

#[test]
fn live_fields_and_prepared_maps_agree_after_edits_in_any_plane() {
    for seed in rounds(90) {
        let dice = &mut Dice(seed << 28);
        let make = if seed % 3 == 0 {
            Scene::volume
        } else {
            Scene::floors
        };
        make(dice, seed).check_edits(dice);
    }
}

/// The goal is a wall, so the route ends at the reached place that is nearest to it.
#[test]
fn partial_routes_end_nearest_the_goal_and_on_floors_on_the_nearest_floor() {
    for seed in rounds(120) {
        let dice = &mut Dice(seed << 32);
        let scene = [Scene::volume, Scene::floors, Scene::turns][seed as usize % 3](dice, seed);
        let (building, world) = (&scene.building, &scene.building.planes[0]);
        let (source, goal) = (any_place(dice, building), any_place(dice, building));
        let is_plain = !world.is_hexagonal()
            && world.extras.wraps == (false, false)
            && world.extras.globe.is_none()
            && !world.extras.is_warped;
        if !is_plain {
            continue;
        }
        let gap = |place: &Place| {
            let depth = building.volume.map_or(1e5, |volume| volume.1);
            let apart = [
                (place.0, goal.0, depth),
                (place.1, goal.1, world.height),
                (place.2, goal.2, world.width),
            ];
            apart
                .map(|(a, b, size)| (a.abs_diff(b) as f64 * size).powi(2))
                .iter()
                .sum::<f64>()
        };
        let nearest = building
            .field(&[(source, 0)], false, None)
            .keys()
            .map(gap)
            .reduce(f64::min);
        let options = RouteOptions::new().with_partial(true);
        let route = scene
            .grid
            .route_with(scene.cell(source), scene.cell(goal), options)
            .unwrap();
        let found = route.map(|route| gap(&scene.place(*route.cells().last().unwrap())));
        assert_eq!(found.is_some(), nearest.is_some(), "seed {seed}");
        assert!(
            found
                .zip(nearest)
                .is_none_or(|(found, nearest)| found <= nearest * (1.0 + 1e-14)),
            "seed {seed}"
        );
    }
}

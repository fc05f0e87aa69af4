//! Fields solved block by block, against the oracle and against one search.

use super::any_angle::{any_world, at_any_angle, is_close};
use super::checks::{agree, rounds};
use super::options::small_world;
use super::oracle::{At, Num, World};
use super::scenes::{self, Dice, KINDS, Kind, cost, number};
use crate::blocks::{Block, Plan, Schedule};
use crate::{
    Direction, Error, FieldOptions, Grid, Moves, RouteOptions, Rules, Solver, Source, Wrap,
};
use std::sync::Arc;

/// Some rows and columns of a world, without the rules that a plan holds.
fn window(world: &World, kind: Kind, [rows, cols]: [Vec<usize>; 2]) -> Grid {
    fn crop<T: Copy>(values: &[T], indices: &[usize]) -> Vec<T> {
        indices.iter().map(|&index| values[index]).collect()
    }
    let indices = rows
        .iter()
        .flat_map(|row| cols.iter().map(move |col| row * world.cols + col));
    let (indices, mut part) = (Vec::from_iter(indices), world.clone());
    (part.rows, part.cols, part.weights) = (rows.len(), cols.len(), crop(&world.weights, &indices));
    let extras = &mut part.extras;
    (extras.links, extras.globe, extras.wraps) = (Vec::new(), None, (false, false));
    extras.is_warped = false;
    (extras.heights.iter_mut()).for_each(|heights| *heights = crop(heights, &indices));
    (extras.blocked.iter_mut()).for_each(|blocked| blocked.1 = crop(&blocked.1, &indices));
    scenes::grid(&part, kind)
}

fn cut(dice: &mut Dice, mut lines: usize, least: usize) -> Vec<usize> {
    let (most, mut sizes) = (dice.pick(&[3, 9, 20, 40, 100]), Vec::new());
    while lines > 0 {
        sizes.push(lines.min(least + dice.below(most)));
        lines -= sizes[sizes.len() - 1];
    }
    sizes
}

fn plan_of(dice: &mut Dice, world: &World, kind: Kind) -> Plan {
    plan_with(dice, world, kind, scenes::grid(world, kind).rules())
}

fn plan_with(dice: &mut Dice, world: &World, kind: Kind, rules: Rules) -> Plan {
    let like = window(world, kind, [vec![0; 2], vec![0; 2]]);
    let like = like.with_rules(rules);
    // Blocks far smaller than the moves' reach are slow, so only small worlds have them.
    let reach = world
        .moves_at((0, 0))
        .into_iter()
        .map(|(by, _)| by.0.abs().max(by.1.abs()));
    let least = 1 + world.weights.len() * reach.max().unwrap() as usize / 1200;
    let plan = Plan::new(
        &like,
        &cut(dice, world.rows, least),
        &cut(dice, world.cols, least),
    );
    let links = world.extras.links.iter();
    let plan = plan
        .unwrap()
        .with_links(links.map(|link| (link.0, link.1, cost(link.2))));
    if world.extras.is_warped {
        let lengths = scenes::warped_lengths(&scenes::grid(world, kind));
        return plan.unwrap().with_step_lengths(lengths).unwrap();
    }
    #[cfg(feature = "geodesic")]
    if let Some((latitudes, width)) = &world.extras.globe {
        return plan.unwrap().with_geodesic(latitudes, *width).unwrap();
    }
    plan.unwrap()
}

struct Solved {
    plan: Arc<Plan>,
    schedule: Schedule,
    windows: Vec<Grid>,
    saved: Vec<Vec<u8>>,
    /// Mail that was taken early.
    kept: Vec<Vec<u8>>,
    solves: usize,
}

impl Solved {
    /// Keeps up to `workers` blocks out, and finishes them in any order.
    fn new(
        dice: &mut Dice,
        plan: Plan,
        schedule: Schedule,
        workers: usize,
        window: impl Fn([Vec<usize>; 2]) -> Grid,
    ) -> Self {
        let mut this = Self {
            windows: (0..plan.blocks())
                .map(|at| window(plan.window(at)))
                .collect(),
            saved: vec![Vec::new(); plan.blocks()],
            kept: vec![Vec::new(); plan.blocks()],
            plan: Arc::new(plan),
            schedule,
            solves: 0,
        };
        let mut out = Vec::new();
        loop {
            while out.len() < workers
                && let Some((index, mail)) = this.schedule.start()
            {
                out.push((
                    index,
                    [std::mem::take(&mut this.kept[index]), mail].concat(),
                ));
            }
            if out.is_empty() {
                return this;
            }
            let (index, mail) = out.swap_remove(dice.below(out.len()));
            let mut block = this.open(index);
            let report = block.solve(&mail).unwrap();
            this.schedule.finish(index, &report).unwrap();
            (this.saved[index], this.solves) = (block.save().unwrap(), this.solves + 1);
            let other = dice.below(this.kept.len());
            this.kept[other].extend(this.schedule.take_mail(other));
        }
    }

    fn open(&self, index: usize) -> Block {
        Block::new(&self.plan, index, &self.windows[index], &self.saved[index]).unwrap()
    }

    fn last_mail(&mut self, index: usize) -> Vec<u8> {
        [self.kept[index].clone(), self.schedule.take_mail(index)].concat()
    }
}

/// Returns the number of solves a block.
fn check(dice: &mut Dice, world: &World, kind: Kind, sources: &[(At, Num)], what: &str) -> f64 {
    let towards = dice.below(2) == 0;
    let totals = world.field(sources, towards);
    let budget = dice.pick(&totals).filter(|_| dice.below(3) == 0);
    let direction = [Direction::From, Direction::Towards][usize::from(towards)];
    let options = FieldOptions::new().with_direction(direction);
    let options = budget.map_or(options, |budget| options.with_budget(cost(budget)));
    let sources = Vec::from_iter(sources.iter().map(|it| Source::new(it.0, cost(it.1))));
    let field = Solver::new().field_with(&scenes::grid(world, kind), &sources, options);
    let field = field.expect(what);

    let plan = plan_of(dice, world, kind)
        .with_sources(&sources, options)
        .unwrap();
    let (is_traced, workers) = (dice.below(4) != 0, dice.pick(&[1, 1, 2, 50]));
    let schedule = [Schedule::new, Schedule::traced][usize::from(is_traced)](&plan);
    let mut solved = Solved::new(dice, plan, schedule, workers, |at| window(world, kind, at));
    for index in 0..solved.plan.blocks() {
        let (mut block, [rows, cols]) = (solved.open(index), solved.plan.cells(index));
        let traced = is_traced.then(|| block.trace(&solved.last_mail(index)).unwrap());
        for (line, row) in rows.enumerate() {
            for col in cols.clone() {
                let found = block.cost((row, col)).unwrap().map(number);
                assert_eq!(
                    found,
                    field.cost((row, col)).map(number),
                    "{what}: {row},{col}"
                );
                match (found, totals[row * world.cols + col]) {
                    (Some(found), Some(total)) => assert!(agree(world, found, total), "{what}"),
                    (found, total) => {
                        assert!(found.is_none() && (total.is_none() || budget.is_some()))
                    }
                }
            }
            let (mut found, mut costs) = (vec![0.0; cols.len()], vec![0.0; world.cols]);
            block.copy_row(row, &mut found).unwrap();
            field.copy_row(row, &mut costs).unwrap();
            assert_eq!(found, costs[cols.clone()], "{what}: row {row}");
            let Some(traced) = &traced else { continue };
            let (mut nearest, mut steps) = (vec![0; world.cols], vec![[0; 2]; world.cols]);
            field.copy_nearest_row(row, &mut nearest).unwrap();
            field.copy_steps_row(row, &mut steps).unwrap();
            let part = line * cols.len()..(line + 1) * cols.len();
            assert_eq!(
                traced.0[part.clone()],
                nearest[cols.clone()],
                "{what}: row {row}"
            );
            assert_eq!(
                traced.1[part],
                steps[cols.clone()],
                "{what}: row {row}, {cols:?}"
            );
        }
    }
    solved.solves as f64 / solved.plan.blocks() as f64
}

fn any_sources(dice: &mut Dice, world: &World) -> Vec<(At, Num)> {
    let scale = dice.pick(&[0.0, 0.0, 0.0, 3.0, -1.2, -1e9]);
    let source = |_| {
        let (cell, start) = (dice.cell(world), dice.below(4) as f64 * scale + 0.0);
        // A plan cannot tell that a fraction is on a wall.
        let start = world.weight(cell).map_or(start.floor(), |_| start);
        (cell, Num::Float(start))
    };
    (0..[1, 2, 3, 20][world.weights.len() % 7 % 4])
        .map(source)
        .collect()
}

#[test]
fn any_blocks_give_the_bits_of_one_search() {
    for seed in rounds(700) {
        let dice = &mut Dice(seed * 131);
        let (mut world, mut kind) = small_world(dice);
        if seed % 5 == 0 {
            kind = dice.pick(&KINDS);
            world = scenes::random_of_size(dice, kind, (50, 67));
        }
        let sources = any_sources(dice, &world);
        check(dice, &world, kind, &sources, &format!("seed {seed}"));
    }
}

#[test]
fn ties_and_free_ground_cross_borders() {
    for seed in rounds(300) {
        let dice = &mut Dice(seed * 137);
        let (free, walls) = (dice.pick(&[0, 0, 50, 90, 100]), dice.pick(&[0, 5, 30]));
        let mut world = scenes::plain(36, 30 + dice.below(7), |_, _| {
            (dice.below(100) >= walls).then(|| u64::from(dice.below(100) >= free))
        });
        // One weight, even out of reach, decides how four moves are charged.
        world.weights[0] = Some(Num::Int(dice.pick(&[1, 600])));
        world.moves = dice.pick(&["four", "four", "eight"]);
        world.charge = dice.pick(&["enter", "leave", "mean"]);
        if seed % 3 == 0 {
            world = scenes::with_layers(dice, world);
        }
        let sources = any_sources(dice, &world);
        check(dice, &world, Kind::U16, &sources, &format!("seed {seed}"));
    }
}

#[test]
fn routes_are_those_of_one_search() {
    for seed in rounds(600) {
        let dice = &mut Dice(seed * 149);
        let (mut world, kind) = small_world(dice);
        if seed % 3 == 0 {
            let light = |weight: &mut Num| match (dice.below(3) as u8, *weight) {
                (value, Num::Int(_)) => *weight = Num::Int(value.min(1).into()),
                (value, Num::Float(_)) => *weight = Num::Float(value.min(1).into()),
            };
            world.weights.iter_mut().flatten().for_each(light);
        }
        let mut ends = || Vec::from_iter((0..dice.pick(&[1, 1, 3])).map(|_| dice.cell(&world)));
        let (starts, goals, is_partial) = (ends(), ends(), seed % 2 == 0);
        let options = RouteOptions::new().with_partial(is_partial);
        let grid = scenes::grid(&world, kind);
        let expected = Solver::new().route_any_with(&grid, &starts, &goals, options);

        let plan = plan_of(dice, &world, kind).with_sources(&starts, FieldOptions::new());
        let plan = plan.unwrap().with_goals(&goals).unwrap();
        let (schedule, workers) = (Schedule::new(&plan), dice.pick(&[1, 3]));
        let mut solved = Solved::new(dice, plan, schedule, workers, |at| window(&world, kind, at));
        let blocks = Vec::from_iter((0..solved.plan.blocks()).map(|index| {
            let mut block = solved.open(index);
            block.solve(&solved.last_mail(index)).unwrap();
            Arc::new(block)
        }));
        let found = (solved.schedule).route(&solved.plan, is_partial, |at| Ok(blocks[at].clone()));
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn a_corridor_crosses_blocks_many_times() {
    let mut most = 0.0;
    for seed in rounds(24) {
        let dice = &mut Dice(seed * 139);
        // The totals pass the range of each width of distances.
        let weight = [0, 1, 400, 1 << 21, 1 << 43, 1 << 52][seed as usize % 6];
        let world = scenes::snake(61, 70, weight);
        let sources = [((0, 0), Num::Int(0)), ((60, 3), Num::Int(weight.into()))];
        most = check(dice, &world, Kind::U64, &sources, &format!("seed {seed}")).max(most);
    }
    assert!(most > 10.0, "{most}");
}

#[test]
fn totals_reach_the_top_of_their_range_and_no_further() {
    for (last, expected) in [(1, Ok(Some(u64::MAX.into()))), (2, Err(Error::Overflow))] {
        let weights = [0, u64::MAX - 2, 1, last];
        let plan = Plan::new(&Grid::new(1, 1, vec![0u64]).unwrap(), &[1], &[1; 4]).unwrap();
        let plan = plan.with_sources([(0, 0)], FieldOptions::new()).unwrap();
        let schedule = Schedule::new(&plan);
        let solved = Solved::new(&mut Dice(0), plan, schedule, 1, |[_, cols]| {
            Grid::new(
                1,
                cols.len(),
                cols.iter().map(|&col| weights[col]).collect(),
            )
            .unwrap()
        });
        assert_eq!(solved.open(3).cost((0, 3)), expected);
        assert_eq!(solved.open(3).copy_row(0, &mut [0.0]), expected.map(drop));
    }
}

#[test]
fn a_budget_opens_only_the_blocks_reached_of_a_huge_grid() {
    let rules = Rules::new().with_moves(Moves::Eight).with_wrap(Wrap::Cols);
    let like = Grid::new(1, 1, vec![1f32]).unwrap().with_rules(rules);
    let plan = Plan::new(&like, &[500; 200], &[500; 200]).unwrap();
    let options = FieldOptions::new().with_budget(20);
    let plan = Arc::new(plan.with_sources([(99_750, 99_990)], options).unwrap());
    let (mut schedule, mut solved) = (Schedule::new(&plan), Vec::new());
    while let Some((index, mail)) = schedule.start() {
        let window = Grid::new(501, 502, vec![1f32; 501 * 502]).unwrap();
        let mut block = Block::new(&plan, index, &window, &[]).unwrap();
        schedule
            .finish(index, &block.solve(&mail).unwrap())
            .unwrap();
        solved.push((index, block.cost((99_750, 10)).ok().flatten()));
    }
    assert_eq!(solved, [(39_999, None), (39_800, Some(20.0.into()))]);
}

#[test]
fn bytes_from_elsewhere_are_refused() {
    let like = Grid::new(2, 3, vec![1u8; 6]).unwrap();
    let plan = Plan::new(&like, &[2], &[2, 2]).unwrap();
    let plan = Arc::new(plan.with_sources([(0, 0)], FieldOptions::new()).unwrap());
    let (mut schedule, mut block) = (
        Schedule::new(&plan),
        Block::new(&plan, 0, &like, &[]).unwrap(),
    );
    assert!(schedule.finish(0, &[]).is_err());
    let (_, mail) = schedule.start().unwrap();
    let (report, saved) = (block.solve(&mail).unwrap(), block.save().unwrap());
    assert!(schedule.finish(0, &report[..report.len() - 1]).is_err());
    assert!(block.solve(&report).is_err() && block.trace(&[]).is_err());
    assert!(Block::new(&plan, 1, &like, &saved).is_err());
    assert!(Block::new(&plan, 0, &like, &saved[..saved.len() - 1]).is_err());
    assert!(Block::new(&plan, 0, &Grid::new(2, 3, vec![0.5; 6]).unwrap(), &[]).is_err());
    assert!(Block::new(&plan, 0, &Grid::new(2, 2, vec![1u8; 4]).unwrap(), &[]).is_err());
    assert!(Plan::new(&like, &[2, 0], &[1]).is_err() && Plan::new(&like, &[], &[1]).is_err());
}

/// Costs may differ in their last bits, and so may a source where two are as near. That is rare.
#[test]
fn fields_at_any_angle_are_those_of_one_search() {
    let (mut cells, mut differing) = (0, 0);
    for seed in rounds(80) {
        let dice = &mut Dice(seed << 9);
        let kind = dice.pick(&KINDS);
        let world = any_world(dice, kind);
        let grid = at_any_angle(scenes::grid(&world, kind));
        let sources = Vec::from_iter((0..dice.pick(&[1, 3])).map(|_| dice.cell(&world)));
        let field = grid.field(&sources).unwrap();
        let plan = plan_with(dice, &world, kind, grid.rules());
        let plan = plan.with_sources(&sources, FieldOptions::new()).unwrap();
        let (schedule, workers) = (Schedule::traced(&plan), dice.pick(&[1, 4]));
        let mut solved = Solved::new(dice, plan, schedule, workers, |lines| {
            window(&world, kind, lines)
        });
        for index in 0..solved.plan.blocks() {
            let mut block = solved.open(index);
            let (nearest, _) = block.trace(&solved.last_mail(index)).unwrap();
            let [rows, cols] = solved.plan.cells(index);
            let own = rows.flat_map(|row| cols.clone().map(move |col| (row, col)));
            for (cell, source) in own.zip(nearest) {
                let costs = [block.cost(cell).unwrap(), field.cost(cell)];
                let [found, expected] =
                    costs.map(|cost| cost.map_or(f64::INFINITY, crate::Cost::to_f64));
                assert!(
                    is_close(found, expected, 0.0),
                    "seed {seed}: {cell:?} has {found} for {expected}"
                );
                let whole = field
                    .nearest_source(cell)
                    .unwrap()
                    .map_or(u32::MAX, |source| source as u32);
                assert_eq!(
                    source == u32::MAX,
                    whole == u32::MAX,
                    "seed {seed}: {cell:?}"
                );
                (cells, differing) = (cells + 1, differing + usize::from(source != whole));
            }
        }
    }
    assert!(differing * 1000 <= cells, "{differing} of {cells}");
}

//! Every long call can be stopped, and how much work some awkward grids take, by a monitor's count.

use super::scenes::Dice;
use crate::blocks::{Block, Plan, Schedule};
use crate::model::monitor;
use crate::{
    Cell, Error, FieldOptions, Grid, Moves, RouteOptions, RouteSearch, Rules, Sites, Solver, Ties,
    stoppable,
};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const SIDE: usize = 600;
const FAR: (usize, usize) = (SIDE - 1, SIDE - 1);
const STOP: fn() -> ControlFlow<()> = || ControlFlow::Break(());

fn with_moves(weights: Vec<f32>, moves: Moves) -> Grid {
    let grid = Grid::new(SIDE, SIDE, weights).unwrap();
    grid.with_rules(Rules::new().with_moves(moves))
}

fn rough(moves: Moves) -> Grid {
    let mut dice = Dice(1);
    let weights = (0..SIDE * SIDE).map(|_| 1.5 + dice.below(9) as f32);
    with_moves(weights.collect(), moves)
}

/// Free ground on which a fifth of the cells are walls, but none near two corners.
fn free() -> Grid {
    let mut dice = Dice(2);
    let is_inner = |at: usize| (10..2 * SIDE - 10).contains(&(at / SIDE + at % SIDE));
    let is_wall = (0..SIDE * SIDE).map(|at| is_inner(at) && dice.below(5) == 0);
    let weights = is_wall.map(|is_wall| if is_wall { -1.0 } else { 0.0 });
    with_moves(weights.collect(), Moves::Eight)
}

/// Runs some work from the start of a countdown, so that no earlier work brings a check on.
fn checked<T>(
    check: impl FnMut() -> ControlFlow<()> + Send + 'static,
    work: impl FnOnce() -> T,
) -> T {
    monitor::report(None).unwrap();
    stoppable(check, work)
}

fn checks_in<T>(work: impl FnOnce() -> T) -> usize {
    let count = Arc::new(AtomicUsize::new(0));
    let seen = Arc::clone(&count);
    let check = move || {
        seen.fetch_add(1, Relaxed);
        ControlFlow::Continue(())
    };
    checked(check, work);
    count.load(Relaxed)
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn every_long_call_can_be_stopped_and_leaves_its_solver_usable() {
    let (grid, free, any) = (rough(Moves::Eight), free(), rough(Moves::Any));
    let turning = grid.clone().with_turn_cost(2.0).unwrap();
    let volume = grid
        .clone()
        .with_planes(20)
        .unwrap()
        .with_rules(Rules::new().with_moves(Moves::Six));
    let (free_field, two) = (
        free.field([(0, 0)]).unwrap(),
        grid.field([(0, 0), FAR]).unwrap(),
    );
    let sites = Sites::new(&grid, [[(0, 0)], [FAR]]).unwrap();
    let plan = Plan::new(&grid, &[SIDE], &[SIDE]).unwrap();
    let plan = Arc::new(plan.with_sources([(0, 0)], FieldOptions::new()).unwrap());
    let [rows, cols] = plan.window(0).map(|lines| lines.len());
    let window = Grid::new(rows, cols, vec![1.5f32; rows * cols]).unwrap();
    let mail = Schedule::new(&plan).start().unwrap().1;
    let fewest_turns = RouteOptions::new().with_ties(Ties::FewestTurns);
    let starts = vec![1.0; SIDE * SIDE];

    type Call<'a> = &'a dyn Fn(&mut Solver) -> Option<Error>;
    let calls: &[(&str, Call<'_>)] = &[
        ("route", &|solver| solver.route(&grid, (0, 0), FAR).err()),
        ("fewest turns", &|solver| {
            solver.route_with(&grid, (0, 0), FAR, fewest_turns).err()
        }),
        ("stops", &|solver| {
            solver
                .route_via(&grid, [(0, 0)], [FAR], [(0, 1)], RouteOptions::new())
                .err()
        }),
        ("field", &|solver| solver.field(&grid, [(0, 0)]).err()),
        ("starts", &|solver| {
            solver
                .field_from_starts(&grid, &starts, FieldOptions::new())
                .err()
        }),
        ("turns", &|solver| solver.field(&turning, [(0, 0)]).err()),
        ("any angle", &|solver| solver.field(&any, [(0, 0)]).err()),
        ("volume", &|solver| solver.field(&volume, [(0, 0)]).err()),
        ("corridor", &|solver| {
            solver.corridor(&grid, [(0, 0)], [FAR]).err()
        }),
        ("sites", &|solver| sites.costs_from(solver, 0).err()),
        ("prepare", &|solver| solver.prepare(&grid).err()),
        ("connected", &|solver| {
            solver.connected(&free, (0, 0), FAR).err()
        }),
        ("clearance", &|_| free.clearance().err()),
        ("radius", &|_| free.for_radius(2.0).err()),
        ("live field", &|_| {
            grid.live_field([(0, 0)], FieldOptions::new()).err()
        }),
        ("trace on free ground", &|_| free_field.route(FAR).err()),
        ("nearest source", &|_| two.nearest_source((9, 9)).err()),
        ("slice", &|_| {
            let mut search = RouteSearch::new();
            search
                .begin(&grid, [(0, 0)], [FAR], RouteOptions::new())
                .unwrap();
            search.advance(&grid, u64::MAX).err()
        }),
        ("block", &|_| {
            Block::new(&plan, 0, &window, &[])
                .unwrap()
                .solve(&mail)
                .err()
        }),
    ];
    let solver = &mut Solver::new();
    let near = grid.route((5, 5), (20, 20));
    for (name, call) in calls {
        assert_eq!(
            checked(STOP, || call(solver)),
            Some(Error::Cancelled),
            "{name}"
        );
        assert_eq!(solver.route(&grid, (5, 5), (20, 20)), near, "{name}");
    }
    assert_eq!(free_field.route(FAR).unwrap().unwrap().cost(), 0);
    assert_eq!(two.nearest_source((9, 9)), Ok(Some(0)));
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn a_stopped_edit_of_a_live_field_is_taken_back_without_a_search() {
    let grid = rough(Moves::Four);
    let options = FieldOptions::new().with_open_ends(true);
    let mut live = grid.live_field([(0, 0)], options).unwrap();
    let expected = live.route(FAR);
    for edit in 0..3 {
        let outcome = checked(STOP, || match edit {
            0 => live.set_sources([FAR]),
            1 => live.set_many([((0, 1), 99), ((1, 0), 99)]),
            _ => live.add_links([((0, 0), FAR, 1)]),
        });
        assert_eq!(outcome, Err(Error::Cancelled));
        assert_eq!(checked(STOP, || live.field().err()), Some(Error::Cancelled));
        assert_eq!(checked(STOP, || live.cost((0, 0))).unwrap(), 0);
        assert_eq!(live.route(FAR), expected);
    }
    live.set_wall((0, 1)).unwrap();
    assert_eq!(
        live.route(FAR),
        live.grid().field([(0, 0)]).unwrap().route(FAR)
    );
}

#[test]
fn an_edit_of_a_whole_live_field_can_be_stopped_halfway() {
    let grid = rough(Moves::Four);
    let options = FieldOptions::new().with_budget(20);
    let mut live = grid.live_field([(0, 0)], options).unwrap();
    let cells = || (0..SIDE * SIDE).map(|at| (at / SIDE, at % SIDE));
    // Checking the edits takes 18 calls, and making them as many again.
    let mut calls = 0..27;
    let check = move || calls.next().map_or(STOP(), |_| ControlFlow::Continue(()));
    let outcome = checked(check, || live.set_many(cells().map(|cell| (cell, 99))));
    assert_eq!(outcome, Err(Error::Cancelled));
    assert!(cells().all(|cell| live.grid().get(cell) == grid.get(cell)));
    assert_eq!(live.cost((0, 1)), grid.get((0, 1)));
}

#[test]
fn many_short_searches_call_the_monitor_as_one_long_one_does() {
    let (grid, solver) = (rough(Moves::Eight), &mut Solver::new());
    assert_eq!(checks_in(|| solver.route(&grid, (0, 0), (40, 40))), 0);
    solver.set_monitor(|_| STOP());
    let is_stopped = |_| solver.route(&grid, (0, 0), (40, 40)).is_err();
    assert!((0..200).any(is_stopped));
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn routes_from_one_field_share_their_search_of_free_ground() {
    let grid = free();
    for sources in [&[(0, 0)][..], &[(0, 0), (0, 3)]] {
        let field = grid.field(sources.iter().copied()).unwrap();
        let ends = (1..=20).map(|at| Cell::new(SIDE - at, SIDE - 7 * at));
        let routes = || Vec::from_iter(ends.clone().filter_map(|end| field.route(end).unwrap()));
        let first = routes();
        // Each route would take over ten checks if it searched all the ground.
        assert!(first.len() > 10 && checks_in(|| assert_eq!(routes(), first)) < 5);
        for route in first {
            let (cells, source) = (
                route.cells(),
                field.nearest_source(route.cells()[route.cells().len() - 1]),
            );
            assert_eq!(cells[0], sources[source.unwrap().unwrap()].into());
            assert_eq!(grid.cost_of(cells).unwrap(), 0);
        }
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn a_step_on_a_patch_of_free_ground_needs_no_look_at_the_whole_field() {
    let mut grid = rough(Moves::Eight);
    let patch = (300..320).flat_map(|row| (300..330).map(move |col| Cell::new(row, col)));
    grid.set_many(patch.clone().map(|cell| (cell, 0))).unwrap();
    let mut live = grid.live_field([(0, 0)], FieldOptions::new()).unwrap();
    let whole = grid.field([(0, 0)]).unwrap();
    let mut steps = [[0; 2]; SIDE];
    for (count, cell) in patch.step_by(7).enumerate() {
        live.set(FAR, 20 + count as i32).unwrap();
        whole.copy_steps_row(cell.row, &mut steps).unwrap();
        let [down, right] = steps[cell.col].map(|by| by as isize);
        assert_eq!(
            checked(STOP, || live.next_step(cell)),
            Ok(Some(cell.offset((down, right))))
        );
    }
}

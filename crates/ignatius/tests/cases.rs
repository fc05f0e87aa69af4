//! Small inputs that pathfinders tend to get wrong, through the public interface.

use ignatius::{
    Cell, Charge, Corners, Direction, Error, FieldOptions, Grid, Moves, Route, Rules, Solver,
    Source, StepFault, Weight,
};
use std::ops::ControlFlow;

const EIGHT: Rules = Rules::new().with_moves(Moves::Eight);

fn grid<W: Weight, const COLS: usize>(rows: &[[W; COLS]]) -> Grid {
    Grid::new(rows.len(), COLS, rows.concat()).unwrap()
}

fn even(rows: usize, cols: usize, weight: u8) -> Grid {
    Grid::new(rows, cols, vec![weight; rows * cols]).unwrap()
}

fn route(grid: &Grid, from: (usize, usize), to: (usize, usize)) -> Route {
    grid.route(from, to).unwrap().expect("there is a route")
}

fn costs(grid: &Grid) -> Vec<f64> {
    grid.field([(0, 0)])
        .unwrap()
        .reached()
        .map(|(_, cost)| cost.to_f64())
        .collect()
}

fn cells(pairs: &[(usize, usize)]) -> Vec<Cell> {
    pairs.iter().map(Cell::from).collect()
}

#[test]
fn nan_negative_and_infinite_cells_are_walls() {
    for wall in [f64::NAN, -1.0, f64::INFINITY, f64::NEG_INFINITY] {
        let grid = grid(&[[1.0, 1.0], [wall, wall]]);
        assert_eq!(route(&grid, (0, 0), (0, 1)).cost(), 1);
        assert_eq!(grid.route((0, 0), (1, 1)), Ok(None));
    }
    assert_eq!(route(&grid(&[[1.0, -0.0]]), (0, 0), (0, 1)).cost(), 0);
    assert_eq!(grid(&[[true, false, true]]).route((0, 0), (0, 2)), Ok(None));
}

#[test]
fn an_end_on_a_wall_has_no_route_and_one_outside_is_an_error() {
    let grid = grid(&[[0, 0, 0, 0], [0, -1, -1, 0], [0, -1, -1, 0], [0, 0, 0, 0]]);
    for (from, to) in [((1, 1), (3, 3)), ((3, 3), (1, 1)), ((1, 1), (1, 1))] {
        assert_eq!(grid.route(from, to), Ok(None));
    }
    for (from, to) in [((1, 1), (4, 0)), ((0, usize::MAX), (1, 1))] {
        assert!(matches!(grid.route(from, to), Err(Error::Outside { .. })));
    }
}

#[test]
fn the_bound_never_overestimates() {
    assert_eq!(
        route(&grid(&[[1, 2, 1, 1], [1, 1, 1, 1]]), (0, 0), (0, 3)).cost(),
        4
    );
}

#[test]
fn a_field_is_descended_by_step_cost_not_by_lowest_neighbour() {
    let rules = EIGHT
        .with_cell_size(2.0, 2.0)
        .unwrap()
        .with_diagonal(3.0)
        .unwrap();
    let field = grid(&[[1, 5], [1, 3]])
        .with_rules(rules)
        .field([(0, 0)])
        .unwrap();
    let route = field.route((1, 1)).unwrap().unwrap();
    assert_eq!(
        (route.cost().exact(), route.cells()),
        (Some(8), &cells(&[(0, 0), (1, 0), (1, 1)])[..])
    );
    assert_eq!(field.next_step((1, 1)), Ok(Some(Cell::new(1, 0))));
}

#[test]
fn a_diagonal_pays_for_its_length() {
    assert_eq!(
        route(&grid(&[[8, 7], [1, 6]]).with_rules(EIGHT), (0, 0), (1, 1)).cost(),
        7
    );
}

#[test]
fn a_route_may_cover_every_cell_or_just_one() {
    assert_eq!(route(&even(1, 2, 1), (0, 0), (0, 1)).cells().len(), 2);
    let still = route(&even(1, 1, 5), (0, 0), (0, 0));
    assert_eq!((still.cost().exact(), still.cells().len()), (Some(0), 1));
}

#[test]
fn the_search_never_gives_up_and_sees_each_edit() {
    let (mut grid, mut solver) = (even(40, 40, 1), Solver::new());
    assert_eq!(
        solver
            .route(&grid, (0, 0), (0, 39))
            .unwrap()
            .unwrap()
            .cost(),
        39
    );
    (0..39).for_each(|row| grid.set_wall((row, 20)).unwrap());
    assert_eq!(
        solver
            .route(&grid, (0, 0), (0, 39))
            .unwrap()
            .unwrap()
            .cost(),
        117
    );
    grid.set((0, 20), 0).unwrap();
    assert_eq!(
        solver
            .route(&grid, (0, 0), (0, 39))
            .unwrap()
            .unwrap()
            .cost(),
        38
    );
}

#[test]
fn totals_are_wider_than_weights() {
    assert_eq!(
        route(&grid(&[[1_000_000_000u32; 5]]), (0, 0), (0, 4))
            .cost()
            .exact(),
        Some(4_000_000_000)
    );
    assert_eq!(
        costs(&grid(&[[1f32, 16_777_216.0, 1.0, 1.0, 1.0]])),
        [0.0, 16_777_216.0, 16_777_217.0, 16_777_218.0, 16_777_219.0]
    );
}

#[test]
fn a_source_costs_nothing() {
    assert_eq!(costs(&grid(&[[2, 3, 7]])), [0.0, 3.0, 10.0]);
}

#[test]
fn zero_is_free_unless_named_a_wall() {
    let grid = grid(&[[1u8, 0, 1], [1, 0, 1], [1, 1, 1]]);
    assert_eq!(route(&grid, (0, 0), (0, 2)).cost(), 1);
    let mut walled = grid.clone().with_wall(0);
    assert_eq!(route(&walled, (0, 0), (0, 2)).cost(), 6);
    walled.set((2, 1), 0).unwrap();
    assert_eq!(walled.route((0, 0), (0, 2)), Ok(None));
    assert_eq!(route(&grid, (0, 0), (0, 2)).cost(), 1);
}

#[test]
fn a_budget_counts_the_charged_start() {
    let grid = grid(&[[2, 2, 4, 4], [4, 2, 2, 6], [6, 4, 2, 4], [4, 4, 4, 2]])
        .with_rules(Rules::new().with_charge_start(true));
    for direction in [Direction::From, Direction::Towards] {
        let options = FieldOptions::new().with_budget(3).with_direction(direction);
        let field = Solver::new()
            .field_with(&grid, [(0, 0), (3, 3)], options)
            .unwrap();
        assert_eq!(
            field.reached().collect::<Vec<_>>(),
            [(Cell::new(0, 0), 2.into()), (Cell::new(3, 3), 2.into())]
        );
    }
}

#[test]
#[ignore = "slow"]
fn equal_routes_keep_to_the_straight_line() {
    let king = EIGHT.with_diagonal(1.0).unwrap();
    let level = route(&even(9, 21, 1).with_rules(king), (4, 0), (4, 20));
    assert!(level.cost() == 20 && level.cells().iter().all(|cell| cell.row == 4));

    for rules in [
        Rules::new(),
        king,
        EIGHT,
        EIGHT.with_charge(Charge::Mean),
        Rules::new().with_cell_size(0.3, 0.7).unwrap(),
    ] {
        for weight in [0, 1, 7] {
            for (from, to) in [
                ((3, 2), (90, 290)),
                ((190, 5), (0, 61)),
                ((100, 299), (100, 0)),
                ((150, 150), (0, 0)),
            ] {
                let grid = even(200, 300, weight).with_rules(rules);
                let by_field = grid.field([from]).unwrap().route(to).unwrap().unwrap();
                let alone = route(&grid, from, to);
                assert_eq!(by_field.cells().len(), alone.cells().len());
                let (down, right) = (to.0 as f64 - from.0 as f64, to.1 as f64 - from.1 as f64);
                for cell in by_field.cells().iter().chain(alone.cells()) {
                    let area = (cell.row as f64 - from.0 as f64) * right
                        - (cell.col as f64 - from.1 as f64) * down;
                    assert!(
                        area.abs() / down.hypot(right) < 1.0,
                        "{cell} from {from:?} to {to:?}, weight {weight}, {rules:?}"
                    );
                }
                let fewest = if rules.moves() == Moves::Four {
                    down.abs() + right.abs()
                } else {
                    down.abs().max(right.abs())
                };
                assert_eq!(by_field.cells().len(), fewest as usize + 1);
            }
        }
    }
}

#[test]
fn free_ground_is_crossed_in_the_fewest_steps() {
    let mut grid = even(40, 40, 0);
    (0..39).for_each(|row| grid.set_wall((row, 20)).unwrap());
    assert_eq!(route(&grid, (0, 0), (0, 39)).cells().len(), 118);
}

#[test]
fn a_field_outlives_later_queries_and_edits() {
    for options in [FieldOptions::new(), FieldOptions::new().with_budget(5)] {
        let (mut grid, mut solver) = (even(200, 200, 1), Solver::new());
        let first = solver.field_with(&grid, [(15, 15)], options).unwrap();
        let before = (first.reached().collect::<Vec<_>>(), first.route((15, 19)));
        grid.set_wall((15, 17)).unwrap();
        let second = solver.field_with(&grid, [(15, 14)], options).unwrap();
        assert_eq!((first.reached().collect(), first.route((15, 19))), before);
        assert_eq!(
            (first.cost((15, 17)), second.cost((15, 17))),
            (Some(2.into()), None)
        );
    }
}

#[test]
fn walls_never_take_a_weight_away() {
    let mut grid = Grid::new(1, 258, (0..258).map(|value| value as u8).collect()).unwrap();
    grid.set_wall((0, 257)).unwrap();
    assert!(
        (0..257).all(|col| grid.get((0, col)).unwrap() == col % 256)
            && grid.get((0, 257)).is_none()
    );

    let mut grid = even(1, 3, 1);
    grid.set_wall((0, 0)).unwrap();
    for weight in (0..=255).rev() {
        grid.set((0, 1), weight).unwrap();
        assert_eq!(
            [0, 1, 2].map(|col| grid.get((0, col))),
            [None, Some(weight.into()), Some(1.into())]
        );
    }
}

#[test]
fn cost_of_names_the_first_illegal_step() {
    let grid = grid(&[[1, -1, 1], [1, 1, -1]]).with_rules(EIGHT.with_corners(Corners::OneOpen));
    for (route, at, why) in [
        (&[(0, 1)][..], 0, StepFault::Wall),
        (&[(0, 0), (1, 0), (2, 0)], 2, StepFault::Outside),
        (&[(0, 0), (0, 2)], 1, StepFault::NotAMove),
        (&[(0, 0), (0, 0)], 1, StepFault::NotAMove),
        (&[(0, 0), (1, 1), (0, 2)], 2, StepFault::Corner),
    ] {
        assert!(
            matches!(grid.cost_of(&cells(route)), Err(Error::IllegalStep { index, fault, .. }) if (index, fault) == (at, why))
        );
    }
    assert_eq!(grid.cost_of(&[]), Err(Error::EmptyRoute));
}

#[test]
fn bad_numbers_are_errors() {
    for (rows, cols) in [
        (0, 3),
        (Grid::MAX_SIDE + 1, 1),
        (1 << 16, 1 << 16),
        (usize::MAX, usize::MAX),
    ] {
        assert!(matches!(
            Grid::new(rows, cols, vec![0u8; 0]),
            Err(Error::Size { .. })
        ));
    }
    assert!(matches!(
        Grid::new(2, 2, vec![1u8; 3]),
        Err(Error::Length { .. })
    ));
    let mut grid = even(2, 2, 1);
    for length in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(
            Rules::new().with_cell_size(1.0, length).is_err()
                && Rules::new().with_diagonal(length).is_err()
        );
    }
    for weight in [256.0, 0.5] {
        assert!(matches!(grid.set((0, 0), weight), Err(Error::Value { .. })));
    }
    assert!(grid.field([Source::new((0, 0), f64::NAN)]).is_err());
    assert!(
        Solver::new()
            .field_with(&grid, [(0, 0)], FieldOptions::new().with_budget(f64::NAN))
            .is_err()
    );
    for (budget, reached) in [
        (f64::NEG_INFINITY, 0),
        (-0.0, 1),
        (1.5, 3),
        (1e300, 4),
        (f64::INFINITY, 4),
    ] {
        let field = Solver::new()
            .field_with(&grid, [(0, 0)], FieldOptions::new().with_budget(budget))
            .unwrap();
        assert_eq!(field.reached().count(), reached);
    }
}

#[test]
#[ignore = "slow"]
fn a_monitor_can_cancel_and_the_solver_goes_on() {
    let (grid, mut solver) = (even(2000, 2000, 1), Solver::new());
    let mut calls = 0;
    solver.set_monitor(move |share| {
        assert!((0.0..=1.0).contains(&share));
        calls += 1;
        if calls == 1 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    assert_eq!(solver.field(&grid, [(0, 0)]).err(), Some(Error::Cancelled));
    assert_eq!(
        solver
            .field(&grid, [(0, 0)])
            .unwrap()
            .cost((1999, 1999))
            .unwrap(),
        3998
    );
}

#[test]
fn a_grid_takes_the_weights_of_its_own_type_whatever_its_walls_need() {
    let mut grid = Grid::new(1, 257, (0..257).map(|value| value as u8).collect()).unwrap();
    grid.set_wall((0, 256)).unwrap();
    assert!(matches!(grid.set((0, 0), 256), Err(Error::Value { .. })));
    let mut grid = Grid::new(1, 2, vec![-1i64, 1]).unwrap();
    for weight in [u64::MAX, u64::MAX - 1, u64::MAX] {
        grid.set((0, 1), weight).unwrap();
        assert_eq!(
            (grid.get((0, 0)), grid.get((0, 1))),
            (None, Some(weight.into()))
        );
    }
}

#[test]
fn a_source_on_a_wall_has_no_say_in_the_totals() {
    let grid = grid(&[[1, 1, -1]]);
    for start in [0.5, 1e20, -1e300] {
        let field = grid
            .field([Source::new((0, 0), 0), Source::new((0, 2), start)])
            .unwrap();
        assert_eq!(field.cost((0, 1)).unwrap().exact(), Some(1));
    }
    assert_eq!(
        grid.field([Source::new((0, 0), 1e20)])
            .unwrap()
            .cost((0, 1))
            .unwrap(),
        1e20
    );
}

#[test]
fn every_public_type_can_cross_threads() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let (grid, mut solver) = shared((even(1, 2, 1), Solver::new()));
    let field = shared(solver.field(&grid, [(0, 0)]).unwrap());
    assert_eq!(
        shared(field.route((0, 1))),
        solver.route(&grid, (0, 0), (0, 1))
    );
}

#[test]
#[ignore = "slow"]
fn steps_from_a_field_head_straight_over_open_ground() {
    let sixteen = Rules::new().with_moves(Moves::Sixteen);
    let king = EIGHT.with_diagonal(1.0).unwrap();
    for rules in [
        Rules::new(),
        king,
        EIGHT,
        EIGHT.with_charge(Charge::Mean),
        sixteen,
    ] {
        let grid = even(241, 500, 3).with_rules(rules);
        for sources in [&[(120, 120)][..], &[(120, 499), (120, 120)]] {
            let field = grid.field(sources).unwrap();
            for (row, col) in (0..241)
                .step_by(20)
                .flat_map(|row| [(row, 0), (row, 97), (row, 220)])
            {
                let (down, right) = (row as f64 - 120.0, col as f64 - 120.0);
                let mut cell = Cell::new(row, col);
                while let Some(next) = field.next_step(cell).unwrap() {
                    let area = (next.row as f64 - 120.0) * right - (next.col as f64 - 120.0) * down;
                    assert!(
                        area.abs() / down.hypot(right) < 3.0,
                        "{next} from ({row},{col}), {rules:?}"
                    );
                    cell = next;
                }
                assert_eq!(cell, Cell::new(120, 120));
            }
        }
    }
}

/// In a build with no optimisation, each inlined vector operation has its own place on the stack.
#[test]
fn searches_fit_the_stack_of_a_small_thread() {
    let search = || {
        let weights = Vec::from_iter((0..1600).map(|at| 1.5 + f64::from(at * at % 7)));
        let flat = Grid::new(40, 40, weights).unwrap();
        let any_angle = Rules::new().with_moves(Moves::Any);
        let turning = flat.clone().with_turn_cost(2.0).unwrap();
        for grid in [
            flat.clone().with_rules(EIGHT),
            flat.with_rules(any_angle),
            turning,
        ] {
            let field = grid.field([(0, 0), (3, 30)]).unwrap();
            assert_eq!(field.nearest_source((0, 39)), Ok(Some(1)));
            assert!(field.route((39, 39)).unwrap().is_some());
        }
    };
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    thread.spawn(search).unwrap().join().unwrap();
}

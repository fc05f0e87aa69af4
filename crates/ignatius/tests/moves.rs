//! Moves and step costs: cases worked by hand, the faults of a step, and the mixes that are refused.

use ignatius::{
    Cell, Charge, Corners, Direction, Error, FieldOptions, Grid, Moves, Rules, Solver, StepFault,
    Walk, Wrap,
};

type Pair = (usize, usize);

fn ones(rows: usize, cols: usize, rules: Rules) -> Grid {
    let grid = Grid::new(rows, cols, vec![1u8; rows * cols]);
    grid.unwrap().with_rules(rules)
}

fn moving(moves: Moves) -> Rules {
    Rules::new().with_moves(moves)
}

/// Two cells of weight 2, 100 apart, of which the second is higher by `rise`.
fn hill(rise: f64, walk: Walk) -> Result<Grid, Error> {
    let rules = Rules::new().with_cell_size(100.0, 100.0)?;
    let grid = Grid::new(1, 2, vec![2u8; 2])?.with_rules(rules);
    grid.with_elevation(vec![-40.0, rise - 40.0], walk)
}

fn naismith(up: f64, down: f64, steep_down: f64, steep_slope: f64) -> Walk {
    Walk::Naismith {
        level: 1.0,
        up,
        down,
        steep_down,
        steep_slope,
    }
}

fn cost(grid: &Grid, start: Pair, goal: Pair) -> Option<f64> {
    Some(grid.route(start, goal).unwrap()?.cost().to_f64())
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64) {
    let is_near = found.is_some_and(|found| (found / expected - 1.0).abs() < 1e-9);
    assert!(is_near, "{found:?} is not {expected}");
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, Error>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

#[test]
fn a_knight_pays_the_mean_of_four_cells() -> Result<(), Error> {
    let rules = moving(Moves::Sixteen).with_charge(Charge::Mean);
    let grid = Grid::new(3, 2, vec![1, 90, 2, 4, 90, 9u8])?.with_rules(rules);
    let jump = grid.cost_of(&[Cell::new(0, 0), Cell::new(2, 1)])?;
    assert_eq!(jump, 4.0 * 5f64.sqrt());
    Ok(())
}

#[test]
fn each_layout_of_hexagons_has_its_two_diagonals() -> Result<(), Error> {
    for (moves, diagonals) in [
        (Moves::HexOddR, [(0, 2), (2, 2)]),
        (Moves::HexEvenR, [(0, 0), (2, 0)]),
        (Moves::HexOddQ, [(2, 0), (2, 2)]),
        (Moves::HexEvenQ, [(0, 0), (0, 2)]),
        (Moves::HexAxial, [(0, 2), (2, 0)]),
    ] {
        let field = ones(3, 3, moving(moves)).field([(1, 1)])?;
        for corner in [(0, 0), (0, 2), (2, 0), (2, 2)] {
            let steps = if diagonals.contains(&corner) { 1 } else { 2 };
            assert_eq!(
                field.cost(corner).unwrap().exact(),
                Some(steps),
                "{moves:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_move_of_ones_own_jumps_walls_one_way() -> Result<(), Error> {
    let grid = Grid::new(1, 4, vec![1, -1, -1, 5i8])?.with_own_moves([((0, 3), None)])?;
    assert_eq!(cost(&grid, (0, 0), (0, 3)), Some(15.0));
    assert_eq!(cost(&grid, (0, 3), (0, 0)), None);
    Ok(())
}

#[test]
fn a_ledge_is_one_way_in_fields_both_ways() -> Result<(), Error> {
    let grid = ones(2, 2, Rules::new()).with_blocked((-1, 0), &[false, false, true, false])?;
    let towards = FieldOptions::new().with_direction(Direction::Towards);
    let up = Solver::new().field_with(&grid, [(0, 0)], towards)?;
    assert_eq!(grid.field([(0, 0)])?.cost((1, 0)).unwrap(), 1);
    assert_eq!(up.cost((1, 0)).unwrap(), 3);
    assert_eq!(up.next_step((1, 0))?, Some(Cell::new(1, 1)));
    Ok(())
}

#[test]
fn a_link_behind_the_start_is_found_while_its_ends_are_open() -> Result<(), Error> {
    let mut grid = ones(1, 200, Rules::new()).with_links([((0, 0), (0, 199), 3)])?;
    assert_eq!(cost(&grid, (0, 40), (0, 190)), Some(52.0));
    grid.set_wall((0, 199))?;
    assert_eq!(cost(&grid, (0, 40), (0, 190)), Some(150.0));
    Ok(())
}

#[test]
fn edges_join() {
    for (wrap, steps) in [(Wrap::Cols, 5.0), (Wrap::Rows, 9.0), (Wrap::Both, 2.0)] {
        let grid = ones(5, 9, Rules::new().with_wrap(wrap));
        assert_eq!(cost(&grid, (0, 0), (4, 8)), Some(steps));
    }
}

#[test]
fn each_model_prices_a_climb_and_a_descent() -> Result<(), Error> {
    let table = Walk::Table(vec![(-0.2, 3.0), (0.0, 1.0), (0.4, 9.0)]);
    for (walk, rise, there, back) in [
        (Walk::Tobler, 5.0, 120.0 * 0.35f64.exp(), 120.0),
        (Walk::NAISMITH, 10.0, 332.0, 272.0 - 19.998),
        (Walk::NAISMITH, 50.0, 572.0, 272.0 + 99.99),
        (naismith(4.0, 1.0, -3.0, -0.05), 10.0, 340.0, 330.0),
        (Walk::Surface, 75.0, 250.0, 250.0),
        (table, 10.0, 600.0, 400.0),
    ] {
        let grid = hill(rise, walk)?;
        assert_near(cost(&grid, (0, 0), (0, 1)), there);
        assert_near(cost(&grid, (0, 1), (0, 0)), back);
    }
    Ok(())
}

#[test]
fn the_steepest_slope_itself_is_allowed() -> Result<(), Error> {
    let grid = hill(75.0, Walk::Surface)?.with_max_slope(0.75)?;
    assert_eq!(cost(&grid, (0, 1), (0, 0)), Some(250.0));
    assert_eq!(cost(&grid.with_max_slope(0.74)?, (0, 1), (0, 0)), None);
    Ok(())
}

#[test]
fn a_cell_with_no_height_stays_a_wall() -> Result<(), Error> {
    let mut grid = hill(f64::NAN, Walk::Tobler)?;
    grid.set((0, 1), 1)?;
    assert_eq!(grid.get((0, 1)), None);
    Ok(())
}

#[test]
fn each_fault_of_a_step_is_named() -> Result<(), Error> {
    use StepFault::*;
    let rules = moving(Moves::Sixteen).with_corners(Corners::Forbid);
    let mut walled = ones(3, 3, rules);
    walled.set_wall((1, 0))?;
    let hexagons = ones(3, 3, moving(Moves::HexOddR));
    let ledge = ones(1, 2, Rules::new()).with_blocked((0, 1), &[true, false])?;
    let cliff = hill(-60.0, Walk::Tobler)?.with_max_slope(0.5)?;
    let off_table = hill(60.0, Walk::Table(vec![(-1.0, 1.0), (0.5, 1.0)]))?;
    for (grid, end, expected) in [
        (&walled, (0, 3), Outside),
        (&walled, (1, 0), Wall),
        (&walled, (2, 2), NotAMove),
        (&hexagons, (1, 1), NotAMove),
        (&walled, (1, 1), Corner),
        (&walled, (2, 1), OverWall),
        (&ledge, (0, 1), Blocked),
        (&cliff, (0, 1), Slope),
        (&off_table, (0, 1), Slope),
    ] {
        match grid.cost_of(&[Cell::new(0, 0), end.into()]) {
            Err(Error::IllegalStep { index, fault, .. }) => {
                assert_eq!((index, fault), (1, expected));
            }
            other => panic!("{other:?} in place of {expected:?}"),
        }
    }
    Ok(())
}

#[test]
fn hexagons_refuse_the_rules_of_squares() -> Result<(), Error> {
    let (rows, cols) = (moving(Moves::HexOddR), moving(Moves::HexEvenQ));
    for (rules, words) in [
        (rows.with_cell_size(1.0, 2.0)?, "one cell size"),
        (rows.with_diagonal(2.0)?, "no diagonal"),
        (rows.with_corners(Corners::Forbid), "no corners"),
        (rows.with_wrap(Wrap::Rows), "even number of rows"),
        (cols.with_wrap(Wrap::Both), "even number of columns"),
    ] {
        let grid = ones(3, 3, rules);
        assert_refused(grid.offsets(), words);
        assert_refused(grid.route((0, 0), (0, 0)), words);
        assert_refused(grid.field([(0, 0)]), words);
        assert_refused(grid.cost_of(&[Cell::new(0, 0)]), words);
    }
    Ok(())
}

#[test]
fn bad_moves_are_refused() -> Result<(), Error> {
    let (plain, right) = (Rules::new(), ((0, 1), None));
    for (rules, moves, words) in [
        (plain, vec![], "from 1 to 32"),
        (plain, (1..=33).map(|n| ((0, n), None)).collect(), "not 33"),
        (plain, vec![((0, 0), None)], "goes nowhere"),
        (plain, vec![right, right], "(0,1) is given twice"),
        (plain, vec![((isize::MIN, 0), None)], "longer than any grid"),
        (plain, vec![((0, 1), Some(0.0))], "length of a move"),
        (plain.with_diagonal(2.0)?, vec![right], "a diagonal"),
        (plain.with_corners(Corners::Forbid), vec![right], "corner"),
    ] {
        assert_refused(ones(2, 2, rules).with_own_moves(moves), words);
    }
    Ok(())
}

#[test]
fn bad_masks_and_links_are_refused() {
    let grid = || ones(2, 2, Rules::new());
    assert_refused(grid().with_blocked((1, 1), &[true; 4]), "cannot be blocked");
    assert_refused(grid().with_blocked((0, 1), &[true; 3]), "expected 4 values");
    assert_refused(grid().with_links([((0, 0), (2, 0), 1)]), "outside");
    for cost in [-1.0, f64::NAN, f64::INFINITY] {
        let links = [((0, 0), (1, 1), cost)];
        assert_refused(grid().with_links(links), "cost of a link");
    }
}

#[test]
fn bad_slopes_are_refused() -> Result<(), Error> {
    let table = |pairs: &[(f64, f64)]| Walk::Table(pairs.to_vec());
    for (walk, words) in [
        (naismith(-1.0, 0.0, 0.0, -0.2), "make a step negative"),
        (naismith(1.0, 5.1, 0.0, -0.2), "make a step negative"),
        (naismith(1.0, 0.0, 1.0, -0.2), "make a step negative"),
        (naismith(1.0, 0.0, 0.0, 0.2), "steep slope"),
        (naismith(f64::NAN, 0.0, 0.0, -0.2), "coefficient"),
        (table(&[(0.0, 1.0)]), "two rows"),
        (table(&[(0.0, 1.0), (0.0, 2.0)]), "above the one before"),
        (table(&[(0.0, 1.0), (1.0, -1.0)]), "no step is negative"),
        (table(&[(0.0, 1.0), (f64::NAN, 1.0)]), "slope in the table"),
    ] {
        assert_refused(hill(1.0, walk), words);
    }
    assert_refused(hill(1e200, Walk::Tobler), "height");
    assert_refused(hill(1.0, Walk::Tobler)?.with_max_slope(-1.0), "steepest");
    let flat = || ones(1, 2, Rules::new());
    assert_refused(flat().with_max_slope(1.0), "needs an elevation");
    assert_refused(flat().with_elevation(vec![0u8], Walk::Tobler), "expected 2");
    Ok(())
}

#[cfg(feature = "geodesic")]
#[test]
fn a_whole_globe_wraps() -> Result<(), Error> {
    let equator = ones(1, 360, Rules::new()).with_geodesic(&[0.0], 1.0)?;
    assert_near(cost(&equator, (0, 0), (0, 359)), 6_378_137f64.to_radians());
    Ok(())
}

#[cfg(feature = "geodesic")]
#[test]
fn the_globe_refuses_other_lengths() -> Result<(), Error> {
    let plain = Rules::new();
    for (rules, latitudes, width, words) in [
        (moving(Moves::HexAxial), &[1.0, 0.0][..], 1.0, "hexagons"),
        (plain.with_cell_size(2.0, 2.0)?, &[1.0, 0.0], 1.0, "no say"),
        (plain.with_diagonal(2.0)?, &[1.0, 0.0], 1.0, "no say"),
        (plain.with_wrap(Wrap::Rows), &[1.0, 0.0], 1.0, "poles"),
        (plain.with_wrap(Wrap::Cols), &[1.0, 0.0], 1.0, "360 degrees"),
        (plain, &[91.0, 90.0], 1.0, "latitude"),
        (plain, &[1.0, 0.0], 0.0, "cell width"),
        (plain, &[1.0], 1.0, "expected 2"),
    ] {
        assert_refused(ones(2, 2, rules).with_geodesic(latitudes, width), words);
    }
    let measured = ones(1, 2, plain).with_own_moves([((0, 1), Some(2.0))])?;
    assert_refused(measured.with_geodesic(&[0.0], 1.0), "no say");
    Ok(())
}

#[test]
fn steps_from_a_field_head_straight_over_hexagons() {
    use ignatius::Moves::{HexAxial, HexEvenQ, HexEvenR, HexOddQ, HexOddR};
    for moves in [HexAxial, HexOddR, HexEvenR, HexOddQ, HexEvenQ] {
        let rules = Rules::new().with_moves(moves);
        let grid = Grid::new(201, 201, vec![1u8; 201 * 201]).unwrap();
        let field = grid.with_rules(rules).field([(100, 100)]).unwrap();
        for (row, col) in (0..201)
            .step_by(25)
            .flat_map(|at| [(at, 0), (at, 200), (0, at), (200, at)])
        {
            let (down, right) = (row as f64 - 100.0, col as f64 - 100.0);
            let mut cell = Cell::new(row, col);
            while let Some(next) = field.next_step(cell).unwrap() {
                let area = (next.row as f64 - 100.0) * right - (next.col as f64 - 100.0) * down;
                assert!(
                    area.abs() / down.hypot(right) < 3.0,
                    "{next} from ({row},{col}), {moves:?}"
                );
                cell = next;
            }
        }
    }
}

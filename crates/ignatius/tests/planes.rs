//! Volumes, floors and turns through the public API: cases worked by hand, and what is refused.

use ignatius::{
    Cell, Corners, Direction, Error, FieldOptions, Grid, Moves, RouteOptions, Rules, Solver, Stack,
    Ties, Wrap,
};

fn stacked((planes, rows, cols): (usize, usize, usize), moves: Moves) -> Grid {
    let grid = Grid::new(planes * rows, cols, vec![1u8; planes * rows * cols]).unwrap();
    grid.with_planes(planes)
        .unwrap()
        .with_rules(Rules::new().with_moves(moves))
}

fn refusal<T>(result: Result<T, Error>) -> String {
    result.err().expect("it is refused").to_string()
}

#[test]
fn a_route_through_an_even_volume_keeps_to_the_straight_line() {
    for moves in [Moves::Six, Moves::Eighteen, Moves::TwentySix] {
        let grid = stacked((21, 41, 61), moves);
        let stack = grid.stack().unwrap();
        let route = grid.route(
            stack.cell(0, 0, 0).unwrap(),
            stack.cell(20, 40, 60).unwrap(),
        );
        for &cell in route.unwrap().unwrap().cells() {
            let (plane, row, col) = stack.place(cell);
            assert!(
                (3 * plane).abs_diff(col) <= 4 && (2 * plane).abs_diff(row) <= 3,
                "{moves:?}: {plane} {row} {col}"
            );
        }
    }
}

#[test]
fn one_cell_size_serves_all_three_axes() {
    let grid = stacked((3, 1, 1), Moves::Six);
    let (stack, rules) = (grid.stack().unwrap(), grid.rules());
    let cost =
        |grid: Grid| Ok::<_, Error>(grid.route((0, 0), stack.cell(2, 0, 0)?)?.unwrap().cost());
    let sized = |height, width| {
        grid.clone()
            .with_rules(rules.with_cell_size(height, width).unwrap())
    };
    assert_eq!(cost(sized(5.0, 5.0)).unwrap(), 10);
    assert_eq!(cost(sized(5.0, 2.0).with_depth(7.0).unwrap()).unwrap(), 14);
    assert!(refusal(cost(sized(5.0, 2.0))).contains("one cell size or three"));
}

#[test]
fn masks_and_start_values_are_listed_as_the_weights_were() {
    let grid = stacked((2, 1, 2), Moves::Six)
        .with_wall_mask(&[false, false, true, false])
        .unwrap();
    let starts = [f64::INFINITY, f64::INFINITY, 0.0, 5.0];
    let field = Solver::new()
        .field_from_starts(&grid, &starts, FieldOptions::new())
        .unwrap();
    assert_eq!(field.nearest_source((0, 0)), Ok(Some(1)));
    assert_eq!(field.into_costs().unwrap(), [7.0, 6.0, f64::INFINITY, 5.0]);
}

#[test]
fn the_walls_between_planes_cannot_be_opened() {
    let mut grid = stacked((2, 3, 3), Moves::Four);
    assert_eq!(
        refusal(grid.set((3, 0), 1)),
        "cell (0,3,0) is outside the 2 planes of 3 rows and 3 columns"
    );
    let upstairs = grid.stack().unwrap().cell(1, 0, 0).unwrap();
    assert_eq!(grid.route((2, 0), upstairs), Ok(None));
    assert_eq!(
        refusal(grid.cost_of(&[Cell::new(2, 0), upstairs])),
        "step 1 goes to (1,0,0), which is not one move from the cell before"
    );
}

#[test]
fn sizes_past_the_limit_are_refused() {
    assert!(Stack::new(1024, 1024, 1024).is_ok());
    for (planes, rows, cols) in [
        (0, 1, 1),
        (2048, 1024, 1024),
        (1 << 21, 1, 1),
        (usize::MAX, usize::MAX, 2),
    ] {
        assert!(matches!(
            Stack::new(planes, rows, cols),
            Err(Error::StackSize { .. })
        ));
    }
    for planes in [0, 3] {
        assert!(
            refusal(Grid::new(4, 1, vec![1u8; 4]).unwrap().with_planes(planes)).contains("divides")
        );
    }
}

/// With no turn sharper than a right angle, and the way down walled off, it must go round the loop.
#[test]
fn a_best_route_may_cross_itself() {
    let weights = vec![-1, 1, 1, 1, 1, 1, -1, 1, -1];
    let grid = Grid::new(3, 3, weights)
        .unwrap()
        .with_max_turn(90.0)
        .unwrap();
    let grid = grid
        .with_blocked(
            (0, -1),
            &[false, false, false, false, false, true, false, false, false],
        )
        .unwrap();
    let facing_right = RouteOptions::new().with_heading((0, 1));
    let grid = grid.with_turn_cost(0.0).unwrap();
    let back = grid
        .route_with((1, 1), (1, 0), facing_right)
        .unwrap()
        .unwrap();
    let cells = [(1, 1), (1, 2), (0, 2), (0, 1), (1, 1), (1, 0)].map(Cell::from);
    assert_eq!(back.cells(), cells);
    assert!(refusal(grid.cost_of_facing(&[cells[0], cells[5]], Some((0, 1)))).contains("sharper"));
}

#[test]
fn mixes_that_are_not_built_are_refused_by_name() {
    let volume = stacked((2, 4, 4), Moves::TwentySix);
    let with = |rules: Rules| refusal(volume.clone().with_rules(rules).field([(0, 0)]));
    let flat = Grid::new(4, 4, vec![1u8; 16]).unwrap();
    let turning = flat.clone().with_turn_cost(1.0).unwrap();
    let huge = Grid::new(1, 3, vec![1u64 << 60; 3])
        .unwrap()
        .with_turn_cost(1.0)
        .unwrap();
    let (ends, facing) = ([(0, 0)], FieldOptions::new().with_heading((0, 1)));
    let towards = facing.with_direction(Direction::Towards);
    let fewest = RouteOptions::new().with_ties(Ties::FewestTurns);
    for (message, words) in [
        (
            with(volume.rules().with_corners(Corners::Forbid)),
            "corners",
        ),
        (with(volume.rules().with_wrap(Wrap::Cols)), "wrap"),
        (
            refusal(volume.clone().with_turn_cost(1.0)),
            "volume cannot have a turn cost",
        ),
        (refusal(volume.prepare()), "prepared"),
        (refusal(volume.for_size(2, 2)), "volume"),
        (refusal(volume.line_of_sight((0, 0), (1, 1))), "volume"),
        (
            refusal(ignatius::blocks::Plan::new(&volume, &[4], &[4])),
            "blocks",
        ),
        (
            refusal(flat.clone().with_rules(volume.rules()).field(ends)),
            "need a volume",
        ),
        (refusal(flat.clone().with_depth(2.0)), "three cell sizes"),
        (refusal(flat.clone().with_turn_cost(-1.0)), "cost of a turn"),
        (
            refusal(flat.clone().with_max_turn(f64::NAN)),
            "sharpest turn",
        ),
        (
            refusal(Solver::new().field_with(&flat, ends, facing)),
            "heading has no effect",
        ),
        (
            refusal(Solver::new().field_with(&turning, ends, towards)),
            "towards",
        ),
        (
            refusal(Solver::new().field_with(&turning, ends, facing.with_heading((1, 1)))),
            "(1,1) cannot be the heading",
        ),
        (refusal(turning.prepare()), "prepared"),
        (
            refusal(turning.live_field(ends, FieldOptions::new())),
            "live",
        ),
        (
            refusal(Solver::new().corridor(&turning, ends, ends)),
            "corridor",
        ),
        (
            refusal(ignatius::blocks::Plan::new(&turning, &[4], &[4])),
            "blocks",
        ),
        (
            refusal(turning.route_with((0, 0), (1, 1), fewest)),
            "fewest turns",
        ),
        (
            refusal(turning.field(ends).unwrap().next_step((1, 1))),
            "next steps",
        ),
        (refusal(huge.field(ends)), "2^53"),
    ] {
        assert!(message.contains(words), "{message}");
    }
}

#[cfg(feature = "serde")]
#[test]
fn planes_turns_and_headings_are_saved() {
    fn copies<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> [T; 2] {
        let (text, bytes) = (
            serde_json::to_string(value).unwrap(),
            postcard::to_allocvec(value).unwrap(),
        );
        [
            serde_json::from_str(&text).unwrap(),
            postcard::from_bytes(&bytes).unwrap(),
        ]
    }
    let volume = stacked((3, 2, 4), Moves::Eighteen).with_depth(2.5).unwrap();
    let floors = stacked((2, 3, 3), Moves::Eight)
        .with_turn_cost(3.0)
        .unwrap()
        .with_max_turn(45.0)
        .unwrap();
    for grid in [volume, floors] {
        let costs = |grid: &Grid| grid.field([(0, 0)]).unwrap().into_costs().unwrap();
        for copy in copies(&grid) {
            assert_eq!((copy.stack(), costs(&copy)), (grid.stack(), costs(&grid)));
        }
    }
    let route = RouteOptions::new()
        .with_heading((1, -1))
        .with_ties(Ties::FewestTurns);
    let field = FieldOptions::new()
        .with_heading((0, 1))
        .with_open_ends(true);
    assert_eq!((copies(&route), copies(&field)), ([route; 2], [field; 2]));
}

//! The optional features' conversions.

#[cfg(all(feature = "serde", feature = "geodesic"))]
mod stored;

#[cfg(feature = "serde")]
mod serde {
    use crate::tests::options::small_world;
    use crate::tests::scenes::{self, Dice};
    use crate::{Cost, CostTable, Grid, Moves, Route, RouteOptions, Rules, Solver};
    use serde_json::{from_str, from_value, json, to_value};

    #[test]
    fn a_saved_grid_gives_the_same_routes() {
        for seed in 0..200 {
            let dice = &mut Dice(seed * 107);
            let (world, kind) = small_world(dice);
            let grid = scenes::grid(&world, kind);
            let saved = to_value(&grid).unwrap();
            let loaded: Grid = from_value(saved.clone()).unwrap();
            assert_eq!(to_value(&loaded).unwrap(), saved, "seed {seed}");
            let (from, to) = (dice.cell(&world), dice.cell(&world));
            let options = RouteOptions::new().with_partial(true);
            let route = grid.route_with(from, to, options).unwrap();
            assert_eq!(loaded.route_with(from, to, options).unwrap(), route);
            assert_eq!(
                from_value::<Option<Route>>(to_value(&route).unwrap()).unwrap(),
                route
            );
        }
    }

    #[test]
    fn views_edited_links_and_goals_are_saved() {
        fn reloaded<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> [T; 2] {
            let bytes = postcard::to_allocvec(value).unwrap();
            [
                from_value(to_value(value).unwrap()).unwrap(),
                postcard::from_bytes(&bytes).unwrap(),
            ]
        }
        let grid = Grid::new(1, 5, vec![1, 1, 2, 1, 2u8]).unwrap();
        let mut grid = grid
            .with_links([((0, 0), (0, 3), 1)])
            .unwrap()
            .with_rules(Rules::new().with_moves(Moves::HexOddR));
        grid.remove_links([((0, 0), (0, 3))]).unwrap();
        grid.add_links([((0, 1), (0, 3), 4)]).unwrap();
        let table = CostTable::new([(1, Some(0.5)), (2, None)]).unwrap();
        let options = RouteOptions::new().with_within(0.5).with_snap(1);
        assert_eq!(reloaded(&options), [options; 2]);
        for mut view in reloaded(&grid.with_costs(&table).unwrap().to_grid()) {
            let route = Solver::new().route_any_with(
                &view,
                [(0, 0)],
                [(0, 2), (0, 4)],
                options.with_snap(0).with_within(0),
            );
            assert_eq!(route, Ok(None));
            view.set((0, 4), 1).unwrap();
            let route = Solver::new()
                .route_any(&view, [(0, 0)], [(0, 2), (0, 4)])
                .unwrap()
                .unwrap();
            for loaded in reloaded(&route) {
                assert_eq!(
                    (&loaded, loaded.cost(), loaded.goal_index()),
                    (&route, 5.into(), Some(1))
                );
            }
        }
    }

    #[test]
    fn json_is_plain_and_checked() {
        let costs = [Cost::from(u64::MAX), Cost::from(-3), Cost::from(2.0)];
        assert_eq!(to_value(costs).unwrap(), json!([u64::MAX, -3, 2.0]));
        assert_eq!(from_str::<Cost>("2.0").unwrap().exact(), None);
        let rules: Rules = from_str(r#"{"moves": "hex-odd-r"}"#).unwrap();
        assert_eq!(rules, Rules::new().with_moves(Moves::HexOddR));
        assert!(from_str::<Rules>(r#"{"cell_size": [0, 1]}"#).is_err());
        assert!(
            from_str::<Grid>(r#"{"rows": 2, "cols": 2, "weights": {"u8": [1, null]}}"#).is_err()
        );
        let empty = json!({"cells": [], "times": [], "length": 0, "reached_goal": true});
        assert!(from_value::<Route>(empty).is_err());
    }
}

#[cfg(feature = "ndarray")]
#[test]
fn arrays_of_any_layout_make_the_same_grid() {
    use crate::Grid;
    use ndarray::{Array2, Axis, Slice};

    let whole = Array2::from_shape_fn((5, 4), |(row, col)| (row * 4 + col) as u8);
    let sliced = |axis, slice| {
        let mut array = whole.clone();
        array.slice_axis_inplace(Axis(axis), slice);
        array
    };
    for array in [
        whole.clone().reversed_axes(),
        sliced(0, Slice::new(1, Some(4), 1)),
        sliced(1, Slice::new(1, None, -2)),
        whole.clone(),
    ] {
        let expected = array.to_owned();
        for grid in [Grid::try_from(array.view()), Grid::try_from(array)] {
            let grid = grid.unwrap();
            assert_eq!((grid.rows(), grid.cols()), expected.dim());
            assert!(
                expected
                    .indexed_iter()
                    .all(|(cell, &weight)| grid.get(cell).unwrap() == weight)
            );
        }
    }
}

#[cfg(feature = "mint")]
#[test]
fn x_is_the_column() {
    use crate::{Cell, Grid};
    use mint::{Point2, Vector2};

    assert_eq!(Cell::from(Point2 { x: 3u32, y: 1 }), Cell::new(1, 3));
    assert_eq!(
        Vector2::<i32>::from(Cell::new(1, 3)),
        Vector2 { x: 3, y: 1 }
    );
    let grid = Grid::new(1, 1, vec![1u8]).unwrap();
    assert!(grid.route((0, 0), Vector2 { x: -1, y: 0 }).is_err());
}

#[test]
fn costs_are_plain_numbers() {
    use crate::Cost;

    assert_eq!(f64::from(Cost::from(3)), 3.0);
    let whole = [Cost::from(u64::MAX), 4.0.into(), 4.5.into(), (-1).into()]
        .map(|cost| u64::try_from(cost).ok());
    assert_eq!(whole, [Some(u64::MAX), Some(4), None, None]);
}

//! Totals around the limit of each lane type.

use super::agreement::{check_field, check_route};
use super::oracle::{Num, World};
use super::scenes::{self, Dice, Kind};
use super::{describe, solvers};
use crate::engine::Method;
use crate::{Error, FieldOptions, Grid, Source};

fn check_corner_to_corner(world: &World, what: &str) {
    let (grid, last) = (
        scenes::grid(world, Kind::U64),
        (world.rows - 1, world.cols - 1),
    );
    check_route(&mut solvers(), world, &grid, &[(0, 0)], &[last], what);
    check_field(
        &mut solvers(),
        world,
        &grid,
        &[((0, 0), Num::Int(0))],
        (false, None),
        what,
    );
}

#[test]
fn totals_just_around_each_limit_are_exact() {
    const STEPS: u64 = 300;
    let limits = [
        1 << 14,
        1 << 15,
        56_831,
        65_535,
        1 << 17,
        (1 << 30) - 1,
        1 << 31,
        1 << 32,
        1 << 53,
        1 << 63,
        u64::MAX - 2,
    ];
    for total in limits
        .into_iter()
        .flat_map(|limit: u64| limit - 2..=limit + 2)
    {
        let weight = |col: u64| total / STEPS + u64::from((1..=total % STEPS).contains(&col));
        let world = scenes::plain(1, STEPS as usize + 1, |_, col| Some(weight(col as u64)));
        assert_eq!(
            world.field(&[((0, 0), Num::Int(0))], false).pop(),
            Some(Some(Num::Int(total.into())))
        );
        check_corner_to_corner(&world, &format!("total {total}"));
    }
}

#[test]
fn snakes_outgrow_each_lane_within_one_tile() {
    for weight in [1, 10, 255, 511, 512, 1 << 18, 1 << 22, 1 << 42, 1 << 50] {
        check_corner_to_corner(&scenes::snake(41, 200, weight), &format!("weight {weight}"));
    }
}

#[test]
fn sixteen_bit_tiles_carry_totals_far_beyond_sixteen_bits() {
    let dice = &mut Dice(1);
    let world = scenes::plain(40, 3000, |_, col| {
        (col % 2999 == 0 || dice.below(10) > 0).then(|| 100 + dice.below(150) as u64)
    });
    check_corner_to_corner(&world, "a long strip");
    let mut solver = solvers().swap_remove(0);
    let route = solver
        .route(&scenes::grid(&world, Kind::U8), (0, 0), (39, 2999))
        .unwrap()
        .unwrap();
    assert!(route.cost() > 400_000);
    assert_eq!(solver.engine.distances.method, Method::Narrow);
}

#[test]
fn overflow_is_an_error_only_where_the_answer_needs_it() {
    let whole = Grid::new(1, 4, vec![0, u64::MAX, 0, 1]).unwrap();
    let float = Grid::new(1, 4, vec![0.0, 1e308, 0.0, 1e308]).unwrap();
    for solver in &mut solvers() {
        let what = describe(solver);
        for grid in [&whole, &float] {
            let most = grid.get((0, 1)).unwrap();
            assert_eq!(
                solver.route(grid, (0, 0), (0, 2)).unwrap().unwrap().cost(),
                most,
                "{what}"
            );
            assert_eq!(
                solver.route(grid, (0, 0), (0, 3)),
                Err(Error::Overflow),
                "{what}"
            );
            assert_eq!(
                solver.field(grid, [(0, 0)]).err(),
                Some(Error::Overflow),
                "{what}"
            );
            let within = solver
                .field_with(grid, [(0, 0)], FieldOptions::new().with_budget(most))
                .unwrap();
            assert_eq!(within.reached().count(), 3, "{what}");
            assert_eq!(
                grid.cost_of(&[0, 1, 2, 3].map(|col| (0, col).into())),
                Err(Error::Overflow)
            );
        }
        let lowered = solver.field(&whole, [Source::new((0, 0), -5)]).unwrap();
        assert_eq!(lowered.cost((0, 3)).unwrap(), u64::MAX - 4, "{what}");
        let ones = Grid::new(1, 3, vec![1u8; 3]).unwrap();
        assert_eq!(
            solver
                .field(&ones, [Source::new((0, 0), u64::MAX - 1)])
                .err(),
            Some(Error::Overflow),
            "{what}"
        );
        let top = solver
            .field(&ones, [Source::new((0, 0), u64::MAX - 2)])
            .unwrap();
        assert_eq!(top.cost((0, 2)).unwrap(), u64::MAX, "{what}");
    }
}

#[test]
fn free_cells_under_huge_lengths_stay_free() {
    let world = World {
        height: 1e15,
        width: 1e15,
        ..scenes::plain(20, 20, |_, _| Some(0))
    };
    check_corner_to_corner(&world, "huge lengths");
}

#[test]
fn the_bound_hides_no_equal_route_just_below_two_to_the_53() {
    let mut solvers = solvers();
    for seed in 0..150 {
        let dice = &mut Dice(seed);
        let weight = (1 << 53) / (72 + dice.below(20) as u64) - dice.below(1000) as u64;
        let ground = scenes::plain(52, 72, |_, _| (dice.below(4) > 0).then_some(weight));
        let world = World {
            eight: true,
            diagonal: Some(1.0),
            ..ground
        };
        check_route(
            &mut solvers,
            &world,
            &scenes::grid(&world, Kind::U64),
            &[(0, 0)],
            &[(51, 71)],
            &format!("seed {seed}"),
        );
    }
}

//! Totals around the limit of each lane type.

use super::checks::{check_field, check_route};
use super::oracle::{Num, World};
use super::runner::Runner;
use super::scenes::{self, Dice, Kind};
use crate::search::Engine;
use crate::{Cell, Charge, Error, FieldOptions, Grid, Moves, Rules, Source};

/// Returns the runners, as the field left them.
fn check_corner_to_corner(world: &World, what: &str) -> Vec<Runner> {
    let (grid, last) = (
        scenes::grid(world, Kind::U64),
        (world.rows - 1, world.cols - 1),
    );
    let mut runners = Runner::all();
    check_route(&mut runners, world, &grid, &[(0, 0)], &[last], what);
    check_field(
        &mut runners,
        world,
        &grid,
        &[((0, 0), Num::Int(0))],
        (false, None),
        what,
    );
    runners
}

/// A strip whose far end costs `total`, in `steps` that are as equal as can be.
fn strip(total: u64, steps: u64) -> World {
    let weight = |col: u64| total / steps + u64::from((1..=total % steps).contains(&col));
    scenes::plain(1, steps as usize + 1, |_, col| Some(weight(col as u64)))
}

/// Asserts that an engine started at every level, and whether it was the one to finish.
fn assert_ran(runners: &[Runner], engine: Engine, finishes: bool, what: &str) {
    for runner in runners
        .iter()
        .filter(|runner| runner.sole_engine() == Some(engine))
    {
        assert!(runner.started, "{what}: {runner} did not start");
        assert_eq!(
            runner.engine() == engine,
            finishes,
            "{what}: {runner} ended as {:?}",
            runner.engine()
        );
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn totals_just_around_each_limit_are_exact_in_the_engine_that_has_it() {
    const STEPS: u64 = 300;
    // The 32-bit sweeps stop one step short of their limit.
    const LAST_32: u64 = (1 << 30) - 1 - (1 << 30) / 301;
    let limits = [
        (1 << 14, Engine::Sweep16, true),
        (1 << 15, Engine::Sweep16, true),
        (56_831, Engine::Sweep16, true),
        (65_535, Engine::Sweep16, true),
        (1 << 17, Engine::Sweep16, true),
        (LAST_32 - 9, Engine::Sweep32, true),
        (LAST_32 + 9, Engine::Sweep32, false),
        ((1 << 30) - 1, Engine::Sweep32, false),
        (1 << 31, Engine::Sweep32, false),
        (1 << 32, Engine::SweepFloat, true),
        ((1 << 53) - 3, Engine::SweepFloat, true),
        ((1 << 53) + 2, Engine::SweepFloat, false),
        ((1 << 53) - 3, Engine::HeapFloat, true),
        ((1 << 53) + 2, Engine::HeapFloat, false),
        (1 << 63, Engine::Heap128, true),
        (u64::MAX - 2, Engine::Heap128, true),
    ];
    for (limit, engine, finishes) in limits {
        for total in limit - 2..=limit + 2 {
            let (world, what) = (strip(total, STEPS), format!("total {total}"));
            assert_eq!(
                world.field(&[((0, 0), Num::Int(0))], false).pop(),
                Some(Some(Num::Int(total.into())))
            );
            assert_ran(
                &check_corner_to_corner(&world, &what),
                engine,
                finishes,
                &what,
            );
        }
    }
}

/// A tile's 16 bits are outgrown only by a corridor within it. This one starts from a base of zero.
#[test]
fn totals_around_sixteen_bits_within_one_tile_are_exact() {
    let corridor = scenes::snake(15, 16, 1);
    let open = corridor.weights.iter().flatten().count() as u64;
    for (limit, finishes) in [(56_828, true), (56_833, false), (65_535, false)] {
        for total in limit - 2..=limit + 2 {
            let mut weights = strip(total, open - 1).weights.into_iter();
            let weights = corridor
                .weights
                .iter()
                .map(|weight| weight.and_then(|_| weights.next()?));
            let (world, what) = (
                World {
                    weights: weights.collect(),
                    ..corridor.clone()
                },
                format!("total {total}"),
            );
            let runners = check_corner_to_corner(&world, &what);
            // Dearer steps are not for 16-bit lanes at all.
            if total < 511 * (open - 1) {
                assert_ran(&runners, Engine::Sweep16, finishes, &what);
            }
        }
    }
    let mut runners = Runner::all();
    for (start, finishes) in [
        (56_000, true),
        (65_000, false),
        (65_535, false),
        (65_536, false),
    ] {
        let world = scenes::plain(16, 16, |row, _| (row != 8).then_some(1));
        let starts = [((0, 0), Num::Int(0)), ((15, 15), Num::Int(start))];
        check_field(
            &mut runners,
            &world,
            &scenes::grid(&world, Kind::U8),
            &starts,
            (false, None),
            "two starts",
        );
        assert_ran(
            &runners,
            Engine::Sweep16,
            finishes,
            &format!("start {start}"),
        );
    }
}

/// Node-weighted steps are small, so only a start value brings a test near 2^30 and 2^31.
#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn the_bucket_queue_and_the_narrow_sweeps_go_on_past_thirty_bits() {
    let mut runners = Runner::all();
    let world = scenes::plain(18, 40, |row, _| (row != 15).then_some(500));
    let grid = scenes::grid(&world, Kind::U16);
    for (below, buckets_finish) in [(30_000, true), (20_000, false), (600, false)] {
        let starts = [
            ((0, 0), Num::Int(0)),
            ((16, 0), Num::Int((1 << 30) - below)),
        ];
        check_field(
            &mut runners,
            &world,
            &grid,
            &starts,
            (false, None),
            "near 2^30",
        );
        assert_ran(
            &runners,
            Engine::Buckets,
            buckets_finish,
            &format!("{below} below 2^30"),
        );
    }
    let world = strip((1 << 31) + 1, (1 << 31) / 511 + 1);
    let (grid, mut runner) = (scenes::grid(&world, Kind::U16), Runner::free());
    runner.forced = Some((Engine::Sweep16, i64::MAX));
    let field = runner
        .field(&grid, &[(0, 0).into()], FieldOptions::new())
        .unwrap()
        .unwrap();
    assert_eq!(
        (
            field.cost((0, world.cols - 1)).unwrap().exact(),
            runner.engine()
        ),
        (Some((1 << 31) + 1), Engine::Sweep16)
    );
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn snakes_outgrow_each_lane_within_one_tile() {
    for weight in [1, 10, 255, 511, 512, 1 << 18, 1 << 22, 1 << 42, 1 << 50] {
        check_corner_to_corner(&scenes::snake(41, 200, weight), &format!("weight {weight}"));
    }
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn sixteen_bit_tiles_carry_totals_far_beyond_sixteen_bits() {
    let dice = &mut Dice(1);
    let world = scenes::plain(40, 3000, |_, col| {
        (col % 2999 == 0 || dice.below(10) > 0).then(|| 100 + dice.below(150) as u64)
    });
    assert!(world.field(&[((0, 0), Num::Int(0))], false).pop() > Some(Some(Num::Int(400_000))));
    assert_ran(
        &check_corner_to_corner(&world, "a long strip"),
        Engine::Sweep16,
        true,
        "a long strip",
    );
}

#[test]
fn overflow_is_an_error_only_where_the_answer_needs_it() {
    let whole = Grid::new(1, 4, vec![0, u64::MAX, 0, 1]).unwrap();
    let float = Grid::new(1, 4, vec![0.0, 1e308, 0.0, 1e308]).unwrap();
    let ones = Grid::new(1, 3, vec![1u8; 3]).unwrap();
    let (all, start) = (FieldOptions::new(), [Cell::new(0, 0)]);
    let from = |value: i128| [Source::new((0, 0), value)];
    for runner in &mut Runner::all() {
        for grid in [&whole, &float] {
            let most = grid.get((0, 1)).unwrap();
            let Some(route) = runner.route(grid, &start, &[Cell::new(0, 2)], None) else {
                continue;
            };
            assert_eq!(route.unwrap().unwrap().cost(), most, "{runner}");
            assert_eq!(
                runner.route(grid, &start, &[Cell::new(0, 3)], None),
                Some(Err(Error::Overflow)),
                "{runner}"
            );
            assert_eq!(
                runner.field(grid, &from(0), all).unwrap().err(),
                Some(Error::Overflow),
                "{runner}"
            );
            let within = runner
                .field(grid, &from(0), all.with_budget(most))
                .unwrap()
                .unwrap();
            assert_eq!(within.reached().count(), 3, "{runner}");
            assert_eq!(
                grid.cost_of(&[0, 1, 2, 3].map(|col| (0, col).into())),
                Err(Error::Overflow)
            );
        }
        if let Some(lowered) = runner.field(&whole, &from(-5), all) {
            assert_eq!(
                lowered.unwrap().cost((0, 3)).unwrap(),
                u64::MAX - 4,
                "{runner}"
            );
        }
        let top = i128::from(u64::MAX);
        assert_eq!(
            runner.field(&ones, &from(top - 1), all).unwrap().err(),
            Some(Error::Overflow),
            "{runner}"
        );
        let field = runner.field(&ones, &from(top - 2), all).unwrap().unwrap();
        assert_eq!(field.cost((0, 2)).unwrap(), u64::MAX, "{runner}");
    }
}

#[test]
fn a_mean_overflows_only_if_its_step_does() {
    for (moves, end, length) in [
        (Moves::Four, (0, 1), 0.001),
        (Moves::Sixteen, (1, 2), 5e-6f64.sqrt()),
    ] {
        let rules = Rules::new()
            .with_moves(moves)
            .with_charge(Charge::Mean)
            .with_cell_size(0.001, 0.001)
            .unwrap();
        let grid = Grid::new(2, 3, vec![1e308; 6]).unwrap().with_rules(rules);
        let route = grid.route((0, 0), end).unwrap().unwrap();
        assert!(
            (route.cost().to_f64() / (1e308 * length) - 1.0).abs() < 1e-15,
            "{route:?}"
        );
        assert_eq!(grid.cost_of(route.cells()), Ok(route.cost()));
        assert_eq!(grid.field([(0, 0)]).unwrap().cost(end), Some(route.cost()));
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
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn the_bound_hides_no_equal_route_just_below_two_to_the_53() {
    let mut runners = Runner::all();
    for seed in 0..150 {
        let dice = &mut Dice(seed);
        let weight = (1 << 53) / (72 + dice.below(20) as u64) - dice.below(1000) as u64;
        let ground = scenes::plain(52, 72, |_, _| (dice.below(4) > 0).then_some(weight));
        let world = World {
            moves: "eight",
            diagonal: Some(1.0),
            ..ground
        };
        check_route(
            &mut runners,
            &world,
            &scenes::grid(&world, Kind::U64),
            &[(0, 0)],
            &[(51, 71)],
            &format!("seed {seed}"),
        );
    }
}

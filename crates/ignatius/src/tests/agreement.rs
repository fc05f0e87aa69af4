//! Every engine, at every CPU level, against the oracle.

use super::checks::{check_field, check_route, rounds};
use super::oracle::{Num, World};
use super::runner::Runner;
use super::scenes::{self, Dice, KINDS, Kind, cost};
use crate::search::Engine;

/// Gives `check` many seeded worlds, and sees that each runner's engine had its share of them.
fn in_random_worlds(
    count: u64,
    has_layers: bool,
    mut check: impl FnMut(&mut [Runner], &mut Dice, &World, Kind, &str),
) {
    let (mut runners, seeds) = (Runner::all(), rounds(count));
    let mut ran = vec![0; runners.len()];
    for seed in seeds.clone() {
        let dice = &mut Dice(seed * count);
        let kind = dice.pick(&KINDS);
        let world = scenes::random(dice, kind);
        let world = if has_layers {
            scenes::with_layers(dice, world)
        } else {
            world
        };
        check(&mut runners, dice, &world, kind, &format!("seed {seed}"));
        for (ran, runner) in ran.iter_mut().zip(&runners) {
            // One that is in debt counts when a queue took over from it.
            let finished = runner
                .sole_engine()
                .map_or(!runner.engine().sweeps(), |engine| {
                    engine == runner.engine()
                });
            *ran += u64::from(runner.started && finished);
        }
    }
    for (ran, runner) in ran.into_iter().zip(&runners).skip(1) {
        let needs_plain_rules =
            matches!(runner.forced, Some((Engine::Sweep16 | Engine::Buckets, _)));
        let may_stay_solvent = matches!(runner.forced, Some((_, 0)));
        let share = if may_stay_solvent { 1000 } else { 100 };
        assert!(
            ran >= seeds.end / share || (has_layers && needs_plain_rules),
            "{runner} ran {ran} times"
        );
    }
}

fn any_route(runners: &mut [Runner], dice: &mut Dice, world: &World, kind: Kind, what: &str) {
    let mut ends = || {
        (0..dice.pick(&[1, 1, 1, 2, 6]))
            .map(|_| dice.cell(world))
            .collect::<Vec<_>>()
    };
    let (sources, goals) = (ends(), ends());
    check_route(
        runners,
        world,
        &scenes::grid(world, kind),
        &sources,
        &goals,
        what,
    );
}

pub fn any_field(runners: &mut [Runner], dice: &mut Dice, world: &World, kind: Kind, what: &str) {
    let (count, style) = (dice.pick(&[0, 1, 1, 1, 2, 5, 200]), dice.below(5));
    let starts: Vec<_> = (0..count)
        .map(|_| {
            let start = match style {
                0 => Num::Int(dice.below(60) as i128 - 40),
                1 => Num::Int(dice.below(200_000) as i128),
                2 => Num::Float((1 + dice.below(50)) as f64 * -1.2),
                _ => Num::Int(0),
            };
            (dice.cell(world), start)
        })
        .collect();
    let towards = dice.below(2) == 0;
    // A budget that is some cell's very cost shows that budgets are inclusive. On slopes the oracle
    // does not know that cost to the bit.
    let totals = world.field(&starts, towards);
    let mut budget = totals[dice.below(totals.len())].filter(|_| dice.below(2) == 0);
    if world.extras.heights.is_some() {
        budget = budget
            .map(|budget| Num::Float(budget.float() + 1.234_567e-7 * (budget.float().abs() + 1.0)));
    }
    check_field(
        runners,
        world,
        &scenes::grid(world, kind),
        &starts,
        (towards, budget),
        what,
    );
}

#[test]
fn routes_agree_under_every_mix_of_rules_and_weights() {
    in_random_worlds(900, false, any_route);
}

#[test]
fn fields_agree_bit_for_bit_under_every_mix_of_rules_and_weights() {
    in_random_worlds(600, false, any_field);
}

#[test]
fn routes_agree_under_every_mix_of_moves_links_and_slopes() {
    in_random_worlds(600, true, any_route);
}

#[test]
fn fields_agree_under_every_mix_of_moves_links_and_slopes() {
    in_random_worlds(500, true, any_field);
}

/// Random walls have loops everywhere, and the bucket queue runs depth first only where they are rare.
#[test]
fn mazes_with_few_loops_agree() {
    let runners = &mut Runner::all();
    for seed in rounds(40) {
        let (dice, what) = (&mut Dice(seed), &format!("seed {seed}"));
        let (size, loops) = (
            (50 + dice.below(50), 50 + dice.below(50)),
            dice.pick(&[0, 0, 5, 60]),
        );
        let weights = dice.pick(&[&[1][..], &[0, 0, 1], &[1, 1, 1, 9], &[1, 3, 511]]);
        let mut world = scenes::maze(dice, size, loops, weights);
        world.moves = dice.pick(&["four", "four", "four", "eight"]);
        any_route(runners, dice, &world, Kind::U16, what);
        any_field(runners, dice, &world, Kind::U16, what);
    }
}

/// Only tiles that are visited again take ripples, and most random worlds have few tiles.
#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn ripples_agree_under_every_mix_of_rules_and_weights() {
    let mut runners = Runner::all();
    runners.retain(|runner| {
        runner.forced.is_none()
            || matches!(
                runner.sole_engine(),
                Some(Engine::Sweep32 | Engine::SweepFloat)
            )
    });
    let (seeds, mut rippled) = (rounds(100), vec![0; runners.len()]);
    for seed in seeds.clone() {
        let dice = &mut Dice(seed << 16);
        let (kind, size) = (dice.pick(&KINDS), (64 + dice.below(3), 80 + dice.below(3)));
        let world = scenes::random_of_size(dice, kind, size);
        let world = if seed % 3 == 0 {
            scenes::with_layers(dice, world)
        } else {
            world
        };
        let what = format!("seed {seed}");
        any_route(&mut runners, dice, &world, kind, &what);
        any_field(&mut runners, dice, &world, kind, &what);
        for (count, runner) in rippled.iter_mut().zip(&runners) {
            *count += u64::from(
                runner.started
                    && runner.work().rippled > 0
                    && Some(runner.engine()) == runner.sole_engine(),
            );
        }
    }
    assert!(
        rippled[1..].iter().all(|&count| count > seeds.end / 50),
        "{rippled:?}"
    );
}

#[test]
fn small_budgets_on_large_grids_agree() {
    let mut runners = Runner::all();
    for seed in rounds(40) {
        let dice = &mut Dice(seed);
        let rules = scenes::random(dice, Kind::U8);
        let ground = scenes::plain(130, 120, |_, _| {
            dice.pick(&[None, Some(0), Some(1), Some(2), Some(2), Some(3), Some(5)])
        });
        let world = World {
            rows: ground.rows,
            cols: ground.cols,
            weights: ground.weights,
            ..rules
        };
        let world = if seed % 2 == 0 {
            scenes::with_layers(dice, world)
        } else {
            world
        };
        let starts = [
            (dice.cell(&world), Num::Int(0)),
            (dice.pick(&[(0, 0), (129, 119), (15, 16)]), Num::Int(1)),
        ];
        let budget = if world.is_exact() {
            Num::Int(9)
        } else {
            Num::Float(7.501)
        };
        let query = (dice.below(2) == 0, Some(budget));
        check_field(
            &mut runners,
            &world,
            &scenes::grid(&world, Kind::U8),
            &starts,
            query,
            &format!("seed {seed}"),
        );
    }
}

#[test]
fn queries_agree_after_edits() {
    let mut runners = Runner::all();
    for seed in rounds(60) {
        let dice = &mut Dice(seed);
        let kind = dice.pick(&KINDS);
        let mut world = scenes::random(dice, kind);
        if seed % 2 == 0 {
            world = scenes::with_layers(dice, world);
        }
        let mut grid = scenes::grid(&world, kind);
        for round in 0..4 {
            let (from, to) = (dice.cell(&world), dice.cell(&world));
            check_route(
                &mut runners,
                &world,
                &grid,
                &[from],
                &[to],
                &format!("seed {seed}, round {round}"),
            );
            for _ in 0..30 {
                let (cell, value) = (dice.cell(&world), dice.pick(&[-1, 0, 1, 200]));
                let weight = if world.integer_type {
                    Num::Int(value)
                } else {
                    Num::Float(value as f64 / 4.0)
                };
                grid.set(cell, cost(weight)).unwrap();
                let index = cell.0 * world.cols + cell.1;
                let has_height = world
                    .extras
                    .heights
                    .as_ref()
                    .is_none_or(|heights| !heights[index].is_nan());
                world.weights[index] = (value >= 0 && has_height).then_some(weight);
            }
        }
    }
}

//! Long random runs of edits to a live field, against new fields and the oracle.

use super::checks::{agree, rounds};
use super::options::{has_height, opened, small_world};
use super::oracle::{At, Num, World};
use super::scenes::{self, Dice, KINDS, Kind, cost, number};
use crate::{Cell, Direction, Error, Field, FieldOptions, Grid, Moves, Rules, Solver, Source};

fn listed(sources: &[(At, Num)]) -> impl Iterator<Item = Source> {
    sources
        .iter()
        .map(|&(cell, start)| Source::new(cell, cost(start)))
}

fn costs(field: &Field) -> Vec<(Cell, Num)> {
    field
        .reached()
        .map(|(cell, cost)| (cell, number(cost)))
        .collect()
}

fn any_weight(dice: &mut Dice, world: &World, kind: Kind) -> Option<Num> {
    let rare = match (dice.pick(&[0, 1, 2, 200, 600, 1 << 24]), kind) {
        (value, Kind::F32 | Kind::F64) => Num::Float(value as f64 * dice.pick(&[1.0, 0.25])),
        (value, Kind::U8) => Num::Int(value % 255),
        (value, Kind::U16) => Num::Int(value % 65_535),
        (value, _) => Num::Int(value),
    };
    match dice.below(20) {
        0 => Some(rare),
        1..8 => None,
        _ => world.weight(dice.cell(world)),
    }
}

#[test]
fn a_live_field_keeps_the_bits_of_a_new_one() {
    let (mut solver, mut updates, mut fresh) = (Solver::new(), 0, 0);
    for seed in rounds(300) {
        let dice = &mut Dice(seed * 83);
        let (mut world, mut kind) = small_world(dice);
        if seed % 3 == 0 {
            kind = dice.pick(&KINDS);
            world = scenes::random_of_size(dice, kind, (50, 67));
            (world.moves, world.height, world.width) =
                (dice.pick(&["four", "four", "eight"]), 1.0, 1.0);
        }
        let scale = dice.pick(&[0.0, 0.0, 3.0, -1.2]);
        let source = |dice: &mut Dice, world: &World| {
            (
                dice.cell(world),
                Num::Float(dice.below(4) as f64 * scale + 0.0),
            )
        };
        let mut sources: Vec<_> = (0..dice.pick(&[1, 1, 3, 20]))
            .map(|_| source(dice, &world))
            .collect();
        let (towards, open_ends) = (dice.below(2) == 0, dice.below(4) == 0);
        let totals = world.field(&sources, towards);
        let budget = dice.pick(&totals).filter(|_| dice.below(3) == 0);
        let options = FieldOptions::new()
            .with_direction(if towards {
                Direction::Towards
            } else {
                Direction::From
            })
            .with_open_ends(open_ends);
        let options = budget.map_or(options, |budget| options.with_budget(cost(budget)));
        let mut live = scenes::grid(&world, kind)
            .live_field(listed(&sources), options)
            .unwrap();
        live.repairer.is_stubborn = seed % 4 != 0;
        let (snapshot, at_first) = (Field::clone(&live), costs(&live));

        let mut undo = Vec::new();
        for round in 0..40 {
            let what = format!("seed {seed}, round {round}");
            if dice.below(6) == 0 {
                let index = dice.below(sources.len());
                match dice.below(3) {
                    0 if sources.len() > 1 => drop(sources.remove(index)),
                    1 => sources.push(source(dice, &world)),
                    _ => sources[index] = source(dice, &world),
                }
                live.set_sources(listed(&sources)).unwrap();
            } else {
                let mut edits: Vec<(At, Option<Num>)> = std::mem::take(&mut undo);
                if dice.below(4) != 0 {
                    let edit = |_| {
                        let cells = [
                            dice.cell(&world),
                            dice.cell(&world),
                            dice.cell(&world),
                            sources[0].0,
                        ];
                        (dice.pick(&cells), any_weight(dice, &world, kind))
                    };
                    edits = (0..[1, 1, 1, 9][round % 4]).map(edit).collect();
                }
                undo = edits
                    .iter()
                    .map(|&(cell, _)| (cell, world.weight(cell)))
                    .collect();
                for &(cell, weight) in &edits {
                    world.weights[cell.0 * world.cols + cell.1] =
                        weight.filter(|_| has_height(&world, cell));
                }
                let edits = edits
                    .iter()
                    .map(|&(cell, weight)| (cell, weight.map_or((-1).into(), cost)));
                live.set_many(edits).unwrap();
            }
            let new = solver
                .field_with(live.grid(), listed(&sources), options)
                .unwrap();
            assert!(costs(&live) == costs(&new), "{what}");
            let probe = dice.cell(&world);
            let answers = |field: &Field| {
                (
                    field.route(probe),
                    field.next_step(probe),
                    field.nearest_source(probe),
                )
            };
            assert_eq!(answers(&live), answers(&new), "{what}");
        }

        let world = opened(
            &world,
            sources.iter().map(|source| source.0).filter(|_| open_ends),
        );
        for (index, expected) in world.field(&sources, towards).into_iter().enumerate() {
            match (
                live.cost((index / world.cols, index % world.cols)),
                expected,
            ) {
                (Some(found), Some(expected)) => {
                    assert!(agree(&world, number(found), expected), "seed {seed}")
                }
                (found, expected) => assert!(
                    found.is_none() && (expected.is_none() || budget.is_some()),
                    "seed {seed}"
                ),
            }
        }
        assert!(costs(&snapshot) == at_first, "seed {seed}");
        (updates, fresh) = (updates + 40, fresh + live.repairer.fresh_searches - 1);
    }
    assert!(
        fresh * 3 < updates,
        "{fresh} of {updates} edits were not repairs"
    );
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn small_edits_of_a_large_map_are_repairs() {
    for moves in [Moves::Four, Moves::Eight, Moves::HexOddR] {
        let dice = &mut Dice(5);
        let world = scenes::plain(300, 300, |_, _| Some(1 + dice.below(9) as u64));
        let grid = scenes::grid(&world, Kind::U8).with_rules(Rules::new().with_moves(moves));
        let mut live = grid.live_field([(150, 150)], FieldOptions::new()).unwrap();
        for _ in 0..200 {
            live.set_wall(dice.cell(&world)).unwrap();
        }
        assert!(
            live.repairer.fresh_searches < 30,
            "{moves:?}: {}",
            live.repairer.fresh_searches
        );
        assert!(costs(&live) == costs(&live.grid().field([(150, 150)]).unwrap()));
    }
}

#[test]
fn a_refused_change_leaves_a_live_field_as_it_was() {
    let grid = Grid::new(1, 4, vec![1, 1, 1, u64::MAX - 3]).unwrap();
    let mut live = grid.live_field([(0, 0)], FieldOptions::new()).unwrap();
    let before = costs(&live);
    assert_eq!(live.set((0, 1), 9), Err(Error::Overflow));
    assert_eq!(
        live.set_sources([Source::new((0, 0), 9)]),
        Err(Error::Overflow)
    );
    assert!(matches!(
        live.set_many([((0, 1), 2.0), ((0, 2), 0.5)]),
        Err(Error::Value { .. })
    ));
    assert!(matches!(
        live.set_many([((0, 1), 2), ((1, 0), 2)]),
        Err(Error::Outside { .. })
    ));
    assert!(matches!(
        live.set_sources([(0, 4)]),
        Err(Error::Outside { .. })
    ));
    assert!(matches!(
        live.set_sources([Source::new((0, 0), f64::NAN)]),
        Err(Error::Value { .. })
    ));
    assert_eq!(
        (costs(&live), live.grid().get((0, 1))),
        (before, Some(1.into()))
    );
    assert_eq!(live.sources(), [Source::from((0, 0))]);
}

//! Links that come and go, and pasted boxes of cells.

use super::{Classed, any_world, edit_links, least_cost};
use crate::tests::checks::{assert_near, check_route, rounds};
use crate::tests::runner::Runner;
use crate::tests::scenes::{self, Dice, KINDS, number};
use crate::{Cell, Direction, Error, FieldOptions, Grid, Solver};

#[test]
fn grids_live_fields_and_prepared_maps_follow_links_and_classes() {
    let (runners, solver) = (&mut Runner::all(), &mut Solver::new());
    for seed in rounds(120) {
        let dice = &mut Dice(seed * 41);
        let mut scene = Classed::new(dice);
        let (source, towards) = (dice.cell(&scene.world), dice.below(2) == 0);
        let direction = if towards {
            Direction::Towards
        } else {
            Direction::From
        };
        let options = FieldOptions::new()
            .with_direction(direction)
            .with_open_ends(seed % 5 == 0);
        let view = scene.grid.with_costs(&scene.table).unwrap().to_grid();
        let (mut live, mut map) = (
            view.live_field([source], options).unwrap(),
            view.prepare().unwrap(),
        );
        live.repairer.is_stubborn = seed % 4 != 0;
        for round in 0..12 {
            let what = &format!("seed {seed}, round {round}");
            let (added, removed, count) = edit_links(dice, &mut scene.world);
            let counts = [
                scene.grid.remove_links(removed.clone()),
                live.remove_links(removed.clone()),
                map.remove_links(removed),
            ];
            assert_eq!(counts.map(Result::unwrap), [count; 3], "{what}");
            scene.grid.add_links(added.clone()).unwrap();
            live.add_links(added.clone()).unwrap();
            map.add_links(added).unwrap();
            if round % 3 == 2 {
                let (cell, class) = scene.edit(dice);
                scene
                    .grid
                    .set(cell, class)
                    .and(live.set(cell, class))
                    .and(map.set(cell, class))
                    .unwrap();
            }

            let (world, view) = (&scene.world, scene.grid.with_costs(&scene.table).unwrap());
            // Compiled afresh, the links are in other slots.
            let new = view.to_grid().with_rules(view.rules());
            let field = solver.field_with(&new, [source], options).unwrap();
            assert!(live.reached().eq(field.reached()), "{what}");
            let (from, to) = (dice.cell(world), dice.cell(world));
            assert_eq!(
                (live.route(to), live.next_step(to)),
                (field.route(to), field.next_step(to)),
                "{what}"
            );
            let least = least_cost(world, from, to);
            assert_eq!(
                map.connected(solver, from, to),
                Ok(least.is_some()),
                "{what}"
            );
            let found = map
                .route(solver, from, to)
                .unwrap()
                .map(|route| number(route.cost()));
            assert_eq!(found.is_some(), least.is_some(), "{what}");
            found
                .zip(least)
                .inspect(|&(found, least)| assert_near(found, least, 60.0, what));
            if round == 11 {
                check_route(runners, world, &view, &[from], &[to], what);
            }
        }
    }
}

#[test]
fn refused_links_change_nothing() {
    let grid = Grid::new(1, 4, vec![1, -1, 1, i64::MAX]).unwrap();
    let mut live = grid.live_field([(0, 0)], FieldOptions::new()).unwrap();
    let good = ((0, 0), (0, 2), 1.0);
    assert!(live.add_links([good, ((0, 0), (0, 4), 1.0)]).is_err());
    assert!(live.add_links([good, ((0, 0), (0, 2), -1.0)]).is_err());
    assert_eq!(
        live.add_links([((0, 0), (0, 2), u64::MAX)]),
        Err(Error::Overflow)
    );
    assert_eq!(
        (live.grid().links().count(), live.reached().count()),
        (0, 1)
    );
}

#[test]
fn a_paste_is_an_edit_of_each_cell() {
    for seed in rounds(200) {
        let dice = &mut Dice(seed * 59);
        let ((world, kind), patch_kind) = (any_world(dice), dice.pick(&KINDS));
        let size = (1 + dice.below(world.rows), 1 + dice.below(world.cols));
        let corner = (
            dice.below(world.rows - size.0 + 2),
            dice.below(world.cols - size.1 + 1),
        );
        let patch = scenes::grid(&scenes::random_of_size(dice, patch_kind, size), patch_kind);
        let (mut pasted, mut edited) = (scenes::grid(&world, kind), scenes::grid(&world, kind));
        let (from, to) = (dice.cell(&world), dice.cell(&world));
        assert_eq!(
            pasted.connected(from, to),
            Ok(least_cost(&world, from, to).is_some())
        );
        let cells = (0..size.0 * size.1).map(|index| (index / size.1, index % size.1));
        let edits = cells.map(|(row, col)| {
            (
                (corner.0 + row, corner.1 + col),
                patch.held(Cell::new(row, col)),
            )
        });
        assert_eq!(
            pasted.paste(corner, &patch).is_ok(),
            edited.set_many(edits).is_ok(),
            "seed {seed}"
        );
        let weights = |grid: &Grid| {
            Vec::from_iter((0..world.weights.len()).map(|index| grid.weights.get(index)))
        };
        assert!(weights(&pasted) == weights(&edited), "seed {seed}");
        assert_eq!(
            pasted.route(from, to),
            edited.route(from, to),
            "seed {seed}"
        );
        assert_eq!(
            pasted.connected(from, to),
            edited.connected(from, to),
            "seed {seed}"
        );
    }
}

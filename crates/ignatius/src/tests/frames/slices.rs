//! A search in slices gives the route of a whole one.

use super::{Classed, any_world};
use crate::tests::checks::{assert_common, check_route, rounds};
use crate::tests::oracle::{Num, World};
use crate::tests::runner::Runner;
use crate::tests::scenes::{self, Dice, Kind};
use crate::{Route, RouteOptions, RouteSearch, Solver, Ties};

#[test]
fn every_engine_pauses_and_goes_on() {
    let runners = &mut Runner::sliced();
    for seed in rounds(150) {
        let (dice, what) = (&mut Dice(seed * 47), &format!("seed {seed}"));
        let (mut world, mut kind) = any_world(dice);
        if seed % 5 == 0 {
            (world, kind) = (
                scenes::maze(dice, (60, 70), seed as usize % 20, &[1, 1, 9]),
                Kind::U8,
            );
        }
        let (from, to) = ([(0, 0), dice.cell(&world)], [dice.cell(&world)]);
        check_route(
            runners,
            &world,
            &scenes::grid(&world, kind),
            &from,
            &to,
            what,
        );
    }
}

#[test]
fn a_sliced_search_gives_the_route_of_the_grid_as_it_is_at_the_end() {
    let (solver, search) = (&mut Solver::new(), &mut RouteSearch::new());
    let (mut restarted, mut undisturbed) = (0, 0);
    for seed in rounds(500) {
        let dice = &mut Dice(seed * 53);
        let mut scene = Classed::new(dice);
        let mut ends =
            || Vec::from_iter((0..dice.pick(&[1, 1, 3])).map(|_| dice.cell(&scene.world)));
        let (sources, goals) = (ends(), ends());
        let plain = RouteOptions::new();
        let options = dice.pick(&[
            plain,
            plain,
            plain.with_partial(true),
            plain.with_partial(true).with_budget(30),
            plain.with_open_ends(true),
            plain.with_ties(Ties::FewestTurns),
            plain.with_within(2).with_snap(3),
        ]);
        search
            .begin(
                &scene.grid.with_costs(&scene.table).unwrap(),
                &sources,
                &goals,
                options,
            )
            .unwrap();
        let (work, mut edits) = (dice.pick(&[1, 300, 5000]), dice.pick(&[0, 1, 6]));
        while !search
            .advance(&scene.grid.with_costs(&scene.table).unwrap(), work)
            .unwrap()
        {
            if edits > 0 {
                edits -= 1;
                let (cell, class) = scene.edit(dice);
                let changes = scene.grid.class(cell) != Some(class.into());
                scene.grid.set(cell, class).unwrap();
                if dice.below(8) == 0 {
                    scene.grid.add_links([(sources[0], cell, 1)]).unwrap();
                }
                let before = search.restarts();
                search
                    .advance(&scene.grid.with_costs(&scene.table).unwrap(), 0)
                    .unwrap();
                restarted += search.restarts() - before;
                undisturbed += u64::from(changes && search.restarts() == before);
            }
        }
        let view = scene.grid.with_costs(&scene.table).unwrap();
        let whole = solver
            .route_any_with(&view, &sources, &goals, options)
            .unwrap();
        assert_eq!(search.route(), whole.as_ref(), "seed {seed}");
        assert_eq!(
            search.route().map(Route::goal_index),
            whole.as_ref().map(Route::goal_index)
        );
    }
    assert_common(u64::min(restarted, undisturbed), 20);
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn a_sliced_search_gets_through_edits_in_every_slice() {
    let (search, mut slices, mut restarts) = (&mut RouteSearch::new(), 0, 0);
    for seed in rounds(1500) {
        let dice = &mut Dice(seed * 61);
        let weights = dice.pick(&[&[1, 1, 9][..], &[0, 1, 2], &[1, 700], &[1]]);
        let mut world = match dice.below(2) {
            0 => scenes::maze(dice, (81, 91), 300, weights),
            _ => scenes::plain(81, 91, |_, _| {
                (dice.below(5) > 0).then(|| dice.pick(weights))
            }),
        };
        (world.moves, world.open_sides) = (dice.pick(&["four", "four", "eight"]), dice.below(4));
        (world.charge, world.diagonal) = (
            dice.pick(&["enter", "leave", "mean"]),
            dice.pick(&[None, Some(2.0)]),
        );
        let has_links = dice.below(3) == 0;
        if has_links {
            world.extras.links.push(((0, 90), (80, 0), Num::Int(50)));
        }
        let (mut grid, from, to) = (scenes::grid(&world, Kind::U16), (0, 0), (80, 90));
        grid.set_many([(from, 1), (to, 1)]).unwrap();
        let options = RouteOptions::new().with_partial(seed % 4 == 0);
        search.begin(&grid, [from], [to], options).unwrap();
        let work = dice.pick(&[1500, 6000]);
        while !search.advance(&grid, work).unwrap() {
            slices += 1;
            for _ in 0..2 {
                let weight = if dice.below(3) == 0 {
                    -1
                } else {
                    dice.pick(weights) as i64
                };
                grid.set(dice.cell(&world), weight).unwrap();
            }
            if has_links && dice.below(4) == 0 {
                let old = grid.links().nth(dice.below(3)).map(|link| (link.0, link.1));
                grid.remove_links(old).unwrap();
                grid.add_links([(dice.cell(&world), dice.cell(&world), 50)])
                    .unwrap();
            }
            // One that starts again and again must be let through.
            if search.restarts() > 5 {
                search.advance(&grid, u64::MAX).unwrap();
            }
        }
        restarts += search.restarts();
        assert_eq!(
            search.route(),
            grid.route_with(from, to, options).unwrap().as_ref(),
            "seed {seed}"
        );
    }
    assert!(
        restarts * 10 < slices,
        "{restarts} restarts in {slices} slices"
    );
}

#[test]
#[cfg_attr(unoptimised, ignore = "needs --profile thorough")]
fn a_slice_overshoots_by_at_most_one_visit() {
    /// More than the dearest visit of a tile here, and far less than any of these searches.
    const VISIT: u64 = 12_000;
    let dice = &mut Dice(5);
    let rough = scenes::plain(300, 300, |_, _| Some(1 + dice.below(9) as u64));
    let rooms = scenes::plain(300, 300, |row, col| {
        (row % 20 != 9 && col % 20 != 9 || row % 20 + col % 20 == 9 + row / 20 % 7).then_some(1)
    });
    let maze = scenes::maze(dice, (301, 301), 0, &[1]);
    for world in [rough, rooms, maze] {
        for moves in ["four", "eight"] {
            let world = World {
                moves,
                open_sides: 2,
                ..world.clone()
            };
            let (grid, goal) = (scenes::grid(&world, Kind::U8), (298, 298));
            let mut search = grid.begin_route((0, 0), goal, RouteOptions::new()).unwrap();
            let mut slices = 0;
            while !search.is_finished() {
                let before = search.work();
                search.advance(&grid, 2000).unwrap();
                assert!(
                    search.work() - before <= 2000 + VISIT,
                    "{moves}: {}",
                    search.work() - before
                );
                slices += 1;
            }
            assert!(slices > 3, "{moves}: {slices}");
            assert_eq!(search.route(), grid.route((0, 0), goal).unwrap().as_ref());
        }
    }
}

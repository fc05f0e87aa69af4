//! Answers one query.

use super::choice::Choice;
use crate::large::Allowance;
use anyhow::Result;
use ignatius::{Cell, Cost, Route, Solver};
use ignatius_formats::Map;
use ignatius_formats::routes::{Answer, TimedRoute};

/// The cheapest route from any of `starts` to any of `goals`. Neither is empty.
pub fn find(
    solver: &mut Solver,
    map: &Map,
    starts: &[Cell],
    goals: &[Cell],
    choice: Choice,
) -> Result<Answer> {
    // Starts that cost the same to set out from share a search. Outside a maze, that is all.
    let fight = |&start: &Cell| map.with_first_fight(start, 0.into()).exact();
    let mut ranked = starts.to_vec();
    ranked.sort_by_key(fight);
    // Those groups must head for the same cell, if it is not a goal.
    let (mut nearest, mut options) = (None, choice.options());
    if choice.partial && fight(&ranked[0]) != fight(&ranked[ranked.len() - 1]) {
        let route = solver.route_any_with(&map.grid, starts, goals, choice.options())?;
        nearest = route
            .filter(|route| !route.reached_goal())
            .and_then(|route| route.cells().last().copied());
        options = options.with_partial(false);
    }
    let ends = if nearest.is_some() {
        nearest.as_slice()
    } else {
        goals
    };
    let total = |route: &Route| map.with_first_fight(route.cells()[0], route.cost());
    let mut best: Option<Route> = None;
    for group in ranked.chunk_by(|a, b| fight(a) == fight(b)) {
        if let Some(route) = solver.route_any_with(&map.grid, group, ends, options)?
            && best.as_ref().is_none_or(|best| total(&route) < total(best))
        {
            best = Some(route);
        }
    }
    let answer = of_route(map, best, starts, goals, choice);
    Ok(Answer {
        reached_goal: answer
            .reached_goal
            .map(|reached| reached && nearest.is_none()),
        ..answer
    })
}

/// The same by way of some `stops`, of which there is at least one.
pub fn find_via(
    solver: &mut Solver,
    allowance: Option<Allowance>,
    map: &Map,
    [starts, stops, goals]: [&[Cell]; 3],
    choice: Choice,
) -> Result<Answer> {
    let route = match allowance {
        None => solver.route_via(&map.grid, starts, stops, goals, choice.options())?,
        Some(allowance) => {
            let ends = Vec::from_iter([starts].into_iter().chain(stops.chunks(1)).chain([goals]));
            let legs = ends
                .windows(2)
                .map(|leg| allowance.route(map, leg[0], leg[1], false));
            Route::joined(legs.collect::<Result<Option<_>>>()?.unwrap_or_default())?
        }
    };
    let mut answer = of_route(map, route, starts, goals, choice);
    if answer
        .outcome
        .as_ref()
        .is_err_and(|&reason| reason == map.barrier())
    {
        answer.outcome = Err(match stops.iter().all(|&stop| map.is_open(stop)) {
            true => "no route joins the start, the stops and the goal in that order",
            false => "a stop is on a wall",
        });
    }
    Ok(answer)
}

/// [`find`] in blocks.
pub fn find_in_blocks(
    allowance: Allowance,
    map: &Map,
    starts: &[Cell],
    goals: &[Cell],
    choice: Choice,
) -> Result<Answer> {
    let route = allowance.route(map, starts, goals, choice.partial)?;
    Ok(of_route(map, route, starts, goals, choice))
}

/// The answer that gives a route, or says why there is none between these ends.
pub fn of_route(
    map: &Map,
    route: Option<Route>,
    starts: &[Cell],
    goals: &[Cell],
    choice: Choice,
) -> Answer {
    let Some(route) = route else {
        let walled = |cells: &[Cell]| cells.iter().all(|&cell| !map.is_open(cell));
        let reason = match (walled(starts), walled(goals)) {
            (true, true) => "the start and the goal are on walls",
            (true, false) => "the start is on a wall",
            (false, true) => "the goal is on a wall",
            (false, false) => map.barrier(),
        };
        let (from, to) = (starts[0], goals[0]);
        return Answer {
            from,
            to,
            outcome: Err(reason),
            expected: None,
            optimal: None,
            reached_goal: choice.partial.then_some(false),
        };
    };
    Answer {
        reached_goal: choice.partial.then(|| route.reached_goal()),
        ..walked(map, route.cells().to_vec(), route.times(), Some(&route))
    }
}

/// What someone else's route costs, beside the best between its ends.
pub fn price(solver: &mut Solver, map: &Map, cells: Vec<Cell>, choice: Choice) -> Result<Answer> {
    let times = map.grid.times_of(&cells, choice.facing.heading)?;
    let answer = walked(map, cells, times, None);
    let best = find(solver, map, &[answer.from], &[answer.to], choice)?;
    Ok(Answer {
        optimal: best.outcome.ok().map(|walk| walk.cost()),
        ..answer
    })
}

/// A route that the user gave to be priced was not `found`.
fn walked(
    map: &Map,
    cells: Vec<Cell>,
    times: impl Iterator<Item = Cost>,
    found: Option<&Route>,
) -> Answer {
    let (from, to) = (cells[0], cells[cells.len() - 1]);
    let times = times.map(|time| map.with_first_fight(from, time)).collect();
    Answer {
        from,
        to,
        outcome: Ok(TimedRoute {
            cells,
            times,
            length: found.map(Route::length),
            points: found.and_then(Route::points).map(<[_]>::to_vec),
        }),
        expected: None,
        optimal: None,
        reached_goal: None,
    }
}

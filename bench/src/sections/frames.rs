//! What a frame needs, each against the plain way: routes on a view and in slices, and `connected`.

use crate::map::{Map, Model, Path, Query, Weights};
use crate::peers::crates::reach;
use crate::row::{Row, timed};
use crate::{Options, families};
use anyhow::{Context, Result, bail, ensure};
use ignatius::{Cell, CostTable, Grid, RouteOptions, RouteSearch, Solver};

const MODELS: [(&str, Model); 2] = [
    ("4 moves", Model::Four),
    ("8 moves", Model::Octile { cut_corners: false }),
];
/// The work of one slice: some tens of microseconds.
const SLICE: u64 = 20_000;

pub fn run(options: &Options) -> Result<()> {
    for (family, side) in options.cases(
        &["digits", "dungeon", "dense", "terrain", "maze", "rooms"],
        &[600],
    ) {
        for (moves, model) in MODELS {
            let case = format!("{family}, {moves}");
            let row = |task, solvers| Row::new(options, task, (&case, side), solvers);
            let mut routes = row("frame-route", &["reused", "view", "sliced"]);
            let mut questions = row("connected", &["reused", "connected"]);
            for seed in options.seeds(side) {
                let map = match family {
                    "rooms" => rooms(side),
                    _ => families::generate(family, side, seed)?,
                };
                if options.wants_task("frame-route") {
                    route(&mut routes, &map, model, families::ends(side, seed))?;
                }
                if options.wants_task("connected") {
                    connected(&mut questions, &map, model, options.queries)?;
                }
            }
            routes.print_by_query()?;
            questions.print_by_query()?;
        }
    }
    Ok(())
}

/// Even ground, with a gap in most walls.
fn rooms(side: usize) -> Map {
    const ROOM: usize = 14;
    let is_wall = |line: usize, along: usize| {
        line % ROOM == ROOM - 1
            && line + 1 < side
            && along % ROOM != (line * 7 + along / ROOM * 5) % (ROOM - 1)
    };
    let cells = (0..side * side).map(|index| (index / side, index % side));
    let values = cells.map(|(row, col)| u8::from(!is_wall(row, col) && !is_wall(col, row)));
    Map::of_bytes(side, values.collect(), 0)
}

/// The same map as classes, which are its weights in falling order, and the table that prices them.
fn as_classes(map: &Map, model: Model) -> Result<(Grid, CostTable)> {
    let Weights::Bytes { values, wall } = &map.weights else {
        bail!("a view needs a family of whole weights");
    };
    let most = *values.iter().max().context("no cells")?;
    let cost = |weight| (weight != *wall).then_some(weight);
    let table = CostTable::new((0..=most).map(|weight| (most - weight, cost(weight))))?;
    let classes = Grid::new(
        map.rows,
        map.cols,
        values.iter().map(|weight| most - weight).collect(),
    )?;
    Ok((
        classes.with_rules(map.clone().into_grid(model)?.rules()),
        table,
    ))
}

fn route(row: &mut Row, map: &Map, model: Model, (from, to): (Cell, Cell)) -> Result<()> {
    let least = reach(map, model, from).find(|&(cell, _)| cell == to);
    let query = Query::exact(from, to, least.context("the corners are not joined")?.1);
    let (grid, (classes, table)) = (map.clone().into_grid(model)?, as_classes(map, model)?);
    let (mut solver, mut search) = (Solver::new(), RouteSearch::new());
    let whole = solver.route(&grid, from, to)?;
    query.check(map, model, whole.clone().map(Path::from))?;
    row.measure("reused", || {
        let (seconds, route) = timed(|| solver.route(&grid, from, to));
        ensure!(route? == whole, "the route has changed");
        Ok(seconds)
    })?;
    row.measure("view", || {
        let (seconds, route) = timed(|| solver.route(&*classes.with_costs(&table)?, from, to));
        ensure!(route? == whole, "the view has another route");
        Ok(seconds)
    })?;
    row.measure("sliced", || {
        let (seconds, outcome) = timed(|| {
            search.begin(&grid, [from], [to], RouteOptions::new())?;
            while !search.advance(&grid, SLICE)? {}
            Ok::<_, ignatius::Error>(())
        });
        outcome?;
        ensure!(
            search.route() == whole.as_ref(),
            "the slices give another route"
        );
        Ok(seconds)
    })
}

/// Each edit opens a random wall or closes a random open cell, and is followed by a question about two
/// random open cells. The time is the mean of both together, and every answer is checked by a field.
fn connected(row: &mut Row, map: &Map, model: Model, edits: usize) -> Result<()> {
    let (mut grid, mut solver) = (map.clone().into_grid(model)?, Solver::new());
    let (centre, mut random) = (families::centre(map.rows), fastrand::Rng::with_seed(29));
    row.measure("reused", || Ok(timed(|| solver.field(&grid, [centre])).0))?;
    grid.connected(centre, centre)?;
    let mut cell = || Cell::new(random.usize(..map.rows), random.usize(..map.cols));
    let mut replay = grid.clone();
    let mut questions = Vec::new();
    for _ in 0..edits {
        let edited = cell();
        let weight = if replay.get(edited).is_some() { -1 } else { 1 };
        replay.set(edited, weight)?;
        let [from, to] = [(); 2]
            .map(|()| std::iter::repeat_with(&mut cell).find(|cell| replay.get(cell).is_some()));
        let (from, to) = from.zip(to).context("no open cell")?;
        questions.push((
            edited,
            weight,
            from,
            to,
            solver.field(&replay, [from])?.cost(to).is_some(),
        ));
    }
    let (seconds, outcome) = timed(|| {
        questions
            .iter()
            .try_for_each(|&(edited, weight, from, to, is_joined)| {
                grid.set(edited, weight)?;
                ensure!(
                    solver.connected(&grid, from, to)? == is_joined,
                    "wrong from {from} to {to}"
                );
                Ok(())
            })
    });
    outcome?;
    // The edits are made once, so their time is a true mean, and no best of several.
    row.measure("connected", || Ok(seconds / edits as f64))
}

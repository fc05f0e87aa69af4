//! Moving AI scenarios, with every solver keeping its map and its memory between queries.
//!
//! The `forbid` task is the published problem. `grid_pathfinding` always cuts corners, so it runs
//! in the `allow` task, whose answers come from the plain A*.

use crate::Options;
use crate::map::{Map, Model, Path, Query, Weights};
use crate::peers::astar::AStar;
use crate::peers::crates::{JumpPoints, astar_route};
use crate::row::{Row, SOLVERS, timed};
use anyhow::{Context, Result, bail, ensure};
use ignatius::{Cell, Solver};
use std::fs;

/// The published lengths are rounded, some to two decimals.
const ROUNDING: f64 = 0.0051;
/// `grid_pathfinding` takes √2 as 99/70, so its routes can be this share too long.
const JUMP_ERROR: f64 = 6e-5;

pub fn run(options: &Options) -> Result<()> {
    let data = options.data.clone();
    let data = data.or_else(|| std::env::var_os("IGNATIUS_DATA").map(Into::into));
    let folder = data
        .context("give --data or set IGNATIUS_DATA")?
        .join("movingai");
    let mut names = options.family.clone();
    if names.is_empty() {
        for entry in fs::read_dir(&folder).with_context(|| folder.display().to_string())? {
            let file = entry?.file_name().to_string_lossy().into_owned();
            names.extend(file.strip_suffix(".map.scen").map(String::from));
        }
        names.sort_by_key(|name| name.to_lowercase());
    }
    ensure!(!names.is_empty(), "no scenarios in {}", folder.display());
    for (task, cut_corners) in [("forbid", false), ("allow", true)] {
        for name in names.iter().filter(|_| options.wants_task(task)) {
            let map = read(&folder.join(format!("{name}.map")), parse_map)?;
            let scenarios = folder.join(format!("{name}.map.scen"));
            let all = read(&scenarios, |text| parse_scenarios(text, &map))?;
            // The middle one of each equal share, from the shortest to the longest.
            let count = options.queries.min(all.len());
            let sample = (0..count).map(|share| all[(2 * share + 1) * all.len() / (2 * count)]);
            let row = Row::new(options, task, (name, map.rows.max(map.cols)), &SOLVERS);
            measure(row, &map, cut_corners, sample.collect())?;
        }
    }
    Ok(())
}

fn measure(mut row: Row, map: &Map, cut_corners: bool, mut queries: Vec<Query>) -> Result<()> {
    let model = Model::Octile { cut_corners };
    let mut astar = AStar::new(map, model);
    if cut_corners {
        for query in &mut queries {
            let path = astar.route(query.from, query.to).context("no route")?;
            query.least = map.price(model, &path.cells)?;
            query.tolerance = query.least * JUMP_ERROR;
        }
    }
    let (grid, mut solver) = (map.clone().into_grid(model)?, Solver::new());
    solver.route(&grid, queries[0].from, queries[0].to)?;

    let each = |solve: &mut dyn FnMut(Cell, Cell) -> Result<(f64, Option<Path>)>| {
        let mut total = 0.0;
        for query in &queries {
            let (seconds, path) = solve(query.from, query.to)?;
            query.check(map, model, path)?;
            total += seconds;
        }
        Ok(total / queries.len() as f64)
    };
    row.measure("reused", || {
        each(&mut |from, to| {
            let (seconds, route) = timed(|| solver.route(&grid, from, to));
            Ok((seconds, route?.map(Path::from)))
        })
    })?;
    if !cut_corners {
        row.measure("astar", || {
            each(&mut |from, to| Ok(timed(|| astar.route(from, to))))
        })?;
        row.measure("pathfinding", || {
            each(&mut |from, to| Ok(timed(|| astar_route(map, model, from, to))))
        })?;
    } else if row.wants("grid_pathfinding") {
        let jumps = JumpPoints::new(map, model);
        row.measure("grid_pathfinding", || {
            each(&mut |from, to| Ok(timed(|| jumps.route(from, to))))
        })?;
    }
    row.print_by_query()
}

fn read<T>(path: &std::path::Path, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    let text = fs::read_to_string(path).map_err(Into::into);
    text.and_then(|text| parse(&text))
        .with_context(|| path.display().to_string())
}

fn parse_map(text: &str) -> Result<Map> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let ["type", _, "height", rows, "width", cols, "map", lines @ ..] = &words[..] else {
        bail!("expected the header: type, height, width, map");
    };
    let (rows, cols) = (rows.parse()?, cols.parse()?);
    ensure!(
        lines.len() == rows && lines.iter().all(|line| line.len() == cols),
        "expected {rows} rows of {cols} cells"
    );
    let weight = |symbol| match symbol {
        '.' | 'G' | 'S' => Ok(1),
        '@' | 'O' | 'T' | 'W' => Ok(0),
        _ => bail!("unknown symbol {symbol:?}"),
    };
    let values = lines.concat().chars().map(weight).collect::<Result<_>>()?;
    let weights = Weights::Bytes { values, wall: 0 };
    Ok(Map {
        rows,
        cols,
        weights,
    })
}

/// The scenarios, the shortest first.
fn parse_scenarios(text: &str, map: &Map) -> Result<Vec<Query>> {
    let cell = |x: &str, y: &str| {
        let cell = Cell::new(y.parse()?, x.parse()?);
        ensure!(
            cell.row < map.rows && cell.col < map.cols,
            "{cell} is outside"
        );
        Ok(cell)
    };
    let parse = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [] | ["version", _] => Ok(None),
        [_, _, .., from_x, from_y, to_x, to_y, length] => Ok(Some(Query {
            from: cell(from_x, from_y)?,
            to: cell(to_x, to_y)?,
            least: length.parse()?,
            tolerance: ROUNDING,
        })),
        _ => bail!("too few fields"),
    };
    let mut queries = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        queries.extend(parse(line).with_context(|| format!("line {number}"))?);
    }
    // A length of zero between two different cells marks a pair with no route.
    queries.retain(|query| query.least > 0.0);
    ensure!(!queries.is_empty(), "no scenarios");
    queries.sort_by(|a, b| a.least.total_cmp(&b.least));
    Ok(queries)
}

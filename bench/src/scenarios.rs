//! Reads Moving AI maps and samples their scenarios.

use crate::Options;
use crate::map::{Map, Query, Weights};
use anyhow::{Context, Result, bail, ensure};
use ignatius::Cell;
use std::fs;
use std::path::Path;

/// The published lengths are rounded, some to two decimals.
const ROUNDING: f64 = 0.0051;

/// Each chosen map with its name, and scenarios of every length.
pub fn load(options: &Options) -> Result<Vec<(String, Map, Vec<Query>)>> {
    let chosen = match &options.family[..] {
        [] => names(options)?,
        chosen => chosen.to_vec(),
    };
    let load = |name: String| {
        let (map, all) = read_map(options, &name)?;
        Ok((name, map, sample(&all, options.queries)))
    };
    chosen.into_iter().map(load).collect()
}

/// The maps that have scenarios.
pub fn names(options: &Options) -> Result<Vec<String>> {
    let (folder, mut names) = (options.data_folder("movingai")?, Vec::new());
    for entry in fs::read_dir(&folder).with_context(|| folder.display().to_string())? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        names.extend(file.strip_suffix(".map.scen").map(String::from));
    }
    names.sort_by_key(|name| name.to_lowercase());
    ensure!(!names.is_empty(), "no scenarios in {}", folder.display());
    Ok(names)
}

/// A map and all its scenarios, the shortest first.
pub fn read_map(options: &Options, name: &str) -> Result<(Map, Vec<Query>)> {
    let folder = options.data_folder("movingai")?;
    let map = read(&folder.join(format!("{name}.map")), parse_map)?;
    let scenarios = folder.join(format!("{name}.map.scen"));
    let all = read(&scenarios, |text| parse_scenarios(text, &map))?;
    Ok((map, all))
}

/// The middle one of each of `count` equal shares.
pub fn sample(all: &[Query], count: usize) -> Vec<Query> {
    let count = count.min(all.len());
    (0..count)
        .map(|share| all[(2 * share + 1) * all.len() / (2 * count)])
        .collect()
}

fn read<T>(path: &Path, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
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

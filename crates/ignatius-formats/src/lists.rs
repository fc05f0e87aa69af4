//! Lists of cells in side files: queries, sources and routes to price.

use crate::error::{OrInvalid, Result, bail, ensure};
use crate::fields::{Delimiter, is_number, plain_number};
use crate::lines::{Lines, quoted};
use crate::number::Number;
use crate::{Error, Map, Note, NoteKind, Observer, Place, Source, scenario};
use ignatius::{Cell, Cost};
use std::borrow::Cow;

/// A column that `route` writes, and that pricing the route has no use for.
const RUNNING_COST: &str = "cost";

/// A route to find.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    /// Its line in the file, from 1.
    pub line: usize,
    /// The start.
    pub from: Cell,
    /// The goal.
    pub to: Cell,
    /// The cost that the file gives for it.
    pub expected: Option<f64>,
}

/// Reads a Moving AI scenario, or a table of cell pairs.
pub fn read_queries(source: Source, map: &Map, observer: &mut dyn Observer) -> Result<Vec<Query>> {
    let is_named_scenario = source.extension() == "scen";
    with_lines(source, |lines| {
        if is_named_scenario || scenario::is_scenario(&lines) {
            return scenario::read(lines, map);
        }
        let records = read_table(lines, ["from_", "to_"], "expected", map, observer)?;
        let query = |Record {
                         line,
                         cells: [from, to],
                         extra,
                     }| Query {
            line,
            from,
            to,
            expected: extra.map(Number::to_f64),
        };
        Ok(records.into_iter().map(query).collect())
    })
}

/// Reads cells, each with its start value if it has one.
pub fn read_sources(
    source: Source,
    map: &Map,
    observer: &mut dyn Observer,
) -> Result<Vec<(Cell, Option<Cost>)>> {
    with_lines(source, |lines| {
        let records = read_table(lines, [""], "start", map, observer)?;
        Ok(records
            .into_iter()
            .map(|record| (record.cells[0], record.extra.map(Cost::from)))
            .collect())
    })
}

/// Reads one route: a table of cells, or JSON as `route` writes it.
pub fn read_route(source: Source, map: &Map, observer: &mut dyn Observer) -> Result<Vec<Cell>> {
    with_lines(source, |lines| {
        if !lines
            .preview()
            .take(1)
            .any(|line| line.text.trim_start().starts_with(['{', '[']))
        {
            let records = read_table(lines, [""], RUNNING_COST, map, observer)?;
            return Ok(records.into_iter().map(|record| record.cells[0]).collect());
        }
        let json: serde_json::Value =
            serde_json::from_str(&lines.into_text()?).or_invalid("the JSON is damaged")?;
        let cells: Vec<(usize, usize)> =
            serde::Deserialize::deserialize(json.get("cells").unwrap_or(&json))
                .or_invalid("expected \"cells\": [[row, col], ...]")?;
        cells
            .into_iter()
            .map(|(row, col)| map.locate(Place::Cell(Cell::new(row, col))))
            .collect()
    })
}

fn with_lines<T>(source: Source, read: impl FnOnce(Lines) -> Result<Vec<T>>) -> Result<Vec<T>> {
    let list = read(Lines::new(source)?)?;
    ensure!(!list.is_empty(), "it lists no cells");
    Ok(list)
}

struct Record<const N: usize> {
    line: usize,
    cells: [Cell; N],
    extra: Option<Number>,
}

/// Which fields of a line hold what.
struct Columns<const N: usize> {
    pairs: [[usize; 2]; N],
    in_map_units: bool,
    extra: Option<usize>,
    named: bool,
}

impl<const N: usize> Columns<N> {
    fn in_order() -> Self {
        let pairs = std::array::from_fn(|pair| [2 * pair, 2 * pair + 1]);
        Self {
            pairs,
            in_map_units: false,
            extra: Some(2 * N),
            named: false,
        }
    }

    fn named(names: &[impl AsRef<str>], prefixes: [&str; N], extra: &str) -> Option<Self> {
        let tidy = |name: &str| {
            let name = name
                .to_lowercase()
                .replace([' ', '-'], "_")
                .replace("column", "col");
            name.replace("start_", "from_")
                .replace("goal_", "to_")
                .replace("end_", "to_")
        };
        let find = |wanted: &str| names.iter().position(|name| tidy(name.as_ref()) == wanted);
        [["row", "col"], ["x", "y"]].into_iter().find_map(|axes| {
            let mut pairs = [[0; 2]; N];
            for (pair, prefix) in pairs.iter_mut().zip(prefixes) {
                let [first, second] = axes.map(|axis| find(&format!("{prefix}{axis}")));
                *pair = [first?, second?];
            }
            Some(Self {
                pairs,
                in_map_units: axes[0] == "x",
                extra: find(extra),
                named: true,
            })
        })
    }
}

/// Reads `N` cells a line, whose columns are named with `prefixes`, and an optional `extra` number.
fn read_table<const N: usize>(
    mut lines: Lines,
    prefixes: [&str; N],
    extra: &str,
    map: &Map,
    observer: &mut dyn Observer,
) -> Result<Vec<Record<N>>> {
    let names = |a, b| {
        prefixes
            .map(|prefix| format!("{prefix}{a},{prefix}{b}"))
            .join(",")
    };
    let wanted = format!("{} or {}", names("row", "col"), names("x", "y"));
    let delimiter = Delimiter::detect(&mut lines, is_number);
    let mut columns = Columns::in_order();
    let mut unknown_header = None;
    let mut records = Vec::new();
    while let Some(line) = lines.next_record(delimiter)? {
        let at = line.number;
        let fields: Vec<_> = delimiter.split(&line.text).collect();
        let filled = fields.iter().filter(|field| !field.is_empty()).count();
        if filled == 0 {
            continue;
        }
        if records.is_empty() && !columns.named {
            let numbers = fields.iter().filter(|field| is_number(field)).count();
            if let Some(named) = Columns::named(&fields, prefixes, extra) {
                let is_near = |name: &&Cow<str>| name.to_lowercase().contains(extra);
                let unused =
                    (0..fields.len()).filter(|index| !named.pairs.as_flattened().contains(index));
                if named.extra.is_none()
                    && extra != RUNNING_COST
                    && let Some(name) = unused.map(|index| &fields[index]).find(is_near)
                {
                    observer.note(Note::new(
                        NoteKind::Dropped,
                        format_args!(
                            "the column {} is ignored; to use it, name it {extra}",
                            quoted(name)
                        ),
                    ));
                }
                columns = named;
                continue;
            } else if numbers == 0 || numbers == 1 && filled > 2 && !is_number(&fields[0]) {
                // Taking x1,y1 for a row and a column would give wrong routes and no sign of it.
                unknown_header = (filled >= 2 * N).then(|| (at, quoted(&line.text), filled));
                continue;
            } else if let Some((at, text, _)) = unknown_header.take_if(|found| found.2 == filled) {
                bail!(line at, "expected the column names {wanted}; found {text}");
            }
        }
        let record = || {
            ensure!(
                columns.named || (2 * N..=2 * N + 1).contains(&filled),
                "expected {}, and perhaps {extra}; found {}",
                names("row", "col"),
                quoted(&line.text)
            );
            let field = |index: usize| fields.get(index).map_or("", |field| field);
            let number = |index| match plain_number(field(index)) {
                Some(number) if number.to_f64().is_finite() => Ok(number),
                _ => bail!(
                    "field {} is {}, not a number",
                    index + 1,
                    quoted(field(index))
                ),
            };
            let mut cells = [Cell::new(0, 0); N];
            for (cell, [first, second]) in cells.iter_mut().zip(columns.pairs) {
                let pair = [number(first)?, number(second)?];
                *cell = map.locate(Place::new(pair, columns.in_map_units)?)?;
            }
            let extra = columns.extra.filter(|&index| !field(index).is_empty());
            Ok(Record {
                line: at,
                cells,
                extra: extra.map(number).transpose()?,
            })
        };
        records.push(record().map_err(|error: Error| error.at_line(at))?);
    }
    ensure!(
        !records.is_empty(),
        "it lists no cells; its columns should be {wanted}"
    );
    Ok(records)
}

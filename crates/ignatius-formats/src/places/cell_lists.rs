//! Files that list cells of a map: queries, links and routes to price.

use crate::error::{OrInvalid, Result, bail, ensure};
use crate::grids::foreign::is_scenario;
use crate::places::features::geojson;
use crate::places::place_to_cell::Locator;
use crate::places::query::Query;
use crate::places::scenario;
use crate::places::table::{Extra, Listing};
use crate::text::line_reader::Lines;
use crate::text::number::Number;
use crate::{Map, Note, NoteKind, Observer, Place, Source};
use ignatius::{Cell, Cost};

/// Reads a Moving AI scenario, or a table of cell pairs.
pub fn read_queries(source: Source, map: &Map, observer: &mut dyn Observer) -> Result<Vec<Query>> {
    let is_named_scenario = source.extension() == "scen";
    with_lines(source, |lines| {
        if is_named_scenario || is_scenario(&lines) {
            map.check_flat("a Moving AI scenario")?;
            return scenario::read(lines, map);
        }
        let records = read_table(
            lines,
            ["from_", "to_"],
            Extra::Called("expected"),
            map,
            observer,
        )?;
        let query = |Located {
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

/// Reads one-way links: a table of cell pairs, each with its cost.
pub fn read_links(
    source: Source,
    map: &Map,
    observer: &mut dyn Observer,
) -> Result<Vec<(Cell, Cell, Cost)>> {
    with_lines(source, |lines| {
        let records = read_table(
            lines,
            ["from_", "to_"],
            Extra::Called("cost"),
            map,
            observer,
        )?;
        let ends = Vec::from_iter(records.iter().flat_map(|record| record.cells));
        let are_open = map.test_each(&ends, |&end| Some(end), |&end| map.is_open(end));
        let walled = |(record, are_open): (&Located<2>, &[bool])| {
            let end = are_open.iter().position(|is_open| !is_open)?;
            Some((record.line, map.address(record.cells[end])))
        };
        let mut closed = records.iter().zip(are_open.chunks(2)).filter_map(walled);
        if let Some((line, end)) = closed.next() {
            let more = match closed.count() {
                0 => String::new(),
                others => format!(", like {others} more"),
            };
            observer.note(Note::new(
                NoteKind::Dropped,
                format_args!(
                    "the link on line {line} ends on a wall at {end}{more}, and cannot be taken"
                ),
            ));
        }
        let link = |Located {
                        line,
                        cells: [from, to],
                        extra,
                    }| match extra {
            Some(cost) if cost.weight().is_some() => Ok((from, to, cost.into())),
            Some(cost) => bail!(line line, "a link cannot cost {cost}, which is negative"),
            None => {
                bail!(line line, "the link has no cost, which follows its ends or is in a column named cost")
            }
        };
        records.into_iter().map(link).collect()
    })
}

/// Reads one route: a table of cells, or JSON or GeoJSON as `route` writes them.
pub fn read_route(source: Source, map: &Map, observer: &mut dyn Observer) -> Result<Vec<Cell>> {
    with_lines(source, |lines| {
        if !lines
            .preview()
            .take(1)
            .any(|line| line.text.trim_start().starts_with(['{', '[']))
        {
            // `route` writes a running cost beside each cell.
            let records = read_table(lines, [""], Extra::Ignored, map, observer)?;
            return Ok(records.into_iter().map(|record| record.cells[0]).collect());
        }
        let json: serde_json::Value =
            serde_json::from_str(&lines.into_text()?).or_invalid("the JSON is damaged")?;
        if json.get("type").is_some() {
            map.check_flat("GeoJSON")?;
            return geojson::read_line(json, &mut Locator::new(map, observer));
        }
        const EXPECTED: &str =
            "expected \"cells\": [[row, col], ...], or with planes [[plane, row, col], ...]";
        let cells: Vec<Vec<usize>> =
            serde::Deserialize::deserialize(json.get("cells").unwrap_or(&json))
                .or_invalid(EXPECTED)?;
        let mut locator = Locator::new(map, observer);
        let locate = |cell: Vec<usize>| match cell[..] {
            [row, col] => locator.cell(Place::Cell(Cell::new(row, col))),
            [plane, row, col] => locator.cell(Place::InPlane(plane, Cell::new(row, col))),
            _ => bail!("{EXPECTED}"),
        };
        cells.into_iter().map(locate).collect()
    })
}

fn with_lines<T>(source: Source, read: impl FnOnce(Lines) -> Result<Vec<T>>) -> Result<Vec<T>> {
    let list = read(Lines::new(source)?)?;
    ensure!(!list.is_empty(), "it lists no cells");
    Ok(list)
}

struct Located<const N: usize> {
    line: usize,
    cells: [Cell; N],
    extra: Option<Number>,
}

/// Reads `N` cells a line, whose columns are named with `prefixes`, and an optional `extra` number.
fn read_table<const N: usize>(
    lines: Lines,
    prefixes: [&str; N],
    extra: Extra,
    map: &Map,
    observer: &mut dyn Observer,
) -> Result<Vec<Located<N>>> {
    let listing = Listing {
        prefixes,
        extra,
        id: None,
        decimal: map.decimal,
        has_planes: map.planes().is_some(),
    };
    let records = listing.read(lines, observer)?;
    let mut locator = Locator::new(map, observer);
    let mut located = Vec::new();
    for record in records {
        let (line, mut cells) = (record.line, [Cell::new(0, 0); N]);
        for (cell, place) in cells.iter_mut().zip(record.places) {
            *cell = locator.cell(place).map_err(|error| error.at_line(line))?;
        }
        located.push(Located {
            line,
            cells,
            extra: record.extra,
        });
    }
    Ok(located)
}

//! A route for people: its cost, then its straight legs.

use super::{Answer, RouteWriter};
use crate::Map;
use crate::write::line::{self, Leg};
use ignatius::{Cell, Cost, Moves};
use std::cmp::Ordering;
use std::io::{self, Write};

pub fn write(out: &mut Vec<u8>, writer: &RouteWriter, answer: &Answer) -> io::Result<()> {
    let address = |cell: Cell| {
        let centre = [cell.row as f64, cell.col as f64];
        in_xy(writer.map, centre).unwrap_or_else(|| writer.map.address(cell).to_string())
    };
    let (from, to) = (address(answer.from), address(answer.to));
    let walk = match &answer.outcome {
        Ok(walk) => walk,
        Err(reason) => return writeln!(out, "no route from {from} to {to}: {reason}"),
    };
    let (count, noun) = match &walk.points {
        Some(points) => (points.len() - 1, "leg"),
        None => (walk.steps(), "step"),
    };
    let plural = if count == 1 { "" } else { "s" };
    write!(
        out,
        "cost {} from {from} to {to} in {count} {noun}{plural}",
        short(walk.cost())
    )?;
    if let Some(length) = walk.length.filter(|_| writer.with_length) {
        write!(out, ", of length {}", short(length.into()))?;
    }
    if let Some(optimal) = answer.optimal {
        write!(out, "; the cheapest route costs {}", short(optimal))?;
    }
    if answer.stops_short() {
        write!(out, "; the goal cannot be reached")?;
    }
    writeln!(out)?;
    if writer.cost_only {
        return Ok(());
    }
    if let Some(points) = &walk.points {
        return line::legs(&walk.cells, Some(points))
            .try_for_each(|leg| write_leg_of_line(out, writer.map, &leg));
    }

    let headings: Vec<_> = walk
        .cells
        .windows(2)
        .map(|pair| {
            (
                change_of_plane(writer.map, pair[0], pair[1]),
                heading(writer.map, pair[0], pair[1]),
            )
        })
        .collect();
    let mut end = 0;
    let mut legs = Vec::new();
    let mut widths = [0; 3];
    for leg in headings.chunk_by(|a, b| a == b) {
        end += leg.len();
        let columns = [
            match leg[0] {
                ("", way) | (way, "") => way.to_owned(),
                (plane, way) => format!("{plane}-{way}"),
            },
            leg.len().to_string(),
            address(walk.cells[end]),
        ];
        widths = [0, 1, 2].map(|column| widths[column].max(columns[column].len()));
        legs.push((columns, walk.times[end]));
    }
    let [a, b, c] = widths;
    for ([heading, count, cell], time) in legs {
        writeln!(
            out,
            "  {heading:a$} {count:>b$} to {cell:c$}  cost {}",
            short(time)
        )?;
    }
    Ok(())
}

/// How a route at any angle gets to its next corner, which is given to a hundredth of a cell.
fn write_leg_of_line(out: &mut Vec<u8>, map: &Map, leg: &Leg) -> io::Result<()> {
    let [from, to] = leg.last_step;
    let is_near = from.row.abs_diff(to.row).max(from.col.abs_diff(to.col)) <= 1;
    let way = match map.move_between(from, to) {
        None => "link",
        Some(_) if is_near => "straight",
        Some(_) => "wrap",
    };
    let end = in_xy(map, leg.end).unwrap_or_else(|| listed(map.point_address(leg.end), 100.0));
    writeln!(out, "  {way:8} to {end}")
}

/// The x and y of a row and a column, to a tenth of a millimetre, if that is how the map's places are told.
fn in_xy(map: &Map, position: [f64; 2]) -> Option<String> {
    let frame = map.frame.as_ref().filter(|_| map.is_told_in_xy)?;
    Some(listed(frame.affine.point(position.map(|at| at + 0.5)), 1e4))
}

/// Some numbers between commas, each rounded to one of so many `parts` of 1.
fn listed(numbers: impl IntoIterator<Item = f64>, parts: f64) -> String {
    // Adding zero turns a negative zero into a plain one.
    let rounded = |at: f64| ((at * parts).round() / parts + 0.0).to_string();
    Vec::from_iter(numbers.into_iter().map(rounded)).join(",")
}

/// Which way a move of a volume goes among the planes, or nothing.
fn change_of_plane(map: &Map, from: Cell, to: Cell) -> &'static str {
    let stack = map
        .grid
        .stack()
        .filter(|_| map.move_between(from, to).is_some());
    match stack.map(|stack| stack.place(to).0.cmp(&stack.place(from).0)) {
        Some(Ordering::Greater) => "next-plane",
        Some(Ordering::Less) => "previous-plane",
        _ => "",
    }
}

/// Which way a step goes as the grid is drawn, so hexagons have six ways.
fn heading(map: &Map, from: Cell, to: Cell) -> &'static str {
    const NAMES: [[&str; 5]; 5] = [
        ["", "up-up-left", "", "up-up-right", ""],
        [
            "up-left-left",
            "up-left",
            "up",
            "up-right",
            "up-right-right",
        ],
        ["", "left", "", "right", ""],
        [
            "down-left-left",
            "down-left",
            "down",
            "down-right",
            "down-right-right",
        ],
        ["", "down-down-left", "", "down-down-right", ""],
    ];
    let Some((down, right)) = map.move_between(from, to) else {
        return "link";
    };
    let down = match map.grid.stack().filter(|_| map.is_volume()) {
        Some(stack) => stack.place(to).1 as isize - stack.place(from).1 as isize,
        None => down,
    };
    // A step out of a shifted row or column goes half a cell back, and one into it half a cell on.
    let lean = |at: usize, shifted: usize| if at % 2 == shifted { -1 } else { 1 };
    let (down, right) = match map.grid.rules().moves() {
        Moves::HexOddR if right == 0 => (down, lean(from.row, 1)),
        Moves::HexEvenR if right == 0 => (down, lean(from.row, 0)),
        Moves::HexOddQ if down == 0 => (lean(from.col, 1), right),
        Moves::HexEvenQ if down == 0 => (lean(from.col, 0), right),
        Moves::HexAxial if right == 0 => (down, down),
        _ => (down, right),
    };
    let row = NAMES.get((down + 2) as usize);
    row.and_then(|row| row.get((right + 2) as usize))
        .map_or("jump", |name| name)
}

/// Floats to ten significant digits, which hides the rounding of their sums.
fn short(cost: Cost) -> String {
    let value = cost.to_f64();
    if value.fract() == 0.0 || value >= 1e10 {
        return cost.to_string();
    }
    format!("{value:.9e}").parse().unwrap_or(value).to_string()
}

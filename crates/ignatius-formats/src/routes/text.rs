//! A route for people: its cost, then its straight legs.

use super::{Answer, At, RouteWriter};
use ignatius::{Cell, Cost};
use std::io::{self, Write};

pub fn write(out: &mut Vec<u8>, writer: &RouteWriter, answer: &Answer) -> io::Result<()> {
    let (from, to) = (At(answer.from), At(answer.to));
    let walk = match &answer.outcome {
        Ok(walk) => walk,
        Err(reason) => return writeln!(out, "no route from {from} to {to}: {reason}"),
    };
    let (steps, plural) = (walk.steps(), if walk.steps() == 1 { "" } else { "s" });
    write!(
        out,
        "cost {} from {from} to {to} in {steps} step{plural}",
        short(walk.cost())
    )?;
    if let Some(optimal) = answer.optimal {
        write!(out, "; the cheapest route costs {}", short(optimal))?;
    }
    writeln!(out)?;
    if writer.cost_only {
        return Ok(());
    }

    let headings: Vec<_> = walk
        .cells
        .windows(2)
        .map(|pair| heading(pair[0], pair[1]))
        .collect();
    let mut end = 0;
    let mut legs = Vec::new();
    let mut widths = [0; 3];
    for leg in headings.chunk_by(|a, b| a == b) {
        end += leg.len();
        let columns = [
            leg[0].to_owned(),
            leg.len().to_string(),
            At(walk.cells[end]).to_string(),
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

fn heading(from: Cell, to: Cell) -> &'static str {
    const NAMES: [[&str; 3]; 3] = [
        ["up-left", "up", "up-right"],
        ["left", "", "right"],
        ["down-left", "down", "down-right"],
    ];
    NAMES[to.row + 1 - from.row][to.col + 1 - from.col]
}

/// Floats to ten significant digits, which hides the rounding of their sums.
fn short(cost: Cost) -> String {
    let value = cost.to_f64();
    if value.fract() == 0.0 || value >= 1e10 {
        return cost.to_string();
    }
    format!("{value:.9e}").parse().unwrap_or(value).to_string()
}

//! Terminal output: a still picture in text, and the walk played in place.

mod chart;
mod play;
mod screen;

pub use play::{Ending, can_play, play};

use super::scene::{Scene, Subject};
use super::timed_walk::TimedWalk;
use super::words::wrap;
use chart::Chart;
use screen::{Line, Screen, plain};
use std::io::{BufWriter, Result, Write};

/// Columns between panels, and between entries of the legend.
const GAP: usize = 3;

/// Prints the scene on standard output.
pub fn print(scene: &Scene) -> Result<()> {
    let screen = Screen::detect();
    let chart = Chart::new(scene, screen.width, screen);
    let mut lines = paragraph(&scene.title, screen.width);
    lines.extend(paragraph(&scene.summary, screen.width));
    lines.push(Line::new());

    let panels = scene.panels().into_iter().map(|panel| {
        let heading = paragraph(panel.heading.unwrap_or_default(), screen.width);
        [heading, chart.draw(&panel, None), vec![Line::new()]].concat()
    });
    lines.extend(side_by_side(panels.collect(), screen.width));
    for entry in chart.key() {
        flow(&mut lines, entry, screen.width);
    }
    if chart.is_scaled() {
        let (rows, cols) = (chart.block.rows, chart.block.cols);
        let notice =
            format!("Scaled down to {rows} x {cols} cells a character; -o FILE.png shows more.");
        lines.extend(paragraph(&notice, screen.width));
    }
    if let Some(walk) = scene
        .route
        .as_ref()
        .filter(|_| scene.subject == Subject::Maze && scene.attempt.is_none())
    {
        lines.extend(paragraph(&fights(walk), screen.width));
    }

    // The screen has settled whether there is colour. This stream is for old Windows consoles.
    let mut out = BufWriter::new(anstream::AutoStream::always(std::io::stdout().lock()));
    for line in lines {
        writeln!(out, "{}", screen.render(&line))?;
    }
    out.flush()
}

fn paragraph(text: &str, width: usize) -> Vec<Line> {
    // Characters from U+1100 on may take two columns.
    let columns = |line: &str| {
        line.chars()
            .map(|symbol| 1 + usize::from(symbol >= '\u{1100}'))
            .sum::<usize>()
    };
    wrap(text, |line| columns(line) <= width)
        .iter()
        .map(|line| plain(line))
        .collect()
}

/// The blocks in a row if they fit, or else one under another.
fn side_by_side(blocks: Vec<Vec<Line>>, width: usize) -> Vec<Line> {
    let pitch = blocks.iter().flatten().map(Vec::len).max().unwrap_or(0) + GAP;
    if pitch * blocks.len() > width + GAP {
        return blocks.concat();
    }
    let mut lines = vec![Line::new(); blocks.iter().map(Vec::len).max().unwrap_or(0)];
    for (index, block) in blocks.into_iter().enumerate() {
        for (line, part) in lines
            .iter_mut()
            .zip(block)
            .filter(|(_, part)| !part.is_empty())
        {
            line.resize(index * pitch, plain(" ")[0]);
            line.extend(part);
        }
    }
    lines
}

/// Adds an entry to the last line, unless that is blank or full.
fn flow(lines: &mut Vec<Line>, entry: Line, width: usize) {
    match lines.last_mut() {
        Some(line) if !line.is_empty() && line.len() + GAP + entry.len() <= width => {
            line.extend(plain(&" ".repeat(GAP)));
            line.extend(entry);
        }
        _ => lines.extend(entry.chunks(width).map(<[_]>::to_vec)),
    }
}

/// The first fights of a walk, as a sentence.
fn fights(walk: &TimedWalk) -> String {
    const MOST: usize = 8;
    let stays = walk
        .places()
        .chunk_by(|a, b| a == b)
        .filter(|stay| stay.len() > 1);
    let mut listed: Vec<_> = stays
        .clone()
        .take(MOST)
        .map(|stay| format!("{}s at {}", stay.len() - 1, stay[0]))
        .collect();
    match stays.count() {
        0 => return String::new(),
        count if count > MOST => listed.push(format!("and {} more", count - MOST)),
        _ => {}
    }
    format!("Fights: {}.", listed.join(", "))
}

//! A scene as the page's JSON. `data.d.ts` describes it.

use super::numbers::{DIGITS, list, pair};
use super::walk;
use crate::ground::{Block, Ground};
use crate::layout::Layout;
use crate::scene::{Attempt, Panel, Scene, Shade, Subject};
use crate::words::{number, printable};
use base64::prelude::{BASE64_STANDARD, Engine};
use ignatius::Cell;
use serde_json::{Value, json};

/// A larger grid is described by one cell of each block, and by the cells of its route.
const MOST_SIDE: usize = 600;
/// A larger maze is shaded by weight at first, as its monsters show only under a zoom.
const MOST_SIDE_WITH_MONSTERS: usize = 128;
const MOST_LINKS: usize = 200;

pub fn of(scene: &Scene) -> Value {
    let (rows, cols) = (scene.grid.rows(), scene.grid.cols());
    let block = Block {
        rows: rows.div_ceil(MOST_SIDE),
        cols: cols.div_ceil(MOST_SIDE),
    };
    let (layout, links) = (Layout::of(scene.grid), &scene.overlay.links);
    let is_maze = scene.subject == Subject::Maze;
    let samples = samples(scene, block);
    let offset = |cell: &Cell| cell.row % block.rows * block.cols + cell.col % block.cols;
    let [weight, arrival] =
        [Shade::Weight, Shade::Arrival].map(|shade| Ground::new(scene, shade, block));
    json!({
        "title": printable(&scene.title),
        "summary": printable(&scene.summary),
        "rows": rows,
        "cols": cols,
        "block": [block.rows, block.cols],
        "hexagons": layout.hex_axis().map(|axis| json!({
            "axis": axis,
            "shifts": ([0, 1, 2].map(|line| layout.shift(line))),
        })),
        "links": links.iter().take(MOST_LINKS).map(|(from, to)| [pair(from), pair(to)]).collect::<Vec<_>>(),
        "linkCount": links.len(),
        "isMaze": is_maze,
        "shade": match scene.shade(is_maze && rows.max(cols) <= MOST_SIDE_WITH_MONSTERS) {
            Shade::Weight => "weight",
            Shade::Arrival => "arrival",
        },
        "hasWalls": weight.wall.is_some(),
        "weight": shading(scene, &weight),
        "arrival": shading(scene, &arrival),
        "offsets": (block != Block::CELL).then(|| samples.iter().map(offset).collect::<Vec<_>>()),
        "weights": list(samples.iter().map(|cell| scene.grid.get(cell))),
        "arrivals": list(samples.iter().map(|cell| scene.field.at(*cell))),
        "starts": scene.starts.iter().map(pair).collect::<Vec<_>>(),
        "goals": scene.goals.iter().map(pair).collect::<Vec<_>>(),
        "total": scene.route.as_ref().map(|walk| number(walk.total(), DIGITS)),
        "panels": scene.panels().iter().map(|shown| panel(scene, shown)).collect::<Vec<_>>(),
        "answer": scene.attempt.as_ref().map(answer),
    })
}

/// For each block, the cell that is reached first; failing that an open one; failing that a wall.
fn samples(scene: &Scene, block: Block) -> Vec<Cell> {
    let width = scene.grid.cols().div_ceil(block.cols);
    let mut best = vec![None; width * scene.grid.rows().div_ceil(block.rows)];
    for cell in scene.cells() {
        let rank = match scene.field.at(cell) {
            Some(cost) => cost.to_f64(),
            None if scene.grid.get(cell).is_some() => f64::MAX,
            None => f64::INFINITY,
        };
        let slot = &mut best[cell.row / block.rows * width + cell.col / block.cols];
        if slot.is_none_or(|(least, _)| rank < least) {
            *slot = Some((rank, cell));
        }
    }
    best.into_iter().flatten().map(|(_, cell)| cell).collect()
}

fn shading(scene: &Scene, ground: &Ground) -> Value {
    let key = ground.scale.map(|scale| {
        let values = [Some(scale.least), scale.middle(), Some(scale.most)];
        let tick = |value: f64| (scale.share(value), number(value, 3));
        let count = if scale.most > scale.least { 3 } else { 1 };
        json!({
            "name": scene.name_of(ground.shade),
            "caption": scale.caption(),
            "ticks": values.into_iter().take(count).flatten().map(tick).collect::<Vec<_>>(),
        })
    });
    json!({ "pixels": BASE64_STANDARD.encode(&ground.bitmap.pixels), "key": key })
}

fn panel(scene: &Scene, panel: &Panel) -> Value {
    json!({
        "heading": panel.heading,
        "fault": panel.fault.as_ref().map(pair),
        "walk": panel.walk.map(|shown| walk::of(scene, shown)),
    })
}

fn answer(attempt: &Attempt) -> Value {
    let lines = (attempt.lines.iter()).map(|(number, text)| (number, printable(text)));
    json!({
        "second": attempt.second,
        "line": attempt.line,
        "lines": lines.collect::<Vec<_>>(),
    })
}

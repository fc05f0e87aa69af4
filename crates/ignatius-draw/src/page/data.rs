//! A scene as the page's JSON.

use crate::ground::{Block, Ground};
use crate::palette::hex;
use crate::scene::{Panel, Scene, Shade, Subject, Walk, way};
use crate::words::{number, printable};
use base64::prelude::{BASE64_STANDARD, Engine};
use ignatius::{Cell, Cost};
use serde_json::{Value, json};

/// A larger grid is described by one cell of each block.
const MOST_SIDE: usize = 600;
const MOST_SIDE_WITH_MONSTERS: usize = 128;
const DIGITS: usize = 7;

pub fn of(scene: &Scene, label: &str) -> Value {
    let (rows, cols) = (scene.grid.rows(), scene.grid.cols());
    let block = Block {
        rows: rows.div_ceil(MOST_SIDE),
        cols: cols.div_ceil(MOST_SIDE),
    };
    let is_maze = scene.subject == Subject::Maze;
    let shows_monsters = is_maze && rows.max(cols) <= MOST_SIDE_WITH_MONSTERS;
    let samples = samples(scene, block);
    let offset = |cell: &Cell| cell.row % block.rows * block.cols + cell.col % block.cols;

    let arrival = Ground::new(scene, Shade::Arrival, block);
    let weight = Ground::new(scene, Shade::Weight, block);
    let is_even = weight.scale.is_none_or(|scale| scale.least == scale.most);
    let mut bare = layer(scene, &weight);
    if shows_monsters || is_even {
        bare["palette"] = json!(arrival.unshaded());
        bare["key"] = Value::Null;
    }
    json!({
        "label": printable(label),
        "title": printable(&scene.title),
        "summary": printable(&scene.summary),
        "rows": rows,
        "cols": cols,
        "block": [block.rows, block.cols],
        "isMaze": is_maze,
        "showsMonsters": shows_monsters,
        "shadesArrival": scene.shade != Some(Shade::Weight),
        "wallName": weight.wall.map(|_| scene.wall_name()),
        "bare": bare,
        "reached": layer(scene, &arrival),
        "offsets": (block != Block::CELL).then(|| samples.iter().map(offset).collect::<Vec<_>>()),
        "weights": list(samples.iter().map(|cell| scene.grid.get(cell))),
        "arrivals": list(samples.iter().map(|cell| scene.field.cost(cell))),
        "starts": scene.starts.iter().map(pair).collect::<Vec<_>>(),
        "goals": scene.goals.iter().map(pair).collect::<Vec<_>>(),
        "total": scene.route.as_ref().map(|walk| number(walk.total(), DIGITS)),
        "panels": scene.panels().iter().map(panel).collect::<Vec<_>>(),
    })
}

/// For each block, the cell that is reached first; failing that an open one; failing that a wall.
fn samples(scene: &Scene, block: Block) -> Vec<Cell> {
    let width = scene.grid.cols().div_ceil(block.cols);
    let mut best = vec![None; width * scene.grid.rows().div_ceil(block.rows)];
    for cell in scene.cells() {
        let rank = match scene.field.cost(cell) {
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

fn layer(scene: &Scene, ground: &Ground) -> Value {
    let key = ground.scale.map(|scale| {
        json!({
            "name": scene.name_of(ground.shade),
            "least": number(scale.least, 3),
            "most": number(scale.most, 3),
            "colours": ([0.0, 0.5, 1.0].map(|share| hex(ground.ramp.at(share)))),
        })
    });
    json!({
        "pixels": BASE64_STANDARD.encode(&ground.bitmap.pixels),
        "palette": ground.bitmap.palette,
        "key": key,
    })
}

fn panel(panel: &Panel) -> Value {
    json!({
        "heading": panel.heading,
        "colour": hex(panel.colour),
        "fault": panel.fault.as_ref().map(pair),
        "walk": panel.walk.map(walk),
    })
}

/// The start, and a digit a beat for the way taken.
fn walk(walk: &Walk) -> Value {
    let digit = |step: &[Cell]| char::from(b'0' + way(step[0], step[1]) as u8);
    json!({
        "start": pair(&walk.places()[0]),
        "ways": walk.places().windows(2).map(digit).collect::<String>(),
        "totals": walk.totals().map(|totals| list(totals.iter().copied().map(Some))),
    })
}

fn pair(cell: &Cell) -> [usize; 2] {
    [cell.row, cell.col]
}

/// Numbers as text, which keeps every digit of a 64-bit total. A missing one is empty.
fn list(costs: impl Iterator<Item = Option<Cost>>) -> String {
    let texts = costs.map(|cost| cost.map(|cost| number(cost, DIGITS)).unwrap_or_default());
    texts.collect::<Vec<_>>().join(",")
}

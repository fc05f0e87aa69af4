//! A scene as the page's JSON.

use crate::ground::{Block, Ground};
use crate::layout::{Layout, Passage};
use crate::palette::hex;
use crate::scene::{Panel, Scene, Shade, Subject, Walk};
use crate::words::{number, printable};
use base64::prelude::{BASE64_STANDARD, Engine};
use ignatius::{Cell, Cost};
use serde_json::{Value, json};

/// A larger grid is described by one cell of each block.
const MOST_SIDE: usize = 600;
const MOST_SIDE_WITH_MONSTERS: usize = 128;
const MOST_LINKS: usize = 200;
const DIGITS: usize = 7;

pub fn of(scene: &Scene, label: &str) -> Value {
    let (rows, cols) = (scene.grid.rows(), scene.grid.cols());
    let block = Block {
        rows: rows.div_ceil(MOST_SIDE),
        cols: cols.div_ceil(MOST_SIDE),
    };
    let (layout, links) = (Layout::of(scene.grid), &scene.overlay.links);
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
        "hexagons": layout.hex_axis().map(|axis| json!({
            "axis": axis,
            "shifts": ([0, 1, 2].map(|line| layout.shift(line))),
        })),
        "extent": layout.size(),
        "links": links.iter().take(MOST_LINKS).map(|(from, to)| [pair(from), pair(to)]).collect::<Vec<_>>(),
        "isMaze": is_maze,
        "showsMonsters": shows_monsters,
        "shadesArrival": scene.shade != Some(Shade::Weight),
        "wallName": weight.wall.map(|_| scene.wall_name()),
        "bare": bare,
        "reached": layer(scene, &arrival),
        "offsets": (block != Block::CELL).then(|| samples.iter().map(offset).collect::<Vec<_>>()),
        "weights": list(samples.iter().map(|cell| scene.grid.get(cell))),
        "arrivals": list(samples.iter().map(|cell| scene.field.at(*cell))),
        "starts": scene.starts.iter().map(pair).collect::<Vec<_>>(),
        "goals": scene.goals.iter().map(pair).collect::<Vec<_>>(),
        "total": scene.route.as_ref().map(|walk| number(walk.total(), DIGITS)),
        "panels": scene.panels().iter().map(|shown| panel(scene, shown)).collect::<Vec<_>>(),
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

fn layer(scene: &Scene, ground: &Ground) -> Value {
    let key = ground.scale.map(|scale| {
        json!({
            "name": match scale.caption() {
                Some(caption) => format!("{} ({caption})", scene.name_of(ground.shade)),
                None => scene.name_of(ground.shade).to_owned(),
            },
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

fn panel(scene: &Scene, panel: &Panel) -> Value {
    json!({
        "heading": panel.heading,
        "colour": hex(panel.colour),
        "fault": panel.fault.as_ref().map(pair),
        "walk": panel.walk.map(|shown| walk(scene, shown)),
    })
}

/// The start, and a digit a beat for which of the nine cells round it comes next, counted row by
/// row. Any other step is a letter, and has its end and its move among the leaps.
fn walk(scene: &Scene, walk: &Walk) -> Value {
    let (mut ways, mut leaps) = (String::new(), Vec::new());
    for step in walk.places().windows(2) {
        let (way, offset) = match Passage::between(scene.grid, step[0], step[1]) {
            Passage::Move((down @ -1..=1, right @ -1..=1)) => {
                ways.push(char::from(b'0' + (3 * down + right + 4) as u8));
                continue;
            }
            Passage::Move(offset) => ('m', offset),
            Passage::Wrap(offset) => ('w', offset),
            Passage::Link => ('l', (0, 0)),
        };
        ways.push(way);
        leaps.push((pair(&step[1]), offset));
    }
    json!({
        "start": pair(&walk.places()[0]),
        "ways": ways,
        "leaps": leaps,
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

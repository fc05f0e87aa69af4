//! Grids built to hurt tile sweeps. This file needs only `std`, so that the benchmark can include it.
//!
//! A sweep carries a distance any way along a straight line, but pays for every turn, and a tile
//! pays again each time that a better distance comes in from a neighbour. Each grid here has as
//! many turns or returns as it can. All four corners are joined, with four moves or with eight.

/// The weight that marks a wall. Zero is a free cell.
pub const WALL: u8 = 255;
/// The side of the engine's tiles.
const TILE: usize = 16;
/// The ground beside a cheap path. It is open, so every tile first settles on wrong distances.
const DEAR: u8 = 254;

/// Gives the weight at a row and a column of a square grid with the given side.
pub type Pattern = fn(usize, usize, usize) -> u8;

/// Every worst case, by name.
pub const CASES: [(&str, Pattern); 10] = [
    ("spirals", |r, c, _| spiral(r, c, WALL)),
    ("soft-spirals", |r, c, _| spiral(r, c, DEAR)),
    ("stairs", |r, c, side| stairs(r, c, side, WALL)),
    ("soft-stairs", |r, c, side| stairs(r, c, side, DEAR)),
    ("combs", |r, c, side| comb(r, c, side, WALL)),
    ("soft-combs", |r, c, side| comb(r, c, side, DEAR)),
    ("detours", |r, c, side| switchback(r, c, side, 1)),
    ("free-detours", |r, c, side| switchback(r, c, side, 0)),
    ("plateau", |_, _, _| 0),
    ("plateaus", |r, c, _| terraces(r, c)),
];

/// The weights of a `side` x `side` grid, row by row.
pub fn weights(pattern: Pattern, side: usize) -> Vec<u8> {
    let mut weights: Vec<u8> = (0..side * side)
        .map(|index| pattern(index / side, index % side, side))
        .collect();
    // The grid's edge can cut a pattern anywhere, so the last tiles of each corner get an open rim.
    for (row, col) in [(0, side - 1), (side - 1, 0), (side - 1, side - 1)] {
        for step in 0..TILE.min(side) {
            for index in [
                row.abs_diff(step) * side + col,
                row * side + col.abs_diff(step),
            ] {
                if weights[index] == WALL {
                    weights[index] = DEAR;
                }
            }
        }
    }
    weights
}

/// In each tile, a corridor winds from the rim to the middle.
fn spiral(row: usize, col: usize, ground: u8) -> u8 {
    let (row, col) = (row % TILE, col % TILE);
    let ring = row.min(col).min(TILE - row).min(TILE - col);
    // Swapping one cell of each ring cuts the corridors and opens the walls, just past the cut.
    let swapped = ring > 0 && col == ring && row == ring + 1;
    match ring {
        // Dearer rims keep a route's search from running straight past the spirals.
        0 => 9,
        _ if ring.is_multiple_of(2) != swapped => 1,
        _ => ground,
    }
}

/// Diagonal staircases, which turn at every step, joined at alternate ends into one long path.
fn stairs(row: usize, col: usize, side: usize, ground: u8) -> u8 {
    let diagonal = row + col;
    let joint = if (diagonal / 4).is_multiple_of(2) {
        row == 0 || col == side - 1
    } else {
        col == 0 || row == side - 1
    };
    if diagonal % 4 < 2 || joint { 1 } else { ground }
}

/// A path that weaves along each level edge between tiles, crossing it at every second column.
fn comb(row: usize, col: usize, side: usize, ground: u8) -> u8 {
    let shifted = row + TILE / 2;
    let (band, depth) = (shifted / TILE, shifted % TILE);
    let open = if depth == TILE - 1 {
        col == if band.is_multiple_of(2) { side - 1 } else { 0 }
    } else {
        let (top, bottom) = (depth == 0 || row == 0, depth == TILE - 2 || row == side - 1);
        col.is_multiple_of(2) || col == side - 1 || if col % 4 == 1 { bottom } else { top }
    };
    if open { 1 } else { ground }
}

/// A cheap road runs to and fro across dear ground, and passes through each tile eight times.
///
/// Its runs are short enough that following it always beats cutting across.
fn switchback(row: usize, col: usize, side: usize, road: u8) -> u8 {
    let run = if road == 0 { side } else { 7 * TILE };
    let along = col % run;
    let turn = if row % 4 == 1 { run - 2 } else { 0 };
    let on_road = if along == run - 1 {
        row == if (col / run).is_multiple_of(2) {
            (side - 1) / 2 * 2
        } else {
            0
        }
    } else {
        row.is_multiple_of(2) || along == turn
    };
    if on_road { road } else { DEAR }
}

/// Free squares that do not line up with the tiles, parted by ridges of uneven height.
fn terraces(row: usize, col: usize) -> u8 {
    const WIDTH: usize = 6 * TILE + 5;
    if row % WIDTH == WIDTH / 2 || col % WIDTH == WIDTH / 2 {
        1 + ((row * 7 + col * 13) % 251) as u8
    } else {
        0
    }
}

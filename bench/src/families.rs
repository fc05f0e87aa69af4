//! The seeded families of square grids. In each, the four corners and the centre are joined.

use crate::map::{MOVES, Map, Weights};
use crate::worst;
use anyhow::{Context, Result};
use fastrand::Rng;
use ignatius::Cell;

pub const NAMES: [&str; 8] = [
    "digits", "dungeon", "dense", "terrain", "open", "maze", "contrast", "roads",
];

const WALL: u8 = 0;

/// A grid of a family or a worst case. The worst cases ignore the seed.
pub fn generate(name: &str, side: usize, seed: u64) -> Result<Map> {
    let rng = &mut Rng::with_seed(seed);
    let cells = 0..side * side;
    let values = match name {
        "digits" => cells.map(|_| rng.u8(1..=9)).collect(),
        "dungeon" => dungeon(side, 20, 25, rng),
        "dense" => dungeon(side, 35, 20, rng),
        "terrain" => terrain(side, rng),
        "open" => vec![1; side * side],
        "maze" => maze(side, rng),
        "roads" => roads(side, rng),
        "contrast" => {
            let values = cells.map(|_| 10f64.powf(9.0 * rng.f64() - 3.0)).collect();
            return Ok(Map {
                rows: side,
                cols: side,
                weights: Weights::Floats(values),
            });
        }
        _ => {
            let case = worst::CASES.iter().find(|case| case.0 == name);
            let (_, pattern) = case.with_context(|| {
                let worst = worst::CASES.map(|case| case.0);
                format!("no family {name:?}; there are {NAMES:?} and {worst:?}")
            })?;
            let values = worst::weights(*pattern, side);
            return Ok(Map::of_bytes(side, values, worst::WALL));
        }
    };
    Ok(Map::of_bytes(side, values, WALL))
}

/// Opposite corners. Four seeds in a row start from each corner once.
pub fn ends(side: usize, seed: u64) -> (Cell, Cell) {
    let last = side - 1;
    let (row, col) = [(0, 0), (last, 0), (last, last), (0, last)][seed as usize % 4];
    (Cell::new(row, col), Cell::new(last - row, last - col))
}

/// The middle, moved to even coordinates, where a maze is always open.
pub fn centre(side: usize) -> Cell {
    Cell::new(side / 4 * 2, side / 4 * 2)
}

/// The indices `reach` cells away in each straight direction.
fn around(index: usize, side: usize, reach: isize) -> impl Iterator<Item = usize> {
    let (row, col) = (index / side, index % side);
    MOVES[..4].iter().filter_map(move |&(down, right)| {
        let row = row.wrapping_add_signed(down * reach);
        let col = col.wrapping_add_signed(right * reach);
        (row < side && col < side).then(|| row * side + col)
    })
}

/// Percentages of walls and of monsters from 2 to 10; the rest is 1.
fn dungeon(side: usize, walls: u8, monsters: u8, rng: &mut Rng) -> Vec<u8> {
    let middle = centre(side).row;
    loop {
        let mut values: Vec<u8> = (0..side * side)
            .map(|_| match rng.u8(..100) {
                roll if roll < walls => WALL,
                roll if roll < walls + monsters => rng.u8(2..=10),
                _ => 1,
            })
            .collect();
        values[middle * side + middle] = 1;
        let joined = flood(&values, side, middle * side + middle);
        if joined.iter().filter(|&&cell| cell).count() < side * side / 4 {
            continue;
        }
        // Clear a staircase from each corner until it meets the main part.
        for corner in 0..4 {
            let Cell { mut row, mut col } = ends(side, corner).0;
            while !joined[row * side + col] {
                values[row * side + col] = 1;
                let farther = if row.abs_diff(middle) > col.abs_diff(middle) {
                    &mut row
                } else {
                    &mut col
                };
                *farther = farther.wrapping_add_signed(middle.cmp(farther) as isize);
            }
        }
        return values;
    }
}

fn flood(values: &[u8], side: usize, start: usize) -> Vec<bool> {
    let mut seen = vec![false; values.len()];
    seen[start] = true;
    let mut stack = vec![start];
    while let Some(index) = stack.pop() {
        for next in around(index, side, 1) {
            if values[next] != WALL && !seen[next] {
                seen[next] = true;
                stack.push(next);
            }
        }
    }
    seen
}

/// Smooth value noise from 1 to 10.
fn terrain(side: usize, rng: &mut Rng) -> Vec<u8> {
    const FEATURE: usize = 64;
    let knots = side / FEATURE + 2;
    let heights: Vec<f64> = (0..knots * knots).map(|_| rng.f64()).collect();
    let blend = |a: f64, b: f64, at: usize| {
        let t = (at % FEATURE) as f64 / FEATURE as f64;
        a + (b - a) * t * t * (3.0 - 2.0 * t)
    };
    let mut values = Vec::with_capacity(side * side);
    for row in 0..side {
        values.extend((0..side).map(|col| {
            let knot = row / FEATURE * knots + col / FEATURE;
            let [above, below] =
                [knot, knot + knots].map(|k| blend(heights[k], heights[k + 1], col));
            1 + (blend(above, below, row) * 10.0) as u8
        }));
    }
    values
}

/// A depth-first perfect maze with rooms at even coordinates.
fn maze(side: usize, rng: &mut Rng) -> Vec<u8> {
    let mut values = vec![WALL; side * side];
    values[0] = 1;
    let (mut stack, mut fresh) = (vec![0], Vec::new());
    while let Some(&room) = stack.last() {
        fresh.clear();
        fresh.extend(around(room, side, 2).filter(|&next| values[next] == WALL));
        if let Some(&next) = rng.choice(&fresh) {
            values[next] = 1;
            values[room.midpoint(next)] = 1;
            stack.push(next);
        } else {
            stack.pop();
        }
    }
    if side.is_multiple_of(2) {
        // The last row and column hold no rooms, so three corners need a stub.
        let end = side * side;
        for index in [side - 1, end - side, end - 2, end - 1] {
            values[index] = 1;
        }
    }
    values
}

/// Winding lines of 1 on a ground of 200, about one for every 25 cells of the side.
fn roads(side: usize, rng: &mut Rng) -> Vec<u8> {
    let mut values = vec![200; side * side];
    let size = side as f64;
    for _ in 0..side.div_ceil(25) {
        let (mut y, mut x) = (rng.f64() * size, rng.f64() * size);
        let mut heading = rng.f64() * std::f64::consts::TAU;
        for _ in 0..2 * side {
            heading += (rng.f64() - 0.5) * 0.5;
            // One axis at a time, so that four moves can follow the road.
            y = (y + heading.sin()).rem_euclid(size);
            values[y as usize % side * side + x as usize % side] = 1;
            x = (x + heading.cos()).rem_euclid(size);
            values[y as usize % side * side + x as usize % side] = 1;
        }
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_corners_are_joined_at_any_size() {
        for name in NAMES.into_iter().chain(worst::CASES.map(|case| case.0)) {
            for side in 16..84 {
                let map = generate(name, side, side as u64).unwrap();
                let open = map.floats().into_iter().map(|w| w.is_finite().into());
                let joined = flood(&open.collect::<Vec<u8>>(), side, 0);
                for seed in 0..4 {
                    assert!(joined[map.index(ends(side, seed).0)], "{name} {side}");
                }
                assert!(!NAMES.contains(&name) || joined[map.index(centre(side))]);
            }
        }
    }
}

//! A map of hexagons, with a one-way portal over a mountain range.
//!
//! Run it with `cargo run --example hex_portal`.

use ignatius::{Cell, Error, Grid, Moves, Rules};

/// Grass, forest and mountains. The odd rows lie half a cell to the right.
const MAP: [&str; 7] = [
    "..ff.^^.....",
    ".fff.^^..ff.",
    "..f..^^.fff.",
    ".....^^..f..",
    "..ff..^^....",
    ".ffff.^^.ff.",
    "...ff....f..",
];
const CAMP: (usize, usize) = (0, 0);
const CASTLE: (usize, usize) = (0, 11);
const PORTAL: [(usize, usize); 2] = [(3, 1), (1, 8)];

fn draw(route: &[Cell]) {
    for (row, line) in MAP.iter().enumerate() {
        print!("{}", " ".repeat(row % 2));
        for (col, ground) in line.chars().enumerate() {
            match (row, col) {
                cell if PORTAL.contains(&cell) => print!("O "),
                cell if route.contains(&cell.into()) => print!("* "),
                _ => print!("{ground} "),
            }
        }
        println!();
    }
}

fn main() -> Result<(), Error> {
    let turns = |ground| match ground {
        '.' => 1,
        'f' => 3,
        _ => -1i8,
    };
    let weights = MAP.concat().chars().map(turns).collect();
    let grid = Grid::new(MAP.len(), MAP[0].len(), weights)?
        .with_rules(Rules::new().with_moves(Moves::HexOddR))
        .with_links([(PORTAL[0], PORTAL[1], 2)])?;

    for (name, start, goal) in [("To the castle", CAMP, CASTLE), ("Home", CASTLE, CAMP)] {
        let route = grid.route(start, goal)?.expect("the southern pass is open");
        println!("{name}: {} turns", route.cost());
        draw(route.cells());
    }
    Ok(())
}

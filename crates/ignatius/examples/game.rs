//! Chasing, fleeing, movement range and a door, on a small dungeon level.
//!
//! Run it with `cargo run --example game`.

use ignatius::{Cell, Corners, Direction, Error, FieldOptions, Grid, Moves, Rules, Solver, Source};

const LEVEL: [&str; 6] = [
    "......#.......",
    "..~~..#..###..",
    "..~~..+....#..",
    "......#....#..",
    "..#####.......",
    "..............",
];

fn main() -> Result<(), Error> {
    let weights = LEVEL
        .concat()
        .into_bytes()
        .into_iter()
        .map(|symbol| match symbol {
            b'#' => 0u8,
            b'~' => 3,
            _ => 1,
        });
    // Steps of 2 and diagonals of 3 keep every cost an exact integer.
    let rules = Rules::new()
        .with_moves(Moves::Eight)
        .with_corners(Corners::Forbid)
        .with_cell_size(2.0, 2.0)?
        .with_diagonal(3.0)?;
    let mut grid = Grid::new(LEVEL.len(), LEVEL[0].len(), weights.collect())?
        .with_wall(0)
        .with_rules(rules);
    let mut solver = Solver::new();
    let (player, orc, door) = (Cell::new(2, 4), Cell::new(2, 9), Cell::new(2, 6));
    let towards = FieldOptions::new().with_direction(Direction::Towards);

    // Chase: one field towards the player steers any number of monsters.
    let chase = solver.field_with(&grid, [player], towards)?;
    if let Some(next) = chase.next_step(orc)? {
        println!("The orc at {orc} chases by {next}.");
    }

    // Flee: every cell becomes a source, the more inviting the further it is from the player.
    // A factor above 1 makes a distant refuge worth more than the nearest corner.
    let refuges = chase
        .reached()
        .map(|(cell, cost)| Source::new(cell, -1.2 * cost.to_f64()));
    if let Some(next) = solver.field_with(&grid, refuges, towards)?.next_step(orc)? {
        println!("Wounded, it flees by {next}.");
    }

    // Movement range: a budget ends the search.
    let range = solver.field_with(&grid, [player], FieldOptions::new().with_budget(6))?;
    println!(
        "With 6 points the player reaches {} cells:",
        range.reached().count()
    );
    for (row, line) in LEVEL.iter().enumerate() {
        let marked = line
            .char_indices()
            .map(|(col, symbol)| range.cost((row, col)).map_or(symbol, |_| '*'));
        println!("  {}", marked.collect::<String>());
    }

    // A door: change the cell, and ask again.
    for (state, weight) in [("open", 1), ("shut", 0)] {
        grid.set(door, weight)?;
        match solver.route(&grid, orc, player)? {
            Some(route) => println!(
                "With the door {state}, the orc needs {} points.",
                route.cost()
            ),
            None => println!("With the door {state}, the player is safe."),
        }
    }
    Ok(())
}

//! The tour of `tour.c`, on the Rust library itself. The programs in C, C++ and C# must print the same.

use ignatius::{
    Corners, CostTable, Direction, Error, FieldOptions, Grid, Moves, Route, RouteOptions, Rules,
    Solver,
};

const SIDE: usize = 40;
const GRASS: u8 = 0;
const WATER: u8 = 1;
const ROCK: u8 = 2;

fn class_at(row: usize, col: usize) -> u8 {
    match (row % 8, col % 6) {
        _ if col == SIDE / 2 => WATER,
        (2..=5, 3) => ROCK,
        _ => GRASS,
    }
}

fn main() -> Result<(), Error> {
    let classes = (0..2 * SIDE * SIDE).map(|index| class_at(index / SIDE % SIDE, index % SIDE));
    let rules = Rules::new()
        .with_moves(Moves::Eight)
        .with_corners(Corners::Forbid);
    let mut grid = Grid::new(2 * SIDE, SIDE, classes.collect())?
        .with_planes(2)?
        .with_rules(rules);
    let walker = CostTable::new([(GRASS, Some(1)), (WATER, None), (ROCK, None)])?;
    let swimmer = CostTable::new([(GRASS, Some(1)), (WATER, Some(4)), (ROCK, None)])?;

    let stack = grid.stack().expect("it has floors");
    let (home, mine, attic) = (
        stack.cell(0, 0, 0)?,
        stack.cell(0, 15, 38)?,
        stack.cell(1, 39, 25)?,
    );
    let report = |who: &str, route: Option<&Route>| {
        let route = route.expect("there is a way");
        print!("{who}: {:.3} by", route.cost().to_f64());
        for (plane, row, col) in route.waypoints().map(|cell| stack.place(cell)) {
            print!(" {row},{col},{plane}");
        }
        println!();
    };

    let mut solver = Solver::new();
    let is_connected = solver.connected(&*grid.with_costs(&walker)?, home, mine)?;
    println!(
        "a walker {} cross",
        if is_connected { "can" } else { "cannot" }
    );
    report(
        "swimmer",
        solver
            .route(&*grid.with_costs(&swimmer)?, home, mine)?
            .as_ref(),
    );

    grid.set(stack.cell(0, 30, SIDE / 2)?, GRASS)?;
    grid.add_links([(mine, stack.cell(1, 15, 38)?, 5)])?;
    let walker = grid.with_costs(&walker)?;
    let mut search = walker.begin_route(home, attic, RouteOptions::new())?;
    let mut frames = 1;
    while !search.advance(&walker, 2000)? {
        frames += 1;
    }
    println!("the search took {frames} frames");
    report("walker", search.route());

    let towards = FieldOptions::new().with_direction(Direction::Towards);
    let mut crowd = walker.live_field([home], towards)?;
    crowd.set(stack.cell(0, 6, SIDE / 2)?, GRASS)?;
    report("crowd", crowd.route(mine)?.as_ref());

    let robot = solver.prepare(&grid.with_costs(&swimmer)?.for_radius(1.5)?)?;
    report("robot", robot.route(&mut solver, home, mine)?.as_ref());
    Ok(())
}

//! A cost surface, the catchment of each depot and a least-cost path on a raster.
//!
//! Run it with `cargo run --example cost_raster`.

use ignatius::{Charge, Error, Grid, Moves, Rules};

const SIDE: usize = 400;

/// Seconds to cross a metre: rolling hills, around a lake that has no data.
fn friction(row: usize, col: usize) -> f32 {
    let (y, x) = (row as f32, col as f32);
    if (y - 200.0).hypot(x - 180.0) < 60.0 {
        f32::NAN
    } else {
        1.5 + (y / 25.0).sin() * (x / 40.0).cos()
    }
}

fn main() -> Result<(), Error> {
    let weights = (0..SIDE * SIDE)
        .map(|index| friction(index / SIDE, index % SIDE))
        .collect();
    let rules = Rules::new()
        .with_moves(Moves::Eight)
        .with_charge(Charge::Mean)
        .with_cell_size(30.0, 30.0)?;
    let grid = Grid::new(SIDE, SIDE, weights)?.with_rules(rules);

    let depots = [(20, 30), (350, 60)];
    let field = grid.field(depots)?;

    let mut surface = vec![0.0; SIDE * SIDE];
    for (row, out) in surface.chunks_mut(SIDE).enumerate() {
        field.copy_row(row, out)?;
    }
    let within_an_hour = surface.iter().filter(|&&seconds| seconds <= 3600.0).count();
    println!(
        "{:.1} km² lie within an hour of a depot.",
        within_an_hour as f64 * 30.0 * 30.0 / 1e6
    );

    let village = (230, 330);
    if let (Some(depot), Some(route)) = (field.nearest_source(village)?, field.route(village)?) {
        let (minutes, cells) = (route.cost().to_f64() / 60.0, route.cells().len());
        println!(
            "The village is served from {:?}: {minutes:.0} minutes, over {cells} cells.",
            depots[depot]
        );
    }
    Ok(())
}

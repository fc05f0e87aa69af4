//! Where routes start and end: `--from`, `--to` and their map-coordinate forms.

use crate::advice::Reporter;
use anyhow::{Context, Result, ensure};
use ignatius::Cell;
use ignatius_formats::{Map, Place};

fn parse(text: &str, in_map_units: bool) -> Result<Place> {
    let (place, extra) = Place::parse(text, in_map_units)?;
    ensure!(extra.is_none(), "expected two numbers, not three");
    Ok(place)
}

/// The ends of a route. Flatten this into a command's arguments.
#[derive(clap::Args)]
#[command(next_help_heading = "Ends")]
pub struct EndArgs {
    /// The start, counted from 0,0 at the top left; repeat it to start from the best of several
    /// [default: the top left]
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true, value_parser = |text: &str| parse(text, false))]
    from: Vec<Place>,

    /// The goal; repeat it to go to the nearest of several [default: the bottom right]
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true, value_parser = |text: &str| parse(text, false))]
    to: Vec<Place>,

    /// The start, in the map coordinates of a GeoTIFF or ESRI ASCII grid
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = |text: &str| parse(text, true))]
    from_xy: Vec<Place>,

    /// The goal, in map coordinates
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = |text: &str| parse(text, true))]
    to_xy: Vec<Place>,
}

impl EndArgs {
    /// The starts, all inside the grid. There is at least one.
    pub fn starts(&self, map: &Map) -> Result<Vec<Cell>> {
        locate(map, &self.from, &self.from_xy, "--from", Cell::new(0, 0))
    }

    /// The goals, all inside the grid. There is at least one.
    pub fn goals(&self, map: &Map) -> Result<Vec<Cell>> {
        let last = Cell::new(map.grid.rows() - 1, map.grid.cols() - 1);
        locate(map, &self.to, &self.to_xy, "--to", last)
    }
}

fn locate(
    map: &Map,
    cells: &[Place],
    points: &[Place],
    flag: &str,
    default: Cell,
) -> Result<Vec<Cell>> {
    if cells.is_empty() && points.is_empty() {
        return Ok(vec![default]);
    }
    let cells = cells.iter().map(|&place| {
        map.locate(place, &mut Reporter::reading())
            .with_context(|| flag.to_owned())
    });
    let points = points.iter().map(|&place| {
        map.locate(place, &mut Reporter::reading())
            .with_context(|| format!("{flag}-xy"))
    });
    cells.chain(points).collect()
}

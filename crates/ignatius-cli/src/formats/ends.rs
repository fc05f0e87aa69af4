//! Where routes start and end: `--from`, `--to` and their map-coordinate forms.

use super::Map;
use super::number::Number;
use anyhow::{Context, Result, bail, ensure};
use ignatius::{Cell, Cost};

/// A cell as a user names it.
#[derive(Clone, Copy)]
pub enum Place {
    Cell(Cell),
    /// Map coordinates.
    Point([f64; 2]),
}

impl Place {
    pub(super) fn new(pair: [Number; 2], in_map_units: bool) -> Result<Self> {
        match pair {
            _ if in_map_units => Ok(Self::Point(pair.map(Number::to_f64))),
            [Number::Whole(row), Number::Whole(col)] => {
                Ok(Self::Cell(Cell::new(row.try_into()?, col.try_into()?)))
            }
            _ => {
                let [row, col] = pair.map(Number::to_f64);
                bail!("{row},{col} is no cell: rows and columns are whole numbers from 0")
            }
        }
    }

    /// Parses `A,B` or `A,B,START`, with or without brackets.
    pub fn parse_with_start(text: &str, in_map_units: bool) -> Result<(Self, Option<Cost>)> {
        let parts = text.trim_matches(['(', ')', '[', ']', ' ']).split(',');
        let number = |part: &str| Number::parse(part.trim()).filter(|n| n.to_f64().is_finite());
        match parts.map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[a, b]) => Ok((Self::new([a, b], in_map_units)?, None)),
            Some(&[a, b, extra]) => Ok((Self::new([a, b], in_map_units)?, Some(extra.into()))),
            _ => bail!("expected two numbers and a comma, such as 3,5"),
        }
    }

    fn parse(text: &str, in_map_units: bool) -> Result<Self> {
        let (place, extra) = Self::parse_with_start(text, in_map_units)?;
        ensure!(extra.is_none(), "expected two numbers, not three");
        Ok(place)
    }
}

/// The ends of a route. Flatten this into a command's arguments.
#[derive(clap::Args)]
#[command(next_help_heading = "Ends")]
pub struct EndArgs {
    /// The start, counted from 0,0 at the top left; repeat it to start from the best of several
    /// [default: the top left]
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true, value_parser = |text: &str| Place::parse(text, false))]
    from: Vec<Place>,

    /// The goal; repeat it to go to the nearest of several [default: the bottom right]
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true, value_parser = |text: &str| Place::parse(text, false))]
    to: Vec<Place>,

    /// The start, in the map coordinates of a GeoTIFF or ESRI ASCII grid
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = |text: &str| Place::parse(text, true))]
    from_xy: Vec<Place>,

    /// The goal, in map coordinates
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = |text: &str| Place::parse(text, true))]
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
    let cells = cells
        .iter()
        .map(|&place| map.locate(place).with_context(|| flag.to_owned()));
    let points = points
        .iter()
        .map(|&place| map.locate(place).with_context(|| format!("{flag}-xy")));
    cells.chain(points).collect()
}

//! Where routes start and end: `--from`, `--to` and their map-coordinate forms.

use super::sites::{parse_distance, parse_lonlat};
use crate::advice::{Reporter, advise};
use anyhow::{Context, Result, ensure};
use ignatius::{Cell, Cost};
use ignatius_formats::{ErrorKind, Map, Place, Placing};

fn parse(text: &str, in_map_units: bool) -> Result<Place> {
    parse_end(Place::parse(text, in_map_units)?)
}

/// Refuses a start value, which the end of a route cannot have.
pub fn parse_end(parsed: (Place, Option<Cost>)) -> Result<Place> {
    let (place, extra) = Place::in_stack(parsed)?;
    ensure!(extra.is_none(), "it has a number too many");
    Ok(place)
}

fn default_ends(map: &Map) -> [Place; 2] {
    map.marked_ends()
        .map_or(map.corners(), |ends| ends.map(Place::Cell))
}

/// The ends of a route. Flatten this into a command's arguments.
#[derive(clap::Args)]
#[command(next_help_heading = "Ends")]
pub struct EndArgs {
    /// The start, counted from 0,0 at the top left, or a symbol of a text map; repeat it to start from
    /// the best of several [default: a text map's S, or the top left]
    #[arg(long, value_name = "[PLANE,]ROW,COL", allow_hyphen_values = true, value_parser = |text: &str| parse(text, false))]
    from: Vec<Place>,

    /// The goal; repeat it to go to the nearest of several [default: a text map's E or G, or the bottom
    /// right]
    #[arg(long, value_name = "[PLANE,]ROW,COL", allow_hyphen_values = true, value_parser = |text: &str| parse(text, false))]
    to: Vec<Place>,

    /// The start, in the map coordinates of a GeoTIFF or ESRI ASCII grid
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = |text: &str| parse(text, true))]
    from_xy: Vec<Place>,

    /// The goal, in map coordinates
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = |text: &str| parse(text, true))]
    to_xy: Vec<Place>,

    /// The start, by its longitude and latitude on WGS 84
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true, value_parser = |text: &str| parse_end(parse_lonlat(text)?))]
    from_lonlat: Vec<Place>,

    /// The goal, by its longitude and latitude
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true, value_parser = |text: &str| parse_end(parse_lonlat(text)?))]
    to_lonlat: Vec<Place>,

    /// Move an end on a wall, or just outside, to the nearest open cell within this distance
    #[arg(long, value_name = "DISTANCE", value_parser = parse_distance)]
    snap: Option<f64>,
}

impl EndArgs {
    /// Those that may be symbols.
    pub fn places(&self) -> Vec<Place> {
        [&self.from[..], &self.to].concat()
    }

    /// The starts, all inside the grid. There is at least one.
    pub fn starts(&self, map: &Map) -> Result<Vec<Cell>> {
        self.locate(
            map,
            [&self.from, &self.from_xy, &self.from_lonlat],
            "--from",
            default_ends(map)[0],
        )
    }

    /// The goals, all inside the grid. There is at least one.
    pub fn goals(&self, map: &Map) -> Result<Vec<Cell>> {
        self.locate(
            map,
            [&self.to, &self.to_xy, &self.to_lonlat],
            "--to",
            default_ends(map)[1],
        )
    }

    fn locate(
        &self,
        map: &Map,
        lists: [&[Place]; 3],
        flag: &str,
        default: Place,
    ) -> Result<Vec<Cell>> {
        let (mut placing, mut cells) = (Placing::default(), Vec::new());
        placing.snap = self.snap;
        let default = [default];
        let lists = if lists.concat().is_empty() {
            [&default[..], &[], &[]]
        } else {
            lists
        };
        for (places, suffix) in lists.into_iter().zip(["", "-xy", "-lonlat"]) {
            let places: Vec<_> = places.iter().map(|&place| (place, None)).collect();
            let sites = placing.place(&places, map, &mut Reporter::reading());
            // These flags have no --skip-outside to offer.
            let sites = sites.map_err(|error| match error.kind() {
                ErrorKind::SiteOutside => error.into(),
                _ => advise(error),
            });
            let sites = sites.with_context(|| format!("{flag}{suffix}"))?;
            cells.extend(sites.into_iter().flat_map(|site| site.cells));
        }
        Ok(cells)
    }
}

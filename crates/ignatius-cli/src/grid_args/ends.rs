//! Where routes start and end: `--from`, `--to` and their map-coordinate forms.

use super::layer::LayerFlag;
use super::sites::{parse_distance, parse_lonlat};
use crate::advice::{Reporter, advise};
use crate::input;
use anyhow::{Context, Result, ensure};
use ignatius::{Cell, Cost};
use ignatius_formats::{ErrorKind, Map, Place, Placing, Starts};
use std::path::{Path, PathBuf};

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

    /// Starts from a table, a .geojson, .shp, .zip or .gpkg, or a raster of ids
    #[arg(long, value_name = "FILE")]
    sources: Option<PathBuf>,

    /// Goals from such a file
    #[arg(long, value_name = "FILE")]
    goals: Option<PathBuf>,

    #[command(flatten)]
    layer: LayerFlag,

    /// Leave out the places of those files that are outside the grid
    #[arg(long)]
    skip_outside: bool,

    /// Move an end on a wall, or just outside, to the nearest open cell within this distance
    #[arg(long, value_name = "DISTANCE", value_parser = parse_distance)]
    snap: Option<f64>,
}

impl EndArgs {
    /// Those that may be symbols.
    pub fn places(&self) -> Vec<Place> {
        [&self.from[..], &self.to].concat()
    }

    /// The files of places, once `--layer` is seen to suit them.
    pub fn files(&self) -> Result<impl Iterator<Item = &Path>> {
        let files = || {
            [&self.sources, &self.goals]
                .into_iter()
                .filter_map(Option::as_deref)
        };
        self.layer.check(files()).map(|()| files())
    }

    /// The starts, all inside the grid. There is at least one.
    pub fn starts(&self, map: &Map) -> Result<Vec<Cell>> {
        let lists = [
            ("from", &self.from),
            ("from-xy", &self.from_xy),
            ("from-lonlat", &self.from_lonlat),
        ];
        self.ends(map, lists, self.sources.as_deref(), default_ends(map)[0])
    }

    /// The goals, all inside the grid. There is at least one.
    pub fn goals(&self, map: &Map) -> Result<Vec<Cell>> {
        let lists = [
            ("to", &self.to),
            ("to-xy", &self.to_xy),
            ("to-lonlat", &self.to_lonlat),
        ];
        self.ends(map, lists, self.goals.as_deref(), default_ends(map)[1])
    }

    fn ends(
        &self,
        map: &Map,
        lists: [(&str, &Vec<Place>); 3],
        file: Option<&Path>,
        default: Place,
    ) -> Result<Vec<Cell>> {
        if file.is_none() && lists.iter().all(|(_, places)| places.is_empty()) {
            return self.locate(map, lists[0].0, &[default]);
        }
        let mut cells = Vec::new();
        for (flag, places) in lists {
            cells.extend(self.locate(map, flag, places)?);
        }
        if let Some(path) = file {
            let mut placing = Placing::default();
            (placing.snap, placing.skip_outside, placing.starts) =
                (self.snap, self.skip_outside, Starts::Unused);
            let read = |source: ignatius_formats::Source| {
                placing.read(
                    source.or_layer(self.layer.name()),
                    map,
                    &mut Reporter::reading(),
                )
            };
            cells.extend(
                input::read(path, read)?
                    .into_iter()
                    .flat_map(|site| site.cells),
            );
            ensure!(
                !cells.is_empty(),
                "no place of {} is on the grid",
                input::name_of(path)
            );
        }
        Ok(cells)
    }

    /// The cells of the `places` of a `flag`, snapped as the ends are.
    pub fn locate(&self, map: &Map, flag: &str, places: &[Place]) -> Result<Vec<Cell>> {
        let mut placing = Placing::default();
        placing.snap = self.snap;
        let places: Vec<_> = places.iter().map(|&place| (place, None)).collect();
        let sites = placing.place(&places, map, &mut Reporter::reading());
        // --skip-outside is only for files.
        let sites = sites.map_err(|error| match error.kind() {
            ErrorKind::SiteOutside => error.into(),
            _ => advise(error),
        });
        let sites = sites.with_context(|| format!("--{flag}"))?;
        Ok(sites.into_iter().flat_map(|site| site.cells).collect())
    }
}

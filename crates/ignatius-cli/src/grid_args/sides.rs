//! The flags that name the two sides of a route or a corridor: its starts and its goals.

use super::sites::parse_lonlat;
use anyhow::{Result, ensure};
use ignatius::Cost;
use ignatius_formats::Place;
use std::path::{Path, PathBuf};

pub fn cell(text: &str) -> Result<Place> {
    without_start(Place::parse(text, false)?)
}

pub fn xy(text: &str) -> Result<Place> {
    without_start(Place::parse(text, true)?)
}

pub fn lonlat(text: &str) -> Result<Place> {
    without_start(parse_lonlat(text)?)
}

/// Refuses a start value, which the end of a route cannot have.
fn without_start(parsed: (Place, Option<Cost>)) -> Result<Place> {
    let (place, extra) = Place::in_stack(parsed)?;
    ensure!(extra.is_none(), "it has a number too many");
    Ok(place)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ends")]
pub struct StartFlags {
    /// A start, counted from 0,0 at the top left, or a symbol of a text map. Each of these flags may be
    /// repeated, and the best place counts
    #[arg(long, value_name = "[PLANE,]ROW,COL", allow_hyphen_values = true, value_parser = cell)]
    from: Vec<Place>,

    /// A start in map coordinates
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = xy)]
    from_xy: Vec<Place>,

    /// A start by its longitude and latitude on WGS 84
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true, value_parser = lonlat)]
    from_lonlat: Vec<Place>,

    /// Starts from a table, a .geojson, .shp, .zip or .gpkg, or a raster of ids
    #[arg(long, value_name = "FILE")]
    sources: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ends")]
pub struct GoalFlags {
    /// A goal
    #[arg(long, value_name = "[PLANE,]ROW,COL", allow_hyphen_values = true, value_parser = cell)]
    to: Vec<Place>,

    /// A goal in map coordinates
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = xy)]
    to_xy: Vec<Place>,

    /// A goal by its longitude and latitude
    #[arg(long, value_name = "LON,LAT", allow_hyphen_values = true, value_parser = lonlat)]
    to_lonlat: Vec<Place>,

    /// Goals from such a file
    #[arg(long, value_name = "FILE")]
    goals: Option<PathBuf>,
}

/// What was given for the starts, or for the goals.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// Each flag with its places.
    pub flags: [(&'static str, &'a [Place]); 3],
    pub file: Option<&'a Path>,
}

#[derive(clap::Args)]
pub struct Sides {
    #[command(flatten)]
    starts: StartFlags,

    #[command(flatten)]
    goals: GoalFlags,
}

impl Sides {
    /// The starts and the goals.
    pub fn both(&self) -> [Side<'_>; 2] {
        let Self { starts, goals } = self;
        [
            Side {
                flags: [
                    ("--from", &starts.from),
                    ("--from-xy", &starts.from_xy),
                    ("--from-lonlat", &starts.from_lonlat),
                ],
                file: starts.sources.as_deref(),
            },
            Side {
                flags: [
                    ("--to", &goals.to),
                    ("--to-xy", &goals.to_xy),
                    ("--to-lonlat", &goals.to_lonlat),
                ],
                file: goals.goals.as_deref(),
            },
        ]
    }

    /// Those that may be symbols.
    pub fn places(&self) -> Vec<Place> {
        [&self.starts.from[..], &self.goals.to].concat()
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.both().into_iter().filter_map(|side| side.file)
    }
}

//! Where a route starts and ends.

use super::layer::LayerFlag;
use super::sides::{Side, Sides};
use super::sites::parse_distance;
use crate::advice::{Reporter, advise};
use crate::input;
use anyhow::{Context, Result, ensure};
use ignatius::Cell;
use ignatius_formats::{ErrorKind, Map, Place, Placing, Starts};
use std::path::Path;

fn default_ends(map: &Map) -> [Place; 2] {
    map.marked_ends()
        .map_or(map.corners(), |ends| ends.map(Place::Cell))
}

/// The ends of a route. Flatten this into a command's arguments.
#[derive(clap::Args)]
#[command(next_help_heading = "Ends")]
pub struct EndArgs {
    #[command(flatten)]
    sides: Sides,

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
    /// What a flag conflicts with if it brings ends of its own.
    pub const IDS: [&str; 4] = ["StartFlags", "GoalFlags", "snap", "skip_outside"];

    /// Those that may be symbols.
    pub fn places(&self) -> Vec<Place> {
        self.sides.places()
    }

    /// The files of places, once `--layer` is seen to suit them.
    pub fn files(&self) -> Result<impl Iterator<Item = &Path>> {
        self.layer.check(self.sides.files())?;
        Ok(self.sides.files())
    }

    /// The starts, all inside the grid. There is at least one.
    pub fn starts(&self, map: &Map) -> Result<Vec<Cell>> {
        self.ends(map, self.sides.both()[0], default_ends(map)[0])
    }

    /// The goals, all inside the grid. There is at least one.
    pub fn goals(&self, map: &Map) -> Result<Vec<Cell>> {
        self.ends(map, self.sides.both()[1], default_ends(map)[1])
    }

    fn ends(&self, map: &Map, Side { flags, file }: Side, default: Place) -> Result<Vec<Cell>> {
        if file.is_none() && flags.iter().all(|(_, places)| places.is_empty()) {
            return self.locate(map, flags[0].0, &[default]);
        }
        let mut cells = Vec::new();
        for (flag, places) in flags {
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
        let sites = sites.with_context(|| flag.to_owned())?;
        Ok(sites.into_iter().flat_map(|site| site.cells).collect())
    }
}

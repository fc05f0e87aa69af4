//! The flags that make slopes count, and that say how steps are measured.

use crate::input;
use crate::settings::Setting;
use anyhow::{Result, anyhow};
use ignatius::settings::Value;
use ignatius::{Rulebook, Walk};
use ignatius_formats::Decimal;
use ignatius_geo::units::parse_length_unit;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Slopes and the globe")]
pub struct TerrainArgs {
    /// A raster of heights on the same grid, which makes slopes count. With no grid of weights,
    /// all ground is alike
    #[arg(long, value_name = "FILE")]
    pub elevation: Option<PathBuf>,

    /// How slopes count: tobler or naismith, in seconds; tobler-factor, in the weights' unit; surface;
    /// naismith:A,B,C,D[,SLOPE] with r.walk's coefficients; or a file of slope,factor [default: tobler
    /// if there are no weights]
    #[arg(long, value_name = "MODEL", requires = "elevation", value_parser = parse_walk)]
    walk: Option<WalkFlag>,

    /// Forbid steeper steps, up or down: 30deg, 30%, or rise over run
    #[arg(
        long,
        value_name = "SLOPE",
        requires = "elevation",
        allow_negative_numbers = true
    )]
    #[arg(value_parser = Setting::<Rulebook>::named("max_slope"))]
    max_slope: Option<Value>,

    /// The unit of the heights, such as m or ft [default: the file's, or that of the cell size]
    #[arg(long, value_name = "UNIT", requires = "elevation", value_parser = parse_length_unit)]
    pub height_unit: Option<f64>,

    /// Take -9999 and the like for heights, and not for missing cells
    #[arg(long, requires = "elevation")]
    pub keep_voids: bool,

    /// Measure steps in metres on the globe [default: if the map's lengths are off by over 2%]
    #[arg(long)]
    geodesic: bool,

    /// Measure steps in map units, even degrees
    #[arg(long, conflicts_with = "geodesic")]
    planar: bool,
}

#[derive(Clone, PartialEq)]
enum WalkFlag {
    Named(Walk),
    Table(PathBuf),
}

fn parse_walk(text: &str) -> Result<WalkFlag, String> {
    let named = Setting::<Rulebook>::named("walk").alone(&Value::Text(text.to_owned()));
    match named.map(|rulebook| rulebook.walk().cloned()) {
        Ok(walk) => Ok(WalkFlag::Named(walk.expect("it was set"))),
        Err(_) if text == "-" || Path::new(text).exists() => Ok(WalkFlag::Table(text.into())),
        Err(refusal) => Err(format!("{refusal}, and there is no such file")),
    }
}

impl TerrainArgs {
    /// As rise over run.
    pub fn max_slope(&self, is_georeferenced: bool) -> Result<Option<f64>> {
        let Some(given) = &self.max_slope else {
            return Ok(None);
        };
        if is_georeferenced {
            ignatius_geo::defaults::check_slope(given)?;
        }
        let rulebook = Setting::<Rulebook>::named("max_slope").alone(given);
        Ok(rulebook.map_err(|refusal| anyhow!(refusal))?.max_slope())
    }

    /// The one that was named.
    pub fn walk(&self, decimal: Option<Decimal>) -> Result<Option<Walk>> {
        let named = |flag: &WalkFlag| match flag {
            WalkFlag::Named(walk) => Ok(walk.clone()),
            WalkFlag::Table(path) => input::read(path, |source| {
                ignatius_formats::read_slopes_with(source, decimal)
            }),
        };
        self.walk.as_ref().map(named).transpose()
    }

    /// `None` leaves it to the raster.
    pub fn geodesic(&self) -> Option<bool> {
        (self.geodesic || self.planar).then_some(self.geodesic)
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let table = match &self.walk {
            Some(WalkFlag::Table(path)) => Some(&**path),
            _ => None,
        };
        self.elevation.as_deref().into_iter().chain(table)
    }
}

//! The flags that make slopes count, and that measure steps on the globe.

use crate::input;
use anyhow::{Result, bail};
use ignatius::Walk;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Slopes and the globe")]
pub struct TerrainArgs {
    /// A raster of heights on the same grid, which makes slopes count. With no grid of weights,
    /// all ground is alike
    #[arg(long, value_name = "FILE")]
    pub elevation: Option<PathBuf>,

    /// How slopes count: tobler or naismith, in seconds; surface; naismith:A,B,C,D[,SLOPE] with
    /// r.walk's coefficients; or a file of slope,factor [default: tobler]
    #[arg(long, value_name = "MODEL", requires = "elevation", value_parser = parse_walk)]
    walk: Option<WalkFlag>,

    /// Forbid steps that rise or fall by more than this times their length
    #[arg(
        long,
        value_name = "SLOPE",
        requires = "elevation",
        allow_negative_numbers = true
    )]
    pub max_slope: Option<f64>,

    /// Measure steps in metres on WGS 84, on a grid in degrees or Web Mercator [default: with
    /// --elevation, and for matrix and corridor]
    #[arg(long)]
    pub geodesic: bool,
}

#[derive(Clone, PartialEq)]
enum WalkFlag {
    Named(Walk),
    Table(PathBuf),
}

fn parse_walk(text: &str) -> Result<WalkFlag> {
    let name = text.to_ascii_lowercase();
    Ok(WalkFlag::Named(
        match (&*name, name.strip_prefix("naismith:")) {
            ("tobler", _) => Walk::Tobler,
            ("naismith", _) => Walk::NAISMITH,
            ("surface", _) => Walk::Surface,
            (_, Some(list)) => naismith(list)?,
            _ if text == "-" || Path::new(text).exists() => {
                return Ok(WalkFlag::Table(text.into()));
            }
            _ => bail!(
                "expected tobler, naismith, surface, naismith:A,B,C,D or a file, but there is no such file"
            ),
        },
    ))
}

/// The numbers are in the order of r.walk's `walk_coeff` and `slope_factor`.
fn naismith(list: &str) -> Result<Walk> {
    let numbers: Result<Vec<f64>, _> = list
        .split(',')
        .map(|number| number.trim().parse())
        .collect();
    match (numbers.as_deref(), Walk::NAISMITH) {
        (Ok(&[level, up, down, steep_down]), Walk::Naismith { steep_slope, .. })
        | (Ok(&[level, up, down, steep_down, steep_slope]), _) => Ok(Walk::Naismith {
            level,
            up,
            down,
            steep_down,
            steep_slope,
        }),
        _ => bail!("expected four or five numbers, such as naismith:0.72,6,1.9998,-1.9998,-0.2125"),
    }
}

impl TerrainArgs {
    pub fn walk(&self) -> Result<Walk> {
        match &self.walk {
            None => Ok(Walk::default()),
            Some(WalkFlag::Named(walk)) => Ok(walk.clone()),
            Some(WalkFlag::Table(path)) => input::read(path, ignatius_formats::read_slopes),
        }
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        let table = match &self.walk {
            Some(WalkFlag::Table(path)) => Some(&**path),
            _ => None,
        };
        self.elevation.as_deref().into_iter().chain(table)
    }
}

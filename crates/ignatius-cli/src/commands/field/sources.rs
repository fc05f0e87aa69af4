//! The sources of `field`, and what `--nearest` calls them.

use crate::grid_args::{PlacingArgs, parse_lonlat};
use crate::messages::note;
use anyhow::{Context, Result, bail};
use ignatius::{Cost, Source};
use ignatius_formats::{Map, Place, Site, Starts};
use std::collections::HashSet;
use std::hash::Hash;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "Sources")]
#[group(required = true, multiple = true)]
pub struct SourceArgs {
    /// A source, counted from 0,0 at the top left, and the cost that it starts at; or a symbol of a text
    /// map. It may be repeated
    #[arg(long, value_name = "[PLANE,]ROW,COL[,START]", allow_hyphen_values = true, value_parser = |text: &str| Place::parse(text, false))]
    from: Vec<(Place, Option<Cost>)>,

    /// A source in the map coordinates of a GeoTIFF or ESRI ASCII grid; may be repeated
    #[arg(long, value_name = "X,Y[,START]", allow_hyphen_values = true, value_parser = |text: &str| Place::parse(text, true))]
    from_xy: Vec<(Place, Option<Cost>)>,

    /// A source by its longitude and latitude on WGS 84; may be repeated
    #[arg(long, value_name = "LON,LAT[,START]", allow_hyphen_values = true, value_parser = parse_lonlat)]
    from_lonlat: Vec<(Place, Option<Cost>)>,

    /// A table with the columns row,col or x,y or lon,lat; a .geojson, .shp, .zip or .gpkg; or a raster of ids on the same grid
    #[arg(long, value_name = "FILE")]
    pub sources: Option<PathBuf>,
}

pub struct Sources {
    pub sites: Vec<Site>,
    /// Every cell of every site.
    pub cells: Vec<Source>,
    /// For each of those, its place among the sites.
    pub owners: Vec<usize>,
}

impl SourceArgs {
    /// Those that may be symbols.
    pub fn places(&self) -> Vec<Place> {
        self.from.iter().map(|source| source.0).collect()
    }

    pub fn list(
        &self,
        map: &Map,
        placing: &PlacingArgs,
        starts: Starts,
        towards: bool,
    ) -> Result<Sources> {
        let meant = |&parsed| match map.planes() {
            Some(_) => Place::in_stack(parsed),
            None => Ok(parsed),
        };
        let from: Vec<_> =
            (self.from.iter().map(meant).collect::<Result<_, _>>()).context("--from")?;
        let flags = [
            ("--from", &*from),
            ("--from-xy", &self.from_xy),
            ("--from-lonlat", &self.from_lonlat),
        ];
        let sites = placing.sources(map, "source", &flags, self.sources.as_deref(), starts)?;
        let (mut cells, mut owners) = (Vec::new(), Vec::new());
        for (owner, site) in sites.iter().enumerate() {
            for (index, &cell) in site.cells.iter().enumerate() {
                let start = site.starts.get(index).copied().unwrap_or(0.into());
                cells.push(Source::new(
                    cell,
                    if towards {
                        start
                    } else {
                        map.with_first_fight(cell, start)
                    },
                ));
                owners.push(owner);
            }
        }
        Ok(Sources {
            sites,
            cells,
            owners,
        })
    }
}

impl Sources {
    /// What a raster holds for each source: its site's id if all ids are whole numbers, and
    /// otherwise its site's number.
    pub fn whole_ids(&self) -> Result<Vec<i64>> {
        let whole = |site: &Site| match site.id {
            Some(_) => site.whole_id().filter(|&id| id != -1),
            None => Some(site.number as i64),
        };
        let ids = self.sites.iter().map(whole).collect::<Option<Vec<_>>>();
        self.labels()?;
        let ids = ids.filter(|ids| first_repeat(ids).is_none()).unwrap_or_else(|| {
            note(
                "a raster holds only ids that are different whole numbers, and not -1, so --nearest \
                 numbers the sources from 0; a .geojson or .gpkg keeps their ids",
            );
            self.sites.iter().map(|site| site.number as i64).collect()
        });
        Ok(self.owners.iter().map(|&owner| ids[owner]).collect())
    }

    /// The id of each site, or else its number.
    pub fn labels(&self) -> Result<Vec<String>> {
        let labels: Vec<_> = self.sites.iter().map(Site::label).collect();
        match first_repeat(&labels) {
            Some(label) => bail!(
                "{label} is an id in --sources and the number of a source given by a flag; list all in the file"
            ),
            None => Ok(labels),
        }
    }
}

fn first_repeat<T: Hash + Eq>(items: &[T]) -> Option<&T> {
    let mut seen = HashSet::new();
    items.iter().find(|&item| !seen.insert(item))
}

//! The flags that say how sources, goals and sites are found on the grid.

use super::layer::LayerFlag;
use crate::advice::{Reporter, advise};
use crate::input;
use crate::messages::warn;
use anyhow::{Context, Result, ensure};
use ignatius::Cost;
use ignatius_formats::{Map, Place, Placing, Site, Starts};
use std::path::Path;

#[derive(clap::Args)]
#[command(next_help_heading = "Placing")]
pub struct PlacingArgs {
    /// The column or field that holds ids; entries that share one count as one
    /// [default: numbers from 0]
    #[arg(long, value_name = "NAME")]
    pub id_field: Option<String>,

    /// Move a place on a wall, or just outside, to the nearest open cell within this distance, in
    /// the unit that steps are measured in
    #[arg(long, value_name = "DISTANCE", value_parser = parse_distance)]
    snap: Option<f64>,

    /// Leave out places that are outside the grid
    #[arg(long)]
    skip_outside: bool,

    #[command(flatten)]
    pub layer: LayerFlag,
}

pub fn parse_distance(text: &str) -> Result<f64> {
    let distance = text.parse().ok().filter(|&distance| distance >= 0.0);
    distance.context("expected a number, zero or more")
}

pub fn parse_budget(text: &str) -> Result<Cost> {
    let budget = text
        .parse()
        .ok()
        .filter(|cost: &Cost| !cost.to_f64().is_nan());
    budget.context("expected a number")
}

/// Parses `LON,LAT`, and perhaps a third number.
pub fn parse_lonlat(text: &str) -> Result<(Place, Option<Cost>)> {
    Ok(match Place::parse(text, true)? {
        (Place::Point(point), extra) => (Place::LonLat(point), extra),
        other => other,
    })
}

/// The places of one flag, each with any start value.
pub type Flagged<'a> = (&'a str, &'a [(Place, Option<Cost>)]);

impl PlacingArgs {
    /// The sites of some `flags` and then of a `file`, numbered in that order. There is at least one
    /// with an open cell. Messages call each a `noun`.
    pub fn sites(
        &self,
        map: &Map,
        noun: &str,
        flags: &[Flagged],
        file: Option<&Path>,
    ) -> Result<Vec<Site>> {
        self.sources(map, noun, flags, file, Starts::Unused)
    }

    /// Like [`Self::sites`], for sites that may have start values.
    pub fn sources(
        &self,
        map: &Map,
        noun: &str,
        flags: &[Flagged],
        file: Option<&Path>,
        starts: Starts,
    ) -> Result<Vec<Site>> {
        let mut placing = Placing::default();
        placing.id_field.clone_from(&self.id_field);
        placing.starts = starts;
        (placing.snap, placing.skip_outside) = (self.snap, self.skip_outside);
        let (reporter, mut sites, mut count) = (&mut Reporter::reading(), Vec::new(), 0);
        let mut add = |mut found: Vec<Site>, listed: usize| {
            found.iter_mut().for_each(|site| site.number += count);
            sites.append(&mut found);
            count += listed;
        };
        for &(flag, places) in flags {
            let found = placing.place(places, map, reporter).map_err(advise);
            add(found.with_context(|| flag.to_owned())?, places.len());
        }
        if let Some(path) = file {
            add(
                input::read(path, |source| {
                    placing.read(source.or_layer(self.layer.name()), map, reporter)
                })?,
                0,
            );
        }
        ensure!(!sites.is_empty(), "no {noun} is on the grid");
        self.check_walls(map, noun, &sites)?;
        Ok(sites)
    }

    fn check_walls(&self, map: &Map, noun: &str, sites: &[Site]) -> Result<()> {
        const MOST_NAMED: usize = 5;
        let first_cell = |site: &Site| site.cells.first().copied();
        let are_walled = map.test_each(sites, first_cell, |site| site.is_walled(map));
        let pairs = sites.iter().zip(are_walled);
        let walled =
            Vec::from_iter(pairs.filter_map(|(site, is_walled)| is_walled.then_some(site)));
        let Some((first, others)) = walled.split_first() else {
            return Ok(());
        };
        let mut fault = format!("the {noun} {first} is on a wall");
        if !others.is_empty() {
            let named: Vec<_> = others
                .iter()
                .take(MOST_NAMED)
                .map(ToString::to_string)
                .collect();
            let rest = if others.len() > MOST_NAMED {
                "; ..."
            } else {
                ""
            };
            fault += &format!(", like {} more ({}{rest})", others.len(), named.join("; "));
        }
        let advice = match self.snap {
            Some(reach) => format!("no open cell is within --snap {reach}"),
            None => "--snap DISTANCE moves it to the nearest open cell".to_owned(),
        };
        ensure!(
            walled.len() < sites.len(),
            "{fault}, so no cell can be reached; {advice}"
        );
        warn(format_args!("{fault}, and is passed over; {advice}"));
        Ok(())
    }
}

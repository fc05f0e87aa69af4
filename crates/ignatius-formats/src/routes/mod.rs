//! Writes routes as text, JSON, CSV and GeoJSON.
//!
//! Each answer is rendered by itself, so that threads can do it.

mod csv;
mod json;
mod text;

pub(crate) use json::Total;

use crate::{GeoJson, Map, Observer};
use ignatius::{Cell, Cost};
use std::io::{self, Write};

/// A way to write routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RouteFormat {
    /// For people: the cost, then the straight legs.
    Text,
    /// An object on a line for each query.
    Json,
    /// A row for each cell.
    Csv,
    /// A collection, with a feature for each query.
    Geojson,
}

/// The outcome of one query.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The start.
    pub from: Cell,
    /// The goal.
    pub to: Cell,
    /// The route, or why there is none.
    pub outcome: Result<Walk, &'static str>,
    /// The cost that a file of queries gives.
    pub expected: Option<f64>,
    /// For a route that was priced, the least cost between its ends.
    pub optimal: Option<Cost>,
    /// Where a partial route would do, whether the goal was reached. If not, `to` is its end.
    pub reached_goal: Option<bool>,
}

impl Answer {
    /// Whether there is a route, but only a partial one.
    pub fn stops_short(&self) -> bool {
        self.outcome.is_ok() && self.reached_goal == Some(false)
    }
}

/// A route that was found.
#[derive(Clone, Debug)]
pub struct Walk {
    /// Its cells, of which there is at least one.
    pub cells: Vec<Cell>,
    /// The cost so far at each.
    pub times: Vec<Cost>,
    /// The distance walked, unless the route was priced and not found.
    pub length: Option<f64>,
}

impl Walk {
    /// The total.
    pub fn cost(&self) -> Cost {
        self.times[self.steps()]
    }

    fn steps(&self) -> usize {
        self.cells.len() - 1
    }
}

/// Writes a beginning, then each answer, then an end.
#[derive(Clone, Copy)]
pub struct RouteWriter<'a> {
    /// How to write.
    pub format: RouteFormat,
    /// The map that the routes cross.
    pub map: &'a Map,
    /// The coordinates that GeoJSON has.
    pub geojson: &'a GeoJson<'a>,
    /// Whether to leave out the cells.
    pub cost_only: bool,
    /// Whether text and JSON give each route's length. GeoJSON always does.
    pub with_length: bool,
}

impl RouteWriter<'_> {
    /// Writes what comes before the first answer.
    pub fn begin(&self, out: &mut dyn Write, observer: &mut dyn Observer) -> io::Result<()> {
        match self.format {
            RouteFormat::Csv => csv::begin(out, self),
            RouteFormat::Geojson => self.geojson.begin(out, observer),
            RouteFormat::Text | RouteFormat::Json => Ok(()),
        }
    }

    /// The answer to query `number`, counted from 1.
    pub fn render(&self, number: usize, answer: &Answer) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        match self.format {
            RouteFormat::Text => text::write(&mut out, self, answer),
            RouteFormat::Json => json::write_line(&mut out, self, answer),
            RouteFormat::Csv => csv::write(&mut out, self, number, answer),
            RouteFormat::Geojson => json::write_feature(&mut out, self, number, answer),
        }?;
        Ok(out)
    }

    /// Writes what comes after the last answer.
    pub fn end(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            RouteFormat::Geojson => GeoJson::end(out),
            _ => Ok(()),
        }
    }
}

/// Prints a cell as `row,col`, which [`Place::parse`](crate::Place::parse) reads.
#[derive(Clone, Copy, Debug)]
pub struct At(pub Cell);

impl std::fmt::Display for At {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{},{}", self.0.row, self.0.col)
    }
}

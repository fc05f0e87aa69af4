//! Writes routes as text, JSON, CSV and GeoJSON.
//!
//! Each answer is rendered by itself, so that threads can do it. Every value is a number or a
//! fixed phrase, and an exact cost can pass 2^53, so the formats are printed directly.

mod csv;
mod json;
mod text;

use super::{Map, extension_of};
use ignatius::{Cell, Cost};
use std::io::{self, Write};
use std::path::Path;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum RouteFormat {
    Text,
    Json,
    Csv,
    Geojson,
}

impl RouteFormat {
    /// The format that a file's extension asks for.
    pub fn of(path: &Path) -> Option<Self> {
        match &*extension_of(path) {
            "txt" | "" => Some(Self::Text),
            "json" | "jsonl" | "ndjson" => Some(Self::Json),
            "csv" => Some(Self::Csv),
            "geojson" => Some(Self::Geojson),
            _ => None,
        }
    }
}

/// The outcome of one query.
pub struct Answer {
    pub from: Cell,
    pub to: Cell,
    /// The route, or why there is none.
    pub outcome: Result<Walk, &'static str>,
    /// The cost that a file of queries gives.
    pub expected: Option<f64>,
    /// For a route that was priced, the least cost between its ends.
    pub optimal: Option<Cost>,
}

/// A route's cells, at least one, and the cost so far at each.
pub struct Walk {
    pub cells: Vec<Cell>,
    pub times: Vec<Cost>,
}

impl Walk {
    pub fn cost(&self) -> Cost {
        self.times[self.steps()]
    }

    fn steps(&self) -> usize {
        self.cells.len() - 1
    }
}

pub struct RouteWriter<'a> {
    pub format: RouteFormat,
    pub map: &'a Map,
    /// Whether to leave out the cells.
    pub cost_only: bool,
}

impl RouteWriter<'_> {
    pub fn begin(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            RouteFormat::Csv => csv::begin(out, self),
            RouteFormat::Geojson => json::begin_collection(out, self),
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

    pub fn end(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.format {
            RouteFormat::Geojson => writeln!(out, "\n]}}"),
            _ => Ok(()),
        }
    }
}

/// Prints a cell as the flags take it.
pub struct At(pub Cell);

impl std::fmt::Display for At {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{},{}", self.0.row, self.0.col)
    }
}

//! Writes routes as text, JSON, CSV and GeoJSON.
//!
//! Each answer is rendered by itself, so that threads can do it.

mod answer;
mod csv;
mod json;
mod text;
mod writer;

pub use answer::{Answer, TimedRoute};
pub(crate) use json::Total;
pub use writer::{RouteFormat, RouteWriter};

use crate::{GeoJson, Observer};
use std::io::{self, Write};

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

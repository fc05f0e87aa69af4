//! Writes the costs between sites as CSV, and their routes as GeoJSON.

use crate::write::routes::Total;
use crate::{GeoJson, Observer};
use ignatius::{Cost, Route};
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};

/// Writes a table with the columns `from,to,cost`.
pub struct MatrixWriter<'a, W: Write> {
    table: csv::Writer<W>,
    ids: Vec<Cow<'a, str>>,
}

impl<'a, W: Write> MatrixWriter<'a, W> {
    /// Writes the header. An id that a spreadsheet would take for a formula gets an apostrophe.
    pub fn new(out: W, ids: &'a [String]) -> io::Result<Self> {
        let as_text = |id: &'a String| match id.trim_start().starts_with(['=', '+', '-', '@'])
            || id.starts_with(['\t', '\r'])
        {
            true if !id.parse().is_ok_and(f64::is_finite) => Cow::Owned(format!("'{id}")),
            _ => Cow::Borrowed(&**id),
        };
        let mut table = csv::Writer::from_writer(out);
        table.write_record(["from", "to", "cost"]).map_err(as_io)?;
        Ok(Self {
            table,
            ids: ids.iter().map(as_text).collect(),
        })
    }

    /// Writes the costs from one site to each of the others, with `inf` where there is no route.
    pub fn write_row(&mut self, from: usize, costs: &[Option<Cost>]) -> io::Result<()> {
        for (to, cost) in costs.iter().enumerate().filter(|&(to, _)| to != from) {
            let cost = cost.unwrap_or(f64::INFINITY.into()).to_string();
            self.table
                .write_record([&*self.ids[from], &self.ids[to], &cost])
                .map_err(as_io)?;
        }
        self.table.flush()
    }
}

/// The crate's own conversion hides the kind of the error, and so a closed pipe.
fn as_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Writes a collection of routes between sites, a feature each.
pub struct NetworkWriter<'a, W> {
    out: W,
    geojson: &'a GeoJson<'a>,
    ids: &'a [String],
    is_empty: bool,
}

impl<'a, W: Write> NetworkWriter<'a, W> {
    /// Writes the beginning.
    pub fn new(
        mut out: W,
        geojson: &'a GeoJson<'a>,
        ids: &'a [String],
        observer: &mut dyn Observer,
    ) -> io::Result<Self> {
        geojson.begin(&mut out, observer)?;
        Ok(Self {
            out,
            geojson,
            ids,
            is_empty: true,
        })
    }

    /// Writes the route from one site to another, and its cost in the matrix. A line at any angle has
    /// its own price instead.
    pub fn write(&mut self, from: usize, to: usize, cost: Cost, route: &Route) -> io::Result<()> {
        #[derive(Serialize)]
        struct Properties<'a> {
            from: &'a str,
            to: &'a str,
            cost: Total,
            length: f64,
        }
        let properties = Properties {
            from: &self.ids[from],
            to: &self.ids[to],
            cost: Total(route.points().map_or(cost, |_| route.cost())),
            length: route.length(),
        };
        let is_first = std::mem::take(&mut self.is_empty);
        GeoJson::feature(
            &mut self.out,
            is_first,
            properties,
            Some(self.geojson.route_or_point(route)?),
        )
    }

    /// Writes the end.
    pub fn finish(mut self) -> io::Result<()> {
        GeoJson::end(&mut self.out)
    }
}

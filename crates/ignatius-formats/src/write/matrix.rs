//! Writes the costs between sites as CSV, and their routes and corridors as GeoJSON.

use crate::write::geojson::Geometry;
use crate::write::routes::Total;
use crate::write::table::{as_io, as_text};
use crate::{CostRows, GeoJson, Observer};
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
        let mut table = csv::Writer::from_writer(out);
        table.write_record(["from", "to", "cost"]).map_err(as_io)?;
        Ok(Self {
            table,
            ids: ids.iter().map(|id| as_text(id)).collect(),
        })
    }

    /// Writes the costs from one site to each of the others, with `inf` where there is no route.
    pub fn write_row(&mut self, from: usize, costs: &[Option<Cost>]) -> io::Result<()> {
        let others = costs
            .iter()
            .copied()
            .enumerate()
            .filter(|&(to, _)| to != from);
        self.write_costs(from, others)
    }

    /// The same to some of them, each given by its place among the ids.
    pub fn write_costs(
        &mut self,
        from: usize,
        costs: impl Iterator<Item = (usize, Option<Cost>)>,
    ) -> io::Result<()> {
        for (to, cost) in costs {
            let cost = cost.unwrap_or(f64::INFINITY.into()).to_string();
            (self
                .table
                .write_record([&*self.ids[from], &self.ids[to], &cost]))
            .map_err(as_io)?;
        }
        self.table.flush()
    }
}

/// What a [`NetworkWriter`] has written of each pair of sites.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NetworkPart {
    /// A plain table, whose features have no geometry.
    Costs,
    /// Lines, with their costs and lengths.
    Routes,
    /// Outlines, with the least cost and the most.
    Corridors,
}

impl NetworkPart {
    pub(crate) fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Costs => &["from", "to", "cost"],
            Self::Routes => &["from", "to", "cost", "length"],
            Self::Corridors => &["from", "to", "least", "cost"],
        }
    }
}

/// Writes a collection with a feature for each pair of sites: their route, their corridor, or only their cost.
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
        struct Measures {
            cost: Total,
            length: f64,
        }
        let measures = Measures {
            cost: Total(route.points().map_or(cost, |_| route.cost())),
            length: route.length(),
        };
        self.feature(
            [from, to],
            measures,
            Some(self.geojson.route_or_point(route)?),
        )
    }

    /// Writes a cost with no geometry, as a row of a table.
    pub fn write_cost(&mut self, from: usize, to: usize, cost: Option<Cost>) -> io::Result<()> {
        #[derive(Serialize)]
        struct Measures {
            cost: Option<Total>,
        }
        self.feature(
            [from, to],
            Measures {
                cost: cost.map(Total),
            },
            None,
        )
    }

    /// Writes the outline of the corridor from one site to another, as [`GeoJson::write_corridor`] does.
    pub fn write_corridor(
        &mut self,
        pair: [usize; 2],
        corridor: &dyn CostRows,
        [least, cost]: [f64; 2],
    ) -> io::Result<()> {
        #[derive(Serialize)]
        struct Measures {
            least: f64,
            cost: f64,
        }
        self.feature(
            pair,
            Measures { least, cost },
            self.geojson.corridor(corridor, &mut Vec::new())?,
        )
    }

    fn feature(
        &mut self,
        pair: [usize; 2],
        measures: impl Serialize,
        geometry: Option<Geometry>,
    ) -> io::Result<()> {
        #[derive(Serialize)]
        struct Properties<'a, Measures> {
            from: &'a str,
            to: &'a str,
            #[serde(flatten)]
            measures: Measures,
        }
        let ([from, to], is_first) = (
            pair.map(|site| &*self.ids[site]),
            std::mem::take(&mut self.is_empty),
        );
        GeoJson::feature(
            &mut self.out,
            is_first,
            Properties { from, to, measures },
            geometry,
        )
    }

    /// Writes the end.
    pub fn finish(mut self) -> io::Result<()> {
        GeoJson::end(&mut self.out)
    }
}

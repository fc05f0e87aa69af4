//! JSON, a line a query, and GeoJSON, a feature a query.

use super::{Answer, RouteWriter};
use crate::{Georeference, Note, NoteKind, Observer};
use ignatius::{Cell, Cost};
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;
use std::io::{self, Write};

/// Puts spaces between members, and prints floats as every other output does: 40, not 40.0.
struct Style;

impl Formatter for Style {
    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }

    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        write!(out, "{value}")
    }
}

fn write(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Style))?)
}

/// A cost with all its digits, even past 2^53.
struct Total(Cost);

impl Serialize for Total {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.exact() {
            Some(exact) => serializer.serialize_i128(exact),
            None => serializer.serialize_f64(self.0.to_f64()),
        }
    }
}

/// An array that is written as its items are made.
struct Array<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Array<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// What a route costs, or why there is none.
#[derive(Serialize)]
struct Summary {
    cost: Option<Total>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expected: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal: Option<Total>,
}

impl Summary {
    fn of(answer: &Answer) -> Self {
        let walk = answer.outcome.as_ref().ok();
        Self {
            cost: walk.map(|walk| Total(walk.cost())),
            steps: walk.map(|walk| walk.steps()),
            reason: answer.outcome.as_ref().err().copied(),
            expected: answer.expected,
            optimal: answer.optimal.map(Total),
        }
    }
}

fn centres(cells: &[Cell], geo: &Georeference) -> impl Serialize {
    Array(cells.iter().map(|&cell| geo.centre(cell)))
}

pub fn write_line(out: &mut Vec<u8>, writer: &RouteWriter, answer: &Answer) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<Cells, Times, Points> {
        #[serde(flatten)]
        summary: Summary,
        from: [usize; 2],
        to: [usize; 2],
        #[serde(skip_serializing_if = "Option::is_none")]
        cells: Option<Cells>,
        #[serde(skip_serializing_if = "Option::is_none")]
        times: Option<Times>,
        #[serde(skip_serializing_if = "Option::is_none")]
        xy: Option<Points>,
    }
    let (cells, times) = match &answer.outcome {
        Ok(walk) => (&walk.cells[..], &walk.times[..]),
        Err(_) => Default::default(),
    };
    let pair = |cell: &Cell| [cell.row, cell.col];
    let whole = !writer.cost_only;
    let line = Line {
        summary: Summary::of(answer),
        from: pair(&answer.from),
        to: pair(&answer.to),
        cells: whole.then(|| Array(cells.iter().map(pair))),
        times: whole.then(|| Array(times.iter().copied().map(Total))),
        xy: (writer.map.geo.as_ref().filter(|_| whole)).map(|geo| centres(cells, geo)),
    };
    write(&mut *out, &line)?;
    writeln!(out)
}

/// Coordinates stay in the grid's system, which the `crs` member of 2008's GeoJSON names. RFC 7946
/// dropped that member, but GDAL, and so QGIS, still reads it.
pub fn begin_collection(
    out: &mut dyn Write,
    writer: &RouteWriter,
    observer: &mut dyn Observer,
) -> io::Result<()> {
    write!(out, r#"{{"type": "FeatureCollection", "#)?;
    if let Some(geo) = &writer.map.geo {
        let name = match geo.epsg() {
            Some(4326) => Some("urn:ogc:def:crs:OGC:1.3:CRS84".to_owned()),
            Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
            None => geo.wkt(),
        };
        match name.map(serde_json::Value::from) {
            Some(name) => {
                write!(
                    out,
                    r#""crs": {{"type": "name", "properties": {{"name": {name}}}}}, "#
                )?;
            }
            None => observer.note(Note::new(
                NoteKind::Dropped,
                "the GeoJSON cannot name the grid's coordinate system; \
                 in your GIS, give its layer the same one as the grid",
            )),
        }
    }
    write!(out, r#""features": ["#)
}

pub fn write_feature(
    out: &mut Vec<u8>,
    writer: &RouteWriter,
    number: usize,
    answer: &Answer,
) -> io::Result<()> {
    #[derive(Serialize)]
    #[serde(tag = "type")]
    struct Feature<Geometry> {
        properties: Properties,
        geometry: Option<Geometry>,
    }
    #[derive(Serialize)]
    struct Properties {
        query: usize,
        #[serde(flatten)]
        summary: Summary,
        from_row: usize,
        from_col: usize,
        to_row: usize,
        to_col: usize,
    }
    #[derive(Serialize)]
    #[serde(tag = "type")]
    struct LineString<Points> {
        coordinates: Points,
    }
    let picture = Georeference::of_picture();
    let geo = writer.map.geo.as_ref().unwrap_or(&picture);
    // A line needs two points.
    let still = [answer.from; 2];
    let walk = answer.outcome.as_ref().ok().filter(|_| !writer.cost_only);
    let cells = walk.map(|walk| {
        if walk.steps() == 0 {
            &still
        } else {
            &walk.cells[..]
        }
    });
    let feature = Feature {
        properties: Properties {
            query: number,
            summary: Summary::of(answer),
            from_row: answer.from.row,
            from_col: answer.from.col,
            to_row: answer.to.row,
            to_col: answer.to.col,
        },
        geometry: cells.map(|cells| LineString {
            coordinates: centres(cells, geo),
        }),
    };
    writeln!(out, "{}", if number > 1 { "," } else { "" })?;
    write(out, &feature)
}

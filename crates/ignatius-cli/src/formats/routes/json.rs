//! JSON, a line a query, and GeoJSON, a feature a query.

use super::{Answer, At, RouteWriter};
use crate::formats::Georeference;
use crate::formats::messages::warn;
use ignatius::Cell;
use std::io::{self, Write};

/// The members that say what a route costs, or why there is none.
fn write_summary(out: &mut Vec<u8>, answer: &Answer) -> io::Result<()> {
    match &answer.outcome {
        Ok(walk) => write!(out, r#""cost": {}, "steps": {}"#, walk.cost(), walk.steps())?,
        Err(reason) => write!(out, r#""cost": null, "reason": "{reason}""#)?,
    }
    if let Some(expected) = answer.expected {
        write!(out, r#", "expected": {expected}"#)?;
    }
    if let Some(optimal) = answer.optimal {
        write!(out, r#", "optimal": {optimal}"#)?;
    }
    Ok(())
}

fn write_array<T>(
    out: &mut Vec<u8>,
    key: &str,
    items: &[T],
    write: impl Fn(&mut Vec<u8>, &T) -> io::Result<()>,
) -> io::Result<()> {
    write!(out, r#", "{key}": ["#)?;
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(out, item)?;
    }
    write!(out, "]")
}

fn write_points(
    out: &mut Vec<u8>,
    key: &str,
    cells: &[Cell],
    geo: &Georeference,
) -> io::Result<()> {
    write_array(out, key, cells, |out, &cell| {
        let [x, y] = geo.centre(cell);
        write!(out, "[{x},{y}]")
    })
}

pub fn write_line(out: &mut Vec<u8>, writer: &RouteWriter, answer: &Answer) -> io::Result<()> {
    write!(out, "{{")?;
    write_summary(out, answer)?;
    write!(
        out,
        r#", "from": [{}], "to": [{}]"#,
        At(answer.from),
        At(answer.to)
    )?;
    if !writer.cost_only {
        let (cells, times) = match &answer.outcome {
            Ok(walk) => (&walk.cells[..], &walk.times[..]),
            Err(_) => Default::default(),
        };
        write_array(out, "cells", cells, |out, &cell| {
            write!(out, "[{}]", At(cell))
        })?;
        write_array(out, "times", times, |out, time| write!(out, "{time}"))?;
        if let Some(geo) = &writer.map.geo {
            write_points(out, "xy", cells, geo)?;
        }
    }
    writeln!(out, "}}")
}

/// Coordinates stay in the grid's system, which the `crs` member of 2008's GeoJSON names. RFC 7946
/// dropped that member, but GDAL, and so QGIS, still reads it.
pub fn begin_collection(out: &mut dyn Write, writer: &RouteWriter) -> io::Result<()> {
    write!(out, r#"{{"type": "FeatureCollection", "#)?;
    if let Some(geo) = &writer.map.geo {
        let name = geo.crs.as_ref().and_then(|crs| match crs.epsg() {
            Some(4326) => Some("urn:ogc:def:crs:OGC:1.3:CRS84".to_owned()),
            Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
            None => crs.wkt().filter(|wkt| wkt.contains('[')),
        });
        match name.map(serde_json::Value::from) {
            Some(name) => {
                write!(
                    out,
                    r#""crs": {{"type": "name", "properties": {{"name": {name}}}}}, "#
                )?;
            }
            None => warn(
                "the GeoJSON cannot name the grid's coordinate system; \
                 in your GIS, give its layer the same one as the grid",
            ),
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
    writeln!(out, "{}", if number > 1 { "," } else { "" })?;
    write!(
        out,
        r#"{{"type": "Feature", "properties": {{"query": {number}, "#
    )?;
    write_summary(out, answer)?;
    for (end, Cell { row, col }) in [("from", answer.from), ("to", answer.to)] {
        write!(out, r#", "{end}_row": {row}, "{end}_col": {col}"#)?;
    }
    let cells = match &answer.outcome {
        // A line needs two points.
        Ok(walk) if !writer.cost_only && walk.steps() == 0 => &[answer.from; 2],
        Ok(walk) if !writer.cost_only => &walk.cells[..],
        _ => return write!(out, r#"}}, "geometry": null}}"#),
    };
    write!(out, r#"}}, "geometry": {{"type": "LineString""#)?;
    let picture = Georeference::of_picture();
    write_points(
        out,
        "coordinates",
        cells,
        writer.map.geo.as_ref().unwrap_or(&picture),
    )?;
    write!(out, "}}}}")
}

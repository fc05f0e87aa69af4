//! Writes GeoJSON: routes as lines, and contours and catchments as polygons.

mod outline;
mod regions;

use crate::crs::{Conversion, Crs};
use crate::error::{Result, bail};
use crate::write::line::{Leg, legs};
use crate::{ErrorKind, Georeference, Map, Note, NoteKind, Observer};
use ignatius::{Cell, Route};
use serde::{Deserialize, Serialize};
use serde_json::ser::Formatter;
use std::io::{self, Write};

/// Longitudes and latitudes are rounded to the inverse of this, a tenth of a millimetre.
const PRECISION: f64 = 1e9;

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

pub(crate) fn write_json(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Style))?)
}

type Line = Vec<[f64; 2]>;

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", content = "coordinates")]
pub(crate) enum Geometry {
    Point([f64; 2]),
    LineString(Line),
    MultiLineString(Vec<Line>),
    MultiPolygon(Vec<Vec<Line>>),
}

/// Writes a collection of features on one map, in its own coordinates or in WGS 84.
pub struct GeoJson<'a> {
    map: &'a Map,
    geo: Georeference,
    to_wgs84: Option<Conversion>,
}

impl<'a> GeoJson<'a> {
    /// With `wgs84`, coordinates are longitudes and latitudes, as web maps need. That fails if the
    /// map's system is unknown or cannot be converted.
    pub fn new(map: &'a Map, wgs84: bool, observer: &mut dyn Observer) -> Result<Self> {
        let geo = map.geo.clone().unwrap_or_else(Georeference::of_picture);
        let to_wgs84 = match &geo.crs {
            _ if !wgs84 => None,
            Some(crs) => Some(
                Conversion::new(crs, &Crs::wgs84())?.checked(&map.frame_or_picture(), observer)?,
            ),
            None if map.is_in_degrees() => Some(Conversion::NONE),
            None => bail!(
                ErrorKind::System =>
                "the grid names no coordinate system to convert from; give it one with gdal_translate -a_srs"
            ),
        };
        Ok(Self { map, geo, to_wgs84 })
    }

    /// That of the coordinates.
    pub(crate) fn system(&self) -> Option<Crs> {
        match self.to_wgs84 {
            Some(_) => Some(Crs::wgs84()),
            None => self.geo.crs.clone(),
        }
    }

    /// The grid's own system is named by the `crs` member of 2008's GeoJSON. RFC 7946 dropped that
    /// member, but GDAL, and so QGIS, still reads it.
    pub(crate) fn begin(&self, out: &mut dyn Write, observer: &mut dyn Observer) -> io::Result<()> {
        self.map.check_flat("GeoJSON")?;
        write!(out, r#"{{"type": "FeatureCollection", "#)?;
        if self.map.geo.is_some() && self.to_wgs84.is_none() {
            let name = match self.geo.epsg() {
                Some(4326) => Some("urn:ogc:def:crs:OGC:1.3:CRS84".to_owned()),
                Some(code) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
                None => self.geo.wkt(),
            };
            match name.map(serde_json::Value::from) {
                Some(name) => write!(
                    out,
                    r#""crs": {{"type": "name", "properties": {{"name": {name}}}}}, "#
                )?,
                None => observer.note(Note::new(
                    NoteKind::Dropped,
                    "the GeoJSON cannot name the grid's coordinate system; \
                     in your GIS, give its layer the same one as the grid",
                )),
            }
        }
        write!(out, r#""features": ["#)
    }

    pub(crate) fn feature(
        out: &mut dyn Write,
        is_first: bool,
        properties: impl Serialize,
        geometry: Option<Geometry>,
    ) -> io::Result<()> {
        #[derive(Serialize)]
        #[serde(tag = "type")]
        struct Feature<Properties> {
            properties: Properties,
            geometry: Option<Geometry>,
        }
        writeln!(out, "{}", if is_first { "" } else { "," })?;
        write_json(
            out,
            &Feature {
                properties,
                geometry,
            },
        )
    }

    pub(crate) fn end(out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\n]}}")
    }

    /// Like [`Self::route`], but a point for a route of one cell, as a line of no length is not valid.
    pub(crate) fn route_or_point(&self, route: &Route) -> io::Result<Geometry> {
        let cells = route.cells();
        Ok(match self.route(cells, route.points())? {
            Geometry::LineString(line) if cells.len() == 1 => Geometry::Point(line[0]),
            lines => lines,
        })
    }

    /// A route through its `points`, or else the centres of its cells. It is cut at edges that wrap, and
    /// in WGS 84 at the antimeridian. A link is a straight line.
    pub(crate) fn route(
        &self,
        cells: &[Cell],
        points: Option<&[[f64; 2]]>,
    ) -> io::Result<Geometry> {
        let centre = |cell: Cell| [cell.row as f64 + 0.5, cell.col as f64 + 0.5];
        let mut lines = vec![vec![self.point(centre(cells[0]))?]];
        for Leg {
            end,
            last_step: pair,
        } in legs(cells, points)
        {
            let (from, to) = (centre(pair[0]), centre(pair[1]));
            let offset = self.map.move_between(pair[0], pair[1]);
            if let Some(offset) = offset.map(|(down, right)| [down as f64, right as f64])
                && [0, 1].map(|axis| from[axis] + offset[axis]) != to
            {
                // The share of the step that comes before the first edge.
                let counts = [self.map.rows(), self.map.cols()];
                let room = |axis: usize| {
                    if offset[axis] > 0.0 {
                        counts[axis] as f64 - from[axis]
                    } else {
                        from[axis]
                    }
                };
                let share = (room(0) / offset[0].abs()).min(room(1) / offset[1].abs());
                let out = self.point([0, 1].map(|axis| from[axis] + offset[axis] * share))?;
                lines.last_mut().expect("there is a line").push(out);
                lines.push(vec![self.point(
                    [0, 1].map(|axis| to[axis] - offset[axis] * (1.0 - share)),
                )?]);
            }
            lines
                .last_mut()
                .expect("there is a line")
                .push(self.point(end.map(|at| at + 0.5))?);
        }
        if self.to_wgs84.is_some() {
            lines = lines.into_iter().flat_map(cut_at_antimeridian).collect();
        }
        // A line needs two points.
        lines
            .iter_mut()
            .filter(|line| line.len() == 1)
            .for_each(|line| line.push(line[0]));
        Ok(match <[Line; 1]>::try_from(lines) {
            Ok([line]) => Geometry::LineString(line),
            Err(lines) => Geometry::MultiLineString(lines),
        })
    }

    /// The coordinates of a point that is some rows and columns from the grid's corner.
    fn point(&self, [row, col]: [f64; 2]) -> io::Result<[f64; 2]> {
        let point = self.geo.point(row, col);
        let Some(conversion) = &self.to_wgs84 else {
            return Ok(point);
        };
        let point = conversion.apply(point).map_err(io::Error::other)?;
        Ok(point.map(|degrees| (degrees * PRECISION).round() / PRECISION))
    }
}

/// The same longitude, within half a turn of `middle`.
fn near(longitude: f64, middle: f64) -> f64 {
    match (middle - longitude) / 360.0 {
        -0.5..=0.5 => longitude,
        turns => ((longitude + turns.round() * 360.0) * PRECISION).round() / PRECISION,
    }
}

fn cut_at_antimeridian(points: Line) -> Vec<Line> {
    let (mut lines, mut line) = (Vec::new(), Line::new());
    for [longitude, y] in points {
        // A point on the antimeridian stays on the side of the one before it.
        let mut x = line
            .last()
            .map_or(near(longitude, 0.0), |last| near(longitude, last[0]));
        if let Some(&[last_x, last_y]) = line.last().filter(|_| x.abs() > 180.0) {
            let edge = 180_f64.copysign(x);
            let crossing = last_y + (y - last_y) * (edge - last_x) / (x - last_x);
            line.extend((last_x != edge).then_some([edge, crossing]));
            let before = std::mem::replace(&mut line, vec![[-edge, crossing]]);
            lines.extend((before.len() > 1).then_some(before));
            x = near(x, 0.0);
        }
        line.push([x, y]);
    }
    lines.push(line);
    lines
}

//! The table of one layer of a GeoPackage.

use super::draft::{Feature, LayerDraft};
use crate::error::{OrInvalid, Result};
use crate::sqlite::identifier;
use crate::write::geojson::Geometry;
use crate::write::matrix::NetworkPart;
use geozero::wkb::{WkbDialect, WkbWriter};
use geozero::{CoordDimensions, GeomProcessor};
use rusqlite::types::Value as Sql;
use rusqlite::{Connection, params_from_iter};
use serde_json::Value;

pub const GEOMETRY_COLUMN: &str = "geom";
/// These are real numbers, also in a layer where all of them happen to be whole.
const MEASURES: [&str; 5] = ["cost", "least", "length", "expected", "optimal"];

/// The least and the greatest x, then the same of y.
pub type Envelope = [f64; 4];

/// What all the features of a layer need.
pub struct Schema {
    /// The name and the type of each property.
    columns: Vec<(String, &'static str)>,
    geometry: Option<&'static str>,
    pub envelope: Option<Envelope>,
}

impl Schema {
    pub fn of(layer: &LayerDraft) -> Result<Self> {
        let known = layer.part.map_or(&[][..], NetworkPart::columns);
        let kind = |name| {
            if MEASURES.contains(name) {
                "REAL"
            } else {
                "TEXT"
            }
        };
        let mut schema = Self {
            columns: Vec::from_iter(known.iter().map(|name| (name.to_string(), kind(name)))),
            geometry: None,
            envelope: None,
        };
        layer.each(|feature| {
            schema.admit(feature);
            Ok(())
        })?;
        Ok(schema)
    }

    fn admit(
        &mut self,
        Feature {
            properties,
            geometry,
        }: Feature,
    ) {
        for (name, value) in properties {
            let is_rounded = |whole: i64| whole.unsigned_abs() > 1 << f64::MANTISSA_DIGITS;
            let kind = match &value {
                Value::String(_) => "TEXT",
                Value::Bool(_) => "BOOLEAN",
                _ if MEASURES.contains(&&*name) && !value.as_i64().is_some_and(is_rounded) => {
                    "REAL"
                }
                _ => "INTEGER",
            };
            match self.columns.iter_mut().find(|column| column.0 == name) {
                Some(column) if kind == "INTEGER" => column.1 = kind,
                Some(_) => {}
                None => self.columns.push((name, kind)),
            }
        }
        let Some(geometry) = geometry else { return };
        let kind = match geometry {
            Geometry::Point(_) => "POINT",
            Geometry::LineString(_) => "LINESTRING",
            Geometry::MultiLineString(_) => "MULTILINESTRING",
            Geometry::MultiPolygon(_) => "MULTIPOLYGON",
        };
        self.geometry = Some(if self.geometry.is_none_or(|known| known == kind) {
            kind
        } else {
            "GEOMETRY"
        });
        self.envelope = self
            .envelope
            .into_iter()
            .chain(envelope_of(&geometry))
            .reduce(union);
    }

    pub fn geometry_type(&self) -> &'static str {
        self.geometry.unwrap_or("GEOMETRY")
    }

    /// Makes the table, and fills it with geometries in the system that has this id.
    pub fn write(&self, database: &Connection, layer: &LayerDraft, system: i32) -> Result<()> {
        let geometry = (!layer.is_table()).then(|| (GEOMETRY_COLUMN, self.geometry_type()));
        let columns = Vec::from_iter(
            geometry
                .into_iter()
                .chain(self.columns.iter().map(|(name, kind)| (&**name, *kind))),
        );
        let declared = String::from_iter(
            columns
                .iter()
                .map(|(name, kind)| format!(", {} {kind}", identifier(name))),
        );
        let table = identifier(&layer.name);
        let create = format!(
            "CREATE TABLE {table} (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL{declared})"
        );
        database.execute(&create, [])?;
        let mut insert = database.prepare(&format!(
            "INSERT INTO {table} VALUES (NULL{})",
            ", ?".repeat(columns.len())
        ))?;
        layer.each(
            |Feature {
                 properties,
                 geometry,
             }| {
                let mut row = Vec::new();
                if !layer.is_table() {
                    let blob = geometry
                        .map(|geometry| blob_of(&geometry, system))
                        .transpose();
                    row.push(blob.or_invalid("a geometry cannot be stored")?.into());
                }
                for (name, _) in &self.columns {
                    let value = properties.iter().find(|property| property.0 == *name);
                    row.push(match value.map(|property| &property.1) {
                        Some(Value::String(text)) => Sql::Text(text.clone()),
                        Some(&Value::Bool(flag)) => flag.into(),
                        Some(Value::Number(number)) if number.is_f64() => number.as_f64().into(),
                        Some(Value::Number(number)) => (number.as_i64())
                            .or_invalid(format_args!(
                                "{number} is past the largest integer of a GeoPackage"
                            ))?
                            .into(),
                        _ => Sql::Null,
                    });
                }
                insert.execute(params_from_iter(row))?;
                Ok(())
            },
        )
    }
}

fn union(a: Envelope, b: Envelope) -> Envelope {
    [
        a[0].min(b[0]),
        a[1].max(b[1]),
        a[2].min(b[2]),
        a[3].max(b[3]),
    ]
}

/// `None` for an empty geometry.
fn envelope_of(geometry: &Geometry) -> Option<Envelope> {
    let lines: Vec<&[[f64; 2]]> = match geometry {
        Geometry::Point(point) => vec![std::slice::from_ref(point)],
        Geometry::LineString(line) => vec![line],
        Geometry::MultiLineString(lines) => lines.iter().map(Vec::as_slice).collect(),
        Geometry::MultiPolygon(polygons) => polygons.iter().flatten().map(Vec::as_slice).collect(),
    };
    lines
        .into_iter()
        .flatten()
        .map(|&[x, y]| [x, x, y, y])
        .reduce(union)
}

fn blob_of(geometry: &Geometry, system: i32) -> geozero::error::Result<Vec<u8>> {
    let (mut blob, envelope, flat) = (Vec::new(), envelope_of(geometry), CoordDimensions::xy());
    let (bounds, is_empty) = (envelope.map_or(Vec::new(), Vec::from), envelope.is_none());
    let out = &mut WkbWriter::with_extended_opts(
        &mut blob,
        WkbDialect::Geopackage,
        flat,
        flat,
        Some(system),
        bounds,
        flat,
        false,
        is_empty,
    );
    let line = |out: &mut WkbWriter<_>, points: &[[f64; 2]], is_alone, index| {
        out.linestring_begin(is_alone, points.len(), index)?;
        (points.iter().enumerate()).try_for_each(|(at, &[x, y])| out.xy(x, y, at))?;
        out.linestring_end(is_alone, index)
    };
    match geometry {
        &Geometry::Point([x, y]) => {
            out.point_begin(0)?;
            out.xy(x, y, 0)?;
            out.point_end(0)?;
        }
        Geometry::LineString(points) => line(out, points, true, 0)?,
        Geometry::MultiLineString(lines) => {
            out.multilinestring_begin(lines.len(), 0)?;
            (lines.iter().enumerate())
                .try_for_each(|(index, points)| line(out, points, false, index))?;
            out.multilinestring_end(0)?;
        }
        Geometry::MultiPolygon(polygons) => {
            out.multipolygon_begin(polygons.len(), 0)?;
            for (index, rings) in polygons.iter().enumerate() {
                out.polygon_begin(false, rings.len(), index)?;
                (rings.iter().enumerate())
                    .try_for_each(|(index, ring)| line(out, ring, false, index))?;
                out.polygon_end(false, index)?;
            }
            out.multipolygon_end(0)?;
        }
    }
    Ok(blob)
}

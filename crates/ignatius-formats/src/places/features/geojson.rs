//! GeoJSON: a collection, one feature, a bare geometry, or a feature on each line.

use super::vector_file::{Declared, Feature, Placement, Sink, VectorFile};
use crate::crs::{Crs, gdal_commands};
use crate::error::{Error, OrInvalid, Result, bail};
use crate::places::place_to_cell::Locator;
use crate::{ErrorKind, Map};
use ignatius::Cell;
use ignatius_geo::Part;
use serde::Deserialize;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// Two numbers, and perhaps a height.
type Point = Vec<f64>;

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Geometry {
    Point {
        coordinates: Point,
    },
    MultiPoint {
        coordinates: Vec<Point>,
    },
    LineString {
        coordinates: Vec<Point>,
    },
    MultiLineString {
        coordinates: Vec<Vec<Point>>,
    },
    Polygon {
        coordinates: Vec<Vec<Point>>,
    },
    MultiPolygon {
        coordinates: Vec<Vec<Vec<Point>>>,
    },
    #[serde(rename = "GeometryCollection")]
    Collection {
        geometries: Vec<Geometry>,
    },
}

pub struct GeoJson {
    path: Option<PathBuf>,
    /// The member that GeoJSON had before RFC 7946, and that GDAL still writes.
    crs: Value,
    features: Vec<Value>,
}

impl GeoJson {
    /// The file's `path` and the `map` that it is for go into any remedy.
    pub fn new(text: &str, path: Option<PathBuf>, map: &Map) -> Result<Self> {
        // A sequence of features may have this separator before each.
        let text = text.replace('\x1e', " ");
        let documents: serde_json::Result<_> = serde_json::Deserializer::from_str(&text)
            .into_iter()
            .collect();
        Self::of_documents(documents.or_invalid("the GeoJSON is damaged")?, path, map)
    }

    fn of_documents(documents: Vec<Value>, path: Option<PathBuf>, map: &Map) -> Result<Self> {
        let crs = documents
            .first()
            .map_or(Value::Null, |first| first["crs"].clone());
        let mut features = Vec::new();
        for mut document in documents {
            match document["type"].as_str() {
                Some("FeatureCollection") if document["features"].is_array() => {
                    features.append(document["features"].as_array_mut().expect("it is an array"));
                }
                None | Some("FeatureCollection" | "Topology") => {
                    // TopoJSON names no system, and is in degrees.
                    let source = (document["type"] == "Topology").then_some("EPSG:4326");
                    let line = gdal_commands::to_geojson(path.as_deref(), source, map.geo.as_ref());
                    bail!(ErrorKind::Unsupported => "it is JSON, but not GeoJSON; if it holds features, convert it with{line}")
                }
                _ => features.push(document),
            }
        }
        Ok(Self {
            path,
            crs,
            features,
        })
    }
}

impl VectorFile for GeoJson {
    fn declared(&self) -> Declared {
        let named = match (
            &self.crs["properties"]["name"],
            &self.crs["properties"]["code"],
        ) {
            _ if self.crs.is_null() => None,
            (Value::String(name), _) => Crs::from_text(name),
            (_, Value::Number(code)) => Crs::from_text(&format!("EPSG:{code}")),
            _ => return Declared::Unreadable("its crs member names no system"),
        };
        named.map_or(Declared::LonLat, Declared::System)
    }

    fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    fn each(&mut self, take: Sink) -> Result<()> {
        for (number, feature) in (1..).zip(&self.features) {
            // A feature's own id counts as its last field.
            let properties = feature["properties"].as_object().into_iter().flatten();
            let own = feature.get("id").map(|id| ("id".to_owned(), id));
            let (names, values): (Vec<_>, Vec<_>) = properties
                .map(|(key, value)| (key.clone(), value))
                .chain(own)
                .unzip();
            let text = |field: usize| {
                Ok(match values[field] {
                    Value::String(text) if !text.is_empty() => Some(text.clone()),
                    plain @ (Value::Number(_) | Value::Bool(_)) => Some(plain.to_string()),
                    Value::Array(_) | Value::Object(_) => {
                        bail!("its field is not a text or a number")
                    }
                    _ => None,
                })
            };
            let feature = parts_of(feature).map(|parts| Feature {
                number,
                parts,
                names: Ok(&names),
                text: &text,
            });
            take(number, feature)?;
        }
        Ok(())
    }
}

/// The cell at each point of a document's one line, as `route` writes it.
pub fn read_line(document: Value, locator: &mut Locator) -> Result<Vec<Cell>> {
    let file = GeoJson::of_documents(vec![document], None, locator.map)?;
    let [feature] = &file.features[..] else {
        bail!(
            "it has {} features, and one route is priced at a time",
            file.features.len()
        );
    };
    // A route on a grid with no place is written as on a picture.
    let placement = match locator.map.geo {
        Some(_) => Placement::new(&file, locator)?,
        None => Placement::AS_THEY_ARE,
    };
    let (frame, mut parts) = (&locator.frame, parts_of(feature)?);
    placement.apply(&mut parts)?;
    let (locate, mut cells) = (frame.locator(), Vec::new());
    for (index, part) in parts.iter().enumerate() {
        let Part::Line(line) = part else {
            bail!("its feature is not a line");
        };
        for (at, &point) in line.iter().enumerate() {
            // Where a line is cut, at an edge that wraps or at the antimeridian, it has a point that
            // is no cell's centre.
            let is_cut = at == 0 && index > 0 || at + 1 == line.len() && index + 1 < parts.len();
            if is_cut
                && locate(point)
                    .iter()
                    .any(|lines| (lines.rem_euclid(1.0) - 0.5).abs() > 0.25)
            {
                continue;
            }
            let outside = format_args!(
                "its point {} is outside the grid, which spans {}",
                at + 1,
                frame.extent()
            );
            cells.push(frame.cell_at(locate(point)).or_invalid(outside)?);
        }
    }
    cells.dedup();
    Ok(cells)
}

/// Of a feature or of a bare geometry.
fn parts_of(feature: &Value) -> Result<Vec<Part>> {
    let geometry = if feature["type"] == "Feature" {
        &feature["geometry"]
    } else {
        feature
    };
    let geometry = Option::<Geometry>::deserialize(geometry).map_err(|cause| {
        // The cause repeats the value at fault, which may be of any length.
        let cause: String = cause.to_string().chars().take(200).collect();
        Error::new(ErrorKind::Invalid, cause).within("its geometry is damaged")
    })?;
    let mut parts = Vec::new();
    geometry
        .iter()
        .try_for_each(|geometry| add_parts(geometry, &mut parts))?;
    Ok(parts)
}

fn add_parts(geometry: &Geometry, parts: &mut Vec<Part>) -> Result<()> {
    use std::slice::from_ref;
    let (points, lines, polygons): (&[_], &[_], &[_]) = match geometry {
        Geometry::Point { coordinates } => (from_ref(coordinates), &[], &[]),
        Geometry::MultiPoint { coordinates } => (coordinates, &[], &[]),
        Geometry::LineString { coordinates } => (&[], from_ref(coordinates), &[]),
        Geometry::MultiLineString { coordinates } => (&[], coordinates, &[]),
        Geometry::Polygon { coordinates } => (&[], &[], from_ref(coordinates)),
        Geometry::MultiPolygon { coordinates } => (&[], &[], coordinates),
        Geometry::Collection { geometries } => {
            return geometries
                .iter()
                .try_for_each(|part| add_parts(part, parts));
        }
    };
    let xy = |point: &Point| {
        point
            .first_chunk()
            .copied()
            .or_invalid("a position has fewer than two numbers")
    };
    let line = |points: &Vec<Point>| points.iter().map(xy).collect();
    for point in points.iter().filter(|point| !point.is_empty()) {
        parts.push(Part::Point(xy(point)?));
    }
    for points in lines.iter().filter(|points| !points.is_empty()) {
        parts.push(Part::Line(line(points)?));
    }
    for rings in polygons.iter().filter(|rings| !rings.is_empty()) {
        parts.push(Part::Polygon(
            rings.iter().map(line).collect::<Result<_>>()?,
        ));
    }
    Ok(())
}

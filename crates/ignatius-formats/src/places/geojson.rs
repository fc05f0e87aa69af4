//! Sites as the features of GeoJSON: a collection, one feature, a bare geometry, or one a line.

use crate::crs::{Conversion, Crs, gdal_commands};
use crate::error::{Error, OrInvalid, Result, bail, ensure};
use crate::places::place_to_cell::Locator;
use crate::places::site::{Entry, Placing};
use crate::places::table::Starts;
use crate::text::line_reader::quoted;
use crate::text::notation::Notation;
use crate::{Delimiter, ErrorKind, Note, NoteKind};
use ignatius::{Cell, Cost};
use ignatius_geo::{Footprint, Part, check_lonlat, columns};
use serde::Deserialize;
use serde_json::Value;
use std::path::Path;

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

/// `path` is the file's, for a remedy.
pub fn read(
    text: &str,
    path: Option<&Path>,
    placing: &Placing,
    locator: &mut Locator,
) -> Result<Vec<Entry>> {
    // A sequence of features may have this separator before each.
    let text = text.replace('\x1e', " ");
    let documents: std::result::Result<Vec<Value>, _> = serde_json::Deserializer::from_str(&text)
        .into_iter()
        .collect();
    let documents = documents.or_invalid("the GeoJSON is damaged")?;
    let mut features = Vec::new();
    for document in &documents {
        features.extend(features_of(document, path, locator)?);
    }
    ensure!(!features.is_empty(), "it has no features");
    // Any note of an unused field is made once.
    (placing
        .starts
        .find(&fields_of(features[0]).0, locator.observer))?;
    let reader = Reader::new(&documents[0]["crs"], path, locator)?;
    let entry = |(index, feature)| {
        let locate = |error: Error| error.within(format_args!("feature {}", index + 1));
        let name = name_of(feature, placing.id_field.as_deref()).map_err(locate)?;
        let start = start_of(feature, &placing.starts, reader.locator);
        let entry = Entry {
            start: start.map_err(locate)?,
            ..reader.entry(feature).map_err(locate)?
        };
        Ok(entry.named(name, locate))
    };
    features.into_iter().enumerate().map(entry).collect()
}

/// The cell at each point of a document's one line, as `route` writes it.
pub fn read_line(document: &Value, locator: &mut Locator) -> Result<Vec<Cell>> {
    let features = features_of(document, None, locator)?;
    ensure!(
        features.len() == 1,
        "it has {} features, and one route is priced at a time",
        features.len()
    );
    // A route on a grid with no place is written as on a picture.
    let reader = match locator.map.geo {
        Some(_) => Reader::new(&document["crs"], None, locator)?,
        None => Reader::unconverted(locator),
    };
    let (frame, parts) = (&reader.locator.frame, reader.parts(&features[0])?);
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

fn features_of<'a>(
    document: &'a Value,
    path: Option<&Path>,
    locator: &Locator,
) -> Result<&'a [Value]> {
    match (document["type"].as_str(), &document["features"]) {
        (Some("FeatureCollection"), Value::Array(listed)) => Ok(listed),
        (None | Some("FeatureCollection" | "Topology"), _) => {
            // TopoJSON names no system, and is in degrees.
            let source = (document["type"] == "Topology").then_some("EPSG:4326");
            let line = gdal_commands::to_geojson(path, source, locator.map.geo.as_ref());
            bail!(ErrorKind::Unsupported => "it is JSON, but not GeoJSON; if it holds features, convert it with{line}")
        }
        _ => Ok(std::slice::from_ref(document)),
    }
}

/// The names and the values of a feature's properties, and of its own id.
fn fields_of(feature: &Value) -> (Vec<&str>, Vec<&Value>) {
    let properties = feature["properties"].as_object().into_iter().flatten();
    let own = feature.get("id").map(|id| ("id", id));
    properties
        .map(|(key, value)| (&**key, value))
        .chain(own)
        .unzip()
}

/// The id that was asked for, or else any name that the feature has.
fn name_of(feature: &Value, id_field: Option<&str>) -> Result<Option<String>> {
    let (keys, values) = fields_of(feature);
    let index = match id_field {
        Some(field) => Some(columns::find(&keys, field)?),
        None => columns::find_name(&keys),
    };
    let name = match index.map(|index| values[index]) {
        Some(Value::String(text)) if !text.is_empty() => Some(text.clone()),
        Some(plain @ (Value::Number(_) | Value::Bool(_))) => Some(plain.to_string()),
        _ => None,
    };
    ensure!(
        name.is_some() || id_field.is_none(),
        "its id is empty, or is not a text or a number"
    );
    Ok(name)
}

fn start_of(feature: &Value, starts: &Starts, locator: &Locator) -> Result<Option<Cost>> {
    let Starts::Field(field) = starts else {
        return Ok(None);
    };
    let (keys, values) = fields_of(feature);
    let text = match values[columns::find(&keys, field)?] {
        Value::Null => return Ok(None),
        Value::String(text) => text.clone(),
        value => value.to_string(),
    };
    let mut notation = Notation::new(None, Delimiter::Comma);
    notation.learn(
        [&text].into_iter(),
        locator.map.decimal.filter(|_| text.contains(',')),
    );
    let number = notation
        .parse(&text, 0)?
        .filter(|_| notation.finish().is_ok());
    let number = number.filter(|number| number.to_f64().is_finite());
    let fault = format_args!(
        "its start value {} is not a number, or has a mark that could be read two ways",
        quoted(&text)
    );
    Ok(Some(number.or_invalid(fault)?.into()))
}

struct Reader<'a, 'm> {
    locator: &'a Locator<'m>,
    conversion: Conversion,
    /// If the file names no system, so that it must be in WGS 84: what to do if it is not.
    unless_lonlat: Option<String>,
}

impl<'a, 'm> Reader<'a, 'm> {
    fn unconverted(locator: &'a Locator<'m>) -> Self {
        Self {
            locator,
            conversion: Conversion::NONE,
            unless_lonlat: None,
        }
    }

    /// `crs` is the member that GeoJSON had before RFC 7946, and that GDAL still writes.
    fn new(crs: &Value, path: Option<&Path>, locator: &'a mut Locator<'m>) -> Result<Self> {
        let map = locator.map;
        let Some(geo) = &map.geo else {
            bail!(ErrorKind::System => "the grid has no map coordinates; give a table of row,col instead");
        };
        let remedy = || {
            let system = gdal_commands::system(geo).unwrap_or("SYSTEM".to_owned());
            let line = gdal_commands::to_geojson(path, Some(&system), Some(geo));
            format!("if it is in the grid's system, say so with{line}")
        };
        let named = match (&crs["properties"]["name"], &crs["properties"]["code"]) {
            _ if crs.is_null() => None,
            (Value::String(name), _) => Crs::from_text(name),
            (_, Value::Number(code)) => Crs::from_text(&format!("EPSG:{code}")),
            _ => bail!(ErrorKind::System => "its crs member names no system; {}", remedy()),
        };
        if named.is_none()
            && !map.is_on_globe()
            && !map.is_in_degrees()
            && geo.crs.as_ref().is_none_or(Crs::is_local)
        {
            let message = "neither the grid nor the GeoJSON has a place on the globe, so both are taken to be in one system";
            locator.observer.note(Note::new(NoteKind::Reading, message));
            return Ok(Self::unconverted(locator));
        }
        Ok(Self {
            conversion: locator.conversion_from(named.as_ref().unwrap_or(&Crs::wgs84()))?,
            locator,
            unless_lonlat: named.is_none().then(remedy),
        })
    }

    fn entry(&self, feature: &Value) -> Result<Entry> {
        let (frame, parts) = (&self.locator.frame, self.parts(feature)?);
        let Footprint { cells, points } = frame.footprint(&parts)?;
        let fault = cells.is_empty().then(|| match parts.is_empty() {
            true => "it has no geometry".to_owned(),
            false => format!("it is outside the grid, which spans {}", frame.extent()),
        });
        Ok(Entry {
            name: None,
            start: None,
            cells,
            points,
            fault: fault.map(|fault| Error::new(ErrorKind::Outside, fault)),
        })
    }

    /// The parts of a feature or of a bare geometry, in the grid's system.
    fn parts(&self, feature: &Value) -> Result<Vec<Part>> {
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
            .try_for_each(|geometry| self.add_parts(geometry, &mut parts))?;
        Ok(parts)
    }

    fn add_parts(&self, geometry: &Geometry, parts: &mut Vec<Part>) -> Result<()> {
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
                    .try_for_each(|part| self.add_parts(part, parts));
            }
        };
        let line = |points: &Vec<Point>| points.iter().map(|point| self.converted(point)).collect();
        for point in points.iter().filter(|point| !point.is_empty()) {
            parts.push(Part::Point(self.converted(point)?));
        }
        for points in lines {
            parts.push(Part::Line(line(points)?));
        }
        for rings in polygons {
            parts.push(Part::Polygon(
                rings.iter().map(line).collect::<Result<_>>()?,
            ));
        }
        Ok(())
    }

    fn converted(&self, point: &[f64]) -> Result<[f64; 2]> {
        let &point = point
            .first_chunk()
            .or_invalid("a position has fewer than two numbers")?;
        if let Some(remedy) = &self.unless_lonlat
            && let Err(fault) = check_lonlat(point)
        {
            bail!(ErrorKind::System => "{fault}, as GeoJSON has unless it names a system; {remedy}");
        }
        Ok(self.conversion.apply_or_nan(point))
    }
}

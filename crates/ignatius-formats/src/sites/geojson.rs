//! Sites as the features of GeoJSON: a collection, one feature, a bare geometry, or one a line.

use super::Entry;
use crate::error::{Error, OrInvalid, Result, bail, ensure};
use crate::fields::plain_number;
use crate::geo::{Conversion, Crs};
use crate::lines::quoted;
use crate::listing::{find_id_field, find_name_field};
use crate::locator::{Locator, Position, check_lonlat};
use crate::{ErrorKind, Note, NoteKind};
use ignatius::places::Burner;
use serde::Deserialize;
use serde_json::Value;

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

pub fn read(text: &str, id_field: Option<&str>, locator: &mut Locator) -> Result<Vec<Entry>> {
    // A sequence of features may have this separator before each.
    let text = text.replace('\x1e', " ");
    let documents: std::result::Result<Vec<Value>, _> = serde_json::Deserializer::from_str(&text)
        .into_iter()
        .collect();
    let documents = documents.or_invalid("the GeoJSON is damaged")?;
    let mut features = Vec::new();
    for document in &documents {
        match (document["type"].as_str(), &document["features"]) {
            (Some("FeatureCollection"), Value::Array(listed)) => features.extend(listed),
            (None | Some("FeatureCollection" | "Topology"), _) => {
                bail!(ErrorKind::Unsupported => "it is JSON, but not GeoJSON; convert it with ogr2ogr -f GeoJSON")
            }
            _ => features.push(document),
        }
    }
    ensure!(!features.is_empty(), "it has no features");
    let reader = Reader::new(&documents[0]["crs"], locator)?;
    let entry = |(index, feature)| {
        let locate = |error: Error| error.within(format_args!("feature {}", index + 1));
        let name = name_of(feature, id_field).map_err(locate)?;
        Ok(reader.entry(feature).map_err(locate)?.named(name, locate))
    };
    features.into_iter().enumerate().map(entry).collect()
}

/// The id that was asked for, or else any name that the feature has.
fn name_of(feature: &Value, id_field: Option<&str>) -> Result<Option<String>> {
    let properties = feature["properties"].as_object().into_iter().flatten();
    let own = feature.get("id").map(|id| ("id", id));
    let (keys, values): (Vec<_>, Vec<_>) = properties
        .map(|(key, value)| (&**key, value))
        .chain(own)
        .unzip();
    let index = match id_field {
        Some(field) => Some(find_id_field(&keys, field)?),
        None => find_name_field(&keys),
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

struct Reader<'a, 'm> {
    locator: &'a Locator<'m>,
    conversion: Conversion,
    /// The file names no system, so it must be in WGS 84.
    is_lonlat: bool,
}

impl<'a, 'm> Reader<'a, 'm> {
    /// `crs` is the member that GeoJSON had before RFC 7946, and that GDAL still writes.
    fn new(crs: &Value, locator: &'a mut Locator<'m>) -> Result<Self> {
        let map = locator.map;
        let Some(geo) = &map.geo else {
            bail!(ErrorKind::System => "the grid has no map coordinates; give a table of row,col instead");
        };
        let named = match (&crs["properties"]["name"], &crs["properties"]["code"]) {
            _ if crs.is_null() => None,
            (Value::String(name), _) => Crs::from_text(name),
            (_, Value::Number(code)) => Crs::from_text(&format!("EPSG:{code}")),
            _ => {
                bail!(ErrorKind::System => "its crs member names no system; set one with ogr2ogr -a_srs")
            }
        };
        let is_local = named.is_none() && geo.crs.is_none() && !map.is_in_degrees();
        let conversion = if is_local {
            locator.observer.note(Note::new(
                NoteKind::Dropped,
                "neither the grid nor the GeoJSON names a coordinate system, so both are taken to be in the same",
            ));
            Conversion::NONE
        } else {
            locator.conversion_from(named.as_ref().unwrap_or(&Crs::wgs84()))?
        };
        Ok(Self {
            locator,
            conversion,
            is_lonlat: named.is_none() && !is_local,
        })
    }

    fn entry(&self, feature: &Value) -> Result<Entry> {
        let start = match &feature["properties"]["start"] {
            Value::Null => None,
            value => {
                let text = value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned);
                let number = plain_number(&text).filter(|number| number.to_f64().is_finite());
                Some(
                    number
                        .or_invalid(format_args!(
                            "its start value {} is not a number",
                            quoted(&text)
                        ))?
                        .into(),
                )
            }
        };
        let geometry = if feature["type"] == "Feature" {
            &feature["geometry"]
        } else {
            feature
        };
        let geometry =
            Option::<Geometry>::deserialize(geometry).or_invalid("its geometry is damaged")?;
        let map = self.locator.map;
        let (mut burner, mut points) = (Burner::new(map.rows(), map.cols()), Vec::new());
        let fault = match geometry.map(|geometry| self.burn(&geometry, &mut burner, &mut points)) {
            None => Some(Error::new(ErrorKind::Outside, "it has no geometry")),
            Some(Err(error)) if error.kind() == ErrorKind::Outside => {
                burner.cells.clear();
                Some(error)
            }
            Some(Err(error)) => return Err(error),
            Some(Ok(())) => burner.cells.is_empty().then(|| {
                let extent = self.locator.extent();
                Error::new(
                    ErrorKind::Outside,
                    format_args!("it is outside the grid, which spans {extent}"),
                )
            }),
        };
        let cells = burner.finish();
        Ok(Entry {
            name: None,
            start,
            cells,
            points,
            fault,
        })
    }

    fn burn(
        &self,
        geometry: &Geometry,
        burner: &mut Burner,
        points: &mut Vec<Position>,
    ) -> Result<()> {
        use std::slice::from_ref;
        let (lone, lines, polygons): (&[_], &[_], &[_]) = match geometry {
            Geometry::Point { coordinates } => (from_ref(coordinates), &[], &[]),
            Geometry::MultiPoint { coordinates } => (coordinates, &[], &[]),
            Geometry::LineString { coordinates } => (&[], from_ref(coordinates), &[]),
            Geometry::MultiLineString { coordinates } => (&[], coordinates, &[]),
            Geometry::Polygon { coordinates } => (&[], &[], from_ref(coordinates)),
            Geometry::MultiPolygon { coordinates } => (&[], &[], coordinates),
            Geometry::Collection { geometries } => {
                return geometries
                    .iter()
                    .try_for_each(|part| self.burn(part, burner, points));
            }
        };
        for point in lone.iter().filter(|point| !point.is_empty()) {
            let point = self.converted(point)?;
            let position = self
                .locator
                .position_of(point, self.locator.turns_to_grid(point))?;
            burner.cells.extend(self.locator.cell_at(position));
            points.push(position);
        }
        for line in lines {
            self.copies(from_ref(line))?
                .iter()
                .for_each(|copy| burner.line(&copy[0]));
        }
        for rings in polygons {
            self.copies(rings)?
                .iter()
                .for_each(|copy| burner.polygon(copy));
        }
        Ok(())
    }

    /// The positions of a shape's points. One that crosses the seam of a grid in degrees is given
    /// twice, for the two sides.
    fn copies(&self, parts: &[Vec<Point>]) -> Result<Vec<Vec<Vec<Position>>>> {
        let convert = |part: &Vec<Point>| part.iter().map(|point| self.converted(point)).collect();
        let parts: Vec<Vec<_>> = parts.iter().map(convert).collect::<Result<_>>()?;
        let mut shifts: Vec<_> = parts
            .iter()
            .flatten()
            .map(|&point| self.locator.turns_to_grid(point))
            .collect();
        shifts.sort_unstable_by(f64::total_cmp);
        shifts.dedup();
        ensure!(
            shifts.len() <= 3,
            "its longitudes go round the globe more than once"
        );
        let copy = |shift| {
            let place = |part: &Vec<_>| {
                part.iter()
                    .map(|&point| self.locator.position_of(point, shift))
                    .collect()
            };
            parts.iter().map(place).collect()
        };
        shifts.into_iter().map(copy).collect()
    }

    fn converted(&self, point: &[f64]) -> Result<[f64; 2]> {
        let &point = point
            .first_chunk()
            .or_invalid("a position has fewer than two numbers")?;
        if self.is_lonlat {
            let advice =
                "; GeoJSON is in WGS 84 unless it names a system, which ogr2ogr -a_srs makes it do";
            check_lonlat(point).map_err(|error| error.retold(ErrorKind::System, advice))?;
        }
        self.conversion.apply(point)
    }
}

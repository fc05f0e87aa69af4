//! Carries a coordinate system from one format's spelling to another's.
//!
//! GeoTIFF has keys, ESRI ASCII has well-known text (WKT) in a .prj file, and GeoJSON has a name,
//! which for GDAL and QGIS may be WKT too.

use super::keys::{self, GeoKeys};
use super::restate;
use super::wkt::Node;

const PROJECTED: &[&str] = &["PROJCS", "PROJCRS", "PROJECTEDCRS"];
const GEOGRAPHIC: &[&str] = &[
    "GEOGCS",
    "GEOGCRS",
    "GEOGRAPHICCRS",
    "GEODCRS",
    "GEODETICCRS",
];

#[derive(Clone, Debug)]
pub enum Crs {
    Keys(GeoKeys),
    /// Well-known text, a PROJ string, or ArcInfo's older form with a keyword to a line.
    Text(String),
}

impl Crs {
    /// Longitude and latitude on WGS 84.
    pub fn wgs84() -> Self {
        Self::from_text("WGS84").expect("it is not blank")
    }

    /// `None` if `text` is blank.
    pub fn from_text(text: &str) -> Option<Self> {
        let lines: Vec<_> = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect();
        let text = lines.join(if lines.first()?.contains('[') {
            ""
        } else {
            "\n"
        });
        let name = text.to_ascii_uppercase();
        let code = match name.rsplit_once(':') {
            _ if name.contains(['[', ' ']) => None,
            _ if name.ends_with("CRS84") || name == "WGS84" => Some(4326),
            Some((authority, code)) if authority.contains("EPSG") => code.parse().ok(),
            _ => None,
        };
        let is_geographic = |wkt| Self::Text(wkt).is_geographic();
        let keys = code.and_then(|code| {
            GeoKeys::from_code(code, restate::registered(code).is_some_and(is_geographic))
        });
        Some(keys.map_or(Self::Text(text), Self::Keys))
    }

    /// Makes an ArcInfo system in seconds of arc one in degrees. Returns what coordinates must be
    /// divided by.
    pub fn seconds_to_degrees(&mut self) -> f64 {
        let is_seconds = |line: &str| {
            line.to_ascii_lowercase()
                .split_whitespace()
                .eq(["units", "ds"])
        };
        match self {
            Self::Text(text) if text.lines().any(is_seconds) => {
                let lines = text
                    .lines()
                    .map(|line| if is_seconds(line) { "Units DD" } else { line });
                *text = lines.collect::<Vec<_>>().join("\n");
                3600.0
            }
            _ => 1.0,
        }
    }

    /// The system that x and y are in, without any heights or shift of datum that go with it.
    fn horizontal(&self) -> Option<Node> {
        Node::parse(&self.wkt()?)?
            .find(&[PROJECTED, GEOGRAPHIC].concat())
            .cloned()
    }

    pub fn projected(&self) -> Option<Node> {
        self.horizontal().filter(|system| system.is(PROJECTED))
    }

    /// Whether coordinates are longitude and latitude.
    pub fn is_geographic(&self) -> bool {
        match (self, self.horizontal()) {
            (Self::Keys(keys), _) if keys.short(keys::MODEL_TYPE) == Some(keys::GEOGRAPHIC) => true,
            (_, Some(system)) => {
                system.is(GEOGRAPHIC)
                    && system
                        .child(&["CS"])
                        .is_none_or(|axes| axes.name() == "ellipsoidal")
            }
            (Self::Keys(keys), None) => {
                keys.code(keys::MODEL_TYPE).is_none()
                    && keys.short(keys::GEOGRAPHIC_CODE).is_some()
                    && keys.short(keys::PROJECTED_CODE).is_none()
                    && keys.text(keys::PROJECTED_CITATION).is_none()
            }
            (Self::Text(text), None) => {
                let text = text.to_ascii_lowercase();
                let mut words = text.split(|symbol: char| symbol.is_whitespace() || symbol == '=');
                words.any(|word| {
                    matches!(
                        word,
                        "geographic" | "longlat" | "latlong" | "lonlat" | "latlon"
                    )
                })
            }
        }
    }

    /// How many degrees a unit of a geographic system is. It is 0.9 for the French grads.
    pub fn degrees_a_unit(&self) -> f64 {
        let radians = self.horizontal().and_then(|system| {
            let axis = system
                .child(&["AXIS"])
                .and_then(|axis| axis.find(&["ANGLEUNIT"]));
            system.child(&["UNIT", "ANGLEUNIT"]).or(axis)?.value()
        });
        radians
            .filter(|radians| radians.is_normal())
            .map_or(1.0, f64::to_degrees)
    }

    pub fn epsg(&self) -> Option<u16> {
        match self {
            Self::Keys(keys) => restate::code(keys),
            Self::Text(text) => Node::parse(text)?
                .epsg()
                .filter(|&code| code < keys::USER_DEFINED),
        }
    }

    /// The system as text. `None` for keys that define it in a way that we cannot restate.
    pub fn wkt(&self) -> Option<String> {
        match self {
            Self::Keys(keys) => restate::wkt(keys),
            Self::Text(text) => Some(text.clone()),
        }
    }

    pub fn keys(&self) -> Option<GeoKeys> {
        match (self, self.epsg()) {
            (Self::Keys(keys), _) => Some(keys.clone()),
            (_, Some(code)) => GeoKeys::from_code(code, self.is_geographic()),
            (Self::Text(text), None) => text.contains('[').then(|| GeoKeys::from_wkt(text))?,
        }
    }
}

//! A coordinate system, known alike however a file spells it.
//!
//! GeoTIFF has keys, ESRI ASCII has a .prj file, and GeoJSON has a name. Each is kept as it came,
//! and restated as well-known text (WKT) in its first version to answer any question about it.

use super::arcinfo::ArcInfo;
use super::keys::{self, GeoKeys};
use super::names::{self, Code};
use super::wkt::{self, Node};
use super::{definition, esri_codes, registry, restate, wkt1};

#[derive(Clone, Debug)]
pub enum Crs {
    Keys(GeoKeys),
    /// WKT, a PROJ string, ArcInfo's older form with a keyword to a line, or an unknown name.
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
        Some(Self::from_name(&text).unwrap_or(Self::Text(text)))
    }

    fn from_name(name: &str) -> Option<Self> {
        let (code, vertical) = match names::codes(name)?[..] {
            [Code::Esri(code)] => return Some(Self::Text(esri_codes::system(code)?.to_string())),
            [Code::Epsg(code)] => (code, None),
            [Code::Epsg(code), Code::Epsg(vertical)] => (code, Some(vertical)),
            _ => return None,
        };
        // GeoTIFF has no key for a compound system, only one for each of its parts.
        let whole = registry::definition(code);
        let system = whole.as_ref().and_then(wkt1::horizontal);
        let own_vertical = whole.and_then(|whole| whole.find(wkt::VERTICAL)?.epsg());
        let keys = GeoKeys::from_code(
            system.as_ref().and_then(Node::epsg).unwrap_or(code),
            system.is_some_and(|system| system.is(&["GEOGCS"])),
            vertical.or(own_vertical),
        );
        keys.map(Self::Keys)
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

    fn arcinfo(&self) -> Option<ArcInfo> {
        match self {
            Self::Keys(_) => None,
            Self::Text(text) => ArcInfo::parse(text),
        }
    }

    /// All that is known of the system, in either version of WKT.
    fn definition(&self) -> Option<Node> {
        match (self, self.arcinfo()) {
            (Self::Keys(keys), _) => restate::definition(keys),
            (_, Some(arcinfo)) => arcinfo.system(),
            (Self::Text(text), None) => {
                Node::parse(text).or_else(|| definition::from_proj_string(text))
            }
        }
    }

    /// The system that x and y are in, in the first version of WKT.
    fn horizontal(&self) -> Option<Node> {
        wkt1::horizontal(&self.definition()?)
    }

    /// Whether coordinates are longitude and latitude.
    pub fn is_geographic(&self) -> bool {
        match (self, self.horizontal()) {
            (Self::Keys(keys), _) if keys.is_geographic() => true,
            (_, Some(system)) => system.is(&["GEOGCS"]),
            _ => self.arcinfo().is_some_and(|file| file.is_geographic()),
        }
    }

    /// Whether the system has no place on a globe, as for the plan of a building.
    pub fn is_local(&self) -> bool {
        match (self, self.horizontal()) {
            (_, Some(system)) => system.is(wkt::LOCAL),
            (Self::Keys(keys), None) => keys.name_no_place(),
            (Self::Text(_), None) => self.arcinfo().is_some_and(|file| file.is_local()),
        }
    }

    /// How many degrees a unit of a geographic system is. It is 0.9 for the French grads.
    pub fn degrees_a_unit(&self) -> f64 {
        let system = self.horizontal().filter(|system| system.is(&["GEOGCS"]));
        let radians = system.and_then(|system| system.unit_size());
        radians.map_or(1.0, f64::to_degrees)
    }

    /// The unit of a projected or local system, even if its projection is unknown.
    pub fn metres_a_unit(&self) -> Option<f64> {
        match (self, self.horizontal()) {
            _ if self.is_geographic() => None,
            (_, Some(system)) => system.unit_size(),
            (Self::Keys(keys), None) => restate::metres_a_unit(keys),
            (Self::Text(_), None) => self.arcinfo()?.metres_a_unit(),
        }
    }

    /// The unit of heights, if the system states one.
    pub fn metres_a_height(&self) -> Option<f64> {
        let stated = match self {
            Self::Keys(keys) => restate::metres_a_height(keys),
            Self::Text(_) => self.arcinfo().and_then(|file| file.metres_a_height()),
        };
        stated.or_else(|| self.definition()?.metres_a_height())
    }

    /// The horizontal system as proj4rs takes it. `None` if it is local, or its projection is unknown.
    ///
    /// A datum whose shift is not known has neither `+datum` nor `+towgs84`, and nor has a sphere.
    pub fn proj_string(&self) -> Option<String> {
        definition::proj_string(&self.horizontal()?)
    }

    /// The code of the horizontal system.
    pub fn epsg(&self) -> Option<u16> {
        match self {
            Self::Keys(keys) => restate::code(keys),
            Self::Text(text) => {
                let code = Node::parse(text)?.horizontal()?.epsg();
                code.filter(|&code| code < keys::USER_DEFINED)
            }
        }
    }

    /// The horizontal system as a .prj file has it. Text that we cannot restate stays as it came.
    pub fn wkt(&self) -> Option<String> {
        match (self, self.horizontal()) {
            (_, Some(system)) => Some(system.to_string()),
            (Self::Keys(keys), None) => keys.cited_wkt().map(str::to_owned),
            (Self::Text(text), None) => Some(text.clone()),
        }
    }

    pub fn keys(&self) -> Option<GeoKeys> {
        match (self, self.epsg()) {
            (Self::Keys(keys), _) => Some(keys.clone()),
            (_, Some(code)) => GeoKeys::from_code(code, self.is_geographic(), None),
            (_, None) => GeoKeys::from_wkt(&self.wkt().filter(|wkt| wkt.contains('['))?),
        }
    }
}

//! ArcInfo's .prj files, which have a keyword to a line and then the projection's parameters.
//!
//! ```text
//! Projection    ALBERS
//! Datum         NAD83
//! Units         FEET
//! Parameters
//!  29 30  0.000 /* 1st standard parallel
//! ```

use super::wkt::Node;
use super::{registry, wkt1};

const LATITUDE: &str = "latitude_of_origin";
const LONGITUDE: &str = "central_meridian";
const SCALE: &str = "scale_factor";
const PARALLEL: &str = "standard_parallel_1";
const EASTING: &str = "false_easting";
const NORTHING: &str = "false_northing";
const CONIC: &[&str] = &[
    PARALLEL,
    "standard_parallel_2",
    LONGITUDE,
    LATITUDE,
    EASTING,
    NORTHING,
];

pub struct ArcInfo {
    /// The words of each line, in upper case and without comments.
    lines: Vec<Vec<String>>,
}

impl ArcInfo {
    /// `None` if `text` is in some other form.
    pub fn parse(text: &str) -> Option<Self> {
        let words = |line: &str| {
            let line = line.split("/*").next().unwrap_or_default();
            line.split_whitespace().map(str::to_uppercase).collect()
        };
        let lines = text.lines().map(words).collect();
        Some(Self { lines }).filter(|file| file.word("PROJECTION").is_some())
    }

    fn word(&self, keyword: &str) -> Option<&str> {
        self.lines.iter().find_map(|line| match &line[..] {
            [first, second, ..] if first == keyword => Some(&**second),
            _ => None,
        })
    }

    fn number(&self, keyword: &str) -> Option<f64> {
        self.word(keyword)?.parse().ok()
    }

    pub fn is_geographic(&self) -> bool {
        self.word("PROJECTION") == Some("GEOGRAPHIC")
    }

    pub fn is_local(&self) -> bool {
        matches!(self.word("PROJECTION"), Some("UNKNOWN" | "NONE"))
    }

    pub fn metres_a_unit(&self) -> Option<f64> {
        match self.word("UNITS") {
            _ if self.is_geographic() => None,
            Some(unit) => metres(unit),
            None => Some(1.0),
        }
    }

    pub fn metres_a_height(&self) -> Option<f64> {
        metres(self.word("ZUNITS")?)
    }

    /// `None` if the projection, the zone or the ellipsoid is not one that we know.
    pub fn system(&self) -> Option<Node> {
        let base = self.base()?;
        if self.is_geographic() {
            return Some(base).filter(|_| matches!(self.word("UNITS"), None | Some("DD")));
        }
        let metres = self.metres_a_unit()?;
        let unit = Node::valued("UNIT", self.word("UNITS").unwrap_or("METERS"), metres);
        let mut system = match self.word("PROJECTION")? {
            "UTM" => wkt1::with_conversion(base, &self.utm_zone()?, unit)?,
            "STATEPLANE" => wkt1::with_conversion(base, &self.state_plane_zone()?, unit)?,
            name => {
                let (method, mut parameters) = self.projection(name)?;
                for (name, value) in &mut parameters {
                    if [EASTING, NORTHING].contains(name) {
                        *value /= metres;
                    }
                }
                wkt1::projected(base, method, &parameters, unit)
            }
        };
        for (keyword, name) in [("XSHIFT", EASTING), ("YSHIFT", NORTHING)] {
            if let Some(shift) = self.number(keyword).filter(|&shift| shift != 0.0) {
                let offset = (system.children.iter_mut()).find(|child| child.text(0) == name)?;
                offset.children[1] = Node::leaf(offset.value()? + shift);
            }
        }
        Some(system)
    }

    fn base(&self) -> Option<Node> {
        let code = match (self.word("DATUM"), self.word("SPHEROID")) {
            (Some("WGS84"), _) => 4326,
            (Some("WGS72"), _) => 4322,
            (Some("NAD83"), _) => 4269,
            (Some("NAD27"), _) => 4267,
            (Some("EUR" | "ED50"), _) => 4230,
            (Some("GDA94"), _) => 4283,
            // The systems that stand for an unknown datum on an ellipsoid.
            (_, Some("INT1909" | "INTERNATIONAL1909")) => 4022,
            (_, Some("AIRY")) => 4001,
            (_, Some("BESSEL")) => 4004,
            (_, Some("CLARKE1866")) => 4008,
            (_, Some("CLARKE1880")) => 4034,
            (_, Some("GRS80" | "GRS1980")) => 4019,
            (_, Some("KRASOVSKY" | "KRASSOVSKY" | "KRASSOWSKY")) => 4024,
            (_, Some("SPHERE")) => {
                return Some(wkt1::on_ellipsoid(wkt1::ellipsoid(
                    "Sphere",
                    6_370_997.0,
                    0.0,
                )));
            }
            // As GDAL has it.
            _ => 4326,
        };
        registry::system(code)
    }

    /// A zone south of the equator is negative.
    fn utm_zone(&self) -> Option<Node> {
        let zone: i8 = self.word("ZONE")?.parse().ok()?;
        let first = if zone < 0 { 16_100 } else { 16_000 };
        let code = first + u16::from(zone.unsigned_abs());
        registry::part(&["CONVERSION"], code).filter(|_| zone.unsigned_abs() <= 60)
    }

    /// EPSG numbers its conversions after the FIPS codes of the zones.
    fn state_plane_zone(&self) -> Option<Node> {
        let zone: u16 = self
            .word("FIPSZONE")?
            .parse()
            .ok()
            .filter(|&zone| zone < 5300)?;
        let code = match self.word("DATUM")? {
            "NAD27" => 10_000 + zone,
            "NAD83" if zone == 1601 => 15_303,
            "NAD83" => 10_030 + zone,
            _ => return None,
        };
        registry::part(&["CONVERSION"], code)
    }

    /// The method's name in WKT, and its parameters in degrees and metres.
    fn projection(&self, name: &str) -> Option<(&'static str, Vec<(&'static str, f64)>)> {
        let (method, names): (_, &[_]) = match name {
            "ALBERS" => ("Albers_Conic_Equal_Area", CONIC),
            "LAMBERT" => ("Lambert_Conformal_Conic_2SP", CONIC),
            "TRANSVERSE" => (
                "Transverse_Mercator",
                &[SCALE, LONGITUDE, LATITUDE, EASTING, NORTHING],
            ),
            "MERCATOR" => ("Mercator_2SP", &[LONGITUDE, PARALLEL, EASTING, NORTHING]),
            "POLAR" => (
                "Polar_Stereographic",
                &[LONGITUDE, LATITUDE, EASTING, NORTHING],
            ),
            "POLYCONIC" => ("Polyconic", &[LONGITUDE, LATITUDE, EASTING, NORTHING]),
            "LAMBERT_AZIMUTHAL" => (
                "Lambert_Azimuthal_Equal_Area",
                &[LONGITUDE, LATITUDE, EASTING, NORTHING],
            ),
            _ => return None,
        };
        let is_heading = |line: &&Vec<String>| line.first().is_some_and(|w| w == "PARAMETERS");
        let lines = self.lines.iter().skip_while(|line| !is_heading(line));
        let values = lines.skip(1).filter(|line| !line.is_empty());
        let values: Vec<_> = values.map(|line| parameter(line)).collect::<Option<_>>()?;
        let parameters = names.iter().copied().zip(values.iter().copied());
        (values.len() == names.len()).then(|| (method, parameters.collect()))
    }
}

/// A unit is a name, or the number of them in a metre.
fn metres(unit: &str) -> Option<f64> {
    match unit {
        "METERS" | "METER" | "METRES" => Some(1.0),
        "FEET" => Some(wkt1::US_SURVEY_FOOT),
        _ => Some(unit.parse::<f64>().ok()?.recip()).filter(|size| size.is_normal() && *size > 0.0),
    }
}

/// A number, or degrees, minutes and seconds.
fn parameter(words: &[String]) -> Option<f64> {
    let numbers: Option<Vec<f64>> = words.iter().map(|word| word.parse().ok()).collect();
    match numbers?[..] {
        [number] => Some(number),
        [degrees, minutes, seconds] => {
            Some((degrees.abs() + minutes / 60.0 + seconds / 3600.0).copysign(degrees))
        }
        _ => None,
    }
}

//! Converts points from one coordinate system to another, and says how well.

use super::Crs;
use crate::error::{Error, Result};
use crate::{ErrorKind, Note, NoteKind};
use proj4rs::Proj;

/// How well a system's datum is tied to WGS 84, from best to worst.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tie {
    Same,
    /// One of the modern datums, which drift with their continents.
    Modern,
    /// By one shift for a whole country.
    Shifted,
    Unknown,
}

struct System {
    proj: Proj,
    /// For longitudes and latitudes, the radians in their unit. Otherwise 1.
    scale: f64,
    tie: Tie,
    /// The words of the definition that settle its datum.
    datum: Vec<String>,
}

impl System {
    fn new(crs: &Crs) -> Result<Self> {
        let refuse = || {
            let name = crs
                .epsg()
                .map_or("its projection".to_owned(), |code| format!("EPSG:{code}"));
            Error::new(
                ErrorKind::System,
                format_args!(
                    "coordinates cannot be converted to or from {name}; \
                     convert them with ogr2ogr -t_srs, or the raster with gdalwarp -t_srs"
                ),
            )
        };
        let text = crs.proj_string().ok_or_else(refuse)?;
        let proj = Proj::from_proj_string(&text).map_err(|_| refuse())?;
        if proj.is_geocent() {
            return Err(refuse());
        }
        let keys = ["+datum=", "+towgs84=", "+ellps=", "+a=", "+rf=", "+pm="];
        let is_datum = |word: &&str| keys.iter().any(|key| word.starts_with(key));
        let value = |key: &str| {
            text.split_whitespace()
                .find_map(|word| word.strip_prefix(key))
        };
        let (major, minor) = proj.ellipse_parameters();
        let is_modern = (major - 6_378_137.0).abs() < 0.5 && (minor - 6_356_752.3).abs() < 0.5;
        let is_shifted = value("+towgs84=")
            .is_some_and(|shift| shift.split(',').any(|part| part.parse() != Ok(0.0)));
        let tie = match value("+datum=") {
            // On a sphere, as for Web Mercator and MODIS, latitudes are WGS 84's by convention.
            _ if major == minor => Tie::Same,
            Some("WGS84") => Tie::Same,
            None if is_modern && !is_shifted => Tie::Modern,
            Some("NAD83") => Tie::Modern,
            None if value("+towgs84=").is_none() => Tie::Unknown,
            _ => Tie::Shifted,
        };
        Ok(Self {
            scale: if proj.is_latlong() {
                crs.degrees_a_unit().to_radians()
            } else {
                1.0
            },
            tie,
            datum: text
                .split_whitespace()
                .filter(is_datum)
                .map(str::to_owned)
                .collect(),
            proj,
        })
    }

    fn is_plain_degrees(&self) -> bool {
        let is_degrees = (self.scale.to_degrees() - 1.0).abs() < 1e-12;
        is_degrees && self.tie <= Tie::Modern && self.proj.from_greenwich() == 0.0
    }
}

/// From one system to another.
pub struct Conversion {
    /// `None` if the numbers stay as they are.
    systems: Option<Box<[System; 2]>>,
    tie: Tie,
}

impl Conversion {
    pub const NONE: Self = Self {
        systems: None,
        tie: Tie::Same,
    };

    pub fn new(from: &Crs, to: &Crs) -> Result<Self> {
        let same_code = from.epsg().is_some() && from.epsg() == to.epsg();
        if same_code || from.wkt().is_some() && from.wkt() == to.wkt() {
            return Ok(Self::NONE);
        }
        let (from, to) = (System::new(from)?, System::new(to)?);
        let tie = match () {
            () if from.datum == to.datum => Tie::Same,
            () if from.tie > to.tie => from.tie,
            () => to.tie,
        };
        let moves = !from.is_plain_degrees() || !to.is_plain_degrees();
        Ok(Self {
            systems: moves.then(|| Box::new([from, to])),
            tie,
        })
    }

    /// Fails with [`ErrorKind::Outside`] for a point that one of the systems does not reach.
    pub fn apply(&self, [x, y]: [f64; 2]) -> Result<[f64; 2]> {
        let Some([from, to]) = self.systems.as_deref() else {
            return Ok([x, y]);
        };
        let mut point = (x * from.scale, y * from.scale, 0.0);
        let done = proj4rs::transform::transform(&from.proj, &to.proj, &mut point);
        let point = [point.0 / to.scale, point.1 / to.scale];
        match done {
            Ok(()) if point.iter().all(|value| value.is_finite()) => Ok(point),
            _ => Err(Error::new(
                ErrorKind::Outside,
                format_args!("{x},{y} is outside the part of the globe that the projection covers"),
            )),
        }
    }

    /// What the change of datum leaves uncertain, if there is one.
    pub fn caveat(&self) -> Option<Note> {
        let (how, is_known) = match self.tie {
            Tie::Same => return None,
            Tie::Modern => (
                "which is taken to be WGS 84, so places may be off by about 2 m",
                true,
            ),
            Tie::Shifted => (
                "by one shift for its whole area and no grid of corrections, so places may be off by \
                 a few metres, or by tens far from its middle",
                true,
            ),
            Tie::Unknown => (
                "whose shift from WGS 84 is not known, so places may be off by hundreds of metres",
                false,
            ),
        };
        let message = format_args!("coordinates are converted to or from another datum, {how}");
        Some(Note::new(NoteKind::Datum { is_known }, message))
    }
}

/// The latitudes, on its own datum, of some `ys` of a Mercator projection, and the degrees of
/// longitude in one of its units. `None` for any other system.
pub fn unproject_mercator(crs: &Crs, ys: impl Iterator<Item = f64>) -> Option<(Vec<f64>, f64)> {
    let proj = System::new(crs).ok()?.proj;
    matches!(proj.projname(), "merc" | "webmerc").then_some(())?;
    // With no datum of its own, this takes the projection's.
    let degrees = Proj::from_proj_string("+proj=longlat +ellps=WGS84").ok()?;
    let inverse = |x: f64, y: f64| {
        let mut point = (x, y, 0.0);
        proj4rs::transform::transform(&proj, &degrees, &mut point).ok()?;
        Some([point.0.to_degrees(), point.1.to_degrees()])
    };
    const SPAN: f64 = 1e6;
    let across =
        (inverse(SPAN / proj.to_meter(), 0.0)?[0] - inverse(0.0, 0.0)?[0]).rem_euclid(360.0);
    let latitudes = ys
        .map(|y| Some(inverse(0.0, y)?[1]))
        .collect::<Option<_>>()?;
    Some((latitudes, across * proj.to_meter() / SPAN))
}

//! Converts points from one coordinate system to another, with proj4rs, and says how well.

use super::Crs;
use crate::error::{Error, Result};
use crate::{ErrorKind, Observer};
use ignatius::Ellipsoid;
use ignatius_geo::{DatumShift, Frame, Point, Projection, System};
use proj4rs::Proj;
use std::sync::Arc;

const ELLIPSOID_KEYS: [&str; 7] = ["+datum=", "+ellps=", "+a=", "+b=", "+rf=", "+f=", "+R="];

/// A system that proj4rs can work in.
struct Known {
    proj: Proj,
    /// For longitudes and latitudes, the radians in their unit. Otherwise 1.
    scale: f64,
    ellipsoid: Ellipsoid,
    /// From its datum to WGS 84.
    shift: DatumShift,
    /// The words of the definition that settle its datum.
    datum: String,
}

impl Known {
    fn new(crs: &Crs) -> Option<Self> {
        let text = crs.proj_string()?;
        let proj = Proj::from_proj_string(&text)
            .ok()
            .filter(|proj| !proj.is_geocent())?;
        let words = || text.split_whitespace();
        let value = |key: &str| words().find_map(|word| word.strip_prefix(key));
        // Some projections use the formulas of a sphere on the latitudes of an ellipsoid, as Web
        // Mercator and Mollweide's do. So the ellipsoid is not asked of the projection.
        let having = |keys: &[&str]| {
            let has_key = |word: &&str| keys.iter().any(|key| word.starts_with(key));
            words().filter(has_key).collect::<Vec<_>>().join(" ")
        };
        let degrees = format!("+proj=longlat {}", having(&ELLIPSOID_KEYS));
        let (radius, polar_radius) = Proj::from_proj_string(&degrees).ok()?.ellipse_parameters();
        let ellipsoid = Ellipsoid {
            radius,
            flattening: 1.0 - polar_radius / radius,
        };
        let is_shifted =
            value("+towgs84=").map(|shift| shift.split(',').any(|part| part.parse() != Ok(0.0)));
        let shift = match (
            DatumShift::by_ellipsoid(ellipsoid),
            value("+datum="),
            is_shifted,
        ) {
            (DatumShift::Exact, ..) | (_, Some("WGS84"), _) => DatumShift::Exact,
            (DatumShift::Modern, None, Some(false)) | (_, Some("NAD83"), _) => DatumShift::Modern,
            (by_ellipsoid, None, None) => by_ellipsoid,
            _ => DatumShift::Regional,
        };
        Some(Self {
            scale: if proj.is_latlong() {
                crs.degrees_a_unit().to_radians()
            } else {
                1.0
            },
            ellipsoid,
            shift,
            datum: degrees + &having(&["+towgs84="]),
            proj,
        })
    }

    /// Degrees with no datum of their own, so that nothing is shifted on the way to them.
    fn bare_degrees() -> Self {
        let crs = Crs::from_text("+proj=longlat +ellps=WGS84").expect("it is not blank");
        Self::new(&crs).expect("proj4rs knows degrees")
    }

    fn is_plain_degrees(&self) -> bool {
        let is_degrees = (self.scale.to_degrees() - 1.0).abs() < 1e-12;
        is_degrees && self.shift <= DatumShift::Modern && self.proj.from_greenwich() == 0.0
    }

    /// NaN for a point that one of the systems does not reach.
    fn convert(&self, to: &Self, [x, y]: Point) -> Point {
        let mut point = (x * self.scale, y * self.scale, 0.0);
        match proj4rs::transform::transform(&self.proj, &to.proj, &mut point) {
            Ok(()) => [point.0 / to.scale, point.1 / to.scale],
            Err(_) => [f64::NAN; 2],
        }
    }
}

struct Projected {
    map: Known,
    degrees: Known,
}

impl Projection for Projected {
    fn unproject(&self, points: &mut [Point]) -> ignatius_geo::Result<()> {
        points
            .iter_mut()
            .for_each(|point| *point = self.map.convert(&self.degrees, *point));
        Ok(())
    }

    fn project(&self, points: &mut [Point]) -> ignatius_geo::Result<()> {
        points
            .iter_mut()
            .for_each(|point| *point = self.degrees.convert(&self.map, *point));
        Ok(())
    }
}

impl Crs {
    /// The system as `ignatius_geo` takes it.
    pub fn system(&self) -> System {
        let (known, metres_a_unit) = (Known::new(self), self.metres_a_unit());
        if self.is_local() {
            System::Local { metres_a_unit }
        } else if self.is_geographic() {
            let ellipsoid = known.map_or(Ellipsoid::WGS84, |known| known.ellipsoid);
            System::geographic(self.degrees_a_unit(), ellipsoid)
        } else {
            let projection = known.map(|map| {
                let (ellipsoid, degrees) = (map.ellipsoid, Known::bare_degrees());
                (Arc::new(Projected { map, degrees }) as _, ellipsoid)
            });
            System::Projected {
                metres_a_unit,
                projection,
            }
        }
    }
}

/// From one system to another.
pub struct Conversion {
    /// `None` if the numbers stay as they are.
    systems: Option<Box<[Known; 2]>>,
    shift: DatumShift,
}

impl Conversion {
    pub const NONE: Self = Self {
        systems: None,
        shift: DatumShift::Exact,
    };

    pub fn new(from: &Crs, to: &Crs) -> Result<Self> {
        let same_code = from.epsg().is_some() && from.epsg() == to.epsg();
        if same_code || from.wkt().is_some() && from.wkt() == to.wkt() {
            return Ok(Self::NONE);
        }
        let known = |crs: &Crs| {
            Known::new(crs).ok_or_else(|| {
                let name =
                    (crs.epsg()).map_or("its system".to_owned(), |code| format!("EPSG:{code}"));
                let message = format_args!("coordinates cannot be converted to or from {name}");
                Error::new(ErrorKind::NoConversion, message)
            })
        };
        let (from, to) = (known(from)?, known(to)?);
        let shift = match () {
            () if from.datum == to.datum => DatumShift::Exact,
            () if from.shift > to.shift => from.shift,
            () => to.shift,
        };
        let moves = !from.is_plain_degrees() || !to.is_plain_degrees();
        Ok(Self {
            systems: moves.then(|| Box::new([from, to])),
            shift,
        })
    }

    /// Says what a change of datum leaves uncertain on a raster, or refuses if that is too much.
    pub fn checked(self, frame: &Frame, observer: &mut dyn Observer) -> Result<Self> {
        if let Some(note) = self.shift.note(frame)? {
            observer.note(note.into());
        }
        Ok(self)
    }

    /// NaN for a point that one of the systems does not reach.
    pub fn apply_or_nan(&self, point: Point) -> Point {
        self.systems
            .as_deref()
            .map_or(point, |[from, to]| from.convert(to, point))
    }

    /// Fails with [`ErrorKind::Outside`] for such a point.
    pub fn apply(&self, [x, y]: Point) -> Result<Point> {
        match self.apply_or_nan([x, y]) {
            point if point.iter().all(|value| value.is_finite()) => Ok(point),
            _ => Err(Error::new(
                ErrorKind::Outside,
                format_args!("{x},{y} is outside the part of the globe that the projection covers"),
            )),
        }
    }
}

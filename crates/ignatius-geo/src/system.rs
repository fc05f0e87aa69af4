//! What map coordinates are measured in, and how they lie on the globe.

use crate::affine::Point;
use crate::remark::{Result, ensure};
use ignatius::Ellipsoid;
use std::fmt;
use std::sync::Arc;

/// Converts between map coordinates and degrees on the system's own ellipsoid, with no change of
/// datum. A point that has no image becomes NaN or infinite.
pub trait Projection: Send + Sync {
    /// From x and y to a longitude and a latitude.
    fn unproject(&self, points: &mut [Point]) -> Result<()>;
    /// The other way.
    fn project(&self, points: &mut [Point]) -> Result<()>;
}

/// A raster's coordinate system, as far as lengths and places need it.
#[derive(Clone)]
pub enum System {
    /// The raster names none.
    Unnamed,
    /// A plan with no place on a globe, such as a robot's map.
    Local {
        /// The metres in its unit, if that is known.
        metres_a_unit: Option<f64>,
    },
    /// Longitude and latitude.
    Geographic {
        /// 1, but for the French grads and the like.
        degrees_a_unit: f64,
        /// The datum's.
        ellipsoid: Ellipsoid,
    },
    /// A flat map of the globe.
    Projected {
        /// The metres in its unit, if that is known.
        metres_a_unit: Option<f64>,
        /// `None` if the projection is not known.
        projection: Option<(Arc<dyn Projection>, Ellipsoid)>,
    },
}

impl System {
    /// Degrees on WGS 84.
    pub const WGS84: Self = Self::Geographic {
        degrees_a_unit: 1.0,
        ellipsoid: Ellipsoid::WGS84,
    };

    /// Longitude and latitude in a unit of so many degrees.
    pub fn geographic(degrees_a_unit: f64, ellipsoid: Ellipsoid) -> Self {
        // Systems give their unit in radians, whose last digit is rounded.
        let is_degrees = (degrees_a_unit - 1.0).abs() < 1e-12;
        Self::Geographic {
            degrees_a_unit: if is_degrees { 1.0 } else { degrees_a_unit },
            ellipsoid,
        }
    }

    /// The metres in a map unit, if it is a known length.
    pub fn metres_a_unit(&self) -> Option<f64> {
        match *self {
            Self::Local { metres_a_unit } | Self::Projected { metres_a_unit, .. } => metres_a_unit,
            Self::Unnamed | Self::Geographic { .. } => None,
        }
    }
}

impl fmt::Debug for System {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Unnamed => "Unnamed",
            Self::Local { .. } => "Local",
            Self::Geographic { .. } => "Geographic",
            Self::Projected { .. } => "Projected",
        })
    }
}

/// Refuses a point that is plainly not a longitude and a latitude.
pub fn check_lonlat([longitude, latitude]: Point) -> Result<()> {
    ensure!(
        longitude.abs() <= 360.0 && latitude.abs() <= 90.0,
        Invalid,
        "{longitude},{latitude} is not a longitude and a latitude, in that order"
    );
    Ok(())
}

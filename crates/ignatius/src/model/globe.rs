//! The lengths of steps on the WGS 84 ellipsoid, for grids whose columns are meridians.

use super::cell::{Offset, Shape};
use super::error::Error;
use super::memory;
use geographiclib_rs::{Geodesic, InverseGeodesic};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Globe {
    /// Of each row's centres, in degrees.
    latitudes: Arc<[f64]>,
    /// Degrees of longitude.
    cell_width: f64,
}

impl Globe {
    pub fn new(shape: Shape, latitudes: &[f64], cell_width: f64) -> Result<Self, Error> {
        Error::unless_length(shape.rows, latitudes.len())?;
        if let Some(&latitude) = latitudes
            .iter()
            .find(|latitude| !(-90.0..=90.0).contains(*latitude))
        {
            return Err(Error::value("latitude", latitude, "from -90 to 90 degrees"));
        }
        if !(1e-100..=360.0).contains(&cell_width) {
            return Err(Error::value(
                "cell width",
                cell_width,
                "above 0 and at most 360 degrees",
            ));
        }
        Ok(Self {
            latitudes: latitudes.into(),
            cell_width,
        })
    }

    /// Whether so many columns go once round. Files round their cell size, which adds up.
    pub fn is_circled_by(&self, cols: usize) -> bool {
        (360.0 / self.cell_width - cols as f64).abs() < 0.25
    }

    /// The metres of a step, by the upper of its two rows. They are the same whichever way it goes.
    pub(super) fn lengths(&self, (down, right): Offset) -> Result<Arc<[f64]>, Error> {
        let (ellipsoid, longitude) = (Geodesic::wgs84(), right.abs() as f64 * self.cell_width);
        let lower = self
            .latitudes
            .get(down.unsigned_abs()..)
            .unwrap_or_default();
        let metres = self.latitudes.iter().zip(lower).map(|(&upper, &lower)| {
            let metres: f64 = ellipsoid.inverse(upper, 0.0, lower, longitude);
            // Centres coincide at a pole, and a slope needs a length to divide by.
            metres.max(1e-100)
        });
        Ok(memory::collect(metres)?.into())
    }
}

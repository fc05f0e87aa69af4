//! The lengths of steps on the WGS 84 ellipsoid, for grids whose columns are meridians.

use super::cell::{Cell, Offset, Shape};
use super::error::Error;
use super::memory;
use super::rules::{Rules, Wrap};
use geographiclib_rs::{Geodesic, InverseGeodesic};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Globe {
    /// Of each row's centres, in degrees.
    pub latitudes: Arc<[f64]>,
    /// Degrees of longitude.
    pub cell_width: f64,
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

    /// The rules, with the columns joined if they go once round.
    pub fn wrapped(&self, rules: Rules, cols: usize) -> Rules {
        match self.is_circled_by(cols) && rules.wrap() == Wrap::None {
            true => rules.with_wrap(Wrap::Cols),
            false => rules,
        }
    }

    /// The square of the shortest line through the ellipsoid from `goal` to a cell between the
    /// corners `first` and `last`, in equatorial radii.
    pub(super) fn squared_chord(&self, first: Cell, last: Cell, goal: Cell) -> f64 {
        /// Of WGS 84.
        const SQUARED_ECCENTRICITY: f64 = 6.694_379_990_14e-3;
        // A row's distance from the axis, and from the plane of the equator.
        let place = |row: usize| {
            let (sin, cos) = self.latitudes[row].to_radians().sin_cos();
            let normal = 1.0 / (1.0 - SQUARED_ECCENTRICITY * sin * sin).sqrt();
            (normal * cos, normal * (1.0 - SQUARED_ECCENTRICITY) * sin)
        };
        let degrees = |col: usize| (col as f64 - goal.col as f64) * self.cell_width;
        let apart = |col: usize| {
            let cols = col.abs_diff(goal.col) as f64;
            let degrees = cols * self.cell_width % 360.0;
            degrees.min(360.0 - degrees)
        };
        let has_meridian = (degrees(first.col) / 360.0).ceil() <= degrees(last.col) / 360.0;
        let apart = if has_meridian {
            0.0
        } else {
            apart(first.col).min(apart(last.col))
        };
        let (turn, to) = (
            (2.0 * (apart / 2.0).to_radians().sin()).powi(2),
            place(goal.row),
        );
        let chords = (first.row..=last.row)
            .map(place)
            .map(|(out, up)| (out - to.0).powi(2) + (up - to.1).powi(2) + out * to.0 * turn);
        chords.fold(f64::INFINITY, f64::min)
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

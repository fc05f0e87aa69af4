//! The lengths of steps on an ellipsoid, for grids whose rows are parallels and whose columns are
//! meridians. There a step's length depends on its row alone.

use super::shape::{CellShape, SHORTEST_STEP};
use crate::model::cell::{Cell, Offset};
use crate::model::error::Error;
use crate::model::memory;
use geographiclib_rs::{Geodesic, InverseGeodesic};
use std::sync::Arc;

/// The shape of the Earth, or of another body. It needs the feature `geodesic`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid {
    /// At the equator, in metres.
    pub radius: f64,
    /// The share by which the radius at the poles is less.
    pub flattening: f64,
}

impl Ellipsoid {
    /// The Earth of GPS and of web maps.
    pub const WGS84: Self = Self {
        radius: 6_378_137.0,
        flattening: 1.0 / 298.257_223_563,
    };

    /// A function for the metres between two points, each a longitude and a latitude in degrees.
    pub fn ruler(self) -> impl Fn([f64; 2], [f64; 2]) -> f64 {
        let geodesic = Geodesic::new(self.radius, self.flattening);
        move |from, to| geodesic.inverse(from[1], from[0], to[1], to[0])
    }
}

#[derive(Clone)]
pub(crate) struct Globe {
    /// Of each row's centres, in degrees.
    pub latitudes: Arc<[f64]>,
    /// Degrees of longitude.
    pub cell_width: f64,
    pub ellipsoid: Ellipsoid,
}

impl Globe {
    pub fn new(latitudes: &[f64], cell_width: f64, ellipsoid: Ellipsoid) -> Result<Self, Error> {
        let is_latitude = |latitude: &&f64| (-90.0..=90.0).contains(*latitude);
        if let Some(&latitude) = latitudes.iter().find(|it| !is_latitude(it)) {
            return Err(Error::value("latitude", latitude, "from -90 to 90 degrees"));
        }
        if !(1e-100..=360.0).contains(&cell_width) {
            let expected = "above 0 and at most 360 degrees";
            return Err(Error::value("cell width", cell_width, expected));
        }
        let Ellipsoid { radius, flattening } = ellipsoid;
        if !(1e-3..=1e12).contains(&radius) {
            return Err(Error::value("radius", radius, "from 0.001 to 1e12 metres"));
        }
        if !(0.0..=0.5).contains(&flattening) {
            return Err(Error::value("flattening", flattening, "from 0 to 0.5"));
        }
        Ok(Self {
            latitudes: latitudes.into(),
            cell_width,
            ellipsoid,
        })
    }

    /// Whether so many columns go once round. Files round their cell size, which adds up.
    pub fn is_circled_by(&self, cols: usize) -> bool {
        (360.0 / self.cell_width - cols as f64).abs() < 0.25
    }

    /// The square of the shortest line through the ellipsoid from `goal` to a cell between the
    /// corners `first` and `last`, in equatorial radii.
    pub fn squared_chord(&self, first: Cell, last: Cell, goal: Cell) -> f64 {
        let flattening = self.ellipsoid.flattening;
        let squared_eccentricity = flattening * (2.0 - flattening);
        // A row's distance from the axis, and from the plane of the equator.
        let place = |row: usize| {
            let (sin, cos) = self.latitudes[row].to_radians().sin_cos();
            let normal = 1.0 / (1.0 - squared_eccentricity * sin * sin).sqrt();
            (normal * cos, normal * (1.0 - squared_eccentricity) * sin)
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
        let turn = (2.0 * (apart / 2.0).to_radians().sin()).powi(2);
        let to = place(goal.row);
        let chords = (first.row..=last.row)
            .map(place)
            .map(|(out, up)| (out - to.0).powi(2) + (up - to.1).powi(2) + out * to.0 * turn);
        chords.fold(f64::INFINITY, f64::min)
    }

    /// The metres of a step, by the upper of its two rows. They are the same whichever way it goes.
    pub fn lengths(&self, (down, right): Offset) -> Result<Arc<[f64]>, Error> {
        let metres = self.ellipsoid.ruler();
        let longitude = right.abs() as f64 * self.cell_width;
        let lower = self.latitudes.get(down.unsigned_abs()..);
        let pairs = self.latitudes.iter().zip(lower.unwrap_or_default());
        let lengths = pairs.map(|(&upper, &lower)| metres([0.0, upper], [longitude, lower]));
        Ok(memory::collect(lengths.map(|length| length.max(SHORTEST_STEP)))?.into())
    }

    pub fn cell_shape(&self, row: usize) -> CellShape {
        let (metres, here) = (self.ellipsoid.ruler(), self.latitudes[row]);
        let width = metres([0.0, here], [self.cell_width, here]);
        let beside = (self.latitudes.get(row + 1)).or(self.latitudes.get(row.wrapping_sub(1)));
        let height = beside.map_or(width, |&next| metres([0.0, here], [0.0, next]));
        CellShape::rectangle((height.max(SHORTEST_STEP), width.max(SHORTEST_STEP)))
    }
}

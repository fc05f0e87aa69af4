//! Measures steps on the ellipsoid, between the centres of a raster's cells.

use crate::affine::{Point, Position};
use crate::frame::Frame;
use crate::remark::{Result, ensure};
use crate::system::{Projection, System};
use ignatius::{Cell, CellShape, Ellipsoid, Measured, StepLengths};
use std::sync::Arc;

/// Degrees by which two latitudes or longitudes may differ and be the same: about a millimetre,
/// which is more than an inverse projection's own error.
const SAME_ANGLE: f64 = 1e-8;

/// Right, down, and the two diagonals, as [`CellShape::of_steps`] takes them.
const SHAPE_MOVES: [Position; 4] = [[0.0, 1.0], [1.0, 0.0], [1.0, 1.0], [1.0, -1.0]];

/// Longitude and latitude, as a projection.
struct Angles {
    degrees_a_unit: f64,
}

impl Projection for Angles {
    fn unproject(&self, points: &mut [Point]) -> Result<()> {
        (points.as_flattened_mut().iter_mut()).for_each(|angle| *angle *= self.degrees_a_unit);
        Ok(())
    }

    fn project(&self, points: &mut [Point]) -> Result<()> {
        (points.as_flattened_mut().iter_mut()).for_each(|angle| *angle /= self.degrees_a_unit);
        Ok(())
    }
}

/// A raster that has a place on a globe.
pub struct Survey<'a> {
    frame: &'a Frame,
    projection: Arc<dyn Projection>,
    pub ellipsoid: Ellipsoid,
}

impl<'a> Survey<'a> {
    /// `None` for a system that is local or whose projection is not known. A raster that names none
    /// is taken to be in degrees.
    pub fn of(frame: &'a Frame) -> Option<Self> {
        let angles = |degrees_a_unit| Arc::new(Angles { degrees_a_unit }) as _;
        let (projection, ellipsoid) = match frame.system.clone() {
            System::Unnamed => (angles(1.0), Ellipsoid::WGS84),
            System::Geographic {
                degrees_a_unit,
                ellipsoid,
            } => (angles(degrees_a_unit), ellipsoid),
            System::Projected { projection, .. } => projection?,
            System::Local { .. } => return None,
        };
        Some(Self {
            frame,
            projection,
            ellipsoid,
        })
    }

    /// The longitude and the latitude at each position.
    fn degrees(&self, positions: impl Iterator<Item = Position>) -> Result<Vec<Point>> {
        let mut points = Vec::from_iter(positions.map(|at| self.frame.affine.point(at)));
        self.projection.unproject(&mut points)?;
        Ok(points)
    }

    /// The metres of each move from each position.
    fn measure(&self, starts: &[Position], moves: &[Position]) -> Result<Vec<Measured>> {
        let ends = starts.iter().flat_map(|&[row, col]| {
            (moves.iter()).map(move |[down, right]| [row + down, col + right])
        });
        let degrees = self.degrees(starts.iter().copied().chain(ends))?;
        let (from, to) = degrees.split_at(starts.len());

        // Beyond the rim of a map, an inverse projection may fail, or may give a place that is
        // drawn elsewhere. Only a point that comes back to itself is on the map. The way back is
        // either close or across the map, so the margin can be wide.
        let mut back = from.to_vec();
        self.projection.project(&mut back)?;
        let unit = self.frame.system.metres_a_unit().unwrap_or(1.0);
        let margin = 1e-3 * self.ellipsoid.radius / unit;
        let metres = self.ellipsoid.ruler();
        let measured = starts.iter().enumerate().map(|(index, &start)| {
            let ([x, y], [back_x, back_y]) = (self.frame.affine.point(start), back[index]);
            let is_on_map =
                (x - back_x).hypot(y - back_y) <= margin && from[index][1].abs() <= 90.0;
            let ends = &to[index * moves.len()..][..moves.len()];
            is_on_map.then(|| ends.iter().map(|&end| metres(from[index], end)).collect())
        });
        Ok(measured.collect())
    }

    /// The shape of a cell in metres, unless it is off the map or on a pole.
    pub fn cell_shape(&self, cell: Cell) -> Option<CellShape> {
        // Steps from the middle of the top edge and of the left one stay inside the cell.
        let (row, col) = (cell.row as f64, cell.col as f64);
        let starts = [
            [row + 0.5, col],
            [row, col + 0.5],
            [row, col],
            [row, col + 1.0],
        ];
        let measured = self.measure(&starts, &SHAPE_MOVES).ok()?;
        let length = |index: usize| measured[index].as_ref().map_or(f64::NAN, |all| all[index]);
        let shape = CellShape::of_steps(std::array::from_fn(length));
        (shape.height > 0.0 && shape.width > 0.0).then_some(shape)
    }

    /// So many cells span a hundred metres, or else 1. Over less, a projection's own error shows.
    fn baseline(&self) -> f64 {
        let (height, width) = self.frame.affine.cell_size();
        let unit = self.frame.system.metres_a_unit().unwrap_or(1.0);
        (100.0 / (height.min(width) * unit)).max(1.0)
    }

    /// The centres of `side` by `side` cells, spread evenly from corner to corner.
    fn lattice(&self, side: usize) -> Vec<Position> {
        let at = |index: usize, lines: usize| 0.5 + ((lines - 1) * index / (side - 1)) as f64;
        let (rows, cols) = (self.frame.rows, self.frame.cols);
        let position = |index: usize| [at(index / side, rows), at(index % side, cols)];
        (0..side * side).map(position).collect()
    }

    /// The greatest share by which a length on the map differs from that on the ground, in any
    /// direction. It is infinite if a part of the raster is off the map.
    pub fn distortion(&self) -> Result<f64> {
        let moves = SHAPE_MOVES.map(|step| step.map(|lines| lines * self.baseline()));
        let unit = self.frame.system.metres_a_unit().unwrap_or(1.0);
        let mut greatest = 0.0_f64;
        for measured in self.measure(&self.lattice(7), &moves)? {
            let Some(lengths) = measured.filter(|all| all.iter().all(|it| it.is_finite())) else {
                return Ok(f64::INFINITY);
            };
            for (step, metres) in moves.into_iter().zip(lengths) {
                greatest =
                    greatest.max((self.frame.affine.length(step) * unit / metres - 1.0).abs());
            }
        }
        Ok(greatest)
    }

    /// The degrees of longitude in a cell, if the rows are parallels and the columns are evenly
    /// spaced meridians, as they are in any cylindrical projection.
    pub fn meridian_spacing(&self) -> Result<Option<f64>> {
        let Frame { affine, cols, .. } = self.frame;
        if !affine.is_upright() {
            return Ok(None);
        } else if !matches!(self.frame.system, System::Projected { .. }) {
            let unit = self.frame.degrees_a_unit().unwrap_or(1.0);
            return Ok(Some(affine.across[0].abs() * unit));
        }
        // A short way tells how many turns a long one makes, and the long one gives the digits.
        let (short, lattice) = (self.baseline(), self.lattice(3));
        let long = short.max((cols - 1) as f64);
        let along = |by: f64| lattice.iter().map(move |&[row, _]| [row, 0.5 + by]);
        let degrees = self.degrees(along(0.0).chain(along(short)).chain(along(long)))?;
        let [first, near, far] = [0, 1, 2].map(|part| degrees[part * lattice.len()][0]);
        let wrapped = |angle: f64| angle - (angle / 360.0).round() * 360.0;
        let guess = wrapped(near - first) / short * long;
        let spacing = (guess + wrapped(far - first - guess)) / long;

        // A raster of one row must not pass for cylindrical because its row is a parallel.
        let below = lattice.iter().map(|&[row, col]| [row - short, col + short]);
        let probes = Vec::from_iter(lattice.iter().copied().chain(below));
        let found = self.degrees(probes.iter().copied())?;
        let at_left = self.degrees(probes.iter().map(|&[row, _]| [row, 0.5]))?;
        let is_regular = |index: usize| {
            let [longitude, latitude] = found[index];
            let expected = first + spacing * (probes[index][1] - 0.5);
            let is_past_pole = index >= lattice.len() && !latitude.is_finite();
            is_past_pole
                || wrapped(longitude - expected).abs() <= SAME_ANGLE
                    && (latitude - at_left[index][1]).abs() <= SAME_ANGLE
        };
        Ok((0..probes.len()).all(is_regular).then_some(spacing.abs()))
    }

    /// Exact lengths, for a raster that has this [spacing](Self::meridian_spacing).
    pub fn on_parallels(&self, spacing: f64) -> Result<StepLengths> {
        /// A row on a pole may be this many degrees past it, since files round their cell size.
        const PAST_POLE: f64 = 1e-3;
        let Frame { rows, cols, .. } = *self.frame;
        let degrees = self.degrees((0..rows).map(|row| [row as f64 + 0.5, 0.5]))?;
        let mut latitudes = Vec::from_iter(degrees.into_iter().map(|[_, latitude]| latitude));
        for latitude in &mut latitudes {
            ensure!(
                latitude.abs() <= 90.0 + PAST_POLE,
                Unmeasurable,
                "the grid reaches past a pole, to latitude {latitude}, so its coordinate system is wrong"
            );
            *latitude = latitude.clamp(-90.0, 90.0);
        }
        ensure!(
            cols as f64 <= 360.0 / spacing + 1.25,
            Unmeasurable,
            "the columns span {} degrees, so some ground is in the grid twice",
            cols as f64 * spacing
        );
        Ok(StepLengths::on_globe(
            &latitudes,
            cols,
            spacing,
            self.ellipsoid,
        )?)
    }

    /// Lengths that are interpolated between measured ones, for any raster.
    pub fn sampled(&self, moves: &[(isize, isize)]) -> Result<StepLengths> {
        StepLengths::sampled(self.frame.rows, self.frame.cols, moves, |cells, moves| {
            let positions = |list: &[(isize, isize)], shift: f64| {
                Vec::from_iter(
                    list.iter()
                        .map(|&(row, col)| [row as f64 + shift, col as f64 + shift]),
                )
            };
            self.measure(&positions(cells, 0.5), &positions(moves, 0.0))
        })
    }
}

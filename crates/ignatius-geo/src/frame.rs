//! Where a raster lies on the map.

use crate::affine::{Affine, Point, Position};
use crate::system::System;
use ignatius::Cell;

/// Points this many cells apart are the same, but for the rounding of their coordinates.
const SAME_PLACE: f64 = 0.01;

/// A raster's size, the map coordinates of its cells, and their system.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
    /// From positions to map coordinates.
    pub affine: Affine,
    /// What those are in.
    pub system: System,
}

impl Frame {
    /// The degrees in a map unit, if the coordinates are longitudes and latitudes. A raster that
    /// names no system is judged by its numbers.
    pub fn degrees_a_unit(&self) -> Option<f64> {
        match self.system {
            System::Geographic { degrees_a_unit, .. } => Some(degrees_a_unit),
            System::Unnamed => self.seems_in_degrees().then_some(1.0),
            System::Local { .. } | System::Projected { .. } => None,
        }
    }

    /// Whether it fits on the globe, and either goes all round it or has cells too small for metres.
    /// A raster with a corner at 0,0 is a plan or a picture, however small its cells.
    fn seems_in_degrees(&self) -> bool {
        const LARGEST_CELL: f64 = 0.1;
        let ([left, bottom, right, top], (height, width)) =
            (self.bounds(), self.affine.cell_size());
        let fits = top.max(-bottom) <= 90.0 + height && right.max(-left) <= 360.0 + width;
        let is_near = |a: f64, b: f64, cells: f64| (a - b).abs() <= (cells + SAME_PLACE) * width;
        let goes_round = is_near(right - left, 360.0, 1.0)
            && (is_near(left, -180.0, 0.5)
                || is_near(left, 0.0, 0.5) && is_near(top, -bottom, 1.0));
        let has_zero = |ends: [f64; 2]| ends.into_iter().any(|end| is_near(end, 0.0, 0.5));
        let is_at_origin = has_zero([left, right]) && has_zero([bottom, top]);
        fits && (goes_round || height < LARGEST_CELL && !is_at_origin)
    }

    fn corners(&self) -> [Position; 4] {
        let (rows, cols) = (self.rows as f64, self.cols as f64);
        [[0.0, 0.0], [0.0, cols], [rows, 0.0], [rows, cols]]
    }

    /// The least x and y, then the greatest.
    pub fn bounds(&self) -> [f64; 4] {
        let [xs, ys] = [0, 1].map(|axis| {
            let mut values = self.corners().map(|corner| self.affine.point(corner)[axis]);
            values.sort_by(f64::total_cmp);
            values
        });
        [xs[0], ys[0], xs[3], ys[3]]
    }

    /// The span of its map coordinates, in words.
    pub fn extent(&self) -> String {
        let [left, bottom, right, top] = self.bounds();
        format!("x {left} to {right} and y {bottom} to {top}")
    }

    /// The cell at a position, if there is one. The raster's edge belongs to it.
    pub fn cell_at(&self, [row, col]: Position) -> Option<Cell> {
        let index = |at: f64, count: usize| {
            let is_inside = (0.0..=count as f64).contains(&at);
            is_inside.then(|| (at as usize).min(count - 1))
        };
        Some(Cell::new(index(row, self.rows)?, index(col, self.cols)?))
    }

    /// A function for what to add to a longitude to bring it nearest the raster, which may run from
    /// 0 to 360. It gives 0 on a raster that is not in degrees, and for an x that is no longitude.
    pub(crate) fn turns(&self) -> impl Fn(f64) -> f64 + use<> {
        let turn = self.degrees_a_unit().map(|unit| (360.0 / unit).round());
        let [left, _, right, _] = self.bounds();
        let middle = (left + right) / 2.0;
        move |x| match turn {
            Some(turn) if x.abs() <= turn && (middle - x).abs() > turn / 2.0 => {
                ((middle - x) / turn).round() * turn
            }
            _ => 0.0,
        }
    }

    /// A function for where a point of the raster's own system is, which may be outside it.
    pub fn locator(&self) -> impl Fn(Point) -> Position + use<> {
        let (affine, turns) = (self.affine, self.turns());
        move |[x, y]| affine.position([x + turns(x), y])
    }

    /// How another raster's grid differs from this one, in words, if it does. `convert` takes a
    /// point from that raster's system to this one's; two spellings are of one system if it moves
    /// nothing.
    pub fn difference(
        &self,
        other: &Self,
        convert: impl Fn(Point) -> Option<Point>,
    ) -> Option<String> {
        let are_same = |a: Position, b: Position| (a[0] - b[0]).hypot(a[1] - b[1]) < SAME_PLACE;
        let position = |point| self.affine.position(point);
        // The middle is on the map even where the corners are not.
        let (rows, cols) = (other.rows as f64, other.cols as f64);
        let inner = [[0.5, 0.5], [0.375, 0.375]].map(|[down, across]| [down * rows, across * cols]);
        let stays =
            |point| convert(point).is_some_and(|to| are_same(position(to), position(point)));
        let meets = |corner| are_same(position(other.affine.point(corner)), corner);
        if !inner
            .map(|at| other.affine.point(at))
            .into_iter()
            .all(stays)
        {
            Some("it is in another coordinate system".to_owned())
        } else if (other.rows, other.cols) != (self.rows, self.cols) {
            let Self { rows, cols, .. } = self;
            Some(format!(
                "it has {} rows and {} columns, not {rows} and {cols}",
                other.rows, other.cols
            ))
        } else if !self.corners().into_iter().all(meets) {
            Some("it covers another extent, or its rows are in another order".to_owned())
        } else {
            None
        }
    }

    /// Whether a coordinate that is off by `error` is still that of its cell, given its own `rounding`.
    pub fn is_same_coordinate(&self, error: f64, rounding: f64) -> bool {
        error <= SAME_PLACE * self.affine.signed_area().abs().sqrt() + rounding
    }
}

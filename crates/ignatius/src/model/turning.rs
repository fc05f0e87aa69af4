//! What it costs to turn between two steps.
//!
//! A *heading* is a direction in which moves go. Among squares each move has its own. Among hexagons in
//! offset coordinates, one heading is one move from the even lines and another from the odd ones.

use super::cell::{Cell, Offset};
use super::error::Error;
use super::lattice::{Lattice, Point};
use super::moves::Move;
use super::tolerance;

/// The most headings: those of sixteen moves.
pub(crate) const MAX_HEADINGS: usize = 16;

/// A cost for each heading.
pub(crate) type TurnCosts = [f64; MAX_HEADINGS];

#[derive(Clone)]
pub(crate) struct Turning {
    lattice: Lattice,
    /// For each heading, the way from one centre to the next. Each has its opposite among them, so they
    /// serve the backward table of moves too.
    ways: Vec<Point>,
    /// From each heading to each. It is infinite for a turn that is too sharp.
    pub costs: [TurnCosts; MAX_HEADINGS],
}

impl Turning {
    /// `None` if every turn is allowed and free. `cell_size` is the height and the width of a square.
    pub fn new(
        (right_angle, sharpest): (Option<f64>, Option<f64>),
        lattice: Lattice,
        cell_size: (f64, f64),
        moves: &[Move],
    ) -> Result<Option<Self>, Error> {
        let (right_angle, sharpest) = (right_angle.unwrap_or(0.0), sharpest.unwrap_or(180.0));
        if !(0.0..=1e300).contains(&right_angle) {
            return Err(Error::value(
                "cost of a turn",
                right_angle,
                "from 0 to 1e300",
            ));
        } else if !(0.0..=180.0).contains(&sharpest) {
            return Err(Error::value(
                "sharpest turn",
                sharpest,
                "from 0 to 180 degrees",
            ));
        } else if right_angle == 0.0 && sharpest == 180.0 {
            return Ok(None);
        }
        let first = Cell::new(0, 0);
        let existing = moves.iter().filter(|known| known.exists_at(first));
        let ways = Vec::from_iter(
            existing.map(|known| lattice.between(first, first.offset(known.offset))),
        );
        let units = match lattice {
            Lattice::SQUARES => cell_size,
            _ => (3f64.sqrt(), 1.0),
        };
        let vector = |way: &Point| (way.0 as f64 * units.0, way.1 as f64 * units.1);
        let mut costs = [[f64::INFINITY; MAX_HEADINGS]; MAX_HEADINGS];
        for (from, costs) in ways.iter().zip(&mut costs) {
            for (to, cost) in ways.iter().zip(costs) {
                let angle = degrees_between(vector(from), vector(to));
                if angle <= sharpest + tolerance::ANGLE {
                    *cost = right_angle * angle / 90.0;
                }
            }
        }
        Ok(Some(Self {
            lattice,
            ways,
            costs,
        }))
    }

    /// How many headings there are.
    pub fn len(&self) -> usize {
        self.ways.len()
    }

    /// The heading of a step from a cell, if a move goes that way.
    #[inline]
    pub fn heading(&self, from: Cell, offset: Offset) -> Option<usize> {
        let way = self.lattice.between(from, from.offset(offset));
        self.ways.iter().position(|&known| known == way)
    }

    /// The heading that a user has given for a start.
    pub fn given_heading(&self, start: Cell, offset: Offset) -> Result<usize, Error> {
        let is_near = offset.0.unsigned_abs().max(offset.1.unsigned_abs()) <= 2;
        let reason = "cannot be the heading, as it is not one of the start's moves";
        let heading = is_near.then(|| self.heading(start, offset)).flatten();
        heading.ok_or(Error::Move { offset, reason })
    }

    /// A traveller who has no heading, as after a link, turns for nothing.
    #[inline]
    pub fn cost(&self, from: Option<usize>, to: Option<usize>) -> f64 {
        from.zip(to).map_or(0.0, |(from, to)| self.costs[from][to])
    }

    /// The cost of the dearest turn, which is infinite if some are forbidden.
    pub fn dearest(&self) -> f64 {
        let costs = self.costs[..self.len()].iter();
        costs
            .flat_map(|costs| &costs[..self.len()])
            .copied()
            .fold(0.0, f64::max)
    }

    /// What it costs to turn from a heading to each.
    #[inline(always)]
    pub fn costs_from(&self, heading: Option<usize>) -> &TurnCosts {
        heading.map_or(&[0.0; MAX_HEADINGS], |heading| {
            &self.costs[heading % MAX_HEADINGS]
        })
    }

    /// The costs of the turns that are allowed.
    pub fn allowed(&self) -> impl Iterator<Item = f64> {
        self.costs
            .iter()
            .flatten()
            .copied()
            .filter(|cost| cost.is_finite())
    }
}

/// The same on every platform, which the system's arc tangent is not. 45, 60 and the like are exact.
fn degrees_between(a: (f64, f64), b: (f64, f64)) -> f64 {
    let (cross, dot) = (a.0 * b.1 - a.1 * b.0, a.0 * b.0 + a.1 * b.1);
    let angle = libm::atan2(cross.abs(), dot).to_degrees();
    let is_whole = (angle - angle.round()).abs() < tolerance::ANGLE;
    if is_whole { angle.round() } else { angle }
}

//! Landmarks: lower bounds by the triangle inequality, which steer the tile search.
//!
//! A *potential* gives each cell a number that no step raises by more than the step's cost. The cost
//! from a landmark is one, and so is the cost to a landmark, negated. A route then costs at least the
//! rise of any potential between its ends. That stays true if the numbers are capped, if cells get
//! dearer or become walls. The numbers are rounded to 16-bit *levels*, which can overstate a rise by
//! about one level, so that is taken off.
//!
//! The search asks mostly about the borders of tiles, so those have a second copy, in which the
//! sixteen numbers of a border lie together.

use crate::model::{Cell, Error, Shape, count_work, memory};
use crate::search::{LowerBound, Query};
use crate::simd::{Level, SIDE, on_level};
use fearless_simd::{prelude::*, u16x16};
use std::cmp::Reverse;

const MAX_POTENTIALS: usize = 32;
/// The bytes that the potentials may take for each cell. A prepared map may take 80, and the rest
/// goes to the searches that measure them.
const BYTES_A_CELL: usize = 66;
/// How many potentials steer a search in 16-bit lanes, whose visits are too quick to repay them all.
const STEERING_NARROW: usize = 14;
/// The level of a cell that a landmark does not reach. Its complement is for one that does not
/// reach the landmark.
pub(super) const UNREACHED: u16 = u16::MAX;

/// The levels along one border of a tile.
type Line = [u16; SIDE];

/// How costs become levels.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// The cost of one level.
    pub unit: f64,
    /// The levels by which rounding can overstate a rise.
    pub error: f64,
}

pub(super) struct Landmarks {
    shape: Shape,
    scale: Scale,
    /// If every route costs within so many levels of its reverse, a potential's fall is a bound too.
    /// Otherwise each landmark has two potentials: from it, and then to it.
    asymmetry: Option<u16>,
    /// Each potential's levels, row by row.
    potentials: Vec<Vec<u16>>,
    /// For each border of each tile, room for every potential's line.
    borders: Vec<Line>,
    /// How many potentials fit: an even number, since they may come in pairs.
    room: usize,
}

impl Landmarks {
    /// With no potentials yet.
    pub fn new(shape: Shape, scale: Scale, asymmetry: Option<u16>) -> Result<Self, Error> {
        let borders = 4 * shape.rows.div_ceil(SIDE) * shape.cols.div_ceil(SIDE);
        let bytes_each = size_of::<u16>() as u64 * (shape.len() as u64 + (borders * SIDE) as u64);
        let fitting = BYTES_A_CELL as u64 * shape.len() as u64 / bytes_each;
        let room = fitting.clamp(2, MAX_POTENTIALS as u64) as usize / 2 * 2;
        Ok(Self {
            shape,
            scale,
            asymmetry,
            potentials: Vec::new(),
            borders: memory::filled(
                borders.checked_mul(room).ok_or(Error::OutOfMemory)?,
                [0; SIDE],
            )?,
            room,
        })
    }

    /// How many more potentials there is room for.
    pub fn missing(&self) -> usize {
        self.room - self.potentials.len()
    }

    pub fn add(&mut self, levels: Vec<u16>) -> Result<(), Error> {
        let Shape { rows, cols } = self.shape;
        let mut lines = self.borders[self.potentials.len()..]
            .iter_mut()
            .step_by(self.room);
        for top in (0..rows).step_by(SIDE) {
            count_work((SIDE * cols) as u64)?;
            for left in (0..cols).step_by(SIDE) {
                let (height, width) = (SIDE.min(rows - top), SIDE.min(cols - left));
                let tile = &levels[top * cols + left..];
                // A border that is outside the grid is never asked for, so any line will do.
                for (row, line) in [0, height - 1].into_iter().zip(&mut lines) {
                    line[..width].copy_from_slice(&tile[row * cols..][..width]);
                }
                for (col, line) in [0, width - 1].into_iter().zip(&mut lines) {
                    for (row, level) in line[..height].iter_mut().enumerate() {
                        *level = tile[row * cols + col];
                    }
                }
            }
        }
        memory::push(&mut self.potentials, levels)
    }

    /// Whether there was a route between two cells of one component, if the landmarks tell.
    pub fn had_route(&self, from: usize, to: usize) -> Option<bool> {
        let mut pairs = self
            .potentials
            .as_chunks()
            .0
            .iter()
            .filter(|_| self.asymmetry.is_none());
        pairs.find_map(|[outwards, inwards]| {
            let is_reached = [from, to].map(|cell| outwards[cell] != UNREACHED);
            let reaches = [from, to].map(|cell| inwards[cell] != !UNREACHED);
            match (is_reached, reaches) {
                // A route would lead on from the landmark to `to`, or from `from` to the landmark.
                ([true, false], _) | (_, [false, true]) => Some(false),
                // There is a route by way of the landmark.
                ([_, true], [true, _]) => Some(true),
                _ => None,
            }
        })
    }

    /// The bound on the costs to `goal`, by the potentials that are best for `start`. If the query
    /// follows the backward table of moves, it bounds the costs from `goal`.
    pub fn towards(&self, start: Cell, goal: Cell, query: &Query) -> Bound<'_> {
        let is_backward = query.ahead().is_backward;
        let (start, goal) = (self.shape.index(start), self.shape.index(goal));
        let mut gauges = [Gauge::default(); MAX_POTENTIALS];
        for (potential, (gauge, levels)) in gauges.iter_mut().zip(&self.potentials).enumerate() {
            let (at_start, at_goal) = (levels[start], levels[goal]);
            let counts_falls = if self.asymmetry.is_some() {
                at_start > at_goal
            } else {
                is_backward
            };
            let flip = if counts_falls { u16::MAX } else { 0 };
            // Read against its own direction, a potential bounds the reverse route's cost instead.
            let allowance = self.asymmetry.filter(|_| counts_falls != is_backward);
            let goal = (at_goal ^ flip).saturating_sub(allowance.unwrap_or(0));
            *gauge = Gauge {
                potential: potential as u8,
                flip,
                goal,
                rise_from_start: goal.saturating_sub(at_start ^ flip),
            };
        }
        let count = self.potentials.len();
        gauges[..count]
            .sort_unstable_by_key(|gauge| (Reverse(gauge.rise_from_start), gauge.potential));
        Bound {
            landmarks: self,
            gauges,
            count: if query.is_node_weighted {
                count.min(STEERING_NARROW)
            } else {
                count
            },
            level: Level::new(),
        }
    }
}

/// One potential, as a query reads it.
#[derive(Clone, Copy, Default)]
struct Gauge {
    potential: u8,
    /// All ones to negate the potential.
    flip: u16,
    /// The goal's level after the flip, less any allowance for asymmetry.
    goal: u16,
    /// The bound that it gives at the start, in levels. The higher, the better it steers.
    rise_from_start: u16,
}

pub(super) struct Bound<'a> {
    landmarks: &'a Landmarks,
    /// The best first, of which `count` are used.
    gauges: [Gauge; MAX_POTENTIALS],
    count: usize,
    level: Level,
}

impl Bound<'_> {
    #[inline(always)]
    fn cost(&self, rise: u16) -> f64 {
        let Scale { unit, error } = self.landmarks.scale;
        (f64::from(rise) - error) * unit
    }

    /// The rises along the tile's border that a cell is on, if its row or column is one.
    #[inline(always)]
    fn on_border(&self, cell: Cell, is_column: bool) -> Option<Line> {
        let Landmarks {
            shape,
            borders,
            room,
            ..
        } = self.landmarks;
        let across = if is_column { cell.col } else { cell.row } % SIDE;
        if !shape.contains(cell) || (1..SIDE - 1).contains(&across) {
            return None;
        }
        let tile = cell.row / SIDE * shape.cols.div_ceil(SIDE) + cell.col / SIDE;
        // A tile's borders are in the order top, bottom, left, right.
        let border = 4 * tile + 2 * usize::from(is_column) + usize::from(across > 0);
        let lines = &borders[border * room..][..*room];
        Some(on_level!(self.level, simd => {
            let mut rises = u16x16::splat(simd, 0);
            for gauge in &self.gauges[..self.count] {
                let levels = u16x16::from_slice(simd, &lines[usize::from(gauge.potential)]);
                let flipped = levels ^ u16x16::splat(simd, gauge.flip);
                rises = rises.max(u16x16::splat(simd, gauge.goal).saturating_sub(flipped));
            }
            rises.to_array()
        }))
    }
}

impl LowerBound for Bound<'_> {
    fn at(&self, cell: Cell) -> f64 {
        let Landmarks {
            shape, potentials, ..
        } = self.landmarks;
        if let Some(rises) = self.on_border(cell, false) {
            return self.cost(rises[cell.col % SIDE]);
        } else if let Some(rises) = self.on_border(cell, true) {
            return self.cost(rises[cell.row % SIDE]);
        } else if !shape.contains(cell) {
            return 0.0;
        }
        let rise = |gauge: &Gauge| {
            let level = potentials[usize::from(gauge.potential)][shape.index(cell)];
            gauge.goal.saturating_sub(level ^ gauge.flip)
        };
        self.cost(self.gauges[..self.count].iter().map(rise).fold(0, u16::max))
    }

    fn along(&self, first: Cell, is_column: bool) -> [f64; SIDE] {
        let mut bounds = [0.0; SIDE];
        if let Some(rises) = self.on_border(first, is_column) {
            for (bound, rise) in bounds.iter_mut().zip(rises) {
                *bound = self.cost(rise);
            }
        } else {
            for (lane, bound) in (0..).zip(&mut bounds) {
                *bound = self.at(first.offset(if is_column { (lane, 0) } else { (0, lane) }));
            }
        }
        bounds
    }
}

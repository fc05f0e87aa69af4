//! Moves the amounts of one raster, such as people, to the cells of another, and keeps their total.
//!
//! An amount goes to the cell that its own cell's centre is in. A cell that is larger than the other raster's
//! is first cut into equal parts of about their size, so a river through it does not drown everyone.

use crate::affine::{Point, Position};
use crate::frame::Frame;
use crate::remark::{Remark, Result, Topic, ensure};
use crate::values::{Scaling, is_void};
use ignatius::Cell;

/// The most parts that a cell is cut into each way.
const MOST_PARTS: f64 = 4096.0;
/// A cell's sides are measured over this share of them, which keeps clear of a map's seam.
const PROBE: f64 = 0.25;

/// Converts points from one coordinate system to another. One that has no image becomes NaN or infinite.
pub type Convert<'a> = &'a dyn Fn(&mut [Point]) -> Result<()>;

/// How the cells of one raster lie on another.
#[derive(Clone, Debug)]
pub struct Spread {
    from: Frame,
    to: Frame,
    /// How many rows and columns of parts each cell is cut into.
    parts: [usize; 2],
    is_same_grid: bool,
}

impl Spread {
    /// `there` converts from the first raster's system to the second's, and `back` the other way.
    pub fn new(from: Frame, to: Frame, there: Convert, back: Convert) -> Result<Self> {
        let one = |point| {
            let mut points = [point];
            there(&mut points).ok().map(|()| points[0])
        };
        let mut middle = [to
            .affine
            .point([to.rows, to.cols].map(|lines| lines as f64 / 2.0))];
        back(&mut middle)?;
        let mut probes = probes(from.affine.position(middle[0])).map(|at| from.affine.point(at));
        there(&mut probes)?;
        let sides = sides(probes.map(to.locator()));
        Ok(Self {
            // A side that cannot be measured is NaN, and so has one part.
            parts: sides.map(|[rows, cols]| {
                (rows.hypot(cols).round().clamp(1.0, MOST_PARTS) as usize).max(1)
            }),
            is_same_grid: to.difference(&from, one).is_none(),
            from,
            to,
        })
    }

    /// For two rasters of which only one names its system. It refuses to take them to be in the same, unless
    /// they are on one grid or both in degrees.
    pub fn check_unnamed(from: &Frame, to: &Frame) -> Result<()> {
        ensure!(
            from.degrees_a_unit().and(to.degrees_a_unit()).is_some()
                || to.difference(from, Some).is_none(),
            Invalid,
            "it is on another grid than the weights, and one of the two names no coordinate system"
        );
        Ok(())
    }

    /// For a raster that is on the very grid, whether or not that has a place.
    pub fn in_place(frame: Frame) -> Self {
        Self {
            from: frame.clone(),
            to: frame,
            parts: [1, 1],
            is_same_grid: true,
        }
    }

    /// The most times that one amount is handed over.
    pub fn parts(&self) -> usize {
        self.parts[0] * self.parts[1]
    }

    /// Hands over the amounts `stored` in a rectangle, which starts at `corner` and has rows of this `width`. What is
    /// off the other raster comes with no cell. Amounts that are not finite or that [mark voids](is_void) are
    /// missing; it returns a note if there is one of the latter.
    pub fn rectangle(
        &self,
        (corner, width): (Cell, usize),
        (stored, scaling): (&[f64], Scaling),
        there: Convert,
        mut take: impl FnMut(Option<Cell>, f64),
    ) -> Result<Option<Remark>> {
        let mut void = None;
        let mut listed = Vec::new();
        for (row, stored) in (corner.row..).zip(stored.chunks(width)) {
            for (col, &stored) in (corner.col..).zip(stored) {
                let amount = if scaling == Scaling::NONE {
                    stored
                } else {
                    scaling.apply(stored)
                };
                match amount {
                    _ if amount == 0.0 || !amount.is_finite() => {}
                    _ if is_void(stored) => void = Some(stored),
                    _ if self.is_same_grid => take(Some(Cell::new(row, col)), amount),
                    _ => listed.push(([row as f64 + 0.5, col as f64 + 0.5], amount)),
                }
            }
        }
        let each = if self.parts() == 1 { 1 } else { 3 };
        let positions = listed
            .iter()
            .flat_map(|&(centre, _)| probes(centre).into_iter().take(each));
        let mut points = Vec::from_iter(positions.map(|at| self.from.affine.point(at)));
        there(&mut points)?;
        let locate = self.to.locator();
        for (points, &(_, amount)) in points.chunks(each).zip(&listed) {
            match *points {
                [centre, below, beside] => {
                    self.split([centre, below, beside].map(&locate), amount, &mut take)
                }
                _ => take(self.to.cell_at(locate(points[0])), amount),
            }
        }
        let note = |void: f64| {
            let message =
                format_args!("cells of {void:e} are taken to be missing, and add nothing");
            Remark::new(Topic::Uncounted, message)
        };
        Ok(void.map(note))
    }

    fn split(&self, probes: [Position; 3], amount: f64, take: &mut impl FnMut(Option<Cell>, f64)) {
        let (centre, [down, across]) = (probes[0], sides(probes));
        let is_near = |axis: usize, lines: usize| {
            let reach = down[axis].abs() + across[axis].abs();
            (-reach..=lines as f64 + reach).contains(&centre[axis])
        };
        if !is_near(0, self.to.rows) || !is_near(1, self.to.cols) {
            return take(self.to.cell_at(centre), amount);
        }
        let offsets =
            |parts: usize| (0..parts).map(move |part| (part as f64 + 0.5) / parts as f64 - 0.5);
        let share = amount / self.parts() as f64;
        for rows in offsets(self.parts[0]) {
            for cols in offsets(self.parts[1]) {
                let at = [0, 1].map(|axis| centre[axis] + rows * down[axis] + cols * across[axis]);
                take(self.to.cell_at(at), share);
            }
        }
    }
}

/// A cell's centre, a position below that, and one beside it.
fn probes([row, col]: Position) -> [Position; 3] {
    [[row, col], [row + PROBE, col], [row, col + PROBE]]
}

/// The rows and columns of the other raster that a cell's two sides span, given where its [`probes`] are.
fn sides([centre, below, beside]: [Position; 3]) -> [Position; 2] {
    [below, beside].map(|probe| [0, 1].map(|axis| (probe[axis] - centre[axis]) / PROBE))
}

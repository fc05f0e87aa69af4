//! The cells that the straight line between two centres passes through, exactly.
//!
//! A cell is all that is nearer to its centre than to any other. So the line leaves a cell for the
//! neighbour whose bisector it meets first, among squares and hexagons alike. All of it is decided
//! in integers, so the line passes the same cells from either end.

use super::cell::Cell;
use super::lattice::{Lattice, Point};

const SQUARE_SIDES: [Point; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const HEXAGON_SIDES: [Point; 6] = [(0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1)];

/// The line goes from one cell into another. Cells may be [off](Cell::offset) the grid.
#[derive(Clone, Copy)]
pub(crate) struct Passage {
    pub from: Cell,
    pub to: Cell,
    /// The two cells that it goes between: through the corner of squares, or along the edge of hexagons.
    pub between: Option<[Cell; 2]>,
    /// The shares of the line that are behind it when it leaves the one, and enters the other.
    pub leaves: f64,
    pub enters: f64,
}

/// What a line owes under [`Corners::Pay`](super::Corners::Pay). One that goes from a cell to a diagonal
/// neighbour, through their corner or by clipping a cell between them, pays at least the diagonal's toll.
#[derive(Default)]
pub(crate) struct Tolls {
    /// The cell that the last passage left.
    before: Option<Cell>,
}

impl Tolls {
    /// The toll at a passage, less what the line has `paid` in the cell that it leaves. `weight` is asked
    /// of that cell's neighbours, and is infinite for a wall.
    pub fn due(
        &mut self,
        passage: Passage,
        (paid, diagonal): (f64, f64),
        weight: impl Fn(Cell) -> f64,
    ) -> f64 {
        let to = passage.to;
        let (from, paid) = match (self.before.replace(passage.from), passage.between) {
            (_, Some(_)) => (passage.from, 0.0),
            (Some(before), None) => (before, paid),
            (None, None) => return 0.0,
        };
        let is_beside = |a: usize, b: usize| a.wrapping_sub(b).wrapping_add(1) & !2 == 0;
        if !is_beside(from.row, to.row) || !is_beside(from.col, to.col) {
            return 0.0;
        }
        let cheaper = weight(Cell::new(from.row, to.col)).min(weight(Cell::new(to.row, from.col)));
        ((cheaper - weight(from).max(weight(to))) * diagonal / 2.0 - paid).max(0.0)
    }
}

pub(crate) struct Segment {
    lattice: Lattice,
    start: Point,
    /// From the start to the present cell, and to the end.
    here: Point,
    way: Point,
}

impl Segment {
    pub fn new(lattice: Lattice, from: Cell, to: Cell) -> Self {
        Self {
            lattice,
            start: lattice.centre(from),
            here: (0, 0),
            way: lattice.between(from, to),
        }
    }

    /// The dot product. Lines of hexagons are the root of three half cells apart.
    fn dot(&self, a: Point, b: Point) -> i64 {
        a.0 * b.0
            * if self.lattice == Lattice::SQUARES {
                1
            } else {
                3
            }
            + a.1 * b.1
    }

    /// The share of the line at which it is as near to `cell` as to the one at `side` of that.
    fn meeting(&self, cell: Point, side: Point) -> (i64, i64) {
        (
            2 * self.dot(cell, side) + self.dot(side, side),
            2 * self.dot(self.way, side),
        )
    }

    fn cell(&self, point: Point) -> Cell {
        self.lattice.cell(sum(self.start, point))
    }
}

fn sum(a: Point, b: Point) -> Point {
    (a.0 + b.0, a.1 + b.1)
}

impl Iterator for Segment {
    type Item = Passage;

    fn next(&mut self) -> Option<Passage> {
        if self.here == self.way {
            return None;
        }
        let is_square = self.lattice == Lattice::SQUARES;
        let sides: &[Point] = if is_square {
            &SQUARE_SIDES
        } else {
            &HEXAGON_SIDES
        };
        // One over zero is later than any share.
        let (mut first, mut side, mut other) = ((1, 0), (0, 0), None);
        for &next in sides {
            let share = self.meeting(self.here, next);
            let (ours, theirs) = (share.0 * first.1, first.0 * share.1);
            if share.1 <= 0 || ours > theirs {
                continue;
            }
            if ours == theirs && (is_square || share.1 == first.1) {
                other = Some(next);
            } else if ours < theirs || share.1 > first.1 {
                // From a corner of three hexagons, it goes on in the one that it heads for most.
                (first, side, other) = (share, next, None);
            }
        }
        let (from, beside) = (self.here, sum(self.here, side));
        self.here = other.map_or(beside, |other| sum(beside, other));
        let last = other.map_or(first, |other| self.meeting(beside, other));
        Some(Passage {
            from: self.cell(from),
            to: self.cell(self.here),
            between: other.map(|other| [self.cell(beside), self.cell(sum(from, other))]),
            leaves: first.0 as f64 / first.1 as f64,
            enters: last.0 as f64 / last.1 as f64,
        })
    }
}

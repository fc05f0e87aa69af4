//! Lower bounds on the cost from a cell to the goals, which steer a search as in A*.
//!
//! Every engine corrects distances that turn out too high, so a heuristic need only be admissible.
//! One that is not consistent costs time, never exactness.

use super::query::Query;
use crate::model::{Cell, MAX_SIDE, Move};
use crate::simd::SIDE;

/// More links than this are not measured against the goals, which would slow a short query.
const MEASURED_LINKS: usize = 256;
/// Takes more off a product than a few roundings can add.
const ROUND_DOWN: f64 = 1.0 - 1.0 / (1u64 << 40) as f64;

/// A heuristic that knows more than the distance on the grid.
///
/// It bounds the cost of the steps of [`Query::ahead`] from a cell to the nearest goal. It is asked
/// about walls, and about cells of the last tiles that are outside the grid, and may say anything
/// but NaN there. It may exceed a float cost by that cost's rounding, but not an integer one.
pub(crate) trait LowerBound {
    fn at(&self, cell: Cell) -> f64;

    /// The bounds of a tile's row, or column, that starts at `first`.
    fn along(&self, first: Cell, is_column: bool) -> [f64; SIDE] {
        std::array::from_fn(|lane| {
            self.at(first.offset(if is_column {
                (lane as isize, 0)
            } else {
                (0, lane as isize)
            }))
        })
    }
}

/// The higher of the distance on the grid and any other bound.
pub(crate) struct Heuristic<'a> {
    distance: GridDistance,
    other: Option<&'a dyn LowerBound>,
}

impl<'a> Heuristic<'a> {
    pub fn new(query: &Query, other: Option<&'a dyn LowerBound>) -> Self {
        Self {
            distance: GridDistance::new(query),
            other,
        }
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.distance.down == 0.0 && self.other.is_none()
    }

    /// The distance on the grid, if that is all there is.
    #[inline(always)]
    pub(super) fn as_distance(&self) -> Option<&GridDistance> {
        self.other.is_none().then_some(&self.distance)
    }

    #[inline(always)]
    pub fn at(&self, cell: Cell) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        let distance = self.distance.at(cell.row as i32, cell.col as i32);
        self.other
            .map_or(distance, |other| other.at(cell).max(distance))
    }

    /// The bounds of a tile's row, or column, that starts at `first`.
    #[inline(always)]
    pub fn along(&self, first: Cell, is_column: bool) -> [f64; SIDE] {
        let (down, right) = (i32::from(is_column), i32::from(!is_column));
        let mut bounds = self
            .other
            .map_or([0.0; SIDE], |other| other.along(first, is_column));
        for (lane, bound) in (0..).zip(&mut bounds) {
            let distance = self.distance.at(
                first.row as i32 + lane * down,
                first.col as i32 + lane * right,
            );
            *bound = if *bound > distance { *bound } else { distance };
        }
        bounds
    }
}

/// The rows, or the columns, of the goals' bounding box.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub first: i32,
    pub last: i32,
    /// The way round the back is this less the way to the span's far end.
    /// Where edges do not join, it is too large to matter.
    period: i32,
}

impl Span {
    fn new(first: usize, last: usize, period: Option<usize>) -> Self {
        Self {
            first: first as i32,
            last: last as i32,
            period: period.map_or(4 * MAX_SIDE as i32, |period| period as i32),
        }
    }

    /// How far a coordinate is from the span, without going round.
    #[inline(always)]
    pub fn direct_gap(self, at: i32) -> i32 {
        (self.first - at).max(at - self.last).max(0)
    }

    #[inline(always)]
    fn gap(self, at: i32) -> i32 {
        let round = self.period - (self.last - at).max(at - self.first);
        self.direct_gap(at).min(round.max(0))
    }
}

/// The cost of reaching the goals' bounding box if every step were as cheap as any can be: an
/// octile distance, scaled so that it is no more than any one move's cost.
pub(super) struct GridDistance {
    pub rows: Span,
    pub cols: Span,
    /// The least cost of gaining a row, and a column; and what a diagonal saves on doing both.
    pub down: f64,
    across: f64,
    saving: f64,
    /// The least that a route costs from the last link that is a shortcut.
    cap: f64,
}

impl GridDistance {
    fn new(query: &Query) -> Self {
        let (table, goals) = (query.ahead(), &query.goals);
        let periods = (
            table.wrap.joins_rows().then_some(table.shape.rows),
            table.wrap.joins_cols().then_some(table.shape.cols),
        );
        let spans = |first: Cell, last: Cell| {
            (
                Span::new(first.row, last.row, periods.0),
                Span::new(first.col, last.col, periods.1),
            )
        };
        let (rows, cols) = spans(goals.first, goals.last);
        let mut this = Self {
            rows,
            cols,
            down: 0.0,
            across: 0.0,
            saving: 0.0,
            cap: f64::INFINITY,
        };
        if goals.cells.is_empty() {
            return this;
        }

        // Diagonals that are shorter than straight steps stand in for them, by zigzagging.
        let least =
            |of: &dyn Fn(&Move) -> f64| table.moves.iter().map(of).fold(f64::INFINITY, f64::min);
        let down = least(&|known| known.length / known.offset.0.abs() as f64);
        let across = least(&|known| known.length / known.offset.1.abs() as f64);
        let diagonal = least(&|known| {
            if (known.offset.0 * known.offset.1).abs() == 1 {
                known.length
            } else {
                f64::INFINITY
            }
        });
        // Where no move changes the row, any cost for it is a lower bound.
        let (down, across) = (
            if down.is_finite() { down } else { across },
            if across.is_finite() { across } else { down },
        );
        (this.down, this.across, this.saving) = (down, across, (down + across - diagonal).max(0.0));
        let mut rate = table.least_rate(query.range.least);
        if table.compass == 0 {
            let gaps = |known: &Move| {
                this.of_gaps(known.offset.0.abs() as i32, known.offset.1.abs() as i32)
            };
            rate *= least(&|known| known.length / gaps(known)).min(1.0) * ROUND_DOWN;
        }
        // Products too small for a normal float round too coarsely for the cutoff's margin, and
        // those near overflow are no bound.
        if !(1e-290..1e290).contains(&(rate * down.min(across))) || rate * down.max(across) > 1e290
        {
            rate = 0.0;
        }
        (this.down, this.across, this.saving) = (down * rate, across * rate, this.saving * rate);

        if table.links.len() > MEASURED_LINKS {
            this.cap = query.model.link_costs.0;
            return this;
        }
        let shortcuts = table.links.iter().filter_map(|link| {
            let ((rows, cols), cost) = (spans(link.to, link.to), link.cost.to_f64());
            let walk = this.of_gaps(
                rows.gap(link.from.row as i32),
                cols.gap(link.from.col as i32),
            );
            (cost < walk)
                .then(|| (cost + this.at(link.to.row as i32, link.to.col as i32)) * ROUND_DOWN)
        });
        Self {
            cap: shortcuts.fold(f64::INFINITY, f64::min),
            ..this
        }
    }

    #[inline(always)]
    fn of_gaps(&self, rows: i32, cols: i32) -> f64 {
        f64::from(rows) * self.down + f64::from(cols) * self.across
            - f64::from(rows.min(cols)) * self.saving
    }

    #[inline(always)]
    fn at(&self, row: i32, col: i32) -> f64 {
        let distance = self.of_gaps(self.rows.gap(row), self.cols.gap(col));
        if distance < self.cap {
            distance
        } else {
            self.cap
        }
    }
}

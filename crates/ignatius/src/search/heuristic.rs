//! Lower bounds on the cost from a cell to the goals, which steer a search as in A*.
//!
//! Every engine corrects distances that turn out too high, so a heuristic need only be admissible.
//! One that is not consistent costs time, never exactness.

use super::query::Query;
use crate::model::tolerance::CHEAPEST_STEP;
use crate::model::{Cell, Compass, MAX_SIDE, Move, Stack};
use crate::simd::SIDE;

/// Above this cost of a step the search goes without a bound, as it does below [`CHEAPEST_STEP`]. Times
/// the rows of a grid it comes near overflow, and infinity is no bound.
const DEAREST_STEP: f64 = 1e290;
/// A [period](Span::period) so long that going round is never shorter.
const NO_PERIOD: i32 = 4 * MAX_SIDE as i32;
/// Up to this many links are each checked for being a shortcut. With more, that would slow a short
/// query, so the bound is simply capped at the cheapest link's cost.
const MEASURED_LINKS: usize = 256;
/// A factor that takes more off a bound than a few roundings can add, so that it stays admissible.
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

    /// No distance on the grid is above this, on account of links.
    pub fn cap(&self) -> f64 {
        self.distance.cap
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
        let distance = self.distance.of_cell(cell);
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
        let (rise, first) = self.distance.split(first);
        let mut distances = [0.0; SIDE];
        for (lane, distance) in (0..).zip(&mut distances) {
            *distance = (self.distance).in_plane(
                first.row as i32 + lane * down,
                first.col as i32 + lane * right,
            );
        }
        if rise > 0.0 {
            for distance in &mut distances {
                *distance = self.distance.with_rise(*distance, rise);
            }
        }
        for (bound, distance) in bounds.iter_mut().zip(distances) {
            let distance = self.distance.capped(distance);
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
    /// The grid's size along this axis if its two edges join, and otherwise [`NO_PERIOD`].
    period: i32,
}

impl Span {
    fn new(first: usize, last: usize, period: Option<usize>) -> Self {
        Self {
            first: first as i32,
            last: last as i32,
            period: period.map_or(NO_PERIOD, |period| period as i32),
        }
    }

    /// How far a coordinate is from the span, without going round.
    #[inline(always)]
    pub fn direct_gap(self, at: i32) -> i32 {
        (self.first - at).max(at - self.last).max(0)
    }

    /// How far a coordinate is from the span, directly or over the joined edges. Going over them
    /// arrives at the span's far end, after a full period less the direct way to that end.
    #[inline(always)]
    fn gap(self, at: i32) -> i32 {
        let to_far_end = (self.last - at).max(at - self.first);
        let over_edges = self.period - to_far_end;
        self.direct_gap(at).min(over_edges.max(0))
    }
}

/// The cost of reaching the goals' bounding box if every step were as cheap as any can be: an
/// octile distance, scaled so that it is no more than any one move's cost. In a stack, rows count
/// within their plane.
#[derive(Clone, Copy)]
pub(super) struct GridDistance {
    stack: Option<Stack>,
    planes: Span,
    /// The least cost of getting one plane nearer, or zero on floors.
    deep: f64,
    /// Some moves change the plane and the place in it at once.
    has_slants: bool,
    pub rows: Span,
    pub cols: Span,
    /// The least cost of getting one row nearer.
    pub down: f64,
    /// The least cost of getting one column nearer.
    across: f64,
    /// What a diagonal step saves against doing both.
    saving: f64,
    /// No bound is above this: the least cost of taking a link that is a shortcut, and going on from
    /// it to the goals.
    cap: f64,
}

impl GridDistance {
    fn new(query: &Query) -> Self {
        let table = query.ahead();
        let goals = &query.goals;
        let row_period = table.wrap.joins_rows().then_some(table.plane().rows);
        let col_period = table.wrap.joins_cols().then_some(table.shape.cols);
        let spans = |first: Cell, last: Cell| {
            (
                Span::new(first.row, last.row, row_period),
                Span::new(first.col, last.col, col_period),
            )
        };
        let (mut first, mut last) = (goals.first, goals.last);
        let planes = Span::new(table.split(first).0, table.split(last).0, None);
        if table.stack.is_some() {
            let rows = || goals.cells.iter().map(|&goal| table.split(goal).1.row);
            (first.row, last.row) = (rows().min().unwrap_or(0), rows().max().unwrap_or(0));
        }
        let (rows, cols) = spans(first, last);
        let mut this = Self {
            stack: table.stack,
            planes,
            deep: 0.0,
            has_slants: table.volume().is_some() && table.has_diagonals,
            rows,
            cols,
            down: 0.0,
            across: 0.0,
            saving: 0.0,
            cap: f64::INFINITY,
        };
        // Across triangles, a goal's cost rests on cells far to either side of its route.
        if goals.cells.is_empty() || query.model.is_any_angle {
            return this;
        }

        // The least length per row, and per column, is taken over all moves: a zigzag of short
        // diagonals can beat straight steps.
        let least =
            |of: &dyn Fn(&Move) -> f64| table.moves.iter().map(of).fold(f64::INFINITY, f64::min);
        let down = least(&|known| known.length / table.shift_of(known).0.abs() as f64);
        let across = least(&|known| known.length / known.offset.1.abs() as f64);
        let diagonal = least(&|known| {
            if (table.shift_of(known).0 * known.offset.1).abs() == 1 {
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
        this.down = down;
        this.across = across;
        this.saving = (down + across - diagonal).max(0.0);
        if table.volume().is_some() {
            this.deep = least(&|known| known.length / known.planes.abs() as f64);
        }
        let mut rate = table.least_rate(query.range.least);
        if table.compass == Compass::None {
            // Other moves, such as a knight's, can be shorter than the octile distance that they cover.
            let gaps = |known: &Move| {
                let (down, right) = table.shift_of(known);
                let in_plane = this.of_gaps(down.abs() as i32, right.abs() as i32);
                this.with_rise(in_plane, known.planes.abs() as f64 * this.deep)
            };
            rate *= least(&|known| known.length / gaps(known)).min(1.0) * ROUND_DOWN;
        }
        if !(CHEAPEST_STEP..DEAREST_STEP).contains(&(rate * down.min(across)))
            || rate * down.max(across).max(this.deep) > DEAREST_STEP
            // The squares of slants must be as far from overflow, and from underflow.
            || (this.has_slants && ![down, across, this.deep].iter().all(|step| (1e-140..1e140).contains(&(rate * step))))
        {
            rate = 0.0;
        }
        this.down = down * rate;
        this.across = across * rate;
        this.saving *= rate;
        this.deep *= rate;

        if table.links.len() > MEASURED_LINKS {
            this.cap = query.model.link_costs.least();
            return this;
        }
        let shortcuts = table.links.iter().filter_map(|link| {
            let (plane, end) = table.split(link.to);
            let ((rows, cols), planes) = (spans(end, end), Span::new(plane, plane, None));
            let on_foot = Self {
                rows,
                cols,
                planes,
                ..this
            }
            .of_cell(link.from);
            let cost = link.cost.to_f64();
            (cost < on_foot).then(|| (cost + this.of_cell(link.to)) * ROUND_DOWN)
        });
        Self {
            cap: shortcuts.fold(f64::INFINITY, f64::min),
            ..this
        }
    }

    /// The octile cost of crossing so many rows and columns.
    #[inline(always)]
    fn of_gaps(&self, rows: i32, cols: i32) -> f64 {
        f64::from(rows) * self.down + f64::from(cols) * self.across
            - f64::from(rows.min(cols)) * self.saving
    }

    /// The cost of getting from a cell's plane to the goals', and the cell as it would be on a flat grid.
    #[inline(always)]
    pub fn split(&self, cell: Cell) -> (f64, Cell) {
        let Some(stack) = self.stack else {
            return (0.0, cell);
        };
        let (plane, cell) = stack.split(cell);
        (
            f64::from(self.planes.direct_gap(plane as i32)) * self.deep,
            cell,
        )
    }

    #[inline(always)]
    fn in_plane(&self, row: i32, col: i32) -> f64 {
        self.of_gaps(self.rows.gap(row), self.cols.gap(col))
    }

    /// The cost of going some way within the plane, and some way across the planes.
    #[inline(always)]
    fn with_rise(&self, in_plane: f64, rise: f64) -> f64 {
        match self.has_slants {
            true => (in_plane * in_plane + rise * rise).sqrt(),
            false => in_plane + rise,
        }
    }

    #[inline(always)]
    fn capped(&self, distance: f64) -> f64 {
        if distance < self.cap {
            distance
        } else {
            self.cap
        }
    }

    #[inline(always)]
    fn of_cell(&self, cell: Cell) -> f64 {
        let (rise, cell) = self.split(cell);
        let in_plane = self.in_plane(cell.row as i32, cell.col as i32);
        self.capped(if rise > 0.0 {
            self.with_rise(in_plane, rise)
        } else {
            in_plane
        })
    }
}

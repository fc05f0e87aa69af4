//! A lower bound on the cost from a cell to the goals, which steers the search as in A*.

use super::Plan;
use super::tiles::{SIDE, Tile, tile_of};
use crate::Cell;

/// The cost of reaching the goals' bounding box if every cell had the least weight.
pub(super) struct Bound {
    first: Cell,
    last: Cell,
    /// The least cost of gaining a row, and a column; and what a diagonal saves on doing both.
    pub down: f64,
    pub across: f64,
    saving: f64,
}

impl Bound {
    pub fn new(plan: &Plan) -> Self {
        let (mut first, mut last) = (Cell::new(usize::MAX, usize::MAX), Cell::new(0, 0));
        for goal in &plan.goals {
            first = Cell::new(first.row.min(goal.row), first.col.min(goal.col));
            last = Cell::new(last.row.max(goal.row), last.col.max(goal.col));
        }
        let model = &plan.model;
        // Diagonals that are shorter than straight steps stand in for them, by zigzagging.
        let diagonal = if model.moves == 8 {
            model.diagonal
        } else {
            f64::INFINITY
        };
        let (down, across) = (model.height.min(diagonal), model.width.min(diagonal));
        // Products too small for a normal float round too coarsely for the agenda's margin.
        let usable = !plan.goals.is_empty() && plan.least_weight * down.min(across) > 1e-290;
        let weight = if usable { plan.least_weight } else { 0.0 };
        let saving = (down + across - diagonal).max(0.0);
        Self {
            first,
            last,
            down: down * weight,
            across: across * weight,
            saving: saving * weight,
        }
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.down == 0.0
    }

    #[inline(always)]
    pub fn may_hold_goal(&self, tile: Tile) -> bool {
        let (first, last) = (tile_of(self.first), tile_of(self.last));
        (first.row..=last.row).contains(&tile.row) & (first.col..=last.col).contains(&tile.col)
    }

    /// The goals' range of rows, or of columns.
    #[inline(always)]
    pub fn span(&self, rows: bool) -> (i32, i32) {
        if rows {
            (self.first.row as i32, self.last.row as i32)
        } else {
            (self.first.col as i32, self.last.col as i32)
        }
    }

    #[inline(always)]
    fn beyond(&self, rows: i32, cols: i32) -> f64 {
        f64::from(rows) * self.down + f64::from(cols) * self.across
            - f64::from(rows.min(cols)) * self.saving
    }

    #[inline(always)]
    pub fn at(&self, cell: Cell) -> f64 {
        self.beyond(
            gap(cell.row as i32, self.span(true)),
            gap(cell.col as i32, self.span(false)),
        )
    }

    /// The bounds of a tile's row, or column, that starts at `start`.
    #[inline(always)]
    pub fn along(&self, start: Cell, is_column: bool) -> [f64; SIDE] {
        let (down, right) = (i32::from(is_column), i32::from(!is_column));
        let mut bounds = [0.0; SIDE];
        for (lane, bound) in (0..).zip(&mut bounds) {
            let rows = gap(start.row as i32 + lane * down, self.span(true));
            *bound = self.beyond(rows, gap(start.col as i32 + lane * right, self.span(false)));
        }
        bounds
    }
}

/// How far a coordinate is from a range.
#[inline(always)]
pub(super) fn gap(at: i32, (first, last): (i32, i32)) -> i32 {
    (first - at).max(at - last).max(0)
}

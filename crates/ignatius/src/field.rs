//! Cost fields.

use crate::engine::{Distances, Forest, Ground, Plan, Trace, Trail};
use crate::step::MOVES;
use crate::{Cell, Cost, Error, Grid, Route, Rules, memory};
use std::fmt;
use std::sync::OnceLock;

/// The least cost between a set of sources and every cell reached.
///
/// A field is a snapshot: later queries and changes to the grid do not affect it. Float costs
/// equal, bit for bit, those of Dijkstra's algorithm run from the sources.
///
/// ```
/// use ignatius::{Cell, Grid};
///
/// let grid = Grid::new(1, 5, vec![1, 1, 5, 1, 1u8])?;
/// let field = grid.field([(0, 0), (0, 4)])?;
/// assert_eq!(field.cost((0, 2)).unwrap(), 6);
/// assert_eq!(field.nearest_source((0, 3))?, Some(1));
/// assert_eq!(field.next_step((0, 3))?, Some(Cell::new(0, 4)));
/// assert_eq!(field.route((0, 1))?.unwrap().cells(), [Cell::new(0, 0), Cell::new(0, 1)]);
/// # Ok::<(), ignatius::Error>(())
/// ```
pub struct Field {
    plan: Plan,
    distances: Distances,
    ground: Ground,
    rules: Rules,
    /// Whether routes, which leave out the start values, have exact costs.
    exact_routes: bool,
    towards: bool,
    forest: OnceLock<Forest>,
}

impl Field {
    pub(crate) fn new(
        grid: &Grid,
        plan: Plan,
        distances: Distances,
        ground: Ground,
        towards: bool,
    ) -> Result<Self, Error> {
        let (rules, exact_routes) = (grid.rules(), grid.has_exact_totals());
        let field = Self {
            plan,
            distances,
            ground,
            rules,
            exact_routes,
            towards,
            forest: OnceLock::new(),
        };
        if field.plan.may_overflow && field.reached().any(|(_, cost)| Plan::overflows(cost)) {
            return Err(Error::Overflow);
        }
        Ok(field)
    }

    /// The number of rows of the grid.
    pub fn rows(&self) -> usize {
        self.ground.rows
    }

    /// The number of columns of the grid.
    pub fn cols(&self) -> usize {
        self.ground.cols
    }

    /// The least cost at a cell, with its source's start value. `None` for a cell that is a wall,
    /// cut off, over the budget or outside the grid. O(1), or O(log reached) under a budget.
    pub fn cost(&self, cell: impl Into<Cell>) -> Option<Cost> {
        self.cost_at(cell.into())
    }

    /// Every cell that has a cost, with that cost, row by row. O(reached).
    pub fn reached(&self) -> impl Iterator<Item = (Cell, Cost)> {
        self.distances
            .covered()
            .filter_map(|cell| Some((cell, self.cost_at(cell)?)))
    }

    /// Writes one row's costs to `out`, with infinity where there is none. This is the quick way
    /// to export a field. Exact costs beyond 2^53 are rounded. O(columns).
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::Length`] unless `out` has one place a column.
    pub fn copy_row(&self, row: usize, out: &mut [f64]) -> Result<(), Error> {
        self.check(Cell::new(row, 0))?;
        if out.len() != self.cols() {
            return Err(Error::Length {
                expected: self.cols(),
                found: out.len(),
            });
        }
        self.distances.copy_row(row, out);
        if !self
            .plan
            .totals_in_place(out, |col| self.ground.weight(Cell::new(row, col)).to_f64())
        {
            for (col, value) in out
                .iter_mut()
                .enumerate()
                .filter(|(_, value)| value.is_finite())
            {
                *value = self
                    .cost_at(Cell::new(row, col))
                    .map_or(f64::INFINITY, Cost::to_f64);
            }
        }
        Ok(())
    }

    /// A cheapest route between a cell and its [nearest source](Self::nearest_source), or `None`
    /// if the cell has no cost. It ends at the cell, or starts there if the field's
    /// [`Direction`](crate::Direction) is towards the sources.
    ///
    /// O(length), plus the area of any free ground that it has to find a way across.
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::OutOfMemory`]; [`Error::Overflow`] if only a negative start
    /// value kept the total in range.
    pub fn route(&self, cell: impl Into<Cell>) -> Result<Option<Route>, Error> {
        self.route_at(cell.into())
    }

    /// The neighbour that is one step nearer the cell's [nearest source](Self::nearest_source) on
    /// a cheapest route. `None` at that source, and where no route within the budget passes.
    ///
    /// Repeating it always ends at the source. Each step is chosen alone, so across even ground the
    /// steps make a dog-leg where [`route`](Self::route) keeps straight. O(1), except that the first call on free ground takes O(reached).
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::OutOfMemory`].
    pub fn next_step(&self, cell: impl Into<Cell>) -> Result<Option<Cell>, Error> {
        let cell = cell.into();
        self.check(cell)?;
        match self.distances.get(cell) {
            Some(raw) if self.plan.may_pass(raw, || self.ground.weight(cell)) => Ok(self
                .parent(cell)?
                .map(|direction| cell.offset(MOVES[direction]))),
            _ => Ok(None),
        }
    }

    /// The position, in the list of sources, of the one that gives a cell its cost; or `None` if
    /// it has no cost. Ties go to the source that [`next_step`](Self::next_step) leads to.
    ///
    /// With several sources the first call takes O(reached) time and 5 bytes a cell. Then O(1).
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::OutOfMemory`].
    pub fn nearest_source(&self, cell: impl Into<Cell>) -> Result<Option<usize>, Error> {
        let cell = cell.into();
        self.check(cell)?;
        Ok(match (self.cost_at(cell), &self.plan.seeds[..]) {
            (None, _) => None,
            (_, [only]) => Some(only.source),
            _ => Some(self.plan.seeds[self.forest()?.seed(self.distances.place(cell))].source),
        })
    }

    fn check(&self, cell: Cell) -> Result<(), Error> {
        let (rows, cols) = (self.rows(), self.cols());
        if self.ground.contains(cell) {
            Ok(())
        } else {
            Err(Error::Outside { cell, rows, cols })
        }
    }

    fn cost_at(&self, cell: Cell) -> Option<Cost> {
        if !self.ground.contains(cell) {
            return None;
        }
        self.plan
            .total(self.distances.get(cell)?, || self.ground.weight(cell))
    }

    fn route_at(&self, cell: Cell) -> Result<Option<Route>, Error> {
        self.check(cell)?;
        if self.cost_at(cell).is_none() {
            return Ok(None);
        }
        let trace = if self.plan.seeds.len() == 1 {
            self.trail().straight(cell, None)?
        } else {
            let mut steps = Trace {
                end: cell,
                moves: Vec::new(),
                source: cell,
            };
            while let Some(direction) = self.parent(steps.source)? {
                memory::push(&mut steps.moves, direction as u8)?;
                steps.source = steps.source.offset(MOVES[direction]);
            }
            // Keeping to the line can lead to another source that is just as near.
            let straight = self.trail().straight(cell, Some(steps.source))?;
            if straight.source == steps.source {
                straight
            } else {
                steps
            }
        };
        Route::new(
            &self.ground,
            self.rules,
            self.exact_routes,
            trace,
            self.towards,
        )
        .map(Some)
    }

    /// The move from a reached cell to its parent.
    fn parent(&self, cell: Cell) -> Result<Option<usize>, Error> {
        match self.trail().descent(cell) {
            Some(known) => Ok(known),
            None => Ok(self.forest()?.parent(self.distances.place(cell))),
        }
    }

    fn trail(&self) -> Trail<'_> {
        self.distances.trail(&self.ground, &self.plan)
    }

    fn forest(&self) -> Result<&Forest, Error> {
        if let Some(forest) = self.forest.get() {
            return Ok(forest);
        }
        let forest = self.trail().forest()?;
        Ok(self.forest.get_or_init(|| forest))
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field")
            .field("rows", &self.rows())
            .field("cols", &self.cols())
            .finish_non_exhaustive()
    }
}

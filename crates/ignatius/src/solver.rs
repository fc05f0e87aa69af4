//! The queries.

use crate::engine::{Engine, Ground, Plan, Trace};
use crate::{Cell, Direction, Error, Field, FieldOptions, Grid, Route, Source, memory};
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Mutex;

/// Answers queries, and keeps its working memory from one to the next.
///
/// A solver borrows no grid, so one serves any number of them. Once it has grown to a grid's
/// size, a query costs time in proportion to the area that it searches, not to the grid. The
/// exception is a grid that has had a step of 2^53 or more, or floats large enough to overflow.
///
/// Threads share a grid and keep a solver each:
///
/// ```
/// use ignatius::{Grid, Solver};
///
/// let grid = Grid::new(50, 50, vec![1u8; 2500])?;
/// std::thread::scope(|scope| {
///     for row in [10, 20] {
///         let grid = &grid;
///         scope.spawn(move || {
///             let mut solver = Solver::new();
///             for col in 0..50 {
///                 let route = solver.route(grid, (0, 0), (row, col)).unwrap();
///                 assert_eq!(route.unwrap().cost(), row + col);
///             }
///         });
///     }
/// });
/// # Ok::<(), ignatius::Error>(())
/// ```
#[derive(Default)]
pub struct Solver {
    pub(crate) engine: Engine,
}

impl Solver {
    /// A solver that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cheapest route between two cells, or `None` if there is none or an end is a wall.
    ///
    /// The search heads for the goal and stops when no other route can be as cheap, so it covers
    /// the whole of any free ground that it touches. It takes O(n log n) time at worst and O(n)
    /// memory for n cells.
    ///
    /// # Errors
    /// [`Error::Outside`], [`Error::Overflow`], [`Error::OutOfMemory`] and [`Error::Cancelled`].
    pub fn route(
        &mut self,
        grid: &Grid,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> Result<Option<Route>, Error> {
        self.route_any(grid, [from.into()], [to.into()])
    }

    /// The cheapest route from any of `sources` to any of `goals`, found in one search.
    ///
    /// Ends on walls are passed over. Of equally cheap goals, the first listed is taken.
    ///
    /// ```
    /// use ignatius::{Cell, Grid, Solver};
    ///
    /// let grid = Grid::new(1, 9, vec![1u8; 9])?;
    /// let route = Solver::new().route_any(&grid, [(0, 0), (0, 8)], [(0, 3), (0, 6)])?.unwrap();
    /// assert_eq!(route.cells(), [8, 7, 6].map(|col| Cell::new(0, col)));
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`route`](Self::route).
    pub fn route_any(
        &mut self,
        grid: &Grid,
        sources: impl IntoIterator<Item: Into<Cell>>,
        goals: impl IntoIterator<Item: Into<Cell>>,
    ) -> Result<Option<Route>, Error> {
        let sources = gather(sources.into_iter().map(|cell| Source::from(cell.into())))?;
        let goals = gather(goals.into_iter().map(Into::into))?;
        let ground = grid.ground();
        let trace = self.cheapest(grid, &ground, &sources, &goals)?;
        written_out(grid, &ground, trace)
    }

    /// The cost from the nearest source to every cell. Sources on walls are passed over.
    ///
    /// It takes O(n log n) time at worst, and the field keeps about 3 to 8 bytes a cell.
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::Value`] for a start value that is not finite;
    /// [`Error::Overflow`], [`Error::OutOfMemory`] and [`Error::Cancelled`].
    pub fn field(
        &mut self,
        grid: &Grid,
        sources: impl IntoIterator<Item: Into<Source>>,
    ) -> Result<Field, Error> {
        self.field_with(grid, sources, FieldOptions::new())
    }

    /// A [`field`](Self::field) with a budget or a direction.
    ///
    /// Under a budget, time and memory follow the area reached.
    ///
    /// ```
    /// use ignatius::{FieldOptions, Grid, Solver};
    ///
    /// let grid = Grid::new(9, 9, vec![1u8; 81])?;
    /// let range = Solver::new().field_with(&grid, [(4, 4)], FieldOptions::new().with_budget(2))?;
    /// assert_eq!(range.reached().count(), 13);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`field`](Self::field), and [`Error::Value`] for a budget that is NaN.
    pub fn field_with(
        &mut self,
        grid: &Grid,
        sources: impl IntoIterator<Item: Into<Source>>,
        options: FieldOptions,
    ) -> Result<Field, Error> {
        self.spread(grid, &gather(sources.into_iter().map(Into::into))?, options)
    }

    /// Sets a function that long searches call about every millisecond, in place of any earlier one.
    ///
    /// It is given the share of the grid's cells reached so far, from 0 to 1. The share can fall
    /// back, when a search starts again by another method. If the function returns `Break`, the
    /// query fails with [`Error::Cancelled`], and the solver stays usable.
    pub fn set_monitor(&mut self, monitor: impl FnMut(f64) -> ControlFlow<()> + Send + 'static) {
        self.engine.monitor = Some(Mutex::new(Box::new(monitor)));
    }

    /// Removes the monitor, if there is one.
    pub fn clear_monitor(&mut self) {
        self.engine.monitor = None;
    }

    /// [`Self::route`] for a solver that is used once. Its memory is freed before the route is
    /// written out, which in a long corridor takes more.
    pub(crate) fn into_route(
        mut self,
        grid: &Grid,
        from: Cell,
        to: Cell,
    ) -> Result<Option<Route>, Error> {
        let ground = grid.ground();
        let trace = self.cheapest(grid, &ground, &[from.into()], &[to])?;
        drop(self);
        written_out(grid, &ground, trace)
    }

    fn cheapest(
        &mut self,
        grid: &Grid,
        ground: &Ground,
        sources: &[Source],
        goals: &[Cell],
    ) -> Result<Option<Trace>, Error> {
        let plan = Plan::for_route(grid, sources, goals)?;
        self.engine.route(grid, ground, &plan, goals)
    }

    fn spread(
        &mut self,
        grid: &Grid,
        sources: &[Source],
        options: FieldOptions,
    ) -> Result<Field, Error> {
        let plan = Plan::for_field(grid, sources, options)?;
        self.engine.search(grid, &plan)?;
        let (distances, ground) = self.engine.distances.detach(grid)?;
        Field::new(
            grid,
            plan,
            distances,
            ground,
            options.direction == Direction::Towards,
        )
    }

    /// The cheapest route from the top left to the bottom right that takes, from each cell, the
    /// first of left, down, right and up that stays optimal; as moves 0 to 3. The grid must be a
    /// maze's: the default rules, bytes up to 128, and 0 for a wall.
    pub(crate) fn steps_through(&mut self, grid: &Grid) -> Result<Option<Vec<u8>>, Error> {
        let Engine {
            diagonals,
            level,
            forced,
            ..
        } = &mut self.engine;
        if forced.is_none()
            && let Some(steps) = diagonals.steps_in_order(*level, grid.bytes(), grid.cols())?
        {
            return Ok(Some(steps));
        }
        let (from, to) = (Cell::new(0, 0), Cell::new(grid.rows() - 1, grid.cols() - 1));
        // With one step length, a route and its reverse differ by the weights of their ends alone.
        // So the search runs from the target, and tracing it back walks forwards.
        let plan = Plan::for_route(grid, &[to.into()], &[from])?;
        if self.engine.reach(grid, &plan, &[from])?.is_none() {
            return Ok(None);
        }
        Ok(Some(
            self.engine
                .distances
                .trail(&grid.ground(), &plan)
                .in_order(from)?
                .moves,
        ))
    }
}

fn written_out(grid: &Grid, ground: &Ground, trace: Option<Trace>) -> Result<Option<Route>, Error> {
    let (rules, exact) = (grid.rules(), grid.has_exact_totals());
    trace
        .map(|trace| Route::new(ground, rules, exact, trace, false))
        .transpose()
}

fn gather<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut list = Vec::new();
    list.try_reserve(items.size_hint().0)?;
    for item in items {
        memory::push(&mut list, item)?;
    }
    Ok(list)
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

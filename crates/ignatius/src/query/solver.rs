//! The working memory of queries, and what they all ask of a finished search.

use super::jumps::Jumps;
use crate::edits::SpareWeights;
use crate::grid::Grid;
use crate::line::route_along;
use crate::model::{CELL_UNITS, Cell, Cost, Error, Monitor, Watch, count_work};
use crate::route::{Route, RouteLists};
use crate::search::{Mender, Query, QueryLists, Search, overflows};
use crate::trace::{Backtracker, ReversedPath};
use std::any::Any;
use std::fmt;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// The work of a query that needs no search.
const QUERY_UNITS: u64 = 300;

/// Answers queries, and keeps its working memory from one to the next.
///
/// A solver borrows no grid, so one serves any number of them. Once it has grown to a grid's
/// size, a query costs time in proportion to the area that it searches, not to the grid.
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
    pub(crate) search: Search,
    /// The most threads for one field. Zero counts as one.
    pub(crate) threads: usize,
    pub(crate) jumps: Jumps,
    pub(crate) spare_weights: SpareWeights,
    pub(crate) mender: Mender,
    /// How often edits have made a sliced search start again.
    pub(crate) restarts: u64,
    pub(crate) query_lists: QueryLists,
    pub(crate) route_lists: RouteLists,
    /// The working memory of prepared maps, whose type this module does not know.
    pub(crate) prepared: Option<Box<dyn Opaque>>,
}

/// Any type that leaves a solver its automatic traits.
pub(crate) trait Opaque: Any + Send + Sync + UnwindSafe + RefUnwindSafe {}

impl<T: Any + Send + Sync + UnwindSafe + RefUnwindSafe> Opaque for T {}

impl Solver {
    /// A solver that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a function that is called about every millisecond of this solver's work, in place of any earlier
    /// one. The count runs on from one query to the next.
    ///
    /// It is given the share of the grid's cells reached so far, from 0 to 1. If the function returns
    /// `Break`, the query fails with [`Error::Cancelled`], and the solver stays usable. For calls that take
    /// no solver, see [`stoppable`](crate::stoppable).
    pub fn set_monitor(&mut self, monitor: impl FnMut(f64) -> ControlFlow<()> + Send + 'static) {
        self.search.monitor = Some(Monitor::new(monitor));
    }

    /// Lets each large field, with its steps and nearest sources, use up to this many threads. The default
    /// is one. No more start than there are cores, so `usize::MAX` asks for all.
    ///
    /// The answers are the same, bit for bit, on any number. The threads end with each call, and only the
    /// calling one runs the monitor.
    ///
    /// ```
    /// let grid = ignatius::Grid::new(600, 600, vec![1.5f32; 360_000])?;
    /// let mut solver = ignatius::Solver::new();
    /// solver.set_threads(usize::MAX);
    /// let costs = solver.field(&grid, [(0, 0)])?.into_costs()?;
    /// assert_eq!(costs[599], 898.5);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
    }

    /// Removes the monitor, if there is one.
    pub fn clear_monitor(&mut self) {
        self.search.monitor = None;
    }

    /// Takes back a route that is no longer wanted, so that the next is made in its memory. A solver that
    /// gets each one back allocates as little as with [`cells_into`](Self::cells_into).
    pub fn recycle(&mut self, route: Route) {
        self.route_lists.cells = route.cells;
        self.route_lists.times.keep(route.times);
    }

    /// Has the monitor watch all that the thread does, until the result is dropped.
    pub(crate) fn watch(&self) -> Watch {
        Watch::new(self.search.monitor.as_ref())
    }

    /// Answers a query on the grid as it would be if any `ends` were no walls.
    pub(crate) fn with_open_ends<T>(
        &mut self,
        grid: &Grid,
        ends: Option<impl Iterator<Item = Cell>>,
        answer: impl FnOnce(&mut Self, &Grid) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let _watch = self.watch();
        count_work(QUERY_UNITS)?;
        let walls = ends.map_or(Ok(Vec::new()), |ends| grid.walls_among(ends))?;
        if walls.is_empty() {
            return answer(self, grid);
        }
        let opened = self.spare_weights.lend(grid, &walls)?;
        let answer = answer(self, &opened);
        self.spare_weights.take_back(grid, opened, &walls);
        answer
    }

    /// After a search, a cell's cost if it has one.
    pub(crate) fn total(&self, grid: &Grid, query: &Query, cell: Cell) -> Option<Cost> {
        let weight = || grid.get(cell).expect("a wall is never reached");
        query.totals.of(self.search.distances.get(cell)?, weight)
    }

    /// After a search, the first of the cheapest `ends`, with its cost.
    pub(crate) fn cheapest(
        &self,
        grid: &Grid,
        query: &Query,
        ends: &[Cell],
    ) -> Result<Option<(Cell, Cost)>, Error> {
        let mut cheapest: Option<(Cell, Cost)> = None;
        for &end in ends {
            count_work(CELL_UNITS)?;
            if let Some(total) = self.total(grid, query, end)
                && cheapest.is_none_or(|(_, least)| total < least)
            {
                cheapest = Some((end, total));
            }
        }
        match cheapest {
            Some((_, total)) if overflows(total) => Err(Error::Overflow),
            cheapest => Ok(cheapest),
        }
    }

    /// After a search, what traces its routes.
    pub(crate) fn backtracker<'a>(
        &'a self,
        grid: &'a Grid,
        query: &'a Query,
    ) -> Result<Backtracker<'a>, Error> {
        Ok(Backtracker {
            distances: &self.search.distances,
            graph: grid.graph()?,
            query,
        })
    }

    /// After a search, the route to the first of the cheapest `ends`, with the cost of that end.
    pub(crate) fn route_to_cheapest(
        &self,
        grid: &Grid,
        query: &Query,
        ends: &[Cell],
    ) -> Result<Option<(Cost, Route)>, Error> {
        let Some((end, least)) = self.cheapest(grid, query, ends)? else {
            return Ok(None);
        };
        let _watch = self.watch();
        let path = self
            .backtracker(grid, query)?
            .straight(end, None, Vec::new())?;
        Ok(Some((least, self.route_along(grid, query, path)?)))
    }

    /// After a search, the route along a path that was traced from it.
    pub(crate) fn route_along(
        &self,
        grid: &Grid,
        query: &Query,
        path: ReversedPath,
    ) -> Result<Route, Error> {
        match query.model.is_any_angle {
            true => route_along(self.backtracker(grid, query)?, &path),
            false => grid.route_of(query, path),
        }
    }
}

impl Grid {
    #[cfg(any(test, feature = "maze"))]
    pub(crate) fn route_query(
        &self,
        sources: &[crate::model::Source],
        goals: &[Cell],
    ) -> Result<Query, Error> {
        self.query(sources, Default::default())?
            .with_goals(&self.weights, goals)
    }

    pub(crate) fn route_of(&self, query: &Query, path: ReversedPath) -> Result<Route, Error> {
        self.route_in(query, path, &mut RouteLists::default())
    }

    pub(crate) fn route_in(
        &self,
        query: &Query,
        path: ReversedPath,
        spare: &mut RouteLists,
    ) -> Result<Route, Error> {
        Route::new(
            self.graph()?,
            query,
            self.has_exact_routes(&query.model),
            path,
            spare,
        )
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

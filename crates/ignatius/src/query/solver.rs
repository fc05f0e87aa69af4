//! The queries.

use crate::edits::SpareWeights;
use crate::field::Field;
use crate::grid::Grid;
use crate::model::{Cell, Cost, Error, FieldOptions, Source, memory};
use crate::route::Route;
use crate::search::{Problem, Query, Search, overflows};
use crate::trace::{Backtracker, ReversedPath, without_search};
use std::any::Any;
use std::fmt;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Mutex;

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
    pub(crate) spare_weights: SpareWeights,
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

    /// The cheapest route between two cells, or `None` if there is none or an end is a wall.
    ///
    /// The search heads for the goal and stops when no other route can be as cheap, so it covers
    /// the whole of any free ground that it crosses on the way to dearer cells. It takes O(n log n) time at worst and O(n)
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
        let query = grid.route_query(&sources, &goals)?;
        let path = self.cheapest(grid, &query, &goals)?;
        grid.route_of(&query, path)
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

    /// A [`field`](Self::field) with a budget, a direction or open ends.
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
        let sources: Vec<Source> = gather(sources.into_iter().map(Into::into))?;
        let ends = options.open_ends.then(|| sources.iter().map(Source::cell));
        self.with_open_ends(grid, ends, |solver, grid| {
            solver.field_of(grid, grid.query(&sources, options)?)
        })
    }

    /// Sets a function that long searches call about every millisecond, in place of any earlier one.
    ///
    /// It is given the share of the grid's cells reached so far, from 0 to 1. If the function
    /// returns `Break`, the
    /// query fails with [`Error::Cancelled`], and the solver stays usable.
    pub fn set_monitor(&mut self, monitor: impl FnMut(f64) -> ControlFlow<()> + Send + 'static) {
        self.search.monitor = Some(Mutex::new(Box::new(monitor)));
    }

    /// Removes the monitor, if there is one.
    pub fn clear_monitor(&mut self) {
        self.search.monitor = None;
    }

    pub(crate) fn field_of(&mut self, grid: &Grid, query: Query) -> Result<Field, Error> {
        self.search
            .solve(&Problem::new(&query, &grid.weights, None))?;
        Field::new(grid, query, self.search.distances.detach()?)
    }

    /// Answers a query on the grid as it would be if any `ends` were no walls.
    pub(crate) fn with_open_ends<T>(
        &mut self,
        grid: &Grid,
        ends: Option<impl Iterator<Item = Cell>>,
        answer: impl FnOnce(&mut Self, &Grid) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let walls = ends.map_or(Ok(Vec::new()), |ends| grid.walls_among(ends))?;
        if walls.is_empty() {
            return answer(self, grid);
        }
        let opened = self.spare_weights.lend(grid, &walls)?;
        let answer = answer(self, &opened);
        self.spare_weights.take_back(opened, &walls);
        answer
    }

    fn cheapest(
        &mut self,
        grid: &Grid,
        query: &Query,
        goals: &[Cell],
    ) -> Result<Option<ReversedPath>, Error> {
        if query.seeds.is_empty() || query.goals.cells.is_empty() {
            return Ok(None);
        }
        if let Some(path) = without_search(grid.graph()?, query)? {
            self.search.work = Default::default();
            return Ok(Some(path));
        }
        self.search
            .solve(&Problem::new(query, &grid.weights, None))?;
        self.trace_nearest(grid, query, goals)
    }

    /// After a search, the path to the first of the cheapest `goals`.
    pub(crate) fn trace_nearest(
        &self,
        grid: &Grid,
        query: &Query,
        goals: &[Cell],
    ) -> Result<Option<ReversedPath>, Error> {
        let distances = &self.search.distances;
        let totals = goals.iter().filter_map(|&goal| {
            let weight = grid.get(goal)?;
            Some((goal, query.totals.of(distances.get(goal)?, || weight)?))
        });
        match totals.reduce(|a: (Cell, Cost), b| if b.1 < a.1 { b } else { a }) {
            None => Ok(None),
            Some((_, total)) if overflows(total) => Err(Error::Overflow),
            Some((goal, _)) => Backtracker {
                distances,
                graph: grid.graph()?,
                query,
            }
            .straight(goal, None)
            .map(Some),
        }
    }
}

impl Grid {
    /// The cheapest route between two cells: [`Solver::route`] with a new solver.
    ///
    /// # Errors
    /// As [`Solver::route`].
    pub fn route(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> Result<Option<Route>, Error> {
        let goals = [to.into()];
        let query = self.route_query(&[from.into().into()], &goals)?;
        // The solver's memory is freed before the route is written out, which in a long corridor
        // takes more.
        let path = Solver::new().cheapest(self, &query, &goals)?;
        self.route_of(&query, path)
    }

    /// The cost from the sources to every cell: [`Solver::field`] with a new solver.
    ///
    /// # Errors
    /// As [`Solver::field`].
    pub fn field(&self, sources: impl IntoIterator<Item: Into<Source>>) -> Result<Field, Error> {
        Solver::new().field(self, sources)
    }

    pub(crate) fn route_query(&self, sources: &[Source], goals: &[Cell]) -> Result<Query, Error> {
        self.query(sources, FieldOptions::new())?
            .with_goals(&self.weights, goals)
    }

    pub(crate) fn route_of(
        &self,
        query: &Query,
        path: Option<ReversedPath>,
    ) -> Result<Option<Route>, Error> {
        let (graph, is_exact) = (self.graph()?, self.has_exact_routes(&query.model));
        path.map(|path| Route::new(graph, query, is_exact, path))
            .transpose()
    }
}

pub(crate) fn gather<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>, Error> {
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

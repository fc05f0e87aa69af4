//! Cost fields.

use crate::grid::Grid;
use crate::line::route_along;
use crate::model::{
    CELL_UNITS, Cell, Cost, Error, Monitor, Stack, Step, Watch, count_work, memory, threads,
};
use crate::route::Route;
use crate::search::{Distances, Problem, Query, Search, overflows};
use crate::simd::{AREA, Level};
use crate::trace::{Backtracker, Descent, Forest, Guide, ReversedPath};
use crate::weights::{Graph, WeightSnapshot};
use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// A route searches free ground for a way off until it has seen one in so many of the grid's cells, or
/// [`LEAST_SEARCHED`] if that is more. Then the forest, which serves all later routes too, is worth growing.
const SEARCHED_SHARE: usize = 512;
const LEAST_SEARCHED: usize = 2048;
/// Single next steps may search one in so many of the cells reached, in all, before the forest is grown.
const STEPS_SHARE: usize = 64;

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
#[derive(Clone)]
pub struct Field {
    query: Query,
    distances: Distances,
    weights: WeightSnapshot,
    has_exact_routes: bool,
    forest: OnceLock<Arc<Forest>>,
    /// The cells that single next steps have searched in place of growing it.
    searched: Arc<AtomicUsize>,
    /// The most threads for work on all cells.
    threads: usize,
    monitor: Option<Monitor>,
}

impl Field {
    pub(crate) fn new(grid: &Grid, query: Query, distances: Distances) -> Result<Self, Error> {
        let field = Self {
            weights: WeightSnapshot::new(&grid.weights, query.ahead(), &distances.tiles)?,
            has_exact_routes: grid.has_exact_routes(&query.model),
            query,
            distances,
            forest: OnceLock::new(),
            searched: Arc::default(),
            threads: 1,
            monitor: None,
        };
        if field.query.totals.may_overflow() {
            for (_, cost) in field.reached() {
                count_work(CELL_UNITS)?;
                if overflows(cost) {
                    return Err(Error::Overflow);
                }
            }
        }
        Ok(field)
    }

    pub(crate) fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The threads that work on all of the field would gain from.
    fn threads(&self) -> usize {
        let cells = self.distances.tiles.touched.len() * AREA;
        threads::for_cells(cells, self.threads)
    }

    /// What [`Self::new`] was given.
    pub(crate) fn into_parts(self) -> (Query, Distances) {
        (self.query, self.distances)
    }

    /// The number of rows of the grid.
    pub fn rows(&self) -> usize {
        self.distances.shape.rows
    }

    /// The number of columns of the grid.
    pub fn cols(&self) -> usize {
        self.distances.shape.cols
    }

    /// Where the grid's [planes](Grid::with_planes) lie, if it has any.
    pub fn stack(&self) -> Option<Stack> {
        self.query.ahead().stack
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
        self.check_row(row, out.len())?;
        self.distances.copy_row(row, out);
        if !self
            .query
            .totals
            .in_place(out, |col| self.graph().number(Cell::new(row, col)))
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

    /// All the costs, listed as the weights were, and as [`copy_row`](Self::copy_row) writes them. A large field of floats
    /// is searched straight into this array, so there is then no copy.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`].
    pub fn into_costs(mut self) -> Result<Vec<f64>, Error> {
        if let Some(costs) = self.take_costs() {
            return Ok(costs);
        }
        let mut costs =
            memory::zeroed(self.stack().map_or(self.distances.shape.len(), Stack::len))?;
        self.write_rows(0, &mut costs, Self::copy_row)?;
        Ok(costs)
    }

    /// The costs of each plane, or of a flat grid, if the field holds them as [`into_costs`](Self::into_costs)
    /// would give them.
    pub fn as_costs(&self) -> Option<impl Iterator<Item = &[f64]>> {
        let flat = (self.distances.flat.as_ref()).filter(|_| self.query.totals.are_raw())?;
        let rows = self.stack().map_or(self.rows(), |stack| stack.pitch);
        let area = self.query.ahead().plane().len();
        Some(
            flat.values
                .chunks(rows * self.cols())
                .map(move |plane| &plane[..area]),
        )
    }

    fn take_costs(&mut self) -> Option<Vec<f64>> {
        self.as_costs().map(drop)?;
        let mut costs = std::mem::take(&mut self.distances.flat.as_mut()?.values);
        if let Some(stack) = self.stack() {
            stack.gather(&mut costs);
        }
        Some(costs)
    }

    /// Takes out [`as_costs`](Self::as_costs), for a binding that must hand them over and yet keep the
    /// field. This field is then of no use, and the one returned only for `Solver::restore_costs`.
    #[doc(hidden)]
    pub fn lend_costs(&mut self) -> Option<(Vec<f64>, Self)> {
        Some((self.take_costs()?, self.clone()))
    }

    /// The whole of a field that has [lent](Self::lend_costs) its costs. Without them, it searches again.
    pub(crate) fn restored(
        &self,
        search: &mut Search,
        costs: Option<Vec<f64>>,
    ) -> Result<Self, Error> {
        let mut field = self.clone();
        match (&mut field.distances.flat, costs) {
            (Some(flat), Some(mut costs)) => {
                if let Some(stack) = self.stack() {
                    stack.spread(&mut costs, f64::INFINITY)?;
                }
                flat.values = costs;
            }
            _ => {
                let problem = Problem::new(&self.query, self.weights.of_whole_grid(), None);
                search.solve_field(&problem, self.threads)?;
                (field.distances, field.forest) = (search.distances.detach()?, OnceLock::new());
            }
        }
        Ok(field)
    }

    /// Has `write` fill each row of `out`, on the field's [threads](crate::Solver::set_threads). It is
    /// given the row's number, from `top` on. Both `top` and `out` leave out the walls between [planes](Grid::with_planes).
    ///
    /// ```
    /// use ignatius::{Field, Grid};
    ///
    /// let field = Grid::new(2, 2, vec![1u8; 4])?.field([(0, 0), (1, 0)])?;
    /// let mut nearest = [0; 4];
    /// field.write_rows(0, &mut nearest, Field::copy_nearest_row)?;
    /// assert_eq!(nearest, [0, 0, 1, 1]);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of `write`.
    pub fn write_rows<T: Send>(
        &self,
        top: usize,
        out: &mut [T],
        write: impl Fn(&Self, usize, &mut [T]) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let cols = self.cols();
        let write_from = |(top, out): (usize, &mut [T])| {
            let mut rows = (top..).zip(out.chunks_mut(cols));
            rows.try_for_each(|(row, out)| {
                write(
                    self,
                    self.stack().map_or(row, |stack| stack.sheet_row(row)),
                    out,
                )
            })
        };
        // The first row may grow the forest, which takes all the threads itself.
        let (first, rest) = out.split_at_mut(cols.min(out.len()));
        write_from((top, first))?;
        let threads = threads::for_cells(rest.len(), self.threads);
        let rows = threads::CELLS_AT_ONCE.div_ceil(cols);
        let parts = rest.chunks_mut(rows * cols).enumerate();
        let jobs = parts.map(|(part, out)| (top + 1 + part * rows, out));
        threads::share(threads, jobs, write_from, |(), _| Ok(()))
    }

    /// A cheapest route between a cell and its [nearest source](Self::nearest_source), or `None`
    /// if the cell has no cost. It ends at the cell, or starts there if the field's
    /// [`Direction`](crate::Direction) is towards the sources.
    ///
    /// O(length), plus the area of any small patch of free ground that it has to find a way across.
    /// Over a large one it follows the [next steps](Self::next_step), whose first call takes O(reached).
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::OutOfMemory`]; [`Error::Cancelled`]; [`Error::Overflow`] if only a negative start
    /// value kept the total in range.
    pub fn route(&self, cell: impl Into<Cell>) -> Result<Option<Route>, Error> {
        self.route_at(cell.into())
    }

    /// The neighbour that is one step nearer the cell's [nearest source](Self::nearest_source) on
    /// a cheapest route. `None` at that source, and where no route within the budget passes.
    ///
    /// Repeating it always ends at the source, and over open ground it keeps within a few cells of
    /// the straight line. Steps whose float totals differ only by rounding count as equal. O(1), but
    /// the first call far inside free ground, or among equal steps with several sources, takes O(reached).
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::OutOfMemory`]; [`Error::Cancelled`].
    pub fn next_step(&self, cell: impl Into<Cell>) -> Result<Option<Cell>, Error> {
        let cell = cell.into();
        self.check(cell)?;
        self.check_steps()?;
        match self.distances.get(cell) {
            Some(raw) if self.query.totals.may_pass(raw, || self.weight(cell)) => {
                let step = match self.backtracker().next_step(cell) {
                    Some(step) => step,
                    None if self.forest.get().is_none()
                        && self.backtracker().descent(cell) == Descent::OnPlateau =>
                    {
                        self.step_off_plateau(cell)?
                    }
                    None => self.forest()?.parent(self.distances.place(cell)),
                };
                Ok(step.map(|step| self.query.back().after(cell, step)))
            }
            _ => Ok(None),
        }
    }

    /// The position, in the list of sources, of the one that gives a cell its cost; or `None` if
    /// it has no cost. Ties go to the source that [`next_step`](Self::next_step) leads to.
    ///
    /// With several sources the first call takes O(reached) time and 5 bytes a cell. Then O(1).
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::OutOfMemory`]; [`Error::Cancelled`].
    pub fn nearest_source(&self, cell: impl Into<Cell>) -> Result<Option<usize>, Error> {
        let cell = cell.into();
        self.check(cell)?;
        Ok(match (self.cost_at(cell), &self.query.seeds[..]) {
            (None, _) => None,
            (_, [only]) => Some(only.source),
            _ => Some(
                self.query.seeds[self.forest()?.label(self.distances.place(cell)) as usize].source,
            ),
        })
    }

    /// Writes the [next step](Self::next_step) of each cell of a row, as rows down and columns right,
    /// with `[0, 0]` where there is none. A move over an edge that wraps is given as that move, and a
    /// link as the way to its end. A step to another plane counts the rows between, so its end is the
    /// [place](Stack::place) of the sum.
    ///
    /// The first call finds all steps a tile at a time, in O(reached) and a byte a cell. Then O(columns).
    ///
    /// ```
    /// let field = ignatius::Grid::new(1, 3, vec![1u8; 3])?.field([(0, 1)])?;
    /// let mut steps = [[0; 2]; 3];
    /// field.copy_steps_row(0, &mut steps)?;
    /// assert_eq!(steps, [[0, 1], [0, 0], [0, -1]]);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`copy_row`](Self::copy_row); [`Error::OutOfMemory`]; [`Error::Cancelled`].
    pub fn copy_steps_row(&self, row: usize, out: &mut [[i32; 2]]) -> Result<(), Error> {
        self.check_row(row, out.len())?;
        self.check_steps()?;
        self.forest()?.copy_steps(self.backtracker(), row, out);
        if self.query.totals.has_loose_limit() {
            for (cell, step) in (0..)
                .map(|col| Cell::new(row, col))
                .zip(out)
                .filter(|(_, step)| **step != [0; 2])
            {
                if self
                    .distances
                    .get(cell)
                    .is_none_or(|raw| !self.query.totals.may_pass(raw, || self.weight(cell)))
                {
                    *step = [0; 2];
                }
            }
        }
        Ok(())
    }

    /// Writes the [nearest source](Self::nearest_source) of each cell of a row, with `u32::MAX` where
    /// there is none. It takes the time of [`copy_steps_row`](Self::copy_steps_row), and shares its work.
    ///
    /// # Errors
    /// As [`copy_steps_row`](Self::copy_steps_row).
    pub fn copy_nearest_row(&self, row: usize, out: &mut [u32]) -> Result<(), Error> {
        self.check_row(row, out.len())?;
        let seeds = &self.query.seeds;
        let source_of = |label: u32| {
            seeds
                .get(label as usize)
                .map_or(u32::MAX, |seed| seed.source as u32)
        };
        self.forest()?
            .copy_sources(self.backtracker(), row, source_of, out);
        if self.query.totals.has_loose_limit() {
            for (col, source) in out
                .iter_mut()
                .enumerate()
                .filter(|(_, source)| **source != u32::MAX)
            {
                *source = self
                    .cost_at(Cell::new(row, col))
                    .map_or(u32::MAX, |_| *source);
            }
        }
        Ok(())
    }

    /// Sets a function that is called about every millisecond during a long [`route`](Self::route), and the
    /// O(reached) work of a first [`nearest_source`](Self::nearest_source) or [`next_step`](Self::next_step), as
    /// [`Solver::set_monitor`](crate::Solver::set_monitor) does for a search. After a `Break`, the
    /// next such call starts again.
    pub fn set_monitor(&mut self, monitor: impl FnMut(f64) -> ControlFlow<()> + Send + 'static) {
        self.monitor = Some(Monitor::new(monitor));
    }

    fn check(&self, cell: Cell) -> Result<(), Error> {
        Error::unless_inside(cell, self.distances.shape).map(drop)
    }

    fn check_steps(&self) -> Result<(), Error> {
        Error::refuse(
            self.query.model.turning.is_some(),
            "with a turn cost or a sharpest turn a field has no next steps or directions, since they depend on the heading",
        )
    }

    fn check_row(&self, row: usize, len: usize) -> Result<(), Error> {
        self.check(Cell::new(row, 0))?;
        Error::unless_length(self.cols(), len)
    }

    #[inline]
    fn graph(&self) -> Graph<'_> {
        self.weights.graph(self.query.ahead())
    }

    fn weight(&self, reached: Cell) -> Cost {
        self.graph()
            .weight(reached)
            .expect("a wall is never reached")
    }

    fn cost_at(&self, cell: Cell) -> Option<Cost> {
        if !self.distances.shape.contains(cell) {
            return None;
        }
        self.query
            .totals
            .of(self.distances.get(cell)?, || self.weight(cell))
    }

    fn route_at(&self, cell: Cell) -> Result<Option<Route>, Error> {
        self.check(cell)?;
        if self.cost_at(cell).is_none() {
            return Ok(None);
        }
        let _watch = Watch::new(self.monitor.as_ref());
        let guide = Guide {
            most_searched: (self.distances.shape.len() / SEARCHED_SHARE).max(LEAST_SEARCHED),
            parent: &|cell| Ok(self.forest()?.parent(self.distances.place(cell))),
        };
        let path = if self.query.seeds.len() == 1 {
            self.backtracker().guided(cell, None, guide)?
        } else if self.query.model.turning.is_some() {
            let seed = self.forest()?.label(self.distances.place(cell)) as usize;
            self.backtracker()
                .straight(cell, Some(self.query.seeds[seed].cell), Vec::new())?
        } else {
            let mut chain = ReversedPath {
                end: cell,
                steps: Vec::new(),
                source: cell,
            };
            while let Some(step) = self.parent(chain.source)? {
                memory::push(&mut chain.steps, step)?;
                chain.source = self.query.back().after(chain.source, step);
            }
            // Keeping to the line can lead to another source that is just as near.
            let straight = self.backtracker().guided(cell, Some(chain.source), guide)?;
            if straight.source == chain.source {
                straight
            } else {
                chain
            }
        };
        if self.query.model.is_any_angle {
            return route_along(self.backtracker(), &path).map(Some);
        }
        Route::new(
            self.graph(),
            &self.query,
            self.has_exact_routes,
            path,
            &mut Default::default(),
        )
        .map(Some)
    }

    /// The first step from a reached cell that leads to its nearest source.
    fn parent(&self, cell: Cell) -> Result<Option<Step>, Error> {
        Ok(match self.backtracker().descent(cell) {
            Descent::Root => None,
            Descent::By { first, .. } => Some(first),
            Descent::OnPlateau => self.forest()?.parent(self.distances.place(cell)),
        })
    }

    /// The forest's step from a cell of free ground. A few are found by themselves, so that a live field need
    /// not grow a forest after each edit.
    fn step_off_plateau(&self, cell: Cell) -> Result<Option<Step>, Error> {
        let allowed = (self.distances.tiles.touched.len() * AREA / STEPS_SHARE)
            .saturating_sub(self.searched.load(Relaxed));
        let mut left = allowed;
        let step = self.backtracker().step_off_plateau(cell, &mut left)?;
        self.searched.fetch_add(allowed - left, Relaxed);
        match step {
            Some(step) => Ok(Some(step)),
            None => Ok(self.forest()?.parent(self.distances.place(cell))),
        }
    }

    pub(crate) fn backtracker(&self) -> Backtracker<'_> {
        Backtracker {
            distances: &self.distances,
            graph: self.graph(),
            query: &self.query,
        }
    }

    fn forest(&self) -> Result<&Forest, Error> {
        if let Some(forest) = self.forest.get() {
            return Ok(forest);
        }
        let _watch = Watch::new(self.monitor.as_ref());
        let forest = Forest::of_seeds(Level::new(), self.threads(), self.backtracker())?;
        Ok(self.forest.get_or_init(|| Arc::new(forest)))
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

//! A route's search in slices, for a program that has only so much time in each frame.

use super::solver::Solver;
use super::trip::{Plan, Request};
use crate::grid::Grid;
use crate::model::{Cell, Error, RouteOptions, Source, Stamp, memory};
use crate::route::Route;
use crate::weights::{CostTable, Version};
use std::fmt;
use std::task::Poll;

/// A search for a route that does only so much work at a time, and finds the very route that
/// [`Solver::route_any_with`] would.
///
/// It borrows no grid, so the grid can be edited between slices. The search then mends the distances
/// that an edit has made untrue, as a [`LiveField`](crate::LiveField) does, or [starts again](Self::restarts).
///
/// ```
/// use ignatius::{Grid, RouteOptions};
///
/// let mut grid = Grid::new(99, 99, (0..99 * 99).map(|index| 1 + index % 7).collect())?;
/// let mut search = grid.begin_route((0, 0), (98, 98), RouteOptions::new())?;
/// assert!(!search.advance(&grid, 1000)?);
/// grid.set_wall((0, 1))?;
/// while !search.advance(&grid, 1000)? {}
/// assert_eq!(search.route(), grid.route((0, 0), (98, 98))?.as_ref());
/// # Ok::<(), ignatius::Error>(())
/// ```
#[derive(Default)]
pub struct RouteSearch {
    solver: Solver,
    sources: Vec<Source>,
    goals: Vec<Cell>,
    options: RouteOptions,
    state: State,
    /// The grid that the state is true of.
    seen: Option<Seen>,
    work: u64,
}

#[derive(Default)]
#[expect(
    clippy::large_enum_variant,
    reason = "a box would be an allocation for each route"
)]
enum State {
    #[default]
    Unplanned,
    Searching(Plan),
    Finished(Option<Route>),
}

struct Seen {
    cells: Version,
    model: Stamp,
    costs: Option<CostTable>,
}

impl Seen {
    fn of(grid: &Grid) -> Result<Self, Error> {
        Ok(Self {
            cells: grid.weights.journal().version(),
            model: grid.model()?.stamp,
            costs: grid.cost_table().cloned(),
        })
    }

    fn has_costs_of(&self, other: &Self) -> bool {
        match (&self.costs, &other.costs) {
            (Some(a), Some(b)) => a.is_same(b),
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}

impl Grid {
    /// A search between two cells that has done no work yet: [`RouteSearch::begin`] with a new one.
    ///
    /// # Errors
    /// As [`RouteSearch::begin`].
    pub fn begin_route(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        options: RouteOptions,
    ) -> Result<RouteSearch, Error> {
        let mut search = RouteSearch::new();
        search.begin(self, [from.into()], [to.into()], options)?;
        Ok(search)
    }
}

impl RouteSearch {
    /// A search with no ends, which finds no route.
    pub fn new() -> Self {
        Self::default()
    }

    /// Drops any earlier search, keeps its memory, and begins one from any of `sources` to any of `goals`.
    ///
    /// # Errors
    /// [`Error::Outside`]; any error of options that do not suit the grid; [`Error::OutOfMemory`].
    pub fn begin(
        &mut self,
        grid: &Grid,
        sources: impl IntoIterator<Item: Into<Cell>>,
        goals: impl IntoIterator<Item: Into<Cell>>,
        options: RouteOptions,
    ) -> Result<(), Error> {
        self.forget();
        (self.options, self.work, self.solver.restarts) = (options, 0, 0);
        self.sources.clear();
        self.goals.clear();
        for source in sources {
            memory::push(&mut self.sources, source.into().into())?;
        }
        for goal in goals {
            memory::push(&mut self.goals, goal.into())?;
        }
        self.advance(grid, 0).map(drop)
    }

    /// Searches on, and returns whether the [`route`](Self::route) is ready, and true of this grid.
    ///
    /// `work` is counted, not timed, so a replay takes the same slices on any machine. A unit takes one to
    /// three nanoseconds. A slice ends with the visit of a tile, or the jump point, that uses up its work.
    /// The last one also lists the route's cells. `docs/games.md` names the other steps that are not cut.
    ///
    /// Give it the same grid each time, or a new view with the same table. With any other it starts again.
    ///
    /// # Errors
    /// As [`Solver::route_with`]. The next call then starts again.
    pub fn advance(&mut self, grid: &Grid, work: u64) -> Result<bool, Error> {
        self.take_slice(grid, work).inspect_err(|_| self.forget())
    }

    fn take_slice(&mut self, grid: &Grid, work: u64) -> Result<bool, Error> {
        let now = Seen::of(grid)?;
        if !self.catch_up(grid, &now)? {
            self.forget();
            self.solver.restarts += u64::from(self.work > 0);
        }
        self.seen = Some(now);
        let request = Request::new(&self.sources, &self.goals, self.options);
        let given = i64::try_from(work).unwrap_or(i64::MAX);
        let (state, mut left) = (&mut self.state, given);
        request.on_grid(&mut self.solver, grid, |mut trip| {
            if let State::Unplanned = state {
                *state = trip.plan()?.map_or(State::Finished(None), State::Searching);
            }
            if let State::Searching(plan) = state
                && let Poll::Ready(route) = trip.advance_alone(plan, &mut left)?
                && let State::Searching(plan) = std::mem::replace(state, State::Finished(route))
            {
                trip.solver.keep_lists(plan);
            }
            Ok(())
        })?;
        self.work += given.abs_diff(left);
        Ok(matches!(self.state, State::Finished(_)))
    }

    /// Has the search take in the edits since the last slice. It returns false if it must start again.
    fn catch_up(&mut self, grid: &Grid, now: &Seen) -> Result<bool, Error> {
        let Some(seen) = &self.seen else {
            return Ok(true);
        };
        let (edited, link_ends) = (
            grid.weights.journal().since(seen.cells),
            grid.model()?.link_ends_since(seen.model),
        );
        match (&mut self.state, edited.zip(link_ends)) {
            _ if !seen.has_costs_of(now) => Ok(false),
            _ if (seen.cells, seen.model) == (now.cells, now.model) => Ok(true),
            (State::Searching(plan), Some((edited, link_ends))) => {
                let cells = edited.map(|index| Cell::new(index / grid.cols(), index % grid.cols()));
                let request = Request::new(&self.sources, &self.goals, self.options);
                request.on_grid(&mut self.solver, grid, |mut trip| {
                    trip.take_in(plan, &mut cells.chain(link_ends))
                })
            }
            _ => Ok(false),
        }
    }

    /// Gives the state's memory back to the solver.
    fn forget(&mut self) {
        self.seen = None;
        match std::mem::take(&mut self.state) {
            State::Searching(plan) => self.solver.keep_lists(plan),
            State::Finished(Some(route)) => self.solver.recycle(route),
            State::Finished(None) | State::Unplanned => {}
        }
    }

    /// Whether the last [`advance`](Self::advance) returned true.
    pub fn is_finished(&self) -> bool {
        matches!(self.state, State::Finished(_))
    }

    /// The route on the grid that [`advance`](Self::advance) was last given. It is `None` if there is
    /// none, or if the search is not finished.
    pub fn route(&self) -> Option<&Route> {
        match &self.state {
            State::Finished(route) => route.as_ref(),
            _ => None,
        }
    }

    /// The work done since the search [began](Self::begin), with any that edits have undone.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// How often edits have made it start again. They do if they change the range of the weights or much of
    /// what was searched, and always under turns, at any angle, or while it goes by jump points. If that is
    /// in every frame, give it more work, or a clone of the grid.
    pub fn restarts(&self) -> u64 {
        self.solver.restarts
    }

    /// As [`Solver::set_monitor`], for slices that are long.
    pub fn set_monitor(
        &mut self,
        monitor: impl FnMut(f64) -> std::ops::ControlFlow<()> + Send + 'static,
    ) {
        self.solver.set_monitor(monitor);
    }
}

impl fmt::Debug for RouteSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RouteSearch")
            .field("is_finished", &self.is_finished())
            .field("work", &self.work)
            .finish_non_exhaustive()
    }
}

//! The calls that ask for a route. Each makes a [`Request`].

use super::solver::Solver;
use super::trip::Request;
use crate::grid::Grid;
use crate::model::memory::gather;
use crate::model::{Cell, Cost, Error, RouteOptions, Source};
use crate::route::Route;

impl Solver {
    /// The cheapest route between two cells, or `None` if there is none or an end is a wall.
    ///
    /// The search heads for the goal and stops when no other route can be as cheap, so it covers
    /// the whole of any free ground that it crosses on the way to dearer cells. It takes O(n log n) time
    /// at worst and O(n) memory for n cells.
    ///
    /// # Errors
    /// [`Error::Outside`], [`Error::Overflow`], [`Error::OutOfMemory`] and [`Error::Cancelled`].
    pub fn route(
        &mut self,
        grid: &Grid,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> Result<Option<Route>, Error> {
        self.route_with(grid, from, to, RouteOptions::new())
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
        self.route_any_with(grid, sources, goals, RouteOptions::new())
    }

    /// A [`route`](Self::route) with options.
    ///
    /// ```
    /// use ignatius::{Cell, Grid, RouteOptions, Solver};
    ///
    /// let grid = Grid::new(1, 5, vec![1, 1, 1, -1, 1])?;
    /// let options = RouteOptions::new().with_partial(true);
    /// let route = Solver::new().route_with(&grid, (0, 0), (0, 4), options)?.unwrap();
    /// assert!(!route.reached_goal());
    /// assert_eq!(route.cells().last(), Some(&Cell::new(0, 2)));
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`route`](Self::route), and [`Error::Value`] for a budget that is NaN, or a distance that is negative.
    pub fn route_with(
        &mut self,
        grid: &Grid,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        options: RouteOptions,
    ) -> Result<Option<Route>, Error> {
        Request::new(&[from.into().into()], &[to.into()], options).answer(self, grid)
    }

    /// Puts the cells of a [route](Self::route_with) in place of a list's, and returns its cost. With no
    /// route, the list is left empty.
    ///
    /// It allocates nothing once the solver and the list have grown to the queries' size, with any
    /// budget, on a view too. The exceptions are the other options, volumes, turns, moves at any angle,
    /// and routes over cells of weight zero.
    ///
    /// # Errors
    /// As [`route_with`](Self::route_with).
    pub fn cells_into(
        &mut self,
        grid: &Grid,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        options: RouteOptions,
        cells: &mut Vec<Cell>,
    ) -> Result<Option<Cost>, Error> {
        cells.clear();
        let Some(route) = self.route_with(grid, from, to, options)? else {
            return Ok(None);
        };
        let cost = route.cost();
        cells.try_reserve(route.cells.len())?;
        cells.extend(&route.cells);
        self.recycle(route);
        Ok(Some(cost))
    }

    /// A [`route_any`](Self::route_any) with options. Of equally cheap goals, the fewest turns come
    /// before the order of the list.
    ///
    /// # Errors
    /// As [`route_with`](Self::route_with).
    pub fn route_any_with(
        &mut self,
        grid: &Grid,
        sources: impl IntoIterator<Item: Into<Cell>>,
        goals: impl IntoIterator<Item: Into<Cell>>,
        options: RouteOptions,
    ) -> Result<Option<Route>, Error> {
        let sources = gather(sources.into_iter().map(|cell| Source::from(cell.into())))?;
        let goals = gather(goals.into_iter().map(Into::into))?;
        Request::new(&sources, &goals, options).answer(self, grid)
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
        self.route_with(from, to, RouteOptions::new())
    }

    /// A route with options: [`Solver::route_with`] with a new solver.
    ///
    /// # Errors
    /// As [`Solver::route_with`].
    pub fn route_with(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        options: RouteOptions,
    ) -> Result<Option<Route>, Error> {
        Request::new(&[from.into().into()], &[to.into()], options).answer_alone(self)
    }
}

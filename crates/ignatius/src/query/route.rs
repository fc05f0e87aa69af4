//! Routes under [`RouteOptions`].

use crate::grid::Grid;
use crate::model::{Cell, Cost, Error, FieldOptions, RouteOptions, Ruler, Source, Ties, memory};
use crate::route::Route;
use crate::search::{Problem, Query, overflows};
use crate::solver::{Solver, gather};
use crate::trace::{Backtracker, nearest_cells, without_search};
use std::sync::PoisonError;

/// A search heads for its goal by bounds that rounding can put above a float route's cost. So it
/// goes this share beyond the budget, and the route is then held to the budget itself.
const MARGIN: f64 = 1.0 / (1 << 17) as f64;

impl Solver {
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
    /// As [`route`](Self::route), and [`Error::Value`] for a budget that is NaN.
    pub fn route_with(
        &mut self,
        grid: &Grid,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        options: RouteOptions,
    ) -> Result<Option<Route>, Error> {
        self.route_between(grid, &[from.into().into()], &[to.into()], options)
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
        self.route_between(grid, &sources, &goals, options)
    }

    fn route_between(
        &mut self,
        grid: &Grid,
        sources: &[Source],
        goals: &[Cell],
        options: RouteOptions,
    ) -> Result<Option<Route>, Error> {
        let ends = sources
            .iter()
            .map(Source::cell)
            .chain(goals.iter().copied());
        self.with_open_ends(grid, options.open_ends.then_some(ends), |solver, grid| {
            Trip {
                solver,
                grid,
                sources,
                options,
            }
            .route(goals)
        })
    }
}

impl Grid {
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
        Solver::new().route_with(self, from, to, options)
    }
}

/// One question, which may take two searches.
struct Trip<'a> {
    solver: &'a mut Solver,
    grid: &'a Grid,
    sources: &'a [Source],
    options: RouteOptions,
}

impl Trip<'_> {
    fn route(&mut self, goals: &[Cell]) -> Result<Option<Route>, Error> {
        let (
            grid,
            RouteOptions {
                partial, budget, ..
            },
        ) = (self.grid, self.options);
        let beyond = budget.map(|budget| Cost::from(budget.to_f64() * (1.0 + MARGIN)));
        let mut query = self.query(beyond)?.with_goals(&grid.weights, goals)?;
        if query.seeds.is_empty() {
            return Ok(None);
        }
        // For a click on a wall, the open cells nearest to it will do, if any can be reached.
        let (has_open_goal, mut ends) = (!query.goals.cells.is_empty(), goals);
        let beside;
        if partial && !has_open_goal {
            let is_open = |cell| grid.get(cell).is_some();
            beside = nearest_cells(&self.ruler()?, grid.shape, goals, None, &is_open)?;
            (query, ends) = (query.with_goals(&grid.weights, &beside)?, &beside);
        }
        if query.goals.cells.is_empty() {
            return Ok(None);
        }
        if let Some(route) = self.search(&query, ends)? {
            return Ok(Some(route.with_reached_goal(has_open_goal)));
        } else if !partial {
            return Ok(None);
        }

        // With no budget, the search that failed has settled every cell that it can reach. With
        // one, it left out those from which the goal was too far.
        if budget.is_some_and(|budget| budget < f64::INFINITY) {
            query = self.query(budget)?;
            self.solve(&query)?;
        }
        let touched = &self.solver.search.distances.tiles.touched[1..];
        let is_reached = |cell| self.total(&query, cell).is_some();
        let nearest = nearest_cells(
            &self.ruler()?,
            grid.shape,
            goals,
            Some(touched),
            &is_reached,
        )?;
        let route = self.trace(&query, &nearest)?;
        Ok(route.map(|route| route.with_reached_goal(false)))
    }

    fn query(&self, budget: Option<Cost>) -> Result<Query, Error> {
        let options = FieldOptions {
            budget,
            ..FieldOptions::new()
        };
        self.grid.query(self.sources, options)
    }

    fn ruler(&self) -> Result<Ruler<'_>, Error> {
        let grid = self.grid;
        Ok(Ruler::new(grid.model()?, &grid.rules(), grid.layers()))
    }

    fn solve(&mut self, query: &Query) -> Result<(), Error> {
        let problem = Problem::new(query, &self.grid.weights, None);
        self.solver.search.solve(&problem)
    }

    fn search(&mut self, query: &Query, ends: &[Cell]) -> Result<Option<Route>, Error> {
        if self.options.ties == Ties::Straight {
            let path = without_search(self.grid.graph()?, query)?;
            let route = self.grid.route_of(query, path)?;
            if let Some(route) = route.filter(|route| self.affords(route.cost())) {
                return Ok(Some(route));
            }
        }
        self.solve(query)?;
        self.trace(query, ends)
    }

    fn affords(&self, total: Cost) -> bool {
        self.options.budget.is_none_or(|budget| total <= budget)
    }

    /// After a search, a cell's cost if it is within the budget.
    fn total(&self, query: &Query, cell: Cell) -> Option<Cost> {
        let raw = self.solver.search.distances.get(cell)?;
        let weight = || self.grid.get(cell).expect("a wall is never reached");
        query
            .totals
            .of(raw, weight)
            .filter(|&total| self.affords(total))
    }

    /// After a search, the route to the cheapest of `ends`.
    fn trace(&mut self, query: &Query, ends: &[Cell]) -> Result<Option<Route>, Error> {
        let totals = ends
            .iter()
            .filter_map(|&end| Some((end, self.total(query, end)?)));
        let totals = gather(totals)?;
        let cheapest = totals.iter().reduce(|a, b| if b.1 < a.1 { b } else { a });
        let Some(&(end, least)) = cheapest else {
            return Ok(None);
        };
        if overflows(least) {
            return Err(Error::Overflow);
        }
        let (grid, RouteOptions { ties, budget, .. }) = (self.grid, self.options);
        let search = &mut self.solver.search;
        let backtracker = Backtracker {
            distances: &search.distances,
            graph: grid.graph()?,
            query,
        };
        let straight = backtracker.straight(end, None)?;
        let mut with_fewest_turns = |tolerance: f64| {
            let is_cheapest = |total: Cost| {
                total == least || (tolerance > 0.0 && total <= least.to_f64() * (1.0 + tolerance))
            };
            let mut ends = Vec::new();
            for &(end, _) in totals.iter().filter(|end| is_cheapest(end.1)) {
                memory::push(&mut ends, end)?;
            }
            let monitor = search.monitor.as_mut();
            let monitor =
                monitor.map(|lock| lock.get_mut().unwrap_or_else(PoisonError::into_inner));
            backtracker.fewest_turns(&ends, tolerance, monitor)
        };
        let path = match ties {
            Ties::Straight => straight,
            Ties::FewestTurns if query.is_integral() => with_fewest_turns(0.0)?,
            // Each step of a sum can round it once.
            Ties::FewestTurns => {
                with_fewest_turns((straight.steps.len() + 4) as f64 * f64::EPSILON)?
            }
        };
        let route = grid.route_of(query, Some(path))?;
        if route
            .as_ref()
            .zip(budget)
            .is_none_or(|(route, budget)| route.cost() <= budget)
        {
            return Ok(route);
        }
        // It was over the budget by a rounding, which a chain of strictly tight steps cannot be.
        let path = match ties {
            Ties::Straight => backtracker.in_order(end)?,
            Ties::FewestTurns => with_fewest_turns(0.0)?,
        };
        grid.route_of(query, Some(path))
    }
}

//! The one way that a request for a route is answered.

use super::jumps::Attempt;
use super::solver::Solver;
use crate::grid::Grid;
use crate::model::memory::gather;
use crate::model::tolerance::BEYOND_BUDGET;
use crate::model::{Cell, Cost, Error, FieldOptions, RouteOptions, Ruler, Source, Ties};
use crate::route::Route;
use crate::search::{Problem, Query, Search, monitor_in};
use crate::trace::{Backtracker, ReversedPath, nearest_cells, without_search};

/// All that is asked of a route.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    sources: &'a [Source],
    goals: &'a [Cell],
    options: RouteOptions,
    /// The solver serves no other query, so its memory may go as soon as it is not needed.
    is_alone: bool,
}

impl<'a> Request<'a> {
    pub fn new(sources: &'a [Source], goals: &'a [Cell], options: RouteOptions) -> Self {
        Self {
            sources,
            goals,
            options,
            is_alone: false,
        }
    }

    pub fn answer(self, solver: &mut Solver, grid: &Grid) -> Result<Option<Route>, Error> {
        let ends = self
            .sources
            .iter()
            .map(Source::cell)
            .chain(self.goals.iter().copied());
        solver.with_open_ends(
            grid,
            self.options.open_ends.then_some(ends),
            |solver, grid| {
                let request = self;
                Trip {
                    solver,
                    grid,
                    request,
                }
                .route()
            },
        )
    }

    /// The cost at which a search may stop.
    fn beyond_budget(self) -> Option<Cost> {
        Some((self.options.budget?.to_f64() * (1.0 + BEYOND_BUDGET)).into())
    }

    pub fn answer_alone(self, grid: &Grid) -> Result<Option<Route>, Error> {
        Self {
            is_alone: true,
            ..self
        }
        .answer(&mut Solver::new(), grid)
    }
}

/// A request on its way, which may take two searches.
struct Trip<'a> {
    solver: &'a mut Solver,
    grid: &'a Grid,
    request: Request<'a>,
}

impl Trip<'_> {
    fn route(&mut self) -> Result<Option<Route>, Error> {
        let grid = self.grid;
        let Request { goals, options, .. } = self.request;
        if options.ties == Ties::FewestTurns {
            grid.refuse_any_angle("ties cannot go to the fewest turns with moves at any angle")?;
            grid.refuse_turns(
                "ties cannot go to the fewest turns where there is a turn cost or a sharpest turn",
            )?;
        }
        let mut query = self
            .query(self.request.beyond_budget())?
            .with_goals(&grid.weights, goals)?;
        if query.seeds.is_empty() {
            return Ok(None);
        }
        // For a click on a wall, the open cells nearest to it will do, if any can be reached.
        let has_open_goal = !query.goals.cells.is_empty();
        let mut stand_ins = None;
        if options.partial && !has_open_goal {
            let is_open = |cell| grid.get(cell).is_some();
            let beside = nearest_cells(&self.ruler()?, grid.shape, goals, None, &is_open)?;
            query = query.with_goals(&grid.weights, &beside)?;
            stand_ins = Some(beside);
        }
        if query.goals.cells.is_empty() {
            return Ok(None);
        }
        match self.search(&query, stand_ins.as_deref().unwrap_or(goals))? {
            Some(route) => Ok(Some(route.with_reached_goal(has_open_goal))),
            None if options.partial => self.route_to_nearest(query),
            None => Ok(None),
        }
    }

    /// After a search that reached no goal.
    fn route_to_nearest(&mut self, mut query: Query) -> Result<Option<Route>, Error> {
        let Request { goals, options, .. } = self.request;
        // With no budget, the search that failed has settled every cell that it can reach. With
        // one, it left out those from which the goal was too far.
        if options.budget.is_some_and(|budget| budget < f64::INFINITY) {
            query = self.query(options.budget)?;
            self.solve(&query)?;
        }
        let touched = &self.solver.search.distances.tiles.touched[1..];
        let is_reached = |cell| self.solver.total(self.grid, &query, cell).is_some();
        let nearest = nearest_cells(
            &self.ruler()?,
            self.grid.shape,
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
            heading: self.request.options.heading,
            ..FieldOptions::new()
        };
        self.grid.query(self.request.sources, options)
    }

    fn ruler(&self) -> Result<Ruler<'_>, Error> {
        let grid = self.grid;
        Ok(Ruler::new(grid.model()?, &grid.rules(), grid.layers()))
    }

    fn solve(&mut self, query: &Query) -> Result<(), Error> {
        let problem = Problem::new(query, &self.grid.weights, None);
        self.solver.search.solve(&problem)
    }

    fn affords(&self, total: Cost) -> bool {
        self.request
            .options
            .budget
            .is_none_or(|budget| total <= budget)
    }

    fn search(&mut self, query: &Query, ends: &[Cell]) -> Result<Option<Route>, Error> {
        match self.without_tiles(query)? {
            Attempt::Found(route) if self.affords(route.cost()) => {
                self.solver.search.work = Default::default();
                return Ok(Some(route));
            }
            Attempt::NoRoute => return Ok(None),
            _ => {}
        }
        self.solve(query)?;
        self.trace(query, ends)
    }

    /// Tries the quicker ways to a route between two cells.
    fn without_tiles(&mut self, query: &Query) -> Result<Attempt, Error> {
        let ([seed], &[goal], Ties::Straight) = (
            &query.seeds[..],
            &query.goals.cells[..],
            self.request.options.ties,
        ) else {
            return Ok(Attempt::Declined);
        };
        if let Some(path) = without_search(self.grid.graph()?, query)? {
            return self.grid.route_of(query, path).map(Attempt::Found);
        }
        // A partial route is traced from the distances that a failed tile search leaves.
        if self.request.options.partial {
            return Ok(Attempt::Declined);
        }
        let (budget, Solver { jumps, search, .. }) =
            (self.request.beyond_budget(), &mut *self.solver);
        jumps.attempt(self.grid, (seed.cell, goal), budget, search)
    }

    /// After a search, the route to the cheapest of `ends`, if that is within the budget.
    fn trace(&mut self, query: &Query, ends: &[Cell]) -> Result<Option<Route>, Error> {
        let grid = self.grid;
        let RouteOptions { ties, budget, .. } = self.request.options;
        let cheapest = self.solver.cheapest(grid, query, ends)?;
        let Some((end, least)) = cheapest.filter(|&(_, least)| self.affords(least)) else {
            return Ok(None);
        };
        let mut path = self
            .solver
            .backtracker(grid, query)?
            .straight(end, None, Vec::new())?;
        if query.model.is_any_angle {
            let route = self.solver.route_along(grid, query, path)?;
            return Ok(self.affords(route.cost()).then_some(route));
        } else if ties == Ties::FewestTurns {
            // Each step of a float sum can round it once.
            let roundings = if query.is_integral() {
                0
            } else {
                path.steps.len() + 4
            };
            path = self.fewest_turns(query, ends, least, roundings as f64 * f64::EPSILON)?;
        }
        if self.request.is_alone && budget.is_none() {
            // In a long corridor the route takes more memory than the search, so they are not both held.
            self.solver.search = Search::default();
        }
        let route = grid.route_of(query, path)?;
        if self.affords(route.cost()) {
            return Ok(Some(route));
        }
        // It was over the budget by a rounding, which a chain of strictly tight steps cannot be.
        let path = match ties {
            Ties::Straight => self.solver.backtracker(grid, query)?.in_order(end)?,
            Ties::FewestTurns => self.fewest_turns(query, ends, least, 0.0)?,
        };
        grid.route_of(query, path).map(Some)
    }

    /// To any of the `ends` that cost the `least`, or more by the share `tolerance`.
    fn fewest_turns(
        &mut self,
        query: &Query,
        ends: &[Cell],
        least: Cost,
        tolerance: f64,
    ) -> Result<ReversedPath, Error> {
        let is_cheapest = |total: Cost| {
            let is_close = tolerance > 0.0 && total <= least.to_f64() * (1.0 + tolerance);
            (total == least || is_close) && self.affords(total)
        };
        let costs_least = |&end: &Cell| {
            self.solver
                .total(self.grid, query, end)
                .is_some_and(is_cheapest)
        };
        let ends = gather(ends.iter().copied().filter(costs_least))?;
        let Search {
            distances, monitor, ..
        } = &mut self.solver.search;
        let graph = self.grid.graph()?;
        Backtracker {
            distances,
            graph,
            query,
        }
        .fewest_turns(&ends, tolerance, monitor_in(monitor))
    }
}

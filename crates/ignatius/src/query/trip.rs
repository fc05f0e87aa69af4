//! The one way that a request for a route is answered.

use super::ends::{Ends, goal_reached};
use super::jumps::Attempt;
use super::solver::Solver;
use crate::grid::Grid;
use crate::model::memory::gather;
use crate::model::tolerance::BEYOND_BUDGET;
use crate::model::{Cell, Compass, Cost, Error, FieldOptions, RouteOptions, Source, Ties};
use crate::route::Route;
use crate::search::{Mending, Problem, Progress, Query, Search, monitor_in};
use crate::trace::{Backtracker, Candidates, ReversedPath, Walker, without_search};
use std::sync::Arc;
use std::task::Poll;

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
        self.on_grid(solver, grid, |mut trip| {
            let Some(mut plan) = trip.plan()? else {
                return Ok(None);
            };
            let mut work = i64::MAX;
            plan.may_pause_trace = false;
            let Poll::Ready(route) = trip.advance(&mut plan, &mut work)? else {
                unreachable!("no search does so much work")
            };
            trip.solver.keep_lists(plan);
            Ok(route)
        })
    }

    /// Runs some part of the trip, on a grid whose ends are open if the options ask for that.
    pub fn on_grid<T>(
        self,
        solver: &mut Solver,
        grid: &Grid,
        part: impl FnOnce(Trip<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let sources = self.sources.iter().map(Source::cell);
        let ends = sources.chain(self.goals.iter().copied());
        solver.with_open_ends(
            grid,
            self.options.open_ends.then_some(ends),
            |solver, grid| {
                part(Trip {
                    solver,
                    grid,
                    request: self,
                })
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

/// What a trip searches for, and how far it has got. The rest of its state is in the solver.
pub(super) struct Plan {
    ends: Ends,
    query: Query,
    stage: Stage,
    /// `None` until the tile search has started.
    tiles: Option<Steering>,
    /// Whether the route may be traced over several slices, and how far that has got.
    may_pause_trace: bool,
    walker: Option<Walker>,
}

/// What a tile search's queue relies on, and links can change.
#[derive(Clone, Copy)]
struct Steering {
    compass: Compass,
    cap: f64,
}

impl Steering {
    fn of(problem: &Problem<'_>) -> Self {
        Self {
            compass: problem.graph.table.compass,
            cap: problem.cap(),
        }
    }
}

/// The stages of a trip, in their order. Most are passed over.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// The routes that need no search.
    Shortcut,
    Jumps,
    Tiles,
    /// A partial route's second search, which covers all that the budget allows.
    Flood,
}

impl Solver {
    pub(super) fn keep_lists(&mut self, plan: Plan) {
        self.query_lists = plan.query.into_lists();
    }
}

/// A request on its way, which may take two searches.
pub(super) struct Trip<'a> {
    pub solver: &'a mut Solver,
    grid: &'a Grid,
    request: Request<'a>,
}

impl Trip<'_> {
    /// `None` if it is plain that there is no route.
    pub fn plan(&mut self) -> Result<Option<Plan>, Error> {
        let grid = self.grid;
        let Request {
            sources,
            goals,
            options,
            ..
        } = self.request;
        if options.ties == Ties::FewestTurns {
            grid.refuse_any_angle("ties cannot go to the fewest turns with moves at any angle")?;
            grid.refuse_turns(
                "ties cannot go to the fewest turns where there is a turn cost or a sharpest turn",
            )?;
        }
        let progress = &mut Progress::new(monitor_in(&mut self.solver.search.monitor), 1);
        let ends = Ends::new(grid, sources, goals, options, progress)?;
        let query = self
            .query(&ends, self.request.beyond_budget())?
            .with_goals(&grid.weights, ends.stops(goals))?;
        let stage = match (&query.seeds[..], &query.goals.cells[..], options.ties) {
            ([], ..) | (_, [], _) => {
                self.solver.query_lists = query.into_lists();
                return Ok(None);
            }
            ([_], [_], Ties::Straight) => Stage::Shortcut,
            _ => Stage::Tiles,
        };
        Ok(Some(Plan {
            may_pause_trace: options.ties == Ties::Straight && query.model.goes_by_steps(),
            ends,
            query,
            stage,
            tiles: None,
            walker: None,
        }))
    }

    /// Goes on until the `work` is used up, and takes from that what it did.
    fn advance(&mut self, plan: &mut Plan, work: &mut i64) -> Result<Poll<Option<Route>>, Error> {
        let (grid, options) = (self.grid, self.request.options);
        let Plan {
            ends,
            query,
            stage,
            tiles,
            may_pause_trace,
            walker,
        } = plan;
        let goals = ends.goals.as_deref().unwrap_or(self.request.goals);
        while *work > 0 {
            let attempt = match stage {
                Stage::Shortcut => {
                    // A partial route is traced from the distances that a failed tile search leaves.
                    *stage = if options.partial {
                        Stage::Tiles
                    } else {
                        Stage::Jumps
                    };
                    self.solver.jumps.search.reset();
                    self.shortcut(query)?
                }
                Stage::Jumps => {
                    let Solver {
                        jumps,
                        search,
                        route_lists,
                        ..
                    } = &mut *self.solver;
                    let (cells, budget) = (
                        (query.seeds[0].cell, query.goals.cells[0]),
                        self.request.beyond_budget(),
                    );
                    match jumps.attempt(grid, cells, budget, search, route_lists, work)? {
                        Attempt::Paused => continue,
                        attempt => {
                            *stage = Stage::Tiles;
                            attempt
                        }
                    }
                }
                Stage::Tiles | Stage::Flood => {
                    if walker.is_none() && !self.search_tiles(query, tiles, work)? {
                        continue;
                    } else if *stage == Stage::Flood {
                        return self.route_to_nearest(query, goals).map(Poll::Ready);
                    }
                    let stops = ends.stops(self.request.goals);
                    if *may_pause_trace && !self.walk_back(query, stops, walker, work)? {
                        continue;
                    }
                    match self.trace(query, stops, walker.take().map(|walker| walker.path))? {
                        Some(route) => return self.arrived(route, ends, goals),
                        None if !options.partial => return Ok(Poll::Ready(None)),
                        // With no budget, the search that failed has settled every cell that it can reach.
                        None if options.budget.is_none_or(|budget| budget == f64::INFINITY) => {
                            return self.route_to_nearest(query, goals).map(Poll::Ready);
                        }
                        // With one, it left out those from which the goal was too far.
                        None => {
                            (*query, *stage) = (self.query(ends, options.budget)?, Stage::Flood);
                            *tiles = None;
                            continue;
                        }
                    }
                }
            };
            match attempt {
                Attempt::Found(route) if self.affords(route.cost()) => {
                    self.solver.search.work = Default::default();
                    return self.arrived(route, ends, goals);
                }
                Attempt::Found(_) => *stage = Stage::Tiles,
                Attempt::NoRoute => return Ok(Poll::Ready(None)),
                Attempt::Declined | Attempt::Paused => {}
            }
        }
        Ok(Poll::Pending)
    }

    /// [`Self::advance`] for a plan that is kept between calls, and shares nothing with the grid meanwhile.
    pub fn advance_alone(
        &mut self,
        plan: &mut Plan,
        work: &mut i64,
    ) -> Result<Poll<Option<Route>>, Error> {
        plan.query.model = Arc::clone(self.grid.model()?);
        let outcome = self.advance(plan, work);
        plan.query.release_model();
        outcome
    }

    /// Has a paused search take in some edited cells, so that it need not start again. It returns false if
    /// they have changed the question too much for that.
    pub fn take_in(
        &mut self,
        plan: &mut Plan,
        edited: &mut dyn Iterator<Item = Cell>,
    ) -> Result<bool, Error> {
        let (Some(tiles), true) = (plan.tiles, self.grid.model()?.goes_by_steps()) else {
            return Ok(false);
        };
        let Some(fresh) = self.plan()? else {
            return Ok(false);
        };
        let now = Steering::of(&Problem::new(&fresh.query, &self.grid.weights, None));
        // The keys in the queue must still be lower bounds.
        let is_alike = plan.stage != Stage::Flood
            && now.compass == tiles.compass
            && now.cap >= tiles.cap
            && fresh.ends == plan.ends
            && fresh.query.is_like(&plan.query);
        if is_alike {
            // The quicker ways get another try, as they would in a new search.
            (plan.stage, plan.tiles) = (fresh.stage, Some(now));
            // A trace that edits keep undoing would never end, so the next is made in one go.
            if let Some(walker) = plan.walker.take() {
                (plan.may_pause_trace, self.solver.route_lists.steps) = (false, walker.path.steps);
            }
            for cell in edited {
                self.solver.mender.note(cell, true)?;
            }
        }
        self.solver.keep_lists(fresh);
        Ok(is_alike)
    }

    /// One slice of the walk back from the cheapest of `ends`. It returns whether nothing is left to walk.
    fn walk_back(
        &mut self,
        query: &Query,
        ends: &[Cell],
        walker: &mut Option<Walker>,
        work: &mut i64,
    ) -> Result<bool, Error> {
        if walker.is_none()
            && let Some((end, _)) = self.solver.cheapest(self.grid, query, ends)?
        {
            *walker = Some(Walker::new(
                query,
                end,
                std::mem::take(&mut self.solver.route_lists.steps),
            ));
        }
        let Some(walker) = walker else {
            return Ok(true);
        };
        self.solver
            .backtracker(self.grid, query)?
            .walk_slice(walker, work)?;
        Ok(walker.is_over)
    }

    /// One slice of the tile search, which it starts or mends if need be. It returns whether that is over.
    fn search_tiles(
        &mut self,
        query: &Query,
        tiles: &mut Option<Steering>,
        work: &mut i64,
    ) -> Result<bool, Error> {
        let problem = Problem::new(query, &self.grid.weights, None);
        let Solver {
            search,
            mender,
            restarts,
            ..
        } = &mut *self.solver;
        if tiles.is_some() && !mender.is_idle() {
            match mender.mend(search, &problem, search.units() / 2, work)? {
                Mending::Done => {}
                Mending::Paused => return Ok(false),
                Mending::GaveUp => {
                    *tiles = None;
                    *restarts += 1;
                }
            }
        }
        if tiles.is_none() {
            *tiles = Some(Steering::of(&problem));
            mender.clear();
            search.start(&problem)?;
        }
        search.run_slice(&problem, work)
    }

    /// Tells a route that has come to one of its stops which goal that is for.
    fn arrived(
        &self,
        mut route: Route,
        ends: &Ends,
        goals: &[Cell],
    ) -> Result<Poll<Option<Route>>, Error> {
        route.reached_goal = !ends.are_stand_ins;
        if route.reached_goal && goals.len() > 1 {
            let end = route.cells[route.cells.len() - 1];
            route.goal = goal_reached(self.grid, goals, end, self.request.options)?;
        }
        Ok(Poll::Ready(Some(route)))
    }

    /// After a search that has settled every cell that it can reach, and reached no goal.
    fn route_to_nearest(&mut self, query: &Query, goals: &[Cell]) -> Result<Option<Route>, Error> {
        let mut monitor = self.solver.search.monitor.take();
        let mut reached = Candidates {
            ruler: &self.grid.ruler()?,
            shape: self.grid.shape,
            is_candidate: &mut |cell| self.solver.total(self.grid, query, cell).is_some(),
            progress: &mut Progress::new(monitor_in(&mut monitor), 1),
        };
        let nearest = reached.nearest(
            goals,
            Some(&self.solver.search.distances.tiles.touched[1..]),
        );
        self.solver.search.monitor = monitor;
        let route = self.trace(query, &nearest?, None)?;
        Ok(route.map(|route| route.with_reached_goal(false)))
    }

    fn query(&mut self, ends: &Ends, budget: Option<Cost>) -> Result<Query, Error> {
        let options = FieldOptions {
            budget,
            heading: self.request.options.heading,
            ..FieldOptions::new()
        };
        let sources = ends.sources.as_deref().unwrap_or(self.request.sources);
        self.grid.query_in(
            sources,
            options,
            std::mem::take(&mut self.solver.query_lists),
        )
    }

    fn affords(&self, total: Cost) -> bool {
        self.request
            .options
            .budget
            .is_none_or(|budget| total <= budget)
    }

    fn shortcut(&mut self, query: &Query) -> Result<Attempt, Error> {
        let spare = &mut self.solver.route_lists;
        match without_search(self.grid.graph()?, query, &mut spare.steps)? {
            Some(path) => self.grid.route_in(query, path, spare).map(Attempt::Found),
            None => Ok(Attempt::Declined),
        }
    }

    /// After a search, the route to the cheapest of `ends`, if that is within the budget. The path
    /// there may have been `walked` already.
    fn trace(
        &mut self,
        query: &Query,
        ends: &[Cell],
        walked: Option<ReversedPath>,
    ) -> Result<Option<Route>, Error> {
        let grid = self.grid;
        let RouteOptions { ties, budget, .. } = self.request.options;
        let cheapest = self.solver.cheapest(grid, query, ends)?;
        let Some((end, least)) = cheapest.filter(|&(_, least)| self.affords(least)) else {
            return Ok(None);
        };
        let mut path = match walked {
            Some(path) => path,
            None => {
                let steps = std::mem::take(&mut self.solver.route_lists.steps);
                self.solver
                    .backtracker(grid, query)?
                    .straight(end, None, steps)?
            }
        };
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
        let route = grid.route_in(query, path, &mut self.solver.route_lists)?;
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

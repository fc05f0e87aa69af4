//! The searches of `matrix`: several at once on a grid that is held whole, or one at a time in blocks.

use crate::excess::Excess;
use crate::large::{Aim, Allowance};
use crate::messages::{Progress, watched_solver};
use crate::pool::Pool;
use anyhow::Result;
use ignatius::{Cell, Cost, Direction, FieldOptions, Route, RouteOptions, Sites, Solver, Source};
use ignatius_formats::{CostRows, Map, Site};
use rayon::prelude::*;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Results wait in memory until their round ends. A longer round keeps the threads busier.
const ROUND_A_THREAD: usize = 64;
const ROUND_A_THREAD_WITH_ROUTES: usize = 4;

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::new(Solver::new());
}

/// Two sites by their places in [`Matrix::sites`].
pub type Pair = [usize; 2];

/// Takes a route and its cost in the matrix.
pub type RouteSink<'a> = &'a mut dyn FnMut(Pair, Cost, &Route) -> Result<()>;

pub struct Matrix<'a> {
    pub map: &'a Map,
    /// Those that routes start from, and after them any others that they go to.
    pub sites: Vec<Site>,
    pub from: Range<usize>,
    pub to: Range<usize>,
    budget: Option<Cost>,
    heading: Option<(isize, isize)>,
    way: Way,
    pool: Pool,
}

enum Way {
    Whole(Box<Sites>),
    Blocks(Allowance),
}

/// A row or a column of the matrix, and the routes that there are in it if they are wanted.
type Line = (Vec<Option<Cost>>, Vec<Option<Route>>);

impl<'a> Matrix<'a> {
    pub fn new(
        map: &'a Map,
        (mut sites, goals): (Vec<Site>, Option<Vec<Site>>),
        (budget, heading): (Option<Cost>, Option<(isize, isize)>),
        allowance: Option<Allowance>,
    ) -> Result<Self> {
        let way = match allowance {
            Some(allowance) => Way::Blocks(allowance),
            None => {
                let mut whole = Sites::new(&map.grid, sites.iter().map(|site| &site.cells))?;
                if let Some(goals) = &goals {
                    whole = whole.with_goals(goals.iter().map(|goal| &goal.cells))?;
                }
                let whole = budget.into_iter().fold(whole, Sites::with_budget);
                Way::Whole(Box::new(
                    heading.into_iter().fold(whole, Sites::with_heading),
                ))
            }
        };
        let from = 0..sites.len();
        let to = goals
            .as_ref()
            .map_or(from.clone(), |goals| from.end..from.end + goals.len());
        sites.extend(goals.into_iter().flatten());
        // One search in blocks takes all the threads, and all the memory.
        let pool = Pool::new(allowance.map_or(sites.len(), |_| 1));
        Ok(Self {
            map,
            sites,
            from,
            to,
            budget,
            heading,
            way,
            pool,
        })
    }

    /// Gives `take` each start with its costs to all of [`Self::to`], in order, and `routes` those that there
    /// are between two different sites.
    pub fn solve(
        &self,
        mut take: impl FnMut(usize, &[Option<Cost>]) -> Result<()>,
        mut routes: Option<RouteSink>,
    ) -> Result<()> {
        let direction =
            Direction::for_matrix(self.from.len(), self.to.len(), self.heading.is_some());
        let (with_routes, mut columns) = (routes.is_some(), Vec::new());
        let round = if with_routes {
            ROUND_A_THREAD_WITH_ROUTES
        } else {
            ROUND_A_THREAD
        };
        let search =
            |solver: &mut Solver, number| self.line(solver, direction, number, with_routes);
        let count = self.sets(direction)[0].len();
        self.in_order(count, round, search, |number, (costs, found)| {
            for (other, (cost, route)) in costs.iter().zip(&found).enumerate() {
                let pair = self.pair(direction, number, other);
                if let (Some(sink), Some(cost), Some(route)) = (&mut routes, cost, route)
                    && pair[0] != pair[1]
                {
                    sink(pair, *cost, route)?;
                }
            }
            if direction == Direction::From {
                return take(number, &costs);
            }
            columns.push(costs);
            Ok(())
        })?;
        let mut rows = self.from.clone().filter(|_| !columns.is_empty());
        rows.try_for_each(|from| {
            take(
                from,
                &Vec::from_iter(columns.iter().map(|column| column[from])),
            )
        })
    }

    /// The sites that are searched from, and the others.
    fn sets(&self, direction: Direction) -> [Range<usize>; 2] {
        match direction == Direction::From {
            true => [self.from.clone(), self.to.clone()],
            false => [self.to.clone(), self.from.clone()],
        }
    }

    fn pair(&self, direction: Direction, number: usize, other: usize) -> Pair {
        match direction == Direction::From {
            true => [number, self.to.start + other],
            false => [other, self.to.start + number],
        }
    }

    fn line(
        &self,
        solver: &mut Solver,
        direction: Direction,
        number: usize,
        with_routes: bool,
    ) -> Result<Line> {
        let allowance = match &self.way {
            Way::Whole(sites) if with_routes => {
                return Ok(sites
                    .routes(solver, direction, number)?
                    .into_iter()
                    .map(Option::unzip)
                    .unzip());
            }
            Way::Whole(sites) => return Ok((sites.costs(solver, direction, number)?, Vec::new())),
            Way::Blocks(allowance) => allowance,
        };
        let [own, others] = self.sets(direction);
        let options = self
            .budget
            .into_iter()
            .fold(FieldOptions::new(), FieldOptions::with_budget);
        let solved = allowance.solve(
            self.map,
            &Vec::from_iter(
                self.sites[own.start + number]
                    .cells
                    .iter()
                    .map(Source::from),
            ),
            options.with_direction(direction),
            Aim::Costs,
        )?;
        let costs = solved.least_on(self.sites[others].iter().map(|site| &site.cells[..]))?;
        drop(solved);
        let wanted = costs.iter().enumerate().filter(|_| with_routes);
        let routes = wanted.map(|(other, cost)| match cost {
            Some(_) => self.route(solver, self.pair(direction, number, other)),
            None => Ok(None),
        });
        let routes = routes.collect::<Result<_>>()?;
        Ok((costs, routes))
    }

    fn cells(&self, pair: Pair) -> [&[Cell]; 2] {
        pair.map(|site| &self.sites[site].cells[..])
    }

    fn route(&self, solver: &mut Solver, pair: Pair) -> Result<Option<Route>> {
        let [starts, goals] = self.cells(pair);
        match self.way {
            Way::Whole(_) => {
                let options = self
                    .heading
                    .into_iter()
                    .fold(RouteOptions::new(), RouteOptions::with_heading);
                Ok(solver.route_any_with(&self.map.grid, starts, goals, options)?)
            }
            Way::Blocks(allowance) => allowance.route(self.map, starts, goals, false),
        }
    }

    /// Gives `sink` the routes of a minimum spanning tree of the matrix's `costs`.
    pub fn route_tree(&self, costs: &[Vec<f64>], sink: RouteSink) -> Result<()> {
        let pairs = ignatius_geo::spanning_pairs(costs);
        let search = |solver: &mut Solver, index: usize| self.route(solver, pairs[index].into());
        self.in_order(pairs.len(), ROUND_A_THREAD, search, |index, route| {
            let ((from, to), route) = (pairs[index], route.expect("the matrix has its cost"));
            // A float total depends on the order of its steps, and the table's is the one to show.
            let cost = (route.cost().exact()).map_or(costs[from][to].into(), Cost::from);
            sink([from, to], cost, &route)
        })
    }

    /// That between a pair whose `least` cost is known.
    pub fn corridor(&self, pair: Pair, least: Cost, excess: Excess) -> Result<Box<dyn CostRows>> {
        let ends @ [starts, goals] = self.cells(pair);
        Ok(match self.way {
            Way::Whole(_) => Box::new(watched_solver().corridor_within(
                &self.map.grid,
                starts,
                goals,
                excess.limit(least),
            )?),
            Way::Blocks(allowance) => Box::new(
                allowance
                    .corridor(self.map, ends, Some(least), |_| excess.limit(least))?
                    .0,
            ),
        })
    }

    /// Runs `total` searches on all threads, `round` a thread at a time, and takes them in order.
    fn in_order<T: Send>(
        &self,
        total: usize,
        round: usize,
        search: impl Fn(&mut Solver, usize) -> Result<T> + Sync,
        mut take: impl FnMut(usize, T) -> Result<()>,
    ) -> Result<()> {
        let (progress, done) = (Progress::new("Searching", total), AtomicUsize::new(0));
        let round = round * self.pool.threads();
        for first in (0..total).step_by(round) {
            let indices = (first..total.min(first + round))
                .into_par_iter()
                .with_max_len(1);
            let results = indices.map(|index| {
                let result = SOLVER.with_borrow_mut(|solver| search(solver, index));
                progress.set(done.fetch_add(1, Ordering::Relaxed) + 1);
                result
            });
            let results: Vec<T> = self.pool.run(|| results.collect::<Result<_, _>>())?;
            progress.suspend(|| {
                (first..)
                    .zip(results)
                    .try_for_each(|(index, result)| take(index, result))
            })?;
        }
        Ok(())
    }
}

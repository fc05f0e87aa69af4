//! The tile search of a prepared map: the one that [`Grid`] runs, in memory that is kept, and steered
//! by landmarks if there are any. The backtrack reads only distances, so it picks the same route.

use super::landmarks::Landmarks;
use crate::grid::Grid;
use crate::model::{Cell, Cost, Error, Step, memory};
use crate::route::Route;
use crate::search::{LowerBound, Problem, Query, QueryLists, Search, overflows};
use crate::trace::{Backtracker, ReversedPath, without_search};

/// The lists that one query hands on to the next.
#[derive(Default)]
pub(super) struct SteeredScratch {
    lists: QueryLists,
    steps: Vec<Step>,
    cells: Vec<Cell>,
}

/// A search between two open cells.
pub(super) struct Steered<'a> {
    pub grid: &'a Grid,
    pub landmarks: Option<&'a Landmarks>,
    pub ends: (Cell, Cell),
    pub search: &'a mut Search,
    pub scratch: &'a mut SteeredScratch,
}

impl Steered<'_> {
    pub fn cost(mut self) -> Result<Option<Cost>, Error> {
        self.with_query(|this, query| this.solve(query))
    }

    pub fn route(mut self) -> Result<Option<Route>, Error> {
        self.with_query(|this, query| {
            let path = match without_search(this.grid.graph()?, query, &mut Vec::new())? {
                None if this.solve(query)?.is_some() => Some(this.trace(query, Vec::new())?),
                path => path,
            };
            path.map(|path| this.grid.route_of(query, path)).transpose()
        })
    }

    /// Appends the route's cells to a list, and returns its cost.
    pub fn cells(&mut self, cells: &mut Vec<Cell>) -> Result<Option<Cost>, Error> {
        self.with_query(|this, query| {
            let Some(cost) = this.solve(query)? else {
                return Ok(None);
            };
            let steps = std::mem::take(&mut this.scratch.steps);
            let path = this.trace(query, steps)?;
            cells.try_reserve(path.steps.len() + 1)?;
            let mut cell = path.end;
            cells.push(cell);
            cells.extend(path.steps.iter().map(|&step| {
                cell = query.back().after(cell, step);
                cell
            }));
            cells.reverse();
            this.scratch.steps = path.steps;
            Ok(Some(cost))
        })
    }

    /// Appends the route's ends and turns to a list, and returns its cost.
    pub fn waypoints(mut self, waypoints: &mut Vec<Cell>) -> Result<Option<Cost>, Error> {
        let mut cells = std::mem::take(&mut self.scratch.cells);
        cells.clear();
        let cost = self.cells(&mut cells)?;
        for at in self.grid.model()?.lattice.turns(&cells) {
            memory::push(waypoints, cells[at])?;
        }
        self.scratch.cells = cells;
        Ok(cost)
    }

    fn with_query<T>(
        &mut self,
        answer: impl FnOnce(&mut Self, &Query) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let lists = std::mem::take(&mut self.scratch.lists);
        let query = Query::between(self.grid.model()?, &self.grid.weights, self.ends, lists)?;
        let outcome = answer(self, &query);
        self.scratch.lists = query.into_lists();
        outcome
    }

    fn solve(&mut self, query: &Query) -> Result<Option<Cost>, Error> {
        let (from, to) = self.ends;
        let bound = self
            .landmarks
            .map(|landmarks| landmarks.towards(from, to, query));
        let bound = bound.as_ref().map(|bound| bound as &dyn LowerBound);
        self.search
            .solve(&Problem::new(query, &self.grid.weights, bound))?;
        let weight = || self.grid.get(to).expect("the ends are open");
        match self
            .search
            .distances
            .get(to)
            .and_then(|raw| query.totals.of(raw, weight))
        {
            Some(total) if overflows(total) => Err(Error::Overflow),
            total => Ok(total),
        }
    }

    fn trace(&self, query: &Query, steps: Vec<Step>) -> Result<ReversedPath, Error> {
        let (distances, graph) = (&self.search.distances, self.grid.graph()?);
        Backtracker {
            distances,
            graph,
            query,
        }
        .straight(self.ends.1, None, steps)
    }
}

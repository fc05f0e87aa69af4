//! Routes by way of stops.
//!
//! Each *leg*, from one stop to the next, is one search. Where turns cost something, the cheapest way to a
//! stop may face the wrong way for the next leg. So a leg then starts with a cost for each heading, which the
//! one before has left, and the legs are traced from the last to the first.

use super::ends::goal_reached;
use super::solver::Solver;
use crate::grid::Grid;
use crate::model::memory::gather;
use crate::model::{Cell, Error, FieldOptions, RouteOptions, Source, Ties, Turning};
use crate::route::Route;
use crate::search::{Problem, Query};

impl Solver {
    /// The cheapest route from any of `sources` to any of `goals` that passes each of `stops`, in order.
    /// A turn at a stop costs what any other does. The route may cross or retrace itself.
    ///
    /// It takes a search for each leg, or two where turns count.
    ///
    /// ```
    /// use ignatius::{Grid, RouteOptions, Solver};
    ///
    /// let grid = Grid::new(1, 9, vec![1u8; 9])?;
    /// let route = Solver::new().route_via(&grid, [(0, 2)], [(0, 0)], [(0, 5)], RouteOptions::new())?;
    /// assert_eq!(route.unwrap().cost(), 7);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`route`](Self::route), and [`Error::Rules`] for stops with any option but ties and a heading.
    pub fn route_via(
        &mut self,
        grid: &Grid,
        sources: impl IntoIterator<Item: Into<Cell>>,
        stops: impl IntoIterator<Item: Into<Cell>>,
        goals: impl IntoIterator<Item: Into<Cell>>,
        options: RouteOptions,
    ) -> Result<Option<Route>, Error> {
        let sources = gather(sources.into_iter().map(Into::into))?;
        let stops = gather(stops.into_iter().map(Into::into))?;
        let goals = gather(goals.into_iter().map(Into::into))?;
        self.route_along_stops(grid, [&sources, &stops, &goals], options)
    }

    fn route_along_stops(
        &mut self,
        grid: &Grid,
        [sources, stops, goals]: [&[Cell]; 3],
        options: RouteOptions,
    ) -> Result<Option<Route>, Error> {
        if stops.is_empty() {
            return self.route_any_with(grid, sources, goals, options);
        }
        let mut plain = RouteOptions::new().with_ties(options.ties);
        plain.heading = options.heading;
        Error::refuse(
            options != plain,
            "a route by way of stops takes no options but ties and a heading",
        )?;
        let ends = gather([sources].into_iter().chain(stops.chunks(1)).chain([goals]))?;
        for &cell in ends.iter().copied().flatten() {
            grid.index(cell)?;
        }
        let model = grid.model()?;
        let legs = match &model.turning {
            // Ties by turns are refused there, which the first leg will say.
            Some(turning) if options.ties == Ties::Straight => {
                self.legs_with_turns(grid, turning, &ends, options)?
            }
            _ => (ends.windows(2))
                .map(|leg| self.route_any_with(grid, leg[0], leg[1], options))
                .collect::<Result<_, _>>()?,
        };
        let Some(mut route) = Route::joined(legs.unwrap_or_default())? else {
            return Ok(None);
        };
        route.goal = goal_reached(grid, goals, route.cells[route.cells.len() - 1], options)?;
        if !model.is_any_angle {
            route.times = grid.times(&route.cells, options.heading)?;
        }
        Ok(Some(route))
    }

    /// The legs' times leave out the turns at the stops.
    fn legs_with_turns(
        &mut self,
        grid: &Grid,
        turning: &Turning,
        ends: &[&[Cell]],
        options: RouteOptions,
    ) -> Result<Option<Vec<Route>>, Error> {
        let (mut queries, mut first_turns) = (Vec::<Query>::new(), None);
        for leg in ends.windows(2) {
            let sources = gather(leg[0].iter().map(Source::from))?;
            let mut facing = FieldOptions::new();
            facing.heading = options.heading.filter(|_| queries.is_empty());
            let mut query = (grid.query(&sources, facing)?).with_goals(&grid.weights, leg[1])?;
            if query.seeds.is_empty() || query.goals.cells.is_empty() {
                return Ok(None);
            }
            query.first_turns = first_turns.take();
            let is_last = queries.len() + 2 == ends.len();
            if !is_last {
                // A dearer arrival than this cannot beat the cheapest one and a turn.
                query.slack = turning.dearest();
            }
            (self.search).solve(&Problem::new(&query, &grid.weights, None))?;
            let Some((end, _)) = self.cheapest(grid, &query, leg[1])? else {
                return Ok(None);
            };
            first_turns = self.backtracker(grid, &query)?.turns_at(end).map(Box::new);
            queries.push(query);
        }
        // The heading in which the route leaves the end of the leg that is traced.
        let (mut legs, mut leaving) = (Vec::new(), None);
        while let Some(query) = queries.pop() {
            if !legs.is_empty() {
                (self.search).solve(&Problem::new(&query, &grid.weights, None))?;
            }
            let (end, _) = (self.cheapest(grid, &query, ends[queries.len() + 1])?)
                .expect("the same search reached it");
            let path;
            (path, leaving) = self.backtracker(grid, &query)?.leaving(end, leaving)?;
            legs.push(grid.route_of(&query, path)?);
        }
        legs.reverse();
        Ok(Some(legs))
    }
}

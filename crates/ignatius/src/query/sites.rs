//! The costs between sites: places of one cell or of many.

use super::solver::Solver;
use crate::grid::Grid;
use crate::model::{Cell, Cost, Direction, Error, FieldOptions, Source, memory};
use crate::route::Route;
use crate::search::{Goals, Problem, Query};
use std::fmt;
use std::sync::Arc;

/// Places on a grid, such as towns or habitat patches, between which to find a matrix of costs.
///
/// The cost from one site to another is that of the cheapest route from any cell of the first to
/// any cell of the second. Each row of the matrix is one search, which stops at the last site.
/// Threads share the sites and keep a [`Solver`] each.
///
/// ```
/// use ignatius::{Grid, Sites, Solver};
///
/// let grid = Grid::new(1, 9, vec![1u8; 9])?;
/// let sites = Sites::new(&grid, [vec![(0, 0), (0, 1)], vec![(0, 4)], vec![(0, 7), (0, 8)]])?;
/// let costs = sites.costs_from(&mut Solver::new(), 0)?;
/// assert_eq!(costs, [0, 3, 6].map(|cost| Some(cost.into())));
/// # Ok::<(), ignatius::Error>(())
/// ```
#[derive(Clone)]
pub struct Sites {
    grid: Grid,
    /// Those that routes start from, and those that they go to. They may be the same.
    from: Arc<Set>,
    to: Arc<Set>,
    options: FieldOptions,
}

struct Set {
    /// The open cells of each site.
    cells: Vec<Vec<Cell>>,
    goals: Goals,
}

impl Set {
    fn new(
        grid: &Grid,
        sites: impl IntoIterator<Item: IntoIterator<Item: Into<Cell>>>,
    ) -> Result<Arc<Self>, Error> {
        let mut cells = Vec::new();
        for site in sites {
            let mut open = Vec::new();
            for cell in site.into_iter().map(Into::into) {
                if grid.weights.get(grid.index(cell)?).is_some() {
                    memory::push(&mut open, cell)?;
                }
            }
            memory::push(&mut cells, open)?;
        }
        let goals = Goals::of_sites(&cells)?;
        Ok(Arc::new(Self { cells, goals }))
    }
}

impl Sites {
    /// Takes the cells of each site, and passes over those on walls. Sites may overlap. Later
    /// changes to the grid do not affect them. O(n log n) for n cells.
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::OutOfMemory`].
    pub fn new(
        grid: &Grid,
        sites: impl IntoIterator<Item: IntoIterator<Item: Into<Cell>>>,
    ) -> Result<Self, Error> {
        let from = Set::new(grid, sites)?;
        // Compiled before the clone, the rules are shared with it.
        grid.model()?;
        Ok(Self {
            grid: grid.clone(),
            to: Arc::clone(&from),
            from,
            options: FieldOptions::new(),
        })
    }

    /// Makes it a matrix from each of the sites to each of some others, such as from villages to markets.
    ///
    /// ```
    /// use ignatius::{Direction, Grid, Sites, Solver};
    ///
    /// let grid = Grid::new(1, 9, vec![1u8; 9])?;
    /// let sites = Sites::new(&grid, [[(0, 0)], [(0, 4)], [(0, 7)]])?.with_goals([[(0, 8)]])?;
    /// assert_eq!(sites.quicker_direction(), Direction::Towards);
    /// let costs = sites.with_budget(5).costs(&mut Solver::new(), Direction::Towards, 0)?;
    /// assert_eq!(costs, [None, Some(4.into()), Some(1.into())]);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_goals(
        mut self,
        goals: impl IntoIterator<Item: IntoIterator<Item: Into<Cell>>>,
    ) -> Result<Self, Error> {
        self.to = Set::new(&self.grid, goals)?;
        Ok(self)
    }

    /// Sets the [heading](crate::RouteOptions::with_heading) in which the traveller leaves each site.
    #[must_use]
    pub fn with_heading(mut self, heading: (isize, isize)) -> Self {
        self.options.heading = Some(heading);
        self
    }

    /// Counts a dearer route as none, so that each search stays near its site.
    #[must_use]
    pub fn with_budget(mut self, budget: impl Into<Cost>) -> Self {
        self.options = self.options.with_budget(budget);
        self
    }

    /// The direction in which the matrix takes fewer searches: one from each site, or one towards each goal.
    pub fn quicker_direction(&self) -> Direction {
        let [sites, goals] = [&self.from, &self.to].map(|set| set.cells.len());
        Direction::for_matrix(sites, goals, self.options.heading.is_some())
    }

    /// The least cost from site number `from` to each site, itself included, or else to each goal. It is
    /// `None` where there is no route. Each is, bit for bit, the least that a [`Field`](crate::Field) has on
    /// that site.
    ///
    /// # Errors
    /// [`Error::Value`] if there is no such site; otherwise as [`Solver::route`].
    pub fn costs_from(&self, solver: &mut Solver, from: usize) -> Result<Vec<Option<Cost>>, Error> {
        self.costs(solver, Direction::From, from)
    }

    /// As [`costs_from`](Self::costs_from), with a cheapest route beside each cost.
    ///
    /// # Errors
    /// As [`costs_from`](Self::costs_from).
    pub fn routes_from(
        &self,
        solver: &mut Solver,
        from: usize,
    ) -> Result<Vec<Option<(Cost, Route)>>, Error> {
        self.routes(solver, Direction::From, from)
    }

    /// A row of the matrix, [from](Self::costs_from) the site of this `number`; or a column, from each site
    /// towards the goal of this `number`. One-way steps count alike in both.
    ///
    /// # Errors
    /// As [`costs_from`](Self::costs_from), and [`Error::Rules`] for a column with a heading.
    pub fn costs(
        &self,
        solver: &mut Solver,
        direction: Direction,
        number: usize,
    ) -> Result<Vec<Option<Cost>>, Error> {
        let (query, others) = self.search(solver, direction, number)?;
        let cost = |site: &Vec<Cell>| {
            Ok(solver
                .cheapest(&self.grid, &query, site)?
                .map(|(_, cost)| cost))
        };
        others.iter().map(cost).collect()
    }

    /// As [`costs`](Self::costs), with a cheapest route beside each cost.
    ///
    /// # Errors
    /// As [`costs`](Self::costs).
    pub fn routes(
        &self,
        solver: &mut Solver,
        direction: Direction,
        number: usize,
    ) -> Result<Vec<Option<(Cost, Route)>>, Error> {
        let (query, others) = self.search(solver, direction, number)?;
        let route = |site: &Vec<Cell>| solver.route_to_cheapest(&self.grid, &query, site);
        others.iter().map(route).collect()
    }

    /// Gives the sites at the routes' other ends too.
    fn search(
        &self,
        solver: &mut Solver,
        direction: Direction,
        number: usize,
    ) -> Result<(Query, &[Vec<Cell>]), Error> {
        let (own, others) = match direction {
            Direction::From => (&self.from, &self.to),
            Direction::Towards => (&self.to, &self.from),
        };
        let missing = || Error::value("site", number, "less than the number of sites");
        let cells = own.cells.get(number).ok_or_else(missing)?;
        let sources = memory::collect(cells.iter().map(|&cell| Source::from(cell)))?;
        let mut query = (self.grid).query(&sources, self.options.with_direction(direction))?;
        query.goals = others.goals.clone();
        let problem = Problem::new(&query, &self.grid.weights, None);
        solver.search.solve(&problem)?;
        Ok((query, &others.cells))
    }
}

impl Direction {
    /// See [`Sites::quicker_direction`]. Only a search from a site can start with a heading.
    #[doc(hidden)]
    pub fn for_matrix(sites: usize, goals: usize, has_heading: bool) -> Self {
        match goals < sites && !has_heading {
            true => Self::Towards,
            false => Self::From,
        }
    }
}

impl fmt::Debug for Sites {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sites")
            .field("count", &self.from.cells.len())
            .finish_non_exhaustive()
    }
}

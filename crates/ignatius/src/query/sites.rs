//! The costs between sites: places of one cell or of many.

use super::solver::Solver;
use crate::grid::Grid;
use crate::model::{Cell, Cost, Error, FieldOptions, Source, memory};
use crate::route::Route;
use crate::search::{Goals, Problem, Query};
use std::fmt;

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
    /// The open cells of each site.
    cells: Vec<Vec<Cell>>,
    goals: Goals,
    options: FieldOptions,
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
        // Compiled before the clone, the rules are shared with it.
        grid.model()?;
        Ok(Self {
            grid: grid.clone(),
            goals: Goals::of_sites(&cells)?,
            cells,
            options: FieldOptions::new(),
        })
    }

    /// Sets the [heading](crate::RouteOptions::with_heading) in which the traveller leaves each site.
    #[must_use]
    pub fn with_heading(mut self, heading: (isize, isize)) -> Self {
        self.options.heading = Some(heading);
        self
    }

    /// The least cost from site number `from` to each site, itself included, or `None` where there
    /// is no route. Each is, bit for bit, the least that a [`Field`](crate::Field) has on that site.
    ///
    /// # Errors
    /// [`Error::Value`] if there is no such site; otherwise as [`Solver::route`].
    pub fn costs_from(&self, solver: &mut Solver, from: usize) -> Result<Vec<Option<Cost>>, Error> {
        let query = self.search(solver, from)?;
        let cost = |site: &Vec<Cell>| {
            Ok(solver
                .cheapest(&self.grid, &query, site)?
                .map(|(_, cost)| cost))
        };
        self.cells.iter().map(cost).collect()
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
        let query = self.search(solver, from)?;
        let route = |site: &Vec<Cell>| solver.route_to_cheapest(&self.grid, &query, site);
        self.cells.iter().map(route).collect()
    }

    fn search(&self, solver: &mut Solver, from: usize) -> Result<Query, Error> {
        let missing = || Error::value("site", from, "less than the number of sites");
        let cells = self.cells.get(from).ok_or_else(missing)?;
        let sources = memory::collect(cells.iter().map(|&cell| Source::from(cell)))?;
        let mut query = self.grid.query(&sources, self.options)?;
        query.goals = self.goals.clone();
        let problem = Problem::new(&query, &self.grid.weights, None);
        solver.search.solve(&problem)?;
        Ok(query)
    }
}

impl fmt::Debug for Sites {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sites")
            .field("count", &self.cells.len())
            .finish_non_exhaustive()
    }
}

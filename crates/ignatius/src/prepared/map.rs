//! The prepared map: which method answers a query, and what an edit leaves valid.

use super::components::Components;
use super::even::LabelScratch;
use super::even_routes::{EvenMap, EvenQuery};
use super::landmarks::Landmarks;
use super::placement;
use super::reporter::Reporter;
use super::steered::{Steered, SteeredScratch};
use crate::grid::Grid;
use crate::model::{Cell, Cost, Error, GivenLink, RouteOptions, Ties};
use crate::query::Solver;
use crate::route::Route;
use std::any::Any;
use std::collections::HashMap;
use std::fmt;

const LABELS: &str = "corner labels";

/// A grid with tables that make its routes many times faster, and leave them exact.
///
/// [`Grid::prepare`] takes any weights and rules, and picks the method: *corner labels* where all
/// open cells weigh the same, and *landmarks* elsewhere. The tables take at most 80 bytes a cell, or
/// 16 MB for a small grid.
///
/// Costs are the same as [`Grid::route`]'s: exactly in integers, and but for rounding in floats. On
/// even ground the choice among equal routes may differ from it, but never between runs or
/// processors.
///
/// A map is `Sync`. Threads share one, and keep a [`Solver`] each for their working memory.
///
/// ```
/// use ignatius::{Cell, Grid, Solver};
///
/// let grid = Grid::new(3, 3, vec![
///     1, 0, 1,
///     1, 0, 1,
///     1, 1, 1u8,
/// ])?.with_wall(0);
/// let (mut map, mut solver) = (grid.prepare()?, Solver::new());
/// assert_eq!(map.cost(&mut solver, (0, 0), (0, 2))?.unwrap(), 6);
///
/// let mut turns = Vec::new();
/// map.waypoints_into(&mut solver, (0, 0), (0, 2), &mut turns)?;
/// assert_eq!(turns, [(0, 0), (2, 0), (2, 2), (0, 2)].map(Cell::from));
///
/// map.set_wall((2, 1))?;
/// assert!(!map.connected(&mut solver, (0, 0), (0, 2))?);
/// # Ok::<(), ignatius::Error>(())
/// ```
pub struct PreparedMap {
    grid: Grid,
    components: Components,
    tables: Tables,
    /// The weights that the tables were made for, of the cells that now differ.
    originals: HashMap<Cell, Option<Cost>>,
    /// How many of those cells spoil the tables, and how many are neither walls nor even ground.
    spoiling: usize,
    uneven: usize,
    /// For each pair of cells whose links now differ, the cheapest that the tables were made for.
    original_links: HashMap<(Cell, Cell), Option<Cost>>,
    /// How many of those pairs now have a cheaper one, which spoils any tables.
    shortcuts: usize,
}

enum Tables {
    Labels(Box<EvenMap>),
    Landmarks(Landmarks),
    /// The grid is tiny, free or open, so the plain search is as fast as any.
    None,
}

/// What a solver keeps for prepared maps.
#[derive(Default)]
struct Scratch {
    even: LabelScratch,
    steered: SteeredScratch,
}

/// A query, in the hands of the method that will answer it.
enum Method<'a> {
    NoRoute,
    Even(EvenQuery<'a>),
    Steered(Steered<'a>),
}

impl Grid {
    /// Prepares the grid for many routes: [`Solver::prepare`] with a new solver.
    ///
    /// # Errors
    /// As [`Solver::prepare`].
    pub fn prepare(&self) -> Result<PreparedMap, Error> {
        Solver::new().prepare(self)
    }
}

impl Solver {
    /// Prepares a grid for many routes, in about the time of some tens to thousands of them.
    ///
    /// The map has its own clone of the grid. The [monitor](Self::set_monitor) is given the share of
    /// the work that is done, which never falls, and may cancel it.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] and [`Error::Cancelled`]; any error of rules that do not go together.
    pub fn prepare(&mut self, grid: &Grid) -> Result<PreparedMap, Error> {
        grid.refuse_any_angle("a prepared map cannot have moves at any angle")?;
        grid.refuse_turns("a prepared map cannot have a turn cost or a sharpest turn")?;
        Error::refuse(
            grid.graph()?.table.volume().is_some(),
            "a volume cannot be a prepared map",
        )?;
        Reporter::lend(&mut self.search, |reporter| {
            let components = Components::new(grid.model()?, grid.graph()?, &reporter.stage(0.03))?;
            let tables = match EvenMap::new(grid, &reporter.stage(1.0))? {
                Some(even) if even.is_quicker() => Tables::Labels(Box::new(even)),
                Some(_) => Tables::None,
                None => placement::place(grid, &components, reporter)?
                    .map_or(Tables::None, Tables::Landmarks),
            };
            reporter.check(1.0)?;
            Ok(PreparedMap {
                grid: grid.clone(),
                components,
                tables,
                originals: HashMap::new(),
                spoiling: 0,
                uneven: 0,
                original_links: HashMap::new(),
                shortcuts: 0,
            })
        })
    }
}

impl PreparedMap {
    /// The grid, with every edit so far. Ask it for fields, and for routes between many cells.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The cheapest route between two cells, or `None` if there is none or an end is a wall.
    ///
    /// # Errors
    /// As [`Solver::route`].
    pub fn route(
        &self,
        solver: &mut Solver,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> Result<Option<Route>, Error> {
        let _watch = solver.watch();
        match self.method(solver, from.into(), to.into())? {
            Method::NoRoute => Ok(None),
            Method::Even(query) => query.route(),
            Method::Steered(query) => query.route(),
        }
    }

    /// [`Solver::route_with`] on this map. The tables answer where the options leave the cheapest
    /// route as it is, or leave none. Otherwise the grid searches.
    ///
    /// # Errors
    /// As [`Solver::route_with`].
    pub fn route_with(
        &self,
        solver: &mut Solver,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        options: RouteOptions,
    ) -> Result<Option<Route>, Error> {
        let (from, to) = (from.into(), to.into());
        let has_wall = || [from, to].iter().any(|end| self.grid.get(end).is_none());
        let moves_ends =
            options.within.is_some() || (options.open_ends || options.snap.is_some()) && has_wall();
        if let Some(reach) = options.snap {
            Error::unless_distance("distance to snap", reach.to_f64())?;
        }
        // A search under a budget is short anyway, so only labels come before it.
        let is_quick = options.budget.is_none() || self.method_name() == LABELS;
        if options.ties == Ties::default() && options.heading.is_none() && !moves_ends && is_quick {
            let is_affordable =
                |route: &Route| options.budget.is_none_or(|budget| route.cost() <= budget);
            match self.route(solver, from, to)? {
                Some(route) if is_affordable(&route) => return Ok(Some(route)),
                None if !options.partial && options.budget.is_none() => return Ok(None),
                _ => {}
            }
        }
        solver.route_with(&self.grid, from, to, options)
    }

    /// The cost of the [`route`](Self::route), without its cells. A float may differ from the
    /// route's own in its last bits, as it is not summed in the same order.
    ///
    /// This and the two methods that fill a list allocate nothing, once the solver and the list have
    /// grown to the queries' size. The exceptions are searches over cells of weight zero, and along
    /// weighted corridors.
    ///
    /// # Errors
    /// As [`Solver::route`].
    pub fn cost(
        &self,
        solver: &mut Solver,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> Result<Option<Cost>, Error> {
        let _watch = solver.watch();
        match self.method(solver, from.into(), to.into())? {
            Method::NoRoute => Ok(None),
            Method::Even(query) => query.cost(),
            Method::Steered(query) => query.cost(),
        }
    }

    /// Puts the [`route`](Self::route)'s cells in place of a list's, and returns its
    /// [`cost`](Self::cost). With no route, the list is left empty.
    ///
    /// # Errors
    /// As [`Solver::route`].
    pub fn cells_into(
        &self,
        solver: &mut Solver,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        cells: &mut Vec<Cell>,
    ) -> Result<Option<Cost>, Error> {
        cells.clear();
        let _watch = solver.watch();
        match self.method(solver, from.into(), to.into())? {
            Method::NoRoute => Ok(None),
            Method::Even(query) => query.cells(cells),
            Method::Steered(mut query) => query.cells(cells),
        }
    }

    /// As [`cells_into`](Self::cells_into), but only the route's [waypoints](Route::waypoints).
    ///
    /// # Errors
    /// As [`Solver::route`].
    pub fn waypoints_into(
        &self,
        solver: &mut Solver,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        waypoints: &mut Vec<Cell>,
    ) -> Result<Option<Cost>, Error> {
        waypoints.clear();
        let _watch = solver.watch();
        match self.method(solver, from.into(), to.into())? {
            Method::NoRoute => Ok(None),
            Method::Even(query) => query.waypoints(waypoints),
            Method::Steered(query) => query.waypoints(waypoints),
        }
    }

    /// Whether there is a route from one cell to the other.
    ///
    /// O(1), but for cells that new walls may have parted since the last [`refresh`](Self::refresh),
    /// and for a few among one-way steps. Those take a search.
    ///
    /// # Errors
    /// [`Error::Outside`], [`Error::OutOfMemory`] and [`Error::Cancelled`].
    pub fn connected(
        &self,
        solver: &mut Solver,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> Result<bool, Error> {
        let (from, to) = (from.into(), to.into());
        match self.is_known_connected(from, to)? {
            Some(is_connected) => Ok(is_connected),
            None => match self.cost(solver, from, to) {
                Err(Error::Overflow) => Ok(true),
                cost => Ok(cost?.is_some()),
            },
        }
    }

    /// Changes a cell's weight as [`Grid::set`] does, and in its time. Answers are exact at once.
    ///
    /// They may be slower until [`refresh`](Self::refresh), or until the edit is undone. Walls and
    /// dearer cells keep the landmarks; walls that come and go on even ground leave jump point
    /// search; any other edit leaves the grid's own search.
    ///
    /// # Errors
    /// As [`Grid::set`].
    pub fn set(&mut self, cell: impl Into<Cell>, weight: impl Into<Cost>) -> Result<(), Error> {
        let (cell, weight) = (cell.into(), weight.into());
        let old = self.grid.get(cell);
        self.originals.try_reserve(1)?;
        self.grid.set(cell, weight)?;
        let new = self.grid.get(cell);

        let original = self.originals.remove(&cell).unwrap_or(old);
        if new != original {
            self.originals.insert(cell, original);
        }
        let [(was_spoiling, was_uneven), (spoils, is_uneven)] =
            [old, new].map(|now| match &self.tables {
                Tables::Labels(even) => (
                    now.is_some() != original.is_some(),
                    now.is_some_and(|now| now != even.ground.weight),
                ),
                _ => (is_cheaper(now, original), false),
            });
        self.spoiling = self.spoiling + usize::from(spoils) - usize::from(was_spoiling);
        self.uneven = self.uneven + usize::from(is_uneven) - usize::from(was_uneven);

        if old.is_some() != new.is_some() {
            if let Tables::Labels(even) = &mut self.tables {
                even.labelled.grid.set(cell.into(), new.is_some());
            }
            match new {
                Some(_) => self
                    .components
                    .open(self.grid.model()?, self.grid.graph()?, cell),
                None => self.components.close(),
            }
        }
        Ok(())
    }

    /// Makes a cell a wall, as [`set`](Self::set) does.
    ///
    /// # Errors
    /// As [`Grid::set_wall`].
    pub fn set_wall(&mut self, cell: impl Into<Cell>) -> Result<(), Error> {
        self.set(cell, -1)
    }

    /// [`set`](Self::set) for many cells, in order. If one is refused, none is changed.
    ///
    /// # Errors
    /// As [`Grid::set`].
    pub fn set_many(
        &mut self,
        edits: impl IntoIterator<Item = (impl Into<Cell>, impl Into<Cost>)>,
    ) -> Result<(), Error> {
        let edits = self.grid.checked_edits(edits)?;
        edits
            .into_iter()
            .try_for_each(|(cell, weight)| self.set(cell, weight))
    }

    /// Adds links as [`Grid::add_links`] does, and in its time. Answers are exact at once.
    ///
    /// The grid's own search gives them until [`refresh`](Self::refresh), or until the links are removed,
    /// unless the tables were made with a link between the same cells that was as cheap.
    ///
    /// # Errors
    /// As [`Grid::add_links`].
    pub fn add_links<C: Into<Cell>>(
        &mut self,
        links: impl IntoIterator<Item = (C, C, impl Into<Cost>)>,
    ) -> Result<(), Error> {
        let links = self.grid.checked_links(links)?;
        links
            .iter()
            .try_for_each(|link| self.change_links((link.0, link.1), Some(link)).map(drop))
    }

    /// Removes links as [`Grid::remove_links`] does, and returns how many there were. The landmarks are kept.
    ///
    /// # Errors
    /// As [`Grid::remove_links`].
    pub fn remove_links<C: Into<Cell>>(
        &mut self,
        pairs: impl IntoIterator<Item = (C, C)>,
    ) -> Result<usize, Error> {
        let pairs = self.grid.checked_pairs(pairs)?;
        pairs
            .into_iter()
            .map(|pair| self.change_links(pair, None))
            .sum()
    }

    /// Adds a link between a pair of cells, or with none removes all that there are.
    fn change_links(
        &mut self,
        pair: (Cell, Cell),
        added: Option<&GivenLink>,
    ) -> Result<usize, Error> {
        let cheapest = |grid: &Grid| {
            let costs = grid
                .model()?
                .forward
                .links
                .between(pair.0, pair.1)
                .map(|(_, cost)| cost);
            Ok::<_, Error>(costs.reduce(|a, b| if b < a { b } else { a }))
        };
        let old = cheapest(&self.grid)?;
        self.original_links.try_reserve(1)?;
        let removed = match added {
            Some(&link) => self.grid.change_links(&[], &[link])?,
            None => self.grid.change_links(&[pair], &[])?,
        };
        let new = cheapest(&self.grid)?;
        let original = self.original_links.remove(&pair).unwrap_or(old);
        if new != original {
            self.original_links.insert(pair, original);
        }
        let [was_shortcut, is_shortcut] =
            [old, new].map(|now| usize::from(is_cheaper(now, original)));
        self.shortcuts = self.shortcuts + is_shortcut - was_shortcut;
        match (old, new) {
            (None, Some(_)) => self.components.link(self.grid.graph()?, pair),
            (Some(_), None) => self.components.close(),
            _ => {}
        }
        Ok(removed)
    }

    /// Prepares the map again if it has been edited, which restores its speed.
    ///
    /// The old tables are kept until the new are ready, so after an error the map is as it was.
    ///
    /// # Errors
    /// As [`Solver::prepare`].
    pub fn refresh(&mut self, solver: &mut Solver) -> Result<(), Error> {
        if self.components.is_edited
            || !self.originals.is_empty()
            || !self.original_links.is_empty()
        {
            *self = solver.prepare(&self.grid)?;
        }
        Ok(())
    }

    fn labels_hold(&self, map: &EvenMap) -> bool {
        self.spoiling == 0 && map.labelled.has_labels()
    }

    fn landmarks(&self) -> Option<&Landmarks> {
        match &self.tables {
            Tables::Landmarks(landmarks) if self.spoiling + self.shortcuts == 0 => Some(landmarks),
            _ => None,
        }
    }

    /// Whether there is a route, if that is known without a search.
    #[inline]
    fn is_known_connected(&self, from: Cell, to: Cell) -> Result<Option<bool>, Error> {
        let (a, b) = (self.grid.index(from)?, self.grid.index(to)?);
        let is_open = |index| self.grid.weights.get(index).is_some();
        Ok(
            if !is_open(a) || !is_open(b) || !self.components.may_join(a, b) {
                Some(false)
            } else if self.components.are_exact {
                Some(true)
            } else {
                let had_route = self
                    .landmarks()
                    .and_then(|landmarks| landmarks.had_route(a, b));
                had_route.filter(|&had_route| !had_route || !self.components.is_edited)
            },
        )
    }

    #[inline]
    fn method<'a>(
        &'a self,
        solver: &'a mut Solver,
        from: Cell,
        to: Cell,
    ) -> Result<Method<'a>, Error> {
        if self.is_known_connected(from, to)? == Some(false) {
            return Ok(Method::NoRoute);
        }
        let scratch: &mut dyn Any = &mut **solver
            .prepared
            .get_or_insert_with(|| Box::new(Scratch::default()));
        let scratch: &mut Scratch = scratch
            .downcast_mut()
            .expect("only prepared maps fill this slot");
        let (ends, search) = ((from, to), &mut solver.search);
        Ok(match &self.tables {
            Tables::Labels(map) if self.uneven + self.shortcuts == 0 => Method::Even(EvenQuery {
                map,
                grid: &self.grid,
                jumps: &mut solver.jumps,
                labels_hold: self.labels_hold(map),
                ends,
                search,
                scratch: &mut scratch.even,
            }),
            _ => Method::Steered(Steered {
                grid: &self.grid,
                landmarks: self.landmarks(),
                ends,
                search,
                scratch: &mut scratch.steered,
            }),
        })
    }

    /// The method that a query would take now.
    fn method_name(&self) -> &'static str {
        match &self.tables {
            Tables::Labels(map) if self.uneven + self.shortcuts == 0 && self.labels_hold(map) => {
                LABELS
            }
            Tables::Labels(_) if self.uneven + self.shortcuts == 0 => "jump points",
            _ if self.landmarks().is_some() => "landmarks",
            _ => "plain search",
        }
    }
}

/// `None` is a wall, or no link.
fn is_cheaper(now: Option<Cost>, original: Option<Cost>) -> bool {
    now.is_some_and(|now| original.is_none_or(|original| now < original))
}

/// Shows the grid and the method that answers now.
impl fmt::Debug for PreparedMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedMap")
            .field("grid", &self.grid)
            .field("method", &self.method_name())
            .finish_non_exhaustive()
    }
}

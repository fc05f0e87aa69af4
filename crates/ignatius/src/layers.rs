//! The rules that need data: moves of one's own, blocked moves, links, slopes and true lengths.

use crate::grid::Grid;
use crate::model::{Cell, Cost, Error, GivenLink, StepLengths, Walk, check_link, memory};
use crate::weights::Weight;
use std::borrow::Cow;

/// These combine with each other and with every query. Each is checked against the rules that the
/// grid has so far, so call [`with_rules`](Self::with_rules) first, or gather them all in a
/// [`Rulebook`](crate::Rulebook).
impl Grid {
    /// Replaces the rules' [`Moves`](crate::Moves) with up to 32 of your own, each one way.
    ///
    /// A move is its rows down and columns right, and its length, which defaults to the distance
    /// under the cell size. Only its two ends matter, so it jumps walls. If any move reaches more than
    /// two cells, searches run on a heap, which is several times slower.
    ///
    /// ```
    /// use ignatius::Grid;
    ///
    /// // A seam goes down one row at every step.
    /// let seam = [-1, 0, 1].map(|right| ((1, right), Some(1.0)));
    /// let grid = Grid::new(3, 2, vec![1, 1, 9, 2, 3, 9u8])?.with_own_moves(seam)?;
    /// assert_eq!(grid.route((0, 0), (2, 0))?.unwrap().cost(), 5);
    /// assert_eq!(grid.route((2, 0), (0, 0))?, None);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Move`] for one that goes nowhere or is given twice; [`Error::Value`] for a bad length
    /// or number of moves; [`Error::Rules`] if the rules have a diagonal or a corner rule.
    pub fn with_own_moves(
        self,
        moves: impl IntoIterator<Item = ((isize, isize), Option<f64>)>,
    ) -> Result<Self, Error> {
        let rulebook = self.rulebook().with_own_moves(moves);
        self.with_rulebook(rulebook)
    }

    /// Forbids a move from the cells that are `true` in `mask`, listed row by row: for ledges,
    /// one-way streets and thin walls. Calls for the same move add up. O(cells).
    ///
    /// # Errors
    /// [`Error::Move`] if the grid has no such move; [`Error::Length`]; [`Error::OutOfMemory`].
    pub fn with_blocked(self, offset: (isize, isize), mask: &[bool]) -> Result<Self, Error> {
        // An earlier mask for the move has been spread over the planes, so this one must be too.
        let mut mask = Cow::Borrowed(mask);
        if let Some(stack) = self.stack {
            stack.spread(mask.to_mut(), false)?;
        }
        let rulebook = self.rulebook().with_blocked(offset, &mask)?;
        self.with_rulebook(rulebook)
    }

    /// Adds one-way steps, each from a cell to any other at exactly its cost: stairs, portals and
    /// ferries. A link works while both its ends are open, whatever the slope. O(n log n) for n links
    /// in all, so give them in one call.
    ///
    /// ```
    /// use ignatius::Grid;
    ///
    /// let grid = Grid::new(1, 9, vec![1u8; 9])?.with_links([((0, 1), (0, 7), 2)])?;
    /// assert_eq!(grid.route((0, 0), (0, 8))?.unwrap().cost(), 4);
    /// assert_eq!(grid.route((0, 8), (0, 0))?.unwrap().cost(), 8);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::Value`] for a cost that is negative or not finite;
    /// [`Error::OutOfMemory`].
    pub fn with_links<C: Into<Cell>>(
        self,
        links: impl IntoIterator<Item = (C, C, impl Into<Cost>)>,
    ) -> Result<Self, Error> {
        let rulebook = self.rulebook().with_links(links)?;
        self.with_rulebook(rulebook)
    }

    /// Adds [links](Self::with_links) to the grid as it is, in O(log n) time each for n in all. The links
    /// are copied once if a clone or a field still shares them. If one is refused, none is added.
    ///
    /// ```
    /// use ignatius::Grid;
    ///
    /// let mut grid = Grid::new(1, 3, vec![1, -1, 1])?;
    /// grid.add_links([((0, 0), (0, 2), 5)])?;
    /// assert_eq!(grid.route((0, 0), (0, 2))?.unwrap().cost(), 5);
    /// assert_eq!(grid.remove_links([((0, 0), (0, 2))])?, 1);
    /// assert_eq!(grid.route((0, 0), (0, 2))?, None);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`with_links`](Self::with_links).
    pub fn add_links<C: Into<Cell>>(
        &mut self,
        links: impl IntoIterator<Item = (C, C, impl Into<Cost>)>,
    ) -> Result<(), Error> {
        let links = self.checked_links(links)?;
        self.change_links(&[], &links).map(drop)
    }

    /// Removes every link from the first cell of a pair to the second, and returns how many there were.
    /// It takes the time that [adding](Self::add_links) them does.
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::OutOfMemory`]. None is then removed.
    pub fn remove_links<C: Into<Cell>>(
        &mut self,
        pairs: impl IntoIterator<Item = (C, C)>,
    ) -> Result<usize, Error> {
        let pairs = self.checked_pairs(pairs)?;
        self.change_links(&pairs, &[])
    }

    /// The links as a list, without those that go nowhere.
    pub(crate) fn checked_links<C: Into<Cell>>(
        &self,
        links: impl IntoIterator<Item = (C, C, impl Into<Cost>)>,
    ) -> Result<Vec<GivenLink>, Error> {
        let (known, mut list) = (self.model()?.forward.links.len(), Vec::new());
        for (from, to, cost) in links {
            let (from, to, cost) = (from.into(), to.into(), cost.into());
            self.index(from).and(self.index(to))?;
            check_link(cost, known + list.len())?;
            if from != to {
                memory::push(&mut list, (from, to, cost))?;
            }
        }
        Ok(list)
    }

    pub(crate) fn checked_pairs<C: Into<Cell>>(
        &self,
        pairs: impl IntoIterator<Item = (C, C)>,
    ) -> Result<Vec<(Cell, Cell)>, Error> {
        let pairs = memory::gather(pairs.into_iter().map(|(from, to)| (from.into(), to.into())))?;
        for &(from, to) in &pairs {
            self.index(from).and(self.index(to))?;
        }
        Ok(pairs)
    }

    /// The rows down and columns right of a move that leads from one cell to the other, perhaps over
    /// an edge that wraps. `None` if there is none, as where a route takes a link. Walls, slopes and
    /// blocked moves do not count. O(moves).
    pub fn move_between(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> Option<(isize, isize)> {
        let (from, to, table) = (from.into(), to.into(), &self.model().ok()?.forward);
        self.index(from).and(self.index(to)).ok()?;
        table.move_between(from, to).map(|known| known.offset)
    }

    /// Makes slope count, by a [`Walk`] over `heights` listed row by row. They may be negative, and
    /// are in the unit of the cell size. A cell whose height is NaN or infinite becomes a wall.
    /// Totals are then floats. O(cells).
    ///
    /// ```
    /// use ignatius::{Grid, Rules, Walk};
    ///
    /// let rules = Rules::new().with_cell_size(100.0, 100.0)?;
    /// let hill = Grid::new(1, 2, vec![0u8; 2])?.with_rules(rules);
    /// let hill = hill.with_elevation(vec![0.0, 10.0], Walk::NAISMITH)?;
    /// assert_eq!(hill.route((0, 0), (0, 1))?.unwrap().cost(), 132);
    /// assert!(hill.route((0, 1), (0, 0))?.unwrap().cost() < 53);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Rules`] or [`Error::Value`] for a model that could make a step negative, or a height
    /// beyond 1e150; [`Error::Length`]; [`Error::OutOfMemory`].
    pub fn with_elevation<H: Weight>(self, heights: Vec<H>, walk: Walk) -> Result<Self, Error> {
        let rulebook = self.rulebook().with_elevation(heights)?.with_walk(walk);
        self.with_rulebook(rulebook)
    }

    /// Forbids moves that rise or fall by more than `slope` times their length.
    ///
    /// # Errors
    /// [`Error::Rules`] unless the grid has an [elevation](Self::with_elevation); [`Error::Value`]
    /// if the slope is negative or NaN.
    pub fn with_max_slope(self, slope: f64) -> Result<Self, Error> {
        let rulebook = self.rulebook().with_max_slope(slope);
        self.with_rulebook(rulebook)
    }

    /// Sets the distance between the [planes](Self::with_planes) of a volume. By default it is the
    /// [cell size](crate::Rules::with_cell_size), if the cells are square.
    ///
    /// # Errors
    /// [`Error::Rules`] unless the grid is a volume; [`Error::Value`] unless it is from 1e-150 to 1e150.
    pub fn with_depth(self, depth: f64) -> Result<Self, Error> {
        let rulebook = self.rulebook().with_depth(depth);
        self.with_rulebook(rulebook)
    }

    /// Makes turns cost something: one by A degrees between two steps adds `cost` x A / 90. Angles are
    /// those on the grid, with its cell size. A link keeps no heading, so the steps before and after it are
    /// no turn. The best route may then cross itself.
    ///
    /// A field holds each cell's least cost over all headings. A search takes 8 bytes a cell for each.
    ///
    /// ```
    /// use ignatius::{Grid, RouteOptions};
    ///
    /// let grid = Grid::new(3, 3, vec![1u8; 9])?.with_turn_cost(10.0)?;
    /// assert_eq!(grid.route((0, 0), (2, 2))?.unwrap().cost(), 14);
    /// let facing_up = RouteOptions::new().with_heading((-1, 0));
    /// assert_eq!(grid.route_with((0, 0), (2, 2), facing_up)?.unwrap().cost(), 24);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Value`] if it is negative or not finite; [`Error::Rules`] in a volume, or with moves of your own.
    pub fn with_turn_cost(self, cost: f64) -> Result<Self, Error> {
        let rulebook = self.rulebook().with_turn_cost(cost);
        self.with_rulebook(rulebook)
    }

    /// Forbids [turns](Self::with_turn_cost) by more than so many degrees.
    ///
    /// # Errors
    /// [`Error::Value`] unless it is from 0 to 180; otherwise as [`with_turn_cost`](Self::with_turn_cost).
    pub fn with_max_turn(self, degrees: f64) -> Result<Self, Error> {
        let rulebook = self.rulebook().with_max_turn(degrees);
        self.with_rulebook(rulebook)
    }

    /// Makes each step as long as it is on the ground, where that differs from place to place. Cells
    /// that are off the map become walls. Totals are then floats.
    ///
    /// # Errors
    /// [`Error::Rules`] if the rules have hexagons, a cell size or a diagonal, or wrap what does not
    /// meet; [`Error::Length`] if the lengths are for another shape; [`Error::Move`] for a move that
    /// was not measured.
    pub fn with_step_lengths(self, lengths: StepLengths) -> Result<Self, Error> {
        let rulebook = self.rulebook().with_step_lengths(lengths);
        self.with_rulebook(rulebook)
    }

    /// Makes a step's length the metres between its cells' centres on WGS 84. It needs the feature
    /// `geodesic`.
    ///
    /// It takes the latitude of each row's centres and the width of a cell, all in degrees, so it
    /// serves longitude and latitude grids and Web Mercator ones. Columns that span 360 degrees
    /// [wrap](crate::Wrap::Cols). O(rows).
    ///
    /// # Errors
    /// As [`StepLengths::on_globe`] and [`Self::with_step_lengths`].
    #[cfg(feature = "geodesic")]
    pub fn with_geodesic(self, latitudes: &[f64], cell_width: f64) -> Result<Self, Error> {
        Error::unless_length(self.rows(), latitudes.len())?;
        let earth = crate::model::Ellipsoid::WGS84;
        let lengths = StepLengths::on_globe(latitudes, self.cols(), cell_width, earth)?;
        self.with_step_lengths(lengths)
    }
}

//! The questions that rest on the walls alone, whatever the open cells cost.

use super::solver::Solver;
use crate::grid::Grid;
use crate::model::{Cell, Error};
use crate::search::{Progress, monitor_in};

/// The work of one cell in a pass over the grid, in the units of a monitor.
const CELL_UNITS: u64 = 4;

impl Solver {
    /// Whether there is a route from one cell to the other. Where steps are one-way, as links are, there
    /// may be one there and none back. It is false if either cell is a wall.
    ///
    /// The first call reads the whole grid, and keeps about 3 bytes a cell with it. Later calls take time
    /// for the tiles that were edited since, and at worst for a look at each tile. Views with the same walls
    /// share that work. Only under a [sharpest turn](Grid::with_max_turn) does a yes take a search.
    ///
    /// ```
    /// let mut grid = ignatius::Grid::new(1, 3, vec![1u8; 3])?;
    /// grid.set_wall((0, 1))?;
    /// grid.add_links([((0, 0), (0, 2), 1)])?;
    /// assert!(grid.connected((0, 0), (0, 2))? && !grid.connected((0, 2), (0, 0))?);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Outside`], [`Error::OutOfMemory`] and [`Error::Cancelled`].
    pub fn connected(
        &mut self,
        grid: &Grid,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> Result<bool, Error> {
        self.has_route(grid, from.into(), to.into())
    }

    fn has_route(&mut self, grid: &Grid, from: Cell, to: Cell) -> Result<bool, Error> {
        grid.index(from).and(grid.index(to))?;
        let has_steps = grid.weights.ask_regions(
            grid.model()?,
            &mut self.reporter(2 * grid.shape.len()),
            |regions, terrain| regions.have_route(terrain, from, to),
        )?;
        if !has_steps || grid.layers().is_none_or(|layers| layers.max_turn.is_none()) {
            return Ok(has_steps);
        }
        match self.route(grid, from, to) {
            Err(Error::Overflow) => Ok(true),
            route => Ok(route?.is_some()),
        }
    }

    /// [`Grid::clearance`], which the monitor can stop.
    ///
    /// # Errors
    /// As that, and [`Error::Cancelled`].
    pub fn clearance(&mut self, grid: &Grid) -> Result<Vec<f64>, Error> {
        grid.clearance_with(&mut self.reporter(4 * grid.shape.len()))
    }

    /// [`Grid::for_radius`], which the monitor can stop.
    ///
    /// # Errors
    /// As that, and [`Error::Cancelled`].
    pub fn for_radius(&mut self, grid: &Grid, radius: f64) -> Result<Grid, Error> {
        grid.for_radius_with(radius, &mut self.reporter(4 * grid.shape.len()))
    }

    /// A function that takes each count of cells that have been read, of about `total`, and heeds the monitor.
    fn reporter(&mut self, total: usize) -> impl FnMut(u64) -> Result<(), Error> {
        let (mut progress, mut done) = (
            Progress::new(monitor_in(&mut self.search.monitor), total),
            0,
        );
        move |cells| {
            done += cells;
            progress.advance(CELL_UNITS * cells, done)
        }
    }
}

impl Grid {
    /// Whether there is a route from one cell to the other: [`Solver::connected`] with a new solver.
    ///
    /// # Errors
    /// As [`Solver::connected`].
    pub fn connected(&self, from: impl Into<Cell>, to: impl Into<Cell>) -> Result<bool, Error> {
        Solver::new().connected(self, from, to)
    }
}

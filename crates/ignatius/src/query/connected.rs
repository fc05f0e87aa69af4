//! Whether there is a route at all, which rests on the walls alone.

use super::solver::Solver;
use crate::grid::Grid;
use crate::model::{Cell, Error};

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
        let _watch = self.watch();
        let has_steps = grid.weights.have_steps(grid.model()?, [from, to])?;
        if !has_steps || grid.layers().is_none_or(|layers| layers.max_turn.is_none()) {
            return Ok(has_steps);
        }
        match self.route(grid, from, to) {
            Err(Error::Overflow) => Ok(true),
            route => Ok(route?.is_some()),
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

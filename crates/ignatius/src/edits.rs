//! Changing many weights at once, and the grids that are made from another.

use crate::grid::Grid;
use crate::model::{
    Cell, CellBits, Cost, Error, Footprint, Lattice, Moves, Stack, count_work, memory,
};
use crate::simd::EXACT_IN_F64;
use crate::weights::{Version, Weights};
use std::sync::Arc;

/// The work of checking one edit, or of making it.
pub(crate) const EDIT_UNITS: u64 = 50;

impl Grid {
    /// [`set`](Self::set) for many cells, in order. If one is refused, none is changed.
    ///
    /// ```
    /// use ignatius::Grid;
    ///
    /// let mut grid = Grid::new(3, 3, vec![1u8; 9])?;
    /// grid.set_many((0..3).map(|row| ((row, 1), -1)))?;
    /// assert_eq!(grid.route((0, 0), (0, 2))?, None);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`set`](Self::set), and [`Error::Cancelled`].
    pub fn set_many(
        &mut self,
        edits: impl IntoIterator<Item = (impl Into<Cell>, impl Into<Cost>)>,
    ) -> Result<(), Error> {
        let edits = self.checked_edits(edits)?;
        edits
            .into_iter()
            .try_for_each(|(cell, weight)| self.set(cell, weight))
    }

    /// Gives a rectangle of cells the weights and the walls of another grid, whose first cell comes to lie
    /// on `corner`. The patch's [planes](Self::with_planes), if it has any, go to as many of this grid's.
    /// If one weight is refused, none is changed. O(the patch's cells).
    ///
    /// ```
    /// use ignatius::Grid;
    ///
    /// let mut grid = Grid::new(3, 3, vec![1u8; 9])?;
    /// grid.paste((1, 1), &Grid::new(1, 2, vec![7, -1])?)?;
    /// assert_eq!((grid.get((1, 1)), grid.get((1, 2))), (Some(7.into()), None));
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`set`](Self::set), and [`Error::Cancelled`].
    pub fn paste(&mut self, corner: impl Into<Cell>, patch: &Self) -> Result<(), Error> {
        /// Smaller edits go cell by cell, and keep what has been worked out from the rest of the grid.
        const SHARE_FOR_ROWS: usize = 64;
        let corner = corner.into();
        let (planes, rows, cols) = patch
            .stack
            .map_or((1, patch.rows(), patch.cols()), Stack::shape);
        self.index(corner)?;
        match self.stack.map(|stack| (stack, stack.place(corner))) {
            Some((stack, (plane, row, col))) => {
                stack.cell(plane + planes - 1, row + rows - 1, col + cols - 1)?;
            }
            None => {
                Error::refuse(
                    planes > 1,
                    "a flat grid cannot take a patch of several planes",
                )?;
                self.index(Cell::new(corner.row + rows - 1, corner.col + cols - 1))?;
            }
        }
        let [pitch, own_pitch] =
            [patch.stack, self.stack].map(|stack| stack.map_or(0, |stack| stack.pitch));
        // Each of the patch's rows, with the one that it goes to.
        let rows = (0..planes).flat_map(|plane| {
            (0..rows).map(move |row| (plane * pitch + row, corner.row + plane * own_pitch + row))
        });
        let range = patch.weights.range();
        let is_plain = self.weights.costs().is_none()
            && (range.is_integral || !self.weights.is_integer())
            && (range.most < EXACT_IN_F64
                || !patch.weights.is_integer() && !self.weights.is_integer());
        if !is_plain || patch.shape.len() < self.shape.len() / SHARE_FOR_ROWS {
            let cells = rows.flat_map(|(from, to)| {
                (0..cols).map(move |col| ((from, col), (to, corner.col + col)))
            });
            return self
                .set_many(cells.map(|(from, to)| (to, patch.get(from).unwrap_or((-1).into()))));
        }
        self.weights.check(if patch.weights.is_integer() {
            (range.most as u64).into()
        } else {
            range.most.into()
        })?;
        let heights = self.layers().and_then(|layers| layers.elevation.as_ref());
        let heights = heights.map(|elevation| Arc::clone(&elevation.heights));
        let mut weights = memory::filled(cols, 0.0)?;
        for (from, to) in rows {
            let first = self.shape.index(Cell::new(to, corner.col));
            patch.weights.copy_numbers(from * cols, &mut weights);
            if let Some(heights) = &heights {
                let lacking = (0..cols).filter(|col| heights.get(first + col).is_nan());
                lacking.for_each(|col| weights[col] = f64::INFINITY);
            }
            self.own_weights()?.set_run(first, &weights)?;
        }
        Ok(())
    }

    /// The grid for a unit that covers `height` rows and `width` columns, and whose place is its top
    /// left cell. It pays the dearest of the cells that it covers, and cannot stand where one is a
    /// wall or outside the grid.
    ///
    /// A move is blocked for the unit if it is for any of its cells. Links and slopes are those of
    /// its top left cell. Later edits of either grid leave the other alone. O(cells x log size).
    ///
    /// ```
    /// use ignatius::Grid;
    ///
    /// let door = Grid::new(3, 5, vec![
    ///     1, 1, -1, 1, 1,
    ///     1, 1,  1, 1, 1,
    ///     1, 1, -1, 1, 1,
    /// ])?;
    /// assert!(door.for_size(1, 2)?.route((0, 0), (0, 3))?.is_some());
    /// assert!(door.for_size(2, 2)?.route((0, 0), (0, 3))?.is_none());
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Value`] for a side of zero; [`Error::Rules`] for hexagons in offset coordinates,
    /// among which a rectangle changes shape as it moves; [`Error::OutOfMemory`].
    pub fn for_size(&self, height: usize, width: usize) -> Result<Self, Error> {
        if height.min(width) == 0 {
            return Err(Error::value("size of a unit", 0, "at least 1"));
        } else if (height, width) == (1, 1) {
            return Ok(self.clone());
        }
        Error::refuse(
            !matches!(
                self.model()?.lattice,
                Lattice::SQUARES | Lattice(Moves::HexAxial)
            ),
            "among hexagons, a unit of several cells keeps its shape only in axial coordinates",
        )?;
        let (shape, wrap) = (self.shape, self.rules().wrap());
        Error::refuse(
            self.model()?.forward.volume().is_some(),
            "a volume has no units of several cells",
        )?;
        Error::refuse(
            self.stack.is_some() && wrap.joins_rows(),
            "floors whose rows wrap have no units of several cells",
        )?;
        let footprint = Footprint {
            shape,
            height,
            width,
        };
        let mut grid = self.clone();
        grid.weights.take_dearest(footprint)?;
        let mut outside = footprint.overhanging(wrap).peekable();
        if outside.peek().is_some() {
            grid.own_weights()?.set_walls(outside)?;
        }
        if self.layers().is_none_or(|layers| layers.blocked.is_empty()) {
            return Ok(grid);
        }
        let mut rulebook = grid.rulebook();
        for (_, cells) in &mut rulebook.layers.blocked {
            let mut mask = memory::collect((0..shape.len()).map(|index| cells.get(index)))?;
            footprint.gather(&mut mask, |a, b| a | b)?;
            *cells = Arc::new(CellBits::new(&mask, None)?);
        }
        grid.with_rulebook(rulebook)
    }

    /// The edits as a list, if [`Self::set`] would refuse none.
    pub(crate) fn checked_edits(
        &self,
        edits: impl IntoIterator<Item = (impl Into<Cell>, impl Into<Cost>)>,
    ) -> Result<Vec<(Cell, Cost)>, Error> {
        let mut list = Vec::new();
        for (cell, weight) in edits {
            let (cell, weight): (Cell, Cost) = (cell.into(), weight.into());
            count_work(EDIT_UNITS)?;
            self.index(cell)?;
            if weight >= 0 && weight < f64::INFINITY {
                self.weights.check(weight)?;
            }
            memory::push(&mut list, (cell, weight))?;
        }
        Ok(list)
    }

    /// What [`Self::set`] takes to give a cell what it holds now.
    pub(crate) fn held(&self, cell: Cell) -> Cost {
        self.class(cell).unwrap_or((-1).into())
    }

    /// What a cell holds: its weight, or in a [view](Self::with_costs) its class. It is `None` for a cell
    /// outside the grid, and for one that is a wall whatever the table. O(1).
    pub fn class(&self, cell: impl Into<Cell>) -> Option<Cost> {
        self.weights.cells().get(self.index(cell.into()).ok()?)
    }

    /// Those of `ends` that are walls.
    pub(crate) fn walls_among(&self, ends: impl Iterator<Item = Cell>) -> Result<Vec<Cell>, Error> {
        let mut walls = Vec::new();
        for end in ends {
            if self.weights.get(self.index(end)?).is_none() {
                memory::push(&mut walls, end)?;
            }
        }
        Ok(walls)
    }

    /// Gives `walls` the least open weight.
    pub(crate) fn open(&mut self, walls: &[Cell]) -> Result<(), Error> {
        let least = self.weights.least_open();
        walls.iter().try_for_each(|&cell| self.set(cell, least))
    }
}

/// A copy of the weights that a solver last opened ends in, so that the next query need not copy
/// them again.
#[derive(Default)]
pub(crate) struct SpareWeights(Option<(Version, Weights)>);

impl SpareWeights {
    /// A grid like this one, but with `walls` [open](Grid::open).
    pub fn lend(&mut self, grid: &Grid, walls: &[Cell]) -> Result<Grid, Error> {
        grid.model()?;
        let mut opened = grid.clone();
        let version = grid.weights.journal().version();
        if let Some((_, copy)) = self.0.take().filter(|spare| spare.0 == version) {
            opened.weights = copy.with_costs(grid.weights.costs())?;
        }
        opened.open(walls)?;
        Ok(opened)
    }

    /// Keeps the weights of a grid that was [lent](Self::lend) for `grid`, unless a field now shares them.
    pub fn take_back(&mut self, grid: &Grid, mut opened: Grid, walls: &[Cell]) {
        if !opened.weights.is_shared()
            && walls
                .iter()
                .all(|&cell| opened.set(cell, grid.held(cell)).is_ok())
        {
            self.0 = Some((grid.weights.journal().version(), opened.weights));
        }
    }
}

//! Changing many weights at once, and the grids that are made from another.

use crate::grid::Grid;
use crate::model::{Cell, CellBits, Cost, Error, Footprint, Lattice, Moves, memory};
use crate::weights::Weights;
use std::sync::{Arc, Weak};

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
    /// As [`set`](Self::set).
    pub fn set_many(
        &mut self,
        edits: impl IntoIterator<Item = (impl Into<Cell>, impl Into<Cost>)>,
    ) -> Result<(), Error> {
        let edits = self.checked_edits(edits)?;
        edits
            .into_iter()
            .try_for_each(|(cell, weight)| self.set(cell, weight))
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
        let weights = grid.own_weights()?;
        weights.take_dearest(footprint)?;
        let mut outside = footprint.overhanging(wrap).peekable();
        if outside.peek().is_some() {
            weights.set_walls(outside)?;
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
            self.index(cell)?;
            if weight >= 0 && weight < f64::INFINITY {
                self.weights.check(weight)?;
            }
            memory::push(&mut list, (cell, weight))?;
        }
        Ok(list)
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
pub(crate) struct SpareWeights {
    /// An edit moves weights that have a weak reference, so the same address means the same weights.
    original: Weak<Weights>,
    copy: Option<Arc<Weights>>,
}

impl SpareWeights {
    /// A grid like this one, but with `walls` [open](Grid::open).
    pub fn lend(&mut self, grid: &Grid, walls: &[Cell]) -> Result<Grid, Error> {
        grid.model()?;
        let mut opened = grid.clone();
        let is_current = self.original.as_ptr() == Arc::as_ptr(&grid.weights);
        if let Some(copy) = self.copy.take().filter(|_| is_current) {
            opened.weights = copy;
        }
        self.original = Arc::downgrade(&grid.weights);
        opened.open(walls)?;
        Ok(opened)
    }

    /// Keeps the weights of a grid from [`Self::lend`], unless a field now shares them.
    pub fn take_back(&mut self, mut opened: Grid, walls: &[Cell]) {
        if Arc::strong_count(&opened.weights) == 1
            && walls.iter().all(|&cell| opened.set_wall(cell).is_ok())
        {
            self.copy = Some(opened.weights);
        }
    }
}

//! The grid: weights and rules.

use crate::engine::Ground;
use crate::price::{self, Times};
use crate::step::Model;
use crate::weights::{Range, Weights};
use crate::{Cell, Cost, Error, Field, Route, Rules, Solver, Source, Weight};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A rectangle of weighted cells and the rules for crossing it.
///
/// A weight of zero is free. Negative, NaN and infinite weights are walls, and so are the values
/// given to [`with_wall`](Self::with_wall). The first query reads every weight once, to learn
/// their range; later queries touch only the area that they search.
///
/// Cloning is O(1): clones and [`Field`]s share the weights until one grid changes them.
///
/// ```
/// use ignatius::Grid;
///
/// let mut grid = Grid::new(2, 3, vec![1u8; 6])?;
/// assert_eq!(grid.route((0, 0), (0, 2))?.unwrap().cost(), 2);
/// grid.set_wall((0, 1))?;
/// assert_eq!(grid.route((0, 0), (0, 2))?.unwrap().cost(), 4);
/// # Ok::<(), ignatius::Error>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    rows: usize,
    cols: usize,
    rules: Rules,
    weights: Arc<Weights>,
    range: OnceLock<Range>,
}

impl Grid {
    /// The most rows, and the most columns: 16,777,216.
    pub const MAX_SIDE: usize = 1 << 24;
    /// The most cells: 2,147,483,648.
    pub const MAX_CELLS: usize = 1 << 31;

    /// Makes a grid with the default [`Rules`] from weights listed row by row, without a copy.
    ///
    /// # Errors
    /// [`Error::Size`] for an empty or oversized grid, and [`Error::Length`] unless there are
    /// `rows * cols` weights.
    pub fn new<W: Weight>(rows: usize, cols: usize, weights: Vec<W>) -> Result<Self, Error> {
        let sides = 1..=Self::MAX_SIDE;
        let cells = rows
            .checked_mul(cols)
            .filter(|&cells| {
                cells <= Self::MAX_CELLS && sides.contains(&rows) && sides.contains(&cols)
            })
            .ok_or(Error::Size { rows, cols })?;
        if weights.len() != cells {
            return Err(Error::Length {
                expected: cells,
                found: weights.len(),
            });
        }
        let weights = Arc::new(W::into_weights(weights));
        Ok(Self {
            rows,
            cols,
            rules: Rules::new(),
            weights,
            range: OnceLock::new(),
        })
    }

    /// Sets the rules. O(1).
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Makes a wall of every cell that has this weight, or is later [`set`](Self::set) to it.
    ///
    /// Call it once for each such value. An `f32` grid rounds the value to `f32`; a value that the
    /// weight type cannot hold matches no cell. O(cells) at most.
    #[must_use]
    pub fn with_wall(mut self, value: impl Into<Cost>) -> Self {
        Arc::make_mut(&mut self.weights).name_wall(value.into());
        self.range.take();
        self
    }

    /// Makes a wall of every cell that is `true` in `mask`, listed row by row. O(cells).
    ///
    /// # Errors
    /// [`Error::Length`] unless the mask has one value a cell; [`Error::OutOfMemory`].
    pub fn with_wall_mask(mut self, mask: &[bool]) -> Result<Self, Error> {
        if mask.len() != self.len() {
            return Err(Error::Length {
                expected: self.len(),
                found: mask.len(),
            });
        }
        if mask.contains(&true) {
            self.set_walls((0..mask.len()).filter(|&index| mask[index]))?;
            self.range.take();
        }
        Ok(self)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// A cell's weight, or `None` for a wall or a cell outside the grid. O(1).
    #[inline]
    pub fn get(&self, cell: impl Into<Cell>) -> Option<Cost> {
        self.weights.get(self.index(cell.into()).ok()?)
    }

    /// Changes a cell's weight. A negative, NaN, infinite or [named](Self::with_wall) weight makes
    /// a wall.
    ///
    /// O(1), with two exceptions that cost O(cells) once: the weights are copied if a clone or a
    /// field that covers much of the grid still shares them; and an integer grid keeps one unused
    /// value for its walls, so it moves to a wider type if this weight is that value.
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::Value`] if the grid's weight type cannot hold the weight;
    /// [`Error::OutOfMemory`].
    pub fn set(&mut self, cell: impl Into<Cell>, weight: impl Into<Cost>) -> Result<(), Error> {
        let (index, weight) = (self.index(cell.into())?, weight.into());
        let is_open = weight >= 0 && weight < f64::INFINITY;
        let stored = if is_open {
            own(&mut self.weights)?.set(index, weight)?
        } else {
            None
        };
        match (stored, self.range.get_mut()) {
            (None, _) => self.set_walls([index].into_iter())?,
            (Some(weight), Some(range)) => range.include(weight),
            (Some(_), None) => {}
        }
        Ok(())
    }

    /// Makes a cell a wall, in the same time as [`set`](Self::set).
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::OutOfMemory`].
    pub fn set_wall(&mut self, cell: impl Into<Cell>) -> Result<(), Error> {
        self.set(cell, -1)
    }

    /// The cheapest route between two cells: [`Solver::route`] with a new solver.
    ///
    /// # Errors
    /// As [`Solver::route`].
    pub fn route(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
    ) -> Result<Option<Route>, Error> {
        Solver::new().into_route(self, from.into(), to.into())
    }

    /// The cost from the sources to every cell: [`Solver::field`] with a new solver.
    ///
    /// # Errors
    /// As [`Solver::field`].
    pub fn field(&self, sources: impl IntoIterator<Item: Into<Source>>) -> Result<Field, Error> {
        Solver::new().field(self, sources)
    }

    /// What a route costs under this grid's rules, summed from its start. O(length).
    ///
    /// ```
    /// use ignatius::{Cell, Error, Grid};
    ///
    /// let grid = Grid::new(1, 3, vec![2, 3, 7u8])?;
    /// assert_eq!(grid.cost_of(&[Cell::new(0, 0), Cell::new(0, 1)])?, 3);
    /// let jump = grid.cost_of(&[Cell::new(0, 0), Cell::new(0, 2)]);
    /// assert!(matches!(jump, Err(Error::IllegalStep { index: 1, .. })));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::IllegalStep`] for the first step that breaks a rule; [`Error::EmptyRoute`];
    /// [`Error::Overflow`]; [`Error::OutOfMemory`].
    pub fn cost_of(&self, cells: &[Cell]) -> Result<Cost, Error> {
        let moves = price::legal_moves(self, cells)?;
        Ok(Times::new(
            &self.ground(),
            self.rules,
            self.has_exact_totals(),
            cells,
            &moves,
        )?
        .last())
    }

    pub(crate) fn len(&self) -> usize {
        self.rows * self.cols
    }

    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> Result<usize, Error> {
        let (rows, cols) = (self.rows, self.cols);
        if cell.row < rows && cell.col < cols {
            Ok(cell.row * cols + cell.col)
        } else {
            Err(Error::Outside { cell, rows, cols })
        }
    }

    pub(crate) fn weights(&self) -> &Weights {
        &self.weights
    }

    /// The weights of a grid that was made from bytes.
    pub(crate) fn bytes(&self) -> &[u8] {
        match self.weights() {
            Weights::U8(store) => &store.values,
            _ => unreachable!("the grid was made from bytes"),
        }
    }

    pub(crate) fn ground(&self) -> Ground {
        Ground::whole(self.rows, self.cols, Arc::clone(&self.weights))
    }

    pub(crate) fn range(&self) -> Range {
        *self.range.get_or_init(|| self.weights.range())
    }

    pub(crate) fn has_exact_totals(&self) -> bool {
        self.weights.is_integer() && Model::new(&self.rules).keeps_whole()
    }

    fn set_walls(&mut self, indices: impl Iterator<Item = usize>) -> Result<(), Error> {
        let weights = own(&mut self.weights)?;
        weights.prepare_walls(|weights| self.range.get_or_init(|| weights.range()).most)?;
        weights.set_walls(indices);
        Ok(())
    }
}

/// `Arc::make_mut` with a copy that can fail.
fn own(weights: &mut Arc<Weights>) -> Result<&mut Weights, Error> {
    if Arc::strong_count(weights) > 1 {
        *weights = Arc::new(weights.try_clone()?);
    }
    Ok(Arc::make_mut(weights))
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("rows", &self.rows)
            .field("cols", &self.cols)
            .field("rules", &self.rules)
            .finish_non_exhaustive()
    }
}

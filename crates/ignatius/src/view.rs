//! Views: one grid of classes, and a table of costs for each kind of unit.

use crate::grid::Grid;
use crate::model::Error;
use crate::weights::CostTable;
use std::marker::PhantomData;
use std::ops::Deref;

/// A [`Grid`] of classes as one kind of unit sees it. It dereferences to a grid, and answers every query.
///
/// It borrows the grid, so it can never be out of date. Keep the [`CostTable`], and
/// [take the view](Grid::with_costs) again after an edit.
#[derive(Debug)]
pub struct View<'a> {
    priced: Grid,
    grid: PhantomData<&'a Grid>,
}

impl Grid {
    /// The grid for one kind of unit: each cell holds a class, and the table prices it.
    ///
    /// A view copies no cells and allocates nothing. The first one reads every cell, and later ones take
    /// time for the number of classes. Classes that are stored in bytes are the quickest. The grid's own
    /// walls are walls in every view.
    ///
    /// ```
    /// use ignatius::{CostTable, Grid};
    ///
    /// let (grass, water) = (0u8, 1);
    /// let mut grid = Grid::new(1, 3, vec![grass, water, grass])?;
    /// let walker = CostTable::new([(grass, Some(1)), (water, None)])?;
    /// let swimmer = CostTable::new([(grass, Some(1)), (water, Some(4))])?;
    /// assert_eq!(grid.with_costs(&walker)?.route((0, 0), (0, 2))?, None);
    /// assert_eq!(grid.with_costs(&swimmer)?.route((0, 0), (0, 2))?.unwrap().cost(), 5);
    ///
    /// grid.set((0, 1), grass)?;
    /// assert_eq!(grid.with_costs(&walker)?.route((0, 0), (0, 2))?.unwrap().cost(), 2);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Value`] if some cell holds a class that the table does not list; [`Error::OutOfMemory`];
    /// any error of rules that do not go together.
    pub fn with_costs(&self, costs: &CostTable) -> Result<View<'_>, Error> {
        // Compiled before the clone, the rules are shared with it.
        self.model()?;
        let mut priced = self.clone();
        priced.weights = priced.weights.with_costs(Some(costs))?;
        Ok(View {
            priced,
            grid: PhantomData,
        })
    }

    /// The table of a [view](Self::with_costs), or of a grid that was made from one.
    pub fn cost_table(&self) -> Option<&CostTable> {
        self.weights.costs()
    }

    /// The grid of classes under a [view](Self::with_costs). Of any other grid, it is a clone. O(1).
    #[must_use]
    pub fn without_costs(&self) -> Self {
        let mut plain = self.clone();
        plain.weights = plain.weights.without_costs();
        plain
    }
}

impl View<'_> {
    /// A grid that keeps the table and borrows nothing. Like any clone, it does not see later edits of the
    /// other grid, and the first edit of either copies the cells. O(1).
    pub fn to_grid(&self) -> Grid {
        self.priced.clone()
    }
}

impl Deref for View<'_> {
    type Target = Grid;

    fn deref(&self) -> &Grid {
        &self.priced
    }
}

/// This makes the borrow last until the view is dropped. An edit before that would have to copy the cells.
impl Drop for View<'_> {
    fn drop(&mut self) {}
}

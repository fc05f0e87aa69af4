//! The request for a field.

use super::solver::Solver;
use crate::field::Field;
use crate::grid::Grid;
use crate::model::memory::gather;
use crate::model::{Error, FieldOptions, Source};
use crate::search::{Problem, Query};

impl Solver {
    /// The cost from the nearest source to every cell. Sources on walls are passed over.
    ///
    /// It takes O(n log n) time at worst, and the field keeps about 3 to 8 bytes a cell.
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::Value`] for a start value that is not finite;
    /// [`Error::Overflow`], [`Error::OutOfMemory`] and [`Error::Cancelled`].
    pub fn field(
        &mut self,
        grid: &Grid,
        sources: impl IntoIterator<Item: Into<Source>>,
    ) -> Result<Field, Error> {
        self.field_with(grid, sources, FieldOptions::new())
    }

    /// A [`field`](Self::field) with a budget, a direction or open ends.
    ///
    /// Under a budget, time and memory follow the area reached.
    ///
    /// ```
    /// use ignatius::{FieldOptions, Grid, Solver};
    ///
    /// let grid = Grid::new(9, 9, vec![1u8; 81])?;
    /// let range = Solver::new().field_with(&grid, [(4, 4)], FieldOptions::new().with_budget(2))?;
    /// assert_eq!(range.reached().count(), 13);
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`field`](Self::field), and [`Error::Value`] for a budget that is NaN.
    pub fn field_with(
        &mut self,
        grid: &Grid,
        sources: impl IntoIterator<Item: Into<Source>>,
        options: FieldOptions,
    ) -> Result<Field, Error> {
        let sources: Vec<Source> = gather(sources.into_iter().map(Into::into))?;
        let ends = options.open_ends.then(|| sources.iter().map(Source::cell));
        self.with_open_ends(grid, ends, |solver, grid| {
            solver.field_of(grid, grid.query(&sources, options)?)
        })
    }

    /// Makes a field whole that has [lent](Field::lend_costs) its costs, given them if they are unchanged.
    #[doc(hidden)]
    pub fn restore_costs(
        &mut self,
        hollow: &Field,
        costs: Option<Vec<f64>>,
    ) -> Result<Field, Error> {
        hollow.restored(&mut self.search, costs)
    }

    pub(crate) fn field_of(&mut self, grid: &Grid, query: Query) -> Result<Field, Error> {
        self.search
            .solve_field(&Problem::new(&query, &grid.weights, None), self.threads)?;
        let field = Field::new(grid, query, self.search.distances.detach()?)?;
        Ok(field.with_threads(self.threads))
    }
}

impl Grid {
    /// The cost from the sources to every cell: [`Solver::field`] with a new solver.
    ///
    /// # Errors
    /// As [`Solver::field`].
    pub fn field(&self, sources: impl IntoIterator<Item: Into<Source>>) -> Result<Field, Error> {
        Solver::new().field(self, sources)
    }
}

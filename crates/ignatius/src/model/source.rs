//! What a field is asked for with.

use super::cell::Cell;
use super::cost::Cost;

/// A cell that a field spreads from, and the value that it starts at.
///
/// A cell or a `(row, col)` tuple converts into a source that starts at zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Source {
    cell: Cell,
    start: Cost,
}

impl Source {
    /// A source with a start value, which is added to the cost of every route that uses it.
    ///
    /// The value must be finite and may be negative. A fraction makes the field's totals floats,
    /// and a float value that dwarfs the weights rounds them away.
    pub fn new(cell: impl Into<Cell>, start: impl Into<Cost>) -> Self {
        Self {
            cell: cell.into(),
            start: start.into(),
        }
    }

    /// Where the source is.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// Its start value.
    pub fn start(&self) -> Cost {
        self.start
    }
}

impl<C: Into<Cell>> From<C> for Source {
    fn from(cell: C) -> Self {
        Self::new(cell, 0)
    }
}

impl From<&Source> for Source {
    fn from(source: &Source) -> Self {
        *source
    }
}

/// Which way the travel that a field measures goes. The two differ wherever a step and its reverse do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Direction {
    /// From the sources to each cell: where a unit can get to.
    #[default]
    From,
    /// From each cell to the sources: how many units reach one goal.
    Towards,
}

/// Options of [`Solver::field_with`](crate::Solver::field_with).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FieldOptions {
    pub(crate) budget: Option<Cost>,
    pub(crate) direction: Direction,
    pub(crate) open_ends: bool,
    pub(crate) heading: Option<(isize, isize)>,
}

impl FieldOptions {
    /// No budget, and costs measured from the sources.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends the search at a cost. Cells that cost exactly this much are reached; dearer ones are not.
    #[must_use]
    pub fn with_budget(self, budget: impl Into<Cost>) -> Self {
        Self {
            budget: Some(budget.into()),
            ..self
        }
    }

    /// Sets which way the travel goes.
    #[must_use]
    pub fn with_direction(self, direction: Direction) -> Self {
        Self { direction, ..self }
    }

    /// Sets the way that the traveller faces at every source, as
    /// [`RouteOptions::with_heading`](crate::RouteOptions::with_heading) does.
    #[must_use]
    pub fn with_heading(self, heading: (isize, isize)) -> Self {
        Self {
            heading: Some(heading),
            ..self
        }
    }

    /// Counts sources that are walls as cells of the grid's least open weight, as
    /// [`RouteOptions::with_open_ends`](crate::RouteOptions::with_open_ends) does. O(cells) if one is.
    #[must_use]
    pub fn with_open_ends(self, open_ends: bool) -> Self {
        Self { open_ends, ..self }
    }
}

//! What can go wrong.

use crate::{Cell, Cost, Grid};
use std::collections::TryReserveError;
use std::fmt;

/// Why a grid could not be made or a query answered. "No route" is not an error but `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A side is zero or over [`Grid::MAX_SIDE`], or there are more than [`Grid::MAX_CELLS`] cells.
    #[non_exhaustive]
    Size {
        /// The rows asked for.
        rows: usize,
        /// The columns asked for.
        cols: usize,
    },
    /// A list that needs one value for each cell, or each column, has another length.
    #[non_exhaustive]
    Length {
        /// The length needed.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// A cell is outside the grid.
    #[non_exhaustive]
    Outside {
        /// The cell.
        cell: Cell,
        /// The grid's rows.
        rows: usize,
        /// The grid's columns.
        cols: usize,
    },
    /// A number cannot serve as what it was given for.
    #[non_exhaustive]
    Value {
        /// What it was given for, such as `"cell size"`.
        name: &'static str,
        /// The number.
        value: Cost,
        /// What is needed, in words.
        expected: &'static str,
    },
    /// The route given to [`Grid::cost_of`] has no cells.
    EmptyRoute,
    /// The route given to [`Grid::cost_of`] breaks a rule.
    #[non_exhaustive]
    IllegalStep {
        /// The position in the route of the first cell that cannot be reached; 0 is the start.
        index: usize,
        /// That cell.
        cell: Cell,
        /// The rule broken.
        fault: StepFault,
    },
    /// A total in the answer is beyond `u64::MAX`, or for floats reaches `f64::MAX`.
    Overflow,
    /// Memory ran out.
    OutOfMemory,
    /// The solver's [monitor](crate::Solver::set_monitor) stopped the search.
    Cancelled,
}

/// The rule that a step breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepFault {
    /// The cell is outside the grid.
    Outside,
    /// The cell is a wall.
    Wall,
    /// The cell is not one move from the cell before it.
    NotAMove,
    /// The diagonal passes a wall that the corner rule does not let it pass.
    Corner,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size { rows, cols } => write!(
                f,
                "a grid cannot be {rows} x {cols}: each side must be 1 to {}, with at most {} cells",
                Grid::MAX_SIDE,
                Grid::MAX_CELLS
            ),
            Self::Length { expected, found } => {
                write!(f, "expected {expected} values, found {found}")
            }
            Self::Outside { cell, rows, cols } => {
                write!(
                    f,
                    "cell {cell} is outside the grid of {rows} rows and {cols} columns"
                )
            }
            Self::Value {
                name,
                value,
                expected,
            } => write!(f, "the {name} must be {expected}, not {value:?}"),
            Self::EmptyRoute => f.write_str("the route has no cells"),
            Self::IllegalStep {
                index: 0,
                cell,
                fault,
            } => write!(f, "the route starts at {cell}, which {fault}"),
            Self::IllegalStep { index, cell, fault } => {
                write!(f, "step {index} goes to {cell}, which {fault}")
            }
            Self::Overflow => f.write_str("overflow: a total cost does not fit in 64 bits"),
            Self::OutOfMemory => f.write_str("out of memory"),
            Self::Cancelled => f.write_str("the search was cancelled"),
        }
    }
}

/// Prints what is wrong with the cell, such as `is a wall`.
impl fmt::Display for StepFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Outside => "is outside the grid",
            Self::Wall => "is a wall",
            Self::NotAMove => "is not one move from the cell before",
            Self::Corner => "is past a wall's corner that the rules do not let it cut",
        })
    }
}

impl std::error::Error for Error {}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

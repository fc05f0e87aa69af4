//! What can go wrong.

use super::cell::{Cell, MAX_CELLS, MAX_SIDE, Shape};
use super::cost::Cost;
use std::collections::TryReserveError;
use std::fmt;

/// Why a grid could not be made or a query answered. "No route" is not an error but `None`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A side is zero or over [`Grid::MAX_SIDE`](crate::Grid::MAX_SIDE), or there are more than
    /// [`Grid::MAX_CELLS`](crate::Grid::MAX_CELLS) cells.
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
    /// A [`Stack`](crate::Stack) cannot have this size.
    #[non_exhaustive]
    StackSize {
        /// The planes, rows and columns asked for.
        shape: (usize, usize, usize),
    },
    /// A place is outside a [`Stack`](crate::Stack).
    #[non_exhaustive]
    OutsideStack {
        /// Its plane, row and column.
        place: (usize, usize, usize),
        /// The stack's planes, rows and columns.
        shape: (usize, usize, usize),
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
    /// The route given to [`Grid::cost_of`](crate::Grid::cost_of) has no cells.
    EmptyRoute,
    /// The route given to [`Grid::cost_of`](crate::Grid::cost_of) breaks a rule.
    #[non_exhaustive]
    IllegalStep {
        /// The position in the route of the first cell that cannot be reached; 0 is the start.
        index: usize,
        /// That cell.
        cell: Cell,
        /// In a [`Stack`](crate::Stack), its plane, row and column.
        place: Option<(usize, usize, usize)>,
        /// The rule broken.
        fault: StepFault,
    },
    /// A total in the answer is beyond `u64::MAX`, or for floats reaches `f64::MAX`.
    Overflow,
    /// Memory ran out.
    OutOfMemory,
    /// A [monitor](crate::Solver::set_monitor), or the check of [`stoppable`](crate::stoppable), stopped the work.
    Cancelled,
    /// Some of the rules make no sense together.
    #[non_exhaustive]
    Rules {
        /// Which, and why.
        reason: &'static str,
    },
    /// A move that was given, or blocked, cannot be.
    #[non_exhaustive]
    Move {
        /// Its rows down and columns right.
        offset: (isize, isize),
        /// What is wrong with it, such as `"is given twice"`.
        reason: &'static str,
    },
    /// A [`Census`](crate::Census) found only 0 and 1, and nothing says which is a wall.
    ZerosAndOnes,
}

impl Error {
    /// Distances lead to no source. That can only be if they were handed in, as those of blocks are.
    pub(crate) const UNFINISHED: Self = Self::Rules {
        reason: "a route can be traced only through the blocks as a schedule left them",
    };

    /// The [index](Shape::index) of a cell that a user gave.
    #[inline]
    pub(crate) fn unless_inside(cell: Cell, shape: Shape) -> Result<usize, Self> {
        let Shape { rows, cols } = shape;
        if shape.contains(cell) {
            Ok(shape.index(cell))
        } else {
            Err(Self::Outside { cell, rows, cols })
        }
    }

    pub(crate) fn unless_length(expected: usize, found: usize) -> Result<(), Self> {
        if found == expected {
            Ok(())
        } else {
            Err(Self::Length { expected, found })
        }
    }

    pub(crate) fn unless_distance(name: &'static str, distance: f64) -> Result<(), Self> {
        match distance >= 0.0 {
            true => Ok(()),
            false => Err(Self::value(name, distance, "zero or more")),
        }
    }

    pub(crate) fn value(
        name: &'static str,
        value: impl Into<Cost>,
        expected: &'static str,
    ) -> Self {
        let value = value.into();
        Self::Value {
            name,
            value,
            expected,
        }
    }

    /// [`Error::Rules`] if `is_wrong`.
    pub(crate) fn refuse(is_wrong: bool, reason: &'static str) -> Result<(), Self> {
        if is_wrong {
            Err(Self::Rules { reason })
        } else {
            Ok(())
        }
    }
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
    /// The knight's move crosses a wall.
    OverWall,
    /// The move is blocked at the cell before.
    Blocked,
    /// The slope is too steep, or outside the table of slopes.
    Slope,
    /// The turn at the cell before is too sharp.
    Turn,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size { rows, cols } => write!(
                f,
                "a grid cannot be {rows} x {cols}: each side must be 1 to {MAX_SIDE}, with at most {MAX_CELLS} cells"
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
            Self::ZerosAndOnes => f.write_str(
                "the grid holds only 0 and 1, so it could be a mask of walls or a grid of weights",
            ),
            Self::EmptyRoute => f.write_str("the route has no cells"),
            Self::IllegalStep {
                index,
                cell,
                place,
                fault,
            } => {
                let cell = place.map_or(cell.to_string(), |(plane, row, col)| {
                    format!("({plane},{row},{col})")
                });
                match index {
                    0 => write!(f, "the route starts at {cell}, which {fault}"),
                    _ => write!(f, "step {index} goes to {cell}, which {fault}"),
                }
            }
            Self::StackSize {
                shape: (planes, rows, cols),
            } => write!(
                f,
                "a stack cannot be {planes} x {rows} x {cols}: no side may be 0, and with each plane's rows \
                 rounded up to leave a gap, it may have {MAX_SIDE} rows and {MAX_CELLS} cells"
            ),
            Self::OutsideStack {
                place: (plane, row, col),
                shape: (planes, rows, cols),
            } => write!(
                f,
                "cell ({plane},{row},{col}) is outside the {planes} planes of {rows} rows and {cols} columns"
            ),
            Self::Overflow => f.write_str("overflow: a total cost does not fit in 64 bits"),
            Self::OutOfMemory => f.write_str("out of memory"),
            Self::Cancelled => f.write_str("the search was cancelled"),
            Self::Rules { reason } => f.write_str(reason),
            Self::Move {
                offset: (down, right),
                reason,
            } => write!(f, "the move ({down},{right}) {reason}"),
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
            Self::OverWall => "is beyond a wall that a knight's move cannot cross",
            Self::Blocked => "is reached by a move that is blocked there",
            Self::Turn => "is round a turn that is sharper than the rules allow",
            Self::Slope => "is up or down a slope that the rules forbid",
        })
    }
}

impl std::error::Error for Error {}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// As [`Cost::to_u64`].
impl TryFrom<Cost> for u64 {
    type Error = Error;

    fn try_from(cost: Cost) -> Result<Self, Error> {
        let expected = "a whole number from 0 to 18446744073709551615";
        cost.to_u64().ok_or(Error::value("cost", cost, expected))
    }
}

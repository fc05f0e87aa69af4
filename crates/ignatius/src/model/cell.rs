//! Cells, and the rectangle that they lie in.

use std::fmt;

pub(crate) const MAX_SIDE: usize = 1 << 24;
pub(crate) const MAX_CELLS: usize = 1 << 31;

/// Rows down and columns right.
pub(crate) type Offset = (isize, isize);

/// A grid's size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    pub rows: usize,
    pub cols: usize,
}

impl Shape {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.rows * self.cols
    }

    #[inline(always)]
    pub fn contains(self, cell: Cell) -> bool {
        (cell.row < self.rows) & (cell.col < self.cols)
    }

    /// The position of a cell in a list that goes row by row.
    #[inline(always)]
    pub fn index(self, cell: Cell) -> usize {
        debug_assert!(self.contains(cell));
        cell.row * self.cols + cell.col
    }
}

/// A place in a grid, counted from zero at the top left. Cells sort row by row.
///
/// Wherever a cell is asked for, a `(row, col)` tuple will do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// Rows below the top row.
    pub row: usize,
    /// Columns right of the left column.
    pub col: usize,
}

impl Cell {
    /// The rows down and the columns right to another cell.
    pub(crate) fn way_to(self, to: Self) -> [i32; 2] {
        [
            to.row as i32 - self.row as i32,
            to.col as i32 - self.col as i32,
        ]
    }

    /// The cell at `row` and `col`.
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// The cell at an offset. Leaving by the top or the left wraps to far outside any grid.
    #[inline(always)]
    pub(crate) fn offset(self, (down, right): Offset) -> Self {
        Self::new(
            self.row.wrapping_add_signed(down),
            self.col.wrapping_add_signed(right),
        )
    }
}

impl From<(usize, usize)> for Cell {
    fn from((row, col): (usize, usize)) -> Self {
        Self { row, col }
    }
}

impl From<&(usize, usize)> for Cell {
    fn from(pair: &(usize, usize)) -> Self {
        Self::from(*pair)
    }
}

impl From<&Cell> for Cell {
    fn from(cell: &Cell) -> Self {
        *cell
    }
}

/// Prints `(row,col)`.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.col)
    }
}

//! One maze: its cells, and the steps between them.

use super::search;
use crate::{Cell, Error, Grid};
use std::fmt::{self, Write};

/// The weight of a trap. Any other cell weighs one second more than its monster's hit points.
const TRAP: u8 = 0;
pub(super) const START: Cell = Cell { row: 0, col: 0 };
/// The changes of row and column for steps 0 to 3, in order of preference: left, down, right, up.
const STEPS: [(isize, isize); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// The cell one step on. A step off the top or left edge wraps to a cell that no maze has.
pub(super) fn after_step(cell: Cell, step: u8) -> Cell {
    let (down, right) = STEPS[usize::from(step)];
    Cell {
        row: cell.row.wrapping_add_signed(down),
        col: cell.col.wrapping_add_signed(right),
    }
}

/// One case of the problem, held at one byte a cell.
///
/// Get one from a [`Reader`](super::Reader), or parse one from a string. It displays in the official format.
///
/// ```
/// use ignatius::maze::Maze;
///
/// let maze: Maze = "2 3  .X.  .4.".parse()?;
/// assert_eq!(maze.to_string(), "2 3\n.X.\n.4.\n");
/// assert_eq!(maze.solve()?.map(|route| route.seconds()), Some(7));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Maze {
    pub(super) grid: Grid,
}

impl Maze {
    pub(super) fn new(rows: usize, cols: usize, weights: Vec<u8>) -> Result<Self, Error> {
        let grid = Grid::new(rows, cols, weights)?.with_wall(TRAP);
        Ok(Self { grid })
    }

    /// The number of rows, at least 1.
    pub fn rows(&self) -> usize {
        self.grid.rows()
    }

    /// The number of columns, at least 1.
    pub fn cols(&self) -> usize {
        self.grid.cols()
    }

    /// The maze as a general grid: a trap is a wall, and a cell weighs 1 plus its hit points.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The hit points of the monster on a cell: 0 on a free cell, `None` on a trap or outside.
    pub fn hit_points(&self, cell: Cell) -> Option<u8> {
        if cell.row >= self.rows() || cell.col >= self.cols() {
            return None;
        }
        search::weights(&self.grid)[self.index(cell)].checked_sub(1)
    }

    pub(super) fn target(&self) -> Cell {
        Cell {
            row: self.rows() - 1,
            col: self.cols() - 1,
        }
    }

    pub(super) fn index(&self, cell: Cell) -> usize {
        cell.row * self.cols() + cell.col
    }
}

impl PartialEq for Maze {
    fn eq(&self, other: &Self) -> bool {
        self.cols() == other.cols() && search::weights(&self.grid) == search::weights(&other.grid)
    }
}

impl Eq for Maze {}

impl fmt::Display for Maze {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.rows(), self.cols())?;
        for row in search::weights(&self.grid).chunks(self.cols()) {
            for &weight in row {
                f.write_char(char::from(b"X.123456789"[usize::from(weight)]))?;
            }
            f.write_char('\n')?;
        }
        Ok(())
    }
}

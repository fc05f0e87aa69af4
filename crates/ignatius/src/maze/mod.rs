//! The maze of HDU 1026, "Ignatius and the Princess I": read it, solve it, print and judge answers.
//!
//! A case is `N M`, then `N` rows of `M` cells: `.` is free, `X` is a trap, and `1` to `9` is a
//! monster. The hero walks from the top left to the bottom right. A step takes a second, and a
//! monster takes its digit in further seconds.
//!
//! ```
//! use ignatius::maze::{Reader, write_answer};
//!
//! let mut out = Vec::new();
//! for maze in Reader::new("2 2\n.1\nX.\n".as_bytes()) {
//!     write_answer(&mut out, maze?.solve()?.as_ref())?;
//! }
//! assert_eq!(
//!     String::from_utf8(out)?,
//!     "It takes 3 seconds to reach the target position, let me show you the way.\n\
//!      1s:(0,0)->(0,1)\n\
//!      2s:FIGHT AT (0,1)\n\
//!      3s:(0,1)->(1,1)\n\
//!      FINISH\n"
//! );
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
pub(crate) mod diagonals;
mod itinerary;
mod print;
mod read;
pub(crate) mod search;
mod textbook;

pub use check::{CheckError, Checker, Fault, Rejection};
pub use itinerary::{Event, Itinerary};
pub use print::write_answer;
pub use read::{InputError, ReadError, Reader, parse_all};

use crate::{Cell, Error, Grid, Solver};
use std::fmt::{self, Write};
use std::str::FromStr;

/// The weight of a trap. Any other cell weighs one second more than its monster's hit points.
const TRAP: u8 = 0;
const START: Cell = Cell { row: 0, col: 0 };
/// The changes of row and column for steps 0 to 3, in order of preference: left, down, right, up.
const STEPS: [(isize, isize); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// The cell one step on. A step off the top or left edge wraps to a cell that no maze has.
fn after_step(cell: Cell, step: u8) -> Cell {
    let (down, right) = STEPS[usize::from(step)];
    Cell {
        row: cell.row.wrapping_add_signed(down),
        col: cell.col.wrapping_add_signed(right),
    }
}

/// A way to search a maze. All of them return the same route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The general engine, and the fastest.
    #[default]
    Auto,
    /// The textbook breadth-first search, which queues a monster's cell again for each hit point.
    Bfs,
    /// The textbook priority queue, run from the target.
    Heap,
}

/// One case of the problem, held at one byte a cell.
///
/// Get one from a [`Reader`], or parse one from a string. It displays in the official format.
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
    grid: Grid,
}

impl Maze {
    fn new(rows: usize, cols: usize, weights: Vec<u8>) -> Result<Self, Error> {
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

    /// Finds the fastest route, or `None` if there is no route.
    ///
    /// Among equal routes, each step is the first of left, down, right and up that stays optimal.
    /// A monster on the start is fought first. A trap on the start or the target means no route.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfMemory`] if the search does not fit in memory.
    pub fn solve(&self) -> Result<Option<Itinerary>, Error> {
        self.solve_with(Method::Auto, &mut Solver::new())
    }

    /// Like [`solve`](Self::solve), by a chosen method, and with a solver whose scratch memory
    /// [`Method::Auto`] reuses from one maze to the next.
    pub fn solve_with(
        &self,
        method: Method,
        solver: &mut Solver,
    ) -> Result<Option<Itinerary>, Error> {
        if self.hit_points(START).is_none() || self.hit_points(self.target()).is_none() {
            return Ok(None);
        }
        let steps = match method {
            Method::Auto => search::steps_in_order(&self.grid, solver),
            Method::Bfs => textbook::bfs(self).map_err(|_| Error::OutOfMemory),
            Method::Heap => textbook::heap(self).map_err(|_| Error::OutOfMemory),
        }?;
        Ok(steps.map(|steps| Itinerary::new(self, steps)))
    }

    fn target(&self) -> Cell {
        Cell {
            row: self.rows() - 1,
            col: self.cols() - 1,
        }
    }

    fn index(&self, cell: Cell) -> usize {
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

impl FromStr for Maze {
    type Err = ReadError;

    /// Parses exactly one case, as leniently as a [`Reader`].
    fn from_str(text: &str) -> Result<Self, ReadError> {
        read::only_case(text)
    }
}

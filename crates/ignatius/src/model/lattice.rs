//! Where the centres of cells lie: on squares, or on one of the layouts of hexagons.

use super::cell::Cell;
use super::rules::Moves;

/// A centre, in whole numbers. Among squares it is a row and a column. Among hexagons it is a line
/// of cells, and halves of a cell along that line.
pub(crate) type Point = (i64, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lattice(pub Moves);

impl Lattice {
    pub const SQUARES: Self = Self(Moves::Four);

    pub fn of(moves: Moves) -> Self {
        match moves {
            Moves::HexOddR
            | Moves::HexEvenR
            | Moves::HexOddQ
            | Moves::HexEvenQ
            | Moves::HexAxial => Self(moves),
            _ => Self::SQUARES,
        }
    }

    /// The centre of a cell, which may be [off](Cell::offset) the grid.
    #[inline]
    pub fn centre(self, cell: Cell) -> Point {
        let (row, col) = (cell.row as isize as i64, cell.col as isize as i64);
        match self.0 {
            Moves::HexOddR => (row, 2 * col + (row & 1)),
            Moves::HexEvenR => (row, 2 * col - (row & 1)),
            Moves::HexOddQ => (col, 2 * row + (col & 1)),
            Moves::HexEvenQ => (col, 2 * row - (col & 1)),
            Moves::HexAxial => (row, 2 * col + row),
            _ => (row, col),
        }
    }

    /// The cell that has a centre.
    #[inline]
    pub fn cell(self, (line, along): Point) -> Cell {
        let (row, col) = match self.0 {
            Moves::HexOddR => (line, along >> 1),
            Moves::HexEvenR => (line, (along + 1) >> 1),
            Moves::HexOddQ => (along >> 1, line),
            Moves::HexEvenQ => ((along + 1) >> 1, line),
            Moves::HexAxial => (line, (along - line) >> 1),
            _ => (line, along),
        };
        Cell::new(row as usize, col as usize)
    }

    /// The way from one centre to another. Steps that go straight on have the same.
    #[inline]
    pub fn between(self, from: Cell, to: Cell) -> Point {
        let (from, to) = (self.centre(from), self.centre(to));
        (to.0 - from.0, to.1 - from.1)
    }

    /// The positions of the two ends of a route, and of the cells at which it turns.
    pub fn turns(self, cells: &[Cell]) -> impl Iterator<Item = usize> {
        (0..cells.len()).filter(move |&at| {
            at == 0
                || at + 1 == cells.len()
                || self.between(cells[at - 1], cells[at]) != self.between(cells[at], cells[at + 1])
        })
    }
}

impl Moves {
    /// Where a point lies, in steps down and right, once the lines of hexagons are shifted and drawn
    /// together. The point is in rows and columns, with the middle of the first cell at 0.5, 0.5.
    pub fn in_plane(self, [row, col]: [f64; 2]) -> [f64; 2] {
        /// The distance between two lines of hexagons whose centres are one apart.
        const LINE_SPACING: f64 = 0.866_025_403_784_438_6;
        let lattice = Lattice::of(self);
        let index = |line: f64| line.floor() as i32 as usize;
        let shift = |first: Cell| lattice.centre(first).1 as f64 / 2.0;
        match self {
            _ if lattice == Lattice::SQUARES => [row, col],
            Self::HexOddQ | Self::HexEvenQ => {
                [row + shift(Cell::new(0, index(col))), col * LINE_SPACING]
            }
            _ => [row * LINE_SPACING, col + shift(Cell::new(index(row), 0))],
        }
    }
}

//! A border of walls round a grid, which spares the plain searches all tests for the edge.

use crate::map::{MOVES, Map};
use ignatius::Cell;

#[derive(Clone, Copy)]
pub struct Padded {
    rows: usize,
    stride: usize,
    /// What each of [`MOVES`] adds to an index.
    pub offsets: [isize; 8],
}

impl Padded {
    pub fn new(map: &Map) -> Self {
        let stride = map.cols + 2;
        Self {
            rows: map.rows + 2,
            stride,
            offsets: MOVES.map(|(down, right)| down * stride as isize + right),
        }
    }

    pub fn pad<T: Copy>(&self, values: &[T], wall: T) -> Vec<T> {
        let mut padded = Vec::with_capacity(self.rows * self.stride);
        padded.resize(self.stride + 1, wall);
        for row in values.chunks(self.stride - 2) {
            padded.extend_from_slice(row);
            padded.extend([wall; 2]);
        }
        padded.resize(self.rows * self.stride, wall);
        padded
    }

    pub fn unpad<T: Copy>(&self, padded: &[T]) -> Vec<T> {
        let rows = padded.chunks(self.stride).take(self.rows - 1).skip(1);
        let inner: Vec<_> = rows.map(|row| &row[1..self.stride - 1]).collect();
        inner.concat()
    }

    pub fn index(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride + cell.col + 1
    }

    pub fn cell(&self, index: usize) -> Cell {
        Cell::new(index / self.stride - 1, index % self.stride - 1)
    }

    /// The route's cells, given the move by which the search reached each index.
    pub fn trace(&self, from: Cell, to: Cell, came_by: impl Fn(usize) -> u8) -> Vec<Cell> {
        let (mut cell, mut cells) = (to, vec![to]);
        while cell != from {
            let (down, right) = MOVES[usize::from(came_by(self.index(cell)))];
            cell.row = cell.row.wrapping_add_signed(-down);
            cell.col = cell.col.wrapping_add_signed(-right);
            cells.push(cell);
        }
        cells.reverse();
        cells
    }
}

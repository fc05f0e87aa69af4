//! Planes of one shape: the slices of a volume, or the floors of a building.

use super::cell::{Cell, MAX_CELLS, MAX_SIDE, Shape};
use super::error::Error;
use super::memory;
use crate::simd::SIDE;

/// The fewest rows of walls between two planes. No move that the sweeps take can cross so many.
const GAP: usize = 2;

/// Where the planes of a [stacked](crate::Grid::with_planes) grid lie among its rows.
///
/// They lie one below the other, with a few rows of walls between them. So a [`Cell`] names a place in
/// any plane, and every query takes and gives cells as on a flat grid. This converts them.
///
/// ```
/// let stack = ignatius::Stack::new(3, 10, 20)?;
/// let cell = stack.cell(2, 9, 0)?;
/// assert_eq!(stack.place(cell), (2, 9, 0));
/// assert!(stack.cell(2, 10, 0).is_err());
/// # Ok::<(), ignatius::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stack {
    pub(crate) planes: usize,
    /// The shape of each.
    pub(crate) plane: Shape,
    /// The rows from the top of one plane to the top of the next. Each starts a new row of tiles.
    pub(crate) pitch: usize,
}

impl Stack {
    /// Checks a size, and allocates nothing.
    ///
    /// # Errors
    /// [`Error::StackSize`] if a side is zero, or if the planes are too large for one grid. Each takes
    /// its rows and two more, rounded up to a multiple of 16.
    pub fn new(planes: usize, rows: usize, cols: usize) -> Result<Self, Error> {
        let refusal = Error::StackSize {
            shape: (planes, rows, cols),
        };
        if ![planes, rows, cols]
            .iter()
            .all(|side| (1..=MAX_SIDE).contains(side))
        {
            return Err(refusal);
        }
        let pitch = (rows + GAP).next_multiple_of(SIDE);
        let all_rows = (planes - 1) as u64 * pitch as u64 + rows as u64;
        if all_rows > MAX_SIDE as u64 || all_rows * cols as u64 > MAX_CELLS as u64 {
            return Err(refusal);
        }
        let plane = Shape { rows, cols };
        Ok(Self {
            planes,
            plane,
            pitch,
        })
    }

    /// The number of planes, and the rows and the columns of each.
    pub fn shape(self) -> (usize, usize, usize) {
        (self.planes, self.plane.rows, self.plane.cols)
    }

    /// The grid's cell for a place in a plane.
    ///
    /// # Errors
    /// [`Error::OutsideStack`].
    pub fn cell(self, plane: usize, row: usize, col: usize) -> Result<Cell, Error> {
        match plane < self.planes && self.plane.contains(Cell::new(row, col)) {
            true => Ok(Cell::new(plane * self.pitch + row, col)),
            false => Err(Error::OutsideStack {
                place: (plane, row, col),
                shape: self.shape(),
            }),
        }
    }

    /// The plane of a grid's cell, and its row and column there.
    #[inline]
    pub fn place(self, cell: Cell) -> (usize, usize, usize) {
        (cell.row / self.pitch, cell.row % self.pitch, cell.col)
    }

    /// The [place](Self::place) of one of a route's [points](crate::Route::points).
    pub fn place_point(self, [row, col]: [f64; 2]) -> [f64; 3] {
        let (plane, own_row, _) = self.place(Cell::new(row.round() as usize, 0));
        [plane as f64, own_row as f64 + (row - row.round()), col]
    }

    /// A cell's plane, and the cell as it would be on a flat grid.
    #[inline]
    pub(crate) fn split(self, cell: Cell) -> (usize, Cell) {
        let (plane, row, col) = self.place(cell);
        (plane, Cell::new(row, col))
    }

    /// The shape of the whole grid, with the walls between the planes.
    pub(crate) fn sheet(self) -> Shape {
        Shape {
            rows: (self.planes - 1) * self.pitch + self.plane.rows,
            ..self.plane
        }
    }

    /// The rows of tiles from one plane to the next.
    pub(crate) fn tile_pitch(self) -> i32 {
        (self.pitch / SIDE) as i32
    }

    /// The cells in all the planes.
    pub(crate) fn len(self) -> usize {
        self.planes * self.plane.len()
    }

    /// The grid's row for a row that is counted through the planes alone.
    pub(crate) fn sheet_row(self, row: usize) -> usize {
        row / self.plane.rows * self.pitch + row % self.plane.rows
    }

    /// Moves the values of each plane's cells to their places in the grid, with `fill` between them.
    pub(crate) fn spread<T: Copy>(self, values: &mut Vec<T>, fill: T) -> Result<(), Error> {
        Error::unless_length(self.len(), values.len())?;
        memory::grow(values, self.sheet().len(), fill)?;
        let (area, stride) = (self.plane.len(), self.pitch * self.plane.cols);
        for plane in (1..self.planes).rev() {
            values.copy_within(plane * area..(plane + 1) * area, plane * stride);
            values[(plane - 1) * stride + area..plane * stride].fill(fill);
        }
        Ok(())
    }

    /// The reverse of [`Self::spread`].
    pub(crate) fn gather<T: Copy>(self, values: &mut Vec<T>) {
        let (area, stride) = (self.plane.len(), self.pitch * self.plane.cols);
        for plane in 1..self.planes {
            values.copy_within(plane * stride..plane * stride + area, plane * area);
        }
        values.truncate(self.len());
    }
}

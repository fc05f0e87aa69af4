//! Cells as Python names them: `(row, col)` on a flat grid, and `(plane, row, col)` in a stack.

use crate::convert::{collect, raise};
use ignatius::{Cell, Error, Field, Stack};
use numpy::{PyArray1, PyArray2, PyReadonlyArray2, prelude::*};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::iter::repeat_n;

/// One cell, or the shape of a grid.
#[derive(Clone, Copy, IntoPyObject)]
pub enum Place {
    Flat(usize, usize),
    InPlane(usize, usize, usize),
}

impl<'py> FromPyObject<'_, 'py> for Place {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if value.cast::<PyTuple>()?.len() == 2 {
            let (row, col) = value.extract()?;
            return Ok(Self::Flat(row, col));
        }
        let (plane, row, col) = value.extract()?;
        Ok(Self::InPlane(plane, row, col))
    }
}

/// Converts between a grid's cells and Python's, which the Python side has checked to be inside it.
#[derive(Clone, Copy)]
pub struct Layout(pub Option<Stack>);

impl Layout {
    pub const FLAT: Self = Self(None);

    /// That of an array with this shape. It refuses a stack that is too large.
    pub fn of_shape(shape: &[usize]) -> PyResult<Self> {
        match *shape {
            [planes, rows, cols] => Ok(Self(Some(Stack::new(planes, rows, cols).map_err(raise)?))),
            _ => Ok(Self::FLAT),
        }
    }

    /// The numbers that name one cell.
    pub fn axes(self) -> usize {
        if self.0.is_some() { 3 } else { 2 }
    }

    pub fn shape(self, grid: &ignatius::Grid) -> Place {
        match self.0.map(Stack::shape) {
            Some((planes, rows, cols)) => Place::InPlane(planes, rows, cols),
            None => Place::Flat(grid.rows(), grid.cols()),
        }
    }

    /// The grid's rows that hold Python's cells, in order. The others are the walls between planes.
    pub fn rows(self, grid: &ignatius::Grid) -> impl Iterator<Item = usize> + use<> {
        (0..grid.rows()).filter(move |&row| {
            self.0
                .is_none_or(|stack| stack.place(Cell::new(row, 0)).1 < stack.shape().1)
        })
    }

    pub fn cell(self, place: Place) -> PyResult<Cell> {
        match (self.0, place) {
            (None, Place::Flat(row, col)) => Ok(Cell::new(row, col)),
            (Some(stack), Place::InPlane(plane, row, col)) => {
                stack.cell(plane, row, col).map_err(raise)
            }
            _ => Err(self.wrong_axes()),
        }
    }

    pub fn place(self, cell: Cell) -> Place {
        match self.0.map(|stack| stack.place(cell)) {
            Some((plane, row, col)) => Place::InPlane(plane, row, col),
            None => Place::Flat(cell.row, cell.col),
        }
    }

    /// The cells of an array that has one in each row.
    pub fn cells(self, array: &PyReadonlyArray2<i64>) -> PyResult<Vec<Cell>> {
        self.list(array, |cell| cell)
    }

    /// What `make` gives for each of the [`Self::cells`].
    pub fn list<T>(
        self,
        array: &PyReadonlyArray2<i64>,
        make: impl Fn(Cell) -> T,
    ) -> PyResult<Vec<T>> {
        if array.shape()[1] != self.axes() {
            return Err(self.wrong_axes());
        }
        let numbers = array.as_slice()?;
        let Some(stack) = self.0 else {
            let cell = |&[row, col]: &[i64; 2]| make(Cell::new(row as usize, col as usize));
            return collect(numbers.as_chunks().0.iter().map(cell)).map_err(raise);
        };
        let (places, mut list) = (numbers.as_chunks().0, Vec::new());
        list.try_reserve_exact(places.len())
            .map_err(|_| raise(Error::OutOfMemory))?;
        for &[plane, row, col] in places {
            let cell = stack.cell(plane as usize, row as usize, col as usize);
            list.push(make(cell.map_err(raise)?));
        }
        Ok(list)
    }

    /// A new array with a cell in each row.
    pub fn array(
        self,
        py: Python<'_>,
        cells: impl Iterator<Item = Cell>,
    ) -> PyResult<Bound<'_, PyArray2<i64>>> {
        let cells = Vec::from_iter(cells);
        let mut numbers = vec![0; cells.len() * self.axes()];
        self.write(cells.iter().copied(), &mut numbers);
        PyArray1::from_vec(py, numbers).reshape([cells.len(), self.axes()])
    }

    /// A new array with a point of a route's line in each row.
    pub fn points<'py>(
        self,
        py: Python<'py>,
        points: &[[f64; 2]],
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let numbers = match self.0 {
            None => points.as_flattened().to_vec(),
            Some(stack) => {
                Vec::from_iter(points.iter().flat_map(|&point| stack.place_point(point)))
            }
        };
        PyArray1::from_vec(py, numbers).reshape([points.len(), self.axes()])
    }

    /// Writes to the memory of an [`Self::array`].
    pub fn write(self, cells: impl Iterator<Item = Cell>, out: &mut [i64]) {
        let Some(stack) = self.0 else {
            for (out, cell) in out.as_chunks_mut().0.iter_mut().zip(cells) {
                *out = [cell.row as i64, cell.col as i64];
            }
            return;
        };
        for (out, cell) in out.as_chunks_mut().0.iter_mut().zip(cells) {
            *out = <[usize; 3]>::from(stack.place(cell)).map(|number| number as i64);
        }
    }

    fn wrong_axes(self) -> PyErr {
        pyo3::exceptions::PyValueError::new_err(format!("a cell has {} numbers", self.axes()))
    }
}

/// [`Field::copy_steps_row`], with the planes that each step crosses before its rows and columns.
pub fn copy_steps_in_planes(
    (stack, rows_wrap): (Stack, bool),
    field: &Field,
    row: usize,
    out: &mut [[i32; 3]],
) -> Result<(), Error> {
    let mut steps = collect(repeat_n([0; 2], out.len()))?;
    field.copy_steps_row(row, &mut steps)?;
    let (plane, own_row, _) = stack.place(Cell::new(row, 0));
    let rows = 0..stack.shape().1 as i32;
    for (col, (out, [down, right])) in out.iter_mut().zip(steps).enumerate() {
        *out = [0, down, right];
        if rows.contains(&(own_row as i32 + down)) {
            continue;
        }
        // A step past a plane's first or last row leads to another plane, unless it wraps.
        let end = match rows_wrap {
            true => field.next_step((row, col))?,
            false => Some(Cell::new(row.wrapping_add_signed(down as isize), col)),
        };
        if let Some((end_plane, end_row, _)) = end.map(|end| stack.place(end))
            && end_plane != plane
        {
            let by = |from: usize, to: usize| to as i32 - from as i32;
            *out = [by(plane, end_plane), by(own_row, end_row), right];
        }
    }
    Ok(())
}

/// Refuses a 3-D array that is too large for a grid, before anything is copied.
#[pyfunction]
pub fn check_planes(planes: usize, rows: usize, cols: usize) -> PyResult<()> {
    Layout::of_shape(&[planes, rows, cols]).map(drop)
}

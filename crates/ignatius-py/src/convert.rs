//! Numbers, cells and errors on their way between Python and the library.

use ignatius::{Cell, Cost, Error, Source};
use numpy::{Element, PyArray1, PyArray2, PyReadonlyArray2, prelude::*};
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyOverflowError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList};

pub type Pair = (usize, usize);

/// A Python `int` or `float`.
#[derive(Clone, Copy)]
pub struct Number(pub Cost);

impl<'py> FromPyObject<'_, 'py> for Number {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if value.is_instance_of::<PyInt>()
            && let Ok(exact) = value.extract::<i128>()
        {
            return Ok(Self(exact.into()));
        }
        Ok(Self(value.extract::<f64>()?.into()))
    }
}

/// How a grid's numbers are given to Python.
#[derive(Clone, Copy, PartialEq)]
pub enum Totals {
    /// Integers where the library has them exactly.
    AsComputed,
    /// Always floats: the user's weights were floats, even if they are stored as bytes.
    Floats,
}

#[derive(IntoPyObject)]
pub enum Total {
    Small(i64),
    Large(i128),
    Float(f64),
}

impl Totals {
    pub fn of(self, cost: Cost) -> Total {
        match cost.exact().filter(|_| self == Self::AsComputed) {
            Some(exact) => i64::try_from(exact).map_or(Total::Large(exact), Total::Small),
            None => Total::Float(cost.to_f64()),
        }
    }
}

/// The cells of an array of shape (n, 2), none of them negative.
pub fn cells(array: &PyReadonlyArray2<i64>) -> PyResult<Vec<Cell>> {
    collect(each_cell(array)?).map_err(raise)
}

fn each_cell(array: &PyReadonlyArray2<i64>) -> PyResult<impl ExactSizeIterator<Item = Cell>> {
    let (pairs, _) = array.as_slice()?.as_chunks();
    let cell = |&[row, col]: &[i64; 2]| Cell::new(row as usize, col as usize);
    Ok(pairs.iter().map(cell))
}

/// Pairs cells with as many start values: a list of numbers, or an array of a 64-bit type.
pub fn sources(
    cells: &PyReadonlyArray2<i64>,
    start_values: Option<&Bound<PyAny>>,
) -> PyResult<Vec<Source>> {
    fn paired<T: Element + Copy + Into<Cost>>(
        cells: impl ExactSizeIterator<Item = Cell>,
        values: &Bound<PyArray1<T>>,
    ) -> PyResult<Vec<Source>> {
        let values = values.try_readonly()?;
        let pairs = cells.zip(values.as_slice()?);
        collect(pairs.map(|(cell, &start)| Source::new(cell, start))).map_err(raise)
    }
    let cells = each_cell(cells)?;
    match start_values {
        None => collect(cells.map(Source::from)).map_err(raise),
        Some(values) => {
            if let Ok(list) = values.cast::<PyList>() {
                let mut sources = collect(cells.map(Source::from)).map_err(raise)?;
                for (source, start) in sources.iter_mut().zip(list) {
                    *source = Source::new(source.cell(), start.extract::<Number>()?.0);
                }
                Ok(sources)
            } else if let Ok(floats) = values.cast::<PyArray1<f64>>() {
                paired(cells, floats)
            } else if let Ok(signed) = values.cast::<PyArray1<i64>>() {
                paired(cells, signed)
            } else {
                paired(cells, values.cast::<PyArray1<u64>>()?)
            }
        }
    }
}

/// Pairs cells with as many weights, given as start values are.
pub fn edits(
    cells: &PyReadonlyArray2<i64>,
    weights: &Bound<PyAny>,
) -> PyResult<impl Iterator<Item = (Cell, Cost)> + use<>> {
    let pairs = sources(cells, Some(weights))?.into_iter();
    Ok(pairs.map(|pair| (pair.cell(), pair.start())))
}

/// A new array of shape (n, 2).
pub fn cell_array(
    py: Python<'_>,
    cells: impl Iterator<Item = Cell>,
) -> PyResult<Bound<'_, PyArray2<i64>>> {
    let flat: Vec<_> = cells
        .flat_map(|cell| [cell.row as i64, cell.col as i64])
        .collect();
    let count = flat.len() / 2;
    PyArray1::from_vec(py, flat).reshape([count, 2])
}

/// Writes cells to the memory of an array of shape (n, 2).
pub fn write_cells(cells: impl Iterator<Item = Cell>, out: &mut [i64]) {
    for (out, cell) in out.as_chunks_mut().0.iter_mut().zip(cells) {
        *out = [cell.row as i64, cell.col as i64];
    }
}

/// `Iterator::collect` that reports a lack of memory instead of aborting.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len())?;
    list.extend(items);
    Ok(list)
}

pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Outside { .. } => PyIndexError::new_err(message),
        Error::Overflow => PyOverflowError::new_err(message),
        Error::OutOfMemory => PyMemoryError::new_err(message),
        Error::Cancelled => Python::attach(PyErr::fetch),
        _ => PyValueError::new_err(message),
    }
}

//! Numbers and errors on their way between Python and the library.

use ignatius::{Cost, Error, Rules, Wrap};
use pyo3::exceptions::{PyIndexError, PyMemoryError, PyOverflowError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyInt;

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

/// Whether the rows wrap, and whether the columns do.
pub fn joined_edges(rules: Rules) -> (bool, bool) {
    let wrap = rules.wrap();
    let joins = |edges| wrap == edges || wrap == Wrap::Both;
    (joins(Wrap::Rows), joins(Wrap::Cols))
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
        Error::Outside { .. } | Error::OutsideStack { .. } => PyIndexError::new_err(message),
        Error::Overflow => PyOverflowError::new_err(message),
        Error::OutOfMemory => PyMemoryError::new_err(message),
        // A signal handler's own exception comes before this.
        Error::Cancelled => pyo3::exceptions::PyKeyboardInterrupt::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

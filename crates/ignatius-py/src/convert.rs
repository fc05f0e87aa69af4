//! Numbers, sources and errors on their way between Python and the library.

use crate::layout::Layout;
use ignatius::{Cell, Cost, Error, Source};
use numpy::{Element, PyArray1, PyReadonlyArray2, prelude::*};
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

/// Pairs cells with as many start values: a list of numbers, or an array of a 64-bit type.
pub fn sources(
    layout: Layout,
    cells: &PyReadonlyArray2<i64>,
    start_values: Option<&Bound<PyAny>>,
) -> PyResult<Vec<Source>> {
    fn pair<T: Element + Copy + Into<Cost>>(
        sources: &mut [Source],
        values: &Bound<PyArray1<T>>,
    ) -> PyResult<()> {
        for (source, &start) in sources.iter_mut().zip(values.try_readonly()?.as_slice()?) {
            *source = Source::new(source.cell(), start);
        }
        Ok(())
    }
    let mut sources = layout.list(cells, Source::from)?;
    let Some(values) = start_values else {
        return Ok(sources);
    };
    if let Ok(list) = values.cast::<PyList>() {
        for (source, start) in sources.iter_mut().zip(list) {
            *source = Source::new(source.cell(), start.extract::<Number>()?.0);
        }
    } else if let Ok(floats) = values.cast::<PyArray1<f64>>() {
        pair(&mut sources, floats)?;
    } else if let Ok(signed) = values.cast::<PyArray1<i64>>() {
        pair(&mut sources, signed)?;
    } else {
        pair(&mut sources, values.cast::<PyArray1<u64>>()?)?;
    }
    Ok(sources)
}

/// Pairs cells with as many weights, given as start values are.
pub fn edits(
    layout: Layout,
    cells: &PyReadonlyArray2<i64>,
    weights: &Bound<PyAny>,
) -> PyResult<impl Iterator<Item = (Cell, Cost)> + use<>> {
    let pairs = sources(layout, cells, Some(weights))?.into_iter();
    Ok(pairs.map(|pair| (pair.cell(), pair.start())))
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
        Error::Cancelled => Python::attach(PyErr::fetch),
        _ => PyValueError::new_err(message),
    }
}

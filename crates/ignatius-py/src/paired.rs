//! Cells that each come with a number: a source's start value, or a new weight.

use crate::convert::Number;
use crate::layout::Layout;
use ignatius::{Cell, Cost, Source};
use numpy::{Element, PyArray1, PyReadonlyArray2, prelude::*};
use pyo3::prelude::*;
use pyo3::types::PyList;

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
) -> PyResult<Vec<(Cell, Cost)>> {
    let pairs = sources(layout, cells, Some(weights))?.into_iter();
    Ok(pairs.map(|pair| (pair.cell(), pair.start())).collect())
}

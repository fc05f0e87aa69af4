//! Links, and the pairs of cells that name them, between Python and the library.

use crate::convert::{Number, collect, raise};
use crate::layout::{Layout, Place};
use ignatius::{Cell, Cost};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

pub type Given = Vec<(Place, Place, Number)>;

pub fn links(layout: Layout, given: Given) -> PyResult<Vec<(Cell, Cell, Cost)>> {
    let in_grid =
        |(from, to, cost): (_, _, Number)| Ok((layout.cell(from)?, layout.cell(to)?, cost.0));
    given.into_iter().map(in_grid).collect()
}

/// `ends` lists each pair's first cell and then its second.
pub fn pairs(layout: Layout, ends: &PyReadonlyArray2<i64>) -> PyResult<Vec<(Cell, Cell)>> {
    let ends = layout.cells(ends)?;
    collect(ends.as_chunks().0.iter().map(|&[from, to]| (from, to))).map_err(raise)
}

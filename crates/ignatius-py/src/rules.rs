//! All a grid's rules, from its rulebook and the arrays that Python has checked.

use crate::advice::refuse;
use crate::convert::{collect, raise};
use crate::ground::Ground;
use crate::layout::Layout;
use crate::links;
use crate::rulebook::Rulebook;
use ignatius::{Error, Grid};
use ignatius_geo::Remark;
use numpy::PyReadonlyArrayDyn;
use pyo3::prelude::*;

/// Python's `Rules`: the rulebook, the blocked moves, the links, the elevation and the ground.
#[derive(FromPyObject)]
pub struct Rules<'py>(
    PyRef<'py, Rulebook>,
    Vec<((isize, isize), PyReadonlyArrayDyn<'py, bool>)>,
    links::Given,
    Option<Heights<'py>>,
    Option<PyRef<'py, Ground>>,
);

#[derive(FromPyObject)]
enum Heights<'py> {
    F32(PyReadonlyArrayDyn<'py, f32>),
    F64(PyReadonlyArrayDyn<'py, f64>),
}

impl Rules<'_> {
    /// Gives a grid these rules, and refuses any mix of them that makes no sense.
    pub fn apply(self, grid: Grid) -> PyResult<Grid> {
        let Self(rulebook, blocked, links, elevation, ground) = self;
        let links = links::links(Layout(grid.stack()), links)?;
        let mut book = rulebook.0.clone().with_links(links).map_err(raise)?;
        for (offset, mask) in &blocked {
            book = book
                .with_blocked(*offset, mask.as_slice()?)
                .map_err(raise)?;
        }
        book = match &elevation {
            Some(Heights::F32(heights)) => elevated(book, heights.as_slice()?),
            Some(Heights::F64(heights)) => elevated(book, heights.as_slice()?),
            None => Ok(book),
        }
        .map_err(raise)?;
        let grid = grid.with_rulebook(book).map_err(raise)?;
        // The lengths come apart from the rest, since a refusal of them has a remedy of its own.
        match ground.and_then(|ground| ground.ground.lengths.clone()) {
            Some(lengths) => grid
                .with_step_lengths(lengths)
                .map_err(Remark::unmeasurable)
                .map_err(refuse),
            None => Ok(grid),
        }
    }
}

fn elevated<H: ignatius::Weight>(
    book: ignatius::Rulebook,
    heights: &[H],
) -> Result<ignatius::Rulebook, Error> {
    book.with_elevation(collect(heights.iter().copied())?)
}

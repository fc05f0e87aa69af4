//! A route to find, as a file lists it.

use ignatius::Cell;

/// A route to find.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    /// Its line in the file, from 1.
    pub line: usize,
    /// The start.
    pub from: Cell,
    /// The goal.
    pub to: Cell,
    /// The cost that the file gives for it.
    pub expected: Option<f64>,
}

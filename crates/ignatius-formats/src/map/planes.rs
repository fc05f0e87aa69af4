//! Maps that are stacks of planes: volumes and floors.

use crate::error::{Result, bail};
use crate::raster::spacing::metres_in_unit;
use crate::{ErrorKind, Map};
use ignatius::{Cell, Stack};
use ignatius_geo::Topic;
use std::fmt;

/// A cell as users count it. It prints as `row,col`, or in a stack as `plane,row,col`.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub(crate) stack: Option<Stack>,
    pub(crate) cell: Cell,
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.stack.map(|stack| stack.place(self.cell)) {
            Some((plane, row, col)) => write!(f, "{plane},{row},{col}"),
            None => write!(f, "{},{}", self.cell.row, self.cell.col),
        }
    }
}

impl serde::Serialize for Address {
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        match self.stack {
            Some(stack) => stack.place(self.cell).serialize(serializer),
            None => (self.cell.row, self.cell.col).serialize(serializer),
        }
    }
}

impl Map {
    /// The number of planes, if it is a stack.
    pub fn planes(&self) -> Option<usize> {
        self.grid.stack().map(|stack| stack.shape().0)
    }

    /// Whether its moves lead from one plane to the next. Other stacks are floors.
    pub fn is_volume(&self) -> bool {
        self.grid.rules().moves().are_in_volume()
    }

    /// The number of cells in all its planes.
    pub fn cells(&self) -> usize {
        self.planes().unwrap_or(1) * self.rows() * self.cols()
    }

    /// A cell of the grid, as it is printed.
    pub fn address(&self, cell: Cell) -> Address {
        Address {
            stack: self.grid.stack(),
            cell,
        }
    }

    /// A point of a route's line as users count it: its row and column, in a stack after its plane.
    pub(crate) fn point_address(&self, point: [f64; 2]) -> Vec<f64> {
        match self.grid.stack() {
            Some(stack) => stack.place_point(point).into(),
            None => point.into(),
        }
    }

    /// The grid's row for one that is counted through the planes, as files list them.
    pub(crate) fn grid_row(&self, listed: usize) -> usize {
        let rows = self.rows();
        let cell = self
            .grid
            .stack()
            .and_then(|stack| stack.cell(listed / rows, listed % rows, 0).ok());
        cell.map_or(listed, |cell| cell.row)
    }

    /// As [`Grid::with_depth`](ignatius::Grid::with_depth). A TIFF that is written keeps it.
    pub fn with_depth(mut self, depth: f64) -> Result<Self> {
        (self.grid, self.depth) = (self.grid.with_depth(depth)?, Some(depth));
        Ok(self)
    }

    /// The distance between planes, between rows and between columns.
    pub(crate) fn cell_sizes(&self) -> [f64; 3] {
        let (height, width) = self.grid.rules().cell_size();
        [self.depth.unwrap_or(height), height, width]
    }

    /// The same as the file gives them, if it does, in its own unit or `in_metres`.
    pub(crate) fn stated_sizes(&self, in_metres: bool) -> Result<Option<[f64; 3]>> {
        let Some(spacing) = &self.spacing else {
            return Ok(None);
        };
        match spacing.unit.as_deref().and_then(metres_in_unit) {
            _ if !in_metres => Ok(Some(spacing.sizes)),
            Some(metres) => Ok(Some(spacing.sizes.map(|size| size * metres))),
            None => {
                bail!(ErrorKind::Ground(Topic::CellSize) => "the size of its cells is in no known unit, and speeds need metres")
            }
        }
    }

    /// Fails for a stack, which a `format` has no way to hold.
    pub(crate) fn check_flat(&self, format: &str) -> std::io::Result<()> {
        match self.planes() {
            Some(_) => Err(std::io::Error::other(format!(
                "{format} cannot hold a stack of planes"
            ))),
            None => Ok(()),
        }
    }
}

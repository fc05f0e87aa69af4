//! A grid that can be edited, and can still give the weights that an earlier field was found on.
//!
//! A field needs them only if it is pickled. Were it to keep the grid itself, the next edit would
//! have to copy all of it. So it keeps a place in a log of the weights that edits have replaced.

use crate::search::lock;
use ignatius::{Cell, Cost, Error, Grid};
use pyo3::Python;
use std::sync::{Arc, Mutex};

/// A cell and the weight that it had, or `None` for a wall.
type Undo = (Cell, Option<Cost>);

/// A run of edits.
struct Epoch {
    /// The grid after the last of them. A query shares it, and an edit meanwhile makes a copy.
    grid: Arc<Grid>,
    log: Vec<Undo>,
}

/// The grid as it is now.
pub struct History {
    epoch: Arc<Mutex<Epoch>>,
    /// If the weights were narrowed, the least weight that no longer fits.
    pub ceiling: Option<u64>,
}

/// The grid as it once was.
pub struct Version {
    epoch: Arc<Mutex<Epoch>>,
    edits: usize,
}

impl History {
    pub fn new(grid: Arc<Grid>, ceiling: Option<u64>) -> Self {
        let log = Vec::new();
        Self {
            epoch: Arc::new(Mutex::new(Epoch { grid, log })),
            ceiling,
        }
    }

    pub fn grid(&self, py: Python) -> Arc<Grid> {
        Arc::clone(&lock(py, &self.epoch).grid)
    }

    pub fn version(&self, py: Python) -> Version {
        Version {
            epoch: Arc::clone(&self.epoch),
            edits: lock(py, &self.epoch).log.len(),
        }
    }

    /// An edit that the log cannot hold. Any old fields keep the grid as it was.
    pub fn change<T>(&mut self, py: Python, edit: impl FnOnce(&mut Grid) -> T) -> T {
        if Arc::strong_count(&self.epoch) > 1 {
            *self = Self::new(self.grid(py), self.ceiling);
        }
        edit(Arc::make_mut(&mut lock(py, &self.epoch).grid))
    }

    /// Amortised O(1).
    pub fn set(&mut self, py: Python, cell: Cell, weight: Cost) -> Result<(), Error> {
        let is_watched = Arc::strong_count(&self.epoch) > 1;
        let mut epoch = lock(py, &self.epoch);
        if !is_watched {
            epoch.log.clear();
        } else if size_of_val(&epoch.log[..]) < epoch.grid.rows() * epoch.grid.cols() {
            let undo = (cell, epoch.grid.get(cell));
            epoch.log.try_reserve(1)?;
            epoch.log.push(undo);
        } else {
            // The log takes a byte a cell, as a copy would. The old fields keep this epoch.
            let grid = Arc::clone(&epoch.grid);
            drop(epoch);
            *self = Self::new(grid, self.ceiling);
            epoch = lock(py, &self.epoch);
        }
        Arc::make_mut(&mut epoch.grid).set(cell, weight)
    }
}

impl Version {
    pub fn grid(&self, py: Python) -> Result<Grid, Error> {
        let epoch = lock(py, &self.epoch);
        let mut grid = Grid::clone(&epoch.grid);
        for &(cell, weight) in epoch.log[self.edits..].iter().rev() {
            match weight {
                Some(weight) => grid.set(cell, weight)?,
                None => grid.set_wall(cell)?,
            }
        }
        Ok(grid)
    }
}

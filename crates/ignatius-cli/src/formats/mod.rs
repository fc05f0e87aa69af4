//! The files that grids, routes and fields come in: a module a format.
//!
//! A command flattens [`GridArgs`] into its arguments and calls [`GridArgs::load`] for a [`Map`].
//! [`EndArgs`] adds `--from` and `--to`.

mod args;
mod detect;
mod ends;
mod esri;
mod fields;
mod geo;
mod geotiff;
mod legend;
mod lines;
pub mod lists;
mod maze;
pub mod messages;
mod movingai;
mod npy;
mod number;
mod png;
pub mod routes;
mod rules;
mod sample;
mod scenario;
mod source;
pub mod surface;
mod table;
mod text;
mod weights;

pub use args::{GridArgs, Loaded};
pub use detect::Format;
pub use ends::{EndArgs, Place};
pub use geo::Georeference;
pub use source::{Source, extension_of, name_of};

use anyhow::{Context, Result, ensure};
use ignatius::{Cell, Charge, Cost, Grid};

/// A grid as a file gave it, with its rules set.
pub struct Map {
    pub grid: Grid,
    pub format: Format,
    pub geo: Option<Georeference>,
}

impl Map {
    /// The cell at `place`, which must be inside the grid.
    pub fn locate(&self, place: Place) -> Result<Cell> {
        let (rows, cols) = (self.grid.rows(), self.grid.cols());
        match place {
            Place::Cell(cell) => {
                ensure!(
                    cell.row < rows && cell.col < cols,
                    "cell {},{} is outside the grid, whose rows are 0 to {} and columns 0 to {}",
                    cell.row,
                    cell.col,
                    rows - 1,
                    cols - 1
                );
                Ok(cell)
            }
            Place::Point(point) => (self.geo.as_ref())
                .context("the grid has no map coordinates; give a row and a column instead")?
                .cell_at(point, rows, cols),
        }
    }

    /// `cost`, plus the fight with any monster on `start`: a maze's one rule that is not a weight.
    pub fn with_first_fight(&self, start: Cell, cost: Cost) -> Cost {
        let rules = self.grid.rules();
        if self.format != Format::Maze || rules.charge_start() || rules.charge() != Charge::Enter {
            return cost;
        }
        let seconds = self
            .grid
            .get(start)
            .and_then(Cost::exact)
            .map_or(0, |weight| weight - 1);
        match cost.exact() {
            Some(exact) => (exact + seconds).into(),
            None => (cost.to_f64() + seconds as f64).into(),
        }
    }
}

/// What the user has said about how to read a grid file.
struct Reading {
    legend: legend::Legend,
    table: table::TableArgs,
    /// From 1.
    band: Option<usize>,
    max_cells: u64,
}

/// What a reader returns.
struct Raster {
    weights: weights::Weights,
    cols: usize,
    geo: Option<Georeference>,
}

impl Raster {
    fn new(weights: weights::Weights, cols: usize) -> Self {
        Self {
            weights,
            cols,
            geo: None,
        }
    }
}

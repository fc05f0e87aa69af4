//! The weights that routes are traced and priced on.
//!
//! A field must outlive changes to its grid. A large one shares the grid's weights, which the grid
//! copies when it next changes. A small one copies the few tiles that it covers, so that neither
//! side pays for the whole grid.

use super::tiles::{SIDE, Tiles, tile_of};
use crate::weights::{Weights, with_store};
use crate::{Cell, Cost, Error, Grid, memory};
use std::sync::Arc;

/// A tile with a rim of one cell, which holds all the neighbours of its cells.
const PATCH: usize = SIDE + 2;

pub(crate) struct Ground {
    pub rows: usize,
    pub cols: usize,
    weights: Arc<Weights>,
    /// If the weights are patches, the tiles that they belong to.
    patches: Option<Tiles>,
}

/// Where a cell's weight is.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    index: usize,
    stride: isize,
}

impl Spot {
    /// The index of the weight at an offset of at most one cell, which must be in the grid.
    #[inline(always)]
    pub fn index(self, (down, right): (isize, isize)) -> usize {
        self.index.wrapping_add_signed(down * self.stride + right)
    }
}

impl Ground {
    pub fn whole(rows: usize, cols: usize, weights: Arc<Weights>) -> Self {
        Self {
            rows,
            cols,
            weights,
            patches: None,
        }
    }

    pub(super) fn patches(grid: &Grid, tiles: Tiles) -> Result<Self, Error> {
        let (rows, cols) = (grid.rows(), grid.cols());
        let weights = with_store!(grid.weights(), store => {
            let mut values = memory::filled((tiles.touched.len() - 1) * PATCH * PATCH, Default::default())?;
            for (patch, tile) in values.chunks_exact_mut(PATCH * PATCH).zip(&tiles.touched[1..]) {
                let Cell { row: top, col: left } = tile.corner();
                let (first, end) = (left.saturating_sub(1), (left + SIDE + 1).min(cols));
                for row in top.saturating_sub(1)..(top + SIDE + 1).min(rows) {
                    let start = (row + 1 - top) * PATCH + first + 1 - left;
                    patch[start..start + end - first].copy_from_slice(&store.values[row * cols..][first..end]);
                }
            }
            store.with_values(values)
        });
        Ok(Self {
            rows,
            cols,
            weights: Arc::new(weights),
            patches: Some(tiles),
        })
    }

    #[inline(always)]
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.row < self.rows) & (cell.col < self.cols)
    }

    /// Finds a cell that the search reached.
    #[inline(always)]
    pub fn locate(&self, cell: Cell) -> Spot {
        match &self.patches {
            None => Spot {
                index: cell.row * self.cols + cell.col,
                stride: self.cols as isize,
            },
            Some(tiles) => {
                let row = (tiles.slot(tile_of(cell)) - 1) * PATCH + cell.row % SIDE + 1;
                Spot {
                    index: row * PATCH + cell.col % SIDE + 1,
                    stride: PATCH as isize,
                }
            }
        }
    }

    /// The weight of a cell that the search reached.
    pub fn weight(&self, cell: Cell) -> Cost {
        self.weights
            .get(self.locate(cell).index)
            .expect("a wall is never reached")
    }
}

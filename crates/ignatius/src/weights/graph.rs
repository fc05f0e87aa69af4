//! Weights and a table of moves together: the graph that searches and traces walk, cell by cell.

use super::number::FromWeight;
use super::store::{Weights, with_store};
use crate::model::{Cell, Cost, MoveTable, Neighbourhood, Step, TileIndex, Total, tile_of};
use crate::simd::SIDE;

#[derive(Clone, Copy)]
pub(crate) struct Graph<'a> {
    pub table: &'a MoveTable,
    pub(super) weights: &'a Weights,
    /// If the weights are a [snapshot](super::WeightSnapshot)'s patches, the tiles that have one.
    pub(super) patches: Option<&'a TileIndex>,
}

/// Where the weights near some cell are: at `origin + row * stride + col`.
#[derive(Clone, Copy)]
struct Placement {
    origin: usize,
    stride: usize,
}

impl Placement {
    #[inline(always)]
    fn index(self, cell: Cell) -> usize {
        self.origin
            .wrapping_add(cell.row.wrapping_mul(self.stride))
            .wrapping_add(cell.col)
    }
}

impl<'a> Graph<'a> {
    pub fn new(table: &'a MoveTable, weights: &'a Weights) -> Self {
        Self {
            table,
            weights,
            patches: None,
        }
    }

    /// The same weights under another table.
    pub fn with_table(self, table: &'a MoveTable) -> Self {
        Self { table, ..self }
    }

    /// With patches, `cell` must be one that the search reached.
    #[inline(always)]
    fn near(&self, cell: Cell) -> Placement {
        let Some(tiles) = self.patches else {
            return Placement {
                origin: 0,
                stride: self.table.shape.cols,
            };
        };
        let (rim, tile) = (self.table.reach, tile_of(cell));
        let stride = SIDE + 2 * rim;
        let corner = ((tiles.slot(tile) - 1) * stride + rim) * stride + rim;
        let origin = corner.wrapping_sub(Placement { origin: 0, stride }.index(tile.corner()));
        Placement { origin, stride }
    }

    /// A cell's weight, or `None` for a wall.
    #[inline]
    pub fn weight(&self, cell: Cell) -> Option<Cost> {
        self.weights.get(self.near(cell).index(cell))
    }

    /// A cell's weight, or `UNREACHED` for a wall.
    #[inline(always)]
    pub fn number<T: FromWeight>(&self, cell: Cell) -> T {
        self.weights.number(self.near(cell).index(cell))
    }

    /// Appends the weights of open cells to a list.
    pub fn extend_with_weights<T: FromWeight>(&self, list: &mut Vec<T>, cells: &[Cell]) {
        with_store!(&self.weights.store, store => {
            list.extend(cells.iter().map(|&cell| T::from_weight(store.values[self.near(cell).index(cell)])));
        });
    }

    /// The weights around a cell, with `UNREACHED` for walls and beyond the grid's edge.
    #[inline(always)]
    pub fn neighbourhood<T: FromWeight>(&self, cell: Cell) -> Neighbourhood<T> {
        let (shape, near) = (self.table.shape, self.near(cell));
        if !(shape.contains(cell.offset((-1, -1))) && shape.contains(cell.offset((1, 1)))) {
            return self.neighbourhood_at_edge(near, cell);
        }
        let first = near.index(cell.offset((-1, -1)));
        let mut around = [[T::UNREACHED; 3]; 3];
        with_store!(&self.weights.store, store => {
            for (row, around) in around.iter_mut().enumerate() {
                let weights = &store.values[first + row * near.stride..][..3];
                *around = [store.number(weights[0]), store.number(weights[1]), store.number(weights[2])];
            }
        });
        around
    }

    #[cold]
    fn neighbourhood_at_edge<T: FromWeight>(
        &self,
        near: Placement,
        cell: Cell,
    ) -> Neighbourhood<T> {
        let weight = |cell| match self.table.shape.contains(cell) {
            true => self.weights.number(near.index(cell)),
            false => T::UNREACHED,
        };
        [-1, 0, 1].map(|down| [-1, 0, 1].map(|right| weight(cell.offset((down, right)))))
    }

    /// [`MoveTable::cost`] on these weights.
    #[inline]
    pub fn cost<T: Total + FromWeight>(&self, from: Cell, step: Step, to: Cell) -> T {
        let near = self.near(from);
        self.table
            .cost(from, step, to, |cell| self.weights.number(near.index(cell)))
    }
}

//! The weights that a field keeps, so that it outlives changes to its grid.
//!
//! A large field shares the grid's weights, which the grid copies when it next changes. A small one
//! copies a *patch* for each of its few tiles, so that neither side pays for the whole grid. A patch
//! has a rim as wide as the moves reach.

use super::cells::Cells;
use super::graph::Graph;
use super::priced::Weights;
use super::store::with_store;
use crate::model::{Cell, Error, MoveTable, Shape, TileIndex, Wrap, memory};
use crate::simd::SIDE;

/// Beyond this rim, patches would be mostly rim.
const WIDEST_RIM: usize = SIDE / 2;

#[derive(Clone)]
pub(crate) struct WeightSnapshot {
    weights: Weights,
    patches: Option<TileIndex>,
}

impl WeightSnapshot {
    /// The weights that steps from the cells of `tiles` depend on. Only a [sorted](TileIndex::sorted)
    /// index is small enough for patches.
    pub fn new(weights: &Weights, table: &MoveTable, tiles: &TileIndex) -> Result<Self, Error> {
        let (Shape { rows, cols }, rim) = (table.shape, table.reach);
        let Some(listed) = tiles
            .listed()
            .filter(|_| rim <= WIDEST_RIM && table.wrap == Wrap::None && table.volume().is_none())
        else {
            return Ok(Self {
                weights: weights.clone(),
                patches: None,
            });
        };
        let side = SIDE + 2 * rim;
        let store = with_store!(&weights.cells.store, store => {
            let mut values = memory::filled(listed.len() * side * side, Default::default())?;
            for (patch, tile) in values.chunks_exact_mut(side * side).zip(listed) {
                let Cell { row: top, col: left } = tile.corner();
                let (first, end) = (left.saturating_sub(rim), (left + SIDE + rim).min(cols));
                for row in top.saturating_sub(rim)..(top + SIDE + rim).min(rows) {
                    let start = (row + rim - top) * side + first + rim - left;
                    patch[start..start + end - first].copy_from_slice(&store.values[row * cols..][first..end]);
                }
            }
            store.with_values(values)
        });
        Ok(Self {
            weights: weights.with_cells(Cells::new(store)),
            patches: Some(tiles.sorted()?),
        })
    }

    /// The weights of a snapshot that has no patches.
    pub fn of_whole_grid(&self) -> &Weights {
        assert!(self.patches.is_none());
        &self.weights
    }

    #[inline(always)]
    pub fn graph<'a>(&'a self, table: &'a MoveTable) -> Graph<'a> {
        Graph {
            table,
            weights: self.weights.reader(),
            patches: self.patches.as_ref(),
        }
    }
}

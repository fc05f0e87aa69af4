//! The parents of cells as they are, for a caller that chooses among them itself.

use super::backtrack::{Backtracker, with_tracer};
use super::parents::{Parents, Tracer};
use super::tile_parents::TileParents;
use crate::model::{Cell, Error, Tile};
use crate::search::with_table;
use crate::simd::Level;

impl Backtracker<'_> {
    /// Of a reached cell.
    pub fn parents(self, cell: Cell) -> Parents {
        with_tracer!(self, tracer => tracer.parents(cell, tracer.distances.get(cell)))
    }

    /// Visits every touched tile.
    pub fn each_tile(
        self,
        visit: &mut dyn FnMut(Tile, &TileParents) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut found = Box::new(TileParents::new(self.query.back().moves.len()));
        let level = Level::new();
        for &tile in &self.distances.tiles.touched[1..] {
            with_tracer!(self, tracer => match TileParents::suits_vectors(&tracer, tile) {
                true => found.find(level, &tracer, tile),
                false => found.find_by_cell(&tracer, tile),
            });
            visit(tile, &found)?;
        }
        Ok(())
    }
}

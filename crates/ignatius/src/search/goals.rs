//! The cells at which a search may stop.

use crate::model::{Cell, MAX_SIDE, Tile, tile_of};

#[derive(Clone)]
pub(crate) struct Goals {
    /// Sorted by tile, then by cell.
    pub cells: Vec<Cell>,
    /// The corners of their bounding box.
    pub first: Cell,
    pub last: Cell,
}

impl Goals {
    pub fn new(mut cells: Vec<Cell>) -> Self {
        cells.sort_unstable_by_key(|&goal| (tile_of(goal), goal));
        let (mut first, mut last) = (Cell::new(MAX_SIDE, MAX_SIDE), Cell::new(0, 0));
        for goal in &cells {
            first = Cell::new(first.row.min(goal.row), first.col.min(goal.col));
            last = Cell::new(last.row.max(goal.row), last.col.max(goal.col));
        }
        Self { cells, first, last }
    }

    /// A quick test, which is false for most tiles that have no goal.
    #[inline(always)]
    pub fn may_be_in(&self, tile: Tile) -> bool {
        let (first, last) = (tile_of(self.first), tile_of(self.last));
        (first.row..=last.row).contains(&tile.row) & (first.col..=last.col).contains(&tile.col)
    }

    #[inline(always)]
    pub fn in_tile(&self, tile: Tile) -> &[Cell] {
        if !self.may_be_in(tile) {
            return &[];
        }
        let rest = &self.cells[self.cells.partition_point(|&goal| tile_of(goal) < tile)..];
        &rest[..rest.partition_point(|&goal| tile_of(goal) == tile)]
    }
}

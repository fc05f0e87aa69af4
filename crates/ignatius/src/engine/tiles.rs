//! The grid cut into tiles, of which only those that a search touches have memory.
//!
//! Each touched tile gets the next free *slot*, its position in the engine's list of pages. So a
//! search costs nothing for the rest of the grid, and its pages lie together in the cache.

use crate::{Cell, Error, Grid, memory};

/// A tile's side: 16 lanes of 16 bits fill a 256-bit vector.
pub(super) const SIDE: usize = 16;
pub(super) const AREA: usize = SIDE * SIDE;

/// The slot of every untouched tile. Its page has no cell reached, and is never written.
pub(super) const BLANK: usize = 0;

/// A tile's row and column among the tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tile {
    pub row: u32,
    pub col: u32,
}

#[inline(always)]
pub(super) fn tile_of(cell: Cell) -> Tile {
    Tile {
        row: (cell.row / SIDE) as u32,
        col: (cell.col / SIDE) as u32,
    }
}

/// A cell's position within its tile.
#[inline(always)]
pub(super) fn within(cell: Cell) -> usize {
    cell.row % SIDE * SIDE + cell.col % SIDE
}

impl Tile {
    #[inline(always)]
    pub fn corner(self) -> Cell {
        Cell::new(self.row as usize * SIDE, self.col as usize * SIDE)
    }

    /// The tile at an offset. Beyond the top or the left it wraps, which [`Tiles::slot`] undoes.
    #[inline(always)]
    pub fn offset(self, down: i32, right: i32) -> Self {
        Self {
            row: self.row.wrapping_add_signed(down),
            col: self.col.wrapping_add_signed(right),
        }
    }
}

#[derive(Default)]
pub(super) struct Tiles {
    /// The slot of each tile, with a border of blanks. Empty if `touched` is sorted instead.
    slots: Vec<u32>,
    stride: usize,
    /// How many tiles the grid has.
    pub count: usize,
    /// The tile in each slot. The first entry, for the blank, means nothing.
    pub touched: Vec<Tile>,
}

impl Tiles {
    /// Forgets the touched tiles, in time proportional to their number.
    pub fn reset(&mut self, grid: &Grid) -> Result<(), Error> {
        for slot in 1..self.touched.len() {
            let entry = self.entry(self.touched[slot]);
            self.slots[entry] = BLANK as u32;
        }
        self.touched.clear();
        self.touched.push(Tile::default());
        let (down, across) = (grid.rows().div_ceil(SIDE), grid.cols().div_ceil(SIDE));
        (self.stride, self.count) = (across + 2, down * across);
        memory::grow(&mut self.slots, (down + 2) * self.stride, BLANK as u32)
    }

    /// Frees what is left over from larger grids.
    pub fn shrink(&mut self, grid: &Grid) {
        self.slots
            .truncate((grid.rows().div_ceil(SIDE) + 2) * self.stride);
        self.slots.shrink_to_fit();
        self.touched.shrink_to_fit();
    }

    /// The same tiles with no table, so that its size follows theirs. Their slots change.
    pub fn sorted(&self) -> Result<Self, Error> {
        let mut touched = memory::collect(self.touched.iter().copied())?;
        touched[1..].sort_unstable();
        Ok(Self {
            slots: Vec::new(),
            touched,
            ..*self
        })
    }

    /// The touched tiles in order, if this came from [`Self::sorted`].
    pub fn listed(&self) -> Option<&[Tile]> {
        self.touched.get(1..).filter(|_| self.slots.is_empty())
    }

    #[inline(always)]
    fn entry(&self, tile: Tile) -> usize {
        tile.row.wrapping_add(1) as usize * self.stride + tile.col.wrapping_add(1) as usize
    }

    /// The slot of a tile in the grid or next to it.
    #[inline(always)]
    pub fn slot(&self, tile: Tile) -> usize {
        match self.slots.get(self.entry(tile)) {
            Some(&slot) => slot as usize,
            None => self.find(tile),
        }
    }

    #[cold]
    fn find(&self, tile: Tile) -> usize {
        self.touched[1..]
            .binary_search(&tile)
            .map_or(BLANK, |found| found + 1)
    }

    /// Gives an untouched tile a slot, and a copy of the blank page in `pages`.
    #[inline(always)]
    pub fn touch<P: Clone>(&mut self, tile: Tile, pages: &mut Vec<P>) -> Result<usize, Error> {
        let (slot, entry) = (self.touched.len(), self.entry(tile));
        if pages.len() == pages.capacity() {
            self.make_room(pages)?;
        }
        memory::push(&mut self.touched, tile)?;
        pages.extend_from_within(..1);
        self.slots[entry] = slot as u32;
        Ok(slot)
    }

    /// Growing moves the pages, which for a moment takes twice their memory. So a search that is
    /// not small reserves all it could need; the system lends only the part that gets written.
    #[cold]
    fn make_room<P>(&self, pages: &mut Vec<P>) -> Result<(), Error> {
        let rest = self.count + 1 - pages.len();
        if pages.len() < 32 || pages.try_reserve_exact(rest).is_err() {
            pages.try_reserve_exact(pages.len().max(16).min(rest))?;
        }
        Ok(())
    }
}

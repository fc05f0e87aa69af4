//! The grid cut into tiles, of which only those that a search touches have memory.
//!
//! Each touched tile gets the next free *slot*, its position in a list of *pages*. So a search
//! costs nothing for the rest of the grid, and its pages lie together in the cache.

use super::cell::{Cell, Offset, Shape};
use super::error::Error;
use super::memory;
use crate::simd::{AREA, SIDE};

/// The slot of every untouched tile. Its page has no cell reached.
pub(crate) const BLANK: usize = 0;

/// A tile's row and column among the tiles. Those above and left of the grid have -1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tile {
    pub row: i32,
    pub col: i32,
}

/// The tile of a cell in the grid, or up to a tile outside it.
#[inline(always)]
pub(crate) fn tile_of(cell: Cell) -> Tile {
    Tile {
        row: cell.row as i32 >> SIDE.ilog2(),
        col: cell.col as i32 >> SIDE.ilog2(),
    }
}

/// A cell's position within its tile.
#[inline(always)]
pub(crate) fn within(cell: Cell) -> usize {
    cell.row % SIDE * SIDE + cell.col % SIDE
}

/// Whether a position's eight neighbours are all in its tile.
#[inline(always)]
pub(crate) fn is_inner(position: usize) -> bool {
    let inner = 1..SIDE - 1;
    inner.contains(&(position / SIDE)) & inner.contains(&(position % SIDE))
}

/// The position at an offset that stays in the tile.
#[inline(always)]
pub(crate) fn beside(position: usize, (down, right): Offset) -> usize {
    position.wrapping_add_signed(down * SIDE as isize + right) % AREA
}

impl Tile {
    /// The top left cell.
    #[inline(always)]
    pub fn corner(self) -> Cell {
        let first = |tile: i32| (tile as usize).wrapping_mul(SIDE);
        Cell::new(first(self.row), first(self.col))
    }

    /// The cell at a position [`within`] the tile.
    #[inline(always)]
    pub fn cell(self, position: usize) -> Cell {
        let Cell { row, col } = self.corner();
        Cell::new(row + position / SIDE, col + position % SIDE)
    }

    #[inline(always)]
    pub fn offset(self, down: i32, right: i32) -> Self {
        Self {
            row: self.row + down,
            col: self.col + right,
        }
    }
}

/// The slots of the touched tiles.
#[derive(Clone, Default)]
pub(crate) struct TileIndex {
    /// The slot of each tile, with a border of blanks. Empty if `touched` is sorted instead.
    slots: Vec<u32>,
    stride: usize,
    /// How many tiles the grid has.
    pub count: usize,
    /// The tile in each slot. The first entry, for the blank, means nothing.
    pub touched: Vec<Tile>,
}

impl TileIndex {
    /// Forgets the touched tiles, in time proportional to their number.
    pub fn reset(&mut self, shape: Shape) -> Result<(), Error> {
        for slot in 1..self.touched.len() {
            let entry = self.entry(self.touched[slot]);
            self.slots[entry] = BLANK as u32;
        }
        self.touched.clear();
        memory::push(&mut self.touched, Tile::default())?;
        let (down, across) = (shape.rows.div_ceil(SIDE), shape.cols.div_ceil(SIDE));
        (self.stride, self.count) = (across + 2, down * across);
        memory::grow(&mut self.slots, (down + 2) * self.stride, BLANK as u32)
    }

    /// Frees what is left over from larger grids.
    pub fn shrink(&mut self, shape: Shape) {
        self.slots
            .truncate((shape.rows.div_ceil(SIDE) + 2) * self.stride);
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
        debug_assert!(tile.row >= -1 && (-1..self.stride as i32 - 1).contains(&tile.col));
        (tile.row + 1) as u32 as usize * self.stride + (tile.col + 1) as u32 as usize
    }

    /// The slot of a tile in the grid or next to it.
    #[inline(always)]
    pub fn slot(&self, tile: Tile) -> usize {
        match self.slots.get(self.entry(tile)) {
            Some(&slot) => slot as usize,
            None => self.find(tile),
        }
    }

    /// A cell's slot times [`AREA`], plus its position.
    #[inline(always)]
    pub fn place(&self, cell: Cell) -> usize {
        self.slot(tile_of(cell)) * AREA + within(cell)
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
        debug_assert!(self.slots[entry] as usize == BLANK && pages.len() == slot);
        self.make_room(pages)?;
        memory::push(&mut self.touched, tile)?;
        pages.extend_from_within(..1);
        self.slots[entry] = slot as u32;
        Ok(slot)
    }

    /// Makes room for one more in a list that has an entry for each slot.
    #[inline(always)]
    pub fn make_room<P>(&self, pages: &mut Vec<P>) -> Result<(), Error> {
        if pages.len() == pages.capacity() {
            self.reserve(pages)?;
        }
        Ok(())
    }

    /// Growing moves the pages, which for a moment takes twice their memory. So a search that is
    /// not small reserves all it could need, where the system lends only the part that gets
    /// written. WebAssembly and other small address spaces do not.
    #[cold]
    fn reserve<P>(&self, pages: &mut Vec<P>) -> Result<(), Error> {
        let rest = self.count + 1 - pages.len();
        let takes_all = usize::BITS >= 64 && pages.len() >= 32;
        if !takes_all || pages.try_reserve_exact(rest).is_err() {
            pages.try_reserve_exact(pages.len().max(16).min(rest))?;
        }
        Ok(())
    }
}

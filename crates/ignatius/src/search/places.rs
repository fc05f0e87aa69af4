//! Moving from a cell to its neighbours by slot and position, with no look at the tiles' table
//! unless the move leaves the tile.

use crate::model::{BLANK, COMPASS, Tile, TileIndex};
use crate::simd::{AREA, SIDE};

const MOVES: usize = 8;

/// Where a cell's distance is kept: its tile's slot, and its position within the tile.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub slot: usize,
    pub position: u8,
}

/// Where a move leads from some position in a tile.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub position: u8,
    /// The tile, numbered row by row in the 3 x 3 block of tiles around the one that the move leaves.
    pub tile: u8,
}

/// The middle of the 3 x 3 block.
pub(super) const SAME_TILE: u8 = 4;
/// The tiles of the block that a straight move can enter: above, left, right and below.
pub(super) const SIDE_TILES: [u8; 4] = [1, 3, 5, 7];

/// For each position, and each move of a compass.
pub(super) static LANDINGS: [[Landing; MOVES]; AREA] = {
    let mut landings = [[Landing {
        position: 0,
        tile: 0,
    }; MOVES]; AREA];
    let mut at = 0;
    while at < AREA * MOVES {
        let position = at / MOVES;
        let index = at % MOVES;
        // Rows and columns count from the block's corner, so they are never negative.
        let row = (SIDE + position / SIDE).wrapping_add_signed(COMPASS[index].0);
        let col = (SIDE + position % SIDE).wrapping_add_signed(COMPASS[index].1);
        landings[position][index] = Landing {
            position: (row % SIDE * SIDE + col % SIDE) as u8,
            tile: (row / SIDE * 3 + col / SIDE) as u8,
        };
        at += 1;
    }
    landings
};

/// The tile with this [number](Landing::tile) in the block around `middle`.
#[inline(always)]
pub(super) fn tile_around(middle: Tile, tile: u8) -> Tile {
    middle.offset(i32::from(tile / 3) - 1, i32::from(tile % 3) - 1)
}

/// Where the move with this index in [`COMPASS`] leads. If that tile has no slot yet, it is the error.
#[inline(always)]
pub(super) fn step(
    tiles: &TileIndex,
    Address { slot, position }: Address,
    index: usize,
) -> Result<Address, Tile> {
    let Landing { position, tile } = LANDINGS[usize::from(position)][index % MOVES];
    if tile == SAME_TILE {
        return Ok(Address { slot, position });
    }
    let tile = tile_around(tiles.touched[slot], tile);
    match tiles.slot(tile) {
        BLANK => Err(tile),
        slot => Ok(Address { slot, position }),
    }
}

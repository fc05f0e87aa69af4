//! Moving from a cell to its neighbours by slot and position, with no look at the tiles' table
//! unless the move leaves the tile.

use crate::model::{BLANK, COMPASS, Tile, TileIndex};
use crate::simd::{AREA, SIDE};

const MOVES: usize = 8;

/// Where a move leads from some position in a tile.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub position: u8,
    /// The tile, among the three rows of three that have the present one in the middle.
    pub tile: u8,
}

pub(super) const SAME_TILE: u8 = 4;

/// For each position, and each move of a compass.
pub(super) static LANDINGS: [[Landing; MOVES]; AREA] = {
    let (mut landings, mut at) = (
        [[Landing {
            position: 0,
            tile: 0,
        }; MOVES]; AREA],
        0,
    );
    while at < AREA * MOVES {
        let (position, index) = (at / MOVES, at % MOVES);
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

/// One of the three rows of three tiles around another.
#[inline(always)]
pub(super) fn tile_around(middle: Tile, tile: u8) -> Tile {
    middle.offset(i32::from(tile / 3) - 1, i32::from(tile % 3) - 1)
}

/// The slot and position that a move of a compass leads to, or its tile if that is untouched.
#[inline(always)]
pub(super) fn step(
    tiles: &TileIndex,
    (slot, position): (usize, u8),
    index: usize,
) -> Result<(usize, u8), Tile> {
    let Landing { position, tile } = LANDINGS[usize::from(position)][index % MOVES];
    if tile == SAME_TILE {
        return Ok((slot, position));
    }
    let tile = tile_around(tiles.touched[slot], tile);
    match tiles.slot(tile) {
        BLANK => Err(tile),
        slot => Ok((slot, position)),
    }
}

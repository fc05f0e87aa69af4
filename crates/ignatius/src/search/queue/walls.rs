//! The walls in and around each tile, a bit for each cell, and the moves that they allow.
//!
//! In corridors most of a cell's neighbours are walls. These bits pass over them without a branch,
//! or a look at weights that are not in the cache.

use crate::model::{COMPASS, Error, MoveTable, Tile, TileIndex, memory};
use crate::search::places::Address;
use crate::simd::{Lane, Level, Row, SIDE, WideLane, on_level};
use crate::weights::{Graph, Window};

/// A tile with a rim of one cell: a word for each row, with a bit for each open cell. Bit 0 of word 0
/// is the cell above and to the left of the tile's corner.
pub(super) type OpenCells = [u32; SIDE + 2];
/// A spare bit of the first word, which is set once the tile's walls have been read.
const IS_READ: u32 = 1 << 31;
/// A *neighbourhood* has a bit for each open cell of a 3 x 3 block, row by row. This is the middle's.
const MIDDLE_BIT: isize = 4;

pub(super) struct Walls {
    level: Level,
    /// By slot.
    pub open: Vec<OpenCells>,
    /// The legal moves for each neighbourhood, or 0 until asked for.
    legal: [u8; 1 << 9],
    window: Window<f64>,
}

impl Walls {
    /// With the tiles that have been read already.
    pub fn new(level: Level, open: Vec<OpenCells>) -> Self {
        Self {
            level,
            open,
            legal: [0; _],
            window: Window::new(),
        }
    }

    /// The moves of a compass that an open cell may take.
    #[inline(always)]
    pub fn moves(
        &mut self,
        graph: Graph<'_>,
        tiles: &TileIndex,
        Address { slot, position }: Address,
    ) -> Result<u8, Error> {
        if self
            .open
            .get(slot)
            .is_none_or(|rows| rows[0] & IS_READ == 0)
        {
            self.read(graph, slot, tiles.touched[slot])?;
        }
        let (row, col) = (usize::from(position) / SIDE, usize::from(position) % SIDE);
        let row_of_three = |down: usize| (self.open[slot][row + down] >> col & 0b111) << (3 * down);
        let neighbourhood = (row_of_three(0) | row_of_three(1) | row_of_three(2)) as usize;
        if self.legal[neighbourhood] == 0 {
            self.legal[neighbourhood] = legal_moves(graph.table, neighbourhood);
        }
        Ok(self.legal[neighbourhood])
    }

    #[cold]
    fn read(&mut self, graph: Graph<'_>, slot: usize, tile: Tile) -> Result<(), Error> {
        while self.open.len() <= slot {
            memory::push(&mut self.open, [0; _])?;
        }
        let window = &mut self.window;
        let rows = &mut self.open[slot];
        rows[0] = IS_READ;
        on_level!(self.level, floats: true, simd => {
            window.load_weights(simd, graph, tile);
            let wall = <f64 as WideLane>::Row::splat(simd, f64::UNREACHED);
            for (down, open) in (-1..).zip(rows) {
                // Two overlapping loads of 16 cells cover the row's 18.
                for right in [-1, 1] {
                    let weights = <f64 as WideLane>::Row::load(simd, window.from((down, right)));
                    *open |= u32::from(weights.below(wall)) << (right + 1);
                }
            }
        });
        Ok(())
    }
}

#[cold]
fn legal_moves(table: &MoveTable, neighbourhood: usize) -> u8 {
    let is_open =
        |(down, right): (isize, isize)| neighbourhood >> (MIDDLE_BIT + 3 * down + right) & 1 == 1;
    (0..table.compass.moves()).fold(0, |moves, index| {
        moves | u8::from(is_open(COMPASS[index]) && table.rule(index).may_pass(is_open)) << index
    })
}

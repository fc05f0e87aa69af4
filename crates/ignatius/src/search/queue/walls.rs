//! The walls in and around each tile, a bit for each cell, and the moves that they allow.
//!
//! In corridors most of a cell's neighbours are walls. These bits pass over them without a branch,
//! or a look at weights that are not in the cache.

use crate::model::{COMPASS, Error, MoveTable, Tile, TileIndex, memory};
use crate::simd::{Lane, Level, Row, SIDE, WideLane, on_level};
use crate::weights::{Graph, Window};

/// The open cells of each row from the one above a tile, from the column to its left.
type OpenCells = [u32; SIDE + 2];
/// Set in the first row once they have been read.
const IS_READ: u32 = 1 << 31;

pub(super) struct Walls {
    level: Level,
    /// By slot.
    open: Vec<OpenCells>,
    /// The legal moves for each set of open cells among three rows of three, or 0 until asked for.
    legal: [u8; 1 << 9],
    window: Window<f64>,
}

impl Walls {
    pub fn new(level: Level) -> Self {
        Self {
            level,
            open: Vec::new(),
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
        (slot, position): (usize, u8),
    ) -> Result<u8, Error> {
        if self
            .open
            .get(slot)
            .is_none_or(|rows| rows[0] & IS_READ == 0)
        {
            self.read(graph, slot, tiles.touched[slot])?;
        }
        let (row, col) = (usize::from(position) / SIDE, usize::from(position) % SIDE);
        let three = |down: usize| (self.open[slot][row + down] >> col & 0b111) << (3 * down);
        let open = (three(0) | three(1) | three(2)) as usize;
        if self.legal[open] == 0 {
            self.legal[open] = legal_moves(graph.table, open);
        }
        Ok(self.legal[open])
    }

    #[cold]
    fn read(&mut self, graph: Graph<'_>, slot: usize, tile: Tile) -> Result<(), Error> {
        while self.open.len() <= slot {
            memory::push(&mut self.open, [0; _])?;
        }
        let (window, rows) = (&mut self.window, &mut self.open[slot]);
        rows[0] = IS_READ;
        on_level!(self.level, floats: true, simd => {
            window.load_weights(simd, graph, tile);
            let wall = <f64 as WideLane>::Row::splat(simd, f64::UNREACHED);
            for (down, open) in (-1..).zip(rows) {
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
fn legal_moves(table: &MoveTable, open: usize) -> u8 {
    let is_open = |(down, right): (isize, isize)| open >> (3 * down + right + 4) & 1 == 1;
    (0..table.compass).fold(0, |moves, index| {
        moves | u8::from(is_open(COMPASS[index]) && table.rule(index).may_pass(is_open)) << index
    })
}

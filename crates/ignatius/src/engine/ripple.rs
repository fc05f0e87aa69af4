//! Following a small gain cell by cell, instead of visiting its tile again.
//!
//! On rough ground half of all visits would be returns that lower a handful of cells, each at the
//! price of loading, pricing and transposing a whole tile. So a cell that gains in a settled tile is
//! listed, and offers its neighbours their distances in turn. The list is short; once it is full,
//! gains wake their tiles as usual.

use super::row::WideLane;
use super::tiles::{Tile, tile_of, within};
use super::wide::Search;
use super::{Plan, Stop};
use crate::step::{MOVES, each_bit, step_cost};
use crate::weights::{Store, Stored, with_store};
use crate::{Cell, Grid};

/// The most cells in the ripple from one visit.
const LONGEST: usize = 16;
/// The most gains along one edge that are worth following one by one.
pub(super) const WIDEST: u32 = 4;
/// The work of one cell.
const CELL_UNITS: u64 = 30;

/// Cells of settled tiles that have gained, and have yet to offer that to their neighbours.
pub(super) struct Ripple {
    cells: [Cell; LONGEST],
    pub len: usize,
    /// Tiles take ripples from the second row and column up to this one's, so none is at the
    /// grid's edge.
    end: Tile,
    factors: [f64; 8],
}

impl Ripple {
    /// Only visits check that distances fit the lanes, so no tile takes ripples if they `may_not_fit`.
    pub fn new(grid: &Grid, plan: &Plan, may_not_fit: bool) -> Self {
        let last = tile_of(Cell::new(grid.rows() - 1, grid.cols() - 1));
        // On even ground a gain runs far, and is better swept.
        let is_off = may_not_fit || plan.is_uniform;
        Self {
            cells: [Cell::new(0, 0); LONGEST],
            len: 0,
            end: if is_off { Tile::default() } else { last },
            factors: plan.model.factors(),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Cell) {
        self.cells[self.len] = cell;
        self.len += 1;
    }
}

impl<L: WideLane> Search<'_, '_, L> {
    /// Whether a gain in this tile may join the ripple. Only visits look for goals.
    #[inline(always)]
    pub fn takes_ripple(&self, tile: Tile, slot: usize) -> bool {
        let Ripple { len, end, .. } = self.ripple;
        (len < LONGEST) & (1..end.row).contains(&tile.row) & (1..end.col).contains(&tile.col)
            && self.agenda.is_settled(slot)
            && !self.bound.may_hold_goal(tile)
    }

    /// Spreads the listed gains, and empties the list.
    #[inline(never)]
    pub fn spread_ripple<const DIAGONALS: bool>(&mut self) -> Result<(), Stop> {
        with_store!(self.grid.weights(), store => self.spread_over::<_, DIAGONALS>(store))?;
        let cells = std::mem::take(&mut self.ripple.len);
        self.meter.ripple(CELL_UNITS, cells as u64);
        Ok(())
    }

    fn spread_over<W: Stored, const DIAGONALS: bool>(
        &mut self,
        store: &Store<W>,
    ) -> Result<(), Stop> {
        let (model, cols, is_wall) = (self.plan.model, self.grid.cols(), store.wall_test());
        let mut done = 0;
        while done < self.ripple.len {
            let cell = self.ripple.cells[done];
            done += 1;
            let around = [cell.row - 1, cell.row, cell.row + 1]
                .map(|row| &store.values[row * cols + cell.col - 1..][..3]);
            let weight =
                |(down, right): (isize, isize)| around[(down + 1) as usize][(right + 1) as usize];
            let distance =
                |cell| -> f64 { self.pages[self.tiles.slot(tile_of(cell))].0[within(cell)].into() };
            let (here, left) = (distance(cell), weight((0, 0)).to_f64());
            let (mut offers, mut gaining) = ([0.0; 8], 0);
            macro_rules! price {
                ($($direction:literal)*) => {{$(
                    let (offset, factor) = (MOVES[$direction], self.ripple.factors[$direction]);
                    offers[$direction] = here + step_cost(model.charge, left, weight(offset).to_f64(), factor);
                    let gains = offers[$direction] < distance(cell.offset(offset));
                    gaining |= u8::from(gains & !is_wall(weight(offset))) << $direction;
                )*}};
            }
            price!(0 1 2 3);
            if DIAGONALS {
                price!(4 5 6 7);
            }
            for direction in each_bit(gaining) {
                if model.passes(direction, |offset| !is_wall(weight(offset))) {
                    self.offer(
                        cell.offset(MOVES[direction]),
                        L::from_f64(offers[direction]),
                    )?;
                }
            }
        }
        Ok(())
    }
}

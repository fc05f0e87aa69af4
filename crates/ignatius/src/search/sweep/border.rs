//! Offering the distances on a settled tile's borders to the tiles around it.

use super::pricer::seen;
use super::prices::Prices;
use super::ripple::Front;
use crate::model::{BLANK, MoveTable, Tile};
use crate::search::budget::Stop;
use crate::search::page::{Page, Square};
use crate::search::tile_queue::Lines;
use crate::simd::{Arithmetic, Row, SIDE, WideLane, each_bit};
use crate::weights::FromWeight;
use fearless_simd::Simd;

/// The most gains along one border that are worth following one by one.
const WIDEST_RIPPLE: u32 = 4;

/// One of a tile's four sides.
#[derive(Clone, Copy)]
pub(super) struct Side {
    is_column: bool,
    /// -1 at the top or the left, and 1 at the others.
    outwards: isize,
    /// The moves that can leave by it.
    moves: u32,
    /// The rows, or columns, from which they can.
    lines: u16,
}

impl Side {
    pub fn all(table: &MoveTable) -> [Self; 4] {
        [(false, -1), (false, 1), (true, -1), (true, 1)].map(|(is_column, outwards)| {
            let leaving = table
                .moves
                .iter()
                .enumerate()
                .filter(|(_, known)| seen(known.offset, is_column).0 * outwards > 0);
            let first_lines = (1u16 << table.reach) - 1;
            Self {
                is_column,
                outwards,
                moves: leaving.fold(0, |moves, (index, _)| moves | 1 << index),
                lines: if outwards < 0 {
                    first_lines
                } else {
                    first_lines.reverse_bits()
                },
            }
        })
    }
}

/// A tile that has just been settled.
pub(super) struct Settled<'a, L> {
    pub tile: Tile,
    pub slot: usize,
    pub transposed: &'a Square<L>,
    pub prices: &'a Prices<L>,
    pub fallen: Lines,
}

impl<L: WideLane + FromWeight> Front<'_, L>
where
    Square<L>: Page,
{
    /// Takes the steps out of one side, from the lines whose distances fell.
    #[inline(always)]
    pub(super) fn relax_border<S: Simd>(
        &mut self,
        simd: S,
        settled: &Settled<'_, L>,
        side: Side,
    ) -> Result<(), Stop> {
        let Side {
            is_column,
            outwards,
            ..
        } = side;
        let fallen = side.lines
            & if is_column {
                settled.fallen.cols
            } else {
                settled.fallen.rows
            };
        if fallen == 0 {
            return Ok(());
        }
        let (graph, tile) = (self.run.graph, settled.tile);
        let (down, right) = seen((outwards, 0), is_column);
        let next = tile.offset(down as i32, right as i32);
        if !graph.table.shape.contains(next.corner()) {
            return Ok(());
        }
        for depth in 0..graph.table.reach as isize {
            let beyond = if outwards < 0 {
                -1 - depth
            } else {
                SIDE as isize + depth
            };
            let mut offers = L::Row::<S>::splat(simd, L::UNREACHED);
            for index in each_bit(side.moves) {
                let (along, across) = seen(graph.table.moves[index].offset, is_column);
                let line = (beyond - along) as usize;
                if line >= SIDE || fallen >> line & 1 == 0 {
                    continue;
                }
                let costs = settled
                    .prices
                    .line(simd, graph, tile, index, is_column, line);
                let cells = if is_column {
                    settled.transposed
                } else {
                    &self.pages[settled.slot]
                };
                let totals = costs.plus(Row::load(simd, &cells.0[line * SIDE..]));
                offers = offers.min(totals.shifted(across));
                // Lanes that are shifted out land in a corner's tile. The top and bottom see to those.
                if !is_column && across != 0 {
                    let mut lanes = [L::UNREACHED; SIDE];
                    totals.store(&mut lanes);
                    for lane in if across < 0 {
                        0..-across
                    } else {
                        SIDE as isize - across..SIDE as isize
                    } {
                        let total = lanes[lane as usize % SIDE];
                        if total < L::UNREACHED {
                            self.offer(tile.corner().offset((beyond, lane + across)), total)?;
                        }
                    }
                }
            }
            self.offer_line(simd, next, is_column, beyond as usize % SIDE, offers)?;
        }
        Ok(())
    }

    /// Offers distances to a row, or column, of a tile.
    #[inline(always)]
    fn offer_line<S: Simd>(
        &mut self,
        simd: S,
        tile: Tile,
        is_column: bool,
        line: usize,
        offers: L::Row<S>,
    ) -> Result<(), Stop> {
        let mut slot = self.run.tiles.slot(tile);
        let (cells, mut lanes) = (&self.pages[slot].0, [L::UNREACHED; SIDE]);
        let known = if is_column {
            L::Row::<S>::gather(simd, cells, line)
        } else {
            L::Row::<S>::load(simd, &cells[line * SIDE..])
        };
        let gaining = offers.below(known);
        if gaining == 0 {
            return Ok(());
        }
        let first = tile.corner().offset(seen((line as isize, 0), is_column));
        if gaining.count_ones() <= WIDEST_RIPPLE && self.takes_ripple(tile, slot) {
            offers.store(&mut lanes);
            for lane in each_bit(gaining) {
                self.offer(
                    first.offset(seen((0, lane as isize), is_column)),
                    lanes[lane % SIDE],
                )?;
            }
            return Ok(());
        }
        let gains = offers.where_below(offers, known);
        let key = if self.run.heuristic.is_zero() {
            gains.least().into()
        } else {
            let mut keys = self.run.heuristic.along(first, is_column);
            gains.store(&mut lanes);
            for (key, gain) in keys.iter_mut().zip(lanes) {
                *key += if gain < L::UNREACHED {
                    gain.into()
                } else {
                    f64::INFINITY
                };
            }
            <f64 as WideLane>::Row::<S>::load(simd, &keys).least()
        };
        if key > self.run.queue.cutoff {
            return Ok(());
        }

        if slot == BLANK {
            slot = self.run.tiles.touch(tile, self.pages)?;
        }
        let (cells, dirty) = (
            &mut self.pages[slot].0,
            &mut self.run.queue.wake(slot, key)?.dirty,
        );
        if is_column {
            offers.min(known).store(&mut lanes);
            for (row, lane) in lanes.into_iter().enumerate() {
                cells[row * SIDE + line] = lane;
            }
            (dirty.rows, dirty.cols) = (dirty.rows | gaining, dirty.cols | 1 << line);
        } else {
            offers.min(known).store(&mut cells[line * SIDE..]);
            (dirty.rows, dirty.cols) = (dirty.rows | 1 << line, dirty.cols | gaining);
        }
        Ok(())
    }
}

//! Tile sweeps in 32-bit or `f64` lanes, for any moves that reach up to two cells.
//!
//! A visit prices the steps from a tile's cells, settles it, and offers its borders to the tiles
//! around it. Those that gain are woken.

use super::border::{Settled, Side};
use super::kernel::settle;
use super::prices::Prices;
use super::ripple::Front;
use crate::model::Wrap;
use crate::search::budget::Stop;
use crate::search::page::{Page, Square};
use crate::search::run::Run;
use crate::search::tile_queue::Heading;
use crate::simd::{AREA, Row, SIDE, WideLane, on_level, outlined};
use crate::weights::{FromWeight, prefetch_page, prefetch_rows};
use fearless_simd::Simd;
use std::ops::Range;

/// The rows of the next tile and its rim, in three parts that are prefetched at different stages of
/// a visit. The processor drops prefetches that come in one burst.
const PREFETCHED_ROWS: [Range<usize>; 3] = [0..6, 6..12, 12..SIDE + 2];

/// The memory of a visit, which is kept from one search to the next.
pub(in crate::search) struct Scratch<L>(Option<Box<Prices<L>>>);

impl<L> Default for Scratch<L> {
    fn default() -> Self {
        Self(None)
    }
}

pub(in crate::search) fn run_wide<'a, L: WideLane + FromWeight>(
    run: Run<'a>,
    pages: &'a mut Vec<Square<L>>,
    scratch: &mut Scratch<L>,
) -> Result<(), Stop>
where
    Square<L>: Page,
{
    let prices = scratch.0.get_or_insert_default();
    prices.prepare(run.query)?;
    let mut front = Front::new(run, pages);
    on_level!(front.run.level, floats: L::IS_FLOAT, simd => front.visit_all(simd, prices))
}

impl<L: WideLane + FromWeight> Front<'_, L>
where
    Square<L>: Page,
{
    #[inline(always)]
    fn visit_all<S: Simd>(&mut self, simd: S, prices: &mut Prices<L>) -> Result<(), Stop> {
        let graph = self.run.graph;
        let table = self.run.graph.table;
        let sides = Side::all(table);
        let squares = &mut [Square([L::UNREACHED; AREA]); 2];
        let has_remote_steps = table.wrap != Wrap::None || !table.links.is_empty();
        // The work of relaxing one row by one move, in quarters of a unit.
        let row_quarters = if L::IS_FLOAT { 7 } else { 4 };
        while let Some(slot) = self.run.queue.next() {
            let tile = self.run.tiles.touched[slot];
            prices.load(simd, graph, tile);
            let [early_rows, middle_rows, late_rows] = PREFETCHED_ROWS;
            let upcoming = self.run.queue.upcoming().unwrap_or(slot);
            let next = self.run.tiles.touched[upcoming];
            prefetch_rows::<S, 1>(simd, graph, next, early_rows);
            let status = &mut self.run.queue.status[slot];
            let dirty = std::mem::take(&mut status.dirty);
            // With no border to go by, the front is taken to run away from the longer dirty line.
            let heading = status.heading.take().unwrap_or(Heading {
                is_across: dirty.cols.count_ones() < dirty.rows.count_ones(),
                is_back: false,
            });
            outlined!(simd, prices.price_all(simd, graph, tile, heading.is_across));
            // The next tile that is touched gets its page here.
            prefetch_page(simd, graph, self.pages.as_ptr_range().end);

            prefetch_rows::<S, 1>(simd, graph, next, middle_rows);
            let page = &mut self.pages[slot];
            let (fallen, row_relaxations) = match prices.spread {
                0 => outlined!(
                    simd,
                    settle::<S, L, 0>(simd, page, squares, prices, dirty, heading)
                ),
                1 => outlined!(
                    simd,
                    settle::<S, L, 1>(simd, page, squares, prices, dirty, heading)
                ),
                _ => outlined!(
                    simd,
                    settle::<S, L, 2>(simd, page, squares, prices, dirty, heading)
                ),
            };
            prefetch_rows::<S, 1>(simd, graph, next, late_rows);
            let reached = self.count_reached(simd, slot)?;
            let reached_before =
                std::mem::replace(&mut self.run.queue.status[slot].reached, reached);
            self.run.check_goals(tile, &self.pages[slot]);

            let settled = &Settled {
                tile,
                slot,
                prices,
                fallen,
            };
            for side in &sides {
                self.relax_border(simd, settled, side)?;
            }
            if has_remote_steps {
                self.relax_remote(tile, fallen)?;
            }
            prefetch_page(simd, graph, &self.pages[upcoming]);
            self.spread_ripple()?;
            let cells = reached.saturating_sub(reached_before).into();
            self.run.budget.visit(
                row_relaxations * row_quarters / 4,
                cells,
                self.run.queue.len(),
            )?;
        }
        Ok(())
    }

    /// Counts the cells reached, and checks that none is too far for the lanes.
    #[inline(always)]
    fn count_reached<S: Simd>(&self, simd: S, slot: usize) -> Result<u16, Stop> {
        let cells = &self.pages[slot].0;
        let unreached = L::Row::<S>::splat(simd, L::UNREACHED);
        if !L::IS_FLOAT && self.ceiling < L::UNREACHED {
            let mut too_far = 0;
            for row in cells.chunks_exact(SIDE) {
                let row = L::Row::<S>::load(simd, row);
                too_far |= row.below(unreached) & !row.below(Row::splat(simd, self.ceiling));
            }
            if too_far != 0 {
                return Err(Stop::Range);
            }
        }
        if self.run.queue.status[slot].reached == AREA as u16 {
            return Ok(AREA as u16);
        }
        Ok(cells
            .iter()
            .filter(|&&distance| distance < L::UNREACHED)
            .count() as u16)
    }
}

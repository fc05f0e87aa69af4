//! The [`Board`] of a search on one thread: a page for each tile that it has touched.

use super::board::{Board, Ripple, Visit, WIDEST_RIPPLE};
use super::border::read_line;
use super::pricer::in_view;
use crate::model::{BLANK, Cell, Tile, tile_of, within};
use crate::search::budget::Stop;
use crate::search::distances::DistanceTable;
use crate::search::page::{Page, Square};
use crate::search::relax::Frontier;
use crate::search::run::Run;
use crate::search::tile_queue::{Heading, Lines};
use crate::simd::{AREA, Arithmetic, Row, SIDE, WideLane, each_bit};
use crate::weights::prefetch_page;
use fearless_simd::Simd;

pub(super) struct Paged<'a, L> {
    run: Run<'a>,
    pages: &'a mut Vec<Square<L>>,
    /// If distances can grow too large for the lanes, the lowest that is not safe to step from.
    ceiling: L,
    ripple: Ripple,
    /// The slots of the visited tile, and of the one that is likely to be next.
    slot: usize,
    upcoming: usize,
    /// How many cells this visit has reached for the first time.
    newly_reached: u16,
}

impl<'a, L: WideLane> Paged<'a, L>
where
    Square<L>: Page,
{
    pub fn new(run: Run<'a>, pages: &'a mut Vec<Square<L>>) -> Self {
        let query = run.query;
        let ceiling = match L::IS_FLOAT || query.totals.farthest < L::UNREACHED.into() {
            true => L::UNREACHED,
            false => L::from_f64(L::UNREACHED.into() - query.dearest_step),
        };
        Self {
            run,
            pages,
            ceiling,
            ripple: Ripple::new(query),
            slot: BLANK,
            upcoming: BLANK,
            newly_reached: 0,
        }
    }

    /// The slot of a tile, which gets one if it has none.
    #[inline(always)]
    fn touched(&mut self, tile: Tile) -> Result<usize, Stop> {
        Ok(match self.run.tiles.slot(tile) {
            BLANK => self.run.tiles.touch(tile, self.pages)?,
            slot => slot,
        })
    }

    /// Whether a gain in this tile may join the ripple. A tile with goals must be visited instead,
    /// since only a visit notes their distances.
    #[inline(always)]
    fn takes_ripple(&self, tile: Tile, slot: usize) -> bool {
        self.ripple.has_room()
            && self.run.queue.is_settled(slot)
            && !self.run.query.goals.may_be_in(tile)
    }

    /// Offers a distance to one open cell.
    #[inline(always)]
    fn offer(&mut self, cell: Cell, distance: L) -> Result<(), Stop> {
        let mut slot = self.run.tiles.slot(tile_of(cell));
        if distance >= self.pages[slot].0[within(cell)] {
            return Ok(());
        }
        // A heuristic can be dear, and until a goal is reached only a tile's key needs it.
        let heuristic = self.run.heuristic;
        let cutoff = self.run.queue.cutoff;
        let key = || distance.into() + heuristic.at(cell);
        if cutoff < f64::INFINITY && key() > cutoff {
            return Ok(());
        }
        if slot == BLANK {
            slot = self.run.tiles.touch(tile_of(cell), self.pages)?;
        }
        self.pages[slot].0[within(cell)] = distance;
        // A distance at the ceiling must wake its tile, since only a visit reports the lanes' range.
        if self.takes_ripple(tile_of(cell), slot) && distance < self.ceiling {
            self.ripple.push(cell);
        } else {
            self.run.queue.wake(slot, key())?.dirty.add(cell);
        }
        Ok(())
    }

    /// The least, over the cells of a line that gain, of distance plus heuristic.
    #[inline(always)]
    fn key_of<S: Simd>(&self, simd: S, first: Cell, is_column: bool, gains: L::Row<S>) -> f64 {
        if self.run.heuristic.is_zero() {
            return gains.least().into();
        }
        let mut keys = self.run.heuristic.along(first, is_column);
        for (key, gain) in keys.iter_mut().zip(gains.lanes()) {
            *key += if gain < L::UNREACHED {
                gain.into()
            } else {
                f64::INFINITY
            };
        }
        <f64 as WideLane>::Row::<S>::load(simd, &keys).least()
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

impl<L: WideLane> Board<L> for Paged<'_, L>
where
    Square<L>: Page,
{
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Result<Option<Visit>, Stop> {
        let Some(slot) = self.run.queue.next() else {
            return Ok(None);
        };
        self.slot = slot;
        Ok(Some(self.claim(simd)))
    }

    fn turn_to(&mut self, tile: Tile) -> Result<(), Stop> {
        self.slot = self.touched(tile)?;
        Ok(self.run.queue.status_of(self.slot).map(drop)?)
    }

    #[inline(always)]
    fn claim<S: Simd>(&mut self, _simd: S) -> Visit {
        Visit::claim(
            self.run.tiles.touched[self.slot],
            &mut self.run.queue.status[self.slot],
        )
    }

    #[inline(always)]
    fn upcoming(&mut self) -> Tile {
        self.upcoming = self.run.queue.upcoming().unwrap_or(self.slot);
        self.run.tiles.touched[self.upcoming]
    }

    #[inline(always)]
    fn prefetch<S: Simd>(&self, simd: S, is_late: bool) {
        // The next tile that is touched gets its page at the end of the list.
        let page = match is_late {
            false => self.pages.as_ptr_range().end,
            true => &self.pages[self.upcoming],
        };
        prefetch_page(simd, self.run.graph, page);
    }

    #[inline(always)]
    fn page(&mut self) -> &mut Square<L> {
        &mut self.pages[self.slot]
    }

    #[inline(always)]
    fn keep<S: Simd>(&mut self, simd: S, _fallen: Lines) -> Result<(), Stop> {
        let slot = self.slot;
        let reached = self.count_reached(simd, slot)?;
        let before = std::mem::replace(&mut self.run.queue.status[slot].reached, reached);
        self.newly_reached += reached.saturating_sub(before);
        let tile = self.run.tiles.touched[slot];
        self.run.check_goals(tile, &self.pages[slot]);
        Ok(())
    }

    #[inline(always)]
    fn line<S: Simd>(&self, simd: S, tile: Tile, is_column: bool, line: usize) -> L::Row<S> {
        read_line(
            simd,
            &self.pages[self.run.tiles.slot(tile)].0,
            is_column,
            line,
        )
    }

    fn wake(&mut self, tile: Tile, key: f64, heading: Heading) -> Result<(), Stop> {
        if key <= self.run.queue.cutoff {
            let slot = self.touched(tile)?;
            self.run
                .queue
                .wake(slot, key)?
                .heading
                .get_or_insert(heading);
        }
        Ok(())
    }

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
        let known = read_line(simd, &self.pages[slot].0, is_column, line);
        let gaining = offers.below(known);
        if gaining == 0 {
            return Ok(());
        }
        let first = tile.corner().offset(in_view((line as isize, 0), is_column));
        if gaining.count_ones() <= WIDEST_RIPPLE && self.takes_ripple(tile, slot) {
            let lanes = offers.lanes();
            for lane in each_bit(gaining) {
                self.offer(
                    first.offset(in_view((0, lane as isize), is_column)),
                    lanes[lane % SIDE],
                )?;
            }
            return Ok(());
        }
        let gains = offers.where_below(offers, known);
        let key = self.key_of(simd, first, is_column, gains);
        if key > self.run.queue.cutoff {
            return Ok(());
        }

        if slot == BLANK {
            slot = self.run.tiles.touch(tile, self.pages)?;
        }
        let status = self.run.queue.wake(slot, key)?;
        status.gain_line(is_column, line, gaining);
        let cells = &mut self.pages[slot].0;
        if is_column {
            for (row, lane) in offers.min(known).lanes().into_iter().enumerate() {
                cells[row * SIDE + line] = lane;
            }
        } else {
            offers.min(known).store(&mut cells[line * SIDE..]);
        }
        Ok(())
    }

    #[inline(always)]
    fn offer_page<S: Simd>(
        &mut self,
        simd: S,
        tile: Tile,
        rows: u16,
        offers: &Square<L>,
    ) -> Result<(), Stop> {
        let mut slot = self.run.tiles.slot(tile);
        let (mut gained, mut key) = (Lines::default(), f64::INFINITY);
        for row in each_bit(rows).map(|row| row % SIDE) {
            let offers = L::Row::<S>::load(simd, &offers.0[row * SIDE..]);
            let known = Row::load(simd, &self.pages[slot].0[row * SIDE..]);
            let lanes = offers.below(known);
            if lanes != 0 {
                gained = gained.or(Lines {
                    rows: 1 << row,
                    cols: lanes,
                });
                let gains = offers.where_below(offers, known);
                key = Arithmetic::min(key, self.key_of(simd, tile.cell(row * SIDE), false, gains));
            }
        }
        if gained.rows == 0 || key > self.run.queue.cutoff {
            return Ok(());
        }
        if slot == BLANK {
            slot = self.run.tiles.touch(tile, self.pages)?;
        }
        let dirty = &mut self.run.queue.wake(slot, key)?.dirty;
        *dirty = dirty.or(gained);
        let cells = &mut self.pages[slot].0;
        for first in each_bit(gained.rows).map(|row| row % SIDE * SIDE) {
            let known = L::Row::<S>::load(simd, &cells[first..]);
            known
                .min(Row::load(simd, &offers.0[first..]))
                .store(&mut cells[first..]);
        }
        Ok(())
    }

    #[inline(always)]
    fn ripple(&mut self) -> &mut Ripple {
        &mut self.ripple
    }

    #[inline(always)]
    fn finish(&mut self, units: u64, rippled: u64) -> Result<(), Stop> {
        let Run { budget, queue, .. } = &mut self.run;
        budget.ripple(rippled);
        budget.visits(
            1,
            units,
            std::mem::take(&mut self.newly_reached).into(),
            queue.len(),
        )
    }
}

impl<L: WideLane> Frontier for Paged<'_, L>
where
    Square<L>: Page,
{
    type Total = f64;

    #[inline(always)]
    fn distance(&self, cell: Cell) -> f64 {
        self.pages[self.run.tiles.slot(tile_of(cell))].get_f64(within(cell))
    }

    #[inline(always)]
    fn around<const MOVES: usize>(&self, cell: Cell) -> [f64; MOVES] {
        DistanceTable::paged(self.run.tiles, self.pages).around(cell, Square::get_f64)
    }

    #[inline(always)]
    fn lower(&mut self, cell: Cell, distance: f64) -> Result<(), Stop> {
        self.offer(cell, L::from_f64(distance))
    }
}

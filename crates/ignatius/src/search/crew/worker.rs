//! One thread of a crew: the [`Board`] that it sweeps.
//!
//! A visit copies its tile out of the shared array, settles the copy with no lock held, and keeps the
//! lower of each pair of distances. That is exact however the threads interleave, even if two visit one
//! tile at once. Each distance is the cost of a real route. And whoever writes one either passes it on
//! to all the neighbours, or marks its cell dirty under the same lock, so that a later visit will.

use super::agenda::{Agenda, Hand};
use super::bands::{Band, Bands};
use crate::model::{COMPASS, Cell, Shape, Tile, memory, tile_of};
use crate::search::budget::{Stop, WorkBudget};
use crate::search::page::{Page, Square};
use crate::search::query::Query;
use crate::search::relax::Frontier;
use crate::search::sweep::{Board, Ripple, Visit, WIDEST_RIPPLE, in_view};
use crate::search::tile_queue::{Heading, Lines, Status, ordered, pack, unpack};
use crate::simd::{Arithmetic, Floats, Lane, Row, SIDE, each_bit, prefetch};
use fearless_simd::Simd;

/// What the threads of a crew share.
pub struct Shared<'a> {
    pub bands: Bands<'a>,
    pub agenda: Agenda,
    /// Where the flat array starts, for prefetches.
    pub address: usize,
}

pub struct Worker<'a, 'b> {
    shared: &'a Shared<'b>,
    /// The leader has the budget, and with it the monitor.
    budget: Option<WorkBudget<'a>>,
    hand: Hand,
    shape: Shape,
    cutoff: f64,
    tile: Tile,
    /// The number of this visit among the tile's.
    visit: u32,
    /// The moves go at any angle.
    is_pulling: bool,
    page: Square<f64>,
    ripple: Ripple,
}

/// The agenda's entry for a tile that waits with a key.
pub fn entry(key: u64, tile: Tile) -> u128 {
    pack(key, 0) | u128::from(tile.row as u32) << u32::BITS | u128::from(tile.col as u32)
}

fn tile_in(entry: u128) -> Tile {
    Tile {
        row: (entry >> u32::BITS) as i32,
        col: entry as i32,
    }
}

impl<'a, 'b> Worker<'a, 'b> {
    pub fn new(shared: &'a Shared<'b>, query: &Query, budget: Option<WorkBudget<'a>>) -> Self {
        Self {
            shared,
            budget,
            hand: Hand::default(),
            shape: query.ahead().shape,
            cutoff: query.cutoff(),
            tile: Tile::default(),
            visit: 0,
            is_pulling: query.model.is_any_angle,
            page: Square::BLANK,
            ripple: Ripple::new(query),
        }
    }

    /// Takes more tiles, unless the search is over.
    #[inline(never)]
    fn trade(&mut self) -> Result<bool, Stop> {
        let hand = &mut self.hand;
        while self.shared.agenda.trade(hand, self.budget.is_some())? {
            if let Some(budget) = &mut self.budget {
                let work = std::mem::take(&mut hand.work);
                budget.ripple(work.rippled);
                budget.visits(work.tile_visits, work.tile_units, work.swept, hand.waiting)?;
            }
            if !hand.taken.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// [`Board::claim`], given the tile's band.
    #[inline(always)]
    fn claim_in<S: Simd>(&mut self, simd: S, band: &mut Band<'_>) -> Visit {
        band.copy_page(simd, self.tile, &mut self.page);
        self.visit = band.visits(self.tile).wrapping_add(1);
        *band.visits(self.tile) = self.visit;
        Visit::claim(self.tile, band.status(self.tile))
    }

    /// Has a tile visited no later than `key`.
    #[inline(always)]
    fn enlist(&mut self, tile: Tile, status: &mut Status, key: f64) -> Result<(), Stop> {
        let key = ordered(key);
        if key < status.key {
            status.key = key;
            memory::push(&mut self.hand.woken, entry(key, tile))?;
        }
        Ok(())
    }

    /// Offers a distance to one open cell of a band.
    #[inline(always)]
    fn offer(&mut self, band: &mut Band<'_>, cell: Cell, distance: f64) -> Result<(), Stop> {
        let known = band.at(cell);
        if distance >= *known || distance > self.cutoff {
            return Ok(());
        }
        *known = distance;
        let status = band.status(tile_of(cell));
        if self.ripple.has_room() && status.is_settled() {
            self.ripple.push(cell);
            return Ok(());
        }
        status.dirty.add(cell);
        self.enlist(tile_of(cell), status, distance)
    }
}

impl Board<f64> for Worker<'_, '_> {
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S) -> Result<Option<Visit>, Stop> {
        while !self.hand.taken.is_empty() || self.trade()? {
            let entry = self.hand.taken.pop().expect("the hand has tiles");
            let tile = tile_in(entry);
            let mut band = self.shared.bands.lock(tile);
            // Otherwise the entry is stale: the tile has been claimed, or woken again with a lower key.
            if band.status(tile).key == unpack(entry).0 {
                self.tile = tile;
                return Ok(Some(self.claim_in(simd, &mut band)));
            }
        }
        Ok(None)
    }

    fn turn_to(&mut self, tile: Tile) -> Result<(), Stop> {
        self.tile = tile;
        Ok(())
    }

    #[inline(always)]
    fn claim<S: Simd>(&mut self, simd: S) -> Visit {
        self.claim_in(simd, &mut self.shared.bands.lock(self.tile))
    }

    #[inline(always)]
    fn upcoming(&mut self) -> Tile {
        self.hand
            .taken
            .last()
            .map_or(self.tile, |&entry| tile_in(entry))
    }

    #[inline(always)]
    fn prefetch<S: Simd>(&self, simd: S, is_late: bool) {
        let Some(&entry) = self.hand.taken.last() else {
            return;
        };
        let first = self.shape.index(tile_in(entry).corner());
        // Each call takes half of the rows, with the rim's.
        const HALF: usize = SIDE / 2 + 1;
        let top = usize::from(is_late) * HALF;
        for row in top..top + HALF {
            let index = (first + row * self.shape.cols).wrapping_sub(self.shape.cols + 1);
            let address = (self.shared.address).wrapping_add(index.wrapping_mul(size_of::<f64>()));
            prefetch(
                simd,
                std::ptr::without_provenance(address),
                (SIDE + 2) * size_of::<f64>(),
            );
        }
    }

    #[inline(always)]
    fn page(&mut self) -> &mut Square<f64> {
        &mut self.page
    }

    #[inline(always)]
    fn keep<S: Simd>(&mut self, simd: S, fallen: Lines) -> Result<(), Stop> {
        let is_reached = |distance: &&f64| **distance < f64::UNREACHED;
        let reached = self.page.0.iter().filter(is_reached).count() as u16;
        let mut band = self.shared.bands.lock(self.tile);
        band.lower_rows(simd, self.tile, fallen.rows, &self.page);
        let status = band.status(self.tile);
        self.hand.work.swept += u64::from(reached.saturating_sub(status.reached));
        status.reached = status.reached.max(reached);
        // A triangle may join a cell that fell here with one that fell in a visit which began meanwhile.
        if self.is_pulling && *band.visits(self.tile) != self.visit && fallen.rows != 0 {
            self.enlist(self.tile, band.status(self.tile), f64::NEG_INFINITY)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn line<S: Simd>(&self, simd: S, tile: Tile, is_column: bool, line: usize) -> Floats<S> {
        self.shared
            .bands
            .lock(tile)
            .line(simd, tile, is_column, line)
    }

    fn wake(&mut self, tile: Tile, key: f64, heading: Heading) -> Result<(), Stop> {
        if key > self.cutoff {
            return Ok(());
        }
        let mut band = self.shared.bands.lock(tile);
        let status = band.status(tile);
        status.heading.get_or_insert(heading);
        self.enlist(tile, status, key)
    }

    #[inline(always)]
    fn offer_line<S: Simd>(
        &mut self,
        simd: S,
        tile: Tile,
        is_column: bool,
        line: usize,
        offers: Floats<S>,
    ) -> Result<(), Stop> {
        let mut band = self.shared.bands.lock(tile);
        let known = band.line(simd, tile, is_column, line);
        let gaining = offers.below(known);
        if gaining == 0 {
            return Ok(());
        }
        let lanes = offers.lanes();
        if gaining.count_ones() <= WIDEST_RIPPLE
            && self.ripple.has_room()
            && band.status(tile).is_settled()
        {
            for lane in each_bit(gaining) {
                let cell = tile
                    .corner()
                    .offset(in_view((line as isize, lane as isize), is_column));
                self.offer(&mut band, cell, lanes[lane % SIDE])?;
            }
            return Ok(());
        }
        let key = offers.where_below(offers, known).least();
        if key > self.cutoff {
            return Ok(());
        }
        band.set_lanes(tile, is_column, line, gaining, &lanes);
        let status = band.status(tile);
        status.gain_line(is_column, line, gaining);
        self.enlist(tile, status, key)
    }

    #[inline(always)]
    fn offer_page<S: Simd>(
        &mut self,
        simd: S,
        tile: Tile,
        rows: u16,
        offers: &Square<f64>,
    ) -> Result<(), Stop> {
        let mut band = self.shared.bands.lock(tile);
        let (mut gained, mut least) = (Lines::default(), Floats::<S>::splat(simd, f64::UNREACHED));
        for row in each_bit(rows).map(|row| row % SIDE) {
            let offers = Floats::<S>::load(simd, &offers.0[row * SIDE..]);
            let known = band.line(simd, tile, false, row);
            let cols = offers.below(known);
            gained = gained.or(Lines {
                rows: u16::from(cols != 0) << row,
                cols,
            });
            least = least.min(offers.where_below(offers, known));
        }
        let key = least.least();
        if gained.rows == 0 || key > self.cutoff {
            return Ok(());
        }
        band.lower_rows(simd, tile, gained.rows, offers);
        let status = band.status(tile);
        status.dirty = status.dirty.or(gained);
        self.enlist(tile, status, key)
    }

    #[inline(always)]
    fn ripple(&mut self) -> &mut Ripple {
        &mut self.ripple
    }

    #[inline(always)]
    fn finish(&mut self, units: u64, rippled: u64) -> Result<(), Stop> {
        let work = &mut self.hand.work;
        work.tile_visits += 1;
        work.tile_units += units;
        work.rippled += rippled;
        Ok(())
    }
}

impl Frontier for Worker<'_, '_> {
    type Total = f64;

    #[inline(always)]
    fn distance(&self, cell: Cell) -> f64 {
        match self.shape.contains(cell) {
            true => *self.shared.bands.lock(tile_of(cell)).at(cell),
            false => f64::UNREACHED,
        }
    }

    #[inline(always)]
    fn around<const MOVES: usize>(&self, cell: Cell) -> [f64; MOVES] {
        let neighbour = |index: usize| cell.offset(COMPASS[index]);
        let mut distances = [f64::UNREACHED; MOVES];
        // The neighbours lie in one band or two.
        let [upper, lower] = [-1, 1].map(|down| tile_of(cell.offset((down, 0))));
        for tile in [upper, lower]
            .into_iter()
            .take(1 + usize::from(upper != lower))
        {
            let mut band = self.shared.bands.lock(tile);
            for (index, distance) in distances.iter_mut().enumerate() {
                if tile_of(neighbour(index)).row == tile.row {
                    *distance = *band.at(neighbour(index));
                }
            }
        }
        distances
    }

    #[inline(always)]
    fn lower(&mut self, cell: Cell, distance: f64) -> Result<(), Stop> {
        self.offer(&mut self.shared.bands.lock(tile_of(cell)), cell, distance)
    }
}

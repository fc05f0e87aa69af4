//! A* on a binary heap: the engine of last resort, which takes any search.

use crate::model::{BLANK, Cell, Error, TileIndex, Total, tile_of, within};
use crate::search::budget::Stop;
use crate::search::distances::DistanceTable;
use crate::search::heuristic::Heuristic;
use crate::search::page::{Page, Square};
use crate::search::query::Query;
use crate::search::relax::{Frontier, relax, take_dirty};
use crate::search::run::Run;
use crate::search::tile_queue::ordered;
use crate::simd::{AREA, Lane};
use crate::weights::FromWeight;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const EXPANSION_UNITS: u64 = 100;
/// The budget hears of this many expansions at once.
const BATCH: u64 = 64;
/// With the full heuristic, keys tie along every straight route, and rounding would order them at
/// random. Cells would then be expanded again for each last bit that they gain.
const DEFLATION: f64 = 1.0 - 1.0 / (1 << 16) as f64;

pub(in crate::search) trait HeapTotal: Total + FromWeight {
    /// An integer of at most 80 bits that sorts as the total plus a heuristic does.
    fn key(self, heuristic: f64) -> u128;
    /// A hash, by which nearly all entries with an outdated distance are known. One that is not
    /// only expands its cell again.
    fn check(self) -> u16;
    /// The highest total that still matters once a goal has this one.
    fn cutoff_after(self, query: &Query) -> Self;
}

impl HeapTotal for f64 {
    #[inline(always)]
    fn key(self, heuristic: f64) -> u128 {
        ordered(self + heuristic).into()
    }
    #[inline(always)]
    fn check(self) -> u16 {
        (self.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - CHECK_BITS)) as u16
    }
    fn cutoff_after(self, query: &Query) -> Self {
        query.cutoff_after(self)
    }
}

impl HeapTotal for u128 {
    #[inline(always)]
    fn key(self, heuristic: f64) -> u128 {
        self.saturating_add(heuristic as Self)
            .min(2 * Self::TOO_DEAR)
    }
    #[inline(always)]
    fn check(self) -> u16 {
        (self % u128::from(u16::MAX)) as u16
    }
    fn cutoff_after(self, query: &Query) -> Self {
        self.saturating_add(query.slack as Self)
    }
}

struct Heap<'a, T> {
    heuristic: &'a Heuristic<'a>,
    tiles: &'a mut TileIndex,
    pages: &'a mut Vec<Square<T>>,
    /// A key and a place in one integer, which compares without branches.
    entries: BinaryHeap<Reverse<u128>>,
}

/// The bits of an entry below its key: a slot and a position, then a few bits of the distance.
const PLACE_BITS: u32 = u32::BITS;
const CHECK_BITS: u32 = u16::BITS;

impl<T: HeapTotal> Frontier for Heap<'_, T>
where
    Square<T>: Page,
{
    type Total = T;
    type Page = Square<T>;

    #[inline(always)]
    fn table(&self) -> DistanceTable<'_, Square<T>> {
        DistanceTable {
            tiles: self.tiles,
            pages: self.pages,
        }
    }

    #[inline(always)]
    fn read(page: &Square<T>, position: usize) -> T {
        page.0[position]
    }

    #[inline(always)]
    fn lower(&mut self, cell: Cell, distance: T) -> Result<(), Stop> {
        let mut slot = self.tiles.slot(tile_of(cell));
        if slot == BLANK {
            slot = self.tiles.touch(tile_of(cell), self.pages)?;
        }
        self.pages[slot].0[within(cell)] = distance;
        let key = distance.key(if self.heuristic.is_zero() {
            0.0
        } else {
            self.heuristic.at(cell) * DEFLATION
        });
        let rest =
            ((slot * AREA + within(cell)) as u64) << CHECK_BITS | u64::from(distance.check());
        self.entries.try_reserve(1).map_err(Error::from)?;
        self.entries
            .push(Reverse(key << (PLACE_BITS + CHECK_BITS) | u128::from(rest)));
        Ok(())
    }
}

pub(in crate::search) fn run_heap<T: HeapTotal>(
    run: Run<'_>,
    pages: &mut Vec<Square<T>>,
) -> Result<(), Stop>
where
    Square<T>: Page,
{
    match run.query.compass() {
        4 if size_of::<T>() == 8 => expand_all::<T, 4>(run, pages),
        8 if size_of::<T>() == 8 => expand_all::<T, 8>(run, pages),
        _ => expand_all::<T, 0>(run, pages),
    }
}

#[inline(never)]
fn expand_all<T: HeapTotal, const MOVES: usize>(
    run: Run<'_>,
    pages: &mut Vec<Square<T>>,
) -> Result<(), Stop>
where
    Square<T>: Page,
{
    let Run {
        query,
        graph,
        heuristic,
        tiles,
        queue,
        mut budget,
        ..
    } = run;
    let dirty = take_dirty(tiles, queue)?;
    let mut heap = Heap {
        heuristic,
        tiles,
        pages,
        entries: BinaryHeap::new(),
    };
    // Few dirty cells have anything to offer, so they are relaxed at once instead of queued.
    for cell in dirty {
        if heap.distance(cell) < Lane::UNREACHED {
            relax::<_, MOVES>(&mut heap, graph, cell)?;
            budget.expand(EXPANSION_UNITS, 1)?;
        }
    }
    let limit = query.totals.limit.map_or(T::UNREACHED, T::from_cost);
    let mut cutoff_at = |goal: usize, distance: T| {
        if !query.goals.are_sites() || distance >= T::UNREACHED {
            return distance.cutoff_after(query);
        }
        queue.reach_goal(query, goal, distance.to_cost().to_f64());
        match queue.cutoff {
            f64::INFINITY => T::UNREACHED,
            cutoff => T::from_cost(cutoff.into()),
        }
    };
    let goals = query.goals.cells.iter().enumerate();
    let after_goals = goals.map(|(goal, &cell)| cutoff_at(goal, heap.distance(cell)));
    let mut cutoff = after_goals.fold(limit, T::min);
    let (mut last_key, mut expanded) = (cutoff.key(0.0), 0);
    while let Some(Reverse(entry)) = heap.entries.pop()
        && entry >> (PLACE_BITS + CHECK_BITS) <= last_key
    {
        let place = (entry >> CHECK_BITS) as u32 as usize;
        let (tile, distance) = (
            heap.tiles.touched[place / AREA],
            heap.pages[place / AREA].0[place % AREA],
        );
        if distance.check() != entry as u16 {
            continue;
        }
        let cell = tile.cell(place % AREA);
        for goal in query.goals.at(cell) {
            cutoff = cutoff.min(cutoff_at(goal, distance));
            last_key = cutoff.key(0.0);
        }
        relax::<_, MOVES>(&mut heap, graph, cell)?;
        expanded += 1;
        if expanded == BATCH {
            budget.expand(EXPANSION_UNITS, std::mem::take(&mut expanded))?;
        }
    }
    if cutoff < Lane::UNREACHED {
        queue.cutoff = queue.cutoff.min(cutoff.to_cost().to_f64().next_up());
    }
    budget.expand(EXPANSION_UNITS, expanded)
}

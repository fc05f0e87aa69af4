//! A* on a binary heap: the engine of last resort, which takes any search.

use crate::model::{BLANK, Cell, Error, MAX_SIDE, TileIndex, Total, tile_of, within};
use crate::search::budget::Stop;
use crate::search::heuristic::Heuristic;
use crate::search::page::{Page, Square};
use crate::search::query::Query;
use crate::search::relax::{Frontier, relax, take_dirty};
use crate::search::run::Run;
use crate::search::tile_queue::ordered;
use crate::simd::Lane;
use crate::weights::FromWeight;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const EXPANSION_UNITS: u64 = 100;
/// The budget hears of this many expansions at once.
const BATCH: u64 = 64;
const COORDINATE_BITS: u32 = MAX_SIDE.ilog2();
/// With the full heuristic, keys tie along every straight route, and rounding would order them at
/// random. Cells would then be expanded again for each last bit that they gain.
const DEFLATION: f64 = 1.0 - 1.0 / (1 << 16) as f64;

pub(in crate::search) trait HeapTotal: Total + FromWeight {
    /// An integer of at most 80 bits that sorts as the total plus a heuristic does.
    fn key(self, heuristic: f64) -> u128;
    /// The highest total that still matters once a goal has this one.
    fn cutoff_after(self, query: &Query) -> Self;
}

impl HeapTotal for f64 {
    #[inline(always)]
    fn key(self, heuristic: f64) -> u128 {
        ordered(self + heuristic).into()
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
    fn cutoff_after(self, query: &Query) -> Self {
        self.saturating_add(query.slack as Self)
    }
}

struct Heap<'a, T> {
    heuristic: &'a Heuristic<'a>,
    tiles: &'a mut TileIndex,
    pages: &'a mut Vec<Square<T>>,
    /// A key and a cell in one integer, which compares without branches.
    entries: BinaryHeap<Reverse<u128>>,
}

impl<T: HeapTotal> Heap<'_, T> {
    #[inline(always)]
    fn entry(&self, cell: Cell, distance: T) -> u128 {
        let coordinates = (cell.row as u64) << COORDINATE_BITS | cell.col as u64;
        distance.key(self.heuristic.at(cell) * DEFLATION) << (2 * COORDINATE_BITS)
            | u128::from(coordinates)
    }
}

impl<T: HeapTotal> Frontier for Heap<'_, T> {
    type Total = T;

    #[inline(always)]
    fn distance(&self, cell: Cell) -> T {
        self.pages[self.tiles.slot(tile_of(cell))].0[within(cell)]
    }

    #[inline(always)]
    fn lower(&mut self, cell: Cell, distance: T) -> Result<(), Stop> {
        let mut slot = self.tiles.slot(tile_of(cell));
        if slot == BLANK {
            slot = self.tiles.touch(tile_of(cell), self.pages)?;
        }
        self.pages[slot].0[within(cell)] = distance;
        self.entries.try_reserve(1).map_err(Error::from)?;
        self.entries.push(Reverse(self.entry(cell, distance)));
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
) -> Result<(), Stop> {
    let Run {
        query,
        graph,
        heuristic,
        tiles,
        queue,
        mut budget,
        ..
    } = run;
    let mut dirty = take_dirty(tiles, queue)?.fuse();
    let mut heap = Heap {
        heuristic,
        tiles,
        pages,
        entries: BinaryHeap::new(),
    };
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
    let (mut cutoff, mut expanded) = (after_goals.fold(limit, T::min), 0);
    let mut has_dirty = true;
    loop {
        // Few dirty cells have anything to offer, so they are relaxed at once instead of queued.
        let cell = if has_dirty {
            let Some(cell) = dirty.find(|&cell| heap.distance(cell) < Lane::UNREACHED) else {
                has_dirty = false;
                continue;
            };
            cell
        } else {
            let Some(Reverse(entry)) = heap.entries.pop() else {
                break;
            };
            if entry >> (2 * COORDINATE_BITS) > cutoff.key(0.0) {
                break;
            }
            let coordinate = |shift: u32| (entry as u64 >> shift) as usize % MAX_SIDE;
            let cell = Cell::new(coordinate(COORDINATE_BITS), coordinate(0));
            if heap.entry(cell, heap.distance(cell)) != entry {
                continue;
            }
            cell
        };
        for goal in query.goals.at(cell) {
            cutoff = cutoff.min(cutoff_at(goal, heap.distance(cell)));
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

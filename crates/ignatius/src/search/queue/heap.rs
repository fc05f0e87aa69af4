//! A* on a binary heap: the engine of last resort, which takes any search.

use super::walls::Walls;
use crate::model::{BLANK, COMPASS, Cell, Error, TileIndex, Total, opposite, tile_of, within};
use crate::search::budget::Stop;
use crate::search::distances::DistanceTable;
use crate::search::heuristic::Heuristic;
use crate::search::page::{Page, Square};
use crate::search::places::step;
use crate::search::query::Query;
use crate::search::relax::{Frontier, relax_steps, take_dirty};
use crate::search::run::Run;
use crate::search::tile_queue::ordered;
use crate::simd::{Lane, each_bit};
use crate::weights::{FromWeight, Graph};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const EXPANSION_UNITS: u64 = 100;
/// The budget hears of this many expansions at once.
const BATCH: u64 = 64;
/// With the full heuristic, keys tie along every straight route, and rounding would order them at
/// random. Cells would then be expanded again for each last bit that they gain.
const DEFLATION: f64 = 1.0 - 1.0 / (1 << 16) as f64;

pub(in crate::search) trait HeapTotal: Total + FromWeight {
    /// The bits that its keys leave free in a `u128`.
    const SPARE_BITS: u32;
    /// An integer that sorts as the total plus a heuristic does.
    fn key(self, heuristic: f64) -> u128;
    /// A hash, by which nearly all entries with an outdated distance are known. One that is not
    /// only expands its cell again.
    fn check(self) -> u16;
    /// The highest total that still matters once a goal has this one.
    fn cutoff_after(self, query: &Query) -> Self;
}

impl HeapTotal for f64 {
    const SPARE_BITS: u32 = u64::BITS;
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
    const SPARE_BITS: u32 = ENTRY_BITS;
    #[inline(always)]
    fn key(self, heuristic: f64) -> u128 {
        self.saturating_add(heuristic as Self)
            .min(2 * Self::TOO_DEAR)
    }
    #[inline(always)]
    fn check(self) -> u16 {
        (self % ((1 << CHECK_BITS) - 1)) as u16
    }
    fn cutoff_after(self, query: &Query) -> Self {
        self.saturating_add(query.slack as Self)
    }
}

/// Below its key, an entry of the heap has a cell's slot, the [check](HeapTotal::check) of its distance,
/// a byte for the moves of a compass that are worth trying, and one for its position.
const CHECK_BITS: u32 = 12;
const SLOT_SHIFT: u32 = CHECK_BITS + u16::BITS;
/// The largest grid has under ten million tiles, whatever its shape.
const ENTRY_BITS: u32 = SLOT_SHIFT + 24;

struct Heap<'a, T: HeapTotal> {
    graph: Graph<'a>,
    heuristic: &'a Heuristic<'a>,
    tiles: &'a mut TileIndex,
    pages: &'a mut Vec<Square<T>>,
    /// One integer each, which compares without branches and stays in registers.
    entries: BinaryHeap<Reverse<u128>>,
    /// Only a compass reads them.
    walls: Walls,
}

impl<T: HeapTotal> Heap<'_, T>
where
    Square<T>: Page,
{
    /// Queues a cell that has just got a distance, to take `moves`.
    #[inline(always)]
    fn push(
        &mut self,
        cell: Cell,
        (slot, position): (usize, u8),
        distance: T,
        moves: u8,
    ) -> Result<(), Stop> {
        let key = match self.heuristic.is_zero() {
            true => distance.key(0.0),
            false => distance.key(self.heuristic.at(cell) * DEFLATION),
        };
        let rest = (slot as u64) << SLOT_SHIFT
            | u64::from(distance.check()) << 16
            | u64::from(moves) << 8
            | u64::from(position);
        self.entries.try_reserve(1).map_err(Error::from)?;
        self.entries
            .push(Reverse(key << T::SPARE_BITS | u128::from(rest)));
        Ok(())
    }

    /// Offers a cell's distance to its neighbours: in a compass, only to those that `moves` lead to.
    #[inline(always)]
    fn relax<const IS_COMPASS: bool>(
        &mut self,
        cell: Cell,
        place: (usize, u8),
        here: T,
        moves: u8,
    ) -> Result<(), Stop> {
        let graph = self.graph;
        if !IS_COMPASS {
            return relax_steps(self, graph, cell, graph.table.steps_from(cell));
        }
        let moves = moves & self.walls.moves(graph, self.tiles, place)?;
        let around = graph.around(cell);
        let weight = around.weight((0, 0));
        for index in each_bit(moves) {
            let offset = COMPASS[index % 8];
            let next = match step(self.tiles, place, index) {
                Ok(next) => next,
                Err(tile) => (
                    self.tiles.touch(tile, self.pages)?,
                    within(cell.offset(offset)) as u8,
                ),
            };
            let known = &mut self.pages[next.0].0[usize::from(next.1)];
            if *known <= here {
                continue;
            }
            let offer = here.plus(
                graph
                    .table
                    .compass_cost(index, weight, around.weight(offset)),
            );
            if offer < *known {
                *known = offer;
                // Going back never gains.
                self.push(cell.offset(offset), next, offer, !(1 << opposite(index)))?;
            }
        }
        Ok(())
    }
}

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
        self.push(cell, (slot, within(cell) as u8), distance, 0)
    }
}

pub(in crate::search) fn run_heap<T: HeapTotal>(
    run: Run<'_>,
    pages: &mut Vec<Square<T>>,
) -> Result<(), Stop>
where
    Square<T>: Page,
{
    if size_of::<T>() == size_of::<f64>() && run.query.compass() != 0 {
        expand_all::<T, true>(run, pages)
    } else {
        expand_all::<T, false>(run, pages)
    }
}

#[inline(never)]
fn expand_all<T: HeapTotal, const IS_COMPASS: bool>(
    run: Run<'_>,
    pages: &mut Vec<Square<T>>,
) -> Result<(), Stop>
where
    Square<T>: Page,
{
    let Run {
        level,
        query,
        graph,
        heuristic,
        tiles,
        queue,
        mut budget,
    } = run;
    let dirty = take_dirty(tiles, queue)?;
    let mut heap = Heap {
        graph,
        heuristic,
        tiles,
        pages,
        entries: BinaryHeap::new(),
        walls: Walls::new(level),
    };
    // Few dirty cells have anything to offer, so they are relaxed at once instead of queued.
    for cell in dirty {
        let (place, distance) = (
            (heap.tiles.slot(tile_of(cell)), within(cell) as u8),
            heap.distance(cell),
        );
        if distance < Lane::UNREACHED {
            heap.relax::<IS_COMPASS>(cell, place, distance, u8::MAX)?;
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
    let has_goals = !query.goals.cells.is_empty();
    while let Some(Reverse(entry)) = heap.entries.pop()
        && entry >> T::SPARE_BITS <= last_key
    {
        let rest = entry as u64 % (1 << ENTRY_BITS);
        let (slot, position) = ((rest >> SLOT_SHIFT) as usize, rest as u8);
        let distance = heap.pages[slot].0[usize::from(position)];
        if distance.check() != (rest >> 16) as u16 % (1 << CHECK_BITS) {
            continue;
        }
        let cell = heap.tiles.touched[slot].cell(position.into());
        if has_goals && query.goals.may_be_in(tile_of(cell)) {
            for goal in query.goals.at(cell) {
                cutoff = cutoff.min(cutoff_at(goal, distance));
                last_key = cutoff.key(0.0);
            }
        }
        heap.relax::<IS_COMPASS>(cell, (slot, position), distance, (rest >> 8) as u8)?;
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

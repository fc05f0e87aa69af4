//! A* on a binary heap: the engine of last resort, which takes any search.

use super::walls::{OpenCells, Walls};
use crate::model::{
    BLANK, COMPASS, Cell, Compass, Error, TileIndex, Total, opposite, tile_of, within,
};
use crate::search::budget::{Stop, WorkBudget};
use crate::search::distances::DistanceTable;
use crate::search::heuristic::Heuristic;
use crate::search::page::{Page, Square};
use crate::search::places::{Address, step};
use crate::search::query::Query;
use crate::search::relax::{DirtyCells, Frontier, relax_all};
use crate::search::run::Run;
use crate::search::tile_queue::{TileQueue, ordered};
use crate::simd::{Lane, each_bit};
use crate::weights::{FromWeight, Graph};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The [work](crate::search::budget::Work) of expanding one cell.
const EXPANSION_UNITS: u64 = 100;
/// Expansions are reported to the budget in batches of this many.
const BATCH: u64 = 64;
/// Scales the heuristic down a little. At its full size, keys tie along every straight route, and
/// rounding would order them at random. A cell would then be expanded again each time that its
/// distance fell in the last bit.
const DEFLATION: f64 = 1.0 - 1.0 / (1 << 16) as f64;
/// 2^64 over the golden ratio, the multiplier of Fibonacci hashing.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

pub(in crate::search) trait HeapTotal: Total + FromWeight {
    /// How far its keys are shifted up in an entry of the heap: at least [`ENTRY_BITS`].
    const KEY_SHIFT: u32;
    /// An integer that sorts as the total plus a heuristic does.
    fn key(self, heuristic: f64) -> u128;
    /// A hash of the distance, to tell if an entry is stale: its cell has been lowered since it was
    /// queued. A collision only expands the cell once more.
    fn checksum(self) -> u16;
    /// The highest total that still matters once a goal has this one.
    fn cutoff_after(self, query: &Query) -> Self;
}

impl HeapTotal for f64 {
    const KEY_SHIFT: u32 = u64::BITS;
    #[inline(always)]
    fn key(self, heuristic: f64) -> u128 {
        ordered(self + heuristic).into()
    }
    #[inline(always)]
    fn checksum(self) -> u16 {
        (self.to_bits().wrapping_mul(HASH_MULTIPLIER) >> (u64::BITS - CHECKSUM_BITS)) as u16
    }
    fn cutoff_after(self, query: &Query) -> Self {
        query.cutoff_after(self)
    }
}

impl HeapTotal for u128 {
    const KEY_SHIFT: u32 = ENTRY_BITS;
    #[inline(always)]
    fn key(self, heuristic: f64) -> u128 {
        self.saturating_add(heuristic as Self)
            .min(2 * Self::TOO_DEAR)
    }
    #[inline(always)]
    fn checksum(self) -> u16 {
        (self % ((1 << CHECKSUM_BITS) - 1)) as u16
    }
    fn cutoff_after(self, query: &Query) -> Self {
        self.saturating_add(query.slack as Self)
    }
}

// An entry of the heap is one `u128`. From the lowest bit up, it holds a cell's position in its tile,
// the moves of a compass that are worth trying, the checksum of its distance, its slot, and its key.
const MOVES_SHIFT: u32 = u8::BITS;
const CHECKSUM_SHIFT: u32 = MOVES_SHIFT + u8::BITS;
const CHECKSUM_BITS: u32 = 12;
const SLOT_SHIFT: u32 = CHECKSUM_SHIFT + CHECKSUM_BITS;
/// The largest grid has under ten million tiles, whatever its shape.
const SLOT_BITS: u32 = 24;
/// The bits of an entry without its key.
const ENTRY_BITS: u32 = SLOT_SHIFT + SLOT_BITS;

/// What is kept from one slice to the next, and as memory from one search to the next.
#[derive(Default)]
pub(in crate::search) struct HeapMemory {
    dirty: DirtyCells,
    entries: BinaryHeap<Reverse<u128>>,
    open: Vec<OpenCells>,
}

impl HeapMemory {
    pub fn forget_walls(&mut self) {
        self.open.clear();
    }
}

struct Heap<'a, T: HeapTotal> {
    graph: Graph<'a>,
    heuristic: &'a Heuristic<'a>,
    tiles: &'a mut TileIndex,
    pages: &'a mut Vec<Square<T>>,
    /// One integer each, which compares without branches and stays in registers.
    entries: BinaryHeap<Reverse<u128>>,
    /// Unused unless the moves are a compass.
    walls: Walls,
}

impl<T: HeapTotal> Heap<'_, T>
where
    Square<T>: Page,
{
    /// Queues a cell whose distance has just fallen. In a compass, only `moves` will be tried from it.
    #[inline(always)]
    fn push(
        &mut self,
        cell: Cell,
        Address { slot, position }: Address,
        distance: T,
        moves: u8,
    ) -> Result<(), Stop> {
        let key = match self.heuristic.is_zero() {
            true => distance.key(0.0),
            false => distance.key(self.heuristic.at(cell) * DEFLATION),
        };
        let payload = (slot as u64) << SLOT_SHIFT
            | u64::from(distance.checksum()) << CHECKSUM_SHIFT
            | u64::from(moves) << MOVES_SHIFT
            | u64::from(position);
        self.entries.try_reserve(1).map_err(Error::from)?;
        self.entries
            .push(Reverse(key << T::KEY_SHIFT | u128::from(payload)));
        Ok(())
    }

    /// Offers a cell's distance to its neighbours: in a compass, only to those that `moves` lead to.
    #[inline(always)]
    fn relax<const IS_COMPASS: bool>(
        &mut self,
        cell: Cell,
        address: Address,
        here: T,
        moves: u8,
    ) -> Result<(), Stop> {
        let graph = self.graph;
        if !IS_COMPASS {
            return relax_all(self, graph, cell);
        }
        let moves = moves & self.walls.moves(graph, self.tiles, address)?;
        let around = graph.around(cell);
        let weight = around.weight((0, 0));
        for index in each_bit(moves) {
            let offset = COMPASS[index % 8];
            let next = match step(self.tiles, address, index) {
                Ok(next) => next,
                Err(tile) => Address {
                    slot: self.tiles.touch(tile, self.pages)?,
                    position: within(cell.offset(offset)) as u8,
                },
            };
            let known = &mut self.pages[next.slot].0[usize::from(next.position)];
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

    #[inline(always)]
    fn distance(&self, cell: Cell) -> T {
        self.pages[self.tiles.slot(tile_of(cell))].0[within(cell)]
    }

    #[inline(always)]
    fn around<const MOVES: usize>(&self, cell: Cell) -> [T; MOVES] {
        DistanceTable::paged(self.tiles, self.pages).around(cell, |page, position| page.0[position])
    }

    #[inline(always)]
    fn lower(&mut self, cell: Cell, distance: T) -> Result<(), Stop> {
        let mut slot = self.tiles.slot(tile_of(cell));
        if slot == BLANK {
            slot = self.tiles.touch(tile_of(cell), self.pages)?;
        }
        self.pages[slot].0[within(cell)] = distance;
        let position = within(cell) as u8;
        // Only the general rule comes here, and it ignores the set of moves.
        self.push(cell, Address { slot, position }, distance, 0)
    }
}

pub(in crate::search) fn run_heap<T: HeapTotal>(
    mut run: Run<'_>,
    pages: &mut Vec<Square<T>>,
    memory: &mut HeapMemory,
) -> Result<(), Stop>
where
    Square<T>: Page,
{
    if !run.is_resumed {
        memory.dirty.clear();
        memory.entries.clear();
        memory.forget_walls();
    }
    memory.dirty.fill(run.tiles, run.queue)?;
    let mut heap = Heap {
        graph: run.graph,
        heuristic: run.heuristic,
        tiles: run.tiles,
        pages,
        entries: std::mem::take(&mut memory.entries),
        walls: Walls::new(run.level, std::mem::take(&mut memory.open)),
    };
    let (dirty, budget) = (&mut memory.dirty, &mut run.budget);
    let outcome = if size_of::<T>() == size_of::<f64>() && run.query.compass() != Compass::None {
        expand_all::<T, true>(&mut heap, dirty, run.query, run.queue, budget)
    } else {
        expand_all::<T, false>(&mut heap, dirty, run.query, run.queue, budget)
    };
    (memory.entries, memory.open) = (heap.entries, heap.walls.open);
    outcome
}

#[inline(never)]
fn expand_all<T: HeapTotal, const IS_COMPASS: bool>(
    heap: &mut Heap<'_, T>,
    dirty: &mut DirtyCells,
    query: &Query,
    queue: &mut TileQueue,
    budget: &mut WorkBudget<'_>,
) -> Result<(), Stop>
where
    Square<T>: Page,
{
    // Few dirty cells have anything to offer, so they are relaxed at once instead of queued.
    for cell in dirty {
        let address = Address {
            slot: heap.tiles.slot(tile_of(cell)),
            position: within(cell) as u8,
        };
        let distance = heap.distance(cell);
        if distance < Lane::UNREACHED {
            heap.relax::<IS_COMPASS>(cell, address, distance, u8::MAX)?;
            budget.expand(EXPANSION_UNITS, 1)?;
        }
    }
    let limit = query.totals.limit.map_or(T::UNREACHED, T::from_cost);
    // Notes a goal's distance, and returns the highest total that then still matters.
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
    let mut last_key = cutoff.key(0.0);
    let (mut expanded, mut batch) = (0, BATCH.min(budget.cells_left(EXPANSION_UNITS)));
    let has_goals = !query.goals.cells.is_empty();
    while let Some(Reverse(entry)) = heap.entries.pop()
        && entry >> T::KEY_SHIFT <= last_key
    {
        let payload = entry as u64 % (1 << ENTRY_BITS);
        let (slot, position) = ((payload >> SLOT_SHIFT) as usize, payload as u8);
        let distance = heap.pages[slot].0[usize::from(position)];
        if distance.checksum() != (payload >> CHECKSUM_SHIFT) as u16 % (1 << CHECKSUM_BITS) {
            continue;
        }
        let cell = heap.tiles.touched[slot].cell(position.into());
        if has_goals && query.goals.may_be_in(tile_of(cell)) {
            for goal in query.goals.at(cell) {
                cutoff = cutoff.min(cutoff_at(goal, distance));
                last_key = cutoff.key(0.0);
            }
        }
        let moves = (payload >> MOVES_SHIFT) as u8;
        heap.relax::<IS_COMPASS>(cell, Address { slot, position }, distance, moves)?;
        expanded += 1;
        if expanded == batch {
            budget.expand(EXPANSION_UNITS, std::mem::take(&mut expanded))?;
            batch = BATCH.min(budget.cells_left(EXPANSION_UNITS));
        }
    }
    if cutoff < Lane::UNREACHED {
        queue.cutoff = queue.cutoff.min(cutoff.to_cost().to_f64().next_up());
    }
    budget.expand(EXPANSION_UNITS, expanded)
}

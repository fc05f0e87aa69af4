//! Tile sweeps in 16-bit lanes: the fastest engine, for four moves that pay the cell entered.
//!
//! A visit relaxes all 16 columns at once, downwards and upwards, then transposes the tile and does
//! the same along the rows, until nothing falls. Each sweep starts from the facing border of the
//! next tile. Then it wakes the neighbours that can gain from its own borders.
//!
//! So a tile pulls its gains in when it is visited, and the cells that offer them are marked dirty
//! only if another engine takes over.

use crate::model::{BLANK, Cell, Charge, Tile, flat_cost, memory, within};
use crate::search::budget::Stop;
use crate::search::page::{NarrowPage, Page, Square};
use crate::search::run::Run;
use crate::search::tile_queue::Lines;
use crate::simd::{Arithmetic, Lane, SIDE, Transpose, on_level, outlined};
use crate::weights::{load_tile, prefetch_page, prefetch_rows};
use fearless_simd::{prelude::*, u16x16};

const UNREACHED: u16 = u16::UNREACHED;

/// The work of a visit, and of each sweep with its transpose.
const VISIT_UNITS: u64 = 90;
const SWEEP_UNITS: u64 = 28;

/// The sides of a tile are numbered top, bottom, left, right. These are the tiles beyond them.
const SIDES: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

/// The side of the next tile that touches this one.
#[inline(always)]
fn facing(side: usize) -> usize {
    side ^ 1
}

#[inline(always)]
fn is_column(side: usize) -> bool {
    side >= 2
}

/// The row or column that a side lies on: the tile's first or its last.
#[inline(always)]
fn line_of(side: usize) -> usize {
    side % 2 * (SIDE - 1)
}

impl Square<u16> {
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, row: usize) -> u16x16<S> {
        u16x16::from_slice(simd, &self.0[row * SIDE..][..SIDE])
    }

    #[inline(always)]
    fn set_row<S: Simd>(&mut self, row: usize, values: u16x16<S>) {
        values.store_slice(&mut self.0[row * SIDE..][..SIDE]);
    }

    #[inline(always)]
    fn transpose_into<S: Simd>(&self, simd: S, other: &mut Self) {
        u16::transpose::<S, SIDE>(simd, &self.0, &mut other.0);
    }
}

impl NarrowPage {
    #[inline(always)]
    fn side<S: Simd>(&self, simd: S, side: usize) -> u16x16<S> {
        match side {
            0 => self.cells.row(simd, 0),
            1 => self.cells.row(simd, SIDE - 1),
            _ => u16x16::from_slice(simd, &self.columns[side - 2]),
        }
    }
}

/// The first cell of a tile's side.
#[inline(always)]
fn start_of(tile: Tile, side: usize) -> Cell {
    let line = line_of(side) as isize;
    tile.corner().offset(if is_column(side) {
        (0, line)
    } else {
        (line, 0)
    })
}

/// Converts distances above the base `from` to distances above the base `to`.
#[cold]
fn rebase(mut line: [u16; SIDE], from: u64, to: u64) -> Result<[u16; SIDE], Stop> {
    for value in line.iter_mut().filter(|value| **value != UNREACHED) {
        *value = NarrowPage::above(to, from + u64::from(*value))?;
    }
    Ok(line)
}

/// The visited tile's step costs, its costs and distances transposed, and room for a copy.
struct Scratch {
    costs: Square<u16>,
    transposed_costs: Square<u16>,
    transposed: Square<u16>,
    spare: Square<u16>,
}

/// Relaxes every column of `from` downwards and upwards, into `to`. Returns whether any distance fell.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    from: &Square<u16>,
    to: &mut Square<u16>,
    costs: &Square<u16>,
    [mut down, mut up]: [u16x16<S>; 2],
) -> bool {
    let mut changed = u16x16::splat(simd, 0);
    // The two directions take turns, so that each hides the other's latency. They cross in the
    // middle, and each finishes the rows that the other began.
    macro_rules! relax {
        ($($upper:literal)*) => {$(
            for (row, carried) in [($upper, &mut down), (SIDE - 1 - $upper, &mut up)] {
                let known = if $upper < SIDE / 2 { from } else { &*to }.row(simd, row);
                *carried = Arithmetic::min(known, carried.plus(costs.row(simd, row)));
                if $upper >= SIDE / 2 {
                    changed |= *carried ^ from.row(simd, row);
                }
                to.set_row(row, *carried);
            }
        )*};
    }
    relax!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    changed.simd_ne(0).any_true()
}

/// Sweeps a tile one way and the other until nothing falls, and returns the number of sweeps.
#[inline(always)]
fn settle<S: Simd>(
    simd: S,
    page: &mut NarrowPage,
    scratch: &mut Scratch,
    [top, bottom, left, right]: [u16x16<S>; 4],
) -> u64 {
    let Scratch {
        costs,
        transposed_costs,
        transposed,
        spare,
    } = scratch;
    let mut sweeps = 1;
    *spare = page.cells;
    // A sweep leaves nothing to gain in its own direction, so one idle sweep ends the visit.
    while sweep(simd, spare, &mut page.cells, costs, [top, bottom]) || sweeps == 1 {
        page.cells.transpose_into(simd, spare);
        sweeps += 1;
        if !sweep(simd, spare, transposed, transposed_costs, [left, right]) {
            break;
        }
        transposed.transpose_into(simd, spare);
        sweeps += 1;
    }
    page.columns = [
        transposed.row(simd, 0).to_array(),
        transposed.row(simd, SIDE - 1).to_array(),
    ];
    sweeps
}

/// Counts the cells reached, and checks that none is near saturating.
#[inline(always)]
fn count_reached<S: Simd>(simd: S, cells: &Square<u16>) -> Result<u16, Stop> {
    let mut highest = u16x16::splat(simd, 0);
    let mut count = u16x16::splat(simd, 0);
    for row in 0..SIDE {
        // Adding one turns UNREACHED into zero.
        let values = cells.row(simd, row) + 1;
        highest = SimdBase::max(highest, values);
        count += SimdBase::min(values, 1);
    }
    if highest.simd_gt(NarrowPage::CEILING).any_true() {
        Err(Stop::Range)
    } else {
        Ok(count.reduce_sum())
    }
}

struct Sweeper<'a> {
    run: Run<'a>,
    pages: &'a mut Vec<NarrowPage>,
    length: u16,
}

pub(in crate::search) fn run_narrow<'a>(
    run: Run<'a>,
    pages: &'a mut Vec<NarrowPage>,
) -> Result<(), Stop> {
    debug_assert!(run.query.is_node_weighted && run.graph.table.charge == Charge::Enter);
    let length = run.graph.table.moves[0].length as u16;
    pages[BLANK].entry_costs = [[run.query.range.least as u16 * length; SIDE]; 4];
    let blank = NarrowPage::BLANK.cells;
    let mut scratch = Scratch {
        costs: blank,
        transposed_costs: blank,
        transposed: blank,
        spare: blank,
    };
    let mut this = Sweeper { run, pages, length };
    let result = on_level!(this.run.level, simd => {
        while let Some(slot) = this.run.queue.next() {
            this.visit(simd, slot, &mut scratch)?;
        }
        Ok(())
    });
    if matches!(result, Err(Stop::Work | Stop::Large)) {
        this.mark_offers()?;
    }
    result
}

impl Sweeper<'_> {
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: usize, scratch: &mut Scratch) -> Result<(), Stop> {
        let tile = self.run.tiles.touched[slot];
        let base = self.pages[slot].base;
        self.load_costs(simd, tile, scratch);

        let none = u16x16::splat(simd, UNREACHED);
        // For each side: the distances of the cells beyond it, the costs of entering those cells, and
        // the side's own distances before this visit.
        let mut beyond = [none; 4];
        let mut entry_costs = [none; 4];
        let mut before = [none; 4];
        for (side, (down, right)) in SIDES.into_iter().enumerate() {
            let next = &self.pages[self.run.tiles.slot(tile.offset(down, right))];
            beyond[side] = next.side(simd, facing(side));
            if next.base != base && beyond[side].simd_ne(none).any_true() {
                beyond[side] = rebase(beyond[side].to_array(), next.base, base)?.simd_into(simd);
            }
            entry_costs[side] = u16x16::from_slice(simd, &next.entry_costs[facing(side)]);
            before[side] = self.pages[slot].side(simd, side);
        }
        let status = &mut self.run.queue.status[slot];
        let reached_before = status.reached;
        if reached_before == 0 || status.dirty != Lines::default() {
            // Seeds on the border have not been offered to the neighbours yet.
            before = [none; 4];
            status.dirty = Lines::default();
            for side in 0..4 {
                let costs = if is_column(side) {
                    &scratch.transposed_costs
                } else {
                    &scratch.costs
                };
                self.pages[slot].entry_costs[side] = costs.row(simd, line_of(side)).to_array();
            }
        }

        let upcoming = self.run.queue.upcoming().unwrap_or(slot);
        prefetch_rows::<S, 0>(
            simd,
            self.run.graph,
            self.run.tiles.touched[upcoming],
            0..SIDE,
        );
        prefetch_page(simd, self.run.graph, self.pages.as_ptr_range().end);
        prefetch_page(simd, self.run.graph, &self.pages[upcoming]);
        let page = &mut self.pages[slot];
        let sweeps = outlined!(simd, settle(simd, page, scratch, beyond));
        let reached = count_reached(simd, &page.cells)?;
        self.run.queue.status[slot].reached = reached;
        self.run.check_goals(tile, page);

        for side in 0..4 {
            let border = self.pages[slot].side(simd, side);
            let offers = border.plus(entry_costs[side]);
            // The cells that fell in this visit, and would lower the cell beyond them.
            let useful = border.simd_ne(before[side])
                & Arithmetic::min(offers, beyond[side]).simd_ne(beyond[side]);
            if useful.any_true() {
                self.wake(simd, tile, side, useful.select(offers, none), base)?;
            }
        }
        self.run.budget.visits(
            1,
            VISIT_UNITS + sweeps * SWEEP_UNITS,
            u64::from(reached - reached_before),
            self.run.queue.len(),
        )
    }

    #[inline(always)]
    fn load_costs<S: Simd>(&self, simd: S, tile: Tile, scratch: &mut Scratch) {
        load_tile(simd, self.run.graph, tile, &mut scratch.costs.0);
        if self.length != 1 {
            for row in 0..SIDE {
                let weights = scratch.costs.row(simd, row);
                let costs = flat_cost(
                    Charge::Enter,
                    weights,
                    weights,
                    u16x16::splat(simd, self.length),
                );
                scratch.costs.set_row(row, costs.gated(weights));
            }
        }
        scratch
            .costs
            .transpose_into(simd, &mut scratch.transposed_costs);
    }

    /// Wakes the tile beyond `side` for `offers`, the distances that its facing cells can have.
    #[inline(always)]
    fn wake<S: Simd>(
        &mut self,
        simd: S,
        tile: Tile,
        side: usize,
        offers: u16x16<S>,
        base: u64,
    ) -> Result<(), Stop> {
        let next = tile.offset(SIDES[side].0, SIDES[side].1);
        if !self.run.graph.table.shape.contains(next.corner()) {
            return Ok(());
        }
        let first = start_of(next, facing(side));
        let is_column = is_column(side);
        // The tile's key is the least of `keys`, above the base, plus `shared`.
        let mut keys = offers;
        let mut shared = 0.0;
        match self.run.heuristic.as_distance() {
            _ if self.run.heuristic.is_zero() => {}
            // The distance is a part that all 16 cells share, and a small part that varies along them.
            Some(distance) => {
                let (_, first) = distance.split(first);
                let (row, col) = (first.row as i32, first.col as i32);
                let (start, along, across) = match is_column {
                    true => (row, distance.rows, distance.cols.direct_gap(col)),
                    false => (col, distance.cols, distance.rows.direct_gap(row)),
                };
                // The goals' span in lanes of this side, and its gap from the nearest lane.
                let (first, last) = (along.first - start, along.last - start);
                let nearest = (first - (SIDE as i32 - 1)).max(-last).max(0);
                shared = f64::from(nearest + across) * distance.down;
                let lanes =
                    u16x16::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
                let [first, last] = [first, last].map(|end| end.clamp(0, SIDE as i32 - 1) as u16);
                // How much further each lane is. At most one of the two terms is not zero.
                let further =
                    u16x16::splat(simd, first).saturating_sub(lanes) | lanes.saturating_sub(last);
                keys = keys.plus(further * distance.down as u16);
            }
            None => {
                let least = offers.reduce_min();
                shared = f64::INFINITY;
                for (bound, offer) in self
                    .run
                    .heuristic
                    .along(first, is_column)
                    .into_iter()
                    .zip(offers.to_array())
                {
                    let key = if offer == UNREACHED {
                        f64::INFINITY
                    } else {
                        bound + f64::from(offer - least)
                    };
                    shared = Arithmetic::min(key, shared);
                }
            }
        }
        let least = base + u64::from(keys.reduce_min());
        // The processor converts a signed integer to a float in one instruction.
        let key = least as i64 as f64 + shared;
        if key <= self.run.queue.cutoff {
            let mut slot = self.run.tiles.slot(next);
            if slot == BLANK {
                slot = self.run.tiles.touch(next, self.pages)?;
                self.pages[slot].center_on(least);
            }
            self.run.queue.wake(slot, key)?;
        }
        Ok(())
    }

    /// Marks the cells that the waiting tiles would have pulled their gains from.
    #[cold]
    fn mark_offers(&mut self) -> Result<(), Stop> {
        let mut waiting = std::mem::take(&mut self.run.queue.spare_slots);
        self.run
            .queue
            .waiting()
            .try_for_each(|slot| memory::push(&mut waiting, slot))?;
        for slot in waiting.drain(..) {
            let tile = self.run.tiles.touched[slot];
            for (side, (down, right)) in SIDES.into_iter().enumerate() {
                let next = self.run.tiles.slot(tile.offset(down, right));
                for lane in (0..SIDE as isize).filter(|_| next != BLANK) {
                    let cell = start_of(tile, side).offset(if is_column(side) {
                        (lane, 0)
                    } else {
                        (0, lane)
                    });
                    let outside = cell.offset((down as isize, right as isize));
                    let entry_cost = self.pages[slot].entry_costs[side][lane as usize];
                    let offer = self.pages[next]
                        .get(within(outside))
                        .plus(entry_cost.into());
                    if entry_cost != UNREACHED && offer < self.pages[slot].get(within(cell)) {
                        self.run
                            .queue
                            .wake(next, f64::NEG_INFINITY)?
                            .dirty
                            .add(outside);
                    }
                }
            }
        }
        self.run.queue.spare_slots = waiting;
        Ok(())
    }
}

//! Tile sweeps in 16-bit lanes: the fastest engine, for four moves that pay the cell entered.
//!
//! A visit relaxes all 16 columns at once, downwards and upwards, then transposes the tile and does
//! the same along the rows, until nothing falls. Each sweep starts from the facing edge of the
//! next tile. Then it wakes the neighbours that can gain from its own edges.
//!
//! Each tile counts its distances from a base of its own, so routes may be far longer than 65,535.

use super::agenda::Agenda;
use super::bound::{Bound, gap};
use super::lane::{self, Lane};
use super::level::{Level, apart, on_level};
use super::meter::Meter;
use super::tiles::{AREA, BLANK, SIDE, Tile, Tiles, tile_of, within};
use super::transpose::Transpose;
use super::{Plan, Stop, prefetch};
use crate::step::Arithmetic;
use crate::step::step_cost;
use crate::{Cell, Charge, Grid, memory};
use fearless_simd::{prelude::*, u16x16};
use std::hint::select_unpredictable;

const FAR: u16 = u16::FAR;
/// Distances stay below this, so that one more step, and the bound within a tile, never saturate.
const CEILING: u16 = FAR - 17 * 512;
/// Bases are multiples of this, so that most neighbours have the same one.
const BASE_STEP: u64 = 1 << 14;

/// The work of a visit, and of each sweep with its transpose.
const VISIT_UNITS: u64 = 90;
const SWEEP_UNITS: u64 = 28;

type Line = [u16; SIDE];

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Square([u16; AREA]);

impl Square {
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, row: usize) -> u16x16<S> {
        u16x16::from_slice(simd, &self.0[row * SIDE..][..SIDE])
    }

    #[inline(always)]
    fn set_row<S: Simd>(&mut self, row: usize, values: u16x16<S>) {
        values.store_slice(&mut self.0[row * SIDE..][..SIDE]);
    }

    #[inline(always)]
    fn turn_into<S: Simd>(&self, simd: S, other: &mut Self) {
        u16::transpose::<S, SIDE>(simd, &self.0, &mut other.0);
    }
}

/// The sides of a tile are numbered top, bottom, left, right; `side ^ 1` faces `side`.
const SIDES: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

#[derive(Clone)]
#[repr(C)]
pub(super) struct Page {
    cells: Square,
    /// The outer columns as they were after the last visit, laid out so that one load reads them.
    columns: [Line; 2],
    /// The cost of entering each cell of each side; a lower bound until the first visit.
    entry_costs: [Line; 4],
    pub base: u64,
}

impl Page {
    #[inline(always)]
    pub fn above_base(&self, position: usize) -> u16 {
        self.cells.0[position]
    }

    /// The distance at a position within the tile, or `u64::MAX`.
    #[inline(always)]
    pub fn get(&self, position: usize) -> u64 {
        let value = self.cells.0[position];
        select_unpredictable(value == FAR, u64::MAX, self.base + u64::from(value))
    }

    #[inline(always)]
    pub fn get_f64(&self, position: usize) -> f64 {
        let value = self.cells.0[position];
        select_unpredictable(
            value == FAR,
            f64::INFINITY,
            self.base as i64 as f64 + f64::from(value),
        )
    }

    #[inline(always)]
    fn side<S: Simd>(&self, simd: S, side: usize) -> u16x16<S> {
        match side {
            0 => self.cells.row(simd, 0),
            1 => self.cells.row(simd, SIDE - 1),
            _ => u16x16::from_slice(simd, &self.columns[side - 2]),
        }
    }
}

/// A base that leaves room both ways: a later visit may bring distances lower than the first.
fn base_for(distance: u64) -> u64 {
    (distance / BASE_STEP).saturating_sub(1) * BASE_STEP
}

fn above_base(distance: u64, base: u64) -> Result<u16, Stop> {
    distance
        .checked_sub(base)
        .filter(|&above| above < CEILING.into())
        .map(|above| above as u16)
        .ok_or(Stop::Range)
}

#[cold]
fn rebase(mut line: Line, from: u64, to: u64) -> Result<Line, Stop> {
    for value in line.iter_mut().filter(|value| **value != FAR) {
        *value = above_base(from + u64::from(*value), to)?;
    }
    Ok(line)
}

impl<S: Simd> Arithmetic for u16x16<S> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self * other
    }
}

/// Relaxes every column of `from` downwards and upwards, into `to`. Returns whether any distance fell.
#[inline(always)]
fn sweep<S: Simd>(
    simd: S,
    from: &Square,
    to: &mut Square,
    costs: &Square,
    [mut down, mut up]: [u16x16<S>; 2],
) -> bool {
    let mut changed = u16x16::splat(simd, 0);
    // The two directions take turns, so that each hides the other's latency. They cross in the
    // middle, and each finishes the rows that the other began.
    macro_rules! relax {
        ($($upper:literal)*) => {$(
            for (row, carried) in [($upper, &mut down), (SIDE - 1 - $upper, &mut up)] {
                let known = if $upper < SIDE / 2 { from } else { &*to }.row(simd, row);
                *carried = known.min(carried.plus(costs.row(simd, row)));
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
    page: &mut Page,
    desk: &mut Desk,
    [top, bottom, left, right]: [u16x16<S>; 4],
) -> u64 {
    let Desk {
        costs,
        turned_costs,
        turned,
        spare,
    } = desk;
    let mut sweeps = 1;
    *spare = page.cells;
    // A sweep leaves nothing to gain in its own direction, so one idle sweep ends the visit.
    while sweep(simd, spare, &mut page.cells, costs, [top, bottom]) || sweeps == 1 {
        page.cells.turn_into(simd, spare);
        sweeps += 1;
        if !sweep(simd, spare, turned, turned_costs, [left, right]) {
            break;
        }
        turned.turn_into(simd, spare);
        sweeps += 1;
    }
    page.columns = [
        turned.row(simd, 0).to_array(),
        turned.row(simd, SIDE - 1).to_array(),
    ];
    sweeps
}

struct Search<'a, 'm> {
    grid: &'a Grid,
    plan: &'a Plan,
    bound: Bound,
    tiles: &'a mut Tiles,
    pages: &'a mut Vec<Page>,
    agenda: &'a mut Agenda,
    meter: &'a mut Meter<'m>,
}

/// The visited tile's step costs, its costs and distances transposed, and room for a copy.
struct Desk {
    costs: Square,
    turned_costs: Square,
    turned: Square,
    spare: Square,
}

pub(super) fn search(
    level: Level,
    grid: &Grid,
    plan: &Plan,
    tiles: &mut Tiles,
    pages: &mut Vec<Page>,
    agenda: &mut Agenda,
    meter: &mut Meter<'_>,
) -> Result<(), Stop> {
    let cheapest = (plan.least_weight * plan.model.height) as u16;
    let blank = Square([FAR; AREA]);
    pages.clear();
    memory::push(
        pages,
        Page {
            cells: blank,
            columns: [[FAR; SIDE]; 2],
            entry_costs: [[cheapest; SIDE]; 4],
            base: 0,
        },
    )?;
    agenda.reset(plan);
    let mut search = Search {
        grid,
        plan,
        bound: Bound::new(plan),
        tiles,
        pages,
        agenda,
        meter,
    };
    search.sow()?;
    let mut desk = Desk {
        costs: blank,
        turned_costs: blank,
        turned: blank,
        spare: blank,
    };
    on_level!(level, simd => {
        while let Some(slot) = search.agenda.next() {
            search.visit(simd, slot, &mut desk)?;
        }
        Ok(())
    })
}

impl Search<'_, '_> {
    fn sow(&mut self) -> Result<(), Stop> {
        for seed in &self.plan.seeds {
            let distance = seed.raw.floor() as u64;
            let slot = self.slot_for(tile_of(seed.cell), distance)?;
            let page = &mut self.pages[slot];
            page.cells.0[within(seed.cell)] = above_base(distance, page.base)?;
            self.agenda
                .wake(slot, distance as f64 + self.bound.at(seed.cell))?;
        }
        Ok(())
    }

    /// A tile's slot, which it is given now if `distance` is the first to reach it.
    #[inline(always)]
    fn slot_for(&mut self, tile: Tile, distance: u64) -> Result<usize, Stop> {
        let mut slot = self.tiles.slot(tile);
        if slot == BLANK {
            slot = self.tiles.touch(tile, self.pages)?;
            self.pages[slot].base = base_for(distance);
        }
        Ok(slot)
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: usize, desk: &mut Desk) -> Result<(), Stop> {
        let tile = self.tiles.touched[slot];
        let base = self.pages[slot].base;
        self.load_costs(simd, tile, desk);

        let far = u16x16::splat(simd, FAR);
        let (mut beyond, mut entry_costs, mut before) = ([far; 4], [far; 4], [far; 4]);
        for (side, (down, right)) in SIDES.into_iter().enumerate() {
            let next = &self.pages[self.tiles.slot(tile.offset(down, right))];
            beyond[side] = next.side(simd, side ^ 1);
            if next.base != base && beyond[side].simd_ne(far).any_true() {
                beyond[side] = rebase(beyond[side].to_array(), next.base, base)?.simd_into(simd);
            }
            entry_costs[side] = u16x16::from_slice(simd, &next.entry_costs[side ^ 1]);
            before[side] = self.pages[slot].side(simd, side);
        }
        let page = &mut self.pages[slot];
        let known = self.agenda.status[slot].reached;
        if known == 0 {
            // Seeds on the edge have not been offered to the neighbours yet.
            before = [far; 4];
            let Desk {
                costs,
                turned_costs,
                ..
            } = desk;
            for (side, (costs, row)) in [
                (&*costs, 0),
                (&*costs, SIDE - 1),
                (&*turned_costs, 0),
                (&*turned_costs, SIDE - 1),
            ]
            .into_iter()
            .enumerate()
            {
                page.entry_costs[side] = costs.row(simd, row).to_array();
            }
        }

        if let Some(next) = self.agenda.upcoming() {
            prefetch::tile::<S, _, 0>(simd, self.grid, self.tiles.touched[next], &self.pages[next]);
        }
        let page = &mut self.pages[slot];
        let sweeps = apart!(simd, settle(simd, page, desk, beyond));
        let reached = census(simd, &page.cells)?;
        self.agenda.status[slot].reached = reached;
        self.meter.visit(
            VISIT_UNITS + sweeps * SWEEP_UNITS,
            u64::from(reached - known),
            self.agenda.len(),
        )?;
        let page = &self.pages[slot];
        self.agenda
            .check_goals(self.plan, &self.bound, tile, |at| page.get_f64(at));

        for side in 0..4 {
            let edge = self.pages[slot].side(simd, side);
            let offers = edge.plus(entry_costs[side]);
            let useful =
                edge.simd_ne(before[side]) & offers.min(beyond[side]).simd_ne(beyond[side]);
            if useful.any_true() {
                self.wake(simd, tile, side, useful.select(offers, far), base)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn load_costs<S: Simd>(&self, simd: S, tile: Tile, desk: &mut Desk) {
        lane::load::<S, u16, 0, SIDE>(simd, self.grid, tile, &mut desk.costs.0);
        if self.plan.model.height != 1.0 {
            let length = u16x16::splat(simd, self.plan.model.height as u16);
            for row in 0..SIDE {
                let weights = desk.costs.row(simd, row);
                let costs = step_cost(Charge::Enter, weights, weights, length);
                desk.costs
                    .set_row(row, weights.simd_eq(FAR).select(weights, costs));
            }
        }
        desk.costs.turn_into(simd, &mut desk.turned_costs);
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
        let Cell { row, col } = next.corner();
        if row >= self.grid.rows() || col >= self.grid.cols() {
            return Ok(());
        }
        let mut keys = offers;
        let mut shared = 0.0;
        if !self.bound.is_zero() {
            // The bound is a part that all 16 cells share, and a small part that varies along them.
            let is_column = side >= 2;
            let (along, across) = if is_column {
                (row as i32, col as i32)
            } else {
                (col as i32, row as i32)
            };
            let across = across
                + if side.is_multiple_of(2) {
                    SIDE as i32 - 1
                } else {
                    0
                };
            let (first, last) = self.bound.span(is_column);
            let (first, last) = (first - along, last - along);
            let nearest = gap(0, (first - (SIDE as i32 - 1), last));
            shared =
                f64::from(nearest + gap(across, self.bound.span(!is_column))) * self.bound.down;
            let lanes =
                u16x16::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
            let [first, last] = [first, last].map(|end| end.clamp(0, SIDE as i32 - 1) as u16);
            let further =
                u16x16::splat(simd, first).saturating_sub(lanes) | lanes.saturating_sub(last);
            keys = keys.plus(further * self.bound.down as u16);
        }
        let least = base + u64::from(keys.reduce_min());
        let key = least as i64 as f64 + shared;
        if key <= self.agenda.cutoff {
            let slot = self.slot_for(next, least)?;
            self.agenda.wake(slot, key)?;
        }
        Ok(())
    }
}

/// Counts the cells reached, and checks that none is near saturating.
#[inline(always)]
fn census<S: Simd>(simd: S, cells: &Square) -> Result<u16, Stop> {
    let (mut highest, mut count) = (u16x16::splat(simd, 0), u16x16::splat(simd, 0));
    for row in 0..SIDE {
        // Adding one turns FAR into zero.
        let values = cells.row(simd, row) + 1;
        highest = highest.max(values);
        count += values.min(1);
    }
    if highest.simd_gt(CEILING).any_true() {
        Err(Stop::Range)
    } else {
        Ok(count.reduce_sum())
    }
}

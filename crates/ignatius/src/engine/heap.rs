//! Dijkstra's algorithm on a binary heap: the engine of last resort, which takes any search.

use super::agenda::ordered;
use super::distances::Table;
use super::level::Level;
use super::meter::Meter;
use super::padded::Padded;
use super::tiles::tile_of;
use super::{Plan, Stop};
use crate::step::{MOVES, Total, step_cost};
use crate::weights::{Stored, with_store};
use crate::{Cell, Error, Grid};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

const EXPANSION_UNITS: u64 = 100;
/// The meter hears of this many expansions at once.
const BATCH: u64 = 256;
const COORDINATE_BITS: u32 = Grid::MAX_SIDE.ilog2();

pub(super) trait HeapTotal: Total {
    /// Totals stop here, beyond any that can be reported, so that overflow reads as "too dear"
    /// and never as "no route".
    const TOO_DEAR: Self;
    /// What walls hold: no total is below it, and it is not at or below `TOO_DEAR`.
    const WALL: Self;
    fn is_below(self, other: Self) -> bool;
    /// An integer of at most 80 bits that sorts as the total does.
    fn key(self) -> u128;
    #[inline(always)]
    fn is_open(self) -> bool {
        self <= Self::TOO_DEAR || self == Self::FAR
    }
}

impl HeapTotal for f64 {
    const TOO_DEAR: Self = Self::MAX;
    const WALL: Self = Self::NAN;
    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        self < other
    }
    #[inline(always)]
    fn key(self) -> u128 {
        ordered(self).into()
    }
}

impl HeapTotal for u128 {
    const TOO_DEAR: Self = 1 << 72;
    const WALL: Self = 1 << 127;
    #[inline(always)]
    fn is_below(self, other: Self) -> bool {
        (self < other) & (other != Self::WALL)
    }
    #[inline(always)]
    fn key(self) -> u128 {
        self
    }
}

impl<T: HeapTotal> Table for &Padded<T> {
    type Value = T;
    #[inline(always)]
    fn get(self, cell: Cell) -> T {
        let value = self.values[Padded::place(self, cell)];
        select_unpredictable(value <= T::TOO_DEAR, value, T::FAR)
    }
    #[inline(always)]
    fn place(self, cell: Cell) -> usize {
        Padded::place(self, cell)
    }
    fn places(self) -> usize {
        self.values.len()
    }
    fn copy_row(self, row: usize, out: &mut [f64]) {
        for (out, &value) in out.iter_mut().zip(self.onward_from(row)) {
            *out = select_unpredictable(
                value <= T::TOO_DEAR,
                value.to_cost().to_f64(),
                f64::INFINITY,
            );
        }
    }
}

/// One integer that sorts by total, so that the heap compares without branches.
#[inline(always)]
fn entry<T: HeapTotal>(total: T, cell: Cell) -> Reverse<u128> {
    let coordinates = (cell.row as u64) << COORDINATE_BITS | cell.col as u64;
    Reverse(total.key() << (2 * COORDINATE_BITS) | u128::from(coordinates))
}

pub(super) fn search<T: HeapTotal>(
    level: Level,
    grid: &Grid,
    plan: &Plan,
    cells: &mut Padded<T>,
    meter: &mut Meter<'_>,
) -> Result<(), Stop> {
    cells.fill(level, grid, T::WALL, |_| T::FAR)?;
    with_store!(grid.weights(), store => match plan.model.moves {
        4 => run::<T, _, 4>(grid.cols(), &store.values, plan, cells, meter),
        _ => run::<T, _, 8>(grid.cols(), &store.values, plan, cells, meter),
    })
}

#[inline(never)]
fn run<T: HeapTotal, W: Stored, const MOVE_COUNT: usize>(
    cols: usize,
    weights: &[W],
    plan: &Plan,
    cells: &mut Padded<T>,
    meter: &mut Meter<'_>,
) -> Result<(), Stop> {
    let mut heap = BinaryHeap::new();
    heap.try_reserve(plan.seeds.len()).map_err(Error::from)?;
    for seed in &plan.seeds {
        let place = Padded::place(cells, seed.cell);
        cells.values[place] = T::from_cost(seed.raw);
        heap.push(entry(cells.values[place], seed.cell));
    }
    let (model, factors, stride) = (plan.model, plan.model.factors::<T>(), cells.stride);

    let beside = |at: usize, stride: usize, (down, right): (isize, isize)| {
        at.wrapping_add_signed(down * stride as isize + right)
    };
    let (distances, mut cutoff, mut expanded) = (
        &mut cells.values[..],
        plan.limit.map_or(T::FAR, T::from_cost),
        0,
    );

    while let Some(popped) = heap.pop() {
        let coordinate = |shift: u32| (popped.0 as u64 >> shift) as usize % Grid::MAX_SIDE;
        let cell = Cell::new(coordinate(COORDINATE_BITS), coordinate(0));
        let (index, place) = (
            cell.row * cols + cell.col,
            (cell.row + 1) * stride + cell.col + 1,
        );
        let distance = distances[place];
        if entry(distance, cell) != popped {
            continue;
        }
        if distance > cutoff {
            break;
        }
        if plan
            .goals
            .binary_search_by_key(&(tile_of(cell), cell), |&goal| (tile_of(goal), goal))
            .is_ok()
        {
            let enough = distance.plus(T::from_cost(plan.slack.into()));
            cutoff = if enough < cutoff { enough } else { cutoff };
        }
        if expanded % BATCH == 0 {
            meter.expand(EXPANSION_UNITS, BATCH)?;
            heap.try_reserve(BATCH as usize * MOVE_COUNT)
                .map_err(Error::from)?;
        }
        expanded += 1;

        let left = T::from_weight(weights[index]);
        // Written out for each move, so that each has its own branches to be predicted.
        macro_rules! relax {
            ($($direction:literal)*) => {$(
                let (offset, next) = (MOVES[$direction], beside(place, stride, MOVES[$direction]));
                if $direction < MOVE_COUNT && distance.is_below(distances[next]) {
                    let entered = T::from_weight(weights[beside(index, cols, offset)]);
                    let total = distance.plus(step_cost(model.charge, left, entered, factors[$direction]));
                    let total = if total < T::TOO_DEAR { total } else { T::TOO_DEAR };
                    let is_open = |offset| distances[beside(place, stride, offset)].is_open();
                    if total < distances[next] && model.passes($direction, is_open) {
                        distances[next] = total;
                        heap.push(entry(total, cell.offset(offset)));
                    }
                }
            )*};
        }
        relax!(0 1 2 3 4 5 6 7);
    }
    Ok(())
}

//! Dijkstra's algorithm on a binary heap: the engine of last resort, which takes any search.

use super::agenda::ordered;
use super::meter::Meter;
use super::tiles::tile_of;
use super::{Plan, Stop};
use crate::step::{MOVES, Total, each_move, step_cost};
use crate::weights::{Store, Stored, with_store};
use crate::{Cell, Error, Grid, memory};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const EXPANSION_UNITS: u64 = 100;
const COORDINATE_BITS: u32 = Grid::MAX_SIDE.ilog2();

pub(super) trait HeapTotal: Total {
    /// Totals stop here, beyond any that can be reported, so that overflow reads as "too dear"
    /// and never as "no route".
    const TOO_DEAR: Self;
    /// An integer of at most 80 bits that sorts as the total does.
    fn key(self) -> u128;

    #[inline(always)]
    fn capped(self) -> Self {
        if self < Self::TOO_DEAR {
            self
        } else {
            Self::TOO_DEAR
        }
    }
}

impl HeapTotal for f64 {
    const TOO_DEAR: Self = Self::MAX;
    #[inline(always)]
    fn key(self) -> u128 {
        ordered(self).into()
    }
}

impl HeapTotal for u128 {
    const TOO_DEAR: Self = 1 << 72;
    #[inline(always)]
    fn key(self) -> u128 {
        self
    }
}

/// One integer that sorts by total, so that the heap compares without branches.
#[inline(always)]
fn entry<T: HeapTotal>(total: T, cell: Cell) -> Reverse<u128> {
    Reverse(
        total.key() << (2 * COORDINATE_BITS)
            | (cell.row as u128) << COORDINATE_BITS
            | cell.col as u128,
    )
}

pub(super) fn search<T: HeapTotal>(
    grid: &Grid,
    plan: &Plan,
    distances: &mut Vec<T>,
    meter: &mut Meter<'_>,
) -> Result<(), Stop> {
    distances.clear();
    memory::grow(distances, grid.len(), T::FAR)?;
    with_store!(grid.weights(), store => match plan.model.moves {
        4 => run::<T, _, 4>(grid, store, plan, distances, meter),
        _ => run::<T, _, 8>(grid, store, plan, distances, meter),
    })
}

fn run<T: HeapTotal, W: Stored, const MOVE_COUNT: usize>(
    grid: &Grid,
    store: &Store<W>,
    plan: &Plan,
    distances: &mut [T],
    meter: &mut Meter<'_>,
) -> Result<(), Stop> {
    if plan.seeds.is_empty() {
        return Ok(());
    }
    let (rows, cols, model) = (grid.rows(), grid.cols(), plan.model);
    let (factors, is_wall) = (model.factors::<T>(), store.wall_test());
    let mut cutoff = plan.limit.map_or(T::FAR, T::from_cost);
    let mut heap = BinaryHeap::new();
    heap.try_reserve(plan.seeds.len()).map_err(Error::from)?;
    for seed in &plan.seeds {
        distances[seed.cell.row * cols + seed.cell.col] = T::from_cost(seed.raw);
        heap.push(entry(T::from_cost(seed.raw), seed.cell));
    }
    while let Some(popped) = heap.pop() {
        let coordinate = |shift: u32| (popped.0 >> shift) as usize % Grid::MAX_SIDE;
        let cell = Cell::new(coordinate(COORDINATE_BITS), coordinate(0));
        let index = cell.row * cols + cell.col;
        let distance = distances[index];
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
        meter.expand(EXPANSION_UNITS, 1)?;
        heap.try_reserve(MOVE_COUNT).map_err(Error::from)?;
        let left = T::from_weight(store.values[index]);
        let beside =
            |(down, right): (isize, isize)| index.wrapping_add_signed(down * cols as isize + right);
        let gains = |direction: usize| {
            let entered = store.values[beside(MOVES[direction])];
            let total = distance.plus(step_cost(
                model.charge,
                left,
                T::from_weight(entered),
                factors[direction],
            ));
            !is_wall(entered) & (total.capped() < distances[beside(MOVES[direction])])
        };
        // Which neighbours gain cannot be predicted, so they are first found without branches.
        let mut gaining = 0;
        if (1..rows - 1).contains(&cell.row) && (1..cols - 1).contains(&cell.col) {
            (0..MOVE_COUNT)
                .for_each(|direction| gaining |= u8::from(gains(direction)) << direction);
        } else {
            for (direction, &offset) in MOVES[..MOVE_COUNT].iter().enumerate() {
                gaining |= u8::from(grid.index(cell.offset(offset)).is_ok() && gains(direction))
                    << direction;
            }
        }
        for direction in each_move(gaining) {
            if model.passes(direction, |offset| store.open(beside(offset)).is_some()) {
                let next = beside(MOVES[direction]);
                let entered = T::from_weight(store.values[next]);
                distances[next] = distance
                    .plus(step_cost(model.charge, left, entered, factors[direction]))
                    .capped();
                heap.push(entry(distances[next], cell.offset(MOVES[direction])));
            }
        }
    }
    Ok(())
}

//! Settling one tile of 32-bit or `f64` lanes, given the price of every step within it.
//!
//! In scalar form this is Bellman-Ford on the tile's cells:
//!
//! ```text
//! repeat until no distance falls:
//!     for each row, downwards and then upwards:
//!         for each cell of the row, and each move that enters it from this row or one before:
//!             distance[cell] = min(distance[cell], distance[cell - move] + price[move][cell])
//! ```
//!
//! The code finds the same distances, with these tricks:
//!
//! 1. A row is a vector. Steps from the row before are relaxed in all sixteen lanes at once, with
//!    that row shifted by a lane for the diagonals. Such a pass over the rows is a *sweep*.
//! 2. A sweep cannot carry a distance along a row. With straight moves alone, routes run far along
//!    the rows, so the tile is transposed and swept again: [`sweep_straight`].
//! 3. With diagonals, routes seldom run along the rows, once the tile is transposed so that the front
//!    goes from row to row. So [`sweep`] relaxes a row from its own shifts until nothing falls.
//! 4. That sweep starts at the first row that has changed, and stops once it has passed the last and
//!    has no gain left to carry.
//! 5. The moves' reach and the sweep's direction are constants, so each case has a loop of its own
//!    with no test for them. Macros unroll the moves.
//! 6. `black_box` hides a few values from the optimiser, which would otherwise spill registers or
//!    choose slower shuffles. It changes no result.

use super::prices::{MAX_REACH, Prices, Stencil};
use crate::search::page::Square;
use crate::search::tile_queue::{Heading, Lines};
use crate::simd::{AREA, Arithmetic, Row, RowMask, SIDE, WideLane};
use fearless_simd::Simd;

/// What a visit, a transpose and a straight sweep cost in relaxations of one row by one move.
const VISIT_ROWS: u64 = 70;
const TRANSPOSE_ROWS: u64 = 20;
const STRAIGHT_ROWS: u64 = 24;

/// All the rows of a tile but the first and the last.
const INNER_ROWS: u16 = u16::MAX >> 2 << 1;

/// Sweeps a tile from its `dirty` cells until nothing falls. `SPREAD` is [`Prices::spread`].
///
/// Returns a set of lines that includes every cell that was dirty or fell, and the work done, in
/// relaxations of one row by one move.
#[inline(always)]
pub(super) fn settle<S: Simd, L: WideLane, const SPREAD: usize>(
    simd: S,
    page: &mut Square<L>,
    [transposed, spare]: &mut [Square<L>; 2],
    prices: &Prices<L>,
    dirty: Lines,
    heading: Heading,
) -> (Lines, u64) {
    let mut work = VISIT_ROWS * (2 + 2 * SPREAD as u64);
    let mut current = page;
    let mut other = transposed;
    let mut fallen = dirty;
    let mut is_transposed = false;
    macro_rules! transpose {
        () => {
            L::transpose::<S, SIDE>(simd, &current.0, &mut other.0);
            (current, other) = (other, current);
            fallen = fallen.transposed();
            is_transposed = !is_transposed;
            work += TRANSPOSE_ROWS;
        };
    }
    if SPREAD == 0 {
        for round in 0.. {
            let fell = sweep_straight(simd, current, spare, prices.straight(is_transposed));
            fallen = fallen.or(fell);
            work += STRAIGHT_ROWS;
            // Both views have now been swept, and this one gained nothing from the other. So
            // they are equal, and the page is right whichever of them it holds.
            if round > 0 && fell.cols == 0 {
                break;
            }
            transpose!();
        }
    } else {
        if heading.is_across {
            transpose!();
        }
        // Trick 6: see `Row::shifted_both`.
        let zero = Row::splat(simd, std::hint::black_box(L::from_f64(0.0)));
        let mut stale = fallen.rows;
        let mut unswept = fallen.rows;
        let mut is_up = heading.is_back;
        while stale != 0 {
            let stencil = prices.stencil(is_transposed, is_up, SPREAD);
            let rows = [stale, unswept];
            let fell = if is_up {
                sweep::<S, L, SPREAD, true>(simd, current, stencil, rows, zero, &mut work)
            } else {
                sweep::<S, L, SPREAD, false>(simd, current, stencil, rows, zero, &mut work)
            };
            stale = fell.rows;
            unswept = 0;
            is_up = !is_up;
            fallen = fallen.or(fell);
        }
        if is_transposed {
            L::transpose::<S, SIDE>(simd, &current.0, &mut other.0);
            work += TRANSPOSE_ROWS;
        }
    }
    if is_transposed {
        fallen = fallen.transposed();
    }
    (fallen, work)
}

/// One sweep with diagonals, by tricks 3 and 4.
///
/// The `stale` rows have changed since they were last offered to the next row in this direction. The
/// `unswept` rows have changed since they were last relaxed from themselves, as has any row that
/// falls here. Returns the rows that were so relaxed, and the columns in which distances fell.
#[inline(always)]
fn sweep<S: Simd, L: WideLane, const SPREAD: usize, const UP: bool>(
    simd: S,
    cells: &mut Square<L>,
    stencil: Stencil<'_, L>,
    [stale, unswept]: [u16; 2],
    zero: L::Row<S>,
    work: &mut u64,
) -> Lines {
    // Lowers `$best` by the leaps from the row `$from`, which is `$rows` back. There is one for each
    // shift `$across` the lanes.
    macro_rules! leap {
        ($best:ident at $here:ident, $from:expr, $rows:literal, $($across:literal)*) => {$(
            if SPREAD == 2 && let Some(costs) = stencil.leaps[$rows][($across + MAX_REACH) as usize] {
                $best = $best.min($from.shifted($across).plus(Row::load(simd, &costs[$here..])));
            }
        )*};
    }
    // Rows are numbered in the sweep's order.
    let in_order = |rows: u16| if UP { rows.reverse_bits() } else { rows };
    // A row's first position. Modulo `SIDE`, `!row` is `SIDE - 1 - row`.
    let start = |row: usize| (if UP { !row } else { row }) % SIDE * SIDE;
    let stale = in_order(stale);
    let unswept = in_order(unswept);
    let (first, last) = (stale.trailing_zeros() as usize, stale.ilog2() as usize);
    let mut best = L::Row::<S>::load(simd, &cells.0[start(first)..]);
    let mut row = first;
    let mut repeats = 0;
    let (mut rows, mut cols) = (0u16, 0);
    loop {
        let here = start(row);
        if best.less(Row::load(simd, &cells.0[here..])).any() | (unswept >> row & 1 == 1) {
            loop {
                // Trick 6: else the compiler copies the costs to the stack, for the next round.
                let [leftwards, rightwards] = std::hint::black_box(&stencil.sideways);
                let (from_left, from_right) = best.shifted_both(zero);
                let mut offers = (from_left.plus(Row::load(simd, &rightwards[here..])))
                    .min(from_right.plus(Row::load(simd, &leftwards[here..])));
                leap!(offers at here, best, 0, -2 2);
                repeats += 1;
                let has_gain = offers.less(best).any();
                best = best.min(offers);
                if !has_gain {
                    break;
                }
            }
            cols |= best.below(Row::load(simd, &cells.0[here..]));
            best.store(&mut cells.0[here..]);
            rows |= 1 << row;
        } else if row >= last + SPREAD && rows >> (row + 1 - SPREAD) == 0 {
            // No row that is stale, or that fell, is within a move's reach of the next.
            break;
        }
        if row == SIDE - 1 {
            break;
        }
        row += 1;
        let here = start(row);
        let carried = best;
        best = Row::load(simd, &cells.0[here..]);
        if SPREAD == 2 && row >= 2 {
            let earlier = L::Row::<S>::load(simd, &cells.0[start(row - 2)..]);
            leap!(best at here, earlier, 2, -2 -1 0 1 2);
        }
        leap!(best at here, carried, 1, -2 2);
        let [leftwards, straight, rightwards] = stencil.steps;
        // Trick 6: sharing these shifts with the loop above would take more registers than there are.
        let (from_left, from_right) = carried.shifted_both(*std::hint::black_box(&zero));
        let diagonal = (from_left.plus(Row::load(simd, &rightwards[here..])))
            .min(from_right.plus(Row::load(simd, &leftwards[here..])));
        best = (best.min(carried.plus(Row::load(simd, &straight[here..])))).min(diagonal);
    }
    // A row is entered by three moves, or by seven with a knight's. A repeat takes two more.
    let moves_per_row = 4 * SPREAD as u64 - 1;
    *work += (row - first) as u64 * moves_per_row + 2 * repeats;
    Lines {
        rows: in_order(rows),
        cols,
    }
}

/// Trick 2: relaxes every column downwards and then upwards by straight steps alone, which settles
/// it. Sweeping all rows is quicker than finding out where to start and stop.
///
/// Returns the columns in which distances fell. Of the rows, only the first and the last are tested,
/// since only they are offered to other tiles. The rest are all included if anything fell.
#[inline(always)]
fn sweep_straight<S: Simd, L: WideLane>(
    simd: S,
    cells: &mut Square<L>,
    spare: &mut Square<L>,
    [down, up]: [&[L; AREA]; 2],
) -> Lines {
    macro_rules! row {
        ($values:expr, $row:expr) => {
            L::Row::<S>::load(simd, &$values[$row * SIDE..])
        };
    }
    let mut carried = row!(cells.0, 0);
    carried.store(&mut spare.0);
    for row in 1..SIDE {
        carried = carried.plus(row!(down, row)).min(row!(cells.0, row));
        carried.store(&mut spare.0[row * SIDE..]);
    }
    let last = carried.less(row!(cells.0, SIDE - 1));
    carried.store(&mut cells.0[AREA - SIDE..]);
    let mut first = last;
    let mut cols = last;
    for row in (0..SIDE - 1).rev() {
        carried = carried.plus(row!(up, row)).min(row!(spare.0, row));
        first = carried.less(row!(cells.0, row));
        cols = cols.or(first);
        carried.store(&mut cells.0[row * SIDE..]);
    }
    let cols = cols.bits();
    let inner = if cols == 0 { 0 } else { INNER_ROWS };
    Lines {
        rows: u16::from(first.any()) | inner | u16::from(last.any()) << (SIDE - 1),
        cols,
    }
}

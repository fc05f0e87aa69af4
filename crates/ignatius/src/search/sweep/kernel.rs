//! Settling one tile of 32-bit or `f64` lanes, given the price of every step within it.
//!
//! A sweep relaxes each row from the rows before it, all sixteen lanes at once. It cannot carry a
//! distance along a row, and there are two ways to make up for that.
//!
//! With straight moves alone, routes run far along the rows, so the tile is transposed and swept
//! again. With diagonals they seldom do, once the tile is turned so that the front runs from row to
//! row. Then each row is relaxed from itself until nothing falls, which takes fewer passes.

use super::prices::{Prices, Stencil};
use crate::search::page::Square;
use crate::search::tile_queue::{Heading, Lines};
use crate::simd::{AREA, Arithmetic, Row, RowMask, SIDE, WideLane};
use fearless_simd::Simd;

/// What a visit, a transpose and a straight sweep cost in relaxations of one row by one move.
const VISIT_ROWS: u64 = 70;
const TRANSPOSE_ROWS: u64 = 20;
const STRAIGHT_ROWS: u64 = 24;

/// Sweeps a tile from its `dirty` cells until nothing falls. Returns lines among which are all that
/// were dirty or fell, and the rows' worth of work done. `SPREAD` is [`Prices::spread`].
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
    let (mut ours, mut theirs, mut fallen) = (page, transposed, dirty);
    let mut is_across = false;
    macro_rules! transpose {
        () => {
            L::transpose::<S, SIDE>(simd, &ours.0, &mut theirs.0);
            (ours, theirs, fallen) = (theirs, ours, fallen.transposed());
            (is_across, work) = (!is_across, work + TRANSPOSE_ROWS);
        };
    }
    if SPREAD == 0 {
        for round in 0.. {
            let fell = sweep_straight(simd, ours, spare, prices.straight(is_across));
            (fallen, work) = (fallen.or(fell), work + STRAIGHT_ROWS);
            if round > 0 && fell.cols == 0 {
                break;
            }
            transpose!();
        }
    } else {
        if heading.is_across {
            transpose!();
        }
        let zero = Row::splat(simd, std::hint::black_box(L::from_f64(0.0)));
        let (mut stale, mut unswept, mut is_up) = (fallen.rows, fallen.rows, heading.is_back);
        while stale != 0 {
            let (stencil, rows) = (prices.stencil(is_across, is_up, SPREAD), [stale, unswept]);
            let fell = if is_up {
                sweep::<S, L, SPREAD, true>(simd, ours, stencil, rows, zero, &mut work)
            } else {
                sweep::<S, L, SPREAD, false>(simd, ours, stencil, rows, zero, &mut work)
            };
            (stale, unswept, is_up, fallen) = (fell.rows, 0, !is_up, fallen.or(fell));
        }
        if is_across {
            L::transpose::<S, SIDE>(simd, &ours.0, &mut theirs.0);
            work += TRANSPOSE_ROWS;
        }
    }
    (
        if is_across {
            fallen.transposed()
        } else {
            fallen
        },
        work,
    )
}

/// Relaxes each row from those before it, from the first of the `stale` rows on, until neither a
/// stale row nor a change is left to carry. Rows that fall, and the `unswept`, are also relaxed
/// from themselves. Returns those rows, and the columns in which distances fell.
#[inline(always)]
fn sweep<S: Simd, L: WideLane, const SPREAD: usize, const UP: bool>(
    simd: S,
    cells: &mut Square<L>,
    stencil: Stencil<'_, L>,
    [stale, unswept]: [u16; 2],
    zero: L::Row<S>,
    work: &mut u64,
) -> Lines {
    // Lowers `$best` by the moves that reach two cells, and go so many `$rows` from `$from`.
    macro_rules! leap {
        ($best:ident at $here:ident, $from:expr, $rows:literal, $($across:literal)*) => {$(
            if SPREAD == 2 && let Some(costs) = stencil.leaps[$rows][($across + 2) as usize] {
                $best = $best.min($from.shifted($across).plus(Row::load(simd, &costs[$here..])));
            }
        )*};
    }
    // Rows are numbered in the sweep's order.
    let in_order = |rows: u16| if UP { rows.reverse_bits() } else { rows };
    let start = |row: usize| (if UP { !row } else { row }) % SIDE * SIDE;
    let (stale, unswept) = (in_order(stale), in_order(unswept));
    let (first, last) = (stale.trailing_zeros() as usize, stale.ilog2() as usize);
    let mut best = L::Row::<S>::load(simd, &cells.0[start(first)..]);
    let (mut row, mut repeats) = (first, 0);
    let (mut rows, mut cols) = (0u16, 0);
    loop {
        let here = start(row);
        if best.less(Row::load(simd, &cells.0[here..])).any() | (unswept >> row & 1 == 1) {
            loop {
                // Or the compiler copies the costs to the stack, to keep them for the next round.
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
            break;
        }
        if row == SIDE - 1 {
            break;
        }
        row += 1;
        let (here, carried) = (start(row), best);
        best = Row::load(simd, &cells.0[here..]);
        if SPREAD == 2 && row >= 2 {
            let earlier = L::Row::<S>::load(simd, &cells.0[start(row - 2)..]);
            leap!(best at here, earlier, 2, -2 -1 0 1 2);
        }
        leap!(best at here, carried, 1, -2 2);
        let [leftwards, straight, rightwards] = stencil.steps;
        // Sharing these shifts with the loop above would take more registers than there are.
        let (from_left, from_right) = carried.shifted_both(*std::hint::black_box(&zero));
        let diagonal = (from_left.plus(Row::load(simd, &rightwards[here..])))
            .min(from_right.plus(Row::load(simd, &leftwards[here..])));
        best = (best.min(carried.plus(Row::load(simd, &straight[here..])))).min(diagonal);
    }
    *work += (row - first) as u64 * (4 * SPREAD as u64 - 1) + 2 * repeats;
    Lines {
        rows: in_order(rows),
        cols,
    }
}

/// Relaxes every column downwards and then upwards by straight steps alone, which leaves them
/// nothing to gain. That is quicker than finding out where to start and stop. Returns the columns
/// in which distances fell, and rows of which only the first and the last are sure to have any.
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
    let (mut first, mut cols) = (last, last);
    for row in (0..SIDE - 1).rev() {
        carried = carried.plus(row!(up, row)).min(row!(spare.0, row));
        first = carried.less(row!(cells.0, row));
        cols = cols.or(first);
        carried.store(&mut cells.0[row * SIDE..]);
    }
    let cols = cols.bits();
    let inner = if cols == 0 { 0 } else { u16::MAX >> 2 << 1 };
    Lines {
        rows: u16::from(first.any()) | inner | u16::from(last.any()) << (SIDE - 1),
        cols,
    }
}

//! Settling one tile of 32-bit or `f64` lanes, given the price of every step within it.
//!
//! A sweep relaxes each row from the rows before it. There are four: down and up, and the same on
//! the transposed tile. Each move belongs to the sweep along its longer axis. The diagonals, which
//! could belong to either, go to the *main* view: the one that looks away from the border whose
//! distances fell. A sweep runs only over the rows that have changed since it last ran, and the tile
//! is settled when none has any.

use super::prices::{Prices, Stencil};
use crate::search::page::Square;
use crate::search::tile_queue::Lines;
use crate::simd::{Arithmetic, Row, SIDE, WideLane};
use fearless_simd::Simd;

/// What a visit, and a transpose, cost in relaxations of one row by one move.
const VISIT_ROWS: u64 = 70;
const TRANSPOSE_ROWS: u64 = 20;

/// Relaxes each row from those before it, from the first of the `stale` rows on, until neither a
/// stale row nor a change is left to carry. Returns where distances fell, and adds the rows relaxed
/// to `count`, once for each move.
#[inline(always)]
fn sweep<S: Simd, L: WideLane, const DIAGONALS: bool, const LEAPS: bool, const UP: bool>(
    simd: S,
    cells: &mut Square<L>,
    stencil: Stencil<'_, L>,
    stale: u16,
    zero: L::Row<S>,
    count: &mut u64,
) -> Lines {
    let (top, bottom) = (stale.trailing_zeros() as usize, stale.ilog2() as usize);
    let (mut row, last_stale, end) = if UP {
        (bottom, top, 0)
    } else {
        (top, bottom, SIDE - 1)
    };
    let (mut fallen, mut last_lanes) = (Lines::default(), 0);
    let mut carried = L::Row::<S>::load(simd, &cells.0[row % SIDE * SIDE..]);
    while row != end {
        row = if UP { row - 1 } else { row + 1 } % SIDE;
        let at = row * SIDE;
        let before = L::Row::<S>::load(simd, &cells.0[at..]);
        let mut best = before;
        let two_before = if UP { row + 2 } else { row.wrapping_sub(2) };
        if LEAPS && two_before < SIDE {
            let distances = L::Row::<S>::load(simd, &cells.0[two_before * SIDE..]);
            macro_rules! leap {
                ($($index:literal)*) => {$(
                    if let Some(costs) = stencil.leaps[$index] {
                        best = best.min(distances.shifted($index - 2).plus(Row::load(simd, &costs[at..])));
                    }
                )*};
            }
            leap!(0 1 2 3 4);
        }
        let [leftwards, straight, rightwards] = stencil.steps;
        best = best.min(carried.plus(Row::load(simd, &straight[at..])));
        if DIAGONALS {
            let (from_left, from_right) = carried.shifted_both(zero);
            let from_left = from_left.plus(Row::load(simd, &rightwards[at..]));
            best = best.min(from_left.min(from_right.plus(Row::load(simd, &leftwards[at..]))));
        }
        best.store(&mut cells.0[at..]);
        carried = best;
        *count += 1 + 2 * (u64::from(DIAGONALS) + u64::from(LEAPS));
        let lanes = best.below(before);
        fallen.cols |= lanes;
        fallen.rows |= u16::from(lanes != 0) << row;
        // A leap carries a change one row further.
        let (changed, further) = if LEAPS {
            (lanes | last_lanes, 1)
        } else {
            (lanes, 0)
        };
        last_lanes = lanes;
        if (changed == 0)
            & if UP {
                row + further < last_stale
            } else {
                row > last_stale + further
            }
        {
            break;
        }
    }
    fallen
}

/// The main view for a visit: 1 if it is the transposed tile.
#[inline(always)]
pub(super) fn main_view(dirty: Lines) -> usize {
    usize::from(dirty.cols.count_ones() < dirty.rows.count_ones())
}

/// Sweeps a tile from its `dirty` cells until nothing falls, and leaves its transpose in
/// `transposed`. Returns the lines that were dirty or fell, and the rows' worth of work done.
/// `SPREAD` is [`Prices::spread`].
#[inline(always)]
pub(super) fn settle<S: Simd, L: WideLane, const SPREAD: usize>(
    simd: S,
    page: &mut Square<L>,
    transposed: &mut Square<L>,
    prices: &Prices<L>,
    dirty: Lines,
) -> (Lines, u64) {
    let mut fallen = [dirty.rows, dirty.cols];
    // For each view, the rows that the downward and the upward sweep have yet to carry on from.
    let mut stale = fallen.map(|lines| [lines; 2]);
    let (mut ours, mut theirs) = (page, transposed);
    let main = main_view(dirty);
    let mut view = main;
    let (mut rows, mut transposes) = (0, 0);
    if view == 1 {
        L::transpose::<S, SIDE>(simd, &ours.0, &mut theirs.0);
        (ours, theirs) = (theirs, ours);
    }
    let zero = Row::splat(simd, std::hint::black_box(L::from_f64(0.0)));
    let mut theirs_is_current = view == 1;
    loop {
        macro_rules! sweep {
            ($up:literal) => {
                let from = std::mem::take(&mut stale[view][usize::from($up)]);
                if from != 0 {
                    macro_rules! with {
                        ($diagonals:literal, $leaps:literal) => {{
                            let stencil = prices.stencil::<$diagonals, $leaps>(view, $up);
                            let fell = sweep::<S, L, $diagonals, $leaps, $up>(
                                simd, ours, stencil, from, zero, &mut rows,
                            );
                            // With straight steps alone, stepping back never gains.
                            stale[view][usize::from(!$up)] |=
                                if $diagonals || $leaps { fell.rows } else { 0 };
                            fell
                        }};
                    }
                    let fell = match SPREAD {
                        1 if view == main => with!(true, false),
                        0 | 1 => with!(false, false),
                        _ if view == main => with!(true, true),
                        _ => with!(false, true),
                    };
                    stale[view ^ 1] = stale[view ^ 1].map(|lines| lines | fell.cols);
                    fallen[view] |= fell.rows;
                    fallen[view ^ 1] |= fell.cols;
                    theirs_is_current &= fell.rows == 0;
                }
            };
        }
        sweep!(false);
        sweep!(true);
        if !theirs_is_current {
            L::transpose::<S, SIDE>(simd, &ours.0, &mut theirs.0);
            theirs_is_current = true;
            transposes += 1;
        }
        if stale == [[0; 2]; 2] {
            let moves = 1 + 2 * SPREAD as u64;
            let work = rows + VISIT_ROWS * (moves + 1) + transposes * TRANSPOSE_ROWS;
            return (
                Lines {
                    rows: fallen[0],
                    cols: fallen[1],
                },
                work,
            );
        }
        (ours, theirs, view) = (theirs, ours, view ^ 1);
    }
}

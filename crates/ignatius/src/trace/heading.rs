//! The choice among equal steps of a unit that knows only where it is and where its source is.
//!
//! Always taking the step that points most nearly at the source makes a dog-leg. But the two steps
//! on either side of that direction can be dithered, as grey is with black and white: each is taken
//! in proportion to how nearly it points there, by a threshold that depends on the distance and is
//! spread evenly by the golden ratio. The steps from any cell then stay within a few cells of the
//! straight line. Such paths are known as consistent digital rays.

use crate::model::{Cell, MAX_MOVES, Move, MoveTable};
use std::hint::select_unpredictable;

/// 2^32 over the golden ratio. Its multiples, modulo 2^32, are spread as evenly as any can be.
pub(super) const GOLDEN: u32 = 0x9e37_79b9;
/// The low bits of a float that are given over to a move's index.
const INDEX_MASK: u32 = MAX_MOVES as u32 - 1;
const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
/// From this number up to its double, floats are 1 apart. So adding it to a smaller number rounds
/// that to an integer, which is then the low bits of the sum.
const UNIT_APART: f32 = (1 << FRACTION_BITS) as f32;
/// The miss on a side that has no move. It is above any real one, and the sum of two is finite.
const NO_MOVE: f32 = f32::MAX / 4.0;

/// For each of `N` cells along a row from `first`, the straightest of its moves to its source.
/// `sources` has the row of each cell's source, and then the column.
/// `lanes_of` gives, for a move, a bit for each cell that may take it. A cell with none gets 0.
#[inline(always)]
pub(crate) fn straightest<const N: usize>(
    table: &MoveTable,
    first: Cell,
    sources: &[[i32; N]; 2],
    lanes_of: impl Fn(usize) -> u16,
) -> [u8; N] {
    let period = |joins: bool, size: usize| if joins { size as i32 } else { i32::MAX };
    let row_period = period(table.wrap.joins_rows(), table.shape.rows);
    let col_period = period(table.wrap.joins_cols(), table.shape.cols);
    // A difference of rows or columns, the short way round if the edges join.
    let shorter = |way: i32, period: i32| {
        way - select_unpredictable(2 * way > period, period, 0)
            + select_unpredictable(2 * way < -period, period, 0)
    };
    // In offset coordinates a move between hexagons has one offset from even lines and another from
    // odd ones. `axial` converts an offset from a cell to axial coordinates, where it has only one.
    // The masks are all ones for the kind of line that is shifted, and both zero for square cells.
    let (rows_mask, cols_mask, bias) = table
        .moves
        .iter()
        .find_map(Move::shifted_lines)
        .unwrap_or((0, 0, 0));
    let axial = |(row, col): (i32, i32), (down, right): (i32, i32)| {
        let shifts = |line: i32, by: i32| ((line + by + bias) >> 1) - ((line + bias) >> 1);
        (
            (down - (cols_mask & shifts(col, right))) as f32,
            (right - (rows_mask & shifts(row, down))) as f32,
        )
    };
    let cell = |lane: usize| (first.row as i32, first.col as i32 + lane as i32);
    let (mut down, mut right) = ([0f32; N], [0f32; N]);
    for lane in 0..N {
        let (row, col) = cell(lane);
        (down[lane], right[lane]) = axial(
            (row, col),
            (
                shorter(sources[0][lane] - row, row_period),
                shorter(sources[1][lane] - col, col_period),
            ),
        );
    }

    // A move's *miss* is its cross product with the way to the source, and the sign tells its side.
    // `least` keeps the smallest miss on each side, with the move's index in the float's low bits.
    // They are compared as unsigned integers. So a miss on the wrong side, which is negative, never
    // wins, and nor does a move that the cell may not take, which is all ones.
    let mut least = [[NO_MOVE.to_bits() & !INDEX_MASK; N]; 2];
    for (index, known) in table.moves.iter().enumerate() {
        let lanes = u32::from(lanes_of(index));
        if lanes == 0 {
            continue;
        }
        let offset = (known.offset.0 as i32, known.offset.1 as i32);
        let mut offsets = [[offset.0 as f32; N], [offset.1 as f32; N]];
        if rows_mask | cols_mask != 0 {
            let [downs, rights] = &mut offsets;
            for (lane, (down, right)) in downs.iter_mut().zip(rights).enumerate() {
                (*down, *right) = axial(cell(lane), offset);
            }
        }
        for lane in 0..N {
            let miss = offsets[0][lane] * right[lane] - offsets[1][lane] * down[lane];
            let tag = select_unpredictable(lanes & 1 << lane != 0, index as u32, u32::MAX);
            least[0][lane] = least[0][lane].min(miss.to_bits() & !INDEX_MASK | tag);
            least[1][lane] = least[1][lane].min((-miss).to_bits() & !INDEX_MASK | tag);
        }
    }

    let mut moves = [0; N];
    for (lane, out) in moves.iter_mut().enumerate() {
        // Write the way to the source as so many of one move plus so many of the other. For
        // neighbouring moves, each one's miss is then how many of the other are needed. So the misses
        // add up to the steps that are left, and each step along the way gets the next threshold.
        let (one, other) = (
            f32::from_bits(least[0][lane] & !INDEX_MASK),
            f32::from_bits(least[1][lane] & !INDEX_MASK),
        );
        let steps_left = (one + other + UNIT_APART).to_bits();
        // The fractional part of the steps left over the golden ratio, strictly between 0 and 1.
        let fraction = steps_left.wrapping_mul(GOLDEN) >> (u32::BITS - FRACTION_BITS);
        let threshold = (fraction as i32 as f32 + 0.5) / UNIT_APART;
        let takes_one = one * (1.0 - threshold) <= other * threshold;
        *out = (select_unpredictable(takes_one, least[0][lane], least[1][lane]) & INDEX_MASK) as u8;
    }
    moves
}

/// [`straightest`] for one cell and a set of its moves.
pub(super) fn straightest_of(table: &MoveTable, cell: Cell, source: Cell, moves: u32) -> u32 {
    let [best] = straightest(
        table,
        cell,
        &[[source.row as i32], [source.col as i32]],
        |index| (moves >> index & 1) as u16,
    );
    best.into()
}

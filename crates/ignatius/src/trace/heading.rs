//! The choice among equal steps of a unit that knows only where it is and where its source is.
//!
//! Always taking the step that points most nearly at the source makes a dog-leg. But the two steps
//! on either side of that direction can be dithered, as grey is with black and white: each is taken
//! in proportion to how nearly it points there, by a threshold that depends on the distance and is
//! spread evenly by the golden ratio. The steps from any cell then stay within a few cells of the
//! straight line. Such paths are known as consistent digital rays.

use crate::model::{Cell, MAX_MOVES, Move, MoveTable};
use std::hint::select_unpredictable;

/// 2^32 over the golden ratio.
const GOLDEN: u32 = 0x9e37_79b9;
const INDEX: u32 = MAX_MOVES as u32 - 1;
const UNIT_APART: f32 = (1 << 23) as f32;

/// For each of `N` cells along a row from `first`, the straightest of its moves to its source.
/// `lanes_of` gives, for a move, a bit for each cell that may take it. A cell with none gets 0.
#[inline(always)]
pub(crate) fn straightest<const N: usize>(
    table: &MoveTable,
    first: Cell,
    sources: &[[i32; N]; 2],
    lanes_of: impl Fn(usize) -> u16,
) -> [u8; N] {
    let period = |joins: bool, size: usize| if joins { size as i32 } else { i32::MAX };
    let periods = (
        period(table.wrap.joins_rows(), table.shape.rows),
        period(table.wrap.joins_cols(), table.shape.cols),
    );
    let shorter = |way: i32, period: i32| {
        way - select_unpredictable(2 * way > period, period, 0)
            + select_unpredictable(2 * way < -period, period, 0)
    };
    // Among hexagons in offset coordinates, undoing the shifts of the lines makes each move one vector.
    let (by_rows, by_cols, bias) = table
        .moves
        .iter()
        .find_map(Move::shifted_lines)
        .unwrap_or((0, 0, 0));
    let between = |(row, col): (i32, i32), (down, right): (i32, i32)| {
        let shifts = |line: i32, by: i32| ((line + by + bias) >> 1) - ((line + bias) >> 1);
        (
            (down - (by_cols & shifts(col, right))) as f32,
            (right - (by_rows & shifts(row, down))) as f32,
        )
    };
    let cell = |lane: usize| (first.row as i32, first.col as i32 + lane as i32);
    let (mut down, mut right) = ([0f32; N], [0f32; N]);
    for lane in 0..N {
        let (row, col) = cell(lane);
        (down[lane], right[lane]) = between(
            (row, col),
            (
                shorter(sources[0][lane] - row, periods.0),
                shorter(sources[1][lane] - col, periods.1),
            ),
        );
    }

    // On each side of the direction, the move that misses it by the least cross product. Its index
    // takes the place of that float's last bits. As integers, negative floats are above all others.
    let mut least = [[(f32::MAX / 4.0).to_bits() & !INDEX; N]; 2];
    for (index, known) in table.moves.iter().enumerate() {
        let lanes = u32::from(lanes_of(index));
        if lanes == 0 {
            continue;
        }
        let offset = (known.offset.0 as i32, known.offset.1 as i32);
        let mut offsets = [[offset.0 as f32; N], [offset.1 as f32; N]];
        if by_rows | by_cols != 0 {
            let [downs, rights] = &mut offsets;
            for (lane, (down, right)) in downs.iter_mut().zip(rights).enumerate() {
                (*down, *right) = between(cell(lane), offset);
            }
        }
        for lane in 0..N {
            let aside = offsets[0][lane] * right[lane] - offsets[1][lane] * down[lane];
            let rest = select_unpredictable(lanes & 1 << lane != 0, index as u32, u32::MAX);
            least[0][lane] = least[0][lane].min(aside.to_bits() & !INDEX | rest);
            least[1][lane] = least[1][lane].min((-aside).to_bits() & !INDEX | rest);
        }
    }

    let mut moves = [0; N];
    for (lane, out) in moves.iter_mut().enumerate() {
        // Each miss is the number of the other move that the way needs, so their sum falls by one at
        // every step, and meets the next threshold. From 2^23 up, a float's low bits are the number.
        let (one, other) = (
            f32::from_bits(least[0][lane] & !INDEX),
            f32::from_bits(least[1][lane] & !INDEX),
        );
        let steps_left = (one + other + UNIT_APART).to_bits();
        let threshold = ((steps_left.wrapping_mul(GOLDEN) >> 9) as i32 as f32 + 0.5) / UNIT_APART;
        let takes_one = one * (1.0 - threshold) <= other * threshold;
        *out = (select_unpredictable(takes_one, least[0][lane], least[1][lane]) & INDEX) as u8;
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

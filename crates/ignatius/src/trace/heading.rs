//! The choice among equal steps of a unit that knows only where it is and where its source is.
//!
//! Always taking the step that points most nearly at the source makes a dog-leg. But the two steps
//! on either side of that direction can be dithered, as grey is with black and white: each is taken
//! in proportion to how nearly it points there, by a threshold that depends on the distance and is
//! spread evenly by the golden ratio. The steps from any cell then stay within a few cells of the
//! straight line. Such paths are known as consistent digital rays.

use crate::model::{Cell, MoveTable};
use std::hint::select_unpredictable;

/// 2^32 over the golden ratio.
const GOLDEN: u32 = 0x9e37_79b9;

/// For each of `N` cells along a row from `first`, the straightest of its moves to its source.
/// `lanes_of` gives, for a move, a bit for each cell that may take it. A cell with none gets 0.
#[inline(always)]
pub(super) fn straightest<const N: usize>(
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
    let (has_diagonals, has_leaps) = (table.has_diagonals, table.reach > 1);

    // The ring is the number of steps left on open ground, so each meets the next threshold.
    let (mut down, mut right, mut threshold) = ([0f32; N], [0f32; N], [0f32; N]);
    for lane in 0..N {
        let rows = shorter(sources[0][lane] - first.row as i32, periods.0);
        let cols = shorter(sources[1][lane] - first.col as i32 - lane as i32, periods.1);
        let (major, minor) = (rows.abs().max(cols.abs()), rows.abs().min(cols.abs()));
        let ring = select_unpredictable(has_leaps, minor.max(major - minor), major);
        let ring = select_unpredictable(has_diagonals, ring, major + minor);
        threshold[lane] =
            (((ring as u32).wrapping_mul(GOLDEN) >> 9) as i32 as f32 + 0.5) / (1 << 23) as f32;
        (down[lane], right[lane]) = (rows as f32, cols as f32);
    }

    let (mut least, mut best) = ([f32::INFINITY; N], [0u32; N]);
    for (index, known) in table.moves.iter().enumerate() {
        let (lanes, offset) = (
            u32::from(lanes_of(index)),
            (known.offset.0 as f32, known.offset.1 as f32),
        );
        if lanes == 0 {
            continue;
        }
        for lane in 0..N {
            let aside = offset.0 * right[lane] - offset.1 * down[lane];
            let miss =
                aside * select_unpredictable(aside < 0.0, -threshold[lane], 1.0 - threshold[lane]);
            let is_better = (lanes & 1 << lane != 0) & (miss < least[lane]);
            least[lane] = select_unpredictable(is_better, miss, least[lane]);
            best[lane] = select_unpredictable(is_better, index as u32, best[lane]);
        }
    }
    let mut moves = [0; N];
    for (out, best) in moves.iter_mut().zip(best) {
        *out = best as u8;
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

//! The straight line between a route's ends, which settles the choice among equal steps.

use crate::model::{Cell, MAX_MOVES, MoveTable, Stack, Step, Wrap};
use crate::simd::each_bit;

#[derive(Clone, Copy)]
pub(crate) struct StraightLine {
    pub source: Cell,
    pub end: Cell,
}

impl StraightLine {
    /// The rows and columns from the source to a cell, the short way round if edges join.
    #[inline(always)]
    pub fn displacement(self, table: &MoveTable, cell: Cell) -> (i64, i64) {
        let (down, right) = (
            cell.row as i64 - self.source.row as i64,
            cell.col as i64 - self.source.col as i64,
        );
        if table.wrap == Wrap::None {
            return (down, right);
        }
        let shorter = |way: i64, size: usize, joins: bool| match joins
            && 2 * way.unsigned_abs() > size as u64
        {
            true => way - way.signum() * size as i64,
            false => way,
        };
        (
            shorter(down, table.shape.rows, table.wrap.joins_rows()),
            shorter(right, table.shape.cols, table.wrap.joins_cols()),
        )
    }

    /// Of a set of moves from `cell`, the one that lands nearest the line, then nearest its source.
    #[inline(always)]
    pub fn choose(self, table: &MoveTable, cell: Cell, moves: u32) -> Step {
        debug_assert!(moves != 0);
        let is_only_move = moves & (moves - 1) == 0;
        if is_only_move {
            return moves.trailing_zeros();
        }
        if let Some(stack) = table.volume() {
            return self.choose_in_volume(table, stack, cell, moves);
        }
        let (down, right) = self.displacement(table, self.end);
        let (row, col) = self.displacement(table, cell);
        // One integer ranks the moves: by the distance from the line, then from the source, then
        // by index.
        let mut best = u128::MAX;
        for index in each_bit(moves) {
            let offset = table.moves[index].offset;
            let (row, col) = (row + offset.0 as i64, col + offset.1 as i64);
            // The cross product is in proportion to the distance from the line.
            let off_line = (row * right - col * down).unsigned_abs();
            let squared_distance = (row * row + col * col) as u64;
            let tie_break = squared_distance * MAX_MOVES as u64 + index as u64;
            best = best.min(u128::from(off_line) << u64::BITS | u128::from(tie_break));
        }
        best as Step % MAX_MOVES as Step
    }

    #[inline(never)]
    fn choose_in_volume(self, table: &MoveTable, stack: Stack, cell: Cell, moves: u32) -> Step {
        let point = |cell| <[usize; 3]>::from(stack.place(cell)).map(|at| at as i128);
        let source = point(self.source);
        let from_source = |cell| std::array::from_fn(|axis| point(cell)[axis] - source[axis]);
        let [a, b, c]: [i128; 3] = from_source(self.end);
        let rank = |&index: &usize| {
            let [x, y, z] = from_source(cell.offset(table.moves[index].offset));
            let cross = [y * c - z * b, z * a - x * c, x * b - y * a];
            (
                cross.iter().map(|part| part * part).sum::<i128>(),
                x * x + y * y + z * z,
            )
        };
        each_bit(moves).min_by_key(rank).expect("there is a move") as Step
    }
}

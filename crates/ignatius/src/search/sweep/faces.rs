//! Offering the distances on a settled [brick](super::bricks)'s faces to the tiles around it.
//!
//! In scalar form:
//!
//! ```text
//! for each move, and each cell of the brick that it leaves the brick from:
//!     offer[cell + move] = min(offer[cell + move], distance[cell] + price)
//! ```
//!
//! The planes before and after the brick are offered a whole page. Each plane, those two included, is
//! offered the four lines round its tile, and their corners.

use super::board::Board;
use super::pricer::{in_view, price_in_volume};
use crate::model::{MoveTable, Offset, Tile};
use crate::search::budget::Stop;
use crate::search::page::{Page, Square};
use crate::search::tile_queue::Lines;
use crate::simd::{Arithmetic, Floats, Lane, Row, SIDE, each_bit, outlined};
use crate::weights::Window;
use fearless_simd::Simd;

/// A settled brick, upright.
pub(super) struct Settled<'a> {
    /// The tile in the plane before its first.
    pub before: Tile,
    /// For each of its planes. The windows have nothing reached in their rims.
    pub distances: &'a [Window<f64>],
    pub fallen: &'a [Lines],
    /// For the plane before, its own, and the plane after.
    pub weights: &'a [Window<f64>],
}

pub(super) struct Faces<'a> {
    table: &'a MoveTable,
    /// The rows of tiles from one plane to the next.
    pitch: i32,
    /// The moves to the plane before, within a plane, and to the plane after: the rows and columns of
    /// each, and its length.
    moves: [Vec<(Offset, f64)>; 3],
    page: Square<f64>,
}

impl<'a> Faces<'a> {
    pub fn new(table: &'a MoveTable, pitch: i32) -> Self {
        let moves = [-1, 0, 1].map(|planes| {
            let moves = table.moves.iter().filter(|known| known.planes == planes);
            Vec::from_iter(moves.map(|known| (table.shift_of(known), known.length)))
        });
        Self {
            table,
            pitch,
            moves,
            page: Square::BLANK,
        }
    }

    /// Takes the steps out of a brick, from the lines whose distances fell.
    #[inline(always)]
    pub fn relax<S: Simd>(
        &mut self,
        simd: S,
        board: &mut impl Board<f64>,
        brick: &Settled<'_>,
    ) -> Result<(), Stop> {
        let depth = brick.distances.len();
        // Planes are counted from the one before the brick.
        for target in 0..depth + 2 {
            let there = brick.before.offset(target as i32 * self.pitch, 0);
            if !self.table.shape.contains(there.corner()) {
                continue;
            }
            if target == 0 || target == depth + 1 {
                let rows = self.fill_page(simd, brick, target);
                board.offer_page(simd, there, rows, &self.page)?;
            }
            for (is_column, outwards) in [(false, -1), (false, 1), (true, -1), (true, 1)] {
                let (down, right) = in_view((outwards, 0), is_column);
                let next = there.offset(down as i32, right as i32);
                if !self.table.shape.contains(next.corner()) {
                    continue;
                }
                let line = if outwards < 0 { 0 } else { SIDE as isize - 1 };
                let Some((offers, corners)) =
                    self.side(simd, brick, target, (is_column, line, outwards))
                else {
                    continue;
                };
                board.offer_line(simd, next, is_column, SIDE - 1 - line as usize, offers)?;
                // Steps into the diagonal tiles are taken with the top and bottom sides only.
                for (total, beside) in corners.into_iter().zip([-1, SIDE as isize]) {
                    if !is_column && total < f64::UNREACHED {
                        board.lower(there.corner().offset((line + outwards, beside)), total)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Writes the offers to the plane before the brick or after it, and returns the rows that have any.
    #[inline(always)]
    fn fill_page<S: Simd>(&mut self, simd: S, brick: &Settled<'_>, target: usize) -> u16 {
        let (source, moves) = if target == 0 {
            (1, &self.moves[0])
        } else {
            (target - 1, &self.moves[2])
        };
        let (distances, fallen) = (&brick.distances[source - 1], brick.fallen[source - 1].rows);
        let rows = fallen | fallen << 1 | fallen >> 1;
        outlined!(
            simd,
            for row in each_bit(rows).map(|row| row % SIDE) {
                let entered = Row::load(simd, brick.weights[target].row(row, (0, 0)));
                let mut least = Floats::<S>::splat(simd, f64::UNREACHED);
                for &((down, right), length) in moves {
                    let left = Row::load(simd, brick.weights[source].row(row, (-down, -right)));
                    let cost = price_in_volume(simd, self.table.charge, length, left, entered);
                    least =
                        least.min(cost.plus(Row::load(simd, distances.row(row, (-down, -right)))));
                }
                least.store(&mut self.page.0[row * SIDE..]);
            }
        );
        rows
    }

    /// What the brick's outer lines on one side offer to the line beyond them in a plane, and to the two
    /// corners beside that. `None` if nothing near has fallen.
    #[inline(always)]
    fn side<S: Simd>(
        &self,
        simd: S,
        brick: &Settled<'_>,
        target: usize,
        (is_column, line, outwards): (bool, isize, isize),
    ) -> Option<(Floats<S>, [f64; 2])> {
        let charge = self.table.charge;
        outlined!(simd, {
            let mut beyond = None;
            let mut offers = Floats::<S>::splat(simd, f64::UNREACHED);
            let mut corners = [f64::UNREACHED; 2];
            for source in target.saturating_sub(1).max(1)..=(target + 1).min(brick.distances.len())
            {
                let (moves, fallen) = (&self.moves[target + 1 - source], brick.fallen[source - 1]);
                if moves.len() == 1
                    || (if is_column { fallen.cols } else { fallen.rows }) >> line & 1 == 0
                {
                    continue;
                }
                let beyond = beyond
                    .get_or_insert_with(|| brick.weights[target].line(is_column, line + outwards));
                let distances = Floats::<S>::load(
                    simd,
                    &brick.distances[source - 1].line(is_column, line)[1..],
                );
                let left = Row::load(simd, &brick.weights[source].line(is_column, line)[1..]);
                for &(shift, length) in moves {
                    let (along, across) = in_view(shift, is_column);
                    if along != outwards {
                        continue;
                    }
                    let entered = Row::load(simd, &beyond[(1 + across) as usize..]);
                    let totals =
                        price_in_volume(simd, charge, length, left, entered).plus(distances);
                    offers = offers.min(totals.shifted(across));
                    match across {
                        -1 => corners[0] = Arithmetic::min(totals.lanes()[0], corners[0]),
                        1 => corners[1] = Arithmetic::min(totals.lanes()[SIDE - 1], corners[1]),
                        _ => {}
                    }
                }
            }
            beyond.map(|_| (offers, corners))
        })
    }
}

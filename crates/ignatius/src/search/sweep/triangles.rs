//! The kernel that settles one tile at [any angle](crate::model::TRIANGLES). In scalar form:
//!
//! ```text
//! repeat until no distance falls:
//!     for each row, downwards and then upwards:
//!         lower each cell by the moves and triangles that lie in its row and the row before
//! ```
//!
//! 1. A row is a vector, and the tile is transposed if the front runs along the rows.
//! 2. A row is relaxed from the row before once, and then from itself until nothing falls.
//! 3. Square roots are slow. So a triangle is skipped where a bound shows that it can lower no lane.

use super::pricer::in_view;
use crate::model::{
    COMPASS, MoveTable, Offset, RightTriangle, TRIANGLES, skewed_crossing, weight_across,
};
use crate::search::page::Square;
use crate::simd::{Arithmetic, Floats, Row, RowMask, SIDE};
use crate::weights::Window;
use fearless_simd::Simd;

/// A triangle as a sweep sees it.
#[derive(Clone, Copy)]
struct Wedge {
    /// As in [`TRIANGLES`].
    moves: [usize; 3],
    shape: RightTriangle,
}

/// The triangles of one sweep, each to the lane before and then to the lane after.
#[derive(Clone, Copy)]
pub(super) struct Stencil {
    /// -1 if the row before is above.
    back: isize,
    /// Those whose side neighbour is in the row before, and those whose side neighbour is in the row itself.
    ahead: [Wedge; 2],
    beside: [Wedge; 2],
}

impl Stencil {
    pub fn new(table: &MoveTable, is_transposed: bool, back: isize) -> Self {
        let wedge = |side: Offset, diagonal: Offset| {
            let offsets = [side, diagonal].map(|offset| in_view(offset, is_transposed));
            let found = TRIANGLES
                .into_iter()
                .find(|moves| [COMPASS[moves[0]], COMPASS[moves[1]]] == offsets);
            let moves = found.expect("each side has a triangle with each diagonal that it touches");
            Wedge {
                moves,
                shape: RightTriangle::new(moves.map(|index| table.moves[index].length)),
            }
        };
        Self {
            back,
            ahead: [-1, 1].map(|across| wedge((back, 0), (back, across))),
            beside: [-1, 1].map(|across| wedge((0, across), (back, across))),
        }
    }
}

/// A tile as it is swept: upright or transposed.
pub(super) struct View<'a> {
    pub distances: &'a mut Window<f64>,
    pub weights: &'a Window<f64>,
    pub prices: &'a [Square<f64>; 8],
    pub lengths: &'a [Square<f64>],
    pub least_share: f64,
}

impl View<'_> {
    #[inline(always)]
    pub fn sweep<S: Simd, const IS_SKEWED: bool>(
        &mut self,
        simd: S,
        stencils: &[Stencil; 2],
        mut is_up: bool,
    ) -> (bool, u64) {
        // For each direction, the rows that are due: they, or the row before, have fallen since its last pass.
        let (mut due, mut fell, mut count) = ([u16::MAX; 2], false, 0);
        let mut is_first_pass = true;
        while due != [0; 2] {
            let (pass, other) = (usize::from(is_up), usize::from(!is_up));
            for turn in 0..SIDE {
                let row = if is_up { SIDE - 1 - turn } else { turn };
                if due[pass] >> row & 1 == 0
                    || !(is_first_pass || self.has_lower_row_before(simd, &stencils[pass], row))
                {
                    continue;
                }
                count += 1;
                if self.relax::<S, IS_SKEWED>(simd, &stencils[pass], row) {
                    let (bit, below, above) = (1 << row, 1 << row << 1, 1 << row >> 1);
                    due[pass] |= if is_up { above } else { below };
                    due[other] |= bit | if is_up { below } else { above };
                    fell = true;
                }
            }
            (due[pass], is_up, is_first_pass) = (0, !is_up, false);
        }
        (fell, count)
    }

    /// Whether some cell of a row is above a neighbour in the row before. If not, a row that has been
    /// relaxed from itself has nothing to gain.
    #[inline(always)]
    fn has_lower_row_before<S: Simd>(&self, simd: S, stencil: &Stencil, row: usize) -> bool {
        let before = |across| self.distances.row(row, (stencil.back, across));
        let least = Floats::<S>::load(simd, before(-1))
            .min(Row::load(simd, before(0)))
            .min(Row::load(simd, before(1)));
        // A wall is never reached, so it is above all, and must not count.
        let own = Floats::<S>::load(simd, self.distances.row(row, (0, 0)));
        least
            .gated(Row::load(simd, self.weights.row(row, (0, 0))))
            .less(own)
            .any()
    }

    /// Tricks 2 and 3. Returns whether any distance fell.
    #[inline(always)]
    fn relax<S: Simd, const IS_SKEWED: bool>(
        &mut self,
        simd: S,
        stencil: &Stencil,
        row: usize,
    ) -> bool {
        macro_rules! at {
            ($window:ident, $offset:expr) => {
                Floats::<S>::load(simd, self.$window.row(row, $offset))
            };
            ($tables:ident[$index:expr]) => {
                Floats::<S>::load(simd, &self.$tables[$index % 8].0[row % SIDE * SIDE..])
            };
        }
        let back = stencil.back;
        // The weight across a triangle. It is infinite if the rule for corners forbids its diagonal.
        macro_rules! weight {
            ($wedge:expr, $side:expr, $across:expr) => {
                weight_across(
                    at!(weights, (0, 0)),
                    at!(weights, $side),
                    at!(weights, (back, $across)),
                )
                .gated(at!(prices[$wedge.moves[1]]))
            };
        }
        macro_rules! skewed {
            ($wedge:expr, $side:expr, $diagonal:expr, $weight:expr) => {{
                let [a, b, c] = $wedge.moves;
                skewed_crossing(
                    [at!(lengths[a]), at!(lengths[b]), at!(lengths[c])],
                    $side,
                    $diagonal,
                    $weight,
                )
                .0
            }};
        }
        let share = Floats::<S>::splat(simd, self.least_share);
        let known = at!(distances, (0, 0));
        let [left, right] = &stencil.ahead;
        let (side, price) = (at!(distances, (back, 0)), at!(prices[left.moves[0]]));
        let diagonals = [at!(distances, (back, -1)), at!(distances, (back, 1))];
        let by_diagonal = diagonals[0]
            .plus(at!(prices[left.moves[1]]))
            .min(diagonals[1].plus(at!(prices[right.moves[1]])));
        let mut best = known.min(side.plus(price)).min(by_diagonal);
        if IS_SKEWED {
            best = best.min(skewed!(
                left,
                side,
                diagonals[0],
                weight!(left, (back, 0), -1)
            ));
            best = best.min(skewed!(
                right,
                side,
                diagonals[1],
                weight!(right, (back, 0), 1)
            ));
        } else if side.plus(price.times(share)).less(best).any() {
            let rises = [
                left.shape
                    .squared_rise(side, diagonals[0], weight!(left, (back, 0), -1)),
                right
                    .shape
                    .squared_rise(side, diagonals[1], weight!(right, (back, 0), 1)),
            ];
            best = best.min(left.shape.offer(side, rises[0].min(rises[1])));
        }

        // The rim's cells at the two ends of the row, each in the lane that it touches.
        let ends = [
            at!(distances, (0, -1)).without(!1),
            at!(distances, (0, 1)).without(u16::MAX >> 1),
        ];
        loop {
            let before = best;
            macro_rules! from_beside {
                ($end:literal, $across:literal) => {{
                    let wedge = &stencil.beside[$end];
                    let (side, price) = (
                        best.shifted(-$across).min(ends[$end]),
                        at!(prices[wedge.moves[0]]),
                    );
                    let may_gain = if IS_SKEWED {
                        side.min(diagonals[$end]).gated(price)
                    } else {
                        side.plus(price.times(share))
                    };
                    if may_gain.less(best).any() {
                        let weight = weight!(wedge, (0, $across), $across);
                        let across = match IS_SKEWED {
                            true => skewed!(wedge, side, diagonals[$end], weight),
                            false => wedge.shape.offer(
                                side,
                                wedge.shape.squared_rise(side, diagonals[$end], weight),
                            ),
                        };
                        best = best.min(side.plus(price)).min(across);
                    }
                }};
            }
            from_beside!(0, -1);
            from_beside!(1, 1);
            if !best.less(before).any() {
                break;
            }
        }
        let fell = best.less(known).any();
        if fell {
            self.distances.set_line(false, row as isize, &best.lanes());
        }
        fell
    }
}

//! The cost of every step within a tile and out of it, under any rules.
//!
//! The rules are applied here once a visit, so that the sweeps only add and compare.

use super::level::apart;
use super::row::{Row, WideLane};
use super::tiles::{AREA, SIDE, Tile};
use super::{Plan, lane};
use crate::step::step_cost;
use crate::{Charge, Corners, Grid};
use fearless_simd::Simd;

/// Rows of the window are this far apart, and the tile starts at `ORIGIN`: both keep its rows
/// aligned to vectors.
const STRIDE: usize = 24;
const ORIGIN: usize = STRIDE + 8;

/// The weights of a tile and of the cells around it.
#[repr(align(64))]
pub(super) struct Window<L>([L; ORIGIN + (SIDE + 1) * STRIDE]);

impl<L: WideLane> Window<L> {
    pub fn new() -> Self {
        Self([L::FAR; _])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, grid: &Grid, tile: Tile) {
        lane::load::<S, L, 1, STRIDE>(simd, grid, tile, &mut self.0[Self::index(-1, -1)..]);
    }

    #[inline(always)]
    pub fn turn_into<S: Simd>(&self, simd: S, other: &mut Self) {
        L::transpose::<S, STRIDE>(simd, &self.0[ORIGIN..], &mut other.0[ORIGIN..]);
        for along in -1..=SIDE as isize {
            for rim in [-1, SIDE as isize] {
                other.0[Self::index(rim, along)] = self.0[Self::index(along, rim)];
                other.0[Self::index(along, rim)] = self.0[Self::index(rim, along)];
            }
        }
    }

    #[inline(always)]
    fn index(row: isize, col: isize) -> usize {
        (ORIGIN as isize + row * STRIDE as isize + col) as usize
    }

    /// Sixteen weights of a row, starting at column `shift`.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, row: isize, shift: isize) -> L::Row<S> {
        Row::load(simd, &self.0[Self::index(row, shift)..])
    }
}

/// Prices steps between the rows of a window.
#[derive(Clone, Copy)]
pub(super) struct Pricer<L> {
    charge: Charge,
    corners: Corners,
    straight: L,
    diagonal: L,
    /// Every step costs what its opposite does.
    pub is_symmetric: bool,
}

impl<L: WideLane> Pricer<L> {
    /// `length` is that of a straight step from row to row.
    pub fn new(plan: &Plan, length: f64) -> Self {
        let mut model = plan.model;
        // If all weights are equal, every charge gives the same bits. The mean is the one that is
        // infinite from a wall as well as to one, so that one table serves both directions.
        if plan.is_uniform && L::FAR_ABSORBS {
            model.charge = Charge::Mean;
        }
        let [straight, diagonal] =
            [length, model.diagonal].map(|length| L::from_f64(model.factor(length)));
        let is_symmetric = plan.is_uniform || model.charge == Charge::Mean;
        Self {
            charge: model.charge,
            corners: model.corners,
            straight,
            diagonal,
            is_symmetric,
        }
    }

    /// The costs of 16 parallel steps, each end given as a row and the column of its first lane.
    /// An illegal step costs [`FAR`](lane::Lane::FAR), unless it starts on a wall.
    #[inline(always)]
    pub fn steps<S: Simd>(
        &self,
        simd: S,
        window: &Window<L>,
        from: (isize, isize),
        to: (isize, isize),
    ) -> L::Row<S> {
        let is_diagonal = from.1 != to.1;
        let (left, entered) = (
            window.row(simd, from.0, from.1),
            window.row(simd, to.0, to.1),
        );
        let factor = Row::splat(
            simd,
            if is_diagonal {
                self.diagonal
            } else {
                self.straight
            },
        );
        let costs = step_cost(self.charge, left, entered, factor);
        let minds_corners = is_diagonal && self.corners != Corners::Allow;
        if L::FAR_ABSORBS && self.charge != Charge::Leave && !minds_corners {
            return costs;
        }
        let mut heaviest = if L::FAR_ABSORBS {
            entered
        } else {
            left.max(entered)
        };
        if minds_corners {
            let (a, b) = (
                window.row(simd, from.0, to.1),
                window.row(simd, to.0, from.1),
            );
            heaviest = heaviest.max(if self.corners == Corners::Forbid {
                a.max(b)
            } else {
                a.min(b)
            });
        }
        costs.where_below(heaviest, Row::splat(simd, L::FAR))
    }
}

/// The costs of the steps between each row of a tile and the next, all downwards or all upwards.
///
/// Each table is indexed by the step's lower cell. Steps to cells outside the tile, and the spare
/// row at each end, are read but always added to `FAR`.
#[repr(align(64))]
pub(super) struct Edges<L> {
    pub straight: [L; AREA + SIDE],
    /// The upper cell is one column to the left of the lower; and to the right.
    pub leaning_left: [L; AREA + SIDE],
    pub leaning_right: [L; AREA + SIDE],
}

impl<L: WideLane> Edges<L> {
    pub fn new() -> Self {
        Self {
            straight: [L::FAR; _],
            leaning_left: [L::FAR; _],
            leaning_right: [L::FAR; _],
        }
    }

    #[inline(always)]
    pub fn price<S: Simd, const DIAGONALS: bool, const UPWARDS: bool>(
        &mut self,
        simd: S,
        pricer: Pricer<L>,
        window: &Window<L>,
    ) {
        // Each arm gives the loop its rules as constants, which takes the branches out of it.
        macro_rules! with {
            ($($field:ident: $value:expr),*) => {
                apart!(simd, self.fill::<S, DIAGONALS, UPWARDS>(simd, Pricer { $($field: $value,)* ..pricer }, window))
            };
        }
        match (pricer.charge, pricer.corners) {
            (Charge::Mean, Corners::Allow) if L::FAR_ABSORBS && !UPWARDS => {
                with!(charge: Charge::Mean, corners: Corners::Allow)
            }
            (Charge::Mean, Corners::Forbid) if L::FAR_ABSORBS && !UPWARDS && DIAGONALS => {
                with!(charge: Charge::Mean, corners: Corners::Forbid)
            }
            (Charge::Enter, Corners::Allow) => {
                with!(charge: Charge::Enter, corners: Corners::Allow)
            }
            (Charge::Enter, Corners::Forbid) if DIAGONALS => {
                with!(charge: Charge::Enter, corners: Corners::Forbid)
            }
            _ => with!(),
        }
    }

    #[inline(always)]
    fn fill<S: Simd, const DIAGONALS: bool, const UPWARDS: bool>(
        &mut self,
        simd: S,
        pricer: Pricer<L>,
        window: &Window<L>,
    ) {
        for lower in 1..SIDE {
            let row = lower as isize;
            macro_rules! price {
                ($table:ident, $shift:literal) => {
                    let (from, to) = if UPWARDS {
                        ((row, 0), (row - 1, $shift))
                    } else {
                        ((row - 1, $shift), (row, 0))
                    };
                    pricer
                        .steps(simd, window, from, to)
                        .store(&mut self.$table[lower * SIDE..]);
                };
            }
            price!(straight, 0);
            if DIAGONALS {
                price!(leaning_left, -1);
                price!(leaning_right, 1);
            }
        }
    }
}

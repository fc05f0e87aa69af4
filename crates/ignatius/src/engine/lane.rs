//! The number types that tiles are swept in, and the loading of weights as them.

use super::level::apart;
use super::tiles::{SIDE, Tile};
use crate::Grid;
use crate::weights::{Store, Stored, with_store};
use fearless_simd::Simd;
use std::hint::select_unpredictable;

pub(super) trait Lane: Copy + PartialOrd {
    /// The distance of a cell not reached, and the weight of a wall.
    const FAR: Self;
    fn from_weight<W: Stored>(weight: W) -> Self;
}

impl Lane for u16 {
    const FAR: Self = Self::MAX;
    #[inline(always)]
    fn from_weight<W: Stored>(weight: W) -> Self {
        weight.to_small() as Self
    }
}

impl Lane for i32 {
    /// Two of these add without overflow, so sweeps need no saturating add.
    const FAR: Self = Self::MAX / 2;
    #[inline(always)]
    fn from_weight<W: Stored>(weight: W) -> Self {
        weight.to_small() as Self
    }
}

impl Lane for f64 {
    const FAR: Self = Self::INFINITY;
    #[inline(always)]
    fn from_weight<W: Stored>(weight: W) -> Self {
        weight.to_f64()
    }
}

/// Converts a run of weights, with [`Lane::FAR`] for walls.
#[inline(always)]
fn convert<W: Stored, L: Lane>(weights: &[W], is_wall: impl Fn(W) -> bool, out: &mut [L]) {
    for (out, &weight) in out.iter_mut().zip(weights) {
        *out = select_unpredictable(is_wall(weight), L::FAR, L::from_weight(weight));
    }
}

/// Loads a tile's weights, with a rim of `RIM` cells around it, into rows `STRIDE` apart. Cells
/// outside the grid are walls.
#[inline(always)]
pub(super) fn load<S: Simd, L: Lane, const RIM: usize, const STRIDE: usize>(
    simd: S,
    grid: &Grid,
    tile: Tile,
    out: &mut [L],
) {
    with_store!(grid.weights(), store => apart!(simd, load_from::<_, L, RIM, STRIDE>(grid, store, tile, out)));
}

#[inline(always)]
fn load_from<W: Stored, L: Lane, const RIM: usize, const STRIDE: usize>(
    grid: &Grid,
    store: &Store<W>,
    tile: Tile,
    out: &mut [L],
) {
    let (corner, side, cols, is_wall) = (
        tile.corner(),
        SIDE + 2 * RIM,
        grid.cols(),
        store.wall_test(),
    );
    let (top, left) = (corner.row.wrapping_sub(RIM), corner.col.wrapping_sub(RIM));
    let (bottom, right) = (corner.row + SIDE + RIM, corner.col + SIDE + RIM);
    if corner.row >= RIM && corner.col >= RIM && bottom <= grid.rows() && right <= cols {
        let (values, out) = (
            &store.values[top * cols + left..],
            &mut out[..(side - 1) * STRIDE + side],
        );
        for row in 0..side {
            let weights = &values[row * cols..row * cols + side];
            convert_row::<W, L, RIM>(weights, is_wall, &mut out[row * STRIDE..][..side]);
        }
        return;
    }
    // At the grid's edge, read whole rows all the same where the array allows, then wall off the
    // part that belongs to other rows.
    let mut outside = [false; SIDE + 2];
    for (col, outside) in outside.iter_mut().enumerate().take(side) {
        *outside = left.wrapping_add(col) >= cols;
    }
    for row in 0..side {
        let out = &mut out[row * STRIDE..][..side];
        if top.wrapping_add(row) >= grid.rows() {
            out.fill(L::FAR);
            continue;
        }
        let start = (top.wrapping_add(row) * cols).wrapping_add(left);
        match store.values.get(start..start.wrapping_add(side)) {
            Some(weights) => convert_row::<W, L, RIM>(weights, is_wall, out),
            None => convert_at_end(store, start, out),
        }
        for (out, outside) in out.iter_mut().zip(outside) {
            *out = select_unpredictable(outside, L::FAR, *out);
        }
    }
}

#[inline(always)]
fn convert_row<W: Stored, L: Lane, const RIM: usize>(
    weights: &[W],
    is_wall: impl Fn(W) -> bool + Copy,
    out: &mut [L],
) {
    // A local array shows the compiler that input and output do not overlap.
    let mut middle = [L::FAR; SIDE];
    convert(&weights[RIM..RIM + SIDE], is_wall, &mut middle);
    if RIM > 0 {
        // Runs that overlap the middle are converted as vectors; a lone cell would take a branch.
        const RUN: usize = 4;
        for start in [0, SIDE + 2 * RIM - RUN] {
            let mut end = [L::FAR; RUN];
            convert(&weights[start..start + RUN], is_wall, &mut end);
            out[start..start + RUN].copy_from_slice(&end);
        }
    }
    out[RIM..RIM + SIDE].copy_from_slice(&middle);
}

#[cold]
fn convert_at_end<W: Stored, L: Lane>(store: &Store<W>, start: usize, out: &mut [L]) {
    for (col, out) in out.iter_mut().enumerate() {
        let index = start.wrapping_add(col);
        let weight = if index < store.values.len() {
            store.open(index)
        } else {
            None
        };
        *out = weight.map_or(L::FAR, L::from_weight);
    }
}

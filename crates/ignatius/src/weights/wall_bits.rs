//! Which cells are open, as bits by row and by column, for jump point search.

use super::patches::{LINES, PATCH_SIDE, Patch, PatchTable};
use super::priced::Weights;
use super::reader::Reader;
use super::store::with_store;
use crate::model::{Error, Shape, memory};
use crate::simd::{Level, on_level};
use fearless_simd::{prelude::*, u8x32};
use std::sync::{Arc, OnceLock};

/// Where the patches of some weights are kept. Views that have the same walls share theirs.
pub(crate) struct WallTable<'a> {
    weights: Reader<'a>,
    table: Kept<'a>,
}

enum Kept<'a> {
    Plain(&'a PatchTable),
    View(Arc<PatchTable>),
}

impl<'a> WallTable<'a> {
    pub fn new(weights: &'a Weights, shape: Shape) -> Result<Self, Error> {
        let make = || {
            let [down, across] = [shape.rows, shape.cols].map(|lines| lines.div_ceil(PATCH_SIDE));
            let patches = memory::collect((0..down * across).map(|_| OnceLock::new()));
            patches.map(|patches| PatchTable {
                shape,
                across,
                patches,
            })
        };
        let cells = &*weights.cells;
        let table = match (weights.costs(), cells.patches.get()) {
            (Some(_), _) => Kept::View(
                cells
                    .patches_of_views
                    .get_or_make(weights.key(None), make)?,
            ),
            (None, Some(table)) => Kept::Plain(table),
            (None, None) => {
                let table = make()?;
                Kept::Plain(cells.patches.get_or_init(|| table))
            }
        };
        Ok(Self {
            weights: weights.reader(),
            table,
        })
    }

    pub fn bits(&self) -> WallBits<'_> {
        let table = match &self.table {
            Kept::Plain(table) => *table,
            Kept::View(table) => table,
        };
        WallBits {
            weights: &self.weights,
            table,
        }
    }
}

/// The patches of some weights.
#[derive(Clone, Copy)]
pub(crate) struct WallBits<'a> {
    weights: &'a Reader<'a>,
    table: &'a PatchTable,
}

impl<'a> WallBits<'a> {
    /// The patch that is so many down and to the right of the first.
    #[inline(always)]
    pub fn patch(self, down: usize, right: usize) -> &'a Patch {
        self.table.patches[down * self.table.across + right].get_or_init(|| self.read(down, right))
    }

    #[inline(never)]
    fn read(self, down: usize, right: usize) -> Box<Patch> {
        let Shape { rows, cols } = self.table.shape;
        // The lines of the grid that the patch has, and the patch's number for the first of them.
        let span = |patch: usize, lines: usize| {
            let first = patch * PATCH_SIDE;
            (
                first.saturating_sub(1)..lines.min(first + PATCH_SIDE + 1),
                usize::from(first == 0),
            )
        };
        let ((own_rows, first_line), (own_cols, first_bit)) = (span(down, rows), span(right, cols));
        let mut patch = Box::new(Patch {
            rows: [0; LINES],
            cols: [0; LINES],
        });
        on_level!(Level::new(), simd => {
            let mut are_open = [0u8; LINES];
            for (word, row) in patch.rows[first_line..].iter_mut().zip(own_rows) {
                with_store!(self.weights.store, store => if self.weights.prices.is_some() {
                    flag_open_in_view(&mut are_open[first_bit..][..own_cols.len()], *self.weights, row * cols + own_cols.start);
                } else {
                    let (is_wall, weights) = (store.wall_test(), &store.values[row * cols..][own_cols.clone()]);
                    match weights.first_chunk::<LINES>() {
                        // A loop of a fixed length is all vectors.
                        Some(whole) => flag_open(&mut are_open, whole, is_wall),
                        None => flag_open(&mut are_open[first_bit..], weights, is_wall),
                    }
                });
                for (half, flags) in are_open.chunks_exact(LINES / 2).enumerate() {
                    *word |= u8x32::from_slice(simd, flags).simd_eq(u8::MAX).to_bitmask() << (half * LINES / 2);
                }
            }
            patch.cols = patch.rows;
            transpose(&mut patch.cols);
        });
        patch
    }
}

#[inline(always)]
fn flag_open<W: Copy>(flags: &mut [u8], weights: &[W], is_wall: impl Fn(W) -> bool) {
    for (flag, &weight) in flags.iter_mut().zip(weights) {
        *flag = if is_wall(weight) { 0 } else { u8::MAX };
    }
}

#[inline(never)]
fn flag_open_in_view(flags: &mut [u8], weights: Reader<'_>, first: usize) {
    for (flag, index) in flags.iter_mut().zip(first..) {
        *flag = if weights.is_open_in_view(index) {
            u8::MAX
        } else {
            0
        };
    }
}

/// Swaps the upper right and the lower left quarter of the square, then of each quarter, and so on.
#[inline(always)]
fn transpose(words: &mut [u64; LINES]) {
    #[inline(always)]
    fn swap_quarters<const HALF: usize>(words: &mut [u64; LINES]) {
        // Runs of so many ones and as many zeros, by turns.
        let left_halves = u64::MAX / ((1 << HALF) + 1);
        for square in words.chunks_exact_mut(2 * HALF) {
            let (upper, lower) = square.split_at_mut(HALF);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differences = (*upper >> HALF ^ *lower) & left_halves;
                *upper ^= differences << HALF;
                *lower ^= differences;
            }
        }
    }
    swap_quarters::<32>(words);
    swap_quarters::<16>(words);
    swap_quarters::<8>(words);
    swap_quarters::<4>(words);
    swap_quarters::<2>(words);
    swap_quarters::<1>(words);
}

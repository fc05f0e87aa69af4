//! Asking for the next tile's memory while this one is swept.
//!
//! Tiles are visited in the order of their distances, which jumps about the grid in a way that the
//! processor cannot foresee.

use super::tiles::{SIDE, Tile};
use crate::Grid;
use crate::weights::with_store;
use fearless_simd::Simd;

const CACHE_LINE: usize = 64;
/// A grid smaller than this stays in the cache by itself.
const CACHED_CELLS: usize = 1 << 15;

/// Starts to fetch the `bytes` from `start` on. It is only a hint, so any address will do.
#[inline(always)]
fn fetch<S: Simd>(simd: S, start: *const u8, bytes: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(sse2: Sse2, address: *const u8) {
                _mm_prefetch::<_MM_HINT_T1>(address.cast());
            }
        );
        for lines in 0..bytes.div_ceil(CACHE_LINE) {
            line(sse2, start.wrapping_add(lines * CACHE_LINE));
        }
        line(sse2, start.wrapping_add(bytes - 1));
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, start, bytes, CACHE_LINE);
}

/// Starts to fetch a tile's page, and its weights with a rim of `RIM` cells.
#[inline(always)]
pub(super) fn tile<S: Simd, P, const RIM: usize>(simd: S, grid: &Grid, tile: Tile, page: &P) {
    if grid.len() < CACHED_CELLS {
        return;
    }
    fetch(simd, std::ptr::from_ref(page).cast(), size_of::<P>());
    let corner = tile.corner();
    let first = (corner.row * grid.cols() + corner.col).wrapping_sub(RIM * (grid.cols() + 1));
    with_store!(grid.weights(), store => {
        let mut row = store.values.as_ptr().wrapping_add(first);
        for _ in 0..SIDE + 2 * RIM {
            fetch(simd, row.cast(), (SIDE + 2 * RIM) * size_of_val(&store.values[0]));
            row = row.wrapping_add(grid.cols());
        }
    });
}

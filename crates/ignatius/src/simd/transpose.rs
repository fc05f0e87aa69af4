//! Transposing a tile.
//!
//! A block of N x N lanes, each row a 128-bit vector, is transposed by log2(N) perfect shuffles.
//! AVX2 shuffles within the halves of its vectors, so it turns two blocks at once; pairing them
//! while loading spares the slow shuffles across halves.

use super::lane::SIDE;
use fearless_simd::{f64x2, i32x4, prelude::*, u16x8};

pub(crate) trait Transpose: Sized {
    /// Writes the 16 x 16 lanes of `from` turned over into `to`. Rows are `STRIDE` apart in both.
    fn transpose<S: Simd, const STRIDE: usize>(simd: S, from: &[Self], to: &mut [Self]);
}

/// Applies the perfect shuffles to `$rows`, with `$zip` interleaving two of them.
macro_rules! shuffle {
    ($rows:ident, $lanes:literal, |$a:ident, $b:ident| $zip:expr) => {
        for _ in 0..usize::ilog2($lanes) {
            let before = $rows;
            for i in 0..$lanes / 2 {
                let ($a, $b) = (before[i], before[i + $lanes / 2]);
                ($rows[2 * i], $rows[2 * i + 1]) = $zip;
            }
        }
    };
}

macro_rules! transposes {
    ($($lane:ty, $half:ident, $lanes:literal, $low:ident, $high:ident;)*) => {$(
        impl Transpose for $lane {
            #[cfg_attr(not(unoptimised), inline(always))]
            fn transpose<S: Simd, const STRIDE: usize>(simd: S, from: &[Self], to: &mut [Self]) {
                let len = (SIDE - 1) * STRIDE + SIDE;
                let (from, to) = (&from[..len], &mut to[..len]);
                #[cfg(target_arch = "x86_64")]
                if let Some(avx2) = simd.level().as_avx2() {
                    use std::arch::x86_64::{__m256i, $high, $low};
                    fearless_simd::kernel!(
                        #[cfg_attr(not(unoptimised), inline(always))]
                        fn zip(avx2: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
                            ($low(a, b), $high(a, b))
                        }
                    );
                    for top in 0..SIDE / (2 * $lanes) {
                        for left in 0..SIDE / $lanes {
                            let (top, left) = (top * 2 * $lanes, left * $lanes);
                            let zero = $half::splat(avx2, Self::default());
                            let mut rows = [zero.combine(zero); $lanes];
                            for i in 0..$lanes {
                                let upper = $half::from_slice(avx2, &from[(top + i) * STRIDE + left..][..$lanes]);
                                let lower = $half::from_slice(avx2, &from[(top + $lanes + i) * STRIDE + left..][..$lanes]);
                                rows[i] = upper.combine(lower);
                            }
                            shuffle!(rows, $lanes, |a, b| {
                                let (low, high) = zip(avx2, a.to_bytes().into(), b.to_bytes().into());
                                (Bytes::from_bytes(low.simd_into(avx2)), Bytes::from_bytes(high.simd_into(avx2)))
                            });
                            for i in 0..$lanes {
                                rows[i].store_slice(&mut to[(left + i) * STRIDE + top..][..2 * $lanes]);
                            }
                        }
                    }
                    return;
                }
                for top in 0..SIDE / $lanes {
                    for left in 0..SIDE / $lanes {
                        let (top, left) = (top * $lanes, left * $lanes);
                        let mut rows = [$half::splat(simd, Self::default()); $lanes];
                        for i in 0..$lanes {
                            rows[i] = $half::from_slice(simd, &from[(top + i) * STRIDE + left..][..$lanes]);
                        }
                        shuffle!(rows, $lanes, |a, b| a.interleave(b));
                        for i in 0..$lanes {
                            rows[i].store_slice(&mut to[(left + i) * STRIDE + top..][..$lanes]);
                        }
                    }
                }
            }
        }
    )*};
}
transposes! {
    u16, u16x8, 8, _mm256_unpacklo_epi16, _mm256_unpackhi_epi16;
    i32, i32x4, 4, _mm256_unpacklo_epi32, _mm256_unpackhi_epi32;
    f64, f64x2, 2, _mm256_unpacklo_epi64, _mm256_unpackhi_epi64;
}

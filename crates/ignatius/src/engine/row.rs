//! A tile's row of 32-bit or 64-bit lanes, held in a few vectors.

use super::lane::Lane;
use super::tiles::SIDE;
use super::transpose::Transpose;
use crate::step::Arithmetic;
use fearless_simd::{SimdElement, f64x4, i32x8, prelude::*};

/// A lane type of the wide engine.
pub(super) trait WideLane: Lane + Transpose + SimdElement + Into<f64> {
    /// Whether [`Lane::FAR`] stays itself through any arithmetic.
    const FAR_ABSORBS: bool;
    /// Whole distances are exact below this.
    const RANGE: f64;
    /// The work of relaxing one row from one direction, in quarters of a unit.
    const ROW_QUARTERS: u64;
    type Row<S: Simd>: Row<S, Self>;
    fn from_f64(value: f64) -> Self;
}

impl WideLane for i32 {
    const FAR_ABSORBS: bool = false;
    const RANGE: f64 = Self::FAR as f64;
    const ROW_QUARTERS: u64 = 4;
    type Row<S: Simd> = Vectors<i32x8<S>, 2>;
    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value as Self
    }
}

impl WideLane for f64 {
    const FAR_ABSORBS: bool = true;
    const RANGE: f64 = crate::step::EXACT_IN_F64;
    const ROW_QUARTERS: u64 = 7;
    type Row<S: Simd> = Vectors<f64x4<S>, 4>;
    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value
    }
}

/// Sixteen lanes.
pub(super) trait Row<S: Simd, L>: Arithmetic {
    fn splat(simd: S, value: L) -> Self;
    /// Reads the first 16 of `values`.
    fn load(simd: S, values: &[L]) -> Self;
    fn store(self, values: &mut [L]);
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// A bit for each lane that is lower than the other's.
    fn below(self, other: Self) -> u16;
    /// `self` in the lanes where `a < b`, and [`Lane::FAR`] in the rest.
    fn where_below(self, a: Self, b: Self) -> Self;
    /// Moves each lane to the next higher one, or the next lower; [`Lane::FAR`] comes in.
    fn shifted_up(self) -> Self;
    fn shifted_down(self) -> Self;
    /// Both shifts at once, which share their slowest step. `zero` is zero in every lane; if the
    /// compiler cannot see that, it does not trade the shared step for slower shuffles.
    fn shifted_both(self, zero: Self) -> (Self, Self);
    fn least(self) -> L;
}

#[derive(Clone, Copy)]
pub(super) struct Vectors<V, const N: usize>([V; N]);

/// Builds the vectors one by one. A closure would not be sure to be inlined.
macro_rules! each {
    ($like:expr, $n:literal, $i:ident => $vector:expr) => {{
        let mut vectors = [$like; $n];
        #[allow(clippy::needless_range_loop, reason = "the index is for the operands")]
        for $i in 0..$n {
            vectors[$i] = $vector;
        }
        Vectors(vectors)
    }};
}

macro_rules! rows {
    ($($lane:ty, $vector:ident, $n:literal, $last:literal;)*) => {$(
        impl<S: Simd> Arithmetic for Vectors<$vector<S>, $n> {
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                each!(self.0[0], $n, i => self.0[i] + other.0[i])
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                each!(self.0[0], $n, i => self.0[i] * other.0[i])
            }
        }

        impl<S: Simd> Row<S, $lane> for Vectors<$vector<S>, $n> {
            #[inline(always)]
            fn splat(simd: S, value: $lane) -> Self {
                Self([$vector::splat(simd, value); $n])
            }
            #[inline(always)]
            fn load(simd: S, values: &[$lane]) -> Self {
                let values = &values[..SIDE];
                each!($vector::splat(simd, <$lane>::FAR), $n, i => $vector::from_slice(simd, &values[i * SIDE / $n..][..SIDE / $n]))
            }
            #[inline(always)]
            fn store(self, values: &mut [$lane]) {
                let values = &mut values[..SIDE];
                for i in 0..$n {
                    self.0[i].store_slice(&mut values[i * SIDE / $n..][..SIDE / $n]);
                }
            }
            #[inline(always)]
            fn min(self, other: Self) -> Self {
                each!(self.0[0], $n, i => self.0[i].min(other.0[i]))
            }
            #[inline(always)]
            fn max(self, other: Self) -> Self {
                each!(self.0[0], $n, i => self.0[i].max(other.0[i]))
            }
            #[inline(always)]
            fn below(self, other: Self) -> u16 {
                let mut bits = 0;
                for i in 0..$n {
                    bits |= self.0[i].simd_lt(other.0[i]).to_bitmask() << (i * SIDE / $n);
                }
                bits as u16
            }
            #[inline(always)]
            fn where_below(self, a: Self, b: Self) -> Self {
                let far = $vector::splat(self.0[0].simd, <$lane>::FAR);
                each!(far, $n, i => a.0[i].simd_lt(b.0[i]).select(self.0[i], far))
            }
            #[inline(always)]
            fn shifted_up(self) -> Self {
                let far = $vector::splat(self.0[0].simd, <$lane>::FAR);
                each!(far, $n, i => if i == 0 { far } else { self.0[i - 1] }.slide::<$last>(self.0[i]))
            }
            #[inline(always)]
            fn shifted_down(self) -> Self {
                let far = $vector::splat(self.0[0].simd, <$lane>::FAR);
                each!(far, $n, i => self.0[i].slide::<1>(if i + 1 == $n { far } else { self.0[i + 1] }))
            }
            #[inline(always)]
            fn shifted_both(self, zero: Self) -> (Self, Self) {
                const HALF: usize = SIDE / $n / 2;
                if size_of::<$lane>() < 8 {
                    // Narrower lanes are shifted as quickly the plain way.
                    return (self.shifted_up(), self.shifted_down());
                }
                let far = $vector::splat(self.0[0].simd, <$lane>::FAR);
                // Each seam is the upper half of one vector and the lower half of the next.
                let mut seams = [far; $n + 1];
                for (i, seam) in seams.iter_mut().enumerate() {
                    let (low, high) = (if i == 0 { far } else { self.0[i - 1] }, if i == $n { far } else { self.0[i] });
                    *seam = Bytes::from_bytes(low.slide::<HALF>(high).to_bytes() | zero.0[0].to_bytes());
                }
                (
                    each!(far, $n, i => seams[i].slide_within_blocks::<{ HALF - 1 }>(self.0[i])),
                    each!(far, $n, i => self.0[i].slide_within_blocks::<1>(seams[i + 1])),
                )
            }
            #[inline(always)]
            fn least(self) -> $lane {
                let mut least = self.0[0];
                for i in 1..$n {
                    least = least.min(self.0[i]);
                }
                least.reduce_min()
            }
        }
    )*};
}
rows! {
    i32, i32x8, 2, 7;
    f64, f64x4, 4, 3;
}

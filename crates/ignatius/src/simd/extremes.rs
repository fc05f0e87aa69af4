//! The lower and the higher of two vectors, lane by lane.
//!
//! WebAssembly's plain `min` and `max` mind NaN and the sign of zero, which takes an x86 processor
//! eight instructions. Its `pmin` and `pmax` take one, and with their operands swapped they are
//! exactly x86's own.

use fearless_simd::{f64x4, i32x8, prelude::*};

pub(super) trait Extremes {
    fn lower(self, other: Self) -> Self;
    fn higher(self, other: Self) -> Self;
}

macro_rules! extremes {
    ($($name:ident, $plain:ident, $pseudo:ident;)*) => {
        impl<S: Simd> Extremes for i32x8<S> {$(
            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                self.$plain(other)
            }
        )*}

        impl<S: Simd> Extremes for f64x4<S> {$(
            #[cfg(not(target_feature = "simd128"))]
            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                self.$plain(other)
            }

            #[cfg(target_feature = "simd128")]
            #[inline(always)]
            fn $name(self, other: Self) -> Self {
                use fearless_simd::f64x2;
                let half = |a: f64x2<S>, b: f64x2<S>| -> f64x2<S> {
                    std::arch::wasm32::$pseudo(b.into(), a.into()).simd_into(a.simd)
                };
                let (a, b) = (self.split(), other.split());
                half(a.0, b.0).combine(half(a.1, b.1))
            }
        )*}
    };
}
extremes! {
    lower, min, f64x2_pmin;
    higher, max, f64x2_pmax;
}

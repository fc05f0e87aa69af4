//! A tile's row of 32-bit or 64-bit lanes, held in a few vectors.

use super::arithmetic::{Arithmetic, Formula, Real};
use super::extremes::Extremes;
use super::lane::{AREA, Lane, SIDE};
use super::transpose::Transpose;
use fearless_simd::{SimdElement, f64x4, i32x8, mask32x8, mask64x4, prelude::*};

/// A lane type of the wide sweeps.
pub(crate) trait WideLane: Lane + Transpose + SimdElement + Into<f64> {
    const IS_FLOAT: bool;
    type Row<S: Simd>: Row<S, Self>;
    fn from_f64(value: f64) -> Self;
}

impl WideLane for i32 {
    const IS_FLOAT: bool = false;
    type Row<S: Simd> = Vectors<i32x8<S>, 2>;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn from_f64(value: f64) -> Self {
        value as Self
    }
}

impl WideLane for f64 {
    const IS_FLOAT: bool = true;
    type Row<S: Simd> = Vectors<f64x4<S>, 4>;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn from_f64(value: f64) -> Self {
        value
    }
}

pub(crate) type Floats<S> = <f64 as WideLane>::Row<S>;

/// Sixteen lanes.
pub(crate) trait Row<S: Simd, L>: Arithmetic {
    type Mask: RowMask;
    fn splat(simd: S, value: L) -> Self;
    /// Reads the first 16 of `values`.
    fn load(simd: S, values: &[L]) -> Self;
    /// Reads a column of a tile.
    fn gather(simd: S, cells: &[L; AREA], col: usize) -> Self;
    fn store(self, values: &mut [L]);
    fn lanes(self) -> [L; SIDE];
    /// The lanes that are lower than the other's.
    fn less(self, other: Self) -> Self::Mask;
    /// A bit for each lane that is lower than the other's.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn below(self, other: Self) -> u16 {
        self.less(other).bits()
    }
    /// `self` in the lanes where `a < b`, and [`Lane::UNREACHED`] in the rest.
    fn where_below(self, a: Self, b: Self) -> Self;
    /// [`Lane::UNREACHED`] in the lanes whose bits are set, and `self` in the rest.
    fn without(self, lanes: u16) -> Self;
    /// Moves each lane up by -2 to 2 places; [`Lane::UNREACHED`] comes in.
    fn shifted(self, by: isize) -> Self;
    /// The shifts by 1 and by -1 at once, which share their slowest step. `zero` is zero in every
    /// lane; if the compiler cannot see that, it does not trade the shared step for slower shuffles.
    fn shifted_both(self, zero: Self) -> (Self, Self);
    fn least(self) -> L;
}

/// Some lanes of a row. Loops collect them in this form, since turning them into bits is slow.
pub(crate) trait RowMask: Copy {
    fn or(self, other: Self) -> Self;
    fn any(self) -> bool;
    fn bits(self) -> u16;
}

#[derive(Clone, Copy)]
pub(crate) struct Vectors<V, const N: usize>([V; N]);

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

/// Defines methods that combine two rows lane by lane.
macro_rules! lane_by_lane {
    ($n:literal, |$a:ident, $b:ident| $($name:ident => $result:expr),*) => {$(
        #[cfg_attr(not(unoptimised), inline(always))]
        fn $name(self, other: Self) -> Self {
            each!(self.0[0], $n, i => {
                let ($a, $b) = (self.0[i], other.0[i]);
                $result
            })
        }
    )*};
}

macro_rules! rows {
    ($($lane:ty, $vector:ident, $mask:ident, $n:literal, { $($more:item)* })*) => {$(
        impl<S: Simd> Arithmetic for Vectors<$vector<S>, $n> {
            lane_by_lane!($n, |a, b| plus => a + b, times => a * b, min => a.lower(b), max => a.higher(b));
            #[cfg_attr(not(unoptimised), inline(always))]
            fn gated(self, gate: Self) -> Self {
                self.where_below(gate, Row::splat(self.0[0].simd, <$lane>::UNREACHED))
            }
            $($more)*
        }

        impl<S: Simd> RowMask for Vectors<$mask<S>, $n> {
            lane_by_lane!($n, |a, b| or => a | b);
            #[cfg_attr(not(unoptimised), inline(always))]
            fn any(self) -> bool {
                let mut all = self.0[0];
                for i in 1..$n {
                    all |= self.0[i];
                }
                all.any_true()
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn bits(self) -> u16 {
                let mut bits = 0;
                for i in 0..$n {
                    bits |= self.0[i].to_bitmask() << (i * SIDE / $n);
                }
                bits as u16
            }
        }

        impl<S: Simd> Row<S, $lane> for Vectors<$vector<S>, $n> {
            type Mask = Vectors<$mask<S>, $n>;
            #[cfg_attr(not(unoptimised), inline(always))]
            fn splat(simd: S, value: $lane) -> Self {
                Self([$vector::splat(simd, value); $n])
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn load(simd: S, values: &[$lane]) -> Self {
                let values = &values[..SIDE];
                each!($vector::splat(simd, <$lane>::UNREACHED), $n, i => $vector::from_slice(simd, &values[i * SIDE / $n..][..SIDE / $n]))
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn gather(simd: S, cells: &[$lane; AREA], col: usize) -> Self {
                each!($vector::splat(simd, <$lane>::UNREACHED), $n, i => $vector::from_fn(simd, #[cfg_attr(not(unoptimised), inline(always))] |lane| {
                    cells[(i * SIDE / $n + lane) * SIDE + col % SIDE]
                }))
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn store(self, values: &mut [$lane]) {
                let values = &mut values[..SIDE];
                for i in 0..$n {
                    self.0[i].store_slice(&mut values[i * SIDE / $n..][..SIDE / $n]);
                }
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn lanes(self) -> [$lane; SIDE] {
                let mut lanes = [<$lane>::UNREACHED; SIDE];
                self.store(&mut lanes);
                lanes
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn less(self, other: Self) -> Self::Mask {
                each!(self.0[0].simd_lt(other.0[0]), $n, i => self.0[i].simd_lt(other.0[i]))
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn where_below(self, a: Self, b: Self) -> Self {
                let none = $vector::splat(self.0[0].simd, <$lane>::UNREACHED);
                each!(none, $n, i => a.0[i].simd_lt(b.0[i]).select(self.0[i], none))
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn without(self, lanes: u16) -> Self {
                let none = $vector::splat(self.0[0].simd, <$lane>::UNREACHED);
                each!(none, $n, i => $mask::from_bitmask(none.simd, (lanes >> (i * SIDE / $n)).into()).select(none, self.0[i]))
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn shifted(self, by: isize) -> Self {
                const LANES: usize = SIDE / $n;
                let none = $vector::splat(self.0[0].simd, <$lane>::UNREACHED);
                let before = each!(none, $n, i => if i == 0 { none } else { self.0[i - 1] });
                let after = each!(none, $n, i => if i + 1 == $n { none } else { self.0[i + 1] });
                match by {
                    0 => self,
                    1 => each!(none, $n, i => before.0[i].slide::<{ LANES - 1 }>(self.0[i])),
                    2 => each!(none, $n, i => before.0[i].slide::<{ LANES - 2 }>(self.0[i])),
                    -1 => each!(none, $n, i => self.0[i].slide::<1>(after.0[i])),
                    _ => {
                        debug_assert_eq!(by, -2);
                        each!(none, $n, i => self.0[i].slide::<2>(after.0[i]))
                    }
                }
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn shifted_both(self, zero: Self) -> (Self, Self) {
                const HALF: usize = SIDE / $n / 2;
                if size_of::<$lane>() < 8 {
                    // Narrower lanes are shifted as quickly the plain way.
                    return (self.shifted(1), self.shifted(-1));
                }
                let none = $vector::splat(self.0[0].simd, <$lane>::UNREACHED);
                // Each seam is the upper half of one vector and the lower half of the next.
                let mut seams = [none; $n + 1];
                for (i, seam) in seams.iter_mut().enumerate() {
                    let (low, high) = (if i == 0 { none } else { self.0[i - 1] }, if i == $n { none } else { self.0[i] });
                    *seam = Bytes::from_bytes(low.slide::<HALF>(high).to_bytes() | zero.0[0].to_bytes());
                }
                (
                    each!(none, $n, i => seams[i].slide_within_blocks::<{ HALF - 1 }>(self.0[i])),
                    each!(none, $n, i => self.0[i].slide_within_blocks::<1>(seams[i + 1])),
                )
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn least(self) -> $lane {
                let mut least = self.0[0];
                for i in 1..$n {
                    least = least.lower(self.0[i]);
                }
                least.reduce_min()
            }
        }
    )*};
}
rows! {
    i32, i32x8, mask32x8, 2, {}
    f64, f64x4, mask64x4, 4, {
        const ABSORBS: bool = true;
        #[cfg_attr(not(unoptimised), inline(always))]
        fn evaluate(formula: &impl Formula, arguments: [Self; 5]) -> [Self; 2] {
            formula.of(arguments)
        }
    }
}

impl<S: Simd> Real for Vectors<f64x4<S>, 4> {
    lane_by_lane!(4, |a, b| minus => a - b, over => a / b);
    #[cfg_attr(not(unoptimised), inline(always))]
    fn constant(self, value: f64) -> Self {
        Row::splat(self.0[0].simd, value)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn abs(self) -> Self {
        each!(self.0[0], 4, i => self.0[i].abs())
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn sqrt(self) -> Self {
        each!(self.0[0], 4, i => self.0[i].sqrt())
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self {
        each!(self.0[0], 4, i => self.0[i].simd_lt(other.0[i]).select(then.0[i], otherwise.0[i]))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn low_bits_as_exponent(self) -> Self {
        each!(self.0[0], 4, i => SimdFloat::from_bits(self.0[i].to_bits() << (f64::MANTISSA_DIGITS - 1)))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn span(self) -> (f64, f64) {
        let [a, b, c, d] = self.0;
        (self.least(), a.higher(b).higher(c.higher(d)).reduce_max())
    }
}

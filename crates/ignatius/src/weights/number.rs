//! The number types that weights are stored as.

use super::range::Range;
use crate::model::{Cost, Error, memory};
use crate::simd::Lane;
use std::convert::identity;

/// A type that weights are stored in.
pub trait Stored: Copy + Default + PartialOrd + Into<Cost> {
    const TOP: Self;
    /// A value that is a wall without being set aside.
    const NATURAL_WALL: Option<Self>;
    /// The weights that fit, in words.
    const HOLDS: &'static str;
    fn from_cost(cost: Cost) -> Option<Self>;
    fn is_wall(self, any_set_aside: bool, set_aside: Self) -> bool;
    fn to_f64(self) -> f64;
    /// Right for numbers that the type holds.
    fn from_f64(number: f64) -> Self;
    /// Right for integers only.
    fn to_u64(self) -> u64;
    /// Right for integers below 2^23 only, and quick in vectors.
    fn to_small(self) -> u32;
    fn range(values: &[Self], is_wall: impl Fn(Self) -> bool) -> Range;
}

/// A number that searches read weights as. The query's range says whether they fit.
pub(crate) trait FromWeight: Lane {
    fn from_weight<W: Stored>(weight: W) -> Self;
    /// The class that a lane was loaded with. For a wall, the lowest 16 bits are all set.
    fn to_class(self) -> usize;
    fn among(numbers: &Numbers) -> &[Self];
}

macro_rules! from_weights {
    ($($number:ident, $by:ident, $to_class:expr;)*) => {
        /// A list of weights, as each of the numbers that searches read.
        pub(crate) struct Numbers {
            $($number: Vec<$number>,)*
        }

        impl Numbers {
            /// `None` is a wall.
            pub fn new(weights: &[Option<Cost>]) -> Result<Self, Error> {
                fn read<T: FromWeight>(weight: &Option<Cost>) -> T {
                    weight.map_or(T::UNREACHED, |weight| match weight.to_u64() {
                        Some(whole) => T::from_weight(whole),
                        None => T::from_weight(weight.to_f64()),
                    })
                }
                Ok(Self { $($number: memory::collect(weights.iter().map(read))?,)* })
            }
        }

        $(impl FromWeight for $number {
            #[inline(always)]
            fn from_weight<W: Stored>(weight: W) -> Self {
                weight.$by() as Self
            }
            #[inline(always)]
            fn to_class(self) -> usize {
                $to_class(self) as usize
            }
            #[inline(always)]
            fn among(numbers: &Numbers) -> &[Self] {
                &numbers.$number
            }
        })*
    };
}
from_weights! {
    u16, to_small, identity;
    i32, to_small, identity;
    u64, to_u64, identity;
    u128, to_u64, identity;
    f64, to_f64, |lane: f64| if lane < 65535.0 { lane } else { 65535.0 }.to_small();
}

macro_rules! integers {
    ($($unsigned:ty, $holds:literal;)*) => {$(
        impl Stored for $unsigned {
            const TOP: Self = Self::MAX;
            const NATURAL_WALL: Option<Self> = None;
            const HOLDS: &'static str = concat!("a whole number up to ", $holds, " in this grid");
            fn from_cost(cost: Cost) -> Option<Self> {
                cost.to_integer()?.try_into().ok()
            }
            #[inline(always)]
            fn is_wall(self, any_set_aside: bool, set_aside: Self) -> bool {
                any_set_aside & (self == set_aside)
            }
            #[inline(always)]
            fn from_f64(number: f64) -> Self {
                number as Self
            }
            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn to_u64(self) -> u64 {
                self as u64
            }
            #[inline(always)]
            fn to_small(self) -> u32 {
                self as u32
            }
            #[inline(always)]
            fn range(values: &[Self], is_wall: impl Fn(Self) -> bool) -> Range {
                let (mut least, mut most) = (Self::MAX, 0);
                for &value in values {
                    let wall = Self::from(is_wall(value)).wrapping_neg();
                    least = least.min(value | wall);
                    most = most.max(value & !wall);
                }
                if least > most {
                    return Range::EMPTY;
                }
                Range { least: least as f64, most: most as f64, is_integral: true }
            }
        }
    )*};
}
integers! {
    u8, "255";
    u16, "65535";
    u32, "4294967295";
    u64, "18446744073709551615";
}

macro_rules! floats {
    ($($float:ty, $bits:ty;)*) => {$(
        impl Stored for $float {
            const TOP: Self = Self::MAX;
            const NATURAL_WALL: Option<Self> = Some(Self::NAN);
            const HOLDS: &'static str = concat!("within the range of ", stringify!($float), " in this grid");
            fn from_cost(cost: Cost) -> Option<Self> {
                Some(cost.to_f64() as Self).filter(|value| value.is_finite())
            }
            #[inline(always)]
            fn is_wall(self, _: bool, _: Self) -> bool {
                // Adding zero turns -0 into 0. Comparing bits vectorises, where comparing floats does not.
                (self + 0.0).to_bits() >= Self::INFINITY.to_bits()
            }
            #[inline(always)]
            fn from_f64(number: f64) -> Self {
                number as Self
            }
            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }
            #[inline(always)]
            fn to_u64(self) -> u64 {
                self as i64 as u64
            }
            #[inline(always)]
            fn to_small(self) -> u32 {
                // From 1 / EPSILON up, floats are one apart, so the low bits are the number.
                (self + 1.0 / Self::EPSILON).to_bits() as u32 & 0x7f_ffff
            }
            #[inline(always)]
            fn range(values: &[Self], is_wall: impl Fn(Self) -> bool) -> Range {
                // Positive floats sort as their bits do, and only integer reductions vectorise.
                let (mut least, mut most, mut fractions) = (<$bits>::MAX, 0, 0);
                for &value in values {
                    let open = -<$bits>::from(!is_wall(value));
                    let bits = value.abs().to_bits() as $bits;
                    let rounded = (value.abs() + 1.0 / Self::EPSILON) - 1.0 / Self::EPSILON;
                    least = least.min(bits | (!open & <$bits>::MAX));
                    most = most.max(bits & open);
                    fractions |= (bits ^ rounded.to_bits() as $bits) & open;
                }
                if least > most {
                    return Range::EMPTY;
                }
                let value = |bits: $bits| Self::from_bits(bits as _) as f64;
                Range { least: value(least), most: value(most), is_integral: fractions == 0 }
            }
        }
    )*};
}
floats! {
    f32, i32;
    f64, i64;
}

//! The number types that weights come in and are stored as.

use super::{Range, Store, Weights};
use crate::Cost;

/// A type that [`Grid::new`](crate::Grid::new) takes weights in.
///
/// | Type | Walls | Totals |
/// |---|---|---|
/// | `u8`, `u16`, `u32`, `u64` | those you name | can be exact |
/// | `i8`, `i16`, `i32`, `i64` | negative values too | can be exact |
/// | `f32`, `f64` | negative, NaN and infinite values too | `f64` |
/// | `bool` | `false`; `true` weighs 1 | can be exact |
///
/// The trait is sealed.
pub trait Weight: Copy + IntoWeights {}

pub trait IntoWeights: Sized {
    /// Takes over the vector's memory.
    fn into_weights(values: Vec<Self>) -> Weights;
}

/// A type that weights are stored in.
pub trait Stored: Copy + Default + PartialOrd + Into<Cost> {
    const TOP: Self;
    /// A value that is a wall without being set aside.
    const NATURAL_WALL: Option<Self>;
    /// The weights that fit, in words.
    const HOLDS: &'static str;
    fn wrap(store: Store<Self>) -> Weights;
    fn from_cost(cost: Cost) -> Option<Self>;
    fn is_wall(self, any_set_aside: bool, set_aside: Self) -> bool;
    fn to_f64(self) -> f64;
    /// Right for whole numbers only.
    fn to_u64(self) -> u64;
    /// Right for whole numbers below 2^23 only, and quick in vectors.
    fn to_small(self) -> u32;
    #[expect(
        private_interfaces,
        reason = "the trait cannot be named outside the crate"
    )]
    fn range(values: &[Self], is_wall: impl Fn(Self) -> bool) -> Range;
}

macro_rules! stored_as_given {
    ($number:ty) => {
        impl Weight for $number {}

        impl IntoWeights for $number {
            fn into_weights(values: Vec<Self>) -> Weights {
                Self::wrap(Store::new(values, None))
            }
        }
    };
}

macro_rules! integers {
    ($($variant:ident $unsigned:ty, $signed:ty, $holds:literal;)*) => {$(
        stored_as_given!($unsigned);

        impl Weight for $signed {}

        impl IntoWeights for $signed {
            fn into_weights(values: Vec<Self>) -> Weights {
                let values = values.into_iter().map(|value| value.max(-1) as $unsigned).collect();
                Weights::$variant(Store::new(values, Some(<$unsigned>::MAX)))
            }
        }

        impl Stored for $unsigned {
            const TOP: Self = Self::MAX;
            const NATURAL_WALL: Option<Self> = None;
            const HOLDS: &'static str = concat!("a whole number up to ", $holds, " in this grid");
            fn wrap(store: Store<Self>) -> Weights {
                Weights::$variant(store)
            }
            fn from_cost(cost: Cost) -> Option<Self> {
                cost.whole()?.try_into().ok()
            }
            #[inline(always)]
            fn is_wall(self, any_set_aside: bool, set_aside: Self) -> bool {
                any_set_aside & (self == set_aside)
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
            #[expect(private_interfaces, reason = "the trait cannot be named outside the crate")]
            fn range(values: &[Self], is_wall: impl Fn(Self) -> bool) -> Range {
                let (mut least, mut most) = (Self::MAX, 0);
                for &value in values {
                    let wall = Self::from(is_wall(value)).wrapping_neg();
                    least = least.min(value | wall);
                    most = most.max(value & !wall);
                }
                Range { least: least.min(most) as f64, most: most as f64, whole: true }
            }
        }
    )*};
}
integers! {
    U8 u8, i8, "255";
    U16 u16, i16, "65535";
    U32 u32, i32, "4294967295";
    U64 u64, i64, "18446744073709551615";
}

macro_rules! floats {
    ($($variant:ident $float:ty, $bits:ty;)*) => {$(
        stored_as_given!($float);

        impl Stored for $float {
            const TOP: Self = Self::MAX;
            const NATURAL_WALL: Option<Self> = Some(Self::NAN);
            const HOLDS: &'static str = concat!("within the range of ", stringify!($float), " in this grid");
            fn wrap(store: Store<Self>) -> Weights {
                Weights::$variant(store)
            }
            fn from_cost(cost: Cost) -> Option<Self> {
                Some(cost.to_f64() as Self).filter(|value| value.is_finite())
            }
            #[inline(always)]
            fn is_wall(self, _: bool, _: Self) -> bool {
                // Adding zero turns -0 into 0. Comparing bits vectorises, where comparing floats does not.
                (self + 0.0).to_bits() >= Self::INFINITY.to_bits()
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
            #[expect(private_interfaces, reason = "the trait cannot be named outside the crate")]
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
                let value = |bits: $bits| Self::from_bits(bits as _) as f64;
                Range { least: value(least.min(most)), most: value(most), whole: fractions == 0 }
            }
        }
    )*};
}
floats! {
    F32 f32, i32;
    F64 f64, i64;
}

impl Weight for bool {}

impl IntoWeights for bool {
    fn into_weights(values: Vec<Self>) -> Weights {
        let values = values
            .into_iter()
            .map(|open| if open { 1 } else { u8::MAX })
            .collect();
        Weights::U8(Store::new(values, Some(u8::MAX)))
    }
}

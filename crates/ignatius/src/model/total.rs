//! The number types in which totals are summed one step at a time.

use super::cost::Cost;
use super::tolerance;
use crate::simd::{Arithmetic, Lane};

pub(crate) trait Total: Arithmetic + Lane {
    const ZERO: Self;
    /// Sums stop here, beyond any total that can be reported, so that overflow reads as "too dear"
    /// and never as "no route".
    const TOO_DEAR: Self;
    /// The same number, saturating. Integer types are given only integers, none negative.
    fn from_cost(cost: Cost) -> Self;
    fn from_f64(value: f64) -> Self;
    fn to_cost(self) -> Cost;
    /// The highest sum that differs from this one by no more than a few roundings.
    fn with_rounding(self) -> Self;
}

macro_rules! integers {
    ($($integer:ty, $too_dear:expr;)*) => {$(
        impl Total for $integer {
            const ZERO: Self = 0;
            const TOO_DEAR: Self = $too_dear;
            #[inline(always)]
            fn from_cost(cost: Cost) -> Self {
                Self::try_from(cost.floor()).unwrap_or(Self::MAX)
            }
            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn to_cost(self) -> Cost {
                i128::try_from(self).unwrap_or(i128::MAX).into()
            }
            #[inline(always)]
            fn with_rounding(self) -> Self {
                self
            }
        }
    )*};
}
integers! {
    u64, u64::MAX - 1;
    u128, 1 << 72;
}

impl Total for f64 {
    const ZERO: Self = 0.0;
    const TOO_DEAR: Self = Self::MAX;
    #[inline(always)]
    fn from_cost(cost: Cost) -> Self {
        cost.to_f64()
    }
    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value
    }
    #[inline(always)]
    fn to_cost(self) -> Cost {
        self.into()
    }
    #[inline(always)]
    fn with_rounding(self) -> Self {
        self + self.abs() * tolerance::TIE
    }
}

//! The operations that one number and a row of lanes both have, so that a formula is written once.
//!
//! Each rounds as IEEE 754 says and none is fused, so a formula gives the same bits for one step as
//! for sixteen, on every processor.

use super::lane::Lane;
use fearless_simd::{prelude::*, u16x16};
use std::hint::select_unpredictable;

pub(crate) trait Arithmetic: Copy {
    /// Whether [`Lane::UNREACHED`] stays itself through sums and products.
    const ABSORBS: bool = false;
    fn plus(self, other: Self) -> Self;
    /// One number saturates below [`Lane::UNREACHED`], so that "too dear" is not "illegal".
    fn times(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// [`Lane::UNREACHED`] where `gate` is, and `self` elsewhere.
    fn gated(self, gate: Self) -> Self;
    /// Evaluates a formula, which only floats can.
    fn evaluate(_formula: &impl Formula, _arguments: [Self; 5]) -> [Self; 2] {
        unreachable!("a search with slopes runs in floats")
    }
}

/// One `f64`, or a row of them.
pub(crate) trait Real: Arithmetic {
    /// `value` in every lane.
    fn constant(self, value: f64) -> Self;
    fn minus(self, other: Self) -> Self;
    fn over(self, other: Self) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    /// `then` where `self < other`, and `otherwise` elsewhere.
    fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self;
    /// Moves the lowest bits into the exponent's place, and drops the rest.
    fn low_bits_as_exponent(self) -> Self;
    /// The least and the greatest lane.
    fn span(self) -> (f64, f64);
}

/// A function that is generic over [`Real`], as a closure cannot be.
pub(crate) trait Formula {
    fn of<R: Real>(&self, arguments: [R; 5]) -> [R; 2];
}

macro_rules! comparisons {
    () => {
        #[cfg_attr(not(unoptimised), inline(always))]
        fn min(self, other: Self) -> Self {
            if self < other { self } else { other }
        }
        #[cfg_attr(not(unoptimised), inline(always))]
        fn max(self, other: Self) -> Self {
            if self > other { self } else { other }
        }
        #[cfg_attr(not(unoptimised), inline(always))]
        fn gated(self, gate: Self) -> Self {
            select_unpredictable(gate < Self::UNREACHED, self, Self::UNREACHED)
        }
    };
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Arithmetic for $integer {
            #[cfg_attr(not(unoptimised), inline(always))]
            fn plus(self, other: Self) -> Self {
                self.saturating_add(other)
            }
            #[cfg_attr(not(unoptimised), inline(always))]
            fn times(self, other: Self) -> Self {
                self.checked_mul(other).filter(|&product| product < Self::MAX).unwrap_or(Self::MAX - 1)
            }
            comparisons!();
        }
    )*};
}
integers!(u64, u128);

impl Arithmetic for f64 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn plus(self, other: Self) -> Self {
        self + other
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn times(self, other: Self) -> Self {
        Arithmetic::min(self * other, Self::MAX)
    }
    comparisons!();
    #[cfg_attr(not(unoptimised), inline(always))]
    fn evaluate(formula: &impl Formula, arguments: [Self; 5]) -> [Self; 2] {
        formula.of(arguments)
    }
}

impl Real for f64 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn constant(self, value: f64) -> Self {
        value
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn minus(self, other: Self) -> Self {
        self - other
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn over(self, other: Self) -> Self {
        self / other
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn abs(self) -> Self {
        self.abs()
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn sqrt(self) -> Self {
        self.sqrt()
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self {
        select_unpredictable(self < other, then, otherwise)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn low_bits_as_exponent(self) -> Self {
        Self::from_bits(self.to_bits() << (Self::MANTISSA_DIGITS - 1))
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn span(self) -> (f64, f64) {
        (self, self)
    }
}

impl<S: Simd> Arithmetic for u16x16<S> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn times(self, other: Self) -> Self {
        self * other
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn min(self, other: Self) -> Self {
        SimdBase::min(self, other)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn max(self, other: Self) -> Self {
        SimdBase::max(self, other)
    }
    #[cfg_attr(not(unoptimised), inline(always))]
    fn gated(self, gate: Self) -> Self {
        gate.simd_eq(u16::UNREACHED).select(gate, self)
    }
}

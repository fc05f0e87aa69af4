//! A distance and an index in one integer, so that one addition extends it and one comparison
//! picks the nearest, and of those the lowest index.

use crate::jumps::Metric;
use crate::jumps::turns::DogLeg;
use std::ops::{Add, BitAnd, Not, Shl, Shr, Sub};

pub(super) trait Key:
    Copy
    + Ord
    + From<u32>
    + Into<u128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    const ZERO: Self;
    /// Above every real key, with room to add one. Its index is zero.
    const UNREACHED: Self;
    /// The low bits of a value.
    fn truncated(value: u128) -> Self;
    fn times(self, count: u32) -> Self;
}

macro_rules! keys {
    ($($integer:ty),*) => {$(
        impl Key for $integer {
            const BITS: u32 = Self::BITS;
            const ZERO: Self = 0;
            const UNREACHED: Self = 1 << (Self::BITS - 1);
            #[inline(always)]
            fn truncated(value: u128) -> Self {
                value as Self
            }
            #[inline(always)]
            fn times(self, count: u32) -> Self {
                self * Self::from(count)
            }
        }
    )*};
}
keys!(u64, u128);

/// Where a key's index ends and its distance begins.
#[derive(Clone, Copy)]
pub(super) struct Layout<K> {
    index_bits: u32,
    /// The highest index, all ones.
    pub mask: u32,
    /// A step in each heading, as a key.
    steps: [K; 8],
}

impl<K: Key> Layout<K> {
    /// `None` if the metric's distances and so many indices do not fit.
    pub fn new(metric: &Metric, indices: usize) -> Option<Self> {
        let index_bits = indices.checked_next_power_of_two()?.ilog2();
        (metric.bits + index_bits < K::BITS).then(|| Self {
            index_bits,
            mask: (1 << index_bits) - 1,
            steps: metric.units.map(|units| K::truncated(units) << index_bits),
        })
    }

    /// A dog-leg's length, as a key whose index is zero.
    #[inline(always)]
    pub fn of(&self, dog_leg: DogLeg) -> K {
        self.steps[dog_leg.lead % 8].times(dog_leg.leads)
            + self.steps[dog_leg.trail % 8].times(dog_leg.trails)
    }

    #[inline(always)]
    pub fn index(&self, key: K) -> usize {
        (key.into() as u32 & self.mask) as usize
    }

    /// The key with its index set to zero.
    #[inline(always)]
    pub fn distance(&self, key: K) -> K {
        key & !K::from(self.mask)
    }

    /// The key's distance, in the metric's units.
    pub fn units(&self, key: K) -> u128 {
        (key >> self.index_bits).into()
    }
}

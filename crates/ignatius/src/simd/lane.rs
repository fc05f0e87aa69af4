//! The number types that tiles are swept in.

/// The lanes in a row, and so a tile's side: 16 lanes of 16 bits fill a 256-bit vector.
pub(crate) const SIDE: usize = 16;
pub(crate) const AREA: usize = SIDE * SIDE;

/// Integers below this are exact in an `f64`.
pub(crate) const EXACT_IN_F64: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub(crate) trait Lane: Copy + PartialOrd {
    /// The distance of a cell not reached, the weight of a wall, and the cost of an illegal step.
    const UNREACHED: Self;
}

impl Lane for u16 {
    const UNREACHED: Self = Self::MAX;
}

impl Lane for i32 {
    /// Two of these add without overflow, so sweeps need no saturating add.
    const UNREACHED: Self = Self::MAX / 2;
}

impl Lane for u64 {
    const UNREACHED: Self = Self::MAX;
}

impl Lane for u128 {
    const UNREACHED: Self = Self::MAX;
}

impl Lane for f64 {
    const UNREACHED: Self = Self::INFINITY;
}

/// The members of a set of lanes or moves that has a bit for each, lowest first.
#[inline(always)]
pub(crate) fn each_bit(set: impl Into<u32>) -> impl Iterator<Item = usize> {
    let mut rest = set.into();
    std::iter::from_fn(move || {
        let member = (rest != 0).then(|| rest.trailing_zeros() as usize);
        rest &= rest.wrapping_sub(1);
        member
    })
}

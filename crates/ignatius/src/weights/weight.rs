//! The number types that weights and heights come in.

use super::cells::Cells;
use super::store::{Store, Variant};
use crate::model::{Error, Heights, memory};

/// A type that [`Grid::new`](crate::Grid::new) takes weights in.
///
/// | Type | Walls | Totals |
/// |---|---|---|
/// | `u8`, `u16`, `u32`, `u64` | those you name | can be exact |
/// | `i8`, `i16`, `i32`, `i64` | negative values too | can be exact |
/// | `f32`, `f64` | negative, NaN and infinite values too | `f64` |
/// | `bool` | `false`; `true` weighs 1 | can be exact |
///
/// Signed weights are kept in the unsigned type of their size, and `bool` in `u8`. So
/// [`Grid::set`](crate::Grid::set) takes up to 255 in a grid made from `i8` or `bool`.
///
/// The trait is sealed.
pub trait Weight: Copy + Sealed {}

pub trait Sealed: Sized {
    /// Takes over the vector's memory.
    fn into_cells(values: Vec<Self>) -> Cells;
    fn into_heights(values: Vec<Self>) -> Result<Heights, Error>;
}

macro_rules! weights {
    ($($number:ty, |$values:ident| $store:expr, $heights:expr;)*) => {$(
        impl Weight for $number {}

        impl Sealed for $number {
            fn into_cells($values: Vec<Self>) -> Cells {
                Cells::new(Variant::wrap($store))
            }
            fn into_heights($values: Vec<Self>) -> Result<Heights, Error> {
                Ok($heights)
            }
        }
    )*};
}

macro_rules! integers {
    ($($unsigned:ty, $signed:ty, $variant:ident;)*) => {$(
        weights! {
            $unsigned, |values| Store::new(values, None),
                Heights::$variant(memory::collect(values.into_iter().map(|value| value as _))?);
            $signed, |values| {
                let values = values.into_iter().map(|value| value.max(-1) as $unsigned).collect();
                Store::new(values, Some(<$unsigned>::MAX))
            }, Heights::$variant(memory::collect(values.into_iter().map(|value| value as _))?);
        }
    )*};
}
integers! {
    u8, i8, F32;
    u16, i16, F32;
    u32, i32, F64;
    u64, i64, F64;
}

weights! {
    f32, |values| Store::new(values, None), Heights::F32(values);
    f64, |values| Store::new(values, None), Heights::F64(values);
    bool, |values| {
        let values = values.into_iter().map(|open| if open { 1 } else { u8::MAX }).collect();
        Store::new(values, Some(u8::MAX))
    }, Heights::F32(memory::collect(values.into_iter().map(f32::from))?);
}

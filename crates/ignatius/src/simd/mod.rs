//! Vectors: the choice of instruction set, rows of lanes, and transposes.
//!
//! The operations on rows are always inlined, except without optimisation. There each copy would keep
//! its own place on the stack, and a sweep would take more of it than a thread has.

mod arithmetic;
mod extremes;
mod lane;
mod level;
mod prefetch;
mod row;
mod transpose;

pub(crate) use arithmetic::{Arithmetic, Formula, Real};
pub(crate) use lane::{AREA, EXACT_IN_F64, Lane, SIDE, each_bit};
pub(crate) use level::{Level, call_outlined, on_level, outlined};
pub(crate) use prefetch::prefetch;
pub(crate) use row::{Floats, Row, RowMask, WideLane};
pub(crate) use transpose::Transpose;

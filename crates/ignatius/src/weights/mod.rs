//! A grid's weights: typed stores, their range, and the ways that searches read them.

mod graph;
mod number;
mod patches;
mod range;
mod snapshot;
mod store;
mod wall_bits;
mod weight;
mod window;

pub(crate) use graph::Graph;
pub(crate) use number::FromWeight;
pub(crate) use patches::{PATCH_SIDE, Patch};
pub(crate) use range::Range;
pub(crate) use snapshot::WeightSnapshot;
pub(crate) use store::Weights;
pub(crate) use wall_bits::WallBits;
pub use weight::Weight;
pub(crate) use window::{Window, load_tile, prefetch_page, prefetch_rows};

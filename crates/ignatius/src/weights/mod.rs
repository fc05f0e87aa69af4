//! A grid's weights: typed stores, their range, and the ways that searches read them.

mod cells;
mod classes;
mod cost_table;
mod graph;
mod journal;
mod number;
mod patches;
mod priced;
mod range;
mod reader;
mod regions;
mod shelf;
mod snapshot;
mod store;
mod wall_bits;
mod weight;
mod window;

pub(crate) use cells::Cells;
pub use cost_table::CostTable;
pub(crate) use graph::Graph;
pub(crate) use journal::Version;
pub(crate) use number::FromWeight;
pub(crate) use patches::{PATCH_SIDE, Patch};
pub(crate) use priced::Weights;
pub(crate) use range::Range;
pub(crate) use snapshot::WeightSnapshot;
pub(crate) use wall_bits::{WallBits, WallTable};
pub use weight::Weight;
pub(crate) use window::{Window, load_tile, prefetch_page, prefetch_rows};

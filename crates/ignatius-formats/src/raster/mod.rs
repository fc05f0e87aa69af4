//! What the readers of grids share: their options, and the way from a file's values to weights.

pub mod chunks;
pub mod format;
pub mod marks;
pub mod meaning;
pub mod nodata;
pub mod planes;
pub mod reading;
pub mod sample;
pub mod scratch;
pub mod shape;
pub mod spacing;
pub mod value_costs;
pub mod weights;
pub mod windows;

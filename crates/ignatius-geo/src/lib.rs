//! What a raster's numbers and places mean: units, missing cells, the true lengths of steps, the
//! defaults, the names of columns, the cells of shapes, burning, snapping, and sums over a field.
//!
//! The `ignatius` command and Python's `ignatius.geo` both ask this crate, so they give one answer.
//! It opens no file, and is handed its [`Projection`]. What it refuses or assumes is a [`Remark`],
//! whose [`Topic`] tells the caller which of its own options would settle the matter.
//!
//! It serves those two, and is no stable API.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod affine;
mod burn;
mod codes;
pub mod columns;
mod datum;
pub mod defaults;
mod frame;
mod ground;
mod heights;
mod rasterize;
mod remark;
mod shapes;
mod spread;
mod summary;
mod survey;
mod system;
#[cfg(test)]
mod tests;
mod timing;
mod tree;
pub mod units;
pub mod values;

pub use affine::{Affine, Point, Position};
pub use burn::Burn;
pub use codes::DirectionCodes;
pub use datum::DatumShift;
pub use frame::Frame;
pub use ground::{Ground, Measuring};
pub use heights::{Heights, check_steepness};
pub use remark::{Remark, Result, Topic, quoted};
pub use shapes::{Footprint, Part};
pub use spread::{Convert, Spread};
pub use summary::{Summary, Zone};
pub use system::{Projection, System, check_lonlat};
pub use timing::{TimeUnit, Timing};
pub use tree::spanning_pairs;

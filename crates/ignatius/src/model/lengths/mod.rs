//! Lengths of steps that differ from place to place, as they do on a map of a round world.

#[cfg(feature = "geodesic")]
mod globe;
mod patches;
mod sampling;
mod shape;
mod step_lengths;

#[cfg(feature = "geodesic")]
pub use globe::Ellipsoid;
#[cfg(feature = "serde")]
pub(crate) use patches::{Patches, Samples};
pub use sampling::Measured;
pub use shape::CellShape;
pub(super) use step_lengths::MoveLengths;
pub use step_lengths::StepLengths;
#[cfg(feature = "serde")]
pub(crate) use step_lengths::Surface;

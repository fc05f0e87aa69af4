//! What a grid's rules mean: the table of moves, and the cost of a step.

mod cell;
mod compile;
mod cost;
mod error;
mod footprint;
mod lattice;
mod layers;
mod lengths;
pub(crate) mod memory;
mod move_lists;
mod moves;
mod options;
mod ruler;
mod rules;
mod segment;
mod slopes;
mod source;
mod stack;
mod step;
mod table;
pub(crate) mod threads;
mod tile;
pub(crate) mod tolerance;
mod total;
mod triangle;
mod turning;

pub use cell::Cell;
pub(crate) use cell::{MAX_CELLS, MAX_SIDE, Offset, Shape};
pub(crate) use compile::Model;
pub use cost::Cost;
pub use error::{Error, StepFault};
pub(crate) use footprint::Footprint;
pub(crate) use lattice::Lattice;
pub(crate) use layers::Layers;
#[cfg(feature = "geodesic")]
pub use lengths::Ellipsoid;
pub use lengths::{CellShape, Measured, StepLengths};
#[cfg(feature = "serde")]
pub(crate) use lengths::{Patches, Samples, Surface};
pub(crate) use moves::{COMPASS, CellBits, MAX_MOVES, Move, opposite};
pub use options::{RouteOptions, Ties};
pub(crate) use ruler::{Rectangle, Ruler};
pub use rules::{Charge, Corners, Moves, Rules, Wrap};
pub(crate) use segment::{Passage, Segment, Tolls};
pub use slopes::Walk;
pub(crate) use slopes::{Elevation, Heights};
pub use source::{Direction, FieldOptions, Source};
pub use stack::Stack;
pub(crate) use step::{Crossing, StepRule, Surroundings, flat_cost};
pub(crate) use table::{Compass, MoveTable, Step};
pub(crate) use tile::{BLANK, Tile, TileIndex, beside, is_inner, tile_of, within};
pub(crate) use total::Total;
pub(crate) use triangle::{RightTriangle, TRIANGLES, skewed_crossing, weight_across};
pub(crate) use turning::{MAX_HEADINGS, TurnCosts, Turning};

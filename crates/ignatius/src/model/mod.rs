//! What a grid's rules mean: the table of moves, and the cost of a step.

mod cell;
mod cost;
mod error;
mod footprint;
#[cfg(feature = "geodesic")]
mod globe;
mod lattice;
mod layers;
pub(crate) mod memory;
mod moves;
mod options;
mod ruler;
mod rules;
mod segment;
mod slopes;
mod source;
mod step;
mod table;
mod tile;
mod total;

pub use cell::Cell;
pub(crate) use cell::{MAX_CELLS, MAX_SIDE, Offset, Shape};
pub use cost::Cost;
pub use error::{Error, StepFault};
pub(crate) use footprint::Footprint;
#[cfg(feature = "geodesic")]
pub(crate) use globe::Globe;
pub(crate) use lattice::Lattice;
pub(crate) use layers::{Layers, Model};
pub(crate) use moves::{COMPASS, CellBits, MAX_MOVES, Move, opposite};
pub use options::{RouteOptions, Ties};
pub(crate) use ruler::{Rectangle, Ruler};
pub use rules::{Charge, Corners, Moves, Rules, Wrap};
pub(crate) use segment::{Passage, Segment};
pub use slopes::Walk;
pub(crate) use slopes::{Elevation, Heights};
pub use source::{Direction, FieldOptions, Source};
pub(crate) use step::{Crossing, StepRule, Surroundings, flat_cost};
pub(crate) use table::{MoveTable, Step};
pub(crate) use tile::{BLANK, Tile, TileIndex, beside, is_inner, tile_of, within};
pub(crate) use total::{ROUNDINGS, Total};

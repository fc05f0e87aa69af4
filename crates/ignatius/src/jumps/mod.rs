//! Routes on even ground, where all open cells weigh the same and only walls matter.
//!
//! [`turns`] proves where a shortest route can turn, [`scan`] finds those places in the wall bits, and
//! [`search`] runs A* over them. Any grid uses this for a route, and a prepared map after an edit.

mod even;
mod metric;
mod scan;
mod search;
mod steps;
pub(crate) mod turns;
mod walls;

pub(crate) use even::{EvenGround, Moves, OFFSETS};
#[cfg(test)]
pub(crate) use metric::Lengths;
pub(crate) use metric::{Metric, greatest_common_divisor};
pub(crate) use scan::Scanner;
pub(crate) use search::{JumpSearch, Limits, Outcome};
pub(crate) use steps::{dog_legs, straight_lines};
pub(crate) use walls::Walls;

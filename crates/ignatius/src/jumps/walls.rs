//! What the search asks of the walls.
//!
//! Any grid has wall bits, which cost next to nothing to make. A prepared map has already paid for a form
//! that is faster to scan, and offers that instead.

use super::turns::{DogLeg, Point};
use crate::model::Cell;

pub(crate) trait Walls {
    /// The set of headings in which an open cell's neighbour is open.
    fn surroundings(&self, at: Point) -> u8;

    /// Whether a dog-leg to an open cell is legal. If it passes a jump point, the answer may be no.
    fn is_clear(&mut self, from: Point, dog_leg: DogLeg) -> bool;

    /// Reports each dog-leg that starts with one of the legal `moves` and ends on its first jump point,
    /// with the surroundings of that point. Returns whether the fence stopped some scan.
    fn jumps(&mut self, from: Point, moves: u8, found: impl FnMut(DogLeg, u8)) -> bool;

    /// Lets scans stop once they are over `radius` rows or columns from the `goal`.
    fn fence(&mut self, _goal: Cell, _radius: usize) {}

    /// How many cells the scans have passed over, if that is counted.
    fn scanned(&self) -> u64 {
        0
    }
}

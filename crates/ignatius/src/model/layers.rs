//! The rules that [`Rules`] does not hold.

use super::cell::{Cell, Offset};
use super::cost::Cost;
use super::lengths::StepLengths;
use super::moves::CellBits;
use super::rules::{Moves, Rules};
use super::slopes::Elevation;
use std::sync::Arc;

/// Cloning copies no grid-sized data.
#[derive(Clone, Default)]
pub(crate) struct Layers {
    /// Offsets, and lengths if given, in place of the rules' moves.
    pub own_moves: Option<Vec<(Offset, Option<f64>)>>,
    pub blocked: Vec<(Offset, Arc<CellBits>)>,
    /// Between different cells of the grid, at costs that are finite and not negative.
    pub links: Option<Arc<Vec<(Cell, Cell, Cost)>>>,
    pub elevation: Option<Elevation>,
    pub max_slope: Option<f64>,
    pub lengths: Option<StepLengths>,
    /// The distance between the planes of a volume.
    pub depth: Option<f64>,
    /// The cost of a right angle, and the sharpest turn in degrees.
    pub turn_cost: Option<f64>,
    pub max_turn: Option<f64>,
}

impl Layers {
    pub fn is_empty(&self) -> bool {
        let Self {
            own_moves,
            blocked,
            links,
            elevation,
            max_slope,
            lengths,
            depth,
            turn_cost: _,
            max_turn: _,
        } = self;
        let has_slopes = elevation.is_some() || max_slope.is_some();
        own_moves.is_none()
            && blocked.is_empty()
            && links.is_none()
            && !has_slopes
            && lengths.is_none()
            && depth.is_none()
            && !self.has_turns()
    }

    /// Moves of one's own take the place of those that the rules name.
    pub fn are_at_any_angle(&self, rules: &Rules) -> bool {
        rules.moves() == Moves::Any && self.own_moves.is_none()
    }

    pub fn has_turns(&self) -> bool {
        self.turn_cost.is_some() || self.max_turn.is_some()
    }
}

//! What an engine is given.

use super::budget::WorkBudget;
use super::heuristic::{Heuristic, LowerBound};
use super::page::Page;
use super::query::Query;
use super::tile_queue::TileQueue;
use crate::model::{Tile, TileIndex, within};
use crate::simd::Level;
use crate::weights::{Graph, Weights};

/// A query on some weights, and the heuristic that steers its search.
pub(crate) struct Problem<'a> {
    pub query: &'a Query,
    /// With the steps that lead away from the seeds.
    pub graph: Graph<'a>,
    pub(super) heuristic: Heuristic<'a>,
}

impl<'a> Problem<'a> {
    /// The heuristic is the distance on the grid, or `bound` where that is higher.
    pub fn new(query: &'a Query, weights: &'a Weights, bound: Option<&'a dyn LowerBound>) -> Self {
        Self {
            query,
            graph: Graph::new(query.ahead(), weights),
            heuristic: Heuristic::new(query, bound),
        }
    }

    /// See [`Heuristic::cap`].
    pub fn cap(&self) -> f64 {
        self.heuristic.cap()
    }
}

/// One engine's turn at a search: all of it but the typed pages.
pub(super) struct Run<'a> {
    pub level: Level,
    pub query: &'a Query,
    pub graph: Graph<'a>,
    pub heuristic: &'a Heuristic<'a>,
    pub tiles: &'a mut TileIndex,
    pub queue: &'a mut TileQueue,
    pub budget: WorkBudget<'a>,
    /// The engine paused at the end of a slice, and its memory is as it left it.
    pub is_resumed: bool,
}

impl Run<'_> {
    /// Lowers the cutoff for the goals in a tile.
    #[inline(always)]
    pub fn check_goals(&mut self, tile: Tile, page: &impl Page) {
        let goals = &self.query.goals;
        for goal in goals.in_tile(tile) {
            let distance = page.get_f64(within(goals.cells[goal]));
            self.queue.reach_goal(self.query, goal, distance);
        }
    }
}

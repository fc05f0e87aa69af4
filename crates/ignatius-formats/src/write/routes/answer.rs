//! The answer to a query for a route.

use ignatius::{Cell, Cost};

/// The outcome of one query.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The start.
    pub from: Cell,
    /// The goal.
    pub to: Cell,
    /// The route, or why there is none.
    pub outcome: Result<TimedRoute, &'static str>,
    /// The cost that a file of queries gives.
    pub expected: Option<f64>,
    /// For a route that was priced, the least cost between its ends.
    pub optimal: Option<Cost>,
    /// Where a partial route would do, whether the goal was reached. If not, `to` is its end.
    pub reached_goal: Option<bool>,
}

impl Answer {
    /// Whether there is a route, but only a partial one.
    pub fn stops_short(&self) -> bool {
        self.outcome.is_ok() && self.reached_goal == Some(false)
    }
}

/// A route, with the cost so far at each of its cells.
#[derive(Clone, Debug)]
pub struct TimedRoute {
    /// Its cells, of which there is at least one.
    pub cells: Vec<Cell>,
    /// The cost so far at each.
    pub times: Vec<Cost>,
    /// The distance walked. A route that the user gave to be priced has none.
    pub length: Option<f64>,
    /// The corners of its [line](ignatius::Route::points), if its moves go at any angle.
    pub points: Option<Vec<[f64; 2]>>,
}

impl TimedRoute {
    /// The total.
    pub fn cost(&self) -> Cost {
        self.times[self.steps()]
    }

    pub(super) fn steps(&self) -> usize {
        self.cells.len() - 1
    }
}

//! What a route is asked for with.

use super::cost::Cost;

/// Which of several equally cheap routes is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Ties {
    /// One that keeps close to the straight line between its ends.
    #[default]
    Straight,
    /// One with the fewest changes of direction. A link has a direction of its own, and crossing an
    /// edge that joins another is no turn. Float totals that differ only by rounding count as equal.
    ///
    /// This walks the cells of all the cheapest routes, which across open ground takes longer than
    /// the search.
    FewestTurns,
}

/// Options of [`Solver::route_with`](crate::Solver::route_with). They combine with each other and
/// with every rule.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RouteOptions {
    pub(crate) partial: bool,
    pub(crate) budget: Option<Cost>,
    pub(crate) open_ends: bool,
    pub(crate) ties: Ties,
    pub(crate) heading: Option<(isize, isize)>,
    pub(crate) within: Option<Cost>,
    pub(crate) snap: Option<Cost>,
}

impl RouteOptions {
    /// The options of a plain [`route`](crate::Solver::route).
    pub fn new() -> Self {
        Self::default()
    }

    /// Where no route reaches a goal, asks for one to the reachable cell that is nearest a goal in a
    /// straight line. Of equally near cells it takes the cheapest, and then the first row by row.
    /// [`Route::reached_goal`](crate::Route::reached_goal) tells which kind a route is.
    ///
    /// The line is measured by the cell size, between the centres of hexagons, the short way round
    /// edges that join, or through the globe. Under a budget, only cells within it are reachable.
    #[must_use]
    pub fn with_partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    /// Gives up beyond a cost, so that a hopeless search stays short. A route may cost exactly this.
    #[must_use]
    pub fn with_budget(self, budget: impl Into<Cost>) -> Self {
        Self {
            budget: Some(budget.into()),
            ..self
        }
    }

    /// Counts ends that are walls as cells of the grid's least open weight: for a unit that blocks
    /// its own cell, or walks up to another. All other walls stay, as do cells with no height.
    ///
    /// If an end is a wall, the solver copies the weights, and keeps the copy until they change.
    #[must_use]
    pub fn with_open_ends(self, open_ends: bool) -> Self {
        Self { open_ends, ..self }
    }

    /// Stops at the cheapest open cell within a distance of a goal, which may itself be a wall: for an
    /// archer, or a miner. Walls in between do not count.
    ///
    /// The distance is between centres, as for a [partial](Self::with_partial) route, in the unit of the
    /// cell size or of the true lengths. It never reaches another floor.
    #[must_use]
    pub fn with_within(self, distance: impl Into<Cost>) -> Self {
        Self {
            within: Some(distance.into()),
            ..self
        }
    }

    /// Moves each end that is a wall to the nearest open cell, if one lies within a distance, which is
    /// measured as for [`with_within`](Self::with_within). Of equally near cells it takes the first, row
    /// by row, whether or not that can be reached.
    #[must_use]
    pub fn with_snap(self, distance: impl Into<Cost>) -> Self {
        Self {
            snap: Some(distance.into()),
            ..self
        }
    }

    /// Sets the way that the traveller faces at the start, as the rows down and columns right of a move.
    /// The first step is then a [turn](crate::Grid::with_turn_cost) like any other.
    #[must_use]
    pub fn with_heading(self, heading: (isize, isize)) -> Self {
        Self {
            heading: Some(heading),
            ..self
        }
    }

    /// Sets which of several equally cheap routes is taken.
    #[must_use]
    pub fn with_ties(self, ties: Ties) -> Self {
        Self { ties, ..self }
    }
}

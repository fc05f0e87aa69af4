//! The shares by which float totals may differ and still count as equal, each with its reason.

/// Two sums of the same steps in another order differ by a few roundings. A trace takes such steps to
/// be equally tight, so that a route over even ground looks straight.
pub(crate) const TIE: f64 = 4.0 * f64::EPSILON;

/// A route's rounded cost can be below its heuristic: by 2^-52 of the total a step, for at most 2^31
/// steps, and [`TIE`] is four times that. So a search goes on this far beyond its goal's distance.
pub(crate) const BEYOND_GOAL: f64 = 1.0 / (1 << 18) as f64;

/// For the same reason a route's search goes this far beyond its budget, which is more than
/// [`BEYOND_GOAL`]. The route is then held to the budget itself.
pub(crate) const BEYOND_BUDGET: f64 = 2.0 * BEYOND_GOAL;

/// A source is left out of a search only if another undercuts it by this share of the numbers
/// involved, which no rounding makes up.
pub(crate) const CLEARLY_UNDERCUT: f64 = 1.0 / (1u64 << 40) as f64;

/// A corridor adds the cost to a cell and the cost from it. Along one route those sums differ by less
/// than this, whichever cell the route is split at.
pub(crate) const SPLIT_ROUTE: f64 = 1e-10;

/// A smoothed line may be dearer than the steps that it replaces by this, so that rounding keeps no
/// waypoint on a straight stretch.
pub(crate) const SHORTCUT: f64 = 1e-12;

/// The least rate of a model of slopes is lowered by this, since a difference near zero keeps the
/// rounding error of its larger terms.
pub(crate) const SLOPE_RATE: f64 = 1e-12;

/// No share holds for steps that cost less than this, since floats near the subnormal ones do not round
/// in proportion to their size. A search then goes without a heuristic, and a prepared map without its
/// tables for even ground.
pub(crate) const CHEAPEST_STEP: f64 = 1e-290;

/// Angles that differ by less than this many degrees are the same but for rounding.
pub(crate) const ANGLE: f64 = 1e-11;

/// With moves at any angle, a cost may be below what its neighbours now offer by this share. A triangle's
/// rounding is not monotone: when a neighbour's last bit falls, the offer's can rise.
pub(crate) const ACROSS: f64 = 1e-12;

/// A distance counts as equal to a radius or a reach that differs by this share, as three cells of 0.05 do
/// from 0.15.
pub(crate) const DISTANCE: f64 = 1e-9;

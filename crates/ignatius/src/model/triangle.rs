//! The rule for moves at any angle, for one cell or a row of sixteen.
//!
//! A cell is reached by one of the eight moves, or across one of eight *triangles*: in a straight line from
//! any point between a *side* neighbour and a *diagonal* neighbour that touches it. The cost at that point
//! is interpolated between theirs. The line pays the mean of the cell's own weight and the greater of theirs.
//!
//! ```text
//!     side ---- point -- diagonal
//!       |      /
//!       |    /
//!       |  /
//!      cell
//! ```
//!
//! At either end of that base, a move is at least as cheap. So only a best point strictly between them counts.

use crate::simd::Real;

/// For each triangle, three indices into [`COMPASS`](super::COMPASS): the move to its side neighbour, the
/// move to its diagonal one, and the move that runs as its base does.
pub(crate) const TRIANGLES: [[usize; 3]; 8] = [
    [0, 4, 1],
    [0, 7, 3],
    [1, 4, 0],
    [1, 5, 2],
    [2, 5, 1],
    [2, 6, 3],
    [3, 6, 2],
    [3, 7, 0],
];

/// The weight that a line across a triangle pays.
#[inline(always)]
pub(crate) fn weight_across<T: Real>(own: T, side: T, diagonal: T) -> T {
    own.plus(side.max(diagonal)).times(own.constant(0.5))
}

/// A triangle with a right angle at its side neighbour, as on a map with one cell size.
#[derive(Clone, Copy)]
pub(crate) struct RightTriangle {
    /// The distance to the side neighbour.
    pub height: f64,
    per_base: f64,
    /// The base over the distance to the diagonal neighbour.
    sine: f64,
}

impl RightTriangle {
    pub fn new([height, diagonal, base]: [f64; 3]) -> Self {
        Self {
            height,
            per_base: 1.0 / base,
            sine: base / diagonal,
        }
    }

    /// How fast the cost falls along the base.
    #[inline(always)]
    fn fall<T: Real>(self, side: T, diagonal: T) -> T {
        side.minus(diagonal).times(side.constant(self.per_base))
    }

    /// The square of how fast the cost rises from the base to the cell, or infinity if the best point is
    /// not inside. The two triangles of a side have one height, so they can share one [root](Self::offer).
    #[inline(always)]
    pub fn squared_rise<T: Real>(self, side: T, diagonal: T, weight: T) -> T {
        let (fall, none) = (self.fall(side, diagonal), side.constant(f64::INFINITY));
        let squared = weight.times(weight).minus(fall.times(fall));
        let is_short_of_diagonal =
            fall.if_below(weight.times(side.constant(self.sine)), squared, none);
        diagonal.if_below(side, is_short_of_diagonal, none)
    }

    #[inline(always)]
    pub fn offer<T: Real>(self, side: T, squared_rise: T) -> T {
        side.plus(squared_rise.sqrt().times(side.constant(self.height)))
    }

    /// The cost across it, and where the best point lies: from 0 at the side neighbour to 1 at the other.
    pub fn crossing(self, side: f64, diagonal: f64, weight: f64) -> (f64, f64) {
        let squared_rise = self.squared_rise(side, diagonal, weight);
        let along = self.height * self.fall(side, diagonal) / squared_rise.sqrt();
        (self.offer(side, squared_rise), along * self.per_base)
    }
}

/// [`RightTriangle::crossing`] for a triangle of any shape, as true lengths make them. `lengths` are those
/// of its three [moves](TRIANGLES). One whose angle at the cell is not acute offers nothing.
#[inline(always)]
pub(crate) fn skewed_crossing<T: Real>(lengths: [T; 3], side: T, diagonal: T, weight: T) -> (T, T) {
    let ([to_side, to_diagonal, base], none) = (lengths, side.constant(f64::INFINITY));
    let (side_squared, diagonal_squared) = (to_side.times(to_side), to_diagonal.times(to_diagonal));
    let (base_squared, per_base) = (base.times(base), side.constant(1.0).over(base));
    // The point of the base's line that is nearest the cell, and its distance from that.
    let foot = (side_squared.plus(base_squared).minus(diagonal_squared))
        .times(per_base.times(side.constant(0.5)));
    let height = side_squared.minus(foot.times(foot)).sqrt();
    let fall = side.minus(diagonal).times(per_base);
    let rise = weight.times(weight).minus(fall.times(fall)).sqrt();
    let share = foot.plus(height.times(fall).over(rise)).times(per_base);
    let offer = side.plus(height.times(rise).minus(fall.times(foot)));
    // Where a root is of a negative number, or a cost is infinite, `share` is NaN and below nothing.
    let offer =
        side.constant(0.0)
            .if_below(share, share.if_below(side.constant(1.0), offer, none), none);
    (
        base_squared.if_below(side_squared.plus(diagonal_squared), offer, none),
        share,
    )
}

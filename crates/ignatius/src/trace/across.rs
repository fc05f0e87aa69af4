//! Tracing a field whose moves go at any angle.
//!
//! A cell's cost comes from a point between two neighbours, and either serves as its parent. Always taking
//! the nearer would drift from the true direction by up to 22 degrees, and into another source's catchment.
//! So each is taken in proportion to how near it is: by a threshold for a field's steps, and for a route by
//! following the line itself.

use super::heading::GOLDEN;
use crate::model::{COMPASS, Cell, Step, tolerance};
use crate::search::{Query, Way, cheapest_way};
use crate::weights::Graph;

/// The way by which a reached cell got its cost from lower neighbours, if it did. `graph` has the steps back.
pub(super) fn way_into(
    graph: Graph<'_>,
    cell: Cell,
    distance_of: impl Fn(Cell) -> f64,
) -> Option<Way> {
    let distance = distance_of(cell);
    let way = cheapest_way(graph, cell, distance, &distance_of);
    let scale = distance.abs() + graph.number::<f64>(cell) * graph.table.moves[4].length;
    (way.total <= distance + scale * tolerance::ACROSS).then_some(way)
}

/// One of a way's two steps, such that the steps from any cell keep within a few cells of the true line.
pub(super) fn dithered(way: Way, query: &Query, cell: Cell) -> Step {
    // Each step along the way comes to a new line across it, and so to the next threshold.
    let Cell { row, col } = cell.offset(query.origin);
    let line = if query.back().moves[way.steps[0] as usize].offset.0 == 0 {
        col
    } else {
        row
    };
    let threshold = f64::from((line as u32).wrapping_mul(GOLDEN)) / (1u64 << u32::BITS) as f64;
    way.steps[usize::from(way.share > threshold)]
}

/// The rows and columns to the point that a way comes from.
pub(super) fn direction_of(way: Way) -> [f64; 2] {
    let [a, b] = way.steps.map(|step| COMPASS[step as usize]);
    [(a.0, b.0), (a.1, b.1)].map(|(a, b)| a as f64 + way.share * (b - a) as f64)
}

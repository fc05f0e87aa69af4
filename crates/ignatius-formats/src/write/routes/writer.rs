//! The choices of how routes are written.

use crate::{GeoJson, Map};

/// A way to write routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RouteFormat {
    /// For people: the cost, then the straight legs.
    Text,
    /// An object on a line for each query.
    Json,
    /// A row for each cell.
    Csv,
    /// A collection, with a feature for each query.
    Geojson,
}

/// Writes a beginning, then each answer, then an end.
#[derive(Clone, Copy)]
pub struct RouteWriter<'a> {
    /// How to write.
    pub format: RouteFormat,
    /// The map that the routes cross.
    pub map: &'a Map,
    /// The coordinates that GeoJSON has.
    pub geojson: &'a GeoJson<'a>,
    /// Whether to leave out the cells.
    pub cost_only: bool,
    /// Whether text and JSON give each route's length. GeoJSON always does.
    pub with_length: bool,
}

//! The limits of an output.

/// How much an output can hold, which bounds its size whatever the grid's.
#[derive(Clone, Copy)]
pub struct Detail {
    /// Pixels of ground for each point.
    pub density: f32,
    /// The most points in a route's line.
    pub points: usize,
    /// Whether to leave room for a line of the itinerary under each board.
    pub captions: bool,
}

//! Maps that are prepared for many routes. `docs/prepared.md` tells which method serves when.

mod components;
mod even;
mod even_routes;
mod landmarks;
mod map;
mod placement;
mod reporter;
mod steered;

pub use map::PreparedMap;

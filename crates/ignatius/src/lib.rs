//! Exact least-time routes on weighted grids.
//!
//! **In a debug build, add this to your workspace's `Cargo.toml`.** Searches are otherwise up to
//! hundreds of times slower. Your own code stays unoptimised, and this crate is compiled only once.
//!
//! ```toml
//! [profile.dev.package.ignatius]
//! opt-level = 3
//! ```
//!
//! A [`Grid`] holds what each cell costs and the [`Rules`] of movement. Ask it for a [`Route`]
//! between cells, or for a [`Field`] of costs from some sources to everywhere.
//!
//! ```
//! use ignatius::Grid;
//!
//! let grid = Grid::new(3, 3, vec![
//!     1, 9, 1,
//!     1, 0, 1,
//!     1, 1, 1u8,
//! ])?.with_wall(0);
//!
//! let route = grid.route((0, 0), (0, 2))?.expect("the way round is open");
//! assert_eq!(route.cost(), 6);
//! assert_eq!(route.cells().len(), 7);
//!
//! let field = grid.field([(0, 0)])?;
//! assert_eq!(field.cost((2, 2)).unwrap(), 4);
//! assert!(field.cost((1, 1)).is_none());
//! # Ok::<(), ignatius::Error>(())
//! ```
//!
//! [`Rules`] also offer 16 [`Moves`], hexagons and edges that [`Wrap`]. A grid can have
//! [moves of your own](Grid::with_own_moves), [one-way steps](Grid::with_blocked),
//! [links](Grid::with_links), [slopes](Grid::with_elevation) and the
//! [true lengths](Grid::with_step_lengths) of steps on a map. They combine with each other and with
//! every query, and a [`Rulebook`] holds them all as one value.
//!
//! For many queries keep a [`Solver`], which reuses its memory. A grid is `Sync`, so threads share
//! one grid and keep a solver each. [`RouteOptions`] ask for partial routes and the like, and a
//! [`LiveField`] is repaired after each edit. A [`View`] prices one grid of classes for a kind of unit,
//! and a [`RouteSearch`] spreads a search over frames. For thousands of routes on one grid, make a
//! [`PreparedMap`]. The [`blocks`] module solves grids that are larger than memory, and `maze`
//! reads, solves and prints HDU 1026.
//!
//! | Feature | Adds |
//! |---|---|
//! | `maze`, on by default | The module `maze`. A game can leave it out, and with it two dependencies. |
//! | `serde` | Saving and loading a [`Grid`] with all its rules, a [`Route`], and the small types |
//! | `ndarray` | `Grid::try_from` an array or a view, and `Field::to_array` |
//! | `mint` | [`Cell`] to and from points and vectors, with `x` as the column |
//! | `geodesic` | `Grid::with_geodesic`: true metres on the globe |
#![forbid(unsafe_code)]
#![warn(missing_docs)]

/// Runs the example of the page for game programmers.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/games.md")]
struct GamesPage;

pub mod blocks;
mod clearance;
mod edits;
mod field;
mod grid;
mod interop;
mod jumps;
mod layers;
mod line;
mod live;
mod mask;
#[cfg(feature = "maze")]
pub mod maze;
mod model;
mod prepared;
mod query;
mod route;
mod rulebook;
mod search;
pub mod settings;
mod sight;
mod simd;
mod snap;
mod taut;
#[cfg(test)]
mod tests;
#[cfg(feature = "maze")]
#[doc(hidden)]
pub mod text;
mod trace;
mod view;
mod weights;

pub use field::Field;
pub use grid::Grid;
pub use live::LiveField;
pub use mask::Census;
#[cfg(feature = "geodesic")]
pub use model::Ellipsoid;
pub use model::{
    Cell, CellShape, Charge, Corners, Cost, Direction, Error, FieldOptions, Measured, Moves,
    RouteOptions, Rules, Source, Stack, StepFault, StepLengths, Ties, Walk, Wrap,
};
pub use prepared::PreparedMap;
pub use query::{Corridor, RouteSearch, Sites, Solver};
pub use route::Route;
pub use rulebook::Rulebook;
pub use snap::Snapper;
pub use view::View;
pub use weights::{CostTable, Weight};

//! Exact least-time routes on weighted grids.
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
//! For many queries keep a [`Solver`], which reuses its memory. A grid is `Sync`, so threads share
//! one grid and keep a solver each. The [`maze`] module reads, solves and prints HDU 1026.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod field;
mod grid;
mod layers;
pub mod maze;
mod model;
mod route;
mod search;
mod simd;
mod solver;
#[cfg(test)]
mod tests;
mod trace;
mod weights;

pub use field::Field;
pub use grid::Grid;
pub use model::{
    Cell, Charge, Corners, Cost, Direction, Error, FieldOptions, Moves, Rules, Source, StepFault,
    Walk, Wrap,
};
pub use route::Route;
pub use solver::Solver;
pub use weights::Weight;

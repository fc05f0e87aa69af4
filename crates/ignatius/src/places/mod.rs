//! Between a raster's cells and the places on it: what the command and the Python package must do
//! alike. It is shared with those crates alone, and is no part of the stable API.

mod burn;
mod codes;
mod snap;

pub use burn::Burner;
pub use codes::DirectionCodes;
pub use snap::{Snapper, cell_metres};

/// Rows and columns from the grid's corner. The middle of the first cell is `[0.5, 0.5]`.
pub type Position = [f64; 2];

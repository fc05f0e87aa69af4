//! Reads grids, with a module for each format.

mod detect;
pub mod esri;
pub mod file;
pub mod foreign;
pub mod geotiff;
mod json;
mod maze;
mod movingai;
pub mod npy;
pub mod picture;
pub mod sidecar;
mod table;
mod text_map;

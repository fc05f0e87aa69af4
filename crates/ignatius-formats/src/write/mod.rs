//! Writes routes, fields and matrices.

pub mod blocks;
pub mod cell_values;
mod codes;
pub mod esri;
pub mod geojson;
mod geotiff;
mod line;
pub mod matrix;
mod npy;
pub mod routes;
mod rows;
mod tiff_stack;

//! Writes routes, fields and matrices.

pub mod blocks;
pub mod cell_values;
mod codes;
pub mod cost_rows;
pub mod esri;
pub mod geojson;
pub mod geopackage;
mod geotiff;
mod line;
pub mod matrix;
mod npy;
pub mod routes;
mod rows;
pub mod spill;
pub mod summary;
mod table;
mod tiff_stack;

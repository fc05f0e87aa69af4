//! Exact least-time routes on weighted grids.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod maze;

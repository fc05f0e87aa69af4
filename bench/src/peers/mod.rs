//! The other solvers: textbook searches written here, and two published crates.

pub mod astar;
pub mod crates;
pub mod dijkstra;
pub mod hierarchy;
mod padded;

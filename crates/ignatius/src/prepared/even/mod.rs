//! Corner labels: the tables from which a prepared map answers on even ground.
//!
//! [`bit_grid`] scans for the places where [routes can turn](crate::jumps::turns), and [`labels`] has the
//! distances between those.

mod allowance;
mod bit_grid;
mod corners;
mod ground;
mod key;
mod labelling;
mod labels;
mod link_table;
mod planes;
mod ranking;
mod spans;
#[cfg(test)]
mod tests;
mod trees;

pub(super) use ground::{LabelScratch, LabelledGround};

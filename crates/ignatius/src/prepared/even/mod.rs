//! Shortest routes on even ground, where all open cells weigh the same and only walls matter.
//!
//! [`compass`] proves where such routes can turn, and [`bit_grid`] scans for those places.
//! [`labels`] answers from tables, and [`jump_search`] stands in for them after an edit.

mod allowance;
mod bit_grid;
mod compass;
mod corners;
mod ground;
mod jump_search;
mod key;
mod labelling;
mod labels;
mod link_table;
mod metric;
mod planes;
mod ranking;
mod spans;
#[cfg(test)]
mod tests;
mod trees;

pub(super) use compass::HEADINGS;
pub(super) use ground::{EvenGround, EvenScratch};
pub(super) use metric::Lengths;

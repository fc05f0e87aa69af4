//! Engines that queue tiles, and settle each with vector instructions.

mod any_angle;
mod board;
mod border;
mod bricks;
mod faces;
mod headed;
mod kernel;
mod narrow;
mod paged;
mod pricer;
mod prices;
mod ripple;
mod triangles;
mod wide;

pub(super) use board::{Board, Ripple, Visit, WIDEST_RIPPLE};
pub(super) use headed::run_headed;
pub(super) use narrow::run_narrow;
pub(super) use pricer::in_view;
pub(crate) use pricer::{Pricer, Windows, price_in_volume};
pub(super) use wide::{Scratch, run_floats, run_integers, sweep_floats};

//! Engines that queue tiles, and settle each with vector instructions.

mod border;
mod kernel;
mod narrow;
mod pricer;
mod prices;
mod ripple;
mod wide;

pub(super) use narrow::run_narrow;
pub(crate) use pricer::{Pricer, Windows};
pub(super) use wide::{Scratch, run_wide};

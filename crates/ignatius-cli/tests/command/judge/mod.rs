//! The judging commands, run as users and judges run them.

mod check;
mod generate;
mod package;
#[cfg(unix)]
mod stress;
pub mod support;
mod validate;

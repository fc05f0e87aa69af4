//! The judging commands, run as users and judges run them.

mod check;
mod generate;
mod package;
#[cfg(unix)]
mod stress;
#[cfg(unix)]
mod stress_endless;
#[cfg(target_os = "linux")]
mod stress_memory;
pub mod support;
mod validate;

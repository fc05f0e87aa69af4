//! Tests that reach inside: they run each engine at each CPU level, and read the work counters.

mod agreement;
mod checks;
mod limits;
mod mazes;
mod oracle;
mod runner;
mod scenes;
mod work;
mod worst;

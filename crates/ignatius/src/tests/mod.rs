//! Tests that reach inside: they run each engine at each CPU level, and read the work counters.

mod agreement;
mod allocation;
mod any_angle;
mod blocks;
mod checks;
mod distances;
mod frames;
mod interop;
mod jumps;
mod limits;
mod live;
mod mazes;
mod monitors;
mod options;
mod oracle;
mod planes;
mod planes_oracle;
mod prepared;
mod runner;
mod scenes;
mod shapes;
mod sites;
mod threads;
mod work;
mod worst;

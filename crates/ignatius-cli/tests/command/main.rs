//! The command, run as users run it. One test program, since each takes seconds to build.

mod any_angle;
mod defaults;
mod endings;
mod field;
mod folder;
mod formats;
mod formats_public;
mod judge;
mod memory;
mod misreads;
mod moves;
mod other_files;
mod outputs;
mod planes;
mod prepared;
mod robots;
mod route;
mod show;
mod sites;
mod solve;
mod threads;
mod turns;

//! The command, run as users run it. One test program, since each takes seconds to build.
//!
//! The tests that are ignored as slow need an optimised command: name it in `IGNATIUS`.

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

/// The command to test.
fn binary() -> &'static str {
    static NAMED: std::sync::LazyLock<Option<String>> =
        std::sync::LazyLock::new(|| std::env::var("IGNATIUS").ok());
    NAMED.as_deref().unwrap_or(env!("CARGO_BIN_EXE_ignatius"))
}

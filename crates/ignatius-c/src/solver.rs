//! Solvers.

use crate::status::{Status, create, guard, need};
use std::mem::MaybeUninit;

/// The working memory of searches, which is kept from one to the next. One solver serves any number of
/// grids. Each thread that searches needs its own.
#[derive(Default)]
pub struct Solver {
    pub(crate) inner: ignatius::Solver,
    /// Where a prepared map lists cells on their way to the caller's buffer.
    pub(crate) cells: Vec<ignatius::Cell>,
}

/// Makes a solver, which holds no memory yet.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_solver_new(
    out: Option<&mut MaybeUninit<Option<Box<Solver>>>>,
) -> Status {
    create(out, || Ok(Solver::default()))
}

/// Lets each large field use up to this many threads, which end with the call. The default is one.
#[unsafe(no_mangle)]
pub extern "C" fn ignatius_solver_set_threads(solver: Option<&mut Solver>, threads: u32) -> Status {
    guard(|| {
        need!(solver).inner.set_threads(threads as usize);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn ignatius_solver_free(solver: Option<Box<Solver>>) {
    drop(solver);
}

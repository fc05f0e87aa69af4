//! Work on several threads. They end with the call, because a lasting set would not survive a fork.

use super::error::Error;
use super::monitor::count_work;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// WebAssembly has no threads, and this leaves their code out of its module.
pub(crate) const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// The fewest cells that repay a thread's start, and its share of the locks.
const CELLS_A_THREAD: usize = 1 << 17;
/// The cells that a thread fills or copies as one job. As floats they take one huge page of memory.
pub(crate) const CELLS_AT_ONCE: usize = 1 << 18;

/// The least work that a job is taken to be, so that monitors are called even if it counts none.
const JOB_UNITS: u64 = 100_000;

/// The threads to use for work on some cells, where `most` are allowed. No more than there are cores.
pub(crate) fn for_cells(cells: usize, most: usize) -> usize {
    match most.min(cells / CELLS_A_THREAD) {
        most @ 2.. if HAS_THREADS => {
            thread::available_parallelism().map_or(1, |cores| most.min(cores.get()))
        }
        _ => 1,
    }
}

/// Runs `own` on this thread, and `help` on each of the others. If one cannot start, the rest must do
/// its share.
pub(crate) fn with_help<T>(threads: usize, help: &(dyn Fn() + Sync), own: impl FnOnce() -> T) -> T {
    if !HAS_THREADS || threads <= 1 {
        return own();
    }
    thread::scope(|scope| {
        for _ in 1..threads {
            drop(thread::Builder::new().spawn_scoped(scope, help));
        }
        own()
    })
}

/// Does all the `jobs`, until one fails. After each that this thread does, `report` is given its result
/// and its position, and may fail too.
pub(crate) fn share<J, T>(
    threads: usize,
    jobs: impl ExactSizeIterator<Item = J> + Send,
    work: impl Fn(J) -> Result<T, Error> + Sync,
    mut report: impl FnMut(T, usize) -> Result<(), Error>,
) -> Result<(), Error> {
    let threads = threads.min(jobs.len());
    // The jobs that are left, or the first error.
    let left = Mutex::new(Ok(jobs.enumerate()));
    let lock = || left.lock().unwrap_or_else(PoisonError::into_inner);
    let work_through = |report: &mut dyn FnMut(T, usize) -> Result<(), Error>| {
        let take = || lock().as_mut().ok()?.next();
        while let Some((position, job)) = take() {
            if let Err(error) = work(job).and_then(|result| report(result, position)) {
                let mut left = lock();
                if left.is_ok() {
                    *left = Err(error);
                }
            }
        }
    };
    with_help(threads, &|| work_through(&mut |_, _| Ok(())), || {
        work_through(&mut |result, position| {
            report(result, position)?;
            count_work(JOB_UNITS)
        });
    });
    let left = left.into_inner().unwrap_or_else(PoisonError::into_inner);
    left.map(drop)
}

//! Runs searches without the GIL, on solvers that are kept between calls, until Ctrl-C.

use crate::convert::{collect, raise};
use crate::signals::{detach, go_on_unless};
use ignatius::{Error, Solver, count_work, stoppable};
use pyo3::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

/// The least work that one job of many is taken to be.
const JOB_UNITS: u64 = 100_000;
/// How long the calling thread waits for the others before it heeds signals again.
const PATIENCE: Duration = Duration::from_millis(5);

pub static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// The threads to use where a user allows `most`, or has not said.
pub fn threads_up_to(most: Option<usize>) -> usize {
    most.map_or(*CORES, |most| most.min(*CORES))
}

/// Locks data that is valid even after a panic. Asking for the GIL's token means that no other
/// thread holds the lock when Python forks.
pub fn lock<'a, T>(_: Python, mutex: &'a Mutex<T>) -> MutexGuard<'a, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Idle solvers, at most one a core.
///
/// A solver leaves the pool while it works, so a signal handler that searches gets another.
pub struct Pool(Mutex<Vec<Solver>>);

impl Pool {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    fn take(&self, py: Python) -> Solver {
        lock(py, &self.0).pop().unwrap_or_default()
    }

    fn put(&self, py: Python, mut solver: Solver) {
        solver.set_threads(1);
        let mut idle = lock(py, &self.0);
        if idle.is_empty() || idle.len() < *CORES {
            idle.push(solver);
        }
    }

    /// Runs one job on the calling thread.
    pub fn run<T: Send>(
        &self,
        py: Python,
        job: impl FnOnce(&mut Solver) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let mut solver = self.take(py);
        let answer = detach(py, || job(&mut solver));
        self.put(py, solver);
        answer?.map_err(raise)
    }

    /// Runs jobs `0..count` on up to `threads` threads, the calling one among them. The threads
    /// end with the call, because a lasting set of them would not survive a fork.
    pub fn run_all<T: Send + Sync>(
        &self,
        py: Python,
        count: usize,
        threads: usize,
        job: impl Fn(&mut Solver, usize) -> Result<T, Error> + Sync,
    ) -> PyResult<impl ExactSizeIterator<Item = T>> {
        let answers = collect((0..count).map(|_| OnceLock::new())).map_err(raise)?;
        let (first_error, next) = (Arc::new(OnceLock::new()), AtomicUsize::new(0));
        let work = |solver: &mut Solver| {
            let failure = Arc::clone(&first_error);
            let outcome = stoppable(
                move || go_on_unless(failure.get().is_some()),
                || {
                    while first_error.get().is_none() {
                        let index = next.fetch_add(1, Relaxed);
                        let Some(slot) = answers.get(index) else {
                            break;
                        };
                        drop(slot.set(job(solver, index)?));
                        count_work(JOB_UNITS)?;
                    }
                    Ok(())
                },
            );
            drop(outcome.map_err(|error: Error| first_error.set(error)));
        };
        let mut own = self.take(py);
        let mut others: Vec<_> = (1..threads.min(count)).map(|_| self.take(py)).collect();
        let outcome = detach(py, || {
            thread::scope(|scope| {
                let (running, finished) = mpsc::channel::<()>();
                for solver in &mut others {
                    let running = running.clone();
                    // If a thread cannot start, the rest do its share.
                    let _ = thread::Builder::new().spawn_scoped(scope, || {
                        work(solver);
                        drop(running);
                    });
                }
                drop(running);
                work(&mut own);
                while finished.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    drop(count_work(u64::MAX).map_err(|error| first_error.set(error)));
                }
            });
        });
        for solver in others.into_iter().chain([own]) {
            self.put(py, solver);
        }
        outcome?;
        if let Some(error) = first_error.get() {
            return Err(raise(error.clone()));
        }
        let filled = |slot: OnceLock<T>| slot.into_inner().expect("no job failed");
        Ok(answers.into_iter().map(filled))
    }
}

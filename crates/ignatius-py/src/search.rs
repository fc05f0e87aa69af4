//! Runs searches without the GIL, on solvers that are kept between calls, until Ctrl-C.

use crate::convert::{collect, raise};
use ignatius::{Error, Solver};
use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// Looking for signals needs the GIL, which a busy thread keeps for 5 ms, so it is done rarely.
const SIGNALS_EVERY: Duration = Duration::from_millis(50);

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

/// A monitor for work on the calling thread that no [`Pool`] runs. It leaves a signal handler's
/// exception pending, and [`raise`] gives that for [`Error::Cancelled`].
pub fn signal_monitor() -> impl FnMut(f64) -> ControlFlow<()> + Send {
    let mut since = None;
    move |_| {
        if since.get_or_insert_with(Instant::now).elapsed() > SIGNALS_EVERY {
            since = None;
            let check = |py: Python| py.check_signals().map_err(|error| error.restore(py));
            if Python::try_attach(check) == Some(Err(())) {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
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
        let (mut solver, call) = (self.take(py), Arc::new(Call::default()));
        let mut watch = Watch::new(&call, true);
        solver.set_monitor(move |_| watch.poll());
        let answer = py.detach(|| job(&mut solver));
        self.put(py, solver);
        call.outcome(py)?;
        answer.map_err(raise)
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
        let (call, next) = (Arc::new(Call::default()), AtomicUsize::new(0));
        let work = |solver: &mut Solver, is_caller| {
            let mut watch = Watch::new(&call, is_caller);
            let mut within_job = watch.clone();
            solver.set_monitor(move |_| within_job.poll());
            while watch.poll().is_continue() {
                let index = next.fetch_add(1, Relaxed);
                let Some(slot) = answers.get(index) else {
                    break;
                };
                match job(solver, index) {
                    Ok(answer) => drop(slot.set(answer)),
                    Err(Error::Cancelled) => {}
                    Err(error) => call.fail(raise(error)),
                }
            }
        };
        let mut own = self.take(py);
        let mut others: Vec<_> = (1..threads.min(count)).map(|_| self.take(py)).collect();
        py.detach(|| {
            thread::scope(|scope| {
                let (running, finished) = mpsc::channel::<()>();
                for solver in &mut others {
                    let running = running.clone();
                    // If a thread cannot start, the rest do its share.
                    let _ = thread::Builder::new().spawn_scoped(scope, || {
                        work(solver, false);
                        drop(running);
                    });
                }
                drop(running);
                work(&mut own, true);
                while finished.recv_timeout(SIGNALS_EVERY) == Err(RecvTimeoutError::Timeout) {
                    call.handle_signals();
                }
            });
        });
        for solver in others.into_iter().chain([own]) {
            self.put(py, solver);
        }
        call.outcome(py)?;
        let filled = |slot: OnceLock<T>| slot.into_inner().expect("no job failed");
        Ok(answers.into_iter().map(filled))
    }
}

/// What the threads of one call share.
#[derive(Default)]
struct Call {
    stopped: AtomicBool,
    first_error: Mutex<Option<PyErr>>,
}

impl Call {
    fn fail(&self, error: PyErr) {
        if !self.stopped.swap(true, Relaxed)
            && let Ok(mut first) = self.first_error.lock()
        {
            *first = Some(error);
        }
    }

    fn handle_signals(&self) {
        if !self.stopped.load(Relaxed)
            && let Some(Err(error)) = Python::try_attach(|py| py.check_signals())
        {
            self.fail(error);
        }
    }

    fn outcome(&self, py: Python) -> PyResult<()> {
        lock(py, &self.first_error).take().map_or(Ok(()), Err)
    }
}

/// Tells one thread when to stop. On the calling thread it also runs Python's signal handlers.
#[derive(Clone)]
struct Watch {
    call: Arc<Call>,
    is_caller: bool,
    /// Unset at first, so that a short search never reads the clock.
    since: Option<Instant>,
}

impl Watch {
    fn new(call: &Arc<Call>, is_caller: bool) -> Self {
        Self {
            call: Arc::clone(call),
            is_caller,
            since: None,
        }
    }

    fn poll(&mut self) -> ControlFlow<()> {
        if self.is_caller && self.since.get_or_insert_with(Instant::now).elapsed() > SIGNALS_EVERY {
            self.call.handle_signals();
            self.since = Some(Instant::now());
        }
        if self.call.stopped.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

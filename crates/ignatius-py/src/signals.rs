//! Runs work without the GIL, until Ctrl-C. Clippy refuses any other way to release the GIL.

use pyo3::prelude::*;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// Looking for signals needs the GIL, which a busy thread keeps for 5 ms, so it is done rarely.
const SIGNALS_EVERY: Duration = Duration::from_millis(30);

/// The work of reading or writing one cell, for [`ignatius::count_work`].
pub const CELL_UNITS: u64 = 10;

/// [`heeding`] without the GIL.
#[expect(clippy::disallowed_methods)]
pub fn detach<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    heeding(py, || py.detach(work))
}

/// Runs Python's signal handlers now and then during some work. If one raises, the library's call fails,
/// and this gives the exception in place of the work's result.
pub fn heeding<T>(py: Python, work: impl FnOnce() -> T) -> PyResult<T> {
    // The clock is first read at the first check, which a short call never comes to.
    let (mut since, mut has_raised) = (None, false);
    let check = move || {
        if !has_raised && since.get_or_insert_with(Instant::now).elapsed() > SIGNALS_EVERY {
            let handle = |py: Python| py.check_signals().map_err(|error| error.restore(py));
            has_raised = Python::try_attach(handle) == Some(Err(()));
            since = Some(Instant::now());
        }
        go_on_unless(has_raised)
    };
    let result = ignatius::stoppable(check, work);
    PyErr::take(py).map_or(Ok(result), Err)
}

pub fn go_on_unless(is_stopped: bool) -> ControlFlow<()> {
    match is_stopped {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}

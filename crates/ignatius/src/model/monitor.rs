//! The one way that long work is watched and stopped.
//!
//! Each thread has a countdown of work, and a list of the monitors that watch it. A loop only
//! [counts its work](count_work), and is handed nothing. When the countdown runs out, every monitor on
//! the list is called. The countdown goes on from one query to the next, so many short ones are
//! watched as well as one long one.

use super::error::Error;
use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, TryLockError};

/// The work between two calls of a monitor: about a millisecond.
pub(crate) const REPORT_EVERY: u64 = 1_000_000;
/// The work of one cell, or one item of a list, in a plain pass over them.
pub(crate) const CELL_UNITS: u64 = 10;

thread_local! {
    static UNTIL_REPORT: Cell<u64> = const { Cell::new(REPORT_EVERY) };
    /// Each with the last share that it was given.
    static WATCHING: RefCell<Vec<(Monitor, f64)>> = const { RefCell::new(Vec::new()) };
}

/// Runs `work`, and calls `check` about every millisecond that the library spends on this thread
/// meanwhile. If that returns `Break`, the call in progress fails with [`Error::Cancelled`], and its
/// objects stay usable.
///
/// Unlike [`Solver::set_monitor`](crate::Solver::set_monitor), it covers the calls that take no
/// solver, such as those of live fields and blocks.
///
/// ```
/// use ignatius::{Error, FieldOptions, Grid, stoppable};
/// use std::ops::ControlFlow;
///
/// let grid = Grid::new(1000, 1000, vec![1.5f32; 1_000_000])?;
/// let live = stoppable(|| ControlFlow::Break(()), || grid.live_field([(0, 0)], FieldOptions::new()));
/// assert_eq!(live.err(), Some(Error::Cancelled));
/// # Ok::<(), Error>(())
/// ```
pub fn stoppable<T>(
    mut check: impl FnMut() -> ControlFlow<()> + Send + 'static,
    work: impl FnOnce() -> T,
) -> T {
    let _watch = Watch::new(Some(&Monitor::new(move |_| check())));
    work()
}

/// Counts some work of a long loop, so that it is as [`stoppable`] as the library's own. A unit is about
/// a nanosecond.
///
/// # Errors
/// [`Error::Cancelled`].
#[inline]
pub fn count_work(units: u64) -> Result<(), Error> {
    match UNTIL_REPORT.get().saturating_sub(units) {
        0 => report(None),
        left => {
            UNTIL_REPORT.set(left);
            Ok(())
        }
    }
}

/// Calls the thread's monitors now. With no `share`, each is given its last again.
#[cold]
pub(crate) fn report(share: Option<f64>) -> Result<(), Error> {
    // A monitor may run queries of its own, which these must not watch.
    let mut aside = SetAside::new();
    let flow = aside.0.iter_mut().try_for_each(|(monitor, last)| {
        *last = share.unwrap_or(*last);
        monitor.call(*last)
    });
    UNTIL_REPORT.set(REPORT_EVERY);
    flow.continue_value().ok_or(Error::Cancelled)
}

/// Runs work that no monitor may stop.
pub(crate) fn unwatched<T>(work: impl FnOnce() -> T) -> T {
    let _aside = SetAside::new();
    work()
}

/// The thread's monitors, which it gets back when this is dropped.
struct SetAside(Vec<(Monitor, f64)>);

impl SetAside {
    fn new() -> Self {
        Self(WATCHING.try_with(RefCell::take).unwrap_or_default())
    }
}

impl Drop for SetAside {
    fn drop(&mut self) {
        let _ = WATCHING.try_with(|watching| watching.replace(std::mem::take(&mut self.0)));
    }
}

type Callback = dyn FnMut(f64) -> ControlFlow<()> + Send;

/// A function that is given the share of some work that is done, and may stop it.
#[derive(Clone)]
pub(crate) struct Monitor(Arc<Mutex<Callback>>);

impl Monitor {
    pub fn new(callback: impl FnMut(f64) -> ControlFlow<()> + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(callback)))
    }

    /// If another thread is in the function, this one goes without.
    fn call(&self, share: f64) -> ControlFlow<()> {
        match self.0.try_lock() {
            Ok(mut callback) => callback(share),
            Err(TryLockError::Poisoned(callback)) => callback.into_inner()(share),
            Err(TryLockError::WouldBlock) => ControlFlow::Continue(()),
        }
    }

    fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// Keeps a monitor on the thread's list, unless it is there already.
pub(crate) struct Watch(Option<Monitor>);

impl Watch {
    #[inline]
    pub fn new(monitor: Option<&Monitor>) -> Self {
        Self(monitor.and_then(Self::add))
    }

    fn add(monitor: &Monitor) -> Option<Monitor> {
        let add = |watching: &RefCell<Vec<(Monitor, f64)>>| {
            let mut watching = watching.borrow_mut();
            let is_new = !watching.iter().any(|(known, _)| known.is(monitor));
            is_new.then(|| {
                watching.push((monitor.clone(), 0.0));
                monitor.clone()
            })
        };
        WATCHING.try_with(add).ok()?
    }

    fn remove(monitor: &Monitor) {
        let _ = WATCHING
            .try_with(|watching| (watching.borrow_mut()).retain(|(known, _)| !known.is(monitor)));
    }
}

impl Drop for Watch {
    #[inline]
    fn drop(&mut self) {
        if let Some(monitor) = &self.0 {
            Self::remove(monitor);
        }
    }
}

/// [`count_work`] for a loop that knows how far it has got, or is too tight to reach for the thread's
/// countdown each time. It holds the countdown until it is dropped.
pub(crate) struct Progress {
    total: usize,
    until_report: u64,
    _watch: Watch,
}

impl Progress {
    /// The work is over when `total` things are done. The `monitor` watches it too, besides the thread's.
    #[inline]
    pub fn new(monitor: Option<&Monitor>, total: usize) -> Self {
        Self {
            total,
            until_report: UNTIL_REPORT.get(),
            _watch: Watch::new(monitor),
        }
    }

    /// Records `units` of work, after which `done` things are done. Fails if cancelled.
    #[inline(always)]
    pub fn advance(&mut self, units: u64, done: u64) -> Result<(), Error> {
        self.until_report = self.until_report.saturating_sub(units);
        if self.until_report == 0 && self.is_cancelled(done) {
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    #[cold]
    fn is_cancelled(&mut self, done: u64) -> bool {
        self.until_report = REPORT_EVERY;
        report(Some((done as f64 / self.total as f64).min(1.0))).is_err()
    }
}

impl Drop for Progress {
    #[inline]
    fn drop(&mut self) {
        UNTIL_REPORT.set(UNTIL_REPORT.get().min(self.until_report));
    }
}

//! Combines the progress of all the stages of preparing into one share, which never falls, for a
//! solver's monitor.

use crate::model::{Error, Monitor, Watch, monitor};
use crate::search::Search;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

struct Shared {
    monitor: Option<Monitor>,
    /// The highest share reported.
    done: f64,
}

/// Reports the progress of one stage.
#[derive(Clone)]
pub(super) struct Reporter {
    shared: Arc<Mutex<Shared>>,
    /// The shares of the whole at which the stage starts and ends.
    start: f64,
    end: f64,
}

impl Reporter {
    /// Lends a search's monitor to some work.
    pub fn lend<T>(search: &mut Search, work: impl FnOnce(&Self) -> T) -> T {
        let monitor = search.monitor.take();
        let done = 0.0;
        let reporter = Self {
            shared: Arc::new(Mutex::new(Shared { monitor, done })),
            start: 0.0,
            end: 1.0,
        };
        let outcome = work(&reporter);
        search.monitor = reporter.lock().monitor.take();
        outcome
    }

    /// The next stage, which takes this share of what is left.
    pub fn stage(&self, share: f64) -> Self {
        let done = self.lock().done;
        Self {
            shared: Arc::clone(&self.shared),
            start: done,
            end: done + (1.0 - done) * share,
        }
    }

    pub fn report(&self, share: f64) -> ControlFlow<()> {
        let Shared { monitor, done } = &mut *self.lock();
        *done = done
            .max(self.start + (self.end - self.start) * share)
            .min(1.0);
        let _watch = Watch::new(monitor.as_ref());
        match monitor::report(Some(*done)) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    }

    /// Reports, and fails if the monitor cancels.
    pub fn check(&self, share: f64) -> Result<(), Error> {
        self.report(share).continue_value().ok_or(Error::Cancelled)
    }

    /// A monitor for a search that makes up this stage.
    pub fn monitor(&self) -> Option<Monitor> {
        let stage = self.clone();
        Some(Monitor::new(move |share| stage.report(share)))
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

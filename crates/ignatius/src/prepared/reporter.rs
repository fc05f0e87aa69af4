//! Combines the progress of all the stages of preparing into one share, which never falls, for a
//! solver's monitor.

use crate::model::Error;
use crate::search::{Monitor, Search, monitor_in};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

struct Shared {
    monitor: Option<Mutex<Monitor>>,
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
        call(monitor, *done)
    }

    /// Reports, and fails if the monitor cancels.
    pub fn check(&self, share: f64) -> Result<(), Error> {
        self.report(share).continue_value().ok_or(Error::Cancelled)
    }

    /// A monitor for a search that makes up this stage.
    pub fn monitor(&self) -> Option<Mutex<Monitor>> {
        let stage = self.clone();
        Some(Mutex::new(Box::new(move |share| stage.report(share))))
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Calls a search's monitor, if it has one.
pub(super) fn call(monitor: &mut Option<Mutex<Monitor>>, share: f64) -> ControlFlow<()> {
    monitor_in(monitor).map_or(ControlFlow::Continue(()), |monitor| monitor(share))
}

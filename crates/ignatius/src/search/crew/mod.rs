//! One large field on several threads, straight into the flat array that its caller gets.
//!
//! Every field starts in pages, on one thread, which suits a small area or a maze. Once it has proved
//! large and open, its distances move to a [flat](super::flat) array, and a *crew* of threads runs the `f64` sweeps
//! on that. If the sweeps then run into debt after all, the distances move back for a queue.

mod agenda;
mod bands;
mod takeover;
#[cfg(test)]
mod tests;
mod worker;

/// The tests put a model checker's in place of these.
mod sync {
    pub use std::sync::{Condvar, Mutex, MutexGuard};
}

#[cfg(test)]
pub(crate) use takeover::Crew;

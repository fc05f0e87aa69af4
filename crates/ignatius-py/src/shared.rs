//! Locks that are held without the GIL, and that a fork does not leave held.
//!
//! A child has only the thread that forked, so it would wait for ever for another's lock, and might find
//! an edit half made. So a thread takes a [`Pass`] before such a lock, and a fork waits until no other
//! thread has one.

use crate::convert::raise;
use crate::signals::detach;
use ignatius::Error;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

/// Waiting is done by sleeping, since that leaves no queue of threads for a child to inherit.
const NAP: Duration = Duration::from_micros(200);

static IS_FORKING: AtomicBool = AtomicBool::new(false);
static PASSES: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IS_FORKING_HERE: Cell<bool> = const { Cell::new(false) };
    /// The address that each of this thread's passes is for. It has several if a signal handler takes one.
    static OWN_PASSES: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

fn own_passes() -> usize {
    OWN_PASSES.with_borrow(Vec::len)
}

/// Holds off other threads' forks.
struct Pass;

impl Pass {
    /// `None` while a fork waits, unless it waits for this thread.
    fn try_new(address: usize) -> Option<Self> {
        PASSES.fetch_add(1, SeqCst);
        OWN_PASSES.with_borrow_mut(|own| own.push(address));
        let pass = Self;
        (!IS_FORKING.load(SeqCst) || IS_FORKING_HERE.get() || own_passes() > 1).then_some(pass)
    }

    /// Call it without the GIL, which the fork needs.
    fn new(address: usize) -> Self {
        loop {
            match Self::try_new(address) {
                Some(pass) => return pass,
                None => std::thread::sleep(NAP),
            }
        }
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        OWN_PASSES.with_borrow_mut(Vec::pop);
        PASSES.fetch_sub(1, SeqCst);
    }
}

/// Runs work in which the library takes a lock of its own. Call it without the GIL.
pub fn between_forks<T>(work: impl FnOnce() -> T) -> T {
    let _pass = Pass::new(0);
    work()
}

#[pyfunction]
pub fn before_fork(py: Python) -> PyResult<()> {
    detach(py, || {
        while IS_FORKING.swap(true, SeqCst) {
            std::thread::sleep(NAP);
        }
        IS_FORKING_HERE.set(true);
        while PASSES.load(SeqCst) > own_passes() {
            std::thread::sleep(NAP);
        }
    })
}

#[pyfunction]
pub fn after_fork(is_child: bool) {
    if is_child {
        // Another thread may have been counted just as it was turned away.
        PASSES.store(own_passes(), SeqCst);
    }
    if IS_FORKING_HERE.replace(false) {
        IS_FORKING.store(false, SeqCst);
    }
}

/// A value that many threads may read at once, or one may edit.
///
/// Whoever holds the lock may ask for the GIL, to handle signals. So only [`Self::try_read`] may be called
/// with the GIL.
pub struct Shared<T>(RwLock<T>);

impl<T: Send + Sync> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(RwLock::new(value))
    }

    /// `None` if it would have to wait.
    pub fn try_read<U>(&self, read: impl FnOnce(&T) -> U) -> Option<U> {
        let _pass = Pass::try_new(self.address())?;
        Some(read(&*self.0.try_read().ok()?))
    }

    pub fn read<U>(&self, read: impl FnOnce(&T) -> Result<U, Error>) -> Result<U, Error> {
        let is_held_here = self.is_held_here();
        let _pass = Pass::new(self.address());
        match is_held_here {
            true => read(&*self.0.try_read().map_err(|_| in_use())?),
            false => read(&self.0.read().unwrap_or_else(PoisonError::into_inner)),
        }
    }

    /// Releases the GIL itself.
    pub fn edit<U: Send>(
        &self,
        py: Python,
        edit: impl FnOnce(&mut T) -> Result<U, Error> + Send,
    ) -> PyResult<U> {
        let locked = || {
            if self.is_held_here() {
                return Err(in_use());
            }
            let _pass = Pass::new(self.address());
            edit(&mut self.0.write().unwrap_or_else(PoisonError::into_inner))
        };
        detach(py, locked)?.map_err(raise)
    }

    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    fn is_held_here(&self) -> bool {
        OWN_PASSES.with_borrow(|own| own.contains(&self.address()))
    }
}

/// Leaves an exception for [`detach`] to raise.
fn in_use() -> Error {
    let message = "a signal handler cannot use a live field or a prepared map that its own thread is working on";
    Python::attach(|py| PyRuntimeError::new_err(message).restore(py));
    Error::Cancelled
}

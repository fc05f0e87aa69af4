//! Numbers by which to tell whether something is still what it was.

use std::sync::atomic::{AtomicU64, Ordering};

/// Each new one differs from all others in the process.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp(u64);

impl Stamp {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

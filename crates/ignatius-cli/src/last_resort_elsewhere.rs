//! Without Unix signals, an abort or an interrupt ends the process as it stands.

use std::path::Path;

pub use ignatius_alloc::HugePages as Allocator;

pub fn report_limits(_code: u8) {}

pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub fn remove_on_signal(_path: &Path) {}

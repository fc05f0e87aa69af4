//! For systems on which we cannot read the memory of a process.

use super::usage::Sample;

/// `None` says that memory is not measured.
pub fn inheritance() -> Option<u64> {
    None
}

pub fn samples(_program: u32, _strangers: &[i32]) -> Vec<Sample> {
    Vec::new()
}

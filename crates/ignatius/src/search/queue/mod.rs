//! Engines that queue single cells: for corridors, and for what the lanes cannot hold.

mod buckets;
mod heap;
mod ring;
mod walls;

pub(super) use buckets::Buckets;
pub(super) use heap::{HeapMemory, run_heap};

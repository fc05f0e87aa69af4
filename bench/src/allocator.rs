//! Every solver gets the allocator that the command and the Python package use, and a count of bytes.

use ignatius_alloc::HugePages;
use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static BYTES: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

fn count(change: isize) {
    let (held, most) = BYTES.get();
    BYTES.set((held + change, most.max(held + change)));
}

/// The bytes that a call's result keeps, the most that it held, and the result.
pub fn weighed<T>(call: impl FnOnce() -> T) -> ([f64; 2], T) {
    let before = BYTES.get().0;
    BYTES.set((before, before));
    let result = call();
    let (held, most) = BYTES.get();
    ([held, most].map(|bytes| (bytes - before) as f64), result)
}

// SAFETY: every call is passed on unchanged.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { HugePages.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { HugePages.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { HugePages.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { HugePages.realloc(block, layout, size) }
    }
}

//! The system allocator, with a request for huge pages on large blocks.
//!
//! Faulting in fresh memory 4 KiB at a time can take longer than the search that uses it.

use std::alloc::{GlobalAlloc, Layout, System};

/// The allocator. On systems other than Linux it is the system's, unchanged.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: ignatius_alloc::HugePages = ignatius_alloc::HugePages;
///
/// let mut large = vec![0u8; 3 << 20];
/// large.resize(9 << 20, 1);
/// assert_eq!(large.iter().filter(|&&byte| byte == 1).count(), 6 << 20);
/// ```
pub struct HugePages;

#[cfg(not(target_os = "linux"))]
fn advise(block: *mut u8, _size: usize) -> *mut u8 {
    block
}

#[cfg(target_os = "linux")]
#[inline]
fn advise(block: *mut u8, size: usize) -> *mut u8 {
    /// No smaller block can hold a huge page.
    const LARGE: usize = 2 << 20;
    if size >= LARGE && !block.is_null() {
        // SAFETY: the pages are mapped, and this advice changes neither their contents nor their
        // protection. If the kernel refuses it, the block keeps its small pages.
        unsafe {
            // Rounding outwards keeps a mapping in one piece, so that `realloc` can move it whole.
            let lead = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let start = block.wrapping_sub(lead);
            libc::madvise(start.cast(), lead + size, libc::MADV_HUGEPAGE);
        }
    }
    block
}

// SAFETY: every method passes its arguments to `System` and returns its answer.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advise(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advise(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advise(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

//! Ends the process tidily where no error can be returned: on a signal, or when an allocation
//! that cannot fail does.
//!
//! Grids and searches ask for their memory in a way that can fail, and name what they could not
//! hold. Any other allocation, ours or a decoder's, makes Rust abort. That abort is turned into
//! an error here.

use crate::advice::memory_advice;
use ignatius_alloc::HugePages;
use std::alloc::{GlobalAlloc, Layout};
use std::ffi::{CString, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicPtr};
use std::{mem, ptr};

/// The signals that end a process and are sent from outside it.
const ENDING_SIGNALS: [c_int; 8] = [
    libc::SIGHUP,
    libc::SIGINT,
    libc::SIGQUIT,
    libc::SIGTERM,
    libc::SIGALRM,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGXCPU,
];
const NOT_HELD: c_int = -1;
const ENDING: c_int = -2;

/// While signals are held, the first that came, or 0. Otherwise one of the two above.
static HELD_SIGNAL: AtomicI32 = AtomicI32::new(NOT_HELD);
static OUT_OF_MEMORY: AtomicBool = AtomicBool::new(false);
static ERROR_CODE: AtomicI32 = AtomicI32::new(0);
/// The last of the files to remove.
static LITTER: AtomicPtr<Litter> = AtomicPtr::new(ptr::null_mut());

/// Never freed, so that a signal handler can read it at any time.
struct Litter {
    path: *const c_char,
    earlier: *const Litter,
}

/// [`HugePages`], noting when it has no memory to give.
pub struct Allocator;

#[inline]
fn noted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        OUT_OF_MEMORY.store(true, SeqCst);
    }
    block
}

// SAFETY: every method passes its arguments to `HugePages` and returns its answer.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        noted(unsafe { HugePages.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        noted(unsafe { HugePages.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        noted(unsafe { HugePages.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { HugePages.dealloc(block, layout) }
    }
}

/// From now on, an abort for want of memory is an error with this exit code, and a write past the
/// limit on the size of files fails like any other.
pub fn report_limits(code: u8) {
    ERROR_CODE.store(code.into(), SeqCst);
    handle(libc::SIGABRT, end);
    // Were it ignored instead, the programs that `stress` starts would ignore it too.
    handle(libc::SIGXFSZ, carry_on);
}

/// Runs short `work` to its end, and only then obeys any signal that came. Calls must not nest.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    // Another thread may be in such work, or be ending the process, when no more must begin.
    while (HELD_SIGNAL.compare_exchange(NOT_HELD, 0, SeqCst, SeqCst)).is_err() {
        std::thread::yield_now();
    }
    handle_endings();
    let result = work();
    if let Err(signal) = HELD_SIGNAL.compare_exchange(0, NOT_HELD, SeqCst, SeqCst) {
        end(signal);
    }
    result
}

/// Removes the temporary file `path`, if it is still there when a signal ends the process.
pub fn remove_on_signal(path: &Path) {
    let Ok(path) = CString::new(path.as_os_str().as_bytes()) else {
        return;
    };
    // This is called in uninterrupted work, and so by one thread at a time.
    let litter = Litter {
        path: path.into_raw(),
        earlier: LITTER.load(SeqCst),
    };
    LITTER.store(Box::into_raw(Box::new(litter)), SeqCst);
    handle_endings();
}

fn handle_endings() {
    for signal in ENDING_SIGNALS {
        handle(signal, end_unless_held);
    }
}

/// A signal that is ignored, as under `nohup`, or that already has a handler is left as it is.
fn handle(signal: c_int, handler: extern "C" fn(c_int)) {
    // SAFETY: all zeros is a valid `sigaction`, and the handlers below are safe to run as such.
    unsafe {
        let mut current: libc::sigaction = mem::zeroed();
        if libc::sigaction(signal, ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_DFL
        {
            libc::signal(signal, handler as libc::sighandler_t);
        }
    }
}

extern "C" fn carry_on(_signal: c_int) {}

extern "C" fn end_unless_held(signal: c_int) {
    let before = HELD_SIGNAL.fetch_update(SeqCst, SeqCst, |state| match state {
        NOT_HELD => Some(ENDING),
        0 => Some(signal),
        _ => None,
    });
    if before == Ok(NOT_HELD) {
        end(signal);
    }
}

extern "C" fn end(signal: c_int) {
    // SAFETY: the list is never freed or changed, and POSIX allows each of these calls in a handler.
    unsafe {
        let mut next = LITTER.load(SeqCst).cast_const();
        while let Some(litter) = next.as_ref() {
            libc::unlink(litter.path);
            next = litter.earlier;
        }
        if signal == libc::SIGABRT && OUT_OF_MEMORY.load(SeqCst) {
            let advice = memory_advice().map_or(["", ""], |advice| ["; ", advice]);
            for text in ["error: out of memory", advice[0], advice[1], "\n"] {
                libc::write(libc::STDERR_FILENO, text.as_ptr().cast(), text.len());
            }
            libc::_exit(ERROR_CODE.load(SeqCst));
        }
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

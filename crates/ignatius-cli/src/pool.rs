//! Threads for parallel iterators, or this thread alone where the system allows no more.

use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZeroUsize;
use std::sync::OnceLock;

/// What `--threads` allows.
static LIMIT: OnceLock<NonZeroUsize> = OnceLock::new();

/// From now on, no work takes more `threads` than these.
pub fn limit(threads: Option<NonZeroUsize>) {
    if let Some(threads) = threads {
        LIMIT.get_or_init(|| threads);
    }
}

/// The cores that this process may use.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// How many threads may run at once: one a core, or fewer under a [`limit`].
pub fn threads() -> usize {
    cores().min(LIMIT.get().map_or(usize::MAX, |limit| limit.get()))
}

/// Makes this thread run its parallel iterators by itself.
pub fn work_alone() {
    // This fails only if the thread is in a pool already. The pool must last as long as the thread.
    let alone = ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    std::mem::forget(alone.build());
}

pub struct Pool(Option<ThreadPool>);

impl Pool {
    /// As many [`threads`] as may run, but no more than there are `jobs`.
    pub fn new(jobs: usize) -> Self {
        let builder = ThreadPoolBuilder::new().num_threads(jobs.clamp(1, threads()));
        let pool = builder.build().ok();
        if pool.is_none() {
            // Left to itself, rayon would try to start threads again, and panic. This fails only
            // if it has been done before.
            let alone = ThreadPoolBuilder::new().num_threads(1).use_current_thread();
            let _ = alone.build_global();
        }
        Self(pool)
    }

    /// For encoding so many cells. Fewer than a tile's do not repay a thread.
    pub fn for_cells(cells: usize) -> Self {
        Self::new(cells >> 16)
    }

    pub fn threads(&self) -> usize {
        self.0.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Runs `work`, whose parallel iterators use this pool.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

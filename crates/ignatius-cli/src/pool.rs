//! Threads for parallel iterators, or this thread alone where the system allows no more.

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Makes this thread run its parallel iterators by itself.
pub fn work_alone() {
    // This fails only if the thread is in a pool already. The pool must last as long as the thread.
    let alone = ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    std::mem::forget(alone.build());
}

pub struct Pool(Option<ThreadPool>);

impl Pool {
    /// With 0 `threads`, one a core.
    pub fn new(threads: usize) -> Self {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().ok();
        if pool.is_none() {
            // Left to itself, rayon would try to start threads again, and panic. This fails only
            // if it has been done before.
            let alone = ThreadPoolBuilder::new().num_threads(1).use_current_thread();
            let _ = alone.build_global();
        }
        Self(pool)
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

//! Threads that take jobs from a shared state, where finishing one job may make others.

use crate::pool;
use anyhow::{Error, Result, anyhow};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

/// So many threads, this one among them; or fewer, if the system allows no more.
#[derive(Clone, Copy)]
pub struct Crew(pub usize);

struct Shared<'a, S, Start, Finish> {
    state: &'a mut S,
    start: Start,
    finish: Finish,
    busy: usize,
    failure: Option<Error>,
}

impl Crew {
    /// Runs until `start` has no job while none is under way, or to the first error. Only `work`
    /// runs on several threads at once.
    pub fn run<S: Send, Job, Done>(
        self,
        state: &mut S,
        start: impl FnMut(&mut S) -> Result<Option<Job>> + Send,
        work: impl Fn(Job) -> Result<Done> + Sync,
        finish: impl FnMut(&mut S, Done) -> Result<()> + Send,
    ) -> Result<()> {
        let shared = Mutex::new(Shared {
            state,
            start,
            finish,
            busy: 0,
            failure: None,
        });
        let changed = Condvar::new();
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let take_jobs = || -> Result<()> {
            let mut held = lock();
            while held.failure.is_none() {
                let Shared { state, start, .. } = &mut *held;
                match start(state)? {
                    Some(job) => {
                        held.busy += 1;
                        drop(held);
                        let done = work(job)?;
                        held = lock();
                        held.busy -= 1;
                        let Shared { state, finish, .. } = &mut *held;
                        finish(state, done)?;
                        changed.notify_all();
                    }
                    None if held.busy == 0 => break,
                    None => held = changed.wait(held).unwrap_or_else(PoisonError::into_inner),
                }
            }
            Ok(())
        };
        let member = || {
            pool::work_alone();
            // The others must not wait for a thread that has panicked.
            let outcome = catch_unwind(AssertUnwindSafe(take_jobs));
            if let Err(error) = outcome.unwrap_or_else(|_| Err(anyhow!("a thread panicked"))) {
                lock().failure.get_or_insert(error);
            }
            changed.notify_all();
        };
        thread::scope(|scope| {
            for _ in 1..self.0 {
                let _ = thread::Builder::new().spawn_scoped(scope, member);
            }
            member();
        });
        lock().failure.take().map_or(Ok(()), Err)
    }
}

//! Work on several threads whose results are taken in order, such as the strips of a file.

use rayon::Yield;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};

/// So many jobs for each thread may be under way or wait to be taken, which bounds their memory.
const JOBS_A_THREAD: usize = 2;

/// Does `work` for each job on the threads of rayon's current pool, and gives the results to `take`
/// on this thread, in the order of the jobs. It stops at the first error that `take` returns.
pub fn in_order<Job: Send, Done: Send, E>(
    mut jobs: impl ExactSizeIterator<Item = Job>,
    work: impl Fn(Job) -> Done + Sync,
    mut take: impl FnMut(Done) -> Result<(), E>,
) -> Result<(), E> {
    if jobs.len() <= 1 || rayon::current_num_threads() == 1 {
        return jobs.try_for_each(|job| take(work(job)));
    }
    let (work, most) = (&work, JOBS_A_THREAD * rayon::current_num_threads());
    rayon::in_place_scope_fifo(|scope| {
        let mut started = VecDeque::new();
        loop {
            for job in jobs.by_ref().take(most - started.len()) {
                let (sender, receiver) = sync_channel(1);
                // After an error, nothing waits for the result.
                scope.spawn_fifo(move |_| drop(sender.send(work(job))));
                started.push_back(receiver);
            }
            // If a job has panicked, the scope passes that on as it ends.
            match started.pop_front().and_then(work_until_received) {
                Some(done) => take(done)?,
                None => return Ok(()),
            }
        }
    })
}

/// Does the pool's other jobs while it waits. It gives `None` if the sender has panicked.
fn work_until_received<T>(receiver: Receiver<T>) -> Option<T> {
    loop {
        match receiver.try_recv() {
            Err(TryRecvError::Empty) if rayon::yield_now() == Some(Yield::Executed) => {}
            Ok(done) => return Some(done),
            Err(_) => return receiver.recv().ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    #[test]
    fn results_come_in_order_and_an_error_stops_the_work() {
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
            let (worked, mut taken) = (AtomicUsize::new(0), Vec::new());
            let work = |job: usize| {
                worked.fetch_add(1, Relaxed);
                job
            };
            let take = |job| {
                taken.push(job);
                if job == 500 { Err(job) } else { Ok(()) }
            };
            let outcome = (pool.build().unwrap()).install(|| in_order(0..1000, work, take));
            assert_eq!((outcome, taken), (Err(500), Vec::from_iter(0..=500)));
            assert!(worked.into_inner() <= 500 + JOBS_A_THREAD * threads);
        }
    }
}

//! The tiles that wait for a crew, lowest key first, and the end of its search.
//!
//! A thread comes here once for a few visits, to *trade*: it posts the tiles that it has woken, and takes
//! some more. The search is over when no tile waits and no thread holds any, since only a visit can wake
//! one. One thread, the *leader*, also collects the tally of everyone's work.

use super::sync::{Condvar, Mutex, MutexGuard};
use crate::model::monitor::REPORT_EVERY;
use crate::search::budget::{Stop, Work};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::PoisonError;

/// The most tiles that a thread takes at once. More would be visited further out of their order.
const BATCH: usize = 8;

pub struct Agenda {
    state: Mutex<State>,
    changed: Condvar,
    threads: usize,
}

#[derive(Default)]
struct State {
    /// [Packed](crate::search::tile_queue::pack) keys and tiles. Some are stale.
    heap: BinaryHeap<Reverse<u128>>,
    /// How many threads hold tiles, and how many sleep for want of any.
    busy: usize,
    asleep: usize,
    /// The work that the leader has not collected yet.
    tally: Work,
    stop: Option<Stop>,
}

/// What one thread holds between trades.
#[derive(Default)]
pub struct Hand {
    /// The entries to visit, the next one last.
    pub taken: Vec<u128>,
    /// The entries to post.
    pub woken: Vec<u128>,
    /// Before a trade, this thread's work since the last. After it, for the leader, everyone's.
    pub work: Work,
    /// How many tiles were left waiting at the last trade.
    pub waiting: usize,
    is_busy: bool,
}

impl Agenda {
    pub fn new(threads: usize) -> Self {
        Self {
            state: Mutex::new(State::default()),
            changed: Condvar::new(),
            threads,
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds entries before the threads start.
    pub fn post(&self, entries: Vec<u128>) {
        self.lock().heap = entries.into_iter().map(Reverse).collect();
    }

    /// Trades once all of a hand's tiles are visited, and waits for more. Returns false at the end of
    /// the search. The leader comes back with none if a report is due.
    pub fn trade(&self, hand: &mut Hand, is_leader: bool) -> Result<bool, Stop> {
        let mut state = self.lock();
        state.busy -= usize::from(std::mem::take(&mut hand.is_busy));
        state.tally.add(std::mem::take(&mut hand.work));
        (state.heap.try_reserve(hand.woken.len())).map_err(|_| Stop::OutOfMemory)?;
        for entry in hand.woken.drain(..) {
            state.heap.push(Reverse(entry));
        }
        let is_due = |state: &State| state.tally.tile_units >= REPORT_EVERY;
        let is_over = |state: &State| state.heap.is_empty() && state.busy == 0;
        loop {
            if let Some(stop) = state.stop {
                return Err(stop);
            } else if !state.heap.is_empty() || is_over(&state) || (is_leader && is_due(&state)) {
                break;
            }
            state.asleep += 1;
            state = (self.changed.wait(state)).unwrap_or_else(PoisonError::into_inner);
            state.asleep -= 1;
        }
        // A narrow front is dealt out a tile at a time.
        let count = (state.heap.len() / (BATCH * self.threads)).clamp(1, BATCH);
        let heap = &mut state.heap;
        (hand.taken).extend(std::iter::from_fn(|| Some(heap.pop()?.0)).take(count));
        hand.taken.reverse();
        hand.is_busy = !hand.taken.is_empty();
        hand.waiting = state.heap.len();
        state.busy += usize::from(hand.is_busy);
        if is_leader {
            hand.work = std::mem::take(&mut state.tally);
        }
        if state.asleep > 0 && (hand.waiting > 0 || is_over(&state) || is_due(&state)) {
            self.changed.notify_all();
        }
        Ok(!is_over(&state))
    }

    /// Ends the search early. Each thread learns of it at its next trade.
    pub fn stop(&self, stop: Stop) {
        let mut state = self.lock();
        // Running out of memory loses gains, so no other engine may go on after it.
        if state.stop.is_none_or(|earlier| earlier == Stop::Work) {
            state.stop = Some(stop);
        }
        self.changed.notify_all();
    }

    /// Why the search ended early, if it did.
    pub fn outcome(&self) -> Result<(), Stop> {
        self.lock().stop.map_or(Ok(()), Err)
    }
}

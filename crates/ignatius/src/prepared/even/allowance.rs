//! The caps on building labels, and the reports of its progress.
//!
//! Only counts enter into the caps, never a clock, so a map gets the same method on every machine.

use crate::model::Error;
use crate::model::monitor::REPORT_EVERY;
use std::collections::TryReserveError;
use std::ops::ControlFlow;

/// The bytes that the labels may take for each cell. A prepared map may take 80, and the rest goes
/// to the bit grid and the components.
const BYTES_A_CELL: u64 = 75;
/// The work that building may take for each cell. A unit takes one or two nanoseconds.
const WORK_A_CELL: u64 = 1400;
/// The work that finding hubs may take for each cell of open ground, where labels gain little.
const OPEN_WORK_A_CELL: u64 = 100;
/// A smaller map is allowed as much as one of this many cells.
const FEWEST_CELLS: u64 = 200_000;
/// Labels are indexed in 31 bits, and an entry takes more than eight bytes.
const MOST_BYTES: u64 = 8 << 31;

/// Why there are no labels.
pub(super) enum Stop {
    /// They would pass a cap.
    Declined,
    /// They would take long, on ground so open that jump point search goes straight to its goal.
    Needless,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<TryReserveError> for Stop {
    fn from(error: TryReserveError) -> Self {
        Self::Failed(error.into())
    }
}

pub(super) struct Allowance<'a> {
    /// The bytes that are not yet set aside.
    bytes: u64,
    /// The cap on the work, and the work done so far.
    work: u64,
    spent: u64,
    next_report: u64,
    share: f64,
    monitor: &'a mut dyn FnMut(f64) -> ControlFlow<()>,
}

impl<'a> Allowance<'a> {
    pub fn new(cells: usize, monitor: &'a mut dyn FnMut(f64) -> ControlFlow<()>) -> Self {
        let cells = (cells as u64).max(FEWEST_CELLS);
        Self {
            bytes: (cells * BYTES_A_CELL).min(MOST_BYTES),
            work: cells * WORK_A_CELL,
            spent: 0,
            next_report: 0,
            share: 0.0,
            monitor,
        }
    }

    /// Declines if fewer than so many bytes are left. It sets none aside.
    pub fn check_room(&self, bytes: u64) -> Result<(), Stop> {
        if bytes > self.bytes {
            return Err(Stop::Declined);
        }
        Ok(())
    }

    /// Sets so many bytes aside for good, or declines.
    pub fn keep(&mut self, bytes: u64) -> Result<(), Stop> {
        self.check_room(bytes)?;
        self.bytes -= bytes;
        Ok(())
    }

    /// Gives up on the labels of open ground, if they have taken too much since the work was `before`.
    pub fn check_open_ground(&self, before: u64) -> Result<(), Stop> {
        if self.spent - before > self.work / WORK_A_CELL * OPEN_WORK_A_CELL {
            return Err(Stop::Needless);
        }
        Ok(())
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Notes that at least this share of the building is done.
    pub fn reach(&mut self, share: f64) {
        self.share = self.share.max(share);
    }

    #[inline(always)]
    pub fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.spent += work as u64;
        if self.spent < self.next_report {
            return Ok(());
        }
        self.report()
    }

    #[cold]
    fn report(&mut self) -> Result<(), Stop> {
        self.next_report = self.spent + REPORT_EVERY;
        if (self.monitor)(self.share).is_break() {
            Err(Error::Cancelled.into())
        } else if self.spent > self.work {
            Err(Stop::Declined)
        } else {
            Ok(())
        }
    }
}

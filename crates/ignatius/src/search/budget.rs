//! Counts a search's work, to hand over from sweeps to a queue and to report progress.
//!
//! Sweeps earn an allowance for each cell that they reach, a fraction of what a queue would spend
//! on it, and pay for each visit and sweep. When they run into debt, a queue goes on from their
//! distances. So no grid costs more than the queue's time plus that fraction. Only counts enter into
//! this, never a clock: the choice is the same on every machine.

use super::query::Query;
use crate::model::Compass;
use crate::model::Error;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

pub(crate) type Monitor = Box<dyn FnMut(f64) -> ControlFlow<()> + Send>;

/// A search's monitor, if it has one. Nothing is locked, since the borrow is exclusive.
#[inline]
pub(crate) fn monitor_in(kept: &mut Option<Mutex<Monitor>>) -> Option<&mut Monitor> {
    Some(
        kept.as_mut()?
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner),
    )
}

/// The work between two calls of the monitor: about a millisecond.
pub(super) const REPORT_EVERY: u64 = 1_000_000;
/// The work of one cell of a ripple.
const RIPPLE_UNITS: u64 = 30;
/// What a slice pays for loading a tile and offering its borders, besides the sweeps.
const VISIT_UNITS: u64 = 200;

/// Why an engine stopped before the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// A distance does not fit its lanes.
    Range,
    /// It has done more work than a queue would have.
    Work,
    /// The field has grown so large that a [crew](super::crew) should take it over.
    Large,
    /// Its [slice](Account::slice) is used up. The same engine can go on from where it is.
    Slice,
    Cancelled,
    OutOfMemory,
}

impl From<Error> for Stop {
    #[inline(always)]
    fn from(error: Error) -> Self {
        debug_assert!(matches!(error, Error::Cancelled | Error::OutOfMemory));
        if matches!(error, Error::Cancelled) {
            Self::Cancelled
        } else {
            Self::OutOfMemory
        }
    }
}

/// What a search has done since its reset. A unit of work is about five cycles with AVX2.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    /// The work of the sweeps and their ripples.
    pub tile_units: u64,
    pub tile_visits: u64,
    /// Cells that the sweeps reached.
    pub swept: u64,
    /// Cells that gained between visits.
    pub rippled: u64,
    /// Cells that a queue expanded.
    pub expansions: u64,
}

impl Work {
    pub(super) fn add(&mut self, other: Self) {
        self.tile_units += other.tile_units;
        self.tile_visits += other.tile_visits;
        self.swept += other.swept;
        self.rippled += other.rippled;
        self.expansions += other.expansions;
    }
}

/// Calls a monitor now and then during long work.
pub(crate) struct Progress<'a> {
    monitor: Option<&'a mut Monitor>,
    total: usize,
    until_report: u64,
}

impl<'a> Progress<'a> {
    /// The work is over when `total` things are done.
    pub fn new(monitor: Option<&'a mut Monitor>, total: usize) -> Self {
        Self {
            monitor,
            total,
            until_report: REPORT_EVERY,
        }
    }

    /// Records `units` of work, after which `done` things are done. Fails if cancelled.
    #[inline(always)]
    pub fn advance(&mut self, units: u64, done: u64) -> Result<(), Error> {
        self.until_report = self.until_report.saturating_sub(units);
        if self.until_report == 0 && self.report(done).is_break() {
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    #[cold]
    fn report(&mut self, done: u64) -> ControlFlow<()> {
        self.until_report = REPORT_EVERY;
        let share = (done as f64 / self.total as f64).min(1.0);
        self.monitor
            .as_mut()
            .map_or(ControlFlow::Continue(()), |monitor| monitor(share))
    }
}

/// The units of work that the sweeps earn for each cell that they reach, before the bonus for a
/// wide front. It grows with what a queue would spend on the cell.
fn allowance(query: &Query) -> u64 {
    let table = query.ahead();
    match table.compass {
        Compass::Four if query.is_node_weighted => 5,
        Compass::Four => 12,
        Compass::Eight => 22,
        // Here a queue prices each move by the general rule.
        _ => 16 + 5 * table.moves.len() as u64,
    }
}

/// The work that the sweeps may do before they have earned any. A search that has handed over to a
/// queue never returns to the sweeps, so on a larger grid they get longer to find open ground.
pub(super) fn first_credit(query: &Query) -> i64 {
    let cells = query.ahead().shape.len() as u64;
    let cells_in_advance = (cells / 16).clamp(400, 2000) + cells / 64;
    (allowance(query) * cells_in_advance) as i64
}

/// The work that an engine may still do.
#[derive(Clone, Copy, Default)]
pub(super) struct Account {
    /// What the sweeps have left to spend.
    pub credit: i64,
    /// What any engine has left before it must pause.
    pub slice: i64,
}

impl Account {
    /// For a run that never pauses.
    pub fn new(query: &Query, credit: i64) -> Self {
        // No queue knows about turns or triangles, so those sweeps never hand over.
        let credit = if query.model.goes_by_steps() {
            credit
        } else {
            i64::MAX
        };
        Self {
            credit,
            slice: i64::MAX,
        }
    }
}

pub(super) struct WorkBudget<'a> {
    work: &'a mut Work,
    progress: Progress<'a>,
    account: &'a mut Account,
    allowance: u64,
    /// The sweeps stop when they have reached this many cells.
    large: u64,
}

impl<'a> WorkBudget<'a> {
    pub fn new(
        query: &Query,
        account: &'a mut Account,
        large: u64,
        work: &'a mut Work,
        monitor: Option<&'a mut Monitor>,
    ) -> Self {
        let progress = Progress::new(monitor, query.ahead().shape.len());
        Self {
            work,
            progress,
            account,
            allowance: allowance(query),
            large,
        }
    }

    /// Records `count` finished visits that reached `cells` for the first time, with `waiting` tiles
    /// left.
    #[inline(always)]
    pub fn visits(
        &mut self,
        count: u64,
        units: u64,
        cells: u64,
        waiting: usize,
    ) -> Result<(), Stop> {
        self.work.tile_visits += count;
        self.work.tile_units += units;
        self.work.swept += cells;
        self.progress.advance(units, self.work.swept)?;
        // Queues slow down as the front grows: the heap gets deeper, and both miss the cache.
        // So the allowance counts for 3/4 with no tile waiting, and 1/4 more for each doubling.
        let quarters = 2 + u64::from((waiting + 2).ilog2());
        let earned = cells * self.allowance * quarters / 4;
        let Account { credit, slice } = self.account;
        *credit = credit.saturating_add(earned as i64 - units as i64);
        *slice -= (units + count * VISIT_UNITS) as i64;
        match waiting {
            1.. if *credit < 0 => Err(Stop::Work),
            1.. if self.work.swept >= self.large => Err(Stop::Large),
            1.. if *slice <= 0 => Err(Stop::Slice),
            _ => Ok(()),
        }
    }

    /// Charges the sweeps for ripples through `cells`.
    #[inline(always)]
    pub fn ripple(&mut self, cells: u64) {
        self.work.rippled += cells;
        self.work.tile_units += RIPPLE_UNITS * cells;
        self.account.credit -= (RIPPLE_UNITS * cells) as i64;
        self.account.slice -= (RIPPLE_UNITS * cells) as i64;
    }

    /// Records that a queue expanded `cells`, at about `units` each.
    #[inline(always)]
    pub fn expand(&mut self, units: u64, cells: u64) -> Result<(), Stop> {
        self.work.expansions += cells;
        self.progress
            .advance(units * cells, self.work.swept + self.work.expansions)?;
        self.spend(units * cells)
    }

    /// Takes work from the slice alone.
    #[inline(always)]
    pub fn spend(&mut self, units: u64) -> Result<(), Stop> {
        self.account.slice -= units as i64;
        match self.account.slice {
            ..=0 => Err(Stop::Slice),
            _ => Ok(()),
        }
    }

    /// How many cells a queue must expand, at `units` each, to use up the slice. It is at least one.
    #[inline(always)]
    pub fn cells_left(&self, units: u64) -> u64 {
        (self.account.slice.max(1) as u64).div_ceil(units)
    }
}

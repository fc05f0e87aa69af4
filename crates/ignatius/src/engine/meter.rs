//! Counts a search's work, to hand over from tiles to a queue and to report progress.
//!
//! Tile sweeps earn an allowance for each cell that they reach, a fraction of what the queue
//! would spend on it, and pay for each visit and sweep. When they run into debt, the queue starts
//! afresh. So no grid costs more than the queue's time plus that fraction. Only counts enter into
//! this, never a clock: the choice is the same on every machine.

use super::{Plan, Stop};
use crate::{Error, Grid};
use std::ops::ControlFlow;

pub(crate) type Monitor = Box<dyn FnMut(f64) -> ControlFlow<()> + Send>;

/// The work between two calls of the monitor.
const REPORT_EVERY: u64 = 1_000_000;

/// Work is counted in units of about five cycles with AVX2.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub tile_units: u64,
    pub tile_visits: u64,
    /// Cells that gained between visits.
    pub rippled: u64,
    /// Cells that a queue expanded.
    pub expansions: u64,
}

pub(super) struct Meter<'a> {
    work: &'a mut Work,
    monitor: Option<&'a mut Monitor>,
    cells: usize,
    reached: u64,
    until_report: u64,
    /// What the tiles have left to spend.
    credit: i64,
    /// What they earn for each cell reached, on a narrow front.
    allowance: u64,
}

impl<'a> Meter<'a> {
    pub fn new(
        grid: &Grid,
        plan: &Plan,
        work: &'a mut Work,
        monitor: Option<&'a mut Monitor>,
        may_hand_over: bool,
    ) -> Self {
        let allowance = match (plan.simple, plan.model.moves) {
            (true, _) => 5,
            (false, 4) => 12,
            (false, _) => 22,
        };
        // A queue has to prepare the whole grid, which a short search should never pay for.
        let cells = grid.len() as u64;
        let advance = allowance * ((cells / 16).clamp(400, 2000) + cells / 64);
        let credit = if may_hand_over {
            advance as i64
        } else {
            i64::MAX / 2
        };
        Self {
            work,
            monitor,
            cells: grid.len(),
            reached: 0,
            until_report: REPORT_EVERY,
            credit,
            allowance,
        }
    }

    /// Records a visit to a tile that reached `cells` for the first time, with `waiting` tiles left.
    #[inline(always)]
    pub fn visit(&mut self, units: u64, cells: u64, waiting: usize) -> Result<(), Stop> {
        self.work.tile_visits += 1;
        self.work.tile_units += units;
        self.progress(units, cells)?;
        // Queues slow down as the front grows: the heap gets deeper, and both miss the cache.
        let quarters = 2 + u64::from((waiting + 2).ilog2());
        self.credit += (cells * self.allowance * quarters / 4) as i64 - units as i64;
        if self.credit < 0 {
            Err(Stop::Work)
        } else {
            Ok(())
        }
    }

    /// Charges the tiles for a ripple through `cells`, at about `units` each.
    #[inline(always)]
    pub fn ripple(&mut self, units: u64, cells: u64) {
        self.work.rippled += cells;
        self.work.tile_units += units * cells;
        self.credit -= (units * cells) as i64;
    }

    /// Records that a queue expanded `cells`, at about `units` each.
    #[inline(always)]
    pub fn expand(&mut self, units: u64, cells: u64) -> Result<(), Stop> {
        self.work.expansions += cells;
        self.progress(units * cells, cells)
    }

    #[inline(always)]
    fn progress(&mut self, units: u64, cells: u64) -> Result<(), Stop> {
        self.reached += cells;
        self.until_report = self.until_report.saturating_sub(units);
        if self.until_report == 0 {
            self.report()
        } else {
            Ok(())
        }
    }

    #[cold]
    fn report(&mut self) -> Result<(), Stop> {
        self.until_report = REPORT_EVERY;
        let share = (self.reached as f64 / self.cells as f64).min(1.0);
        match self.monitor.as_mut().map(|monitor| monitor(share)) {
            Some(ControlFlow::Break(())) => Err(Error::Cancelled.into()),
            _ => Ok(()),
        }
    }
}

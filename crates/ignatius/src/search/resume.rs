//! Going on from a search after its weights or seeds have changed.

use super::budget::{Stop, Work};
use super::distances::{Width, with_pages};
use super::driver::{Engine, Search};
use super::page::Page;
use super::query::Query;
use super::run::Problem;
use crate::model::{BLANK, Cell, Error, tile_of, within};

impl Search {
    /// Picks the fastest engine that can take the distances of `old` for those of `new`, which is
    /// on the same grid. Returns false if none can.
    pub fn resume(&mut self, old: &Query, new: &Query) -> bool {
        let width = self.distances.pages.width();
        let suits = |engine: &Engine| engine.width() == width && engine.can_start(new);
        let Some(engine) = Engine::ALL.into_iter().find(suits) else {
            return false;
        };
        (self.engine, self.work) = (engine, Work::default());
        new.measures_like(old)
    }

    /// Makes a reached cell unreached. Its neighbours must then [seed](Self::seed) it again.
    pub fn raise(&mut self, cell: Cell) {
        let slot = self.distances.tiles.slot(tile_of(cell));
        with_pages!(&mut self.distances.pages, pages => pages[slot].clear(within(cell)));
        if let Some(status) = self.queue.status.get_mut(slot) {
            status.reached = status.reached.saturating_sub(1);
        }
    }

    /// Has the next run read a cell's weight anew. The 16-bit sweeps keep some, as does a paused queue.
    pub fn reprice(&mut self, cell: Cell) -> Result<(), Error> {
        if self.is_paused {
            self.heap.forget_walls();
            if self.engine == Engine::Buckets {
                self.buckets.note_edit(&self.distances.tiles, cell)?;
            }
        }
        let slot = self.distances.tiles.slot(tile_of(cell));
        if slot != BLANK && self.engine.width() == Width::U16 {
            self.queue.wake(slot, f64::NEG_INFINITY)?.dirty.add(cell);
        }
        Ok(())
    }

    /// Runs the present engine, and returns whether it finished. Sweeps stop after `units` of work,
    /// beyond what they earn by reaching cells.
    pub fn run_within(&mut self, problem: &Problem<'_>, units: u64) -> Result<bool, Error> {
        match self.run_engine(problem, units as i64) {
            Ok(()) => Ok(true),
            Err(Stop::Range | Stop::Work | Stop::Large | Stop::Slice) => Ok(false),
            Err(Stop::Cancelled) => Err(Error::Cancelled),
            Err(Stop::OutOfMemory) => Err(Error::OutOfMemory),
        }
    }

    /// About how much work the search has done.
    pub fn units(&self) -> u64 {
        let expansion = if self.engine == Engine::Buckets {
            4
        } else {
            40
        };
        self.work.tile_units + self.work.expansions * expansion
    }
}

//! Repairing distances after an edit: raise, seed, then run.
//!
//! [`Mender`] does the first two. This decides when that is worth it.

use crate::edits::EDIT_UNITS;
use crate::grid::Grid;
use crate::model::{Cell, Cost, Error, count_work, memory};
use crate::search::{Distances, Mender, Mending, Problem, Query, Search};
use crate::weights::Weights;

/// A repair may always do this much work, which is about what starting a search takes.
const LEAST_UNITS: u64 = 2000;

/// A cell whose weight changed, or an end of a link that came or went.
pub(super) struct Change {
    pub cell: Cell,
    /// No step gets dearer as a weight falls or a wall opens, so only then may distances rise.
    pub is_dearer: bool,
}

impl Change {
    /// Sets a weight, and notes the change if it is one.
    pub fn make(
        grid: &mut Grid,
        cell: Cell,
        weight: Cost,
        changes: &mut Vec<Self>,
    ) -> Result<(), Error> {
        count_work(EDIT_UNITS)?;
        let old = grid.get(cell);
        if grid.class(cell).is_some_and(|held| held == weight) {
            return Ok(());
        }
        grid.set(cell, weight)?;
        let is_dearer = match (old, grid.get(cell)) {
            (old, new) if old == new => return Ok(()),
            (Some(old), Some(new)) => new > old,
            (old, _) => old.is_some(),
        };
        memory::push(changes, Self { cell, is_dearer })
    }
}

#[derive(Default)]
pub(crate) struct Repairer {
    search: Search,
    /// The work that the last search from nothing took, and whether sweeps did all of it.
    fresh_units: u64,
    was_swept: bool,
    mender: Mender,
    /// How many searches started from nothing.
    pub fresh_searches: u64,
    /// Repairs however much work it is.
    #[cfg(test)]
    pub is_stubborn: bool,
}

impl Repairer {
    /// The distances of `query`, given those of an `old` one before the `changes`.
    pub(super) fn repair(
        &mut self,
        weights: &Weights,
        query: &Query,
        old: Option<(Query, Distances)>,
        changes: &[Change],
    ) -> Result<Distances, Error> {
        let (problem, mut is_repaired) = (Problem::new(query, weights, None), false);
        if let Some((old, distances)) = old {
            self.search.distances = distances;
            is_repaired =
                self.search.resume(&old, query) && self.try_repair(&problem, &old, changes)?;
        }
        if !is_repaired {
            self.search.solve(&problem)?;
            (self.fresh_units, self.was_swept) = (self.search.units(), self.search.engine.sweeps());
            self.fresh_searches += 1;
        }
        Ok(std::mem::take(&mut self.search.distances))
    }

    /// Gives up, and returns false, once a new search would have been quicker. Raising and running
    /// may each take a share of its work, so that all three together stay below twice that.
    fn try_repair(
        &mut self,
        problem: &Problem<'_>,
        old: &Query,
        changes: &[Change],
    ) -> Result<bool, Error> {
        let units = self.fresh_units + LEAST_UNITS;
        #[cfg(test)]
        let units = if self.is_stubborn {
            u64::MAX / 4
        } else {
            units
        };
        let query = problem.query;
        self.mender.clear();
        for change in changes {
            count_work(EDIT_UNITS)?;
            self.mender.note(change.cell, change.is_dearer)?;
        }
        let mut kept_seeds = 0;
        for seed in &old.seeds {
            let is_kept = query
                .seed_at(seed.cell)
                .is_some_and(|new| query.seeds[new].raw <= seed.raw);
            kept_seeds += usize::from(is_kept);
            if !is_kept {
                self.mender.suspect(seed.cell)?;
            }
        }
        if kept_seeds == 0 && old.seeds.len() + query.seeds.len() > 0 {
            return Ok(false);
        }
        let mut work = i64::MAX;
        if self
            .mender
            .mend(&mut self.search, problem, units / 6, &mut work)?
            == Mending::GaveUp
        {
            return Ok(false);
        }
        if self.was_swept {
            self.search.run_within(problem, units / 3)
        } else {
            self.search.run(problem).map(|()| true)
        }
    }
}

//! Repairing distances after an edit: raise, seed, then run.
//!
//! A search can only lower distances. So first every distance that may now be too low is *raised*
//! to "unreached". Those cells, and the ones around the edit, are then seeded with the best that
//! their neighbours offer, and the search runs on. It ends where no step lowers anything, and only
//! one set of distances that are the costs of real routes is like that: a new field's.

use crate::grid::Grid;
use crate::model::{Cell, Cost, Crossing, Error, Step, Total, memory};
use crate::search::{Distances, Problem, Query, Search, with_table};
use crate::weights::{FromWeight, Graph, Weights};

/// The work of looking at one step, in the units of a search's work.
const STEP_UNITS: u64 = 3;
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
    /// Cells to check, and cells to seed.
    suspects: Vec<Cell>,
    unsettled: Vec<Cell>,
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
        let (query, graph) = (problem.query, problem.graph);
        // A raised cell has its steps looked at three times: to check it, to check its children,
        // and to seed it.
        let most_cells = (units / 6 / (3 * STEP_UNITS * graph.table.moves.len() as u64)) as usize;
        self.suspects.clear();
        self.unsettled.clear();
        for change in changes {
            let first = self.unsettled.len();
            ends_of_steps_near(graph, change.cell, &mut self.unsettled)?;
            if change.is_dearer {
                self.suspects.try_reserve(self.unsettled.len() - first)?;
                self.suspects.extend(&self.unsettled[first..]);
            }
            if self.unsettled.len() > most_cells + 64 {
                return Ok(false);
            }
        }
        let mut kept_seeds = 0;
        for seed in &old.seeds {
            let is_kept = query
                .seed_at(seed.cell)
                .is_some_and(|new| query.seeds[new].raw <= seed.raw);
            kept_seeds += usize::from(is_kept);
            if !is_kept {
                memory::push(&mut self.suspects, seed.cell)?;
            }
        }
        if kept_seeds == 0 && old.seeds.len() + query.seeds.len() > 0 {
            return Ok(false);
        }
        let (most_cells, back) = (most_cells + 64, graph.with_table(query.back()));
        while let Some(cell) = self.suspects.pop() {
            let loses = with_table!(&self.search.distances, table => {
                loses_support(problem, cell, |cell| table.get(cell), &mut self.suspects)?
            });
            if loses {
                self.search.raise(cell);
                memory::push(&mut self.unsettled, cell)?;
                if self.unsettled.len() > most_cells {
                    return Ok(false);
                }
            }
        }

        for change in changes {
            self.search.reprice(change.cell)?;
        }
        for seed in &query.seeds {
            self.search.seed(problem, seed.cell, seed.raw)?;
        }
        for &cell in &self.unsettled {
            let offer = with_table!(&self.search.distances, table => best_offer(back, cell, |cell| table.get(cell)));
            if let Some(offer) =
                offer.filter(|&offer| query.totals.limit.is_none_or(|limit| offer <= limit))
            {
                self.search.seed(problem, cell, offer)?;
            }
        }
        if self.was_swept {
            self.search.run_within(problem, units / 3)
        } else {
            self.search.run(problem).map(|()| true)
        }
    }
}

/// Lists a cell, and the ends of all the steps whose cost depends on its weight: those that leave
/// it, and those that pass it.
fn ends_of_steps_near(graph: Graph<'_>, cell: Cell, list: &mut Vec<Cell>) -> Result<(), Error> {
    let (table, first) = (graph.table, list.len());
    let mut add = |end: Cell| match table.shape.contains(end)
        && !list[first..].iter().take(64).any(|&known| known == end)
    {
        true => memory::push(list, end),
        false => Ok(()),
    };
    add(cell)?;
    for step in table.steps_from(cell) {
        add(table.after(cell, step))?;
    }
    for (index, known) in table.moves.iter().enumerate() {
        if known.crossing != Crossing::Free {
            for (down, right) in table.rule(index).passed() {
                add(table.shifted(cell, (known.offset.0 - down, known.offset.1 - right)))?;
            }
        }
    }
    Ok(())
}

/// The distance after a step of some table, as an engine would find it.
#[inline(always)]
fn after_step<T: Total + FromWeight>(
    graph: Graph<'_>,
    from: Cell,
    step: Step,
    to: Cell,
    distance: T,
) -> T {
    let cost: T = graph.inlined_cost(from, step, to);
    distance.plus(cost).min(T::TOO_DEAR).gated(cost)
}

/// Whether a reached cell's distance has lost its support. If so, it lists the cells that this one
/// may have supported.
///
/// A distance is supported by a seed, or by a step from a *lower* distance that gives no more. Free
/// steps do not count, since cells could then support each other in a circle.
#[inline(always)]
fn loses_support<T: Total + FromWeight>(
    problem: &Problem<'_>,
    cell: Cell,
    distance_of: impl Fn(Cell) -> T,
    suspects: &mut Vec<Cell>,
) -> Result<bool, Error> {
    let (query, ahead, distance) = (problem.query, problem.graph, distance_of(cell));
    if distance == T::UNREACHED {
        return Ok(false);
    }
    let back = ahead.with_table(query.back());
    let supports = |step| {
        back.table.target(cell, step).is_some_and(|parent| {
            let before = distance_of(parent);
            before < distance && after_step(back, cell, step, parent, before) <= distance
        })
    };
    let is_seeded = || {
        query
            .seed_at(cell)
            .is_some_and(|seed| T::from_cost(query.seeds[seed].raw) <= distance)
    };
    if ahead.number::<T>(cell) < T::UNREACHED
        && (back.table.steps_from(cell).any(supports) || is_seeded())
    {
        return Ok(false);
    }
    for step in ahead.table.steps_from(cell) {
        if let Some(child) = ahead.table.target(cell, step) {
            let known = distance_of(child);
            if distance <= known
                && known < T::UNREACHED
                && after_step(ahead, cell, step, child, distance) <= known
            {
                memory::push(suspects, child)?;
            }
        }
    }
    Ok(true)
}

/// The least distance that a step into an open cell gives it, if that is lower than it has.
#[inline(always)]
fn best_offer<T: Total + FromWeight>(
    back: Graph<'_>,
    cell: Cell,
    distance_of: impl Fn(Cell) -> T,
) -> Option<Cost> {
    back.weight(cell)?;
    let known = distance_of(cell);
    let mut best = known;
    for step in back.table.steps_from(cell) {
        if let Some(parent) = back.table.target(cell, step) {
            let before = distance_of(parent);
            if before < best {
                best = best.min(after_step(back, cell, step, parent, before));
            }
        }
    }
    (best < known).then(|| best.to_cost())
}

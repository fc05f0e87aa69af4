//! Making a search's distances true again after an edit, so that it can run on.
//!
//! A search can only lower distances. So first every distance that may now be too low is *raised*
//! to "unreached". Those cells, and the ones around the edit, are then seeded with the best that
//! their neighbours offer, and the search runs on. It ends where no step lowers anything, and only
//! one set of distances that are the costs of real routes is like that: a new search's.
//!
//! The search may be finished, as a live field's is, or paused between two slices.

use super::distances::with_table;
use super::driver::Search;
use super::run::Problem;
use crate::model::{Cell, Cost, Crossing, Error, Step, Total, memory};
use crate::weights::{FromWeight, Graph};

/// The work of looking at one step, in the units of a search's work.
const STEP_UNITS: u64 = 3;
/// So many cells may always be seeded again.
const LEAST_CELLS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mending {
    /// The search can run on.
    Done,
    /// The slice is used up. More edits may be noted before the next.
    Paused,
    /// A new search would be quicker, or a goal has lost the distance that cut this one short.
    GaveUp,
}

/// Each list is emptied before the next is taken up.
#[derive(Default)]
pub(crate) struct Mender {
    /// Cells that were edited, each with whether steps may have got dearer there.
    edited: Vec<(Cell, bool)>,
    /// Cells whose distances may be too low.
    suspects: Vec<Cell>,
    /// Cells to seed, from position `seeded` on.
    unsettled: Vec<Cell>,
    seeded: usize,
}

impl Mender {
    pub fn clear(&mut self) {
        self.edited.clear();
        self.suspects.clear();
        self.unsettled.clear();
        self.seeded = 0;
    }

    pub fn is_idle(&self) -> bool {
        self.edited.is_empty() && self.suspects.is_empty() && self.unsettled.is_empty()
    }

    /// Notes a cell whose weight changed, or an end of a link that came or went.
    pub fn note(&mut self, cell: Cell, is_dearer: bool) -> Result<(), Error> {
        memory::push(&mut self.edited, (cell, is_dearer))
    }

    /// Notes a cell that is no longer a seed, or is a dearer one.
    pub fn suspect(&mut self, cell: Cell) -> Result<(), Error> {
        memory::push(&mut self.suspects, cell)
    }

    /// Raises and seeds until the `work` is used up, and takes from that what it did. It gives up once it
    /// can tell that it needs more than `most` units in all.
    pub fn mend(
        &mut self,
        search: &mut Search,
        problem: &Problem<'_>,
        most: u64,
        work: &mut i64,
    ) -> Result<Mending, Error> {
        let (query, graph) = (problem.query, problem.graph);
        let cell_units = STEP_UNITS * graph.table.moves.len() as u64;
        // A raised cell has its steps looked at three times: to check it, to check its children,
        // and to seed it.
        let most_cells = (most / (3 * cell_units))
            .try_into()
            .unwrap_or(usize::MAX)
            .saturating_add(LEAST_CELLS);
        while !self.edited.is_empty() || !self.suspects.is_empty() {
            if *work <= 0 {
                return Ok(Mending::Paused);
            }
            *work -= cell_units as i64;
            if let Some((cell, is_dearer)) = self.edited.pop() {
                search.reprice(cell)?;
                let first = self.unsettled.len();
                ends_of_steps_near(graph, cell, &mut self.unsettled)?;
                if is_dearer {
                    self.suspects.try_reserve(self.unsettled.len() - first)?;
                    self.suspects.extend(&self.unsettled[first..]);
                }
            } else if let Some(cell) = self.suspects.pop()
                && with_table!(&search.distances, table => loses_support(problem, cell, |cell| table.get(cell), &mut self.suspects)?)
            {
                if !query.goals.at(cell).is_empty() {
                    return Ok(Mending::GaveUp);
                }
                search.raise(cell);
                memory::push(&mut self.unsettled, cell)?;
            }
            if self.unsettled.len() - self.seeded > most_cells {
                return Ok(Mending::GaveUp);
            }
        }

        for seed in &query.seeds {
            search.seed(problem, seed.cell, seed.raw)?;
        }
        let back = graph.with_table(query.back());
        while let Some(&cell) = self.unsettled.get(self.seeded) {
            if *work <= 0 {
                return Ok(Mending::Paused);
            }
            *work -= cell_units as i64;
            self.seeded += 1;
            let offer = with_table!(&search.distances, table => best_offer(back, cell, |cell| table.get(cell)));
            if let Some(offer) =
                offer.filter(|&offer| query.totals.limit.is_none_or(|limit| offer <= limit))
            {
                search.seed(problem, cell, offer)?;
            }
        }
        self.clear();
        Ok(Mending::Done)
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

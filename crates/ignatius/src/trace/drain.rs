//! Gives each cell of a plateau its step towards the nearest exit.
//!
//! It is a breadth-first search from all exits at once. A cell takes the nearest exit, and of equally
//! near ones the first, row by row. Of the steps that lead there it takes the first move, or else the
//! first link. So its choice depends only on the [`Exit`]s of its neighbours, which a block can be told.

use super::backtrack::{Backtracker, with_tracer};
use super::growth::{CELL_UNITS, Growth};
use super::parents::Tracer;
use super::steps::{ON_PLATEAU, ROOT, Steps};
use super::walk::Trail;
use crate::model::{Cell, Error, MoveTable, Progress, Step, count_work, memory};
use crate::search::{Page, with_table};
use crate::simd::AREA;
use std::collections::{HashSet, VecDeque};

/// A cell's way off its plateau. The lesser of two is preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Exit {
    /// The free steps to it.
    pub depth: u64,
    /// Its row and its column in the whole grid, side by side in one number.
    pub position: u64,
}

impl Exit {
    pub const UNKNOWN: Self = Self {
        depth: u64::MAX,
        position: 0,
    };

    /// Of a cell that is an exit itself.
    pub fn at(cell: Cell) -> Self {
        Self {
            depth: 0,
            position: (cell.row as u64) << 32 | cell.col as u64,
        }
    }
}

/// A link from a level parent that the search's own table does not list, as from another block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FreeLink {
    /// That of the parent.
    pub exit: Exit,
    /// The caller's number for it. Of two that are as good, the lower is taken.
    pub number: u32,
    pub to: Cell,
}

/// Is told of each cell that has chosen: its exit, and the number of any [`FreeLink`] that it takes.
type Found<'a> = &'a mut dyn FnMut(Cell, Exit, Option<u32>) -> Result<(), Error>;

impl Growth<'_> {
    /// `exit_of` gives the exit of a cell that has a step already or is a root. A cell that takes one of
    /// the `links` becomes a root. One from which no known exit can be reached stays on its plateau.
    pub fn drain(
        &mut self,
        exit_of: &dyn Fn(Cell) -> Exit,
        mut links: Vec<FreeLink>,
        found: Found<'_>,
        progress: &mut Progress,
    ) -> Result<(), Error> {
        if !self.has_plateau() {
            return Ok(());
        }
        links.retain(|link| link.exit != Exit::UNKNOWN);
        links.sort_unstable();
        with_tracer!(self.backtracker, tracer => {
            let shore = tracer.shore(&self.steps, exit_of, progress)?;
            tracer.flood(&mut self.steps, shore, &links, found, progress)
        })
    }
}

impl<P: Page> Tracer<'_, P> {
    /// What [`Self::flood`] would choose for one cell, by a search from there. It takes the cells that it
    /// looks at from `cells_left`, and gives up when none is.
    pub(super) fn step_to_exit(
        &self,
        start: Cell,
        cells_left: &mut usize,
    ) -> Result<Option<Step>, Error> {
        let back = self.graph.table;
        let mut seen = HashSet::from([start]);
        // Each cell comes with the first step towards it. The list stays in the flood's order of those, so a
        // cell is first met with the one that the flood prefers.
        let mut front = vec![(start, None)];
        while !front.is_empty() && front.len() <= *cells_left {
            *cells_left -= front.len();
            count_work(CELL_UNITS * front.len() as u64)?;
            let is_exit = |&&(cell, _): &&(Cell, _)| {
                self.parents_of(cell)
                    .is_none_or(|parents| !parents.is_on_plateau())
            };
            if let Some(&(_, first)) = front.iter().filter(is_exit).min() {
                return Ok(first);
            }
            for (cell, first) in std::mem::take(&mut front) {
                let mut steps = memory::gather(self.level_steps(cell))?;
                if first.is_none() {
                    sort_as_offered(back, &mut steps);
                }
                for step in steps {
                    let parent = back.after(cell, step);
                    seen.try_reserve(1)?;
                    if seen.insert(parent) {
                        memory::push(&mut front, (parent, first.or(Some(step))))?;
                    }
                }
            }
        }
        *cells_left = 0;
        Ok(None)
    }

    /// The level parents of the plateaus' cells that are not on a plateau themselves, best exit first.
    fn shore(
        &self,
        steps: &Steps,
        exit_of: &dyn Fn(Cell) -> Exit,
        progress: &mut Progress,
    ) -> Result<Vec<(Exit, Cell)>, Error> {
        let mut shore = Vec::new();
        let tiles = steps
            .codes
            .as_chunks::<AREA>()
            .0
            .iter()
            .zip(&self.distances.tiles.touched);
        for (codes, tile) in tiles.filter(|(codes, _)| codes.contains(&ON_PLATEAU)) {
            progress.advance(
                CELL_UNITS * AREA as u64,
                self.distances.tiles.touched.len() as u64,
            )?;
            for position in (0..AREA).filter(|&position| codes[position] == ON_PLATEAU) {
                let cell = tile.cell(position);
                for step in self.level_steps(cell) {
                    let parent = self.graph.table.after(cell, step);
                    if steps.codes[self.distances.place(parent)] != ON_PLATEAU {
                        memory::push(&mut shore, (exit_of(parent), parent))?;
                    }
                }
            }
        }
        shore.retain(|&(exit, _)| exit != Exit::UNKNOWN);
        shore.sort_unstable();
        shore.dedup();
        Ok(shore)
    }

    /// Goes in runs of cells that share an exit and a depth.
    fn flood(
        &self,
        steps: &mut Steps,
        shore: Vec<(Exit, Cell)>,
        mut links: &[FreeLink],
        found: Found<'_>,
        progress: &mut Progress,
    ) -> Result<(), Error> {
        let ahead = self.query.ahead();
        // Both stay sorted: the shore, and the cells that have chosen since.
        let mut queues = [VecDeque::from(shore), VecDeque::new()];
        let mut run = Vec::new();
        loop {
            let fronts = queues.iter().filter_map(|queue| Some(queue.front()?.0));
            let Some(exit) = fronts.chain(links.first().map(|link| link.exit)).min() else {
                return Ok(());
            };
            run.clear();
            for queue in &mut queues {
                while let Some((_, cell)) = queue.pop_front_if(|next| next.0 == exit) {
                    memory::push(&mut run, cell)?;
                }
            }
            progress.advance(
                CELL_UNITS * run.len() as u64,
                self.distances.tiles.touched.len() as u64,
            )?;

            let next = Exit {
                depth: exit.depth + 1,
                ..exit
            };
            let mut enqueue = |child: Cell, link: Option<u32>| {
                queues[1].try_reserve(1)?;
                queues[1].push_back((next, child));
                found(child, next, link)
            };
            let mut offer = |cell: Cell, step: Step| {
                let back = ahead.reverse(step);
                match ahead.target(cell, step) {
                    Some(child)
                        if steps.codes[self.distances.place(child)] == ON_PLATEAU
                            && self.level_steps(child).any(|level| level == back) =>
                    {
                        steps.set(self.distances.place(child), back)?;
                        enqueue(child, None)
                    }
                    _ => Ok(()),
                }
            };
            for step in 0..ahead.moves.len() as Step {
                run.iter().try_for_each(|&cell| offer(cell, step))?;
            }
            if !ahead.links.is_empty() {
                run.sort_unstable();
                for &cell in &run {
                    (ahead.links_from(cell)).try_for_each(|step| offer(cell, step))?;
                }
            }
            while let Some((link, rest)) = links.split_first().filter(|(link, _)| link.exit == exit)
            {
                let code = &mut steps.codes[self.distances.place(link.to)];
                if *code == ON_PLATEAU {
                    *code = ROOT;
                    enqueue(link.to, Some(link.number))?;
                }
                links = rest;
            }
        }
    }
}

/// Sorts steps back as the flood offers their reverses: the moves in their order, and then the links, row by row.
fn sort_as_offered(back: &MoveTable, steps: &mut [Step]) {
    steps.sort_unstable_by_key(|&step| match back.link(step) {
        None => (None, back.reverse(step)),
        Some(link) => (Some(link.to), step),
    });
}

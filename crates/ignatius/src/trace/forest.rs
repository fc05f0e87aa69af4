//! A parent and a source for every cell of a field at once.

use super::backtrack::{Backtracker, Descent, with_tracer};
use super::parents::Tracer;
use crate::model::{Cell, Error, MAX_MOVES, Step, Total, memory};
use crate::search::{Distances, Monitor, Page, Progress, with_table};
use crate::simd::Lane;
use std::collections::{HashMap, VecDeque};

/// Entries of `parents` that are not moves.
const LINK: u8 = MAX_MOVES as u8;
const ROOT: u8 = LINK + 1;
const ON_PLATEAU: u8 = LINK + 2;
const UNREACHED: u8 = LINK + 3;

const NO_SEED: u32 = u32::MAX;
/// The work of one cell in one pass.
const CELL_UNITS: u64 = 30;

/// Everything is by [place](crate::search::DistanceTable::place).
#[derive(Clone)]
pub(crate) struct Forest {
    parents: Vec<u8>,
    /// The steps of the cells whose entry is [`LINK`].
    links: HashMap<usize, Step>,
    /// Empty if there is only one seed.
    seeds: Vec<u32>,
}

/// Counts the cells of up to three passes, for a monitor.
struct Passes<'a> {
    progress: Progress<'a>,
    done: u64,
}

impl Passes<'_> {
    #[inline(always)]
    fn count(&mut self) -> Result<(), Error> {
        self.done += 1;
        self.progress.advance(CELL_UNITS, self.done)
    }
}

impl Forest {
    pub fn new(backtracker: Backtracker<'_>, monitor: Option<&mut Monitor>) -> Result<Self, Error> {
        with_tracer!(backtracker, tracer => Self::grow(&tracer, backtracker.distances, monitor))
    }

    fn grow<P: Page>(
        tracer: &Tracer<'_, P>,
        distances: &Distances,
        monitor: Option<&mut Monitor>,
    ) -> Result<Self, Error> {
        let table = &tracer.distances;
        let limit = tracer
            .query
            .totals
            .limit
            .map_or(Lane::UNREACHED, Total::from_cost);
        let reached = || {
            distances
                .covered()
                .filter(|&cell| table.get(cell) < Lane::UNREACHED && table.get(cell) <= limit)
        };
        let passes = &mut Passes {
            progress: Progress::new(monitor, 3 * table.places()),
            done: 0,
        };
        let mut forest = Self {
            parents: memory::filled(table.places(), UNREACHED)?,
            links: HashMap::new(),
            seeds: Vec::new(),
        };
        let mut has_plateau = false;
        for cell in reached() {
            passes.count()?;
            let place = table.place(cell);
            match tracer.descent(cell) {
                Descent::By(step) => forest.set_parent(place, step)?,
                Descent::Root => forest.parents[place] = ROOT,
                Descent::OnPlateau => (forest.parents[place], has_plateau) = (ON_PLATEAU, true),
            }
        }
        if has_plateau {
            forest.drain_plateaus(tracer, reached(), passes)?;
        }
        if tracer.query.seeds.len() > 1 {
            forest.label(tracer, reached(), passes)?;
        }
        Ok(forest)
    }

    /// The step from a reached cell to its parent, or `None` at a root.
    #[inline]
    pub fn parent(&self, place: usize) -> Option<Step> {
        match self.parents[place] {
            step @ ..LINK => Some(step.into()),
            LINK => Some(self.links[&place]),
            _ => None,
        }
    }

    /// The seed at the root of a reached cell.
    pub fn seed(&self, place: usize) -> usize {
        self.seeds[place] as usize
    }

    #[inline(always)]
    fn set_parent(&mut self, place: usize, step: Step) -> Result<(), Error> {
        self.parents[place] = step.min(LINK.into()) as u8;
        if self.parents[place] == LINK {
            self.links.try_reserve(1)?;
            self.links.insert(place, step);
        }
        Ok(())
    }

    /// Points each plateau cell at its nearest exit, by a breadth-first search from all of them.
    fn drain_plateaus<P: Page>(
        &mut self,
        tracer: &Tracer<'_, P>,
        reached: impl Iterator<Item = Cell>,
        passes: &mut Passes<'_>,
    ) -> Result<(), Error> {
        let (table, ahead) = (&tracer.distances, tracer.query.ahead());
        // The cell that a step leads to, if it has no parent yet and may take that one.
        let child = |parents: &[u8], cell: Cell, step: Step| {
            ahead
                .target(cell, step)
                .filter(|&child| parents[table.place(child)] == ON_PLATEAU)
                .filter(|&child| {
                    let distance = table.get(child);
                    let mut level =
                        tracer.level_steps(child, distance, tracer.parents(child, distance).level);
                    level.any(|back| back == ahead.reverse(step))
                })
        };
        let mut queue = VecDeque::new();
        for cell in reached {
            passes.count()?;
            if self.parents[table.place(cell)] <= ROOT
                && ahead
                    .steps_from(cell)
                    .any(|step| child(&self.parents, cell, step).is_some())
            {
                queue.try_reserve(1)?;
                queue.push_back(cell);
            }
        }
        while let Some(cell) = queue.pop_front() {
            passes.progress.advance(CELL_UNITS, passes.done)?;
            for step in ahead.steps_from(cell) {
                if let Some(child) = child(&self.parents, cell, step) {
                    self.set_parent(table.place(child), ahead.reverse(step))?;
                    queue.try_reserve(1)?;
                    queue.push_back(child);
                }
            }
        }
        Ok(())
    }

    /// Follows each cell's parents to one that has a seed, then gives that seed to all on the way.
    fn label<P: Page>(
        &mut self,
        tracer: &Tracer<'_, P>,
        reached: impl Iterator<Item = Cell>,
        passes: &mut Passes<'_>,
    ) -> Result<(), Error> {
        let table = &tracer.distances;
        self.seeds = memory::filled(table.places(), NO_SEED)?;
        let mut path = Vec::new();
        for mut cell in reached {
            passes.count()?;
            let seed = loop {
                let place = table.place(cell);
                if self.seeds[place] != NO_SEED {
                    break self.seeds[place];
                }
                memory::push(&mut path, place)?;
                match self.parent(place) {
                    Some(step) => cell = tracer.graph.table.after(cell, step),
                    None => break tracer.query.seed_at(cell).expect("a root is a seed") as u32,
                }
            };
            path.drain(..).for_each(|place| self.seeds[place] = seed);
        }
        Ok(())
    }
}

//! A parent and a source for every cell of a field at once.

use super::Distances;
use super::distances::Table;
use super::trail::Tracer;
use crate::step::{MOVES, Total, each_bit};
use crate::{Cell, Error, memory};
use std::collections::VecDeque;

/// Entries of `parents` that are not moves.
const ROOT: u8 = 8;
const ON_PLATEAU: u8 = 9;
const UNREACHED: u8 = 10;

const NO_SEED: u32 = u32::MAX;

/// Both lists are indexed by place.
pub(crate) struct Forest {
    parents: Vec<u8>,
    /// Empty if there is only one seed.
    seeds: Vec<u32>,
}

impl Forest {
    pub(super) fn new<D: Table>(
        tracer: &Tracer<'_, D>,
        distances: &Distances,
    ) -> Result<Self, Error> {
        let table = tracer.table;
        let limit = tracer.plan.limit.map_or(Total::FAR, Total::from_cost);
        let reached = || {
            distances
                .covered()
                .filter(|&cell| table.get(cell) < Total::FAR && table.get(cell) <= limit)
        };
        let mut forest = Self {
            parents: memory::filled(table.places(), UNREACHED)?,
            seeds: Vec::new(),
        };
        let mut has_plateau = false;
        for cell in reached() {
            let descent = tracer.descent(cell);
            has_plateau |= descent.is_none();
            forest.parents[table.place(cell)] = descent.map_or(ON_PLATEAU, |parent| {
                parent.map_or(ROOT, |direction| direction as u8)
            });
        }
        if has_plateau {
            forest.drain_plateaus(tracer, reached())?;
        }
        if tracer.plan.seeds.len() > 1 {
            forest.label(tracer, reached())?;
        }
        Ok(forest)
    }

    /// The move from a reached cell to its parent, or `None` at a root.
    pub fn parent(&self, place: usize) -> Option<usize> {
        (self.parents[place] < ROOT).then_some(self.parents[place].into())
    }

    /// The seed at the root of a reached cell.
    pub fn seed(&self, place: usize) -> usize {
        self.seeds[place] as usize
    }

    /// Points each plateau cell at its nearest exit, by a breadth-first search from all of them.
    fn drain_plateaus<D: Table>(
        &mut self,
        tracer: &Tracer<'_, D>,
        reached: impl Iterator<Item = Cell>,
    ) -> Result<(), Error> {
        let table = tracer.table;
        let children = |parents: &[u8], cell: Cell| {
            let mut moves = 0u8;
            for (direction, &offset) in MOVES[..tracer.plan.model.moves].iter().enumerate() {
                let child = cell.offset(offset);
                let waits =
                    tracer.ground.contains(child) && parents[table.place(child)] == ON_PLATEAU;
                moves |= u8::from(
                    waits
                        && tracer.parents(child, table.get(child)).level >> (direction ^ 2) & 1
                            == 1,
                ) << direction;
            }
            moves
        };
        let mut queue = VecDeque::new();
        for cell in reached {
            if self.parents[table.place(cell)] <= ROOT && children(&self.parents, cell) != 0 {
                queue.try_reserve(1)?;
                queue.push_back(cell);
            }
        }
        while let Some(cell) = queue.pop_front() {
            queue.try_reserve(MOVES.len())?;
            for direction in each_bit(children(&self.parents, cell)) {
                let child = cell.offset(MOVES[direction]);
                self.parents[table.place(child)] = direction as u8 ^ 2;
                queue.push_back(child);
            }
        }
        Ok(())
    }

    /// Follows each cell's parents to one that has a seed, then gives that seed to all on the way.
    fn label<D: Table>(
        &mut self,
        tracer: &Tracer<'_, D>,
        reached: impl Iterator<Item = Cell>,
    ) -> Result<(), Error> {
        let table = tracer.table;
        self.seeds = memory::filled(table.places(), NO_SEED)?;
        let mut path = Vec::new();
        for mut cell in reached {
            let seed = loop {
                let place = table.place(cell);
                if self.seeds[place] != NO_SEED {
                    break self.seeds[place];
                }
                memory::push(&mut path, place)?;
                match self.parent(place) {
                    Some(direction) => cell = cell.offset(MOVES[direction]),
                    None => break tracer.plan.seed_at(cell).expect("a root is a seed") as u32,
                }
            };
            path.drain(..).for_each(|place| self.seeds[place] = seed);
        }
        Ok(())
    }
}

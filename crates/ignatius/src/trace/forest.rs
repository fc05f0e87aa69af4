//! A next step and a source for every cell of a field at once.

use super::backtrack::Backtracker;
use super::drain::Exit;
use super::growth::{Bearings, Growth};
use super::labels::NO_LABEL;
use super::steps::{LINK, Steps, UNREACHED};
use crate::model::{Cell, Error, Progress, Step};
use crate::simd::{Level, SIDE};
use std::hint::select_unpredictable;

/// Everything is by [place](crate::search::DistanceTable::place).
#[derive(Clone)]
#[cfg_attr(test, derive(PartialEq))]
pub(crate) struct Forest {
    steps: Steps,
    /// Each cell has that of its root. It is empty if all would be 0.
    labels: Vec<u32>,
}

impl Forest {
    /// The forest of a whole search, in which a cell's label is the position of its seed.
    pub fn of_seeds(
        level: Level,
        threads: usize,
        backtracker: Backtracker<'_>,
    ) -> Result<Self, Error> {
        let Backtracker {
            distances, query, ..
        } = backtracker;
        let progress = &mut Progress::new(None, distances.tiles.touched.len());
        if let Some(tracer) = backtracker.headed() {
            // A step depends on the heading there, so the forest has only labels.
            let (steps, labels) = (Steps::new(0)?, tracer.labels(progress)?);
            return Ok(Self { steps, labels });
        }
        let mut growth = Growth::new(level, threads, backtracker, false, progress)?;
        // A seed stays a root even if a route from elsewhere is as cheap.
        for seed in query
            .seeds
            .iter()
            .filter(|seed| distances.get(seed.cell) == Some(seed.raw))
        {
            growth.plant(seed.cell);
        }
        growth.drain(&Exit::at, Vec::new(), &mut |_, _, _| Ok(()), progress)?;
        let seed_at = |cell| query.seed_at(cell).expect("a root is a seed") as u32;
        let labels = match query.seeds.len() {
            0 | 1 => Vec::new(),
            _ => growth.labels(&seed_at, progress)?,
        };
        let bearings = Bearings {
            table: query.back(),
            origin: (0, 0),
            source: &|label| Some(query.seeds.get(label as usize)?.cell),
        };
        growth.straighten(&labels, &bearings, progress)?;
        Ok(Self::new(growth, labels))
    }

    pub fn new(grown: Growth<'_>, labels: Vec<u32>) -> Self {
        let steps = grown.steps;
        Self { steps, labels }
    }

    /// The step from a reached cell to its parent, or `None` at a root.
    #[inline]
    pub fn parent(&self, place: usize) -> Option<Step> {
        self.steps.get(place)
    }

    /// Of a reached cell, in a forest that has labels.
    pub fn label(&self, place: usize) -> u32 {
        self.labels[place]
    }

    /// Writes a row's steps as rows down and columns right, with zeros for none.
    pub fn copy_steps(&self, backtracker: Backtracker<'_>, row: usize, out: &mut [[i32; 2]]) {
        let back = backtracker.query.back();
        let mut offsets = [[0; 2]; 256];
        for (offset, known) in offsets.iter_mut().zip(&back.moves) {
            *offset = [known.offset.0 as i32, known.offset.1 as i32];
        }
        for (first, out) in (0..).step_by(SIDE).zip(out.chunks_mut(SIDE)) {
            let place = backtracker.distances.place(Cell::new(row, first));
            let codes = &self.steps.codes[place..][..SIDE];
            let steps: [_; SIDE] = std::array::from_fn(|lane| offsets[usize::from(codes[lane])]);
            match out.first_chunk_mut() {
                Some(whole) => *whole = steps,
                None => out.copy_from_slice(&steps[..out.len()]),
            }
            if back.links.is_empty() {
                continue;
            }
            for lane in (0..out.len()).filter(|&lane| codes[lane] == LINK) {
                let link = self
                    .steps
                    .get(place + lane)
                    .and_then(|step| back.link(step));
                let link = link.expect("the code is a link's");
                out[lane] = link.from.way_to(link.to);
            }
        }
    }

    /// Writes what `source_of` makes of each label in a row. It is given [`NO_LABEL`] for a cell that
    /// is not reached.
    pub fn copy_sources(
        &self,
        backtracker: Backtracker<'_>,
        row: usize,
        source_of: impl Fn(u32) -> u32,
        out: &mut [u32],
    ) {
        let (only, none) = (source_of(0), source_of(NO_LABEL));
        for (first, out) in (0..).step_by(SIDE).zip(out.chunks_mut(SIDE)) {
            let place = backtracker.distances.place(Cell::new(row, first));
            let Some(labels) = self.labels.get(place..place + SIDE) else {
                for (out, &code) in out.iter_mut().zip(&self.steps.codes[place..][..SIDE]) {
                    *out = select_unpredictable(code == UNREACHED, none, only);
                }
                continue;
            };
            // Unlike `all`, a fold has no early end, and so runs in vectors.
            if labels
                .iter()
                .fold(true, |same, &label| same & (label == labels[0]))
            {
                out.fill(source_of(labels[0]));
            } else {
                for (out, &label) in out.iter_mut().zip(labels) {
                    *out = source_of(label);
                }
            }
        }
    }
}

//! A next step and a source for every cell of a field at once.
//!
//! Each cell first gets its first tight step, a tile at a time, and following those gives its
//! source. Where several steps are as good, it then takes the straightest that keeps that source.

use super::backtrack::{Backtracker, Descent, with_tracer};
use super::heading::straightest;
use super::labels::{LINK, NO_SEED, ON_PLATEAU, ROOT, Steps, UNREACHED, label};
use super::parents::Tracer;
use super::tile_parents::{TileBits, TileParents};
use crate::model::{BLANK, Cell, Error, Step, Tile, is_inner, memory};
use crate::search::{Monitor, Page, Progress, with_table};
use crate::simd::{AREA, Level, SIDE, each_bit, on_level};
use fearless_simd::{mask8x16, mask8x32, prelude::*, u8x16, u8x32};
use std::collections::VecDeque;
use std::hint::select_unpredictable;

/// The work of one cell by itself, and of one tile by vectors.
const CELL_UNITS: u64 = 30;
const TILE_UNITS: u64 = 600;

/// Everything is by [place](crate::search::DistanceTable::place).
#[derive(Clone)]
#[cfg_attr(test, derive(PartialEq))]
pub(crate) struct Forest {
    steps: Steps,
    /// Empty if there is only one seed.
    seeds: Vec<u32>,
}

/// The tiles in which some cells have several steps that are as good.
#[derive(Default)]
struct Ties {
    slots: Vec<usize>,
    /// For each of them, those cells, and then [`TileParents::near`] for each move.
    bits: Vec<TileBits>,
}

impl Forest {
    pub fn new(
        level: Level,
        backtracker: Backtracker<'_>,
        monitor: Option<&mut Monitor>,
    ) -> Result<Self, Error> {
        with_tracer!(backtracker, tracer => Self::grow(level, &tracer, backtracker, monitor))
    }

    fn grow<P: Page>(
        level: Level,
        tracer: &Tracer<'_, P>,
        backtracker: Backtracker<'_>,
        monitor: Option<&mut Monitor>,
    ) -> Result<Self, Error> {
        let (table, moves) = (&tracer.distances, tracer.graph.table.moves.len());
        let progress = &mut Progress::new(monitor, table.pages.len());
        let mut forest = Self {
            steps: Steps::new(table.places())?,
            seeds: Vec::new(),
        };
        let (mut found, mut ties, mut has_plateau) =
            (Box::new(TileParents::new(moves)), Ties::default(), false);
        for (slot, &tile) in table.tiles.touched.iter().enumerate().skip(1) {
            if TileParents::suits_vectors(tracer, tile) {
                found.find(level, tracer, tile);
                progress.advance(TILE_UNITS, slot as u64)?;
            } else {
                found.find_by_cell(tracer, tile);
                progress.advance(CELL_UNITS * AREA as u64, slot as u64)?;
            }
            let [stuck, tied] = forest.take_first_steps(level, slot, &found, moves);
            for position in
                (0..SIDE).flat_map(|row| each_bit(stuck[row]).map(move |col| row * SIDE + col))
            {
                let (cell, place) = (tile.cell(position), slot * AREA + position);
                match tracer.descent(cell) {
                    Descent::By(step, _) => forest.steps.set(place, step)?,
                    Descent::Root => forest.steps.codes[place] = ROOT,
                    Descent::OnPlateau => {
                        (forest.steps.codes[place], has_plateau) = (ON_PLATEAU, true)
                    }
                }
            }
            if tied != [0; SIDE] {
                memory::push(&mut ties.slots, slot)?;
                ties.bits.try_reserve(1 + moves)?;
                ties.bits.push(tied);
                ties.bits.extend_from_slice(&found.near[..moves]);
            }
        }
        // A seed stays a root even if a route from elsewhere is as cheap.
        for seed in tracer
            .query
            .seeds
            .iter()
            .filter(|seed| tracer.root(seed.cell, table.get(seed.cell)).is_some())
        {
            forest.steps.codes[table.place(seed.cell)] = ROOT;
        }
        if has_plateau {
            forest.drain_plateaus(tracer, backtracker.distances.covered(), progress)?;
        }
        if tracer.query.seeds.len() > 1 {
            forest.seeds = label(&forest.steps, table.tiles, tracer.query, progress)?;
        }
        for (&slot, bits) in ties.slots.iter().zip(ties.bits.chunks_exact(1 + moves)) {
            forest.straighten(level, backtracker, slot, bits);
            progress.advance(TILE_UNITS, table.pages.len() as u64)?;
        }
        Ok(forest)
    }

    /// The step from a reached cell to its parent, or `None` at a root.
    #[inline]
    pub fn parent(&self, place: usize) -> Option<Step> {
        self.steps.get(place)
    }

    /// The seed at the root of a reached cell.
    pub fn seed(&self, place: usize) -> usize {
        self.seeds[place] as usize
    }

    /// Writes a row's steps as offsets, with zeros for none.
    pub fn copy_steps(&self, backtracker: Backtracker<'_>, row: usize, out: &mut [[i32; 2]]) {
        let (back, mut offsets) = (backtracker.query.back(), [[0; 2]; 256]);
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
            for lane in (0..if back.links.is_empty() { 0 } else { out.len() })
                .filter(|&lane| codes[lane] == LINK)
            {
                let link = self
                    .steps
                    .get(place + lane)
                    .and_then(|step| back.link(step))
                    .expect("the code is a link's");
                out[lane] = [
                    link.to.row as i32 - link.from.row as i32,
                    link.to.col as i32 - link.from.col as i32,
                ];
            }
        }
    }

    /// Writes the positions of a row's sources in the user's list, with `u32::MAX` for none.
    pub fn copy_sources(&self, backtracker: Backtracker<'_>, row: usize, out: &mut [u32]) {
        let source = |seed: u32| {
            backtracker
                .query
                .seeds
                .get(seed as usize)
                .map_or(u32::MAX, |seed| seed.source as u32)
        };
        for (first, out) in (0..).step_by(SIDE).zip(out.chunks_mut(SIDE)) {
            let place = backtracker.distances.place(Cell::new(row, first));
            if let Some(seeds) = self.seeds.get(place..place + SIDE) {
                if seeds
                    .iter()
                    .fold(true, |same, &seed| same & (seed == seeds[0]))
                {
                    out.fill(source(seeds[0]));
                } else {
                    out.iter_mut()
                        .zip(seeds)
                        .for_each(|(out, &seed)| *out = source(seed));
                }
            } else {
                let (codes, only) = (&self.steps.codes[place..][..SIDE], source(0));
                out.iter_mut().zip(codes).for_each(|(out, &code)| {
                    *out = select_unpredictable(code == UNREACHED, u32::MAX, only)
                });
            }
        }
    }

    /// Gives each cell of a tile its first tight move. Returns the reached cells that have none, and
    /// those that have a choice.
    fn take_first_steps(
        &mut self,
        level: Level,
        slot: usize,
        found: &TileParents,
        moves: usize,
    ) -> [TileBits; 2] {
        debug_assert!(slot != BLANK);
        let codes = self.steps.codes[slot * AREA..][..AREA]
            .as_chunks_mut::<SIDE>()
            .0;
        let (mut taken, mut near, mut tied) = ([0; SIDE], [0; SIDE], [0; SIDE]);
        on_level!(level, simd => {
            codes.fill([UNREACHED; SIDE]);
            for index in (0..moves).rev().filter(|&index| found.near[index] != [0; SIDE]) {
                for row in 0..SIDE {
                    tied[row] |= near[row] & found.near[index][row];
                    near[row] |= found.near[index][row];
                    taken[row] |= found.lower[index][row];
                }
                for (codes, lanes) in codes.as_flattened_mut().chunks_exact_mut(2 * SIDE).zip(found.lower[index].chunks_exact(2)) {
                    let lanes = mask8x32::from_bitmask(simd, u64::from(lanes[0]) | u64::from(lanes[1]) << SIDE);
                    lanes.select(u8x32::splat(simd, index as u8), u8x32::from_slice(simd, codes)).store_slice(codes);
                }
            }
        });
        [
            std::array::from_fn(|row| found.reached[row] & !taken[row]),
            std::array::from_fn(|row| tied[row] & taken[row]),
        ]
    }

    /// Gives the tied cells of a tile their straightest steps. `bits` are as in [`Ties`].
    fn straighten(
        &mut self,
        level: Level,
        backtracker: Backtracker<'_>,
        slot: usize,
        bits: &[TileBits],
    ) {
        let Backtracker {
            distances, query, ..
        } = backtracker;
        let (back, tile): (_, Tile) = (query.back(), distances.tiles.touched[slot]);
        let seeds = self.seeds.get(slot * AREA..(slot + 1) * AREA);
        let only = seeds.map_or(Some(0), |seeds| {
            let (least, most) = seeds.iter().fold((NO_SEED, 0), |(least, most), &seed| {
                (least.min(seed), most.max(seed.wrapping_add(1)))
            });
            (most == least.wrapping_add(1)).then_some(least)
        });
        let position_of = |seed: u32| {
            query
                .seeds
                .get(seed as usize)
                .map_or([0; 2], |seed| [seed.cell.row as i32, seed.cell.col as i32])
        };
        let mut sources = position_of(only.unwrap_or(0)).map(|coordinate| [coordinate; SIDE]);
        on_level!(level, simd => for (row, &tied) in bits[0].iter().enumerate().filter(|(_, tied)| **tied != 0) {
            let first = slot * AREA + row * SIDE;
            if let (None, Some(seeds)) = (only, seeds) {
                for lane in each_bit(tied).map(|lane| lane % SIDE) {
                    [sources[0][lane], sources[1][lane]] = position_of(seeds[row * SIDE + lane]);
                }
            }
            let best = straightest(back, tile.cell(row * SIDE), &sources, |index| bits[1 + index][row] & tied);
            let codes = &mut self.steps.codes[first..][..SIDE];
            let (old, new) = (u8x16::from_slice(simd, codes), u8x16::from_slice(simd, &best));
            let mut changed = (old.simd_ne(new) & old.simd_lt(LINK)).to_bitmask() as u16 & tied;
            if !self.seeds.is_empty() {
                let inner = if only.is_some() && back.reach == 1 && is_inner(row * SIDE + 1) { 0x7ffe } else { 0 };
                for lane in each_bit(changed & !inner) {
                    let parent = back.after(tile.cell(row * SIDE + lane), best[lane].into());
                    changed ^= u16::from(self.seeds[distances.place(parent)] != self.seeds[first + lane]) << lane;
                }
            }
            mask8x16::from_bitmask(simd, changed.into()).select(new, old).store_slice(codes);
        });
    }

    /// Points each plateau cell at its nearest exit, by a breadth-first search from all of them.
    ///
    /// Of equally near exits a cell takes the first, and of the steps to it the first. The search goes
    /// in runs of cells that share an exit and a depth. So the choice depends only on a cell's
    /// neighbours, and a field that is solved in blocks can make the same.
    fn drain_plateaus<P: Page>(
        &mut self,
        tracer: &Tracer<'_, P>,
        reached: impl Iterator<Item = Cell>,
        progress: &mut Progress<'_>,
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
            progress.advance(CELL_UNITS, table.pages.len() as u64)?;
            if self.steps.codes[table.place(cell)] <= ROOT
                && ahead
                    .steps_from(cell)
                    .any(|step| child(&self.steps.codes, cell, step).is_some())
            {
                queue.try_reserve(1)?;
                queue.push_back((cell, true));
            }
        }
        let mut run = Vec::new();
        while let Some((cell, ends_run)) = queue.pop_front() {
            progress.advance(CELL_UNITS, table.pages.len() as u64)?;
            memory::push(&mut run, cell)?;
            if !ends_run {
                continue;
            }
            let mut take = |cell: Cell, step: Step| {
                if let Some(child) = child(&self.steps.codes, cell, step) {
                    self.steps.set(table.place(child), ahead.reverse(step))?;
                    queue.try_reserve(1)?;
                    queue.push_back((child, false));
                }
                Ok::<_, Error>(())
            };
            for step in 0..ahead.moves.len() as Step {
                run.iter().try_for_each(|&cell| take(cell, step))?;
            }
            if !ahead.links.is_empty() {
                run.sort_unstable();
                for &cell in &run {
                    (ahead.links_from(cell)).try_for_each(|step| take(cell, step))?;
                }
            }
            run.clear();
            if let Some(last) = queue.back_mut() {
                last.1 = true;
            }
        }
        Ok(())
    }
}

//! Chooses a step back for every reached cell, in four stages.
//!
//! 1. Each cell takes its first lower parent, a tile at a time. The caller [plants](Growth::plant) roots.
//! 2. The cells of plateaus [drain](Growth::drain) to their exits.
//! 3. Following those steps [labels](Growth::labeller) each cell with its source.
//! 4. A cell that has several lower parents [takes](Growth::straighten) the one that heads most nearly
//!    for its source, unless that parent has another source.

use super::backtrack::{Backtracker, Descent, with_tracer};
use super::heading::straightest;
use super::labels::{Labeller, NO_LABEL};
use super::parents::Tracer;
use super::steps::{LINK, ON_PLATEAU, ROOT, Steps, UNREACHED};
use super::tile_parents::{TileBits, TileParents};
use crate::model::{
    BLANK, Cell, Error, MoveTable, Offset, Progress, Step, is_inner, memory, threads,
};
use crate::search::with_table;
use crate::simd::{AREA, Level, SIDE, each_bit, on_level};
use fearless_simd::{mask8x16, mask8x32, prelude::*, u8x16, u8x32};

/// The work of one cell by itself, and of one tile by vectors.
pub(super) const CELL_UNITS: u64 = 30;
const TILE_UNITS: u64 = 600;
/// The tiles that a thread takes as one job.
const RUN: usize = 128;

/// A [`Forest`](super::Forest) in the making.
pub(crate) struct Growth<'a> {
    level: Level,
    threads: usize,
    pub(super) backtracker: Backtracker<'a>,
    pub(super) steps: Steps,
    /// For each run of [`RUN`] slots.
    ties: Vec<Ties>,
}

/// The cells of some tiles that have several lower parents.
#[derive(Clone, Default)]
struct Ties {
    /// The slots of the tiles that have any.
    slots: Vec<usize>,
    /// For each of those tiles: the tied cells, and then [`TileParents::near`] for each move.
    bits: Vec<TileBits>,
}

/// What the threads that work on the tiles share.
#[derive(Clone, Copy)]
struct Chooser<'a> {
    level: Level,
    backtracker: Backtracker<'a>,
}

/// Where the sources are, as the cells of a search see them.
pub(crate) struct Bearings<'a> {
    /// The steps back on the whole grid, which knows the edges that join.
    pub table: &'a MoveTable,
    /// What turns a cell of the search into one of the whole grid.
    pub origin: Offset,
    /// The source that has a label.
    pub source: &'a (dyn Fn(u32) -> Option<Cell> + Sync),
}

/// The reached cells of a tile whose first step is not the end of the matter.
struct Undecided {
    /// No move leads to a lower parent.
    stuck: TileBits,
    /// Several do.
    tied: TileBits,
}

impl<'a> Growth<'a> {
    /// The first stage. `has_other_links` if some cells have parents by links that the table lacks.
    pub fn new(
        level: Level,
        threads: usize,
        backtracker: Backtracker<'a>,
        has_other_links: bool,
        progress: &mut Progress,
    ) -> Result<Self, Error> {
        let slots = backtracker.distances.tiles.touched.len();
        let mut steps = Steps::new(slots * AREA)?;
        let mut ties = memory::filled(slots.div_ceil(RUN), Ties::default())?;
        let mut links = memory::filled(ties.len(), Vec::new())?;
        let chooser = Chooser { level, backtracker };
        let runs = (steps.codes.chunks_mut(RUN * AREA)).zip(ties.iter_mut().zip(&mut links));
        threads::share(
            threads,
            runs.enumerate(),
            |(run, (codes, (ties, links)))| {
                chooser.take_first_steps(run * RUN, has_other_links, codes, ties, links)
            },
            |units, run| progress.advance(units, (run * RUN) as u64),
        )?;
        for (place, link) in links.into_iter().flatten() {
            steps.set(place, link)?;
        }
        Ok(Self {
            level,
            threads,
            backtracker,
            steps,
            ties,
        })
    }

    /// Makes a reached cell a root, at which steps back end, whatever parents it has.
    pub fn plant(&mut self, cell: Cell) {
        self.steps.codes[self.backtracker.distances.place(cell)] = ROOT;
    }

    /// Whether a cell has only level parents, and has not chosen among them.
    pub fn is_on_plateau(&self, cell: Cell) -> bool {
        self.steps.codes[self.backtracker.distances.place(cell)] == ON_PLATEAU
    }

    pub fn has_plateau(&self) -> bool {
        self.steps.codes.contains(&ON_PLATEAU)
    }

    /// The third stage. `label_of` is asked for the cells at which steps end.
    pub fn labeller<'b>(
        &'b self,
        label_of: &'b (dyn Fn(Cell) -> u32 + Sync),
    ) -> Result<Labeller<'b>, Error> {
        let Backtracker {
            distances, query, ..
        } = self.backtracker;
        Labeller::new(
            &self.steps,
            &distances.tiles,
            query.back(),
            label_of,
            self.threads,
        )
    }

    /// The third stage for all cells, by place.
    pub fn labels(
        &self,
        label_of: &(dyn Fn(Cell) -> u32 + Sync),
        progress: &mut Progress,
    ) -> Result<Vec<u32>, Error> {
        let slots = self.backtracker.distances.slots_outwards()?;
        self.labeller(label_of)?.label_all(&slots, progress)
    }

    /// The last stage. `labels` are the [labeller](Self::labeller)'s, or empty if all would be 0.
    pub fn straighten(
        &mut self,
        labels: &[u32],
        bearings: &Bearings<'_>,
        progress: &mut Progress,
    ) -> Result<(), Error> {
        let chooser = Chooser {
            level: self.level,
            backtracker: self.backtracker,
        };
        let slots = self.backtracker.distances.tiles.touched.len() as u64;
        let straighten_run = |(codes, ties): (&mut [u8], Ties)| {
            let bits = ties.bits.chunks_exact(1 + bearings.table.moves.len());
            for (&slot, bits) in ties.slots.iter().zip(bits) {
                let codes = &mut codes[slot % RUN * AREA..][..AREA];
                chooser.straighten_tile(slot, codes, &bits[0], &bits[1..], labels, bearings);
            }
            Ok(TILE_UNITS * ties.slots.len() as u64)
        };
        let runs = (self.steps.codes.chunks_mut(RUN * AREA)).zip(std::mem::take(&mut self.ties));
        threads::share(self.threads, runs, straighten_run, |units, _| {
            progress.advance(units, slots)
        })
    }
}

impl Chooser<'_> {
    /// The first stage for the tiles from slot `first` on, whose `codes` these are. It lists the places
    /// whose step is a link, and returns its work.
    fn take_first_steps(
        self,
        first: usize,
        has_other_links: bool,
        codes: &mut [u8],
        ties: &mut Ties,
        links: &mut Vec<(usize, Step)>,
    ) -> Result<u64, Error> {
        let backtracker = self.backtracker;
        let back = backtracker.query.back();
        let (moves, has_links) = (back.moves.len(), !back.links.is_empty());
        let mut found = Box::new(TileParents::new(back, has_links || has_other_links));
        let mut units = 0;
        for (slot, codes) in (first..)
            .zip(codes.chunks_mut(AREA))
            .filter(|(slot, _)| *slot != BLANK)
        {
            let tile = backtracker.distances.tiles.touched[slot];
            units += with_tracer!(backtracker, tracer => {
                if TileParents::suits_vectors(&tracer, tile) {
                    found.find(self.level, &tracer, tile);
                    TILE_UNITS
                } else {
                    found.find_by_cell(&tracer, tile);
                    CELL_UNITS * AREA as u64
                }
            });
            let Undecided { stuck, tied } = self.take_first_moves(codes, &found, moves);
            for position in
                (0..SIDE).flat_map(|row| each_bit(stuck[row]).map(move |col| row * SIDE + col))
            {
                match has_links.then(|| backtracker.descent(tile.cell(position))) {
                    Some(Descent::By { first, .. }) => {
                        memory::push(links, (slot * AREA + position, first))?
                    }
                    _ => codes[position] = ON_PLATEAU,
                }
            }
            if tied != [0; SIDE] && back.volume().is_none() {
                memory::push(&mut ties.slots, slot)?;
                ties.bits.try_reserve(1 + moves)?;
                ties.bits.push(tied);
                ties.bits.extend_from_slice(&found.near[..moves]);
            }
        }
        Ok(units)
    }

    /// Gives each cell of a tile the first of its moves to a lower parent.
    fn take_first_moves(self, codes: &mut [u8], found: &TileParents, moves: usize) -> Undecided {
        let codes = &mut codes[..AREA];
        let [mut taken, mut near, mut tied] = [[0; SIDE]; 3];
        on_level!(self.level, simd => {
            codes.fill(UNREACHED);
            // The last move is written first, so that earlier ones overwrite it.
            for index in (0..moves).rev().filter(|&index| found.near[index] != [0; SIDE]) {
                for row in 0..SIDE {
                    tied[row] |= near[row] & found.near[index][row];
                    near[row] |= found.near[index][row];
                    taken[row] |= found.lower[index][row];
                }
                // Two rows at a time.
                for (codes, lanes) in codes.chunks_exact_mut(2 * SIDE).zip(found.lower[index].chunks_exact(2)) {
                    let lanes = mask8x32::from_bitmask(simd, u64::from(lanes[0]) | u64::from(lanes[1]) << SIDE);
                    lanes.select(u8x32::splat(simd, index as u8), u8x32::from_slice(simd, codes)).store_slice(codes);
                }
            }
        });
        Undecided {
            stuck: std::array::from_fn(|row| found.reached[row] & !taken[row]),
            tied: std::array::from_fn(|row| tied[row] & taken[row]),
        }
    }

    /// `near` has, for each move, the cells that it takes to a lower parent.
    fn straighten_tile(
        self,
        slot: usize,
        codes: &mut [u8],
        tied: &TileBits,
        near: &[TileBits],
        labels: &[u32],
        bearings: &Bearings<'_>,
    ) {
        /// The lanes of a row but its first and its last.
        const INNER_LANES: u16 = 0x7ffe;
        let Backtracker {
            distances, query, ..
        } = self.backtracker;
        let (back, tile) = (query.back(), distances.tiles.touched[slot]);
        let own_labels = labels.get(slot * AREA..(slot + 1) * AREA);
        let only_label = own_labels.map_or(Some(0), only_label);
        let source_of = |label| {
            (bearings.source)(label).map_or([0; 2], |cell| [cell.row as i32, cell.col as i32])
        };
        // The row of each lane's source, and its column.
        let mut sources = source_of(only_label.unwrap_or(0)).map(|coordinate| [coordinate; SIDE]);
        on_level!(self.level, simd => for (row, &tied) in tied.iter().enumerate().filter(|(_, tied)| **tied != 0) {
            let first = slot * AREA + row * SIDE;
            if let (None, Some(own_labels)) = (only_label, own_labels) {
                for lane in each_bit(tied).map(|lane| lane % SIDE) {
                    [sources[0][lane], sources[1][lane]] = source_of(own_labels[row * SIDE + lane]);
                }
            }
            let first_cell = tile.cell(row * SIDE).offset(bearings.origin);
            let best = straightest(bearings.table, first_cell, &sources, |index| near[index][row] & tied);
            let codes = &mut codes[row * SIDE..][..SIDE];
            let (old, new) = (u8x16::from_slice(simd, codes), u8x16::from_slice(simd, &best));
            let mut changed = (old.simd_ne(new) & old.simd_lt(LINK)).to_bitmask() as u16 & tied;
            if !labels.is_empty() {
                // A step that stays inside a tile of one source cannot lead to another.
                let stays_inside = only_label.is_some() && back.reach == 1 && is_inner(row * SIDE + 1);
                for lane in each_bit(changed & !if stays_inside { INNER_LANES } else { 0 }) {
                    let parent = back.after(tile.cell(row * SIDE + lane), best[lane].into());
                    changed ^= u16::from(labels[distances.place(parent)] != labels[first + lane]) << lane;
                }
            }
            mask8x16::from_bitmask(simd, changed.into()).select(new, old).store_slice(codes);
        });
    }
}

/// The label that all the reached cells of a tile share, if they do.
#[inline(always)]
fn only_label(labels: &[u32]) -> Option<u32> {
    // Adding one wraps `NO_LABEL` to zero, so that it counts in neither extreme.
    let (least, after_most) = labels
        .iter()
        .fold((NO_LABEL, 0), |(least, after_most), &label| {
            (least.min(label), after_most.max(label.wrapping_add(1)))
        });
    (after_most == least.wrapping_add(1)).then_some(least)
}

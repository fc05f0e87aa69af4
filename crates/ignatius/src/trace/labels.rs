//! Gives each cell of a forest the label of its root.
//!
//! Threads share the labels with no lock. A cell's label is only ever set to that of its root, so it
//! does not matter which thread writes it, or whether another has yet.

use super::steps::{LINK, Steps, UNREACHED};
use crate::model::{Cell, Error, MoveTable, Progress, TileIndex, memory, threads};
use crate::simd::{AREA, SIDE};
use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Of a cell that is not reached, or not labelled yet. No root may have it.
pub(crate) const NO_LABEL: u32 = u32::MAX;
/// The work of one tile.
const TILE_UNITS: u64 = 500;
/// The tiles that a thread takes as one job.
const RUN: usize = 64;

/// How a code's step moves within a tile.
#[derive(Clone, Copy)]
struct Hop {
    /// The rows, and the columns, from which it leaves the tile. For what is no move, all of them.
    rows: u16,
    cols: u16,
    /// What it adds to a place otherwise.
    by: isize,
}

impl Hop {
    #[inline(always)]
    fn leaves(self, place: usize) -> bool {
        (self.rows >> (place / SIDE % SIDE) | self.cols >> (place % SIDE)) & 1 == 1
    }
}

/// The hop of each code.
fn hops(table: &MoveTable) -> [Hop; 256] {
    // A move over an edge that wraps can start in the middle of the last tile, so it counts as leaving
    // in every tile.
    let lines_left_from = |by: isize, joins: bool, size: usize| {
        let ends = [SIDE, if joins { size % SIDE } else { 0 }];
        let leaves = |line: usize| {
            ends.iter()
                .any(|&end| line < end && line.wrapping_add_signed(by) >= end)
        };
        (0..SIDE).fold(0, |lines, line| lines | u16::from(leaves(line)) << line)
    };
    let no_move = Hop {
        rows: u16::MAX,
        cols: u16::MAX,
        by: 0,
    };
    let mut hops = [no_move; 256];
    for (hop, known) in hops.iter_mut().zip(&table.moves) {
        let (down, right) = known.offset;
        *hop = Hop {
            rows: lines_left_from(down, table.wrap.joins_rows(), table.plane().rows),
            cols: lines_left_from(right, table.wrap.joins_cols(), table.shape.cols),
            by: down * SIDE as isize + right,
        };
    }
    hops
}

pub(crate) struct Labeller<'a> {
    steps: &'a Steps,
    tiles: &'a TileIndex,
    /// The steps back.
    table: &'a MoveTable,
    label_of_root: &'a (dyn Fn(Cell) -> u32 + Sync),
    hops: [Hop; 256],
    labels: Vec<AtomicU32>,
    threads: usize,
}

impl<'a> Labeller<'a> {
    pub(super) fn new(
        steps: &'a Steps,
        tiles: &'a TileIndex,
        table: &'a MoveTable,
        label_of_root: &'a (dyn Fn(Cell) -> u32 + Sync),
        threads: usize,
    ) -> Result<Self, Error> {
        let mut labels: Vec<AtomicU32> = memory::zeroed(steps.codes.len())?;
        let clear = |part: &mut [AtomicU32]| {
            part.iter_mut()
                .for_each(|label| *label.get_mut() = NO_LABEL);
            Ok(())
        };
        threads::share(
            threads,
            labels.chunks_mut(threads::CELLS_AT_ONCE),
            clear,
            |(), _| Ok(()),
        )?;
        Ok(Self {
            steps,
            tiles,
            table,
            label_of_root,
            hops: hops(table),
            labels,
            threads,
        })
    }

    /// Of one reached cell.
    pub fn label(&self, cell: Cell) -> Result<u32, Error> {
        self.follow(self.tiles.place(cell), &mut Vec::new())
    }

    /// The labels of all cells, by place. It is quickest if `slots` lists the tiles nearest the roots first.
    pub(super) fn label_all(
        self,
        slots: &[u32],
        progress: &mut Progress,
    ) -> Result<Vec<u32>, Error> {
        let moves = &self.hops[..self.table.moves.len()];
        let any_move = Hop {
            rows: moves.iter().fold(0, |rows, hop| rows | hop.rows),
            cols: moves.iter().fold(0, |cols, hop| cols | hop.cols),
            by: 0,
        };
        let border = Vec::from_iter((0..AREA).filter(|&position| any_move.leaves(position)));
        let label_run = |slots: &[u32]| {
            let mut path = Vec::new();
            (slots.iter()).try_for_each(|&slot| self.label_tile(slot as usize, &border, &mut path))
        };
        let report = |(), _| progress.advance(TILE_UNITS * RUN as u64, slots.len() as u64);
        threads::share(self.threads, slots.chunks(RUN), label_run, report)?;
        Ok(self.labels.into_iter().map(AtomicU32::into_inner).collect())
    }

    /// Most tiles lie within one root's catchment. So the cells whose steps leave a tile are followed
    /// first, and if they all agree, the tile is filled. `border` has the positions that a move can leave from.
    fn label_tile(
        &self,
        slot: usize,
        border: &[usize],
        path: &mut Vec<usize>,
    ) -> Result<(), Error> {
        let codes = &self.steps.codes.as_chunks::<AREA>().0[slot];
        let has_only_moves =
            !(codes.iter()).fold(false, |any, code| any | (LINK..UNREACHED).contains(code));
        // Whether a step leaves is hard to predict, so those that do are listed with no branch.
        let (mut exits, mut count) = ([0u8; AREA], 0);
        for &position in border {
            let code = codes[position % AREA];
            exits[count % AREA] = position as u8;
            count +=
                usize::from((code != UNREACHED) & self.hops[usize::from(code)].leaves(position));
        }
        let mut agree = has_only_moves;
        let mut only = NO_LABEL;
        for &position in &exits[..count] {
            let label = self.follow(slot * AREA + usize::from(position), path)?;
            agree &= only == NO_LABEL || only == label;
            only = label;
        }
        if !agree {
            return self.label_by_cell(slot, codes, path);
        }
        for (label, &code) in self.labels[slot * AREA..][..AREA].iter().zip(codes) {
            label.store(
                select_unpredictable(code == UNREACHED, NO_LABEL, only),
                Relaxed,
            );
        }
        Ok(())
    }

    /// Labels a tile in which the steps that leave it have been followed. Each cell points at its
    /// parent, and then again and again at what that points at, which doubles the way each time.
    fn label_by_cell(
        &self,
        slot: usize,
        codes: &[u8; AREA],
        path: &mut Vec<usize>,
    ) -> Result<(), Error> {
        let mut ends = [0u8; AREA];
        for (position, (end, &code)) in ends.iter_mut().zip(codes).enumerate() {
            let hop = self.hops[usize::from(code)];
            *end =
                position.wrapping_add_signed(select_unpredictable(hop.leaves(position), 0, hop.by))
                    as u8;
            if (LINK..UNREACHED).contains(&code) {
                self.follow(slot * AREA + position, path)?;
            }
        }
        loop {
            let before = ends;
            for position in 0..AREA {
                ends[position] = ends[usize::from(ends[position])];
            }
            if ends == before {
                break;
            }
        }
        let labels = &self.labels.as_chunks::<AREA>().0[slot];
        for (label, end) in labels.iter().zip(ends) {
            label.store(labels[usize::from(end)].load(Relaxed), Relaxed);
        }
        Ok(())
    }

    /// Follows a cell's steps to one that has a label, then gives that label to all on the way.
    /// `path` is memory to use.
    #[inline(always)]
    fn follow(&self, mut place: usize, path: &mut Vec<usize>) -> Result<u32, Error> {
        let label = loop {
            let known = self.labels[place].load(Relaxed);
            if known != NO_LABEL {
                break known;
            }
            memory::push(path, place)?;
            let hop = self.hops[usize::from(self.steps.codes[place])];
            if !hop.leaves(place) {
                place = place.wrapping_add_signed(hop.by);
                continue;
            }
            let cell = self.tiles.touched[place / AREA].cell(place % AREA);
            match self.steps.get(place) {
                Some(step) => place = self.tiles.place(self.table.after(cell, step)),
                None => break (self.label_of_root)(cell),
            }
        };
        while let Some(place) = path.pop() {
            self.labels[place].store(label, Relaxed);
        }
        Ok(label)
    }
}

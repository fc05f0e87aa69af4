//! Gives each cell of a forest the label of its root.

use super::steps::{LINK, Steps, UNREACHED};
use crate::model::{Cell, Error, MoveTable, TileIndex, memory};
use crate::search::Progress;
use crate::simd::{AREA, SIDE};
use std::hint::select_unpredictable;

/// Of a cell that is not reached, or not labelled yet. No root may have it.
pub(crate) const NO_LABEL: u32 = u32::MAX;
/// The work of one tile.
const TILE_UNITS: u64 = 500;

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
            rows: lines_left_from(down, table.wrap.joins_rows(), table.shape.rows),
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
    label_of_root: &'a dyn Fn(Cell) -> u32,
    hops: [Hop; 256],
    labels: Vec<u32>,
    /// The places that wait for the label that is being looked for.
    path: Vec<usize>,
}

impl<'a> Labeller<'a> {
    pub(super) fn new(
        steps: &'a Steps,
        tiles: &'a TileIndex,
        table: &'a MoveTable,
        label_of_root: &'a dyn Fn(Cell) -> u32,
    ) -> Result<Self, Error> {
        Ok(Self {
            steps,
            tiles,
            table,
            label_of_root,
            hops: hops(table),
            labels: memory::filled(steps.codes.len(), NO_LABEL)?,
            path: Vec::new(),
        })
    }

    /// Of one reached cell.
    pub fn label(&mut self, cell: Cell) -> Result<u32, Error> {
        self.follow(self.tiles.place(cell))
    }

    /// The labels of all cells, by place.
    ///
    /// Most tiles lie within one root's catchment. So the cells whose steps leave a tile are followed
    /// first, and if they all agree, the tile is filled.
    pub fn label_all(mut self, progress: &mut Progress<'_>) -> Result<Vec<u32>, Error> {
        let moves = &self.hops[..self.table.moves.len()];
        let any_move = Hop {
            rows: moves.iter().fold(0, |rows, hop| rows | hop.rows),
            cols: moves.iter().fold(0, |cols, hop| cols | hop.cols),
            by: 0,
        };
        let border = Vec::from_iter((0..AREA).filter(|&position| any_move.leaves(position)));
        for (slot, codes) in self
            .steps
            .codes
            .as_chunks::<AREA>()
            .0
            .iter()
            .enumerate()
            .skip(1)
        {
            progress.advance(TILE_UNITS, self.tiles.touched.len() as u64)?;
            let has_only_moves = !codes
                .iter()
                .fold(false, |any, code| any | (LINK..UNREACHED).contains(code));
            let mut agree = has_only_moves;
            let mut only = NO_LABEL;
            for &position in &border {
                let code = codes[position % AREA];
                if code != UNREACHED && self.hops[usize::from(code)].leaves(position) {
                    let label = self.follow(slot * AREA + position)?;
                    agree &= only == NO_LABEL || only == label;
                    only = label;
                }
            }
            if agree {
                for (label, &code) in self.labels[slot * AREA..][..AREA].iter_mut().zip(codes) {
                    *label = select_unpredictable(code == UNREACHED, NO_LABEL, only);
                }
            } else {
                self.label_by_cell(slot, codes)?;
            }
        }
        Ok(self.labels)
    }

    /// Labels a tile in which the steps that leave it have been followed. Each cell points at its
    /// parent, and then again and again at what that points at, which doubles the way each time.
    fn label_by_cell(&mut self, slot: usize, codes: &[u8; AREA]) -> Result<(), Error> {
        let mut ends = [0u8; AREA];
        for (position, (end, &code)) in ends.iter_mut().zip(codes).enumerate() {
            let hop = self.hops[usize::from(code)];
            *end =
                position.wrapping_add_signed(select_unpredictable(hop.leaves(position), 0, hop.by))
                    as u8;
            if (LINK..UNREACHED).contains(&code) {
                self.follow(slot * AREA + position)?;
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
        let labels: &mut [u32; AREA] = self.labels[slot * AREA..]
            .first_chunk_mut()
            .expect("a tile is whole");
        for position in 0..AREA {
            labels[position] = labels[usize::from(ends[position])];
        }
        Ok(())
    }

    /// Follows a cell's steps to one that has a label, then gives that label to all on the way.
    #[inline(always)]
    fn follow(&mut self, mut place: usize) -> Result<u32, Error> {
        let label = loop {
            if self.labels[place] != NO_LABEL {
                break self.labels[place];
            }
            memory::push(&mut self.path, place)?;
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
        while let Some(place) = self.path.pop() {
            self.labels[place] = label;
        }
        Ok(label)
    }
}

//! The steps of a forest, and the seed at the root of each of its cells.

use crate::model::{Error, MAX_MOVES, Move, Step, TileIndex, memory};
use crate::search::{Progress, Query};
use crate::simd::{AREA, SIDE};
use std::collections::HashMap;
use std::hint::select_unpredictable;

/// The codes that are not moves.
pub(super) const LINK: u8 = MAX_MOVES as u8;
pub(super) const ROOT: u8 = LINK + 1;
pub(super) const ON_PLATEAU: u8 = LINK + 2;
pub(super) const UNREACHED: u8 = LINK + 3;

pub(super) const NO_SEED: u32 = u32::MAX;
/// The work of one tile.
const TILE_UNITS: u64 = 500;

/// The step back from each cell, by [place](TileIndex::place).
#[derive(Clone)]
#[cfg_attr(test, derive(PartialEq))]
pub(super) struct Steps {
    pub codes: Vec<u8>,
    /// The steps of the cells whose code is [`LINK`].
    links: HashMap<usize, Step>,
}

impl Steps {
    pub fn new(places: usize) -> Result<Self, Error> {
        Ok(Self {
            codes: memory::filled(places, UNREACHED)?,
            links: HashMap::new(),
        })
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> Option<Step> {
        match self.codes[place] {
            step @ ..LINK => Some(step.into()),
            LINK => Some(self.links[&place]),
            _ => None,
        }
    }

    pub fn set(&mut self, place: usize, step: Step) -> Result<(), Error> {
        self.codes[place] = step.min(LINK.into()) as u8;
        if self.codes[place] == LINK {
            self.links.try_reserve(1)?;
            self.links.insert(place, step);
        }
        Ok(())
    }
}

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

struct Labeller<'a> {
    steps: &'a Steps,
    tiles: &'a TileIndex,
    query: &'a Query,
    hops: [Hop; 256],
    seeds: Vec<u32>,
    path: Vec<usize>,
}

/// The position among the query's seeds of each cell's root, or [`NO_SEED`].
///
/// Most tiles lie within one seed's catchment. So the cells whose steps leave a tile are followed
/// first, and if they all agree, the tile is filled.
pub(super) fn label(
    steps: &Steps,
    tiles: &TileIndex,
    query: &Query,
    progress: &mut Progress<'_>,
) -> Result<Vec<u32>, Error> {
    let (table, mut hops) = (
        query.back(),
        [Hop {
            rows: u16::MAX,
            cols: u16::MAX,
            by: 0,
        }; 256],
    );
    // A move over an edge that wraps can start in the middle of the last tile, so it counts as leaving in every tile.
    let lines = |by: isize, joins: bool, size: usize| {
        let leaves = |line: usize| {
            [SIDE, if joins { size % SIDE } else { 0 }]
                .into_iter()
                .any(|end| line < end && line.wrapping_add_signed(by) >= end)
        };
        (0..SIDE).fold(0, |lines, line| lines | u16::from(leaves(line)) << line)
    };
    for (
        hop,
        &Move {
            offset: (down, right),
            ..
        },
    ) in hops.iter_mut().zip(&table.moves)
    {
        *hop = Hop {
            rows: lines(down, table.wrap.joins_rows(), table.shape.rows),
            cols: lines(right, table.wrap.joins_cols(), table.shape.cols),
            by: down * SIDE as isize + right,
        };
    }
    let (rows, cols) = hops[..table.moves.len()]
        .iter()
        .fold((0, 0), |(rows, cols), hop| {
            (rows | hop.rows, cols | hop.cols)
        });
    let border: Vec<u8> = (0..=u8::MAX)
        .filter(|&position| Hop { rows, cols, by: 0 }.leaves(position.into()))
        .collect();
    let seeds = memory::filled(steps.codes.len(), NO_SEED)?;
    let mut this = Labeller {
        steps,
        tiles,
        query,
        hops,
        seeds,
        path: Vec::new(),
    };

    for (slot, codes) in steps.codes.as_chunks::<AREA>().0.iter().enumerate().skip(1) {
        progress.advance(TILE_UNITS, tiles.touched.len() as u64)?;
        let mut agree = !codes
            .iter()
            .fold(false, |any, code| any | (LINK..UNREACHED).contains(code));
        let mut only = NO_SEED;
        for position in border.iter().map(|&position| usize::from(position)) {
            if codes[position] != UNREACHED && hops[usize::from(codes[position])].leaves(position) {
                let seed = this.follow(slot * AREA + position)?;
                agree &= only == NO_SEED || only == seed;
                only = seed;
            }
        }
        if agree {
            for (seed, &code) in this.seeds[slot * AREA..][..AREA].iter_mut().zip(codes) {
                *seed = select_unpredictable(code == UNREACHED, NO_SEED, only);
            }
        } else {
            this.label_by_cell(slot, codes)?;
        }
    }
    Ok(this.seeds)
}

impl Labeller<'_> {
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
        let seeds: &mut [u32; AREA] = self.seeds[slot * AREA..]
            .first_chunk_mut()
            .expect("a tile is whole");
        for position in 0..AREA {
            seeds[position] = seeds[usize::from(ends[position])];
        }
        Ok(())
    }

    /// Follows a cell's steps to one that has a seed, then gives that seed to all on the way.
    #[inline(always)]
    fn follow(&mut self, mut place: usize) -> Result<u32, Error> {
        let seed = loop {
            if self.seeds[place] != NO_SEED {
                break self.seeds[place];
            }
            memory::push(&mut self.path, place)?;
            let hop = self.hops[usize::from(self.steps.codes[place])];
            if !hop.leaves(place) {
                place = place.wrapping_add_signed(hop.by);
                continue;
            }
            let cell = self.tiles.touched[place / AREA].cell(place % AREA);
            match self.steps.get(place) {
                Some(step) => place = self.tiles.place(self.query.back().after(cell, step)),
                None => break self.query.seed_at(cell).expect("a root is a seed") as u32,
            }
        };
        while let Some(place) = self.path.pop() {
            self.seeds[place] = seed;
        }
        Ok(seed)
    }
}

//! A* on a bucket queue, for node-weighted corridors, where a tile has few cells worth sweeping.
//!
//! Each cell has a word that gives its cost and its open neighbours, so walls cost no branch. A
//! cell with one way on is not queued: the search follows it at once. That is A* on the graph of
//! junctions, and enters a corridor at most once from each end.

use super::ring::{Ring, SPAN};
use crate::model::{BLANK, COMPASS, Cell, Charge, Tile, flat_cost, memory, tile_of, within};
use crate::search::budget::Stop;
use crate::search::page::{Page, Square};
use crate::search::query::SMALL_STEP;
use crate::search::relax::take_dirty;
use crate::search::run::Run;
use crate::simd::{AREA, Lane, SIDE, each_bit, on_level};
use crate::weights::Window;
use fearless_simd::{prelude::*, u16x16};

const EXPANSION_UNITS: u64 = 8;
/// A word's low bits are its open moves, and the rest is the cost of entering it.
const MOVES: usize = 4;
const MOVE_BITS: u16 = (1 << MOVES) - 1;
/// A corridor is followed until it has cost this much. A key rises by at most twice the cost, so
/// with the last step it stays within the ring.
const LONGEST_RUN: i32 = (SPAN / 2 - 1) as i32 - SMALL_STEP as i32;

/// For each position in a tile, the moves that leave the tile.
static LEAVING: [u8; AREA] = {
    let (mut leaving, mut at) = ([0; AREA], 0);
    while at < AREA * MOVES {
        let (position, index) = (at / MOVES, at % MOVES);
        let row = (position / SIDE).wrapping_add_signed(COMPASS[index].0);
        let col = (position % SIDE).wrapping_add_signed(COMPASS[index].1);
        leaving[position] |= ((row >= SIDE || col >= SIDE) as u8) << index;
        at += 1;
    }
    leaving
};

/// A reached cell, and the moves from it that are worth trying.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// Its slot times [`AREA`], plus its position.
    place: u32,
    distance: i32,
    moves: u16,
}

#[derive(Default)]
pub(in crate::search) struct Buckets {
    /// Made at its first use.
    ring: Option<Box<Ring<Entry>>>,
    /// By slot.
    words: Vec<Square<u16>>,
}

struct Expander<'a, 'r> {
    run: &'a mut Run<'r>,
    pages: &'a mut Vec<Square<i32>>,
    words: &'a mut Vec<Square<u16>>,
    ring: &'a mut Ring<Entry>,
    window: Window<u16>,
}

impl Buckets {
    pub fn run(&mut self, mut run: Run<'_>, pages: &mut Vec<Square<i32>>) -> Result<(), Stop> {
        debug_assert!(run.query.is_node_weighted && run.graph.table.charge == Charge::Enter);
        let ring = self.ring.get_or_insert_with(|| Box::new(Ring::new()));
        ring.clear();
        self.words.clear();
        memory::push(&mut self.words, Square([0; AREA]))?;
        let dirty = take_dirty(run.tiles, run.queue)?;
        let mut this = Expander {
            run: &mut run,
            pages,
            words: &mut self.words,
            ring,
            window: Window::new(),
        };
        for slot in 1..this.pages.len() {
            this.describe(slot)?;
        }

        // The dirty cells' keys can be any way apart, so each joins the ring only when it is due.
        let mut later = Vec::new();
        for cell in dirty {
            let (slot, position) = (this.run.tiles.slot(tile_of(cell)), within(cell));
            let (place, distance) = (
                (slot * AREA + position) as u32,
                this.pages[slot].0[position],
            );
            if distance < i32::UNREACHED {
                let moves = this.words[slot].0[position] & MOVE_BITS;
                memory::push(
                    &mut later,
                    (
                        this.key(cell, distance),
                        Entry {
                            place,
                            distance,
                            moves,
                        },
                    ),
                )?;
            }
        }
        later.sort_unstable_by_key(|entry| std::cmp::Reverse(entry.0));

        // Looking at the goals must not cost more than the search itself.
        let goals = &this.run.query.goals.cells;
        let batch = 256 + 4 * goals.len() as u64;
        let mut unchecked = batch;
        loop {
            if unchecked >= batch {
                unchecked = 0;
                for (index, &goal) in goals.iter().enumerate() {
                    let distance =
                        this.pages[this.run.tiles.slot(tile_of(goal))].get_f64(within(goal));
                    this.run.queue.reach_goal(this.run.query, index, distance);
                }
            }
            let cutoff = this.run.queue.cutoff as u64;
            let until = later.last().map_or(cutoff, |due| due.0.min(cutoff));
            let (expanded, is_idle) = this.expand(batch, until)?;
            this.run.budget.expand(EXPANSION_UNITS, expanded)?;
            unchecked += expanded;
            if is_idle {
                let Some((key, entry)) = later.pop_if(|due| due.0 <= cutoff) else {
                    return Ok(());
                };
                this.ring.now = this.ring.now.max(key);
                this.ring.push(key, entry)?;
            }
        }
    }
}

impl Expander<'_, '_> {
    #[inline(always)]
    fn key(&self, cell: Cell, distance: i32) -> u64 {
        distance as u64 + self.run.heuristic.at(cell) as u32 as u64
    }

    /// Expands cells whose keys are at most `until`, in order, until it has taken `most` steps.
    /// Returns how many it took, and whether it ran out of such cells.
    #[inline(never)]
    fn expand(&mut self, most: u64, until: u64) -> Result<(u64, bool), Stop> {
        let mut steps = 0;
        while steps < most {
            let Some(entry) = self.ring.pop(until) else {
                return Ok((steps, true));
            };
            let (slot, position) = (entry.place as usize / AREA, entry.place as usize % AREA);
            if self.pages[slot].0[position] != entry.distance {
                continue;
            }
            if entry.distance >= i32::UNREACHED - SPAN as i32 {
                return Err(Stop::Range);
            }
            for index in each_bit(entry.moves) {
                steps += self.follow(entry, index)?;
            }
        }
        Ok((steps, false))
    }

    /// Takes a move, and goes on while distances fall and there is one way on. Queues the cell where
    /// it ends, and returns how many it lowered.
    #[inline(always)]
    fn follow(&mut self, from: Entry, mut index: usize) -> Result<u64, Stop> {
        let (mut slot, mut position) = (from.place as usize / AREA, from.place as usize % AREA);
        let (mut distance, mut steps) = (from.distance, 0);
        loop {
            let (down, right) = COMPASS[index % MOVES];
            if LEAVING[position] >> index & 1 == 0 {
                position = position.wrapping_add_signed(down * SIDE as isize + right) % AREA;
            } else {
                let tile = self.run.tiles.touched[slot];
                position = within(tile.cell(position).offset((down, right)));
                slot = self.slot(tile.offset(down as i32, right as i32))?;
            }
            let (word, known) = (
                self.words[slot].0[position],
                &mut self.pages[slot].0[position],
            );
            distance += i32::from(word >> MOVES);
            if distance >= *known {
                return Ok(steps);
            }
            (*known, steps) = (distance, steps + 1);
            // Going back never gains, and the opposite of one of the first four moves is two on.
            let moves = word & MOVE_BITS & !(1 << (index ^ 2));
            if moves == 0 {
                return Ok(steps);
            }
            if moves & (moves - 1) != 0 || distance - from.distance > LONGEST_RUN {
                let key = self.key(self.run.tiles.touched[slot].cell(position), distance);
                self.ring.push(
                    key,
                    Entry {
                        place: (slot * AREA + position) as u32,
                        distance,
                        moves,
                    },
                )?;
                return Ok(steps);
            }
            index = moves.trailing_zeros() as usize;
        }
    }

    #[inline(always)]
    fn slot(&mut self, tile: Tile) -> Result<usize, Stop> {
        match self.run.tiles.slot(tile) {
            BLANK => self.touch(tile),
            slot => Ok(slot),
        }
    }

    #[inline(never)]
    fn touch(&mut self, tile: Tile) -> Result<usize, Stop> {
        let slot = self.run.tiles.touch(tile, self.pages)?;
        self.describe(slot)?;
        Ok(slot)
    }

    /// Makes the words of the next slot.
    fn describe(&mut self, slot: usize) -> Result<(), Stop> {
        debug_assert_eq!(self.words.len(), slot);
        self.run.tiles.make_room(self.words)?;
        self.words.extend_from_within(..1);
        let (graph, window, words) = (self.run.graph, &mut self.window, &mut self.words[slot].0);
        on_level!(self.run.level, simd => {
            window.load_weights(simd, graph, self.run.tiles.touched[slot]);
            let length = u16x16::splat(simd, graph.table.moves[0].length as u16);
            for (row, words) in (0..).zip(words.chunks_exact_mut(SIDE)) {
                let weights = u16x16::from_slice(simd, &window.from((row, 0))[..SIDE]);
                let mut word = flat_cost(Charge::Enter, weights, weights, length) << MOVES as u32;
                for (index, (down, right)) in COMPASS[..MOVES].iter().enumerate() {
                    let beside = u16x16::from_slice(simd, &window.from((row + down, *right))[..SIDE]);
                    word |= beside.simd_eq(u16::UNREACHED).select(u16x16::splat(simd, 0), u16x16::splat(simd, 1 << index));
                }
                word.store_slice(words);
            }
        });
        Ok(())
    }
}

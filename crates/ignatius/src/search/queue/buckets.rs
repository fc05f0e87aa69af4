//! A* on a bucket queue, for node-weighted corridors, where a tile has few cells worth sweeping.
//!
//! Each cell has a word that gives its cost and its open neighbours, so walls cost no branch. A
//! cell with one way on is not queued: the search follows it at once. That is A* on the graph of
//! junctions, and enters a corridor at most once from each end.

use super::ring::{Ring, SPAN};
use crate::model::{
    BLANK, COMPASS, Cell, Charge, Tile, TileIndex, beside, flat_cost, memory, tile_of, within,
};
use crate::search::budget::Stop;
use crate::search::page::{Page, Square};
use crate::search::query::SMALL_STEP;
use crate::search::relax::take_dirty;
use crate::search::run::Run;
use crate::simd::{AREA, Lane, SIDE, on_level};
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

/// Why the inner loop returned.
enum Pause {
    /// It has done its share of steps.
    Busy,
    /// No cell is due.
    Idle,
    /// A cell that is due has a neighbour in this untouched tile.
    Touch(Tile),
    Range,
}

/// All that the inner loop uses, as plain slices that stay in registers.
struct Junctions<'a, H> {
    tiles: &'a TileIndex,
    pages: &'a mut [Square<i32>],
    words: &'a [Square<u16>],
    ring: &'a mut Ring<Entry>,
    heuristic: H,
    steps: u64,
}

impl<H: Fn(Cell) -> u32> Junctions<'_, H> {
    /// Expands cells whose keys are at most `until`, in order, until it has taken `most` steps.
    #[inline(never)]
    fn expand(mut self, most: u64, until: u64) -> Result<(Pause, u64), Stop> {
        self.words = &self.words[..self.pages.len()];
        while self.steps < most {
            let Some(entry) = self.ring.pop(until) else {
                return Ok((Pause::Idle, self.steps));
            };
            let (slot, position) = (entry.place as usize / AREA, entry.place as usize % AREA);
            if self.pages[slot].0[position] != entry.distance {
                continue;
            }
            if entry.distance >= i32::UNREACHED - SPAN as i32 {
                return Ok((Pause::Range, self.steps));
            }
            // Written out for each move, so that each has its own branches to be predicted.
            macro_rules! take {
                ($($index:literal)*) => {$(
                    if entry.moves & 1 << $index != 0 {
                        match self.step(slot, position, $index) {
                            Ok((slot, position)) => self.enter(slot, position, $index, entry.distance)?,
                            Err(tile) => {
                                self.ring.push(0, entry)?;
                                return Ok((Pause::Touch(tile), self.steps));
                            }
                        }
                    }
                )*};
            }
            take!(0 1 2 3);
        }
        Ok((Pause::Busy, self.steps))
    }

    /// The slot and position that a move leads to, or its tile if that is untouched.
    #[inline(always)]
    fn step(&self, slot: usize, position: usize, index: usize) -> Result<(usize, usize), Tile> {
        let (down, right) = COMPASS[index % MOVES];
        if LEAVING[position] >> index & 1 == 0 {
            return Ok((slot, beside(position, (down, right))));
        }
        let (tile, across) = (
            self.tiles.touched[slot].offset(down as i32, right as i32),
            1 - SIDE as isize,
        );
        match self.tiles.slot(tile) {
            BLANK => Err(tile),
            slot => Ok((slot, beside(position, (down * across, right * across)))),
        }
    }

    /// Adds a move into a cell to `distance`. If that lowers the cell, returns the moves on from it.
    #[inline(always)]
    fn lower(&mut self, slot: usize, position: usize, index: usize, distance: &mut i32) -> u16 {
        let (word, known) = (
            self.words[slot].0[position],
            &mut self.pages[slot].0[position],
        );
        *distance += i32::from(word >> MOVES);
        if *distance >= *known {
            return 0;
        }
        (*known, self.steps) = (*distance, self.steps + 1);
        // Going back never gains, and the opposite of each move of a compass is two places on.
        word & MOVE_BITS & !(1 << (index ^ 2))
    }

    /// Enters a cell by a move, and goes on while distances fall and there is one way on. Queues the
    /// cell where that ends.
    #[inline(always)]
    fn enter(
        &mut self,
        mut slot: usize,
        mut position: usize,
        index: usize,
        start: i32,
    ) -> Result<(), Stop> {
        let mut distance = start;
        let mut moves = self.lower(slot, position, index, &mut distance);
        while moves != 0 {
            let index = moves.trailing_zeros() as usize;
            if moves & (moves - 1) == 0
                && distance - start <= LONGEST_RUN
                && let Ok(next) = self.step(slot, position, index)
            {
                (slot, position) = next;
                moves = self.lower(slot, position, index, &mut distance);
            } else {
                let key = distance as u64
                    + u64::from((self.heuristic)(self.tiles.touched[slot].cell(position)));
                let place = (slot * AREA + position) as u32;
                return Ok(self.ring.push(
                    key,
                    Entry {
                        place,
                        distance,
                        moves,
                    },
                )?);
            }
        }
        Ok(())
    }
}

impl Expander<'_, '_> {
    fn key(&self, cell: Cell, distance: i32) -> u64 {
        distance as u64 + u64::from(self.run.heuristic.at(cell) as u32)
    }

    /// Returns the steps taken, and whether it ran out of cells whose keys are at most `until`.
    fn expand(&mut self, most: u64, until: u64) -> Result<(u64, bool), Stop> {
        let (tiles, pages, words, ring) = (
            &*self.run.tiles,
            &mut self.pages[..],
            &self.words[..],
            &mut *self.ring,
        );
        let (pause, steps) = match self.run.heuristic.as_distance() {
            Some(distance) => {
                let (rows, cols, rate) = (distance.rows, distance.cols, distance.down as u32);
                let heuristic = move |cell: Cell| {
                    ((rows.direct_gap(cell.row as i32) + cols.direct_gap(cell.col as i32)) as u32)
                        .saturating_mul(rate)
                };
                Junctions {
                    tiles,
                    pages,
                    words,
                    ring,
                    heuristic,
                    steps: 0,
                }
                .expand(most, until)
            }
            None => {
                let heuristic = |cell| self.run.heuristic.at(cell) as u32;
                Junctions {
                    tiles,
                    pages,
                    words,
                    ring,
                    heuristic,
                    steps: 0,
                }
                .expand(most, until)
            }
        }?;
        match pause {
            Pause::Range => return Err(Stop::Range),
            Pause::Touch(tile) => {
                let slot = self.run.tiles.touch(tile, self.pages)?;
                self.describe(slot)?;
            }
            Pause::Busy | Pause::Idle => {}
        }
        Ok((steps, matches!(pause, Pause::Idle)))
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
                let weights = u16x16::from_slice(simd, &window.row(row, (0, 0))[..SIDE]);
                let mut word = flat_cost(Charge::Enter, weights, weights, length) << MOVES as u32;
                for (index, &offset) in COMPASS[..MOVES].iter().enumerate() {
                    let beside = u16x16::from_slice(simd, &window.row(row, offset)[..SIDE]);
                    word |= beside.simd_eq(u16::UNREACHED).select(u16x16::splat(simd, 0), u16x16::splat(simd, 1 << index));
                }
                word.store_slice(words);
            }
        });
        Ok(())
    }
}

//! A* on a bucket queue, for node-weighted corridors, where a tile has few cells worth sweeping.
//!
//! Each cell has a 16-bit *word* that holds the cost of entering it and a bit for each open
//! neighbour, so walls cost no branch. A cell with one way on is not queued: the search follows it at
//! once. That is A* on the graph of junctions, and enters a corridor at most once from each end.
//!
//! In a maze without loops, any order finds the same distances. So while the search seldom meets a
//! cell twice, it also *dives* through junctions, depth first, which avoids the queue and most
//! mispredicted branches. A dive passes no more junctions once it meets a cell that was reached
//! before. Such revisits are counted, and too many of them turn diving off.

use super::ring::{Ring, SPAN};
use crate::model::{
    COMPASS, Cell, Charge, Error, Tile, TileIndex, flat_cost, memory, opposite, tile_of, within,
};
use crate::search::budget::Stop;
use crate::search::page::{Page, Square};
use crate::search::places::{Address, LANDINGS, SAME_TILE, step};
use crate::search::query::SMALL_STEP;
use crate::search::relax::DirtyCells;
use crate::search::run::Run;
use crate::simd::{AREA, Lane, SIDE, on_level};
use crate::weights::Window;
use fearless_simd::{prelude::*, u16x16};

/// The [work](crate::search::budget::Work) of one step.
const EXPANSION_UNITS: u64 = 8;
/// The work of making one tile's words.
const WORDS_UNITS: u64 = 200;
const MOVES: usize = 4;
/// In a word, bits 3 to 6 are the open moves, and the bits above them are the cost.
///
/// Starting at bit 3 gives the moves the masks 8, 16, 32 and 64. Modulo 64, each is the offset of a
/// different byte of a `u64`, so a move's mask can index a table of bytes with one shift.
const FIRST_MOVE_BIT: u32 = u8::BITS.ilog2();
const ALL_MOVES: u16 = ((1 << MOVES) - 1) << FIRST_MOVE_BIT;
const COST_SHIFT: u32 = FIRST_MOVE_BIT + MOVES as u32;

/// The mask of the move with this index in [`COMPASS`].
const fn bit_of(index: usize) -> u16 {
    1 << FIRST_MOVE_BIT << index
}

/// Two tables with a byte for each move, read by [`byte_for`]. Each fits a register, so the only
/// memory that following a corridor waits for is each cell's word.
struct MoveBytes {
    /// What the move adds to a position, modulo 256.
    strides: u64,
    /// The masks of all moves but the one that undoes it.
    onward: u64,
}

const MOVE_BYTES: MoveBytes = {
    let mut tables = MoveBytes {
        strides: 0,
        onward: 0,
    };
    let mut index = 0;
    while index < MOVES {
        let shift = (bit_of(index) as u32) % u64::BITS;
        let (down, right) = COMPASS[index];
        tables.strides |= ((down * SIDE as isize + right) as u8 as u64) << shift;
        tables.onward |= ((ALL_MOVES & !bit_of(opposite(index))) as u64) << shift;
        index += 1;
    }
    tables
};

/// The byte of a table for the move whose mask is `bit`.
#[inline(always)]
fn byte_for(table: u64, bit: u16) -> u8 {
    table.wrapping_shr(bit.into()) as u8
}

/// The open moves in a cell's word, except the way back after entering it by the move of `bit`.
#[inline(always)]
fn onward(word: u16, bit: u16) -> u16 {
    word & u16::from(byte_for(MOVE_BYTES.onward, bit))
}

/// A corridor is followed until it has cost this much. A key rises by at most twice the cost, so
/// with the last step it stays within the ring.
const LONGEST_CORRIDOR: i32 = (SPAN / 2 - 1) as i32 - SMALL_STEP as i32;

/// The most junctions that a dive keeps on its stack, to come back to.
const DEEPEST_DIVE: usize = 63;
/// The search dives only while it has taken more than this many steps for each revisit.
const STEPS_PER_REVISIT: u64 = 32;
/// The goals' distances are read after this many steps, and [`STEPS_PER_GOAL`] more for each goal.
/// So reading them never costs more than the search itself.
const STEPS_PER_BATCH: u64 = 256;
const STEPS_PER_GOAL: u64 = 4;

/// For each position, the bits of the moves that leave the tile.
static LEAVING: [u16; AREA] = {
    let mut leaving = [0; AREA];
    let mut at = 0;
    while at < AREA * MOVES {
        if LANDINGS[at / MOVES][at % MOVES].tile != SAME_TILE {
            leaving[at / MOVES] |= bit_of(at % MOVES);
        }
        at += 1;
    }
    leaving
};

/// A reached cell, and the moves from it that are worth trying.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    slot: u32,
    distance: i32,
    position: u8,
    moves: u16,
}

#[derive(Default)]
pub(in crate::search) struct Buckets {
    /// Made at its first use.
    ring: Option<Box<Ring<Entry>>>,
    /// The words of each tile, by slot.
    words: Vec<Square<u16>>,
    dirty: DirtyCells,
    /// The slots whose words an edit has made untrue.
    stale: Vec<usize>,
    /// The dirty cells with their keys, the lowest last. Those can be further apart than the ring spans,
    /// so each joins the ring only when it is due.
    later: Vec<(u64, Entry)>,
    /// The steps so far, less [`STEPS_PER_REVISIT`] for each revisit.
    dive_credit: i64,
}

struct Expander<'a, 'r> {
    run: &'a mut Run<'r>,
    pages: &'a mut Vec<Square<i32>>,
    words: &'a mut Vec<Square<u16>>,
    ring: &'a mut Ring<Entry>,
    window: Window<u16>,
    dive_credit: &'a mut i64,
    junctions: [Entry; DEEPEST_DIVE + 1],
}

impl Buckets {
    /// For an edit between two slices, which changes the words of a cell and of its neighbours.
    pub fn note_edit(&mut self, tiles: &TileIndex, cell: Cell) -> Result<(), Error> {
        for offset in COMPASS[..MOVES].iter().copied().chain([(0, 0)]) {
            let slot = tiles.slot(tile_of(cell.offset(offset)));
            if (1..self.words.len()).contains(&slot) && !self.stale.contains(&slot) {
                memory::push(&mut self.stale, slot)?;
            }
        }
        Ok(())
    }

    pub fn run(&mut self, mut run: Run<'_>, pages: &mut Vec<Square<i32>>) -> Result<(), Stop> {
        debug_assert!(run.query.is_node_weighted && run.graph.table.charge == Charge::Enter);
        let ring = self.ring.get_or_insert_with(|| Box::new(Ring::new()));
        let later = &mut self.later;
        if !run.is_resumed {
            ring.clear();
            later.clear();
            self.dive_credit = 0;
            self.words.clear();
            memory::push(&mut self.words, Square([0; AREA]))?;
            self.dirty.clear();
            self.stale.clear();
        }
        self.dirty.fill(run.tiles, run.queue)?;
        let mut this = Expander {
            run: &mut run,
            pages,
            words: &mut self.words,
            ring,
            window: Window::new(),
            dive_credit: &mut self.dive_credit,
            junctions: [Entry::default(); _],
        };
        for slot in this.words.len()..this.pages.len() {
            this.make_words(slot)?;
            this.run.budget.spend(WORDS_UNITS)?;
        }
        let is_sorted = self.dirty.is_empty() && self.stale.is_empty();
        if !is_sorted {
            self.stale
                .drain(..)
                .try_for_each(|slot| this.make_words(slot))?;
            this.take_back_ring(later)?;
        }
        for cell in &mut self.dirty {
            let (slot, position) = (this.run.tiles.slot(tile_of(cell)), within(cell));
            let distance = this.pages[slot].0[position];
            if distance < i32::UNREACHED {
                let moves = this.words[slot].0[position] & ALL_MOVES;
                let key = this.key(cell, distance);
                let entry = Entry {
                    slot: slot as u32,
                    position: position as u8,
                    distance,
                    moves,
                };
                memory::push(later, (key, entry))?;
            }
        }
        if !is_sorted {
            later.sort_unstable_by_key(|&(key, _)| std::cmp::Reverse(key));
        }

        let goals = &this.run.query.goals.cells;
        let batch = STEPS_PER_BATCH + STEPS_PER_GOAL * goals.len() as u64;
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
            let until = later.last().map_or(cutoff, |&(key, _)| key.min(cutoff));
            let (expanded, is_idle) = this.expand(batch, until)?;
            this.run.budget.expand(EXPANSION_UNITS, expanded)?;
            unchecked += expanded;
            if is_idle {
                let Some((key, entry)) = later.pop_if(|&mut (key, _)| key <= cutoff) else {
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
    /// A distance is too near the limit of 32-bit lanes.
    Range,
}

/// What the inner loop did before it paused.
struct Tally {
    steps: u64,
    revisits: u64,
}

/// All that the inner loop uses, as plain slices that stay in registers.
struct InnerLoop<'a, H> {
    tiles: &'a TileIndex,
    pages: &'a mut [Square<i32>],
    words: &'a [Square<u16>],
    ring: &'a mut Ring<Entry>,
    heuristic: H,
    /// How many junctions a dive may keep. With 0, only corridors are followed.
    depth: usize,
    junctions: &'a mut [Entry; DEEPEST_DIVE + 1],
    steps: u64,
    /// At so many steps the slice is used up, and a dive ends where it next leaves a tile or turns back.
    last_step: u64,
    /// Steps into cells that were reached before.
    revisits: u64,
}

impl<H: Fn(Cell) -> u32> InnerLoop<'_, H> {
    #[inline(always)]
    fn tally(&self) -> Tally {
        Tally {
            steps: self.steps,
            revisits: self.revisits,
        }
    }

    /// Expands cells whose keys are at most `until`, in order, until it has taken `most` steps.
    #[inline(never)]
    fn expand(mut self, most: u64, until: u64) -> Result<(Pause, Tally), Stop> {
        // With equal lengths, one bounds check serves both slices.
        self.words = &self.words[..self.pages.len()];
        while self.steps < most {
            let Some(entry) = self.ring.pop(until) else {
                return Ok((Pause::Idle, self.tally()));
            };
            let (slot, position) = (entry.slot as usize, entry.position);
            if self.pages[slot].0[usize::from(position)] != entry.distance {
                continue;
            }
            if entry.distance >= i32::UNREACHED - SPAN as i32 {
                return Ok((Pause::Range, self.tally()));
            }
            // Written out for each move, so that each has its own branches to be predicted.
            macro_rules! take {
                ($($index:literal)*) => {$(
                    if entry.moves & bit_of($index) != 0 {
                        match step(self.tiles, Address { slot, position }, $index) {
                            Ok(next) => self.enter(next, bit_of($index), entry.distance)?,
                            Err(tile) => {
                                // Key 0 puts it first, to be retried once the tile has a slot.
                                self.ring.push(0, entry)?;
                                return Ok((Pause::Touch(tile), self.tally()));
                            }
                        }
                    }
                )*};
            }
            take!(0 1 2 3);
        }
        Ok((Pause::Busy, self.tally()))
    }

    /// Steps into a cell by the move of `bit`, from a cell at the distance `start`. If that lowers the
    /// cell, the search follows on from it at once in a corridor or a dive, and otherwise queues it.
    #[inline(always)]
    fn enter(
        &mut self,
        Address { slot, position }: Address,
        bit: u16,
        start: i32,
    ) -> Result<(), Stop> {
        let word = self.words[slot].0[usize::from(position)];
        let known = &mut self.pages[slot].0[usize::from(position)];
        let distance = start + i32::from(word >> COST_SHIFT);
        self.revisits += u64::from(*known < i32::UNREACHED);
        if distance >= *known {
            return Ok(());
        }
        *known = distance;
        self.steps += 1;
        let entry = Entry {
            slot: slot as u32,
            position,
            distance,
            moves: onward(word, bit),
        };
        let without_lowest_move = entry.moves & entry.moves.wrapping_sub(1);
        if self.depth > 0 || without_lowest_move == 0 {
            self.follow(entry, start + LONGEST_CORRIDOR)
        } else {
            self.queue(entry)
        }
    }

    /// Goes on from a cell for as long as its steps lower distances, depth first. It queues the cells
    /// beyond the distance `last`, and the junctions for which the stack has no room.
    #[inline(never)]
    fn follow(&mut self, mut at: Entry, mut last: i32) -> Result<(), Stop> {
        let mut kept = 0;
        let mut depth = self.depth;
        let mut steps = self.steps;
        // Finishes a step. Before, `at` has the new position, the old distance, and in `moves` only the
        // move just taken. After, it has the new distance and the moves on, or none if it did not gain.
        macro_rules! lower {
            ($page:expr, $words:expr) => {
                let word = $words[usize::from(at.position)];
                let known = &mut $page[usize::from(at.position)];
                at.distance += i32::from(word >> COST_SHIFT);
                at.moves = onward(word, at.moves);
                if *known < i32::UNREACHED {
                    depth = 0;
                    self.revisits += 1;
                    if at.distance >= *known {
                        at.distance = *known;
                        at.moves = 0;
                    }
                }
                *known = at.distance;
                steps += 1;
            };
        }
        loop {
            if steps >= self.last_step {
                last = -1;
            }
            let page = &mut self.pages[at.slot as usize].0;
            let words = &self.words[at.slot as usize].0;
            // Within one tile.
            while at.moves != 0 {
                // The lowest move, `bit`, is taken now. The `rest` wait on the stack.
                let rest = at.moves & (at.moves - 1);
                let bit = at.moves ^ rest;
                let then_kept = kept + usize::from(rest != 0);
                if then_kept > depth || at.distance > last {
                    self.queue(at)?;
                    at.moves = 0;
                    break;
                }
                // Written even if it is not kept, which saves a branch. `%` saves a bounds check.
                self.junctions[kept % (DEEPEST_DIVE + 1)] = Entry { moves: rest, ..at };
                kept = then_kept;
                at.moves = bit;
                if LEAVING[usize::from(at.position)] & bit != 0 {
                    break;
                }
                at.position = at.position.wrapping_add(byte_for(MOVE_BYTES.strides, bit));
                lower!(page, words);
            }
            // A move is left only if it leaves the tile.
            if at.moves != 0 {
                let index = (at.moves.trailing_zeros() - FIRST_MOVE_BIT) as usize % MOVES;
                let from = Address {
                    slot: at.slot as usize,
                    position: at.position,
                };
                if let Ok(Address { slot, position }) = step(self.tiles, from, index) {
                    (at.slot, at.position) = (slot as u32, position);
                    lower!(self.pages[slot].0, self.words[slot].0);
                    continue;
                }
                self.queue(at)?;
            }
            if kept == 0 {
                self.steps = steps;
                return Ok(());
            }
            kept -= 1;
            at = self.junctions[kept % (DEEPEST_DIVE + 1)];
        }
    }

    #[inline(always)]
    fn queue(&mut self, entry: Entry) -> Result<(), Stop> {
        let cell = self.tiles.touched[entry.slot as usize].cell(entry.position.into());
        Ok(self.ring.push(
            entry.distance as u64 + u64::from((self.heuristic)(cell)),
            entry,
        )?)
    }
}

impl Expander<'_, '_> {
    fn key(&self, cell: Cell, distance: i32) -> u64 {
        distance as u64 + u64::from(self.run.heuristic.at(cell) as u32)
    }

    /// After an edit, some keys may be below the ring's first, and some moves may lead into walls. So the
    /// ring starts again, and all that waited are put among the cells for `later`.
    fn take_back_ring(&mut self, later: &mut Vec<(u64, Entry)>) -> Result<(), Error> {
        while let Some(entry) = self.ring.pop(u64::MAX) {
            let cell = self.run.tiles.touched[entry.slot as usize].cell(entry.position.into());
            memory::push(later, (self.key(cell, entry.distance), entry))?;
        }
        self.ring.clear();
        for (_, entry) in later {
            entry.moves &= self.words[entry.slot as usize].0[usize::from(entry.position)];
        }
        Ok(())
    }

    /// Returns the steps taken, and whether it ran out of cells whose keys are at most `until`.
    fn expand(&mut self, most: u64, until: u64) -> Result<(u64, bool), Stop> {
        let tiles = &*self.run.tiles;
        let pages = &mut self.pages[..];
        let words = &self.words[..];
        let ring = &mut *self.ring;
        let last_step = self.run.budget.cells_left(EXPANSION_UNITS);
        let most = most.min(last_step);
        let depth = if *self.dive_credit > 0 {
            DEEPEST_DIVE
        } else {
            0
        };
        let junctions = &mut self.junctions;
        let (pause, Tally { steps, revisits }) = match self.run.heuristic.as_distance() {
            Some(distance) => {
                // A node-weighted search has one step length, so this is the Manhattan distance.
                let rows = distance.rows;
                let cols = distance.cols;
                let rate = distance.down as u32;
                let heuristic = move |cell: Cell| {
                    ((rows.direct_gap(cell.row as i32) + cols.direct_gap(cell.col as i32)) as u32)
                        .saturating_mul(rate)
                };
                InnerLoop {
                    tiles,
                    pages,
                    words,
                    ring,
                    heuristic,
                    depth,
                    junctions,
                    steps: 0,
                    last_step,
                    revisits: 0,
                }
                .expand(most, until)
            }
            None => {
                let heuristic = |cell| self.run.heuristic.at(cell) as u32;
                InnerLoop {
                    tiles,
                    pages,
                    words,
                    ring,
                    heuristic,
                    depth,
                    junctions,
                    steps: 0,
                    last_step,
                    revisits: 0,
                }
                .expand(most, until)
            }
        }?;
        *self.dive_credit += steps as i64 - (revisits * STEPS_PER_REVISIT) as i64;
        match pause {
            Pause::Range => return Err(Stop::Range),
            Pause::Touch(tile) => {
                let slot = self.run.tiles.touch(tile, self.pages)?;
                self.make_words(slot)?;
            }
            Pause::Busy | Pause::Idle => {}
        }
        Ok((steps, matches!(pause, Pause::Idle)))
    }

    /// Makes the words of a slot again, or of the first that has none yet.
    fn make_words(&mut self, slot: usize) -> Result<(), Stop> {
        if slot == self.words.len() {
            self.run.tiles.make_room(self.words)?;
            // A copy of the blank slot's words, to be overwritten.
            self.words.extend_from_within(..1);
        }
        let graph = self.run.graph;
        let window = &mut self.window;
        let words = &mut self.words[slot].0;
        on_level!(self.run.level, simd => {
            window.load_weights(simd, graph, self.run.tiles.touched[slot]);
            let length = u16x16::splat(simd, graph.table.moves[0].length as u16);
            for (row, words) in (0..).zip(words.chunks_exact_mut(SIDE)) {
                let weights = u16x16::from_slice(simd, &window.row(row, (0, 0))[..SIDE]);
                let mut word = flat_cost(Charge::Enter, weights, weights, length) << COST_SHIFT;
                for (index, &offset) in COMPASS[..MOVES].iter().enumerate() {
                    let beside = u16x16::from_slice(simd, &window.row(row, offset)[..SIDE]);
                    let is_wall = beside.simd_eq(u16::UNREACHED);
                    word |= is_wall.select(u16x16::splat(simd, 0), u16x16::splat(simd, bit_of(index)));
                }
                word.store_slice(words);
            }
        });
        Ok(())
    }
}

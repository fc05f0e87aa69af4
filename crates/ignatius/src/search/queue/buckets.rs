//! A* on a bucket queue, for node-weighted corridors, where a tile has few cells worth sweeping.
//!
//! Each cell has a word that gives its cost and its open neighbours, so walls cost no branch. A
//! cell with one way on is not queued: the search follows it at once. That is A* on the graph of
//! junctions, and enters a corridor at most once from each end.
//!
//! Where there are no loops, any order finds the same distances. So while the search seldom meets a
//! cell twice, it also runs on through junctions, depth first, which spares the queue and most wrong
//! guesses of the processor. Such a run ends at the first cell that was reached before, and the
//! steps that mend its mistakes count against more runs.

use super::ring::{Ring, SPAN};
use crate::model::{
    COMPASS, Cell, Charge, Tile, TileIndex, flat_cost, memory, opposite, tile_of, within,
};
use crate::search::budget::Stop;
use crate::search::page::{Page, Square};
use crate::search::places::{LANDINGS, SAME_TILE, step};
use crate::search::query::SMALL_STEP;
use crate::search::relax::take_dirty;
use crate::search::run::Run;
use crate::simd::{AREA, Lane, SIDE, on_level};
use crate::weights::Window;
use fearless_simd::{prelude::*, u16x16};

const EXPANSION_UNITS: u64 = 8;
const MOVES: usize = 4;
/// A word has a bit for each open move from this bit on, and above them the cost of entering its
/// cell. Such a bit is then a number of bits, and shifts the move's own byte out of a table.
const FIRST_MOVE: u32 = u8::BITS.ilog2();
const MOVE_BITS: u16 = ((1 << MOVES) - 1) << FIRST_MOVE;
const COST_SHIFT: u32 = FIRST_MOVE + MOVES as u32;
/// For each move, what it adds to a position, and the moves that do not undo it. These tables fit
/// a register, and following a corridor waits for nothing but each cell's word.
const STRIDES: u64 = TABLES.0;
const ONWARD: u64 = TABLES.1;
const TABLES: (u64, u64) = {
    let (mut strides, mut onward, mut index) = (0, 0, 0);
    while index < MOVES {
        let byte = (bit_of(index) as u32) % u64::BITS;
        strides |= ((COMPASS[index].0 * SIDE as isize + COMPASS[index].1) as u8 as u64) << byte;
        onward |= ((MOVE_BITS & !bit_of(opposite(index))) as u64) << byte;
        index += 1;
    }
    (strides, onward)
};

/// The open moves in a cell's word, but for the one that undoes the move of `bit`.
#[inline(always)]
fn onward(word: u16, bit: u16) -> u16 {
    word & u16::from(ONWARD.wrapping_shr(bit.into()) as u8)
}

const fn bit_of(index: usize) -> u16 {
    1 << FIRST_MOVE << index
}

/// A corridor is followed until it has cost this much. A key rises by at most twice the cost, so
/// with the last step it stays within the ring.
const LONGEST_RUN: i32 = (SPAN / 2 - 1) as i32 - SMALL_STEP as i32;

/// The most junctions that a run keeps to come back to, and the fewest steps for each cell met twice
/// at which runs go through any.
const DEEPEST_RUN: usize = 63;
const STEPS_TO_A_LOOP: u64 = 32;

/// For each position, the bits of the moves that leave the tile.
static LEAVING: [u16; AREA] = {
    let (mut leaving, mut at) = ([0; AREA], 0);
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
    /// By slot.
    words: Vec<Square<u16>>,
}

struct Expander<'a, 'r> {
    run: &'a mut Run<'r>,
    pages: &'a mut Vec<Square<i32>>,
    words: &'a mut Vec<Square<u16>>,
    ring: &'a mut Ring<Entry>,
    window: Window<u16>,
    /// The steps so far, less [`STEPS_TO_A_LOOP`] for each that met a cell twice.
    run_credit: i64,
    junctions: [Entry; DEEPEST_RUN + 1],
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
            run_credit: 0,
            junctions: [Entry::default(); _],
        };
        for slot in 1..this.pages.len() {
            this.describe(slot)?;
        }

        // The dirty cells' keys can be any way apart, so each joins the ring only when it is due.
        let mut later = Vec::new();
        for cell in dirty {
            let (slot, position) = (this.run.tiles.slot(tile_of(cell)), within(cell));
            let distance = this.pages[slot].0[position];
            if distance < i32::UNREACHED {
                let moves = this.words[slot].0[position] & MOVE_BITS;
                memory::push(
                    &mut later,
                    (
                        this.key(cell, distance),
                        Entry {
                            slot: slot as u32,
                            position: position as u8,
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
    /// How many junctions a run may keep.
    depth: usize,
    junctions: &'a mut [Entry; DEEPEST_RUN + 1],
    steps: u64,
    /// Steps into cells that were reached before.
    loops: u64,
}

impl<H: Fn(Cell) -> u32> Junctions<'_, H> {
    /// Expands cells whose keys are at most `until`, in order, until it has taken `most` steps.
    #[inline(never)]
    fn expand(mut self, most: u64, until: u64) -> Result<(Pause, [u64; 2]), Stop> {
        self.words = &self.words[..self.pages.len()];
        while self.steps < most {
            let Some(entry) = self.ring.pop(until) else {
                return Ok((Pause::Idle, [self.steps, self.loops]));
            };
            let (slot, position) = (entry.slot as usize, entry.position);
            if self.pages[slot].0[usize::from(position)] != entry.distance {
                continue;
            }
            if entry.distance >= i32::UNREACHED - SPAN as i32 {
                return Ok((Pause::Range, [self.steps, self.loops]));
            }
            // Written out for each move, so that each has its own branches to be predicted.
            macro_rules! take {
                ($($index:literal)*) => {$(
                    if entry.moves & bit_of($index) != 0 {
                        match step(self.tiles, (slot, position), $index) {
                            Ok(next) => self.enter(next, bit_of($index), entry.distance)?,
                            Err(tile) => {
                                self.ring.push(0, entry)?;
                                return Ok((Pause::Touch(tile), [self.steps, self.loops]));
                            }
                        }
                    }
                )*};
            }
            take!(0 1 2 3);
        }
        Ok((Pause::Busy, [self.steps, self.loops]))
    }

    /// Enters a cell by the move of a bit, and queues it if that lowers it; or, in a corridor, the
    /// cell where that ends.
    #[inline(always)]
    fn enter(&mut self, (slot, position): (usize, u8), bit: u16, start: i32) -> Result<(), Stop> {
        let word = self.words[slot].0[usize::from(position)];
        let (known, distance) = (
            &mut self.pages[slot].0[usize::from(position)],
            start + i32::from(word >> COST_SHIFT),
        );
        self.loops += u64::from(*known < i32::UNREACHED);
        if distance >= *known {
            return Ok(());
        }
        (*known, self.steps) = (distance, self.steps + 1);
        let entry = Entry {
            slot: slot as u32,
            position,
            distance,
            moves: onward(word, bit),
        };
        if self.depth > 0 || entry.moves & entry.moves.wrapping_sub(1) == 0 {
            self.follow(entry, start + LONGEST_RUN)
        } else {
            self.queue(entry)
        }
    }

    /// Goes on from a cell while distances fall, up to `last`. Queues the cells where that ends.
    #[inline(never)]
    fn follow(&mut self, mut at: Entry, last: i32) -> Result<(), Stop> {
        let (mut kept, mut depth, mut steps) = (0, self.depth, self.steps);
        // Takes the move of `at` into the cell at its position.
        macro_rules! lower {
            ($page:expr, $words:expr) => {
                let (word, known) = (
                    $words[usize::from(at.position)],
                    &mut $page[usize::from(at.position)],
                );
                (at.distance, at.moves) = (
                    at.distance + i32::from(word >> COST_SHIFT),
                    onward(word, at.moves),
                );
                if *known < i32::UNREACHED {
                    (depth, self.loops) = (0, self.loops + 1);
                    if at.distance >= *known {
                        (at.distance, at.moves) = (*known, 0);
                    }
                }
                (*known, steps) = (at.distance, steps + 1);
            };
        }
        loop {
            let (page, words) = (
                &mut self.pages[at.slot as usize].0,
                &self.words[at.slot as usize].0,
            );
            // Within one tile.
            while at.moves != 0 {
                let rest = at.moves & (at.moves - 1);
                let (bit, then_kept) = (at.moves ^ rest, kept + usize::from(rest != 0));
                if then_kept > depth || at.distance > last {
                    self.queue(at)?;
                    at.moves = 0;
                    break;
                }
                (self.junctions[kept % (DEEPEST_RUN + 1)], kept, at.moves) =
                    (Entry { moves: rest, ..at }, then_kept, bit);
                if LEAVING[usize::from(at.position)] & bit != 0 {
                    break;
                }
                at.position = at
                    .position
                    .wrapping_add(STRIDES.wrapping_shr(bit.into()) as u8);
                lower!(page, words);
            }
            if at.moves != 0 {
                let index = (at.moves.trailing_zeros() - FIRST_MOVE) as usize % MOVES;
                if let Ok((slot, position)) =
                    step(self.tiles, (at.slot as usize, at.position), index)
                {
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
            at = self.junctions[kept % (DEEPEST_RUN + 1)];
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

    /// Returns the steps taken, and whether it ran out of cells whose keys are at most `until`.
    fn expand(&mut self, most: u64, until: u64) -> Result<(u64, bool), Stop> {
        let (tiles, pages, words, ring) = (
            &*self.run.tiles,
            &mut self.pages[..],
            &self.words[..],
            &mut *self.ring,
        );
        let (depth, junctions) = (
            if self.run_credit > 0 { DEEPEST_RUN } else { 0 },
            &mut self.junctions,
        );
        let (pause, [steps, loops]) = match self.run.heuristic.as_distance() {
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
                    depth,
                    junctions,
                    steps: 0,
                    loops: 0,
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
                    depth,
                    junctions,
                    steps: 0,
                    loops: 0,
                }
                .expand(most, until)
            }
        }?;
        self.run_credit += steps as i64 - (loops * STEPS_TO_A_LOOP) as i64;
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
                let mut word = flat_cost(Charge::Enter, weights, weights, length) << COST_SHIFT;
                for (index, &offset) in COMPASS[..MOVES].iter().enumerate() {
                    let beside = u16x16::from_slice(simd, &window.row(row, offset)[..SIDE]);
                    word |= beside.simd_eq(u16::UNREACHED).select(u16x16::splat(simd, 0), u16x16::splat(simd, bit_of(index)));
                }
                word.store_slice(words);
            }
        });
        Ok(())
    }
}

//! A bucket queue (Dial's algorithm), for corridors, where a tile has few cells worth sweeping.
//!
//! When a step pays only the cell entered, the first touch of a cell is its cheapest. So nothing is
//! queued twice, and one word holds a cell's weight until it is touched and its distance after.
//!
//! Cells of the least weight, which in a maze are nearly all, fall due in the order that they are
//! found. They skip the buckets for a first-in, first-out line, which takes them without a branch:
//! whether a neighbour is new is a coin toss that the processor cannot predict.

use super::distances::{Table, lowest_of};
use super::level::Level;
use super::meter::Meter;
use super::padded::{Padded, neighbours};
use super::plan::SMALL_STEP;
use super::{Ground, Plan, Stop};
use crate::step::{MOVES, step_cost};

use crate::{Cell, Charge, Error, Grid, memory};
use std::hint::select_unpredictable;

/// A word is a distance if it is below `WALL`, and a weight plus `UNTOUCHED` if it is above.
const UNTOUCHED: u32 = 1 << 31;
const WALL: u32 = UNTOUCHED - 1;
const NEVER: u32 = u32::MAX;
const RING: usize = SMALL_STEP as usize + 1;
const EXPANSION_UNITS: u64 = 8;

/// The word of every cell.
#[derive(Default)]
pub(super) struct Marked(pub Padded<u32>);

impl Table for &Marked {
    type Value = u64;
    #[inline(always)]
    fn get(self, cell: Cell) -> u64 {
        let word = self.0.values[self.0.place(cell)];
        select_unpredictable(word < WALL, word.into(), u64::MAX)
    }
    #[inline(always)]
    fn place(self, cell: Cell) -> usize {
        self.0.place(cell)
    }
    fn places(self) -> usize {
        self.0.values.len()
    }
    #[inline(always)]
    fn lowest(self, _: &Ground, cell: Cell) -> (u64, u8) {
        let [a, b, c, d] = neighbours(self.0.place(cell), self.0.stride);
        let words = &self.0.values;
        lowest_of([
            words[a].into(),
            words[b].into(),
            words[c].into(),
            words[d].into(),
        ])
    }
    #[inline(always)]
    fn follow(
        self,
        mut cell: Cell,
        mut distance: u64,
        floor: u64,
        moves: &mut Vec<u8>,
    ) -> Result<(Cell, u64), Error> {
        let (words, mut place) = (&self.0.values[..], self.0.place(cell));
        while distance > floor {
            let around = neighbours(place, self.0.stride);
            let is_lower = |direction: usize| u64::from(words[around[direction]]) < distance;
            let [a, b, c, d] = [is_lower(0), is_lower(1), is_lower(2), is_lower(3)];
            if u8::from(a) + u8::from(b) + u8::from(c) + u8::from(d) != 1 {
                break;
            }
            // A branch for each way lets the processor guess ahead, and start the next loads early.
            macro_rules! go {
                ($direction:literal) => {{
                    memory::push(moves, std::hint::black_box($direction))?;
                    (cell.offset(MOVES[$direction]), around[$direction])
                }};
            }
            (cell, place) = if a {
                go!(0)
            } else if b {
                go!(1)
            } else if c {
                go!(2)
            } else {
                go!(3)
            };
            distance = words[place].into();
        }
        Ok((cell, distance))
    }
    fn copy_row(self, row: usize, out: &mut [f64]) {
        for (out, &word) in out.iter_mut().zip(self.0.onward_from(row)) {
            *out = select_unpredictable(word < WALL, f64::from(word as i32), f64::INFINITY);
        }
    }
}

/// The cells due at each time, modulo the ring's length.
#[derive(Default)]
struct Ring {
    buckets: Vec<Vec<u32>>,
    /// A bit for each bucket that holds any, so that long gaps are skipped at once.
    occupied: [u64; RING / 64],
}

impl Ring {
    fn clear(&mut self) {
        self.buckets.resize_with(RING, Vec::new);
        self.buckets.iter_mut().for_each(Vec::clear);
        self.occupied = [0; _];
    }

    #[inline(always)]
    fn file(&mut self, time: u32, place: usize) -> Result<(), Error> {
        let bucket = time as usize % RING;
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        memory::push(&mut self.buckets[bucket], place as u32)
    }

    /// Takes a cell that is due at `first`, the earliest time, and moves `first` on if need be.
    #[inline(always)]
    fn take(&mut self, first: &mut u32) -> usize {
        let bucket = *first as usize % RING;
        let place = self.buckets[bucket].pop().expect("the bucket is occupied");
        if self.buckets[bucket].is_empty() {
            self.occupied[bucket / 64] &= !(1 << (bucket % 64));
            *first = self.first_from(*first);
        }
        place as usize
    }

    #[inline(always)]
    fn first_from(&self, now: u32) -> u32 {
        let mut time = now;
        while time < now + RING as u32 {
            let bits = self.occupied[time as usize % RING / 64] >> (time % 64);
            if bits != 0 {
                return time + bits.trailing_zeros();
            }
            time = (time | 63) + 1;
        }
        NEVER
    }
}

#[derive(Default)]
pub(super) struct Buckets {
    ring: Ring,
    /// The earliest time in the ring.
    first: u32,
    /// The cheapest cells wait in `line[head..tail]`, each with its distance in the upper half.
    line: Vec<u64>,
    head: usize,
    tail: usize,
}

impl Buckets {
    pub fn search(
        &mut self,
        level: Level,
        grid: &Grid,
        plan: &Plan,
        Marked(cells): &mut Marked,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        cells.fill(level, grid, WALL, |weight| UNTOUCHED | weight)?;
        self.ring.clear();
        (self.first, self.head, self.tail) = (NEVER, 0, 0);
        let mut seeds = memory::collect(
            plan.seeds
                .iter()
                .map(|seed| (seed.raw.floor() as u32, cells.place(seed.cell))),
        )?;
        seeds.sort_unstable_by(|a, b| b.cmp(a));
        let goals = memory::collect(plan.goals.iter().map(|&goal| cells.place(goal)))?;
        let last_safe = WALL - 2 * RING as u32;
        let mut cutoff = plan.cutoff() as u32;
        // Looking at the goals must not cost more than the search itself.
        let (batch, mut unchecked) = (256 + 4 * goals.len(), 0);

        loop {
            let in_line = self.line[..self.tail]
                .get(self.head)
                .map_or(NEVER, |entry| (entry >> 32) as u32);
            let next_seed = seeds.last().map_or(NEVER, |seed| seed.0);
            let now = in_line.min(self.first).min(next_seed);
            if now == NEVER || now > cutoff {
                return Ok(());
            } else if now > last_safe {
                return Err(Stop::Range);
            }
            if let Some((time, place)) = seeds.pop_if(|seed| seed.0 == now) {
                if time < cells.values[place] {
                    cells.values[place] = time;
                    self.ring.file(time, place)?;
                    self.first = time;
                }
                continue;
            }
            self.make_room(4 * batch)?;
            let expanded =
                self.expand(plan, cells, batch, cutoff.min(next_seed - 1).min(last_safe))?;
            meter.expand(EXPANSION_UNITS, expanded as u64)?;
            unchecked += expanded;
            if unchecked >= batch {
                unchecked = 0;
                for &goal in goals.iter().filter(|&&goal| cells.values[goal] < WALL) {
                    cutoff = cutoff.min(cells.values[goal] + plan.slack as u32);
                }
            }
        }
    }

    /// Makes room for `more` cells in the line.
    fn make_room(&mut self, more: usize) -> Result<(), Error> {
        if self.line.len() - self.tail < more {
            self.line.copy_within(self.head..self.tail, 0);
            (self.head, self.tail) = (0, self.tail - self.head);
            if self.line.len() < 2 * (self.tail + more) {
                memory::grow(&mut self.line, 3 * (self.tail + more), 0)?;
            }
        }
        Ok(())
    }

    /// Expands up to `most` cells that are due by `until`, in order. Returns how many.
    #[inline(never)]
    fn expand(
        &mut self,
        plan: &Plan,
        cells: &mut Padded<u32>,
        most: usize,
        until: u32,
    ) -> Result<usize, Error> {
        let length = plan.model.height as u64;
        let cost =
            |word: u32| step_cost(Charge::Enter, 0, u64::from(word - UNTOUCHED), length) as u32;
        let cheapest = UNTOUCHED + plan.least_weight as u32;
        let (words, line, stride, cheapest_cost) = (
            &mut cells.values[..],
            &mut self.line[..],
            cells.stride,
            cost(cheapest),
        );
        let (mut first, mut head, mut tail, mut left) = (self.first, self.head, self.tail, most);
        while left > 0 {
            let in_line = if head < tail {
                (line[head] >> 32) as u32
            } else {
                NEVER
            };
            let (now, place) = if in_line <= first.min(until) {
                head += 1;
                (in_line, line[head - 1] as u32 as usize)
            } else if first <= until {
                (first, self.ring.take(&mut first))
            } else {
                break;
            };
            let soonest = now + cheapest_cost;
            // With other cells in line, their work overlaps and a wrong guess would waste it all. A
            // lone cell has to wait for its own loads, so guessing is the faster way.
            let is_alone = tail - head < 2;
            macro_rules! touch {
                ($branch_free:literal) => {
                    for next in neighbours(place, stride) {
                        let word = words[next];
                        if !$branch_free && word < cheapest {
                        } else if word > cheapest {
                            words[next] = now + cost(word);
                            first = first.min(words[next]);
                            self.ring.file(words[next], next)?;
                        } else {
                            words[next] = select_unpredictable(word == cheapest, soonest, word);
                            line[tail] = u64::from(soonest) << 32 | next as u64;
                            tail += usize::from(word == cheapest);
                        }
                    }
                };
            }
            if is_alone {
                touch!(false);
            } else {
                touch!(true);
            }
            left -= 1;
        }
        (self.first, self.head, self.tail) = (first, head, tail);
        Ok(most - left)
    }
}

//! A bucket queue (Dial's algorithm), for corridors, where a tile has few cells worth sweeping.
//!
//! When a step pays only the cell entered, the first touch of a cell is its cheapest. So one word
//! holds a cell's cost and whether it is taken, and nothing is queued twice. Whether a neighbour is
//! new cannot be predicted, so new cells are first collected without branches, then filed.

use super::lane::{self, Lane};
use super::level::{Level, on_level};
use super::meter::Meter;
use super::plan::SMALL_STEP;
use super::{Plan, Stop};
use crate::step::step_cost;
use crate::weights::with_store;
use crate::{Cell, Charge, Error, Grid, memory};

/// Set in the word of a cell that has its distance. Walls have every bit set.
const TAKEN: u16 = 1 << 15;
const WALL: u16 = u16::FAR;
const RING: usize = SMALL_STEP as usize + 1;
const EXPANSION_UNITS: u64 = 8;

/// The grid with a wall around it. One column of wall serves as both the left and the right side.
#[derive(Default)]
pub(super) struct Marked {
    stride: usize,
    words: Vec<u16>,
    /// Meaningful only where the word says so, so it is never cleared.
    distances: Vec<u32>,
}

impl Marked {
    #[inline(always)]
    pub fn place(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride + cell.col
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// A cell's distance, or `u64::MAX`.
    #[inline(always)]
    pub fn get(&self, cell: Cell) -> u64 {
        let place = self.place(cell);
        let is_reached = (TAKEN..WALL).contains(&self.words[place]);
        u64::from(self.distances[place]) | u64::from(!is_reached).wrapping_neg()
    }

    fn fill(&mut self, level: Level, grid: &Grid) -> Result<(), Error> {
        let (cols, stride) = (grid.cols(), grid.cols() + 1);
        let len = (grid.rows() + 2) * stride;
        self.stride = stride;
        memory::grow(&mut self.words, len, WALL)?;
        memory::grow(&mut self.distances, len, 0)?;
        self.words.truncate(len);
        self.words[..stride].fill(WALL);
        self.words[len - stride..].fill(WALL);
        let rows = self.words[stride..].chunks_exact_mut(stride);
        on_level!(level, _simd => with_store!(grid.weights(), store => {
            for (words, weights) in rows.zip(store.values.chunks_exact(cols)) {
                lane::convert(weights, store.wall_test(), words);
                words[cols] = WALL;
            }
        }));
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Buckets {
    /// The cells due at each time, modulo the ring's length, and a bit for each that has any.
    ring: Vec<Vec<u32>>,
    occupied: [u64; RING / 64],
    fresh: Vec<u32>,
}

impl Buckets {
    pub fn search(
        &mut self,
        level: Level,
        grid: &Grid,
        plan: &Plan,
        cells: &mut Marked,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stop> {
        // Places are 32 bits, which the wall around a very thin grid could exceed.
        if u32::try_from((grid.rows() as u64 + 2) * (grid.cols() as u64 + 1)).is_err() {
            return Err(Stop::Range);
        }
        cells.fill(level, grid)?;
        self.ring.resize_with(RING, Vec::new);
        self.ring.iter_mut().for_each(Vec::clear);
        self.occupied = [0; _];
        let mut seeds = memory::collect(
            plan.seeds
                .iter()
                .map(|seed| (seed.raw.floor() as u64, cells.place(seed.cell))),
        )?;
        seeds.sort_unstable_by(|a, b| b.cmp(a));
        let goals = memory::collect(plan.goals.iter().map(|&goal| cells.place(goal)))?;
        let (length, mut cutoff) = (plan.model.height as u64, plan.cutoff() as u64);
        let (mut now, mut since_check) = (0, 0);

        while let Some(time) = [self.next_time(now), seeds.last().map(|seed| seed.0)]
            .into_iter()
            .flatten()
            .min()
        {
            now = time;
            if now > cutoff {
                break;
            }
            if now > u64::from(u32::MAX) - RING as u64 {
                return Err(Stop::Range);
            }
            while let Some((_, place)) = seeds.pop_if(|seed| seed.0 == now) {
                if cells.words[place] < TAKEN || now < cells.distances[place].into() {
                    cells.words[place] |= TAKEN;
                    cells.distances[place] = now as u32;
                    self.file(now, place as u32)?;
                }
            }
            let (expanded, found) = self.expand(now, cells)?;
            for index in 0..found {
                let place = self.fresh[index];
                let weight = u64::from(cells.words[place as usize] & !TAKEN);
                let distance = now + step_cost(Charge::Enter, weight, weight, length);
                cells.distances[place as usize] = distance as u32;
                self.file(distance, place)?;
            }
            // Looking at the goals must not cost more than the search itself.
            since_check += expanded;
            if since_check >= 32 + 4 * goals.len() {
                meter.expand(EXPANSION_UNITS, std::mem::take(&mut since_check) as u64)?;
                for &goal in goals.iter().filter(|&&goal| cells.words[goal] >= TAKEN) {
                    cutoff = cutoff.min(u64::from(cells.distances[goal]) + plan.slack as u64);
                }
            }
        }
        meter.expand(EXPANSION_UNITS, since_check as u64)
    }

    /// The first time from `now` on at which a cell is due.
    #[inline(always)]
    fn next_time(&self, now: u64) -> Option<u64> {
        let mut time = now;
        while time < now + RING as u64 {
            let bits = self.occupied[time as usize % RING / 64] >> (time % 64);
            if bits != 0 {
                return Some(time + u64::from(bits.trailing_zeros()));
            }
            time = (time | 63) + 1;
        }
        None
    }

    #[inline(always)]
    fn file(&mut self, time: u64, place: u32) -> Result<(), Error> {
        let bucket = time as usize % RING;
        self.occupied[bucket / 64] |= 1 << (bucket % 64);
        memory::push(&mut self.ring[bucket], place)
    }

    /// Empties the bucket of `now`, taking its cells' untouched neighbours into `fresh`. Returns
    /// how many cells it held and how many it found.
    #[inline(always)]
    fn expand(&mut self, now: u64, cells: &mut Marked) -> Result<(usize, usize), Error> {
        let bucket = now as usize % RING;
        self.occupied[bucket / 64] &= !(1 << (bucket % 64));
        let due = &mut self.ring[bucket];
        if self.fresh.len() < 4 * due.len() {
            memory::grow(&mut self.fresh, 8 * due.len(), 0)?;
        }
        let (words, fresh, stride) = (&mut cells.words[..], &mut self.fresh[..], cells.stride);
        let (expanded, mut found) = (due.len(), 0);
        for &place in due.iter() {
            let place = place as usize;
            for next in [place - 1, place + 1, place - stride, place + stride] {
                let word = words[next];
                words[next] = word | TAKEN;
                fresh[found] = next as u32;
                found += usize::from(word < TAKEN);
            }
        }
        due.clear();
        Ok((expanded, found))
    }
}

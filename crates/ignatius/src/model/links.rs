//! The links of a table of moves, kept so that one can come or go without moving the others.

use super::cell::{Cell, MAX_CELLS};
use super::cost::Cost;
use super::error::Error;
use super::memory;
use super::moves::MAX_MOVES;
use super::tile::{Tile, tile_of};
use std::collections::BTreeMap;

/// The index of a move in its table, or [`MAX_MOVES`] plus the slot of a link.
pub(crate) type Step = u32;

/// A link as a user gives it: from a cell, to a cell, at a cost.
pub(crate) type GivenLink = (Cell, Cell, Cost);

/// A step between any two cells, at a fixed cost.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub from: Cell,
    pub to: Cell,
    pub cost: Cost,
}

/// Checks the cost of a link that is to join `count` others.
pub(crate) fn check_link(cost: Cost, count: usize) -> Result<(), Error> {
    if !(cost >= 0 && cost < f64::MAX) {
        let expected = "a finite number, zero or more";
        Err(Error::value("cost of a link", cost, expected))
    } else if count >= MAX_CELLS {
        Err(Error::value(
            "number of links",
            count + 1,
            "at most 2147483648",
        ))
    } else {
        Ok(())
    }
}

/// A model's two tables add and remove their links in the same order, so a link is the same step in both.
#[derive(Clone, Default)]
pub(crate) struct Links {
    slots: Vec<Link>,
    /// The steps whose slots are unused.
    free: Vec<Step>,
    /// The steps that leave each tile, sorted by the cell left, the cell entered, and then their age.
    by_tile: BTreeMap<Tile, Vec<Step>>,
}

impl Links {
    /// O(n log n).
    pub(super) fn new(links: impl ExactSizeIterator<Item = Link>) -> Result<Self, Error> {
        let slots = memory::collect(links)?;
        let mut steps = memory::collect((0..slots.len()).map(|slot| (MAX_MOVES + slot) as Step))?;
        let link = |step: Step| &slots[step as usize - MAX_MOVES];
        let tile = |step: Step| tile_of(link(step).from);
        steps.sort_unstable_by_key(|&step| (tile(step), link(step).from, link(step).to, step));
        let by_tile = steps
            .chunk_by(|&a, &b| tile(a) == tile(b))
            .map(|steps| Ok((tile(steps[0]), memory::collect(steps.iter().copied())?)))
            .collect::<Result<_, Error>>()?;
        Ok(Self {
            slots,
            free: Vec::new(),
            by_tile,
        })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.by_tile.is_empty()
    }

    /// The link that a step is, if it is no move.
    #[inline(always)]
    pub fn get(&self, step: Step) -> Option<&Link> {
        Some(&self.slots[(step as usize).checked_sub(MAX_MOVES)?])
    }

    #[inline(always)]
    fn at(&self, step: Step) -> &Link {
        &self.slots[step as usize - MAX_MOVES]
    }

    /// Tile by tile.
    pub fn iter(&self) -> impl Iterator<Item = &Link> {
        self.by_tile.values().flatten().map(|&step| self.at(step))
    }

    /// The steps that leave the cells of a tile.
    #[inline(always)]
    pub fn in_tile(&self, tile: Tile) -> &[Step] {
        self.by_tile.get(&tile).map_or(&[], Vec::as_slice)
    }

    /// The steps that leave a cell.
    #[inline(always)]
    pub fn leaving(&self, cell: Cell) -> &[Step] {
        match self.is_empty() {
            true => &[],
            false => self.run_of(cell, |link| link.from, cell),
        }
    }

    /// The links from one cell to another, oldest first.
    pub fn between(&self, from: Cell, to: Cell) -> impl Iterator<Item = (Step, Cost)> {
        let steps = self.run_of(from, |link| (link.from, link.to), (from, to));
        steps.iter().map(|&step| (step, self.at(step).cost))
    }

    /// The steps from a cell's tile that have a key, by which they must be sorted.
    #[inline(never)]
    fn run_of<K: Ord>(&self, from: Cell, key: impl Fn(&Link) -> K, wanted: K) -> &[Step] {
        let steps = self.in_tile(tile_of(from));
        let rest = &steps[steps.partition_point(|&step| key(self.at(step)) < wanted)..];
        &rest[..rest.partition_point(|&step| key(self.at(step)) == wanted)]
    }

    /// Makes sure that so many links can be added, and all be removed, without a large allocation.
    pub(super) fn reserve(&mut self, more: usize) -> Result<(), Error> {
        self.slots.try_reserve(more)?;
        Ok(self.free.try_reserve(self.len() + more)?)
    }

    pub(super) fn add(&mut self, link: Link) {
        let step = self.free.pop().unwrap_or_else(|| {
            self.slots.push(link);
            (MAX_MOVES + self.slots.len() - 1) as Step
        });
        self.slots[step as usize - MAX_MOVES] = link;
        let steps = self.by_tile.entry(tile_of(link.from)).or_default();
        let place = steps.partition_point(|&step| {
            let other = &self.slots[step as usize - MAX_MOVES];
            (other.from, other.to) <= (link.from, link.to)
        });
        steps.insert(place, step);
    }

    pub(super) fn remove(&mut self, step: Step) {
        let tile = tile_of(self.at(step).from);
        let steps = self.by_tile.get_mut(&tile).expect("the step is in use");
        steps.retain(|&other| other != step);
        if steps.is_empty() {
            self.by_tile.remove(&tile);
        }
        self.free.push(step);
    }
}

/// What the choice of an engine needs to know of all the links' costs.
#[derive(Clone, Default)]
pub(crate) struct LinkCosts {
    /// How many links have each cost, by the bits of its float, which sort as it does.
    counts: BTreeMap<u64, usize>,
    /// How many costs are no `u64`.
    fractions: usize,
}

impl LinkCosts {
    fn key(cost: Cost) -> u64 {
        // Adding 0.0 turns -0.0 into 0.0.
        (cost.to_f64() + 0.0).to_bits()
    }

    pub(super) fn add(&mut self, cost: Cost) {
        *self.counts.entry(Self::key(cost)).or_default() += 1;
        self.fractions += usize::from(cost.to_u64().is_none());
    }

    pub(super) fn remove(&mut self, cost: Cost) {
        let key = Self::key(cost);
        let count = self.counts.get_mut(&key).expect("the cost was added");
        *count -= 1;
        if *count == 0 {
            self.counts.remove(&key);
        }
        self.fractions -= usize::from(cost.to_u64().is_none());
    }

    pub(super) fn are_integral(&self) -> bool {
        self.fractions == 0
    }

    /// Infinite with no links.
    pub fn least(&self) -> f64 {
        (self.counts.first_key_value()).map_or(f64::INFINITY, |(&bits, _)| f64::from_bits(bits))
    }

    pub fn most(&self) -> f64 {
        (self.counts.last_key_value()).map_or(0.0, |(&bits, _)| f64::from_bits(bits))
    }
}

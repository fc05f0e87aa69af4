//! Jump point search: A* over the chains of dog-legs that [`turns`](super::turns) describes.
//!
//! A jump point that is reached at the same distance by several arrivals goes on as each of them
//! would, so the lemma's route is among those tried. The search ends at the first jump point with a
//! clear dog-leg to the goal, because that dog-leg's length is the heuristic itself.
//!
//! On open ground a scan would run to the edge of the grid, however short the route. So scans stop at a
//! *fence* round the goal, which is moved out whenever a route that crosses it could be the shortest.

use super::even::Moves;
use super::metric::MOST_BITS;
use super::turns::{Point, has};
use super::walls::Walls;
use crate::model::{Cell, Error, memory};
use crate::search::Progress;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The low bits of a queue's entry, which name its node.
const NODE_BITS: u32 = u128::BITS - MOST_BITS;
/// The work of a jump point, in the units of a monitor.
const NODE_UNITS: u64 = 100;
/// So many jump points may be found before any cells have been scanned to pay for them.
const FREE_NODES: u64 = 32;

#[derive(Clone, Copy)]
struct Node {
    distance: u128,
    at: Point,
    parent: u32,
    /// The moves to try from here, and those of them that are still to be tried.
    moves: u8,
    untried: u8,
}

/// When a search stops short.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    /// Longer routes are not wanted.
    pub length: f64,
    /// It gives up once it has scanned fewer cells than this for each jump point found. The work is
    /// counted, not timed, so every machine gives the same route.
    pub cells_a_node: u64,
}

impl Limits {
    pub const NONE: Self = Self {
        length: f64::INFINITY,
        cells_a_node: 0,
    };
}

pub(crate) enum Outcome {
    /// A shortest route, of so many of the metric's units.
    Found(u128),
    /// There is none within the length.
    NoRoute,
    /// Jump points are so dense that another search will be faster.
    GaveUp,
    /// The slice is used up.
    Paused,
}

/// The search's working memory.
#[derive(Default)]
pub(crate) struct JumpSearch {
    nodes: Vec<Node>,
    /// A hash table of the positions in `nodes`, by their cells. It is at most a quarter full, and
    /// `u32::MAX` marks a free slot.
    slots: Vec<u32>,
    /// Each entry has an estimate of the whole route in its high bits, and the complement of its node's
    /// position in the low bits. So of equal estimates, the newest node comes first.
    queue: BinaryHeap<Reverse<u128>>,
    /// Nodes whose estimate is the least, and which so need no sorting.
    ready: Vec<u32>,
    /// Nodes from which some scan met the fence.
    fenced: Vec<u32>,
    /// The jump points of the last route found, in the order of travel.
    pub bends: Vec<Point>,
    /// The fence's distance from the goal, or 0 until a search has begun.
    radius: usize,
    /// The jump points found so far, and the cells scanned in earlier slices.
    found: u64,
    scanned: u64,
}

impl JumpSearch {
    /// Between two open cells.
    pub fn run(
        &mut self,
        ground: (impl Walls, &Moves),
        ends: (Cell, Cell),
        limits: Limits,
        progress: &mut Progress<'_>,
    ) -> Result<Outcome, Error> {
        self.reset();
        let mut work = i64::MAX;
        self.run_slice(ground, ends, limits, progress, &mut work)
    }

    /// Has the next slice begin a new search.
    pub fn reset(&mut self) {
        self.radius = 0;
    }

    /// Searches on until the `work` is used up, and takes from that what it did.
    pub fn run_slice(
        &mut self,
        (mut walls, Moves { turns, metric }): (impl Walls, &Moves),
        ends: (Cell, Cell),
        limits: Limits,
        progress: &mut Progress<'_>,
        work: &mut i64,
    ) -> Result<Outcome, Error> {
        let (from, to): (Point, Point) = (ends.0.into(), ends.1.into());
        self.bends.clear();
        if from == to {
            return Ok(Outcome::Found(0));
        }
        let apart = from.row.abs_diff(to.row).max(from.col.abs_diff(to.col)) as usize;
        let shortest_step = metric.units[0].min(metric.units[2]);
        // A route that crosses the fence goes out to it and comes back.
        let least_beyond = |radius: usize| (2 * radius - apart) as u128 * shortest_step;
        let estimate_from = |node: &Node| node.distance + metric.of(turns.dog_leg(node.at, to));
        if self.radius == 0 {
            self.clear()?;
            (self.radius, self.found, self.scanned) = (apart + apart / 4 + 8, 0, 0);
            let moves = turns.legal(walls.surroundings(from));
            let start = Node {
                distance: 0,
                at: from,
                parent: 0,
                moves,
                untried: moves,
            };
            self.relax(start, || None)?;
        }
        let (mut radius, mut found) = (self.radius, self.found);
        walls.fence(ends.1, radius);
        loop {
            if *work <= 0 {
                (self.radius, self.found) = (radius, found);
                self.scanned += walls.scanned();
                return Ok(Outcome::Paused);
            }
            let lowest = || {
                self.queue
                    .peek()
                    .map_or(u128::MAX, |entry| entry.0 >> NODE_BITS)
            };
            if !self.fenced.is_empty() && self.ready.is_empty() && lowest() > least_beyond(radius) {
                radius *= 3;
                walls.fence(ends.1, radius);
                while let Some(position) = self.fenced.pop() {
                    let node = &mut self.nodes[position as usize];
                    node.untried = node.moves;
                    let estimate = estimate_from(node);
                    self.enqueue(position, estimate)?;
                }
            }
            let Some(position) = self.pop() else {
                return Ok(Outcome::NoRoute);
            };
            let node = self.nodes[position as usize];
            if node.untried == 0 {
                continue;
            }
            self.nodes[position as usize].untried = 0;
            let rest = turns.dog_leg(node.at, to);
            let least = node.distance + metric.of(rest);
            if limits.length < f64::INFINITY && metric.length(least) > limits.length {
                return Ok(Outcome::NoRoute);
            }
            if has(node.untried, rest.first()) && walls.is_clear(node.at, rest) {
                self.trace(position)?;
                return Ok(Outcome::Found(least));
            }
            if found.saturating_sub(FREE_NODES) * limits.cells_a_node
                > self.scanned + walls.scanned()
            {
                return Ok(Outcome::GaveUp);
            }

            let (mut outcome, cells_before) = (Ok(()), walls.scanned());
            let has_met_fence = walls.jumps(node.at, node.untried, |dog_leg, surroundings| {
                let at = dog_leg.end(node.at);
                let moves = turns.onward(surroundings, dog_leg.last());
                let distance = node.distance + metric.of(dog_leg);
                let next = Node {
                    distance,
                    at,
                    parent: position,
                    moves,
                    untried: moves,
                };
                found += 1;
                if let Err(error) = self.relax(next, || {
                    Some(estimate_from(&next)).filter(|&estimate| estimate > least)
                }) {
                    outcome = Err(error);
                }
            });
            outcome?;
            if has_met_fence {
                memory::push(&mut self.fenced, position)?;
            }
            let units = NODE_UNITS + (walls.scanned() - cells_before) / 8;
            *work -= units as i64;
            progress.advance(units, walls.scanned().max(found))?;
        }
    }

    fn clear(&mut self) -> Result<(), Error> {
        const FIRST_SLOTS: usize = 256;
        self.nodes.clear();
        self.queue.clear();
        self.ready.clear();
        self.fenced.clear();
        self.rehash(FIRST_SLOTS)
    }

    /// Notes the bends of the route that ends with a dog-leg from the node at `position`.
    fn trace(&mut self, mut position: u32) -> Result<(), Error> {
        while position != 0 {
            let node = &self.nodes[position as usize];
            memory::push(&mut self.bends, node.at)?;
            position = node.parent;
        }
        self.bends.reverse();
        Ok(())
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        let queued = |queue: &mut BinaryHeap<_>| {
            queue.pop().map(|Reverse(key): Reverse<u128>| !(key as u32))
        };
        self.ready.pop().or_else(|| queued(&mut self.queue))
    }

    #[inline(always)]
    fn enqueue(&mut self, position: u32, estimate: u128) -> Result<(), Error> {
        self.queue.try_reserve(1)?;
        self.queue
            .push(Reverse(estimate << NODE_BITS | u128::from(!position)));
        Ok(())
    }

    /// The slot that has a cell's node, or else the free one where it belongs.
    #[inline(always)]
    fn slot_of(&self, at: Point) -> usize {
        /// 2^64 over the golden ratio, whose multiples spread most evenly.
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let key = u64::from(at.row as u32) << 32 | u64::from(at.col as u32);
        let mut slot =
            (key.wrapping_mul(GOLDEN) >> (u64::BITS - self.slots.len().ilog2())) as usize;
        while self
            .nodes
            .get(self.slots[slot] as usize)
            .is_some_and(|node| node.at != at)
        {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    /// Makes the table this large, which is a power of two.
    #[cold]
    fn rehash(&mut self, slots: usize) -> Result<(), Error> {
        self.slots.clear();
        memory::grow(&mut self.slots, slots, u32::MAX)?;
        for position in 0..self.nodes.len() {
            let slot = self.slot_of(self.nodes[position].at);
            self.slots[slot] = position as u32;
        }
        Ok(())
    }

    /// Records a way to a jump point. `estimate` gives `None` if nothing waiting has a lower one.
    #[inline(always)]
    fn relax(&mut self, new: Node, estimate: impl Fn() -> Option<u128>) -> Result<(), Error> {
        let slot = self.slot_of(new.at);
        let mut position = self.slots[slot];
        match self.nodes.get_mut(position as usize) {
            Some(old) if new.distance < old.distance => *old = new,
            Some(old) if new.distance == old.distance && new.moves & !old.moves != 0 => {
                old.untried |= new.moves & !old.moves;
                old.moves |= new.moves;
            }
            Some(_) => return Ok(()),
            None => {
                position = self.nodes.len() as u32;
                self.slots[slot] = position;
                memory::push(&mut self.nodes, new)?;
                if 4 * self.nodes.len() > self.slots.len() {
                    self.rehash(4 * self.slots.len())?;
                }
            }
        }
        match estimate() {
            Some(estimate) => self.enqueue(position, estimate),
            None => memory::push(&mut self.ready, position),
        }
    }
}

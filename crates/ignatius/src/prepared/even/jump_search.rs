//! Jump point search: A* over the chains of dog-legs that [`compass`](super::compass) describes.
//!
//! A jump point that is reached at the same distance by several arrivals goes on as each of them
//! would, so the lemma's route is among those tried. The search ends at the first jump point with a
//! clear dog-leg to the goal, because that dog-leg's length is the heuristic itself.

use super::bit_grid::BitGrid;
use super::compass::{Point, has};
use super::metric::{MOST_BITS, Metric};
use super::planes::Frame;
use crate::model::{Error, memory};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The low bits of a queue's entry, which name its node.
const NODE_BITS: u32 = u128::BITS - MOST_BITS;

#[derive(Clone, Copy)]
struct Node {
    distance: u128,
    at: Point,
    parent: u32,
    /// The moves to try from here, and those of them that are still to be tried.
    moves: u8,
    untried: u8,
}

/// The search's working memory.
#[derive(Default)]
pub(super) struct JumpSearch {
    nodes: Vec<Node>,
    /// Each cell's place in `nodes`. It counts only if the node there is at that cell, so this list
    /// need not be cleared between searches.
    places: Vec<u32>,
    /// Each entry has an estimate of the whole route in its high bits, and the complement of its node's
    /// place in the low bits. So of equal estimates, the newest node comes first.
    queue: BinaryHeap<Reverse<u128>>,
    /// Nodes whose estimate is the least, and which so need no sorting.
    ready: Vec<u32>,
    /// The node from which the last search walked to its goal.
    last: u32,
}

impl JumpSearch {
    /// The units of a shortest route between two open cells that differ. `expanded` is called for
    /// each jump point.
    pub fn run(
        &mut self,
        (grid, metric): (&BitGrid, &Metric),
        (from, to): (Point, Point),
        mut expanded: impl FnMut() -> Result<(), Error>,
    ) -> Result<Option<u128>, Error> {
        memory::grow(&mut self.places, Frame::len(grid.rows, grid.cols), 0)?;
        self.nodes.clear();
        self.queue.clear();
        self.ready.clear();
        let start = Node {
            distance: 0,
            at: from,
            parent: 0,
            moves: grid.legal_moves(from),
            untried: grid.legal_moves(from),
        };
        self.relax(grid, start, || None)?;
        while let Some(place) = self.pop() {
            let node = self.nodes[place as usize];
            if node.untried == 0 {
                continue;
            }
            self.nodes[place as usize].untried = 0;
            let rest = grid.compass.dog_leg(node.at, to);
            let least = node.distance + metric.of(rest);
            let may_start = has(node.untried, rest.first());
            if may_start && grid.is_clear(node.at, rest) {
                self.last = place;
                return Ok(Some(least));
            }
            let mut outcome = expanded();
            grid.jumps(node.at, node.untried, |dog_leg| {
                let at = dog_leg.end(node.at);
                let moves = grid.compass.onward(grid.surroundings(at), dog_leg.last());
                let next = Node {
                    distance: node.distance + metric.of(dog_leg),
                    at,
                    parent: place,
                    moves,
                    untried: moves,
                };
                let estimate = || {
                    let estimate = next.distance + metric.of(grid.compass.dog_leg(at, to));
                    (estimate > least).then_some(estimate)
                };
                if let Err(error) = self.relax(grid, next, estimate) {
                    outcome = Err(error);
                }
            });
            outcome?;
        }
        Ok(None)
    }

    /// Appends the jump points of the route just found, in the order of travel.
    pub fn bends(&self, bends: &mut Vec<Point>) -> Result<(), Error> {
        let first = bends.len();
        let mut place = self.last as usize;
        while place != 0 {
            memory::push(bends, self.nodes[place].at)?;
            place = self.nodes[place].parent as usize;
        }
        bends[first..].reverse();
        Ok(())
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        let queued = |queue: &mut BinaryHeap<_>| {
            queue.pop().map(|Reverse(key): Reverse<u128>| !(key as u32))
        };
        self.ready.pop().or_else(|| queued(&mut self.queue))
    }

    /// Records a way to a jump point. `estimate` gives `None` if nothing waiting has a lower one.
    #[inline(always)]
    fn relax(
        &mut self,
        grid: &BitGrid,
        new: Node,
        estimate: impl Fn() -> Option<u128>,
    ) -> Result<(), Error> {
        let place = &mut self.places[grid.frame.index(new.at)];
        match self
            .nodes
            .get_mut(*place as usize)
            .filter(|old| old.at == new.at)
        {
            Some(old) if new.distance < old.distance => *old = new,
            Some(old) if new.distance == old.distance && new.moves & !old.moves != 0 => {
                old.untried |= new.moves & !old.moves;
                old.moves |= new.moves;
            }
            Some(_) => return Ok(()),
            None => {
                *place = self.nodes.len() as u32;
                memory::push(&mut self.nodes, new)?;
            }
        }
        let Some(estimate) = estimate() else {
            return memory::push(&mut self.ready, *place);
        };
        self.queue.try_reserve(1)?;
        self.queue
            .push(Reverse(estimate << NODE_BITS | u128::from(!*place)));
        Ok(())
    }
}

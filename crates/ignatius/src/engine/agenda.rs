//! The queue of tiles that wait for a visit, lowest key first.

use super::Plan;
use super::bound::Bound;
use super::tiles::{Tile, tile_of, within};
use crate::step::EXACT_IN_F64;
use crate::{Error, memory};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An integer that sorts as the float does.
#[inline(always)]
pub(super) fn ordered(value: f64) -> u64 {
    let bits = value.to_bits();
    bits ^ (((bits as i64 >> 63) as u64) | 1 << 63)
}

/// What the engines keep about a touched tile, beside its distances.
#[derive(Clone, Copy)]
pub(super) struct Status {
    /// The key that it waits with.
    key: u64,
    /// The rows and the columns in which a distance fell since its last visit.
    pub rows: u16,
    pub cols: u16,
    /// How many of its cells had been reached at its last visit.
    pub reached: u16,
}

const IDLE: u64 = u64::MAX;

#[derive(Default)]
pub(super) struct Agenda {
    heap: BinaryHeap<Reverse<u128>>,
    pub status: Vec<Status>,
    /// Tiles with a higher key cannot matter.
    pub cutoff: f64,
}

impl Agenda {
    pub fn reset(&mut self, plan: &Plan) {
        self.heap.clear();
        self.status.clear();
        self.cutoff = plan.cutoff();
    }

    /// Has a tile visited no later than `key`: a lower bound on the cost of any route that gains
    /// from the visit.
    #[inline(always)]
    pub fn wake(&mut self, slot: usize, key: f64) -> Result<&mut Status, Error> {
        while self.status.len() <= slot {
            memory::push(
                &mut self.status,
                Status {
                    key: IDLE,
                    rows: 0,
                    cols: 0,
                    reached: 0,
                },
            )?;
        }
        let (status, key) = (&mut self.status[slot], ordered(key));
        if key < status.key {
            status.key = key;
            self.heap.try_reserve(1)?;
            self.heap
                .push(Reverse(u128::from(key) << 64 | slot as u128));
        }
        Ok(status)
    }

    /// The slot to visit next. Keys equal to the cutoff are served too, so that every one of
    /// several equal routes is found, and the choice among them owes nothing to the order here.
    #[inline(always)]
    pub fn next(&mut self) -> Option<usize> {
        loop {
            let Reverse(entry) = self.heap.pop()?;
            let (key, slot) = ((entry >> 64) as u64, entry as usize);
            if key > ordered(self.cutoff + 0.0) {
                return None;
            }
            if self.status[slot].key == key {
                self.status[slot].key = IDLE;
                return Some(slot);
            }
        }
    }

    /// The slot that will probably be visited after this one.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<usize> {
        self.heap.peek().map(|entry| entry.0 as usize)
    }

    /// Whether a tile has been visited, and does not wait for another visit.
    #[inline(always)]
    pub fn is_settled(&self, slot: usize) -> bool {
        let status = self.status.get(slot);
        status.is_some_and(|status| status.key == IDLE && status.reached > 0)
    }

    /// About how many tiles wait.
    pub fn len(&self) -> usize {
        self.heap.len()
    }

    /// Lowers the cutoff for the goals in a tile. `distance` takes a position within the tile.
    #[inline(always)]
    pub fn check_goals(
        &mut self,
        plan: &Plan,
        bound: &Bound,
        tile: Tile,
        distance: impl Fn(usize) -> f64,
    ) {
        if !bound.may_hold_goal(tile) {
            return;
        }
        let first = plan.goals.partition_point(|&goal| tile_of(goal) < tile);
        for &goal in plan.goals[first..]
            .iter()
            .take_while(|&&goal| tile_of(goal) == tile)
        {
            // A float route can round to less than its bound: by 2^-52 of the total a step, for at
            // most 2^31 steps. The backtrack's tolerance for ties is four times as much.
            let rounding = if plan.whole && plan.farthest < EXACT_IN_F64 / 2.0 {
                1.0
            } else {
                1.0 + 1.0 / f64::from(1 << 18)
            };
            self.cutoff = self
                .cutoff
                .min(distance(within(goal)) * rounding + plan.slack);
        }
    }
}

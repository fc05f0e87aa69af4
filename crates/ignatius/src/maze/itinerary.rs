//! A solved route, second by second.

use super::case::{Maze, START, after_step};
use crate::Cell;
use std::iter;

/// What the hero does in one second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// A step to a neighbouring cell.
    Move {
        /// The second that the step takes, counted from 1.
        second: u64,
        /// The cell left.
        from: Cell,
        /// The cell entered.
        to: Cell,
    },
    /// One second of a fight.
    Fight {
        /// The second, counted from 1.
        second: u64,
        /// The monster's cell.
        at: Cell,
    },
}

/// The fastest route through a [`Maze`], held at one byte a step.
///
/// ```
/// use ignatius::maze::{Event, Maze};
///
/// let maze: Maze = "1 3  .2.".parse()?;
/// let route = maze.solve()?.expect("nothing is in the way");
/// let fights = route.events().filter(|event| matches!(event, Event::Fight { .. }));
/// assert_eq!((route.seconds(), route.cells().count(), fights.count()), (4, 3, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Itinerary {
    seconds: u64,
    hit_points_at_start: u8,
    /// The step in the low two bits, and above them the hit points on the cell that it enters.
    legs: Vec<u8>,
}

impl Itinerary {
    pub(super) fn new(maze: &Maze, mut steps: Vec<u8>) -> Self {
        let weights = super::search::weights(&maze.grid);
        let hit_points_at_start = weights[0] - 1;
        let mut seconds = u64::from(hit_points_at_start);
        let mut cell = START;
        for step in &mut steps {
            cell = after_step(cell, *step);
            let weight = weights[maze.index(cell)];
            seconds += u64::from(weight);
            *step |= (weight - 1) << 2;
        }
        Self {
            seconds,
            hit_points_at_start,
            legs: steps,
        }
    }

    /// The time that the route takes, fights included.
    pub fn seconds(&self) -> u64 {
        self.seconds
    }

    /// The cells in the order walked, from the start to the target, both included.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        iter::once(START).chain(self.arrivals().map(|(cell, _)| cell))
    }

    /// One event for each second, in order.
    pub fn events(&self) -> impl Iterator<Item = Event> + '_ {
        let mut arrivals = self.arrivals();
        let (mut at, mut hit_points) = (START, self.hit_points_at_start);
        (1..=self.seconds).map_while(move |second| {
            if hit_points > 0 {
                hit_points -= 1;
                return Some(Event::Fight { second, at });
            }
            let from = at;
            (at, hit_points) = arrivals.next()?;
            Some(Event::Move {
                second,
                from,
                to: at,
            })
        })
    }

    /// Each cell entered, with its hit points.
    fn arrivals(&self) -> impl Iterator<Item = (Cell, u8)> + '_ {
        self.legs.iter().scan(START, |cell, leg| {
            *cell = after_step(*cell, leg & 3);
            Some((*cell, leg >> 2))
        })
    }
}

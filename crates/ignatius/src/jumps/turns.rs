//! Where a shortest route on even ground can turn: the rules of jump point search.
//!
//! A *dog-leg* takes some *lead* steps and then some *trail* steps. With eight moves the lead is a
//! diagonal and the trail one of its two parts; with four, the lead is vertical and the trail
//! horizontal. No route is shorter than the dog-leg between its ends, provided that a diagonal is at
//! least as long as either of its parts and no longer than both.
//!
//! **Lemma.** Some shortest route from `s` to `t` is a chain of dog-legs, of which each but the last
//! ends on a *jump point*, where the next starts with a *forced* move.
//!
//! Take the shortest route whose lead steps come earliest, and a turn `u`, `v`, `w` that no dog-leg
//! makes. A turn of 135 degrees or more has a shortcut. The others are, up to symmetry:
//!
//! | Moves | Turn | Shorter, or lead first, unless | So `v` has |
//! |---|---|---|---|
//! | four | east, north | north of `u` is a wall | a wall to its north-west |
//! | corners forbidden | east, north or north-east | the same | the same |
//! | | north-east, south-east | never: south of `v` is open | |
//! | corners cut | east, north | never: `v` is open, so `u` to `w` is legal | |
//! | | east, north-east | north of `v` is a wall | a wall to its north |
//! | | north-east, south-east | south of `v` is a wall | a wall to its south |
//!
//! The last column defines the forced moves. Every replacement is straight, or passes the open cell
//! `v`, so it serves `OneOpen` as well as `Allow`. Where the diagonal's length is at a limit,
//! "shorter" becomes "as short": then take a route that is shortest for lengths just inside it.

use crate::model::{Cell, Corners};
use std::sync::OnceLock;

/// One of the eight directions, counted clockwise from east. A set of them is a `u8`.
pub(crate) type Heading = usize;

pub(crate) const EAST: Heading = 0;
pub(crate) const SOUTH: Heading = 2;

/// Sets of headings.
const HORIZONTAL: u8 = 0b0001_0001;
const VERTICAL: u8 = 0b0100_0100;
const STRAIGHT: u8 = HORIZONTAL | VERTICAL;
const DIAGONAL: u8 = !STRAIGHT;

/// The rows and columns that a step in each heading gains.
pub(crate) const HEADINGS: [(i32, i32); 8] = [
    (0, 1),
    (1, 1),
    (1, 0),
    (1, -1),
    (0, -1),
    (-1, -1),
    (-1, 0),
    (-1, 1),
];

/// `heading` turned clockwise by some eighths of a circle.
#[inline(always)]
pub(crate) fn turned(heading: Heading, eighths: isize) -> Heading {
    heading.wrapping_add_signed(eighths) % 8
}

/// Whether a set of headings has this one.
#[inline(always)]
pub(crate) fn has(set: u8, heading: Heading) -> bool {
    set >> heading & 1 == 1
}

/// The members of a set of headings.
#[inline(always)]
pub(crate) fn each_heading(mut set: u8) -> impl Iterator<Item = Heading> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize % 8);
        set &= set.wrapping_sub(1);
        member
    })
}

/// A cell in half the bytes of a [`Cell`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Point {
    pub row: i32,
    pub col: i32,
}

impl Point {
    #[inline(always)]
    pub fn ahead(self, heading: Heading, steps: u32) -> Self {
        let (down, right) = HEADINGS[heading % 8];
        Self {
            row: self.row + down * steps as i32,
            col: self.col + right * steps as i32,
        }
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self {
            row: cell.row as i32,
            col: cell.col as i32,
        }
    }
}

/// `leads` steps towards `lead`, and then `trails` steps towards `trail`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DogLeg {
    pub lead: Heading,
    pub leads: u32,
    pub trail: Heading,
    pub trails: u32,
}

impl DogLeg {
    #[inline(always)]
    pub fn new(lead: Heading, leads: u32, trail: Heading, trails: u32) -> Self {
        Self {
            lead,
            leads,
            trail,
            trails,
        }
    }

    /// Where the lead steps end.
    #[inline(always)]
    pub fn elbow(self, start: Point) -> Point {
        start.ahead(self.lead, self.leads)
    }

    #[inline(always)]
    pub fn end(self, start: Point) -> Point {
        self.elbow(start).ahead(self.trail, self.trails)
    }

    /// The heading of the first step.
    pub fn first(self) -> Heading {
        if self.leads > 0 {
            self.lead
        } else {
            self.trail
        }
    }

    /// The heading of the last step.
    pub fn last(self) -> Heading {
        if self.trails > 0 {
            self.trail
        } else {
            self.lead
        }
    }
}

/// The eighths of a circle between a lead and each of its trails. Diagonals, whose headings are odd, lead
/// with eight moves, and north and south with four.
#[inline(always)]
fn fan(lead: Heading) -> isize {
    if lead % 2 == 1 { 1 } else { 2 }
}

#[inline(always)]
pub(crate) fn trails_of(lead: Heading) -> [Heading; 2] {
    [turned(lead, -fan(lead)), turned(lead, fan(lead))]
}

/// The moves of one rule, tabled by a cell's *surroundings*: the set of its open neighbours.
#[derive(Clone)]
pub(crate) struct TurnRules {
    /// The rule for corners, or `None` for four moves.
    pub diagonals: Option<Corners>,
    /// The headings that lead, and those that trail.
    pub leads: u8,
    pub trails: u8,
    legal: [u8; 256],
    /// The arrivals for which the cell is a jump point.
    jumps: [u8; 256],
    /// The moves by which the lemma's route can go on, for each arrival.
    onward: [[u8; 8]; 256],
}

impl TurnRules {
    /// For eight moves under a corner rule, or for four if there is none.
    pub fn of(diagonals: Option<Corners>) -> &'static Self {
        static ALL: [OnceLock<TurnRules>; 4] = [const { OnceLock::new() }; 4];
        ALL[diagonals.map_or(0, |corners| 1 + corners as usize)]
            .get_or_init(|| Self::new(diagonals))
    }

    fn new(diagonals: Option<Corners>) -> Self {
        let (leads, trails) = match diagonals {
            Some(_) => (DIAGONAL, STRAIGHT),
            None => (VERTICAL, HORIZONTAL),
        };
        let mut turns = Self {
            diagonals,
            leads,
            trails,
            legal: [0; 256],
            jumps: [0; 256],
            onward: [[0; 8]; 256],
        };
        for open in 0..=u8::MAX {
            turns.tabulate(open);
        }
        turns
    }

    /// Fills the tables for a cell whose `open` neighbours are these.
    fn tabulate(&mut self, open: u8) {
        // For each heading, whether the neighbour an eighth to its left, or right, is open.
        let (left, right) = (open.rotate_left(1), open.rotate_right(1));
        let passable = match self.diagonals {
            None => 0,
            Some(Corners::Forbid) => left & right,
            Some(Corners::OneOpen | Corners::Pay) => left | right,
            Some(Corners::Allow) => u8::MAX,
        };
        let legal = open & (STRAIGHT | passable);
        let cuts = matches!(self.diagonals, Some(Corners::Allow | Corners::OneOpen));
        self.legal[usize::from(open)] = legal;
        // A step can arrive in a heading if the opposite move is legal.
        for arrival in each_heading(legal.rotate_left(4)) {
            let is_lead = has(self.leads, arrival);
            let mut natural = 1 << arrival;
            let mut forced = 0;
            for side in [-1, 1] {
                let at = |eighths: isize| 1u8 << turned(arrival, side * eighths);
                // The lemma's table: which wall forces which moves.
                let (wall, moves) = match (cuts, is_lead) {
                    (false, false) => (at(3), at(2) | at(1)),
                    (false, true) => (0, 0),
                    (true, false) => (at(2), at(1)),
                    (true, true) => (at(3), at(2)),
                };
                natural |= if is_lead { at(fan(arrival)) } else { 0 };
                forced |= if open & wall == 0 { moves & legal } else { 0 };
            }
            self.jumps[usize::from(open)] |= u8::from(forced != 0) << arrival;
            self.onward[usize::from(open)][arrival] = natural & legal | forced;
        }
    }

    #[inline(always)]
    pub fn legal(&self, surroundings: u8) -> u8 {
        self.legal[usize::from(surroundings)]
    }

    /// The arrivals that make the cell a jump point. With any at all, it is a *corner*.
    #[inline(always)]
    pub fn jumps(&self, surroundings: u8) -> u8 {
        self.jumps[usize::from(surroundings)]
    }

    #[inline(always)]
    pub fn onward(&self, surroundings: u8, arrival: Heading) -> u8 {
        self.onward[usize::from(surroundings)][arrival % 8]
    }

    /// Whether a turn at a cell has a shortcut past the cell, given the `units` in a step of each
    /// heading.
    pub fn is_detour(
        &self,
        surroundings: u8,
        [arrival, next]: [Heading; 2],
        units: &[u128; 8],
    ) -> bool {
        let is_open = |heading: Heading| has(surroundings, heading);
        let side = match (next + 8 - arrival) % 8 {
            0 | 1 | 7 => return false,
            2 => 1,
            6 => -1,
            _ => return true,
        };
        // The shortcut of a right angle heads between its two moves, past the cell on its inside.
        let between = turned(arrival, side);
        let inside = turned(arrival, 3 * side);
        let both = units[arrival] + units[next];
        match (self.diagonals, arrival % 2) {
            (None, _) => false,
            (Some(Corners::Forbid), 0) if !is_open(inside) => false,
            (_, 0) => units[between] < both,
            _ => is_open(inside) && 2 * units[between] < both,
        }
    }

    /// The dog-leg between two cells, whatever is in its way.
    #[inline(always)]
    pub fn dog_leg(&self, from: Point, to: Point) -> DogLeg {
        let (rows, cols) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
        let (up, left) = (
            usize::from(to.row < from.row),
            usize::from(to.col < from.col),
        );
        let (vertical, horizontal) = (SOUTH + 4 * up, EAST + 4 * left);
        if self.diagonals.is_none() {
            return DogLeg::new(vertical, rows, horizontal, cols);
        }
        DogLeg {
            // South-east is 1, south-west 3, north-west 5 and north-east 7.
            lead: 1 + 4 * up + 2 * (up ^ left),
            leads: rows.min(cols),
            trail: std::hint::select_unpredictable(rows > cols, vertical, horizontal),
            trails: rows.abs_diff(cols),
        }
    }
}

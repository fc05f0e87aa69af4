//! The tiles that wait for a visit, lowest key first.
//!
//! Between runs, this is all that a search needs besides its distances. Every cell that could lower
//! a neighbour is *dirty*: its tile waits, and its row and column are marked. Seeding makes a cell
//! dirty, and any engine can start from the dirty cells.

use super::goals::SiteDistances;
use super::query::Query;
use crate::model::{Cell, Error, MoveTable, Tile, TileIndex, memory};
use crate::simd::{SIDE, each_bit};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An integer that sorts as the float does.
#[inline(always)]
pub(super) fn ordered(value: f64) -> u64 {
    let bits = value.to_bits();
    // Flipping the sign bit puts the negative floats first. Flipping their other bits reverses them.
    const SIGN_BIT: u64 = 1 << 63;
    let ones_if_negative = (bits as i64 >> 63) as u64;
    bits ^ (ones_if_negative | SIGN_BIT)
}

/// Some rows and some columns of a tile, a bit for each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Lines {
    pub rows: u16,
    pub cols: u16,
}

impl Lines {
    pub const ALL: Self = Self {
        rows: u16::MAX,
        cols: u16::MAX,
    };

    #[inline(always)]
    pub fn add(&mut self, cell: Cell) {
        self.rows |= 1 << (cell.row % SIDE);
        self.cols |= 1 << (cell.col % SIDE);
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self {
            rows: self.rows | other.rows,
            cols: self.cols | other.cols,
        }
    }

    #[inline(always)]
    pub fn transposed(self) -> Self {
        Self {
            rows: self.cols,
            cols: self.rows,
        }
    }

    /// Whether both the cell's row and its column are among them.
    #[inline(always)]
    pub fn contains(self, cell: Cell) -> bool {
        (self.rows >> (cell.row % SIDE)) & (self.cols >> (cell.col % SIDE)) & 1 == 1
    }

    /// Those [positions](Self::positions) from which a move may go over an edge that joins another.
    pub fn at_joined_edges(
        self,
        table: &MoveTable,
        tile: Tile,
    ) -> impl Iterator<Item = usize> + use<> {
        let [rows, cols] = table.lines_at_joined_edges(tile);
        let bands = [
            Self {
                rows: self.rows & rows,
                ..self
            },
            Self {
                cols: self.cols & cols,
                ..self
            },
        ];
        bands
            .into_iter()
            .filter(|band| band.cols != 0)
            .flat_map(Self::positions)
    }

    /// The positions within the tile at which they cross.
    pub fn positions(self) -> impl Iterator<Item = usize> {
        each_bit(self.rows)
            .flat_map(move |row| each_bit(self.cols).map(move |col| row * SIDE + col))
    }
}

/// The way that a front runs through a tile.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    /// Along the rows, to the left or right. Otherwise it runs up or down.
    pub is_across: bool,
    /// Up, or to the left.
    pub is_back: bool,
}

/// What the engines keep about a touched tile, beside its distances.
#[derive(Clone, Copy)]
pub(super) struct Status {
    /// The [`ordered`] key that it waits with, or [`IDLE`].
    pub key: u64,
    pub dirty: Lines,
    /// The front's way: inwards from the first border that has gained since its last visit.
    pub heading: Option<Heading>,
    /// How many of its cells had been reached at its last visit.
    pub reached: u16,
}

/// The key of a tile that does not wait.
pub(super) const IDLE: u64 = u64::MAX;

impl Status {
    pub const UNTOUCHED: Self = Self {
        key: IDLE,
        dirty: Lines { rows: 0, cols: 0 },
        heading: None,
        reached: 0,
    };

    /// Whether the tile has been visited, and does not wait for another visit.
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        self.key == IDLE && self.reached > 0
    }

    /// Notes that some lanes of a row, or column, have gained from the tile beside it.
    #[inline(always)]
    pub fn gain_line(&mut self, is_column: bool, line: usize, lanes: u16) {
        self.heading.get_or_insert(Heading {
            is_across: is_column,
            is_back: line >= SIDE / 2,
        });
        let row = Lines {
            rows: 1 << line,
            cols: lanes,
        };
        self.dirty = self
            .dirty
            .or(if is_column { row.transposed() } else { row });
    }
}

/// The key and the slot of an entry of the heap.
#[inline(always)]
pub(super) fn unpack(entry: u128) -> (u64, usize) {
    ((entry >> u64::BITS) as u64, entry as usize)
}

#[inline(always)]
pub(super) fn pack(key: u64, slot: usize) -> u128 {
    u128::from(key) << u64::BITS | slot as u128
}

#[derive(Default)]
pub(super) struct TileQueue {
    /// Each entry has a key in its high half, and a slot in its low half. An entry whose key is no
    /// longer its tile's is stale, and is skipped.
    heap: BinaryHeap<Reverse<u128>>,
    /// By slot.
    pub status: Vec<Status>,
    /// Cells with a higher key cannot matter.
    pub cutoff: f64,
    sites: SiteDistances,
    /// Memory for a list of slots, which is kept so that a warm search allocates nothing.
    pub spare_slots: Vec<usize>,
}

impl TileQueue {
    pub fn reset(&mut self, query: &Query) {
        self.heap.clear();
        self.status.clear();
        self.cutoff = query.cutoff();
        self.sites.reset(&query.goals);
    }

    /// Lowers the cutoff for the distance of a goal, given by its index among the query's.
    #[inline(always)]
    pub fn reach_goal(&mut self, query: &Query, goal: usize, distance: f64) {
        let bound = self.sites.bound(&query.goals, goal, distance);
        self.cutoff = self.cutoff.min(query.cutoff_after(bound));
    }

    /// Of a touched tile, which may never have been woken.
    #[inline(always)]
    pub fn status_of(&mut self, slot: usize) -> Result<&mut Status, Error> {
        while self.status.len() <= slot {
            memory::push(&mut self.status, Status::UNTOUCHED)?;
        }
        Ok(&mut self.status[slot])
    }

    /// Has a tile visited no later than `key`: a lower bound on the cost of any route that gains
    /// from the visit.
    #[inline(always)]
    pub fn wake(&mut self, slot: usize, key: f64) -> Result<&mut Status, Error> {
        debug_assert!(slot != crate::model::BLANK && !key.is_nan());
        self.status_of(slot)?;
        let status = &mut self.status[slot];
        let key = ordered(key);
        if key < status.key {
            status.key = key;
            self.heap.try_reserve(1)?;
            self.heap.push(Reverse(pack(key, slot)));
        }
        Ok(status)
    }

    /// Makes every cell of every touched tile dirty.
    pub fn wake_all(&mut self, tiles: &TileIndex) -> Result<(), Error> {
        for slot in 1..tiles.touched.len() {
            self.wake(slot, f64::NEG_INFINITY)?.dirty = Lines::ALL;
        }
        Ok(())
    }

    /// The slot to visit next. Keys equal to the cutoff are served too, so that every one of
    /// several equal routes is found, and the choice among them owes nothing to the order here.
    #[inline(always)]
    pub fn next(&mut self) -> Option<usize> {
        let slot = self.upcoming()?;
        // Adding 0.0 turns -0.0, which would sort below a key of 0.0, into 0.0.
        (self.status[slot].key <= ordered(self.cutoff + 0.0)).then(|| {
            self.heap.pop();
            self.status[slot].key = IDLE;
            slot
        })
    }

    /// The slot with the lowest key, which is visited next unless another is woken.
    #[inline(always)]
    pub fn upcoming(&mut self) -> Option<usize> {
        loop {
            let Reverse(entry) = *self.heap.peek()?;
            let (key, slot) = unpack(entry);
            if self.status[slot].key == key {
                return Some(slot);
            }
            self.heap.pop();
        }
    }

    /// The slots of the tiles that wait, in no order.
    pub fn waiting(&self) -> impl Iterator<Item = usize> {
        let entries = self.heap.iter().map(|&Reverse(entry)| unpack(entry));
        entries
            .filter(|&(key, slot)| self.status[slot].key == key)
            .map(|(_, slot)| slot)
    }

    #[inline(always)]
    pub fn is_settled(&self, slot: usize) -> bool {
        self.status.get(slot).is_some_and(Status::is_settled)
    }

    /// How many tiles wait, or a few more: stale entries count too.
    pub fn len(&self) -> usize {
        self.heap.len()
    }
}

//! The raw distances of one tile, in each width that a search may keep them.

use super::budget::Stop;
use super::query::SMALL_STEP;
use crate::model::Total;
use crate::simd::{AREA, EXACT_IN_F64, Lane, SIDE};
use crate::weights::FromWeight;
use std::hint::select_unpredictable;

/// One tile's distances. A position counts the tile's cells row by row.
pub(crate) trait Page: Clone {
    type Total: Total + FromWeight;
    /// A page with no cell reached.
    const BLANK: Self;
    const IS_FLOAT: bool = false;
    /// The distance at a position within the tile, or `UNREACHED`.
    fn get(&self, position: usize) -> Self::Total;
    fn get_f64(&self, position: usize) -> f64;
    /// Fails with [`Stop::Range`] if the distance does not fit.
    fn set(&mut self, position: usize, distance: Self::Total) -> Result<(), Stop>;
    /// Makes a cell unreached.
    fn clear(&mut self, position: usize);
    /// A number that sorts within this page as the distance does, and is quicker to get.
    #[inline(always)]
    fn rank(&self, position: usize) -> Self::Total {
        self.get(position)
    }
    /// Readies a new page for distances around this one.
    #[inline(always)]
    fn center_on(&mut self, _distance: Self::Total) {}
}

/// A value for each cell of a tile, row by row.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Square<L>(pub [L; AREA]);

impl Page for Square<i32> {
    type Total = u64;
    const BLANK: Self = Self([i32::UNREACHED; AREA]);
    #[inline(always)]
    fn get(&self, position: usize) -> u64 {
        let value = self.0[position];
        select_unpredictable(value < i32::UNREACHED, value as u64, u64::UNREACHED)
    }
    #[inline(always)]
    fn get_f64(&self, position: usize) -> f64 {
        let value = self.0[position];
        select_unpredictable(value < i32::UNREACHED, value.into(), f64::UNREACHED)
    }
    #[inline(always)]
    fn set(&mut self, position: usize, distance: u64) -> Result<(), Stop> {
        let fitting = i32::try_from(distance)
            .ok()
            .filter(|&distance| distance < i32::UNREACHED);
        self.0[position] = fitting.ok_or(Stop::Range)?;
        Ok(())
    }
    fn clear(&mut self, position: usize) {
        self.0[position] = i32::UNREACHED;
    }
    #[inline(always)]
    fn rank(&self, position: usize) -> u64 {
        u64::from(self.0[position] as u32)
    }
}

macro_rules! plain_pages {
    ($($total:ty: $is_float:literal),*) => {$(
        impl Page for Square<$total> {
            type Total = $total;
            const IS_FLOAT: bool = $is_float;
            const BLANK: Self = Self([<$total>::UNREACHED; AREA]);
            #[inline(always)]
            fn get(&self, position: usize) -> $total {
                self.0[position]
            }
            #[inline(always)]
            fn get_f64(&self, position: usize) -> f64 {
                if self.0[position] == <$total>::UNREACHED { f64::UNREACHED } else { self.0[position] as f64 }
            }
            #[inline(always)]
            fn set(&mut self, position: usize, distance: $total) -> Result<(), Stop> {
                self.0[position] = distance;
                Ok(())
            }
            fn clear(&mut self, position: usize) {
                self.0[position] = <$total>::UNREACHED;
            }
        }
    )*};
}
plain_pages!(f64: true, u128: false);

impl Square<f64> {
    /// Whether a distance is 2^53 or more, where a float no longer holds every integer.
    pub(super) fn has_rounded_integers(&self) -> bool {
        self.0.iter().fold(false, |any, distance| {
            any | (EXACT_IN_F64..f64::UNREACHED).contains(distance)
        })
    }
}

/// Distances in 16 bits above a base of the tile's own, so routes may be far longer than 65,535.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct NarrowPage {
    pub(super) cells: Square<u16>,
    /// The outer columns as they were after the last visit, laid out so that one load reads them.
    pub(super) columns: [[u16; SIDE]; 2],
    /// The cost of entering each cell of each side; a lower bound until the first visit.
    pub(super) entry_costs: [[u16; SIDE]; 4],
    pub(super) base: u64,
}

impl NarrowPage {
    /// Distances stay below this, so that one more step, and the heuristic's rise along a side,
    /// never saturate.
    pub(super) const CEILING: u16 = u16::UNREACHED - (1 + SIDE as u16) * (SMALL_STEP + 1);
    /// Bases are multiples of this, so that most neighbours have the same one.
    const BASE_STEP: u64 = 1 << 14;

    /// A distance as its excess over `base`, or [`Stop::Range`] if that does not fit.
    pub(super) fn above(base: u64, distance: u64) -> Result<u16, Stop> {
        let above = distance
            .checked_sub(base)
            .filter(|&above| above < Self::CEILING.into());
        above.map(|above| above as u16).ok_or(Stop::Range)
    }
}

impl Page for NarrowPage {
    type Total = u64;
    const BLANK: Self = Self {
        cells: Square([u16::UNREACHED; AREA]),
        columns: [[u16::UNREACHED; SIDE]; 2],
        entry_costs: [[0; SIDE]; 4],
        base: 0,
    };
    #[inline(always)]
    fn get(&self, position: usize) -> u64 {
        let value = self.cells.0[position];
        select_unpredictable(
            value == u16::UNREACHED,
            u64::UNREACHED,
            self.base + u64::from(value),
        )
    }
    #[inline(always)]
    fn get_f64(&self, position: usize) -> f64 {
        let value = self.cells.0[position];
        select_unpredictable(
            value == u16::UNREACHED,
            f64::UNREACHED,
            self.base as i64 as f64 + f64::from(value),
        )
    }
    #[inline(always)]
    fn set(&mut self, position: usize, distance: u64) -> Result<(), Stop> {
        self.cells.0[position] = Self::above(self.base, distance)?;
        Ok(())
    }
    fn clear(&mut self, position: usize) {
        self.cells.0[position] = u16::UNREACHED;
        let col = position % SIDE;
        if col == 0 || col == SIDE - 1 {
            let left_or_right = col.min(1);
            self.columns[left_or_right][position / SIDE] = u16::UNREACHED;
        }
    }
    /// The base leaves room both ways: a later visit may bring distances lower than the first.
    #[inline(always)]
    fn center_on(&mut self, distance: u64) {
        self.base = (distance / Self::BASE_STEP).saturating_sub(1) * Self::BASE_STEP;
    }
    #[inline(always)]
    fn rank(&self, position: usize) -> u64 {
        self.cells.0[position].into()
    }
}

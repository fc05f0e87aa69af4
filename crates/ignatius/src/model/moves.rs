//! One move: where it goes, how long it is, and which cells it may leave.

use super::cell::{Cell, Offset, Shape};
use super::error::Error;
use super::lengths::MoveLengths;
use super::memory;
use super::step::Crossing;
use crate::simd::SIDE;
use std::sync::Arc;

/// A set of moves is a `u32`.
pub(crate) const MAX_MOVES: usize = u32::BITS as usize;

/// Left, down, right and up, then the diagonals, then the knight's moves. Every table lists its
/// moves in this order, with any others after them, and ties between routes are broken by it.
pub(crate) const COMPASS: [Offset; 16] = [
    (0, -1),
    (1, 0),
    (0, 1),
    (-1, 0),
    (1, -1),
    (1, 1),
    (-1, 1),
    (-1, -1),
    (1, -2),
    (2, -1),
    (2, 1),
    (1, 2),
    (-1, 2),
    (-2, 1),
    (-2, -1),
    (-1, -2),
];

/// The index in [`COMPASS`] of the move that undoes one of its first eight.
#[inline(always)]
pub(crate) const fn opposite(index: usize) -> usize {
    index ^ 2
}

/// A bit for each cell, row by row.
pub(crate) struct CellBits {
    bytes: Vec<u8>,
    pub cells: usize,
}

impl CellBits {
    /// The cells that are true in `mask` or in `others`.
    pub fn new(mask: &[bool], others: Option<&Self>) -> Result<Self, Error> {
        let cells = mask.len();
        Error::unless_length(others.map_or(cells, |others| others.cells), cells)?;
        let byte = |cells: &[bool]| {
            cells
                .iter()
                .rev()
                .fold(0, |byte, &cell| byte << 1 | u8::from(cell))
        };
        let mut bytes = memory::collect(mask.chunks(8).map(byte))?;
        for (byte, other) in bytes
            .iter_mut()
            .zip(others.map_or(&[][..], |others| &others.bytes))
        {
            *byte |= other;
        }
        Ok(Self { bytes, cells })
    }

    /// False past either end.
    #[inline(always)]
    pub fn get(&self, index: usize) -> bool {
        self.bytes
            .get(index / 8)
            .is_some_and(|byte| byte >> (index % 8) & 1 == 1)
    }

    /// Sixteen bits, `stride` apart.
    #[inline(always)]
    fn line(&self, first: usize, stride: usize) -> u16 {
        match self.bytes.get(first / 8..).and_then(<[u8]>::first_chunk) {
            Some(&bytes) if stride == 1 => (u32::from_le_bytes(bytes) >> (first % 8)) as u16,
            _ => (0..SIDE).fold(0, |bits, lane| {
                bits | u16::from(self.get(first.wrapping_add(lane * stride))) << lane
            }),
        }
    }
}

/// Every second row or column. Hexagons in offset coordinates have moves that leave only those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parity {
    pub of_cols: bool,
    pub is_odd: bool,
}

impl Parity {
    #[inline(always)]
    fn holds(self, cell: Cell) -> bool {
        (if self.of_cols { cell.col } else { cell.row } % 2 == 1) == self.is_odd
    }
}

#[derive(Clone)]
pub(crate) struct Move {
    /// In a volume, this counts the rows of the planes that the move passes.
    pub offset: Offset,
    /// How many planes on it leads: -1, 0 or 1.
    pub planes: isize,
    /// The length; the shortest, if it differs from place to place.
    pub length: f64,
    pub crossing: Crossing,
    /// The index, in the opposite table, of the move that undoes this one.
    pub reverse: u8,
    pub(super) parity: Option<Parity>,
    /// The cells that the travel may not leave by this move.
    pub(super) blocked: Option<Arc<CellBits>>,
    /// The lengths, if they differ from place to place.
    pub(super) lengths: Option<MoveLengths>,
}

impl Move {
    pub(super) fn new(offset: Offset, length: f64, crossing: Crossing) -> Self {
        Self {
            offset,
            planes: 0,
            length,
            crossing,
            reverse: 0,
            parity: None,
            blocked: None,
            lengths: None,
        }
    }

    /// The move from this one's end to its start.
    pub(super) fn reversed(&self) -> Self {
        let (down, right) = self.offset;
        let parity = self.parity.map(|Parity { of_cols, is_odd }| Parity {
            of_cols,
            is_odd: is_odd ^ (if of_cols { right } else { down } % 2 != 0),
        });
        Self {
            offset: (-down, -right),
            planes: -self.planes,
            parity,
            ..self.clone()
        }
    }

    /// If this is a diagonal of hexagons in offset coordinates: -1 if it is rows that are shifted, the
    /// same for columns, and 1 if it is the even ones.
    pub fn shifted_lines(&self) -> Option<(i32, i32, i32)> {
        let Parity { of_cols, is_odd } = self.parity?;
        let follows_shift = if of_cols {
            self.offset.0
        } else {
            self.offset.1
        } > 0;
        Some((
            -i32::from(!of_cols),
            -i32::from(of_cols),
            i32::from(is_odd != follows_shift),
        ))
    }

    /// Whether the move is one of a cell's at all.
    #[inline(always)]
    pub fn exists_at(&self, cell: Cell) -> bool {
        self.parity.is_none_or(|parity| parity.holds(cell))
    }

    /// Whether the move is blocked where the travel starts, given as an index.
    #[inline(always)]
    pub fn is_blocked_at(&self, index: usize) -> bool {
        self.blocked
            .as_ref()
            .is_some_and(|blocked| blocked.get(index))
    }

    pub fn is_blocked_anywhere(&self) -> bool {
        self.blocked.is_some()
    }

    /// Whether some cells may not take the move, whatever the weights.
    pub fn is_restricted(&self) -> bool {
        self.parity.is_some() || self.blocked.is_some()
    }

    /// A bit for each of sixteen cells, along a row or a column from `first`, that may not take
    /// the move. Steps that leave the grid get any answer.
    #[inline(always)]
    pub fn barred(&self, shape: Shape, first: Cell, is_column: bool, is_backward: bool) -> u16 {
        let mut lanes = 0;
        if let Some(parity) = self.parity {
            let alternating = if parity.of_cols == is_column {
                0
            } else {
                0xaaaa
            };
            lanes = if parity.holds(first) {
                alternating
            } else {
                !alternating
            };
        }
        if let Some(blocked) = &self.blocked {
            let start = first.offset(if is_backward { self.offset } else { (0, 0) });
            let index = start.row.wrapping_mul(shape.cols).wrapping_add(start.col);
            lanes |= blocked.line(index, if is_column { shape.cols } else { 1 });
        }
        lanes
    }

    pub fn has_one_length(&self) -> bool {
        self.lengths.is_none()
    }

    /// The length of the step from a cell. One that leaves the grid gets any length.
    #[inline(always)]
    pub fn length_from(&self, cell: Cell) -> f64 {
        match &self.lengths {
            None => self.length,
            Some(lengths) => lengths.of_step(cell, self.offset),
        }
    }

    /// The same from sixteen cells, along a row or a column from `first`. A loop over the lines of a
    /// tile is quicker if it keeps one `hint`, which starts at 0.
    #[inline(always)]
    pub fn lengths_from(&self, first: Cell, is_column: bool, hint: &mut usize) -> [f64; SIDE] {
        match &self.lengths {
            None => [self.length; SIDE],
            Some(lengths) => lengths.of_line(first, self.offset, is_column, hint),
        }
    }

    /// Hands `write` each line of a tile's lengths, if they [vary](Self::has_one_length).
    #[inline(always)]
    pub fn lengths_in(
        &self,
        corner: Cell,
        by_columns: bool,
        write: impl FnMut(usize, [f64; SIDE]),
    ) {
        if let Some(lengths) = &self.lengths {
            lengths.of_tile(corner, self.offset, by_columns, write);
        }
    }

    pub(super) fn longest(&self) -> f64 {
        (self.lengths.as_ref()).map_or(self.length, |lengths| lengths.bounds()[1])
    }
}

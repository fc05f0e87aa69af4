//! Where the wall bits of a grid are kept.
//!
//! The grid is cut into patches. One is made when a search first comes to it, and dropped when one of
//! its cells is edited. So a short route reads few weights, and an edit takes O(1) time.

use crate::model::Shape;
use std::sync::OnceLock;

/// The rows, and the columns, that a patch owns. With a rim of one cell, a line of it fills a word.
pub(crate) const PATCH_SIDE: usize = 62;
pub(super) const LINES: usize = u64::BITS as usize;

/// A bit for each open cell. Line 0 and bit 0 are the rim, and what is off the grid is a wall.
pub(crate) struct Patch {
    pub rows: [u64; LINES],
    pub cols: [u64; LINES],
}

pub(super) struct PatchTable {
    pub shape: Shape,
    pub across: usize,
    pub patches: Vec<OnceLock<Box<Patch>>>,
}

impl PatchTable {
    /// Drops the patches that have a cell, as their own or in their rim.
    pub fn note_edit(&mut self, index: usize) {
        let having = |line: usize, lines: usize| {
            line.saturating_sub(1) / PATCH_SIDE..=(line + 1).min(lines - 1) / PATCH_SIDE
        };
        let Shape { rows, cols } = self.shape;
        for down in having(index / cols, rows) {
            for right in having(index % cols, cols) {
                self.patches[down * self.across + right].take();
            }
        }
    }
}

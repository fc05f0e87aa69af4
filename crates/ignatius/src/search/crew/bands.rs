//! A flat array that threads share. It is cut into *bands*, each a row of tiles behind a lock.
//!
//! A tile's [`Status`] lies behind the same lock as its distances, so no thread sees a gain that is not
//! marked dirty. A lock is held only to copy a few lines, and never two at once.

use super::sync::{Mutex, MutexGuard};
use crate::model::{Cell, Error, Shape, Tile, memory};
use crate::search::page::Square;
use crate::search::tile_queue::Status;
use crate::simd::{Arithmetic, Floats, Lane, Row, SIDE, each_bit};
use fearless_simd::Simd;
use std::sync::PoisonError;

/// Each lock has a line of the cache to itself.
#[repr(align(128))]
struct Apart<T>(T);

pub struct Bands<'a>(Vec<Apart<Mutex<Band<'a>>>>);

pub struct Band<'a> {
    /// The last band may have fewer rows than a tile, and the last tile of each fewer columns.
    values: &'a mut [f64],
    cols: usize,
    statuses: &'a mut [Status],
    visits: &'a mut [u32],
}

impl<'a> Bands<'a> {
    /// `statuses` and `visits` have one for each tile, row by row.
    pub fn new(
        shape: Shape,
        values: &'a mut [f64],
        statuses: &'a mut [Status],
        visits: &'a mut [u32],
    ) -> Result<Self, Error> {
        let (cols, across) = (shape.cols, shape.cols.div_ceil(SIDE));
        let tiles = statuses.chunks_mut(across).zip(visits.chunks_mut(across));
        let bands = values.chunks_mut(SIDE * cols).zip(tiles);
        let bands = bands.map(|(values, (statuses, visits))| {
            Apart(Mutex::new(Band {
                values,
                cols,
                statuses,
                visits,
            }))
        });
        memory::collect(bands).map(Self)
    }

    /// The band of a tile in the grid.
    #[inline(always)]
    pub fn lock(&self, tile: Tile) -> MutexGuard<'_, Band<'a>> {
        let band = &self.0[tile.row as usize].0;
        band.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Band<'_> {
    #[inline(always)]
    pub fn status(&mut self, tile: Tile) -> &mut Status {
        &mut self.statuses[tile.col as usize]
    }

    /// How many visits to a tile have begun.
    #[inline(always)]
    pub fn visits(&mut self, tile: Tile) -> &mut u32 {
        &mut self.visits[tile.col as usize]
    }

    /// The distance of one of the band's cells.
    #[inline(always)]
    pub fn at(&mut self, cell: Cell) -> &mut f64 {
        &mut self.values[cell.row % SIDE * self.cols + cell.col]
    }

    /// The distances from a tile's corner on, if all of the tile is in the grid.
    #[inline(always)]
    fn whole(&mut self, tile: Tile) -> Option<&mut [f64]> {
        let left = tile.corner().col;
        let end = (SIDE - 1) * self.cols + left + SIDE;
        self.values
            .get_mut(left..end)
            .filter(|_| left + SIDE <= self.cols)
    }

    /// A row, or column, of a tile.
    #[inline(always)]
    pub fn line<S: Simd>(
        &mut self,
        simd: S,
        tile: Tile,
        is_column: bool,
        line: usize,
    ) -> Floats<S> {
        let cols = self.cols;
        match self.whole(tile) {
            Some(values) if !is_column => Row::load(simd, &values[line * cols..]),
            Some(values) => {
                let mut lanes = [0.0; SIDE];
                for (row, lane) in lanes.iter_mut().enumerate() {
                    *lane = values[row * cols + line];
                }
                Row::load(simd, &lanes)
            }
            None => Row::load(simd, &self.line_at_edge(tile, is_column, line)),
        }
    }

    #[cold]
    fn line_at_edge(&self, tile: Tile, is_column: bool, line: usize) -> [f64; SIDE] {
        std::array::from_fn(|lane| {
            let (row, col) = if is_column {
                (lane, line)
            } else {
                (line, lane)
            };
            let col = tile.corner().col + col;
            let value = self.values.get(row * self.cols + col);
            value
                .filter(|_| col < self.cols)
                .map_or(f64::UNREACHED, |value| *value)
        })
    }

    /// Sets some lanes of a [line](Self::line), which must be in the grid.
    #[inline(always)]
    pub fn set_lanes(
        &mut self,
        tile: Tile,
        is_column: bool,
        line: usize,
        lanes: u16,
        values: &[f64; SIDE],
    ) {
        let (first, stride) = if is_column {
            (line, self.cols)
        } else {
            (line * self.cols, 1)
        };
        let out = &mut self.values[tile.corner().col + first..];
        match out.first_chunk_mut() {
            Some(out) if !is_column && lanes == u16::MAX => *out = *values,
            _ => each_bit(lanes).for_each(|lane| out[lane * stride] = values[lane % SIDE]),
        }
    }

    #[inline(always)]
    pub fn copy_page<S: Simd>(&mut self, simd: S, tile: Tile, page: &mut Square<f64>) {
        for (row, out) in page.0.as_chunks_mut::<SIDE>().0.iter_mut().enumerate() {
            self.line(simd, tile, false, row).store(out);
        }
    }

    /// Lowers some rows of a tile to those of a page. Other threads may have lowered them further since
    /// the page was copied, and those gains stay.
    #[inline(always)]
    pub fn lower_rows<S: Simd>(&mut self, simd: S, tile: Tile, rows: u16, page: &Square<f64>) {
        let cols = self.cols;
        for row in each_bit(rows).map(|row| row % SIDE) {
            let settled = Floats::<S>::load(simd, &page.0[row * SIDE..]);
            if let Some(values) = self.whole(tile) {
                let out = &mut values[row * cols..];
                settled.min(Row::load(simd, out)).store(out);
            } else {
                let gaining = settled.below(self.line(simd, tile, false, row));
                if gaining != 0 {
                    self.set_lanes(tile, false, row, gaining, &settled.lanes());
                }
            }
        }
    }
}

//! The results of a search in blocks, kept row by row in a temporary file, for outputs that go by rows.

use crate::raster::scratch::Scratch;
use crate::write::cost_rows::{CostRows, FieldRows, NO_SOURCE};
use crate::write::rows::check_exact;
use ignatius::Corridor;
use ignatius::blocks::Block;
use std::io;
use std::ops::Range;

/// The costs of all cells, and after them their nearest sources. Each is stored so that zero means none, so
/// the blocks that were not reached are never written, and on most systems take no disk.
#[derive(Debug)]
pub struct Spill {
    scratch: Scratch,
    rows: u64,
    cols: u64,
}

impl Spill {
    /// Takes an empty file, for a grid of this size.
    pub fn new(scratch: Scratch, rows: usize, cols: usize) -> io::Result<Self> {
        let (rows, cols) = (rows as u64, cols as u64);
        scratch.write(rows * cols * 12, &[0])?;
        Ok(Self {
            scratch,
            rows,
            cols,
        })
    }

    /// Keeps a block that has these cells, with the `sources` that its [trace](Block::trace) gave, if any.
    pub fn put(
        &self,
        [rows, cols]: &[Range<usize>; 2],
        block: &Block,
        sources: &[u32],
    ) -> io::Result<()> {
        let mut costs = vec![0.0; cols.len()];
        for row in rows.clone() {
            block.copy_row(row, &mut costs).map_err(io::Error::other)?;
            check_exact(None, (row, cols.start), &costs, |cell| {
                block.cost(cell).ok()?
            })?;
            let bits = bytemuck::cast_slice_mut::<_, u64>(&mut costs);
            bits.iter_mut()
                .for_each(|bits| *bits ^= f64::INFINITY.to_bits());
            (self.scratch).write(
                self.place_of_cost(row, cols.start),
                bytemuck::cast_slice(bits),
            )?;
        }
        for (row, sources) in rows.clone().zip(sources.chunks(cols.len())) {
            let bits = Vec::from_iter(sources.iter().map(|source| source ^ NO_SOURCE));
            (self.scratch).write(
                self.place_of_source(row, cols.start),
                bytemuck::cast_slice(&bits),
            )?;
        }
        Ok(())
    }

    fn place_of_cost(&self, row: usize, col: usize) -> u64 {
        8 * (row as u64 * self.cols + col as u64)
    }

    fn place_of_source(&self, row: usize, col: usize) -> u64 {
        8 * self.rows * self.cols + self.place_of_cost(row, col) / 2
    }
}

impl CostRows for Spill {
    fn costs(&self, row: usize, first: usize, out: &mut [f64]) -> io::Result<()> {
        let bits = bytemuck::cast_slice_mut::<_, u64>(out);
        (self.scratch).read(
            self.place_of_cost(row, first),
            bytemuck::cast_slice_mut(bits),
        )?;
        bits.iter_mut()
            .for_each(|bits| *bits ^= f64::INFINITY.to_bits());
        Ok(())
    }
}

impl FieldRows for Spill {
    fn sources(&self, row: usize, first: usize, out: &mut [u32]) -> io::Result<()> {
        (self.scratch).read(
            self.place_of_source(row, first),
            bytemuck::cast_slice_mut(out),
        )?;
        out.iter_mut().for_each(|source| *source ^= NO_SOURCE);
        Ok(())
    }
}

/// A [`Corridor`] of two fields that were solved in blocks.
#[derive(Debug)]
pub struct SpiltCorridor {
    /// The costs from the sources.
    pub from: Spill,
    /// Those towards the goals, with no charge for the start.
    pub towards: Spill,
    /// As in [`Corridor::with_limit`].
    pub limit: f64,
}

impl CostRows for SpiltCorridor {
    fn costs(&self, row: usize, first: usize, out: &mut [f64]) -> io::Result<()> {
        let (mut onwards, limit) = (vec![0.0; out.len()], Corridor::with_rounding(self.limit));
        self.from.costs(row, first, out)?;
        self.towards.costs(row, first, &mut onwards)?;
        for (cost, onward) in out.iter_mut().zip(onwards) {
            *cost = Some(*cost + onward)
                .filter(|&sum| sum <= limit)
                .unwrap_or(f64::INFINITY);
        }
        Ok(())
    }
}

//! A raster whose cells are read a window at a time.

use crate::Legend;
use crate::error::Result;
use crate::raster::chunks::Area;
use crate::raster::reading::Reading;
use crate::raster::sample::Sample;
use crate::raster::weights::{Stretch, Weights};
use std::ops::Range;

/// When all of a raster is read, a thread takes whole rows of at least so many cells. Two threads
/// then seldom touch the same huge page.
const STRETCH_CELLS: usize = 1 << 20;
/// It decodes about so many at once, which stay in its cache until they are in their place.
const CACHED_CELLS: usize = 1 << 16;

/// The size of a raster that can be read in parts, as its header gives it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Extent {
    /// Its rows times its columns.
    pub cells: usize,
    /// The most bytes that a weight takes once it is read.
    pub weight_bytes: usize,
    /// The bytes that a thread takes to decode a strip or a tile.
    pub decoding_bytes: usize,
    /// It is a stack of planes, which can only be read whole after all.
    pub is_stack: bool,
}

/// The samples of some cells, row by row and in this machine's byte order.
pub struct Cells {
    pub bytes: Vec<u8>,
    /// Which are missing, unless their own values tell.
    pub missing: Option<Vec<bool>>,
}

impl Cells {
    /// Adds their weights. After an error, the number of weights is the cell at fault.
    pub fn push_to(&self, weights: &mut Weights, sample: Sample, legend: &Legend) -> Result<()> {
        let Some(missing) = &self.missing else {
            return weights.extend(sample, &self.bytes, legend);
        };
        let mut missing = missing.iter();
        sample.each(&self.bytes, |number| match missing.next() {
            Some(true) => weights.push(None),
            _ => weights.push(legend.number(number)?),
        })
    }
}

type ReadArea = dyn Fn(&Area) -> Result<Cells> + Send + Sync;

pub struct Windows {
    /// Rows and columns.
    pub shape: [usize; 2],
    /// Those of the areas in which it is quickest to read all, and the bytes that decoding one takes.
    pub piece: [usize; 2],
    pub decoding_bytes: usize,
    pub sample: Sample,
    pub legend: Legend,
    pub read: Box<ReadArea>,
}

impl Windows {
    /// The weights of some rows and columns, which may go round edges that join.
    pub fn weights(&self, rows: &[usize], cols: &[usize]) -> Result<Weights> {
        let runs = |lines: &[usize]| {
            let runs = lines.chunk_by(|a, b| a + 1 == *b);
            Vec::from_iter(runs.map(|run| run[0]..run[0] + run.len()))
        };
        let weights = Weights::for_shape(rows.len(), cols.len(), u64::MAX)?;
        let (mut weights, col_runs) = (weights.stored_as(self.sample), runs(cols));
        for run in runs(rows) {
            let parts = col_runs
                .iter()
                .map(|cols| (self.read)(&[run.clone(), cols.clone()]));
            let cells = side_by_side(parts.collect::<Result<_>>()?, run.len());
            (cells.push_to(&mut weights, self.sample, &self.legend)).map_err(|error| {
                error.at_cell(
                    rows[weights.len() / cols.len()],
                    cols[weights.len() % cols.len()],
                )
            })?;
        }
        Ok(weights)
    }

    pub fn area(&self, [rows, cols]: Area) -> Result<Weights> {
        self.weights(&Vec::from_iter(rows), &Vec::from_iter(cols))
    }

    /// Areas that cover the raster.
    pub fn pieces(&self) -> impl Iterator<Item = Area> + use<> {
        cut([0..self.shape[0], 0..self.shape[1]], self.piece)
    }

    /// Reads every weight, on the threads of rayon's current pool.
    ///
    /// The threads can only fill in weights of a type that is known, and begin with the first piece's.
    /// Rows that need a wider type or have a fault are read again by themselves, so the type and the
    /// error are those of reading from first to last.
    pub fn read_whole(&self, reading: &Reading) -> Result<Weights> {
        let ([rows, cols], [height, width]) = (self.shape, self.piece);
        let mut weights =
            Weights::for_shape(rows, cols, reading.options.max_cells)?.stored_as(self.sample);
        let height = height * (CACHED_CELLS / (height * width.min(cols))).max(1);
        let stretch_rows = STRETCH_CELLS.div_ceil(cols).next_multiple_of(height);
        let stretch_at =
            |start: usize| [start / cols..rows.min(start / cols + stretch_rows), 0..cols];
        let push = |area: &Area, weights: &mut Weights| {
            (self.read)(area)?.push_to(weights, self.sample, &self.legend)
        };
        let fill = |start: usize, stretch: &mut Stretch| {
            cut(stretch_at(start), [height, width]).try_for_each(|area| {
                let first = area[0].start * cols + area[1].start - start;
                stretch.fill(first, (area[1].len(), cols), |piece| push(&area, piece))
            })
        };
        let progress = |cells: usize| reading.progress(cells / cols, Some(rows));
        if stretch_rows < rows {
            let mut first = weights.emptied();
            if push(&[0..height, 0..width.min(cols)], &mut first).is_ok() {
                weights = first.emptied();
            }
        }
        while weights.len() < rows * cols {
            if rows * cols - weights.len() > stretch_rows * cols {
                weights.extend_in_parallel((rows * cols, stretch_rows * cols), fill, progress)?;
            }
            if weights.len() < rows * cols {
                let cells = (self.read)(&stretch_at(weights.len()))?;
                (cells.push_to(&mut weights, self.sample, &self.legend))
                    .map_err(|error| error.at_cell(weights.len() / cols, weights.len() % cols))?;
                progress(weights.len());
            }
        }
        Ok(weights)
    }

    pub fn extent(&self) -> Extent {
        Extent {
            cells: self.shape[0] * self.shape[1],
            weight_bytes: self.weight_bytes(),
            decoding_bytes: self.decoding_bytes,
            is_stack: false,
        }
    }

    /// Whether the file's type and the legend make every weight a whole number.
    pub fn are_whole(&self) -> bool {
        self.legend.makes_whole(self.sample)
    }

    /// The most that a weight takes once it is read.
    pub fn weight_bytes(&self) -> usize {
        match (
            self.legend.has_table() || self.legend.is_scaled(),
            self.sample.size(),
        ) {
            (true, _) => 8,
            (_, 4) if self.sample.is_float() => 4,
            (_, size) => 8.min(2 * size),
        }
    }
}

/// Cuts an area into pieces of a height and a width, in reading order.
fn cut([rows, cols]: Area, [height, width]: [usize; 2]) -> impl Iterator<Item = Area> {
    let parts = |lines: Range<usize>, side: usize| {
        (lines.clone().step_by(side)).map(move |at| at..lines.end.min(at + side))
    };
    parts(rows, height)
        .flat_map(move |rows| parts(cols.clone(), width).map(move |cols| [rows.clone(), cols]))
}

fn side_by_side(mut parts: Vec<Cells>, rows: usize) -> Cells {
    fn join<T: Copy>(parts: &[&[T]], rows: usize) -> Vec<T> {
        let mut joined = Vec::with_capacity(parts.iter().map(|part| part.len()).sum());
        for row in 0..rows {
            for part in parts {
                joined.extend_from_slice(&part[row * part.len() / rows..][..part.len() / rows]);
            }
        }
        joined
    }
    if parts.len() == 1 {
        return parts.remove(0);
    }
    let missing: Option<Vec<_>> = parts.iter().map(|part| part.missing.as_deref()).collect();
    Cells {
        bytes: join(&Vec::from_iter(parts.iter().map(|part| &*part.bytes)), rows),
        missing: missing.map(|missing| join(&missing, rows)),
    }
}

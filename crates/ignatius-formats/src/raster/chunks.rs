//! Samples that lie in a file as plain rectangles, from which any window can be read.
//!
//! A .npy file and an uncompressed TIFF are like that already. A compressed TIFF's strips and tiles
//! are decoded when first wanted, and copied to a temporary file, so that none is decoded twice.

use crate::error::Result;
use crate::raster::scratch::Scratch;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

/// Some rows and some columns.
pub type Area = [Range<usize>; 2];

/// Reading this much more costs no more than another call to the system.
const WORTH_SKIPPING: usize = 4096;

pub struct Chunks {
    pub file: Arc<Scratch>,
    /// The rows and columns of the raster, and of a chunk.
    pub shape: [usize; 2],
    pub chunk: [usize; 2],
    /// The bytes of a sample, and whether their order is not this machine's.
    pub size: usize,
    pub is_swapped: bool,
    /// The chunks at the right edge are as wide as the rest.
    pub is_padded: bool,
    /// Where each chunk starts, once it is in the file.
    pub places: Vec<Mutex<Option<u64>>>,
}

/// The parts of `lines` that lie in each chunk of a `side`, with that chunk.
fn parts(lines: &Range<usize>, side: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    (lines.start / side..lines.end.div_ceil(side)).map(move |at| {
        (
            at,
            lines.start.max(at * side)..lines.end.min((at + 1) * side),
        )
    })
}

impl Chunks {
    /// The samples of an area, row by row. `decode` gives those of a chunk that is not yet in the file.
    pub fn read(
        &self,
        [rows, cols]: &Area,
        decode: impl Fn(&Area) -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let ([height, width], size) = (self.chunk, self.size);
        let (mut out, mut whole) = (vec![0; rows.len() * cols.len() * size], Vec::new());
        for (down, part_rows) in parts(rows, height) {
            for (across, part_cols) in parts(cols, width) {
                let (top, left) = (down * height, across * width);
                let area = [
                    top..self.shape[0].min(top + height),
                    left..self.shape[1].min(left + width),
                ];
                let index = down * self.shape[1].div_ceil(width) + across;
                let stride = size * if self.is_padded { width } else { area[1].len() };
                let first = self.place(index, || decode(&area))?
                    + (part_rows.start - top) as u64 * stride as u64
                    + ((part_cols.start - left) * size) as u64;
                let (len, skipped) = (
                    part_cols.len() * size,
                    (part_cols.start - cols.start) * size,
                );
                if stride == len && part_cols == *cols {
                    let start = (part_rows.start - rows.start) * len;
                    (self.file).read(first, &mut out[start..][..part_rows.len() * len])?;
                    continue;
                }
                let lines = out
                    .chunks_mut(cols.len() * size)
                    .skip(part_rows.start - rows.start);
                let lines = (lines.take(part_rows.len())).map(|line| &mut line[skipped..][..len]);
                if stride - len <= WORTH_SKIPPING {
                    whole.resize((part_rows.len() - 1) * stride + len, 0);
                    self.file.read(first, &mut whole)?;
                    (lines.zip(whole.chunks(stride)))
                        .for_each(|(line, read)| line.copy_from_slice(&read[..len]));
                } else {
                    for (line, place) in lines.zip((first..).step_by(stride)) {
                        self.file.read(place, line)?;
                    }
                }
            }
        }
        if self.is_swapped {
            out.chunks_exact_mut(size).for_each(<[u8]>::reverse);
        }
        Ok(out)
    }

    fn place(&self, index: usize, decode: impl FnOnce() -> Result<Vec<u8>>) -> Result<u64> {
        let mut known = (self.places[index].lock()).unwrap_or_else(PoisonError::into_inner);
        if let Some(place) = *known {
            return Ok(place);
        }
        let bytes = decode()?;
        let place = self.file.reserve(bytes.len());
        self.file.write(place, &bytes)?;
        Ok(*known.insert(place))
    }
}

//! Bit planes on which a straight scan passes 56 cells at a time.

use crate::jumps::turns::{HEADINGS, Heading, Point};
use crate::model::{Error, memory};

/// The bits that an unaligned read of eight bytes is sure to hold, in whole bytes.
const BITS_A_READ: usize = 56;

/// Numbers the cells of a grid, and of a rim around it, so that one heading counts up by one.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The index of the top left cell, and what a row down and a column right add to an index.
    origin: usize,
    down: isize,
    right: isize,
}

impl Frame {
    pub fn new(rows: usize, cols: usize, heading: Heading) -> Self {
        let (down, right) = match HEADINGS[heading] {
            (0, right) => (cols as isize + 2, right as isize),
            (down, _) => (down as isize, rows as isize + 2),
        };
        // What one axis adds to the origin. An axis that counts downwards starts from its far end.
        let first = |step: isize, cells| if step < 0 { cells } else { step as usize };
        Self {
            origin: first(down, rows) + first(right, cols),
            down,
            right,
        }
    }

    /// How many numbers there are. The largest grid has fewer than 2^32.
    pub fn len(rows: usize, cols: usize) -> usize {
        (rows + 2) * (cols + 2)
    }

    #[inline(always)]
    pub fn index(&self, at: Point) -> usize {
        self.origin.wrapping_add_signed(self.gain(at.row, at.col))
    }

    /// What a step adds to the index.
    #[inline(always)]
    pub fn step(&self, heading: Heading) -> isize {
        let (rows, cols) = HEADINGS[heading % 8];
        self.gain(rows, cols)
    }

    #[inline(always)]
    fn gain(&self, rows: i32, cols: i32) -> isize {
        let down = (rows as isize).wrapping_mul(self.down);
        down.wrapping_add((cols as isize).wrapping_mul(self.right))
    }
}

/// What a cell is to a scan.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Clear,
    Wall,
    /// An open cell at which the scan stops.
    Target,
}

/// The marks of all cells for scans in one straight heading.
pub(super) struct Plane {
    pub frame: Frame,
    /// A bit for each cell that is not clear.
    stops: Vec<u8>,
    /// A bit for each target.
    targets: Vec<u8>,
}

impl Plane {
    /// Planes of walls for east, south, west and north: a heading's is at half its number.
    pub fn all(rows: usize, cols: usize) -> Result<[Self; 4], Error> {
        // With room for a read of eight bytes from the last cell.
        let bytes = Frame::len(rows, cols) / 8 + size_of::<u64>() + 1;
        let plane = |heading| {
            Ok::<_, Error>(Self {
                frame: Frame::new(rows, cols, heading),
                stops: memory::filled(bytes, u8::MAX)?,
                targets: memory::filled(bytes, 0)?,
            })
        };
        Ok([plane(0)?, plane(2)?, plane(4)?, plane(6)?])
    }

    #[inline(always)]
    pub fn set(&mut self, at: Point, mark: Mark) {
        let index = self.frame.index(at);
        let put = |byte: &mut u8, bit: bool| {
            *byte = *byte & !(1 << (index % 8)) | u8::from(bit) << (index % 8);
        };
        put(&mut self.stops[index / 8], mark != Mark::Clear);
        put(&mut self.targets[index / 8], mark == Mark::Target);
    }

    /// The steps from the cell at `index` to the next that is not clear, and whether it is a target.
    #[inline(always)]
    pub fn scan(&self, index: usize) -> (u32, bool) {
        let mut next = index + 1;
        loop {
            let word = self.stops_from(next);
            if word != 0 {
                return self.way_to(index, next + word.trailing_zeros() as usize);
            }
            next += BITS_A_READ;
        }
    }

    /// The bits of at least [`BITS_A_READ`] cells, from one on.
    #[inline(always)]
    fn stops_from(&self, index: usize) -> u64 {
        let bytes = self.stops[index / 8..].first_chunk();
        u64::from_le_bytes(*bytes.expect("the rim stops every scan")) >> (index % 8)
    }

    #[inline(always)]
    fn way_to(&self, index: usize, stop: usize) -> (u32, bool) {
        let is_target = self.targets[stop / 8] >> (stop % 8) & 1 == 1;
        ((stop - index) as u32, is_target)
    }
}

/// Four planes that no longer change, on which a scan takes O(1) time however far it goes. Preparing scans
/// from every cell, which would otherwise be quadratic in the length of an open row.
pub(super) struct IndexedPlanes<'a> {
    planes: &'a [Plane; 4],
    /// For each plane, the first stop from each multiple of [`BITS_A_READ`] on.
    first_stops: [Vec<u32>; 4],
}

impl<'a> IndexedPlanes<'a> {
    pub fn new(planes: &'a [Plane; 4]) -> Result<Self, Error> {
        let mut first_stops: [Vec<u32>; 4] = Default::default();
        for (plane, firsts) in planes.iter().zip(&mut first_stops) {
            let last_read = (plane.stops.len() - size_of::<u64>()) * 8;
            *firsts = memory::filled(last_read / BITS_A_READ + 1, 0)?;
            let mut stop = 0;
            for (run, first) in firsts.iter_mut().enumerate().rev() {
                let word = plane.stops_from(run * BITS_A_READ);
                if word != 0 {
                    stop = (run * BITS_A_READ) as u32 + word.trailing_zeros();
                }
                *first = stop;
            }
        }
        Ok(Self {
            planes,
            first_stops,
        })
    }

    /// As [`Plane::scan`], from a cell in a straight heading.
    #[inline(always)]
    pub fn scan(&self, from: Point, trail: Heading) -> (u32, bool) {
        let (plane, first_stops) = (&self.planes[trail / 2], &self.first_stops[trail / 2]);
        let index = plane.frame.index(from);
        let next = index + 1;
        let stop = match plane.stops_from(next) {
            0 => first_stops[next / BITS_A_READ + 1] as usize,
            word => next + word.trailing_zeros() as usize,
        };
        plane.way_to(index, stop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indexed_scans_agree_with_plain_ones_along_long_open_lines() {
        for (rows, cols) in [(3, 700), (700, 3), (1, 54), (1, 1)] {
            let mut planes = Plane::all(rows, cols).unwrap();
            let points = (0..rows as i32)
                .flat_map(|row| (0..cols as i32).map(move |col| Point { row, col }));
            for (count, at) in points.clone().enumerate() {
                let mark = match count % 401 {
                    150 => Mark::Wall,
                    400 => Mark::Target,
                    _ => Mark::Clear,
                };
                planes.iter_mut().for_each(|plane| plane.set(at, mark));
            }
            let indexed = IndexedPlanes::new(&planes).unwrap();
            for at in points {
                for (index, plane) in planes.iter().enumerate() {
                    assert_eq!(
                        indexed.scan(at, 2 * index),
                        plane.scan(plane.frame.index(at))
                    );
                }
            }
        }
    }
}

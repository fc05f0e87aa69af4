//! How many cells hold each class. A view finds the range of its costs from that, and reads no cell.

use super::number::Stored;
use crate::model::{Error, memory};

/// Classes are whole numbers below this, so that each fits a 16-bit lane beside the mark of a wall.
pub(super) const CLASSES: usize = u16::MAX as usize;

/// The class that a stored value is, or [`CLASSES`] if it is none.
#[inline(always)]
pub(super) fn class_of<W: Stored>(value: W) -> usize {
    let number = value.to_f64();
    let class = (number as u16) as usize;
    if class as f64 == number {
        class
    } else {
        CLASSES
    }
}

/// The classes that some cell holds, in rising order, each with the number of its cells.
#[derive(Clone)]
pub(super) struct ClassCounts(Vec<(usize, usize)>);

impl ClassCounts {
    pub fn new<W: Stored>(values: &[W], is_wall: impl Fn(W) -> bool) -> Result<Self, Error> {
        let classes = if size_of::<W>() == 1 {
            1 << u8::BITS
        } else {
            CLASSES + 1
        };
        let mut counts = memory::filled(classes, 0u32)?;
        for run in values
            .chunk_by(|a, b| a == b)
            .filter(|run| !is_wall(run[0]))
        {
            counts[class_of(run[0])] += run.len() as u32;
        }
        let counts = counts.into_iter().map(|count| count as usize).enumerate();
        memory::gather(counts.filter(|&(_, count)| count > 0)).map(Self)
    }

    pub fn present(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|&(class, _)| class)
    }

    /// Moves a cell from one class to another. A wall has none.
    pub fn note_edit(&mut self, old: Option<usize>, new: Option<usize>) {
        if let Some(class) = new {
            match self.0.binary_search_by_key(&class, |entry| entry.0) {
                Ok(place) => self.0[place].1 += 1,
                Err(place) => self.0.insert(place, (class, 1)),
            }
        }
        if let Some(class) = old {
            let place = self.0.partition_point(|entry| entry.0 < class);
            self.0[place].1 -= 1;
            if self.0[place].1 == 0 {
                self.0.remove(place);
            }
        }
    }
}

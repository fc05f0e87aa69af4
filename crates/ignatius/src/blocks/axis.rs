//! How the rows, or the columns, of a grid are cut into blocks. Each is a *line*.

use crate::model::{Error, MAX_SIDE};
use std::ops::Range;

#[derive(Clone)]
pub(super) struct Axis {
    /// The first line of each block, and then the number of lines.
    starts: Vec<usize>,
    /// The width of a rim.
    pub reach: usize,
    pub wraps: bool,
}

/// A block whose lines are in another's window. Over an edge that wraps, a block may be its own
/// neighbour, or another's several times.
#[derive(Clone)]
pub(super) struct Neighbour {
    pub block: usize,
    /// It is the block itself, and not by way of an edge.
    pub is_home: bool,
    /// Its own lines that are in the window, as the window numbers them.
    pub theirs: Range<usize>,
    /// The block's own lines that are in the neighbour's window, numbered alike.
    pub ours: Range<usize>,
    /// What turns those numbers into the neighbour's.
    pub shift: isize,
}

impl Axis {
    pub fn new(sizes: &[usize]) -> Result<Self, Error> {
        let mut starts = vec![0];
        for &size in sizes {
            if !(1..=MAX_SIDE).contains(&size) {
                return Err(Error::value("side of a block", size, "from 1 to 16777216"));
            }
            starts.push(size.saturating_add(starts[starts.len() - 1]));
        }
        Ok(Self {
            starts,
            reach: 0,
            wraps: false,
        })
    }

    pub fn blocks(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn lines(&self) -> usize {
        self.starts[self.blocks()]
    }

    pub fn own(&self, block: usize) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    pub fn block_of(&self, line: usize) -> usize {
        self.starts.partition_point(|&start| start <= line) - 1
    }

    /// The first line of a block, where both are counted on past the edges.
    fn start(&self, block: isize) -> isize {
        let count = self.blocks() as isize;
        self.starts[block.rem_euclid(count) as usize] as isize
            + block.div_euclid(count) * self.lines() as isize
    }

    /// A block's lines with its rim, counted on past an edge that wraps.
    pub fn window(&self, block: isize) -> Range<isize> {
        let reach = self.reach as isize;
        let (first, end) = (self.start(block) - reach, self.start(block + 1) + reach);
        match self.wraps {
            true => first..end,
            false => first.max(0)..end.min(self.lines() as isize),
        }
    }

    /// In order, with the block itself.
    pub fn neighbours(&self, block: usize) -> Vec<Neighbour> {
        let (home, count) = (block as isize, self.blocks() as isize);
        let window = self.window(home);
        let overlap = |block: isize, other: &Range<isize>| {
            let local = |line: isize| (line - window.start) as usize;
            local(self.start(block).max(other.start))..local(self.start(block + 1).min(other.end))
        };
        let mut first = home;
        while self.start(first) > window.start {
            first -= 1;
        }
        let others = (first..).take_while(|&other| self.start(other) < window.end);
        others
            .map(|other| Neighbour {
                block: other.rem_euclid(count) as usize,
                is_home: other == home,
                theirs: overlap(other, &window),
                ours: overlap(home, &self.window(other)),
                shift: window.start - self.window(other).start,
            })
            .collect()
    }
}

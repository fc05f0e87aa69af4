//! The range of the open cells' weights, which chooses the engine and scales the heuristic.
//!
//! It must be tight after edits too, or one cell that was once free would slow every later route.
//! So it is kept for each run of cells, in a binary tree, and a query measures again only the runs
//! that were edited.

use std::ops;

/// Cells in a run: few enough to measure in a microsecond, and enough to keep the tree small.
const RUN: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub least: f64,
    pub most: f64,
    /// Every weight is an integer.
    pub is_integral: bool,
}

impl Range {
    /// Of no cells.
    pub(super) const EMPTY: Self = Self {
        least: f64::INFINITY,
        most: 0.0,
        is_integral: true,
    };

    /// With no cells, the range is from 0 to 0.
    pub(super) fn or_zero(self) -> Self {
        Self {
            least: self.least.min(self.most),
            ..self
        }
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            is_integral: self.is_integral && other.is_integral,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct RangeTree {
    /// Node `n` covers nodes `2n` and `2n + 1`, and the second half are the runs. Empty until the
    /// first measurement, and for a grid of one run.
    nodes: Vec<Range>,
    edited: Vec<usize>,
    is_edited: Vec<bool>,
}

impl RangeTree {
    pub fn note_edit(&mut self, index: usize) {
        if let Some(flag @ false) = self.is_edited.get_mut(index / RUN) {
            *flag = true;
            self.edited.push(index / RUN);
        }
    }

    /// The range of all `cells`, given a way to measure some of them.
    pub fn update(&mut self, cells: usize, measure: impl Fn(ops::Range<usize>) -> Range) -> Range {
        let runs = cells.div_ceil(RUN);
        let measure_run = |run: usize| measure(run * RUN..cells.min((run + 1) * RUN));
        let all = if runs == 1 {
            measure_run(0)
        } else {
            if self.nodes.is_empty() {
                self.is_edited = vec![false; runs];
                self.nodes = (0..2 * runs)
                    .map(|node| node.checked_sub(runs).map_or(Range::EMPTY, measure_run))
                    .collect();
                for node in (1..runs).rev() {
                    self.nodes[node] = self.nodes[2 * node].with(self.nodes[2 * node + 1]);
                }
            }
            for run in self.edited.drain(..) {
                self.is_edited[run] = false;
                let mut node = runs + run;
                self.nodes[node] = measure_run(run);
                while node > 1 {
                    node /= 2;
                    self.nodes[node] = self.nodes[2 * node].with(self.nodes[2 * node + 1]);
                }
            }
            self.nodes[1]
        };
        all.or_zero()
    }
}

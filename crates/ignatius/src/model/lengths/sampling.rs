//! Chooses the patches: measures steps at a few cells of each square, and splits the square in four
//! until interpolating between its corners is good enough.

use super::patches::{Bilinear, SHAPE_MOVES, Samples, Square};
use super::shape::SHORTEST_STEP;
use crate::model::cell::{Cell, Offset, Shape};
use crate::model::error::Error;

/// The share by which an interpolated length may be off at the middle of a patch and of its sides.
/// That is where the error is greatest if the scale changes smoothly.
const TOLERANCE: f64 = 5e-4;
/// The grid is always cut into so many squares along its longer side, so that a scale that happens
/// to be the same at its edges and in its middle is not taken for even.
const FIRST_CUTS: usize = 4;
/// A map of the world at 100 m, whose rim takes the most, has about half as many.
const MOST_PATCHES: usize = 1 << 22;

/// The length of each move from one cell, with NaN for a move that leaves the map. `None` if the
/// cell itself is off the map.
pub type Measured = Option<Vec<f64>>;

/// Takes cells, which may be outside the grid, and the moves to measure from each.
pub(super) type Measure<'a> = dyn FnMut(&[Offset], &[Offset]) -> Option<Vec<Measured>> + 'a;

/// A square that is not yet settled.
#[derive(Clone, Copy)]
struct Trial {
    square: Square,
    /// All its own probes were off the map, so now its surroundings are probed. Without that, the
    /// rim of the map could bulge into it between two probes.
    is_wide: bool,
}

impl Trial {
    fn of(square: Square) -> Self {
        let is_wide = false;
        Self { square, is_wide }
    }

    /// The cells to measure. They start with the four corners, unless it is wide.
    fn probes(&self, shape: Shape) -> Vec<Offset> {
        let (first, last) = (self.square.corner, self.square.last(shape));
        let [top, left, bottom, right] =
            [first.row, first.col, last.row, last.col].map(|line| line as isize);
        if self.is_wide {
            let gap = self.square.side as isize / 2;
            let lattice = (-1..4).flat_map(|row| (-1..4).map(move |col| (row, col)));
            return Vec::from_iter(lattice.map(|(row, col)| (top + row * gap, left + col * gap)));
        }
        let mut probes = vec![(top, left), (top, right), (bottom, left), (bottom, right)];
        if self.square.side > 2 {
            let (row, col) = ((top + bottom) / 2, (left + right) / 2);
            probes.extend([
                (top, col),
                (row, left),
                (row, col),
                (row, right),
                (bottom, col),
            ]);
        }
        probes
    }
}

/// The squares of a `side` that tile the part of `whole` that is in the grid.
fn parts(whole: Square, side: usize, shape: Shape) -> impl Iterator<Item = Trial> {
    let (first, last) = (whole.corner, whole.last(shape));
    (first.row..=last.row).step_by(side).flat_map(move |row| {
        let corners = (first.col..=last.col)
            .step_by(side)
            .map(move |col| Cell::new(row, col));
        corners.map(move |corner| Trial::of(Square { corner, side }))
    })
}

/// `None` if `measure` gave that.
pub(super) fn sample(
    shape: Shape,
    moves: &[Offset],
    measure: &mut Measure,
) -> Result<Option<Samples>, Error> {
    let mut samples = Samples {
        moves: SHAPE_MOVES.into(),
        ..Samples::default()
    };
    for &(down, right) in moves {
        let forward = (down, right).max((-down, -right));
        if !samples.moves.contains(&forward) {
            samples.moves.push(forward);
        }
    }
    let whole = Square {
        corner: Cell::new(0, 0),
        side: shape.rows.max(shape.cols).next_power_of_two(),
    };
    let mut trials = Vec::from_iter(parts(whole, (whole.side / FIRST_CUTS).max(2), shape));
    while !trials.is_empty() {
        // A batch is large enough to repay a call into another language, and small beside the grid.
        let batch = trials.split_off(trials.len().saturating_sub(1024));
        let probes = Vec::from_iter(batch.iter().map(|trial| trial.probes(shape)));
        let cells = probes.concat();
        let Some(measured) = measure(&cells, &samples.moves) else {
            return Ok(None);
        };
        Error::unless_length(cells.len(), measured.len())?;
        for lengths in measured.iter().flatten() {
            Error::unless_length(samples.moves.len(), lengths.len())?;
        }
        let mut rest = &measured[..];
        for (trial, probes) in batch.into_iter().zip(probes) {
            let found = rest
                .split_off(..probes.len())
                .expect("there is one for each probe");
            samples.settle(shape, trial, &probes, found, &mut trials);
        }
        Error::refuse(
            samples.patches.len() + trials.len() > MOST_PATCHES,
            "the scale of the map changes too much from cell to cell to be measured",
        )?;
    }
    samples.fill_in()?;
    Ok(Some(samples))
}

impl Samples {
    /// Keeps a square as a patch, or adds what must be tried in its place to `trials`.
    fn settle(
        &mut self,
        shape: Shape,
        Trial { square, is_wide }: Trial,
        probes: &[Offset],
        found: &[Measured],
        trials: &mut Vec<Trial>,
    ) {
        let length = |probe: usize, index: usize| {
            let length = found[probe]
                .as_ref()
                .map_or(f64::NAN, |lengths| lengths[index]);
            if length < SHORTEST_STEP {
                SHORTEST_STEP
            } else {
                length
            }
        };
        let corners_of = |index| [0, 1, 2, 3].map(|probe| length(probe, index));
        let corners = Vec::from_iter((0..self.moves.len()).map(corners_of));
        let interpolates = |(index, &corners): (usize, &[f64; 4])| {
            let bilinear = Bilinear::new(corners, square, shape);
            probes.iter().enumerate().all(|(probe, &(row, col))| {
                let (top, left) = (square.corner.row as isize, square.corner.col as isize);
                let guess = bilinear.at((row - top) as f64, (col - left) as f64);
                (guess / length(probe, index) - 1.0).abs() <= TOLERANCE
            })
        };
        let is_off_map = found.iter().all(Option::is_none);
        if square.side <= 2 {
            // Its corners are all its cells, so there is nothing to interpolate.
            let off_map = probes.iter().zip(found).filter(|probe| probe.1.is_none());
            self.off_map.extend(off_map.map(|(&(row, col), _)| Square {
                corner: Cell::new(row as usize, col as usize),
                side: 1,
            }));
        } else if is_off_map && is_wide {
            self.off_map.push(square);
        } else if is_off_map {
            let is_wide = true;
            return trials.push(Trial { square, is_wide });
        } else if is_wide || !corners.iter().enumerate().all(interpolates) {
            return trials.extend(parts(square, square.side / 2, shape));
        }
        self.patches.push((square, corners));
    }

    /// Gives a length to the steps that leave the map or are off it. None of them is ever taken, so
    /// any will do that keeps the bounds tight.
    fn fill_in(&mut self) -> Result<(), Error> {
        let all = self.patches.iter().flat_map(|patch| patch.1.as_flattened());
        let any = all.copied().find(|length| length.is_finite());
        Error::refuse(any.is_none(), "no cell of the grid is on the map")?;
        for index in 0..self.moves.len() {
            let mut lengths = self.patches.iter().flat_map(|patch| patch.1[index]);
            let usual = lengths.find(|length| length.is_finite()).or(any);
            for length in self
                .patches
                .iter_mut()
                .flat_map(|patch| &mut patch.1[index])
            {
                *length = usual.filter(|_| !length.is_finite()).unwrap_or(*length);
            }
        }
        Ok(())
    }
}

//! Straight-line distances between cells, which decide where a partial route ends.

use super::cell::{Cell, Shape};
use super::compile::Model;
use super::lattice::Lattice;
use super::layers::Layers;
use super::lengths::StepLengths;
use super::rules::Rules;
use super::stack::Stack;
use super::tolerance;

/// The cells from `first` to `last`, both included.
#[derive(Clone, Copy)]
pub(crate) struct Rectangle {
    pub first: Cell,
    pub last: Cell,
}

impl Rectangle {
    pub fn of(cell: Cell) -> Self {
        Self {
            first: cell,
            last: cell,
        }
    }
}

pub(crate) struct Ruler<'a> {
    lattice: Lattice,
    /// What one unit of each of a centre's coordinates adds to a squared distance.
    squares: (f64, f64),
    /// The way once round the edges that join: from line to line, and along a line.
    round_lines: Option<(i64, i64)>,
    round_line: Option<i64>,
    lengths: Option<&'a StepLengths>,
    /// With what one plane adds to a squared distance.
    stack: Option<(Stack, f64)>,
    /// The distance that a gap of 1 stands for.
    unit: f64,
    /// The greatest gap that a distance may span. It is less than that between two floors.
    widest: f64,
}

impl<'a> Ruler<'a> {
    pub fn new(model: &Model, rules: &Rules, layers: Option<&'a Layers>) -> Self {
        let table = &model.forward;
        let lengths = layers.and_then(|layers| layers.lengths.as_ref());
        let flat = Self::in_plane(model.lattice, table.plane(), rules, lengths);
        let Some(stack) = table.stack else {
            return flat;
        };
        let (Shape { rows, cols }, (height, _), squares) =
            (stack.plane, rules.cell_size(), flat.squares);
        if table.volume().is_some() {
            let depth = layers.and_then(|layers| layers.depth).unwrap_or(height);
            return Self {
                stack: Some((stack, (depth / height).powi(2) * squares.0)),
                ..flat
            };
        }
        // Any cell of a nearer floor is nearer than all of a further one.
        let between_floors = (4.0 * (rows + cols) as f64).powi(2) * squares.0.max(squares.1);
        Self {
            stack: Some((stack, between_floors)),
            widest: between_floors.next_down(),
            ..flat
        }
    }

    pub fn in_plane(
        lattice: Lattice,
        Shape { rows, cols }: Shape,
        rules: &Rules,
        lengths: Option<&'a StepLengths>,
    ) -> Self {
        let (height, width) = rules.cell_size();
        // A power of two keeps ties, and the squares of the largest sizes finite.
        let scale = if height.max(width) > 1e100 {
            1.0 / (1u128 << 64) as f64
        } else {
            1.0
        };
        let (squares, unit) = match lattice {
            Lattice::SQUARES if height == width => ((1.0, 1.0), width),
            Lattice::SQUARES => (
                (height * scale * height, width * scale * width),
                1.0 / f64::sqrt(scale),
            ),
            _ => ((3.0, 1.0), width / 2.0),
        };
        let rounds = [
            (rules.wrap().joins_rows(), Cell::new(rows, 0)),
            (rules.wrap().joins_cols(), Cell::new(0, cols)),
        ]
        .map(|(joins, cell)| joins.then(|| lattice.centre(cell)));
        let mut rounds = rounds.into_iter().flatten();
        Self {
            stack: None,
            lattice,
            squares,
            round_lines: rounds.clone().find(|round| round.0 != 0),
            round_line: rounds.find(|round| round.0 == 0).map(|round| round.1),
            lengths,
            unit: lengths.map_or(unit, StepLengths::unit_of_gaps),
            widest: f64::MAX,
        }
    }

    /// The distance that a [gap](Self::gap) stands for.
    pub fn distance(&self, gap: f64) -> f64 {
        gap.sqrt() * self.unit
    }

    /// The greatest [gap](Self::gap) that is within a distance, and on one floor.
    pub fn gap_within(&self, distance: f64) -> f64 {
        (distance * (1.0 + tolerance::DISTANCE) / self.unit)
            .powi(2)
            .min(self.widest)
    }

    /// A number that grows with the distance from a cell to `goal`. For a rectangle of several
    /// cells it is no more than that of any of them.
    #[inline]
    pub fn gap(&self, area: Rectangle, goal: Cell) -> f64 {
        let Some((stack, between_planes)) = self.stack else {
            return self.gap_in_plane(area, goal);
        };
        let [(top, mut first), (bottom, mut last), (plane, goal)] =
            [area.first, area.last, goal].map(|cell| stack.split(cell));
        if top != bottom {
            (first.row, last.row) = (0, stack.pitch - 1);
        }
        let planes = top.saturating_sub(plane).max(plane.saturating_sub(bottom)) as f64;
        self.gap_in_plane(Rectangle { first, last }, goal) + planes * planes * between_planes
    }

    #[inline]
    fn gap_in_plane(&self, area: Rectangle, goal: Cell) -> f64 {
        if let Some(lengths) = self.lengths {
            return lengths.squared_gap(area.first, area.last, goal);
        }
        let (first, last) = (
            self.lattice.between(goal, area.first),
            self.lattice.between(goal, area.last),
        );
        // The lines between the corners may be shifted by half a cell.
        let shift = i64::from(self.lattice != Lattice::SQUARES && first.0 != last.0);
        let to_image = |(lines, along): (i64, i64)| {
            let lines = (first.0 + lines).max(-(last.0 + lines)).max(0);
            let (low, high) = (first.1 + along - shift, last.1 + along + shift);
            let along = match self.round_line {
                None => low.max(-high),
                Some(round) => {
                    let ahead = low.rem_euclid(round);
                    ahead.min(round - ahead - (high - low))
                }
            };
            let (lines, along) = (lines as f64, along.max(0) as f64);
            lines * lines * self.squares.0 + along * along * self.squares.1
        };
        match self.round_lines {
            None => to_image((0, 0)),
            Some((lines, along)) => to_image((0, 0))
                .min(to_image((lines, along)))
                .min(to_image((-lines, -along))),
        }
    }
}

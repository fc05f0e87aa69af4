//! Finds the open cell that is nearest to a site on a wall, or just off the grid.

use crate::affine::Position;
use ignatius::{Cell, CellShape, Moves, Rules, StepLengths, Wrap};
use std::collections::HashSet;

/// A grid, as far as snapping needs it. Its cells need not be in memory.
pub struct Snapper<'a> {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
    /// The grid's.
    pub rules: Rules,
    /// The grid's, if it has any. Distances are then measured by the shape of the site's own cell.
    pub lengths: Option<&'a StepLengths>,
    /// Whether a cell is no wall.
    pub is_open: &'a mut dyn FnMut(Cell) -> bool,
}

impl Snapper<'_> {
    /// The open cell whose centre is nearest, within `reach`, and how far that is. Distances are
    /// from the `points`, or if there are none from the centres of the `cells`.
    pub fn nearest_open(
        &mut self,
        points: &[Position],
        cells: &[Cell],
        reach: f64,
    ) -> Option<(Cell, f64)> {
        // A distance that is the reach itself may be rounded up.
        let reach = reach * (1.0 + 1e-9);
        let inside: HashSet<_> = cells.iter().copied().collect();
        let is_on_rim = |cell: &&Cell| {
            let side = |(down, right)| {
                Cell::new(
                    cell.row.wrapping_add_signed(down),
                    cell.col.wrapping_add_signed(right),
                )
            };
            let sides = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(side);
            points.is_empty() && !sides.iter().all(|side| inside.contains(side))
        };
        let rim = cells
            .iter()
            .filter(is_on_rim)
            .map(|cell| [cell.row as f64 + 0.5, cell.col as f64 + 0.5]);
        points
            .iter()
            .copied()
            .filter(|[row, col]| (row + col).is_finite())
            .chain(rim)
            .fold(None, |best: Option<(Cell, f64)>, position| {
                let found = self.nearest_to(position, best.map_or(reach, |best| best.1));
                found
                    .filter(|found| best.is_none_or(|best| found.1 < best.1))
                    .or(best)
            })
    }

    /// Looks in a box that doubles, so the time follows the distance found and not the `reach`.
    fn nearest_to(&mut self, [row, col]: Position, reach: f64) -> Option<(Cell, f64)> {
        let (rules, rows, cols) = (self.rules, self.rows, self.cols);
        let shape = match self.lengths {
            Some(lengths) => lengths.cell_shape((row as isize, col as isize)),
            None => CellShape::rectangle(rules.cell_size()),
        };
        let is_square = matches!(
            rules.moves(),
            Moves::Four | Moves::Eight | Moves::Sixteen | Moves::Any
        );
        // The sine of the angle between the lines of cells, by which they are closer than a step.
        let sine = if is_square {
            (1.0 - shape.skew.powi(2)).sqrt().max(0.01)
        } else {
            0.75_f64.sqrt()
        };
        let (height, width) = (shape.height * sine, shape.width * sine);
        let joins = |edges| [edges, Wrap::Both].contains(&rules.wrap());
        let from = rules.moves().in_plane([row, col]);
        // The rows or columns within some cells of a position, and whether they are all that there are.
        let span = |at: f64, cells: f64, count: usize, wraps: bool| {
            // Where lines are shifted, the nearest image may be more than half way round.
            let round = if is_square { count } else { rows + cols } as f64;
            let (low, high) = match wraps {
                true => (at - round / 2.0, at + round / 2.0),
                false => (0.0, count as f64 - 1.0),
            };
            let (first, last) = (at - cells - 1.0, at + cells + 1.0);
            (
                first.max(low).floor() as i64..=last.min(high).floor() as i64,
                first <= low && last >= high,
            )
        };
        // At a pole a cell has next to no width.
        let mut radius = height.min(width).max(height.max(width) / 1024.0);
        loop {
            radius = radius.min(reach);
            let (down, has_all_rows) = span(row, radius / height, rows, joins(Wrap::Rows));
            let (across, has_all_cols) = span(col, radius / width, cols, joins(Wrap::Cols));
            let is_last = radius >= reach || has_all_rows && has_all_cols;
            let boxed = down.flat_map(|y| across.clone().map(move |x| (y, x)));
            let open = boxed.filter_map(|(y, x)| {
                let cell = Cell::new(
                    y.rem_euclid(rows as i64) as usize,
                    x.rem_euclid(cols as i64) as usize,
                );
                (self.is_open)(cell).then(|| {
                    let to = rules.moves().in_plane([y as f64 + 0.5, x as f64 + 0.5]);
                    (cell, shape.distance(to[0] - from[0], to[1] - from[1]))
                })
            });
            match open.min_by(|a, b| a.1.total_cmp(&b.1)) {
                best if is_last => return best.filter(|best| best.1 <= reach),
                Some(best) if best.1 <= radius => return Some(best),
                _ => radius *= 2.0,
            }
        }
    }
}

//! Finds the open cell that is nearest to a place on a wall, or just off the grid.

use crate::grid::Grid;
use crate::model::{
    Cell, CellShape, Error, Lattice, Moves, Ruler, Rules, Shape, StepLengths, Wrap, tolerance,
};
use crate::search::Progress;
use crate::trace::Candidates;

impl Grid {
    /// The open cell that is nearest to any of `cells`, and its distance, if that is within `reach`. Of
    /// equally near ones it is the first, row by row.
    ///
    /// The distance is measured as for [`with_within`](crate::RouteOptions::with_within). The time follows
    /// the number of `cells`, and the area within the distance that is found.
    ///
    /// ```
    /// let grid = ignatius::Grid::new(1, 4, vec![-1, -1, -1, 1])?;
    /// assert_eq!(grid.nearest_open(&[(0, 1).into()], 5.0)?, Some(((0, 3).into(), 2.0)));
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Outside`]; [`Error::Value`] if the reach is negative or NaN; [`Error::OutOfMemory`].
    pub fn nearest_open(&self, cells: &[Cell], reach: f64) -> Result<Option<(Cell, f64)>, Error> {
        cells
            .iter()
            .try_for_each(|&cell| self.index(cell).map(drop))?;
        nearest_open(
            &self.ruler()?,
            self.shape,
            &mut |cell| self.get(cell).is_some(),
            cells,
            reach,
        )
    }
}

fn nearest_open(
    ruler: &Ruler<'_>,
    shape: Shape,
    is_open: &mut dyn FnMut(Cell) -> bool,
    cells: &[Cell],
    reach: f64,
) -> Result<Option<(Cell, f64)>, Error> {
    Error::unless_distance("distance to snap", reach)?;
    let progress = &mut Progress::new(None, 1);
    Candidates {
        ruler,
        shape,
        is_candidate: is_open,
        progress,
    }
    .nearest_within(cells, reach)
}

/// A flat grid, as far as snapping needs it. Its cells need not be in memory.
pub struct Snapper<'a> {
    /// The number of rows.
    pub rows: usize,
    /// The number of columns.
    pub cols: usize,
    /// The grid's.
    pub rules: Rules,
    /// The grid's, if it has any.
    pub lengths: Option<&'a StepLengths>,
    /// Whether a cell is no wall.
    pub is_open: &'a mut dyn FnMut(Cell) -> bool,
}

impl Snapper<'_> {
    /// The open cell whose centre is nearest, within `reach`, and how far that is. Distances are from the
    /// `points`, or if there are none from the centres of the `cells`, as in [`Grid::nearest_open`].
    ///
    /// A point is in rows and columns, with the middle of the first cell at 0.5, 0.5. With true lengths,
    /// its distances are measured by the shape of its own cell.
    ///
    /// # Errors
    /// As [`Grid::nearest_open`].
    pub fn nearest_open(
        &mut self,
        points: &[[f64; 2]],
        cells: &[Cell],
        reach: f64,
    ) -> Result<Option<(Cell, f64)>, Error> {
        let shape = Shape {
            rows: self.rows,
            cols: self.cols,
        };
        if points.is_empty() {
            cells
                .iter()
                .try_for_each(|&cell| Error::unless_inside(cell, shape).map(drop))?;
            let ruler = Ruler::in_plane(
                Lattice::of(self.rules.moves()),
                shape,
                &self.rules,
                self.lengths,
            );
            return nearest_open(&ruler, shape, self.is_open, cells, reach);
        }
        Error::unless_distance("distance to snap", reach)?;
        let reach = reach * (1.0 + tolerance::DISTANCE);
        let points = points.iter().filter(|[row, col]| (row + col).is_finite());
        Ok(points.fold(None, |best: Option<(Cell, f64)>, &point| {
            let found = self.nearest_to(point, best.map_or(reach, |best| best.1));
            found
                .filter(|found| best.is_none_or(|best| found.1 < best.1))
                .or(best)
        }))
    }

    /// For a point, which may be off the grid. Looks in a box that doubles, so the time follows the distance found and not the `reach`.
    fn nearest_to(&mut self, [row, col]: [f64; 2], reach: f64) -> Option<(Cell, f64)> {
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

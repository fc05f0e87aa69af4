//! Fields from a start value in every cell, such as the maps that monsters flee by.
//!
//! Most such sources are undercut by another nearby, and so change nothing. Two passes over the rows
//! find most of those, in far less time than it would take to seed them.

use super::solver::Solver;
use crate::field::Field;
use crate::grid::Grid;
use crate::model::tolerance;
use crate::model::{
    CELL_UNITS, Cell, Charge, Direction, Error, FieldOptions, Model, MoveTable, Offset, Source,
    count_work, flat_cost, memory,
};

impl Solver {
    /// A [`field_with`](Self::field_with) whose sources are the cells that have a start value in
    /// `starts`, row by row. Infinity is no value. With many sources this is several times faster
    /// than listing them.
    ///
    /// ```
    /// use ignatius::{FieldOptions, Grid, Solver};
    ///
    /// let grid = Grid::new(1, 4, vec![1u8; 4])?;
    /// let starts = [0.0, f64::INFINITY, 5.0, -1.0];
    /// let field = Solver::new().field_from_starts(&grid, &starts, FieldOptions::new())?;
    /// assert_eq!(field.cost((0, 2)).unwrap(), 0);
    /// assert_eq!(field.nearest_source((0, 2))?, Some(2));
    /// # Ok::<(), ignatius::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`field_with`](Self::field_with); [`Error::Length`] unless there is one value a cell;
    /// [`Error::Value`] for NaN or minus infinity.
    pub fn field_from_starts(
        &mut self,
        grid: &Grid,
        starts: &[f64],
        options: FieldOptions,
    ) -> Result<Field, Error> {
        let mut spread;
        let mut starts = starts;
        if let Some(stack) = grid.stack {
            spread = memory::collect(starts.iter().copied())?;
            stack.spread(&mut spread, f64::INFINITY)?;
            starts = &spread;
        }
        Error::unless_length(grid.shape.len(), starts.len())?;
        let cells = (0..starts.len())
            .filter(|&index| starts[index] != f64::INFINITY)
            .map(|index| Cell::new(index / grid.cols(), index % grid.cols()));
        self.with_open_ends(grid, options.open_ends.then_some(cells), |solver, grid| {
            let (sources, positions) = grid.sources_that_matter(starts, options.direction)?;
            let mut query = grid.query(&sources, options)?;
            for seed in &mut query.seeds {
                seed.source = positions[seed.source];
            }
            solver.field_of(grid, query)
        })
    }
}

impl Grid {
    /// The sources that no other is seen to undercut, and the position of each among all.
    fn sources_that_matter(
        &self,
        starts: &[f64],
        direction: Direction,
    ) -> Result<(Vec<Source>, Vec<usize>), Error> {
        let (model, cols) = (self.model()?, self.cols());
        let table = model.table(direction == Direction::Towards);
        let is_charged = model.charge_start && direction == Direction::From;
        // The distance that a source starts at. A wall has none.
        let distance = |start: f64, weight: f64| match is_charged || weight == f64::INFINITY {
            true => start + weight,
            false => start,
        };
        let (mut weights, mut before) = (memory::filled(cols, 0.0)?, memory::filled(cols, 0.0)?);
        let mut bounds = Vec::new();
        bounds.try_reserve_exact(starts.len())?;

        // Down and to the right, and then up and to the left.
        let [down, right, up, left] =
            [(1, 0), (0, 1), (-1, 0), (0, -1)].map(|offset| PlainMove::of(model, table, offset));
        for (row, starts) in starts.chunks_exact(cols).enumerate() {
            std::mem::swap(&mut weights, &mut before);
            count_work(CELL_UNITS * cols as u64)?;
            self.weights.copy_numbers(row * cols, &mut weights);
            bounds.extend(
                starts
                    .iter()
                    .zip(&weights)
                    .map(|(&start, &weight)| distance(start, weight)),
            );
            let (above, here) = bounds.split_at_mut(row * cols);
            down.across_rows(
                (&above[row.saturating_sub(1) * cols..], &before),
                (here, &weights),
            );
            right.along(here.iter_mut().zip(&weights));
        }
        for row in (0..self.rows()).rev() {
            std::mem::swap(&mut weights, &mut before);
            count_work(CELL_UNITS * cols as u64)?;
            self.weights.copy_numbers(row * cols, &mut weights);
            let (here, below) = bounds[row * cols..].split_at_mut(cols);
            up.across_rows((below, &before), (here, &weights));
            left.along(here.iter_mut().zip(&weights).rev());
        }

        let (mut sources, mut positions, mut position) = (Vec::new(), Vec::new(), 0);
        let (mut has_fraction, mut open_sources) = (false, 0);
        for (row, (starts, bounds)) in starts
            .chunks_exact(cols)
            .zip(bounds.chunks_exact(cols))
            .enumerate()
        {
            count_work(CELL_UNITS * cols as u64)?;
            self.weights.copy_numbers(row * cols, &mut weights);
            for (col, ((&start, &bound), &weight)) in
                starts.iter().zip(bounds).zip(&weights).enumerate()
            {
                if start == f64::INFINITY {
                    continue;
                }
                // The query is left to refuse values, and to choose wider totals for the huge.
                let mut matters = start.is_nan() || start.abs() > 1e15;
                if weight < f64::INFINITY {
                    // One start with a fraction makes all totals floats, and a field with only one
                    // source breaks ties towards it. So the first fraction and two sources are kept.
                    let is_first_fraction = !has_fraction && start != start as i64 as f64;
                    matters |=
                        bound >= distance(start, weight) || is_first_fraction || open_sources < 2;
                    has_fraction |= is_first_fraction && start.fract() != 0.0;
                    open_sources += 1;
                }
                if matters {
                    memory::push(&mut sources, Source::new((row, col), start))?;
                    memory::push(&mut positions, position)?;
                }
                position += 1;
            }
        }
        Ok((sources, positions))
    }
}

/// A straight move that only its two weights price, by which bounds on the distances are lowered.
#[derive(Clone, Copy)]
struct PlainMove {
    charge: Charge,
    /// As [`flat_cost`] takes it; or NaN, which lowers nothing, if the grid has no such move.
    factor: f64,
}

impl PlainMove {
    fn of(model: &Model, table: &MoveTable, offset: Offset) -> Self {
        let index = table.moves.iter().position(|known| {
            known.offset == offset && known.has_one_length() && !known.is_restricted()
        });
        let factor = |index: usize| table.moves[index].length * table.rule(index).share();
        Self {
            charge: table.charge,
            factor: index
                // With turns, a dearer source may yet be the better, since it can face any way.
                .filter(|_| table.slopes.is_none() && model.turning.is_none())
                .map_or(f64::NAN, factor),
        }
    }

    /// Each of `from` and `to` is a cell's bound and its weight.
    #[inline(always)]
    fn lowered(self, from: (f64, f64), to: (f64, f64)) -> f64 {
        let cost = flat_cost(self.charge, from.1, to.1, self.factor);
        // The margin is infinite at a wall, and where there is no source to undercut.
        let offer =
            from.0 + (cost + (to.0.abs() + cost + from.1 + to.1) * tolerance::CLEARLY_UNDERCUT);
        if offer < to.0 { offer } else { to.0 }
    }

    fn across_rows(self, from: (&[f64], &[f64]), to: (&mut [f64], &[f64])) {
        for ((bound, &weight), (&before, &left)) in
            to.0.iter_mut().zip(to.1).zip(from.0.iter().zip(from.1))
        {
            *bound = self.lowered((before, left), (*bound, weight));
        }
    }

    fn along<'a>(self, cells: impl Iterator<Item = (&'a mut f64, &'a f64)>) {
        let mut before = (f64::INFINITY, f64::INFINITY);
        for (bound, &weight) in cells {
            *bound = self.lowered(before, (*bound, weight));
            before = (*bound, weight);
        }
    }
}

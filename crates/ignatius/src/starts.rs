//! Fields from a start value in every cell, such as the maps that monsters flee by.
//!
//! Most such sources are undercut by a neighbour, and so change nothing. One pass over the rows
//! leaves those out, in far less time than it would take to seed them.

use crate::field::Field;
use crate::grid::Grid;
use crate::model::{Cell, Crossing, Direction, Error, FieldOptions, Source, flat_cost, memory};
use crate::solver::Solver;

/// A source is left out only if it loses by this share of the numbers, which no rounding makes up.
const MARGIN: f64 = 1.0 / (1u64 << 40) as f64;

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

/// A row's weights, and the distances that its sources start at. Each has a wall at either end.
struct Row {
    weights: Vec<f64>,
    distances: Vec<f64>,
}

impl Grid {
    /// The sources that no neighbour undercuts, and the position of each among all.
    fn sources_that_matter(
        &self,
        starts: &[f64],
        direction: Direction,
    ) -> Result<(Vec<Source>, Vec<usize>), Error> {
        let (model, cols) = (self.model()?, self.cols());
        let table = model.table(direction == Direction::Towards);
        let is_charged = model.charge_start && direction == Direction::From;
        let load = |row: usize, into: &mut Row| {
            let Some(starts) = starts.get(row * cols..(row + 1) * cols) else {
                return into.distances.fill(f64::INFINITY);
            };
            self.weights
                .copy_numbers(row * cols, &mut into.weights[1..=cols]);
            let cells = starts.iter().zip(&into.weights[1..]);
            for (distance, (&start, &weight)) in into.distances[1..].iter_mut().zip(cells) {
                *distance = start
                    + if is_charged || weight == f64::INFINITY {
                        weight
                    } else {
                        0.0
                    };
            }
        };
        let blank = || -> Result<Row, Error> {
            Ok(Row {
                weights: memory::filled(cols + 2, f64::INFINITY)?,
                distances: memory::filled(cols + 2, f64::INFINITY)?,
            })
        };
        let (mut rows, mut offers) = ([blank()?, blank()?, blank()?], memory::filled(cols, 0.0)?);
        load(0, &mut rows[2]);
        let plain_moves = || {
            table.moves.iter().enumerate().filter(|(_, known)| {
                known.offset.0.abs().max(known.offset.1.abs()) == 1
                    && known.crossing == Crossing::Free
                    && known.has_one_length()
                    && !known.is_restricted()
                    && table.slopes.is_none()
            })
        };

        let (mut sources, mut positions, mut position) = (Vec::new(), Vec::new(), 0);
        // One start with a fraction makes all totals floats, so the first is kept.
        let (mut has_fraction, mut open_sources) = (false, 0);
        for (row, starts) in starts.chunks_exact(cols).enumerate() {
            rows.rotate_left(1);
            load(row + 1, &mut rows[2]);
            offers.fill(f64::INFINITY);
            let (weights, distances) = (&rows[1].weights[1..], &rows[1].distances[1..]);
            for (index, known) in plain_moves().take(4) {
                let factor = known.length * table.rule(index).share();
                let (from, first) = (
                    &rows[(1 - known.offset.0) as usize],
                    (1 - known.offset.1) as usize,
                );
                let neighbours = from.distances[first..].iter().zip(&from.weights[first..]);
                for ((least, &entered), (&distance, &left)) in
                    offers.iter_mut().zip(weights).zip(neighbours)
                {
                    let cost = flat_cost(table.charge, left, entered, factor);
                    let offer = distance + cost + (distance.abs() + cost + entered) * MARGIN;
                    *least = if offer < *least { offer } else { *least };
                }
            }
            for (col, &start) in starts.iter().enumerate() {
                if start == f64::INFINITY {
                    continue;
                }
                let is_wall = weights[col] == f64::INFINITY;
                let is_first_fraction = !has_fraction && !is_wall && start != start as i64 as f64;
                has_fraction |= is_first_fraction && start.fract() != 0.0;
                // The query is left to refuse values, and to choose wider totals for the huge.
                let is_usual = start.abs() < 1e15;
                // A field with one source breaks ties towards it, so two are kept.
                let is_early = open_sources < 2;
                open_sources += usize::from(!is_wall);
                if is_first_fraction
                    || is_early
                    || !is_usual
                    || !(is_wall || offers[col] < distances[col])
                {
                    memory::push(&mut sources, Source::new((row, col), start))?;
                    memory::push(&mut positions, position)?;
                }
                position += 1;
            }
        }
        Ok((sources, positions))
    }
}
